//! The overlay's geometry.

use std::f32::consts::{PI, TAU};

use ai_core::{Axis, PerceptionView, SenseKind, SenseShape, Vec3, WorldSettings};

use super::{Color, LineKind, Pen};

const SEGMENTS_IN_A_CIRCLE: f32 = 24.0;
const MARKER_METRES: f32 = 0.5;
const CROSS_METRES: f32 = 0.3;

/// Where an agent stands, with three directions at right angles.
pub(super) struct Stance {
    centre: Vec3,
    ahead: Vec3,
    /// Level, however the agent is pitched.
    aside: Vec3,
    up: Vec3,
    metre: f32,
}

impl Stance {
    pub(super) fn new((centre, ahead): (Vec3, Vec3), settings: &WorldSettings) -> Self {
        let up = match settings.up_axis {
            Axis::X => Vec3::X,
            Axis::Y => Vec3::Y,
            Axis::Z => Vec3::Z,
        };
        let aside = up.cross(ahead).try_normalize().unwrap_or_else(|| up.any_orthonormal_vector());
        Self { centre, ahead, aside, up, metre: settings.units_per_metre }
    }

    /// For something that faces no way.
    pub(super) fn level(centre: Vec3, settings: &WorldSettings) -> Self {
        let ahead = if settings.up_axis == Axis::X { Vec3::Y } else { Vec3::X };
        Self::new((centre, ahead), settings)
    }

    fn at(&self, [first, second]: [Vec3; 2], radius: f32, angle: f32) -> Vec3 {
        self.centre + (first * libm::cosf(angle) + second * libm::sinf(angle)) * radius
    }

    /// Reaches `half_angle` to either side of the plane's first direction.
    fn arc(
        &self,
        pen: &mut Pen<'_>,
        (kind, color): (LineKind, Color),
        plane: [Vec3; 2],
        radius: f32,
        half_angle: f32,
    ) {
        let segments = (half_angle / PI * SEGMENTS_IN_A_CIRCLE).ceil().clamp(2.0, SEGMENTS_IN_A_CIRCLE) as u8;
        let point = |step: u8| {
            self.at(plane, radius, half_angle * (2.0 * f32::from(step) / f32::from(segments) - 1.0))
        };
        (0..segments).for_each(|step| pen.stroke(kind, point(step), point(step + 1), color));
    }

    pub(super) fn marker(&self, pen: &mut Pen<'_>, color: Color) {
        let corner = |turns: f32| self.at([self.ahead, self.aside], MARKER_METRES * self.metre, turns * TAU);
        for ends in [corner(0.0), corner(0.4), self.centre, corner(0.6), corner(0.0)].windows(2) {
            pen.stroke(LineKind::Marker, ends[0], ends[1], color);
        }
    }

    pub(super) fn cross(&self, pen: &mut Pen<'_>, kind: LineKind, color: Color) {
        for arm in [self.ahead, self.aside].map(|direction| direction * CROSS_METRES * self.metre) {
            pen.stroke(kind, self.centre - arm, self.centre + arm, color);
        }
    }

    pub(super) fn circle(&self, pen: &mut Pen<'_>, kind: LineKind, color: Color, metres: f32) {
        self.arc(pen, (kind, color), [self.ahead, self.aside], metres * self.metre, PI);
    }

    pub(super) fn targets(&self, pen: &mut Pen<'_>, senses: PerceptionView<'_>) {
        for target in senses.targets() {
            let (kind, color) = if target.is_sensed {
                (LineKind::Sensed, Color::ALERT)
            } else {
                (LineKind::Remembered, Color::FAINT)
            };
            pen.stroke(kind, self.centre, target.position, color);
        }
    }

    pub(super) fn senses(&self, pen: &mut Pen<'_>, senses: PerceptionView<'_>) {
        for shape in senses.shapes() {
            let color = if shape.holds_target { Color::ALERT } else { Color::LIVE };
            match (shape.kind, shape.radius) {
                (SenseKind::Sight, Some(radius)) => self.cone(pen, &shape, radius, color),
                (SenseKind::Proximity, Some(radius)) => self.sphere(pen, &shape, radius, color),
                _ => {}
            }
        }
    }

    fn cone(&self, pen: &mut Pen<'_>, shape: &SenseShape<'_>, radius: f32, color: Color) {
        let (plane, lose_radius) = ([self.ahead, self.aside], shape.lose_radius.unwrap_or(radius));
        let half_angle = shape.full_angle.map_or(PI, |degrees| degrees.to_radians() / 2.0);
        self.arc(pen, (LineKind::SightRadius, color), plane, radius, half_angle);
        if lose_radius > radius {
            self.arc(pen, (LineKind::SightLoseRadius, Color::FAINT), plane, lose_radius, half_angle);
        }
        for angle in [-half_angle, half_angle].into_iter().filter(|_| half_angle < PI) {
            pen.stroke(LineKind::SightEdge, self.centre, self.at(plane, lose_radius, angle), color);
        }
    }

    fn sphere(&self, pen: &mut Pen<'_>, shape: &SenseShape<'_>, radius: f32, color: Color) {
        let (east, north) = self.up.any_orthonormal_pair();
        for plane in [[east, north], [east, self.up], [north, self.up]] {
            self.arc(pen, (LineKind::Sphere, color), plane, radius, PI);
        }
        if let Some(lose_radius) = shape.lose_radius.filter(|lose_radius| *lose_radius > radius) {
            self.arc(pen, (LineKind::SphereLoseRadius, Color::FAINT), [east, north], lose_radius, PI);
        }
    }
}
