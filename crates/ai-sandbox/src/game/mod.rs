//! Plays a scene, as a game that hosts Wily through the driver.

mod effects;
mod performance;
mod props;
mod run;
mod scenery;
mod stage;
mod turn;

use std::fmt;
use std::sync::Arc;

use ai_core::{
    ActionId, Driver, DriverError, Ending, EntityId, Losses, Vec3, World, WorldError, WorldSettings,
};

use self::performance::Performance;
use self::run::Run;
use self::stage::Stage;
use self::turn::Turn;
use crate::scene::steps::ThingIndex;
use crate::scene::{Mind, Role, Scene};

/// An action that began or ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Happening {
    /// Whose it is. [`Sandbox::name`] names it.
    pub entity: EntityId,
    /// Which action.
    pub action: ActionId,
    /// `None` if it began.
    pub ending: Option<Ending>,
}

/// A scene being played, one tick at a time. The same scene and seed always play the same.
///
/// Its world is the caller's between ticks: to record, inspect, write to or reload. A key that a reload has
/// removed is no longer written, and an action that it has added takes a second and succeeds.
pub struct Sandbox {
    world: World,
    driver: Driver<Stage>,
    stage: Stage,
    actors: Vec<Actor>,
    /// By event, when it is next due, in microseconds.
    timetable: Vec<Option<u64>>,
    is_populated: bool,
}

struct Actor {
    thing: ThingIndex,
    run: Run,
    loops: bool,
}

fn micros(seconds: f64) -> u64 {
    (seconds * 1e6).round() as u64
}

impl Sandbox {
    /// A sandbox whose world is still empty. The first tick spawns the agents.
    pub fn new(scene: Scene) -> Result<Self, WorldError> {
        let seed = scene.seed();
        Self::with_seed(scene, seed)
    }

    /// As [`Self::new`], with another seed than the scene's.
    pub fn with_seed(scene: Scene, seed: u64) -> Result<Self, WorldError> {
        let plan = scene.plan;
        let mut settings = WorldSettings::default();
        settings.seed = seed;
        settings.up_axis = plan.space.up;
        settings.units_per_metre = plan.space.units_per_metre;

        let mut driver = Driver::<Stage>::new();
        driver
            .other_actions(Performance::default)
            .line_of_sight(|stage, query| stage.is_clear(query.from, query.to));
        driver.sensor(plan.drift_every, |context| {
            let now = context.world.time() + context.dt;
            Ok(Turn::of(context, &[]).drift_stats(now)?)
        })?;
        for &(key, given) in &plan.answers {
            driver.answer_question(key, move |context, arguments| Turn::of(context, arguments).value(given));
        }
        Ok(Self {
            world: World::new(plan.library.clone(), settings)?,
            driver,
            actors: Vec::new(),
            timetable: plan.events.iter().map(|event| Some(micros(event.at))).collect(),
            stage: Stage::new(plan, seed),
            is_populated: false,
        })
    }

    /// Plays one tick: events, then actors, then the agents' actions, and then one step of the world.
    pub fn tick(&mut self) -> Result<(), DriverError> {
        self.stage.happenings.clear();
        self.populate()?;
        self.hold_events()?;
        self.move_actors()?;
        self.stage.publish_lists(&mut self.world)?;
        let dt = self.stage.plan.dt;
        self.driver.update(&mut self.world, &mut self.stage, dt)
    }

    /// [Restores](World::restore) its world, ends the actions that were running, and begins those of the save.
    ///
    /// A save holds nothing of the scene, so bodies, props and events stay as they are.
    pub fn restore(&mut self, save: &[u8]) -> Result<Losses, DriverError> {
        self.populate()?;
        let restored = self.world.restore(save)?;
        self.stage.happenings.clear();
        self.stage.mark_lists_changed();
        for thing in 0..self.stage.things.len() {
            self.stage.things[thing].drifted_at = self.world.time();
            if self.stage.present(thing).is_some() && self.stage.cast(thing).is_some() {
                self.turn(thing).publish_pose()?;
            }
        }
        self.driver.resume(&mut self.world, &mut self.stage, &restored)?;
        Ok(restored.losses)
    }

    /// The world that its agents live in.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The same. Stepping it, restoring it and taking its commands and queries are the sandbox's job.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// The actions that began and ended in the last tick or restore, in order.
    pub fn happenings(&self) -> &[Happening] {
        &self.stage.happenings
    }

    /// The entity and the name of each of the scene's agents, whether or not it is in the world now.
    pub fn agents(&self) -> impl Iterator<Item = (EntityId, &str)> {
        let casts = self.stage.plan.casts.iter().filter(|cast| matches!(cast.role, Role::Agent(_)));
        casts
            .flat_map(|cast| cast.things.clone())
            .map(stage::entity)
            .map(|entity| (entity, self.name(entity)))
    }

    /// The entity of an agent, an actor or a named prop.
    pub fn entity(&self, name: &str) -> Option<EntityId> {
        let index = self.stage.plan.names.iter().position(|known| known == name && !name.is_empty());
        index.map(stage::entity)
    }

    /// An entity's name in the scene, or nothing.
    pub fn name(&self, entity: EntityId) -> &str {
        self.stage.plan.names.get(stage::index(entity)).map_or("", String::as_str)
    }

    /// Where something that has a name is on the plane, in metres, unless it has been removed.
    pub fn position(&self, name: &str) -> Option<[f32; 2]> {
        let thing = self.stage.present(stage::index(self.entity(name)?))?;
        Some(self.stage.things[thing].position.to_array())
    }

    /// Whether no wall stands between two positions in the world's space.
    pub fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        self.stage.is_clear(from, to)
    }

    fn turn(&mut self, thing: ThingIndex) -> Turn<'_> {
        Turn { stage: &mut self.stage, world: &mut self.world, thing, arguments: &[] }
    }

    /// Does nothing after the first time.
    fn populate(&mut self) -> Result<(), WorldError> {
        if std::mem::replace(&mut self.is_populated, true) {
            return Ok(());
        }
        let plan = Arc::clone(&self.stage.plan);
        scenery::describe(&plan, &mut self.world)?;
        self.turn(0).set(0, &plan.keys)?;
        self.stage.fill_props(&mut self.world);
        for (cast, thing) in
            plan.casts.iter().flat_map(|cast| cast.things.clone().map(move |thing| (cast, thing)))
        {
            match &cast.role {
                Role::Agent(mind) => self.spawn(thing, mind)?,
                Role::Actor { script, loops } => {
                    self.actors.push(Actor { thing, run: Run::new(script.clone()), loops: *loops });
                }
            }
            self.turn(thing).publish_pose()?;
            if cast.team.is_some() {
                self.world.set_team(stage::entity(thing), cast.team)?;
            }
        }
        Ok(())
    }

    fn spawn(&mut self, thing: ThingIndex, mind: &Mind) -> Result<(), WorldError> {
        let agent =
            self.world.spawn_named(mind.brain, stage::entity(thing), &self.stage.plan.names[thing])?;
        self.world.set_group(agent, mind.group)?;
        self.world.set_senses(agent, mind.senses)?;
        self.world.set_think_interval(agent, mind.think_every)?;
        self.turn(thing).set(thing, &mind.keys)
    }

    /// An event is held in the first tick that reaches its time.
    fn hold_events(&mut self) -> Result<(), WorldError> {
        let plan = Arc::clone(&self.stage.plan);
        let now = self.world.time_micros() + self.world.micros_in_step(plan.dt)?;
        for (number, event) in plan.events.iter().enumerate() {
            let Some(due) = self.timetable[number].take_if(|due| *due <= now) else { continue };
            self.timetable[number] = event.every.map(micros).map(|every| now + every - (now - due) % every);
            for thing in event.who.clone() {
                Run::new(event.steps.clone()).advance(&mut self.turn(thing), 0.0)?;
            }
        }
        Ok(())
    }

    fn move_actors(&mut self) -> Result<(), WorldError> {
        let dt = self.stage.plan.dt;
        for Actor { thing, run, loops } in &mut self.actors {
            if *loops && run.is_over() {
                run.rewind();
            }
            if !run.is_over() {
                run.advance(
                    &mut Turn {
                        stage: &mut self.stage,
                        world: &mut self.world,
                        thing: *thing,
                        arguments: &[],
                    },
                    dt,
                )?;
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Sandbox {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Sandbox").field("world", &self.world).finish_non_exhaustive()
    }
}
