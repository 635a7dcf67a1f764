//! A save knows nodes by their paths, since entities are numbered in the order in which they were met.

use std::collections::HashMap;

use ai_core::{EntityId, Losses};
use anyhow::{Context, Result};
use godot::global::push_warning;
use godot::prelude::*;

use super::{Entities, Host};

impl Host {
    /// Paths are from `root`.
    pub fn save(&self, root: &Gd<Node>) -> VarDictionary {
        let mut nodes = VarDictionary::new();
        for (entity, node) in self.entities.nodes().into_iter().filter(|(_, node)| node.is_inside_tree()) {
            let path = root.get_path_to(&node).to_string();
            if path.contains('@') {
                let advice = "which another node may have in the next run; add it with a name of its own";
                push_warning(&[
                    format!("The save knows {path} by a name that Godot made up, {advice}").to_variant()
                ]);
            }
            nodes.set(path, entity.0 as i64);
        }
        vdict! { "nodes" => &nodes, "world" => &PackedByteArray::from(self.world.borrow().save()) }
    }

    /// Gives the actions to resume and the queries to answer. An agent whose node is missing is dropped.
    pub fn restore(&self, saved: &AnyDictionary, root: &Gd<Node>) -> Result<(Array<VarDictionary>, Losses)> {
        let (bytes, found) = self.read_save(saved, root).context("that is not what `save_state` returns")?;
        let mut missing = Vec::new();
        let restored = self.world.borrow_mut().restore_remapped(bytes.as_slice(), |old| {
            found.get(&old).copied().or(Entities::is_number(old).then_some(old)).unwrap_or_else(|| {
                missing.push(self.entities.unused());
                missing[missing.len() - 1]
            })
        })?;
        missing.into_iter().for_each(|entity| self.forget(entity));

        let world = self.world.borrow();
        let resumed = restored.resume.iter();
        let starts =
            resumed.map(|(agent, it)| self.start(&world, *agent, it.ticket, it.action, &it.arguments));
        let asks = self.asks(&world, &restored.queries, &restored.questions);
        Ok((starts.chain(asks).collect(), restored.losses))
    }

    /// Also gives, for each saved entity whose path leads to a node, that node's entity.
    fn read_save(
        &self,
        saved: &AnyDictionary,
        root: &Gd<Node>,
    ) -> Option<(PackedByteArray, HashMap<EntityId, EntityId>)> {
        let mut found = HashMap::new();
        for (path, entity) in saved.get("nodes")?.try_to::<AnyDictionary>().ok()?.iter_shared() {
            if let Some(node) = root.get_node_or_null(&NodePath::from(&path.try_to::<GString>().ok()?)) {
                found.insert(EntityId(entity.try_to::<i64>().ok()? as u64), self.entities.of_node(&node));
            }
        }
        Some((saved.get("world")?.try_to().ok()?, found))
    }
}
