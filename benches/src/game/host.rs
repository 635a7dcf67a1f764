//! The game's frame. Only its calls to Wily are timed: not its own movement, walls and actions.

use ai_core::{AskId, CommandKind, Commands, Owner, Queries, SightId, Value, World, WorldSettings};
use anyhow::{Context, Result, ensure};

use super::assets::{self, Action, Keys, Lists};
use super::inbox::Inbox;
use super::level::Level;
use super::{colony, yard};
use crate::harness::Stopwatch;
use crate::hash::Checksum;

pub struct Game {
    pub world: World,
    /// All of the game that is not Wily's. A clone of it goes with a save of the world.
    pub host: Host,
    commands: Commands,
    queries: Queries,
    sights: Vec<(SightId, bool)>,
    answers: Vec<(AskId, bool)>,
}

#[derive(Clone)]
pub struct Host {
    frame: u32,
    keys: Keys,
    /// By an action's index.
    actions: Vec<Action>,
    level: Level,
    inbox: Inbox,
    tally: Tally,
}

/// What has happened so far.
#[derive(Clone, Default)]
pub(super) struct Tally {
    pub commands: Checksum,
    pub thinks: u64,
    pub queries: u64,
    /// By an action's index.
    starts: Vec<u64>,
    failures: u64,
    searches: u64,
}

impl Game {
    /// Before its first frame. `agents` is a multiple of 500.
    pub fn new(agents: usize) -> Result<Self> {
        Self::with_lists(agents, Lists::OfEachGroup)
    }

    pub(super) fn with_lists(agents: usize, lists: Lists) -> Result<Self> {
        let library = assets::load(lists)?;
        let actions: Vec<_> =
            library.actions().map(|action| assets::action_named(action.name())).collect::<Result<_>>()?;
        let (keys, mut inbox) = (Keys::of(&library)?, Inbox::default());
        let mut world = World::new(library, WorldSettings::default())?;
        let level = Level::build(&mut world, &mut inbox, agents)?;
        let tally = Tally { starts: vec![0; actions.len()], ..Tally::default() };
        Ok(Self {
            world,
            host: Host { frame: 0, keys, actions, level, inbox, tally },
            commands: Commands::new(),
            queries: Queries::new(),
            sights: Vec::new(),
            answers: Vec::new(),
        })
    }

    /// Writes, steps, answers the step's queries, settles, and takes the commands. Returns how long those took.
    pub fn play_frame(&mut self) -> Result<Stopwatch> {
        let Self { world, host, commands, queries, sights, answers } = self;
        let mut watch = Stopwatch::default();
        host.simulate();
        watch.time(|| {
            host.inbox.deliver(world, &host.keys)?;
            world.step(1.0 / 60.0)?;
            world.take_queries(queries);
            anyhow::Ok(())
        })?;
        host.cast_rays(queries, sights, answers)?;
        watch.time(|| {
            for (sight, is_clear) in sights.drain(..) {
                world.answer_sight(sight, is_clear);
            }
            for (question, is_hidden) in answers.drain(..) {
                world.answer(question, is_hidden.into())?;
            }
            world.settle();
            world.take_commands(commands);
            anyhow::Ok(())
        })?;
        host.tally.thinks += world.stats().agents_woken;
        host.tally.searches += world.stats().searches_ended;
        host.carry_out(commands)?;
        host.frame += 1;
        Ok(watch)
    }

    /// Fails unless the brains have done all that they can do.
    pub(super) fn verified_tally(&self) -> Result<&Tally> {
        let tally = &self.host.tally;
        for (action, starts) in self.world.library().actions().zip(&tally.starts) {
            ensure!(*starts > 0, "nobody has begun to `{}`", action.name());
        }
        ensure!(tally.failures > 0 && tally.searches > 0, "no action has failed, or no plan has been made");
        ensure!(!self.world.holdings().is_empty(), "nothing is claimed");
        Ok(tally)
    }
}

impl Host {
    fn simulate(&mut self) {
        if self.frame.is_multiple_of(colony::FRAMES_AN_HOUR) {
            let hour = (colony::FIRST_HOUR + self.frame / colony::FRAMES_AN_HOUR) % 24;
            self.inbox.write(Owner::World, self.keys.hour, hour as i32);
        }
        self.tally.failures += self.level.play_frame(self.frame, &self.keys, &mut self.inbox);
    }

    fn cast_rays(
        &mut self,
        queries: &Queries,
        sights: &mut Vec<(SightId, bool)>,
        answers: &mut Vec<(AskId, bool)>,
    ) -> Result<()> {
        let Level { plots, people, .. } = &self.level;
        let is_clear =
            |agent: usize, from, to| yard::is_clear(plots[people[agent].plot as usize].origin, from, to);
        for sight in queries.sights() {
            sights.push((sight.id, is_clear(sight.agent.index(), sight.from, sight.to)));
        }
        for question in queries.questions() {
            let point = |place| question.arguments().get(place).copied().and_then(Value::as_vec3);
            let (at, from) = point(0).zip(point(1)).context("a question is not `hidden`")?;
            answers.push((question.id, !is_clear(question.agent.index(), from, at)));
        }
        self.tally.queries += (sights.len() + answers.len()) as u64;
        Ok(())
    }

    fn carry_out(&mut self, commands: &Commands) -> Result<()> {
        for command in commands {
            let (agent, action) = (command.agent().index(), command.action().index());
            let running = self.level.people[agent].task.take().map(|task| task.ticket);
            let is_start = command.kind() == CommandKind::Start;
            ensure!(
                running == (!is_start).then_some(command.ticket()),
                "agent {agent} cannot follow {command:?}"
            );
            if !matches!(command.kind(), CommandKind::Stop(_)) {
                self.level.begin(&command, self.actions[action], &self.keys, &mut self.inbox);
            }
            self.tally.starts[action] += u64::from(is_start);
            self.tally.commands.mark(self.frame, agent as u32, 2 * action as u32 + u32::from(is_start));
        }
        Ok(())
    }
}
