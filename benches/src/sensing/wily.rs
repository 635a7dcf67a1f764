//! Wily, with the senses of `assets/lookout.yaml`. It also remembers, and keeps the nearest in a key.

use ai_core::{AgentId, EntityId, Key, Library, World, WorldSettings};
use anyhow::{Context, Result, ensure};

use super::{DT, Lookouts, Pose};

/// A source's entity is its index, and a listener's is its index plus this.
const FIRST_LISTENER: u64 = 1 << 32;
/// The default by which a rival must be nearer than the chosen target, and a little for rounding.
const MARGIN: f32 = 0.501;

pub(super) struct Wily {
    world: World,
    agents: Vec<AgentId>,
    nearest: Key<EntityId>,
}

impl Lookouts for Wily {
    fn new(listeners: &[Pose], sources: &[Pose]) -> Result<Self> {
        let library = Library::from_yaml(include_str!("../../assets/lookout.yaml"))?;
        let mut world = World::new(library.clone(), WorldSettings::default())?;
        let mut agents = Vec::with_capacity(listeners.len());
        for (entity, pose) in (FIRST_LISTENER..).zip(listeners) {
            let agent = world.spawn(library.brain("lookout")?, entity)?;
            world.set_pose(entity, pose.position, pose.facing)?;
            world.set_team(entity, library.team("lookouts")?)?;
            world.set_senses(agent, library.senses("eyes")?)?;
            agents.push(agent);
        }
        for entity in 0..sources.len() as u64 {
            world.set_team(entity, library.team("walkers")?)?;
        }
        Ok(Self { world, agents, nearest: library.key("nearest")? })
    }

    fn play_frame(&mut self, sources: &[Pose]) -> Result<()> {
        for (entity, source) in (0u64..).zip(sources) {
            self.world.set_pose(entity, source.position, source.facing)?;
        }
        Ok(self.world.step(DT.into())?)
    }

    fn seen(&self, listener: usize) -> Result<Vec<u32>> {
        let agent = self.agents[listener];
        let senses = self.world.perception(agent)?.context("a listener has no senses")?;
        let visible = || senses.targets().filter(|target| target.is_visible);

        let (eye, _) = self.world.pose(self.world.entity(agent)?).context("a listener has no pose")?;
        if let Some(least) = visible().map(|target| target.position.distance(eye)).reduce(f32::min) {
            let bound = self.world.get(agent, self.nearest)?;
            let mut nearest = visible().filter(|target| target.position.distance(eye) <= least + MARGIN);
            ensure!(
                nearest.any(|target| Some(target.entity) == bound),
                "listener {listener} has the wrong target"
            );
        }
        Ok(visible().map(|target| target.entity.0 as u32).collect())
    }
}
