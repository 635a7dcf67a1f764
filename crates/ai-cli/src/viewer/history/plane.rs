//! How the host's space lies on the page: its first level axis to the right, and its second up.

use ai_core::{Axis, Vec3, World};

use crate::viewer::api::Point;

#[derive(Clone, Copy)]
pub(super) struct Plane {
    level: [usize; 2],
    units_per_metre: f32,
}

impl Plane {
    pub fn of(world: &World) -> Self {
        let level = match world.settings().up_axis {
            Axis::X => [1, 2],
            Axis::Y => [0, 2],
            Axis::Z => [0, 1],
        };
        Self { level, units_per_metre: world.settings().units_per_metre }
    }

    /// To the centimetre, which keeps replies short.
    pub fn flatten(self, position: impl Into<Vec3>) -> Point {
        let position = position.into();
        let centimetres =
            |axis: usize| (f64::from(position[axis]) / f64::from(self.units_per_metre) * 100.0).round();
        let [x, y] = self.level.map(|axis| ((centimetres(axis) / 100.0) as f32).clamp(f32::MIN, f32::MAX));
        [x, -y]
    }

    /// At the height of `beside`.
    pub fn lift(self, [x, y]: Point, mut beside: Vec3) -> Vec3 {
        beside[self.level[0]] = x * self.units_per_metre;
        beside[self.level[1]] = -y * self.units_per_metre;
        beside
    }
}

/// Whether the point is within a left, top, right and bottom, if there are any.
pub(super) fn is_within(view: Option<[f32; 4]>, [x, y]: Point) -> bool {
    view.is_none_or(|[left, top, right, bottom]| (left..=right).contains(&x) && (top..=bottom).contains(&y))
}

/// No more than `most` of them, evenly spread.
pub(super) fn sample<T>(all: &[T], most: usize) -> impl Iterator<Item = &T> {
    let kept = all.len().min(most);
    (0..kept).map(move |place| &all[place * all.len() / kept])
}
