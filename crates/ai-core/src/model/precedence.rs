//! The order of names, where an order can show in what agents do.
//!
//! Queries for asked keys go out in some order, and a search numbers its facts in some order, which can tip it
//! between equally cheap plans. Both start as the order declared. After that they belong to the world: a reload keeps
//! them and a save holds them, so that moving a declaration changes nothing.

use std::collections::{BTreeMap, BTreeSet};

use super::{DomainRules, Model, Subject};
use crate::value::{BeliefId, KeyId};

/// Keys and beliefs, each with its values if it is an enum.
pub(crate) type RankedNames = Vec<(String, Vec<String>)>;

#[derive(Debug, Default)]
pub(crate) struct Precedence {
    /// The asked keys, and all that facts read.
    pub names: RankedNames,
    /// Places in `names`. A key is a [`Subject::Key`] here, however it is read.
    ranks: BTreeMap<Subject, usize>,
}

impl Precedence {
    pub(crate) fn as_declared(model: &Model) -> Self {
        Self::of(
            ranked_subjects(model).map(|(subject, name)| (subject, name, written_values(model, subject))),
        )
    }

    /// What `earlier` names keeps its order, and the rest follows by name.
    pub(crate) fn after(earlier: &RankedNames, model: &Model) -> Self {
        let places: BTreeMap<&str, usize> = earlier.iter().map(|(name, _)| name.as_str()).zip(0..).collect();
        let mut subjects: Vec<_> = ranked_subjects(model).collect();
        subjects.sort_by_key(|&(_, name)| (places.get(name).copied().unwrap_or(usize::MAX), name));
        Self::of(subjects.into_iter().map(|(subject, name)| {
            let mut added = written_values(model, subject);
            let known = places.get(name).filter(|_| !added.is_empty()).map(|place| &earlier[*place].1);
            let mut values = known.cloned().unwrap_or_default();
            let is_known: BTreeSet<&String> = values.iter().collect();
            added.retain(|value| !is_known.contains(value));
            added.sort_unstable();
            values.append(&mut added);
            (subject, name, values)
        }))
    }

    fn of<'a>(in_order: impl Iterator<Item = (Subject, &'a str, Vec<String>)>) -> Self {
        let mut precedence = Self::default();
        for (subject, name, values) in in_order {
            precedence.ranks.insert(subject, precedence.names.len());
            precedence.names.push((name.to_owned(), values));
        }
        precedence
    }

    /// Sorts keys before beliefs, and those before tests of whether a key is set.
    pub(crate) fn rank(&self, subject: Subject) -> impl Ord + use<> {
        let kind = match subject {
            Subject::Key(_) => 0,
            Subject::Belief(_) => 1,
            Subject::IsSet(_) => 2,
        };
        (kind, self.ranks.get(&declaration(subject)).copied())
    }

    /// An enum's values, as searches number them.
    pub(crate) fn values(&self, subject: Subject) -> Option<&[String]> {
        self.ranks.get(&subject).map(|rank| &self.names[*rank].1[..])
    }
}

fn declaration(subject: Subject) -> Subject {
    if let Subject::IsSet(key) = subject { Subject::Key(key) } else { subject }
}

/// In the order of their ids.
fn ranked_subjects(model: &Model) -> impl Iterator<Item = (Subject, &str)> {
    let read = model.domains.iter().flat_map(DomainRules::facts).map(|fact| declaration(fact.subject));
    let read: BTreeSet<Subject> = read.collect();
    let keys =
        (0..).zip(&model.keys).map(|(id, key)| (Subject::Key(KeyId(id)), &key.name, key.ask.is_some()));
    let beliefs =
        (0..).zip(&model.beliefs).map(|(id, belief)| (Subject::Belief(BeliefId(id)), &belief.name, false));
    let ranked =
        keys.chain(beliefs).filter(move |(subject, _, is_asked)| *is_asked || read.contains(subject));
    ranked.map(|(subject, name, _)| (subject, name.as_str()))
}

fn written_values(model: &Model, subject: Subject) -> Vec<String> {
    match subject {
        Subject::Key(key) => model.keys[key.index()].declared.written_values().cloned().collect(),
        Subject::Belief(_) | Subject::IsSet(_) => Vec::new(),
    }
}
