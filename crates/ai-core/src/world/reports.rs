//! What the host says of the actions that it was given.

use super::{Input, World, WorldError};
use crate::brain::{Mode, Rests};
use crate::value::{ActionId, AgentId, NodeId, Ticket, Value};

/// How an action ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// It did what it was for.
    Success,
    /// It could not.
    Failure,
}

/// An action that has been started, and has been neither finished nor stopped.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RunningAction {
    /// That of its Start.
    pub ticket: Ticket,
    /// Which action.
    pub action: ActionId,
    /// The `do` that started it.
    pub node: NodeId,
    /// Those of its Start, or of its last Update.
    pub arguments: Vec<Value>,
}

impl World {
    /// Reports how an action ended. The agent goes on in the next step or settle.
    ///
    /// Returns whether the action was still running. A stale ticket is harmless; that of a slow stop
    /// acknowledges it.
    #[inline(always)]
    pub fn finish(&mut self, ticket: Ticket, outcome: Outcome) -> bool {
        let Some(agent) = self.agents.slots.get_mut(ticket.slot as usize) else { return false };
        if agent.cursor.mode == Mode::Running && agent.cursor.detail == ticket.count {
            agent.cursor = Mode::Reported.with(agent.cursor.op, outcome == Outcome::Success);
        } else if !self.finish_in_branch(ticket, outcome) {
            self.acknowledge_stop(ticket);
            return false;
        }
        self.schedule.reported.insert(ticket.slot);
        if self.journal.is_on() {
            self.journal_finish(ticket, outcome);
        }
        true
    }

    /// Out of line, so that `finish` stays small in the host's loop.
    #[inline(never)]
    fn journal_finish(&mut self, ticket: Ticket, outcome: Outcome) {
        self.journal.inputs(std::iter::once_with(|| Input::Finish { ticket, outcome }));
    }

    fn finish_in_branch(&mut self, ticket: Ticket, outcome: Outcome) -> bool {
        let program = self.library.0.program(self.agents.brain(ticket.slot));
        if self.agents[ticket.slot].cursor.mode != Mode::Forked {
            return false;
        }
        let block = self.agents.block_mut(ticket.slot);
        for strand in &program.strands[1..] {
            let cursor = strand.cursor.get(block);
            if cursor.mode == Mode::Running && cursor.detail == ticket.count {
                strand.cursor.set(block, Mode::Reported.with(cursor.op, outcome == Outcome::Success));
                return true;
            }
        }
        false
    }

    /// Says that an action with a `slow_stop` has now stopped, so that its successor may start.
    ///
    /// Returns whether that was still awaited. Any other ticket is harmless.
    pub fn acknowledge_stop(&mut self, ticket: Ticket) -> bool {
        let rare = self.agents.slots.get_mut(ticket.slot as usize).and_then(|agent| agent.rare.as_mut());
        let Some(stopping) = rare.map(|rare| &mut rare.stopping) else { return false };
        let Some(place) = stopping.iter().position(|stop| stop.serial == ticket.count) else { return false };
        stopping.remove(place);
        self.journal.input(|| Input::AcknowledgeStop { ticket });
        self.schedule.reported.insert(ticket.slot);
        self.release_claims(ticket.slot);
        self.publish_claims();
        true
    }

    /// The agent's running actions: one at most, but for the branches of a `parallel`.
    pub fn running_actions(&self, agent: AgentId) -> Result<Vec<RunningAction>, WorldError> {
        let slot = self.agents.find(agent)?;
        let (program, block) = (self.program(slot), self.agents.block(slot));
        let running = program.cursors(self.agents[slot].cursor, block).filter_map(|cursor| {
            let call = program.call_at(cursor.op).filter(|_| cursor.mode == Mode::Running)?;
            let (ticket, node) = (Ticket { slot, count: cursor.detail }, program.op(cursor.op).node);
            let arguments = call.arguments.iter().map(|(_, sent)| sent.get(block)).collect();
            Some(RunningAction { ticket, action: call.action, node, arguments })
        });
        Ok(running.collect())
    }

    /// The `until`s that are waiting.
    pub(crate) fn unmet(&self, slot: u32) -> Vec<NodeId> {
        let program = self.program(slot);
        let cursors = program.cursors(self.agents[slot].cursor, self.agents.block(slot));
        let is_until = |op| program.shape(op).rests == Rests::Waiting(None);
        cursors
            .filter(|it| it.mode == Mode::Waiting && is_until(it.op))
            .map(|it| program.op(it.op).node)
            .collect()
    }

    /// The actions whose end the agent has yet to take up.
    pub(crate) fn unended(&self, slot: u32) -> Vec<(NodeId, ActionId)> {
        let program = self.program(slot);
        let cursors = program.cursors(self.agents[slot].cursor, self.agents.block(slot));
        let acting = cursors.filter(|cursor| matches!(cursor.mode, Mode::Running | Mode::Reported));
        acting
            .filter_map(|cursor| Some((program.op(cursor.op).node, program.call_at(cursor.op)?.action)))
            .collect()
    }
}
