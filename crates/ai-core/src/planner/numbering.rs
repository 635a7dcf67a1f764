//! The numbers that a search has for a domain's subjects and enum values, which follow the library's precedence.

use std::collections::BTreeMap;

use super::number::{Accepted, Scale};
use super::space::Test;
use crate::expr::renumber;
use crate::model::{Change, DomainRules, Effect, Fact, FactTest, Key, Precedence, Subject};

#[derive(Clone, Debug)]
pub(super) struct Numbering {
    /// By variable.
    pub subjects: Vec<Subject>,
    pub variables: BTreeMap<Subject, usize>,
    /// Each variable whose values the model numbers otherwise, in order.
    enums: Vec<(usize, Vec<Option<usize>>)>,
}

impl Numbering {
    pub(super) fn new(rules: &DomainRules, keys: &[Key], precedence: &Precedence) -> Self {
        let mut subjects: Vec<Subject> = rules.facts().map(|fact| fact.subject).collect();
        subjects.sort_by_cached_key(|subject| (precedence.rank(*subject), *subject));
        subjects.dedup();
        let enums = subjects.iter().enumerate().filter_map(|(variable, &subject)| {
            let Subject::Key(key) = subject else { return None };
            let values = &keys.get(key.index())?.declared.values;
            let ranked = precedence.values(subject).filter(|ranked| ranked != values)?;
            let numbers: BTreeMap<&String, usize> = ranked.iter().zip(0..).collect();
            Some((variable, values.iter().map(|value| numbers.get(value).copied()).collect()))
        });
        Self { enums: enums.collect(), variables: subjects.iter().copied().zip(0..).collect(), subjects }
    }

    #[inline]
    pub(super) fn renumber_enums(&self, state: &mut [f64]) {
        self.enums
            .iter()
            .for_each(|(variable, numbers)| state[*variable] = renumber(numbers, state[*variable]));
    }

    pub(super) fn test(&self, fact: &Fact, scale: Scale) -> Option<Test> {
        let variable = *self.variables.get(&fact.subject)?;
        let test = match fact.test {
            FactTest::Compare(comparison, literal) => {
                FactTest::Compare(comparison, self.literal(variable, literal))
            }
            truth @ FactTest::Is(_) => truth,
        };
        Some(Test { variable, accepted: Accepted::new(test, scale) })
    }

    /// With its variable, unless no fact reads that.
    pub(super) fn change(&self, effect: &Effect) -> Option<(usize, Change)> {
        let variable = *self.variables.get(&effect.subject)?;
        Some(match effect.change {
            Change::Assign(literal) => (variable, Change::Assign(self.literal(variable, literal))),
            sum @ Change::Add(_) => (variable, sum),
        })
    }

    fn literal(&self, variable: usize, literal: f64) -> f64 {
        let place = self.enums.binary_search_by_key(&variable, |(variable, _)| *variable);
        place.map_or(literal, |place| renumber(&self.enums[place].1, literal))
    }
}
