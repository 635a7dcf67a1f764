//! `priority` and `random`: selectors that pick their own order.

use super::{Abort, Flow, Landing, StopReason, Thinker};
use crate::brain::program::{Answer, Cursor, Guard, Mode, OpIndex, OpKind, Priority, QuickChoice, Random};

impl Thinker<'_> {
    /// The bits alone say which children are ready, unless one is left out or an action is disabled.
    #[inline(always)]
    fn quick_choice<'p>(&self, priority: &'p Priority) -> Option<&'p QuickChoice> {
        priority.quick.as_ref().filter(|_| self.agent.is_unhindered())
    }

    #[inline(always)]
    fn first_by_bits(&mut self, quick: &QuickChoice, among: u32) -> Option<u32> {
        let (first, seen, ready) = quick.first_ready(self.wake_state.bits, among);
        Answer::record(quick.answers, self.block, seen, ready);
        first
    }

    #[inline(always)]
    pub(crate) fn next_ready(&mut self, index: OpIndex, priority: &Priority, from: u32) -> Flow<Cursor> {
        let Some(quick) = self.quick_choice(priority) else {
            return self.next_by_looking(index, priority, from);
        };
        Ok(match self.first_by_bits(quick, u32::MAX << from) {
            Some(child) => Mode::Entering.at(quick.children[child as usize].1),
            None => self.program.exit(index, false),
        })
    }

    fn next_by_looking(&mut self, index: OpIndex, priority: &Priority, from: u32) -> Flow<Cursor> {
        for child in priority.children.iter().skip(from as usize) {
            if self.is_ready(*child, None)? {
                return Ok(self.launch(*child));
            }
        }
        Ok(self.program.exit(index, false))
    }

    #[inline(always)]
    pub(crate) fn takeover(&mut self, priority: &Priority, current: u32) -> Flow<Abort> {
        let first = match self.quick_choice(priority) {
            Some(quick) => self.first_by_bits(quick, (1 << current) - 1),
            None => self.earlier_by_looking(priority, current)?,
        };
        Ok(first.map(|child| (StopReason::Takeover, Landing::TakeOver { child })))
    }

    fn earlier_by_looking(&mut self, priority: &Priority, current: u32) -> Flow<Option<u32>> {
        for (ordinal, child) in (0..current).zip(&priority.children) {
            let is_ready = self.is_ready(*child, None);
            if self.without_waiting(is_ready, false)? {
                return Ok(Some(ordinal));
            }
        }
        Ok(None)
    }

    pub(crate) fn child_ended(&mut self, guard: Guard, priority: &Priority, success: bool) -> Flow<Cursor> {
        let Guard { op: index, branch: ordinal } = guard;
        if !success {
            self.leave_out_if_ready(priority, ordinal)?;
            if ordinal as usize + 1 < priority.children.len() {
                return Ok(Mode::Choosing.with(index, ordinal + 1));
            }
        }
        if self.program.triggers.is_empty() {
            return Ok(self.program.exit(index, success));
        }
        let called = self.look_before_ending(guard, success, |thinker| {
            let earlier = thinker.earlier_by_looking(priority, ordinal)?;
            Ok(earlier.filter(|child| {
                thinker.sees_any_in(thinker.program.subtree(priority.children[*child as usize]))
            }))
        })?;
        Ok(called.map_or(self.program.exit(index, success), |child| Mode::Choosing.with(index, child)))
    }

    fn leave_out_if_ready(&mut self, priority: &Priority, ordinal: u32) -> Flow<()> {
        let child = priority.children[ordinal as usize];
        let is_ready = match self.quick_choice(priority) {
            Some(quick) => Ok(self.first_by_bits(quick, 1 << ordinal).is_some()),
            None => self.is_ready(child, None),
        };
        if self.without_waiting(is_ready, true)? {
            self.leave_out(child, None, priority.retry_after);
        }
        Ok(())
    }

    fn untried(&self, random: &Random) -> impl Iterator<Item = (usize, f64)> {
        let weights = random.children.iter().map(|(weight, _)| f64::from(*weight)).enumerate();
        weights.filter(|(child, _)| !random.tried.at(*child).get(self.block))
    }

    pub(crate) fn has_untried_child(&self, index: OpIndex) -> bool {
        matches!(&self.program.op(index).kind, OpKind::Random(random) if self.untried(random).next().is_some())
    }

    pub(crate) fn next_at_random(&mut self, index: OpIndex, random: &Random) -> Cursor {
        let point = self.random() * self.untried(random).map(|(_, weight)| weight).sum::<f64>();
        let Some(child) = pick_by_weight(self.untried(random), point) else {
            return self.program.exit(index, false);
        };
        random.tried.at(child).set(self.block, true);
        Mode::Entering.at(random.children[child].1)
    }
}

/// The item on which `point` falls when the weights are laid end to end; the first if it falls on none.
pub(crate) fn pick_by_weight<T: Copy>(items: impl Iterator<Item = (T, f64)>, mut point: f64) -> Option<T> {
    let mut first = None;
    for (item, weight) in items {
        if point < weight {
            return Some(item);
        }
        point -= weight;
        first = first.or(Some(item));
    }
    first
}
