//! A script's `expect_keys`: what keys must hold once a tick is over.

use std::collections::BTreeMap;

use ai_core::internal::document::{Entry, Item, Reader};
use ai_core::{AgentId, EntityId, KeyId, KeyScope, Library, Value, ValueType, World, WorldError};

use super::agents::{Agents, Who, places};
use super::{read, values};
use crate::assets;

#[derive(Clone, Debug, Default)]
pub(super) struct ExpectedKeys(BTreeMap<u64, Vec<(Who, Vec<ExpectedKey>)>>);

#[derive(Clone, Debug)]
struct ExpectedKey {
    key: KeyId,
    content: Content,
    /// Its name in the file.
    at: Item,
}

#[derive(Clone, Debug)]
enum Content {
    Value(Value),
    Candidates(Vec<EntityId>),
}

impl ExpectedKeys {
    pub fn read(reader: &mut Reader, library: &Library, agents: &Agents, list: &Item) -> Self {
        let mut expected = Self::default();
        for item in reader.list(list) {
            let fields = reader.fields(item, &["tick", "agent", "keys"]);
            let (tick, who) = (read::tick(reader, fields).unwrap_or(0), agents.who(reader, fields));
            let entries = reader.required(fields, "keys").map_or(&[][..], |item| reader.entries(item));
            let keys = entries.iter().filter_map(|entry| ExpectedKey::read(reader, library, entry)).collect();
            expected.0.entry(tick).or_default().push((who, keys));
        }
        expected
    }

    /// How many values it gives.
    pub fn count(&self) -> usize {
        self.0.values().flatten().map(|(_, keys)| keys.len()).sum()
    }

    /// Notes in `faults` each of the tick's keys that holds something else.
    pub fn compare(
        &self,
        tick: u64,
        world: &World,
        (agents, ids): (&Agents, &[AgentId]),
        faults: &mut Reader,
    ) -> Result<(), WorldError> {
        for (who, keys) in self.0.get(&tick).into_iter().flatten() {
            for (place, expected) in places(who).flat_map(|place| keys.iter().map(move |key| (place, key))) {
                let Some(key) = world.library().key_info(expected.key) else { continue };
                let found = match expected.content {
                    Content::Value(_) => Content::Value(world.get_value(ids[place], key.id())?),
                    Content::Candidates(_) => Content::Candidates(
                        world.list(ids[place], key.id())?.iter().map(|it| it.entity).collect(),
                    ),
                };
                if expected.content.is_like(&found) {
                    continue;
                }
                let whose = match agents.are_named && key.scope() != KeyScope::World {
                    true => format!(" for {}", agents.all[place].name),
                    false => String::new(),
                };
                let [wanted, found] = [&expected.content, &found].map(|content| content.spell(key.values()));
                let message =
                    format!("after tick {tick}, `{}` is {found}{whose}, and not {wanted}", key.name());
                faults.error(&expected.at, message);
            }
        }
        Ok(())
    }
}

impl ExpectedKey {
    fn read(reader: &mut Reader, library: &Library, entry: &Entry) -> Option<Self> {
        let key = assets::stored_key(reader, library, entry)?;
        let content = match key.kind() {
            ValueType::Trigger => {
                reader.error(
                    &entry.key,
                    "a trigger holds nothing after a tick; expect the command that it causes",
                );
                return None;
            }
            ValueType::List => {
                let items = reader.list(&entry.value);
                Content::Candidates(items.iter().filter_map(|item| read::entity(reader, item)).collect())
            }
            kind => Content::Value(reader.value(&entry.value, kind, key.values())?),
        };
        Some(Self { key: key.id(), content, at: entry.key.clone() })
    }
}

impl Content {
    fn is_like(&self, found: &Self) -> bool {
        match (self, found) {
            (Self::Value(written), Self::Value(found)) => values::is_like(*written, *found),
            (Self::Candidates(written), Self::Candidates(found)) => written == found,
            _ => false,
        }
    }

    fn spell(&self, enum_values: &[String]) -> String {
        match self {
            Self::Value(value) => values::spell(*value, enum_values),
            Self::Candidates(entities) => format!("{:?}", Vec::from_iter(entities.iter().map(|it| it.0))),
        }
    }
}
