use ai_core::{Axis, Vec3};
use glam::Vec2;

/// Positions are given to the world in whole steps of this many to a metre. A power of two, so that they
/// convert to centimetres and back without rounding, and a scene plays the same in either.
const STEPS_PER_METRE: f32 = 256.0;

/// How the plane lies in the space that the world is shown.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Space {
    pub up: Axis,
    pub units_per_metre: f32,
}

impl Space {
    pub fn direction(self, along: Vec2) -> Vec3 {
        match self.up {
            Axis::X => Vec3::new(0.0, along.x, along.y),
            Axis::Y => Vec3::new(along.x, 0.0, along.y),
            Axis::Z => along.extend(0.0),
        }
    }

    pub fn position(self, point: Vec2) -> Vec3 {
        self.direction((point * STEPS_PER_METRE).round() / STEPS_PER_METRE * self.units_per_metre)
    }

    /// The point on the plane below a position.
    pub fn point(self, position: Vec3) -> Vec2 {
        let flat = match self.up {
            Axis::X => Vec2::new(position.y, position.z),
            Axis::Y => Vec2::new(position.x, position.z),
            Axis::Z => position.truncate(),
        };
        flat / self.units_per_metre
    }
}
