//! Which values and candidates a key can hold. Worlds, situations and saves all ask here.

use super::{Candidate, EntityId, Value, ValueType};

/// Why a key cannot hold a value.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Misfit {
    /// The value is of this other type.
    Type(ValueType),
    /// The value is a number out of range, or is not among the enum's values.
    Range,
}

impl Value {
    /// Whether some key could hold the value. The least `int` is stored as unset is.
    #[inline(always)]
    pub(crate) fn is_in_range(self) -> bool {
        match self {
            Self::Int(number) => number != i32::MIN,
            Self::Float(number) => number.is_finite(),
            Self::Vec3(point) => point.is_finite(),
            Self::Unset | Self::Bool(_) | Self::Enum(_) | Self::Entity(_) => true,
        }
    }

    /// The value as a key of that type would hold it. `is_member` says which numbers an enum has.
    #[inline]
    pub(crate) fn fit(self, kind: ValueType, is_member: impl FnOnce(u32) -> bool) -> Result<Self, Misfit> {
        match (self, self.kind()) {
            (Self::Int(number), _) if kind == ValueType::Float => Ok(Self::Float(number as f32)),
            (Self::Bool(_), _) if kind == ValueType::Trigger => Ok(self),
            (_, Some(given)) if given != kind => Err(Misfit::Type(given)),
            (Self::Enum(number), _) => is_member(number).then_some(self).ok_or(Misfit::Range),
            _ => self.is_in_range().then_some(self).ok_or(Misfit::Range),
        }
    }

    /// Whether the value is a `bool` or a number that [fits](Self::fit) as it is. Bulk writes ask this first.
    #[inline(always)]
    pub(crate) fn fits_plainly(self, kind: ValueType) -> bool {
        match self {
            Self::Bool(_) => kind == ValueType::Bool,
            Self::Int(_) => (kind == ValueType::Int) & self.is_in_range(),
            Self::Float(_) => (kind == ValueType::Float) & self.is_in_range(),
            _ => false,
        }
    }
}

impl Candidate {
    /// The first number of its position and fields that no list can hold.
    #[inline]
    pub(crate) fn unfit_number(&self) -> Option<f32> {
        self.position.to_array().into_iter().chain(self.fields).find(|number| !number.is_finite())
    }
}

/// The least entity that a list would hold twice. It sorts `entities`.
#[inline]
pub(crate) fn repeated_entity(entities: &mut [EntityId]) -> Option<EntityId> {
    entities.sort_unstable();
    entities.windows(2).find(|pair| pair[0] == pair[1]).map(|pair| pair[0])
}
