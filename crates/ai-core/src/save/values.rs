//! Values and times, into a save and back out of it.

use glam::Vec3;

use super::{SaveError, SaveResult, format, require};
use crate::model::Type;
use crate::value::{EntityId, LONGEST, Micros, Value, ValueType};

impl From<Value> for format::Value {
    fn from(value: Value) -> Self {
        match value {
            Value::Unset => Self::Unset,
            Value::Bool(false) => Self::False,
            Value::Bool(true) => Self::True,
            Value::Int(number) => Self::Int(number),
            Value::Float(number) => Self::Float(number),
            Value::Enum(index) => Self::Enum(index),
            Value::Entity(entity) => Self::Entity(entity.0),
            Value::Vec3(point) => Self::Vec3(point.into()),
        }
    }
}

impl format::Value {
    /// As a value that some key could hold.
    #[inline]
    pub(super) fn checked(self) -> SaveResult<Value> {
        const FAULT: &str = "a value is out of range";
        let value = match self {
            Self::Unset => Value::Unset,
            Self::False => Value::Bool(false),
            Self::True => Value::Bool(true),
            Self::Int(number) => Value::Int(number),
            Self::Float(number) => Value::Float(number),
            Self::Enum(index) => Value::Enum(index),
            Self::Entity(entity) => Value::Entity(EntityId(entity)),
            Self::Vec3(saved) => return point(saved).map(Value::Vec3),
            Self::Trigger { .. } => return Err(SaveError::Damaged(FAULT)),
        };
        require(value.is_in_range(), FAULT).map(|()| value)
    }
}

impl format::Spelled {
    /// `values` are its enum's, by number.
    pub(super) fn of(value: Value, values: &[String]) -> Self {
        match value {
            Value::Enum(number) => Self::Enum(values.get(number as usize).cloned().unwrap_or_default()),
            plain => Self::Plain(plain.into()),
        }
    }

    /// As something of that type would hold it, if it can with nothing lost.
    pub(super) fn restore(&self, kind: ValueType, values: &[String]) -> SaveResult<Option<Value>> {
        let value = match self {
            Self::Enum(name) => values
                .iter()
                .position(|own| own == name && !name.is_empty())
                .map(|number| Value::Enum(number as u32)),
            Self::Plain(plain) => Some(plain.checked()?),
        };
        Ok(value.and_then(|value| match (value, kind) {
            (Value::Float(_), ValueType::Int) => exact_int(value),
            _ => value.fit(kind, |number| (number as usize) < values.len()).ok(),
        }))
    }
}

/// The `int` that equals a number, if there is one.
pub(super) fn exact_int(number: Value) -> Option<Value> {
    Some(Value::from_number(number.to_number(), ValueType::Int))
        .filter(|int| int.to_number() == number.to_number())
}

pub(super) fn point(saved: format::Point) -> SaveResult<Vec3> {
    let point = Vec3::from(saved);
    require(Value::Vec3(point).is_in_range(), "a position is not finite").map(|()| point)
}

/// A time to which any duration can still be added.
pub(super) fn time(saved: u64) -> SaveResult<Micros> {
    require(saved <= 4 * LONGEST, "a time is out of range").map(|()| saved)
}

impl format::Type {
    pub(super) fn of(declared: &Type) -> Self {
        let members = match declared.kind {
            ValueType::List => declared.fields.iter().map(|(name, _)| name.clone()).collect(),
            _ => declared.values.clone(),
        };
        Self { kind: declared.kind.to_string(), members }
    }
}
