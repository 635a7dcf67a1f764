//! What can be claimed, and where the table files it.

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
    pub(super) fn bucket(self, reach: f64) -> Bucket {
        let part = match self.target {
            Target::Whole => BucketPart::Whole,
            Target::Entity(entity) => BucketPart::Entity(entity),
            Target::Point(point) => BucketPart::Cell(cell_of(point, 0.0, reach)),
        };
        Bucket { slot: self.slot, arena: self.arena, part }
    }

    /// Those that can hold a claim which competes with this one.
    pub(super) fn buckets_near(self, reach: f64) -> impl Iterator<Item = Bucket> {
        let own = self.bucket(reach);
        let [low, high] = match self.target {
            Target::Point(point) => [-reach, reach].map(|offset| cell_of(point, offset, reach)),
            Target::Whole | Target::Entity(_) => [[0; 3]; 2],
        };
        let along = move |axis: usize| low[axis]..=high[axis];
        let cells = along(0).flat_map(move |x| along(1).flat_map(move |y| along(2).map(move |z| [x, y, z])));
        cells.map(move |cell| match own.part {
            BucketPart::Cell(_) => Bucket { part: BucketPart::Cell(cell), ..own },
            BucketPart::Whole | BucketPart::Entity(_) => own,
        })
    }

    /// For one that is filed near it. Points that are just the radius apart do not compete.
    pub(super) fn competes_with(self, other: Self, reach: f64) -> bool {
        let (Target::Point(own), Target::Point(other)) = (self.target, other.target) else { return true };
        own.as_dvec3().distance_squared(other.as_dvec3()) < reach * reach
    }
}

/// A cell is twice the radius wide, so that a point's rivals lie in two along each axis.
fn cell_of(point: Vec3, offset: f64, reach: f64) -> [i32; 3] {
    point.to_array().map(|along| ((f64::from(along) + offset) / (2.0 * reach)).floor() as i32)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Bucket {
    pub slot: SlotId,
    pub arena: Arena,
    pub part: BucketPart,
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
