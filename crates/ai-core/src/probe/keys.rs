//! Who writes each key that a brain reads, and with what.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;

use super::specimen::{Answers, Expressions, KeyUse, ListUse};
use super::thresholds::{Source, Thresholds};
use crate::check::{Footprint, Usage};
use crate::expr::Expr;
use crate::model::{Model, is_unset_without_target};
use crate::value::{BrainId, KeyId, KeyScope, Value, ValueType};

pub(super) struct Study<'a> {
    pub model: &'a Model,
    pub brain: BrainId,
    /// By node.
    pub footprints: &'a [Footprint<'a>],
    pub expressions: &'a Expressions<'a>,
    pub thresholds: &'a Thresholds<'a>,
    pub own_position: Option<KeyId>,
}

impl Study<'_> {
    pub fn kind(&self, key: KeyId) -> ValueType {
        if Some(key) == self.own_position {
            ValueType::Vec3
        } else {
            self.model.keys[key.index()].declared.kind
        }
    }

    /// Sorts those that are `read` into plain keys, those that are answered, and lists.
    pub fn keys(&self, read: &BTreeSet<KeyId>) -> (Vec<KeyUse>, Vec<Answers>, Vec<ListUse>) {
        let Self { model, footprints, thresholds, .. } = self;
        let written: BTreeSet<KeyId> = footprints.iter().flat_map(|node| &node.written).copied().collect();
        let (left_alone, cleared, late_writers) = (self.left_alone(), self.cleared(), self.late_writers());
        let (mut keys, mut answers, mut lists) = (Vec::new(), Vec::new(), Vec::new());
        for &key in read {
            let (is_brains, is_trigger) = (written.contains(&key), self.kind(key) == ValueType::Trigger);
            let (is_hosts, late_writer) = (!left_alone.contains(&key), late_writers.get(&key).copied());
            let Some(own) = model.keys.get(key.index()).filter(|_| Some(key) != self.own_position) else {
                let values = thresholds.places().into_iter().map(<Value as From<Vec3>>::from).collect();
                keys.push(KeyUse { key, values, is_hosts, is_brains, is_trigger, late_writer });
                continue;
            };
            if own.declared.kind == ValueType::List {
                let fields = (0..).zip(&own.declared.field_types);
                let fields =
                    fields.map(|(number, field)| thresholds.values(field, Source::Field(key, number)));
                let list =
                    ListUse { key, lengths: thresholds.of(Source::Count(key)), fields: fields.collect() };
                lists.extend(is_hosts.then_some(list));
                continue;
            }
            let first = if is_trigger { false.into() } else { own.default };
            let values =
                thresholds.values_of_key(key, &own.declared, first, cleared.contains(&key) && !is_trigger);
            if own.ask.is_some() {
                let mut given = thresholds.values(&own.declared, Source::Key(key));
                given.extend((own.declared.kind != ValueType::Bool).then_some(Value::Unset));
                answers.push((key, given));
            }
            if !own.is_question() {
                keys.push(KeyUse {
                    key,
                    values,
                    is_hosts: is_hosts && own.ask.is_none(),
                    is_brains,
                    is_trigger,
                    late_writer,
                });
            }
        }
        (keys, answers, lists)
    }

    /// The keys of machines, and those that a rule says the host never writes. Here the host stands in for the senses too.
    fn left_alone(&self) -> BTreeSet<KeyId> {
        let nodes = self.footprints;
        let is_run =
            |brain: BrainId| brain == self.brain || nodes.iter().any(|node| node.runs == Some(brain));
        let by_rule =
            self.model.rules.unwritten.iter().filter(|(brain, _)| is_run(*brain)).map(|(_, key)| *key);
        let sensed: BTreeSet<KeyId> = self.model.senses.bound_keys().collect();
        let unsensed = by_rule.filter(|key| !sensed.contains(key));
        unsensed.chain(nodes.iter().filter_map(|node| node.kept_key)).collect()
    }

    /// A trigger that another agent fires is for the next step, as the host's is.
    fn late_writers(&self) -> BTreeMap<KeyId, &'static str> {
        let Self { model, footprints, .. } = self;
        let nodes = model.brains.iter().flat_map(|brain| &brain.nodes);
        let shared = nodes.flat_map(|node| Footprint::of(node, model).written).filter(|key| {
            model.keys[key.index()].scope != KeyScope::Agent && self.kind(*key) != ValueType::Trigger
        });
        let forgets = footprints.iter().any(|node| node.forgets);
        let profiles = (model.senses.profiles.iter()).filter(|profile| {
            forgets
                || profile
                    .senses
                    .iter()
                    .any(|sense| sense.method.asks_host() || sense.method.walls().is_some())
        });
        let sensed = profiles.flat_map(|profile| profile.bound_keys());
        shared.map(|key| (key, "another agent")).chain(sensed.map(|key| (key, "a sense"))).collect()
    }

    /// Those that the assets expect to be unset at times: a sense or the brain may clear them, or the brain asks.
    fn cleared(&self) -> BTreeSet<KeyId> {
        let by_senses = self.model.senses.bound_keys().filter(|key| is_unset_without_target(self.kind(*key)));
        let by_brain = self.expressions.iter().filter_map(|(_, usage, expr)| match usage {
            Usage::WrittenTo(key) if !is_always_set(expr) => Some(*key),
            _ => None,
        });
        let is_about_presence = |tests: &Vec<&Expr>| tests.iter().any(|test| matches!(test, Expr::IsSet(_)));
        let asked = self.thresholds.plain_tests.iter().filter(|(_, tests)| is_about_presence(tests));
        by_senses.chain(by_brain).chain(asked.map(|(key, _)| *key)).collect()
    }
}

fn is_always_set(expr: &Expr) -> bool {
    match expr {
        Expr::Constant(number) => !number.is_nan(),
        Expr::Choose(parts) => parts[1..].iter().all(is_always_set),
        Expr::Point(_) | Expr::Belief(..) | Expr::Not(_) | Expr::All(_) | Expr::Any(_) => true,
        Expr::IsSet(_) | Expr::Compare(..) | Expr::Same(..) => true,
        _ => false,
    }
}
