//! Plans that are taken from a log, in place of searching.

use super::Searches;
use crate::planner::SearchEnd;
use crate::world::World;

/// The searches that ended in one round of a step, kept so that a later version of the planner need not repeat them.
#[derive(Clone, Debug, PartialEq)]
pub struct SearchRound {
    pub(in crate::world) round: u32,
    pub(in crate::world) ended: Vec<EndedSearch>,
    /// Whether any of the step's search work was left.
    pub(in crate::world) has_budget: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(in crate::world) struct EndedSearch {
    pub slot: u32,
    pub end: SearchEnd,
    pub steps: Vec<u32>,
    pub cost: f64,
}

impl Searches {
    pub(crate) fn supply(&mut self, round: &SearchRound) {
        if let Some(supplied) = &mut self.supplied {
            supplied.push_back(round.clone());
        }
    }
}

impl World {
    /// From now on the world does not search. Each plan comes from an [`Input::Searches`](crate::world::Input::Searches), in the round in
    /// which it was recorded. This is how a log is replayed by a version whose planner has been tuned.
    #[cfg(feature = "debug")]
    #[doc(hidden)]
    pub fn take_plans_from_inputs(&mut self) {
        self.searches.supplied.get_or_insert_default();
    }

    pub(super) fn conclude_supplied_searches(&mut self, round: u32) {
        let Searches { lines, running, supplied, .. } = &mut self.searches;
        lines.clear();
        running.clear();
        let due = supplied.as_mut().filter(|rounds| rounds.front().is_some_and(|next| next.round == round));
        let Some(supplied) = due.and_then(|rounds| rounds.pop_front()) else { return };
        for EndedSearch { slot, end, steps, cost } in supplied.ended {
            if self.could_find(slot, end, &steps) {
                self.conclude_search(slot, end, &steps, cost);
            }
        }
        if !supplied.has_budget {
            self.searches.exhaust();
        }
    }

    /// Whether the agent awaits a search that could end so. A log or a save may say anything.
    pub(crate) fn could_find(&self, slot: u32, end: SearchEnd, steps: &[u32]) -> bool {
        let actions = self.agents.slots.get(slot as usize).and_then(|agent| {
            let site = agent.rare.as_ref()?.planning.pending?.question.site;
            Some(self.program(slot).domains().nth(site as usize)?.actions.len())
        });
        let is_possible = |actions| steps.iter().all(|&step| (step as usize) < actions);
        actions.is_some_and(|actions| end != SearchEnd::Found || is_possible(actions))
    }
}
