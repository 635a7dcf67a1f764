//! What keys and arguments hold.

use ai_core::{Candidate, EntityId, Value, ValueType, Vec3};

use crate::boundary::{Error, Result, WILY_ERROR_INVALID_ARGUMENT, array};
use crate::ids::WilyEntity;

/// A position or a direction, in the host's own space and units.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct WilyVec3 {
    x: f32,
    y: f32,
    z: f32,
}

impl From<WilyVec3> for Vec3 {
    fn from(WilyVec3 { x, y, z }: WilyVec3) -> Self {
        Self::new(x, y, z)
    }
}

impl From<Vec3> for WilyVec3 {
    fn from(point: Vec3) -> Self {
        Self { x: point.x, y: point.y, z: point.z }
    }
}

/// One of WILY_TYPE_*.
pub type WilyValueType = u32;

/// No value. Writing it clears a key.
pub const WILY_TYPE_UNSET: WilyValueType = 0;
/// WilyValue.integer is 0 or 1.
pub const WILY_TYPE_BOOL: WilyValueType = 1;
/// WilyValue.integer is anything but INT32_MIN.
pub const WILY_TYPE_INT: WilyValueType = 2;
/// WilyValue.number is finite.
pub const WILY_TYPE_FLOAT: WilyValueType = 3;
/// WilyValue.integer is the index of one of the enum's values.
pub const WILY_TYPE_ENUM: WilyValueType = 4;
/// WilyValue.entity is the host's.
pub const WILY_TYPE_ENTITY: WilyValueType = 5;
/// WilyValue.vector is finite.
pub const WILY_TYPE_VEC3: WilyValueType = 6;
/// A key's type, never a value's. Writing true to it fires it.
pub const WILY_TYPE_TRIGGER: WilyValueType = 7;
/// A key's type, never a value's. It holds WilyCandidates.
pub const WILY_TYPE_LIST: WilyValueType = 8;

pub(crate) fn type_number(kind: ValueType) -> WilyValueType {
    match kind {
        ValueType::Bool => WILY_TYPE_BOOL,
        ValueType::Int => WILY_TYPE_INT,
        ValueType::Float => WILY_TYPE_FLOAT,
        ValueType::Enum => WILY_TYPE_ENUM,
        ValueType::Entity => WILY_TYPE_ENTITY,
        ValueType::Vec3 => WILY_TYPE_VEC3,
        ValueType::Trigger => WILY_TYPE_TRIGGER,
        ValueType::List => WILY_TYPE_LIST,
        _ => WILY_TYPE_UNSET,
    }
}

/// What a key or an argument holds. `type` says which one field counts. The others are ignored on the way in,
/// and zero on the way out.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct WilyValue {
    /// WILY_TYPE_UNSET to WILY_TYPE_VEC3.
    r#type: WilyValueType,
    /// A bool, an int or an enum.
    integer: i32,
    /// An entity.
    entity: WilyEntity,
    /// A float.
    number: f32,
    /// A vec3.
    vector: WilyVec3,
}

impl WilyValue {
    #[inline]
    pub(crate) fn decode(&self) -> Option<Value> {
        Some(match self.r#type {
            WILY_TYPE_UNSET => Value::Unset,
            WILY_TYPE_BOOL if matches!(self.integer, 0 | 1) => Value::Bool(self.integer == 1),
            WILY_TYPE_INT => Value::Int(self.integer),
            WILY_TYPE_FLOAT => Value::Float(self.number),
            WILY_TYPE_ENUM => Value::Enum(self.integer as u32),
            WILY_TYPE_ENTITY => Value::Entity(EntityId(self.entity)),
            WILY_TYPE_VEC3 => Value::Vec3(self.vector.into()),
            _ => return None,
        })
    }

    #[inline]
    pub(crate) fn get(&self) -> Result<Value> {
        self.decode().ok_or_else(|| {
            let (rule, given) = match self.r#type {
                WILY_TYPE_BOOL => ("a bool must be 0 or 1", i64::from(self.integer)),
                other => ("a value's type must be WILY_TYPE_UNSET to WILY_TYPE_VEC3", i64::from(other)),
            };
            Error::new(WILY_ERROR_INVALID_ARGUMENT, format_args!("{rule}, not {given}"))
        })
    }
}

impl From<Value> for WilyValue {
    fn from(value: Value) -> Self {
        let empty = Self { r#type: value.kind().map_or(WILY_TYPE_UNSET, type_number), ..Self::default() };
        match value {
            Value::Bool(truth) => Self { integer: truth.into(), ..empty },
            Value::Int(integer) => Self { integer, ..empty },
            Value::Float(number) => Self { number, ..empty },
            Value::Enum(index) => Self { integer: index as i32, ..empty },
            Value::Entity(entity) => Self { entity: entity.0, ..empty },
            Value::Vec3(vector) => Self { vector: vector.into(), ..empty },
            _ => empty,
        }
    }
}

/// One entry of a list key: something that a `for_each` can choose.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WilyCandidate {
    /// What it is. A list holds each entity once.
    entity: WilyEntity,
    /// Where it is.
    position: WilyVec3,
    /// The floats and bools among the list's first eight fields, in the order of WilyKeyInfo.fields. A bool is true
    /// unless it is zero. An int or an enum's index may be written here too, but is read back as zero: see
    /// wily_candidate_get_field.
    fields: [f32; 8],
    /// Ignored.
    padding: u32,
}

impl From<&Candidate> for WilyCandidate {
    fn from(from: &Candidate) -> Self {
        Self { entity: from.entity.0, position: from.position.into(), fields: from.fields, padding: 0 }
    }
}

/// Converts the host's candidates into `list`, which is kept so that a write allocates nothing.
///
/// # Safety
/// As for [`array()`].
pub(crate) unsafe fn candidate_list(
    candidates: *const WilyCandidate,
    count: usize,
    list: &mut Vec<Candidate>,
) -> Result {
    // SAFETY: the caller's promise.
    let candidates = unsafe { array(candidates, count, "`candidates`") }?;
    list.clear();
    list.extend(
        candidates.iter().map(|from| Candidate::new(from.entity, from.position).with_fields(from.fields)),
    );
    Ok(())
}

/// As [`candidate_list`], for the values of fields.
///
/// # Safety
/// As for [`array()`].
pub(crate) unsafe fn value_list(values: *const WilyValue, count: usize, list: &mut Vec<Value>) -> Result {
    // SAFETY: the caller's promise.
    let values = unsafe { array(values, count, "`values`") }?;
    list.clear();
    values.iter().try_for_each(|value| value.get().map(|value| list.push(value)))
}
