//! `priority`: runs its first child that is ready, and an earlier one takes over as soon as that is.

use super::*;
use crate::brain::fast::QuickChoice;

#[derive(Debug)]
pub(crate) struct PriorityOp {
    children: Box<[OpIndex]>,
    retry_after: Micros,
    quick: Option<QuickChoice>,
    has_claims: bool,
}

pub(super) fn compile(priority: &Priority, compiler: &mut Compiler, node: NodeId) -> PriorityOp {
    PriorityOp {
        children: compiler.children(node),
        retry_after: priority.retry_after,
        quick: None,
        has_claims: false,
    }
}

impl Kind for PriorityOp {
    fn shape(&mut self, shaper: &mut Shaper) -> Shape {
        (self.quick, self.has_claims) = (QuickChoice::of(&self.children, shaper), shaper.has_claims());
        let inside = Inside::new(Acts, ByRank, [Hears, Ends(true)], Aborts::ForEarlierChild, Duties::NONE);
        inside.shape(Reads::NOTHING, Ready::Varies, Rests::ChoosingFrom)
    }

    fn enter(&self, _: &mut Thinker, op: &Op) -> Flow<Cursor> {
        Ok(Mode::Choosing.at(op.index))
    }

    #[inline(always)]
    fn choose(&self, thinker: &mut Thinker, op: &Op, detail: u32) -> Flow<Cursor> {
        let Some(quick) = self.quick_for(thinker) else { return self.next_by_looking(thinker, op, detail) };
        Ok(match quick.first_ready(thinker, detail..self.children.len() as u32) {
            Some(child) => Mode::Entering.at(quick.entries[child as usize]),
            None => thinker.exit(op, false),
        })
    }

    #[inline(always)]
    fn abort(&self, thinker: &mut Thinker, op: &Op, child: u32, _: bool) -> Flow<Abort> {
        let first = match self.quick_for(thinker) {
            Some(quick) => quick.first_ready(thinker, 0..child),
            None => self.takeover_by_looking(thinker, op, child)?,
        };
        Ok(first.map(|earlier| (StopReason::Takeover, Landing::Choose(earlier))))
    }

    fn child_ended(&self, thinker: &mut Thinker, op: &Op, end: ChildEnd) -> Flow<Cursor> {
        let (child, success) = (end.guard.branch, end.success);
        if !success {
            self.leave_out_if_ready(thinker, child)?;
            if child as usize + 1 < self.children.len() {
                return Ok(Mode::Choosing.with(op.index, child + 1));
            }
        }
        if thinker.program.triggers.is_empty() {
            return Ok(thinker.exit(op, success));
        }
        let called = thinker.look_before_ending(end.guard, success, |thinker| {
            let subtree = |earlier: u32| thinker.program.subtree(self.children[earlier as usize]);
            Ok(self
                .earlier_by_looking(thinker, child)?
                .filter(|earlier| thinker.sees_any_in(subtree(*earlier))))
        })?;
        Ok(called.map_or_else(|| thinker.exit(op, success), |earlier| Mode::Choosing.with(op.index, earlier)))
    }
}

impl PriorityOp {
    /// The bits alone say which children are ready, unless one is left out or an action is disabled.
    #[inline(always)]
    fn quick_for(&self, thinker: &Thinker) -> Option<&QuickChoice> {
        self.quick.as_ref().filter(|_| thinker.agent.is_unhindered())
    }

    fn next_by_looking(&self, thinker: &mut Thinker, op: &Op, from: u32) -> Flow<Cursor> {
        for child in self.children.iter().skip(from as usize) {
            if thinker.is_ready(*child, None)? {
                return Ok(thinker.launch(*child));
            }
        }
        Ok(thinker.exit(op, false))
    }

    fn takeover_by_looking(&self, thinker: &mut Thinker, op: &Op, current: u32) -> Flow<Option<u32>> {
        let earlier = self.earlier_by_looking(thinker, current)?;
        if let Some(earlier) = earlier.filter(|_| self.has_claims) {
            thinker.secure(op.index, |thinker| thinker.outlook(self.children[earlier as usize], &mut ()))?;
        }
        Ok(earlier)
    }

    fn earlier_by_looking(&self, thinker: &mut Thinker, current: u32) -> Flow<Option<u32>> {
        for (ordinal, child) in (0..current).zip(&self.children) {
            let is_ready = thinker.is_ready(*child, None);
            if thinker.without_waiting(is_ready, false)? {
                return Ok(Some(ordinal));
            }
        }
        Ok(None)
    }

    fn leave_out_if_ready(&self, thinker: &mut Thinker, ordinal: u32) -> Flow<()> {
        let child = self.children[ordinal as usize];
        let is_ready = match self.quick_for(thinker) {
            Some(quick) => Ok(quick.first_ready(thinker, ordinal..ordinal + 1).is_some()),
            None => thinker.is_ready(child, None),
        };
        if thinker.without_waiting(is_ready, true)? {
            thinker.leave_out(child, None, self.retry_after);
        }
        Ok(())
    }
}
