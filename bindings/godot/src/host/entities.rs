//! Which node each entity is. Instance ids would do, but differ from run to run.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};

use ai_core::EntityId;
use anyhow::{Result, bail};
use godot::prelude::*;

/// The game's own numbers, for things that are no nodes, lie above the nodes'.
const FIRST_NUMBER: u64 = 1 << 40;

#[derive(Default)]
pub struct Entities(RefCell<Table>);

#[derive(Default)]
struct Table {
    last: u64,
    nodes: BTreeMap<u64, InstanceId>,
    entities: HashMap<InstanceId, u64>,
    /// Freed nodes are dropped when the table has grown to this.
    sweep_at: usize,
}

impl Entities {
    /// A node gets its entity when it is first named.
    pub fn of_node(&self, node: &Gd<Node>) -> EntityId {
        if let Some(&known) = self.0.borrow().entities.get(&node.instance_id()) {
            return EntityId(known);
        }
        let entity = self.unused();
        let Table { nodes, entities, sweep_at, .. } = &mut *self.0.borrow_mut();
        if nodes.len() >= *sweep_at {
            nodes.retain(|_, instance| instance.lookup_validity());
            entities.retain(|_, entity| nodes.contains_key(entity));
            *sweep_at = 2 * nodes.len() + 64;
        }
        nodes.insert(entity.0, node.instance_id());
        entities.insert(node.instance_id(), entity.0);
        entity
    }

    pub fn unused(&self) -> EntityId {
        let mut table = self.0.borrow_mut();
        table.last += 1;
        EntityId(table.last)
    }

    pub fn of(&self, given: &Variant) -> Result<EntityId> {
        match (given.try_to::<Gd<Node>>(), given.try_to::<u32>()) {
            (Ok(node), _) => Ok(self.of_node(&node)),
            (_, Ok(number)) => Ok(EntityId(FIRST_NUMBER + u64::from(number))),
            _ => bail!("an entity is a node or a whole number from 0 to {}, and not {given}", u32::MAX),
        }
    }

    pub fn is_number(entity: EntityId) -> bool {
        entity.0 >= FIRST_NUMBER
    }

    /// A node, a number, or null for a node that has been freed.
    pub fn to_variant(&self, entity: EntityId) -> Variant {
        if Self::is_number(entity) {
            return ((entity.0 - FIRST_NUMBER) as i64).to_variant();
        }
        self.node(entity).to_variant()
    }

    pub fn node(&self, entity: EntityId) -> Option<Gd<Node>> {
        self.0.borrow().nodes.get(&entity.0).copied().and_then(live_node)
    }

    pub fn nodes(&self) -> Vec<(EntityId, Gd<Node>)> {
        self.nodes_after(EntityId(0))
    }

    /// Those that were met later than that one, in order.
    pub fn nodes_after(&self, entity: EntityId) -> Vec<(EntityId, Gd<Node>)> {
        let table = self.0.borrow();
        table
            .nodes
            .range(entity.0 + 1..)
            .filter_map(|(&entity, &node)| Some((EntityId(entity), live_node(node)?)))
            .collect()
    }
}

fn live_node(instance: InstanceId) -> Option<Gd<Node>> {
    Gd::try_from_instance_id(instance).ok()
}
