//! A script's `groups` and `set`: what the host changes and writes, and when.

use std::collections::BTreeMap;

use ai_core::internal::document::{Entry, Fields, Item, Reader};
use ai_core::{AgentId, Candidate, GroupId, KeyId, Library, Value, ValueType, Vec3, World, WorldError};

use super::agents::{Agents, Who, places};
use super::read;
use crate::assets;

#[derive(Clone, Debug, Default)]
pub(super) struct Timetable {
    moves: BTreeMap<u64, Vec<(Who, Option<GroupId>)>>,
    writes: BTreeMap<u64, Vec<(Who, Writes)>>,
}

/// A tick's consecutive writes for the same agents. Of two to the same key, only the later is made.
#[derive(Clone, Debug, Default)]
struct Writes {
    position: Option<Vec3>,
    values: BTreeMap<KeyId, Value>,
    lists: BTreeMap<KeyId, (Vec<Candidate>, Vec<Value>)>,
}

impl Timetable {
    pub(super) fn read(reader: &mut Reader, library: &Library, agents: &mut Agents, script: Fields) -> Self {
        let mut timetable = Self::default();
        for item in read::items(reader, script, "groups") {
            let fields = reader.fields(item, &["tick", "agent", "join"]);
            let group = reader.required(fields, "join").and_then(|item| agents.declare_group(reader, item));
            let tick = read::tick(reader, fields).unwrap_or(0);
            timetable.moves.entry(tick).or_default().push((agents.who(reader, fields), group));
        }
        for (who, keys) in agents.starting_keys(script) {
            timetable.add(reader, library, (0, who), keys);
        }
        for item in read::items(reader, script, "set") {
            let fields = reader.fields(item, &["tick", "agent", "keys"]);
            let when_and_who = (read::tick(reader, fields).unwrap_or(0), agents.who(reader, fields));
            if let Some(keys) = reader.required(fields, "keys") {
                timetable.add(reader, library, when_and_who, keys);
            }
        }
        timetable
    }

    fn add(&mut self, reader: &mut Reader, library: &Library, (tick, who): (u64, Who), keys: &Item) {
        let batches = self.writes.entry(tick).or_default();
        let mut writes =
            batches.pop_if(|(last, _)| *last == who).map(|(_, writes)| writes).unwrap_or_default();
        reader.entries(keys).iter().for_each(|entry| writes.read(reader, library, entry));
        batches.push((who, writes));
    }

    pub(super) fn apply(&self, tick: u64, world: &mut World, agents: &[AgentId]) -> Result<(), WorldError> {
        for (who, group) in self.moves.get(&tick).into_iter().flatten() {
            places(who).try_for_each(|place| world.set_group(agents[place], *group))?;
        }
        for (who, writes) in self.writes.get(&tick).into_iter().flatten() {
            places(who).try_for_each(|place| writes.apply(world, agents[place]))?;
        }
        Ok(())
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
        let Some(key) = assets::stored_key(reader, library, entry) else { return };
        if key.kind() == ValueType::List {
            self.lists.insert(key.id(), reader.candidates(&entry.value, key.field_types()));
        } else if let Some(value) = reader.value(&entry.value, key.kind(), key.values()) {
            self.values.insert(key.id(), value);
        }
    }

    fn apply(&self, world: &mut World, agent: AgentId) -> Result<(), WorldError> {
        if let Some(position) = self.position {
            let entity = world.entity(agent)?;
            world.set_pose(entity, position, world.pose(entity).map_or(Vec3::X, |(_, facing)| facing))?;
        }
        self.values.iter().try_for_each(|(&key, &value)| world.set_value(agent, key, value))?;
        self.lists.iter().try_for_each(|(&key, (candidates, fields))| {
            world.set_list_with_fields(agent, key, candidates, fields)
        })
    }
}
