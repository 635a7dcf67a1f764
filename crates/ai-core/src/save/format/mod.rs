//! What a save holds, and how it is encoded.
//!
//! These types *are* the format: fields are never reordered, variants are only appended, and a new field is
//! [`Added`] under a new [`VERSION`]. Keys, actions, cooldowns, brains and nodes are places in the save's own [`Catalog`].
//! `save/encoder.rs` writes the fields of [`Save`] and [`State`] one by one.

mod agent;
mod extended;

use std::collections::BTreeSet;

use bincode::config::{Config, standard};
use bincode::de::read::SliceReader;
use bincode::de::{Decoder, DecoderImpl};
use bincode::{Decode, Encode};

pub(super) use self::agent::*;
pub(super) use self::extended::*;
use super::SaveError;
use crate::model::RankedNames;
use crate::perception::SavedPerception;
use crate::planner::SearchEnd;
use crate::value::{Added, SaveVersion};

const MAGIC: [u8; 8] = *b"WILYSAVE";
const VERSION: u32 = 2;

/// The magic number, the version, and the body's checksum and length.
pub(super) const HEADER: usize = 24;

/// No byte of an honest body decodes to more memory than this, so a length that asks for more is forged.
const EXPANSION: usize = 256;
const DECODER_LIMIT: usize = usize::MAX / 2;

pub(super) type Point = [f32; 3];

#[derive(Debug, Encode, Decode)]
#[bincode(decode_context = "SaveVersion")]
pub(super) struct Save {
    /// The texts of the library, for opening the save under an edited one. A log, which has them anyway, leaves them out.
    pub assets: Added<Vec<String>>,
    pub catalog: Catalog,
    pub state: State,
    pub untaken: Untaken,
    pub traps: Traps,
    pub simd: bool,
    /// What the clock has yet to count of the `dt`s so far, in microseconds. A log holds only what it counted.
    pub time_remainder: Added<f64>,
}

/// The names of the library that the save was made under.
#[derive(Debug, Encode, Decode)]
#[bincode(decode_context = "SaveVersion")]
pub(super) struct Catalog {
    /// Of what the senses and the agents' brains mean. Without a `precedence` it is format 1's, of the texts.
    pub fingerprint: u64,
    /// `None` for one that a reload had removed.
    pub keys: Vec<Option<Key>>,
    pub actions: Vec<Action>,
    /// Each with its scope.
    pub cooldowns: Vec<(String, String)>,
    /// Each with its nodes in pre-order, if the save needs them.
    pub brains: Vec<(String, Vec<Node>)>,
    pub precedence: Added<Option<RankedNames>>,
}

#[derive(Debug, Encode, Decode)]
pub(super) struct Key {
    pub name: String,
    pub declared: Type,
    pub scope: String,
    pub default: Value,
}

#[derive(Debug, PartialEq, Encode, Decode)]
pub(super) struct Type {
    pub kind: String,
    /// An enum's values, or a list's fields. Here and among parameters, an empty name is a gap that a reload left.
    pub members: Vec<String>,
}

#[derive(Debug, PartialEq, Encode, Decode)]
pub(super) struct Action {
    pub name: String,
    pub parameters: Vec<(String, Type)>,
}

#[derive(Debug, Encode, Decode)]
#[bincode(decode_context = "SaveVersion")]
pub(super) struct Node {
    pub parent: Option<u32>,
    pub kind: String,
    /// The last step of its path.
    pub anchor: Option<u32>,
    pub label: String,
    pub ordinal: u32,
    /// The candidates of the nearest `for_each` on or around it are the indices of generated points.
    pub has_points: Added<bool>,
}

/// All that bears on later decisions. The state hash is of this alone.
#[derive(Debug, Encode, Decode)]
#[bincode(decode_context = "SaveVersion")]
pub(super) struct State {
    pub settings: Settings,
    pub world: Board,
    pub groups: Vec<(u32, Board)>,
    /// In order of slot, in the slots that are not vacant.
    pub agents: Vec<Agent>,
    /// The last is used first.
    pub vacancies: Vec<Vacancy>,
    pub queues: Queues,
    pub senses: Option<SavedPerception>,
    pub space: Added<Space>,
    /// Those on one thing are in the order taken.
    pub holds: Added<Vec<Hold>>,
}

/// With the clock.
#[derive(Debug, Encode, Decode)]
#[bincode(decode_context = "SaveVersion")]
pub(super) struct Settings {
    pub seed: u64,
    /// 0, 1 or 2.
    pub up_axis: u8,
    pub units_per_metre: f32,
    pub budget: Budget,
    pub steps: u64,
    pub time: u64,
}

/// Where positions and the ids of groups have got to.
#[derive(Debug, Default, Encode, Decode)]
pub(super) struct Space {
    /// The sum of the origin shifts.
    pub origin: [Number; 3],
    /// The least and the greatest id among the groups that were dropped for holding nothing.
    pub dropped_groups: Option<[u32; 2]>,
}

#[derive(Debug, Encode, Decode)]
pub(super) struct Budget {
    pub agents: u32,
    pub searches: u32,
    pub search_work: u64,
    pub work_per_search: u64,
    pub key_queries: u32,
    pub sight_queries: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
pub(super) enum Value {
    Unset,
    False,
    True,
    Int(i32),
    Float(f32),
    Enum(u32),
    Entity(u64),
    Vec3(Point),
    Trigger { is_seen: bool, has_fired: bool },
}

/// What the world, a group or an agent holds for itself.
#[derive(Debug, Default, Encode, Decode)]
#[bincode(decode_context = "SaveVersion")]
pub(super) struct Board {
    /// Those that differ from the catalog's defaults.
    pub keys: Vec<(u32, Value)>,
    pub lists: Vec<(u32, Vec<Candidate>)>,
    /// When each ends.
    pub cooldowns: Vec<(u32, u64)>,
}

#[derive(Debug, PartialEq, Encode, Decode)]
#[bincode(decode_context = "SaveVersion")]
pub(super) struct Candidate {
    pub entity: u64,
    pub position: Point,
    /// Without the zeros at the end.
    pub fields: Vec<f32>,
    /// The fields that are not among those, each after its number.
    pub details: Added<Vec<(u32, Spelled)>>,
}

#[derive(Debug, Encode, Decode)]
pub(super) struct Vacancy {
    pub slot: u32,
    pub generation: u32,
    pub serial: u32,
}

/// A search's input, in the planner's order. It is read only under a library of the same fingerprint.
#[derive(Debug, PartialEq, Encode, Decode)]
pub(super) struct Problem {
    pub goal: u32,
    pub state: Vec<Number>,
    pub costs: Vec<Number>,
    pub under_way: Option<(u32, Number)>,
}

/// An `f64` with its bytes reversed, so that a round one is short, and with only one NaN.
#[derive(Clone, Copy, Debug, Default, PartialEq, Encode, Decode)]
pub(super) struct Number(u64);

impl Number {
    pub(super) fn of(number: f64) -> Self {
        Self(Self::bits(number).swap_bytes())
    }

    #[inline(always)]
    pub(super) fn bits(number: f64) -> u64 {
        if number.is_nan() { 0x7FF8 << 48 } else { number.to_bits() }
    }

    pub(super) fn get(self) -> f64 {
        f64::from_bits(self.0.swap_bytes())
    }
}

/// Who waits for what, by slot, and what is left of this step's budget.
#[derive(Debug, Encode, Decode)]
#[bincode(decode_context = "SaveVersion")]
pub(super) struct Queues {
    pub turn: u32,
    pub planning_turns: [u32; 2],
    pub backlog: u32,
    pub untried_searches: Vec<u32>,
    pub long_searches: Vec<u32>,
    pub running_searches: Vec<Search>,
    pub search_work_left: u64,
    pub search_starts_left: u32,
    /// Each with its count.
    pub unsent_queries: Vec<(u32, u32)>,
    pub key_queries_left: u32,
    /// Those that wait for a tiny try, a small one and a full one.
    pub sifted_searches: Added<[Vec<u32>; 3]>,
}

#[derive(Debug, Encode, Decode)]
#[bincode(decode_context = "SaveVersion")]
pub(super) struct Search {
    pub slot: u32,
    pub serial: u32,
    pub spent: u64,
    pub limit: u64,
    /// Without these, it is known not to end within what it has spent. They only save time, and are not hashed.
    pub findings: Added<Option<Findings>>,
}

#[derive(Debug, Encode, Decode)]
pub(super) struct Findings {
    /// The search takes at least this much work; with an `end`, exactly this much.
    pub work: u64,
    /// With the plan, as places among its domain's actions, and its cost.
    pub end: Option<(SearchEnd, Vec<u32>, Number)>,
}

/// What had been issued, and not yet taken by the host.
#[derive(Debug, Encode, Decode)]
pub(super) struct Untaken {
    pub commands: Vec<Command>,
    /// Each a slot and a count.
    pub key_queries: Vec<(u32, u32)>,
    pub sight_queries: Vec<SightQuery>,
}

/// A slot and a generation.
pub(super) type AgentId = (u32, u32);

#[derive(Debug, Encode, Decode)]
pub(super) struct Command {
    pub agent: AgentId,
    pub ticket: u32,
    pub action: u32,
    pub order: Order,
}

#[derive(Debug, Encode, Decode)]
pub(super) enum Order {
    Start(Vec<Value>),
    Update(Vec<Value>),
    /// The reason's place in `StopReason::ALL`.
    Stop(u32),
}

#[derive(Debug, Encode, Decode)]
pub(super) struct SightQuery {
    pub serial: u64,
    pub agent: AgentId,
    pub viewer: u64,
    pub target: u64,
    pub from: Point,
    pub to: Point,
}

#[derive(Debug, Default, Encode, Decode)]
#[bincode(decode_context = "SaveVersion")]
pub(super) struct Traps {
    pub traps: Vec<Trap>,
    pub last_id: u32,
}

#[derive(Debug, Encode, Decode)]
#[bincode(decode_context = "SaveVersion")]
pub(super) struct Trap {
    pub id: u32,
    pub brain: u32,
    pub node: u32,
    pub agent: Option<AgentId>,
    pub condition: Option<String>,
    /// The number of its `Reach`.
    pub reach: Added<u8>,
}

fn config() -> impl Config {
    standard().with_limit::<DECODER_LIMIT>()
}

impl State {
    /// Those that an agent runs, or has set aside.
    pub(super) fn brains_in_use(&self) -> BTreeSet<u32> {
        let set_aside =
            self.agents.iter().filter_map(|agent| Some(&agent.rare.as_ref()?.suspended.as_ref()?.0));
        let mut in_use = BTreeSet::new();
        in_use.extend(self.agents.iter().map(|agent| &agent.brain).chain(set_aside).map(|brain| brain.brain));
        in_use
    }
}

impl Save {
    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = vec![0; HEADER];
        // These types cannot fail to encode, nor a `Vec` to take them.
        _ = bincode::encode_into_std_write(self, &mut bytes, config());
        let checksum = crc32fast::hash(&bytes[HEADER..]);
        seal(&mut bytes, checksum);
        bytes
    }

    pub(super) fn from_bytes(bytes: &[u8]) -> Result<Self, SaveError> {
        let (version, body) = checked_body(bytes)?;
        let mut decoder = DecoderImpl::new(SliceReader::new(body), config(), version);
        // The limit is a constant, so all of it but this body's share is used up first.
        let claimed = DECODER_LIMIT.saturating_sub(body.len().saturating_mul(EXPANSION));
        let save = decoder.claim_bytes_read(claimed).and_then(|()| Self::decode(&mut decoder));
        save.map_err(|_| SaveError::Damaged("it does not follow the format"))
    }
}

/// Fills in the header, for which the save has room.
pub(super) fn seal(save: &mut [u8], checksum: u32) {
    let (header, body) = save.split_at_mut(HEADER);
    header[..8].copy_from_slice(&MAGIC);
    header[8..12].copy_from_slice(&VERSION.to_le_bytes());
    header[12..16].copy_from_slice(&checksum.to_le_bytes());
    header[16..].copy_from_slice(&(body.len() as u64).to_le_bytes());
}

fn checked_body(bytes: &[u8]) -> Result<(SaveVersion, &[u8]), SaveError> {
    if !bytes.starts_with(&MAGIC) {
        return Err(SaveError::NotASave);
    }
    let (header, body) = bytes.split_at_checked(HEADER).ok_or(SaveError::Damaged("it is cut short"))?;
    let field = |bytes: &[u8]| bytes.iter().rev().fold(0, |number, byte| number << 8 | u64::from(*byte));
    let (version, checksum, length) =
        (field(&header[8..12]) as u32, field(&header[12..16]), field(&header[16..]));
    if version > VERSION {
        return Err(SaveError::Newer { version, supported: VERSION });
    }
    super::require(version > 0, "its version is zero")?;
    super::require(body.len() as u64 >= length, "it is cut short")?;
    super::require(body.len() as u64 == length, "other bytes follow its end")?;
    super::require(u64::from(crc32fast::hash(body)) == checksum, "its checksum does not match")?;
    Ok((SaveVersion(version), body))
}
