//! What the executor makes of each transition out of a machine's present state.

use super::states::outline_of;
use crate::brain::states::{MachineOp, Occasion, Situation, TransitionOp, Verdict};
use crate::brain::{Mode, OpIndex, Thinker};
use crate::inspect::hindrance::Hindrance;
use crate::inspect::outline::TransitionOutline;
use crate::inspect::stand_in::Unknown;
use crate::inspect::view::{AgentView, time_left};
use crate::inspect::why_not::WhyNot;
use crate::model::Destination;
use crate::value::NodeId;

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

impl AgentView<'_> {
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
