//! Looks up the names that a script, a scene or a batch uses.
//!
//! A [`LookupError`](super::LookupError) compares its name with every known one. A file may hold thousands of
//! wrong names, so these leave that to the [`Reader`], which has a budget for it.

use super::Library;
use crate::document::{Item, Reader};
use crate::model::Index;
use crate::value::{ActionId, BeliefId, BrainId, KeyId, SensesId, TeamId};

fn read(index: &Index, what: &str, reader: &mut Reader, name: &Item) -> Option<usize> {
    let place = index.get(reader.text(name)?).copied();
    if place.is_none() {
        reader.unknown(name, what, index.keys().map(String::as_str));
    }
    place
}

impl Library {
    #[doc(hidden)]
    pub fn find_key(&self, name: &str) -> Option<KeyId> {
        self.0.names.keys.get(name).copied().map(KeyId::from_index)
    }

    pub(crate) fn find_belief(&self, name: &str) -> Option<BeliefId> {
        self.0.names.beliefs.get(name).copied().map(BeliefId::from_index)
    }

    pub(crate) fn find_senses(&self, name: &str) -> Option<SensesId> {
        self.0.names.senses.get(name).copied().map(SensesId::from_index)
    }

    #[doc(hidden)]
    pub fn read_key(&self, reader: &mut Reader, name: &Item) -> Option<KeyId> {
        read(&self.0.names.keys, "key", reader, name).map(KeyId::from_index)
    }

    #[doc(hidden)]
    pub fn read_action(&self, reader: &mut Reader, name: &Item) -> Option<ActionId> {
        read(&self.0.names.actions, "action", reader, name).map(ActionId::from_index)
    }

    #[doc(hidden)]
    pub fn read_brain(&self, reader: &mut Reader, name: &Item) -> Option<BrainId> {
        read(&self.0.names.brains, "brain", reader, name).map(BrainId::from_index)
    }

    #[doc(hidden)]
    pub fn read_team(&self, reader: &mut Reader, name: &Item) -> Option<TeamId> {
        read(&self.0.names.teams, "team", reader, name).map(TeamId::from_index)
    }

    #[doc(hidden)]
    pub fn read_senses(&self, reader: &mut Reader, name: &Item) -> Option<SensesId> {
        read(&self.0.names.senses, "sense profile", reader, name).map(SensesId::from_index)
    }
}
