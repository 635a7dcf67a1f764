//! Tells agents that a key which they watch has changed, or that a trigger has fired.

use super::World;
use super::keys::Holder;
use crate::executor::{Firing, Listener};
use crate::value::{KeyId, ValueType, cell};

impl World {
    /// Lists the agent under each world key that it is watching, and each world trigger of a brain set aside.
    pub(super) fn enlist_watcher(&mut self, slot: u32) {
        let (library, attention) = (&self.library.0, self.agents.attentions[slot as usize]);
        let aside = self.agents[slot].extra.as_ref().and_then(|extra| extra.suspended.as_ref());
        let aside =
            aside.map(|aside| library.program(aside.brain)).map(|aside| (aside, aside.always_watched));
        for (program, watch) in aside.into_iter().chain([(library.program(attention.brain), attention.watch)])
        {
            for (key, _) in program.world_keys.iter().filter(|(_, bit)| watch & bit != 0) {
                let watchers = self.schedule.watchers.entry(*key).or_default();
                watchers.make_room(self.agents.slots.len());
                watchers.insert(slot);
            }
        }
    }

    /// Wakes those of the holder's agents that are watching the key; for a trigger, fires it for them.
    pub(super) fn notify(&mut self, holder: Holder, key: KeyId) {
        let library = &self.library.0;
        let place = library.layout.place(key);
        let mut notify = |slot: u32| {
            let (attention, mut row) = self.agents.keys_mut(slot);
            let reader = library.program(attention.brain).readers.get(key);
            let is_watching = reader.is_some_and(|reader| reader.key_bit & attention.watch != 0);
            self.schedule.woken.insert_if(slot, is_watching);
            if place.kind != ValueType::Trigger {
                return is_watching;
            }
            if is_watching {
                row.get_mut(place)[1] = cell::TRUE;
            }
            let aside = self.agents[slot].extra.as_mut().and_then(|extra| extra.suspended.as_mut());
            let Some(aside) = aside.filter(|aside| library.program(aside.brain).readers.get(key).is_some())
            else {
                return is_watching;
            };
            Firing::add(&mut aside.mind.firings, key, Listener::Brain);
            true
        };
        match holder {
            Holder::Agent(slot) => drop(notify(slot)),
            Holder::Group(id) => {
                for slot in self.shared.groups.get(&id).into_iter().flat_map(|group| &group.members) {
                    notify(*slot);
                }
            }
            Holder::World => {
                self.schedule.watchers.get_mut(&key).map_or((), |watchers| watchers.retain(notify))
            }
        }
    }
}
