//! How a script writes values and compares them.

use ai_core::Value;

/// By how much a number may differ from the one that a script gives, so that `8.485` can stand for a ring's point.
const TOLERANCE: f32 = 1e-3;

/// Some of a command's or a question's arguments, each with the place of its parameter, in that order.
pub(super) type Pattern = Vec<(usize, Value)>;

pub(super) fn is_like(written: Value, found: Value) -> bool {
    match (written, found) {
        (Value::Float(written), Value::Float(found)) => (written - found).abs() <= TOLERANCE,
        (Value::Vec3(written), Value::Vec3(found)) => written.abs_diff_eq(found, TOLERANCE),
        _ => written == found,
    }
}

pub(super) fn fits(pattern: &Pattern, arguments: &[Value]) -> bool {
    pattern.iter().all(|&(place, written)| arguments.get(place).is_some_and(|&found| is_like(written, found)))
}

/// A value as a script writes it. `enum_values` matters only to an enum.
pub fn spell(value: Value, enum_values: &[String]) -> String {
    match value {
        Value::Bool(truth) => truth.to_string(),
        Value::Int(number) => number.to_string(),
        Value::Float(number) => (number + 0.0).to_string(),
        Value::Enum(index) => enum_values.get(index as usize).cloned().unwrap_or_default(),
        Value::Entity(entity) => entity.0.to_string(),
        Value::Vec3(point) => format!("{}", point + 0.0),
        _ => "null".to_owned(),
    }
}
