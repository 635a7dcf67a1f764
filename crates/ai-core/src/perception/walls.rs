//! Hearing with `through_walls`: a noise is held, asked about, and only then remembered.

use std::cmp::Reverse;

use super::Perception;
use super::held_noises::{HeldNoise, Stage};
use super::keys::{BoundKeys, SenseScope};
use super::memory::{Presence, Trace};
use super::stimuli::unfaded;
use crate::model::{Sense, SenseMethod, SenseProfile, includes};
use crate::value::Micros;

pub(super) fn hearing(profile: &SenseProfile) -> Option<(u8, &Sense)> {
    (0..).zip(&profile.senses).find(|(_, sense)| matches!(sense.method, SenseMethod::Hearing { .. }))
}

impl Perception {
    /// The noises of a paused listener wait for it.
    pub(super) fn expire_noises(&mut self) {
        let patience = |index: u32| {
            let listener = Some(&self.listeners[index]).filter(|listener| listener.paused_at.is_none())?;
            let (_, sense) = hearing(&self.rules.profiles[listener.profile.index()])?;
            Some(sense.method.walls()?.timeout)
        };
        self.noises.expire(self.now, patience, |index| self.unanswered.push(self.listeners[index].agent));
    }

    /// Makes pending the listeners that have a noise to take in.
    pub(super) fn find_decided_noises(&mut self) {
        for index in self.noises.holders().filter(|&index| self.listeners[index].paused_at.is_none()) {
            if self.noises.of(index).iter().any(|noise| noise.stage.is_decided()) {
                self.schedule.pending.insert(index);
            }
        }
    }

    /// Takes in the listener's noises that are decided, and asks about those that have just arrived.
    #[inline(never)]
    pub(super) fn hear_through_walls(&mut self, index: u32, keys: &impl BoundKeys) {
        let listener = &self.listeners[index];
        let has_noises = !self.noises.arrivals.is_empty() || !self.noises.of(index).is_empty();
        if !has_noises || listener.paused_at.is_some() {
            return;
        }
        let Some((place, sense)) = hearing(&self.rules.profiles[listener.profile.index()]) else { return };
        let method = sense.method_in(&SenseScope::new(listener.agent, keys, self.space.units_per_metre));

        let mut heard = std::mem::take(&mut self.noises.heard);
        self.noises.retain(index, |noise| {
            let strength = match noise.stage {
                Stage::Waiting | Stage::Open => return true,
                Stage::Clear => Some(noise.strength),
                Stage::Blocked => noise.muffled,
            };
            let moment = Trace::new(noise.source, place, Presence::Fresh, noise.position, noise.time);
            heard.extend(strength.map(|strength| Trace { strength, team: noise.team, ..moment }));
            false
        });
        self.hold_arrivals(index, method, &mut heard);
        self.remember_noises(index, &mut heard);
        heard.clear();
        self.noises.heard = heard;
    }

    /// The loudest are asked about. Those for which there is no room count as blocked, and go to `heard`.
    fn hold_arrivals(&mut self, index: u32, method: SenseMethod, heard: &mut Vec<Trace>) {
        let SenseMethod::Hearing { threshold, walls: Some(walls), .. } = method else { return };
        let listener = &self.listeners[index];
        let profile = &self.rules.profiles[listener.profile.index()];
        let room = self.allowance.room_for_noises(profile, self.by_agent.len());
        let heard_from = self.entities.slots[listener.body].position;

        let mut arrivals = std::mem::take(&mut self.noises.arrivals);
        arrivals.sort_unstable_by_key(|noise| (Reverse(noise.strength.to_bits()), order(noise)));
        for noise in arrivals.drain(..) {
            let Trace { time, position, strength, target: source, team, .. } = noise;
            let muffled = Some(strength * walls.share).filter(|&left| walls.share > 0.0 && left >= threshold);
            if self.noises.of(index).len() >= room {
                heard.extend(muffled.map(|strength| Trace { strength, ..noise }));
                continue;
            }
            self.questions.last_serial += 1;
            let (serial, stage) = (self.questions.last_serial, Stage::Waiting);
            let held =
                HeldNoise { serial, stage, time, source, team, position, heard_from, strength, muffled };
            self.noises.hold(index, held);
            self.questions.asking.insert(index);
        }
        self.noises.arrivals = arrivals;
    }

    fn remember_noises(&mut self, index: u32, heard: &mut [Trace]) {
        let listener = &mut self.listeners[index];
        let senses = &self.rules.profiles[listener.profile.index()].senses;
        let attitudes = self.rules.attitudes(self.entities.slots[listener.body].team);
        heard.sort_unstable_by_key(order);
        for noises in heard.chunk_by(|left, right| left.target == right.target) {
            let sense = &senses[usize::from(noises[0].sense)];
            let news = noises[1..].iter().fold(noises[0], |sum, next| joined(&sum, next, sense.memory));
            let known = listener.memory.find(news.target, news.sense).filter(|trace| !trace.is_gone());
            let moment = known.map_or(news, |known| joined(known, &news, sense.memory));
            let moment = Trace { presence: Presence::Fresh, team: news.team, ..moment };
            listener.memory.note(moment, &mut self.intake, |_| Some(moment.strength));

            let team = self.entities.slots[news.target].team;
            if team != news.team || !includes(sense.detect.teams(attitudes), team) {
                self.noises.late_hearers.push(listener.body);
            }
        }
    }

    /// Ends a step or a settle. A noise from before a change of team has been noticed, and is next held to the new
    /// teams.
    pub(super) fn review_late_hearers(&mut self) {
        while let Some(body) = self.noises.late_hearers.pop() {
            self.review_listener(body);
        }
    }
}

/// A total order, so that the order of the host's calls decides nothing.
fn order(noise: &Trace) -> impl Ord + use<> {
    (
        noise.target,
        noise.time,
        noise.strength.to_bits(),
        noise.position.to_array().map(f32::to_bits),
        noise.team,
    )
}

/// Two noises of one source as one, whichever was answered first: the later, no quieter than the other has faded to.
fn joined(one: &Trace, other: &Trace, memory: Micros) -> Trace {
    let is_in_order = (one.time, one.strength) <= (other.time, other.strength);
    let (earlier, later) = if is_in_order { (one, other) } else { (other, one) };
    let faded = earlier.strength * unfaded(later.time - earlier.time, memory);
    Trace { strength: if faded > later.strength { faded } else { later.strength }, ..*later }
}
