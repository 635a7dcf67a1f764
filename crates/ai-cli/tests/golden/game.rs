//! The game that the logs and saves are of. It makes every kind of call, and keeps no state but the world, so it can
//! go on from a save. What it does after `SAVED_AT` is part of what the saves promise, and must not change.

use ai_core::{
    AgentId, Budget, Candidate, Claim, Commands, GroupId, KeyId, Library, Outcome, Owner, Queries, Source,
    Value, Vec3, World, WorldError, WorldSettings,
};
use ai_debug::Breakpoint;

use crate::folder::path;

/// The tick before which the save is taken.
pub const SAVED_AT: u64 = 50;
pub const TICKS: u64 = 150;

pub const GUARD: u64 = 1;
pub const BAKER: u64 = 3;
pub const SENTRY: u64 = 2;
const THIEF: u64 = 4;
pub const CAT: u64 = 5;
pub const SMITH: u64 = 6;
const STRAY: u64 = 7;
const PLAYER: u64 = 8;
const WOLF: u64 = 9;

/// A log holds its assets' names, so they must not say where the repository is.
fn load(asset: &str) -> Library {
    Library::load(&[Source::new(asset, std::fs::read_to_string(path(asset)).unwrap())]).unwrap()
}

pub struct Game {
    pub world: World,
}

impl Game {
    pub fn new(asset: &str) -> Self {
        Self { world: World::new(load(asset), WorldSettings::default().with_seed(11)).unwrap() }
    }

    pub fn agent(&self, entity: u64) -> AgentId {
        self.world.agent_of(entity).unwrap()
    }

    pub fn key(&self, name: &str) -> KeyId {
        self.world.library().key_id(name).unwrap()
    }

    /// Plays up to that tick, and gives a line for each command.
    pub fn play(&mut self, until: u64) -> String {
        (self.world.steps()..until).map(|_| self.tick()).collect()
    }

    /// Takes the last tick's commands only now, so that a save holds some.
    pub fn tick(&mut self) -> String {
        let tick = self.world.steps();
        let lines = self.carry_out(tick).unwrap();
        if tick == 0 {
            self.populate().unwrap();
        }
        self.write(tick).unwrap();
        self.direct(tick).unwrap();
        self.world.settle();
        self.world.step(0.1).unwrap();
        lines
    }

    fn set(&mut self, entity: u64, key: &str, value: impl Into<Value>) -> Result<(), WorldError> {
        self.world.set_value(self.agent(entity), self.key(key), value.into())
    }

    fn populate(&mut self) -> Result<(), WorldError> {
        let library = self.world.library().clone();
        let cast = [
            (GUARD, "guard", "guard"),
            (SENTRY, "門番", "guard"),
            (BAKER, "baker", "villager"),
            (THIEF, "thief", "climber"),
            (CAT, "cat", "fickle"),
            (SMITH, "smith", "chores"),
        ];
        for (entity, name, brain) in cast {
            self.world.spawn_named(library.brain(brain)?, entity, name)?;
            self.world.set_pose(entity, [0.0, 0.0, entity as f32], Vec3::X)?;
        }
        self.world.spawn(library.brain("ceremony")?, STRAY)?;
        for entity in [GUARD, SENTRY] {
            self.world.set_senses(self.agent(entity), library.senses("watchman")?)?;
            self.world.set_team(entity, library.team("guards")?)?;
            self.world.set_group(self.agent(entity), GroupId(4))?;
        }
        self.world.set_group(self.agent(STRAY), GroupId(5))?;
        self.world.set_team(WOLF, library.team("wolves")?)?;
        self.world.set_think_interval(self.agent(BAKER), 0.2)?;
        self.world.set_focus(&[Vec3::ZERO])?;
        let beds =
            [Candidate::new(21, Vec3::X).with_fields([0.2]), Candidate::new(22, Vec3::Z).with_fields([0.9])];
        self.world.set_list(self.agent(BAKER), self.key("beds"), &beds)?;
        self.set(SMITH, "hunger", 70.0)?;
        self.set(SMITH, "coins", 2)
    }

    fn write(&mut self, tick: u64) -> Result<(), WorldError> {
        if tick < 90 {
            self.world.set_pose(WOLF, [(20.0 - tick as f32 / 2.0).max(1.0), 0.0, 1.0], Vec3::NEG_X)?;
        }
        self.set(CAT, "afraid", (20..40).contains(&tick) && tick.is_multiple_of(2))?;
        self.set(THIEF, "afraid", (8..12).contains(&tick) || (49..60).contains(&tick))
    }

    /// What happens only once.
    fn direct(&mut self, tick: u64) -> Result<(), WorldError> {
        let library = self.world.library().clone();
        let [guard, sentry, baker, cat, smith] =
            [GUARD, SENTRY, BAKER, CAT, SMITH].map(|each| self.agent(each));
        let beds = self.key("beds");
        match tick {
            1 => self.world.give_plan(
                smith,
                library.brain("chores")?,
                "fed",
                &["go_to_market", "buy", "eat"],
            )?,
            3 => self.world.set_brain(self.agent(STRAY), library.brain("pastime")?)?,
            5 => self.world.make_noise(WOLF, [9.0, 0.0, 0.0], 1.0, 30.0)?,
            6 => self.world.set_budget(Budget::default().with_sight_queries(8))?,
            7 => _ = self.world.forget(guard, WOLF)?,
            9 => self.world.remove_group(GroupId(5))?,
            10 => self.world.despawn(self.agent(STRAY))?,
            12 => _ = self.world.reload(&load("assets/keep.json"))?,
            14 => self.set(SMITH, "basket", ai_core::EntityId(u64::MAX))?,
            15 => self.set(GUARD, "post", [5.0, 0.0, 1.0])?,
            16 => self.set(SMITH, "mood", Value::Enum(1))?,
            17 => self.world.clear(smith, self.key("basket"))?,
            18 => self.world.shift_origin([0.0, 0.0, 0.5])?,
            19 => self.world.set_value(Owner::World, self.key("wind"), Vec3::X.into())?,
            20 => {
                let list = [Candidate::new(21, Vec3::X), Candidate::new(22, Vec3::Z)];
                self.world.set_list_with_fields(
                    baker,
                    beds,
                    &list,
                    &[0.3.into(), false.into(), 0.9.into(), false.into()],
                )?
            }
            21 => self.world.put_candidate(baker, beds, 23, Vec3::Y, &[0.1.into()])?,
            22 => self.world.move_candidate(baker, beds, 23, Vec3::NEG_Y)?,
            23 => self.world.set_candidate_field(baker, beds, 23, 0, 0.2.into())?,
            24 => assert!(self.world.remove_candidate(baker, beds, 23)?),
            25 => assert!(self.world.claim(WOLF, Claim::entity(21))?),
            26 => assert!(self.world.seize(PLAYER, Claim::entity(21))?),
            27 => assert!(self.world.release(PLAYER, Claim::entity(21))?),
            28 => assert!(self.world.claim(PLAYER, Claim::entity(22))?),
            30 => self.set(BAKER, "hunger", 90.0)?,
            42 => self.world.report_damage(WOLF, GUARD, 5.0)?,
            41 => {
                _ = Breakpoint::new("guard", "retreat").for_agent(sentry).when("wounded").set(&mut self.world)
            }
            43 => self.world.fire(guard, self.key("struck"))?,
            44 => self.world.override_brain(smith, library.brain("ceremony")?)?,
            45 => self.world.set_paused(cat, true)?,
            46 => self.world.set_action_enabled(baker, library.action("hum")?, false)?,
            47 => self.set(SENTRY, "health", 10.0)?,
            49 => self.set(GUARD, "health", 10.0)?,
            60 => self.world.end_override(smith)?,
            62 => self.world.set_paused(cat, false)?,
            64 => assert!(ai_debug::Breakpoints::of(&self.world).set[0].id.clear(&mut self.world)),
            66 => self.world.resume(sentry)?,
            70 => self.set(SMITH, "health", 10.0)?,
            71 => self.set(SMITH, "hunger", 80.0)?,
            75 => self.set(GUARD, "health", 100.0)?,
            80 => self.world.set_visible(WOLF, false),
            90 => self.world.remove_entity(WOLF)?,
            100 => _ = self.world.restore(&self.world.save())?,
            _ => {}
        }
        Ok(())
    }

    /// Each agent's actions end on every sixth tick, but for those of the cat and the thief, which never do.
    fn carry_out(&mut self, tick: u64) -> Result<String, WorldError> {
        let (mut commands, mut queries, mut lines) = (Commands::new(), Queries::new(), String::new());
        self.world.take_commands(&mut commands);
        for command in &commands {
            let action = self.world.library().action_name(command.action());
            lines += &format!("{tick} {} {:?} {action}\n", command.agent(), command.kind());
            if tick < SAVED_AT {
                self.world.acknowledge_stop(command.ticket());
            }
        }
        self.world.take_queries(&mut queries);
        for query in queries.keys() {
            self.world.answer(query.id, true.into())?;
        }
        for query in queries.sights() {
            self.world.answer_sight(query.id, !(24..28).contains(&tick));
        }
        for agent in self.world.agents().collect::<Vec<_>>() {
            let entity = self.world.entity(agent)?.0;
            if ![CAT, THIEF].contains(&entity) && (tick + entity).is_multiple_of(6) {
                let outcome = if tick.is_multiple_of(7) { Outcome::Failure } else { Outcome::Success };
                for running in self.world.running_actions(agent)? {
                    self.world.finish(running.ticket, outcome);
                }
            }
        }
        Ok(lines)
    }
}
