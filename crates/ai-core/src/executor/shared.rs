//! The keys and cooldowns that agents have in common.

use std::collections::{BTreeMap, BTreeSet};

use crate::library::Compiled;
use crate::value::cell::Cell;
use crate::value::time::Micros;
use crate::value::{Candidate, GroupId, KeyScope};

#[derive(Clone, Debug)]
pub(crate) struct Shared {
    pub world: Board,
    pub groups: BTreeMap<GroupId, Group>,
    /// The least and greatest ids of the groups that were dropped for holding nothing.
    pub dropped_groups: Option<[GroupId; 2]>,
    pub units_per_metre: f32,
}

#[derive(Clone, Debug)]
pub(crate) struct Group {
    pub board: Board,
    /// The agents' slots.
    pub members: BTreeSet<u32>,
}

/// A whole row of keys, of which only those of its own scope are used.
#[derive(Clone, Debug)]
pub(crate) struct Board {
    pub cells: Vec<Cell>,
    pub lists: Vec<Vec<Candidate>>,
    /// When each named cooldown ends, on the world's clock.
    pub cooldowns: Vec<Micros>,
}

impl Board {
    pub(crate) fn new(library: &Compiled) -> Self {
        Self {
            cells: library.layout.defaults.clone(),
            lists: vec![Vec::new(); library.layout.lists],
            cooldowns: vec![0; library.model.cooldowns.len()],
        }
    }
}

impl Shared {
    /// Where a member of `group` finds something of that scope, unless it has its own.
    pub(crate) fn board(&self, scope: KeyScope, group: Option<GroupId>) -> Option<&Board> {
        match scope {
            KeyScope::Agent => None,
            KeyScope::Group => self.groups.get(&group?).map(|group| &group.board),
            KeyScope::World => Some(&self.world),
        }
    }

    pub(crate) fn board_mut(&mut self, scope: KeyScope, group: Option<GroupId>) -> Option<&mut Board> {
        match scope {
            KeyScope::Agent => None,
            KeyScope::Group => self.groups.get_mut(&group?).map(|group| &mut group.board),
            KeyScope::World => Some(&mut self.world),
        }
    }
}
