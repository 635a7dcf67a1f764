//! The turns of the *writers*: the agents that can write shared state. Each sees the writes of those before it.

use super::World;
use super::agent_set::Tile;
use super::rationing::Queue;
use super::step::frame;
use super::thinking::for_each_batch;
use crate::brain::{Round, SharedWrite};
use crate::value::{Micros, Value, ValueType};

impl World {
    pub(super) fn run_writers(&mut self, round: Round, previous_time: Micros, writers: &mut Vec<Tile>) {
        let is_everyone_served =
            self.settings.budget.agents == u32::MAX && self.schedule.work_turns[Queue::Writers as usize] == 0;
        self.schedule.next_in_turn = (round == Round::Step && is_everyone_served).then_some(0);
        (self.schedule.is_in_round, self.schedule.work_of_roused) = (true, 0);
        self.ration(round, Queue::Writers, writers, |world, tiles| {
            if !world.think_in_waves(round, previous_time, tiles) {
                world.think_in_turn(round, previous_time, tiles);
            }
        });
        self.think_roused_before(u32::MAX, previous_time);
        (self.schedule.next_in_turn, self.schedule.is_in_round) = (None, false);
        let mut fired = std::mem::take(&mut self.schedule.fired);
        fired.drain(..).for_each(|(slot, trigger)| _ = self.write_as(slot, trigger, Value::Bool(true)));
        self.schedule.fired = fired;
    }

    fn think_in_turn(&mut self, round: Round, previous_time: Micros, tiles: &[Tile]) {
        for_each_batch(tiles, |slots, count| {
            let frame = frame!(self, round, previous_time);
            self.workspaces.own.prepare(&self.library);
            self.workspaces.own.begin_batch(&frame, &slots[..count], &self.agents.range());
            for (member, slot) in slots[..count].iter().enumerate() {
                self.think_roused_before(*slot, previous_time);
                let frame = frame!(self, round, previous_time);
                let range = &mut self.agents.range();
                self.workspaces.own.think(&frame, slots, 1 << member, range, &mut self.outbox);
                self.collect(*slot);
            }
        });
    }

    /// Gives their turns to the sleepers that an earlier agent's write has woken, since they would have seen it had
    /// they been awake. Then it is the turn of `slot`.
    fn think_roused_before(&mut self, slot: u32, previous_time: Micros) {
        while let Some(roused) = self.schedule.next_roused_before(slot) {
            self.give_roused_its_turn(roused, |world| world.think_alone(roused, Round::Step, previous_time));
        }
    }

    /// The roused have an allowance of their own for heavy thinking. One that it does not cover thinks in the next step.
    pub(super) fn give_roused_its_turn(&mut self, slot: u32, think: impl FnOnce(&mut Self)) {
        let work_so_far = |world: &Self| world.schedule.work_done + world.outbox.work;
        let (is_heavy, before) = (self.likely_work(slot) > 0, work_so_far(self));
        if !is_heavy || self.allows_more_after(self.schedule.work_of_roused) {
            self.schedule.woken.remove(slot);
            think(self);
            self.schedule.work_of_roused += if is_heavy { work_so_far(self) - before } else { 0 };
        }
    }

    pub(super) fn apply_shared_writes(&mut self) {
        if self.outbox.shared_writes.is_empty() {
            return;
        }
        let mut writes = std::mem::take(&mut self.outbox.shared_writes);
        for (slot, write) in writes.drain(..) {
            self.schedule.begin_turn(slot);
            match write {
                SharedWrite::Key(key, _)
                    if self.schedule.is_in_round
                        && self.library.0.layout.place(key).kind == ValueType::Trigger =>
                {
                    self.schedule.fired.push((slot, key));
                }
                SharedWrite::Key(key, value) => drop(self.write_as(slot, key, value)),
                SharedWrite::Cooldown(id, ends) => self.start_shared_cooldown(slot, id, ends),
            }
        }
        self.outbox.shared_writes = writes;
    }
}
