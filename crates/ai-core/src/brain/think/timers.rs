//! An agent's timers.

use super::{Flags, Notes, Thinker};
use crate::brain::program::Slot;
use crate::value::{Micros, NEVER};

impl Thinker<'_> {
    /// Makes sure that the agent thinks in the first step at or after `time`.
    pub(crate) fn wake_by(&mut self, time: Micros) {
        if time <= self.now {
            self.notes |= Notes::AGAIN;
        } else {
            self.agent.wake_at = self.agent.wake_at.min(time);
        }
    }

    /// For a think after which another might differ although nothing has changed, as a sleeper must not miss that.
    /// With a think interval it would only use up a turn.
    pub(crate) fn look_again(&mut self) {
        if !self.agent.flags.contains(Flags::THROTTLED) {
            self.notes |= Notes::AGAIN;
        }
    }

    pub(crate) fn arm(&mut self, deadline: Slot<Micros>, time: Micros) {
        self.set_quietly(deadline, time);
        self.wake_by(time);
    }

    /// The time after an interval, of which zero means the next tick.
    pub(crate) fn later(&self, interval: Micros) -> Micros {
        self.now + interval.max(1)
    }

    /// Finds the next timer among those stored. One that follows from a condition, such as the age of
    /// an asked key, is armed again when the think tests that condition.
    pub(crate) fn fire_timers(&mut self) {
        let now = self.now;
        self.revise_setbacks(|_| {});
        // A time that has passed wraps round to the far future.
        let until = |time: Micros| time.wrapping_sub(now + 1);
        let mut wait = until(NEVER);
        for deadline in &self.program.slots.deadlines {
            wait = wait.min(until(self.get(*deadline)));
        }
        for setback in self.setbacks.iter(self.agent.setbacks) {
            wait = wait.min(until(setback.left_out_until)).min(until(setback.demoted_until));
        }
        self.agent.wake_at = now + 1 + wait;
        if self.agent.rare.is_some() {
            self.expire_slow_stops();
            self.expire_asks();
            if self.agent.extended().is_some() {
                self.expire_questions();
                self.expire_candidate_cooldowns();
                self.release_after_slow_stops();
            }
        }
    }
}
