//! Problems written in YAML or JSON, with errors that point into the file.

use super::objective::find_domain;
use super::{Objective, PlanError, Situation};
use crate::check;
use crate::document::{Entry, Item, Reader};
use crate::library::Library;
use crate::value::ValueType;

impl Objective {
    /// As [`Self::facts`], from a list in a document. Every fault is noted in `reader`.
    #[doc(hidden)]
    pub fn read(library: &Library, domain: &str, reader: &mut Reader, want: &Item) -> Option<Self> {
        if want.is_null() {
            reader.expected(want, "a list of facts");
        }
        let refuse = |reader: &mut Reader, error: PlanError| reader.error(want, error.to_string());
        let domain = find_domain(library, domain).map_err(|error| refuse(reader, error)).ok()?;
        let items = reader.list(want);
        let (facts, inputs) = want.as_list().and(check::wanted(&library.0.model, domain, reader, items))?;
        Self::new(library, domain, facts, inputs).map_err(|error| refuse(reader, error)).ok()
    }
}

impl Situation {
    /// Writes each entry of a mapping whose names are keys, beliefs or `self`. Every fault is noted in `reader`.
    ///
    /// `null` clears a key. A list's candidates are mappings of `entity`, `position` and the list's fields.
    #[doc(hidden)]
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
        if let Some(id) = library.find_key(entry.name()) {
            let declared = &model.keys[id.index()].declared;
            return Some(match declared.kind {
                ValueType::List => {
                    let (candidates, fields) = reader.candidates(value, library.key_info(id)?.field_types());
                    self.set_list_with_fields(id, &candidates, &fields)
                }
                kind => self.set_value(id, reader.value(value, kind, &declared.values)?),
            });
        }
        let Some(belief) = library.find_belief(entry.name()) else {
            let beliefs = model.beliefs.iter().map(|belief| belief.name.as_str());
            reader.unknown(name, "key or belief", library.keys().map(|key| key.name()).chain(beliefs));
            return None;
        };
        let truth = reader.value(value, ValueType::Bool, &[])?.as_bool();
        Some(self.assume(belief, truth))
    }
}
