//! What an agent's block holds of a `for_each` variable.

use std::sync::Arc;

use super::{OpIndex, Slot, Stored};
use crate::value::{Candidate, KeyId};

#[derive(Clone, Debug)]
pub(crate) struct Variable {
    #[cfg_attr(not(feature = "debug"), expect(dead_code, reason = "only the debugger reads it"))]
    pub name: Arc<str>,
    pub list: KeyId,
    /// The outermost op of its option or GOAP action.
    pub op: OpIndex,
    pub entity: Slot<u64>,
    /// Where in the list that entity was last found.
    pub hint: Slot<u32>,
    /// Only for a node that may run on after its candidate has left the list.
    pub last_known: Option<LastKnown>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct LastKnown {
    /// Its option has `hold`. Otherwise something in it is uninterruptible.
    pub is_held: bool,
    pub standing: Slot<ListStanding>,
    pub candidate: Slot<Candidate>,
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
    /// Its candidate, if that is in the list.
    #[inline(always)]
    pub(crate) fn find<'l>(&self, list: &'l [Candidate], block: &[u8]) -> Option<&'l Candidate> {
        let (entity, hinted) = (self.entity.get(block), list.get(self.hint.get(block) as usize));
        hinted.into_iter().chain(list).find(|candidate| candidate.entity.0 == entity)
    }
}

impl LastKnown {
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
        let numbers = self.position.to_array().into_iter().chain(self.fields);
        numbers.zip(bytes[8..].chunks_exact_mut(4)).for_each(|(number, bytes)| number.to_bits().write(bytes));
    }
}
