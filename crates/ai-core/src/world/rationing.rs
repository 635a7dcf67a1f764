//! Spreads heavy thinking over several steps: posing problems, going through long lists, and a crowd's first think.
//!
//! Nobody knows beforehand who will do much of that. So agents think in shares, each of which might use up the allowance.
//! Once it is used up, the rest of those who might do any wait, to be served first in the next step.

use super::World;
use super::agent_set::Tile;
use crate::brain::{Mode, Round, TILE};

/// However small the budget, a pass may do this much.
const LEAST_ALLOWANCE: u64 = 32_768;
/// What an agent's first think counts as, if its brain is plain and if it needs upkeep.
const FIRST_THINK: [u64; 2] = [4, 16];

impl World {
    /// Hands `think` all the agents of `tiles`, less those that must wait. `queue` picks among the schedule's turns.
    pub(super) fn ration(
        &mut self,
        round: Round,
        queue: usize,
        tiles: &mut Vec<Tile>,
        mut think: impl FnMut(&mut Self, &[Tile]),
    ) {
        if tiles.is_empty() {
            return;
        }
        let turn = self.schedule.work_turns[queue];
        self.schedule.work_done = 0;
        if round == Round::Resume || turn == 0 && self.is_sure_to_fit(tiles) {
            return think(self, tiles);
        }
        let (parting, mut stopped_at) = (part_at(tiles, turn), None);
        let (served_last, served_first) = tiles.split_at_mut(parting);
        for mut rest in [served_first, served_last] {
            while self.may_work_more() && !rest.is_empty() {
                self.serve_share(&mut rest, &mut think);
            }
            if let Some(first) = self.leave_heavy_agents_waiting(rest) {
                stopped_at.get_or_insert(first);
            }
            if !rest.is_empty() {
                think(self, rest);
            }
        }
        if round == Round::Step {
            self.schedule.work_turns[queue] = stopped_at.unwrap_or(0);
        }
    }

    fn is_sure_to_fit(&self, tiles: &[Tile]) -> bool {
        let library = &self.library.0;
        let first_thinks = (tiles.len() * TILE) as u64 * FIRST_THINK[usize::from(library.needs_upkeep)];
        self.work_allowance() == u64::MAX || !library.has_long_thinks && first_thinks < self.work_allowance()
    }

    fn work_allowance(&self) -> u64 {
        self.settings.budget.search_work.max(LEAST_ALLOWANCE)
    }

    /// A last share with little to do would not be worth its round of workers.
    fn may_work_more(&self) -> bool {
        self.schedule.work_done < self.work_allowance() - self.work_allowance() / 4
    }

    /// For an agent that thinks outside the shares.
    pub(super) fn may_think(&self, slot: u32) -> bool {
        self.may_work_more() || self.likely_work(slot) == 0
    }

    /// What the agent's dearest problem takes to pose.
    pub(super) fn posing_work(&self, slot: u32) -> u64 {
        let (program, spaces) = (self.program(slot), &self.library.0.spaces);
        program.posing_work + program.work_of_posing_candidates(spaces, || self.blackboard(slot))
    }

    #[inline(always)]
    fn first_think_work(&self, slot: u32) -> u64 {
        let is_new = self.agents[slot].cursor == Mode::Entering.at(0);
        if is_new { FIRST_THINK[usize::from(self.program(slot).needs_upkeep)] } else { 0 }
    }

    /// What the agent does if it poses a problem, and goes through each of its lists.
    #[inline(always)]
    fn likely_work(&self, slot: u32) -> u64 {
        let program = self.program(slot);
        let for_candidates = || self.blackboard(slot).work_of_candidates() + self.posing_work(slot);
        self.first_think_work(slot)
            + if program.variables.is_empty() { program.posing_work } else { for_candidates() }
    }

    /// Takes from the front of `rest` as many agents as are likely to reach the allowance, and has them think.
    fn serve_share(&mut self, rest: &mut &mut [Tile], think: &mut impl FnMut(&mut Self, &[Tile])) {
        let (room, mut likely, mut certain) = (self.work_allowance() - self.schedule.work_done, 0, 0);
        let last = rest.iter().enumerate().find_map(|(place, tile)| {
            let is_last = |slot: &u32| {
                (likely, certain) =
                    (likely + self.likely_work(*slot), certain + self.first_think_work(*slot));
                likely >= room
            };
            Some((place, tile.slots().find(is_last)?))
        });
        self.schedule.work_done += certain;
        let Some((place, slot)) = last else {
            return think(self, rest.split_off_mut(0..).unwrap_or_default());
        };
        let later = rest[place].extract(|member| member > slot);
        think(self, &rest[..=place]);
        rest[place] = later;
        _ = rest.split_off_mut(..place + usize::from(later.members == 0));
    }

    /// Returns the first of them.
    fn leave_heavy_agents_waiting(&mut self, tiles: &mut [Tile]) -> Option<u32> {
        let mut first = None;
        for tile in tiles {
            let waiting = tile.extract(|slot| self.likely_work(slot) > 0);
            waiting.slots().for_each(|slot| self.schedule.next_step.insert(slot));
            self.schedule.backlog += waiting.len();
            first = first.or(waiting.slots().next());
        }
        first
    }
}

/// Splits the tile that has agents on both sides of `turn`, if one does. Returns how many tiles come before the turn.
fn part_at(tiles: &mut Vec<Tile>, turn: u32) -> usize {
    let parting = tiles.partition_point(|tile| tile.first < turn);
    let later = tiles[..parting].last_mut().map(|tile| tile.extract(|slot| slot >= turn));
    if let Some(later) = later.filter(|later| later.members != 0) {
        tiles.insert(parting, later);
    }
    parting
}
