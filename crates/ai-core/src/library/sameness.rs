//! Whether two libraries mean the same.

use super::Library;
use crate::brain::key_digest;
use crate::model::Key;

impl Library {
    /// Whether `other` has all that this one declares, with the same meaning. It may declare more.
    #[doc(hidden)]
    pub fn means_the_same_as(&self, other: &Self) -> bool {
        let (own, theirs) = (&self.0.model, &other.0.model);
        let has_key = |key: &Key| {
            let twin = other.find_key(&key.name).map(|id| &theirs.keys[id.index()]);

            twin.is_some_and(|twin| {
                key_digest(own, key) == key_digest(theirs, twin)
                    && key.declared.written_values().all(|value| twin.declared.values.contains(value))
            })
        };
        let has_brain = |(id, name)| {
            other.brain(name).is_ok_and(|twin| self.0.meaning(id).digest == other.0.meaning(twin).digest)
        };
        self.0.meaning_of_senses() == other.0.meaning_of_senses()
            && own.keys.iter().filter(|key| !key.retired).all(has_key)
            && self.actions().all(|action| other.0.names.actions.contains_key(action.name()))
            && self.brains().all(has_brain)
    }
}
