//! Problems written in YAML or JSON, with errors that point into the file.

use glam::Vec3;

use super::objective::find_domain;
use super::{Belief, Objective, PlanError, Situation};
use crate::check;
use crate::document::{Entry, Item, Reader};
use crate::library::Library;
use crate::model::Type;
use crate::value::{BeliefId, Candidate, KeyId, ValueType};

impl Objective {
    /// As [`Self::facts`], from a list in a document. Every fault is noted in `reader`.
    pub fn read(library: &Library, domain: &str, reader: &mut Reader, want: &Item) -> Option<Self> {
        if want.is_null() {
            reader.expected(want, "a list of facts");
        }
        let facts = check::facts(&library.0.model, reader, want)?;
        let objective = find_domain(library, domain).and_then(|domain| Self::new(library, domain, facts));
        objective.map_err(|error| reader.error(want, error.to_string())).ok()
    }
}

impl Situation {
    /// Writes each entry of a mapping whose names are keys, beliefs or `self`. An entry with a fault is noted in
    /// `reader` and passed over.
    ///
    /// `null` clears a key. A list's candidates are mappings of `entity`, `position` and the list's fields.
    pub fn read(&mut self, reader: &mut Reader, mapping: &Item) {
        for entry in reader.entries(mapping) {
            if let Some(Err(error)) = self.read_entry(reader, entry) {
                reader.error(&entry.value, error.to_string());
            }
        }
    }

    fn read_entry(&mut self, reader: &mut Reader, entry: &Entry) -> Option<Result<(), PlanError>> {
        let (library, Entry { key: name, value, .. }) = (self.library.clone(), entry);
        let model = &library.0.model;
        if entry.name() == "self" {
            let position = reader.value(value, ValueType::Vec3, &[])?;
            return model.own_position.map(|key| self.set_value(key, position));
        }
        let keys = model.keys.iter().enumerate().filter(|(_, key)| !key.retired);
        if let Some((index, key)) = keys.clone().find(|(_, key)| key.name == entry.name()) {
            let (id, declared) = (KeyId::from_index(index), &key.declared);
            return Some(match declared.kind {
                ValueType::List => self.set_list(id, &read_candidates(reader, value, declared)?),
                kind => self.set_value(id, reader.value(value, kind, &declared.values)?),
            });
        }
        let beliefs = model.beliefs.iter().map(|belief| belief.name.as_str());
        let Some(index) = beliefs.clone().position(|belief| belief == entry.name()) else {
            reader.unknown(name, "key or belief", keys.map(|(_, key)| key.name.as_str()).chain(beliefs));
            return None;
        };
        let truth = reader.value(value, ValueType::Bool, &[])?.as_bool();
        Some(self.assume(Belief(BeliefId::from_index(index)), truth))
    }
}

fn read_candidates(reader: &mut Reader, list: &Item, declared: &Type) -> Option<Vec<Candidate>> {
    let known: Vec<_> =
        ["entity", "position"].into_iter().chain(declared.fields.iter().map(|(name, _)| &**name)).collect();
    let items = reader.list(list);
    let mut read = |item| {
        let fields = reader.fields(item, &known);
        let entity = reader.required(fields, "entity").and_then(|item| reader.integer(item, 0..=u64::MAX));
        let position = fields.get("position").map_or(Some(Vec3::ZERO), |item| reader.vec3(item));
        let mut candidate = Candidate::new(entity?, position?);
        for ((name, kind), field) in declared.fields.iter().zip(&mut candidate.fields) {
            if let Some(item) = fields.get(name) {
                *field = reader.value(item, *kind, &[])?.to_number() as f32;
            }
        }
        Some(candidate)
    };
    let candidates: Vec<_> = items.iter().map(&mut read).collect();
    candidates.into_iter().collect::<Option<_>>().filter(|_| list.is_null() || list.as_list().is_some())
}
