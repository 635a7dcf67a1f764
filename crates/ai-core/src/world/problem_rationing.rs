//! Spreads the posing of problems over several steps, when a crowd needs plans all at once.
//!
//! An agent poses its problem as it thinks, and nobody knows beforehand who will. So agents that can plan think
//! in shares, and once they have posed a budget's worth the rest wait, to be served first in the next step.

use super::World;
use super::agent_set::Tile;
use crate::brain::Round;

/// However small the budget, a round may pose this much.
const LEAST_ALLOWANCE: u64 = 32_768;

impl World {
    /// Hands `think` all the agents of `tiles`, less those that must wait. `queue` picks among the schedule's turns.
    pub(super) fn ration_posing(
        &mut self,
        round: Round,
        queue: usize,
        tiles: &mut [Tile],
        mut think: impl FnMut(&mut Self, &[Tile]),
    ) {
        if tiles.is_empty() {
            return;
        }
        if self.library.0.spaces.is_empty() || round == Round::Resume {
            return think(self, tiles);
        }
        let turn = self.schedule.planning_turns[queue];
        let (served_last, served_first) = tiles.split_at_mut(tiles.partition_point(|tile| tile.first < turn));
        let (allowance, mut stopped_at) = (self.posing_allowance(), None);
        self.searches.posed = 0;
        for mut rest in [served_first, served_last] {
            while self.may_pose_more() && !rest.is_empty() {
                let length = self.share_length(rest, allowance - self.searches.posed);
                think(self, rest.split_off_mut(..length).unwrap_or_default());
            }
            if let Some(first) = rest.first() {
                stopped_at.get_or_insert(first.first);
                self.leave_planners_waiting(rest);
                think(self, rest);
            }
        }
        if round == Round::Step {
            self.schedule.planning_turns[queue] = stopped_at.unwrap_or(0);
        }
    }

    /// What the agent's dearest problem takes to pose.
    pub(super) fn posing_work(&self, slot: u32) -> u64 {
        let (program, spaces) = (self.program(slot), &self.library.0.spaces);
        program.posing_work + program.work_of_posing_candidates(spaces, || self.blackboard(slot))
    }

    fn posing_allowance(&self) -> u64 {
        self.settings.budget.search_work.max(LEAST_ALLOWANCE)
    }

    /// A last share with little to pose would not be worth its round of workers.
    pub(super) fn may_pose_more(&self) -> bool {
        self.searches.posed < self.posing_allowance() - self.posing_allowance() / 4
    }

    /// How many of the tiles it takes to reach that much work, if every agent in them poses a problem.
    fn share_length(&self, tiles: &[Tile], work: u64) -> usize {
        let (mut most, has_places) = (0, self.library.0.spaces.iter().any(|space| space.places.count() > 0));
        let is_enough = |tile: &Tile| {
            most += if has_places {
                tile.slots().map(|slot| self.posing_work(slot)).sum::<u64>()
            } else {
                tile.slots().map(|slot| self.program(slot).posing_work).sum()
            };
            most >= work
        };
        tiles.iter().position(is_enough).map_or(tiles.len(), |last| last + 1)
    }

    fn leave_planners_waiting(&mut self, tiles: &mut [Tile]) {
        for tile in tiles {
            let waiting = tile.extract(|slot| self.program(slot).posing_work > 0);
            waiting.slots().for_each(|slot| self.schedule.next_step.insert(slot));
            self.schedule.backlog += waiting.len();
        }
    }
}
