use std::fmt;

use glam::Vec3;

use super::EntityId;

/// What a key or an action's argument holds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// No value. Writing it clears a key.
    #[default]
    Unset,
    /// True or false. Writing true to a trigger fires it.
    Bool(bool),
    /// A whole number within ±2,147,483,647.
    Int(i32),
    /// A finite number.
    Float(f32),
    /// The number of one of an enum's values: its place in the order written, which a reload does not change.
    Enum(u32),
    /// One of the host's ids.
    Entity(EntityId),
    /// A position or a direction, in the host's own space.
    Vec3(Vec3),
}

/// The declared type of a key or a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ValueType {
    /// `bool`
    Bool,
    /// `int`
    Int,
    /// `float`
    Float,
    /// `enum`
    Enum,
    /// `entity`
    Entity,
    /// `vec3`
    Vec3,
    /// `trigger`: reads as true for one think after it is fired.
    Trigger,
    /// `list`: the candidates of a `for_each`.
    List,
}

impl ValueType {
    /// What assets and saves call each type, in the order of the variants.
    pub(crate) const NAMES: [(&str, Self); 8] = [
        ("bool", Self::Bool),
        ("int", Self::Int),
        ("float", Self::Float),
        ("enum", Self::Enum),
        ("entity", Self::Entity),
        ("vec3", Self::Vec3),
        ("trigger", Self::Trigger),
        ("list", Self::List),
    ];
}

impl fmt::Display for ValueType {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(Self::NAMES[*self as usize].0)
    }
}

/// Who shares a key or a named cooldown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum KeyScope {
    /// Each agent has its own.
    #[default]
    Agent,
    /// The members of a group share one.
    Group,
    /// Every agent shares one.
    World,
}

impl KeyScope {
    /// What assets and saves call each scope, in the order of the variants.
    pub(crate) const NAMES: [(&str, Self); 3] =
        [("agent", Self::Agent), ("group", Self::Group), ("world", Self::World)];

    pub(crate) fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }
}

/// One entry of a `list` key: something that a `for_each` can choose.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Candidate {
    /// The candidate's entity. A list holds each entity once.
    pub entity: EntityId,
    /// Where it is, in the host's space.
    pub position: Vec3,
    /// The `float` and `bool` fields among the list's first eight, in the order of
    /// [`KeyInfo::fields`](crate::KeyInfo::fields). A `bool` field is true unless it is zero.
    /// [`World::set_list`](crate::World::set_list) also takes an `int` or an enum's number here, but only
    /// [`World::candidate_field`](crate::World::candidate_field) reads those.
    pub fields: [f32; Self::MAX_FIELDS],
}

impl Candidate {
    /// The length of [`Self::fields`].
    pub const MAX_FIELDS: usize = 8;

    /// A candidate whose fields are all zero.
    pub fn new(entity: impl Into<EntityId>, position: impl Into<Vec3>) -> Self {
        Self { entity: entity.into(), position: position.into(), fields: [0.0; Self::MAX_FIELDS] }
    }

    /// Sets the first fields. More than [`Self::MAX_FIELDS`] does not compile.
    #[must_use]
    pub fn with_fields<const N: usize>(mut self, fields: [f32; N]) -> Self {
        const { assert!(N <= Self::MAX_FIELDS) };
        self.fields[..N].copy_from_slice(&fields);
        self
    }
}

macro_rules! value_from {
    ($($source:ty => $variant:ident),*) => {$(
        impl From<$source> for Value {
            #[inline]
            fn from(value: $source) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

value_from!(bool => Bool, i32 => Int, f32 => Float, EntityId => Entity, Vec3 => Vec3, [f32; 3] => Vec3);

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Unset, Into::into)
    }
}

impl Value {
    /// Its type, unless it is unset.
    #[inline]
    pub fn kind(self) -> Option<ValueType> {
        match self {
            Self::Unset => None,
            Self::Bool(_) => Some(ValueType::Bool),
            Self::Int(_) => Some(ValueType::Int),
            Self::Float(_) => Some(ValueType::Float),
            Self::Enum(_) => Some(ValueType::Enum),
            Self::Entity(_) => Some(ValueType::Entity),
            Self::Vec3(_) => Some(ValueType::Vec3),
        }
    }

    /// The value, if it is a `bool`.
    pub fn as_bool(self) -> Option<bool> {
        if let Self::Bool(value) = self { Some(value) } else { None }
    }

    /// The value, if it is an `int`.
    pub fn as_int(self) -> Option<i32> {
        if let Self::Int(value) = self { Some(value) } else { None }
    }

    /// The value, if it is a `float`.
    pub fn as_float(self) -> Option<f32> {
        if let Self::Float(value) = self { Some(value) } else { None }
    }

    /// The value, if it is an `entity`.
    pub fn as_entity(self) -> Option<EntityId> {
        if let Self::Entity(value) = self { Some(value) } else { None }
    }

    /// The value, if it is a `vec3`.
    pub fn as_vec3(self) -> Option<Vec3> {
        if let Self::Vec3(value) = self { Some(value) } else { None }
    }

    /// As expressions compute: a `bool` is 0 or 1, an enum its index, and anything else NaN.
    pub(crate) fn to_number(self) -> f64 {
        match self {
            Self::Bool(value) => f64::from(u8::from(value)),
            Self::Int(value) => f64::from(value),
            Self::Float(value) => f64::from(value),
            Self::Enum(index) => f64::from(index),
            Self::Unset | Self::Entity(_) | Self::Vec3(_) => f64::NAN,
        }
    }

    /// A computed number as `kind` holds it. An `int` truncates and saturates; a `float` too large is unset.
    pub(crate) fn from_number(number: f64, kind: ValueType) -> Self {
        match kind {
            _ if number.is_nan() => Self::Unset,
            ValueType::Bool | ValueType::Trigger => Self::Bool(number != 0.0),
            ValueType::Int => Self::Int((number as i32).max(-i32::MAX)),
            ValueType::Float if (number as f32).is_finite() => Self::Float(number as f32 + 0.0),
            ValueType::Enum => Self::Enum(number as u32),
            _ => Self::Unset,
        }
    }
}
