//! Holding agents at nodes.

use std::mem::MaybeUninit;

use crate::boundary::{WilyStatus, WilyText, enter, fetch, guard};
use crate::ids::{WilyAgent, WilyBreakpoint};
use crate::world::WilyWorld;

/// A breakpoint that is set.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WilyBreakpointInfo {
    id: WilyBreakpoint,
    /// Zero if it is for every agent.
    agent: WilyAgent,
    brain: WilyText,
    /// Its node's.
    path: WilyText,
    /// Empty if it has none.
    condition: WilyText,
    /// Its node's place in the brain's outline.
    node: u32,
    padding: u32,
}

/// An agent that a breakpoint holds.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WilyBreakpointHit {
    agent: WilyAgent,
    /// Its name, or else its id.
    name: WilyText,
    brain: WilyText,
    /// That of the node that it is about to enter.
    path: WilyText,
    /// That node's place in the brain's outline.
    node: u32,
    padding: u32,
}

/// A world's breakpoints, and whom they hold.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct WilyBreakpoints {
    /// Oldest first.
    items: *const WilyBreakpointInfo,
    count: usize,
    /// By index, and at most 1,000.
    hits: *const WilyBreakpointHit,
    hit_count: usize,
    /// How many agents are held in all.
    held: u64,
}

/// From now on, holds each agent of that brain that is about to enter the node or anything inside it. `node` is a
/// path, or a label that no other node has. `condition` is an expression over the agent's keys, or empty.
#[unsafe(no_mangle)]
pub extern "C" fn wily_breakpoint_set(
    world: Option<&mut WilyWorld>,
    brain: WilyText,
    node: WilyText,
    optional_agent: WilyAgent,
    condition: WilyText,
    out_breakpoint: Option<&mut MaybeUninit<WilyBreakpoint>>,
) -> WilyStatus {
    fetch(out_breakpoint, || {
        debug_only! {
            let mut breakpoint = ai_debug::Breakpoint::new(brain.get("`brain`")?, node.get("`node`")?);
            breakpoint.agent = optional_agent.or_none()?;
            breakpoint.condition = Some(condition.get("`condition`")?.to_owned()).filter(|text| !text.is_empty());
            Ok(breakpoint.set(&mut enter(world)?.core)?.into())
        }
    })
}

/// Takes a breakpoint away. The agents that it holds stay held.
#[unsafe(no_mangle)]
pub extern "C" fn wily_breakpoint_clear(
    world: Option<&mut WilyWorld>,
    breakpoint: WilyBreakpoint,
) -> WilyStatus {
    guard(|| debug_only! { full::clear(&mut enter(world)?.core, breakpoint.get()?) })
}

/// Lets a held agent enter its node in the next step, or with zero every held agent. The breakpoints stay.
#[unsafe(no_mangle)]
pub extern "C" fn wily_breakpoint_resume(
    world: Option<&mut WilyWorld>,
    optional_agent: WilyAgent,
) -> WilyStatus {
    guard(|| {
        debug_only! {
            use ai_debug::{DebugOrigin, LocalOrigin};
            Ok(LocalOrigin::with_control(&mut enter(world)?.core).resume(optional_agent.or_none()?)?)
        }
    })
}

/// The breakpoints, and whom they hold. Valid until the next wily_breakpoint_get_all on this world, or until it is destroyed.
#[unsafe(no_mangle)]
pub extern "C" fn wily_breakpoint_get_all(
    world: Option<&mut WilyWorld>,
    out_breakpoints: Option<&mut MaybeUninit<WilyBreakpoints>>,
) -> WilyStatus {
    fetch(out_breakpoints, || {
        debug_only! {
            let WilyWorld { core, tools, .. } = &mut *enter(world)?;
            Ok(full::describe(core, tools.breakpoints.emptied()))
        }
    })
}

#[cfg(feature = "debug")]
mod full {
    use ai_core::World;
    use ai_debug::{BreakpointId, Breakpoints};

    use super::{WilyBreakpointHit, WilyBreakpointInfo, WilyBreakpoints};
    use crate::boundary::{Arena, Error, Result, WILY_ERROR_INVALID_ID};
    use crate::ids::or_zero;

    pub(super) fn clear(world: &mut World, id: BreakpointId) -> Result {
        let unknown = || {
            Error::new(WILY_ERROR_INVALID_ID, format_args!("breakpoint {} is not set in this world", id.0))
        };
        id.clear(world).then_some(()).ok_or_else(unknown)
    }

    pub(super) fn describe(world: &World, arena: &Arena) -> WilyBreakpoints {
        let all = Breakpoints::of(world);
        let (items, count) = arena.array(all.set.iter().map(|set| WilyBreakpointInfo {
            id: set.id.into(),
            agent: or_zero(set.breakpoint.agent),
            brain: arena.text(&set.breakpoint.brain),
            path: arena.text(&set.breakpoint.node),
            condition: arena.text(set.breakpoint.condition.as_deref().unwrap_or_default()),
            node: set.node_id,
            padding: 0,
        }));
        let (hits, hit_count) = arena.array(all.hits.iter().map(|hit| WilyBreakpointHit {
            agent: hit.agent.into(),
            name: arena.text(&hit.name),
            brain: arena.text(&hit.brain),
            path: arena.text(&hit.node),
            node: hit.node_id,
            padding: 0,
        }));
        WilyBreakpoints { items, count, hits, hit_count, held: all.held }
    }
}
