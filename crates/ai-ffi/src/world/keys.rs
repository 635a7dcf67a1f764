//! Reading and writing keys.

use std::mem::MaybeUninit;

use ai_core::{AgentId, EntityId, KeyId, Value};

use super::WilyWorld;
use crate::boundary::{Result, WilyBool, WilyStatus, array, enter, fetch, guard, required};
use crate::ids::{WilyAgent, WilyEntity, WilyKey, WilyOwner};
use crate::value::{WilyValue, WilyVec3};

/// One write of wily_key_set_many.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WilyWrite {
    agent: WilyAgent,
    key: WilyKey,
    value: WilyValue,
}

#[inline]
fn set(
    world: Option<&mut WilyWorld>,
    owner: WilyOwner,
    key: WilyKey,
    value: impl FnOnce() -> Result<Value>,
) -> WilyStatus {
    guard(|| Ok(enter(world)?.core.set_value(owner.get()?, key.get()?, value()?)?))
}

/// Writes a key of any type but a list, and wakes the agents that are watching it if that is a change.
#[unsafe(no_mangle)]
pub extern "C" fn wily_key_set(
    world: Option<&mut WilyWorld>,
    owner: WilyOwner,
    key: WilyKey,
    value: Option<&WilyValue>,
) -> WilyStatus {
    set(world, owner, key, || required(value, "`value`")?.get())
}

/// Writes a bool key.
#[unsafe(no_mangle)]
pub extern "C" fn wily_key_set_bool(
    world: Option<&mut WilyWorld>,
    owner: WilyOwner,
    key: WilyKey,
    value: WilyBool,
) -> WilyStatus {
    set(world, owner, key, || value.get("`value`").map(Value::Bool))
}

/// Writes an int key, or a float key.
#[unsafe(no_mangle)]
pub extern "C" fn wily_key_set_int(
    world: Option<&mut WilyWorld>,
    owner: WilyOwner,
    key: WilyKey,
    value: i32,
) -> WilyStatus {
    set(world, owner, key, || Ok(Value::Int(value)))
}

/// Writes a float key. NaN and infinity are refused.
#[unsafe(no_mangle)]
pub extern "C" fn wily_key_set_float(
    world: Option<&mut WilyWorld>,
    owner: WilyOwner,
    key: WilyKey,
    value: f32,
) -> WilyStatus {
    set(world, owner, key, || Ok(Value::Float(value)))
}

/// Writes an enum key, with the index of one of its values.
#[unsafe(no_mangle)]
pub extern "C" fn wily_key_set_enum(
    world: Option<&mut WilyWorld>,
    owner: WilyOwner,
    key: WilyKey,
    index: u32,
) -> WilyStatus {
    set(world, owner, key, || Ok(Value::Enum(index)))
}

/// Writes an entity key.
#[unsafe(no_mangle)]
pub extern "C" fn wily_key_set_entity(
    world: Option<&mut WilyWorld>,
    owner: WilyOwner,
    key: WilyKey,
    value: WilyEntity,
) -> WilyStatus {
    set(world, owner, key, || Ok(Value::Entity(EntityId(value))))
}

/// Writes a vec3 key.
#[unsafe(no_mangle)]
pub extern "C" fn wily_key_set_vec3(
    world: Option<&mut WilyWorld>,
    owner: WilyOwner,
    key: WilyKey,
    value: WilyVec3,
) -> WilyStatus {
    set(world, owner, key, || Ok(Value::Vec3(value.into())))
}

/// Makes a key unset, or a list empty.
#[unsafe(no_mangle)]
pub extern "C" fn wily_key_clear(
    world: Option<&mut WilyWorld>,
    owner: WilyOwner,
    key: WilyKey,
) -> WilyStatus {
    set(world, owner, key, || Ok(Value::Unset))
}

/// Fires a trigger. Each agent in its scope whose brain reads it sees it true in its next think.
#[unsafe(no_mangle)]
pub extern "C" fn wily_key_fire(world: Option<&mut WilyWorld>, owner: WilyOwner, key: WilyKey) -> WilyStatus {
    guard(|| Ok(enter(world)?.core.fire(owner.get()?, key.get()?)?))
}

/// A key's value. Reading an asked key does not ask for it.
#[unsafe(no_mangle)]
pub extern "C" fn wily_key_get(
    world: Option<&WilyWorld>,
    owner: WilyOwner,
    key: WilyKey,
    out_value: Option<&mut MaybeUninit<WilyValue>>,
) -> WilyStatus {
    fetch(out_value, || Ok(enter(world)?.core.get_value(owner.get()?, key.get()?)?.into()))
}

/// Writes any keys of any agents, in order. If any write would be refused, none is made.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wily_key_set_many(
    world: Option<&mut WilyWorld>,
    writes: *const WilyWrite,
    count: usize,
) -> WilyStatus {
    guard(|| {
        // SAFETY: the header requires an array of that length.
        let writes = unsafe { array(writes, count, "`writes`") }?.iter();
        let decoded = writes.clone().map(|write| {
            let key = write.key.decode().unwrap_or(KeyId::from_index(usize::MAX));
            (write.agent, key, write.value.decode())
        });
        set_all(world, decoded, || {
            writes.clone().try_for_each(|write| write.key.get().and_then(|_| write.value.get()).map(drop))
        })
    })
}

/// Writes `values[i]` to one float key of `agents[i]`. If any write would be refused, none is made.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wily_key_set_floats(
    world: Option<&mut WilyWorld>,
    key: WilyKey,
    agents: *const WilyAgent,
    values: *const f32,
    count: usize,
) -> WilyStatus {
    // SAFETY: the header requires arrays of that length.
    unsafe { set_column(world, key, agents, values, count, |value| Ok(Value::Float(value))) }
}

/// As wily_key_set_floats, for an int key.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wily_key_set_ints(
    world: Option<&mut WilyWorld>,
    key: WilyKey,
    agents: *const WilyAgent,
    values: *const i32,
    count: usize,
) -> WilyStatus {
    // SAFETY: the header requires arrays of that length.
    unsafe { set_column(world, key, agents, values, count, |value| Ok(Value::Int(value))) }
}

/// As wily_key_set_floats, for a bool key.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wily_key_set_bools(
    world: Option<&mut WilyWorld>,
    key: WilyKey,
    agents: *const WilyAgent,
    values: *const WilyBool,
    count: usize,
) -> WilyStatus {
    // SAFETY: the header requires arrays of that length.
    unsafe { set_column(world, key, agents, values, count, |value| value.get("a bool").map(Value::Bool)) }
}

/// # Safety
/// As for [`array()`], of both arrays.
unsafe fn set_column<T: Copy>(
    world: Option<&mut WilyWorld>,
    key: WilyKey,
    agents: *const WilyAgent,
    values: *const T,
    count: usize,
    convert: impl Fn(T) -> Result<Value> + Copy,
) -> WilyStatus {
    guard(|| {
        // SAFETY: the caller's promise.
        let (agents, values) =
            unsafe { (array(agents, count, "`agents`")?, array(values, count, "`values`")?) };
        let key = key.get()?;
        let decoded = agents.iter().zip(values).map(|(&agent, &value)| (agent, key, convert(value).ok()));
        set_all(world, decoded, || values.iter().try_for_each(|&value| convert(value).map(drop)))
    })
}

/// The world tests every write before it makes any. So that the writes are not read yet again, what cannot be
/// decoded is passed on as something that the world refuses, and only then does `find_fault` look for the cause.
#[inline]
fn set_all(
    world: Option<&mut WilyWorld>,
    writes: impl Iterator<Item = (WilyAgent, KeyId, Option<Value>)> + Clone,
    find_fault: impl FnOnce() -> Result,
) -> Result {
    const NOBODY: AgentId = AgentId::from_parts(0, 0).unwrap();
    let decoded = writes.clone().map(|(agent, key, value)| {
        (agent.decode().unwrap_or(NOBODY), key, value.unwrap_or(Value::Float(f32::NAN)))
    });
    enter(world)?.core.set_values(decoded).or_else(|refusal| {
        writes.clone().try_for_each(|write| write.0.get().map(drop))?;
        find_fault()?;
        Err(refusal.into())
    })
}
