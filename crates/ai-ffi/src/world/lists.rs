//! List keys, whole and one candidate at a time.

use std::mem::MaybeUninit;

use super::WilyWorld;
use crate::boundary::{Buffer, WilyBool, WilyStatus, enter, fetch, guard, report, required};
use crate::ids::{WilyEntity, WilyKey, WilyOwner};
use crate::value::{WilyCandidate, WilyValue, WilyVec3, candidate_list, value_list};

/// Replaces a list's candidates, and wakes the agents that are watching it if that is a change.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wily_key_set_list(
    world: Option<&mut WilyWorld>,
    owner: WilyOwner,
    key: WilyKey,
    candidates: *const WilyCandidate,
    count: usize,
) -> WilyStatus {
    guard(|| {
        let world = &mut *enter(world)?;
        // SAFETY: the header requires an array of that length.
        unsafe { candidate_list(candidates, count, &mut world.candidates) }?;
        Ok(world.core.set_list(owner.get()?, key.get()?, &world.candidates)?)
    })
}

/// As wily_key_set_list, for fields of any type. `values` has a row for each candidate, with a value for each of
/// WilyKeyInfo.fields, and takes the place of WilyCandidate.fields. An unset value is the field's starting value.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wily_key_set_list_with_fields(
    world: Option<&mut WilyWorld>,
    owner: WilyOwner,
    key: WilyKey,
    candidates: *const WilyCandidate,
    count: usize,
    values: *const WilyValue,
    value_count: usize,
) -> WilyStatus {
    guard(|| {
        let world = &mut *enter(world)?;
        // SAFETY: the header requires arrays of those lengths.
        unsafe {
            candidate_list(candidates, count, &mut world.candidates)?;
            value_list(values, value_count, &mut world.values)?;
        }
        Ok(world.core.set_list_with_fields(owner.get()?, key.get()?, &world.candidates, &world.values)?)
    })
}

/// Copies out a list's candidates.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wily_key_copy_list(
    world: Option<&WilyWorld>,
    owner: WilyOwner,
    key: WilyKey,
    buffer: *mut WilyCandidate,
    capacity: usize,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> WilyStatus {
    guard(|| {
        // SAFETY: the header requires a buffer of that capacity.
        let buffer = unsafe { Buffer::new(buffer, capacity, out_count) }?;
        let world = enter(world)?;
        let list = world.core.list(owner.get()?, key.get()?)?;
        buffer.fill(|| list.iter())
    })
}

/// Copies out the fields of a list's candidates, a row for each, as wily_key_set_list_with_fields takes them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wily_key_copy_list_fields(
    world: Option<&WilyWorld>,
    owner: WilyOwner,
    key: WilyKey,
    buffer: *mut WilyValue,
    capacity: usize,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> WilyStatus {
    guard(|| {
        // SAFETY: the header requires a buffer of that capacity.
        let buffer = unsafe { Buffer::new(buffer, capacity, out_count) }?;
        let values = enter(world)?.core.list_fields(owner.get()?, key.get()?)?;
        buffer.fill(|| values.iter().copied())
    })
}

/// Adds a candidate at the end of a list, or replaces the one with that entity where it stands. `values` are the first
/// of WilyKeyInfo.fields, and the rest have their starting values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wily_candidate_put(
    world: Option<&mut WilyWorld>,
    owner: WilyOwner,
    key: WilyKey,
    entity: WilyEntity,
    position: WilyVec3,
    values: *const WilyValue,
    value_count: usize,
) -> WilyStatus {
    guard(|| {
        let world = &mut *enter(world)?;
        // SAFETY: the header requires an array of that length.
        unsafe { value_list(values, value_count, &mut world.values) }?;
        Ok(world.core.put_candidate(owner.get()?, key.get()?, entity, position, &world.values)?)
    })
}

/// Changes the position of one candidate. An entity that is not in the list gives WILY_ERROR_INVALID_ID.
#[unsafe(no_mangle)]
pub extern "C" fn wily_candidate_move(
    world: Option<&mut WilyWorld>,
    owner: WilyOwner,
    key: WilyKey,
    entity: WilyEntity,
    position: WilyVec3,
) -> WilyStatus {
    guard(|| Ok(enter(world)?.core.move_candidate(owner.get()?, key.get()?, entity, position)?))
}

/// Changes one field of one candidate. `field` is its place in WilyKeyInfo.fields. An entity or a field that is not
/// in the list gives WILY_ERROR_INVALID_ID.
#[unsafe(no_mangle)]
pub extern "C" fn wily_candidate_set_field(
    world: Option<&mut WilyWorld>,
    owner: WilyOwner,
    key: WilyKey,
    entity: WilyEntity,
    field: u32,
    value: Option<&WilyValue>,
) -> WilyStatus {
    guard(|| {
        let (world, value) = (&mut enter(world)?.core, required(value, "`value`")?.get()?);
        Ok(world.set_candidate_field(owner.get()?, key.get()?, entity, field as usize, value)?)
    })
}

/// Reads what wily_candidate_set_field writes.
#[unsafe(no_mangle)]
pub extern "C" fn wily_candidate_get_field(
    world: Option<&WilyWorld>,
    owner: WilyOwner,
    key: WilyKey,
    entity: WilyEntity,
    field: u32,
    out_value: Option<&mut MaybeUninit<WilyValue>>,
) -> WilyStatus {
    fetch(out_value, || {
        Ok(enter(world)?.core.candidate_field(owner.get()?, key.get()?, entity, field as usize)?.into())
    })
}

/// Takes one candidate out of a list, whose others keep their order. One that is not there is no error:
/// `optional_was_there` then receives 0.
#[unsafe(no_mangle)]
pub extern "C" fn wily_candidate_remove(
    world: Option<&mut WilyWorld>,
    owner: WilyOwner,
    key: WilyKey,
    entity: WilyEntity,
    optional_was_there: Option<&mut MaybeUninit<WilyBool>>,
) -> WilyStatus {
    report(optional_was_there, || {
        Ok(enter(world)?.core.remove_candidate(owner.get()?, key.get()?, entity)?.into())
    })
}
