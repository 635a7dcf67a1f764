//! Where a machine stands, and its transitions as an outline has them.

use crate::brain::states::{MachineOp, TransitionOp};
use crate::brain::{OpIndex, Program, Thinker};
use crate::inspect::hindrance::Hindrance;
use crate::inspect::outline::{AbortScope, TransitionOutline};
use crate::inspect::reading::Reading;
use crate::inspect::view::AgentView;
use crate::inspect::why_not::WhyNot;
use crate::model::{Destination, Machine, Node};
use crate::value::{NodeId, seconds};

/// An active machine's present state.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PresentState {
    /// That state.
    pub node: NodeId,
    /// Since the machine arrived there. `None` while it waits to.
    pub seconds: Option<f64>,
    /// The state that it left last, unless it has only been in this one or an edit has taken that away.
    pub left: Option<NodeId>,
    /// The number and the outline of the transition by which it did, likewise.
    pub taken: Option<(u32, TransitionOutline)>,
}

impl<'w> AgentView<'w> {
    /// The machine at that node and its present state, if it is active.
    pub(super) fn active_machine(&self, node: NodeId) -> Option<(OpIndex, &'w MachineOp, u32)> {
        let (_, core) = self.program.ops_of(node)?;
        let machine = self.program.machine_at(core)?;
        Some((core, machine, machine.slots.present.get(self.board.block).checked_sub(1)?))
    }

    /// `None` unless the node is an active machine.
    pub fn present_state(&self, node: NodeId) -> Option<PresentState> {
        let ((_, machine, state), block) = (self.active_machine(node)?, self.board.block);
        let taken = machine.slots.taken.get(block).checked_sub(1);
        Some(PresentState {
            node: state_node(self.program, machine, state),
            seconds: machine.slots.arrived.started_at(block).map(|it| seconds(self.now.saturating_sub(it))),
            left: machine
                .slots
                .left
                .get(block)
                .checked_sub(1)
                .map(|it| state_node(self.program, machine, it)),
            taken: taken.and_then(|it| Some((it, outline_of(self.program, machine, it)?))),
        })
    }
}

impl WhyNot<'_, '_> {
    /// Notes the states that the transitions out of the present one do not speak of.
    pub(super) fn states(&mut self, node: NodeId) {
        let Some((_, machine, present)) = self.view.active_machine(node) else { return };
        let here = state_node(self.view.program, machine, present);
        for (state, op) in (0..).zip(machine.states.iter().map(|state| state.op)) {
            let mut destinations = machine.transitions_of(present).map(|it| it.written.destination);
            if state == present {
                if !self.view.is_active(here) {
                    self.note_idleness((op, None), op);
                }
            } else if !destinations.any(|destination| destination == Destination::State(state)) {
                self.note((op, None), Hindrance::Unconnected(here));
            }
        }
    }
}

/// Why a look has the machine at that op end, by a transition out of the state. `None` if that only passes on the
/// state's failure, which has a reason of its own.
pub(crate) fn finish(thinker: &Thinker<'_>, op: OpIndex, number: u32, state: u32) -> Option<Hindrance> {
    let (program, machine) = (thinker.program, thinker.program.machine_at(op)?);
    let written = &machine.transitions.get(number as usize)?.written;
    if written.on == Some([true, false]) && written.destination == Destination::Finish(false) {
        return None;
    }
    let read = |formula| Reading::of(formula, &thinker.frame.library.model, &thinker.blackboard());
    Some(Hindrance::Finishes {
        state: state_node(program, machine, state),
        transition: Box::new(outline_of(program, machine, number)?),
        reading: written.only_if.as_ref().map(read),
    })
}

fn state_node(program: &Program, machine: &MachineOp, state: u32) -> NodeId {
    program.op(machine.states[state as usize].op).node
}

pub(super) fn outline_of(program: &Program, machine: &MachineOp, number: u32) -> Option<TransitionOutline> {
    let transition = machine.transitions.get(number as usize)?;
    let (written, id) = (&transition.written, |state| state_node(program, machine, state).0);
    let is_out_of = |state: &u32| machine.transitions_of(*state).any(|it| it.number == number);
    let (to, finish) = match written.destination {
        Destination::State(state) => (Some(id(state)), None),
        Destination::Finish(success) => (None, Some(success)),
    };
    let ending = |on: [bool; 2]| match on {
        [true, true] => "end",
        [_, true] => "success",
        [_, false] => "failure",
    };
    Some(TransitionOutline {
        from: (0..machine.states.len() as u32)
            .filter(|_| !machine.is_from_any(transition))
            .find(is_out_of)
            .map(id),
        to,
        finish,
        on: written.on.map(|on| ending(on).to_owned()),
        condition: written.only_if.as_ref().map(ToString::to_string),
        after: written.after.as_ref().map(ToString::to_string),
        text: Machine::cause_text(written),
    })
}

/// Those of the node, if it is a machine.
pub(crate) fn transitions(program: &Program, node: NodeId) -> Option<Vec<TransitionOutline>> {
    let machine = program.machine_at(program.ops_of(node)?.1)?;
    machine.transitions.iter().map(|transition| outline_of(program, machine, transition.number)).collect()
}

/// What the live transitions that are written on the node can stop: under its `go`, or else its `from_any`.
pub(crate) fn abort_scope(program: &Program, id: NodeId, node: &Node) -> Option<AbortScope> {
    let ((outer, core), is_live) = (program.ops_of(id)?, |it: &TransitionOp| it.written.on.is_none());
    let around = node.parent.and_then(|_| program.machine_at(program.op(outer).parent));
    let has_go = around.is_some_and(|machine| {
        machine.transitions_of(node.ordinal).any(|it| is_live(it) && !machine.is_from_any(it))
    });
    let has_from_any = (program.machine_at(core))
        .is_some_and(|machine| machine.transitions.iter().any(|it| is_live(it) && machine.is_from_any(it)));
    let first = id.0 + u32::from(!has_go);
    (has_go || has_from_any).then(|| AbortScope { cause: "transition".to_owned(), first, end: node.end.0 })
}
