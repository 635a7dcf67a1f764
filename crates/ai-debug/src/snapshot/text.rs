//! Values as a person reads them.

use ai_core::internal::{Operand, Reading};
use ai_core::{ActionId, Library, Value};

/// As an asset would write it, to the last digit. `names` are an enum's values.
pub(super) fn value_text(value: Value, names: &[String]) -> String {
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

/// To three decimals, or for a number that would then vanish, to three figures.
pub(super) fn rounded(number: impl Into<f64>) -> String {
    let number: f64 = number.into();
    if number != 0.0 && !(0.001..1e12).contains(&number.abs()) {
        return format!("{number:.2e}");
    }
    format!("{number:.3}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// `health = 10, target = unset`
pub(super) fn operands(library: &Library, reading: &Reading) -> String {
    let text = |operand: &Operand| {
        let names = operand.key.and_then(|key| library.key_info(key)).map_or(&[][..], |key| key.values());
        format!("{} = {}", operand.name, value_text(operand.value, names))
    };
    joined(reading.operands.iter().map(text), ", ")
}

/// `` `hurt` (health = 10) ``
pub(super) fn quoted(library: &Library, reading: &Reading) -> String {
    match operands(library, reading) {
        operands if operands.is_empty() => format!("`{}`", reading.text),
        operands => format!("`{}` ({operands})", reading.text),
    }
}

/// Leaves out what is empty.
pub(super) fn joined(parts: impl IntoIterator<Item = String>, separator: &str) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(separator)
}
