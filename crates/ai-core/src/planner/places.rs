//! Makes an action whose cost depends on where the agent is into one action for each place.
//!
//! Where the agent is becomes one more variable, which an action with `at` assigns and each copy needs. The rest of
//! the planner then sees a domain with fixed costs, so its estimates and its pruning hold as they are.

use super::number::{Accepted, Interval, Rank, UNSET};
use crate::model::{ActionRule, DomainRules};

/// The search's actions are the domain's own, taken from where the agent is now, and then for each place a copy of each
/// action whose cost reads `self`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Places {
    /// Zero unless some action has an `at` and some cost reads `self`.
    count: u32,
    pub(super) domain_actions: usize,
    /// The actions that are copied, in ascending order.
    copied: Vec<u32>,
}

impl Places {
    pub(super) fn of(rules: &DomainRules) -> Self {
        let copied = (0..).zip(&rules.actions).filter(|(_, rule)| rule.cost_reads_self);
        let copied: Vec<u32> = copied.map(|(action, _)| action).collect();
        let count = if copied.is_empty() { 0 } else { rules.place_count() };
        Self { count, copied, ..Self::ignored(rules) }
    }

    pub(super) fn ignored(rules: &DomainRules) -> Self {
        Self { count: 0, domain_actions: rules.actions.len(), copied: Vec::new() }
    }

    #[inline]
    pub fn count(&self) -> u32 {
        self.count
    }

    /// The actions that have a cost for each place, in the order in which a problem lists those.
    pub fn copied(&self) -> &[u32] {
        &self.copied
    }

    /// Where a problem's costs have that of `action`, once an earlier step has left the agent at `place`.
    pub fn cost_index(&self, action: u32, place: Option<u32>) -> usize {
        let copy = place.zip(self.copied.binary_search(&action).ok());
        copy.map_or(action as usize, |(place, copy)| {
            self.domain_actions + place as usize * self.copied.len() + copy
        })
    }

    /// Each of the search's actions: the domain's action, and the place that it is taken from.
    pub(super) fn actions(&self) -> impl Iterator<Item = (u32, Option<u32>)> {
        let copies = (0..self.count).flat_map(|place| self.copied.iter().map(move |it| (*it, Some(place))));
        (0..self.domain_actions as u32).map(|action| (action, None)).chain(copies)
    }

    pub(super) fn action_count(&self) -> usize {
        self.domain_actions + self.count as usize * self.copied.len()
    }

    /// The domain's action that one of the search's stands for.
    #[inline]
    pub(super) fn original(&self, action: u32) -> u32 {
        let copy = (action as usize).checked_sub(self.domain_actions);
        copy.map_or(action, |copy| self.copied[copy % self.copied.len()])
    }

    /// The variable's facts: that it is unset, as it is at the start, and then that it is each place's number.
    pub(super) fn facts(&self) -> impl Iterator<Item = Accepted> {
        let ranks = (self.count > 0).then_some(UNSET).into_iter().chain(0..self.count as Rank);
        ranks.map(|rank| Accepted { interval: Interval { low: rank, high: rank }, except: None })
    }

    /// Which of those facts stands for a place.
    pub(super) fn fact(place: Option<u32>) -> usize {
        place.map_or(0, |place| 1 + place as usize)
    }

    /// Which of those facts an action needs, to be taken from `place`.
    pub(super) fn need(&self, rule: &ActionRule, place: Option<u32>) -> Option<usize> {
        (self.count > 0 && rule.cost_reads_self).then(|| Self::fact(place))
    }
}
