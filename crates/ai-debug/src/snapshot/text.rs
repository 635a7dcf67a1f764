//! Values as a person reads them.

use ai_core::internal::{AgentView, CandidateId, Missing, Operand, Reading, SeenCandidate, Weight};
use ai_core::{ActionId, KeyId, Library, NodeId, Value, Vec3};

/// As an asset would write it, to the last digit. `names` are an enum's values.
pub fn value_text(value: Value, names: &[String]) -> String {
    match value {
        Value::Bool(flag) => flag.to_string(),
        Value::Int(number) => number.to_string(),
        Value::Float(number) => number.to_string(),
        Value::Enum(index) => names.get(index as usize).cloned().unwrap_or_else(|| index.to_string()),
        Value::Entity(entity) => entity.0.to_string(),
        Value::Vec3(point) => format!("[{}, {}, {}]", point.x, point.y, point.z),
        _ => "unset".to_owned(),
    }
}

/// `move_to(to: [1, 0, 2])`
pub(crate) fn call_text(library: &Library, action: ActionId, arguments: &[Value]) -> String {
    let Some(action) = library.action_info(action) else { return String::new() };
    let arguments =
        action.parameters().zip(arguments).enumerate().filter(|(_, ((name, _), _))| !name.is_empty());
    let arguments = arguments.map(|(place, ((name, _), value))| {
        format!("{name}: {}", value_text(*value, action.parameter_values(place)))
    });
    match joined(arguments, ", ") {
        arguments if arguments.is_empty() => action.name().to_owned(),
        arguments => format!("{}({arguments})", action.name()),
    }
}

/// `hidden([1, 0, 2], 7)`
pub(crate) fn question_text(library: &Library, key: KeyId, arguments: &[Value]) -> String {
    let names = |place| library.key_info(key).map_or(&[][..], |key| key.parameter_values(place));
    let arguments = arguments.iter().enumerate().map(|(place, value)| match *value {
        Value::Vec3(point) => point_text(point),
        value => value_text(value, names(place)),
    });
    format!("{}({})", library.key_name(key), joined(arguments, ", "))
}

/// `sit [7]` for an entity, and `hide [point 3]` for a generated point.
pub(crate) fn choice_name(view: &AgentView<'_>, node: NodeId, candidate: Option<SeenCandidate>) -> String {
    let label = view.label(node);
    match candidate.map(|candidate| candidate.id) {
        Some(CandidateId::Entity(entity)) => format!("{label} [{}]", entity.0),
        Some(CandidateId::Point(index)) => format!("{label} [point {index}]"),
        None => label.into_owned(),
    }
}

/// For a point that has been worked out, whose last digits say nothing.
pub(super) fn point_text(point: Vec3) -> String {
    format!("[{}]", joined(point.to_array().map(rounded), ", "))
}

pub(crate) fn missing_text(missing: Missing) -> &'static str {
    match missing {
        Missing::NotAsked => "not asked",
        Missing::Awaited => "awaited",
    }
}

pub(super) fn as_number(value: Value) -> Option<f32> {
    value.as_float().or(value.as_int().map(|number| number as f32))
}

/// `and 3 more`
pub(super) fn more(total: usize, shown: usize) -> Option<String> {
    (total > shown).then(|| format!("and {} more", total - shown))
}

/// To three decimals, or for a number that would then vanish, to three figures.
pub(crate) fn rounded(number: impl Into<f64>) -> String {
    let number: f64 = number.into();
    if number != 0.0 && !(0.001..1e12).contains(&number.abs()) {
        return format!("{number:.2e}");
    }
    format!("{number:.3}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// `1.5 s left`, or `forever`.
pub(super) fn left_text(seconds: f64) -> String {
    if seconds.is_finite() { format!("{} s left", rounded(seconds)) } else { "forever".to_owned() }
}

/// `is 0.5`
pub(super) fn weight_text(weight: &Weight) -> String {
    let value = weight.missing.map(|missing| missing_text(missing).to_owned()).or(weight.value.map(rounded));
    format!("is {}", value.as_deref().unwrap_or("unset"))
}

pub(super) fn result_text(success: bool) -> &'static str {
    if success { "success" } else { "failure" }
}

pub(super) fn operand_value(operand: &Operand) -> String {
    let name = operand.missing.map(|missing| missing_text(missing).to_owned()).or(operand.value_name.clone());
    name.unwrap_or_else(|| value_text(operand.value, &[]))
}

/// `health = 10, target = unset`
pub(super) fn operands(reading: &Reading) -> String {
    joined(reading.operands.iter().map(operand_text), ", ")
}

pub(super) fn operand_text(operand: &Operand) -> String {
    format!("{} = {}", operand.name, operand_value(operand))
}

/// `` `hurt` (health = 10) ``
pub(super) fn quoted(reading: &Reading) -> String {
    match operands(reading) {
        operands if operands.is_empty() => format!("`{}`", reading.text),
        operands => format!("`{}` ({operands})", reading.text),
    }
}

/// Some words, and then the values that an expression reads.
pub(super) fn beside(words: String, reading: &Reading) -> String {
    joined([words, operands(reading)], "; ")
}

/// Leaves out what is empty.
pub(super) fn joined(parts: impl IntoIterator<Item = String>, separator: &str) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(separator)
}
