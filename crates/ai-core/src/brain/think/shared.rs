//! The keys, cooldowns and claims that agents have in common.

use super::{Agent, DEBUG, Groups};
use crate::brain::{ClaimTable, Compiled};
use crate::value::cell::Cell;
use crate::value::{AgentId, Candidate, GroupId, KeyId, KeyScope, Micros, Origin, Value};

#[derive(Clone, Debug)]
pub(crate) struct Shared {
    pub world: Board,
    pub groups: Groups,
    /// The least and greatest ids of the groups that were dropped for holding nothing.
    pub dropped_groups: Option<[GroupId; 2]>,
    pub claims: ClaimTable,
    pub up_axis: usize,
    pub units_per_metre: f32,
    pub origin: Origin,
    /// A whole row of default values, with its positions in the host's present space.
    pub defaults: Vec<Cell>,
}

crate::value::copy_fields! {
    Shared: world, groups, dropped_groups, claims, up_axis, units_per_metre, origin, defaults
}

/// The start of a whole row of keys, of which only those of its own scope are used.
#[derive(Clone, Debug)]
pub(crate) struct Board {
    pub cells: Vec<Cell>,
    pub lists: Vec<Vec<Candidate>>,
    /// Beside each list, its details. Missing ones are empty.
    pub details: Vec<Vec<Value>>,
    /// When each named cooldown ends, on the world's clock.
    pub cooldowns: Vec<Micros>,
    /// In order of key. Only the debugger reads them: they are in no save and no hash.
    pub last_writes: Vec<LastWrite>,
}

crate::value::copy_fields!(Board: cells, lists, details, cooldowns, last_writes);

/// The last write that changed a key of a group or of the world, or that fired its trigger.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LastWrite {
    /// Which key.
    pub key: KeyId,
    /// `None` for the host.
    pub writer: Option<AgentId>,
    /// On the world's clock.
    pub micros: u64,
}

impl Board {
    pub(crate) fn new(library: &Compiled, defaults: &[Cell]) -> Self {
        Self {
            cells: defaults.to_vec(),
            lists: vec![Vec::new(); library.layout.lists],
            details: Vec::new(),
            cooldowns: vec![0; library.model.cooldowns.len()],
            last_writes: Self::room_for_writes(library),
        }
    }

    /// Enough that no write allocates.
    pub(crate) fn room_for_writes(library: &Compiled) -> Vec<LastWrite> {
        let shared_keys = library.model.keys.iter().filter(|key| key.scope != KeyScope::Agent);
        Vec::with_capacity(if DEBUG { shared_keys.count() } else { 0 })
    }

    pub(crate) fn note_write(&mut self, write: LastWrite) {
        match self.last_writes.binary_search_by_key(&write.key, |last| last.key) {
            Ok(place) => self.last_writes[place] = write,
            Err(place) => self.last_writes.insert(place, write),
        }
    }
}

impl Shared {
    pub(crate) fn new(library: &Compiled, up_axis: usize, units_per_metre: f32) -> Self {
        let claims = ClaimTable::new(&library.model.slots, units_per_metre);
        let defaults = library.layout.defaults.clone();
        let (world, groups, origin) = (Board::new(library, &defaults), Groups::default(), Origin::default());
        Self { world, groups, claims, up_axis, units_per_metre, origin, defaults, dropped_groups: None }
    }

    /// That of the agent's group.
    #[inline(always)]
    pub(crate) fn group_of(&self, agent: &Agent) -> Option<&Board> {
        self.group(agent.rare.as_ref()?.group?)
    }

    #[inline(never)]
    fn group(&self, id: GroupId) -> Option<&Board> {
        self.groups.get(id).map(|group| &group.board)
    }

    /// Where a member of `group` finds something of that scope, unless it has its own.
    #[inline(always)]
    pub(crate) fn board<'a>(&'a self, scope: KeyScope, group: Option<&'a Board>) -> Option<&'a Board> {
        match scope {
            KeyScope::Agent => None,
            KeyScope::Group => group,
            KeyScope::World => Some(&self.world),
        }
    }
}
