//! List keys: the candidates that a `for_each` chooses among.

use super::keys::Holder;
use super::{Input, Owner, World, WorldError};
use crate::value::{Candidate, KeyId, ValueType, repeated_entity};

/// The most candidates in one list. Each is scored at every decision.
pub(crate) const MAX_CANDIDATES: usize = 65_536;

impl World {
    /// Replaces a list's candidates, and wakes the agents that are watching it if that is a change.
    pub fn set_list(
        &mut self,
        owner: impl Into<Owner>,
        key: KeyId,
        candidates: &[Candidate],
    ) -> Result<(), WorldError> {
        let owner = owner.into();
        self.expect_kind(key, ValueType::List)?;
        let holder = self.holder(owner, key)?;
        self.check_candidates(key, candidates)?;
        if self.write_list(holder, key, candidates) {
            self.journal.input(|| Input::SetList { owner, key, candidates: candidates.into() });
        } else {
            self.note_unchanged(owner, key);
        }
        Ok(())
    }

    /// A list's candidates.
    pub fn list(&self, owner: impl Into<Owner>, key: KeyId) -> Result<&[Candidate], WorldError> {
        self.expect_kind(key, ValueType::List)?;
        Ok(self.held_list(self.holder(owner.into(), key)?, key))
    }

    fn held_list(&self, holder: Holder, key: KeyId) -> &[Candidate] {
        let lists = match holder {
            Holder::Agent(slot) => self.agents[slot].rare.as_ref().map(|rare| &rare.lists),
            shared => self.board(shared).map(|board| &board.lists),
        };
        lists
            .and_then(|lists| lists.get(self.library.0.layout.place(key).offset as usize))
            .map_or(&[], Vec::as_slice)
    }

    fn check_candidates(&mut self, key: KeyId, candidates: &[Candidate]) -> Result<(), WorldError> {
        WorldError::check_count("candidates in a list", candidates.len(), MAX_CANDIDATES)?;
        let name = &self.library.0.model.keys[key.index()].name;
        for candidate in candidates {
            if let Some(number) = candidate.unfit_number() {
                let what =
                    format!("the position and fields of entity {} in the list `{name}`", candidate.entity.0);
                return Err(WorldError::out_of_range(what, "finite", number));
            }
        }
        let entities = &mut self.outbox.scratch.entities;
        entities.clear();
        entities.extend(candidates.iter().map(|candidate| candidate.entity));
        let twice = repeated_entity(entities);
        twice.map_or(Ok(()), |entity| Err(WorldError::DuplicateCandidate { key: name.clone(), entity }))
    }

    /// Returns whether it was a change.
    pub(super) fn write_list(&mut self, holder: Holder, key: KeyId, candidates: &[Candidate]) -> bool {
        if self.held_list(holder, key) == candidates {
            return false;
        }
        let (count, number) = (self.library.0.layout.lists, self.library.0.layout.place(key).offset as usize);
        let lists = match holder {
            Holder::Agent(slot) => &mut self.agents[slot].rare().lists,
            shared => &mut self.board_mut(shared).lists,
        };
        lists.resize(count, Vec::new());
        candidates.clone_into(&mut lists[number]);
        self.notify(holder, key);
        true
    }
}
