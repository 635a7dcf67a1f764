//! The payloads of the chunks that serve replay, in bincode. docs/log-format.md describes them.

use ai_core::internal::{EntityNames, Handles, LastWrite, Level, Provenance, Scenery};
use ai_core::{AgentId, BEHAVIOUR_VERSION, EntityId, GroupId, KeyId, Library, Source, ValueType, Vec3};
use bincode::config::standard;
use bincode::{BorrowDecode, Encode};

use super::translate::Clock;

/// A type is stored as its place here.
const VALUE_TYPES: [ValueType; 8] = [
    ValueType::Bool,
    ValueType::Int,
    ValueType::Float,
    ValueType::Enum,
    ValueType::Entity,
    ValueType::Vec3,
    ValueType::Trigger,
    ValueType::List,
];

/// A chunk of zeros unpacks from next to nothing, and would be a hundred million empty files.
const LONGEST_LIST: u64 = 1 << 20;

fn to_bytes(value: impl Encode) -> Vec<u8> {
    bincode::encode_to_vec(value, standard()).unwrap_or_default()
}

fn take<'a, T: BorrowDecode<'a, ()>>(bytes: &mut &'a [u8]) -> Option<T> {
    let (value, used) = bincode::borrow_decode_from_slice(bytes, standard()).ok()?;
    bytes.split_off(..used).map(|_| value)
}

/// An element at a time, so that a forged count runs out of bytes before it costs memory.
fn take_list<'a, Stored: BorrowDecode<'a, ()>, T>(
    bytes: &mut &'a [u8],
    convert: impl Fn(Stored) -> Option<T>,
) -> Option<Vec<T>> {
    (0..take_count(bytes)?).map(|_| convert(take(bytes)?)).collect()
}

fn take_count(bytes: &mut &[u8]) -> Option<u64> {
    take(bytes).filter(|count| *count <= LONGEST_LIST)
}

fn take_names(bytes: &mut &[u8]) -> Option<Vec<String>> {
    take_list(bytes, |name: &str| Some(name.into()))
}

/// What makes a library again, with the ids that it had.
pub(crate) struct Assets {
    pub sources: Vec<Source>,
    pub handles: Handles,
}

impl Assets {
    pub fn encode(library: &Library) -> Vec<u8> {
        let sources: Vec<_> = library.sources().iter().map(|source| (source.name(), source.text())).collect();
        let Handles { keys, actions, brains, teams, senses, members } = library.handles();
        let code = |kind| VALUE_TYPES.iter().take_while(|&&known| known != kind).count() as u8;
        let keys: Vec<_> = keys.into_iter().map(|(name, kind)| (name, code(kind))).collect();
        to_bytes((sources, keys, actions, brains, teams, senses, members))
    }

    pub fn decode(mut bytes: &[u8]) -> Option<Self> {
        let bytes = &mut bytes;
        let sources = take_list(bytes, |(name, text): (&str, &str)| Some(Source::new(name, text)))?;
        let keys = take_list(bytes, |(name, code): (&str, u8)| {
            Some((name.into(), *VALUE_TYPES.get(usize::from(code))?))
        })?;
        let (actions, brains) = (take_names(bytes)?, take_names(bytes)?);
        let (teams, senses) = (take_names(bytes)?, take_names(bytes)?);
        // Format 1 ends here.
        let owners = if bytes.is_empty() { 0 } else { take_count(bytes)? };
        let mut room = LONGEST_LIST as usize;
        let members = (0..owners)
            .map(|_| {
                let (owner, names) = (take::<&str>(bytes)?, take_names(bytes)?);
                room = room.checked_sub(names.len())?;
                Some((owner.into(), names))
            })
            .collect::<Option<_>>()?;
        Some(Self { sources, handles: Handles { keys, actions, brains, teams, senses, members } })
    }
}

#[derive(Encode, BorrowDecode)]
pub(crate) struct Keyframe<'a> {
    pub behaviour_version: u32,
    pub clock: Clock,
    /// Empty if it follows in pieces.
    pub save: &'a [u8],
}

impl<'a> Keyframe<'a> {
    pub fn encode(clock: Clock, save: &[u8], provenance: &Provenance, scenery: &Scenery) -> Vec<u8> {
        let Provenance { writes, open_sightlines } = provenance;
        let head = Keyframe { behaviour_version: BEHAVIOUR_VERSION, clock, save };
        let names = Vec::from_iter(scenery.names().iter().map(|(entity, name)| (entity.0, &**name)));
        if writes.len().max(open_sightlines.len()) as u64 > LONGEST_LIST {
            return to_bytes((head, names));
        }
        let id = |agent: AgentId| (agent.index() as u32, agent.generation());
        let writes = writes.iter().map(|(group, LastWrite { key, writer, micros })| {
            (group.map(|group| group.0), key.index() as u32, writer.map(id), *micros)
        });
        let lines = open_sightlines.iter().map(|&(agent, target, is_sure)| (id(agent), target.0, is_sure));
        to_bytes((head, names, Vec::from_iter(writes), Vec::from_iter(lines)))
    }

    pub fn decode(mut bytes: &'a [u8]) -> Option<Self> {
        take(&mut bytes)
    }

    /// With the entities' names and the provenance that follow it, except in format 1.
    pub fn decode_whole(mut bytes: &'a [u8]) -> Option<(Self, EntityNames, Option<Provenance>)> {
        let head = take(&mut bytes)?;
        let names =
            take_list(&mut bytes, |(entity, name): (u64, &str)| Some((EntityId(entity), name.into())));
        Some((head, names.into_iter().flatten().collect(), take_provenance(&mut bytes)))
    }
}

pub(crate) fn encode_level(level: &Level) -> Vec<u8> {
    let stored = |lines: &[[Vec3; 2]]| Vec::from_iter(lines.iter().map(|line| line.map(<[f32; 3]>::from)));
    to_bytes(Vec::from_iter(level.iter().map(|(part, lines)| (&**part, stored(lines)))))
}

pub(crate) fn decode_level(mut bytes: &[u8]) -> Option<Level> {
    let bytes = &mut bytes;
    let line = |ends: [[f32; 3]; 2]| Some(ends.map(Vec3::from));
    (0..take_count(bytes)?)
        .map(|_| Some((take::<&str>(bytes)?.into(), take_list(bytes, line)?.into())))
        .collect()
}

fn take_provenance(bytes: &mut &[u8]) -> Option<Provenance> {
    let id = |(index, generation): (u32, u32)| AgentId::from_parts(index as usize, generation);
    let writes = take_list(bytes, |(group, key, writer, micros): (Option<u32>, u32, Option<_>, u64)| {
        let writer = writer.map_or(Some(None), |writer| id(writer).map(Some))?;
        Some((group.map(GroupId), LastWrite { key: KeyId::from_index(key as usize), writer, micros }))
    })?;
    let open_sightlines =
        take_list(bytes, |(agent, target, is_sure)| Some((id(agent)?, EntityId(target), is_sure)))?;
    Some(Provenance { writes, open_sightlines })
}

/// A part of a keyframe's save.
#[derive(Encode, BorrowDecode)]
pub(crate) struct Piece<'a> {
    /// The keyframe's count of steps, and the state hash there.
    pub steps: u64,
    pub hash: u64,
    pub offset: u64,
    pub is_last: bool,
    pub bytes: &'a [u8],
}

impl<'a> Piece<'a> {
    pub fn encode_into(&self, payload: &mut Vec<u8>) {
        payload.clear();
        let written = bincode::encode_into_std_write(self, payload, standard());
        debug_assert!(written.is_ok(), "writing to memory cannot fail");
    }

    pub fn decode(mut bytes: &'a [u8]) -> Option<Self> {
        take(&mut bytes)
    }
}

/// Ends a chunk of inputs: with the state hash after them and a one, or with a zero.
pub(crate) fn seal_inputs(inputs: &mut Vec<u8>, hash: Option<u64>) {
    inputs.extend(hash.into_iter().flat_map(u64::to_le_bytes));
    inputs.push(hash.is_some().into());
}

pub(crate) fn unseal_inputs(payload: &[u8]) -> Option<(&[u8], Option<u64>)> {
    match payload.split_last()? {
        (0, inputs) => Some((inputs, None)),
        (1, rest) => rest.split_last_chunk().map(|(inputs, &hash)| (inputs, Some(u64::from_le_bytes(hash)))),
        _ => None,
    }
}
