//! Failures in a row and nodes that are left out. Most agents have none at any moment, so they are
//! short lists in a pool rather than slots in every block.

use crate::brain::program::OpIndex;
use crate::value::{EntityId, Micros};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SetbackList(u32);

impl SetbackList {
    pub(crate) const EMPTY: Self = Self(u32::MAX);

    #[inline(always)]
    pub(crate) fn is_empty(self) -> bool {
        self == Self::EMPTY
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Setback {
    pub op: OpIndex,
    /// Under a `for_each`, each candidate has its own.
    pub candidate: Option<EntityId>,
    pub failures: u8,
    pub left_out_until: Micros,
    /// Until then, the option's other candidates come first.
    pub demoted_until: Micros,
}

#[derive(Clone, Debug)]
pub(crate) struct Setbacks {
    entries: Vec<(Setback, SetbackList)>,
    free: SetbackList,
}

crate::value::copy_fields!(Setbacks: entries, free);

impl Default for Setbacks {
    fn default() -> Self {
        Self { entries: Vec::new(), free: SetbackList::EMPTY }
    }
}

impl Setbacks {
    fn places(&self, list: SetbackList) -> impl Iterator<Item = usize> {
        let place = |list: SetbackList| (!list.is_empty()).then_some(list.0 as usize);
        std::iter::successors(place(list), move |index| place(self.entries[*index].1))
    }

    pub(crate) fn iter(&self, list: SetbackList) -> impl Iterator<Item = &Setback> {
        self.places(list).map(|index| &self.entries[index].0)
    }

    pub(crate) fn get(
        &self,
        list: SetbackList,
        op: OpIndex,
        candidate: Option<EntityId>,
    ) -> Option<&Setback> {
        self.iter(list).find(|setback| (setback.op, setback.candidate) == (op, candidate))
    }

    pub(crate) fn entry(
        &mut self,
        list: &mut SetbackList,
        op: OpIndex,
        candidate: Option<EntityId>,
    ) -> &mut Setback {
        let is_wanted =
            |index: &usize| (self.entries[*index].0.op, self.entries[*index].0.candidate) == (op, candidate);
        let found = self.places(*list).find(is_wanted);
        let index = found.unwrap_or_else(|| {
            let entry = (Setback { op, candidate, failures: 0, left_out_until: 0, demoted_until: 0 }, *list);
            if self.free.is_empty() {
                *list = SetbackList(self.entries.len() as u32);
                self.entries.push(entry);
            } else {
                *list = self.free;
                self.free = std::mem::replace(&mut self.entries[list.0 as usize], entry).1;
            }
            list.0 as usize
        });
        &mut self.entries[index].0
    }

    pub(crate) fn retain(&mut self, list: &mut SetbackList, mut keep: impl FnMut(&mut Setback) -> bool) {
        let (mut previous, mut current) = (SetbackList::EMPTY, *list);
        while let Some((setback, next)) = self.entries.get_mut(current.0 as usize) {
            let after = *next;
            if keep(setback) {
                previous = current;
            } else {
                *next = std::mem::replace(&mut self.free, current);
                *self.entries.get_mut(previous.0 as usize).map_or(&mut *list, |(_, next)| next) = after;
            }
            current = after;
        }
    }
}
