//! From each name in use to its id.

use std::collections::BTreeMap;

use super::{BrainStatus, Model};

pub(crate) type Index = BTreeMap<String, usize>;

pub(crate) struct Names {
    pub keys: Index,
    pub beliefs: Index,
    pub actions: Index,
    pub brains: Index,
    pub teams: Index,
    pub senses: Index,
    pub slots: Index,
}

impl Names {
    pub(crate) fn of(model: &Model) -> Self {
        fn index<'a>(names: impl Iterator<Item = (&'a String, bool)>) -> Index {
            let in_use = names.enumerate().filter(|(_, (_, retired))| !retired);
            in_use.map(|(place, (name, _))| (name.clone(), place)).collect()
        }
        Self {
            keys: index(model.keys.iter().map(|key| (&key.name, key.retired))),
            beliefs: index(model.beliefs.iter().map(|belief| (&belief.name, false))),
            actions: index(model.actions.iter().map(|action| (&action.name, action.retired))),
            slots: index(model.slots.iter().map(|slot| (&slot.name, slot.name.is_empty()))),
            teams: index(model.senses.teams.iter().map(|team| (&team.name, team.retired))),
            senses: index(model.senses.profiles.iter().map(|profile| (&profile.name, profile.retired))),
            brains: index(
                model.brains.iter().map(|brain| (&brain.name, brain.status == BrainStatus::Retired)),
            ),
        }
    }
}
