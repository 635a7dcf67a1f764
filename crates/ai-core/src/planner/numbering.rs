//! The numbers that a search has for a domain's subjects and enum values, which follow the library's precedence.

use std::collections::BTreeMap;

use super::number::{Accepted, Scale};
use crate::expr::renumber;
use crate::model::{Amount, Change, DomainRules, Effect, Fact, FactTest, Key, Precedence, Subject};

/// What tells one fact about a variable from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum FactForm {
    Fixed(Accepted),
    /// An amount belongs to one variable and one comparison.
    Amount(u32),
}

#[derive(Clone, Debug)]
pub(super) struct Numbering {
    /// By variable.
    pub subjects: Vec<Subject>,
    pub variables: BTreeMap<Subject, usize>,
    /// Each variable whose values the model numbers otherwise, in order.
    enums: Vec<(usize, Vec<Option<usize>>)>,
    /// Each amount that is a value of such a variable, with that variable; and each for a key that no fact reads.
    amounts: Vec<(u32, Option<usize>)>,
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
        let (enums, variables) = (enums.collect(), subjects.iter().copied().zip(0..).collect());
        let mut numbering = Self { subjects, variables, enums, amounts: Vec::new() };
        numbering.amounts = numbering.amounts_to_renumber(rules);
        numbering
    }

    fn amounts_to_renumber(&self, rules: &DomainRules) -> Vec<(u32, Option<usize>)> {
        let effects = rules.actions.iter().flat_map(|rule| &rule.gives);
        let assigned = effects.map(|effect| (effect.subject, effect.change.amount()));
        let amounts = rules.facts().map(|fact| (fact.subject, fact.test.amount())).chain(assigned);
        let amounts: BTreeMap<u32, Option<usize>> = amounts
            .filter_map(|(subject, amount)| Some((amount?, self.variables.get(&subject).copied())))
            .collect();
        let is_renumbered = |variable| self.enums.binary_search_by_key(&variable, |it| it.0).is_ok();
        amounts.into_iter().filter(|(_, variable)| variable.is_none_or(is_renumbered)).collect()
    }

    #[inline]
    pub(super) fn renumber_enums(&self, state: &mut [f64]) {
        for (variable, numbers) in &self.enums {
            state[*variable] = renumber(numbers, state[*variable]);
        }
        for &(amount, variable) in &self.amounts {
            let value = &mut state[self.subjects.len() + amount as usize];
            // An enum that no fact reads has no precedence, so its number would depend on the library.
            *value = variable.map_or(0.0, |variable| self.literal(variable, *value));
        }
    }

    /// With its variable.
    pub(super) fn form(&self, fact: &Fact, scale: Scale) -> Option<(usize, FactForm)> {
        let variable = *self.variables.get(&fact.subject)?;
        let test = match fact.test {
            FactTest::Compare(_, Amount::Read(index)) => return Some((variable, FactForm::Amount(index))),
            FactTest::Compare(comparison, Amount::Literal(literal)) => {
                FactTest::Compare(comparison, self.literal(variable, literal))
            }
            FactTest::Is(truth) => FactTest::Is(truth),
        };
        Some((variable, FactForm::Fixed(Accepted::new(test, scale))))
    }

    /// With its variable, unless no fact reads that.
    pub(super) fn change(&self, effect: &Effect) -> Option<(usize, Change<Amount>)> {
        let variable = *self.variables.get(&effect.subject)?;
        let change = match effect.change {
            Change::Assign(Amount::Literal(literal)) => {
                Change::Assign(Amount::Literal(self.literal(variable, literal)))
            }
            change => change,
        };
        Some((variable, change))
    }

    fn literal(&self, variable: usize, literal: f64) -> f64 {
        let place = self.enums.binary_search_by_key(&variable, |(variable, _)| *variable);
        place.map_or(literal, |place| renumber(&self.enums[place].1, literal))
    }
}
