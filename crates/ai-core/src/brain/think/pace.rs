//! When an agent that is frozen, or has a think interval, may think.

use super::{Flags, Request, Round, Thinker};
use crate::value::mix;

impl Thinker<'_> {
    /// An agent that must wait is woken when it may go on.
    #[cold]
    pub(crate) fn may_think(&mut self) -> bool {
        if self.agent.flags.intersects(Flags::FROZEN) {
            return false;
        }
        let (now, slot, rare) = (self.now, self.id.slot, self.agent.rare());
        if self.frame.round != Round::Step {
            let has_thought = rare.thought_at == now;
            if !has_thought {
                self.request(Request::NextTick);
            }
            return has_thought;
        }
        if now < rare.next_think {
            // Its timers are looked at afresh when this one fires.
            self.agent.wake_at = rare.next_think;
            return false;
        }
        // Each agent has its own phase, so that those of one rate do not all think in one frame.
        let interval = rare.think_interval;
        let phase = mix(0, u64::from(slot)) % interval;
        (rare.thought_at, rare.next_think) = (now, now + interval - (now + phase) % interval);
        true
    }
}
