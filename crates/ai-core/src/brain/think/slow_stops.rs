//! Stops that the host must acknowledge before the action's successor starts.

use super::{Event, SlowStop, Thinker};
use crate::brain::program::StrandIndex;
use crate::value::ActionId;

impl Thinker<'_> {
    pub(crate) fn await_slow_stop(&mut self, strand: StrandIndex, action: ActionId, serial: u32) {
        let Some(longest) = self.frame.library.model.actions[action.index()].slow_stop else { return };
        let stop = SlowStop {
            serial,
            action,
            deadline: self.later(longest),
            strand: self.program.strand_ops(strand),
        };
        self.wake_by(stop.deadline);
        self.agent.rare().stopping.push(stop);
    }

    pub(crate) fn expire_slow_stops(&mut self) {
        let mut stopping = std::mem::take(&mut self.agent.rare().stopping);
        stopping.retain(|stop| {
            if self.now < stop.deadline {
                self.wake_by(stop.deadline);
            } else {
                self.report(Event::StopTimedOut { action: stop.action });
            }
            self.now < stop.deadline
        });
        self.agent.rare().stopping = stopping;
    }

    pub(crate) fn awaits_slow_stop(&self, strand: StrandIndex) -> bool {
        let (ops, mut stopping) =
            (self.program.strand_ops(strand), self.agent.rare.iter().flat_map(|rare| &rare.stopping));
        stopping.any(|stop| stop.holds_up(&ops))
    }
}
