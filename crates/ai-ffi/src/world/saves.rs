//! Saves, the state hash and hot reload.

use std::collections::BTreeMap;
use std::mem::MaybeUninit;

use ai_core::{EntityId, Losses, Restored, World};

use super::WilyWorld;
use super::commands::{WilyCommand, WilyRunningAction};
use super::queries::{WilyKeyQuery, WilyQuestions};
use crate::boundary::{
    Arena, Error, Result, WILY_ERROR_INVALID_ARGUMENT, WilyBytes, WilyStatus, WilyText, array, create, enter,
    fetch,
};
use crate::ids::{WilyAgent, WilyEntity, WilyTicket};
use crate::library::WilyLibrary;

/// The id that an entity of a save has in this process.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WilyEntityMapping {
    saved: WilyEntity,
    current: WilyEntity,
}

/// A running action whose node is gone or has changed.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WilyLostAction {
    agent: WilyAgent,
    /// That of its Start.
    ticket: WilyTicket,
    /// Its name, which the library may no longer have.
    action: WilyText,
}

/// An agent that was despawned because its brain is gone.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WilyLostAgent {
    /// The id that it had.
    agent: WilyAgent,
    /// The host may spawn another agent for it.
    entity: WilyEntity,
    /// The name of the brain.
    brain: WilyText,
}

/// What did not survive a change of library.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct WilyLosses {
    /// The keys that are gone, and those that have lost a value to a change of type, scope, values or fields.
    keys: *const WilyText,
    key_count: usize,
    /// After a reload each has a Stop among the commands. After a restore it is not resumed.
    actions: *const WilyLostAction,
    action_count: usize,
    agents: *const WilyLostAgent,
    agent_count: usize,
}

/// What the host must do to fall in with a restored world, in the order of these fields.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct WilyRestored {
    /// The Stop of each action of the world that was replaced. Acknowledge none: the restored world may use the
    /// same tickets.
    stops: *const WilyCommand,
    stop_count: usize,
    /// The actions that were running. They get no new Start, and their tickets are valid.
    resume: *const WilyRunningAction,
    resume_count: usize,
    /// The queries that the host had taken and not answered. Answer them, or let them expire. The same goes for
    /// those of wily_world_get_restored_questions.
    queries: *const WilyKeyQuery,
    query_count: usize,
    /// What the save held and the library has no place for.
    losses: WilyLosses,
}

fn describe_losses(losses: &Losses, arena: &Arena) -> WilyLosses {
    let (keys, key_count) = arena.texts(&losses.keys);
    let (actions, action_count) = arena.array(losses.actions.iter().map(|lost| WilyLostAction {
        agent: lost.agent.into(),
        ticket: lost.ticket.into(),
        action: arena.text(&lost.action),
    }));
    let (agents, agent_count) = arena.array(losses.agents.iter().map(|lost| WilyLostAgent {
        agent: lost.agent.into(),
        entity: lost.entity.0,
        brain: arena.text(&lost.brain),
    }));
    WilyLosses { keys, key_count, actions, action_count, agents, agent_count }
}

/// Replaces the world's last report.
pub(super) fn report_restored(world: &mut WilyWorld, restored: &Restored) -> WilyRestored {
    let arena = world.changeover.emptied();
    world.restored_questions = WilyQuestions::new(&restored.questions, arena);
    let (stops, stop_count) = arena.array(restored.stops.iter().map(|stop| WilyCommand::new(stop, 0)));
    let (resume, resume_count) = arena
        .array(restored.resume.iter().map(|(agent, running)| WilyRunningAction::new(*agent, running, arena)));
    let (queries, query_count) = arena.array(restored.queries.iter().map(WilyKeyQuery::from));
    WilyRestored {
        stops,
        stop_count,
        resume,
        resume_count,
        queries,
        query_count,
        losses: describe_losses(&restored.losses, arena),
    }
}

fn new_ids(mappings: &[WilyEntityMapping]) -> Result<BTreeMap<WilyEntity, WilyEntity>> {
    let mut ids = BTreeMap::new();
    for &WilyEntityMapping { saved, current } in mappings {
        if ids.insert(saved, current).is_some_and(|earlier| earlier != current) {
            return Err(Error::new(
                WILY_ERROR_INVALID_ARGUMENT,
                format_args!("entity {saved} is mapped to two ids"),
            ));
        }
    }
    Ok(ids)
}

/// The whole world as bytes, at any moment between two calls. They include its assets, without the comments.
/// Valid until the next wily_world_save on this world, or until it is destroyed.
#[unsafe(no_mangle)]
pub extern "C" fn wily_world_save(
    world: Option<&mut WilyWorld>,
    out_save: Option<&mut MaybeUninit<WilyBytes>>,
) -> WilyStatus {
    fetch(out_save, || {
        let world = &mut *enter(world)?;
        world.save = world.core.save();
        Ok(WilyBytes::of(&world.save))
    })
}

/// A digest of all that bears on later decisions, which is the same on every platform and however the assets are
/// spelled.
#[unsafe(no_mangle)]
pub extern "C" fn wily_world_get_state_hash(
    world: Option<&WilyWorld>,
    out_hash: Option<&mut MaybeUninit<u64>>,
) -> WilyStatus {
    fetch(out_hash, || Ok(enter(world)?.core.state_hash()))
}

/// Replaces the world's state with a save's. It keeps its library, its budget and its debugger. An entity that is
/// not among `mappings` keeps its id. A damaged save gives WILY_ERROR_INVALID_DATA. If the library has been edited
/// since, the result is that of a reload at the moment of the save.
/// Valid until the next restore or reload of this world, or until it is destroyed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wily_world_restore(
    world: Option<&mut WilyWorld>,
    bytes: *const u8,
    byte_count: usize,
    mappings: *const WilyEntityMapping,
    mapping_count: usize,
    out_restored: Option<&mut MaybeUninit<WilyRestored>>,
) -> WilyStatus {
    fetch(out_restored, || {
        // SAFETY: the header requires arrays of those lengths.
        let (save, mappings) =
            unsafe { (array(bytes, byte_count, "`bytes`")?, array(mappings, mapping_count, "`mappings`")?) };
        let (world, ids) = (&mut *enter(world)?, new_ids(mappings)?);
        let restored = if ids.is_empty() {
            world.core.restore(save)?
        } else {
            world.core.restore_remapped(save, |saved| ids.get(&saved.0).map_or(saved, |&id| EntityId(id)))?
        };
        Ok(report_restored(world, &restored))
    })
}

/// Makes a world from a save, with the settings that it had. `optional_restored` is as for wily_world_restore.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wily_world_create_from_save(
    library: Option<&WilyLibrary>,
    bytes: *const u8,
    byte_count: usize,
    out_world: Option<&mut MaybeUninit<*mut WilyWorld>>,
    optional_restored: Option<&mut MaybeUninit<WilyRestored>>,
) -> WilyStatus {
    let report = optional_restored.map(|out| out.write(WilyRestored::default()));
    create(out_world, || {
        // SAFETY: the header requires an array of that length.
        let save = unsafe { array(bytes, byte_count, "`bytes`") }?;
        let (core, restored) = World::from_save(enter(library)?.core.clone(), save)?;
        let mut world = WilyWorld::new(core);
        let described = report_restored(&mut world, &restored);
        if let Some(report) = report {
            *report = described;
        }
        Ok(world)
    })
}

/// The questions that the host had taken and not answered, in the save that the world was last restored or made from.
/// After a reload there are none. They are valid for as long as the WilyRestored.
#[unsafe(no_mangle)]
pub extern "C" fn wily_world_get_restored_questions(
    world: Option<&WilyWorld>,
    out_questions: Option<&mut MaybeUninit<WilyQuestions>>,
) -> WilyStatus {
    fetch(out_questions, || Ok(enter(world)?.restored_questions))
}

/// Swaps the library under the running agents. Keys survive by name and type, and running nodes by their path.
/// The host's ids keep their meaning, and so do enum values and the places of list fields and of parameters. Look up
/// new names in wily_world_get_library and not in `library`.
/// Valid until the next restore or reload of this world, or until it is destroyed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wily_world_reload(
    world: *mut WilyWorld,
    library: *const WilyLibrary,
    out_losses: Option<&mut MaybeUninit<WilyLosses>>,
) -> WilyStatus {
    fetch(out_losses, || {
        // SAFETY: the header requires live owners. The library may be a part of the world, so it is read first.
        let library = enter(unsafe { library.as_ref() })?.core.clone();
        // SAFETY: likewise.
        let world = &mut *enter(unsafe { world.as_mut() })?;
        let losses = world.core.reload(&library)?;
        world.library = WilyLibrary::new(world.core.library().clone());
        world.restored_questions = WilyQuestions::default();
        Ok(describe_losses(&losses, world.changeover.emptied()))
    })
}
