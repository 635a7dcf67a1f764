use std::rc::Rc;

use ai_core::{EntityId, GroupId, KeyInfo, Owner};
use anyhow::{Context, Result};
use godot::prelude::*;

use super::{attempt, succeeds};
use crate::host::Host;

#[derive(Clone, Copy)]
pub enum Holder {
    /// One with no brain has only the world's keys.
    Entity(EntityId),
    Group(GroupId),
    World,
}

/// The keys of an agent, a group or the world, as properties: `keys.health -= 10`.
///
/// An agent's also reach those of its group and the world. What is written before there is a world waits for one.
#[derive(GodotClass)]
#[class(init)]
pub struct WilyKeys {
    place: Option<Place>,
    /// The last call for each key, in order. One with no value fires a trigger.
    waiting: Vec<(String, Option<Variant>)>,
    base: Base<RefCounted>,
}

#[derive(Clone)]
struct Place {
    host: Rc<Host>,
    holder: Holder,
    /// Begins each error.
    name: String,
}

#[godot_api]
impl IRefCounted for WilyKeys {
    fn on_get(&self, property: StringName) -> Option<Variant> {
        let key = property.to_string();
        match &self.place {
            Some(place) => place.host.library().key_id(&key).is_ok().then(|| self.read(property)),
            None => self.waiting.iter().find(|(name, _)| *name == key)?.1.clone(),
        }
    }

    fn on_set(&mut self, property: StringName, value: Variant) -> bool {
        self.write(property, value);
        true
    }
}

#[godot_api]
impl WilyKeys {
    /// An enum is a String, an entity is a node or an int, and an unset key is null. A list is an Array of Dictionaries,
    /// each with its `entity`, `position` and fields.
    #[func]
    fn read(&self, key: StringName) -> Variant {
        let early = self.waiting.iter().find(|(name, _)| key == name.as_str()).and_then(|it| it.1.clone());
        early.unwrap_or_else(|| self.reach(&key.to_string(), |host, owner, key| host.read(owner, key)))
    }

    /// Takes what `read` gives. A list also takes nodes, whose properties give the fields of the same names.
    #[func]
    fn write(&mut self, key: StringName, value: Variant) -> bool {
        self.submit(key.to_string(), Some(value))
    }

    /// Fires a trigger.
    #[func]
    fn fire(&mut self, key: StringName) -> bool {
        self.submit(key.to_string(), None)
    }

    /// Adds a candidate at the end of a list, or replaces the one with its entity.
    #[func]
    fn put(&self, list: StringName, candidate: Variant) -> bool {
        self.reach(&list.to_string(), |host, owner, list| {
            let (candidate, row) = host.candidate(list, &candidate)?;
            let mut world = host.world.borrow_mut();
            world.put_candidate(owner, list.id(), candidate.entity, candidate.position, &row)?;
            Ok(true)
        })
    }

    /// Takes a candidate out of a list, and says whether it was there.
    #[func]
    fn remove(&self, list: StringName, entity: Variant) -> bool {
        self.reach(&list.to_string(), |host, owner, list| {
            let entity = host.entities.of(&entity)?;
            Ok(host.world.borrow_mut().remove_candidate(owner, list.id(), entity)?)
        })
    }
}

impl WilyKeys {
    pub fn attach(&mut self, host: Rc<Host>, holder: Holder, name: String) {
        self.place = Some(Place { host, holder, name });
        for (key, value) in std::mem::take(&mut self.waiting) {
            self.submit(key, value);
        }
    }

    fn submit(&mut self, key: String, value: Option<Variant>) -> bool {
        let Some(Place { host, holder, name }) = self.place.clone() else {
            self.waiting.retain(|(name, _)| *name != key);
            self.waiting.push((key, value));
            return true;
        };
        // A candidate's getters may use these same keys.
        let _reentrant = self.base_mut();
        let owner = owner(&host, holder);
        succeeds(&name, || {
            host.with_key(&key, |key| match &value {
                Some(value) => host.write(owner, key, value),
                None => Ok(host.world.borrow_mut().fire(owner, key.id())?),
            })
        })
    }

    fn reach<T: Default>(&self, key: &str, call: impl FnOnce(&Host, Owner, KeyInfo<'_>) -> Result<T>) -> T {
        attempt(self.place.as_ref().map_or("Wily", |place| &place.name), || {
            let absent = || {
                format!("`{key}` is in no world yet: that needs a place in the tree, and assets that load")
            };
            let Place { host, holder, .. } = self.place.as_ref().with_context(absent)?;
            host.with_key(key, |key| call(host, owner(host, *holder), key))
        })
    }
}

fn owner(host: &Host, holder: Holder) -> Owner {
    match holder {
        Holder::Entity(entity) => host.agent_of(entity).map_or(Owner::World, Owner::Agent),
        Holder::Group(group) => Owner::Group(group),
        Holder::World => Owner::World,
    }
}
