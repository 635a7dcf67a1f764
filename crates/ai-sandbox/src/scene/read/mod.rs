//! Reads a scene's settings and sections.

mod cast;
mod measures;
mod names;
mod props;
mod steps;
mod values;

use std::collections::BTreeMap;

use ai_core::internal::document::{Entry, Fields, Item, Reader};
use ai_core::{ActionId, Axis, Diagnostic, KeyId, Library, LoadError, Source};

use self::names::Names;
use self::props::ListField;
use self::values::Performer;
use super::steps::{Given, Step, Steps};
use super::{Event, Plan};
use crate::assets;
use crate::ground::{Space, Wall, Walls};

/// The graph of the ways round them takes time that grows with the cube of this.
const MAX_WALLS: usize = 256;

const FIELDS: &[&str] = &[
    "assets",
    "seed",
    "dt",
    "duration",
    "drift_every",
    "up",
    "units_per_metre",
    "walls",
    "places",
    "keys",
    "agents",
    "actors",
    "props",
    "actions",
    "slow_stops",
    "answers",
    "events",
];

/// The reader, with what a scene's sections may name.
struct SceneReader<'a> {
    reader: &'a mut Reader,
    library: &'a Library,
    names: Names,
    list_fields: BTreeMap<&'a str, ListField<'a>>,
}

pub(super) fn scene(
    source: &Source,
    open: &mut dyn FnMut(&str) -> Result<Source, LoadError>,
) -> Result<(Plan, Vec<Diagnostic>), LoadError> {
    let mut reader = Reader::new();
    let plan = reader.parse(source).and_then(|root| {
        if root.get("wily").is_some() && root.get("assets").is_none() {
            reader.error(&root, "this is an asset, not a scene; a scene names its asset under `assets`");
            return None;
        }
        let fields = reader.fields(&root, FIELDS);
        let assets = reader.required(fields, "assets")?;
        let library = assets::library(&mut reader, assets, open)?;
        let (library, names, list_fields) = (&library, Names::default(), props::list_fields(&library));
        Some(SceneReader { reader: &mut reader, library, names, list_fields }.plan(fields))
    });
    match plan {
        Some(plan) => Ok((plan, reader.finish()?)),
        None => reader.finish_with(None),
    }
}

impl SceneReader<'_> {
    fn plan(&mut self, fields: Fields) -> Plan {
        if self.reader.required(fields, "agents").is_some_and(|item| self.reader.entries(item).is_empty()) {
            self.reader.error(fields.item(), "a scene needs at least one entry under `agents`");
        }
        // Every name is declared before any is used, so the order of the sections does not matter.
        let declared = self.declare(fields);
        let up = fields.get("up").and_then(|item| {
            self.reader.choice(item, "axis", &[("x", Axis::X), ("y", Axis::Y), ("z", Axis::Z)])
        });
        let units_per_metre = self.number_or(fields, "units_per_metre", 1e-3..=1e4, 1.0) as f32;
        Plan {
            library: self.library.clone(),
            seed: fields.get("seed").and_then(|item| self.reader.integer(item, 0..=u64::MAX)).unwrap_or(0),
            dt: self.number_or(fields, "dt", 1e-3..=60.0, 0.1),
            duration: self.number_or(fields, "duration", values::SECONDS, 60.0),
            drift_every: self.number_or(fields, "drift_every", values::SECONDS, 1.0),
            space: Space { up: up.unwrap_or_default(), units_per_metre },
            walls: Walls::new(fields.get("walls").map(|item| self.walls(item)).unwrap_or_default()),
            keys: fields.get("keys").map(|item| self.writes(item, Performer::Nobody)).unwrap_or_default(),
            casts: self.casts(&declared),
            lists: self.prop_lists(&declared),
            actions: self.actions(fields),
            slow_stops: self
                .entries(fields, "slow_stops")
                .iter()
                .filter_map(|each| self.slow_stop(each))
                .collect(),
            answers: self.answers(fields),
            events: self.items(fields, "events").iter().filter_map(|item| self.event(item)).collect(),
            names: std::mem::take(&mut self.names.of_things),
        }
    }

    fn entries<'item>(&mut self, fields: Fields<'item>, name: &str) -> &'item [Entry] {
        fields.get(name).map_or(&[], |item| self.reader.entries(item))
    }

    fn items<'item>(&mut self, fields: Fields<'item>, name: &str) -> &'item [Item] {
        fields.get(name).map_or(&[], |item| self.reader.list(item))
    }

    fn walls(&mut self, item: &Item) -> Vec<Wall> {
        let mut walls = Vec::new();
        for line in self.reader.list(item) {
            let points = line.as_list().unwrap_or_default();
            if points.len() < 2 || points.iter().all(|point| point.as_number().is_some()) {
                self.reader.error(line, "a wall is a list of two or more points: `[[x, y], [x, y], ...]`");
                continue;
            }
            let points: Vec<_> = points.iter().filter_map(|point| self.point(point)).collect();
            let stretches = points.windows(2).filter(|ends| ends[0].distance_squared(ends[1]) > 0.0);
            walls.extend(stretches.map(|ends| Wall { from: ends[0], to: ends[1] }));
        }
        if walls.len() > MAX_WALLS {
            self.reader.error(item, format!("more straight stretches of wall than the limit of {MAX_WALLS}"));
            walls.clear();
        }
        walls
    }

    fn actions(&mut self, fields: Fields) -> BTreeMap<ActionId, Steps> {
        let mut actions = BTreeMap::new();
        for entry in self.entries(fields, "actions") {
            if let Some(action) = self.library.read_action(self.reader, &entry.key) {
                actions.insert(action, self.steps(&entry.value, Performer::Agent(Some(action))));
            }
        }
        for action in self.library.actions().filter(|action| !actions.contains_key(&action.id())) {
            let message = format!(
                "the action `{}` is not under `actions`, so it will take a second and succeed",
                action.name()
            );
            self.reader.warn(heading(fields, "actions"), "undescribed_action", message);
        }
        actions
    }

    fn slow_stop(&mut self, entry: &Entry) -> Option<(ActionId, f64)> {
        let seconds = self.number(&entry.value, values::SECONDS);
        assets::slow_action(self.reader, self.library, entry).zip(seconds)
    }

    fn answers(&mut self, fields: Fields) -> Vec<(KeyId, Given)> {
        let entries = self.entries(fields, "answers");
        let is_listed = |name: &str| entries.iter().any(|entry| entry.name() == name);
        for key in self.library.keys().filter(|key| key.is_asked() && !is_listed(key.name())) {
            let what = if key.parameters().len() > 0 { "question" } else { "asked key" };
            let message = format!("the {what} `{}` needs an entry under `answers`", key.name());
            self.reader.error(heading(fields, "answers"), message);
        }
        let answer = |entry: &Entry| {
            let key = assets::key(self.reader, self.library, entry)?;
            if !key.is_asked() {
                self.reader.error(&entry.key, "this key has no `ask`, so the sandbox is never asked for it");
            }
            Some((key.id(), self.given(&entry.value, key.kind(), key.values(), Performer::Asker(key.id()))?))
        };
        entries.iter().filter_map(answer).collect()
    }

    fn event(&mut self, item: &Item) -> Option<Event> {
        let fields = self.reader.fields(item, &["at", "every", "who", "do"]);
        let every = fields.get("every").and_then(|item| self.number(item, 1e-3..=*values::SECONDS.end()));
        if fields.get("every").is_none() {
            self.reader.required(fields, "at");
        }
        let at = self.number_or(fields, "at", values::SECONDS, every.unwrap_or(0.0));
        let (who, performer) = match fields.get("who") {
            Some(name) => self.bodies(name)?,
            None => (0..1, Performer::Nobody),
        };
        let listed = self.reader.required(fields, "do")?;
        let steps = self.steps(listed, performer);
        if steps.iter().any(|step| matches!(step, Step::Timed(..))) {
            self.reader
                .error(listed, "an event's steps must be instant; give an actor a `script` for the rest");
        }
        Some(Event { at, every, who, steps })
    }
}

/// Where to report something missing from a section, which may itself be missing.
fn heading<'a>(fields: Fields<'a>, section: &str) -> &'a Item {
    let entry = fields.item().entry(section).or(fields.item().entry("assets"));
    entry.map_or(fields.item(), |entry| &entry.key)
}
