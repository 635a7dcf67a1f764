//! What the ops of a program and the slots of its block mean, which is all that a save says of them.

use super::format::{Layer, Purpose};
use crate::brain::{Answer, ConditionIndex, Domain, Gate, NO_OP, OpIndex, OpKind, Program, Slot, Variable};
use crate::value::time::Micros;
use crate::value::{NodeId, VariableId};

/// Where a block keeps a mark.
#[derive(Clone, Copy)]
pub(super) enum Store {
    Time(Slot<Micros>),
    Number(Slot<u64>),
    Count(Slot<u32>),
    Flag(Slot<bool>),
    /// Whether the slot holds this.
    Equals(Slot<u32>, u32),
    Answer(Answer),
    /// The op of a node's kind.
    Core(Slot<u32>),
    /// A node's outermost op.
    Outer(Slot<u32>),
}

impl Store {
    #[inline]
    pub(super) fn read(self, program: &Program, block: &[u8]) -> u64 {
        match self {
            Self::Time(slot) | Self::Number(slot) => slot.get(block),
            Self::Count(slot) => slot.get(block).into(),
            Self::Flag(slot) => slot.get(block).into(),
            Self::Equals(slot, wanted) => (slot.get(block) == wanted).into(),
            Self::Answer(answer) => answer.last(block).map_or(0, |holds| 1 + u64::from(holds)),
            Self::Core(slot) | Self::Outer(slot) => match slot.get(block) {
                0 | NO_OP => 0,
                op => u64::from(program.op(op).node.0) + 1,
            },
        }
    }
}

/// Everything that a brain's nodes can remember.
pub(super) struct Marks {
    /// In order of node and purpose.
    pub all: Vec<(NodeId, Purpose, Store)>,
    /// The nodes that have a `for_each`, in order.
    pub variables: Vec<(NodeId, Variable)>,
}

impl Marks {
    pub(super) fn of(program: &Program) -> Self {
        let mut marks = Self { all: Vec::new(), variables: Vec::new() };
        (0..program.ops.len() as OpIndex).for_each(|index| marks.add_op(program, index));
        for strand in &program.strands {
            let node = program.op(strand.top).node;
            marks.all.push((node, Purpose::LastStarted, Store::Core(strand.last_started)));
            marks.all.push((node, Purpose::EnteredSince, Store::Outer(strand.entered_since)));
        }
        marks.all.sort_unstable_by_key(|(node, purpose, _)| (*node, *purpose));
        marks.variables.sort_unstable_by_key(|(node, _)| *node);
        marks
    }

    pub(super) fn store(&self, node: NodeId, purpose: Purpose) -> Option<Store> {
        let place = self.all.binary_search_by_key(&(node, purpose), |(node, purpose, _)| (*node, *purpose));
        Some(self.all[place.ok()?].2)
    }

    pub(super) fn variable(&self, node: NodeId) -> Option<&Variable> {
        Some(&self.variables[self.variables.binary_search_by_key(&node, |(node, _)| *node).ok()?].1)
    }

    fn add_op(&mut self, program: &Program, index: OpIndex) {
        let (op, layer) = (program.op(index), layer(program, index));
        let mut add = |purpose, store| self.all.push((op.node, purpose, store));
        if let Some(held) = op.links.held {
            add(Purpose::AbortIsHeld(layer), Store::Flag(held));
        }
        match &op.kind {
            OpKind::Until(condition) | OpKind::Check(condition) => {
                self.add_answer(program, op.node, Purpose::OwnAnswer, Some(*condition));
            }
            OpKind::Gate(gate) => self.add_gate(program, op.node, gate),
            OpKind::Timeout { deadline, .. } => add(Purpose::TimeoutExpires, Store::Time(*deadline)),
            OpKind::Loop(looping) => {
                add(Purpose::PassBeganInTick(layer), Store::Count(looping.began));
                if let Some((_, passes)) = looping.limit {
                    add(Purpose::Passes, Store::Count(passes));
                }
            }
            OpKind::Services(services) => {
                (0..)
                    .zip(services)
                    .for_each(|(place, each)| add(Purpose::ServiceDue(place), Store::Time(each.due)));
            }
            OpKind::Random(random) => {
                for (place, (_, child)) in random.children.iter().enumerate() {
                    self.all.push((
                        program.op(*child).node,
                        Purpose::WasTried,
                        Store::Flag(random.tried.at(place)),
                    ));
                }
            }
            OpKind::Utility(set) => {
                add(Purpose::SetEnteredAt, Store::Time(set.entered));
                add(Purpose::SetDecidedAt, Store::Time(set.decided));
                add(Purpose::SetDecisionDue, Store::Time(set.due));
                set.options.iter().for_each(|option| self.add_variable(program, option.op, option.for_each));
            }
            OpKind::Goap(domain) => self.add_domain(program, op.node, domain),
            OpKind::Do(_)
            | OpKind::Wait(_)
            | OpKind::Assign(_)
            | OpKind::Log(_)
            | OpKind::Finish { .. }
            | OpKind::Run
            | OpKind::Sequence
            | OpKind::Selector
            | OpKind::Priority(_)
            | OpKind::Parallel(_)
            | OpKind::Finally(_)
            | OpKind::Rewrite(_) => {}
        }
    }

    fn add_answer(
        &mut self,
        program: &Program,
        node: NodeId,
        purpose: Purpose,
        condition: Option<ConditionIndex>,
    ) {
        self.all.extend(
            condition.map(|index| (node, purpose, Store::Answer(program.conditions[index as usize].answer))),
        );
    }

    fn add_gate(&mut self, program: &Program, node: NodeId, gate: &Gate) {
        self.add_answer(program, node, Purpose::IfAnswer, gate.only_if);
        self.add_answer(program, node, Purpose::WhileAnswer, gate.only_while);
        let own = gate.cooldown.as_ref().filter(|(cooldown, _)| cooldown.shared.is_none());
        self.all.extend(own.map(|(_, ends)| (node, Purpose::CooldownEnds, Store::Time(*ends))));
    }

    fn add_domain(&mut self, program: &Program, node: NodeId, domain: &Domain) {
        self.all.push((node, Purpose::PlannedInTick, Store::Count(domain.planned_in)));
        for (number, goal) in (1..).zip(&domain.goals) {
            self.add_answer(program, goal.node, Purpose::IfAnswer, goal.only_if);
            self.add_answer(program, goal.node, Purpose::WhileAnswer, goal.only_while);
            self.all.push((goal.node, Purpose::IsPursued, Store::Equals(domain.goal, number)));
            self.all.push((goal.node, Purpose::LastTurn, Store::Number(goal.last_turn)));
        }
        self.all.push((node, Purpose::CountersAtStart, Store::Number(domain.counters_at_start)));
        for (place, action) in domain.actions.iter().enumerate() {
            self.all.push((
                program.op(action.op).node,
                Purpose::HasMissed,
                Store::Flag(domain.missed.at(place)),
            ));
            self.add_variable(program, action.op, action.for_each);
        }
    }

    fn add_variable(&mut self, program: &Program, op: OpIndex, variable: Option<VariableId>) {
        self.variables
            .extend(variable.map(|id| (program.op(op).node, program.variables[id.index()].clone())));
    }
}

/// Which part of its node an op is. Never [`Layer::Whole`].
pub(super) fn layer(program: &Program, index: OpIndex) -> Layer {
    let op = program.op(index);
    match op.kind {
        OpKind::Loop(_) if ops(program, op.node).is_some_and(|(outer, _)| index < outer) => Layer::Restart,
        OpKind::Loop(_) => Layer::Loop,
        OpKind::Gate(_) => Layer::Gate,
        OpKind::Finally(_) => Layer::Finally,
        OpKind::Timeout { .. } => Layer::Timeout,
        OpKind::Rewrite(_) => Layer::Result,
        OpKind::Services(_) => Layer::Services,
        _ => Layer::Kind,
    }
}

/// The node's outermost op, and that of its kind. A goal has none.
pub(super) fn ops(program: &Program, node: NodeId) -> Option<(OpIndex, OpIndex)> {
    program.nodes[node.index()].ops
}

/// The op for that layer of the node, or if it has none, the next one inwards.
pub(super) fn op_at(program: &Program, node: NodeId, wanted: Layer) -> Option<OpIndex> {
    let (outer, core) = ops(program, node)?;
    let around = program.op(outer).parent;
    let first = if program.op(around).node == node { around } else { outer };
    (first..=core).find(|index| layer(program, *index) >= wanted)
}
