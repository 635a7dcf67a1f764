//! `since`: notes when keys change, and wakes the agent when the time since then comes to matter.

use super::{Blackboard, Notes, Thinker};
use crate::brain::program::{FollowedKey, Mask, Stopwatch};
use crate::expr::{NEVER_CHANGED, Scope};
use crate::value::{KeyId, LONGEST, Micros, ValueType, seconds};

impl Blackboard<'_> {
    pub(super) fn seconds_since(&self, key: KeyId) -> f32 {
        let Some(followed) = self.program.followed_key(key) else { return f32::NAN };
        if self.has_changed(followed) {
            return 0.0;
        }
        let changed = followed.changed.started_at(self.block);
        changed.map_or(NEVER_CHANGED, |changed| seconds(self.now.saturating_sub(changed)) as f32)
    }

    /// Whether it differs from what the agent last saw.
    fn has_changed(&self, followed: &FollowedKey) -> bool {
        followed.has_looked.get(self.block) && followed.seen.get(self.block) != self.value(followed.key)
    }
}

impl Thinker<'_> {
    pub(crate) fn start_stopwatch(&mut self, stopwatch: Stopwatch) {
        self.set_quietly(stopwatch.0, self.now + 1);
    }

    /// As the agent is given its brain, and as each think begins and ends.
    #[inline(never)]
    pub(crate) fn note_changes(&mut self) {
        let (program, layout) = (self.program, &self.frame.library.layout);
        for followed in &program.followed {
            let (value, has_looked) = (self.blackboard().value(followed.key), self.get(followed.has_looked));
            if value != self.get(followed.seen) {
                self.set_quietly(followed.seen, value);
                if has_looked {
                    self.start_stopwatch(followed.changed);
                }
            }
            if !has_looked {
                self.set_quietly(followed.has_looked, layout.place(followed.key).kind != ValueType::Trigger);
            }
        }
    }

    /// As a think ends, after which the agent will `watch` that.
    #[inline(never)]
    pub(super) fn set_alarms(&mut self, watch: Mask) {
        if self.notes.intersects(Notes::WROTE | Notes::FIRINGS) {
            self.note_changes();
        }
        for followed in &self.program.followed {
            let Some(changed) = followed.changed.started_at(self.block()) else { continue };
            let since = f64::from(seconds(self.now.saturating_sub(changed)) as f32);
            for alarm in followed.alarms.iter().filter(|alarm| alarm.bit & watch != 0) {
                let board = Blackboard { asked: None, ..self.blackboard() };
                let threshold = alarm.threshold.as_ref().map(|threshold| threshold.number(&board));
                if threshold.is_none_or(|threshold| since <= threshold) {
                    self.wake_by(self.later(0).max(changed + threshold.map_or(0, just_before)));
                }
            }
        }
    }
}

/// A time at which a `since`, which is rounded to a `float`, has not yet reached that many seconds.
fn just_before(threshold: f64) -> Micros {
    ((f64::from((threshold as f32).next_down()) * 1e6) as Micros).min(LONGEST)
}
