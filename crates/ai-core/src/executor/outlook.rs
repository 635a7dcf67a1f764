//! Readiness: what entering a node now would do, found with no side effect; and leaving nodes out.

use super::thinker::Notes;
use super::{Flags, Flow, Thinker};
use crate::library::{Cursor, Loop, Mode, OpIndex, OpKind};
use crate::model::{Rewrite, Seconds};
use crate::value::EntityId;
use crate::value::time::{LONGEST, Micros};

/// Being left out lasts twice as long with each further failure in a row, up to this many times over.
const MAX_DOUBLINGS: u8 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Outlook {
    /// Something would start.
    Start,
    /// It would succeed at once.
    Pass,
    /// It would succeed only by finding a domain's goals all met.
    Met,
    Fail,
}

impl Outlook {
    fn of(success: bool) -> Self {
        if success { Self::Pass } else { Self::Fail }
    }

    fn is_ready(self) -> bool {
        self <= Self::Pass
    }

    fn rewritten(self, rewrite: Rewrite) -> Self {
        match (self, rewrite) {
            (Self::Start, _) | (Self::Met, Rewrite::Success) => self,
            (_, Rewrite::Invert) => Self::of(self == Self::Fail),
            (_, rewrite) => Self::of(rewrite == Rewrite::Success),
        }
    }

    fn looped(self, looping: &Loop) -> Self {
        let goes_round = self != Self::Met
            && looping.again[usize::from(self != Self::Fail)]
            && looping.limit.is_none_or(|(most, _)| most > 1);
        if goes_round { Self::Start } else { self }
    }
}

impl Thinker<'_> {
    pub(crate) fn is_ready(&mut self, index: OpIndex, candidate: Option<EntityId>) -> Flow<bool> {
        Ok(!self.is_left_out(index, candidate) && self.outlook(index)?.is_ready())
    }

    pub(crate) fn outlook(&mut self, mut index: OpIndex) -> Flow<Outlook> {
        loop {
            let op = self.program.op(index);
            if op.links.starts && !self.agent.flags.contains(Flags::RESTRICTED) {
                return Ok(Outlook::Start);
            }
            match &op.kind {
                OpKind::Gate(gate) if !self.is_open(gate)? => return Ok(Outlook::Fail),
                OpKind::Gate(_)
                | OpKind::Run
                | OpKind::Parallel(_)
                | OpKind::Finally(_)
                | OpKind::Timeout { .. } => {
                    index += 1;
                }
                OpKind::Sequence => return self.series_outlook(index, true),
                OpKind::Selector => return self.series_outlook(index, false),
                OpKind::Rewrite(rewrite) => {
                    return self.outlook(index + 1).map(|inner| inner.rewritten(*rewrite));
                }
                OpKind::Loop(looping) => return self.outlook(index + 1).map(|inner| inner.looped(looping)),
                OpKind::Priority(priority) => return self.first_ready_outlook(&priority.children),
                OpKind::Random(_) => return self.best_outlook(index),
                OpKind::Utility(set) => return self.set_outlook(set),
                OpKind::Goap(domain) => return self.domain_outlook(domain),
                leaf => return self.leaf_outlook(leaf),
            }
        }
    }

    fn leaf_outlook(&mut self, leaf: &OpKind) -> Flow<Outlook> {
        Ok(match leaf {
            OpKind::Do(leaf) if !self.can_start(leaf)? => Outlook::Fail,
            OpKind::Wait(seconds) => self.wait_outlook(seconds)?,
            OpKind::Until(condition) if self.test(*condition)? => Outlook::Pass,
            OpKind::Check(condition) => Outlook::of(self.test(*condition)?),
            OpKind::Finish { success } => Outlook::of(*success),
            OpKind::Log(_) => Outlook::Pass,
            _ => Outlook::Start,
        })
    }

    fn wait_outlook(&mut self, seconds: &Seconds) -> Flow<Outlook> {
        let [low, high] = self.read(|thinker| thinker.bounds(seconds))?;
        let is_set = !(low + high).is_nan();
        Ok(if is_set && (low > 0.0 || high > 0.0) { Outlook::Start } else { Outlook::of(is_set) })
    }

    fn series_outlook(&mut self, index: OpIndex, goes_on_after_success: bool) -> Flow<Outlook> {
        let (mut last, mut any_met) = (Outlook::Fail, false);
        for child in self.program.children(index) {
            last = self.outlook(child)?;
            if last == Outlook::Start || (last == Outlook::Fail) == goes_on_after_success {
                break;
            }
            any_met |= last == Outlook::Met;
        }
        Ok(if any_met && last == Outlook::Pass { Outlook::Met } else { last })
    }

    fn first_ready_outlook(&mut self, children: &[OpIndex]) -> Flow<Outlook> {
        for child in children {
            if !self.is_left_out(*child, None) {
                let outlook = self.outlook(*child)?;
                if outlook.is_ready() {
                    return Ok(outlook);
                }
            }
        }
        Ok(Outlook::Fail)
    }

    fn best_outlook(&mut self, index: OpIndex) -> Flow<Outlook> {
        let mut best = Outlook::Fail;
        for child in self.program.children(index) {
            if best != Outlook::Start {
                best = best.min(self.outlook(child)?);
            }
        }
        Ok(best)
    }

    /// Zero if it never was.
    #[inline]
    pub(crate) fn left_out_until(&self, index: OpIndex, candidate: Option<EntityId>) -> Micros {
        self.setbacks.get(self.agent.setbacks, index, candidate).map_or(0, |setback| setback.left_out_until)
    }

    #[inline]
    pub(super) fn is_left_out(&self, index: OpIndex, candidate: Option<EntityId>) -> bool {
        self.now < self.left_out_until(index, candidate)
    }

    /// Enters a child that its parent may later leave out.
    #[inline(always)]
    pub(super) fn launch(&mut self, child: OpIndex) -> Cursor {
        if !self.agent.setbacks.is_empty() {
            let lane = self.program.lane(self.program.op(child).lane);
            if self.program.contains(child, lane.last_started.get(self.block)) {
                lane.entered_since.set(self.block, lane.entered_since.get(self.block).min(child));
            }
        }
        Mode::Entering.at(child)
    }

    pub(super) fn leave_out(&mut self, child: OpIndex, candidate: Option<EntityId>, retry_after: Micros) {
        let lane = self.program.lane(self.program.op(child).lane);
        let last_started = lane.last_started.get(self.block);
        let is_its_own =
            self.program.contains(child, last_started) && child < lane.entered_since.get(self.block);
        let setback = self.setbacks.get(self.agent.setbacks, last_started, None).filter(|_| is_its_own);
        let doublings = setback.map_or(0, |setback| setback.failures.saturating_sub(1)).min(MAX_DOUBLINGS);
        let until = self.later(retry_after.saturating_mul(1 << doublings).min(LONGEST));
        self.setbacks.entry(&mut self.agent.setbacks, child, candidate).left_out_until = until;
        self.notes |= Notes::MOVED;
        self.wake_by(until);
    }
}
