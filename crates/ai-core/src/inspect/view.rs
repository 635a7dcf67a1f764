//! One agent as it stands: where its cursors are, what its conditions last said, and its plans.

use std::borrow::Cow;

use super::authored::{Authored, nodes_of};
use super::{NodeKind, Reading, StandIn};
use crate::brain::{Agent, Blackboard, ConditionIndex, Cursor, Mode, OpIndex, OpKind, Program};
use crate::expr::{Expr, Scope};
use crate::model::Model;
use crate::value::time::{Micros, seconds};
use crate::value::{BrainId, NodeId};
use crate::world::World;

/// A read-only look at one agent, from [`World::inspect`].
pub struct AgentView<'w> {
    world: &'w World,
    slot: u32,
    pub(super) agent: &'w Agent,
    board: Blackboard<'w>,
    pub(super) model: &'w Model,
    pub(super) program: &'w Program,
    authored: Vec<Authored<'w>>,
    /// In pre-order.
    pub(super) path: Vec<ActiveNode>,
    /// On the agent's own clock.
    pub(super) now: Micros,
}

/// A node of the active path.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ActiveNode {
    /// Which.
    pub node: NodeId,
    /// How it is getting on.
    pub state: NodeState,
    /// Seconds until its `timeout` expires.
    pub timeout: Option<f64>,
    /// Where its strand's cursor stands.
    pub(super) cursor: OpIndex,
}

/// How a node of the active path is getting on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum NodeState {
    /// Something inside it is active.
    Inside,
    /// It is next to be entered, and has had no effect yet.
    Entering,
    /// Its action is with the host.
    Running,
    /// A `wait` with that many seconds left, or an `until`.
    Waiting(Option<f64>),
    /// It is between two children.
    Choosing,
    /// Its pass has ended, and it goes round in a later tick.
    Yielded,
    /// It has succeeded or failed, and its parent has yet to hear.
    Ended(bool),
}

/// An `if`, a `while`, a `check` or an `until`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ConditionAnswer {
    /// The node or goal that has it.
    pub node: NodeId,
    /// Which of the four it is.
    pub keyword: &'static str,
    /// Its text, and its keys as they are now.
    pub reading: Reading,
    /// What it said when the agent last tested it, if it ever has.
    pub last: Option<bool>,
    /// What it would say now.
    pub now: bool,
}

/// The goal that a domain is pursuing, and its plan.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pursuit {
    /// The goal's node.
    pub goal: NodeId,
    /// The goal's facts that do not hold.
    pub unmet: Vec<Reading>,
    /// The actions' nodes, in order. Empty between two plans.
    pub steps: Vec<NodeId>,
    /// How many of them have been begun.
    pub begun: usize,
    /// Of the whole plan, when it was made.
    pub cost: f64,
    /// The needs of the step after those that do not hold yet.
    pub unmet_needs: Vec<Reading>,
}

impl std::fmt::Debug for AgentView<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("AgentView").field("path", &self.path).finish_non_exhaustive()
    }
}

impl<'w> AgentView<'w> {
    pub(crate) fn new(
        world: &'w World,
        slot: u32,
        brain: BrainId,
        agent: &'w Agent,
        board: Blackboard<'w>,
    ) -> Self {
        let (model, program) = (&world.library().0.model, board.program);
        let (authored, now) = (nodes_of(model, brain), agent.now(world.time_micros()));
        let mut view = Self { world, slot, agent, board, model, program, authored, path: Vec::new(), now };
        view.trace_path();
        view
    }

    pub(super) fn stand_in(&self) -> StandIn<'w> {
        self.world.stand_in(self.slot)
    }

    fn trace_path(&mut self) {
        for (strand, cursor) in self.program.cursors(self.agent.cursor, self.board.block) {
            let Some(mut state) = self.state_at(cursor) else { continue };
            let mut next = Some(self.program.op(cursor.op).node);
            // A branch's parallel is the end of an earlier strand's path.
            while let Some(node) = next.filter(|node| *node >= self.program.op(strand.top).node) {
                self.path.push(ActiveNode { node, state, timeout: self.timeout(node), cursor: cursor.op });
                (next, state) = (self.parent(node), NodeState::Inside);
            }
        }
        self.path.sort_unstable_by_key(|active| active.node);
    }

    fn state_at(&self, cursor: Cursor) -> Option<NodeState> {
        let op = self.program.op(cursor.op);
        Some(match cursor.mode {
            Mode::Idle | Mode::Done => return None,
            Mode::Forked => NodeState::Inside,
            Mode::Entering => NodeState::Entering,
            Mode::Running => NodeState::Running,
            Mode::Waiting => NodeState::Waiting(
                matches!(op.kind, OpKind::Wait(_))
                    .then(|| self.seconds_until(self.program.strand(op.strand).wait.get(self.board.block))),
            ),
            Mode::Choosing => NodeState::Choosing,
            Mode::Yielded => NodeState::Yielded,
            Mode::Reported | Mode::Ended | Mode::Released => NodeState::Ended(cursor.succeeded()),
        })
    }

    fn timeout(&self, node: NodeId) -> Option<f64> {
        let (outer, core) = self.program.nodes[node.index()].ops?;
        let deadline = (outer..core).find_map(|op| match self.program.op(op).kind {
            OpKind::Timeout { deadline, .. } => Some(deadline.get(self.board.block)),
            _ => None,
        });
        deadline.filter(|deadline| *deadline != 0).map(|deadline| self.seconds_until(deadline))
    }

    pub(super) fn seconds_until(&self, time: Micros) -> f64 {
        seconds(time.saturating_sub(self.now))
    }

    /// The op of the node's kind, inside its decorators.
    pub(super) fn core(&self, node: NodeId) -> Option<(OpIndex, &'w OpKind)> {
        let (_, core) = self.program.nodes.get(node.index())?.ops?;
        Some((core, &self.program.op(core).kind))
    }

    /// The outermost op of the node's first active child.
    pub(super) fn active_child(&self, node: NodeId) -> Option<OpIndex> {
        let child = self.path.iter().find(|active| self.parent(active.node) == Some(node))?;
        Some(self.program.nodes[child.node.index()].ops?.0)
    }

    /// The nodes that it is in, outermost first, with the branches of a `parallel` one after another.
    pub fn path(&self) -> &[ActiveNode] {
        &self.path
    }

    /// Whether the node is on that path.
    pub fn is_active(&self, node: NodeId) -> bool {
        self.path.binary_search_by_key(&node, |active| active.node).is_ok()
    }

    /// A node's name, or else a few words; nothing for an id that is not its brain's.
    pub fn label(&self, node: NodeId) -> Cow<'w, str> {
        self.authored.get(node.index()).map_or("".into(), |authored| authored.label(self.model))
    }

    /// A node's kind.
    pub fn kind(&self, node: NodeId) -> Option<NodeKind> {
        self.authored.get(node.index()).map(|authored| authored.kind())
    }

    /// A node's parent.
    pub fn parent(&self, node: NodeId) -> Option<NodeId> {
        self.program.nodes.get(node.index())?.parent
    }

    /// The goal for which it awaits a search.
    pub fn searching_for(&self) -> Option<NodeId> {
        let question = self.agent.rare.as_ref()?.planning.pending?.question;
        Some(self.program.domains().nth(question.site as usize)?.goals[question.goal as usize].node)
    }

    /// Every condition of its brain, in the order of their nodes; but for those about a `for_each` variable
    /// that stands for no candidate now.
    pub fn conditions(&self) -> impl Iterator<Item = ConditionAnswer> {
        let mut sites: Vec<(NodeId, &'static str, Option<ConditionIndex>)> = Vec::new();
        for op in &self.program.ops {
            match &op.kind {
                OpKind::Gate(gate) => {
                    sites.extend([(op.node, "if", gate.only_if), (op.node, "while", gate.only_while)]);
                }
                OpKind::Check(condition) => sites.push((op.node, "check", Some(*condition))),
                OpKind::Until(condition) => sites.push((op.node, "until", Some(*condition))),
                OpKind::Goap(domain) => sites.extend(domain.goals.iter().flat_map(|goal| {
                    [(goal.node, "if", goal.only_if), (goal.node, "while", goal.only_while)]
                })),
                _ => {}
            }
        }
        sites.into_iter().filter_map(|(node, keyword, index)| {
            let condition = &self.program.conditions[index? as usize];
            has_its_candidates(&condition.formula.expr, &self.board).then(|| ConditionAnswer {
                node,
                keyword,
                reading: Reading::of(&condition.formula, self.model, &self.board),
                last: condition.answer.last(self.board.block),
                now: condition.formula.expr.truth(&self.board),
            })
        })
    }

    /// Each belief's name, its truth and its definition.
    pub fn beliefs(&self) -> impl Iterator<Item = (&'w str, bool, Reading)> {
        self.model.beliefs.iter().map(|belief| {
            let reading = Reading::of_expr(&belief.text, &belief.body, self.model, &self.board);
            (belief.name.as_str(), belief.body.truth(&self.board), reading)
        })
    }

    /// What the GOAP domain at that node is pursuing, if anything. The plan is read, not made again.
    pub fn pursuit(&self, node: NodeId) -> Option<Pursuit> {
        let (_, OpKind::Goap(domain)) = self.core(node)? else { return None };
        let goal = domain.goal.get(self.board.block).checked_sub(1)? as usize;
        let plan = self.agent.rare.as_ref()?.planning.plans.get(domain.site as usize)?;
        let (rules, mut stand_in) = (&self.model.domains[domain.rules.index()], self.stand_in());
        let needs = plan.steps.get(plan.begun).map_or(&[][..], |step| &rules.actions[*step as usize].needs);
        Some(Pursuit {
            goal: domain.goals[goal].node,
            unmet: stand_in.unmet(&rules.goals[goal].want),
            steps: plan
                .steps
                .iter()
                .map(|step| self.program.op(domain.actions[*step as usize].op).node)
                .collect(),
            begun: plan.begun,
            cost: plan.cost,
            unmet_needs: stand_in.unmet(needs),
        })
    }
}

fn has_its_candidates(expr: &Expr, board: &impl Scope) -> bool {
    match *expr {
        Expr::Item { variable, list, .. } => board.candidate(variable, list).is_some(),
        _ => expr.operands().iter().all(|operand| has_its_candidates(operand, board)),
    }
}
