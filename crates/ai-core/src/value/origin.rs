//! Where the host has moved the space in which the assets were written.

use glam::{DVec3, Vec3};

use super::Value;

/// The sum of a world's origin shifts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Origin(pub DVec3);

impl Origin {
    /// Where a position of the old space now is.
    #[inline]
    pub(crate) fn place(self, position: Vec3) -> Vec3 {
        (position.as_dvec3() + self.0).as_vec3().clamp(Vec3::MIN, Vec3::MAX)
    }

    /// The same for a value, if it is a `vec3`.
    pub(crate) fn shift(self, value: Value) -> Value {
        value.as_vec3().map_or(value, |position| Value::Vec3(self.place(position)))
    }
}
