//! `distance`, `toward` and `angle`. They work in `f64`, so that a result is the same whichever axis is up.

use glam::Vec3;

/// It never overflows, so an agent that only needs a distance to be set need not wake whenever it moves.
pub(super) fn distance(from: Vec3, to: Vec3, units_per_metre: f32) -> f64 {
    metres((from.as_dvec3() - to.as_dvec3()).into(), units_per_metre.into())
}

/// The length of that way. NaN stays NaN.
#[inline(always)]
pub(super) fn metres([x, y, z]: [f64; 3], units_per_metre: f64) -> f64 {
    let metres = ((x * x + y * y + z * z).sqrt() / units_per_metre) as f32;
    f64::from(if metres > f32::MAX { f32::MAX } else { metres })
}

/// `None` if the two are one point, which gives no direction.
pub(super) fn toward(from: Vec3, to: Vec3, units: f64) -> Option<Vec3> {
    let way = to.as_dvec3() - from.as_dvec3();
    Some((from.as_dvec3() + way / way.length() * units).as_vec3() + 0.0).filter(|point| point.is_finite())
}

/// In degrees. `None` if an arm has no length.
pub(super) fn angle(one: Vec3, vertex: Vec3, other: Vec3) -> Option<f32> {
    let [first, second] = [one, other].map(|end| end.as_dvec3() - vertex.as_dvec3());
    let radians = libm::atan2(first.cross(second).length(), first.dot(second));
    (one != vertex && other != vertex).then_some(radians.to_degrees() as f32)
}
