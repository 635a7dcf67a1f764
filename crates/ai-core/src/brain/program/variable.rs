//! What an agent's block holds of a `for_each` variable.

use std::sync::Arc;

use super::{OpIndex, Slot, Slots, Stored};
use crate::model::{Candidates, ListView, Type};
use crate::value::{Candidate, EntityId, KeyId, Value};

#[derive(Clone, Debug)]
pub(crate) struct Variable {
    #[cfg_attr(not(feature = "debug"), expect(dead_code, reason = "only the debugger reads it"))]
    pub name: Arc<str>,
    pub source: Candidates,
    /// The outermost op of its option or GOAP action.
    pub op: OpIndex,
    pub entity: Slot<u64>,
    /// Where in the list that entity was last found.
    pub hint: Slot<u32>,
    /// Only for a node that may run on after its candidate has left the list.
    pub last_known: Option<LastKnown>,
    /// Only for generated points.
    pub pin: Option<Pin>,
    /// Whether some question is asked about each of its candidates.
    pub is_asked_about: bool,
}

/// The generated point that is running, which stays where it was chosen.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pin {
    pub index: Slot<u32>,
    /// Unset while none is running.
    pub position: Slot<Value>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct LastKnown {
    /// Its option has `hold`. Otherwise something in it is uninterruptible.
    pub is_held: bool,
    pub standing: Slot<ListStanding>,
    pub candidate: Slot<Candidate>,
    /// The first of a row.
    pub details: Slot<Value>,
}

/// Where the candidate stood when the agent last thought.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ListStanding {
    Gone,
    Listed,
    /// It has left the list, and its node goes on with it.
    Kept,
}

impl Variable {
    pub(crate) fn list(&self) -> Option<KeyId> {
        self.source.list()
    }

    /// Where its candidate is in the list.
    pub(crate) fn place_in(&self, list: ListView<'_>, block: &[u8]) -> Option<usize> {
        let (entity, hint) = (EntityId(self.entity.get(block)), self.hint.get(block) as usize);
        let is_hinted = list.candidates.get(hint).is_some_and(|candidate| candidate.entity == entity);
        if is_hinted { Some(hint) } else { list.place_of(entity) }
    }

    /// Its candidate, if that is in the list.
    #[inline(always)]
    pub(crate) fn find<'l>(&self, list: &'l [Candidate], block: &[u8]) -> Option<&'l Candidate> {
        let (entity, hinted) = (self.entity.get(block), list.get(self.hint.get(block) as usize));
        let is_it = |candidate: &&Candidate| candidate.entity.0 == entity;
        hinted.filter(is_it).or_else(|| list.iter().find(is_it))
    }
}

impl Pin {
    pub(crate) fn new(slots: &mut Slots) -> Self {
        let position = slots.unmarked(1);
        slots.positions.push((position, None));
        Self { index: slots.unmarked(1), position }
    }
}

impl LastKnown {
    pub(crate) fn new(is_held: bool, list: &Type, slots: &mut Slots) -> Self {
        let details: Slot<Value> = slots.unmarked(list.details().count());
        let positions =
            list.details().enumerate().filter(|(_, number)| !list.field_types[*number].is_direction);
        slots.positions.extend(positions.map(|(place, _)| (details.at(place), None)));
        Self { is_held, standing: slots.unmarked(1), candidate: slots.unmarked(1), details }
    }

    #[cold]
    pub(crate) fn get(self, block: &[u8]) -> Option<Candidate> {
        (self.standing.get(block) != ListStanding::Gone).then(|| self.candidate.get(block))
    }
}

impl Stored for ListStanding {
    const SIZE: usize = 1;

    fn read(bytes: &[u8]) -> Self {
        [Self::Gone, Self::Listed, Self::Kept].get(usize::from(bytes[0])).copied().unwrap_or(Self::Gone)
    }

    fn write(self, bytes: &mut [u8]) {
        bytes[0] = self as u8;
    }
}

impl Stored for Candidate {
    const SIZE: usize = 8 + 4 * (3 + Self::MAX_FIELDS);

    fn read(bytes: &[u8]) -> Self {
        let number = |place: usize| f32::from_bits(u32::read(&bytes[8 + 4 * place..]));
        let fields: [f32; Self::MAX_FIELDS] = std::array::from_fn(|field| number(3 + field));
        Self::new(u64::read(bytes), [0, 1, 2].map(number)).with_fields(fields)
    }

    fn write(self, bytes: &mut [u8]) {
        self.entity.0.write(bytes);
        let (position, fields) = bytes[8..Self::SIZE].as_chunks_mut().0.split_at_mut(3);
        position.copy_from_slice(&self.position.to_array().map(f32::to_le_bytes));
        fields.copy_from_slice(&self.fields.map(f32::to_le_bytes));
    }
}
