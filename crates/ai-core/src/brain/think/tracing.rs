//! Notes each node that a think enters and leaves, for tools that replay or explore. No game turns it on.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{DEBUG, StopReason, Thinker};
use crate::brain::program::{After, Cursor, Layer, Mode, NO_OP, Op, OpIndex};
use crate::expr::Expr;
use crate::value::{AgentId, BrainId, KeyId, NodeId};

/// An agent's way into or out of a node's kind, which is inside all of the node's decorators.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the fields' types say what they are")]
pub struct Passage {
    pub agent: AgentId,
    pub brain: BrainId,
    pub node: NodeId,
    pub way: Way,
}

/// Which way a [`Passage`] goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    /// In.
    Entered,
    /// A goal was given a plan. Nothing else is noted of a goal.
    Planned,
    /// A GOAP action that has just succeeded has missed, or was its plan's last and has left the goal unmet.
    Undelivered,
    /// Out, by itself: in success, or not.
    Ended(bool),
    /// Out, by an abort.
    Stopped(StopReason),
}

/// What has been noted since it was last taken. Each agent's passages are in order.
#[derive(Debug, Default)]
pub(crate) struct Trace {
    pub passages: Vec<Passage>,
    pub experiment: Option<Experiment>,
}

/// What is noted and decided besides, for one agent that is being explored.
#[derive(Debug, Default)]
pub(crate) struct Experiment {
    /// In order, with repeats.
    pub reads: Vec<KeyId>,
    /// Each condition that was tested, by the address of its expression, and its answer.
    pub tests: Vec<(usize, bool)>,
    /// If it is there, these stand for the next draws, and zero for those after; and every failure counts as the
    /// last of a long row.
    pub rigged_draws: Option<Vec<f64>>,
    pub draws: usize,
}

#[derive(Debug, Default)]
pub(crate) struct Tracer(Mutex<Trace>);

impl Tracer {
    pub(crate) fn lock(&self) -> MutexGuard<'_, Trace> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[cold]
    fn experiment<T>(&self, act: impl FnOnce(&mut Experiment) -> T) -> Option<T> {
        self.lock().experiment.as_mut().map(act)
    }
}

impl<'a> Thinker<'a> {
    #[inline(always)]
    fn tracer(&self) -> Option<&'a Tracer> {
        self.frame.tracer.filter(|_| DEBUG)
    }

    /// Ends an op that has nothing to clean up, and says where the cursor goes.
    #[inline(always)]
    pub(crate) fn exit(&self, op: &Op, success: bool) -> Cursor {
        self.exit_as(op, success, Way::Ended(success))
    }

    /// The same, for one that ends in another `way` than its result says.
    #[inline(always)]
    pub(crate) fn exit_as(&self, op: &Op, success: bool, way: Way) -> Cursor {
        if self.tracer().is_some() {
            self.trace_exit(op, success, way);
        }
        op.exit(success)
    }

    /// Follows the result through the ancestors that the cursor skips.
    #[cold]
    fn trace_exit(&self, op: &Op, mut success: bool, mut way: Way) {
        let next = op.exit(success);
        for op in self.program.outwards(op.index) {
            self.trace_op(op, way);
            let goes_on_here = match next.mode {
                Mode::Ended | Mode::Done => next.op == op.index,
                _ => self.program.contains(op.parent, next.op),
            };
            if goes_on_here {
                return;
            }
            if let Some(After::Ends(result)) =
                self.program.shape(op.parent).inside.map(|inside| inside.results[usize::from(success)])
            {
                success = result;
            }
            way = Way::Ended(success);
        }
    }

    /// What was active from that cursor up to `top` has been stopped.
    #[inline(always)]
    pub(crate) fn trace_stop(&self, cursor: Cursor, top: OpIndex, reason: StopReason) {
        if self.tracer().is_some() {
            self.trace_each_stop(cursor, top, reason);
        }
    }

    #[cold]
    fn trace_each_stop(&self, cursor: Cursor, top: OpIndex, reason: StopReason) {
        let strand = self.program.op(cursor.op).strand;
        let is_stopped = |op: &&Op| op.strand == strand && (top == NO_OP || op.index > top);
        for op in self.program.outwards(cursor.op).take_while(is_stopped) {
            if matches!(cursor.mode, Mode::Reported | Mode::Released) && op.index == cursor.op {
                self.trace_op(op, Way::Ended(cursor.succeeded()));
            } else if self.program.is_active(op.index, cursor) {
                self.trace_op(op, Way::Stopped(reason));
            }
        }
    }

    pub(crate) fn trace_op(&self, op: &Op, way: Way) {
        if op.layer == Layer::Kind {
            self.trace(op.node, way);
        }
    }

    pub(crate) fn trace(&self, node: NodeId, way: Way) {
        if let Some(tracer) = self.tracer() {
            tracer.lock().passages.push(Passage { agent: self.id, brain: self.wake_state.brain, node, way });
        }
    }

    /// Takes back the note of entering the op, since the move has parked and will be made again.
    pub(super) fn untrace_entry(&self, op: &Op) {
        if let Some(tracer) = self.tracer().filter(|_| op.layer == Layer::Kind) {
            let passages = &mut tracer.lock().passages;
            passages.iter().rposition(|passage| passage.agent == self.id).map(|last| passages.remove(last));
        }
    }

    #[inline(always)]
    pub(super) fn trace_read(&self, key: KeyId) {
        if let Some(tracer) = self.tracer() {
            tracer.experiment(|experiment| experiment.reads.push(key));
        }
    }

    #[inline(always)]
    pub(super) fn trace_test(&self, condition: &Expr, holds: bool) {
        if let Some(tracer) = self.tracer() {
            tracer.experiment(|it| it.tests.push((std::ptr::from_ref(condition).addr(), holds)));
        }
    }

    pub(super) fn rigged_draw(&self) -> Option<f64> {
        self.tracer()?.experiment(|Experiment { rigged_draws, draws, .. }| {
            *draws += 1;
            Some(rigged_draws.as_ref()?.get(*draws - 1).copied().unwrap_or(0.0))
        })?
    }

    pub(super) fn is_rigged(&self) -> bool {
        self.tracer().and_then(|tracer| tracer.experiment(|it| it.rigged_draws.is_some())) == Some(true)
    }
}
