//! Props, and the list keys through which brains see them.

use std::sync::Arc;

use ai_core::{Candidate, KeyInfo, KeyScope, Owner, Value, ValueType, World, WorldError};
use glam::Vec2;

use super::stage::{Kind, Stage, Thing, entity};
use super::turn::Turn;
use crate::ground::Space;
use crate::scene::PropList;
use crate::scene::steps::ThingIndex;

pub(super) struct List {
    /// In the order of their entities.
    candidates: Vec<Candidate>,
    /// The fields of each.
    rows: Vec<Vec<Value>>,
    has_changed: bool,
}

impl List {
    /// Its fields are empty until [`Stage::fill_props`].
    pub fn new(number: usize, list: &PropList, things: &mut [Thing], space: Space) -> Self {
        let mut candidates = Vec::new();
        for props in &list.props {
            for index in props.things.clone() {
                things[index].settle(Kind::Prop(number), props.at);
                candidates.push(Candidate::new(entity(index), space.position(things[index].position)));
            }
        }
        Self { candidates, rows: Vec::new(), has_changed: true }
    }

    fn place(&self, prop: ThingIndex) -> Option<usize> {
        self.candidates.binary_search_by_key(&entity(prop), |candidate| candidate.entity).ok()
    }

    /// The rows as the key takes them, which a reload may have changed.
    fn fields_for(&self, key: KeyInfo) -> Vec<Value> {
        let declared: Vec<_> = key.field_types().collect();
        let mut fields = Vec::with_capacity(self.rows.len() * declared.len());
        for row in &self.rows {
            let held = row.iter().copied().chain(std::iter::repeat(Value::Unset));
            fields.extend(
                declared.iter().zip(held).map(|(&(_, kind, values), held)| fitted(held, kind, values)),
            );
        }
        fields
    }
}

/// Unset, which stands for a field's starting value, if it cannot be made to fit.
fn fitted(value: Value, kind: ValueType, enum_values: &[String]) -> Value {
    match (value, kind) {
        (Value::Bool(truth), ValueType::Float) => f32::from(truth).into(),
        (Value::Float(_), ValueType::Bool) => is_true(value).into(),
        (Value::Int(number), ValueType::Float) => (number as f32).into(),
        (Value::Float(number), ValueType::Int) => (number as i32).max(-i32::MAX).into(),
        (Value::Enum(index), _) if enum_values.get(index as usize).is_none_or(String::is_empty) => {
            Value::Unset
        }
        _ if value.kind() == Some(kind) => value,
        _ => Value::Unset,
    }
}

pub(super) fn is_true(field: Value) -> bool {
    field == Value::Bool(true) || field.as_float().is_some_and(|number| number != 0.0)
}

impl Stage {
    /// Works out each prop's fields, which may name anything in the scene.
    pub fn fill_props(&mut self, world: &mut World) {
        let plan = Arc::clone(&self.plan);
        for (number, list) in plan.lists.iter().enumerate() {
            for props in &list.props {
                for thing in props.things.clone() {
                    let mut turn = Turn { stage: self, world, thing, arguments: &[] };
                    let row = props.fields.iter().map(|given| turn.value(*given)).collect();
                    self.lists[number].rows.push(row);
                }
            }
        }
    }

    /// Writes a prop's field, and returns what it was. `None` if there is no such prop or field.
    pub fn replace_field(&mut self, prop: ThingIndex, name: &str, value: Value) -> Option<Value> {
        let Kind::Prop(number) = self.things[prop].kind else { return None };
        let field = self.plan.lists[number].field_names.iter().position(|field| field == name)?;
        let list = &mut self.lists[number];
        let place = list.place(prop)?;
        list.has_changed = true;
        Some(std::mem::replace(&mut list.rows[place][field], value))
    }

    /// Returns whether it is a prop that nobody was carrying.
    pub fn pick_up(&mut self, prop: ThingIndex, carrier: ThingIndex) -> bool {
        let is_carried = self.things[prop].carrier.and_then(|other| self.present(other)).is_some();
        let is_free = matches!(self.things[prop].kind, Kind::Prop(_)) && !is_carried;
        if is_free {
            self.things[prop].carrier = Some(carrier);
        }
        is_free
    }

    /// Returns whether `carrier` had it.
    pub fn put_down(&mut self, prop: ThingIndex, carrier: ThingIndex, at: Vec2) -> bool {
        let thing = &mut self.things[prop];
        let Kind::Prop(number) = thing.kind else { return false };
        if thing.carrier.take_if(|known| *known == carrier).is_none() {
            return false;
        }
        thing.position = at;
        let list = &mut self.lists[number];
        if let Some(place) = list.place(prop) {
            list.candidates[place].position = self.plan.space.position(at);
            list.has_changed = true;
        }
        true
    }

    pub fn remove_prop(&mut self, list: usize, prop: ThingIndex) {
        let list = &mut self.lists[list];
        let Some(place) = list.place(prop) else { return };
        list.candidates.remove(place);
        list.rows.remove(place);
        list.has_changed = true;
    }

    pub fn mark_lists_changed(&mut self) {
        self.lists.iter_mut().for_each(|list| list.has_changed = true);
    }

    /// Writes the lists that have changed. One that is not the world's is written for every agent.
    pub fn publish_lists(&mut self, world: &mut World) -> Result<(), WorldError> {
        for (list, PropList { key, .. }) in self.lists.iter_mut().zip(&self.plan.lists) {
            if !std::mem::take(&mut list.has_changed) {
                continue;
            }
            let Some(declared) = world.library().key_info(*key) else { continue };
            let fields = list.fields_for(declared);
            let owners: Vec<Owner> = match declared.scope() {
                KeyScope::World => vec![Owner::World],
                _ => world.agents().map(Owner::Agent).collect(),
            };
            for owner in owners {
                world.set_list_with_fields(owner, *key, &list.candidates, &fields)?;
            }
        }
        Ok(())
    }
}
