//! Keeps each entity named after its node, for the debugger. Nothing is done until somebody first looks.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ops::Bound::{Excluded, Unbounded};

use ai_core::limits::MAX_NAME_LENGTH;
use ai_core::{EntityId, World};
use godot::prelude::*;

use super::{Entities, Host};

/// A node outside the tree gives no signal when it is renamed or freed, so each refresh looks at this many of them.
const ABSENT_PER_REFRESH: usize = 64;

pub struct Names {
    watcher: Gd<WilyNameWatcher>,
    /// The latest entity that has been named. Those that were met since have higher numbers.
    latest: u64,
    absent: BTreeSet<u64>,
    /// Where the round of the absent has got to.
    last_absent: u64,
}

/// The target of the nodes' signals, which Godot disconnects when it goes.
#[derive(GodotClass)]
#[class(no_init, internal)]
struct WilyNameWatcher {
    stale: RefCell<BTreeSet<u64>>,
}

#[godot_api]
impl WilyNameWatcher {
    #[func]
    fn note(&self, entity: i64) {
        self.stale.borrow_mut().insert(entity as u64);
    }
}

impl Names {
    fn new() -> Self {
        let watcher = Gd::from_object(WilyNameWatcher { stale: RefCell::default() });
        Self { watcher, latest: 0, absent: BTreeSet::new(), last_absent: 0 }
    }

    fn refresh(&mut self, entities: &Entities, world: &mut World) {
        let mut stale = self.watcher.bind().stale.take();
        for (EntityId(entity), mut node) in entities.nodes_after(EntityId(self.latest)) {
            let note = self.watcher.callable("note").bind(&[(entity as i64).to_variant()]);
            node.connect("renamed", &note);
            node.connect("tree_exiting", &note);
            stale.insert(entity);
            self.latest = entity;
        }
        let later = self.absent.range((Excluded(self.last_absent), Unbounded));
        for &entity in later.chain(self.absent.range(..=self.last_absent)).take(ABSENT_PER_REFRESH) {
            stale.insert(entity);
            self.last_absent = entity;
        }
        for entity in stale {
            let node = entities.node(EntityId(entity));
            // Past the limit of names, an entity goes by its number.
            _ = world.set_entity_name(EntityId(entity), &node.as_ref().map(name_of).unwrap_or_default());
            if node.is_some_and(|node| !node.is_inside_tree()) {
                self.absent.insert(entity);
            } else {
                self.absent.remove(&entity);
            }
        }
    }
}

impl Host {
    /// Brings the names up to date, and keeps them so from now on.
    pub fn show_names(&self) {
        let mut names = self.names.borrow_mut();
        names.get_or_insert_with(Names::new).refresh(&self.entities, &mut self.world.borrow_mut());
    }

    pub fn refresh_names(&self) {
        if self.names.borrow().is_some() || self.is_watched() {
            self.show_names();
        }
    }

    /// For an entity that the world has dropped with its name, while a key or a list may still hold its node.
    pub(super) fn name_again(&self, entity: EntityId) {
        if let Some(names) = &*self.names.borrow() {
            names.watcher.bind().note(entity.0 as i64);
        }
    }
}

/// Cut to the length that a world takes.
pub fn name_of(node: &Gd<Node>) -> String {
    node.get_name().to_string().chars().take(MAX_NAME_LENGTH).collect()
}
