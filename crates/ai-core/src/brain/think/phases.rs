//! The three phases of a think, each for one strand.

use super::{AbortTest, Flags, Flow, Notes, Parked, StopReason, Thinker};
use crate::brain::kinds::{Landing, dispatch};
use crate::brain::program::{Aborts, Cursor, Guard, Mode, NO_OP, OpIndex, StrandIndex};
use crate::model::Visit;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Phase {
    Results,
    Aborts,
    Advance,
}

/// The strand's result, if its top node has ended.
pub(crate) type StrandEnd = Option<bool>;

pub(crate) type Abort = Option<(StopReason, Landing)>;

impl Thinker<'_> {
    /// Returns the phase that parked, if one did.
    #[inline(always)]
    pub(crate) fn run_phases(&mut self, mut first: Phase) -> Option<Phase> {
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

    /// For the strands of a parallel, where the phases recurse.
    #[inline(never)]
    pub(crate) fn run_phase(&mut self, strand: StrandIndex, phase: Phase) -> Flow<StrandEnd> {
        let outer = self.seeing;
        if self.has_firings() {
            self.show_to_strand(strand);
        }
        let end = match phase {
            Phase::Results => self.results(strand),
            Phase::Aborts => self.aborts(strand),
            Phase::Advance => self.advance(strand),
        }?;
        if self.has_firings() {
            if phase == Phase::Advance && !self.notes.contains(Notes::RELEASED) {
                self.end_turn_of_strand(strand);
            }
            self.show_to_strand(outer);
        }
        Ok(end)
    }

    /// Phases 1 and 2 wait only for a search or a claim that this tick can still serve. Otherwise the agent runs
    /// on as if the answer were `meanwhile`, and thinks again when the real one comes.
    pub(crate) fn without_waiting<T>(&mut self, answer: Flow<T>, meanwhile: T) -> Flow<T> {
        match answer {
            Err(Parked)
                if !self.waits_for_search()
                    && !self.notes.contains(Notes::REQUESTING)
                    && !self.agent.flags.contains(Flags::HELD) =>
            {
                self.notes |= Notes::UNDECIDED;
                self.notes.set(Notes::DID_WITHOUT, self.notes.contains(Notes::SEARCHING));
                Ok(meanwhile)
            }
            answer => answer,
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn results(&mut self, strand: StrandIndex) -> Flow<StrandEnd> {
        let cursor = self.cursor(strand);
        let next = match cursor.mode {
            Mode::Reported => {
                self.take_report(cursor);
                self.exit(self.program.op(cursor.op), cursor.succeeded())
            }
            Mode::Waiting if self.has_finished_waiting(cursor.op) => {
                self.exit(self.program.op(cursor.op), true)
            }
            Mode::Released => self.exit(self.program.op(cursor.op), cursor.succeeded()),
            Mode::Forked => self.visit_branches(cursor, Phase::Results)?,
            Mode::Ended => cursor,
            _ => return Ok(None),
        };
        self.climb(strand, next, Phase::Results)
    }

    fn has_finished_waiting(&mut self, index: OpIndex) -> bool {
        let has_finished = dispatch!(&self.program.op(index).kind, kind => kind.has_finished_waiting(self));
        if has_finished {
            self.notes |= Notes::MOVED;
        }
        has_finished
    }

    /// Hands a result up until some ancestor has more to do, and leaves the cursor there.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn climb(&mut self, strand: StrandIndex, mut cursor: Cursor, phase: Phase) -> Flow<StrandEnd> {
        while cursor.mode == Mode::Ended {
            self.set_cursor(strand, cursor);
            let taken = self.take_result(cursor, phase).map(Some);
            let Some(next) = self.without_waiting(taken, None)? else { return Ok(None) };
            cursor = next;
        }
        Ok(self.leave_cursor(strand, cursor))
    }

    #[inline(always)]
    fn leave_cursor(&mut self, strand: StrandIndex, cursor: Cursor) -> StrandEnd {
        // The root never ends.
        let is_done = strand != 0 && cursor.mode == Mode::Done;
        self.set_cursor(strand, if is_done { Cursor::default() } else { cursor });
        is_done.then_some(cursor.succeeded())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn aborts(&mut self, strand: StrandIndex) -> Flow<StrandEnd> {
        let (program, cursor) = (self.program, self.cursor(strand));
        for guard in program.guards_of(program.op(cursor.op)) {
            if let Some(next) = self.test_guard(strand, *guard, true)? {
                return self.climb(strand, next, Phase::Aborts);
            }
        }
        let next = match cursor.mode {
            Mode::Running if self.may_be_unsupported(cursor) => self.stop_if_unsupported(cursor),
            Mode::Choosing if self.program.op(cursor.op).links.aborts_between => {
                let guard = Guard { op: cursor.op, branch: cursor.detail };
                self.test_guard(strand, guard, false)?.unwrap_or(cursor)
            }
            Mode::Forked => self.visit_branches(cursor, Phase::Aborts)?,
            Mode::Ended => cursor,
            _ => return Ok(None),
        };
        self.climb(strand, next, Phase::Aborts)
    }

    /// Carries out the guard's abort if it is due and nothing holds it up, and returns where that leaves the cursor.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn test_guard(&mut self, strand: StrandIndex, guard: Guard, has_child: bool) -> Flow<Option<Cursor>> {
        let op = self.program.op(guard.op);
        let is_tested =
            self.notes.contains(Notes::WATCHING) || op.links.held.is_some_and(|held| self.get(held));
        if !is_tested || guard.op < self.tested_up_to {
            return Ok(None);
        }
        if self.has_firings() {
            self.show_to_abort(guard.op);
        }
        let abort = dispatch!(&op.kind, kind => kind.abort(self, op, guard.branch, has_child));
        let abort = match abort {
            Ok(abort) => abort,
            Err(parked) => {
                self.tested_up_to = guard.op;
                self.without_waiting(Err(parked), None)?
            }
        };
        let mut is_held_up = false;
        if let Some(held) = op.links.held {
            is_held_up = abort.is_some() && self.is_shielded(strand, guard.op);
            self.set_quietly(held, is_held_up);
            // A planner may draw or search anew each time that it is tested.
            if is_held_up
                && op.visit == Visit::Own
                && self.program.shape(op.index).aborts() != Aborts::ByChild
            {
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
        self.stop_below(strand, guard.op, reason);
        self.notes |= Notes::MOVED;
        Ok(Some(landing.land(self, op)))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn advance(&mut self, strand: StrandIndex) -> Flow<StrandEnd> {
        let mut cursor = self.cursor(strand);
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
                _ => return Ok(self.leave_cursor(strand, cursor)),
            };
            cursor = next.inspect_err(|_| self.set_cursor(strand, cursor))?;
        }
    }
}
