//! `ring` and `disc`: candidates that are worked out from a centre and a radius.

use std::f64::consts::{PI, TAU};
use std::sync::Arc;

use glam::Vec3;

use super::{Expr, Scope, Site};
use crate::value::{Value, ValueType, VariableId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pattern {
    Ring,
    Disc,
}

impl Pattern {
    /// Where each point lies, in a circle of radius one. A disc is a sunflower's spiral.
    pub(crate) fn offsets(self, count: usize) -> Vec<[f64; 2]> {
        let offset = |index: usize| {
            let (place, count) = (index as f64, count as f64);
            let (angle, reach) = match self {
                Self::Ring => (TAU * place / count, 1.0),
                Self::Disc => (PI * (3.0 - 5f64.sqrt()) * place, ((place + 0.5) / count).sqrt()),
            };
            // So that a quarter turn lands exactly on its axis.
            [libm::cos(angle), libm::sin(angle)]
                .map(|part| if part.abs() < 1e-12 { 0.0 } else { part * reach })
        };
        (0..count).map(offset).collect()
    }
}

#[derive(Debug, PartialEq)]
pub(crate) struct Points {
    pub variable: VariableId,
    pub text: Arc<str>,
    pub pattern: Pattern,
    /// The centre, and the radius in metres.
    pub circle: [Expr; 2],
    pub sites: [Site; 2],
    pub offsets: Vec<[f64; 2]>,
}

impl Points {
    /// Where the point with that index is now. `None` if the centre or the radius is unset.
    pub(crate) fn position(&self, index: usize, scope: &impl Scope) -> Option<Vec3> {
        let read = |part: usize, kind| match (&self.circle[part], self.circle[part].value(scope, kind)) {
            (Expr::Constant(_), constant) => constant,
            (_, live) => scope.kept(&self.sites[part], live),
        };
        let mut point = read(0, ValueType::Vec3).as_vec3()?.as_dvec3();
        let radius = f64::from(read(1, ValueType::Float).as_float()?) * f64::from(scope.units_per_metre());
        let level_axes = (0..3).filter(|axis| *axis != scope.up_axis());
        level_axes.zip(self.offsets.get(index)?).for_each(|(axis, offset)| point[axis] += radius * offset);
        Some(point.as_vec3() + 0.0).filter(|point| point.is_finite())
    }

    /// That of the point which the variable stands for.
    pub(crate) fn bound_position(&self, scope: &impl Scope) -> Value {
        let (index, pinned) = scope.point(self.variable);
        pinned.or_else(|| self.position(index, scope)).into()
    }
}
