use ai_core::{AgentId, CommandKind, Commands, Library, Outcome, Value, Vec3, World, WorldSettings};
use ai_debug::{AgentSnapshot, DebugCategories, DebugDraw, DebugRow, Debugger, RowKind, capture};

/// A tree that runs a utility set that runs a GOAP domain.
pub const VILLAGE: &str = "
wily: 1
keys:
  health: { type: float, default: 100 }
  hunger: float
  coins: int
  has_food: bool
  target: entity
  last_seen: vec3
  stance: { type: enum, values: [calm, alert] }
beliefs:
  hurt: health < 25
actions: { move_to: { to: vec3 }, attack: { victim: entity }, flee: {}, eat: {}, buy_food: {}, work: {}, rest: {} }
teams:
  guards: { hostile: intruders }
  intruders: {}
senses:
  watchman:
    detect: hostile
    sight: { radius: 15, lose_radius: 18, full_angle: 120, line_of_sight: false }
    proximity: { near: { radius: 3 }, around: { radius: 10 } }
trees:
  guard:
    priority:
      - { if: hurt, while: health < 60, do: flee }
      - name: hunt
        while: target is set
        timeout: 30
        sequence:
          - { do: move_to, with: { to: last_seen } }
          - { do: attack, with: { victim: target } }
          - wait: 1.5
      - run: leisure
utility:
  leisure:
    options:
      dine:
        consider:
          hungry: { input: hunger, range: [0, 100], curve: { power: { exponent: 2 } } }
        run: get_fed
      rest: { weight: 0.2 }
goap:
  get_fed:
    goals:
      fed: { want: [hunger < 20] }
    actions:
      eat: { needs: [has_food], gives: [hunger = 0, not has_food], apply: true }
      buy_food: { needs: [coins >= 2], gives: [has_food, coins -= 2], apply: true }
      work: { gives: [coins += 1], cost: 3, apply: true }
";

pub const DT: f64 = 0.25;

/// A world whose first agent is the one that a test looks at.
pub struct Stage {
    pub world: World,
    pub agent: AgentId,
}

impl Stage {
    pub fn new(asset: &str, brain: &str) -> Self {
        Self::with_settings(asset, brain, WorldSettings::default())
    }

    pub fn with_settings(asset: &str, brain: &str, settings: WorldSettings) -> Self {
        let library = Library::from_yaml(asset).unwrap_or_else(|error| panic!("{error}"));
        let mut world = World::new(library.clone(), settings).unwrap();
        let agent = world.spawn_named(library.brain(brain).unwrap(), 1, "first").unwrap();
        Self { world, agent }
    }

    /// Another agent with the first one's brain.
    pub fn spawn(&mut self, entity: u64, position: [f32; 3]) -> AgentId {
        self.world.set_pose(entity, position, Vec3::X).unwrap();
        self.world.spawn(self.world.brain(self.agent).unwrap(), entity).unwrap()
    }

    pub fn set(&mut self, key: &str, value: impl Into<Value>) -> &mut Self {
        self.set_for(self.agent, key, value)
    }

    pub fn set_for(&mut self, agent: AgentId, key: &str, value: impl Into<Value>) -> &mut Self {
        let key = self.world.library().key_id(key).unwrap();
        self.world.set_value(agent, key, value.into()).unwrap();
        self
    }

    /// Gives the first agent senses at the origin, facing along x, and puts an intruder in the world.
    pub fn watch_intruder(&mut self, position: [f32; 3]) {
        let library = self.world.library().clone();
        self.world.set_pose(1, Vec3::ZERO, Vec3::X).unwrap();
        self.world.set_team(1, library.team("guards").unwrap()).unwrap();
        self.world.set_senses(self.agent, library.senses("watchman").unwrap()).unwrap();
        self.world.set_pose(900, position, Vec3::X).unwrap();
        self.world.set_team(900, library.team("intruders").unwrap()).unwrap();
    }

    /// Returns the commands, such as `0 start flee`, each after its agent's index.
    pub fn step(&mut self) -> Vec<String> {
        self.world.step(DT).unwrap();
        let mut commands = Commands::new();
        self.world.take_commands(&mut commands);
        let text = |command: ai_core::Command<'_>| {
            let verb = if command.kind() == CommandKind::Start { "start" } else { "stop" };
            format!(
                "{} {verb} {}",
                command.agent().index(),
                self.world.library().action_name(command.action())
            )
        };
        commands.iter().map(text).collect()
    }

    pub fn finish(&mut self, outcome: Outcome) -> &mut Self {
        let running = self.world.running_actions(self.agent).unwrap();
        assert!(self.world.finish(running[0].ticket, outcome));
        self
    }

    pub fn snapshot(&self) -> AgentSnapshot {
        capture(&self.world, self.agent).unwrap()
    }

    pub fn row(&self, kind: RowKind, name: &str) -> DebugRow {
        let rows = self.snapshot().rows;
        let found = rows.iter().find(|row| row.kind == kind && row.name == name).cloned();
        found.unwrap_or_else(|| panic!("no {kind:?} row named {name} in {rows:?}"))
    }

    /// Those of one kind, as `wily why` prints them.
    pub fn lines(&self, kind: RowKind) -> Vec<String> {
        let rows = self.snapshot().rows.into_iter().filter(|row| row.kind == kind);
        rows.map(|row| row.to_string().trim_start().to_owned()).collect()
    }

    /// The overlay's shapes, with the first agent selected.
    pub fn shapes(&self) -> DebugDraw {
        let mut debugger = Debugger::default();
        debugger.view.selected = Some(self.agent);
        debugger.view.style.categories = DebugCategories::SHAPES;
        debugger.draw(&self.world).clone()
    }

    pub fn labels(&self) -> Vec<String> {
        self.shapes().labels.into_iter().map(|label| label.text).collect()
    }

    pub fn obstacle(&self, name: &str) -> String {
        self.row(RowKind::Obstacle, name).value
    }
}

/// An agent that changes its mind whenever `flip` does.
pub const FICKLE: &str = "
wily: 1
keys: { flip: bool }
actions: { left: {}, right: {} }
trees:
  fickle: { priority: [{ while: flip, do: left }, { do: right }] }
  steady: { do: right }
";

/// Makes the first agent of a [`FICKLE`] stage flap.
pub fn flap(stage: &mut Stage, debugger: &mut Debugger) {
    for tick in 0..12 {
        debugger.update(&mut stage.world).unwrap();
        stage.set("flip", tick % 2 == 1).step();
    }
    debugger.update(&mut stage.world).unwrap();
}
