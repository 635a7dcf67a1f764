//! `do`: starting, updating and stopping the host's actions.

use super::*;
use crate::value::ValueType;

#[derive(Debug)]
pub(crate) struct DoOp {
    pub action: ActionId,
    pub track: bool,
    /// Each with the slot that holds it as it was last sent.
    pub arguments: Box<[(Formula, Slot<Value>)]>,
}

pub(super) fn compile(leaf: &Do, compiler: &mut Compiler, node: NodeId) -> DoOp {
    let action = &compiler.model.actions[leaf.action.index()];
    compiler.program.needs_upkeep |= action.slow_stop.is_some();
    let parameters = action.parameters.iter().map(|(_, declared)| declared);
    let arguments = leaf.arguments.iter().zip(parameters).enumerate().map(|(place, (argument, declared))| {
        // After an origin shift, a position that is tracked is sent again.
        let is_position = declared.kind == ValueType::Vec3 && !declared.is_direction && !leaf.track;
        (argument.clone(), compiler.leaf_value(node, place, is_position))
    });
    DoOp { action: leaf.action, track: leaf.track, arguments: arguments.collect() }
}

impl Kind for DoOp {
    fn shape(&mut self, shaper: &mut Shaper) -> Shape {
        let (mut reads, mut is_complete) = (Reads::NOTHING, true);
        for (argument, _) in &self.arguments {
            reads.ahead |= shaper.compiler.watches.presence(&argument.expr);
            reads.active |= shaper.values(self.track.then_some(argument));
            is_complete &= matches!(argument.expr, Expr::Point(_))
                || matches!(argument.expr, Expr::Constant(number) if (number as f32).is_finite());
        }
        Shape { reads, ready: Ready::always_if(is_complete), rests: Rests::Acting, inside: None }
    }

    fn look(&self, thinker: &mut Thinker, op: &Op, witness: &mut impl Witness) -> Flow<Option<Outlook>> {
        Ok(Some(if thinker.can_start(self, op, witness)? { Outlook::Start } else { Outlook::Fail }))
    }

    #[inline(always)]
    fn enter(&self, thinker: &mut Thinker, op: &Op) -> Flow<Cursor> {
        if self.arguments.is_empty() && thinker.agent.rare.is_none() {
            return Ok(thinker.issue_start(op, self.action, &[]));
        }
        thinker.start_checked(op, self)
    }
}

impl Program {
    /// The call to the host that a cursor at the op makes, if the op rests by acting.
    #[inline(always)]
    pub(crate) fn call_at(&self, op: OpIndex) -> Option<&DoOp> {
        if let OpKind::Do(leaf) = &self.op(op).kind { Some(leaf) } else { None }
    }

    /// The slots that hold that call's arguments.
    pub(crate) fn sent_arguments(&self, op: OpIndex) -> impl Iterator<Item = Slot<Value>> {
        self.call_at(op).into_iter().flat_map(|call| &call.arguments).map(|(_, sent)| *sent)
    }
}

impl<'a> Thinker<'a> {
    #[inline(always)]
    fn action_at(&self, cursor: Cursor) -> Option<(&'a Op, &'a DoOp)> {
        Some((self.program.op(cursor.op), self.program.call_at(cursor.op)?))
    }

    fn start_checked(&mut self, op: &Op, leaf: &DoOp) -> Flow<Cursor> {
        if !self.can_start(leaf, op, &mut ())? {
            return Ok(self.exit(op, false));
        }
        if self.awaits_slow_stop(op.strand) {
            return Err(Parked);
        }
        Ok(self.send_arguments(leaf, |thinker, arguments| thinker.issue_start(op, leaf.action, arguments)))
    }

    #[inline(always)]
    fn issue_start(&mut self, op: &Op, action: ActionId, arguments: &[Value]) -> Cursor {
        let serial = self.agent.next_serial();
        self.command(CommandKind::Start, serial, action, arguments);
        self.report_candidates(op);
        self.report(Event::Started { node: op.node, action });
        if !self.agent.setbacks.is_empty() {
            self.note_start(op.index);
        }
        Mode::Running.with(op.index, serial)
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
    fn can_start(&mut self, leaf: &DoOp, op: &Op, witness: &mut impl Witness) -> Flow<bool> {
        if self.is_disabled(leaf.action) {
            witness.note(self, op.index, Reason::Disabled(leaf.action));
            return Ok(false);
        }
        self.out.scratch.values.clear();
        if leaf.arguments.is_empty() {
            return Ok(true);
        }
        self.read(|thinker| {
            let mut values = std::mem::take(&mut thinker.out.scratch.values);
            let parameters = &thinker.frame.library.model.actions[leaf.action.index()].parameters;
            let board = thinker.blackboard();
            let arguments = leaf.arguments.iter().zip(parameters);
            values.extend(arguments.map(|((argument, _), (_, declared))| {
                argument.expr.stored(&board, declared.kind, declared.is_direction)
            }));
            // The gap of a parameter that a reload has removed is always unset.
            let is_missing =
                |place: &usize| values[*place] == Value::Unset && !parameters[*place].0.is_empty();
            let missing = (0..values.len()).find(is_missing).map(|place| &leaf.arguments[place].0);
            thinker.out.scratch.values = values;
            let reason = missing.map_or(Reason::Unanswered, |argument| Reason::Unset("argument", argument));
            witness.note(thinker, op.index, reason);
            missing.is_none()
        })
    }

    /// Remembers the scratch values as sent, and lends them to `send`.
    fn send_arguments<T>(&mut self, leaf: &DoOp, send: impl FnOnce(&mut Self, &[Value]) -> T) -> T {
        let arguments = std::mem::take(&mut self.out.scratch.values);
        leaf.arguments.iter().zip(&arguments).for_each(|((_, sent), value)| self.set_quietly(*sent, *value));
        let result = send(self, &arguments);
        self.out.scratch.values = arguments;
        result
    }

    /// Sends an Update if the running action tracks arguments that have changed.
    #[inline(always)]
    pub(crate) fn track(&mut self, cursor: Cursor) {
        if let Some((op, leaf)) = self.action_at(cursor).filter(|(_, leaf)| leaf.track) {
            self.update_arguments(op, leaf, cursor.detail);
        }
    }

    fn update_arguments(&mut self, op: &Op, leaf: &DoOp, serial: u32) {
        let can_start = self.can_start(leaf, op, &mut ()).unwrap_or(false);
        let mut arguments = leaf.arguments.iter().zip(&self.out.scratch.values);
        if can_start && arguments.any(|((_, sent), now)| self.get(*sent) != *now) {
            self.send_arguments(leaf, |thinker, values| {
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
            Some((op, leaf)) if leaf.track && !self.can_start(leaf, op, &mut ()).unwrap_or(true) => {
                StopReason::UnsetArgument
            }
            _ => return cursor,
        };
        self.stop_action(cursor, reason);
        self.exit_as(self.program.op(cursor.op), false, Way::Stopped(reason))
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
                self.trace_op(self.program.op(cursor.op), Way::Stopped(StopReason::BrainChanged));
                self.set_cursor(strand, Mode::Entering.at(cursor.op));
            } else if cursor.mode == Mode::Reported {
                self.take_report(cursor);
                self.set_cursor(strand, Mode::Released.with(cursor.op, cursor.detail));
            }
        }
    }
}
