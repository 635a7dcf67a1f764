//! What every authored type has in common.

use serde::{Deserialize, Deserializer};

/// Gives some types their derives.
macro_rules! authored {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[serde(deny_unknown_fields, rename_all = "snake_case")]
        $item
    )*};
}

/// A mapping of the file format. The fields after `optional` may be left out, and are unless they are set.
/// The comment on a field is what an editor shows for it.
macro_rules! definition {
    (
        $(#[$attribute:meta])*
        $visibility:vis struct $name:ident {
            $(required { $($(#[$required_attribute:meta])* $required:ident: $required_type:ty,)* })?
            optional { $($(#[$optional_attribute:meta])* $optional:ident: $optional_type:ty,)* }
        }
    ) => {
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[serde(deny_unknown_fields)]
        #[must_use]
        $(#[$attribute])*
        $visibility struct $name {
            $($($(#[$required_attribute])* $required: $required_type,)*)?
            $(
                $(#[$optional_attribute])*
                #[serde(default, skip_serializing_if = "super::definition::is_default")]
                $optional: $optional_type,
            )*
        }

        impl $name {
            fn with_required($($($required: $required_type),*)?) -> Self {
                Self { $($($required,)*)? $($optional: Default::default(),)* }
            }
        }
    };
}

/// Methods that each make one change to a field of `self`, and return it.
macro_rules! builders {
    ($($(#[$comment:meta])* fn $name:ident($($argument:ident: $type:ty),*) { $($change:tt)* })*) => {$(
        $(#[$comment])*
        pub fn $name(mut self, $($argument: $type),*) -> Self {
            self.$($change)*;
            self
        }
    )*};
}

/// Functions that each make a new value.
macro_rules! constructors {
    ($($(#[$comment:meta])* fn $name:ident($($argument:ident: $type:ty),*) = $value:expr;)*) => {$(
        $(#[$comment])*
        pub fn $name($($argument: $type),*) -> Self {
            $value
        }
    )*};
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Tells a field that is `null` from one that is left out.
pub(super) fn present<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    field: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(field).map(Some)
}

pub(super) fn texts(items: impl IntoIterator<Item = impl Into<String>>) -> Vec<String> {
    items.into_iter().map(Into::into).collect()
}
