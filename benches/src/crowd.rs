//! A Wily world full of agents with one brain, driven through the public API.

use ai_core::{AgentId, BrainId, Commands, EntityId, Key, Library, Source, World, WorldSettings};
use anyhow::Result;

use crate::writes::{AGENTS, Frame};

/// An asset file with one root brain, which has the file's name.
#[derive(Clone, Copy)]
pub struct Asset<const KEYS: usize> {
    pub brain: &'static str,
    pub text: &'static str,
    /// The keys that the host writes, each a `float` or a `bool`.
    pub keys: [&'static str; KEYS],
}

#[derive(Clone, Copy)]
enum WrittenKey {
    Float(Key<f32>),
    Bool(Key<bool>),
}

/// An agent's number is its id's index, and an action's number is its place in the asset.
pub struct Crowd<const KEYS: usize> {
    pub world: World,
    brain: BrainId,
    keys: Vec<WrittenKey>,
    agents: Vec<AgentId>,
    commands: Commands,
}

impl<const KEYS: usize> Crowd<KEYS> {
    /// With no agents yet.
    pub fn load(asset: Asset<KEYS>) -> Result<Self> {
        let library = Library::load(&[Source::new(format!("{}.yaml", asset.brain), asset.text)])?;
        Self::new(library, asset.brain, asset.keys)
    }

    /// The same, from a library and the names in it.
    pub fn new(library: Library, brain: &str, keys: [&str; KEYS]) -> Result<Self> {
        let key_of = |name| {
            library.key(name).map(WrittenKey::Bool).or_else(|_| library.key(name).map(WrittenKey::Float))
        };
        Ok(Self {
            keys: keys.into_iter().map(key_of).collect::<Result<_, _>>()?,
            brain: library.brain(brain)?,
            world: World::new(library, WorldSettings::default())?,
            agents: Vec::new(),
            commands: Commands::new(),
        })
    }

    pub fn spawn(&mut self, keys: &Frame<KEYS>) -> Result<()> {
        self.agents.reserve_exact(AGENTS);
        self.world.reserve(AGENTS)?;
        for entity in 0..AGENTS as u64 {
            self.agents.push(self.world.spawn(self.brain, EntityId(entity))?);
        }
        self.write(keys)
    }

    pub fn write(&mut self, writes: &Frame<KEYS>) -> Result<()> {
        for (&key, writes) in self.keys.iter().zip(writes) {
            let values = writes.iter().map(|write| (self.agents[write.agent as usize], write.value));
            match key {
                WrittenKey::Float(key) => self.world.set_many(key, values)?,
                WrittenKey::Bool(key) => {
                    self.world.set_many(key, values.map(|(agent, value)| (agent, value > 0.0)))?
                }
            }
        }
        Ok(())
    }

    pub fn step(&mut self, seconds: f64) -> Result<&Commands> {
        self.world.step(seconds)?;
        self.world.take_commands(&mut self.commands);
        Ok(&self.commands)
    }
}
