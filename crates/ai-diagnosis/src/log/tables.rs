//! The payloads of names and roster chunks, in bincode.
//!
//! Lists are read an element at a time, so a forged count runs out of bytes before it costs memory. A chunk
//! of zeros unpacks from next to nothing, so names are counted too, and agents must be in order of slot.

use bincode::config::standard;
use bincode::{BorrowDecode, Encode};

use crate::{Activity, AgentRef, BrainNames, Identity, Names, Roster, RosterEntry, RunningAction};

/// More than the actions, brains, nodes and goals of any library.
const MAX_NAMES: u64 = 1 << 22;

/// Stands for the action of an `until`.
const NO_ACTION: u32 = u32::MAX;

/// Followed by `running` pairs of a node and an action.
#[derive(Encode, BorrowDecode)]
struct StoredAgent<'a> {
    slot: u32,
    generation: u32,
    brain: u32,
    entity: u64,
    name: Option<&'a str>,
    activity: u8,
    held: bool,
    paused: bool,
    running: u64,
}

fn put(bytes: &mut Vec<u8>, value: impl Encode) {
    let written = bincode::encode_into_std_write(value, bytes, standard());
    debug_assert!(written.is_ok(), "writing to memory cannot fail");
}

fn take<'a, T: BorrowDecode<'a, ()>>(bytes: &mut &'a [u8]) -> Option<T> {
    let (value, used) = bincode::borrow_decode_from_slice(bytes, standard()).ok()?;
    *bytes = bytes.get(used..)?;
    Some(value)
}

/// The length of a list, which is taken from the `room` that is left for names.
fn take_count(bytes: &mut &[u8], room: &mut u64) -> Option<u64> {
    let count = take(bytes)?;
    *room = room.checked_sub(count)?;
    Some(count)
}

fn take_strings(bytes: &mut &[u8], room: &mut u64) -> Option<Vec<String>> {
    (0..take_count(bytes, room)?).map(|_| take::<&str>(bytes).map(String::from)).collect()
}

pub(super) fn encode_names(names: &Names) -> Vec<u8> {
    let mut bytes = Vec::new();
    put(&mut bytes, (&names.actions, names.brains.len() as u64));
    names.brains.iter().for_each(|brain| put(&mut bytes, (&brain.name, &brain.nodes)));
    put(&mut bytes, &names.keys);
    names.brains.iter().for_each(|brain| put(&mut bytes, &brain.steps));
    bytes
}

pub(super) fn decode_names(mut bytes: &[u8]) -> Option<Names> {
    let (bytes, room) = (&mut bytes, &mut { MAX_NAMES });
    let actions = take_strings(bytes, room)?;
    let mut brains: Vec<_> = (0..take_count(bytes, room)?)
        .map(|_| Some(BrainNames::new(take::<&str>(bytes)?.into(), take_strings(bytes, room)?)))
        .collect::<Option<_>>()?;
    // Format 1 ends here.
    if bytes.is_empty() {
        return Some(Names::new(actions, brains));
    }
    let (keys, room) = (take_strings(bytes, room)?, &mut { MAX_NAMES });
    for brain in &mut brains {
        let count = take_count(bytes, room)?;
        let steps =
            (0..count).map(|_| take::<(_, &str)>(bytes).map(|(earlier, text)| (earlier, text.into())));
        brain.steps = steps.collect::<Option<_>>()?;
    }
    bytes.is_empty().then_some(Names { actions, brains, keys })
}

/// A roster being gathered for its chunk, already encoded.
#[derive(Clone, Debug, Default)]
pub struct RosterBatch(pub(super) Vec<u8>);

impl RosterBatch {
    /// Adds an agent, whose slot must be above those before it.
    pub fn push(&mut self, entry: &RosterEntry) {
        let stored = StoredAgent {
            slot: entry.agent.slot,
            generation: entry.agent.generation,
            brain: entry.identity.brain,
            entity: entry.identity.entity,
            name: entry.identity.name.as_deref(),
            activity: entry.activity as u8,
            held: entry.held,
            paused: entry.paused,
            running: (entry.running.len() + entry.waiting.len()) as u64,
        };
        put(&mut self.0, stored);
        entry.running.iter().for_each(|run| put(&mut self.0, (run.node, run.action)));
        entry.waiting.iter().for_each(|node| put(&mut self.0, (node, NO_ACTION)));
    }

    /// Empties it.
    pub fn clear(&mut self) {
        self.0.clear();
    }
}

pub(super) fn decode_roster(mut bytes: &[u8]) -> Option<Roster> {
    let mut entries: Vec<RosterEntry> = Vec::new();
    while !bytes.is_empty() {
        let StoredAgent { slot, generation, brain, entity, name, activity, held, paused, running } =
            take::<StoredAgent>(&mut bytes)
                .filter(|agent| agent.running <= RosterEntry::MAX_RUNNING as u64)
                .filter(|agent| entries.last().is_none_or(|last| last.agent.slot < agent.slot))?;
        let runs =
            (0..running).map(|_| take(&mut bytes).map(|(node, action)| RunningAction { node, action }));
        let mut running: Vec<_> = runs.collect::<Option<_>>()?;
        entries.push(RosterEntry {
            agent: AgentRef { slot, generation },
            identity: Identity { brain, entity, name: name.map(String::from) },
            activity: Activity::from_code(activity)?,
            held,
            paused,
            waiting: running.extract_if(.., |run| run.action == NO_ACTION).map(|run| run.node).collect(),
            running,
        });
    }
    Some(entries.into_iter().collect())
}
