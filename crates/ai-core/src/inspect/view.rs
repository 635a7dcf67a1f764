//! One agent as it stands: where its cursors are, what its conditions last said, and its plans.

use std::borrow::Cow;

use super::questions::Missing;
use super::reading::{Reading, unless_missing};
use super::stand_in::StandIn;
use crate::brain::{Agent, Blackboard, Cursor, Layer, Mode, Op, OpIndex, Program, Purpose, Rests};
use crate::check::Description;
use crate::expr::{Expr, Scope};
use crate::model::{Model, Node, NodeKind};
use crate::value::{AgentId, BrainId, Micros, NodeId, is_endless, seconds};
use crate::world::{World, WorldError};

/// A read-only look at one agent, from [`World::inspect`].
pub struct AgentView<'w> {
    pub(super) world: &'w World,
    pub(super) slot: u32,
    pub(super) agent: &'w Agent,
    pub(super) board: Blackboard<'w>,

    pub(super) model: &'w Model,
    pub(super) program: &'w Program,
    brain: BrainId,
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
    /// A `wait` with that many seconds left, which are infinite if it is `forever`; or an `until`.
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
    /// What it would say now, unless it lacks the answer to a question.
    pub now: Result<bool, Missing>,
}

impl std::fmt::Debug for AgentView<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("AgentView").field("path", &self.path).finish_non_exhaustive()
    }
}

impl World {
    /// A read-only look inside an agent.
    #[doc(hidden)]
    pub fn inspect(&self, agent: AgentId) -> Result<AgentView<'_>, WorldError> {
        let (slot, model) = (self.agents.find(agent)?, &self.library.0.model);
        let (agent, brain, board) = (&self.agents[slot], self.agents.brain(slot), self.blackboard(slot));
        let (program, now) = (board.program, agent.now(self.time));
        let mut view =
            AgentView { world: self, slot, agent, board, model, program, brain, path: Vec::new(), now };
        view.trace_path();
        Ok(view)
    }
}

impl<'w> AgentView<'w> {
    /// Whether its brain reads or writes the key.
    pub fn uses(&self, key: crate::value::KeyId) -> bool {
        self.world.library.0.used_keys(self.brain).binary_search(&key).is_ok()
    }

    pub(super) fn stand_in(&self) -> StandIn<'w> {
        StandIn::new(self.world, self.slot)
    }

    fn trace_path(&mut self) {
        for cursor in self.program.cursors(self.agent.cursor, self.board.block) {
            let Some(mut state) = self.state_at(cursor) else { continue };
            let op = self.program.op(cursor.op);
            let (strand, mut next) = (self.program.strand(op.strand), Some(op.node));
            // A branch's parallel is the end of an earlier strand's path.
            while let Some(node) = next.filter(|node| *node >= self.program.op(strand.top).node) {
                self.path.push(ActiveNode { node, state, timeout: self.timeout(node), cursor: cursor.op });
                (next, state) = (self.parent(node), NodeState::Inside);
            }
        }
        self.path.sort_unstable_by_key(|active| active.node);
    }

    fn state_at(&self, cursor: Cursor) -> Option<NodeState> {
        Some(match cursor.mode {
            Mode::Idle | Mode::Done => return None,
            Mode::Forked => NodeState::Inside,
            Mode::Entering => NodeState::Entering,
            Mode::Running => NodeState::Running,
            Mode::Waiting => match self.program.shape(cursor.op).rests {
                Rests::Waiting(Some(until)) => {
                    NodeState::Waiting(Some(time_left(until.get(self.board.block), self.now)))
                }
                _ => NodeState::Waiting(None),
            },
            Mode::Choosing => NodeState::Choosing,
            Mode::Yielded => NodeState::Yielded,
            Mode::Reported | Mode::Ended | Mode::Released => NodeState::Ended(cursor.succeeded()),
        })
    }

    fn timeout(&self, node: NodeId) -> Option<f64> {
        let deadline =
            self.program.slots.store(node, Purpose::TimeoutExpires)?.read(self.program, self.board.block);
        (deadline != 0).then(|| self.seconds_until(deadline))
    }

    pub(super) fn seconds_until(&self, time: Micros) -> f64 {
        seconds(time.saturating_sub(self.now))
    }

    pub(super) fn node(&self, node: NodeId) -> Option<&'w Node> {
        self.model.nodes(self.brain).get(node.index())
    }

    /// The outermost op of the node's first active child.
    pub(super) fn active_child(&self, node: NodeId) -> Option<OpIndex> {
        let child = self.path.iter().find(|active| self.parent(active.node) == Some(node))?;
        Some(self.program.ops_of(child.node)?.0)
    }

    /// The nodes that it is in, outermost first, with the branches of a `parallel` one after another.
    pub fn path(&self) -> &[ActiveNode] {
        &self.path
    }

    /// The nodes that it has a [`Passage`](crate::brain::Passage) into, and none yet out of. They are in no order.
    pub fn entered_nodes(&self) -> impl Iterator<Item = NodeId> {
        let (program, cursors) = (self.program, self.program.cursors(self.agent.cursor, self.board.block));
        let cursors = cursors.filter(|cursor| cursor.mode != Mode::Idle);
        cursors.flat_map(move |cursor| {
            let strand = program.op(cursor.op).strand;
            let ops = program.outwards(cursor.op).take_while(move |op| op.strand == strand);
            let is_entered = move |op: &&Op| {
                let is_leaving =
                    op.index == cursor.op && matches!(cursor.mode, Mode::Reported | Mode::Released);
                op.layer == Layer::Kind && (is_leaving || program.is_active(op.index, cursor))
            };
            ops.filter(is_entered).map(|op| op.node)
        })
    }

    /// Whether the node is on that path.
    pub fn is_active(&self, node: NodeId) -> bool {
        self.path.binary_search_by_key(&node, |active| active.node).is_ok()
    }

    /// A node's name, or else a few words; nothing for an id that is not its brain's.
    pub fn label(&self, node: NodeId) -> Cow<'w, str> {
        self.node(node).map_or("".into(), |node| Description::label(self.model, self.brain, node))
    }

    /// A node's kind.
    pub fn kind(&self, node: NodeId) -> Option<NodeKind> {
        Some(self.node(node)?.data.kind())
    }

    /// A node's parent.
    pub fn parent(&self, node: NodeId) -> Option<NodeId> {
        self.node(node)?.parent
    }

    /// Every condition of its brain, in the order of their nodes; but for those about a `for_each` variable or a name
    /// of a `let` that stands for nothing now.
    pub fn conditions(&self) -> Vec<ConditionAnswer> {
        let mut stand_in = self.stand_in();
        let thinker = stand_in.thinker();
        let board = thinker.blackboard();
        let conditions = self.program.conditions.iter().filter(|it| self.is_bound(&it.formula.expr));
        let answers = conditions.map(|condition| ConditionAnswer {
            node: condition.node,
            keyword: condition.keyword,
            reading: Reading::of(&condition.formula, self.model, &board),
            last: condition.answer.last(self.board.block),
            now: truth(&condition.formula.expr, &board),
        });
        answers.collect()
    }

    /// Each belief's name, its truth unless it lacks the answer to a question, and its definition. One is left out
    /// if it has a `since` that the agent's brain does not keep.
    pub fn beliefs(&self) -> Vec<(&'w str, Result<bool, Missing>, Reading)> {
        let mut stand_in = self.stand_in();
        let thinker = stand_in.thinker();
        let board = thinker.blackboard();
        let beliefs = self.model.beliefs.iter().filter(|belief| self.is_bound(&belief.body)).map(|belief| {
            let reading = Reading::of_expr(&belief.text, &belief.body, self.model, &board);
            (belief.name.as_str(), truth(&belief.body, &board), reading)
        });
        beliefs.collect()
    }

    /// The names of the keys that a `since` follows, in its brain or in one that is set aside.
    pub fn followed_keys(&self) -> impl Iterator<Item = &'w str> {
        let (library, model) = (&self.world.library.0, self.model);
        let aside =
            self.agent.rare.as_ref().and_then(|rare| Some(library.program(rare.suspended.as_ref()?.brain)));
        let followed = aside.into_iter().chain([self.program]).flat_map(|program| &program.followed);
        followed.map(|followed| model.keys[followed.key.index()].name.as_str())
    }

    fn is_bound(&self, expr: &Expr) -> bool {
        let program = self.program;
        match expr {
            Expr::Item { variable, list, .. } => self.board.candidate(*variable, *list).is_some(),
            Expr::Spot(points) => {
                self.is_active(program.op(program.variables[points.variable.index()].op).node)
            }
            Expr::Since(key) => program.followed_key(*key).is_some(),
            Expr::Let(name) => self.active_lets().any(|(_, bound, _)| bound.id == name.id),
            _ => expr.operands().iter().all(|operand| self.is_bound(operand)),
        }
    }
}

/// The seconds until then, for a time that can be `forever`.
pub(super) fn time_left(until: Micros, now: Micros) -> f64 {
    let left = until.saturating_sub(now);
    if is_endless(left) { f64::INFINITY } else { seconds(left) }
}

fn truth(expr: &Expr, board: &Blackboard<'_>) -> Result<bool, Missing> {
    let (truth, missing) = unless_missing(board, || expr.truth(board));
    missing.map_or(Ok(truth), Err)
}
