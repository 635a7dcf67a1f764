//! Soldiers choose cover among 64 points round an enemy, half of them hidden. What counts is how much the host is asked.

use std::f32::consts::TAU;
use std::time::Duration;

use ai_core::{AgentId, Budget, Candidate, Commands, Library, Queries, Value, Vec3, World, WorldSettings};
use anyhow::{Context, Result, ensure};

use crate::harness::{Length, Runner, Sample, Target, Workload, timed};
use crate::hash::{hash, unit};

const POINTS: u32 = 64;
const RADIUS: f32 = 12.0;
/// To ask about all is to ask whether each point is hidden, and for the path to each that is.
const ALL_QUESTIONS: u32 = POINTS + POINTS / 2;

pub fn workload(length: Length) -> Result<Workload> {
    let soldiers: Vec<_> = (0..if length == Length::Full { 2000 } else { 200 }).map(Soldier::new).collect();
    let (_, expected) = from_all_answers(&soldiers)?;
    let others = soldiers.clone();
    let best_first = Runner::new("wily", move || {
        let (sample, choices) = by_asking(&soldiers)?;
        ensure!(choices == expected, "asking chose otherwise than knowing every answer does");
        Ok(sample)
    });
    let all = Runner::new("all", move || Ok(from_all_answers(&others)?.0));
    Ok(Workload {
        runners: vec![best_first, all],
        targets: vec![Target::at_most("wily", 0.25, "share_asked")],
    })
}

/// The level as one soldier finds it. His enemy is at the origin.
#[derive(Clone)]
struct Soldier {
    number: u32,
    position: Vec3,
    /// A bit for each point.
    hidden: u64,
}

impl Soldier {
    fn new(number: u32) -> Self {
        let mut points: Vec<_> = (0..POINTS).collect();
        points.sort_by_key(|point| hash(number, *point, 0));
        let hidden = points[..POINTS as usize / 2].iter().map(|point| 1 << point).sum();
        let position = on_circle(unit(hash(number, 0, 1)), 4.0 + 20.0 * unit(hash(number, 0, 2)));
        Self { number, position, hidden }
    }

    fn is_hidden(&self, point: u32) -> bool {
        self.hidden >> point & 1 == 1
    }

    /// Up to half as long again as the straight line.
    fn path_to(&self, point: u32) -> f32 {
        self.position.distance(position_of(point)) * (1.0 + unit(hash(self.number, point, 3)) / 2.0)
    }
}

fn on_circle(turns: f32, radius: f32) -> Vec3 {
    Vec3::new((turns * TAU).cos(), 0.0, (turns * TAU).sin()) * radius
}

fn position_of(point: u32) -> Vec3 {
    on_circle(point as f32 / POINTS as f32, RADIUS)
}

fn point_at(position: Value) -> Result<u32> {
    let position = position.as_vec3().context("a point is unset")?;
    Ok(((position.z.atan2(position.x) / TAU * POINTS as f32).round() as i32).rem_euclid(POINTS as i32) as u32)
}

fn spawn(brain: &str, soldiers: &[Soldier]) -> Result<(World, Vec<AgentId>)> {
    let mut settings = WorldSettings::default();
    settings.budget = Budget::UNLIMITED;
    let mut world = World::new(Library::from_yaml(include_str!("../assets/cover.yaml"))?, settings)?;
    let (brain, enemy_at) = (world.library().brain(brain)?, world.library().key::<Vec3>("enemy_at")?);
    let mut agents = Vec::new();
    for soldier in soldiers {
        let (entity, agent) = (u64::from(soldier.number), world.spawn(brain, u64::from(soldier.number))?);
        world.set_pose(entity, soldier.position, Vec3::X)?;
        world.set(agent, enemy_at, Vec3::ZERO)?;
        agents.push(agent);
    }
    Ok((world, agents))
}

/// The point that each soldier has been sent to.
fn choices(world: &mut World) -> Result<Vec<u32>> {
    let mut commands = Commands::new();
    world.take_commands(&mut commands);
    ensure!(commands.len() == world.agent_count(), "{} soldiers have chosen", commands.len());
    let mut starts: Vec<_> = commands.iter().collect();
    starts.sort_by_key(|start| start.agent());
    starts.iter().map(|start| point_at(start.arguments()[0])).collect()
}

fn by_asking(soldiers: &[Soldier]) -> Result<(Sample, Vec<u32>)> {
    let ((mut world, _), mut time) = (spawn("asking", soldiers)?, Duration::ZERO);
    let (hidden, mut queries, mut asked) = (world.library().key_id("hidden")?, Queries::new(), 0);
    timed(&mut time, || {
        world.step(1.0 / 60.0)?;
        loop {
            world.take_queries(&mut queries);
            if queries.is_empty() {
                return anyhow::Ok(());
            }
            for question in queries.questions() {
                let (soldier, point) =
                    (&soldiers[question.agent.index()], point_at(question.arguments()[0])?);
                let answer = if question.key == hidden {
                    soldier.is_hidden(point).into()
                } else {
                    soldier.path_to(point).into()
                };
                world.answer(question.id, answer)?;
            }
            asked += queries.questions().len();
            world.settle();
        }
    })?;
    let questions = asked as f64 / soldiers.len() as f64;
    let sample = Sample::new(time, soldiers.len()).with("questions", questions);
    Ok((sample.with("share_asked", questions / f64::from(ALL_QUESTIONS)), choices(&mut world)?))
}

fn from_all_answers(soldiers: &[Soldier]) -> Result<(Sample, Vec<u32>)> {
    let ((mut world, agents), mut time) = (spawn("knowing", soldiers)?, Duration::ZERO);
    let (spots, mut list) = (world.library().key_id("spots")?, Vec::new());
    timed(&mut time, || {
        for (soldier, agent) in soldiers.iter().zip(agents) {
            list.clear();
            list.extend((0..POINTS).map(|point| {
                let fields = if soldier.is_hidden(point) { [1.0, soldier.path_to(point)] } else { [0.0; 2] };
                Candidate::new(u64::from(point), position_of(point)).with_fields(fields)
            }));
            world.set_list(agent, spots, &list)?;
        }
        world.step(1.0 / 60.0)
    })?;
    Ok((Sample::new(time, soldiers.len()).with("questions", ALL_QUESTIONS.into()), choices(&mut world)?))
}
