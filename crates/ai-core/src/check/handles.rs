use std::collections::HashMap;
use std::hash::Hash;

use crate::model::Model;
use crate::value::ValueType;

/// The names behind a library's ids, in the order of their indices.
///
/// A library that is loaded against them gives each surviving name the id that it had, so the host's handles
/// outlive a reload. A name that is gone keeps its place, unused, and has it again if it comes back.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Handles {
    /// Each key with its type. A key whose type changes is a new key, but between `int` and `float`.
    pub keys: Vec<(String, ValueType)>,
    /// The host's actions.
    pub actions: Vec<String>,
    /// Trees, utility sets and GOAP domains.
    pub brains: Vec<String>,
    /// Teams.
    pub teams: Vec<String>,
    /// Sense profiles.
    pub senses: Vec<String>,
    /// Each enum, list and action, with the names of its values, fields or parameters.
    pub members: Vec<(String, Vec<String>)>,
}

impl Handles {
    pub(crate) fn of(model: &Model) -> Self {
        Self {
            keys: model.keys.iter().map(|key| (key.name.clone(), key.declared.kind)).collect(),
            actions: model.actions.iter().map(|action| action.name.clone()).collect(),
            brains: model.brains.iter().map(|brain| brain.name.clone()).collect(),
            teams: model.senses.teams.iter().map(|team| team.name.clone()).collect(),
            senses: model.senses.profiles.iter().map(|profile| profile.name.clone()).collect(),
            members: model.members.clone().into_iter().collect(),
        }
    }
}

/// Gives declarations their places in one of a model's lists.
pub(super) struct Places<Name>(HashMap<Name, usize>);

impl<Name: Clone + Eq + Hash> Places<Name> {
    /// Fills `list` with a placeholder for each earlier name.
    pub(super) fn reserve<T>(earlier: &[Name], list: &mut Vec<T>, retired: impl Fn(&Name) -> T) -> Self {
        list.extend(earlier.iter().map(retired));
        Self(earlier.iter().cloned().zip(0..).collect())
    }

    pub(super) fn has(&self, name: &Name) -> bool {
        self.0.contains_key(name)
    }

    /// Where [`Self::put`] would put it now.
    pub(super) fn index<T>(&self, name: &Name, list: &[T]) -> usize {
        self.0.get(name).copied().unwrap_or(list.len())
    }

    pub(super) fn put<T>(&self, name: &Name, list: &mut Vec<T>, declaration: T) -> usize {
        let index = self.index(name, list);
        match list.get_mut(index) {
            Some(placeholder) => *placeholder = declaration,
            None => list.push(declaration),
        }
        index
    }
}
