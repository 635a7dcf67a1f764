//! The host's entities, as senses know them: where they are, whose side they are on and what they do.

use std::mem::MaybeUninit;

use ai_core::Vec3;

use super::WilyWorld;
use crate::boundary::{WilyBool, WilyStatus, WilyText, array, enter, fetch, guard};
use crate::ids::{WilyAgent, WilyEntity, WilyTeam, or_zero};
use crate::value::WilyVec3;

/// Where an entity is, and which way it faces.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WilyPose {
    entity: WilyEntity,
    position: WilyVec3,
    /// At any length but zero.
    facing: WilyVec3,
}

/// What a world knows of an entity. For one that it has never heard of, everything is zero.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct WilyEntityInfo {
    /// Zero if it has none.
    agent: WilyAgent,
    /// Zero if it is on none.
    team: WilyTeam,
    position: WilyVec3,
    /// At length one.
    facing: WilyVec3,
    has_pose: WilyBool,
    padding: u32,
}

/// Says where an entity is and which way it faces, at any length but zero. An agent senses from its entity's
/// pose, and the position is its `self`.
#[unsafe(no_mangle)]
pub extern "C" fn wily_entity_set_pose(
    world: Option<&mut WilyWorld>,
    entity: WilyEntity,
    position: WilyVec3,
    facing: WilyVec3,
) -> WilyStatus {
    guard(|| Ok(enter(world)?.core.set_pose(entity, position, facing)?))
}

/// Writes many poses. If any would be refused, none is written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wily_entity_set_poses(
    world: Option<&mut WilyWorld>,
    poses: *const WilyPose,
    count: usize,
) -> WilyStatus {
    guard(|| {
        // SAFETY: the header requires an array of that length.
        let poses = unsafe { array(poses, count, "`poses`") }?;
        Ok(enter(world)?
            .core
            .set_poses(poses.iter().map(|pose| (pose.entity, pose.position, pose.facing)))?)
    })
}

/// Puts an entity on a team. Zero is no team.
#[unsafe(no_mangle)]
pub extern "C" fn wily_entity_set_team(
    world: Option<&mut WilyWorld>,
    entity: WilyEntity,
    optional_team: WilyTeam,
) -> WilyStatus {
    guard(|| Ok(enter(world)?.core.set_team(entity, optional_team.or_none()?)?))
}

/// Hides an entity from sight, and from no other sense, or shows it again.
#[unsafe(no_mangle)]
pub extern "C" fn wily_entity_set_visible(
    world: Option<&mut WilyWorld>,
    entity: WilyEntity,
    visible: WilyBool,
) -> WilyStatus {
    guard(|| {
        enter(world)?.core.set_visible(entity, visible.get("`visible`")?);
        Ok(())
    })
}

/// Gives an entity a name, by which snapshots, the overlay and the viewer call it. An empty name takes it away. An
/// agent goes by the name that it was spawned with, if it has one. A log holds the names, and a save does not.
#[unsafe(no_mangle)]
pub extern "C" fn wily_entity_set_name(
    world: Option<&mut WilyWorld>,
    entity: WilyEntity,
    name: WilyText,
) -> WilyStatus {
    guard(|| Ok(enter(world)?.core.set_entity_name(entity, name.get("`name`")?)?))
}

/// Drops an entity's pose, team, visibility and name. Every agent forgets it in the next step or settle. A noise or a
/// hit that it has made since the last step is still noticed, and remembered as any other. Its agent, if it has one,
/// stays; and despawning an agent does not remove its entity.
#[unsafe(no_mangle)]
pub extern "C" fn wily_entity_remove(world: Option<&mut WilyWorld>, entity: WilyEntity) -> WilyStatus {
    guard(|| Ok(enter(world)?.core.remove_entity(entity)?))
}

/// Its agent, team and pose.
#[unsafe(no_mangle)]
pub extern "C" fn wily_entity_get_info(
    world: Option<&WilyWorld>,
    entity: WilyEntity,
    out_info: Option<&mut MaybeUninit<WilyEntityInfo>>,
) -> WilyStatus {
    fetch(out_info, || {
        let world = &enter(world)?.core;
        let pose = world.pose(entity);
        let (position, facing) = pose.unwrap_or((Vec3::ZERO, Vec3::ZERO));
        Ok(WilyEntityInfo {
            agent: or_zero(world.agent_of(entity)),
            team: or_zero(world.team(entity)),
            position: position.into(),
            facing: facing.into(),
            has_pose: pose.is_some().into(),
            padding: 0,
        })
    })
}

/// Makes a noise, which is heard in the next step. It fades in a straight line from `loudness` at `position` to
/// zero at `range` metres.
#[unsafe(no_mangle)]
pub extern "C" fn wily_entity_make_noise(
    world: Option<&mut WilyWorld>,
    source: WilyEntity,
    position: WilyVec3,
    loudness: f32,
    range: f32,
) -> WilyStatus {
    guard(|| Ok(enter(world)?.core.make_noise(source, position, loudness, range)?))
}

/// Tells `victim`, in the next step, that `source` hurt it from where `source` now stands.
#[unsafe(no_mangle)]
pub extern "C" fn wily_entity_report_damage(
    world: Option<&mut WilyWorld>,
    source: WilyEntity,
    victim: WilyEntity,
    amount: f32,
) -> WilyStatus {
    guard(|| Ok(enter(world)?.core.report_damage(source, victim, amount)?))
}
