//! The `slots` section.

use super::checker::Checker;
use crate::document::{Entry, Item, quoted};
use crate::expr::Expr;
use crate::model::SlotRules;
use crate::value::limits::MAX_SENSE_RADIUS;
use crate::value::{KeyId, KeyScope, SlotId, ValueType, micros};

const SLOT_FIELDS: &[&str] = &["capacity", "scope", "rest", "linger", "radius"];

impl Checker {
    /// Comes before the beliefs, which may name a slot, and which a capacity may read.
    pub(super) fn name_slots(&mut self, entries: &[Entry]) {
        self.model.slots.push(SlotRules::for_entities());
        for entry in entries {
            self.symbols.slots.insert(entry.name().to_owned(), SlotId::from_index(self.model.slots.len()));
            self.model.slots.push(SlotRules { name: entry.name().to_owned(), ..SlotRules::for_entities() });
        }
    }

    pub(super) fn declare_slots(&mut self, entries: &[Entry]) {
        for (index, entry) in (1..).zip(entries) {
            let fields =
                self.reader.fields_of(&entry.value, SLOT_FIELDS, "a slot, such as `{ capacity: 2 }`");
            let scopes = &KeyScope::NAMES[KeyScope::Group as usize..];
            let scope = fields.get("scope").and_then(|item| self.reader.choice(item, "scope", scopes));
            let rules = SlotRules {
                name: entry.name().to_owned(),
                capacity: self.quantity_or_one(fields, "capacity"),
                scope: scope.unwrap_or(KeyScope::World),
                rest: micros(self.amount(fields, "rest", 0.0)),
                linger: micros(self.amount(fields, "linger", 0.0)),
                radius: fields.get("radius").map(|item| self.slot_radius(item)),
            };
            fields.get("capacity").into_iter().for_each(|item| self.check_capacity(item, &rules));
            self.model.slots[index] = rules;
        }
    }

    fn slot_radius(&mut self, item: &Item) -> f32 {
        let radius = self.reader.positive(item).unwrap_or(1.0) as f32;
        if radius > MAX_SENSE_RADIUS {
            self.reader.error(item, format!("this radius is above the limit of {MAX_SENSE_RADIUS} metres"));
        }
        radius
    }

    /// All who share the slot must find the same capacity.
    fn check_capacity(&mut self, item: &Item, SlotRules { capacity, scope, .. }: &SlotRules) {
        if item.as_number().is_some_and(|number| number < 0.0 || number.fract() != 0.0) {
            self.reader.expected(item, "a whole number, zero or more");
        }
        let is_shared = |key: KeyId| {
            self.model.keys.get(key.index()).is_some_and(|key| {
                key.declared.kind != ValueType::Trigger && [KeyScope::World, *scope].contains(&key.scope)
            })
        };
        let mut unshared = None;
        capacity.expr.for_each_key(&mut |key| unshared = unshared.or((!is_shared(key)).then_some(key)));
        let cause = match unshared {
            Some(key) => quoted(self.model.keys.get(key.index()).map_or("self", |key| &key.name)),
            None if capacity.expr.has(&|expr| matches!(expr, Expr::Holder(..) | Expr::OwnEntity)) => {
                "`holder` or `self.entity`".to_owned()
            }
            None if capacity.expr.has(&|expr| matches!(expr, Expr::Since(_))) => "`since`".to_owned(),
            None => return,
        };
        let scopes = if *scope == KeyScope::World { "`world`" } else { "`group` or `world`" };
        self.reader.error(
            item,
            format!(
                "this slot's capacity can read only keys of {scopes} scope, and no trigger; it reads {cause}"
            ),
        );
    }
}
