//! A host with one guard, at the origin and facing along X, and whoever a test adds.

use ai_core::*;

pub const GUARD: u64 = 0;
pub const DT: f64 = 0.25;

/// `PROFILE` is the test's own.
const ASSET: &str = "
wily: 1
keys:
  target: entity
  other: entity
  at: vec3
  seen: bool
  count: int
  number: float
  owner: entity
  range: { type: float, default: 10 }
  light: { type: float, scope: world, default: 1 }
  truce: { type: bool, scope: group }
  gained: trigger
  lost: trigger
  gains: int
  losses: int
  wind: { type: vec3, direction: true }
  foes: { type: list, fields: { distance: float, visible: bool } }
actions: { attack: { victim: entity }, move_to: { to: vec3 }, patrol: {} }
teams:
  guards: { hostile: thieves, friendly: cooks }
  thieves: {}
  cooks: {}
senses:
  deaf: { damage: {} }
  tested: { PROFILE }
trees:
  guard:
    parallel:
      - priority:
          - { while: seen, do: attack, with: { victim: target }, track: true }
          - { while: at is set, do: move_to, with: { to: at }, track: true }
          - do: patrol
      - { loop: true, sequence: [{ until: gained }, { set: { gains: gains + 1 } }, { wait: 0.01 }] }
      - { loop: true, sequence: [{ until: lost }, { set: { losses: losses + 1 } }, { wait: 0.01 }] }
utility:
  archer:
    every: 0
    options:
      attack:
        for_each: foe in foes
        while: foe.visible
        consider: { far: { input: foe.distance, range: [0, 20] } }
        with: { victim: foe }
goap:
  cactus:
    replan_on: [at]
    goals:
      hunt: { priority: 2, while: at is set, want: [gains > 99] }
      relax: { want: [losses > 99] }
    actions:
      chase: { gives: [gains = 100], do: move_to, with: { to: at } }
      patrol: { gives: [losses = 100] }
";

pub const BIND: &str =
    "bind: { it: { target: target, position: at, visible: seen, count: count, gained: gained, lost: lost } }";

/// The profile senses at every step, and has [`BIND`], unless it says otherwise.
pub fn library(profile: &str) -> Library {
    let every = if profile.starts_with("every") { "" } else { "every: 0," };
    let bind = if profile.contains("bind:") { "" } else { BIND };
    let library = Library::from_yaml(&ASSET.replace("PROFILE", &format!("{every} {profile}, {bind}")));
    library.unwrap_or_else(|error| panic!("{error}"))
}

pub struct Scene {
    pub world: World,
    pub guard: AgentId,
    /// Those that sight queries find behind a wall.
    pub hidden: Vec<u64>,
    commands: Commands,
}

impl Scene {
    pub fn new(profile: &str) -> Self {
        Self::with(profile, "guard", WorldSettings::default())
    }

    pub fn with(profile: &str, brain: &str, settings: WorldSettings) -> Self {
        let library = library(profile);
        let mut world = World::new(library.clone(), settings).unwrap();
        let guard = world.spawn(library.brain(brain).unwrap(), GUARD).unwrap();
        world.set_senses(guard, library.senses("tested").unwrap()).unwrap();
        let mut scene = Self { world, guard, hidden: Vec::new(), commands: Commands::new() };
        scene.add(GUARD, "guards", Vec3::ZERO);
        scene
    }

    pub fn add(&mut self, entity: u64, team: &str, position: impl Into<Vec3>) {
        self.world.set_team(entity, self.world.library().team(team).unwrap()).unwrap();
        self.place(entity, position);
    }

    pub fn add_guard(&mut self, entity: u64, position: impl Into<Vec3>) -> AgentId {
        let library = self.world.library().clone();
        self.add(entity, "guards", position);
        let agent = self.world.spawn(library.brain("guard").unwrap(), entity).unwrap();
        self.world.set_senses(agent, library.senses("tested").unwrap()).unwrap();
        agent
    }

    pub fn place(&mut self, entity: u64, position: impl Into<Vec3>) {
        self.world.set_pose(entity, position, Vec3::X).unwrap();
    }

    /// From where the source stands.
    pub fn noise(&mut self, source: u64, loudness: f32) {
        self.world.make_noise(source, self.world.pose(source).unwrap().0, loudness, 20.0).unwrap();
    }

    /// A step whose sight queries are the test's to answer.
    pub fn ask(&mut self) -> Vec<SightQuery> {
        let mut queries = Queries::new();
        self.world.step(DT).unwrap();
        self.world.take_queries(&mut queries);
        queries.sights().to_vec()
    }

    /// Plays frames, answering sight queries at once. Gives the first guard's commands.
    pub fn play(&mut self, frames: usize) -> Vec<String> {
        for _ in 0..frames {
            for query in self.ask() {
                assert!(self.world.answer_sight(query.id, !self.hidden.contains(&query.target.0)));
            }
            self.world.settle();
        }
        self.world.take_commands(&mut self.commands);
        let line = |command: Command| {
            let verb = match command.kind() {
                CommandKind::Start => "start",
                CommandKind::Update => "update",
                CommandKind::Stop(_) => "stop",
            };
            let victim = command.arguments().first().and_then(|value| value.as_entity());
            let victim = victim.map_or(String::new(), |victim| format!(" {}", victim.0));
            format!("{verb} {}{victim}", self.world.library().action_name(command.action()))
        };
        self.commands.iter().filter(|command| command.agent() == self.guard).map(line).collect()
    }

    /// Writes a key as the first guard has it.
    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.world.set_value(self.guard, self.world.library().key_id(key).unwrap(), value.into()).unwrap();
    }

    /// Goes on in a world that is made from a save of this one.
    pub fn save_and_restore(&mut self) {
        let (world, _) = World::from_save(self.world.library().clone(), &self.world.save()).unwrap();
        assert_eq!(world.state_hash(), self.world.state_hash());
        self.world = world;
    }

    pub fn value_of(&self, agent: AgentId, key: &str) -> Value {
        self.world.get_value(agent, self.world.library().key_id(key).unwrap()).unwrap()
    }

    pub fn value(&self, key: &str) -> Value {
        self.value_of(self.guard, key)
    }

    pub fn target(&self) -> Option<u64> {
        self.value("target").as_entity().map(|entity| entity.0)
    }

    pub fn sees(&self) -> bool {
        self.value("seen") == Value::Bool(true)
    }

    /// How often the brain has seen each trigger.
    pub fn gains_and_losses(&self) -> [i32; 2] {
        ["gains", "losses"].map(|key| self.value(key).as_int().unwrap())
    }

    pub fn targets_of(&self, agent: AgentId) -> Vec<PerceivedTarget<'_>> {
        self.world.perception(agent).unwrap().unwrap().targets().collect()
    }

    pub fn targets(&self) -> Vec<PerceivedTarget<'_>> {
        self.targets_of(self.guard)
    }

    pub fn known(&self) -> Vec<u64> {
        self.targets().iter().map(|target| target.entity.0).collect()
    }
}

pub fn point(x: f32, z: f32) -> Vec3 {
    Vec3::new(x, 0.0, z)
}

pub const NOTHING: [&str; 0] = [];
pub const NOBODY: [u64; 0] = [];
