//! Counts the runs of a world's nodes as it plays.

use std::collections::BTreeMap;

use ai_core::internal::Way;
use ai_core::{AgentId, BrainId, Library, World};

use super::Stats;
use super::counts::{Brain, DURATION_OFFSET, Ending, Sample};
use super::declarations::Declarations;
use super::series::{GROUPS, batch_at, parts, seconds};
use crate::runs::{OpenRuns, Run};

/// Makes the [`Stats`] of one world, which it traces meanwhile.
pub struct NodeCounter {
    runs: OpenRuns,
    books: Books,
}

struct Books {
    library: Library,
    declarations: Declarations,
    /// By the brain's id, which a reload keeps.
    brains: BTreeMap<usize, Book>,
}

#[derive(Default)]
struct Book {
    name: String,
    brain: Brain,
    sample: Sample,
    /// By a node's id in the present library, its place in `brain`.
    places: Option<Vec<usize>>,
    /// How many agents of each group have the brain.
    agents: [u64; GROUPS],
}

fn group_of(agent: AgentId) -> usize {
    agent.index() % GROUPS
}

impl NodeCounter {
    /// Begins with the world as it is.
    pub fn start(world: &mut World) -> Self {
        let library = world.library().clone();
        let books = Books { declarations: Declarations::of(&library), library, brains: BTreeMap::new() };
        let mut counter = Self { runs: OpenRuns::new(0), books };
        counter.rejoin(world, 0);
        counter
    }

    /// Call it after each step, and before a restore, a rewind or a reload.
    pub fn update(&mut self, world: &mut World) {
        let before = self.runs.now;
        self.runs.update(world, &mut |run, way, now| self.books.note(run, way, now));
        for Book { sample, agents, .. } in self.books.brains.values_mut() {
            for (batch, from, to) in parts(before, self.runs.now) {
                for (group, count) in agents.iter().enumerate() {
                    sample.agent_seconds.add(batch, group, *count as f64 * seconds(to - from));
                }
            }
        }
        self.count_agents();
    }

    /// Call it after one of those three, or to go on in another world after `skipped` microseconds that are not counted.
    pub fn rejoin(&mut self, world: &mut World, skipped: u64) {
        self.runs.leave(&mut |run, way, now| self.books.note(run, way, now));
        if self.books.library != *world.library() {
            self.books.brains.values_mut().for_each(|book| book.places = None);
            self.books.library = world.library().clone();
            self.books.declarations = Declarations::of(world.library());
        }
        self.runs.now = self.runs.now.saturating_add(skipped);
        self.runs.join(world, &mut |run, way, now| self.books.note(run, way, now));
        self.count_agents();
    }

    /// What it has counted up to the last update.
    pub fn finish(mut self) -> Stats {
        self.runs.leave(&mut |run, way, now| self.books.note(run, way, now));
        let mut stats = Stats::default();
        for Book { name, mut brain, sample, .. } in self.books.brains.into_values() {
            brain.samples.push(Sample { micros: self.runs.now, ..sample });
            stats.brains.entry(name).or_default().add(brain);
        }
        stats
    }

    fn count_agents(&mut self) {
        self.books.brains.values_mut().for_each(|book| book.agents = [0; GROUPS]);
        self.runs.agents().for_each(|(agent, brain)| self.books.open(brain).agents[group_of(agent)] += 1);
        for Book { sample, agents, .. } in self.books.brains.values_mut() {
            sample.most_agents = sample.most_agents.max(agents.iter().sum());
        }
    }
}

impl Books {
    fn open(&mut self, brain: BrainId) -> &mut Book {
        let book = self.brains.entry(brain.index()).or_default();
        if book.places.is_none() {
            self.library.brain_name(brain).clone_into(&mut book.name);
            let (outline, declared) = (self.library.outline(brain), self.declarations.used_in(&book.name));
            book.places = Some(outline.map_or(Vec::new(), |it| book.brain.learn_outline(&it, declared)));
        }
        book
    }

    fn note(&mut self, run: Run, way: Option<Way>, now: u64) {
        let Book { places, sample, .. } = self.open(run.brain);
        let Some(&node) = places.as_ref().and_then(|places| places.get(run.node.index())) else { return };
        let (counts, first, group) =
            (sample.counts.entry(node).or_default(), batch_at(run.since), group_of(run.agent));
        match way {
            Some(Way::Entered | Way::Planned) => return counts.runs.add(first, group, 1.0),
            Some(Way::Undelivered) => return counts.undelivered.add(first, group, 1.0),
            Some(Way::Ended(_) | Way::Stopped(_)) | None => {}
        }
        for (batch, from, to) in parts(run.since, now) {
            counts.seconds_active.add(batch, group, seconds(to - from));
            counts.longest.raise(batch, seconds(to - run.since));
        }
        counts.begun_earlier += u64::from(!run.is_whole);
        if let Some(ending) = way.and_then(Ending::of).filter(|_| run.is_whole) {
            let duration = seconds(now - run.since);
            let logarithm = libm::log(duration + DURATION_OFFSET);
            counts.ended.add(first, group, 1.0);
            counts.endings.entry(ending).or_default().add(first, group, 1.0);
            counts.log_durations.add(first, group, logarithm);
            counts.squared_log_durations.add(first, group, logarithm * logarithm);
            counts.seconds_of_ended += duration;
        }
    }
}
