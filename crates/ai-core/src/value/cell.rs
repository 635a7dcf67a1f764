//! How a key's value is stored: in 32-bit cells that sort as the values do, with zero for unset.
//!
//! So every test of a key against a literal is one range check, whatever the key's type.

use glam::Vec3;

use super::{EntityId, Value, ValueType};

pub(crate) type Cell = u32;

pub(crate) const UNSET: Cell = 0;
pub(crate) const FALSE: Cell = 1;
pub(crate) const TRUE: Cell = 2;

const SIGN: u32 = 1 << 31;

/// How many cells a key takes. A trigger's second says that it has fired; a list lives elsewhere.
pub(crate) fn width(kind: ValueType) -> usize {
    match kind {
        ValueType::List => 0,
        ValueType::Bool | ValueType::Int | ValueType::Float | ValueType::Enum => 1,
        ValueType::Trigger => 2,
        ValueType::Entity | ValueType::Vec3 => 3,
    }
}

#[inline]
fn encode_float(value: f32) -> Cell {
    // Adding zero turns -0.0 into 0.0.
    let bits = (value + 0.0).to_bits();
    bits ^ (((bits as i32 >> 31) as u32) | SIGN)
}

#[inline(always)]
pub(crate) fn decode_float(cell: Cell) -> f32 {
    f32::from_bits(cell ^ (((!cell as i32 >> 31) as u32) | SIGN))
}

/// The value must be one that a key may hold. Cells beyond its width are zero.
#[inline(always)]
pub(crate) fn encode(value: Value) -> [Cell; 3] {
    match value {
        Value::Unset => [UNSET; 3],
        Value::Bool(value) => [FALSE + u32::from(value), 0, 0],
        Value::Int(value) => [value as u32 ^ SIGN, 0, 0],
        Value::Float(value) => [encode_float(value), 0, 0],
        Value::Enum(index) => [index.wrapping_add(1), 0, 0],
        Value::Entity(EntityId(id)) => [1, id as u32, (id >> 32) as u32],
        Value::Vec3(Vec3 { x, y, z }) => [encode_float(x), encode_float(y), encode_float(z)],
    }
}

/// `cells` begins with the key's own.
#[inline(always)]
pub(crate) fn decode(kind: ValueType, cells: &[Cell]) -> Value {
    match (kind, cells) {
        (_, [UNSET, ..]) => Value::Unset,
        (ValueType::Bool | ValueType::Trigger, [cell, ..]) => Value::Bool(*cell == TRUE),
        (ValueType::Int, [cell, ..]) => Value::Int((cell ^ SIGN) as i32),
        (ValueType::Float, [cell, ..]) => Value::Float(decode_float(*cell)),
        (ValueType::Enum, [cell, ..]) => Value::Enum(cell - 1),
        (ValueType::Entity, [_, low, high, ..]) => {
            Value::Entity(EntityId(u64::from(*high) << 32 | u64::from(*low)))
        }
        (ValueType::Vec3, [x, y, z, ..]) => {
            Value::Vec3(Vec3::new(decode_float(*x), decode_float(*y), decode_float(*z)))
        }
        _ => Value::Unset,
    }
}

/// The lowest and the highest cell of a type that has an order.
pub(crate) fn bounds(kind: ValueType) -> Option<[Cell; 2]> {
    match kind {
        ValueType::Bool | ValueType::Trigger => Some([FALSE, TRUE]),
        ValueType::Int | ValueType::Enum => Some([1, Cell::MAX]),
        ValueType::Float => Some([f32::MIN, f32::MAX].map(encode_float)),
        ValueType::Entity | ValueType::Vec3 | ValueType::List => None,
    }
}
