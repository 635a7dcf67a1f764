//! Inputs as bytes. Writes, results and poses have short encodings, relative to earlier inputs.

use std::collections::BTreeMap;

use glam::Vec3;

use super::stored::Encoded;
use crate::value::{AgentId, EntityId, KeyId, Ticket, Value};
use crate::world::{Input, Outcome, Owner};

/// A write. After the tag come the slot's step, the generation and the key, a byte each, and a number's four.
const SET_FALSE: u8 = 0xf0;
const SET_TRUE: u8 = 0xf1;
const SET_FLOAT: u8 = 0xf2;
const SET_INT: u8 = 0xf3;
/// A result. After the tag come the slot's step in a byte, and the ticket's count in two.
const FAILED: u8 = 0xf4;
const SUCCEEDED: u8 = 0xf5;
/// A pose. After the tag come the entity's step, a bit for each of six numbers that changed, and each change.
const POSE: u8 = 0xf6;
/// Writes that changed nothing, in one tile. Then the key in a byte, the tile in two, and the members in eight.
const UNCHANGED: u8 = 0xf7;
/// As `UNCHANGED`, for a single member, whose place in the tile takes a byte.
const ONE_UNCHANGED: u8 = 0xf8;

/// What the short encodings are relative to.
#[derive(Clone, Debug, Default)]
struct Baseline {
    slot: u32,
    entity: u64,
    poses: BTreeMap<EntityId, [u32; 6]>,
}

impl Baseline {
    /// The way from the last slot to this one, if a byte can say it.
    #[inline(always)]
    fn step_to(&mut self, slot: u32) -> Option<u8> {
        u8::try_from(slot.wrapping_sub(std::mem::replace(&mut self.slot, slot))).ok()
    }

    fn step_by(&mut self, step: u8) -> u32 {
        self.slot = self.slot.wrapping_add(step.into());
        self.slot
    }
}

/// Turns inputs into bytes, without loss. One [`InputDecoder`] must read all that one encoder wrote, in order.
#[derive(Clone, Debug, Default)]
pub struct InputEncoder(Baseline);

/// Reads what an [`InputEncoder`] wrote.
#[derive(Clone, Debug, Default)]
pub struct InputDecoder(Baseline);

/// Bytes that no [`InputEncoder`] of this version wrote.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a recorded input is damaged, or of a kind that this build does not know")]
#[non_exhaustive]
pub struct UnreadableInput;

impl InputEncoder {
    /// Appends one input to `bytes`.
    #[inline(always)]
    pub fn encode(&mut self, input: &Input, bytes: &mut Vec<u8>) {
        match *input {
            Input::Set { owner: Owner::Agent(agent), key, ref value } => {
                if let Some(step) = self.0.step_to(agent.slot)
                    && (agent.count | key.0) <= 0xff
                    && let Some((tag, bits, length)) = short_value(value)
                {
                    // A store of fixed size, cut back, takes no branch on the value's type.
                    let end = bytes.len() + length;
                    let head = u32::from_le_bytes([tag, step, agent.count as u8, key.0 as u8]);
                    bytes.extend_from_slice(&(u64::from(bits) << 32 | u64::from(head)).to_le_bytes());
                    return bytes.truncate(end);
                }
            }
            Input::Finish { ticket, outcome } => {
                if let Some(step) = self.0.step_to(ticket.slot)
                    && ticket.count <= 0xffff
                {
                    let head = u16::from_le_bytes([FAILED + u8::from(outcome == Outcome::Success), step]);
                    return bytes.extend_from_slice(&(ticket.count << 16 | u32::from(head)).to_le_bytes());
                }
            }
            Input::SetPose { entity, position, facing } => return self.pose(entity, position, facing, bytes),
            Input::UnchangedForAgents { key, first, members, tiles: 1 } => {
                if let (Ok(key), Ok(tile), 0) =
                    (u8::try_from(key.0), u16::try_from(first / u64::BITS), first % u64::BITS)
                {
                    return unchanged(key, tile, members, bytes);
                }
            }
            _ => {}
        }
        input.put(bytes);
    }

    fn pose(&mut self, entity: EntityId, position: Vec3, facing: Vec3, bytes: &mut Vec<u8>) {
        let pose = [position.x, position.y, position.z, facing.x, facing.y, facing.z].map(f32::to_bits);
        let before = self.0.poses.insert(entity, pose).unwrap_or_default();
        bytes.push(POSE);
        entity.0.wrapping_sub(std::mem::replace(&mut self.0.entity, entity.0)).put(bytes);
        let changed = (0..6).filter(|&place| pose[place] != before[place]);
        bytes.push(changed.clone().map(|place| 1 << place).sum());
        changed.for_each(|place| pose[place].wrapping_sub(before[place]).cast_signed().put(bytes));
    }
}

fn unchanged(key: u8, tile: u16, members: u64, bytes: &mut Vec<u8>) {
    let [low, high] = tile.to_le_bytes();
    if members.is_power_of_two() {
        bytes.extend_from_slice(&[ONE_UNCHANGED, key, low, high, members.trailing_zeros() as u8]);
    } else {
        bytes.extend_from_slice(&[UNCHANGED, key, low, high]);
        bytes.extend_from_slice(&members.to_le_bytes());
    }
}

#[inline(always)]
fn short_value(value: &Value) -> Option<(u8, u32, usize)> {
    match *value {
        Value::Bool(value) => Some((SET_FALSE + u8::from(value), 0, 4)),
        Value::Float(number) => Some((SET_FLOAT, number.to_bits(), 8)),
        Value::Int(number) => Some((SET_INT, number.cast_unsigned(), 8)),
        _ => None,
    }
}

impl InputDecoder {
    /// Takes one input from the front of `bytes`.
    pub fn decode(&mut self, bytes: &mut &[u8]) -> Result<Input, UnreadableInput> {
        self.read(bytes).ok_or(UnreadableInput)
    }

    fn read(&mut self, bytes: &mut &[u8]) -> Option<Input> {
        Some(match *bytes.first()? {
            SET_FALSE..=SET_INT => {
                let [tag, step, count, key] = take_array(bytes)?;
                let value = match tag {
                    SET_FLOAT => Value::Float(f32::from_le_bytes(take_array(bytes)?)),
                    SET_INT => Value::Int(i32::from_le_bytes(take_array(bytes)?)),
                    _ => Value::Bool(tag == SET_TRUE),
                };
                let agent = AgentId { slot: self.0.step_by(step), count: count.into() };
                Input::Set { owner: agent.into(), key: KeyId(key.into()), value }
            }
            FAILED | SUCCEEDED => {
                let [tag, step, low, high] = take_array(bytes)?;
                let ticket =
                    Ticket { slot: self.0.step_by(step), count: u16::from_le_bytes([low, high]).into() };
                let outcome = if tag == SUCCEEDED { Outcome::Success } else { Outcome::Failure };
                Input::Finish { ticket, outcome }
            }
            UNCHANGED | ONE_UNCHANGED => {
                let [tag, key, low, high] = take_array(bytes)?;
                let members = match tag {
                    UNCHANGED => u64::from_le_bytes(take_array(bytes)?),
                    _ => 1u64.checked_shl((*bytes.split_off_first()?).into())?,
                };
                let first = u32::from(u16::from_le_bytes([low, high])) * u64::BITS;
                Input::UnchangedForAgents { key: KeyId(key.into()), first, members, tiles: 1 }
            }
            POSE => self.pose(bytes)?,
            _ => {
                let input = Input::take(bytes)?;
                if let Input::Set { owner: Owner::Agent(AgentId { slot, .. }), .. }
                | Input::Finish { ticket: Ticket { slot, .. }, .. } = input
                {
                    self.0.slot = slot;
                }
                input
            }
        })
    }

    fn pose(&mut self, bytes: &mut &[u8]) -> Option<Input> {
        bytes.split_off_first()?;
        self.0.entity = self.0.entity.wrapping_add(u64::take(bytes)?);
        let (entity, [changed]) = (EntityId(self.0.entity), take_array(bytes)?);
        let pose = self.0.poses.entry(entity).or_default();
        for place in (0..6).filter(|place| changed >> place & 1 == 1) {
            pose[place] = pose[place].wrapping_add_signed(i32::take(bytes)?);
        }
        let [x, y, z, facing @ ..] = pose.map(f32::from_bits);
        Some(Input::SetPose { entity, position: Vec3::new(x, y, z), facing: facing.into() })
    }
}

fn take_array<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    bytes.split_off(..N)?.try_into().ok()
}
