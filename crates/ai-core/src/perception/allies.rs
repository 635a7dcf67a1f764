//! The `team` sense. Allies pass on only what they sense themselves, so no report circles for ever.

use std::cmp::Reverse;

use glam::Vec3;

use super::keys::{BoundKeys, SenseScope};
use super::memory::{Presence, Trace};
use super::{Listener, Perception};
use crate::model::{Sense, SenseMethod, SenseProfile, SenseRules, includes};
use crate::space::{Entry, Region};
use crate::value::buffers;

/// Hearing an ally out costs about as much as sensing this many targets.
const ALLY_WEIGHT: usize = 4;

/// The best report of each target, and who made it.
#[derive(Clone, Debug, Default)]
pub(super) struct Reports {
    best: Vec<(u32, Trace)>,
    /// For each slot, where its report would be. It is never cleared: a place counts only if it points back.
    places: Vec<u32>,
}

impl Reports {
    fn begin(&mut self, slots: usize) {
        self.best.clear();
        self.places.resize(slots.max(self.places.len()), 0);
    }

    fn add(&mut self, report: (u32, Trace)) {
        let rank =
            |(teller, trace): &(u32, Trace)| (!trace.is_sensed(), Reverse(trace.time), trace.sense, *teller);
        let place = &mut self.places[report.1.target as usize];
        match self.best.get_mut(*place as usize).filter(|best| best.1.target == report.1.target) {
            Some(best) if rank(&report) < rank(best) => *best = report,
            Some(_) => {}
            None => {
                *place = self.best.len() as u32;
                self.best.push(report);
            }
        }
    }

    fn iter(&self) -> impl Iterator<Item = &Trace> {
        self.best.iter().map(|(_, trace)| trace)
    }

    pub fn shrink(&mut self) {
        buffers::shrink(&mut self.best);
    }
}

pub(super) fn team_sense(profile: &SenseProfile) -> Option<(u8, &Sense)> {
    (0..).zip(&profile.senses).find(|(_, sense)| matches!(sense.method, SenseMethod::Team { .. }))
}

impl Perception {
    /// Among a crowd of allies a listener may have to wait its turn. What it was last told stands meanwhile.
    pub(super) fn hear_from_allies(&mut self, index: u32, keys: &impl BoundKeys) {
        let Self { rules, entities, listeners, crowds, hits, intake, reports, .. } = self;
        let profile = &rules.profiles[listeners[index].profile.index()];
        let Some((place, sense)) = team_sense(profile) else { return };
        let scale = self.space.units_per_metre;
        let method = sense.method_in(&SenseScope::new(listeners[index].agent, keys, scale));
        let SenseMethod::Team { radius } = method else { return };
        let own_slot = listeners[index].body;
        let body = entities.slots[own_slot];
        let attitudes = rules.attitudes(body.team);
        let wanted = sense.detect.teams(attitudes);

        let friends = if body.is_posed && !method.is_off() { attitudes.friendly } else { 0 };
        let region = Region::sphere(friends, body.position, radius * scale);
        let is_served = crowds.search(entities, region, ALLY_WEIGHT, hits);
        listeners[index].set_owed(index, place, !is_served, crowds);
        if !is_served {
            return;
        }

        reports.begin(entities.slots.place_count());
        let allies = hits.iter().filter(|hit| hit.slot() != own_slot).map(|hit| &entities.slots[hit.slot()]);
        for ally in allies.filter(|ally| includes(rules.attitudes(ally.team).friendly, body.team)) {
            let Some(teller) = ally.listener.filter(|&teller| listeners[teller].paused_at.is_none()) else {
                continue;
            };
            let is_wanted = |trace: &Trace| {
                trace.target != own_slot && includes(wanted, entities.slots[trace.target].team)
            };
            listeners[teller].first_hand(rules).filter(is_wanted).for_each(|it| reports.add((teller, it)));
        }

        let memory = &mut listeners[index].memory;
        hits.clear();
        for report in reports.iter().filter(|report| report.is_sensed()) {
            hits.push(Entry::new(report.target, report.position, true));
        }
        hits.index(entities.slots.place_count());
        memory.hold(place, hits, Vec3::is_finite, self.now, intake);
        memory.fade(profile, self.now);
        let is_news = |report: &&Trace| {
            !report.is_sensed()
                && report.age(self.now) < sense.memory
                && !self.forgotten.covers(index, report)
        };
        for report in reports.iter().filter(is_news) {
            let moment = Trace::new(report.target, place, Presence::Fresh, report.position, report.time);
            memory.note(moment, intake, |old| (old.time < report.time).then_some(moment.strength));
        }
    }
}

impl Listener {
    /// What a listener can tell an ally: what it senses now, and the noises and hits that it remembers.
    fn first_hand(&self, rules: &SenseRules) -> impl Iterator<Item = Trace> {
        let senses = &rules.profiles[self.profile.index()].senses;
        self.memory.traces.iter().filter_map(move |&trace| match senses[usize::from(trace.sense)].method {
            SenseMethod::Team { .. } => None,
            SenseMethod::Damage | SenseMethod::Hearing { .. } => (!trace.is_gone()).then_some(trace),
            _ if !trace.is_sensed() => None,
            SenseMethod::Sight { line_of_sight: Some(_), .. } => {
                Some(Trace { position: self.sightlines.get(trace.target)?.clear_at?, ..trace })
            }
            SenseMethod::Sight { .. } | SenseMethod::Proximity(_) => Some(trace),
        })
    }
}
