use std::fmt;

use ai_core::{CommandKind, Value};

/// A command that the scripted host was given. It displays as a line of `expect`: `10 stop patrol`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Issued {
    /// From 0.
    pub tick: u64,
    /// Start, Update or Stop.
    pub kind: CommandKind,
    /// The action's name.
    pub action: String,
    /// One for each of the action's parameters. A Stop has none.
    pub arguments: Vec<Value>,
}

impl Issued {
    /// `start`, `update` or `stop`.
    pub fn verb(&self) -> &'static str {
        match self.kind {
            CommandKind::Start => "start",
            CommandKind::Update => "update",
            CommandKind::Stop(_) => "stop",
        }
    }
}

impl fmt::Display for Issued {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {} {}", self.tick, self.verb(), self.action)
    }
}
