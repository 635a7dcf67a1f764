//! What lies between a world and its host: commands and queries not yet taken, and actions under way.

use std::collections::BTreeSet;

use super::catalog::Matching;
use super::format::{self, Order, Untaken};
use super::{Losses, SaveResult, entry, require, values};
use crate::brain::{Command, CommandKind, Commands, StopReason};
use crate::value::{AgentId, AskId, EntityId, MAX_SLOTS, NEVER, SightId, Ticket};
use crate::world::queries::number_of;
use crate::world::{KeyQuery, Question, RunningAction, SightQuery, World};

impl format::Command {
    fn of(command: Command<'_>) -> Self {
        let arguments = || command.arguments().iter().map(|value| (*value).into()).collect();
        let order = match command.kind() {
            CommandKind::Start => Order::Start(arguments()),
            CommandKind::Update => Order::Update(arguments()),
            CommandKind::Stop(reason) => {
                Order::Stop(StopReason::ALL.iter().take_while(|each| **each != reason).count() as u32)
            }
        };
        let AgentId { slot, count } = command.agent();
        Self { agent: (slot, count), ticket: command.ticket().count, action: command.action().0, order }
    }
}

pub(super) fn agent_id((slot, count): format::AgentId) -> SaveResult<AgentId> {
    require((slot as usize) < MAX_SLOTS, "an agent's id is out of range").map(|()| AgentId { slot, count })
}

impl World {
    pub(super) fn untaken(&self) -> Untaken {
        let sight = self.queries.issued.sights().iter().map(|query| format::SightQuery {
            serial: query.id.0,
            agent: (query.agent.slot, query.agent.count),
            viewer: query.viewer.0,
            target: query.target.0,
            from: query.from.into(),
            to: query.to.into(),
        });
        let keys = self
            .untaken_asks()
            .filter(|id| self.key_query(*id).is_some() || self.open_question(*id).is_some());
        let keys = keys.map(|id| (id.slot, id.count));
        Untaken {
            commands: self.outbox.commands.iter().map(format::Command::of).collect(),
            key_queries: keys.collect(),
            sight_queries: sight.collect(),
        }
    }

    /// The host never hears of an action that was lost before its Start was taken.
    pub(super) fn restore_commands(
        &mut self,
        saved: &[format::Command],
        matching: &Matching,
        losses: &mut Losses,
    ) -> SaveResult<()> {
        let lost: BTreeSet<Ticket> = losses.actions.iter().map(|lost| lost.ticket).collect();
        let mut unheard = BTreeSet::new();
        for command in saved {
            let agent = agent_id(command.agent)?;
            let ticket = Ticket { slot: agent.slot, count: command.ticket };
            let (kind, arguments) = match &command.order {
                Order::Start(arguments) => (CommandKind::Start, Some(arguments)),
                Order::Update(arguments) => (CommandKind::Update, Some(arguments)),
                Order::Stop(reason) => (CommandKind::Stop(*entry(StopReason::ALL, *reason)?), None),
            };
            let is_wanted = !lost.contains(&ticket) && !unheard.contains(&ticket);
            let action = matching.action(command.action)?.filter(|_| is_wanted);
            let arguments = match action.zip(arguments) {
                Some((action, saved)) => action.arguments(saved)?,
                None => Some(Vec::new()),
            };
            match action.zip(arguments) {
                Some((action, arguments)) => {
                    self.outbox.commands.push(kind, agent, ticket.count, action.id, &arguments)
                }
                None => unheard.extend((kind == CommandKind::Start).then_some(ticket)),
            }
        }
        losses.actions.retain(|lost| !unheard.contains(&lost.ticket));
        Ok(())
    }

    pub(super) fn restore_queries(&mut self, saved: &Untaken) -> SaveResult<()> {
        for &(slot, count) in &saved.key_queries {
            let query = self.key_query(AskId { slot, count });
            self.queries.issued.keys.extend(query);
            let question = self.open_question(AskId { slot, count });
            self.queries.issued.questions.extend(question);
        }
        for query in &saved.sight_queries {
            if self.perception.as_ref().is_some_and(|perception| perception.is_open(query.serial)) {
                self.queries.issued.sight.push(SightQuery {
                    id: SightId(query.serial),
                    agent: agent_id(query.agent)?,
                    viewer: EntityId(query.viewer),
                    target: EntityId(query.target),
                    from: values::point(query.from)?,
                    to: values::point(query.to)?,
                });
            }
        }
        Ok(())
    }

    fn key_query(&self, id: AskId) -> Option<KeyQuery> {
        let (key, _) = self.library.0.layout.asked[number_of(&self.agents.slots, id)?];
        Some(KeyQuery { id, agent: self.agents.id(id.slot), key })
    }

    /// Those that the host has taken and not answered.
    pub(super) fn queries_with_host(&self) -> Vec<KeyQuery> {
        let untaken: BTreeSet<AskId> = self.untaken_asks().collect();
        let open = self.agents.live().flat_map(|slot| {
            let open =
                self.agents[slot].rare.iter().flat_map(|rare| &rare.asks).filter_map(|state| state.open);
            open.filter(|(_, deadline)| *deadline != NEVER).map(move |(count, _)| AskId { slot, count })
        });
        open.filter(|id| !untaken.contains(id)).filter_map(|id| self.key_query(id)).collect()
    }

    /// The same for questions.
    pub(super) fn questions_with_host(&self) -> Vec<Question> {
        let untaken: BTreeSet<AskId> = self.untaken_asks().collect();
        let open = self.agents.live().flat_map(|slot| {
            let asked = self.agents[slot].extended().into_iter().flat_map(|own| own.answers.asked.values());
            let sent = asked.filter_map(|asked| asked.open).filter(|(_, deadline)| *deadline != NEVER);
            sent.map(move |(count, _)| AskId { slot, count })
        });
        let open: BTreeSet<AskId> = open.collect();
        open.difference(&untaken).filter_map(|id| self.open_question(*id)).collect()
    }

    fn untaken_asks(&self) -> impl Iterator<Item = AskId> {
        let issued = &self.queries.issued;
        issued
            .keys()
            .iter()
            .map(|query| query.id)
            .chain(issued.questions().iter().map(|question| question.id))
    }

    fn untaken_starts(&self) -> BTreeSet<Ticket> {
        let starts = self.outbox.commands.iter().filter(|command| command.kind() == CommandKind::Start);
        starts.map(|command| command.ticket()).collect()
    }

    fn all_running(&self) -> impl Iterator<Item = (AgentId, RunningAction)> {
        self.agents().flat_map(|agent| {
            self.running_actions(agent).into_iter().flatten().map(move |running| (agent, running))
        })
    }

    /// The running actions whose Start the host has taken.
    pub(super) fn actions_with_host(&self) -> Vec<(AgentId, RunningAction)> {
        let unheard = self.untaken_starts();
        self.all_running().filter(|(_, running)| !unheard.contains(&running.ticket)).collect()
    }

    /// The Stops that the host is owed if this world goes no further.
    pub(super) fn last_stops(&self) -> Commands {
        let (unheard, mut stops) = (self.untaken_starts(), Commands::new());
        for command in self.outbox.commands.iter().filter(|command| !unheard.contains(&command.ticket())) {
            if let kind @ CommandKind::Stop(_) = command.kind() {
                stops.push(kind, command.agent(), command.ticket().count, command.action(), &[]);
            }
        }
        for (agent, RunningAction { ticket, action, .. }) in self.actions_with_host() {
            stops.push(CommandKind::Stop(StopReason::Reloaded), agent, ticket.count, action, &[]);
        }
        stops
    }
}
