//! Noises and damage, which reach their listeners in the next step whatever their intervals.
//!
//! Stimuli travel in batches: the hits on one victim, or the like noises of one place. So a crowd that hears
//! itself needs a few deliveries for each listener, and not one for each pair.

use std::cmp::Reverse;
use std::ops::Range;

use glam::Vec3;

use super::Perception;
use super::keys::{BoundKeys, SenseScope};
use super::memory::{Intake, Memory, Presence, Trace};
use crate::expr::Scope;
use crate::model::{Sense, SenseMethod, TeamSet, includes};
use crate::space::{Entities, Entity, Region, Standing, squared};
use crate::value::{Micros, buffers};

/// However many noises there are, a listener takes in this many of a batch's noises, loudest first.
const ALWAYS_HEARD: usize = 16;

#[derive(Clone, Copy, Debug)]
pub(super) struct Stimulus {
    pub source: u32,
    /// The source's team at the time.
    pub team: u8,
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

/// What the stimuli of one batch have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct BatchKey {
    /// The sources' team at the time, and now. A filter that passes either lets the batch through.
    teams: [u8; 2],
    destination: Destination,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Destination {
    Victim(u32),
    /// The bits of a cube's side, which is about their range, and of its coordinates.
    Around(u32, [u32; 3]),
}

/// A batch that one of a listener's senses notices some of.
#[derive(Clone, Debug)]
struct Delivery {
    listener: u32,
    sense: u8,
    batch: Range<u32>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Stimuli {
    /// For the next step, in the order of the host's calls.
    waiting: Vec<Stimulus>,

    // What the current step delivers.
    batched: Vec<(BatchKey, Stimulus)>,
    /// Last listener first, so that each pops its own.
    deliveries: Vec<Delivery>,
    most_heard: usize,
    moments: Vec<Trace>,
}

crate::value::copy_fields!(Stimuli: waiting; except batched, deliveries, most_heard, moments);

impl Stimuli {
    pub fn waiting(&self) -> &[Stimulus] {
        &self.waiting
    }

    pub fn positions_mut(&mut self) -> impl Iterator<Item = &mut Vec3> {
        self.waiting.iter_mut().map(|stimulus| &mut stimulus.position)
    }

    pub fn add(&mut self, stimulus: Stimulus, entities: &mut Entities) {
        entities.slots[stimulus.source].has_stimuli = true;
        self.waiting.push(stimulus);
    }

    pub fn retain(&mut self, entities: &mut Entities, keep: impl Fn(&Stimulus, &Entities) -> bool) {
        self.waiting.iter().for_each(|stimulus| entities.slots[stimulus.source].has_stimuli = false);
        self.waiting.retain(|stimulus| keep(stimulus, entities));
        self.waiting.iter().for_each(|stimulus| entities.slots[stimulus.source].has_stimuli = true);
    }

    pub fn drop_damage_to_the_removed(&mut self, entities: &mut Entities) {
        self.retain(entities, |stimulus, entities| match stimulus.spread {
            Spread::Damage { victim } => entities.slots[victim].standing != Standing::Removed,
            Spread::Noise { .. } => true,
        });
    }

    pub fn are_many(&self) -> bool {
        self.batched.len().max(self.deliveries.len()) > buffers::KEPT
    }

    pub fn shrink(&mut self) {
        self.waiting.shrink_to(buffers::KEPT);
        buffers::shrink(&mut self.batched);
        buffers::shrink(&mut self.deliveries);
        buffers::shrink(&mut self.moments);
    }

    #[inline]
    pub fn has_deliveries(&self, listener: u32) -> bool {
        self.deliveries.last().is_some_and(|next| next.listener == listener)
    }

    /// Moves what has been unpacked into a memory, or to `doubtful` if a wall may be in the way. Damage adds up. Of
    /// one source's noises the loudest stands, and fades over the sense's memory, so that a footstep does not erase
    /// a shot.
    pub fn receive(
        &self,
        senses: &[Sense],
        memory: &mut Memory,
        intake: &mut Intake,
        doubtful: &mut Vec<Trace>,
    ) {
        for moments in self.moments.chunk_by(|left, right| left.key() == right.key()) {
            let sense = &senses[usize::from(moments[0].sense)];
            if sense.method.walls().is_some() {
                doubtful.extend_from_slice(moments);
            } else {
                remember(moments, sense, memory, intake);
            }
        }
    }

    /// Finds what a listener notices of its deliveries.
    pub fn unpack(&mut self, receiver: &Receiver, senses: &[Sense], keys: &impl Scope) {
        self.moments.clear();
        while let Some(Delivery { sense, batch, .. }) =
            self.deliveries.pop_if(|next| next.listener == receiver.listener)
        {
            let method = senses[usize::from(sense)].method_in(keys);
            let most = if method == SenseMethod::Damage { usize::MAX } else { self.most_heard };
            let noticed = receiver.notice(&self.batched[batch.start as usize..batch.end as usize], method);
            self.moments.extend(noticed.take(most).map(|(stimulus, strength)| Trace {
                strength,
                team: stimulus.team,
                ..Trace::new(stimulus.source, sense, Presence::Fresh, stimulus.position, receiver.now)
            }));
        }
        // A total order, so that the order of the host's calls within a step decides nothing.
        self.moments.sort_unstable_by_key(|moment| {
            (
                moment.key(),
                moment.strength.to_bits(),
                moment.position.to_array().map(f32::to_bits),
                moment.team,
            )
        });
    }
}

/// Takes in what one source did to one sense in this step, weakest first.
fn remember(moments: &[Trace], sense: &Sense, memory: &mut Memory, intake: &mut Intake) {
    let combine = |old: f32, new: f32| match sense.method {
        SenseMethod::Damage => (old + new).min(f32::MAX),
        _ if old > new => old,
        _ => new,
    };
    let merge = |sum: Trace, next: &Trace| Trace { strength: combine(sum.strength, next.strength), ..*next };
    let moment = moments[1..].iter().fold(moments[0], merge);
    memory.note(moment, intake, |old| {
        let left = if sense.method == SenseMethod::Damage {
            1.0
        } else {
            unfaded(old.age(moment.time), sense.memory)
        };
        Some(combine(old.strength * left, moment.strength))
    });
}

pub(super) fn unfaded(age: Micros, memory: Micros) -> f32 {
    memory.saturating_sub(age) as f32 / memory.max(1) as f32
}

/// A listener, where it stands.
pub(super) struct Receiver {
    pub listener: u32,
    pub body: u32,
    pub position: Vec3,
    pub units_per_metre: f32,
    pub now: Micros,
}

impl Receiver {
    /// The stimuli of a batch that reach the listener, each with the strength that is left.
    fn notice<'a>(
        &self,
        batch: &'a [(BatchKey, Stimulus)],
        method: SenseMethod,
    ) -> impl Iterator<Item = (&'a Stimulus, f32)> {
        let others = batch.iter().map(|(_, stimulus)| stimulus).filter(|it| it.source != self.body);
        others.filter_map(move |stimulus| Some((stimulus, self.strength(stimulus, method)?)))
    }

    fn strength(&self, stimulus: &Stimulus, method: SenseMethod) -> Option<f32> {
        match (stimulus.spread, method) {
            (Spread::Damage { .. }, SenseMethod::Damage) => Some(stimulus.strength),
            (Spread::Noise { range }, SenseMethod::Hearing { radius, threshold, .. }) => {
                let distance_squared = self.position.distance_squared(stimulus.position);
                let is_in_range = distance_squared <= squared(range * self.units_per_metre);
                let distance = distance_squared.sqrt() / self.units_per_metre;
                let strength =
                    stimulus.strength * if distance < range { 1.0 - distance / range } else { 0.0 };
                (is_in_range && strength >= threshold && distance <= radius).then_some(strength)
            }
            _ => None,
        }
    }
}

impl Stimulus {
    fn range(&self) -> f32 {
        if let Spread::Noise { range } = self.spread { range } else { 0.0 }
    }

    fn batch(&self, source: &Entity, units_per_metre: f32) -> BatchKey {
        let destination = match self.spread {
            Spread::Damage { victim } => Destination::Victim(victim),
            Spread::Noise { range } => {
                let side = (range.min(1e9) as u32).next_power_of_two();
                let cube = (self.position / (side as f32 * units_per_metre)).floor();
                Destination::Around(side, cube.to_array().map(f32::to_bits))
            }
        };
        BatchKey { teams: [self.team, source.team], destination }
    }
}

/// What no stimulus of a batch exceeds.
struct Bounds {
    low: Vec3,
    high: Vec3,
    /// With the greatest strength and range.
    strongest: Stimulus,
}

impl Bounds {
    /// The batch is in order, strongest first.
    fn of(batch: &[(BatchKey, Stimulus)]) -> Self {
        let mut strongest = batch[0].1;
        let (mut low, mut high) = (strongest.position, strongest.position);
        for (_, stimulus) in batch {
            (low, high) = (low.min(stimulus.position), high.max(stimulus.position));
            if stimulus.range() > strongest.range() {
                strongest.spread = stimulus.spread;
            }
        }
        Self { low, high, strongest }
    }

    /// A sphere that holds every listener who can notice one of the noises.
    fn reach(&self, units_per_metre: f32) -> Region {
        let half = (self.high - self.low) / 2.0;
        let centre = self.low + half;
        let spread = (centre - self.low).max(self.high - centre).length();
        Region::sphere(TeamSet::MAX, centre, (self.strongest.range() * units_per_metre + spread) * 1.001)
    }

    fn may_reach(&self, receiver: &Receiver, method: SenseMethod) -> bool {
        let position = receiver.position.clamp(self.low, self.high);
        receiver.strength(&Stimulus { position, ..self.strongest }, method).is_some()
    }
}

impl Perception {
    /// Finds the listeners that notice the waiting stimuli, and makes them pending.
    pub(super) fn deliver_stimuli(&mut self, keys: &impl BoundKeys) {
        let (mut batched, scale) = (std::mem::take(&mut self.stimuli.batched), self.space.units_per_metre);
        batched.clear();
        batched.extend(self.stimuli.waiting.drain(..).map(|stimulus| {
            let source = &mut self.entities.slots[stimulus.source];
            source.has_stimuli = false;
            (stimulus.batch(source, scale), stimulus)
        }));
        batched.sort_unstable_by_key(|(batch, it)| {
            let position = it.position.to_array().map(f32::to_bits);
            (*batch, Reverse(it.strength.to_bits()), it.source, position, it.range().to_bits())
        });

        let (mut hits, mut start) = (std::mem::take(&mut self.hits), 0);
        for batch in batched.chunk_by(|left, right| left.0 == right.0) {
            let bounds = Bounds::of(batch);
            if let Destination::Victim(victim) = batch[0].0.destination {
                self.deliver(batch, start, &bounds, victim, keys);
            } else {
                self.entities.tidy(TeamSet::MAX);
                self.entities.search(bounds.reach(scale), &mut hits);
                hits.iter().for_each(|hit| self.deliver(batch, start, &bounds, hit.slot(), keys));
            }
            start += batch.len() as u32;
        }
        (self.stimuli.batched, self.hits) = (batched, hits);

        let Stimuli { deliveries, most_heard, .. } = &mut self.stimuli;
        deliveries.sort_unstable_by_key(|delivery| Reverse(delivery.listener));
        let pairs: u64 = deliveries.iter().map(|delivery| delivery.batch.len() as u64).sum();
        let work = self.allowance.work();
        *most_heard =
            if pairs <= work as u64 { usize::MAX } else { ALWAYS_HEARD.max(work / deliveries.len()) };
    }

    fn deliver(
        &mut self,
        batch: &[(BatchKey, Stimulus)],
        start: u32,
        bounds: &Bounds,
        body: u32,
        keys: &impl BoundKeys,
    ) {
        let Entity { listener: Some(index), position, team, .. } = self.entities.slots[body] else { return };
        let listener = &self.listeners[index];
        if listener.paused_at.is_some() {
            return;
        }
        let units_per_metre = self.space.units_per_metre;
        let receiver = Receiver { listener: index, body, position, units_per_metre, now: self.now };
        for (place, sense) in (0..).zip(&self.rules.profiles[listener.profile.index()].senses) {
            if !sense.method.is_momentary() {
                continue;
            }
            let detected = sense.detect.teams(self.rules.attitudes(team));
            let method = sense.method_in(&SenseScope::new(listener.agent, keys, units_per_metre));
            if batch[0].0.teams.iter().any(|&team| includes(detected, team))
                && !method.is_off()
                && bounds.may_reach(&receiver, method)
                && receiver.notice(batch, method).next().is_some()
            {
                let batch = start..start + batch.len() as u32;
                self.stimuli.deliveries.push(Delivery { listener: index, sense: place, batch });
                self.schedule.pending.insert(index);
            }
        }
    }

    /// Ends a step. What a source did before it changed team has been noticed, and is next held to its new team.
    /// Returns whether some source had departed.
    pub(super) fn review_sources(&mut self) -> bool {
        let mut has_departed = false;
        for place in 0..self.stimuli.batched.len() {
            let (BatchKey { teams: [then, now], .. }, Stimulus { source, .. }) = self.stimuli.batched[place];
            has_departed |= self.entities.slots[source].has_departed();
            if then != now {
                self.mark_changed(source);
            }
        }
        has_departed
    }
}
