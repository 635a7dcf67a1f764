//! Facts and effects whose numbers come with the problem.
//!
//! What an action does to the facts about a variable depends on those numbers. So a search works in its own copy of
//! the space, in which it first makes the rows of such variables again.

use std::sync::{Arc, Weak};

use super::bits;
use super::number::Accepted;
use super::problem::Problem;
use super::space::SearchSpace;
use super::tables::Use;
use crate::expr::Comparison;
use crate::model::FactTest;

/// The parts of a space that depend on a problem's amounts.
#[derive(Debug, Default)]
pub(super) struct Dependents {
    /// Each a fact, its comparison and its amount.
    pub facts: Vec<(usize, Comparison, u32)>,
    /// Of every variable that has an amount in any fact or effect.
    pub uses: Vec<Use>,
}

impl Dependents {
    /// Brings one part of `space` into line with the amounts in a problem's `state`. Returns the work done, or `None`
    /// past the last part. Taken in order, the parts leave no trace of any earlier amounts.
    pub fn settle(&self, part: usize, space: &mut SearchSpace, state: &[f64]) -> Option<u64> {
        let amounts = state.get(space.subjects().len()..).unwrap_or_default();
        let amount = |index: u32| amounts.get(index as usize).copied().unwrap_or(f64::NAN);
        if let Some(&(fact, comparison, index)) = self.facts.get(part) {
            let scale = space.variables[space.facts[fact].variable].scale;
            let accepted = Accepted::new(FactTest::Compare(comparison, amount(index)), scale);
            space.facts[fact].accepted = accepted;
            let is_hole = accepted.except.is_some() && bits::contains(&space.counter_facts, fact);
            bits::set(&mut space.holes, fact, is_hole);
            return Some(2);
        }
        let Use { action, variable, needs, changes } = self.uses.get(part - self.facts.len())?;
        // An action with an unset amount is not available, so any number will do for it.
        let number = |index| Some(amount(index)).filter(|number| !number.is_nan()).unwrap_or_default();
        space.fill_rows(*action, *variable, needs, changes.iter().map(|change| change.with(number)));
        Some(2 + space.variables[*variable].facts.len() as u64 / 2)
    }
}

/// A search's own copies of the spaces that have amounts. They are kept, so that later searches allocate nothing.
#[derive(Debug, Default)]
pub(super) struct OwnSpaces {
    /// That of the present problem is first.
    copies: Vec<(Weak<Dependents>, SearchSpace)>,
    pub problem: Problem,
}

impl OwnSpaces {
    pub fn begin(&mut self, space: &SearchSpace, dependents: &Arc<Dependents>, problem: &Problem) {
        self.problem.copy_from(problem);
        let known = self.copies.iter().position(|(of, _)| of.as_ptr() == Arc::as_ptr(dependents));
        let index = known.unwrap_or_else(|| {
            self.copies.retain(|(of, _)| of.strong_count() > 0);
            self.copies.push((Arc::downgrade(dependents), space.copy_to_settle()));
            self.copies.len() - 1
        });
        self.copies.swap(0, index);
    }

    pub fn current(&mut self) -> Option<(&mut SearchSpace, &Problem)> {
        Some((&mut self.copies.first_mut()?.1, &self.problem))
    }
}
