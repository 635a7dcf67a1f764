//! Reads props, and the names of their fields.

use std::collections::BTreeMap;

use ai_core::internal::document::{Entry, Item};
use ai_core::{KeyInfo, Library, Value, ValueType};

use super::SceneReader;
use super::names::{Declared, Numbered};
use super::values::Performer;
use crate::assets;
use crate::scene::steps::Given;
use crate::scene::{PropList, Props};

/// What a step knows of a field, since its prop may be in any list.
#[derive(Clone, Copy)]
pub(super) struct ListField<'a> {
    pub kind: ValueType,
    pub values: &'a [String],
    /// The first list that declares it.
    list: &'a str,
    /// One that declares it otherwise.
    rival: Option<&'a str>,
}

pub(super) fn list_fields(library: &Library) -> BTreeMap<&str, ListField<'_>> {
    let mut fields = BTreeMap::new();
    for list in library.keys() {
        for (name, kind, values) in list.field_types() {
            let first =
                fields.entry(name).or_insert(ListField { kind, values, list: list.name(), rival: None });
            let stand_for_each_other =
                [first.kind, kind].iter().all(|kind| matches!(kind, ValueType::Bool | ValueType::Float));
            if (first.kind, first.values) != (kind, values) && !stand_for_each_other {
                first.rival = Some(list.name());
            }
        }
    }
    fields
}

impl<'a> SceneReader<'a> {
    pub(super) fn prop_lists(&mut self, declared: &Declared) -> Vec<PropList> {
        let list = |(entry, numbered): &(&Entry, Vec<Numbered>)| {
            let key = assets::key(self.reader, self.library, entry)?;
            if key.kind() != ValueType::List {
                self.reader
                    .error(&entry.key, format!("props need a `list` key, and this is a `{}`", key.kind()));
                return None;
            }
            Some(PropList {
                key: key.id(),
                field_names: key.fields().map(|(name, _)| name.to_owned()).collect(),
                props: numbered.iter().filter_map(|props| self.props(props, key)).collect(),
            })
        };
        declared.lists.iter().filter_map(list).collect()
    }

    fn props(&mut self, (item, things): &Numbered, list: KeyInfo) -> Option<Props> {
        let fields = self.reader.fields(item, &["name", "count", "at", "fields"]);
        let names: Vec<&str> = list.fields().map(|(name, _)| name).collect();
        let given = fields.get("fields").map(|item| self.reader.fields(item, &names));
        let values = list.field_types().map(|(name, kind, values)| {
            let value = given.and_then(|given| self.given(given.get(name)?, kind, values, Performer::Actor));
            value.unwrap_or(Given::Literal(Value::Unset))
        });
        let values = values.collect();
        let at = self.reader.required(fields, "at")?;
        Some(Props { things: things.clone(), at: self.place(at)?, fields: values })
    }

    /// A field that some list has.
    pub(super) fn list_field(&mut self, name: &Item) -> Option<ListField<'a>> {
        let Some(&field) = self.list_fields.get(self.reader.text(name)?) else {
            self.reader.unknown(name, "field of a list", self.list_fields.keys().copied());
            return None;
        };
        let Some(rival) = field.rival else { return Some(field) };
        let lists = format!("the lists `{}` and `{rival}`", field.list);
        self.reader.error(name, format!("{lists} give this field different types or values; rename one"));
        None
    }
}
