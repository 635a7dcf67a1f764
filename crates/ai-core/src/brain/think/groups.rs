//! The groups, which every think looks up and which saves and hashes take in order.

use std::collections::BTreeSet;

use foldhash::fast::FixedState;
use hashbrown::HashMap;

use super::Board;
use crate::value::{ByParts, CopyState, GroupId};

#[derive(Clone, Debug)]
pub(crate) struct Group {
    pub board: Board,
    /// The agents' slots.
    pub members: BTreeSet<u32>,
}

crate::value::copy_fields!(Group: board, members);

#[derive(Clone, Debug, Default)]
pub(crate) struct Groups {
    by_id: HashMap<GroupId, Group, FixedState>,
    ids: BTreeSet<GroupId>,
}

impl Groups {
    #[inline]
    pub(crate) fn get(&self, id: GroupId) -> Option<&Group> {
        self.by_id.get(&id)
    }

    pub(crate) fn get_mut(&mut self, id: GroupId) -> Option<&mut Group> {
        self.by_id.get_mut(&id)
    }

    /// If it is new, it has that board and no members.
    pub(crate) fn get_or_add(&mut self, id: GroupId, board: impl FnOnce() -> Board) -> &mut Group {
        self.by_id.entry(id).or_insert_with(|| {
            self.ids.insert(id);
            Group { board: board(), members: BTreeSet::new() }
        })
    }

    pub(crate) fn remove(&mut self, id: GroupId) {
        self.by_id.remove(&id);
        self.ids.remove(&id);
    }

    /// In order.
    pub(crate) fn ids(&self) -> impl ExactSizeIterator<Item = GroupId> {
        self.ids.iter().copied()
    }

    /// In order, from the one in that place.
    pub(crate) fn iter_from(&self, first: usize) -> impl Iterator<Item = (GroupId, &Group)> {
        self.ids().skip(first).filter_map(|id| Some((id, self.get(id)?)))
    }

    /// In no order.
    pub(crate) fn boards_mut(&mut self) -> impl Iterator<Item = &mut Board> {
        self.by_id.values_mut().map(|group| &mut group.board)
    }
}

impl CopyState<ByParts> for Groups {
    fn copy_state(&mut self, Self { by_id, ids }: &Self) {
        self.ids.copy_state(ids);
        self.by_id.retain(|id, _| by_id.contains_key(id));
        for (id, group) in by_id {
            self.by_id.entry(*id).and_modify(|own| own.copy_state(group)).or_insert_with(|| group.new_copy());
        }
    }

    fn new_copy(&self) -> Self {
        let mut copy = Self::default();
        copy.copy_state(self);
        copy
    }
}
