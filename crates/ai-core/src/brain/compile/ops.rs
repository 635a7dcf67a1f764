//! Turns nodes into ops, and lends each kind what it needs for its own.

use std::collections::BTreeMap;

use super::WatchPlan;
use crate::brain::kinds::{Bookmark, OpKind, compile_decorators, compile_kind, compile_restart};
use crate::brain::program::{
    Answer, Condition, ConditionIndex, LastKnown, Layer, Layout, Links, Mask, NO_OP, Op, OpIndex, Pin,
    Program, QuickTest, Slot, Strand, StrandIndex, StrandPart, Variable,
};
use crate::check::Structure;
use crate::expr::Expr;
use crate::model::{Assignment, Candidates, ForEach, Formula, Model, Node, Seconds, Visit, children};
use crate::value::{KeyId, KeyScope, Micros, NodeId, Value, ValueType, VariableId};

pub(crate) struct Compiler<'a> {
    pub model: &'a Model,
    pub nodes: &'a [Node],
    pub layout: &'a Layout,
    pub program: Program,
    pub watches: WatchPlan<'a>,
    pub fast_paths: bool,
    /// For each child of an op that aborts [`ByChild`](crate::brain::program::Aborts::ByChild): what that abort watches inside it.
    pub watched_inside: BTreeMap<OpIndex, Mask>,
    /// By strand.
    leaf_slots: Vec<LeafSlots>,
}

/// A strand runs one leaf at a time, so its leaves share their slots.
#[derive(Default)]
struct LeafSlots {
    deadline: Option<Slot<Micros>>,
    values: Vec<Slot<Value>>,
}

/// Where the next op goes.
#[derive(Clone, Copy)]
struct Site {
    parent: OpIndex,
    ordinal: u32,
    strand: StrandIndex,
}

impl<'a> Compiler<'a> {
    pub(super) fn new(nodes: &'a [Node], model: &'a Model, layout: &'a Layout, fast_paths: bool) -> Self {
        let program = Program { node_ops: vec![None; nodes.len()], ..Program::default() };
        let watches = WatchPlan::new(layout);
        let (watched_inside, leaf_slots) = Default::default();
        Self { model, nodes, layout, program, watches, fast_paths, watched_inside, leaf_slots }
    }

    pub(super) fn root(&mut self) {
        self.strand(NodeId(0), true, Site { parent: NO_OP, ordinal: 0, strand: 0 });
    }

    /// The op of the node's kind, once its compiling has begun.
    pub(crate) fn core(&self, node: NodeId) -> &Op {
        self.program.op(self.program.ops_of(node).map_or(0, |(_, core)| core))
    }

    pub(crate) fn child_nodes(&self, node: NodeId) -> impl Iterator<Item = NodeId> + use<'a> {
        children(self.nodes, node)
    }

    /// Compiles the node's children, and returns the outermost op of each.
    pub(crate) fn children(&mut self, node: NodeId) -> Box<[OpIndex]> {
        self.some_children(node, self.child_nodes(node))
    }

    /// For a kind that keeps nothing of its children.
    pub(crate) fn over_children(&mut self, node: NodeId, kind: OpKind) -> OpKind {
        self.children(node);
        kind
    }

    pub(crate) fn some_children(
        &mut self,
        node: NodeId,
        children: impl Iterator<Item = NodeId>,
    ) -> Box<[OpIndex]> {
        let (&Op { index: parent, strand, .. }, mut ops) = (self.core(node), Vec::new());
        for child in children {
            ops.push(self.node(child, Site { parent, ordinal: ops.len() as u32, strand }));
        }
        ops.into()
    }

    /// Compiles a child of the node to run in a strand of its own.
    pub(crate) fn branch(
        &mut self,
        node: NodeId,
        child: NodeId,
        loops: bool,
        part: StrandPart,
    ) -> StrandIndex {
        let (parent, ordinal) = (self.core(node).index, self.nodes[child.index()].ordinal);
        let strand = self.strand(child, loops, Site { parent, ordinal, strand: 0 });
        self.program.strands[strand as usize].part = part;
        strand
    }

    fn strand(&mut self, node: NodeId, loops: bool, site: Site) -> StrandIndex {
        let (strand, top) = (self.program.strands.len() as StrandIndex, self.next_op());
        self.program.strands.push(Strand { top, ..Strand::default() });
        self.leaf_slots.push(Default::default());
        let mut site = Site { strand, ..site };
        if loops {
            let restart = compile_restart(self, node);
            self.wrap(restart, Layer::Restart, &mut site, node);
        }
        self.node(node, site);
        self.program.ops[top as usize].end = self.next_op();
        strand
    }

    fn next_op(&self) -> OpIndex {
        self.program.ops.len() as OpIndex
    }

    /// Adds an op, and moves `site` inside it.
    #[inline(never)]
    fn wrap(&mut self, kind: OpKind, layer: Layer, site: &mut Site, node: NodeId) {
        let (index, Site { parent, ordinal, strand }, links) = (self.next_op(), *site, Links::default());
        let rules = self.nodes[node.index()].data.rules();
        let visit = match (layer, rules.structure()) {
            (Layer::Kind, _) if rules.resume().is_some() => Visit::Own,
            (Layer::Kind, Structure::Stated(_)) => Visit::Own,
            (Layer::Kind, Structure::Over(visit)) => visit,
            _ => Visit::First,
        };
        let (end, opens_node) = (index + 1, false);
        let op = Op { kind, index, parent, end, ordinal, strand, node, layer, opens_node, visit, links };
        self.program.ops.push(op);
        (site.parent, site.ordinal) = (index, 0);
    }

    /// Returns the node's outermost op. Nested nodes recurse through this, so it is kept small.
    fn node(&mut self, node: NodeId, site: Site) -> OpIndex {
        let (outer, core) = self.layers(node, site);
        self.program.ops[core as usize].kind = compile_kind(self, node);
        let end = self.next_op();
        self.program.ops[outer as usize..=core as usize].iter_mut().for_each(|op| op.end = end);
        outer
    }

    /// Adds the node's decorators, and an op that is yet to be given its kind.
    #[inline(never)]
    fn layers(&mut self, node: NodeId, mut site: Site) -> (OpIndex, OpIndex) {
        let outer = self.next_op();
        for (layer, kind) in compile_decorators(self, node).into_iter().chain([(Layer::Kind, OpKind::VACANT)])
        {
            self.wrap(kind, layer, &mut site, node);
        }
        let opening = outer + OpIndex::from(self.program.op(outer).layer == Layer::Gate);
        self.program.ops[opening as usize].opens_node = true;
        *self.program.node_ops[node.index()].insert((outer, site.parent))
    }

    pub(crate) fn condition(
        &mut self,
        node: NodeId,
        keyword: &'static str,
        formula: &Formula,
    ) -> ConditionIndex {
        let quick = self.quick_test(&formula.expr);
        let (layout, mut reads_trigger) = (self.layout, false);
        formula.expr.for_each_key(&mut |key| reads_trigger |= layout.place(key).kind == ValueType::Trigger);
        let (formula, answer) = (formula.clone(), Answer::default());
        self.program.conditions.push(Condition { node, keyword, formula, quick, reads_trigger, answer });
        self.program.conditions.len() as ConditionIndex - 1
    }

    pub(crate) fn quick_test(&mut self, condition: &Expr) -> Option<QuickTest> {
        self.watches
            .quick(condition)
            .map(|test| if self.fast_paths { test.into() } else { QuickTest::Unused })
    }

    pub(crate) fn assignments(&mut self, assignments: &[Assignment]) -> Box<[Assignment]> {
        assignments.iter().for_each(|assignment| self.writes(assignment.key));
        assignments.into()
    }

    pub(crate) fn writes(&mut self, id: KeyId) {
        let key = &self.model.keys[id.index()];
        // A firing waits for the end of the round, so it matters to nobody else in it.
        self.program.note_write(if key.declared.kind == ValueType::Trigger {
            KeyScope::Group
        } else {
            key.scope
        });
        self.program.written.push(id);
    }

    pub(crate) fn seconds(&mut self, seconds: &Seconds) -> Seconds {
        if matches!(seconds, Seconds::Between(_)) {
            self.needs_random_stream();
        }
        seconds.clone()
    }

    /// That of a node with `resume`.
    pub(crate) fn bookmark(&mut self, node: NodeId) -> Option<Bookmark> {
        self.nodes[node.index()].data.rules().resume()?;
        let bookmark =
            self.program.bookmarks.get(&node).copied().unwrap_or_else(|| Bookmark::new(self, node));
        self.program.bookmarks.insert(node, bookmark);
        Some(bookmark)
    }

    pub(crate) fn needs_random_stream(&mut self) {
        self.program.random_stream.get_or_insert_with(|| self.program.slots.unmarked(1));
    }

    /// For a leaf that waits. It is saved with the cursor.
    pub(crate) fn leaf_deadline(&mut self, node: NodeId) -> Slot<Micros> {
        let (strand, slots) = (self.core(node).strand as usize, &mut self.program.slots);
        *self.leaf_slots[strand].deadline.get_or_insert_with(|| {
            let slot = slots.unmarked(1);
            slots.deadlines.push(slot);
            slot
        })
    }

    /// For a leaf's value in that place. It is saved with the cursor.
    pub(crate) fn leaf_value(&mut self, node: NodeId, place: usize, is_position: bool) -> Slot<Value> {
        let &Op { index, strand, .. } = self.core(node);
        let values = &mut self.leaf_slots[strand as usize].values;
        values.resize_with(values.len().max(place + 1), || self.program.slots.unmarked(1));
        self.program.slots.positions.extend(is_position.then_some((values[place], Some(index))));
        values[place]
    }

    /// The variable of the option or action whose outermost op that is.
    pub(crate) fn variable(&mut self, for_each: &ForEach, op: OpIndex, is_held: bool) -> VariableId {
        let (ForEach { name, variable, source }, node) = (for_each.clone(), self.program.op(op).node.index());
        let shields = |node: &Node| node.decorators.gate.as_ref().is_some_and(|gate| gate.uninterruptible);
        let may_outlast = is_held || self.nodes[node..self.nodes[node].end.index()].iter().any(shields);
        let Program { slots, variables, ops, needs_upkeep, has_points, .. } = &mut self.program;
        let (last_known, pin) = match source {
            Candidates::List(list) => (
                may_outlast.then(|| LastKnown::new(is_held, &self.model.keys[list.index()].declared, slots)),
                None,
            ),
            Candidates::Points(_) => (None, Some(Pin::new(slots))),
        };
        (*needs_upkeep, *has_points) = (*needs_upkeep || last_known.is_some(), *has_points || pin.is_some());
        let (entity, hint) = (slots.unmarked(1), slots.unmarked(1));
        let declared = Variable { name, source, op, entity, hint, last_known, pin, is_asked_about: false };
        variables.resize(variables.len().max(variable.index() + 1), declared.clone());
        (variables[variable.index()], ops[op as usize].links.variable) = (declared, Some(variable));

        variable
    }
}
