//! The teams and the shape that a search covers, and the test of four entries against it at once.

use glam::{Mat4, Vec3, Vec4};

use super::grid::Entry;
use crate::model::{Cone, TeamSet};

/// Finite, so that a distance which overflows is out of range.
#[inline]
pub(crate) fn squared(radius: f32) -> f32 {
    (radius * radius).min(f32::MAX)
}

/// The members of some teams in a sphere, or the visible ones in a cone of it.
#[derive(Clone, Copy)]
pub(crate) struct Region {
    pub teams: TeamSet,
    /// The corners of a bounding box.
    pub low: Vec3,
    pub high: Vec3,
    centre: Vec3,
    radius_squared: f32,
    /// The facing, and [`Cone::signed_square`].
    cone: Option<(Vec3, f32)>,
}

impl Region {
    #[inline]
    pub fn sphere(teams: TeamSet, centre: Vec3, radius: f32) -> Self {
        // A little wide, since distances are rounded.
        let (low, high) = (centre - radius * 1.001, centre + radius * 1.001);
        Self { teams, low, high, centre, radius_squared: squared(radius), cone: None }
    }

    #[inline]
    pub fn cone(teams: TeamSet, centre: Vec3, facing: Vec3, cone: Cone, radius: f32) -> Self {
        let (low, high) = (centre - cone.extent(-facing) * radius, centre + cone.extent(facing) * radius);
        let cone = Some((facing, cone.signed_square));
        Self { teams, low, high, centre, radius_squared: squared(radius), cone }
    }

    /// One bit for each entry that is inside the shape. Each lane rounds as `Vec3::dot` does, on any processor.
    #[inline(always)]
    pub fn contains(&self, entries: &[Entry; 4]) -> u32 {
        let [a, b, c, d] = entries;
        let lanes = Mat4::from_cols(a.as_lanes(), b.as_lanes(), c.as_lanes(), d.as_lanes()).transpose();
        let (x, y, z) =
            (lanes.x_axis - self.centre.x, lanes.y_axis - self.centre.y, lanes.z_axis - self.centre.z);
        let distance_squared = x * x + y * y + z * z;
        let is_near = distance_squared.cmple(Vec4::splat(self.radius_squared));
        let Some((facing, signed_square)) = self.cone else { return is_near.bitmask() };

        let ahead = x * facing.x + y * facing.y + z * facing.z;
        let is_ahead = (ahead * ahead.abs()).cmpge(distance_squared * signed_square);
        (is_near & is_ahead).bitmask() & !lanes.w_axis.is_negative_bitmask()
    }
}
