//! Entities that are removed or change team, and the listeners that must be told.

use super::Perception;
use crate::space::Standing;
use crate::value::EntityId;

impl Perception {
    /// False if the entity is unknown. Its agent keeps its senses, and waits for a new pose.
    pub fn remove_entity(&mut self, id: EntityId) -> bool {
        let Some(slot) = self.entities.find(id) else { return false };
        if self.entities.slots[slot].has_stimuli || self.noises.are_from(slot) {
            self.entities.depart(slot);
            self.may_have_departed = true;
            self.review_listener(slot);
        } else {
            self.retire(slot);
        }
        self.mark_changed(slot);
        true
    }

    #[cold]
    pub(super) fn bring_back(&mut self, slot: u32) {
        self.entities.bring_back(slot);
        self.review_listener(slot);
        self.mark_changed(slot);
    }

    fn retire(&mut self, slot: u32) {
        self.entities.retire(slot);
        if let Some(index) = self.entities.slots[slot].listener.take() {
            let successor = self.entities.find_or_add(self.entities.slots[slot].id);
            self.entities.slots[successor].listener = Some(index);
            self.listeners[index].body = successor;
            self.review_listener(successor);
        }
    }

    /// Makes the listener that senses from `body` check its targets again.
    pub(super) fn review_listener(&mut self, body: u32) {
        if let Some(index) = self.entities.slots[body].listener {
            self.listeners[index].needs_review = true;
            self.schedule.pending.insert(index);
        }
    }

    pub(super) fn mark_changed(&mut self, slot: u32) {
        if !std::mem::replace(&mut self.entities.slots[slot].is_changed, true) {
            self.changed.push(slot);
        }
        if !self.has_listeners() {
            self.release_changed_entities();
        }
    }

    pub(super) fn find_affected_listeners(&mut self) {
        let slots = &self.entities.slots;
        if self.changed.iter().any(|&slot| slots[slot].may_be_known) {
            for (index, listener) in self.listeners.iter_mut() {
                if listener.known().any(|target| slots[target].is_changed) {
                    listener.needs_review = true;
                    self.schedule.pending.insert(index);
                }
            }
        }
    }

    /// The listeners have been told, so the slots of the removed can be used again.
    pub(super) fn release_changed_entities(&mut self) {
        if !self.changed.is_empty() {
            self.stimuli.drop_damage_to_the_removed(&mut self.entities);
        }
        for slot in self.changed.drain(..) {
            let entity = &mut self.entities.slots[slot];
            entity.is_changed = false;
            if entity.standing == Standing::Removed {
                self.entities.slots.remove(slot);
            }
        }
    }

    /// Frees the departed entities that no listener remembers. No stimulus may be waiting.
    pub(super) fn release_the_departed(&mut self) {
        if !std::mem::take(&mut self.may_have_departed) {
            return;
        }
        self.entities.slots.iter_mut().for_each(|(_, entity)| entity.may_be_known = false);
        for target in self.listeners.iter().flat_map(|(_, listener)| listener.known()) {
            self.entities.slots[target].may_be_known = true;
        }
        for slot in 0..self.entities.slots.place_count() as u32 {
            let Some(entity) = self.entities.slots.get(slot).filter(|entity| entity.has_departed()) else {
                continue;
            };
            if entity.may_be_known || entity.is_changed || self.noises.are_from(slot) {
                self.may_have_departed = true;
            } else {
                self.retire(slot);
                self.entities.slots.remove(slot);
            }
        }
    }
}
