//! A domain as the search sees it: numbered facts, and what each action does to them.

use std::ops::Range;
use std::sync::Arc;

use super::amounts::Dependents;
use super::bits::{self, BitTable};
use super::counter::{Counter, Shift};
use super::number::{Accepted, Interval, Scale};
use super::numbering::{FactForm, Numbering};
use super::places::Places;
use super::relevance::{self, Goal};
use crate::expr::Comparison;
use crate::model::{Amount, Change, DomainRules, Fact, FactTest, Key, Precedence, Subject};
use crate::value::ValueType;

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
#[derive(Clone, Copy, Debug)]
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
    pub(super) numbering: Numbering,
    pub places: Places,
    /// If it has places, the same domain with none, in which failures are explained.
    pub(super) without_places: Option<Box<SearchSpace>>,
    /// If it has amounts, it is searched only through a copy in which these have been settled.
    pub(super) dependents: Option<Arc<Dependents>>,
    /// One for each subject, and then, if it has places, where the agent is.
    pub(super) variables: Vec<Variable>,
    pub(super) counters: Vec<Counter>,
    pub(super) facts: Vec<Test>,
    /// By fact, in ascending order.
    forms: Vec<(usize, FactForm)>,
    pub(super) counter_facts: Vec<u64>,
    /// The facts that test a counter with `!=`.
    pub(super) holes: Vec<u64>,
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
        let mut space = Self::with_places(rules, keys, precedence, Places::of(rules));
        if space.places.count() > 0 {
            let plain = Self::with_places(rules, keys, precedence, Places::ignored(rules));
            space.without_places = Some(Box::new(plain));
        }
        space
    }

    fn with_places(rules: &DomainRules, keys: &[Key], precedence: &Precedence, places: Places) -> Self {
        let mut space = Self::with_facts(rules, keys, precedence, places);
        let facts = rules.facts().filter_map(|fact| match fact.test {
            FactTest::Compare(test, Amount::Read(amount)) => Some((space.index_of(fact)?, test, amount)),
            _ => None,
        });
        let mut facts: Vec<_> = facts.collect();
        facts.sort_by_key(|&(fact, ..)| fact);
        facts.dedup();
        for &(fact, comparison, _) in &facts {
            let may_be_hole =
                comparison == Comparison::NotEqual && bits::contains(&space.counter_facts, fact);
            bits::set(&mut space.holes, fact, may_be_hole);
        }
        space.add_actions(rules, Dependents { facts, uses: Vec::new() });
        let wants = rules.goals.iter().map(|goal| space.fact_set(&goal.want)).collect();
        space.goals = relevance::goals(&space, wants);
        space
    }

    /// The state variables that some fact reads, in the order of `Problem::state`.
    pub fn subjects(&self) -> &[Subject] {
        &self.numbering.subjects
    }

    /// How many costs a problem has.
    pub fn cost_count(&self) -> usize {
        self.action_count
    }

    /// A copy for [`Dependents::settle`] to work on.
    pub(super) fn copy_to_settle(&self) -> Self {
        Self { dependents: None, without_places: None, ..self.clone() }
    }

    /// Gives the enum values in a `Problem::state` the numbers that the search has for them.
    #[inline]
    pub fn renumber_enums(&self, state: &mut [f64]) {
        self.numbering.renumber_enums(state);
    }

    pub(super) fn index_of(&self, fact: &Fact) -> Option<usize> {
        let variable = *self.numbering.variables.get(&fact.subject)?;
        self.forms.binary_search(&self.numbering.form(fact, self.variables[variable].scale)?).ok()
    }

    fn fact_set(&self, facts: &[Fact]) -> Vec<u64> {
        let mut set = vec![0; self.fact_words];
        facts.iter().filter_map(|fact| self.index_of(fact)).for_each(|fact| bits::insert(&mut set, fact));
        set
    }

    /// Numbers the variables, the counters and the facts, and leaves every table empty.
    fn with_facts(rules: &DomainRules, keys: &[Key], precedence: &Precedence, places: Places) -> Self {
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
        let forms = rules.facts().filter_map(|fact| numbering.form(fact, Scale::of(kind(fact.subject))));
        let place_variable = numbering.subjects.len();
        let forms = sorted(forms.chain(places.facts().map(|it| (place_variable, FactForm::Fixed(it)))));
        let facts = forms.iter().map(|&(variable, form)| match form {
            FactForm::Fixed(accepted) => Test { variable, accepted },
            FactForm::Amount(_) => Test { variable, accepted: Accepted::NOTHING },
        });
        let facts: Vec<_> = facts.collect();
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
        let place = (places.count() > 0).then(|| Variable {
            kind: ValueType::Int,
            scale: Scale::Whole,
            enum_values: Vec::new(),
            facts: first_fact(place_variable)..facts.len(),
            counter: None,
        });
        let variables: Vec<_> = variables.chain(place).collect();

        let action_count = places.action_count();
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
            without_places: None,
            dependents: None,
            numbering,
            places,
            forms,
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
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.collect();
    items.sort_unstable();
    items.dedup();
    items
}
