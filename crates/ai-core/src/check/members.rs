//! Numbers the *members* of a declaration: an enum's values, a list's fields and an action's parameters.
//!
//! The host knows each by its number, so a member keeps that through reloads. One that is removed leaves a gap with
//! no name, and fills it again if it comes back. A gap goes to another name only when there is no other room.

use std::collections::HashMap;

use super::checker::Checker;
use crate::model::Type;
use crate::value::limits::{MAX_ENUM_VALUES, MAX_LIST_FIELDS, MAX_PARAMETERS};
use crate::value::{Candidate, ValueType};

impl Checker {
    /// `owner` is a key's name, or `action.parameter`.
    pub(super) fn number_members(&mut self, owner: &str, declared: &mut Type) {
        match declared.kind {
            ValueType::Enum => {
                let owner = format!("values of {owner}");
                let mut names = self.model.members.remove(&owner);
                self.number_values(declared, &mut names);
                self.model.members.extend(names.map(|names| (owner, names)));
            }
            ValueType::List => self.number_fields(owner, declared),
            _ => {}
        }
    }

    fn number_fields(&mut self, list: &str, declared: &mut Type) {
        // Fields that can all fit a `Candidate` go on doing so.
        let limit = if declared.details().next().is_none() { Candidate::MAX_FIELDS } else { MAX_LIST_FIELDS };
        let names = declared.fields.drain(..).map(|(name, _)| name);
        let mut fields: Vec<_> = names.zip(declared.field_types.drain(..)).collect();
        fields.iter_mut().for_each(|(name, field)| self.number_members(&format!("{list}[].{name}"), field));
        let names = self.model.members.entry(format!("fields of {list}")).or_default();
        arrange(&mut fields, names, limit, Type::plain(ValueType::Float));
        (declared.fields, declared.field_types) =
            fields.into_iter().map(|(name, field)| ((name, field.kind), field)).unzip();
    }

    /// An enum that has no `names` yet takes those of the first with the same values, so that a number fits both.
    pub(super) fn number_values(&mut self, declared: &mut Type, names: &mut Option<Vec<String>>) {
        let written = std::mem::take(&mut declared.values);
        let names = names.get_or_insert_with(|| self.enums.get(&written).cloned().unwrap_or_default());
        let numbers = assign(&written.iter().map(String::as_str).collect::<Vec<_>>(), names, MAX_ENUM_VALUES);
        declared.values.resize(names.len(), String::new());
        written.iter().zip(&numbers).for_each(|(name, number)| declared.values[*number].clone_from(name));
        declared.written_order = numbers;
        self.enums.entry(written).or_insert_with(|| names.clone());
    }

    pub(super) fn number_parameters(&mut self, action: &str, parameters: &mut Vec<(String, Type)>) {
        let names = self.model.members.entry(format!("parameters of {action}")).or_default();
        arrange(parameters, names, MAX_PARAMETERS, Type::plain(ValueType::Float));
    }
}

/// Moves each member to the place that is its number.
fn arrange<T: Clone>(members: &mut Vec<(String, T)>, names: &mut Vec<String>, limit: usize, gap: T) {
    let written = std::mem::take(members);
    let numbers = assign(&written.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>(), names, limit);
    members.resize(names.len(), (String::new(), gap));
    written.into_iter().zip(numbers).for_each(|(member, number)| members[number] = member);
}

/// The number of each written name, of which there are at most `limit`. `names` says who has had each number.
fn assign(written: &[&str], names: &mut Vec<String>, limit: usize) -> Vec<usize> {
    names.truncate(limit);
    let earlier: HashMap<&str, usize> = names.iter().map(String::as_str).zip(0..).collect();
    let kept: Vec<Option<usize>> = written.iter().map(|name| earlier.get(name).copied()).collect();
    let mut is_gap = vec![true; names.len()];
    kept.iter().flatten().for_each(|number| is_gap[*number] = false);
    let mut free = (names.len()..limit).chain((0..names.len()).filter(|number| is_gap[*number]));
    let number = |(name, kept): (&&str, Option<usize>)| {
        let number = kept.or_else(|| free.next()).unwrap_or_default();
        names.resize(names.len().max(number + 1), String::new());
        names[number] = (*name).to_owned();
        number
    };
    written.iter().zip(kept).map(number).collect()
}
