//! A game of integers only, so that any difference between two runs is the world's.

use std::sync::Arc;

use ai_core::{
    AgentId, CommandKind, Commands, EntityId, GroupId, Key, Library, Outcome, Owner, Queries, Ticket, Value,
    Workers, World, WorldSettings,
};

fn hash(words: &[u64]) -> u64 {
    words.iter().fold(0, |hash: u64, word| {
        (hash ^ word).wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29)
    })
}

pub struct Town {
    pub world: World,
    /// Of every command so far.
    pub digest: u64,
    /// How often each action was started.
    pub starts: Vec<u32>,
    agents: Vec<AgentId>,
    hunger: Key<f32>,
    /// Each action with the tick in which it ends.
    pub running: Vec<(u64, Ticket)>,
    commands: Commands,
    queries: Queries,
    /// Every draw repeats after this many ticks.
    period: u64,
}

impl Town {
    /// The agents take the brains in turn. Guards and villagers have senses.
    pub fn new(brains: &[&str], count: u64, simd: bool, workers: Option<Arc<dyn Workers>>) -> Self {
        let library = Library::from_yaml(include_str!("town.yaml")).unwrap_or_else(|error| panic!("{error}"));
        let mut settings = WorldSettings::default();
        (settings.seed, settings.simd, settings.budget.search_work) = (7, simd, 40_000);
        let mut world = World::new(library.clone(), settings).unwrap();
        world.set_workers(workers);
        let spawn = |entity: u64| {
            let brain = brains[entity as usize % brains.len()];
            let agent = world.spawn(library.brain(brain).unwrap(), entity).unwrap();
            world
                .set_team(
                    entity,
                    library.team(if entity.is_multiple_of(7) { "raiders" } else { "town" }).unwrap(),
                )
                .unwrap();
            world.set_group(agent, GroupId(entity as u32 / 64)).unwrap();
            if matches!(brain, "guard" | "villager") {
                world.set_senses(agent, library.senses("watchful").unwrap()).unwrap();
            }
            agent
        };
        Self {
            agents: (0..count).map(spawn).collect(),
            hunger: library.key("hunger").unwrap(),
            starts: vec![0; library.actions().count()],
            running: Vec::with_capacity(8 * count as usize),
            world,
            digest: 0,
            commands: Commands::new(),
            queries: Queries::new(),
            period: 16,
        }
    }

    pub fn play_frame(&mut self) {
        let (tick, world) = (self.world.steps(), &mut self.world);
        let phase = tick % self.period;
        for (entity, agent) in (0..).zip(&self.agents) {
            let luck = hash(&[entity, phase]);
            let position =
                [(entity % 40 * 3 + luck % 3) as f32, 0.0, (entity / 40 * 3 + luck / 3 % 3) as f32 * 0.9];
            world.set_pose(entity, position, [(luck / 9 % 5) as f32 - 2.0, 0.0, 0.5]).unwrap();
            match luck >> 32 & 63 {
                0 => world.make_noise(entity, position, 1.0, 9.0).unwrap(),
                1 if entity > 0 => world.report_damage(entity - 1, entity, 5.0).unwrap(),
                2..40 => world.set(*agent, self.hunger, (luck >> 40 & 1023) as f32 / 10.23).unwrap(),
                _ => {}
            }
        }
        if phase == 9 {
            world.fire(Owner::World, world.library().key_id("bell").unwrap()).unwrap();
        }
        for (_, ticket) in self.running.extract_if(.., |(due, _)| *due == tick) {
            let luck = hash(&[ticket.to_bits() >> 32, phase]);
            world.finish(ticket, if luck.is_multiple_of(8) { Outcome::Failure } else { Outcome::Success });
        }
        world.step(0.25).unwrap();
        world.take_queries(&mut self.queries);
        for query in self.queries.keys() {
            world.answer(query.id, (query.agent.index() % 3 != 0).into()).unwrap();
        }
        for query in self.queries.sights() {
            world.answer_sight(query.id, !hash(&[query.viewer.0, query.target.0]).is_multiple_of(4));
        }
        world.settle();
        self.carry_out(tick);
    }

    fn carry_out(&mut self, tick: u64) {
        self.world.take_commands(&mut self.commands);
        for command in &self.commands {
            let (agent, action) = (command.agent().index() as u64, command.action().index());
            let kind = match command.kind() {
                CommandKind::Start => 0,
                CommandKind::Update => 1,
                CommandKind::Stop(reason) => 2 + reason as u64,
            };
            self.digest = hash(&[self.digest, tick, command.ticket().to_bits(), action as u64, kind]);
            for argument in command.arguments() {
                let [x, y, z] = match *argument {
                    Value::Vec3(point) => point.to_array().map(|part| part.to_bits().into()),
                    Value::Entity(EntityId(entity)) => [entity, 0, 0],
                    other => panic!("no action takes {other:?}"),
                };
                self.digest = hash(&[self.digest, x, y, z]);
            }
            if kind == 0 {
                self.starts[action] += 1;
                self.running.push((tick + 1 + hash(&[agent, action as u64]) % 3, command.ticket()));
            }
        }
    }
}
