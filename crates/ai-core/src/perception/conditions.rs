//! A binding's `if`: which targets it bars, and the listeners for whom a key has changed that.

use std::cmp::Reverse;

use super::Perception;
use super::keys::BoundKeys;
use super::memory::{Memory, Standpoint, Trace};
use crate::expr::Expr;
use crate::model::{Binding, SenseProfile};

/// Whether some binding's verdict on a target can change with nothing sensed.
pub(super) fn follows_keys(profile: &SenseProfile) -> bool {
    profile.bindings.iter().filter_map(|binding| binding.condition.as_ref()).any(|it| reads_keys(&it.expr))
}

fn reads_keys(expr: &Expr) -> bool {
    match (expr, expr.operands()) {
        (Expr::Constant(_) | Expr::Point(_) | Expr::Item { .. }, _) => false,
        (_, []) => true,
        (_, operands) => operands.iter().any(reads_keys),
    }
}

impl Standpoint<'_> {
    /// Judges one target by the one of its `traces` that the binding would believe.
    pub fn is_barred(&self, binding: &Binding, traces: &[Trace], keys: &impl BoundKeys) -> bool {
        binding.condition.as_ref().is_some_and(|condition| {
            let is_heeded = |trace: &Trace| binding.from >> trace.sense & 1 != 0 && !trace.is_gone();
            let heeded = (0..traces.len()).filter(|&place| is_heeded(&traces[place]));
            let lead = heeded.min_by_key(|&place| Reverse(traces[place].freshness()));
            lead.is_some_and(|lead| !condition.expr.truth(&self.scope(&self.describe(traces, lead), keys)))
        })
    }

    /// Leaves a binding's `bit` on every trace of the targets that it bars. Returns whether that was a change.
    #[inline(always)]
    pub fn bar(&self, binding: &Binding, bit: u8, traces: &mut [Trace], keys: &impl BoundKeys) -> bool {
        binding.condition.is_some() && self.bar_each(binding, bit, traces, keys)
    }

    #[inline(never)]
    fn bar_each(&self, binding: &Binding, bit: u8, traces: &mut [Trace], keys: &impl BoundKeys) -> bool {
        let mut is_change = false;
        for traces in traces.chunk_by_mut(|left, right| left.target == right.target) {
            let verdict = bit * u8::from(self.is_barred(binding, traces, keys));
            for trace in traces {
                is_change |= trace.barred_by & bit != verdict;
                trace.barred_by = trace.barred_by & !bit | verdict;
            }
        }
        is_change
    }

    fn would_bar_others(&self, memory: &Memory, keys: &impl BoundKeys) -> bool {
        let bindings = self.profile.bindings.iter().enumerate();
        bindings.filter(|(_, binding)| binding.condition.is_some()).any(|(place, binding)| {
            let was_barred = |traces: &[Trace]| traces[0].barred_by >> place & 1 != 0;
            memory.targets().any(|traces| self.is_barred(binding, traces, keys) != was_barred(traces))
        })
    }
}

impl Perception {
    /// Makes pending the listeners whose bindings would now count other targets. No write tells perception of a key,
    /// so that writes cost the same with senses as without.
    pub(super) fn follow_keys(&mut self, keys: &impl BoundKeys) {
        for index in self.key_followers.iter() {
            let listener = &self.listeners[index];
            let is_alert = listener.paused_at.is_none() && listener.slowest == 0;
            if is_alert && !listener.memory.traces.is_empty() {
                let standpoint = listener.standpoint(&self.rules, &self.entities, self.space, self.now);
                if standpoint.would_bar_others(&listener.memory, keys) {
                    self.schedule.pending.insert(index);
                }
            }
        }
    }
}
