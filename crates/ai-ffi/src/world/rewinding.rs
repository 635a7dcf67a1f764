//! Checkpoints, and rewinding to them.

use std::mem::MaybeUninit;

use ai_core::{Checkpoint, WorldError};

use super::WilyWorld;
use super::saves::{WilyRestored, report_restored};
use crate::boundary::{Poison, WilyBytes, WilyStatus, create, destroy, enter, fetch, guard, owner};

/// A copy of a world in memory, to rewind to. It outlives that world, and serves any other with an equal library.
#[derive(Default)]
pub struct WilyCheckpoint {
    core: Checkpoint,
    save: Vec<u8>,
    poison: Poison,
}
owner!(WilyCheckpoint, "the checkpoint");

/// Makes an empty checkpoint, for wily_world_take_checkpoint to fill.
#[unsafe(no_mangle)]
pub extern "C" fn wily_checkpoint_create(
    out_checkpoint: Option<&mut MaybeUninit<*mut WilyCheckpoint>>,
) -> WilyStatus {
    create(out_checkpoint, || Ok(WilyCheckpoint::default()))
}

/// Frees a checkpoint.
#[unsafe(no_mangle)]
pub extern "C" fn wily_checkpoint_destroy(checkpoint: Option<Box<WilyCheckpoint>>) {
    destroy(checkpoint);
}

/// Copies the whole world into the checkpoint, in place of what that held, at any moment between two calls. Once the
/// world has stopped growing, this allocates nothing.
#[unsafe(no_mangle)]
pub extern "C" fn wily_world_take_checkpoint(
    world: Option<&mut WilyWorld>,
    checkpoint: Option<&mut WilyCheckpoint>,
) -> WilyStatus {
    guard(|| {
        enter(world)?.core.checkpoint(&mut enter(checkpoint)?.core);
        Ok(())
    })
}

/// Makes the world what it was at the checkpoint, with the budget and the untaken commands and queries that it had then.
/// It keeps its workers and its debugger. No Stop or Start is issued: the host puts its own actions back as they were.
/// A checkpoint that is empty, or was taken under another library, gives WILY_ERROR_REFUSED.
#[unsafe(no_mangle)]
pub extern "C" fn wily_world_rewind(
    world: Option<&mut WilyWorld>,
    checkpoint: Option<&WilyCheckpoint>,
) -> WilyStatus {
    guard(|| Ok(enter(world)?.core.rewind(&enter(checkpoint)?.core)?))
}

/// As wily_world_rewind, for a host that cannot put its actions back. It reports them as wily_world_restore does.
/// Valid until the next restore or reload of this world, or until it is destroyed.
#[unsafe(no_mangle)]
pub extern "C" fn wily_world_restore_checkpoint(
    world: Option<&mut WilyWorld>,
    checkpoint: Option<&WilyCheckpoint>,
    out_restored: Option<&mut MaybeUninit<WilyRestored>>,
) -> WilyStatus {
    fetch(out_restored, || {
        let world = &mut *enter(world)?;
        let restored = world.core.restore_checkpoint(&enter(checkpoint)?.core)?;
        Ok(report_restored(world, &restored))
    })
}

/// What wily_world_get_state_hash would have given. An empty checkpoint gives WILY_ERROR_REFUSED.
#[unsafe(no_mangle)]
pub extern "C" fn wily_checkpoint_get_state_hash(
    checkpoint: Option<&WilyCheckpoint>,
    out_hash: Option<&mut MaybeUninit<u64>>,
) -> WilyStatus {
    fetch(out_hash, || Ok(enter(checkpoint)?.core.state_hash().ok_or(WorldError::EmptyCheckpoint)?))
}

/// What wily_world_save would have given. Another thread may do this while the world goes on. An empty checkpoint gives
/// WILY_ERROR_REFUSED.
/// Valid until the next wily_checkpoint_save on this checkpoint, or until it is destroyed.
#[unsafe(no_mangle)]
pub extern "C" fn wily_checkpoint_save(
    checkpoint: Option<&mut WilyCheckpoint>,
    out_save: Option<&mut MaybeUninit<WilyBytes>>,
) -> WilyStatus {
    fetch(out_save, || {
        let checkpoint = &mut *enter(checkpoint)?;
        checkpoint.save = checkpoint.core.save().ok_or(WorldError::EmptyCheckpoint)?;
        Ok(WilyBytes::of(&checkpoint.save))
    })
}
