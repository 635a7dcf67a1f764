//! The names of places, agents, actors and props, which share one namespace.

use std::collections::BTreeMap;
use std::ops::Range;

use ai_core::internal::document::{Entry, Fields, Item};
use ai_core::limits::MAX_NAME_LENGTH;

use super::SceneReader;
use super::values::Performer;
use crate::scene::steps::{Target, ThingIndex};

/// The most agents, actors and props in one scene.
const MAX_THINGS: usize = 100_000;

#[derive(Clone)]
pub(super) enum Named {
    Place(Target),
    /// With who they are, unless they are props.
    Things(Range<ThingIndex>, Option<Performer>),
}

pub(super) struct Names {
    pub meanings: BTreeMap<String, Named>,
    pub of_things: Vec<String>,
}

impl Default for Names {
    fn default() -> Self {
        Self { meanings: BTreeMap::new(), of_things: vec![String::new()] }
    }
}

/// An entry whose things have been numbered.
pub(super) type Numbered<'a> = (&'a Item, Range<ThingIndex>);

pub(super) struct Declared<'a> {
    pub agents: Vec<Numbered<'a>>,
    pub actors: Vec<Numbered<'a>>,
    pub lists: Vec<(&'a Entry, Vec<Numbered<'a>>)>,
}

impl SceneReader<'_> {
    pub(super) fn declare<'a>(&mut self, fields: Fields<'a>) -> Declared<'a> {
        for entry in self.entries(fields, "places") {
            let place = self.point_or_area(&entry.value).unwrap_or(Target::Point(glam::Vec2::ZERO));
            self.define(&entry.key, entry.name(), Named::Place(place));
        }
        let mut bodies = |section, performer| -> Vec<Numbered> {
            let entries = self.entries(fields, section).iter();
            entries.map(|entry| self.number_things(&entry.value, Some(&entry.key), Some(performer))).collect()
        };
        let (agents, actors) = (bodies("agents", Performer::Agent(None)), bodies("actors", Performer::Actor));
        let lists = self.entries(fields, "props").iter().map(|entry| {
            let items = self.reader.list(&entry.value).iter();
            (entry, items.map(|item| self.number_things(item, item.get("name"), None)).collect())
        });
        Declared { agents, actors, lists: lists.collect() }
    }

    /// With a `count`, each is named for its number too: `guard_1`, `guard_2`.
    fn number_things<'a>(
        &mut self,
        item: &'a Item,
        name: Option<&Item>,
        performer: Option<Performer>,
    ) -> Numbered<'a> {
        let first = self.names.of_things.len();
        let count =
            item.get("count").map(|count| self.reader.integer(count, 0..=u32::MAX as usize).unwrap_or(0));
        if count.unwrap_or(1) > MAX_THINGS + 1 - first {
            let message = format!("more agents, actors and props than the limit of {MAX_THINGS}");
            self.reader.error(item.get("count").or(name).unwrap_or(item), message);
            return (item, first..first);
        }
        let things = first..first + count.unwrap_or(1);
        self.names.of_things.resize(things.end, String::new());
        if let Some((at, name)) = name.and_then(|at| Some((at, self.reader.text(at)?)))
            && self.define(at, name, Named::Things(things.clone(), performer))
        {
            for (number, thing) in (1..).zip(things.clone()) {
                let own_name = count.map_or_else(|| name.to_owned(), |_| format!("{name}_{number}"));
                if count.is_some() {
                    self.define(at, &own_name, Named::Things(thing..thing + 1, performer));
                }
                self.names.of_things[thing] = own_name;
            }
        }
        (item, things)
    }

    /// Returns whether the name could be given.
    fn define(&mut self, at: &Item, name: &str, meaning: Named) -> bool {
        if name.is_empty() || name == "self" || name.chars().nth(MAX_NAME_LENGTH).is_some() {
            self.reader.error(at, format!("a name has 1 to {MAX_NAME_LENGTH} characters, and is not `self`"));
        } else if self.names.meanings.insert(name.to_owned(), meaning).is_some() {
            self.reader.error(at, format!("the name `{name}` is used twice in this scene"));
        } else {
            return true;
        }
        false
    }

    /// The agents or actors that a name stands for.
    pub(super) fn bodies(&mut self, name: &Item) -> Option<(Range<ThingIndex>, Performer)> {
        if let Some(Named::Things(things, Some(performer))) = self.names.meanings.get(self.reader.text(name)?)
        {
            return Some((things.clone(), *performer));
        }
        let known =
            self.names.meanings.iter().filter(|(_, named)| matches!(named, Named::Things(_, Some(_))));
        self.reader.unknown(name, "agent or actor", known.map(|(name, _)| name.as_str()));
        None
    }
}
