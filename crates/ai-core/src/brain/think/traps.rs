//! Holds an agent as it is about to enter a node.

use std::ops::Range;

use super::{Blackboard, DEBUG, Event, Flags, Flow, Parked, Request, Thinker, Way};
use crate::brain::kinds::dispatch;
use crate::brain::program::{Cursor, OnEntry, OpIndex};
use crate::model::Formula;
use crate::value::{AgentId, BrainId, NodeId};

/// At which nodes a trap catches an agent. Saves and logs hold its number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(not(feature = "debug"), allow(dead_code, reason = "only a debugger sets traps"))]
pub enum Reach {
    /// Its own, and each inside that.
    #[default]
    Within = 0,
    /// Its own alone.
    Entry = 1,
    /// Any.
    Next = 2,
    /// Any but those inside its own. Meanwhile the agent's other traps reach only their own nodes.
    Beyond = 3,
}

#[cfg(feature = "debug")]
impl Reach {
    pub(crate) fn from_code(code: u8) -> Option<Self> {
        [Self::Within, Self::Entry, Self::Next, Self::Beyond].into_iter().find(|reach| *reach as u8 == code)
    }

    /// Whether it serves one step of one agent, and goes when that agent is next resumed.
    pub fn is_step(self) -> bool {
        matches!(self, Self::Next | Self::Beyond)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Trap {
    pub brain: BrainId,
    /// A node and all inside it.
    pub nodes: Range<NodeId>,
    pub agent: Option<AgentId>,
    pub condition: Option<Formula>,
    pub reach: Reach,
}

impl Trap {
    fn reaches(&self, node: NodeId, is_leaving: bool) -> bool {
        node == self.nodes.start
            || match self.reach {
                Reach::Within => !is_leaving && self.nodes.contains(&node),
                Reach::Entry => false,
                Reach::Next => true,
                Reach::Beyond => !self.nodes.contains(&node),
            }
    }
}

impl Thinker<'_> {
    /// Enters one op only, where the usual way would skip those that do nothing.
    #[cold]
    pub(crate) fn enter_past_traps(&mut self, index: OpIndex) -> Flow<Cursor> {
        let op = self.program.op(index);
        let shows = self.program.shape(index).enters(OnEntry::Shows)
            && dispatch!(&op.kind, kind => kind.would_admit(self, op))?;
        if op.opens_node || shows {
            self.meet_traps(op.node)?;
        }
        self.trace_op(op, Way::Entered);
        let next = self.begin(index).inspect_err(|_| self.untrace_entry(op))?;
        if op.opens_node {
            self.nodes_entered += 1;
            self.leave_traps(op.node);
        }
        Ok(next)
    }

    /// Parks and holds the agent if a trap catches it at the node, unless it has been let go from there.
    pub(crate) fn meet_traps(&mut self, node: NodeId) -> Flow<()> {
        if !DEBUG || self.agent.rare.as_ref().is_some_and(|rare| rare.trapped_at == Some(node)) {
            return Ok(());
        }
        // A trap's condition must not ask for a key, or have the agent watch one.
        let consulted = self.consulted.clone();
        let board = Blackboard { asked: None, ..self.blackboard() };
        let mut own = self.frame.traps.iter().filter(|trap| {
            trap.brain == self.wake_state.brain && trap.agent.is_none_or(|agent| agent == self.id)
        });
        let is_leaving = own.clone().any(|trap| trap.reach == Reach::Beyond);
        let is_caught = own.any(|trap| {
            trap.reaches(node, is_leaving)
                && trap.condition.as_ref().is_none_or(|condition| condition.expr.truth(&board))
        });
        self.consulted = consulted;
        if !is_caught {
            return Ok(());
        }
        self.agent.freeze(Flags::HELD, true, self.frame.time);
        self.agent.rare().trapped_at = Some(node);
        self.request(Request::Timer);
        self.report(Event::Held { node });
        Err(Parked)
    }

    /// After a think that has finished: an agent that was let go may have gone elsewhere, or past no trap at all.
    /// Only a goal is still to be entered then, if something uninterruptible keeps it waiting.
    #[inline(always)]
    pub(crate) fn rearm_traps(&mut self) {
        if DEBUG
            && let Some(node) = self.agent.rare.as_ref().and_then(|rare| rare.trapped_at)
            && (self.program.ops_of(node).is_some() || !self.is_shielded(0, 0))
        {
            self.leave_traps(node);
        }
    }

    /// Once the node is entered, its traps are armed again.
    pub(crate) fn leave_traps(&mut self, node: NodeId) {
        if let Some(rare) = &mut self.agent.rare {
            rare.trapped_at.take_if(|trapped_at| *trapped_at == node);
        }
    }
}
