//! Which agents have cause to think, and which of them think now.

use std::cmp::Reverse;
use std::collections::binary_heap::PeekMut;
use std::collections::{BTreeMap, BinaryHeap};

use super::agent_set::{AgentSet, Tile};
use super::announcements::Announcements;
use crate::brain::{Agent, Flags, TILE};
use crate::value::{Alarms, KeyId, Micros, NEVER};

#[derive(Debug, Default)]
pub(crate) struct Schedule {
    /// Agents that watch something which has changed. A settle looks at them too, and leaves them for the next step.
    pub woken: AgentSet,
    /// Agents with a result, an answer or an acknowledgement to take up.
    pub reported: AgentSet,
    /// Agents that think in the next step, with those that the cap on agents has kept waiting.
    pub next_step: AgentSet,
    /// Agents that think in the next round of the call in progress.
    pub next_round: AgentSet,
    pub timers: Alarms,
    /// For each world key, the agents that have watched it since it was last written.
    pub watchers: BTreeMap<KeyId, AgentSet>,
    /// Under a cap, the slot from which the next step serves.
    pub turn: u32,
    /// How many agents the last step left waiting.
    pub backlog: usize,
    /// Where the last step stopped serving those that may have heavy thinking to do: among readers, and among writers.
    pub work_turns: [u32; 2],
    /// How much of that the pass in progress has done.
    pub work_done: u64,
    /// How much of it was done by writers that were roused.
    pub work_of_roused: u64,
    pub announcements: Announcements,
    /// Whether the call in progress is a step.
    pub is_stepping: bool,
    /// The agents of the round in progress.
    pub thinking: Vec<Tile>,
    /// The *writers*: the agents of the round that can write shared state.
    pub thinking_in_turn: Vec<Tile>,
    /// While writers take their turns in a step that serves everyone: the first slot whose turn has not begun.
    pub next_in_turn: Option<u32>,
    /// Whether writers are taking their turns, in any round.
    pub is_in_round: bool,
    /// The triggers that writers have fired, each after its agent. They wait for the round's end, so that everybody
    /// sees them in the same step.
    pub fired: Vec<(u32, KeyId)>,
    /// The writers from `next_in_turn` on that have been woken meanwhile.
    roused: BinaryHeap<Reverse<u32>>,
}

crate::value::copy_fields! {
    Schedule: woken, reported, next_step, next_round, timers, watchers, turn, backlog, work_turns, announcements,
    is_stepping, next_in_turn, is_in_round; except work_done, work_of_roused, thinking, thinking_in_turn, fired, roused
}

impl Schedule {
    fn sets(&mut self) -> [&mut AgentSet; 4] {
        [&mut self.woken, &mut self.reported, &mut self.next_step, &mut self.next_round]
    }

    pub(crate) fn make_room(&mut self, slots: usize) {
        self.sets().into_iter().for_each(|set| set.make_room(slots));
    }

    pub(super) fn reserve(&mut self, slots: usize) {
        self.sets().into_iter().for_each(|set| set.reserve(slots));
        self.thinking.reserve_exact(slots.div_ceil(TILE).saturating_sub(self.thinking.len()));
    }

    pub(super) fn forget(&mut self, slot: u32) {
        self.sets().into_iter().for_each(|set| set.remove(slot));
        self.timers.set(slot, NEVER);
    }

    /// Follows the agent's `wake_at`, which is on its own clock.
    pub(crate) fn set_timer(&mut self, slot: u32, agent: &Agent) {
        let is_frozen = agent.flags.intersects(Flags::FROZEN);
        self.timers.set(slot, if is_frozen { NEVER } else { agent.wake_at.saturating_add(agent.lag()) });
    }

    /// Wakes an agent for a change in something shared.
    #[inline]
    pub(super) fn rouse(&mut self, slot: u32, thinks_in_turn: bool) {
        if thinks_in_turn && self.next_in_turn.is_some_and(|next| next <= slot) && !self.woken.contains(slot)
        {
            self.roused.push(Reverse(slot));
        }
        self.woken.insert(slot);
    }

    /// Begins the turn of the next roused agent before `slot`, or if there is none, that of `slot`.
    #[inline]
    pub(super) fn next_roused_before(&mut self, slot: u32) -> Option<u32> {
        let turn = self.take_roused_up_to(slot).unwrap_or(slot);
        self.begin_turn(turn);
        (turn < slot).then_some(turn)
    }

    #[inline]
    pub(super) fn take_roused_up_to(&mut self, last: u32) -> Option<u32> {
        self.roused.peek_mut().filter(|first| first.0 <= last).map(|first| PeekMut::pop(first).0)
    }

    #[inline]
    pub(super) fn begin_turn(&mut self, slot: u32) {
        self.next_in_turn = self.next_in_turn.map(|_| slot.saturating_add(1));
    }

    /// Lists at most `cap` of the agents that have cause to think, going round so that none starves.
    pub(super) fn begin_step(&mut self, now: Micros, cap: u32) {
        self.timers.ring(now, |slot| self.woken.insert(slot));
        self.woken.absorb(&mut self.reported);
        self.woken.absorb(&mut self.next_step);
        self.thinking.clear();
        self.backlog = if cap == u32::MAX { 0 } else { self.woken.len().saturating_sub(cap as usize) };
        if self.backlog == 0 {
            return self.woken.drain_into(&mut self.thinking);
        }
        self.next_step.absorb(&mut self.woken);
        let waiting = &self.next_step;
        for slot in waiting.iter_from(self.turn).chain(waiting.iter()).take(cap as usize) {
            self.woken.insert(slot);
            self.turn = slot + 1;
        }
        self.woken.iter().for_each(|slot| self.next_step.remove(slot));
        self.woken.drain_into(&mut self.thinking);
    }

    pub(super) fn begin_settle(&mut self) {
        self.woken.iter().for_each(|slot| self.reported.insert(slot));
        self.next_step.absorb(&mut self.woken);
        self.thinking.clear();
        self.reported.drain_into(&mut self.thinking);
    }

    /// Returns whether anyone is left to think.
    pub(super) fn begin_next_round(&mut self) -> bool {
        self.thinking.clear();
        self.next_round.drain_into(&mut self.thinking);
        !self.thinking.is_empty()
    }
}
