//! Readiness: what entering a node now would do, found with no side effect.

use super::{Flags, Flow, Thinker};
use crate::brain::program::{Loop, OpIndex, OpKind};
use crate::model::{Rewrite, Seconds};
use crate::value::EntityId;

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
                    self.await_reads_of(op)?;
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
                OpKind::Services(_) => return self.await_reads_of(op).map(|()| Outlook::Start),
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
}
