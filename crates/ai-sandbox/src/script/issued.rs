use std::fmt;

use ai_core::{ActionInfo, CommandKind, Library, Value};

use super::values::{self, Pattern};

/// A command that the scripted host was given. It displays as a line of `expect`: `10 stop patrol`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Issued {
    /// From 0.
    pub tick: u64,
    /// The name of its agent, if the script has `agents`.
    pub agent: Option<String>,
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

    /// As a line of `expect` that gives every argument: `0 start walk(to=[1, 0, 5])`.
    pub fn with_arguments(&self, library: &Library) -> String {
        let all = self.arguments.iter().copied().enumerate().collect();
        let arguments = self.declaration(library).map(|action| spell_arguments(action, &all));
        format!("{self}{}", arguments.unwrap_or_default())
    }

    /// Its action, in the script's library.
    pub fn declaration<'a>(&self, library: &'a Library) -> Option<ActionInfo<'a>> {
        library.action_info(library.action(&self.action).ok()?)
    }
}

impl fmt::Display for Issued {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&head(self.tick, self.agent.as_deref(), self.verb(), &self.action))
    }
}

/// A line of `expect`, up to its arguments.
pub(super) fn head(tick: u64, agent: Option<&str>, verb: &str, action: &str) -> String {
    match agent {
        Some(agent) => format!("{tick} {agent} {verb} {action}"),
        None => format!("{tick} {verb} {action}"),
    }
}

/// The rest of the line, which is nothing if there are no arguments.
pub(super) fn spell_arguments(action: ActionInfo, arguments: &Pattern) -> String {
    let spell = |&(place, value)| {
        let (name, _) = action.parameters().nth(place)?;
        Some(format!("{name}={}", values::spell(value, action.parameter_values(place))))
    };
    let spelt: Vec<String> = arguments.iter().filter_map(spell).collect();
    if spelt.is_empty() { String::new() } else { format!("({})", spelt.join(", ")) }
}
