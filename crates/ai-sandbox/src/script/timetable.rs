//! A script's `set` section: what the host writes, and when.

use std::collections::BTreeMap;

use ai_core::internal::document::{Entry, Item, Reader};
use ai_core::{AgentId, Candidate, KeyId, Library, Value, ValueType, Vec3, World, WorldError};

use crate::assets;

#[derive(Clone, Debug, Default)]
pub(super) struct Timetable(BTreeMap<u64, Writes>);

/// The writes of one tick. Of two to the same key, only the later is made.
#[derive(Clone, Debug, Default)]
struct Writes {
    position: Option<Vec3>,
    values: BTreeMap<KeyId, Value>,
    lists: BTreeMap<KeyId, (Vec<Candidate>, Vec<Value>)>,
}

impl Timetable {
    pub(super) fn read(reader: &mut Reader, library: &Library, list: &Item) -> Self {
        let mut ticks: BTreeMap<u64, Writes> = BTreeMap::new();
        for item in reader.list(list) {
            let fields = reader.fields(item, &["tick", "keys"]);
            let tick = reader.required(fields, "tick").and_then(|item| reader.integer(item, 0..=u64::MAX));
            let writes = ticks.entry(tick.unwrap_or(0)).or_default();
            let keys = reader.required(fields, "keys").map_or(&[][..], |item| reader.entries(item));
            keys.iter().for_each(|entry| writes.read(reader, library, entry));
        }
        Self(ticks)
    }

    pub(super) fn apply(&self, tick: u64, world: &mut World, agent: AgentId) -> Result<(), WorldError> {
        let Some(writes) = self.0.get(&tick) else { return Ok(()) };
        if let Some(position) = writes.position {
            let entity = world.entity(agent)?;
            world.set_pose(entity, position, world.pose(entity).map_or(Vec3::X, |(_, facing)| facing))?;
        }
        writes.values.iter().try_for_each(|(&key, &value)| world.set_value(agent, key, value))?;
        writes.lists.iter().try_for_each(|(&key, (candidates, fields))| {
            world.set_list_with_fields(agent, key, candidates, fields)
        })
    }
}

impl Writes {
    fn read(&mut self, reader: &mut Reader, library: &Library, entry: &Entry) {
        // A library has a key for `self` only if something reads it, but an agent can always be moved.
        if entry.name() == "self" {
            let own_key = library.find_key("self");
            self.values.retain(|&key, _| Some(key) != own_key);
            self.position = if entry.value.is_null() { None } else { reader.vec3(&entry.value) };
            self.values.extend(own_key.filter(|_| entry.value.is_null()).map(|key| (key, Value::Unset)));
            return;
        }
        let Some(key) = assets::key(reader, library, entry) else { return };
        if key.kind() == ValueType::List {
            self.lists.insert(key.id(), reader.candidates(&entry.value, key.field_types()));
        } else if let Some(value) = reader.value(&entry.value, key.kind(), key.values()) {
            self.values.insert(key.id(), value);
        }
    }
}
