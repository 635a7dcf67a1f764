//! Inputs as bytes. Writes, results and poses have short encodings, relative to earlier inputs.

use std::collections::BTreeMap;

use glam::Vec3;

use super::motion::{PoseEncoder, Tracks};
use super::stored::Encoded;
use super::unpack_writes;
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
/// A pose, in format 1. After the tag come the entity's step, a bit for each of six numbers that changed, and each change.
const POSE: u8 = 0xf6;
/// Writes that changed nothing, in one tile. Then the key in a byte, the tile in two, and the members in eight.
const UNCHANGED: u8 = 0xf7;
/// As `UNCHANGED`, for a single member, whose place in the tile takes a byte.
const ONE_UNCHANGED: u8 = 0xf8;
/// Some poses, as bits.
const POSES: u8 = 0xf9;

/// The slot of the last write or result.
#[derive(Clone, Copy, Debug, Default)]
struct Baseline(u32);

impl Baseline {
    /// The way from the last slot to this one, if a byte can say it.
    #[inline(always)]
    fn step_to(&mut self, slot: u32) -> Option<u8> {
        u8::try_from(slot.wrapping_sub(std::mem::replace(&mut self.0, slot))).ok()
    }

    fn step_by(&mut self, step: u8) -> u32 {
        self.0 = self.0.wrapping_add(step.into());
        self.0
    }
}

/// Turns inputs into bytes, without loss. One [`InputDecoder`] must read all that one encoder wrote, in order.
#[derive(Clone, Debug, Default)]
pub struct InputEncoder {
    baseline: Baseline,
    poses: PoseEncoder,
}

/// Reads what an [`InputEncoder`] wrote.
#[derive(Clone, Debug, Default)]
pub struct InputDecoder {
    baseline: Baseline,
    tracks: Tracks,
    /// For format 1: the entity of the last pose, and each entity's last pose.
    entity: u64,
    poses: BTreeMap<EntityId, [u32; 6]>,
}

/// Bytes that no [`InputEncoder`] of this version wrote.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a recorded input is damaged, or of a kind that this build does not know")]
#[non_exhaustive]
pub struct UnreadableInput;

impl InputEncoder {
    /// Begins again, as for a new decoder. It keeps its memory.
    pub fn reset(&mut self) {
        self.baseline = Baseline::default();
        self.poses.clear();
    }

    /// Appends inputs to `bytes`, as far as the first step. Returns how many it took, and how many of them were poses.
    pub fn encode(&mut self, inputs: &[Input], bytes: &mut Vec<u8>) -> (usize, usize) {
        let (mut count, mut poses) = (0, 0);
        while let Some(input) = inputs.get(count) {
            if let Input::SetPose { .. } = input {
                bytes.push(POSES);
                let run = self.poses.encode(&inputs[count..], bytes);
                (count, poses) = (count + run, poses + run);
                continue;
            }
            self.encode_one(input, bytes);
            count += 1;
            if let Input::Step { .. } = input {
                break;
            }
        }
        (count, poses)
    }

    #[inline(always)]
    fn encode_one(&mut self, input: &Input, bytes: &mut Vec<u8>) {
        match *input {
            Input::Set { owner: Owner::Agent(agent), key, ref value } => {
                if let Some(step) = self.baseline.step_to(agent.slot)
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
                if let Some(step) = self.baseline.step_to(ticket.slot)
                    && ticket.count <= 0xffff
                {
                    let head = u16::from_le_bytes([FAILED + u8::from(outcome == Outcome::Success), step]);
                    return bytes.extend_from_slice(&(ticket.count << 16 | u32::from(head)).to_le_bytes());
                }
            }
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
    /// Hands `take` each input in `bytes`.
    pub fn decode(&mut self, mut bytes: &[u8], mut take: impl FnMut(Input)) -> Result<(), UnreadableInput> {
        while let Some((&tag, rest)) = bytes.split_first() {
            if tag == POSES {
                bytes = rest;
                self.tracks.decode(&mut bytes, &mut take).ok_or(UnreadableInput)?;
                continue;
            }
            match self.read(&mut bytes).ok_or(UnreadableInput)? {
                Input::PackedWrites { key, bytes } => {
                    unpack_writes(key, &bytes).ok_or(UnreadableInput)?.for_each(&mut take);
                }
                input => take(input),
            }
        }
        Ok(())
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
                let agent = AgentId { slot: self.baseline.step_by(step), count: count.into() };
                Input::Set { owner: agent.into(), key: KeyId(key.into()), value }
            }
            FAILED | SUCCEEDED => {
                let [tag, step, low, high] = take_array(bytes)?;
                let ticket = Ticket {
                    slot: self.baseline.step_by(step),
                    count: u16::from_le_bytes([low, high]).into(),
                };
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
                    self.baseline = Baseline(slot);
                }
                input
            }
        })
    }

    fn pose(&mut self, bytes: &mut &[u8]) -> Option<Input> {
        bytes.split_off_first()?;
        self.entity = self.entity.wrapping_add(u64::take(bytes)?);
        let (entity, [changed]) = (EntityId(self.entity), take_array(bytes)?);
        let pose = self.poses.entry(entity).or_default();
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
