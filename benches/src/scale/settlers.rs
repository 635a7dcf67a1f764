//! 10,000 settlers that all need a plan in one frame. They take the settler problems in turn.

use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use ai_core::{Budget, Commands, Library, ThreadPool, World, WorldSettings};
use anyhow::{Context, Result, ensure};
use serde_json::{Value as Json, json};

use crate::harness::{Length, Runner, Sample, Target, Workload, timed};

const SLOWEST: &str = "slowest_over_typical";
const ANSWERED_IN: &str = "answered_in_frames";
/// Its plan is one action.
const SHORT_DOMAIN: &str = "greeter";

struct Settlers {
    library: Library,
    /// Each problem, with the name of the brain that has its goal.
    problems: Vec<(String, Json)>,
    count: usize,
}

impl Settlers {
    fn load(length: Length) -> Result<Self> {
        let mut asset: Json = serde_json::from_str(include_str!("../../../tests/data/goap/settler.json"))?;
        let (domain, mut wants, mut problems) = (asset["goap"]["settler"].take(), Vec::new(), Vec::new());
        asset["goap"] = json!({});
        for line in include_str!("../../../tests/data/goap/settler.jsonl").lines() {
            let problem: Json = serde_json::from_str(line)?;
            if !wants.contains(&problem["want"]) {
                wants.push(problem["want"].clone());
            }
            let brain =
                format!("settler_{}", wants.iter().take_while(|want| **want != problem["want"]).count());
            asset["goap"][&brain] = domain.clone();
            asset["goap"][&brain]["goals"] = json!({ "settle": { "want": problem["want"] } });
            problems.push((brain, problem));
        }
        asset["keys"]["has_nodded"] = json!("bool");
        asset["actions"]["nod"] = json!({});
        asset["goap"][SHORT_DOMAIN] = json!({ "goals": { "greet": { "want": ["has_nodded"] } }, "actions": { "nod": { "gives": ["has_nodded"] } } });
        let count = if length == Length::Full { 10_000 } else { 400 };
        Ok(Self { library: Library::from_json(&asset.to_string())?, problems, count })
    }

    fn problems(&self) -> impl Iterator<Item = &(String, Json)> {
        self.problems.iter().cycle().take(self.count)
    }

    fn world(&self, budget: Budget) -> Result<World> {
        let mut settings = WorldSettings::default();
        settings.budget = budget;
        let mut world = World::new(self.library.clone(), settings)?;
        for (entity, (brain, problem)) in (0..).zip(self.problems()) {
            let agent = world.spawn(self.library.brain(brain)?, entity)?;
            for (key, value) in problem["set"].as_object().context("a problem sets no key")? {
                world.set(agent, self.library.key::<bool>(key)?, value == true)?;
            }
        }
        Ok(world)
    }

    /// Keeps that many of the problems: those whose searches take the most work.
    fn keep_longest(&mut self, kept: usize) -> Result<()> {
        let mut by_work = Vec::new();
        for problem in self.problems.drain(..) {
            let one = Self { library: self.library.clone(), problems: vec![problem.clone()], count: 1 };
            let mut world = one.world(Budget::UNLIMITED)?;
            world.step(1.0 / 60.0)?;
            by_work.push((world.stats().search_work, problem));
        }
        by_work.sort_by_key(|(work, _)| std::cmp::Reverse(*work));
        self.problems.extend(by_work.into_iter().take(kept).map(|(_, problem)| problem));
        Ok(())
    }

    /// Steps until nothing is waiting, and checks that each settler whose problem has a plan has begun one, as has any other agent.
    fn plan_all(&self, world: &mut World, mut step: impl FnMut(&mut World) -> Result<()>) -> Result<()> {
        let (mut commands, mut starts) = (Commands::new(), 0);
        while world.steps() == 0 || world.stats().searches_waiting + world.stats().agents_waiting > 0 {
            step(world)?;
            world.take_commands(&mut commands);
            starts += commands.len();
        }
        let expected = self.problems().filter(|(_, problem)| problem["cost"].as_f64() > Some(0.0)).count();
        let expected = expected + (world.agent_count() - self.count);
        ensure!(starts == expected, "{starts} settlers began a plan, not {expected}");
        Ok(())
    }
}

/// By the wall clock, with a budget of a frame's worth of search.
pub fn workers(length: Length) -> Result<Workload> {
    let settlers = Rc::new(Settlers::load(length)?);
    let runner = |name, threads| {
        let settlers = settlers.clone();
        Runner::new(name, move || {
            let mut budget = Budget::default();
            budget.search_work = 1_000_000;
            let mut world = settlers.world(budget)?;
            if threads > 1 {
                world.set_workers(Some(Arc::new(ThreadPool::new(threads)?)));
            }
            let start = Instant::now();
            settlers.plan_all(&mut world, |world| Ok(world.step(1.0 / 60.0)?))?;
            Ok(Sample::new(start.elapsed(), settlers.count).with("steps", world.steps() as f64))
        })
    };
    Ok(Workload {
        runners: vec![runner("two", 2), runner("one", 1)],
        targets: vec![Target::faster("two", 1.6, "one")],
    })
}

/// A typical step is the median of those that used up their search work. Each step counts at its best of
/// three identical runs, so that the slowest is the world's doing and not the machine's.
pub fn storm(length: Length) -> Result<Workload> {
    let settlers = Rc::new(Settlers::load(length)?);
    let runner = |name, agents| {
        let settlers = settlers.clone();
        Runner::new(name, move || {
            let (mut budget, mut steps) = (Budget::default(), Vec::<(Duration, bool)>::new());
            budget.agents = agents;
            for _ in 0..3 {
                settlers.plan_all(&mut settlers.world(budget)?, |world| {
                    let (tick, mut time) = (world.steps() as usize, Duration::ZERO);
                    timed(&mut time, || world.step(1.0 / 60.0))?;
                    match steps.get_mut(tick) {
                        Some((best, _)) => *best = time.min(*best),
                        None => steps.push((time, world.stats().search_work >= budget.search_work)),
                    }
                    Ok(())
                })?;
            }
            let full = steps.iter().filter(|(_, is_full)| *is_full).map(|(time, _)| time.as_secs_f64());
            let typical = super::median(full.collect());
            ensure!(typical.is_finite(), "no step used up its budget");
            let slowest = steps.iter().map(|(time, _)| *time).max().unwrap_or_default();
            let sample = Sample::new(Duration::from_secs_f64(typical), 1);
            Ok(sample.with(SLOWEST, slowest.as_secs_f64() / typical).with("steps", steps.len() as f64))
        })
    };
    Ok(Workload {
        runners: vec![runner("wily", Budget::default().agents), runner("1000-agents", 1000)],
        targets: vec![Target::at_most("wily", 3.0, SLOWEST)],
    })
}

/// One more agent needs a plan of one action, in the frame in which 2,000 need long ones, or ten frames after.
pub fn short_search(length: Length) -> Result<Workload> {
    let mut settlers = Settlers::load(length)?;
    settlers.keep_longest(20)?;
    settlers.count = if length == Length::Full { 2000 } else { 100 };
    let settlers = Rc::new(settlers);
    let runner = |name, asked_at| {
        let settlers = settlers.clone();
        Runner::new(name, move || {
            let (mut world, mut time) = (settlers.world(Budget::default())?, Duration::ZERO);
            let (mut greeter, mut answered_in) = (None, None);
            settlers.plan_all(&mut world, |world| {
                if world.steps() == asked_at {
                    greeter = Some(world.spawn(settlers.library.brain(SHORT_DOMAIN)?, u64::from(u32::MAX))?);
                }
                timed(&mut time, || world.step(1.0 / 60.0))?;
                if let (Some(greeter), None) = (greeter, answered_in)
                    && !world.running_actions(greeter)?.is_empty()
                {
                    answered_in = Some(world.steps() - asked_at);
                }
                Ok(())
            })?;
            let answered_in = answered_in.context("the short search was never answered")?;
            let sample = Sample::new(time, world.steps() as usize).with(ANSWERED_IN, answered_in as f64);
            Ok(sample.with("all_answered_in_frames", world.steps() as f64))
        })
        .with_most_rounds(1)
    };
    Ok(Workload {
        runners: vec![runner("together", 0), runner("later", 10)],
        targets: ["together", "later"].map(|name| Target::at_most(name, 10.0, ANSWERED_IN)).into(),
    })
}
