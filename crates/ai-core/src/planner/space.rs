//! A domain as the search sees it: numbered facts, and what each action does to them.

use std::ops::Range;

use super::bits::{self, BitTable};
use super::counter::{Counter, Shift};
use super::number::{Accepted, Interval, Scale};
use super::numbering::Numbering;
use super::relevance::{self, Goal};
use crate::model::{ActionRule, Change, DomainRules, Fact, Key, Precedence, Subject};
use crate::value::ValueType;

/// Looking for contradictions is quadratic, and only saves time, so a subject with more facts goes without.
const MOST_FACTS_COMPARED: usize = 64;

/// One variable of the state.
#[derive(Clone, Debug)]
pub(super) struct Variable {
    pub kind: ValueType,
    pub scale: Scale,
    pub enum_values: Vec<String>,
    pub facts: Range<usize>,
    /// Its place in [`SearchSpace::counters`].
    pub counter: Option<usize>,
}

/// One distinct test of one variable. Its index is its bit in every set of facts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Test {
    pub variable: usize,
    pub accepted: Accepted,
}

/// All that can be worked out from a domain alone.
///
/// A variable that is only ever assigned needs no value: each assignment settles all of its facts. The others,
/// which some action adds to, are *counters*.
#[derive(Clone, Debug)]
pub(crate) struct SearchSpace {
    numbering: Numbering,
    pub(super) variables: Vec<Variable>,
    pub(super) counters: Vec<Counter>,
    pub(super) facts: Vec<Test>,
    pub(super) counter_facts: Vec<u64>,
    /// The facts that test a counter with `!=`.
    holes: Vec<u64>,
    pub(super) action_count: usize,
    pub(super) fact_words: usize,
    pub(super) action_words: usize,
    /// By action, facts.
    pub(super) needs: BitTable,
    /// By action, the facts that it makes true; of a counter's, those that it may.
    pub(super) gives: BitTable,
    /// By action, the facts that its effects are sure to leave false.
    pub(super) undoes: BitTable,
    /// By action, each counter that it changes, and how.
    pub(super) shifts: Vec<Vec<(usize, Shift)>>,
    /// By fact, the actions that need it.
    pub(super) users: BitTable,
    /// By fact, the actions that give it.
    pub(super) givers: BitTable,
    /// By fact, the actions after which it is sure to be false, if their needs held.
    pub(super) breakers: BitTable,
    pub(super) goals: Vec<Goal>,
}

impl SearchSpace {
    /// A space whose variables and enum values are in the order of their ids.
    pub fn new(rules: &DomainRules, keys: &[Key]) -> Self {
        Self::with_precedence(rules, keys, &Precedence::default())
    }

    pub fn with_precedence(rules: &DomainRules, keys: &[Key], precedence: &Precedence) -> Self {
        let mut space = Self::with_facts(rules, keys, precedence);
        for (action, rule) in rules.actions.iter().enumerate() {
            space.add_action(action, rule);
        }
        let wants = rules.goals.iter().map(|goal| space.fact_set(&goal.want)).collect();
        space.goals = relevance::goals(&space, wants);
        space
    }

    /// The state variables that some fact reads, in the order of `Problem::state`.
    pub fn subjects(&self) -> &[Subject] {
        &self.numbering.subjects
    }

    /// Gives the enum values in a `Problem::state` the numbers that the search has for them.
    #[inline]
    pub fn renumber_enums(&self, state: &mut [f64]) {
        self.numbering.renumber_enums(state);
    }

    pub(super) fn index_of(&self, fact: &Fact) -> Option<usize> {
        self.facts.binary_search(&self.test_of(fact)?).ok()
    }

    fn test_of(&self, fact: &Fact) -> Option<Test> {
        let variable = *self.numbering.variables.get(&fact.subject)?;
        self.numbering.test(fact, self.variables[variable].scale)
    }

    fn fact_set(&self, facts: &[Fact]) -> Vec<u64> {
        let mut set = vec![0; self.fact_words];
        facts.iter().filter_map(|fact| self.index_of(fact)).for_each(|fact| bits::insert(&mut set, fact));
        set
    }

    /// Numbers the variables, the counters and the facts, and leaves every table empty.
    fn with_facts(rules: &DomainRules, keys: &[Key], precedence: &Precedence) -> Self {
        let numbering = Numbering::new(rules, keys, precedence);
        let effects = rules.actions.iter().flat_map(|action| &action.gives);
        let added_to = effects.filter(|effect| matches!(effect.change, Change::Add(_)));
        let counters =
            sorted(added_to.filter_map(|effect| numbering.variables.get(&effect.subject).copied()));
        let declared = |subject: Subject| match subject {
            Subject::Key(key) => keys.get(key.index()).map(|key| &key.declared),
            Subject::Belief(_) | Subject::IsSet(_) => None,
        };
        let kind = |subject| declared(subject).map_or(ValueType::Bool, |declared| declared.kind);
        let facts =
            sorted(rules.facts().filter_map(|fact| numbering.test(fact, Scale::of(kind(fact.subject)))));
        let first_fact = |variable| facts.partition_point(|test| test.variable < variable);
        let variables = numbering.subjects.iter().enumerate().map(|(variable, &subject)| Variable {
            kind: kind(subject),
            scale: Scale::of(kind(subject)),
            enum_values: (precedence.values(subject).map(<[String]>::to_vec))
                .or_else(|| Some(declared(subject)?.values.clone()))
                .unwrap_or_default(),
            facts: first_fact(variable)..first_fact(variable + 1),
            counter: counters.binary_search(&variable).ok(),
        });
        let variables: Vec<_> = variables.collect();

        let action_count = rules.actions.len();
        let (fact_words, action_words) = (bits::words_for(facts.len()), bits::words_for(action_count));
        let (mut counter_facts, mut holes) = (vec![0; fact_words], vec![0; fact_words]);
        for fact in counters.iter().flat_map(|&variable| variables[variable].facts.clone()) {
            bits::insert(&mut counter_facts, fact);
            bits::set(&mut holes, fact, facts[fact].accepted.except.is_some());
        }
        let counters = counters.into_iter().map(|variable| Counter {
            variable,
            scale: variables[variable].scale,
            facts: variables[variable].facts.clone(),
            changers: Vec::new(),
            raisers: vec![0; action_words],
            lowerers: vec![0; action_words],
        });
        let counters = counters.collect();
        let by_action = || BitTable::new(action_count, fact_words);
        let by_fact = || BitTable::new(facts.len(), action_words);
        Self {
            needs: by_action(),
            gives: by_action(),
            undoes: by_action(),
            users: by_fact(),
            givers: by_fact(),
            breakers: by_fact(),
            shifts: vec![Vec::new(); action_count],
            goals: Vec::new(),
            numbering,
            variables,
            counters,
            facts,
            counter_facts,
            holes,
            action_count,
            fact_words,
            action_words,
        }
    }

    fn add_action(&mut self, action: usize, rule: &ActionRule) {
        let needs = sorted(rule.needs.iter().filter_map(|fact| self.index_of(fact)));
        let mut changes: Vec<_> =
            (rule.gives.iter()).filter_map(|effect| self.numbering.change(effect)).collect();
        changes.sort_by_key(|&(variable, _)| variable);
        for &need in &needs {
            self.needs.insert(action, need);
            self.users.insert(need, action);
        }
        for group in changes.chunk_by(|left, right| left.0 == right.0) {
            let variable = group[0].0;
            let shift = Shift::new(group.iter().map(|&(_, change)| change), self.variables[variable].scale);
            self.add_shift(action, variable, shift, &needs);
        }
        // What the action needs and leaves alone still holds afterwards, and so rules out its opposites.
        let is_unchanged = |need: usize| {
            changes.binary_search_by_key(&self.facts[need].variable, |&(variable, _)| variable).is_err()
        };
        let kept = needs.iter().copied().filter(|&need| is_unchanged(need));
        for fact in kept.flat_map(|need| self.contradicted_by(need)).collect::<Vec<_>>() {
            self.breakers.insert(fact, action);
        }
    }

    fn add_shift(&mut self, action: usize, variable: usize, shift: Shift, needs: &[usize]) {
        let Variable { scale, counter, ref facts, .. } = self.variables[variable];
        let guards = needs.iter().filter(|need| facts.contains(need));
        let guard = guards
            .fold(Interval::ALL, |interval, &need| interval.intersect(self.facts[need].accepted.interval));
        let ((raises, lowers), after) = (shift.directions(), shift.after(scale, guard));
        for fact in facts.clone() {
            let accepted = self.facts[fact].accepted;
            let (can_hold, can_turn_true) = match shift {
                Shift::Assign(rank) => (accepted.holds(rank), true),
                Shift::Add(_) => {
                    let (by_rise, by_fall) = accepted.is_helped_by(scale);
                    (!after.intersect(accepted.interval).is_empty(), raises && by_rise || lowers && by_fall)
                }
            };
            if !can_hold {
                self.breakers.insert(fact, action);
                self.undoes.insert(action, fact);
            } else if can_turn_true {
                self.gives.insert(action, fact);
                self.givers.insert(fact, action);
            }
        }
        if let Some(counter) = counter {
            self.counters[counter].add_changer(action, shift.clone(), guard);
            self.shifts[action].push((counter, shift));
        }
    }

    /// The actions that give `fact`, or that take its counter a step towards it.
    pub(super) fn helpers(&self, fact: usize) -> Vec<u64> {
        let mut helpers = self.givers.row(fact).to_vec();
        let Test { variable, accepted } = self.facts[fact];
        if let Some(counter) = self.variables[variable].counter.map(|counter| &self.counters[counter]) {
            let (by_rise, by_fall) = accepted.is_helped_by(counter.scale);
            for (helps, actions) in [(by_rise, &counter.raisers), (by_fall, &counter.lowerers)] {
                bits::insert_all(&mut helpers, if helps { actions } else { &[] });
            }
        }
        helpers
    }

    /// The part of `interval` that the facts of `required` about this counter allow, holes aside.
    pub(super) fn narrowed(&self, counter: usize, interval: Interval, required: &[u64]) -> Interval {
        let facts = self.counters[counter].facts.clone().filter(|&fact| bits::contains(required, fact));
        facts.fold(interval, |interval, fact| interval.intersect(self.facts[fact].accepted.interval))
    }

    /// How many of `facts` test a counter with `!=`.
    pub(super) fn count_holes(&self, facts: &[u64]) -> u32 {
        facts.iter().zip(&self.holes).map(|(facts, holes)| (facts & holes).count_ones()).sum()
    }

    /// Exact for every fact but those about counters.
    #[inline(always)]
    pub(super) fn apply_to_facts<const WORDS: usize>(&self, action: usize, facts: &mut [u64]) {
        let changes =
            self.undoes.sized_row::<WORDS>(action).iter().zip(self.gives.sized_row::<WORDS>(action));
        facts.iter_mut().zip(changes).for_each(|(word, (undoes, gives))| *word = *word & !undoes | gives);
    }

    /// The facts that cannot hold along with `fact`, whatever the state. It may leave some out.
    fn contradicted_by(&self, fact: usize) -> impl Iterator<Item = usize> {
        let Test { variable, accepted } = self.facts[fact];
        let siblings = self.variables[variable].facts.clone().take(MOST_FACTS_COMPARED);
        siblings.filter(move |&other| accepted.contradicts(self.facts[other].accepted))
    }
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.collect();
    items.sort_unstable();
    items.dedup();
    items
}
