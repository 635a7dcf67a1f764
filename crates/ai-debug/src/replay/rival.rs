//! A world under other assets, which is told what the recorded one is told until it decides otherwise.
//!
//! An edit can renumber nodes, tickets and queries without changing a decision. So the two worlds are
//! compared by their commands, and each reply is readdressed.

use std::collections::HashMap;

use ai_core::internal::Input;
use ai_core::{
    AgentId, AskId, Command, CommandKind, Commands, EntityId, KeyId, Library, Queries, SightId, Ticket, World,
};

use super::divergence::{NOTHING, snapshot};
use super::playback::Playback;
use super::{Divergence, ReplayError};
use crate::agent_ref;
use crate::snapshot::call_text;

pub(super) struct Rival {
    world: World,
    commands: Commands,
    queries: Queries,
    /// Its own ticket, for each recorded one that differs.
    tickets: HashMap<Ticket, Ticket>,
    /// What each recorded query was about.
    asked: HashMap<AskId, (AgentId, KeyId)>,
    looked: HashMap<SightId, (AgentId, EntityId)>,
    /// Its own open lines of sight.
    looking: HashMap<(AgentId, EntityId), SightId>,
}

impl Rival {
    /// Takes the commands that the recorded world had issued already, which are no decision of its own.
    pub fn beside(recorded: &mut Playback, library: Library) -> Result<Self, ReplayError> {
        recorded.world.take_commands(&mut recorded.commands);
        let (world, _) = World::from_save(library, &recorded.world.save()).map_err(ReplayError::Keyframe)?;
        let (commands, queries, tickets, asked, looked, looking) = Default::default();
        Ok(Self { world, commands, queries, tickets, asked, looked, looking })
    }

    pub fn apply(&mut self, input: &Input) {
        let readdressed = match *input {
            // These assets stand in for every version of the recorded ones.
            Input::Reload { .. } => return,
            Input::Restore { .. } => {
                self.tickets.clear();
                self.asked.clear();
                self.looked.clear();
                None
            }
            Input::Finish { ticket, outcome } => {
                self.tickets.remove(&ticket).map(|ticket| Input::Finish { ticket, outcome })
            }
            Input::AcknowledgeStop { ticket } => {
                self.tickets.remove(&ticket).map(|ticket| Input::AcknowledgeStop { ticket })
            }
            Input::Answer { query, value } => {
                self.asked.remove(&query).map(|(agent, key)| Input::Set { owner: agent.into(), key, value })
            }
            Input::AnswerSight { query, is_clear } => {
                match self.looked.remove(&query).map(|pair| self.looking.remove(&pair)) {
                    Some(None) => return,
                    own => own.flatten().map(|query| Input::AnswerSight { query, is_clear }),
                }
            }
            _ => None,
        };
        // A write to a key that these assets lack is refused, and rightly has no effect.
        let _ = self.world.apply(readdressed.as_ref().unwrap_or(input));
    }

    /// Compares what the two worlds issued in the last beat.
    pub fn compare(&mut self, recorded: &Playback) -> Result<(), ReplayError> {
        self.world.take_commands(&mut self.commands);
        self.world.take_queries(&mut self.queries);
        self.asked.extend(recorded.queries.keys().iter().map(|query| (query.id, (query.agent, query.key))));
        self.looked
            .extend(recorded.queries.sights().iter().map(|query| (query.id, (query.agent, query.target))));
        self.looking
            .extend(self.queries.sights().iter().map(|query| ((query.agent, query.target), query.id)));

        let [theirs, ours] = [&recorded.commands, &self.commands].map(|commands| {
            let mut by_agent = Vec::from_iter(commands);
            by_agent.sort_by_key(Command::agent);
            by_agent
        });
        let agreed =
            theirs.iter().zip(&ours).take_while(|(theirs, ours)| is_same_decision(theirs, ours)).count();
        if let Some(agent) = [&theirs, &ours].iter().filter_map(|side| Some(side.get(agreed)?.agent())).min()
        {
            let texts = [
                describe(&theirs, agent, recorded.world.library()),
                describe(&ours, agent, self.world.library()),
            ];
            let mut divergence =
                Divergence::of_agent(recorded.clock.now(), agent_ref(agent), texts, &self.world);
            divergence.recorded_snapshot = snapshot(&recorded.world, agent_ref(agent));
            return Err(ReplayError::Diverged(divergence));
        }
        for (theirs, ours) in
            theirs.iter().zip(&ours).filter(|(theirs, ours)| theirs.ticket() != ours.ticket())
        {
            let stops_slowly =
                || recorded.world.library().action_info(theirs.action()).is_some_and(|it| it.stops_slowly());
            match theirs.kind() {
                CommandKind::Stop(_) if !stops_slowly() => self.tickets.remove(&theirs.ticket()),
                _ => self.tickets.insert(theirs.ticket(), ours.ticket()),
            };
        }
        Ok(())
    }
}

/// A Stop is the same decision whatever its reason.
fn is_same_decision(one: &Command<'_>, other: &Command<'_>) -> bool {
    let decision =
        |command: &Command<'_>| (command.agent(), std::mem::discriminant(&command.kind()), command.action());
    decision(one) == decision(other) && one.arguments() == other.arguments()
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
