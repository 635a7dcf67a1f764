//! `states`: runs one child at a time, and moves between them by transitions.

mod moving;
mod transitions;

use std::ops::Range;

#[cfg(feature = "debug")]
pub(crate) use transitions::Verdict;
pub(crate) use transitions::{Occasion, Situation, TransitionOp};

use super::*;

#[derive(Debug)]
pub(crate) struct MachineOp {
    index: OpIndex,
    pub states: Box<[StateOp]>,
    /// `from_any`, and then each state's `go`. A transition's *number* is its place here.
    pub transitions: Box<[TransitionOp]>,
    from_any: Range<u32>,
    /// With its value for each state.
    key: Option<(KeyId, Vec<u32>)>,
    pub resume: Option<Resume>,
    /// Those that its transitions read. Each has the bit of its place.
    triggers: Box<[KeyId]>,
    pub slots: MachineSlots,
}

#[derive(Debug)]
pub(crate) struct StateOp {
    pub op: OpIndex,
    go: Range<u32>,
}

#[derive(Debug)]
pub(crate) struct MachineSlots {
    /// One more than the present state, or zero while the machine is not active.
    pub present: Slot<u32>,
    /// A [`Stage`](moving::Stage).
    stage: Slot<u32>,
    pub arrived: Stopwatch,
    /// One more than the last transition that it has taken, and than the state that it left by that; or zero.
    pub taken: Slot<u32>,
    pub left: Slot<u32>,
    /// A flag for each state, which counts only in the tick of `visited_in`.
    visited: Slot<bool>,
    visited_in: Slot<u32>,
    /// The triggers whose last firing has moved it.
    spent: Slot<u64>,
}

pub(super) fn compile(machine: &Machine, compiler: &mut Compiler, node: NodeId) -> Box<MachineOp> {
    let ops = compiler.children(node);
    compile_over(machine, &ops, compiler, node)
}

/// Kept apart, since nested nodes recurse through its caller.
#[inline(never)]
fn compile_over(machine: &Machine, ops: &[OpIndex], compiler: &mut Compiler, node: NodeId) -> Box<MachineOp> {
    let (children, triggers) = (Vec::from_iter(compiler.child_nodes(node)), machine.triggers(compiler.model));
    let (block, states) = (&mut compiler.program.slots, || children.iter().copied());
    let slots = MachineSlots {
        present: block.one_of(states(), Purpose::IsPresent),
        stage: block.mark(node, Purpose::MachineStage, Store::Count),
        arrived: block.stopwatch(node, Purpose::MachineArrivedAt),
        taken: block.unmarked(1),
        left: block.one_of(states(), Purpose::WasLeftLast),
        visited: block.flags(states(), Purpose::WasVisited),
        visited_in: block.mark(node, Purpose::MachineVisitedInTick, Store::Count),
        spent: block.mark(node, Purpose::FiringsSpent, Store::Number),
    };
    let bits = (0..).zip(&triggers).map(|(place, trigger)| (*trigger, slots.spent, 1 << place));
    compiler.program.spent_bits.extend(bits);
    machine.key.iter().for_each(|(key, _)| compiler.writes(*key));

    let mut transitions = Vec::new();
    let mut add = |list: &[Transition], owner: NodeId, [due_at, taken]: [fn(u32) -> Purpose; 2]| {
        let first = transitions.len() as u32;
        for (place, transition) in (0..).zip(list) {
            let was_taken = Store::Equals(slots.taken, first + place + 1);
            compiler.program.slots.marks.push((owner, taken(place), was_taken));
            transitions.push(TransitionOp::new(
                transition,
                first + place,
                &triggers,
                (owner, due_at(place)),
                compiler,
            ));
        }
        first..transitions.len() as u32
    };
    let from_any = add(&machine.from_any, node, [Purpose::FromAnyIsDueAt, Purpose::FromAnyWasTaken]);
    let states = machine.states.iter().zip(states()).zip(ops);
    let states = states
        .map(|((state, child), op)| StateOp {
            op: *op,
            go: add(&state.go, child, [Purpose::GoIsDueAt, Purpose::GoWasTaken]),
        })
        .collect();
    Box::new(MachineOp {
        index: compiler.core(node).index,
        states,
        transitions: transitions.into(),
        from_any,
        key: machine.key.clone(),
        resume: Resume::compile(compiler, node),
        triggers: triggers.into(),
        slots,
    })
}

impl Kind for MachineOp {
    fn shape(&mut self, shaper: &mut Shaper) -> Shape {
        let mut reads = self.resume.as_ref().map_or(Reads::NOTHING, |resume| resume.reads(shaper));
        let masks: Vec<Mask> = self.transitions.iter().map(|it| self.mask_of(it, shaper)).collect();
        for (state, StateOp { op, .. }) in (0..).zip(&self.states) {
            let live = self.transitions_of(state).filter(|it| it.written.on.is_none());
            shaper
                .compiler
                .watched_inside
                .insert(*op, live.fold(0, |mask, it| mask | masks[it.number as usize]));
        }
        let times =
            self.transitions.iter().filter_map(|it| it.written.after.as_ref()).flat_map(Seconds::formulas);
        reads.ahead = masks.iter().fold(shaper.values(times), |all, mask| all | mask);
        reads.entry |= self.key.as_ref().map_or(0, |(key, _)| shaper.compiler.watches.key(*key));
        // A state that changed nothing sleeps until something could make its next pass differ.
        reads.active = reads.ahead | reads.entry | shaper.children.entry;
        let inside = Inside::new(Acts, ByTransition, [Hears; 2], Aborts::ByChild, Duties::CLEANS_UP);
        inside.shape(reads, Ready::Varies, Rests::Looping)
    }

    #[inline(never)]
    fn look(&self, thinker: &mut Thinker, op: &Op, witness: &mut impl Witness) -> Flow<Option<Outlook>> {
        thinker.await_reads_of(op).inspect_err(|_| witness.note(thinker, op.index, Reason::Unanswered))?;
        let first = self.resume.as_ref().and_then(|resume| resume.bookmark.place(thinker)).unwrap_or(0);
        self.look_from(thinker, first, witness).map(Some)
    }

    fn enter(&self, thinker: &mut Thinker, op: &Op) -> Flow<Cursor> {
        thinker.await_reads_of(op)?;
        let first = self.resume.as_ref().map_or(0, |resume| resume.begin(thinker));
        self.reset(thinker);
        Ok(self.approach(thinker, first))
    }

    #[inline(never)]
    fn choose(&self, thinker: &mut Thinker, _: &Op, _: u32) -> Flow<Cursor> {
        self.go_on(thinker)
    }

    #[inline(never)]
    fn abort(&self, thinker: &mut Thinker, _: &Op, state: u32, _: bool) -> Flow<Abort> {
        let Some(due) = self.takeable_now(thinker, state)? else { return Ok(None) };
        if let Some(gate) = self.claiming_gate(thinker.program, due) {
            thinker.secure(self.index, |thinker| gate.want(thinker))?;
        }
        Ok(Some((StopReason::Transition, Landing::Transition(due.number))))
    }

    fn abort_reads(&self, program: &Program, state: u32, trigger: KeyId) -> bool {
        self.is_moved_by(program, state, trigger)
    }

    #[inline(never)]
    fn child_ended(&self, thinker: &mut Thinker, op: &Op, end: ChildEnd) -> Flow<Cursor> {
        Ok(match self.after_end(thinker, end)? {
            Some(due) => self.take(thinker, due, end.phase),
            None if end.success => Mode::Choosing.at(op.index),
            None => thinker.end(op.index, false, end.phase),
        })
    }

    #[inline(never)]
    fn clean_up(&self, thinker: &mut Thinker, _: bool) {
        self.reset(thinker);
    }

    #[inline(never)]
    fn stopped(&self, thinker: &mut Thinker, _: StopReason, by: OpIndex) {
        self.resume.iter().for_each(|resume| resume.stopped_at(thinker, self.present(thinker), by));
        self.reset(thinker);
    }

    fn is_held_back(&self, thinker: &mut Thinker) -> bool {
        !self.has_visited(thinker, Destination::State(self.present(thinker)))
    }

    fn after_edit(&self, thinker: &mut Thinker, op: &Op, active: &[bool]) {
        if active[op.index as usize] { self.mend(thinker) } else { self.reset(thinker) }
    }
}

impl Program {
    pub(crate) fn machine_at(&self, op: OpIndex) -> Option<&MachineOp> {
        if let OpKind::States(machine) = &self.op(op).kind { Some(machine) } else { None }
    }
}

impl Thinker<'_> {
    /// Phase 2 has stopped the present state for the transition with that number.
    #[inline(never)]
    pub(super) fn land_transition(&mut self, op: &Op, number: u32) -> Cursor {
        let Some(machine) = self.program.machine_at(op.index) else { return self.exit(op, false) };
        machine.take(self, &machine.transitions[number as usize], Phase::Aborts)
    }
}
