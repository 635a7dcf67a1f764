//! What a step asks of the game, as one list of Dictionaries. Each has a `kind`.

use ai_core::{
    ActionId, AgentId, AskId, CommandKind, Commands, KeyId, KeyQuery, Queries, Question, Ticket, Value, Vec3,
    World,
};
use anyhow::Result;
use godot::prelude::*;

use super::{Declared, Host};

impl Host {
    /// A pose that is refused keeps neither the others nor the step back.
    pub fn step(&self, seconds: f64) -> Result<()> {
        self.refresh_names();
        let mut world = self.world.borrow_mut();
        let mut posed = Ok(());
        for (entity, (position, facing)) in self.moves.take() {
            // One that has been withdrawn stays out, until it is placed again.
            if world.pose(entity).is_some() {
                posed = posed.and(world.set_pose(entity, position, facing));
            }
        }
        Ok(world.step(seconds).and(posed)?)
    }

    /// Gives each running action, with its arguments as they now are.
    pub fn shift_origin(&self, offset: Vec3) -> Result<Array<VarDictionary>> {
        let mut world = self.world.borrow_mut();
        world.shift_origin(offset)?;
        // The moves that the world has yet to hear of were made before the shift too.
        self.moves.borrow_mut().values_mut().for_each(|(position, _)| *position += offset);
        let mut running = Array::new();
        for agent in world.agents() {
            for it in world.running_actions(agent)? {
                running.push(&self.start(&world, agent, it.ticket, it.action, &it.arguments));
            }
        }
        Ok(running)
    }

    pub fn take_requests(&self, commands: &mut Commands, queries: &mut Queries) -> Array<VarDictionary> {
        let mut world = self.world.borrow_mut();
        world.take_commands(commands);
        world.take_queries(queries);
        let mut requests = Array::new();
        for command in &*commands {
            let (ticket, arguments) = (command.ticket(), command.arguments());
            let mut request = self.start(&world, command.agent(), ticket, command.action(), arguments);
            match command.kind() {
                CommandKind::Start => {}
                CommandKind::Update => request.set("kind", "update"),
                CommandKind::Stop(reason) => {
                    request.set("kind", "stop");
                    request.set("reason", reason.name());
                }
            }
            requests.push(&request);
        }
        requests.extend(self.asks(&world, queries.keys(), queries.questions()));
        requests.extend(queries.sights().iter().map(|query| {
            vdict! {
                "kind" => "sight",
                "id" => query.id.to_bits() as i64,
                "body" => &self.entities.to_variant(query.viewer),
                "target" => &self.entities.to_variant(query.target),
                "from" => &self.space.to_variant(query.from),
                "to" => &self.space.to_variant(query.to),
            }
        }));
        requests
    }

    pub(super) fn start(
        &self,
        world: &World,
        agent: AgentId,
        ticket: Ticket,
        action: ActionId,
        arguments: &[Value],
    ) -> VarDictionary {
        let info = world.library().action_info(action);
        let parameters = info.map(|it| Declared::each(it.parameters(), |place| it.parameter_values(place)));
        vdict! {
            "kind" => "start",
            "id" => ticket.to_bits() as i64,
            "body" => &self.body_of(world, agent),
            "name" => world.library().action_name(action),
            "args" => &self.by_name(&parameters.unwrap_or_default(), arguments),
            "stops_slowly" => info.is_some_and(|it| it.stops_slowly()),
        }
    }

    pub(super) fn asks(
        &self,
        world: &World,
        keys: &[KeyQuery],
        questions: &[Question],
    ) -> Vec<VarDictionary> {
        let keys = keys.iter().map(|it| self.ask(world, it.id, it.agent, it.key, &[]));
        keys.chain(questions.iter().map(|it| self.ask(world, it.id, it.agent, it.key, it.arguments())))
            .collect()
    }

    fn ask(
        &self,
        world: &World,
        id: AskId,
        agent: AgentId,
        key: KeyId,
        arguments: &[Value],
    ) -> VarDictionary {
        let info = world.library().key_info(key);
        let parameters = info.map(|it| Declared::each(it.parameters(), |place| it.parameter_values(place)));
        vdict! {
            "kind" => "ask",
            "id" => id.to_bits() as i64,
            "body" => &self.body_of(world, agent),
            "name" => world.library().key_name(key),
            "args" => &self.by_name(&parameters.unwrap_or_default(), arguments),
        }
    }

    /// Null for an agent that has been despawned.
    pub fn body_of(&self, world: &World, agent: AgentId) -> Variant {
        world.entity(agent).map_or(Variant::nil(), |entity| self.entities.to_variant(entity))
    }
}
