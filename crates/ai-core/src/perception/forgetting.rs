//! Makes one listener forget one target, and keeps what is older than that from coming back.

use super::Perception;
use super::allies::team_sense;
use super::keys::BoundKeys;
use super::memory::Trace;
use crate::value::{EntityId, Micros};

/// A target of which a listener does not want to be told the old news. Saves hold these fields, in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bincode::Encode, bincode::Decode)]
pub(super) struct ForgottenTarget {
    pub listener: u32,
    /// The slot may pass to another entity, all of whose news is later.
    pub target: u32,
    pub time: Micros,
    /// From then on, the `team` sense would refuse such news for its age.
    pub until: Micros,
}

/// What the listeners that have a `team` sense have lately forgotten, and their allies may still remember.
#[derive(Clone, Debug, Default)]
pub(super) struct Forgotten {
    /// In order of listener, then target.
    targets: Vec<ForgottenTarget>,
}

crate::value::copy_fields!(Forgotten: targets);

impl Forgotten {
    pub fn targets(&self) -> &[ForgottenTarget] {
        &self.targets
    }

    fn place(&self, listener: u32, target: u32) -> Result<usize, usize> {
        self.targets.binary_search_by_key(&(listener, target), |it| (it.listener, it.target))
    }

    pub fn add(&mut self, forgotten: ForgottenTarget) {
        match self.place(forgotten.listener, forgotten.target) {
            Ok(place) => self.targets[place] = forgotten,
            Err(place) => self.targets.insert(place, forgotten),
        }
    }

    /// Whether an ally's report is from before the listener forgot its target.
    #[inline]
    pub fn covers(&self, listener: u32, report: &Trace) -> bool {
        self.place(listener, report.target).is_ok_and(|place| report.time <= self.targets[place].time)
    }

    pub fn expire(&mut self, now: Micros) {
        self.targets.retain(|it| now < it.until);
    }

    pub fn remove_listener(&mut self, listener: u32) {
        self.targets.retain(|it| it.listener != listener);
    }
}

impl Perception {
    /// Drops an agent's memories of an entity and its questions about it, and writes its keys. False, and nothing
    /// changes, if it had neither.
    pub fn forget(&mut self, agent: u32, entity: EntityId, keys: &mut impl BoundKeys) -> bool {
        let Some(index) = self.listener_of(agent) else { return false };
        let listener = &mut self.listeners[index];
        // An id that the host has removed and used again has two slots until the next step or settle.
        let is_it = |slot: u32| self.entities.slots[slot].id == entity;
        let sources = self.noises.of(index).iter().map(|noise| noise.source);
        let team = team_sense(&self.rules.profiles[listener.profile.index()]);
        let mut was_known = false;
        for target in listener.known().chain(sources).filter(|&slot| is_it(slot)) {
            was_known = true;
            if let Some((_, sense)) = team {
                let until = self.now.saturating_add(sense.memory);
                self.forgotten.add(ForgottenTarget { listener: index, target, time: self.now, until });
            }
        }

        listener.sightlines.retain(|line| !is_it(line.target));
        self.noises.retain(index, |noise| !is_it(noise.source));
        if listener.memory.traces.iter().any(|trace| is_it(trace.target)) {
            listener.memory.forget_where(|trace| is_it(trace.target));
            self.conclude(index, keys);
        }
        was_known
    }
}
