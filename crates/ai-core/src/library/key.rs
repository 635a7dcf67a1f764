//! Key handles that know their type.

use std::marker::PhantomData;

use glam::Vec3;

use crate::value::{EntityId, KeyId, Value, ValueType};

/// A key whose type was checked when it was looked up, by [`Library::key`](crate::Library::key).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key<T> {
    id: KeyId,
    holds: PhantomData<T>,
}

impl<T> Key<T> {
    pub(super) fn new(id: KeyId) -> Self {
        Self { id, holds: PhantomData }
    }

    /// The same key without its type.
    #[inline]
    pub fn id(self) -> KeyId {
        self.id
    }
}

impl<T> From<Key<T>> for KeyId {
    #[inline]
    fn from(key: Key<T>) -> Self {
        key.id
    }
}

mod sealed {
    pub trait Sealed {}
}

/// A Rust type that a key can hold. A trigger is a `bool`. An enum is written as a [`Value`].
pub trait KeyType: Copy + Into<Value> + sealed::Sealed {
    /// The type in an asset.
    const TYPE: ValueType;

    /// `None` if the value is unset or of another type.
    fn from_value(value: Value) -> Option<Self>;
}

/// What can be written to a [`Key<T>`]: a `T`, and for a position anything that converts to a [`Vec3`].
pub trait KeyValue<T: KeyType> {
    /// The value to store.
    fn into_key_type(self) -> T;
}

macro_rules! key_type {
    ($($rust:ty => $kind:ident, $read:ident;)*) => {$(
        impl sealed::Sealed for $rust {}

        impl KeyType for $rust {
            const TYPE: ValueType = ValueType::$kind;

            fn from_value(value: Value) -> Option<Self> {
                value.$read()
            }
        }
    )*};
}

key_type! {
    bool => Bool, as_bool;
    i32 => Int, as_int;
    f32 => Float, as_float;
    EntityId => Entity, as_entity;
    Vec3 => Vec3, as_vec3;
}

macro_rules! key_value {
    ($($source:ty => $target:ty),*) => {$(
        impl KeyValue<$target> for $source {
            #[inline]
            fn into_key_type(self) -> $target {
                self.into()
            }
        }
    )*};
}

key_value!(bool => bool, i32 => i32, f32 => f32, EntityId => EntityId, u64 => EntityId);

impl<V: Into<Vec3>> KeyValue<Vec3> for V {
    #[inline]
    fn into_key_type(self) -> Vec3 {
        self.into()
    }
}
