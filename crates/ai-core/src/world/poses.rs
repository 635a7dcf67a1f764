//! Where the host's entities stand, and which way they face.

use glam::{Vec3, Vec3A};

use super::keys::Holder;
use super::{Input, World, WorldError};
use crate::value::{EntityId, Value, cell};

const POSES_AT_ONCE: usize = 64;

#[inline(always)]
fn has_usual_length(facing: Vec3) -> bool {
    (1e-20..1e20).contains(&facing.length_squared())
}

#[inline(always)]
fn at_length_one(facing: Vec3) -> Option<Vec3> {
    if has_usual_length(facing) { Some(facing.normalize()) } else { rescaled(facing) }
}

#[cold]
fn rescaled(facing: Vec3) -> Option<Vec3> {
    (facing / facing.abs().max_element()).try_normalize()
}

#[inline(always)]
fn check_pose(entity: EntityId, position: Vec3, facing: Vec3) -> Result<(), WorldError> {
    let is_usual = Vec3A::from(position).is_finite() & has_usual_length(facing);
    if is_usual { Ok(()) } else { check_unusual_pose(entity, position, facing) }
}

#[cold]
fn check_unusual_pose(entity: EntityId, position: Vec3, facing: Vec3) -> Result<(), WorldError> {
    let refuse = |what: &str, expected, given| {
        WorldError::out_of_range(format!("the {what} of entity {}", entity.0), expected, given)
    };
    if !position.is_finite() {
        return Err(refuse("position", "finite", position));
    }
    rescaled(facing).map(drop).ok_or_else(|| refuse("facing", "finite and longer than zero", facing))
}

impl World {
    /// Says where an entity is and which way it faces, at any length but zero. An agent senses from its
    /// entity's pose, and the position is its `self`.
    #[inline]
    pub fn set_pose(
        &mut self,
        entity: impl Into<EntityId>,
        position: impl Into<Vec3>,
        facing: impl Into<Vec3>,
    ) -> Result<(), WorldError> {
        self.store_one_pose(entity.into(), position.into(), facing.into())
    }

    fn store_one_pose(&mut self, entity: EntityId, position: Vec3, facing: Vec3) -> Result<(), WorldError> {
        check_pose(entity, position, facing)?;
        self.store_pose(entity, position, facing, at_length_one(facing).unwrap_or(Vec3::X));
        Ok(())
    }

    /// The poses must be right. Each slow step is taken for all before the next, so that they overlap.
    #[inline(never)]
    fn store_poses(&mut self, poses: &[(EntityId, Vec3, Vec3)]) {
        let mut units = [Vec3::ZERO; POSES_AT_ONCE];
        for (unit, (_, _, facing)) in units.iter_mut().zip(poses) {
            *unit = at_length_one(*facing).unwrap_or(Vec3::X);
        }
        for (unit, &(entity, position, facing)) in units.iter().zip(poses) {
            self.store_pose(entity, position, facing, *unit);
        }
    }

    #[inline(always)]
    fn store_pose(&mut self, entity: EntityId, position: Vec3, facing: Vec3, unit: Vec3) {
        // Adding zero turns -0 into 0, so that poses which compare equal are equal in every bit.
        let (unit, position) = (unit + 0.0, position + 0.0);
        let has_moved = self.perception_mut().set_pose(entity, position, unit);
        if self.write_own_position(entity, position.into()) || has_moved {
            self.journal.input(|| Input::SetPose { entity, position, facing });
        }
    }

    /// Writes many poses, each an entity, a position and a facing. If any would be refused, none is written.
    pub fn set_poses<Entity: Into<EntityId>, Point: Into<Vec3>>(
        &mut self,
        poses: impl IntoIterator<Item = (Entity, Point, Point), IntoIter: Clone>,
    ) -> Result<(), WorldError> {
        let mut poses = poses
            .into_iter()
            .map(|(entity, position, facing)| (entity.into(), position.into(), facing.into()));
        poses.clone().try_for_each(|(entity, position, facing)| check_pose(entity, position, facing))?;
        let mut batch = [Default::default(); POSES_AT_ONCE];
        loop {
            match batch.iter_mut().zip(&mut poses).map(|(staged, pose)| *staged = pose).count() {
                0 => return Ok(()),
                count => self.store_poses(&batch[..count]),
            }
        }
    }

    /// An entity's position, and its facing at length one.
    pub fn pose(&self, entity: impl Into<EntityId>) -> Option<(Vec3, Vec3)> {
        self.perception.as_ref()?.pose(entity.into())
    }

    /// Returns whether it was a change.
    #[inline(always)]
    pub(crate) fn write_own_position(&mut self, entity: EntityId, position: Value) -> bool {
        let Some(key) = self.library.0.model.own_position else { return false };
        let Some(slot) = self.agents.next_with_entity(entity) else { return false };
        let (wake_state, mut row) = self.agents.keys_mut(slot, &self.library.0);
        let (program, cells) = (row.program, cell::encode(position));
        let moved = position.as_vec3().and_then(|to| Some((to, row.move_own_position(cells)?)));
        let Some((to, (before, change))) = moved else {
            return self.write(Holder::Agent(slot), key, position);
        };
        let has_moved = (0..3).any(|axis| before[axis] != cells[axis]);
        if has_moved && change & wake_state.watch != 0 {
            let way = to - Vec3::from(before.map(cell::decode_float));
            let must_think =
                program.leeway.is_none_or(|leeway| leeway.spend(self.agents.block_mut(slot), way));
            self.schedule.woken.insert_if(slot, must_think);
        }
        has_moved
    }
}
