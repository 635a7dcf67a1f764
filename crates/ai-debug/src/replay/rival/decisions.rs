//! Compares the two worlds by their commands. An edit can renumber nodes and tickets without changing a decision.

use std::collections::{BTreeMap, HashMap};

use ai_core::{AgentId, Command, CommandKind, Commands, Library, Ticket, Value, World};

use super::Parting;
use crate::replay::divergence::NOTHING;
use crate::snapshot::call_text;

#[derive(Default)]
pub(super) struct Decisions {
    /// The recorded world's, and the rival's.
    commands: [Commands; 2],
    /// The rival's ticket, for each recorded one that differs.
    tickets: HashMap<Ticket, Ticket>,
    /// The slow stops that the rival awaits, each with its recorded ticket and its action's name.
    stopping: Vec<(AgentId, Ticket, String)>,
}

impl Decisions {
    pub fn own_ticket(&self, recorded: Ticket) -> Ticket {
        self.tickets.get(&recorded).copied().unwrap_or(recorded)
    }

    pub fn forget(&mut self, recorded: Ticket) {
        self.tickets.remove(&recorded);
    }

    /// Takes and compares what the worlds have issued since the last call.
    pub fn compare(&mut self, recorded: &mut World, rival: &mut World) -> Result<(), Parting> {
        let mut commands = std::mem::take(&mut self.commands);
        recorded.take_commands(&mut commands[0]);
        rival.take_commands(&mut commands[1]);
        let [theirs, ours] = commands.each_ref().map(|commands| {
            let mut by_agent = Vec::from_iter(commands);
            by_agent.sort_by_key(Command::agent);
            by_agent
        });
        let libraries = [recorded.library(), rival.library()];
        let agreed = (theirs.iter().zip(&ours))
            .take_while(|&(theirs, ours)| {
                is_same_decision([theirs, ours], libraries) && self.pair(theirs, ours, rival)
            })
            .count();
        if let Some(agent) = [&theirs, &ours].iter().filter_map(|side| Some(side.get(agreed)?.agent())).min()
        {
            let texts = [describe(&theirs, agent, libraries[0]), describe(&ours, agent, libraries[1])];
            return Err(Parting::Differs(agent, texts));
        }
        self.commands = commands;
        self.review_stops(recorded, rival)
    }

    /// Returns whether the two are about the same run of their action, of which a `parallel` may have several.
    fn pair(&mut self, theirs: &Command<'_>, ours: &Command<'_>, rival: &World) -> bool {
        if theirs.kind() == CommandKind::Start && theirs.ticket() != ours.ticket() {
            self.tickets.insert(theirs.ticket(), ours.ticket());
        }
        let is_same_run = self.own_ticket(theirs.ticket()) == ours.ticket();
        if let CommandKind::Stop(_) = ours.kind() {
            if rival.awaits_stop(ours.agent(), ours.ticket()) {
                let action = rival.library().action_name(ours.action()).to_owned();
                self.stopping.push((ours.agent(), theirs.ticket(), action));
            } else {
                self.forget(theirs.ticket());
            }
        }
        is_same_run
    }

    /// An acknowledgement is recorded only while the recorded world awaits it.
    fn review_stops(&mut self, recorded: &World, rival: &World) -> Result<(), Parting> {
        for (agent, ticket, action) in std::mem::take(&mut self.stopping) {
            if !rival.awaits_stop(agent, self.own_ticket(ticket)) {
                self.forget(ticket);
            } else if recorded.awaits_stop(agent, ticket) {
                self.stopping.push((agent, ticket, action));
            } else {
                let reason =
                    format!("these assets wait for `{action}` to stop, and the log does not say when it did");
                return Parting::cannot_tell(agent, reason);
            }
        }
        Ok(())
    }
}

/// A Stop is the same decision whatever its reason.
fn is_same_decision(commands: [&Command<'_>; 2], libraries: [&Library; 2]) -> bool {
    let [theirs, ours] =
        commands.map(|command| (command.agent(), std::mem::discriminant(&command.kind()), command.action()));
    theirs == ours && arguments(commands[0], libraries[0]) == arguments(commands[1], libraries[1])
}

/// A value as two libraries can compare it.
#[derive(PartialEq)]
pub(super) enum Argument<'a> {
    Named(&'a str),
    Plain(Value),
}

impl<'a> Argument<'a> {
    pub fn new(value: Value, enum_values: &'a [String]) -> Self {
        let name = if let Value::Enum(index) = value { enum_values.get(index as usize) } else { None };
        name.map_or(Self::Plain(value), |name| Self::Named(name))
    }
}

/// By name.
fn arguments<'a>(command: &Command<'_>, library: &'a Library) -> BTreeMap<&'a str, Argument<'a>> {
    let Some(action) = library.action_info(command.action()) else { return BTreeMap::new() };
    let all = action.parameters().zip(command.arguments()).enumerate();
    let all =
        all.map(|(place, ((name, _), value))| (name, Argument::new(*value, action.parameter_values(place))));
    all.filter(|(name, _)| !name.is_empty()).collect()
}

fn describe(commands: &[Command<'_>], agent: AgentId, library: &Library) -> String {
    let texts = commands.iter().filter(|command| command.agent() == agent).map(|command| {
        let call = || call_text(library, command.action(), command.arguments());
        match command.kind() {
            CommandKind::Start => format!("start {}", call()),
            CommandKind::Update => format!("update {}", call()),
            CommandKind::Stop(reason) => format!("stop {} ({reason})", library.action_name(command.action())),
        }
    });
    texts.reduce(|all, next| all + ", " + &next).unwrap_or_else(|| NOTHING.to_owned())
}
