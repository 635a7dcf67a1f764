//! The three phases of a think, each for one lane.

use super::leaving::Landing;
use super::thinker::Notes;
use super::triggers::AbortTest;
use super::{Flags, Flow, Parked, StopReason, Thinker};
use crate::library::{Cursor, Guard, LaneIndex, Mode, NO_OP, OpKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Phase {
    Results,
    Aborts,
    Advance,
}

/// The lane's result, if its top node has ended.
pub(super) type LaneEnd = Option<bool>;

pub(super) type Abort = Option<(StopReason, Landing)>;

impl Thinker<'_> {
    /// Returns the phase that parked, if one did.
    #[inline(always)]
    pub(super) fn run_phases(&mut self, mut first: Phase) -> Option<Phase> {
        loop {
            if first == Phase::Results && self.results(0).is_err() {
                return Some(Phase::Results);
            }
            if first <= Phase::Aborts && self.aborts(0).is_err() {
                return Some(Phase::Aborts);
            }
            if self.has_firings() {
                self.end_turn_of_aborts();
            }
            if !self.notes.contains(Notes::RELEASED) && self.advance(0).is_err() {
                return Some(Phase::Advance);
            }
            if !self.notes.contains(Notes::RELEASED) {
                return None;
            }
            self.notes -= Notes::RELEASED | Notes::WATCHING;
            (first, self.tested_up_to, self.fresh_shield) = (Phase::Results, 0, NO_OP);
        }
    }

    /// For the lanes of a parallel, where the phases recurse.
    #[inline(never)]
    pub(super) fn run_phase(&mut self, lane: LaneIndex, phase: Phase) -> Flow<LaneEnd> {
        let outer = self.seeing;
        if self.has_firings() {
            self.show_to_lane(lane);
        }
        let end = match phase {
            Phase::Results => self.results(lane),
            Phase::Aborts => self.aborts(lane),
            Phase::Advance => self.advance(lane),
        }?;
        if self.has_firings() {
            if phase == Phase::Advance && !self.notes.contains(Notes::RELEASED) {
                self.end_turn_of_lane(lane);
            }
            self.show_to_lane(outer);
        }
        Ok(end)
    }

    /// Phases 1 and 2 wait only for a search that this tick can still serve. Otherwise the agent runs
    /// on as if the answer were `meanwhile`, and thinks again when the real one comes.
    pub(super) fn without_waiting<T>(&mut self, answer: Flow<T>, meanwhile: T) -> Flow<T> {
        match answer {
            Err(Parked) if !self.waits_for_search() && !self.agent.flags.contains(Flags::HELD) => {
                self.notes |= Notes::UNDECIDED;
                self.notes.set(Notes::DID_WITHOUT, self.notes.contains(Notes::SEARCHING));
                Ok(meanwhile)
            }
            answer => answer,
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn results(&mut self, lane: LaneIndex) -> Flow<LaneEnd> {
        let cursor = self.cursor(lane);
        let next = match cursor.mode {
            Mode::Reported => {
                self.take_report(cursor);
                self.program.exit(cursor.op, cursor.succeeded())
            }
            Mode::Waiting if self.has_finished_waiting(cursor.op) => self.program.exit(cursor.op, true),
            Mode::Released => self.program.exit(cursor.op, cursor.succeeded()),
            Mode::Forked => self.visit_branches(cursor, Phase::Results)?,
            Mode::Ended => cursor,
            _ => return Ok(None),
        };
        self.climb(lane, next, Phase::Results)
    }

    /// Hands a result up until some ancestor has more to do, and leaves the cursor there.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn climb(&mut self, lane: LaneIndex, mut cursor: Cursor, phase: Phase) -> Flow<LaneEnd> {
        while cursor.mode == Mode::Ended {
            self.set_cursor(lane, cursor);
            let taken = self.take_result(cursor, phase).map(Some);
            let Some(next) = self.without_waiting(taken, None)? else { return Ok(None) };
            cursor = next;
        }
        Ok(self.leave_cursor(lane, cursor))
    }

    #[inline(always)]
    fn leave_cursor(&mut self, lane: LaneIndex, cursor: Cursor) -> LaneEnd {
        // The root never ends.
        let is_done = lane != 0 && cursor.mode == Mode::Done;
        self.set_cursor(lane, if is_done { Cursor::default() } else { cursor });
        is_done.then_some(cursor.succeeded())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn aborts(&mut self, lane: LaneIndex) -> Flow<LaneEnd> {
        let (program, cursor) = (self.program, self.cursor(lane));
        for guard in program.guards_of(program.op(cursor.op)) {
            if let Some(next) = self.test_guard(lane, *guard, true)? {
                return self.climb(lane, next, Phase::Aborts);
            }
        }
        let next = match cursor.mode {
            Mode::Running if self.may_be_unsupported(cursor) => self.stop_if_unsupported(cursor),
            Mode::Choosing if self.is_own_guard(cursor) => {
                let guard = Guard { op: cursor.op, branch: cursor.detail };
                self.test_guard(lane, guard, false)?.unwrap_or(cursor)
            }
            Mode::Forked => self.visit_branches(cursor, Phase::Aborts)?,
            Mode::Ended => cursor,
            _ => return Ok(None),
        };
        self.climb(lane, next, Phase::Aborts)
    }

    /// A priority or a domain can change its mind between two children.
    #[inline(always)]
    pub(super) fn is_own_guard(&self, cursor: Cursor) -> bool {
        matches!(self.program.op(cursor.op).kind, OpKind::Priority(_) | OpKind::Goap(_))
    }

    /// Carries out the guard's abort if it is due and nothing holds it up, and returns where that leaves the cursor.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn test_guard(&mut self, lane: LaneIndex, guard: Guard, has_child: bool) -> Flow<Option<Cursor>> {
        let op = self.program.op(guard.op);
        let is_tested =
            self.notes.contains(Notes::WATCHING) || op.links.held.is_some_and(|held| held.get(self.block));
        if !is_tested || guard.op < self.tested_up_to {
            return Ok(None);
        }
        if self.has_firings() {
            self.show_to_abort(guard.op);
        }
        let abort = match &op.kind {
            OpKind::Gate(gate) => self.while_abort(gate),
            OpKind::Priority(priority) => self.takeover(priority, guard.branch),
            OpKind::Timeout { deadline, .. } => {
                Ok((self.now >= deadline.get(self.block)).then_some((StopReason::Timeout, Landing::Fail)))
            }
            OpKind::Utility(set) => self.reconsider(guard.op, set, guard.branch),
            OpKind::Goap(domain) => self.review_plan(domain, has_child.then_some(guard.branch)),
            _ => Ok(None),
        };
        let abort = match abort {
            Ok(abort) => abort,
            Err(parked) => {
                self.tested_up_to = guard.op;
                self.without_waiting(Err(parked), None)?
            }
        };
        let mut is_held_up = false;
        if let Some(held) = op.links.held {
            is_held_up = abort.is_some() && self.is_shielded(lane, guard.op);
            held.set(self.block, is_held_up);
            // A set or a domain may draw or search anew each time that it is tested.
            if is_held_up && matches!(op.kind, OpKind::Utility(_) | OpKind::Goap(_)) {
                self.look_again();
            }
        }
        if self.has_firings() {
            let test = match abort {
                _ if is_held_up => AbortTest::HeldUp,
                None if has_child => AbortTest::NotDue,
                None | Some((_, Landing::Fail)) => AbortTest::Chooses,
                Some(_) => AbortTest::Switches,
            };
            self.conclude_abort(guard, test);
        }
        let Some((reason, landing)) = abort.filter(|_| !is_held_up) else { return Ok(None) };
        self.tested_up_to = op.end;
        self.stop_below(lane, guard.op, reason);
        Ok(Some(self.land(guard.op, landing)))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn advance(&mut self, lane: LaneIndex) -> Flow<LaneEnd> {
        let mut cursor = self.cursor(lane);
        let services = self.program.op(cursor.op).links.serviced_by;
        if services != NO_OP {
            self.run_due_services(services);
        }
        match cursor.mode {
            Mode::Running => {
                self.track(cursor);
                return Ok(None);
            }
            Mode::Yielded if self.notes.contains(Notes::STEPPING) => cursor.mode = Mode::Choosing,
            _ => {}
        }
        loop {
            let next = match cursor.mode {
                Mode::Entering => self.enter(cursor.op),
                Mode::Choosing => self.choose(cursor),
                Mode::Ended => self.take_result(cursor, Phase::Advance),
                Mode::Forked => match self.visit_branches(cursor, Phase::Advance)? {
                    next if next.mode == Mode::Forked => return Ok(None),
                    next => Ok(next),
                },
                _ => return Ok(self.leave_cursor(lane, cursor)),
            };
            cursor = next.inspect_err(|_| self.set_cursor(lane, cursor))?;
        }
    }
}
