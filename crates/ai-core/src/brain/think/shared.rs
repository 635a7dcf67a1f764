//! The keys, cooldowns and claims that agents have in common.

use super::{Agent, Groups};
use crate::brain::{ClaimTable, Compiled};
use crate::value::cell::Cell;
use crate::value::{Candidate, GroupId, KeyScope, Micros, Origin, Value};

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
}

crate::value::copy_fields!(Board: cells, lists, details, cooldowns);

impl Board {
    pub(crate) fn new(library: &Compiled, defaults: &[Cell]) -> Self {
        Self {
            cells: defaults.to_vec(),
            lists: vec![Vec::new(); library.layout.lists],
            details: Vec::new(),
            cooldowns: vec![0; library.model.cooldowns.len()],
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
