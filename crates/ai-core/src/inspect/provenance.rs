//! What a world keeps only for the debugger, and no save holds: who wrote each shared key, and which lines of sight
//! were answered.

use std::collections::HashMap;

use crate::brain::LastWrite;
use crate::value::{AgentId, EntityId, GroupId, KeyId, KeyScope};
use crate::world::World;

/// All of that, to be carried beside a save.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Provenance {
    /// Each with its group, or with none for the world's.
    pub writes: Vec<(Option<GroupId>, LastWrite)>,
    /// The obscured targets that the host is not known to have answered for. True where it is known not to have.
    pub open_sightlines: Vec<(AgentId, EntityId, bool)>,
}

impl World {
    /// The last change to a key that the agent shares with its group or the world, unless a restore has lost it.
    #[doc(hidden)]
    pub fn last_write(&self, agent: AgentId, key: KeyId) -> Option<LastWrite> {
        let board = match self.library.0.model.keys.get(key.index())?.scope {
            KeyScope::Agent => return None,
            KeyScope::Group => &self.shared.groups.get(self.group(agent).ok()??)?.board,
            KeyScope::World => &self.shared.world,
        };
        Some(board.last_writes[board.last_writes.binary_search_by_key(&key, |last| last.key).ok()?])
    }

    #[doc(hidden)]
    pub fn provenance(&self) -> Provenance {
        let groups = self.shared.groups.iter_from(0).map(|(id, group)| (Some(id), &group.board));
        let boards = groups.chain([(None, &self.shared.world)]);
        let writes = boards.flat_map(|(id, board)| board.last_writes.iter().map(move |write| (id, *write)));
        let mut open_sightlines = Vec::new();
        for agent in self.agents() {
            let senses = self.perception(agent).ok().flatten();
            let lines = senses.into_iter().flat_map(|senses| senses.obscured_and_answered());
            let open = lines.filter(|(_, is_answered)| *is_answered != Some(true));
            open_sightlines.extend(open.map(|(target, is_answered)| (agent, target, is_answered.is_some())));
        }
        Provenance { writes: writes.collect(), open_sightlines }
    }

    /// For a world that has just been made from the one that gave it. What does not fit is passed over.
    #[doc(hidden)]
    pub fn set_provenance(&mut self, provenance: &Provenance) {
        let keys = self.library.0.model.keys.len();
        for &(group, write) in provenance.writes.iter().filter(|(_, write)| write.key.index() < keys) {
            let board = match group {
                Some(id) => self.shared.groups.get_mut(id).map(|group| &mut group.board),
                None => Some(&mut self.shared.world),
            };
            board.into_iter().for_each(|board| board.note_write(write));
        }
        let open: HashMap<_, _> = provenance
            .open_sightlines
            .iter()
            .map(|&(agent, target, is_sure)| ((agent, target), is_sure))
            .collect();
        let agents: Vec<AgentId> = self.agents().collect();
        let Some(perception) = &mut self.perception else { return };
        for agent in agents {
            let answered =
                |target| open.get(&(agent, target)).map_or(Some(true), |is_sure| is_sure.then_some(false));
            perception.set_answered(agent.slot, answered);
        }
    }
}
