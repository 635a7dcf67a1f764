//! Turns a checked tree into ops, and gives each stateful one its slots.

use std::sync::Arc;

use super::*;
use super::{BlockPlan, Layout, WatchPlan};
use crate::expr::Expr;
use crate::model::{self, Assignment, Decorators, Formula, Looping, Model, Node, NodeKind, Seconds};
use crate::value::{KeyScope, ValueType};

pub(crate) struct Lowering<'a> {
    pub model: &'a Model,
    pub layout: &'a Layout,
    pub program: Program,
    pub block: BlockPlan,
    pub watches: WatchPlan<'a>,
}

/// Where the next op goes.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    pub parent: OpIndex,
    pub ordinal: u32,
    pub strand: StrandIndex,
    pub parent_node: Option<NodeId>,
}

impl Program {
    pub(crate) fn compile(root: &Node, model: &Model, layout: &Layout) -> Self {
        let (program, block, watches) = (Self::default(), BlockPlan::default(), WatchPlan::new(layout));
        let mut lowering = Lowering { model, layout, program, block, watches };
        lowering.strand(root, true, Site { parent: NO_OP, ordinal: 0, strand: 0, parent_node: None });
        lowering.link()
    }
}

impl Lowering<'_> {
    fn strand(&mut self, node: &Node, looping: bool, site: Site) -> StrandIndex {
        let (strand, top) = (self.program.strands.len() as StrandIndex, self.next_op());
        self.program.strands.push(Strand { top, ..Strand::default() });
        let mut site = Site { strand, ..site };
        if looping {
            let restart = Loop { again: [true; 2], limit: None, began: self.block.slot() };
            self.wrap(OpKind::Loop(restart), &mut site, NodeId::from_index(self.program.nodes.len()));
        }
        self.node(node, site);
        self.program.ops[top as usize].end = self.next_op();
        strand
    }

    fn next_op(&self) -> OpIndex {
        self.program.ops.len() as OpIndex
    }

    /// Adds an op, and moves `site` inside it.
    fn wrap(&mut self, kind: OpKind, site: &mut Site, node: NodeId) -> OpIndex {
        let (index, Site { parent, ordinal, strand, .. }) = (self.next_op(), *site);
        let links = Links::default();
        self.program.ops.push(Op {
            kind,
            parent,
            end: index + 1,
            ordinal,
            strand,
            node,
            opens_node: false,
            links,
        });
        (site.parent, site.ordinal) = (index, 0);
        index
    }

    pub(crate) fn add_node(&mut self, name: Option<Arc<str>>, parent: Option<NodeId>) -> NodeId {
        let id = NodeId::from_index(self.program.nodes.len());
        self.program.nodes.push(NodeSpan { name, parent, end: NodeId(id.0 + 1), ops: None });
        id
    }

    /// Returns the node's outermost op.
    pub(crate) fn node(&mut self, node: &Node, mut site: Site) -> OpIndex {
        let id = self.add_node(node.name.clone(), site.parent_node);
        let outer = self.next_op();
        let opening = self.decorators(&node.decorators, &mut site, id);
        let core = self.wrap(OpKind::Run, &mut site, id);
        self.program.ops[core as usize].kind = self.kind(&node.kind, Site { parent_node: Some(id), ..site });

        let end = self.next_op();
        self.program.ops[outer as usize..=core as usize].iter_mut().for_each(|op| op.end = end);
        self.program.ops[opening as usize].opens_node = true;
        let end = NodeId::from_index(self.program.nodes.len());
        let span = &mut self.program.nodes[id.index()];
        (span.end, span.ops) = (end, Some((outer, core)));
        outer
    }

    /// Returns the op just inside the gate.
    fn decorators(&mut self, decorators: &Decorators, site: &mut Site, id: NodeId) -> OpIndex {
        if let Some(gate) = self.gate(decorators) {
            self.wrap(OpKind::Gate(gate), site, id);
        }
        let opening = self.next_op();
        if !decorators.finally.is_empty() {
            let assignments = self.assignments(&decorators.finally);
            self.wrap(OpKind::Finally(assignments), site, id);
        }
        if let Some(seconds) = &decorators.timeout {
            let timeout =
                OpKind::Timeout { seconds: Box::new(self.seconds(seconds)), deadline: self.deadline() };
            self.wrap(timeout, site, id);
        }
        if let Some(rewrite) = decorators.result {
            self.wrap(OpKind::Rewrite(rewrite), site, id);
        }
        if let Some(looping @ (Looping::Repeat(limit) | Looping::Retry(limit))) = decorators.looping {
            let repeats = matches!(looping, Looping::Repeat(_));
            let limit = limit.map(|limit| (limit, self.block.slot()));
            let looping = Loop { again: [!repeats, repeats], limit, began: self.block.slot() };
            self.wrap(OpKind::Loop(looping), site, id);
        }
        if !decorators.services.is_empty() {
            let services = decorators.services.iter().map(|service| self.service(service)).collect();
            self.wrap(OpKind::Services(services), site, id);
        }
        opening
    }

    fn gate(&mut self, decorators: &Decorators) -> Option<Box<Gate>> {
        let Decorators { uninterruptible, only_if, only_while, cooldown, chance, .. } = decorators;
        if !uninterruptible
            && only_if.is_none()
            && only_while.is_none()
            && cooldown.is_none()
            && chance.is_none()
        {
            return None;
        }
        if chance.is_some() {
            self.needs_random_stream();
        }
        Some(Box::new(Gate {
            uninterruptible: *uninterruptible,
            only_if: only_if.as_ref().map(|formula| self.condition(formula)),
            only_while: only_while.as_ref().map(|formula| self.condition(formula)),
            cooldown: cooldown.as_ref().map(|cooldown| self.cooldown(cooldown)),
            chance: chance.clone(),
        }))
    }

    fn cooldown(&mut self, cooldown: &model::Cooldown) -> (model::Cooldown, Slot<Micros>) {
        let copy = model::Cooldown { seconds: self.seconds(&cooldown.seconds), ..*cooldown };
        let Some(shared) = cooldown.shared else { return (copy, self.deadline()) };
        self.program.needs_upkeep = true;
        self.program.writes_shared |= self.model.cooldowns[shared.index()].scope != KeyScope::Agent;
        (copy, Slot::default())
    }

    fn service(&mut self, service: &model::Service) -> Service {
        Service {
            every: self.seconds(&service.every),
            set: self.assignments(&service.set),
            due: self.deadline(),
        }
    }

    /// Kept small, since nested nodes recurse through it.
    fn kind(&mut self, kind: &NodeKind, site: Site) -> OpKind {
        match kind {
            NodeKind::Run { body, .. } => {
                self.node(body, site);
                OpKind::Run
            }
            NodeKind::Sequence(children) | NodeKind::Selector(children) => {
                self.children(children.iter(), site);
                if matches!(kind, NodeKind::Sequence(_)) { OpKind::Sequence } else { OpKind::Selector }
            }
            NodeKind::Priority { children, retry_after } => {
                let children = self.children(children.iter(), site);
                OpKind::Priority(Box::new(Priority { children, retry_after: *retry_after, quick: None }))
            }
            NodeKind::Random(children) => self.random(children, site),
            NodeKind::Parallel(branches) => self.parallel(branches, site),
            NodeKind::Utility(set) => self.set(set, site),
            NodeKind::Goap(domain) => self.domain(domain, site),
            leaf => self.leaf(leaf),
        }
    }

    fn leaf(&mut self, kind: &NodeKind) -> OpKind {
        match kind {
            NodeKind::Do { action, arguments, track } => {
                self.program.needs_upkeep |= self.model.actions[action.index()].slow_stop.is_some();
                OpKind::Do(Do { action: *action, track: *track, arguments: arguments.as_slice().into() })
            }
            NodeKind::Wait(seconds) => OpKind::Wait(Box::new(self.seconds(seconds))),
            NodeKind::Until(formula) => OpKind::Until(self.condition(formula)),
            NodeKind::Check(formula) => OpKind::Check(self.condition(formula)),
            NodeKind::Set(assignments) => OpKind::Assign(self.assignments(assignments)),
            NodeKind::Log(text) => OpKind::Log(text.clone()),
            _ => OpKind::Finish { success: matches!(kind, NodeKind::Finish { success: true }) },
        }
    }

    pub(crate) fn children<'n>(
        &mut self,
        nodes: impl Iterator<Item = &'n Node>,
        site: Site,
    ) -> Box<[OpIndex]> {
        let mut ops = Vec::new();
        for node in nodes {
            ops.push(self.node(node, Site { ordinal: ops.len() as u32, ..site }));
        }
        ops.into()
    }

    fn random(&mut self, children: &[(f32, Node)], site: Site) -> OpKind {
        self.needs_random_stream();
        let ops = self.children(children.iter().map(|(_, node)| node), site);
        let weighted = children.iter().map(|(weight, _)| *weight).zip(ops).collect();
        OpKind::Random(Box::new(Random { children: weighted, tried: self.block.array(children.len()) }))
    }

    fn parallel(&mut self, branches: &[(bool, Node)], site: Site) -> OpKind {
        let mut strands = Vec::new();
        for (looping, node) in branches {
            strands.push(self.strand(node, *looping, Site { ordinal: strands.len() as u32, ..site }));
        }
        OpKind::Parallel(strands.into())
    }

    pub(crate) fn condition(&mut self, formula: &Formula) -> ConditionIndex {
        let (quick, reads_trigger) = (self.watches.quick(&formula.expr), self.reads_trigger(&formula.expr));
        let condition =
            Condition { formula: formula.clone(), quick, reads_trigger, answer: Answer::default() };
        self.program.conditions.push(condition);
        self.program.conditions.len() as ConditionIndex - 1
    }

    pub(crate) fn reads_trigger(&self, expr: &Expr) -> bool {
        let mut found = false;
        expr.for_each_key(&mut |key| found |= self.layout.place(key).kind == ValueType::Trigger);
        found
    }

    fn assignments(&mut self, assignments: &[Assignment]) -> Box<[Assignment]> {
        assignments.iter().for_each(|assignment| self.writes(assignment.key));
        assignments.into()
    }

    pub(crate) fn writes(&mut self, key: KeyId) {
        let key = &self.model.keys[key.index()];
        self.program.writes_shared |= key.scope != KeyScope::Agent || key.declared.kind == ValueType::Trigger;
    }

    fn seconds(&mut self, seconds: &Seconds) -> Seconds {
        if matches!(seconds, Seconds::Between(_)) {
            self.needs_random_stream();
        }
        seconds.clone()
    }

    pub(crate) fn deadline(&mut self) -> Slot<Micros> {
        let slot = self.block.slot();
        self.program.deadlines.push(slot);
        slot
    }

    pub(crate) fn needs_random_stream(&mut self) {
        self.program.random_stream.get_or_insert_with(|| self.block.slot());
    }
}
