//! The `teams` and `senses` sections.

pub(super) mod bindings;
mod numbers;
mod teams;
#[cfg(all(test, feature = "yaml"))]
mod tests;

use std::sync::Arc;

use super::checker::Checker;
use super::handles::{Handles, Places};
use super::sections::{Sections, check_identifier};
use crate::document::{Entry, Fields, Item, quoted};
use crate::model::{
    Cone, Detect, FarBand, Sense, SenseFormulas, SenseMethod, SenseProfile, SenseRules, Walls,
};
use crate::value::limits::{MAX_FAR_BANDS, MAX_PERCEIVED, MAX_SENSE_RADIUS, MAX_SPHERES};
use crate::value::{Micros, micros};

const PROFILE_FIELDS: &[&str] = &[
    "sight",
    "proximity",
    "team",
    "damage",
    "hearing",
    "every",
    "memory",
    "detect",
    "capacity",
    "far",
    "bind",
];

/// The fields that hold senses, which a binding's `from` names too.
const SENSE_WORDS: &[&str] = PROFILE_FIELDS.split_at(5).0;

/// What a profile's senses have unless they say otherwise.
#[derive(Clone, Copy)]
struct Defaults {
    detect: Detect,
    memory: Micros,
    every: Micros,
}

impl Checker {
    pub(super) fn read_senses(&mut self, sections: &Sections, handles: &Handles) {
        let mut rules = SenseRules::default();
        self.declare_teams(&sections.teams, &handles.teams, &mut rules.teams);
        let retired =
            |name: &String| SenseProfile { name: name.clone(), retired: true, ..Default::default() };
        let places = Places::reserve(&handles.senses, &mut rules.profiles, retired);
        for entry in &sections.senses {
            let profile = self.sense_profile(entry);
            places.put(&entry.name().to_owned(), &mut rules.profiles, profile);
        }
        self.model.senses = Arc::new(rules);
    }

    fn sense_profile(&mut self, entry: &Entry) -> SenseProfile {
        let fields = self.reader.fields(&entry.value, PROFILE_FIELDS);
        let standard = Defaults { detect: Detect::ALL, memory: micros(5.0), every: micros(0.2) };
        let defaults = self.overridden(standard, fields);

        let mut senses = Vec::from_iter(entry.value.entry("sight").map(|sight| self.sight(sight, defaults)));
        if let Some(spheres) = fields.get("proximity") {
            self.spheres(spheres, defaults, &mut senses);
        }
        senses.extend(entry.value.entry("team").map(|team| self.team_sense(team, defaults)));
        senses.extend(entry.value.entry("damage").map(|damage| self.damage(damage, defaults)));
        senses.extend(entry.value.entry("hearing").map(|hearing| self.hearing(hearing, defaults)));
        if senses.is_empty() && !fields.is_faulty() {
            let message = format!("a profile needs at least one of {}", SENSE_WORDS.join(", "));
            self.reader.error(&entry.key, message);
        }

        let capacity = fields.get("capacity").and_then(|item| self.reader.integer(item, 1..=MAX_PERCEIVED));
        SenseProfile {
            name: entry.name().to_owned(),
            capacity: capacity.unwrap_or(16),
            far: fields.get("far").map_or(Vec::new(), |item| self.far_bands(item)),
            bindings: fields.get("bind").map_or(Vec::new(), |item| self.bindings(item, &senses)),
            senses,
            retired: false,
        }
    }

    fn overridden(&mut self, defaults: Defaults, fields: Fields) -> Defaults {
        let mut time = |name| fields.get(name).and_then(|item| self.reader.non_negative(item)).map(micros);
        let (memory, every) = (time("memory"), time("every"));
        Defaults {
            detect: fields.get("detect").map_or(defaults.detect, |item| self.detect(item)),
            memory: memory.unwrap_or(defaults.memory),
            every: every.unwrap_or(defaults.every),
        }
    }

    /// Reads the fields that all senses share, and leaves those of `own` to `method`.
    fn sense(
        &mut self,
        entry: &Entry,
        defaults: Defaults,
        own: &[&str],
        method: impl FnOnce(&mut Self, Fields, &mut SenseFormulas) -> SenseMethod,
    ) -> Sense {
        if entry.value.is_null() {
            self.reader.error(&entry.key, "a sense is a mapping; write `{}` for one with no settings");
        }
        let fields = self.reader.fields(&entry.value, &[own, &["detect", "memory"]].concat());
        let Defaults { detect, memory, every } = self.overridden(defaults, fields);
        let mut formulas = SenseFormulas::default();
        let method = method(self, fields, &mut formulas);
        let formulas = (formulas != SenseFormulas::default()).then(|| Box::new(formulas));
        Sense { name: entry.name().to_owned(), method, formulas, detect, memory, every }
    }

    fn sight(&mut self, entry: &Entry, defaults: Defaults) -> Sense {
        let own = ["radius", "lose_radius", "full_angle", "line_of_sight", "timeout", "every"];
        self.sense(entry, defaults, &own, |checker, fields, formulas| {
            let full_angle = checker.full_angle(fields, formulas);
            let line_of_sight = fields.get("line_of_sight").and_then(|item| checker.reader.boolean(item));
            let timeout = checker.query_timeout(fields);
            SenseMethod::Sight {
                reach: checker.reach(fields, formulas),
                cone: Cone::new(full_angle.unwrap_or(120.0)),
                line_of_sight: line_of_sight.unwrap_or(true).then_some(timeout),
            }
        })
    }

    /// A sphere says what is inside it now, so it remembers nothing unless it is told to.
    fn spheres(&mut self, item: &Item, defaults: Defaults, senses: &mut Vec<Sense>) {
        for entry in self.reader.entries_up_to(item, MAX_SPHERES, "a profile has more spheres") {
            check_identifier(&mut self.reader, &entry.key);
            if SENSE_WORDS.contains(&entry.name()) {
                let message = format!("{} is a sense, so it cannot name a sphere", quoted(entry.name()));
                self.reader.error(&entry.key, message);
            }
            if entry.value.as_number().is_some() {
                self.reader
                    .error(&entry.key, "each sphere has a name, as in `proximity: { near: { radius: 5 } }`");
                continue;
            }
            let (own, defaults) = (["radius", "lose_radius", "every"], Defaults { memory: 0, ..defaults });
            senses.push(self.sense(entry, defaults, &own, |checker, fields, formulas| {
                SenseMethod::Proximity(checker.reach(fields, formulas))
            }));
        }
    }

    fn team_sense(&mut self, entry: &Entry, defaults: Defaults) -> Sense {
        self.sense(entry, defaults, &["radius", "every"], |checker, fields, formulas| SenseMethod::Team {
            radius: checker.required_radius(fields, formulas),
        })
    }

    fn damage(&mut self, entry: &Entry, defaults: Defaults) -> Sense {
        self.sense(entry, defaults, &[], |_, _, _| SenseMethod::Damage)
    }

    fn hearing(&mut self, entry: &Entry, defaults: Defaults) -> Sense {
        let own = ["radius", "threshold", "through_walls", "timeout"];
        self.sense(entry, defaults, &own, |checker, fields, formulas| SenseMethod::Hearing {
            radius: checker.radius(fields.get("radius"), &mut formulas.radius).unwrap_or(MAX_SENSE_RADIUS),
            threshold: checker.threshold(fields, formulas).unwrap_or(0.0),
            walls: checker.walls(fields),
        })
    }

    /// Walls that take nothing away are not worth a query.
    fn walls(&mut self, fields: Fields) -> Option<Walls> {
        let timeout = self.query_timeout(fields);
        let Some(item) = fields.get("through_walls") else {
            let message = "hearing asks the host nothing without `through_walls`, so it has no `timeout`";
            return self.reader.refuse(fields.get("timeout")?, message);
        };
        let share = self.reader.number(item)? as f32 + 0.0;
        if !(0.0..=1.0).contains(&share) {
            self.reader.expected(item, "what is left of a blocked noise, from 0 to 1");
        }
        (share < 1.0).then_some(Walls { share, timeout })
    }

    fn query_timeout(&mut self, fields: Fields) -> Micros {
        micros(fields.get("timeout").and_then(|item| self.reader.positive(item)).unwrap_or(2.0))
    }

    fn far_bands(&mut self, item: &Item) -> Vec<FarBand> {
        let items = one_or_many(item);
        if let Some(extra) = items.get(MAX_FAR_BANDS) {
            self.reader.error(extra, format!("`far` has more bands than the limit of {MAX_FAR_BANDS}"));
        }
        let band = |item: &Item| {
            let what = "a band, such as `{ beyond: 50, every: 1 }`";
            let fields = self.reader.fields_of(item, &["beyond", "every"], what);
            let every = self.reader.required(fields, "every").and_then(|item| self.reader.positive(item));
            let beyond = self.reader.required(fields, "beyond")?;
            let metres = self.reader.number(beyond)?;
            Some(FarBand { beyond: self.metres(beyond, metres)?, every: micros(every?) })
        };
        items.iter().filter_map(band).collect()
    }
}

/// A list of one needs no brackets.
fn one_or_many(item: &Item) -> &[Item] {
    item.as_list().unwrap_or(std::slice::from_ref(item))
}
