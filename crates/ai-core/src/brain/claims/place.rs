//! What can be claimed, and where the table files it.

use std::hash::{Hash, Hasher};

use glam::Vec3;

use crate::value::{EntityId, GroupId, KeyScope, Origin, SlotId};

/// Among whom a slot's places are shared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Arena {
    World,
    Group(GroupId),
    /// A group of one.
    Alone(EntityId),
}

impl Arena {
    pub(crate) fn of(scope: KeyScope, group: Option<GroupId>, entity: EntityId) -> Self {
        if scope == KeyScope::World { Self::World } else { group.map_or(Self::Alone(entity), Self::Group) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Target {
    Whole,
    Entity(EntityId),
    Point(Vec3),
}

/// One thing that is claimed. It has as many places as its slot's capacity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Claimed {
    pub slot: SlotId,
    pub arena: Arena,
    pub target: Target,
}

impl Claimed {
    pub(crate) fn shift(&mut self, shift: Origin) {
        if let Target::Point(point) = &mut self.target {
            *point = shift.place(*point);
        }
    }

    /// `reach` is its slot's radius, in the host's units.
    #[inline(always)]
    pub(super) fn bucket(self, reach: f64) -> Bucket {
        let part = match self.target {
            Target::Whole => BucketPart::Whole,
            Target::Entity(entity) => BucketPart::Entity(entity),
            Target::Point(point) => BucketPart::Cell(cell_of(point, 0.0, reach)),
        };
        Bucket { slot: self.slot, arena: self.arena, part }
    }

    /// Those that can hold a claim which competes with this one.
    #[inline(always)]
    pub(super) fn buckets_near(self, reach: f64) -> BucketsNear {
        let Target::Point(point) = self.target else {
            return BucketsNear { next: Some(self.bucket(reach)), corners: [[0; 3]; 2] };
        };
        let corners = [-reach, reach].map(|offset| cell_of(point, offset, reach));
        let first = Bucket { slot: self.slot, arena: self.arena, part: BucketPart::Cell(corners[0]) };
        BucketsNear { next: Some(first), corners }
    }

    /// For one that is filed near it. Points that are just the radius apart do not compete.
    pub(super) fn competes_with(self, other: Self, reach: f64) -> bool {
        let (Target::Point(own), Target::Point(other)) = (self.target, other.target) else { return true };
        own.as_dvec3().distance_squared(other.as_dvec3()) < reach * reach
    }
}

/// One bucket, or for a point the cells of a box, in order.
#[derive(Clone)]
pub(super) struct BucketsNear {
    next: Option<Bucket>,
    corners: [[i32; 3]; 2],
}

impl Iterator for BucketsNear {
    type Item = Bucket;

    #[inline(always)]
    fn next(&mut self) -> Option<Bucket> {
        let bucket = self.next.take()?;
        if let (BucketPart::Cell(mut cell), [low, high]) = (bucket.part, self.corners)
            && let Some(axis) = (0..3).rfind(|axis| cell[*axis] < high[*axis])
        {
            cell[axis] += 1;
            cell[axis + 1..].copy_from_slice(&low[axis + 1..]);
            self.next = Some(Bucket { part: BucketPart::Cell(cell), ..bucket });
        }
        Some(bucket)
    }
}

/// A cell is twice the radius wide, so that a point's rivals lie in two along each axis.
fn cell_of(point: Vec3, offset: f64, reach: f64) -> [i32; 3] {
    point.to_array().map(|along| ((f64::from(along) + offset) / (2.0 * reach)).floor() as i32)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Bucket {
    pub slot: SlotId,
    pub arena: Arena,
    pub part: BucketPart,
}

/// As two words, since a decision may look up one for each candidate.
impl Hash for Bucket {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let arena = match self.arena {
            Arena::World => u64::MAX,
            Arena::Group(group) => group.0.into(),
            Arena::Alone(entity) => entity.0,
        };
        let part = match self.part {
            BucketPart::Whole => 0,
            BucketPart::Entity(entity) => entity.0,
            BucketPart::Cell(cell) => {
                cell.iter().fold(0, |word: u64, along| word.rotate_left(21) ^ *along as u64)
            }
        };
        hasher.write_u128(u128::from(arena ^ u64::from(self.slot.0) << 48) << 64 | u128::from(part));
    }
}

impl Bucket {
    pub(super) const LEAST: Self =
        Self { slot: SlotId::ENTITIES, arena: Arena::World, part: BucketPart::Whole };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum BucketPart {
    Whole,
    Entity(EntityId),
    Cell([i32; 3]),
}
