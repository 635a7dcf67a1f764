//! Props, and the list keys through which brains see them.

use ai_core::{Candidate, KeyScope, Owner, World, WorldError};

use super::stage::{Kind, Stage, Thing, entity};
use crate::ground::Space;
use crate::scene::PropList;
use crate::scene::steps::ThingIndex;

pub(super) struct List {
    candidates: Vec<Candidate>,
    has_changed: bool,
}

impl List {
    pub fn new(number: usize, list: &PropList, things: &mut [Thing], space: Space) -> Self {
        let mut candidates = Vec::new();
        for props in &list.props {
            for index in props.things.clone() {
                let thing = &mut things[index];
                thing.settle(Kind::Prop(number), props.at);
                let mut candidate = Candidate::new(entity(index), space.position(thing.position));
                for (field, span) in candidate.fields.iter_mut().zip(&props.fields) {
                    *field = thing.draw(*span);
                }
                candidates.push(candidate);
            }
        }
        Self { candidates, has_changed: true }
    }
}

impl Stage {
    /// Writes a prop's field, and returns what it was. `None` if there is no such prop or field.
    pub fn replace_field(&mut self, prop: ThingIndex, name: &str, value: f32) -> Option<f32> {
        let Kind::Prop(number) = self.things[prop].kind else { return None };
        let field = self.plan.lists[number].field_names.iter().position(|field| field == name)?;
        let list = &mut self.lists[number];
        let candidate = list.candidates.iter_mut().find(|candidate| candidate.entity == entity(prop))?;
        list.has_changed = true;
        Some(std::mem::replace(&mut candidate.fields[field], value))
    }

    pub fn remove_prop(&mut self, list: usize, prop: ThingIndex) {
        self.lists[list].candidates.retain(|candidate| candidate.entity != entity(prop));
        self.lists[list].has_changed = true;
    }

    pub fn mark_lists_changed(&mut self) {
        self.lists.iter_mut().for_each(|list| list.has_changed = true);
    }

    /// Writes the lists that have changed. One that is not the world's is written for every agent.
    pub fn publish_lists(&mut self, world: &mut World) -> Result<(), WorldError> {
        for (list, PropList { key, .. }) in self.lists.iter_mut().zip(&self.plan.lists) {
            if !std::mem::take(&mut list.has_changed) {
                continue;
            }
            let owners: Vec<Owner> = match world.library().key_info(*key).map(|key| key.scope()) {
                Some(KeyScope::World) => vec![Owner::World],
                Some(_) => world.agents().map(Owner::Agent).collect(),
                None => Vec::new(),
            };
            owners.into_iter().try_for_each(|owner| world.set_list(owner, *key, &list.candidates))?;
        }
        Ok(())
    }
}
