use ai_core::AgentId;
use ai_core::inspect::BrainOutline;

use super::message::{
    AgentPosition, AreaQuery, DebugMessage, DebugReply, FindingQuery, Page, RecordPage, RecordQuery,
    RosterQuery, WorldStatus,
};
use crate::{
    AgentSnapshot, AgentSummary, Breakpoint, BreakpointId, Breakpoints, DebugDraw, DebugError,
    DebugErrorKind, FindingReport, GameplayDebugger, LogPiece, LogQuery,
};

/// Asks, and takes the one kind of reply that answers.
macro_rules! expect {
    ($origin:ident, $message:expr, $reply:ident) => {
        match $origin.ask(&$message)? {
            DebugReply::$reply(answer) => Ok(answer),
            _ => Err(DebugError::new(DebugErrorKind::Malformed, "the reply is to some other request")),
        }
    };
}

/// Where a debugger's pictures come from: a [`LocalOrigin`](crate::LocalOrigin), a
/// [`DebugClient`](crate::DebugClient) or a [`ChannelOrigin`](crate::ChannelOrigin). All give the same answers.
pub trait DebugOrigin {
    /// Answers any request. The other methods are this one with types.
    fn ask(&mut self, message: &DebugMessage) -> Result<DebugReply, DebugError>;

    /// Which world it is, and where that has got to.
    fn status(&mut self) -> Result<WorldStatus, DebugError> {
        expect!(self, DebugMessage::Status, Status)
    }

    /// A page of agents.
    fn roster(&mut self, query: &RosterQuery) -> Result<Page<AgentSummary>, DebugError> {
        expect!(self, DebugMessage::Roster(query.clone()), Roster)
    }

    /// Where the agents that have a pose are.
    fn positions(&mut self, query: AreaQuery) -> Result<Page<AgentPosition>, DebugError> {
        expect!(self, DebugMessage::Positions(query), Positions)
    }

    /// A brain's outline.
    fn outline(&mut self, brain: &str) -> Result<BrainOutline, DebugError> {
        expect!(self, DebugMessage::Outline { brain: brain.to_owned() }, Outline)
    }

    /// An agent's rows.
    fn snapshot(&mut self, agent: AgentId) -> Result<AgentSnapshot, DebugError> {
        expect!(self, DebugMessage::Snapshot { agent }, Snapshot)
    }

    /// The overlay's lists, for at most 256 agents.
    fn draw(&mut self, view: &GameplayDebugger) -> Result<DebugDraw, DebugError> {
        expect!(self, DebugMessage::Draw(*view), Draw)
    }

    /// Decision records since a tick.
    fn records(&mut self, query: RecordQuery) -> Result<RecordPage, DebugError> {
        expect!(self, DebugMessage::Records(query), Records)
    }

    /// A page of findings.
    fn findings(&mut self, query: FindingQuery) -> Result<Page<FindingReport>, DebugError> {
        expect!(self, DebugMessage::Findings(query), Findings)
    }

    /// A piece of the log that a [`Debugger`](crate::Debugger) makes while somebody asks for it.
    fn log(&mut self, query: LogQuery) -> Result<LogPiece, DebugError> {
        expect!(self, DebugMessage::Log(query), Log)
    }

    /// The breakpoints, and whom they hold.
    fn breakpoints(&mut self) -> Result<Breakpoints, DebugError> {
        expect!(self, DebugMessage::Breakpoints, Breakpoints)
    }

    /// Sets a breakpoint and gives its id. It needs control.
    fn set_breakpoint(&mut self, breakpoint: &Breakpoint) -> Result<BreakpointId, DebugError> {
        expect!(self, DebugMessage::SetBreakpoint(breakpoint.clone()), BreakpointSet)
    }

    /// Takes a breakpoint away. The agents that it holds stay held. It needs control.
    fn clear_breakpoint(&mut self, id: BreakpointId) -> Result<(), DebugError> {
        expect!(self, DebugMessage::ClearBreakpoint { id }, Done)
    }

    /// Lets one held agent go on, or with `None` all of them. It needs control.
    fn resume(&mut self, agent: Option<AgentId>) -> Result<(), DebugError> {
        expect!(self, DebugMessage::Resume { agent }, Done)
    }

    /// Lets an agent go on, if it is held, and holds it at the next node that it enters; or with `leaving`, at the next
    /// that is not inside that node of its outline. It needs control.
    fn step(&mut self, agent: AgentId, leaving: Option<u32>) -> Result<(), DebugError> {
        expect!(self, DebugMessage::Step { agent, leaving }, Done)
    }

    /// Writes a key, from text such as a Data row shows: `true`, `2.5`, `alert`, `[1, 0, 2]` or `unset`.
    /// It needs control. A key that the agent's senses write is refused.
    fn write_key(&mut self, agent: AgentId, key: &str, value: &str) -> Result<(), DebugError> {
        expect!(self, DebugMessage::WriteKey { agent, key: key.to_owned(), value: value.to_owned() }, Done)
    }
}
