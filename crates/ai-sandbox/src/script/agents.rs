//! A script's agents and groups, and the names by which its other sections know them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use ai_core::internal::document::{Entry, Fields, Item, Reader};
use ai_core::limits::MAX_NAME_LENGTH;
use ai_core::{BrainId, EntityId, GroupId, Library, SensesId};

use super::read;
use super::replies::{self, Replies};

/// The most agents in one script.
const MAX_AGENTS: usize = 10_000;

/// The fields that an agent takes from the top of the script, unless it has its own.
pub(super) const FIELDS: &[&str] = &["brain", "senses", "group"];

/// Some of the agents, by their places.
pub(super) type Who = Vec<Range<usize>>;

#[derive(Clone, Debug)]
pub(super) struct Agent {
    pub name: String,
    pub entity: EntityId,
    /// `None` only in a script with errors, which is never played.
    pub brain: Option<BrainId>,
    pub senses: Option<SensesId>,
    pub group: Option<GroupId>,
    /// Its own, which come before the script's.
    pub replies: Arc<Replies>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Agents {
    pub all: Vec<Agent>,
    /// Whether the script has `agents`, so that each command says whose it is.
    pub are_named: bool,
    /// Each agent's name, and each name that stands for a `count` of them.
    names: BTreeMap<String, Range<usize>>,
    entities: BTreeSet<EntityId>,
    groups: BTreeMap<String, GroupId>,
    /// The entities of those that were given `senses`.
    pub sensing: BTreeSet<EntityId>,
}

impl Agents {
    pub fn read(reader: &mut Reader, library: &Library, script: Fields) -> Self {
        let mut agents = Self::default();
        let nobody = Agent {
            name: "agent".to_owned(),
            entity: EntityId(0),
            brain: None,
            senses: None,
            group: None,
            replies: Arc::default(),
        };
        let usual = agents.traits(reader, library, script, nobody);
        let Some(listed) = script.get("agents") else {
            agents.names.insert(usual.name.clone(), 0..1);
            agents.entities.insert(usual.entity);
            agents.sensing.extend(script.get("senses").map(|_| usual.entity));
            agents.all.push(usual);
            return agents;
        };
        agents.are_named = true;
        if listed.is_null() || listed.as_mapping().is_some_and(<[_]>::is_empty) {
            reader.error(listed, "`agents` needs at least one entry");
        }
        for entry in reader.entries(listed) {
            agents.add(reader, library, entry, script, &usual);
        }
        agents
    }

    /// `usual` with the [`FIELDS`] that are given.
    fn traits(&mut self, reader: &mut Reader, library: &Library, fields: Fields, usual: Agent) -> Agent {
        let senses = |item: &Item| if item.is_null() { None } else { library.read_senses(reader, item) };
        Agent {
            senses: fields.get("senses").map_or(usual.senses, senses),
            brain: fields.get("brain").map_or(usual.brain, |item| library.read_brain(reader, item)),
            group: fields.get("group").map_or(usual.group, |item| self.declare_group(reader, item)),
            ..usual
        }
    }

    fn add(&mut self, reader: &mut Reader, library: &Library, entry: &Entry, script: Fields, usual: &Agent) {
        let known = [&["count", "entity", "keys"], FIELDS, replies::FIELDS].concat();
        let fields = reader.fields(&entry.value, &known);
        if script.get("brain").is_none() {
            reader.required(fields, "brain");
        }
        let replies = Arc::new(Replies::read(reader, library, fields));
        let agent = self.traits(reader, library, fields, Agent { replies, ..usual.clone() });
        let has_senses = fields.get("senses").or(script.get("senses")).is_some_and(|item| !item.is_null());

        let count = fields.get("count").map(|item| reader.integer(item, 1..=MAX_AGENTS).unwrap_or(1));
        let places = self.all.len()..self.all.len() + count.unwrap_or(1);
        if places.end > MAX_AGENTS {
            return reader.error(&entry.key, format!("more agents than the limit of {MAX_AGENTS}"));
        }
        let next = self.all.last().map_or(0, |last| last.entity.0.wrapping_add(1));
        let first = fields.get("entity").and_then(|item| reader.integer(item, 0..=u64::MAX)).unwrap_or(next);
        let is_named = self.define(reader, &entry.key, entry.name(), places.clone());
        for (number, place) in (0..).zip(places) {
            let name = count.map_or(entry.name().to_owned(), |_| format!("{}_{}", entry.name(), number + 1));
            if is_named && count.is_some() {
                self.define(reader, &entry.key, &name, place..place + 1);
            }
            let entity = EntityId(first.wrapping_add(number));
            if !self.entities.insert(entity) {
                let at = fields.get("entity").unwrap_or(&entry.key);
                reader.error(at, format!("`{name}` would be entity {}, which is another agent's", entity.0));
            }
            self.sensing.extend(has_senses.then_some(entity));
            self.all.push(Agent { name, entity, ..agent.clone() });
        }
    }

    /// Returns whether the name could be given.
    fn define(&mut self, reader: &mut Reader, at: &Item, name: &str, places: Range<usize>) -> bool {
        let is_word = name.chars().all(|letter| letter.is_alphanumeric() || ['_', '-'].contains(&letter));
        if !is_word || !(1..=MAX_NAME_LENGTH).contains(&name.chars().count()) {
            reader
                .error(at, format!("an agent's name is 1 to {MAX_NAME_LENGTH} letters, digits, `_` and `-`"));
        } else if self.names.insert(name.to_owned(), places).is_some() {
            reader.error(at, format!("two agents are named `{name}`"));
        } else {
            return true;
        }
        false
    }

    /// The group of that name, which may be a new one. `null` is none.
    pub fn declare_group(&mut self, reader: &mut Reader, name: &Item) -> Option<GroupId> {
        let name = if name.is_null() { None } else { reader.text(name) }?;
        let next = GroupId(self.groups.len() as u32);
        Some(*self.groups.entry(name.to_owned()).or_insert(next))
    }

    pub fn group(&self, reader: &mut Reader, name: &Item) -> Option<GroupId> {
        let group = self.groups.get(reader.text(name)?).copied();
        if group.is_none() {
            reader.unknown(name, "group", self.groups.keys().map(String::as_str));
        }
        group
    }

    pub fn has_entity(&self, entity: EntityId) -> bool {
        self.entities.contains(&entity)
    }

    /// The agents that a name stands for.
    fn named(&self, reader: &mut Reader, name: &Item) -> Option<Range<usize>> {
        let places = self.names.get(reader.text(name)?).cloned();
        if places.is_none() {
            reader.unknown(name, "agent", self.names.keys().map(String::as_str));
        }
        places
    }

    /// The place of the one agent that a name stands for.
    pub fn one(&self, reader: &mut Reader, name: &Item) -> Option<usize> {
        let places = self.named(reader, name)?;
        if places.len() > 1 {
            let (count, first) = (places.len(), &self.all[places.start].name);
            reader.error(name, format!("this names {count} agents; name one, such as `{first}`"));
        }
        Some(places.start)
    }

    /// An entity's number, or an agent's name.
    pub fn entity(&self, reader: &mut Reader, item: &Item) -> Option<EntityId> {
        match item.as_text() {
            Some(_) => self.one(reader, item).map(|place| self.all[place].entity),
            None => read::entity(reader, item),
        }
    }

    /// Those under an entry's `agent`: a name or a list of names. With no such field, everybody.
    pub fn who(&self, reader: &mut Reader, entry: Fields) -> Who {
        let Some(item) = entry.get("agent") else { return Who::from_iter(Some(0..self.all.len())) };
        let names = item.as_list().filter(|names| !names.is_empty()).unwrap_or(std::slice::from_ref(item));
        names.iter().filter_map(|name| self.named(reader, name)).collect()
    }

    /// The starting `keys` of each entry that has them.
    pub fn starting_keys<'a>(&self, script: Fields<'a>) -> Vec<(Who, &'a Item)> {
        let entries = script.get("agents").and_then(Item::as_mapping).unwrap_or_default();
        let keys =
            |entry: &'a Entry| Some((vec![self.names.get(entry.name())?.clone()], entry.value.get("keys")?));
        entries.iter().filter_map(keys).collect()
    }
}

pub(super) fn places(who: &Who) -> impl Iterator<Item = usize> {
    who.iter().cloned().flatten()
}
