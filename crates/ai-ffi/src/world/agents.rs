//! Agents: their lives, their brains and how often they think.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use super::WilyWorld;
use crate::boundary::{Buffer, WilyBool, WilyStatus, WilyText, array, enter, fetch, guard};
use crate::ids::{WilyAction, WilyAgent, WilyBrain, WilyEntity, WilyGroup, or_zero};

/// What the host has said of an agent.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct WilyAgentInfo {
    /// The entity that it was spawned for.
    entity: WilyEntity,
    /// The brain that it is running, which during an override is the override.
    brain: WilyBrain,
    /// Zero if it is in none.
    group: WilyGroup,
    /// In seconds.
    think_interval: f64,
    is_paused: WilyBool,
    /// Whether it has a brain set aside.
    is_overridden: WilyBool,
}

/// Adds an agent for one of the host's entities, which can have only one. It first thinks in the next step or
/// settle. `name` is for the debugger and the log, and may be empty.
#[unsafe(no_mangle)]
pub extern "C" fn wily_agent_spawn(
    world: Option<&mut WilyWorld>,
    brain: WilyBrain,
    entity: WilyEntity,
    name: WilyText,
    out_agent: Option<&mut MaybeUninit<WilyAgent>>,
) -> WilyStatus {
    fetch(out_agent, || {
        let world = &mut enter(world)?.core;
        let agent = match name.get("`name`")? {
            "" => world.spawn(brain.get()?, entity),
            name => world.spawn_named(brain.get()?, entity, name),
        };
        Ok(agent?.into())
    })
}

/// Removes an agent. Each action that it was running gets a Stop.
#[unsafe(no_mangle)]
pub extern "C" fn wily_agent_despawn(world: Option<&mut WilyWorld>, agent: WilyAgent) -> WilyStatus {
    guard(|| Ok(enter(world)?.core.despawn(agent.get()?)?))
}

/// Whether the agent is in the world. This is the one call for which a stale agent is no error.
#[unsafe(no_mangle)]
pub extern "C" fn wily_world_contains(
    world: Option<&WilyWorld>,
    agent: WilyAgent,
    out_exists: Option<&mut MaybeUninit<WilyBool>>,
) -> WilyStatus {
    fetch(out_exists, || Ok(enter(world)?.core.contains(agent.get()?).into()))
}

/// Copies out every agent, by index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wily_world_copy_agents(
    world: Option<&WilyWorld>,
    buffer: *mut WilyAgent,
    capacity: usize,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> WilyStatus {
    guard(|| {
        // SAFETY: the header requires a buffer of that capacity.
        let buffer = unsafe { Buffer::new(buffer, capacity, out_count) }?;
        let world = enter(world)?;
        buffer.fill(|| world.core.agents())
    })
}

/// Its entity, brain, group and rate.
#[unsafe(no_mangle)]
pub extern "C" fn wily_agent_get_info(
    world: Option<&WilyWorld>,
    agent: WilyAgent,
    out_info: Option<&mut MaybeUninit<WilyAgentInfo>>,
) -> WilyStatus {
    fetch(out_info, || {
        let (world, agent) = (&enter(world)?.core, agent.get()?);
        Ok(WilyAgentInfo {
            entity: world.entity(agent)?.0,
            brain: world.brain(agent)?.into(),
            group: or_zero(world.group(agent)?),
            think_interval: world.think_interval(agent)?,
            is_paused: world.is_paused(agent)?.into(),
            is_overridden: world.is_overridden(agent)?.into(),
        })
    })
}

/// Copies out the name that it was spawned with.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wily_agent_copy_name(
    world: Option<&WilyWorld>,
    agent: WilyAgent,
    buffer: *mut c_char,
    capacity: usize,
    out_length: Option<&mut MaybeUninit<usize>>,
) -> WilyStatus {
    guard(|| {
        // SAFETY: the header requires a buffer of that capacity.
        let buffer = unsafe { Buffer::new(buffer, capacity, out_length) }?;
        buffer.fill_text(|| Ok(enter(world)?.core.name(agent.get()?)?.unwrap_or_default().to_owned()))
    })
}

/// Stops what the agent is doing, an override included, and starts it afresh on another brain. It keeps its keys.
#[unsafe(no_mangle)]
pub extern "C" fn wily_agent_set_brain(
    world: Option<&mut WilyWorld>,
    agent: WilyAgent,
    brain: WilyBrain,
) -> WilyStatus {
    guard(|| Ok(enter(world)?.core.set_brain(agent.get()?, brain.get()?)?))
}

/// Sets the agent's brain aside and runs another, as for a cut-scene. Its running actions are stopped.
#[unsafe(no_mangle)]
pub extern "C" fn wily_agent_override_brain(
    world: Option<&mut WilyWorld>,
    agent: WilyAgent,
    brain: WilyBrain,
) -> WilyStatus {
    guard(|| Ok(enter(world)?.core.override_brain(agent.get()?, brain.get()?)?))
}

/// Stops the override, if there is one, and goes on with the brain that it set aside.
#[unsafe(no_mangle)]
pub extern "C" fn wily_agent_end_override(world: Option<&mut WilyWorld>, agent: WilyAgent) -> WilyStatus {
    guard(|| Ok(enter(world)?.core.end_override(agent.get()?)?))
}

/// While an agent is paused it does not think and its timers stand still. Its actions are not stopped.
#[unsafe(no_mangle)]
pub extern "C" fn wily_agent_set_paused(
    world: Option<&mut WilyWorld>,
    agent: WilyAgent,
    paused: WilyBool,
) -> WilyStatus {
    guard(|| Ok(enter(world)?.core.set_paused(agent.get()?, paused.get("`paused`")?)?))
}

/// Lets the agent think at most once in that many seconds. Zero, the default, is whenever it has cause to.
#[unsafe(no_mangle)]
pub extern "C" fn wily_agent_set_think_interval(
    world: Option<&mut WilyWorld>,
    agent: WilyAgent,
    seconds: f64,
) -> WilyStatus {
    guard(|| Ok(enter(world)?.core.set_think_interval(agent.get()?, seconds)?))
}

/// A disabled action is not ready, plans go round it, and if it is running it is stopped in the next step.
#[unsafe(no_mangle)]
pub extern "C" fn wily_agent_set_action_enabled(
    world: Option<&mut WilyWorld>,
    agent: WilyAgent,
    action: WilyAction,
    enabled: WilyBool,
) -> WilyStatus {
    guard(|| {
        Ok(enter(world)?.core.set_action_enabled(agent.get()?, action.get()?, enabled.get("`enabled`")?)?)
    })
}

/// Whether the agent may do the action.
#[unsafe(no_mangle)]
pub extern "C" fn wily_agent_is_action_enabled(
    world: Option<&WilyWorld>,
    agent: WilyAgent,
    action: WilyAction,
    out_enabled: Option<&mut MaybeUninit<WilyBool>>,
) -> WilyStatus {
    fetch(out_enabled, || Ok(enter(world)?.core.is_action_enabled(agent.get()?, action.get()?)?.into()))
}

/// Hands the agent a plan of the host's own: the names of some of a domain's actions, for one of its goals.
/// Needs are tested before each step, and if the plan breaks the agent plans for itself.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wily_agent_give_plan(
    world: Option<&mut WilyWorld>,
    agent: WilyAgent,
    domain: WilyBrain,
    goal: WilyText,
    steps: *const WilyText,
    count: usize,
) -> WilyStatus {
    guard(|| {
        // SAFETY: the header requires an array of that length.
        let steps = WilyText::get_all(unsafe { array(steps, count, "`steps`") }?, "a step")?;
        Ok(enter(world)?.core.give_plan(agent.get()?, domain.get()?, goal.get("`goal`")?, &steps)?)
    })
}
