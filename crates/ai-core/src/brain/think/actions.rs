//! `do`: starting, updating and stopping the host's actions.

use super::{CommandKind, Event, Flags, Flow, Notes, Parked, SlowStop, StopReason, Thinker};
use crate::brain::program::{Cursor, Do, Mode, Op, OpIndex, OpKind, StrandIndex};
use crate::value::{ActionId, Value};

impl<'a> Thinker<'a> {
    #[inline(always)]
    fn action_at(&self, cursor: Cursor) -> Option<(&'a Op, &'a Do)> {
        let op = self.program.op(cursor.op);
        if let OpKind::Do(leaf) = &op.kind { Some((op, leaf)) } else { None }
    }

    #[inline(always)]
    pub(crate) fn start_action(&mut self, index: OpIndex, op: &Op, leaf: &Do) -> Flow<Cursor> {
        if leaf.arguments.is_empty() && self.agent.rare.is_none() {
            return Ok(self.issue_start(index, op, leaf.action, &[]));
        }
        self.start_checked(index, op, leaf)
    }

    fn start_checked(&mut self, index: OpIndex, op: &Op, leaf: &Do) -> Flow<Cursor> {
        if !self.can_start(leaf)? {
            return Ok(self.program.exit(index, false));
        }
        let strand = self.program.strand_ops(op.strand);
        let stopping = self.agent.rare.as_ref().map_or(&[][..], |rare| &rare.stopping);
        if stopping.iter().any(|stop| stop.strand.start < strand.end && strand.start < stop.strand.end) {
            return Err(Parked);
        }
        Ok(self.send_arguments(op.strand, |thinker, arguments| {
            thinker.issue_start(index, op, leaf.action, arguments)
        }))
    }

    #[inline(always)]
    fn issue_start(&mut self, index: OpIndex, op: &Op, action: ActionId, arguments: &[Value]) -> Cursor {
        let serial = self.agent.next_serial();
        self.command(CommandKind::Start, serial, action, arguments);
        self.report_candidates(op);
        self.report(Event::Started { node: op.node, action });
        if !self.agent.setbacks.is_empty() {
            self.note_start(index);
        }
        Mode::Running.with(index, serial)
    }

    #[inline(always)]
    fn command(&mut self, kind: CommandKind, serial: u32, action: ActionId, arguments: &[Value]) {
        self.out.commands.push(kind, self.id, serial, action, arguments);
        self.notes |= Notes::COMMANDED;
    }

    pub(crate) fn is_disabled(&self, action: ActionId) -> bool {
        self.agent.flags.contains(Flags::RESTRICTED)
            && self.agent.rare.as_ref().is_some_and(|rare| rare.disabled.binary_search(&action).is_ok())
    }

    /// Whether it is enabled and has all its arguments, which this leaves in the scratch values.
    pub(crate) fn can_start(&mut self, leaf: &Do) -> Flow<bool> {
        if self.is_disabled(leaf.action) {
            return Ok(false);
        }
        self.read(|thinker| {
            let mut values = std::mem::take(&mut thinker.out.scratch.values);
            let parameters = &thinker.frame.library.model.actions[leaf.action.index()].parameters;
            let board = thinker.blackboard();
            values.clear();
            let arguments = leaf.arguments.iter().zip(parameters);
            values.extend(arguments.map(|(argument, (_, declared))| {
                argument.expr.stored(&board, declared.kind, declared.is_direction)
            }));
            // The gap of a parameter that a reload has removed is always unset.
            let is_missing =
                |(value, (name, _)): (&Value, &(String, _))| *value == Value::Unset && !name.is_empty();
            let is_complete = !values.iter().zip(parameters).any(is_missing);
            thinker.out.scratch.values = values;
            is_complete
        })
    }

    /// Remembers the scratch values as sent, and lends them to `send`.
    fn send_arguments<T>(&mut self, strand: StrandIndex, send: impl FnOnce(&mut Self, &[Value]) -> T) -> T {
        let (arguments, sent) =
            (std::mem::take(&mut self.out.scratch.values), self.program.strand(strand).sent);
        arguments.iter().enumerate().for_each(|(index, value)| sent.at(index).set(self.block, *value));
        let result = send(self, &arguments);
        self.out.scratch.values = arguments;
        result
    }

    /// Sends an Update if the running action tracks arguments that have changed.
    #[inline(always)]
    pub(crate) fn track(&mut self, cursor: Cursor) {
        if let Some((op, leaf)) = self.action_at(cursor)
            && leaf.track
        {
            self.update_arguments(op.strand, leaf, cursor.detail);
        }
    }

    fn update_arguments(&mut self, strand: StrandIndex, leaf: &Do, serial: u32) {
        let sent = self.program.strand(strand).sent;
        if self.can_start(leaf).unwrap_or(false)
            && self
                .out
                .scratch
                .values
                .iter()
                .enumerate()
                .any(|(index, now)| sent.at(index).get(self.block) != *now)
        {
            self.send_arguments(strand, |thinker, values| {
                thinker.command(CommandKind::Update, serial, leaf.action, values)
            });
        }
    }

    #[inline(always)]
    pub(crate) fn may_be_unsupported(&self, cursor: Cursor) -> bool {
        self.agent.flags.contains(Flags::RESTRICTED)
            || self.action_at(cursor).is_some_and(|(_, leaf)| leaf.track)
    }

    /// Stops and fails a running action that is disabled, or that has lost an argument which it tracks.
    pub(crate) fn stop_if_unsupported(&mut self, cursor: Cursor) -> Cursor {
        let reason = match self.action_at(cursor).filter(|_| self.notes.contains(Notes::WATCHING)) {
            Some((_, leaf)) if self.is_disabled(leaf.action) => StopReason::Disabled,
            Some((_, leaf)) if leaf.track && !self.can_start(leaf).unwrap_or(true) => {
                StopReason::UnsetArgument
            }
            _ => return cursor,
        };
        self.stop_action(cursor, reason);
        self.program.exit(cursor.op, false)
    }

    #[inline(always)]
    pub(crate) fn take_report(&mut self, cursor: Cursor) {
        let Some((op, leaf)) = self.action_at(cursor) else { return };
        self.notes |= Notes::MOVED;
        self.report(Event::Finished { node: op.node, action: leaf.action, success: cursor.succeeded() });
        if cursor.succeeded() {
            self.reset_failures(cursor.op);
        } else if op.links.backs_off {
            self.count_failure(cursor.op);
        }
    }

    #[inline(always)]
    pub(crate) fn stop_action(&mut self, cursor: Cursor, reason: StopReason) {
        let Some((op, leaf)) = self.action_at(cursor) else { return };
        self.command(CommandKind::Stop(reason), cursor.detail, leaf.action, &[]);
        self.report(Event::Stopped { node: op.node, action: leaf.action, reason });
        self.reset_failures(cursor.op);
        if self.program.needs_upkeep {
            self.await_slow_stop(op.strand, leaf.action, cursor.detail);
        }
    }

    /// Stops the running actions but leaves their nodes active, so that each starts again when the brain goes on.
    pub(crate) fn suspend_actions(&mut self) {
        self.fix_next_decisions();
        for strand in 0..self.program.strands.len() as StrandIndex {
            let cursor = self.cursor(strand);
            if cursor.mode == Mode::Running {
                self.stop_action(cursor, StopReason::BrainChanged);
                self.set_cursor(strand, Mode::Entering.at(cursor.op));
            } else if cursor.mode == Mode::Reported {
                self.take_report(cursor);
                self.set_cursor(strand, Mode::Released.with(cursor.op, cursor.detail));
            }
        }
    }

    fn await_slow_stop(&mut self, strand: StrandIndex, action: ActionId, serial: u32) {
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
}
