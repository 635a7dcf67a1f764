//! Which saved key or action is which one of a library, and what becomes of its values.

use std::collections::BTreeMap;

use super::{SaveResult, entry, format, require};
use crate::model;
use crate::value::{ActionId, KeyId, Value, ValueType};

/// The place of each name that is no gap.
pub(super) fn places<'a>(names: impl Iterator<Item = Option<&'a String>>) -> BTreeMap<&'a str, u32> {
    let named = names.zip(0..).filter_map(|(name, place)| Some((name?.as_str(), place)));
    named.filter(|(name, _)| !name.is_empty()).collect()
}

/// From a saved type to the one that is declared now.
pub(super) struct Conversion {
    from: ValueType,
    to: ValueType,
    /// For each saved enum value or field, its number now.
    pub members: Vec<Option<u32>>,
    pub has_same_members: bool,
    /// Whether some value or field may have no place now.
    pub is_lossy: bool,
}

impl Conversion {
    fn new(saved: &format::Type, declared: &model::Type) -> Option<Self> {
        let (now, to) = (format::Type::of(declared), declared.kind);
        let from = match (&*saved.kind, to) {
            ("int", ValueType::Float) => ValueType::Int,
            ("float", ValueType::Int) => ValueType::Float,
            _ => (saved.kind == now.kind).then_some(to)?,
        };
        let numbers = places(now.members.iter().map(Some));
        let is_gone = |name: &String| !name.is_empty() && !numbers.contains_key(&**name);
        Some(Self {
            from,
            to,
            members: saved.members.iter().map(|name| numbers.get(&**name).copied()).collect(),
            has_same_members: saved.members == now.members,
            // A list's fields may have changed their types, which only its candidates tell.
            is_lossy: to == ValueType::List
                || (from, to) == (ValueType::Float, ValueType::Int)
                || saved.members.iter().any(is_gone),
        })
    }

    /// `None` for an enum value that is gone, and for a `float` that an `int` cannot hold.
    #[inline]
    pub(super) fn value(&self, saved: format::Value) -> SaveResult<Option<Value>> {
        let value = saved.checked()?;
        let is_as_declared = value.kind().is_none_or(|kind| kind == self.from);
        require(is_as_declared, "a value is of another type than it should be")?;
        Ok(match (value, self.to) {
            (Value::Enum(number), _) => entry(&self.members, number)?.map(Value::Enum),
            (Value::Int(number), ValueType::Float) => Some(Value::Float(number as f32)),
            (Value::Float(_), ValueType::Int) => super::values::exact_int(value),
            _ => Some(value),
        })
    }
}

pub(super) struct KeyMatch {
    pub id: KeyId,
    pub default: format::Value,
    pub conversion: Conversion,
}

impl KeyMatch {
    /// No value is right under another scope: a shared one would be multiplied, and several would have to be merged.
    /// A trigger's firings are each agent's own in any scope.
    pub(super) fn new(saved: &format::Key, id: KeyId, key: &model::Key) -> Option<Self> {
        let has_same_holders = saved.scope == key.scope.name() || key.declared.kind == ValueType::Trigger;
        let conversion = Conversion::new(&saved.declared, &key.declared).filter(|_| has_same_holders)?;
        Some(Self { id, default: saved.default, conversion })
    }
}

pub(super) struct ActionMatch {
    pub id: ActionId,
    saved_parameters: usize,
    /// For each parameter now that is no gap, its saved place. `None` unless they have the same names and types.
    parameters: Option<Vec<Option<(usize, Conversion)>>>,
}

impl ActionMatch {
    pub(super) fn new(saved: &format::Action, id: ActionId, action: &model::Action) -> Self {
        let mut unmatched = places(saved.parameters.iter().map(|(name, _)| Some(name)));
        let parameter = |(name, declared): &(String, model::Type)| {
            if name.is_empty() {
                return Some(None);
            }
            let place = unmatched.remove(&**name)? as usize;
            let conversion = Conversion::new(&saved.parameters[place].1, declared)?;
            (conversion.from == conversion.to).then_some(Some((place, conversion)))
        };
        let parameters = action.parameters.iter().map(parameter).collect::<Option<_>>();
        let parameters = parameters.filter(|_| unmatched.is_empty() && !action.retired);
        Self { id, saved_parameters: saved.parameters.len(), parameters }
    }

    pub(super) fn has_same_parameters(&self) -> bool {
        self.parameters.is_some()
    }

    /// Whether a parameter has lost an enum value.
    pub(super) fn is_lossy(&self) -> bool {
        self.parameters.iter().flatten().flatten().any(|(_, conversion)| conversion.is_lossy)
    }

    /// `None` if the action can no longer be called with them.
    pub(super) fn arguments(&self, saved: &[format::Value]) -> SaveResult<Option<Vec<Value>>> {
        const FAULT: &str = "an action's arguments do not fit its parameters";
        let Some(parameters) = &self.parameters else { return Ok(None) };
        require(saved.len() == self.saved_parameters, FAULT)?;
        let argument = |parameter: &Option<(usize, Conversion)>| {
            let Some((place, conversion)) = parameter else { return Ok(Some(Value::Unset)) };
            require(saved[*place] != format::Value::Unset, FAULT)?;
            conversion.value(saved[*place])
        };
        parameters.iter().map(argument).collect()
    }
}
