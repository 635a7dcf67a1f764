//! One world, and what it takes to speak of it in Godot's terms.

mod entities;
mod frame;
mod keys;
mod names;
mod outline;
mod saves;
mod space;
mod values;

use std::cell::RefCell;
use std::collections::BTreeMap;

use ai_core::{AgentId, EntityId, Library, Vec3, World};
use ai_debug::Debugger;
use anyhow::{Context, Result};
use godot::prelude::{Gd, Node};

pub use self::entities::Entities;
use self::names::Names;
pub use self::names::name_of;
pub use self::outline::Outline;
pub use self::space::{Space, in_space, pose_2d, pose_3d};
pub use self::values::Declared;

/// Shared by every object of one world. Reading a node may run a script, so convert first and borrow afterwards.
pub struct Host {
    pub world: RefCell<World>,
    pub debugger: RefCell<Debugger>,
    pub entities: Entities,
    pub space: Space,
    /// The position and the facing of each entity that has moved since the last step.
    moves: RefCell<BTreeMap<EntityId, (Vec3, Vec3)>>,
    names: RefCell<Option<Names>>,
}

impl Host {
    pub fn new(world: World, space: Space) -> Self {
        let (debugger, entities, moves, names) = Default::default();
        Self { world: RefCell::new(world), debugger, entities, space, moves, names }
    }

    pub fn library(&self) -> Library {
        self.world.borrow().library().clone()
    }

    /// Whether the channel or a recording is on.
    pub fn is_watched(&self) -> bool {
        let debugger = self.debugger.borrow();
        debugger.channel.enabled || debugger.recorder.is_recording()
    }

    pub fn agent_of(&self, entity: EntityId) -> Result<AgentId> {
        self.world.borrow().agent_of(entity).context("it has no brain")
    }

    pub fn note_move(&self, entity: EntityId, pose: (Vec3, Vec3)) {
        self.moves.borrow_mut().insert(entity, pose);
    }

    /// Gives a node's entity the pose that the node has now.
    pub fn place(&self, node: &Gd<Node>) -> Result<EntityId> {
        let ((position, facing), entity) = (self.space.pose_of(node)?, self.entities.of_node(node));
        self.moves.borrow_mut().remove(&entity);
        self.world.borrow_mut().set_pose(entity, position, facing)?;
        Ok(entity)
    }

    /// Takes an entity out of sight and mind, and releases what the game has claimed for it.
    pub fn withdraw(&self, entity: EntityId) {
        self.moves.borrow_mut().remove(&entity);
        let mut world = self.world.borrow_mut();
        // Only a known entity can be removed, and one that just holds claims is not known yet.
        world.set_visible(entity, false);
        _ = world.remove_entity(entity);
        self.name_again(entity);
    }

    /// Drops all that the world has of an entity.
    pub fn forget(&self, entity: EntityId) {
        if let Ok(agent) = self.agent_of(entity) {
            _ = self.world.borrow_mut().despawn(agent);
        }
        self.withdraw(entity);
    }
}
