//! An agent's senses, and what they have found.

use std::mem::MaybeUninit;

use ai_core::{PerceivedTarget, SenseKind, SenseShape};

use super::WilyWorld;
use crate::boundary::{Arena, WilyBool, WilyStatus, WilyText, array, enter, fetch, guard, report};
use crate::ids::{WilyAgent, WilyEntity, WilySenses};
use crate::value::WilyVec3;

/// One of WILY_SENSE_*.
pub type WilySenseKind = u32;

/// A cone.
pub const WILY_SENSE_SIGHT: WilySenseKind = 0;
/// Noises.
pub const WILY_SENSE_HEARING: WilySenseKind = 1;
/// Being hurt.
pub const WILY_SENSE_DAMAGE: WilySenseKind = 2;
/// A sphere.
pub const WILY_SENSE_PROXIMITY: WilySenseKind = 3;
/// What allies sense.
pub const WILY_SENSE_TEAM: WilySenseKind = 4;

fn kind_number(kind: SenseKind) -> WilySenseKind {
    match kind {
        SenseKind::Sight => WILY_SENSE_SIGHT,
        SenseKind::Hearing => WILY_SENSE_HEARING,
        SenseKind::Damage => WILY_SENSE_DAMAGE,
        SenseKind::Team => WILY_SENSE_TEAM,
        _ => WILY_SENSE_PROXIMITY,
    }
}

/// Something that an agent senses or remembers.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WilyPerceivedTarget {
    entity: WilyEntity,
    /// The name in the asset of the sense with the freshest report of it.
    sense_name: WilyText,
    /// Seconds since it was lost, heard or felt. Zero while it is sensed.
    age: f64,
    /// Where it was last known to be.
    position: WilyVec3,
    /// A noise's loudness as heard, the damage taken, or else 1.
    strength: f32,
    /// The kind of that sense.
    sense: WilySenseKind,
    /// Sight, a sphere or an ally holds it now.
    is_sensed: WilyBool,
    /// The agent's own sight holds it now.
    is_visible: WilyBool,
    /// Some binding has picked it.
    is_chosen: WilyBool,
}

/// How far one sense reaches, in the host's units. What does not apply to it is negative.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WilySenseShape {
    /// Its name in the asset.
    name: WilyText,
    kind: WilySenseKind,
    /// Within this a target is gained.
    radius: f32,
    /// Beyond this a target is lost.
    lose_radius: f32,
    /// A cone's angle from edge to edge, in degrees.
    full_angle: f32,
    /// It senses some target now.
    holds_target: WilyBool,
    padding: u32,
}

/// One agent's senses and what they have found. All of it is empty for an agent with none.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct WilyPerception {
    /// The name of its profile.
    profile: WilyText,
    /// Everything sensed or remembered, once each.
    targets: *const WilyPerceivedTarget,
    target_count: usize,
    /// Each sense of the profile.
    shapes: *const WilySenseShape,
    shape_count: usize,
    /// Those within the cone for which the host has not answered "clear". Of a crowd, only those that the agent is
    /// asking about at present.
    obscured: *const WilyEntity,
    obscured_count: usize,
}

fn describe_target(target: PerceivedTarget, arena: &Arena) -> WilyPerceivedTarget {
    WilyPerceivedTarget {
        entity: target.entity.0,
        sense_name: arena.text(target.sense_name),
        age: target.age,
        position: target.position.into(),
        strength: target.strength,
        sense: kind_number(target.sense),
        is_sensed: target.is_sensed.into(),
        is_visible: target.is_visible.into(),
        is_chosen: target.is_chosen.into(),
    }
}

fn describe_shape(shape: SenseShape, arena: &Arena) -> WilySenseShape {
    WilySenseShape {
        name: arena.text(shape.name),
        kind: kind_number(shape.kind),
        radius: shape.radius.unwrap_or(-1.0),
        lose_radius: shape.lose_radius.unwrap_or(-1.0),
        full_angle: shape.full_angle.unwrap_or(-1.0),
        holds_target: shape.holds_target.into(),
        padding: 0,
    }
}

/// Gives an agent a profile of senses, or with zero takes its senses away. A change empties its memory.
#[unsafe(no_mangle)]
pub extern "C" fn wily_agent_set_senses(
    world: Option<&mut WilyWorld>,
    agent: WilyAgent,
    optional_senses: WilySenses,
) -> WilyStatus {
    guard(|| Ok(enter(world)?.core.set_senses(agent.get()?, optional_senses.or_none()?)?))
}

/// What the agent senses and remembers. Valid until the next wily_agent_get_perception on this world, or until it
/// is destroyed.
#[unsafe(no_mangle)]
pub extern "C" fn wily_agent_get_perception(
    world: Option<&mut WilyWorld>,
    agent: WilyAgent,
    out_perception: Option<&mut MaybeUninit<WilyPerception>>,
) -> WilyStatus {
    fetch(out_perception, || {
        let world = &mut *enter(world)?;
        let Some(senses) = world.core.perception(agent.get()?)? else { return Ok(WilyPerception::default()) };
        let arena = world.perception.emptied();
        let (targets, target_count) =
            arena.array(senses.targets().map(|target| describe_target(target, arena)));
        let (shapes, shape_count) = arena.array(senses.shapes().map(|shape| describe_shape(shape, arena)));
        let (obscured, obscured_count) = arena.array(senses.obscured().map(|entity| entity.0));
        Ok(WilyPerception {
            profile: arena.text(senses.profile()),
            targets,
            target_count,
            shapes,
            shape_count,
            obscured,
            obscured_count,
        })
    })
}

/// Makes an agent forget one target until it senses it anew. The keys that its senses bind follow at once.
#[unsafe(no_mangle)]
pub extern "C" fn wily_agent_forget(
    world: Option<&mut WilyWorld>,
    agent: WilyAgent,
    target: WilyEntity,
    optional_was_known: Option<&mut MaybeUninit<WilyBool>>,
) -> WilyStatus {
    report(optional_was_known, || Ok(enter(world)?.core.forget(agent.get()?, target)?.into()))
}

/// Replaces the points, such as players and cameras, from which a profile's `far` bands are measured. With none,
/// nobody is far.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wily_world_set_focus(
    world: Option<&mut WilyWorld>,
    points: *const WilyVec3,
    count: usize,
) -> WilyStatus {
    guard(|| {
        let world = &mut *enter(world)?;
        // SAFETY: the header requires an array of that length.
        let points = unsafe { array(points, count, "`points`") }?;
        world.focus.clear();
        world.focus.extend(points.iter().map(|&point| ai_core::Vec3::from(point)));
        Ok(world.core.set_focus(&world.focus)?)
    })
}
