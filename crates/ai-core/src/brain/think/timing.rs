//! An agent's timers, its think rate and its random stream.

use super::{Flags, Notes, Request, Round, Thinker};
use crate::brain::program::Slot;
use crate::model::Seconds;
use crate::value::mix::{draw, mix};
use crate::value::time::{Micros, NEVER, micros};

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
        deadline.set(self.block, time);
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
        let deadlines = self.program.deadlines.iter().map(|deadline| deadline.get(self.block));
        let left_out = self
            .setbacks
            .iter(self.agent.setbacks)
            .flat_map(|each| [each.left_out_until, each.demoted_until]);
        self.agent.wake_at = deadlines.chain(left_out).filter(|time| *time > now).min().unwrap_or(NEVER);
        if self.agent.rare.is_some() {
            self.expire_slow_stops();
            self.expire_asks();
        }
    }

    /// For an agent that is frozen or has a think interval. One that must wait is woken when it may go on.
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

    /// From 0 up to but not including 1.
    pub(crate) fn random(&mut self) -> f64 {
        let Some(slot) = self.program.random_stream else { return 0.0 };
        let mut stream = slot.get(self.block);
        let number = draw(&mut stream);
        slot.set(self.block, stream);
        self.notes |= Notes::MOVED;
        number
    }

    /// The least and the most that the time can be. NaN if unset.
    pub(crate) fn bounds(&self, seconds: &Seconds) -> [f64; 2] {
        let board = self.blackboard();
        match seconds {
            Seconds::Exactly(formula) => [formula.expr.number(&board); 2],
            Seconds::Between(bounds) => [0, 1].map(|end| bounds[end].expr.number(&board)),
        }
    }

    pub(crate) fn draw_between(&mut self, [low, high]: [f64; 2]) -> f64 {
        if low == high { low } else { low + (high - low) * self.random() }
    }

    /// Unset counts as zero.
    pub(crate) fn duration(&mut self, seconds: &Seconds) -> Micros {
        micros(self.draw_between(self.bounds(seconds)))
    }
}
