//! Where a machine stands, and what the executor makes of each transition out of there.

use crate::brain::states::{MachineOp, Occasion, Situation, TransitionOp, Verdict};
use crate::brain::{Mode, OpIndex, Program, Thinker};
use crate::inspect::hindrance::Hindrance;
use crate::inspect::outline::{AbortScope, TransitionOutline};
use crate::inspect::reading::Reading;
use crate::inspect::stand_in::Unknown;
use crate::inspect::view::{AgentView, time_left};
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

/// A transition out of the present state.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Exit {
    /// Its place among its machine's.
    pub number: u32,
    /// As written.
    pub outline: TransitionOutline,
    /// The state that it leads to, unless it ends the machine.
    pub target: Option<NodeId>,
    /// Why it has not been taken. There is none if it is due, and the agent has not thought since.
    pub holdups: Vec<Holdup>,
}

/// What keeps a transition from being taken. Other transitions are given by their numbers.
#[derive(Clone, Debug, PartialEq)]
pub enum Holdup {
    /// It has `on`, and the state has not ended that way.
    NoSuchEnd,
    /// Its `after` has that many seconds left; or has not begun, since the machine has yet to arrive.
    Early(Option<f64>),
    /// Its `if` is false, or lacks an answer.
    Condition(Hindrance),
    /// It is of `from_any` and holds, but leads to the present state.
    Stays,
    /// That one of `from_any` does so, and comes first.
    KeptBy(u32),
    /// The firing that it reads has moved the machine already.
    Spent,
    /// The gate of its target is closed, or lacks an answer.
    Gate(Hindrance),
    /// That one comes first, and is due or lacks an answer.
    Behind(u32),
    /// That node is uninterruptible, and is running.
    Shielded(NodeId),
    /// The machine has been in its target in this tick.
    Visited,
    /// The machine tests it when it arrives or goes round.
    Resting,
}

impl<'w> AgentView<'w> {
    /// The machine at that node and its present state, if it is active.
    fn active_machine(&self, node: NodeId) -> Option<(OpIndex, &'w MachineOp, u32)> {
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

    /// `from_any`, and then the present state's own. Empty unless the node is an active machine.
    pub fn exits(&self, node: NodeId) -> Vec<Exit> {
        let Some((core, machine, state)) = self.active_machine(node) else { return Vec::new() };
        let mut test = Test::new(self, core, machine, state);
        let exits = machine.transitions_of(state).filter_map(|transition| {
            let outline = outline_of(self.program, machine, transition.number)?;
            let target = outline.to.map(NodeId);
            Some(Exit { number: transition.number, outline, target, holdups: test.holdups(transition) })
        });
        exits.collect()
    }
}

/// Goes through a state's transitions in order, on a copy of the agent.
struct Test<'v, 'w> {
    why_not: WhyNot<'v, 'w>,
    core: OpIndex,
    machine: &'w MachineOp,
    situation: Situation,
    /// How the state has ended, if it has and the machine has yet to act on that.
    ended: Option<bool>,
    /// No state is running, since the machine waits to arrive or to go round.
    is_resting: bool,
    /// The transitions that would be due but for a spent firing, which the machine itself may no longer be shown.
    spent: Vec<u32>,
    /// Of the live transitions and of the ending ones: the first so far that keeps the machine here, and the first at
    /// which a test would stop.
    staying: [Option<u32>; 2],
    first: [Option<u32>; 2],
}

impl<'v, 'w> Test<'v, 'w> {
    fn new(view: &'v AgentView<'w>, core: OpIndex, machine: &'w MachineOp, state: u32) -> Self {
        let mut why_not = WhyNot::new(view, None);
        let (strand, mut thinker) = (view.program.op(core).strand, why_not.stand_in.thinker());
        let cursor = thinker.cursor(strand);
        let has_firings = view.agent.rare.as_ref().is_some_and(|rare| !rare.firings.is_empty());
        let mut situation = machine.situation(&thinker, state);
        situation.is_supposed = machine.slots.arrived.started_at(view.board.block).is_none();
        // A firing that no think has seen yet is not spent.
        situation.spent = if has_firings { situation.spent } else { 0 };
        let is_spent = |thinker: &mut Thinker, transition| {
            matches!(machine.verdict(thinker, transition, situation, Occasion::Live), Ok(Verdict::Spent))
        };
        let transitions = machine.transitions_of(state).filter(|_| has_firings);
        let spent = transitions.filter(|it| is_spent(&mut thinker, it)).map(|it| it.number).collect();
        let is_resting = cursor.op == core;
        match is_resting {
            _ if !has_firings => {}
            true => thinker.show_to_strand(strand),
            false => thinker.show_to_abort(core),
        }
        let has_ended = cursor.mode == Mode::Ended && cursor.op == machine.states[state as usize].op;
        let (ended, staying, first) = (has_ended.then(|| cursor.succeeded()), [None; 2], [None; 2]);
        Self { why_not, core, machine, situation, ended, is_resting, spent, staying, first }
    }

    fn holdups(&mut self, transition: &TransitionOp) -> Vec<Holdup> {
        let (machine, situation, on) = (self.machine, self.situation, transition.written.on);
        let has_occasion = on.is_none_or(|on| self.ended.is_some_and(|success| on[usize::from(success)]));
        let occasion = on.map_or(Occasion::Live, |on| Occasion::Ended(on[1]));
        let verdict = self.why_not.stand_in.look(|it| machine.verdict(it, transition, situation, occasion));
        let mut holdups = Vec::from_iter((!has_occasion).then_some(Holdup::NoSuchEnd));
        let (list, number) = (usize::from(on.is_some()), transition.number);
        let kept_by = self.staying[list].filter(|_| has_occasion && machine.is_from_any(transition));
        let stops_the_test =
            has_occasion && kept_by.is_none() && matches!(verdict, Ok(Verdict::Due) | Err(_));
        match verdict {
            Ok(Verdict::Early) => {
                let deadline = transition.deadline.filter(|_| !situation.is_supposed);
                let view = self.why_not.view;
                holdups.push(Holdup::Early(deadline.map(|it| time_left(it.get(view.board.block), view.now))));
                holdups.extend(self.condition(transition));
            }
            Ok(Verdict::False) if self.spent.contains(&number) => holdups.push(Holdup::Spent),
            Ok(Verdict::False) => holdups.extend(self.condition(transition)),
            Ok(Verdict::Stays) => {
                holdups.push(Holdup::Stays);
                self.staying[list] = self.staying[list].or(has_occasion.then_some(number));
            }
            Ok(Verdict::Spent) => holdups.push(Holdup::Spent),
            Ok(Verdict::Closed) => holdups.push(self.gate(transition, Hindrance::Fails)),
            Err(unknown) => holdups
                .push(self.condition(transition).unwrap_or_else(|| self.gate(transition, unknown.into()))),
            Ok(Verdict::Due) if has_occasion => {
                let earlier = kept_by.map(Holdup::KeptBy).or(self.first[list].map(Holdup::Behind));
                holdups.extend(earlier.or_else(|| self.delay(transition)));
            }
            Ok(Verdict::Due | Verdict::OtherOccasion) => {}
        }
        self.first[list] = self.first[list].or(stops_the_test.then_some(number));
        holdups
    }

    /// `None` if its `if` is true.
    fn condition(&mut self, transition: &TransitionOp) -> Option<Holdup> {
        let (condition, stand_in) = (transition.written.only_if.as_ref()?, &mut self.why_not.stand_in);
        Some(Holdup::Condition(match stand_in.look(|thinker| thinker.truth(&condition.expr)) {
            Ok(true) => return None,
            Ok(holds) => Hindrance::Condition { keyword: "if", reading: stand_in.read(condition), holds },
            Err(Unknown::Unanswered) => Hindrance::Unanswered(Some(stand_in.read(condition))),
            Err(unknown) => unknown.into(),
        }))
    }

    fn gate(&mut self, transition: &TransitionOp, otherwise: Hindrance) -> Holdup {
        let Destination::State(state) = transition.written.destination else {
            return Holdup::Gate(otherwise);
        };
        let obstacle = self.why_not.blockage(self.machine.states[state as usize].op);
        Holdup::Gate(obstacle.map_or(otherwise, |obstacle| obstacle.hindrance))
    }

    /// Why a transition that is due has not been taken, unless the agent has just not thought since.
    fn delay(&mut self, transition: &TransitionOp) -> Option<Holdup> {
        let (core, thinker) = (self.core, self.why_not.stand_in.thinker());
        let program = thinker.program;
        if thinker.is_shielded(program.op(core).strand, core) {
            let mut inside = program.subtree(core).map(|op| program.op(op));
            let shield = inside.find(|op| op.links.shield == op.index && thinker.is_active(op.index));
            return Some(Holdup::Shielded(shield.unwrap_or(program.op(core + 1)).node));
        }
        if transition.written.on.is_some() {
            None
        } else if self.is_resting {
            Some(Holdup::Resting)
        } else {
            self.machine.has_visited(&thinker, transition.written.destination).then_some(Holdup::Visited)
        }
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

fn outline_of(program: &Program, machine: &MachineOp, number: u32) -> Option<TransitionOutline> {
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
