//! The values that are worth writing to a key or a field.

use std::collections::BTreeSet;

use glam::Vec3;

use super::logic::Values;
use super::thresholds::{Source, Thresholds};
use crate::model::Type;
use crate::value::{EntityId, KeyId, Value, ValueType};

/// Two that are not the agent's own, which is 0.
pub(super) const OTHER_ENTITIES: [EntityId; 2] = [EntityId(100), EntityId(101)];

/// Distances that give places beyond these few are left out.
const MOST_DISTANCES: usize = 12;

impl Thresholds<'_> {
    /// Each of an enum's; a number at each threshold and one between each two; a place at each distance that matters.
    pub(super) fn values(&self, declared: &Type, source: Source) -> Vec<Value> {
        match declared.kind {
            ValueType::Bool | ValueType::Trigger => vec![false.into(), true.into()],
            ValueType::Enum => {
                declared.written_order.iter().map(|number| Value::Enum(*number as u32)).collect()
            }
            ValueType::Int | ValueType::Float => {
                let numbers = around(&self.of(source)).into_iter();
                distinct(
                    numbers
                        .map(|number| Value::from_number(number, declared.kind))
                        .filter(|it| *it != Value::Unset),
                )
            }
            ValueType::Entity => OTHER_ENTITIES.map(Value::Entity).into(),
            ValueType::Vec3 => self.places().into_iter().map(Value::Vec3).collect(),
            ValueType::List => Vec::new(),
        }
    }

    /// For a key that starts as `first`. Of values that no test of the brain's tells apart, only the first is kept.
    pub(super) fn values_of_key(
        &self,
        key: KeyId,
        declared: &Type,
        first: Value,
        may_be_unset: bool,
    ) -> Vec<Value> {
        let tests = self.plain_tests.get(&key).map_or(&[][..], Vec::as_slice);
        let mut known = BTreeSet::new();
        let mut is_new = |value: &Value| {
            let answers: Vec<bool> = tests.iter().map(|test| test.truth(&Values(|_| *value))).collect();
            known.insert((*value == Value::Unset, answers))
        };
        let usual = [first].into_iter().chain(self.values(declared, Source::Key(key)));
        let mut values = distinct(usual.chain(may_be_unset.then_some(Value::Unset)));
        values.retain(|value| is_new(value) || self.computed_with.contains(&key));
        // A constant that the key cannot hold has a neighbour on each side.
        for number in self.of(Source::Key(key)) {
            let neighbours = match declared.kind {
                ValueType::Float => [(number as f32).next_down(), (number as f32).next_up()].map(f64::from),
                ValueType::Int => [number.ceil() - 1.0, number.floor() + 1.0],
                _ => break,
            };
            let neighbours = neighbours.into_iter().map(|number| Value::from_number(number, declared.kind));
            values.extend(neighbours.filter(|value| *value != Value::Unset && is_new(value)));
        }
        values
    }

    pub(super) fn places(&self) -> Vec<Vec3> {
        let distances = around(&self.of(Source::Metres)).into_iter().filter(|metres| *metres > 0.0);
        let distances: Vec<f32> = distances.map(|metres| metres as f32).filter(|it| it.is_finite()).collect();
        let spread =
            distances.iter().step_by(distances.len().div_ceil(MOST_DISTANCES).max(1)).chain(distances.last());
        let along = spread.map(|metres| Vec3::X * *metres);
        let places = [Vec3::ZERO].into_iter().chain(along).chain([Vec3::Z * 5.0, Vec3::X * -5.0]);
        distinct(places.chain(self.points.iter().copied()))
    }
}

/// The thresholds, which are in rising order, and then a round number on each side of each.
fn around(thresholds: &[f64]) -> Vec<f64> {
    let Some((&lowest, &highest)) = thresholds.first().zip(thresholds.last()) else { return vec![0.0, 1.0] };
    let between = thresholds.windows(2).map(|pair| match f64::midpoint(pair[0], pair[1]) {
        middle if pair[0] < middle.floor() => middle.floor(),
        middle => middle,
    });
    thresholds.iter().copied().chain(between).chain([lowest.ceil() - 1.0, highest.floor() + 1.0]).collect()
}

fn distinct<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    items.for_each(|item| kept.extend((!kept.contains(&item)).then_some(item)));
    kept
}
