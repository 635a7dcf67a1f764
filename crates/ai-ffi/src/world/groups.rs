//! Agents that share keys.

use std::mem::MaybeUninit;

use super::WilyWorld;
use crate::boundary::{Buffer, WilyStatus, enter, guard};
use crate::ids::{WilyAgent, WilyGroup};

/// Puts the agent in a group, which is created if it is new, and takes it out of any other. Zero is no group.
#[unsafe(no_mangle)]
pub extern "C" fn wily_agent_set_group(
    world: Option<&mut WilyWorld>,
    agent: WilyAgent,
    optional_group: WilyGroup,
) -> WilyStatus {
    guard(|| Ok(enter(world)?.core.set_group(agent.get()?, optional_group.or_none()?)?))
}

/// Copies out a group's members, by index. A group that was never used has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wily_group_copy_members(
    world: Option<&WilyWorld>,
    group: WilyGroup,
    buffer: *mut WilyAgent,
    capacity: usize,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> WilyStatus {
    guard(|| {
        // SAFETY: the header requires a buffer of that capacity.
        let buffer = unsafe { Buffer::new(buffer, capacity, out_count) }?;
        let (world, group) = (enter(world)?, group.get()?);
        buffer.fill(|| world.core.members(group))
    })
}

/// Takes every member out of the group and forgets its keys, which otherwise outlast them.
#[unsafe(no_mangle)]
pub extern "C" fn wily_group_remove(world: Option<&mut WilyWorld>, group: WilyGroup) -> WilyStatus {
    guard(|| Ok(enter(world)?.core.remove_group(group.get()?)?))
}
