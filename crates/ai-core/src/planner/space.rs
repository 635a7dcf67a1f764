//! A domain as the search sees it: numbered facts, and what each action does to them.

use std::ops::Range;

use super::bits::{self, BitTable};
use super::number::{Accepted, Rank, Scale, Span};
use super::relevance::{self, Goal};
use crate::model::{ActionRule, Change, DomainRules, Fact, Key, Subject};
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

#[derive(Clone, Copy, Debug)]
pub(super) struct CounterEffect {
    pub counter: usize,
    pub scale: Scale,
    pub change: Change,
}

impl CounterEffect {
    #[inline]
    pub fn apply(self, rank: Rank) -> Rank {
        match self.change {
            Change::Assign(value) => self.scale.rank(value),
            Change::Add(amount) => self.scale.add(rank, amount),
        }
    }
}

/// All that can be worked out from a domain alone.
///
/// A variable that is only ever assigned needs no value: each assignment settles all of its facts. The others,
/// which some action adds to, are *counters*.
#[derive(Clone, Debug)]
pub(crate) struct SearchSpace {
    subjects: Vec<Subject>,
    pub(super) variables: Vec<Variable>,
    /// The variable of each counter.
    pub(super) counters: Vec<usize>,
    pub(super) facts: Vec<Test>,
    pub(super) counter_facts: Vec<u64>,
    pub(super) action_count: usize,
    pub(super) fact_words: usize,
    pub(super) action_words: usize,
    /// By action, facts.
    pub(super) needs: BitTable,
    /// By action, the facts that it makes true; of a counter's, those that it may.
    pub(super) gives: BitTable,
    /// By action, the facts that its assignments make false.
    pub(super) undoes: BitTable,
    /// By action, in the order applied.
    pub(super) counter_effects: Vec<Vec<CounterEffect>>,
    /// By fact, the actions that need it.
    pub(super) users: BitTable,
    /// By fact, the actions that give it.
    pub(super) givers: BitTable,
    /// By fact, the actions after which it is sure to be false, if their needs held.
    pub(super) breakers: BitTable,
    pub(super) goals: Vec<Goal>,
}

impl SearchSpace {
    pub fn new(rules: &DomainRules, keys: &[Key]) -> Self {
        let mut space = Self::with_facts(rules, keys);
        for (action, rule) in rules.actions.iter().enumerate() {
            space.add_action(action, rule);
        }
        let wants = rules.goals.iter().map(|goal| space.fact_set(&goal.want)).collect();
        space.goals = relevance::goals(&space, wants);
        space
    }

    /// The state variables that some fact reads, in the order of `Problem::state`.
    pub fn subjects(&self) -> &[Subject] {
        &self.subjects
    }

    pub(super) fn variable_of(&self, subject: Subject) -> Option<usize> {
        self.subjects.binary_search(&subject).ok()
    }

    pub(super) fn index_of(&self, fact: &Fact) -> Option<usize> {
        self.facts.binary_search(&self.test_of(fact)?).ok()
    }

    fn test_of(&self, fact: &Fact) -> Option<Test> {
        let variable = self.variable_of(fact.subject)?;
        Some(Test { variable, accepted: Accepted::new(fact.test, self.variables[variable].scale) })
    }

    fn fact_set(&self, facts: &[Fact]) -> Vec<u64> {
        let mut set = vec![0; self.fact_words];
        facts.iter().filter_map(|fact| self.index_of(fact)).for_each(|fact| bits::insert(&mut set, fact));
        set
    }

    /// Numbers the variables, the counters and the facts, and leaves every table empty.
    fn with_facts(rules: &DomainRules, keys: &[Key]) -> Self {
        let subjects = sorted(written_facts(rules).map(|fact| fact.subject));
        let effects = rules.actions.iter().flat_map(|action| &action.gives);
        let added_to = effects.filter(|effect| matches!(effect.change, Change::Add(_)));
        let counters = sorted(added_to.filter_map(|effect| subjects.binary_search(&effect.subject).ok()));
        let declared = |subject: Subject| match subject {
            Subject::Key(key) => keys.get(key.index()).map(|key| &key.declared),
            Subject::Belief(_) | Subject::IsSet(_) => None,
        };
        let kind = |subject| declared(subject).map_or(ValueType::Bool, |declared| declared.kind);
        let facts = sorted(written_facts(rules).map(|fact| Test {
            variable: subjects.partition_point(|&subject| subject < fact.subject),
            accepted: Accepted::new(fact.test, Scale::of(kind(fact.subject))),
        }));
        let first_fact = |variable| facts.partition_point(|test| test.variable < variable);
        let variables = subjects.iter().enumerate().map(|(variable, &subject)| Variable {
            kind: kind(subject),
            scale: Scale::of(kind(subject)),
            enum_values: declared(subject).map(|declared| declared.values.clone()).unwrap_or_default(),
            facts: first_fact(variable)..first_fact(variable + 1),
            counter: counters.binary_search(&variable).ok(),
        });
        let variables: Vec<_> = variables.collect();

        let action_count = rules.actions.len();
        let (fact_words, action_words) = (bits::words_for(facts.len()), bits::words_for(action_count));
        let mut counter_facts = vec![0; fact_words];
        for fact in counters.iter().flat_map(|&variable| variables[variable].facts.clone()) {
            bits::insert(&mut counter_facts, fact);
        }
        let by_action = || BitTable::new(action_count, fact_words);
        let by_fact = || BitTable::new(facts.len(), action_words);
        Self {
            needs: by_action(),
            gives: by_action(),
            undoes: by_action(),
            users: by_fact(),
            givers: by_fact(),
            breakers: by_fact(),
            counter_effects: vec![Vec::new(); action_count],
            goals: Vec::new(),
            subjects,
            variables,
            counters,
            facts,
            counter_facts,
            action_count,
            fact_words,
            action_words,
        }
    }

    fn add_action(&mut self, action: usize, rule: &ActionRule) {
        let needs = sorted(rule.needs.iter().filter_map(|fact| self.index_of(fact)));
        let mut changes: Vec<_> = (rule.gives.iter())
            .filter_map(|effect| Some((self.variable_of(effect.subject)?, effect.change)))
            .collect();
        changes.sort_by_key(|&(variable, _)| variable);
        for &need in &needs {
            self.needs.insert(action, need);
            self.users.insert(need, action);
        }
        for group in changes.chunk_by(|left, right| left.0 == right.0) {
            let variable = group[0].0;
            let changes =
                fold_changes(group.iter().map(|&(_, change)| change), self.variables[variable].scale);
            self.add_changes(action, variable, &changes, &needs);
        }
        // What it needs and leaves alone still holds afterwards, and so rules out its opposites.
        let is_unchanged = |need: usize| {
            changes.binary_search_by_key(&self.facts[need].variable, |&(variable, _)| variable).is_err()
        };
        let kept = needs.iter().copied().filter(|&need| is_unchanged(need));
        for fact in kept.flat_map(|need| self.contradicted_by(need)).collect::<Vec<_>>() {
            self.breakers.insert(fact, action);
        }
    }

    fn add_changes(&mut self, action: usize, variable: usize, changes: &[Change], needs: &[usize]) {
        let Variable { scale, counter, ref facts, .. } = self.variables[variable];
        if let Some(counter) = counter {
            let effects = changes.iter().map(|&change| CounterEffect { counter, scale, change });
            self.counter_effects[action].extend(effects);
        }
        let guards = needs.iter().filter(|need| facts.contains(need));
        let guard = guards.fold(Span::ALL, |span, &need| span.intersect(self.facts[need].accepted.span));
        for fact in facts.clone() {
            let accepted = self.facts[fact].accepted;
            let (gives, breaks) = match *changes {
                [Change::Assign(value)] => {
                    let holds = accepted.holds(scale.rank(value));
                    (holds, !holds)
                }
                [Change::Add(amount)] if accepted.is_helped_by(scale, amount) => {
                    let in_reach = !accepted.span.before_adding(scale, amount).intersect(guard).is_empty();
                    (in_reach, !in_reach)
                }
                [_] => (false, false),
                _ => (true, false),
            };
            if gives {
                self.gives.insert(action, fact);
                self.givers.insert(fact, action);
            }
            if breaks {
                self.breakers.insert(fact, action);
            }
            if breaks && matches!(changes, [Change::Assign(_)]) {
                self.undoes.insert(action, fact);
            }
        }
    }

    /// The facts that cannot hold along with `fact`, whatever the state. It may leave some out.
    fn contradicted_by(&self, fact: usize) -> impl Iterator<Item = usize> {
        let Test { variable, accepted } = self.facts[fact];
        let siblings = self.variables[variable].facts.clone().take(MOST_FACTS_COMPARED);
        siblings.filter(move |&other| accepted.contradicts(self.facts[other].accepted))
    }
}

/// Every fact of a goal or an action, with repeats.
pub(super) fn written_facts(rules: &DomainRules) -> impl Iterator<Item = &Fact> {
    let wants = rules.goals.iter().flat_map(|goal| &goal.want);
    wants.chain(rules.actions.iter().flat_map(|action| &action.needs))
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.collect();
    items.sort_unstable();
    items.dedup();
    items
}

/// One action's changes to one variable, as either one assignment or only additions.
fn fold_changes(changes: impl Iterator<Item = Change>, scale: Scale) -> Vec<Change> {
    changes.fold(Vec::new(), |mut folded, change| match (folded.as_slice(), change) {
        (_, Change::Assign(_)) => vec![change],
        (&[Change::Assign(value)], Change::Add(amount)) => {
            vec![Change::Assign(scale.number(scale.add(scale.rank(value), amount)))]
        }
        (_, Change::Add(_)) => {
            folded.push(change);
            folded
        }
    })
}
