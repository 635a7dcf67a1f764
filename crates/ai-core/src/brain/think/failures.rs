//! What follows from failing: a node is left out, for longer each time, and a candidate ranks below the others.

use super::{Notes, Setback, Thinker};
use crate::brain::program::{Cursor, Mode, NO_OP, OpIndex, StrandPart};
use crate::value::{EntityId, LONGEST, Micros};

/// Being left out lasts twice as long with each further failure in a row, up to this many times over.
const MAX_DOUBLINGS: u8 = 4;

fn doubled(time: Micros, doublings: u8) -> Micros {
    time.saturating_mul(1 << doublings).min(LONGEST)
}

impl Thinker<'_> {
    /// For an op with no candidate of its own, that of the `for_each` around it counts.
    #[inline]
    fn setback(&self, index: OpIndex, candidate: Option<EntityId>) -> Option<&Setback> {
        self.setbacks.get(self.agent.setbacks, index, candidate.or_else(|| self.enclosing_candidate(index)))
    }

    /// Zero if it never was.
    #[inline]
    pub(crate) fn left_out_until(&self, index: OpIndex, candidate: Option<EntityId>) -> Micros {
        self.setback(index, candidate).map_or(0, |setback| setback.left_out_until)
    }

    #[inline(always)]
    pub(crate) fn is_left_out(&self, index: OpIndex, candidate: Option<EntityId>) -> bool {
        !self.agent.setbacks.is_empty() && self.now < self.left_out_until(index, candidate)
    }

    /// Enters a child that its parent may later leave out.
    #[inline(always)]
    pub(crate) fn launch(&mut self, child: OpIndex) -> Cursor {
        if !self.agent.setbacks.is_empty() {
            let strand = self.program.strand(self.program.op(child).strand);
            if self.program.contains(child, self.get(strand.last_started)) {
                self.set_quietly(strand.entered_since, self.get(strand.entered_since).min(child));
            }
        }
        Mode::Entering.at(child)
    }

    pub(crate) fn leave_out(&mut self, child: OpIndex, candidate: Option<EntityId>, retry_after: Micros) {
        let strand = self.program.strand(self.program.op(child).strand);
        let last_started = self.get(strand.last_started);
        let is_its_own = self.program.contains(child, last_started) && child < self.get(strand.entered_since);
        let setback = is_its_own.then(|| self.setback(last_started, None)).flatten();
        let failures = if self.is_rigged() { u8::MAX } else { setback.map_or(0, |setback| setback.failures) };
        let doublings = failures.saturating_sub(1).min(MAX_DOUBLINGS);
        let until = self.later(doubled(retry_after, doublings));
        let candidate = candidate.or_else(|| self.enclosing_candidate(child));
        self.setbacks.entry(&mut self.agent.setbacks, child, candidate).left_out_until = until;
        self.notes |= Notes::MOVED;
        self.wake_by(until);
    }

    /// Zero if it never was.
    pub(crate) fn demoted_until(&self, option: OpIndex, candidate: Option<EntityId>) -> Micros {
        self.setback(option, candidate).map_or(0, |setback| setback.demoted_until)
    }

    /// Ranks the candidate below those of its option that have not failed.
    pub(crate) fn demote(&mut self, option: OpIndex, candidate: EntityId, retry_after: Micros) {
        let until = self.later(doubled(retry_after, MAX_DOUBLINGS));
        self.setbacks.entry(&mut self.agent.setbacks, option, Some(candidate)).demoted_until = until;
        self.wake_by(until);
    }

    /// After a success of the op, the candidates that have failed inside it are only left out.
    #[inline(always)]
    pub(crate) fn forgive_candidates(&mut self, index: OpIndex) {
        let inside = self.program.subtree(index);
        self.revise_setbacks(|setback| {
            if setback.candidate.is_some() && inside.contains(&setback.op) {
                (setback.failures, setback.demoted_until) = (0, 0);
            }
        });
    }

    #[inline(always)]
    pub(crate) fn reset_failures(&mut self, index: OpIndex) {
        if !self.agent.setbacks.is_empty() {
            let candidate = self.enclosing_candidate(index);
            self.revise_setbacks(|setback| {
                if setback.op == index && setback.candidate.is_none_or(|own| Some(own) == candidate) {
                    setback.failures = 0;
                }
            });
        }
    }

    /// Changes each, and drops those that no longer matter.
    #[inline(always)]
    pub(crate) fn revise_setbacks(&mut self, mut revise: impl FnMut(&mut Setback)) {
        if !self.agent.setbacks.is_empty() {
            let now = self.now;
            self.setbacks.retain(&mut self.agent.setbacks, |setback| {
                revise(setback);
                setback.failures > 0 || setback.left_out_until.max(setback.demoted_until) > now
            });
        }
    }

    /// Counts a failure of a `do`, for its candidate if it has one.
    pub(crate) fn count_failure(&mut self, index: OpIndex) {
        let candidate = self.enclosing_candidate(index);
        let setback = self.setbacks.entry(&mut self.agent.setbacks, index, candidate);
        setback.failures = setback.failures.saturating_add(1);
        let is_counted = |setback: &&Setback| setback.op == index && setback.failures > 0;
        let counted = self.setbacks.iter(self.agent.setbacks).filter(is_counted).count();
        if let Some(listed) = self.candidates_worth_remembering(index, counted) {
            self.revise_setbacks(|setback| {
                if setback.op == index && setback.candidate.is_some_and(|own| !listed.contains(&own)) {
                    setback.failures = 0;
                }
            });
        }
    }

    /// Records the `do` as the last started, in its strand and each above it whose result that decides.
    pub(crate) fn note_start(&mut self, index: OpIndex) {
        for strand in self.program.strands_around(index).map(|strand| self.program.strand(strand)) {
            self.set_quietly(strand.last_started, index);
            self.set_quietly(strand.entered_since, NO_OP);
            if strand.part == StrandPart::Side {
                break;
            }
        }
    }
}
