//! Spreads the writers' turns over the workers, where no brain writes the world's keys.
//!
//! Writers of different groups then cannot affect each other. So each *wave* has the next writer of every group, and at the
//! end their output is put in agent order. That leaves exactly the state that taking them one by one would.

use std::collections::HashSet;

use foldhash::fast::FixedState;

use super::World;
use super::agent_set::Tile;
use super::workers::task_count;
use crate::brain::{Commands, Event, Request, Round};
use crate::value::{AgentId, GroupId, KeyId, Micros, Run, sort_runs};

/// With fewer writers than this, the workers would gain nothing.
const LEAST_FOR_WAVES: usize = 128;
/// Once a wave has less than one in this many of those who are left, they go one by one.
const THINNEST_WAVE: usize = 64;

#[derive(Clone, Copy, Debug)]
struct Writer {
    slot: u32,
    group: Option<GroupId>,
    standing: Standing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Standing {
    Awake,
    Roused,
    /// Whether it gets its turn depends on all those before it.
    RousedAndHeavy,
}

#[derive(Debug, Default)]
pub(super) struct Waves {
    /// In order, from `next` on.
    waiting: Vec<Writer>,
    next: usize,
    /// Those that have a writer in the wave, or one that must come first.
    groups: HashSet<GroupId, FixedState>,
    wave: Vec<Tile>,
    runs: Vec<Run>,
    /// Room to sort in.
    commands: Commands,
    events: Vec<(AgentId, Event)>,
    requests: Vec<(u32, Request)>,
    fired: Vec<(u32, KeyId)>,
}

impl Waves {
    /// Moves the next writer of each group into the wave, and tells `wake` of those that were roused. Returns how many there are.
    fn fill(&mut self, mut wake: impl FnMut(u32)) -> usize {
        self.waiting.drain(..std::mem::take(&mut self.next));
        let before = self.waiting.len();
        self.groups.clear();
        self.wave.clear();
        self.waiting.retain(|&Writer { slot, group, standing }| {
            if group.is_some_and(|group| !self.groups.insert(group)) || standing == Standing::RousedAndHeavy {
                return true;
            }
            if standing == Standing::Roused {
                wake(slot);
            }
            match self.wave.last_mut().filter(|tile| tile.first == Tile::of(slot).first) {
                Some(tile) => tile.members |= Tile::of(slot).members,
                None => self.wave.push(Tile::of(slot)),
            }
            false
        });
        before - self.waiting.len()
    }
}

impl World {
    /// Returns whether it was worth doing. If not, nobody has thought.
    pub(super) fn think_in_waves(&mut self, round: Round, previous_time: Micros, tiles: &[Tile]) -> bool {
        let slots = || tiles.iter().flat_map(|tile| tile.slots());
        if task_count(self.workers.as_deref()) == 1
            || self.library.0.writes_world
            || slots().nth(LEAST_FOR_WAVES).is_none()
        {
            return false;
        }
        let mut waves = std::mem::take(&mut self.workspaces.waves);
        waves.next = 0;
        waves.waiting.clear();
        waves.waiting.extend(slots().map(|slot| Writer {
            slot,
            group: self.group_at(slot),
            standing: Standing::Awake,
        }));
        let last = waves.waiting.last().map_or(0, |writer| writer.slot);
        let (commands, fired, mut is_thin) = (self.outbox.commands.len(), self.schedule.fired.len(), false);
        while let Some(first) = self.take_in_roused(&mut waves, last) {
            if is_thin || first.standing == Standing::RousedAndHeavy {
                waves.next += 1;
                let think =
                    |world: &mut Self| world.think_wave(round, previous_time, &[Tile::of(first.slot)]);
                if first.standing == Standing::Awake {
                    think(self)
                } else {
                    self.give_roused_its_turn(first.slot, think)
                }
            } else {
                is_thin =
                    waves.fill(|slot| self.schedule.woken.remove(slot)) < waves.waiting.len() / THINNEST_WAVE;
                self.think_wave(round, previous_time, &waves.wave);
            }
        }
        self.schedule.begin_turn(last);

        let runs = &mut waves.runs;
        self.outbox.commands.sort_after(commands, runs, &mut waves.commands);
        sort_runs(&mut self.outbox.events, |(agent, _)| agent.slot, runs, &mut waves.events);
        sort_runs(&mut self.outbox.requests, |(slot, _)| *slot, runs, &mut waves.requests);
        sort_runs(&mut self.schedule.fired[fired..], |(slot, _)| *slot, runs, &mut waves.fired);
        self.workspaces.waves = waves;
        self.collect_requests();
        true
    }

    fn think_wave(&mut self, round: Round, previous_time: Micros, wave: &[Tile]) {
        self.think_together(round, previous_time, wave);
        wave.iter().flat_map(|tile| tile.slots()).for_each(|slot| self.schedule.announcements.exempt(slot));
        self.apply_shared_writes();
    }

    /// Lets those wait too who have been roused, as far as the slot `last`. Returns the first that waits.
    fn take_in_roused(&mut self, Waves { waiting, next, .. }: &mut Waves, last: u32) -> Option<Writer> {
        let known = waiting.len();
        while let Some(slot) = self.schedule.take_roused_up_to(last) {
            let is_known = waiting[*next..known].binary_search_by_key(&slot, |it| it.slot).is_ok();
            if !is_known {
                let standing =
                    if self.likely_work(slot) > 0 { Standing::RousedAndHeavy } else { Standing::Roused };
                waiting.push(Writer { slot, group: self.group_at(slot), standing });
            }
        }
        if waiting.len() > known {
            waiting[*next..].sort_unstable_by_key(|writer| writer.slot);
        }
        waiting.get(*next).copied()
    }
}
