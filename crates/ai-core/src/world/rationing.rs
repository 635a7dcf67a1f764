//! Spreads heavy thinking over several steps: posing problems, going through long lists, and a crowd's first think.
//!
//! Nobody knows beforehand who will do much of the first two. So agents think in shares, each of which might use up the
//! allowance. Once it is used up, the rest of those who might do any wait, to be served first in the next step.

use super::World;
use super::agent_set::Tile;
use crate::brain::{Mode, Round, TILE};

/// However small the budget, a pass may do this much.
const LEAST_ALLOWANCE: u64 = 32_768;
/// What an agent's first think counts as, if its brain is plain and if it needs upkeep. Each kind has an allowance of its own,
/// so that a crowd of one does not delay the other.
const FIRST_THINK: [u64; 2] = [4, 16];

/// Those who take turns at heavy thinking. Each has its place in the schedule's `work_turns`.
#[derive(Clone, Copy)]
pub(super) enum Queue {
    Readers,
    Writers,
}

/// One pass over the readers or the writers of a round.
struct Pass<Think> {
    think: Think,
    first_thinks_left: [u64; 2],
    /// The first agent that has been left waiting.
    stopped_at: Option<u32>,
}

impl World {
    /// Hands `think` all the agents of `tiles`, less those that must wait.
    pub(super) fn ration(
        &mut self,
        round: Round,
        queue: Queue,
        tiles: &mut Vec<Tile>,
        mut think: impl FnMut(&mut Self, &[Tile]),
    ) {
        if tiles.is_empty() {
            return;
        }
        let (turn, first_thinks_left) =
            (self.schedule.work_turns[queue as usize], FIRST_THINK.map(|work| self.work_allowance() / work));
        let is_sure_to_fit = !self.library.0.has_long_thinks
            && (tiles.len() * TILE) as u64 <= first_thinks_left[usize::from(self.library.0.needs_upkeep)];
        if round == Round::Resume || turn == 0 && is_sure_to_fit {
            return think(self, tiles);
        }
        self.schedule.work_done = 0;
        let (parting, mut pass) = (part_at(tiles, turn), Pass { think, first_thinks_left, stopped_at: None });
        let (served_last, served_first) = tiles.split_at_mut(parting);
        for mut rest in [served_first, served_last] {
            while self.allows_more_after(self.schedule.work_done) && !rest.is_empty() {
                self.serve_share(&mut rest, &mut pass);
            }
            self.leave_waiting(rest, &mut pass.stopped_at, |world, slot| world.likely_work(slot) > 0);
            self.serve(rest, &mut pass);
        }
        if round == Round::Step {
            self.schedule.work_turns[queue as usize] = pass.stopped_at.unwrap_or(0);
        }
    }

    fn work_allowance(&self) -> u64 {
        self.settings.budget.search_work.max(LEAST_ALLOWANCE)
    }

    /// A last share with little to do would not be worth its round of workers.
    pub(super) fn allows_more_after(&self, work: u64) -> bool {
        work < self.work_allowance() - self.work_allowance() / 4
    }

    /// What the agent does if it poses a problem, and goes through each of its lists.
    #[inline(always)]
    pub(super) fn likely_work(&self, slot: u32) -> u64 {
        let (library, program) = (&self.library.0, self.program(slot));
        if program.variables.is_empty() {
            return program.posing_work;
        }
        let posing = if library.has_places {
            self.blackboard(slot).work_of_posing(&library.spaces)
        } else {
            program.posing_work
        };
        posing + program.work_of_candidates(&self.agents[slot], &self.shared, &library.layout)
    }

    /// Takes from the front of `rest` as many agents as are likely to reach the allowance, and serves them.
    fn serve_share(&mut self, rest: &mut &mut [Tile], pass: &mut Pass<impl FnMut(&mut Self, &[Tile])>) {
        let (room, mut likely) = (self.work_allowance() - self.schedule.work_done, 0);
        let mut is_last = |slot: &u32| {
            likely += self.likely_work(*slot);
            likely >= room
        };
        let last =
            rest.iter().enumerate().find_map(|(place, tile)| Some((place, tile.slots().find(&mut is_last)?)));
        let Some((place, slot)) = last else { return self.serve(std::mem::take(rest), pass) };
        let later = rest[place].extract(|member| member > slot);
        self.serve(&mut rest[..=place], pass);
        rest[place] = later;
        _ = rest.split_off_mut(..place + usize::from(later.members == 0));
    }

    /// Has them think, but for those who have yet to and are too many.
    fn serve(
        &mut self,
        tiles: &mut [Tile],
        Pass { think, first_thinks_left, stopped_at }: &mut Pass<impl FnMut(&mut Self, &[Tile])>,
    ) {
        self.leave_waiting(tiles, stopped_at, |world, slot| {
            world.agents[slot].cursor == Mode::Entering.at(0) && {
                let left = &mut first_thinks_left[usize::from(world.program(slot).needs_upkeep)];
                std::mem::replace(left, left.saturating_sub(1)) == 0
            }
        });
        if !tiles.is_empty() {
            think(self, tiles);
        }
    }

    #[inline(always)]
    fn leave_waiting(
        &mut self,
        tiles: &mut [Tile],
        first: &mut Option<u32>,
        mut must_wait: impl FnMut(&Self, u32) -> bool,
    ) {
        for tile in tiles {
            let waiting = tile.extract(|slot| must_wait(self, slot));
            waiting.slots().for_each(|slot| self.schedule.next_step.insert(slot));
            self.schedule.backlog += waiting.len();
            *first = first.or(waiting.slots().next());
        }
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
