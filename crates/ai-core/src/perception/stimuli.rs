//! Noises and damage, which reach their listeners in the next step whatever their intervals.

use glam::Vec3;

use super::Perception;
use super::memory::{Intake, Memory, Presence, Trace};
use super::region::Region;
use crate::model::{Organ, Sense, TeamSet, includes};
use crate::value::time::Micros;

#[derive(Clone, Copy, Debug)]
pub(super) struct Stimulus {
    pub source: u32,
    pub position: Vec3,
    /// A noise's loudness, or the amount of damage.
    pub strength: f32,
    pub spread: Spread,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Spread {
    /// In metres.
    Noise {
        range: f32,
    },
    Damage {
        victim: u32,
    },
}

/// A stimulus as one listener receives it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Delivery {
    pub listener: u32,
    moment: Trace,
}

impl Perception {
    /// Leaves the deliveries last listener first, so that each listener pops its own.
    pub(super) fn deliver_stimuli(&mut self) {
        let mut stimuli = std::mem::take(&mut self.stimuli);
        let mut hits = std::mem::take(&mut self.hits);
        for stimulus in stimuli.drain(..) {
            match stimulus.spread {
                Spread::Damage { victim } => self.deliver(stimulus, victim),
                Spread::Noise { range } => {
                    let sphere = Region::sphere(stimulus.position, range * self.space.units_per_metre);
                    self.entities.search(TeamSet::MAX, sphere, &mut hits);
                    hits.iter().for_each(|hit| self.deliver(stimulus, hit.slot()));
                }
            }
        }
        (self.stimuli, self.hits) = (stimuli, hits);
        // A total order, so that the order of the host's calls within a step decides nothing.
        self.deliveries.sort_unstable_by_key(|Delivery { listener, moment }| {
            let position = moment.position.to_array().map(f32::to_bits);
            std::cmp::Reverse((*listener, moment.key(), moment.strength.to_bits(), position))
        });
    }

    fn deliver(&mut self, stimulus: Stimulus, body: u32) {
        let (receiver, source) = (&self.entities.slots[body], &self.entities.slots[stimulus.source]);
        let Some(index) = receiver.listener.filter(|_| body != stimulus.source) else { return };
        let listener = &self.listeners[index];
        let attitudes = self.rules.attitudes(receiver.team);
        let distance = receiver.position.distance(stimulus.position) / self.space.units_per_metre;

        for (place, sense) in (0..).zip(&self.rules.profiles[listener.profile.index()].senses) {
            let Some(strength) = stimulus.received(sense.organ, distance) else { continue };
            if listener.paused_at.is_none() && includes(sense.detect.teams(attitudes), source.team) {
                let moment = Trace::new(stimulus.source, place, Presence::Fresh, stimulus.position, self.now);
                self.deliveries.push(Delivery { listener: index, moment: Trace { strength, ..moment } });
                self.schedule.pending.insert(index);
            }
        }
    }
}

impl Stimulus {
    /// How strong it is to that organ at that distance, if it is noticed at all.
    fn received(self, organ: Organ, distance: f32) -> Option<f32> {
        match (self.spread, organ) {
            (Spread::Damage { .. }, Organ::Damage) => Some(self.strength),
            (Spread::Noise { range }, Organ::Hearing { radius, threshold }) => {
                let share = if distance < range { 1.0 - distance / range } else { 0.0 };
                Some(self.strength * share).filter(|&strength| strength >= threshold && distance <= radius)
            }
            _ => None,
        }
    }
}

/// Moves a listener's deliveries into its memory. Damage adds up. Of one source's noises the loudest
/// stands, and fades over the sense's memory, so that a footstep does not erase a shot.
pub(super) fn receive(
    listener: u32,
    deliveries: &mut Vec<Delivery>,
    senses: &[Sense],
    memory: &mut Memory,
    intake: &mut Intake,
) {
    while let Some(Delivery { mut moment, .. }) = deliveries.pop_if(|next| next.listener == listener) {
        let sense = &senses[usize::from(moment.sense)];
        let combine = |old: f32, new: f32| match sense.organ {
            Organ::Damage => (old + new).min(f32::MAX),
            _ if old > new => old,
            _ => new,
        };
        let key = moment.key();
        while let Some(next) = deliveries.pop_if(|next| next.listener == listener && next.moment.key() == key)
        {
            moment = Trace { strength: combine(moment.strength, next.moment.strength), ..next.moment };
        }
        memory.note(moment, intake, |old| {
            let left =
                if sense.organ == Organ::Damage { 1.0 } else { unfaded(old.age(moment.time), sense.memory) };
            Some(combine(old.strength * left, moment.strength))
        });
    }
}

fn unfaded(age: Micros, memory: Micros) -> f32 {
    memory.saturating_sub(age) as f32 / memory.max(1) as f32
}
