//! A step: each listener that is due senses, then hears from its allies, then writes its keys.

use glam::Vec3;

use super::bindings::{Binder, BoundKeys};
use super::entities::Entity;
use super::grid::{Entry, Grid};
use super::memory::{Presence, Standpoint, Trace};
use super::region::{Region, squared};
use super::schedule::next_beat;
use super::sightlines::{self, SIGHT};
use super::{Listener, Perception, stimuli};
use crate::model::{Organ, SenseProfile, SenseRules, includes};
use crate::value::time::{Micros, NEVER};

impl Perception {
    /// Advances to `now`. Sight questions wait for [`Self::next_question`].
    #[inline]
    pub fn step(&mut self, now: Micros, keys: &mut impl BoundKeys) {
        self.now = now;
        if self.has_listeners() {
            self.prepare_index();
            self.expire_questions();
            self.schedule.ring(now, |index| self.listeners.get(index)?.alarm);
            self.deliver_stimuli();
            self.visit_pending(true, keys);
        }
    }

    /// Acts on answers, removals and changes of team, with no time passing.
    #[inline]
    pub fn settle(&mut self, keys: &mut impl BoundKeys) {
        if self.has_listeners() {
            self.prepare_index();
            self.visit_pending(false, keys);
        }
    }

    /// Cells are sized for the median search, so that one huge or tiny radius does not spoil them.
    fn prepare_index(&mut self) {
        self.entities.ensure_index(|| {
            let senses = self.rules.profiles.iter().flat_map(|profile| &profile.senses);
            let mut radii: Vec<f32> = senses
                .filter_map(|sense| match sense.organ {
                    Organ::Sight { reach, .. } | Organ::Proximity(reach) => Some(reach.lose_radius),
                    _ => None,
                })
                .collect();
            radii.sort_by(f32::total_cmp);
            let usual = radii.get(radii.len().saturating_sub(1) / 2).map_or(10.0, |radius| radius.max(1.0));
            Grid::new(self.space.ground_axes(), usual * self.space.units_per_metre)
        });
    }

    fn visit_pending(&mut self, is_step: bool, keys: &mut impl BoundKeys) {
        self.find_affected_listeners();
        while let Some(index) = self.schedule.pending.pop_first() {
            if self.sense(index, is_step) {
                self.schedule.sharing.insert(index);
            } else {
                self.conclude(index, keys);
            }
        }
        while let Some(index) = self.schedule.sharing.pop_first() {
            self.hear_from_allies(index);
            self.conclude(index, keys);
        }
        self.release_changed_entities();
    }

    fn find_affected_listeners(&mut self) {
        let slots = &self.entities.slots;
        if self.changed.iter().any(|&slot| slots[slot].may_be_known) {
            for (index, listener) in self.listeners.iter_mut() {
                let traced = listener.memory.traces.iter().map(|trace| trace.target);
                let mut known = traced.chain(listener.sightlines.iter().map(|sightline| sightline.target));
                if known.any(|target| slots[target].is_changed) {
                    listener.needs_review = true;
                    self.schedule.pending.insert(index);
                }
            }
        }
    }

    /// Runs the listener's own senses that are due. True if its `team` sense is due too.
    #[inline]
    fn sense(&mut self, index: u32, is_step: bool) -> bool {
        let Self { rules, entities, hits, intake, now, .. } = self;
        let (now, scale) = (*now, self.space.units_per_metre);
        let listener = &mut self.listeners[index];
        let profile = &rules.profiles[listener.profile.index()];
        let body = entities.slots[listener.body];
        let attitudes = rules.attitudes(body.team);

        if std::mem::take(&mut listener.needs_review) {
            let is_refused = |target: u32, sense: u8| {
                let (target, sense) = (&entities.slots[target], &profile.senses[usize::from(sense)]);
                target.is_removed || !includes(sense.detect.teams(attitudes), target.team)
            };
            listener.memory.forget_where(|trace| is_refused(trace.target, trace.sense));
            listener.memory.is_untidy = true;
            listener.sightlines.retain(|sightline| !is_refused(sightline.target, SIGHT));
        }

        let has_answers = std::mem::take(&mut listener.has_answers);
        let mut is_sharing = false;
        if listener.paused_at.is_none() {
            for (place, sense) in (0..).zip(&profile.senses) {
                let is_due = is_step && listener.next_sensing(index, sense.every) <= now;
                let teams = if body.is_posed { sense.detect.teams(attitudes) } else { 0 };
                let (reach, region) = match sense.organ {
                    Organ::Sight { reach, cone, .. } if is_due || has_answers => {
                        (reach, Region::cone(body.position, body.facing, cone, reach.lose_radius * scale))
                    }
                    Organ::Proximity(reach) if is_due => {
                        (reach, Region::sphere(body.position, reach.lose_radius * scale))
                    }
                    organ => {
                        is_sharing |= is_due && matches!(organ, Organ::Team { .. });
                        continue;
                    }
                };
                entities.search(teams, region, hits);
                hits.index(entities.slots.places().len());
                hits.take(listener.body);
                let limit = squared(reach.radius * scale);
                let can_gain = |position: Vec3| position.distance_squared(body.position) <= limit;
                if let Organ::Sight { line_of_sight: Some(_), .. } = sense.organ {
                    self.questions.screen(
                        (index, &mut listener.sightlines),
                        hits,
                        can_gain,
                        is_due,
                        entities,
                    );
                }
                listener.memory.hold(place, hits, can_gain, now, intake);
            }
            listener.memory.fade(profile, now);
            if is_step {
                stimuli::receive(index, &mut self.deliveries, &profile.senses, &mut listener.memory, intake);
                listener.sensed_at = Some(now);
                listener.slowest = slowest_interval(profile, body.position, &self.focus, scale);
            }
        }
        listener.memory.admit(&standpoint(rules, profile, &body), entities, intake);
        is_sharing
    }

    /// Allies pass on only what they sense themselves, so no report circles for ever.
    fn hear_from_allies(&mut self, index: u32) {
        let Self { rules, entities, listeners, hits, intake, reports, .. } = self;
        let profile = &rules.profiles[listeners[index].profile.index()];
        let Some((place, sense, radius)) =
            (0..).zip(&profile.senses).find_map(|(place, sense)| match sense.organ {
                Organ::Team { radius } => Some((place, sense, radius * self.space.units_per_metre)),
                _ => None,
            })
        else {
            return;
        };
        let own_slot = listeners[index].body;
        let body = entities.slots[own_slot];
        let attitudes = rules.attitudes(body.team);
        let wanted = sense.detect.teams(attitudes);

        let friends = if body.is_posed { attitudes.friendly } else { 0 };
        entities.search(friends, Region::sphere(body.position, radius), hits);
        reports.clear();
        let allies = hits.iter().filter(|hit| hit.slot() != own_slot).map(|hit| &entities.slots[hit.slot()]);
        for ally in allies.filter(|ally| includes(rules.attitudes(ally.team).friendly, body.team)) {
            let Some(teller) = ally.listener.filter(|&teller| listeners[teller].paused_at.is_none()) else {
                continue;
            };
            let is_wanted = |trace: &Trace| {
                trace.target != own_slot && includes(wanted, entities.slots[trace.target].team)
            };
            reports
                .extend(listeners[teller].first_hand(rules).filter(is_wanted).map(|trace| (teller, trace)));
        }
        reports.sort_unstable_by_key(|(teller, trace)| {
            (trace.target, !trace.is_sensed(), std::cmp::Reverse(trace.time), trace.sense, *teller)
        });
        reports.dedup_by_key(|(_, trace)| trace.target);

        let memory = &mut listeners[index].memory;
        hits.clear();
        for (_, report) in reports.iter().filter(|(_, report)| report.is_sensed()) {
            hits.push(Entry::new(report.target, report.position, true));
        }
        hits.index(entities.slots.places().len());
        memory.hold(place, hits, Vec3::is_finite, self.now, intake);
        memory.fade(profile, self.now);
        for (_, report) in reports.iter().filter(|(_, report)| !report.is_sensed()) {
            if report.age(self.now) < sense.memory {
                let moment = Trace::new(report.target, place, Presence::Fresh, report.position, report.time);
                memory.note(moment, intake, |old| (old.time < report.time).then_some(moment.strength));
            }
        }
        memory.admit(&standpoint(rules, profile, &body), entities, intake);
    }

    #[inline]
    fn conclude(&mut self, index: u32, keys: &mut impl BoundKeys) {
        let listener = &mut self.listeners[index];
        let profile = &self.rules.profiles[listener.profile.index()];
        let body = &self.entities.slots[listener.body];
        let binder = Binder {
            agent: listener.agent,
            standpoint: &standpoint(&self.rules, profile, body),
            attitudes: self.rules.attitudes(body.team),
            entities: &self.entities,
            units_per_metre: self.space.units_per_metre,
            now: listener.paused_at.unwrap_or(self.now),
        };
        binder.bind(&mut listener.memory, &mut self.list, keys);
        listener.memory.tidy(profile);
        self.set_alarm(index);
    }

    #[inline]
    pub(super) fn set_alarm(&mut self, index: u32) {
        let listener = &mut self.listeners[index];
        let senses = self.rules.profiles[listener.profile.index()].senses.iter();
        let time = senses
            .filter(|sense| !sense.organ.is_momentary() || !listener.memory.traces.is_empty())
            .map(|sense| listener.next_sensing(index, sense.every))
            .fold(listener.memory.forget_at, Micros::min);
        let time = (time != NEVER && listener.paused_at.is_none()).then_some(time);
        self.schedule.set_alarm(index, &mut listener.alarm, time, self.now);
    }
}

impl Listener {
    #[inline]
    fn next_sensing(&self, index: u32, every: Micros) -> Micros {
        self.sensed_at.map_or(0, |time| next_beat(index, every.max(self.slowest), time))
    }

    /// What it can tell an ally: what it senses now, and the noises and hits that it remembers.
    fn first_hand(&self, rules: &SenseRules) -> impl Iterator<Item = Trace> {
        let senses = &rules.profiles[self.profile.index()].senses;
        self.memory.traces.iter().filter_map(move |&trace| match senses[usize::from(trace.sense)].organ {
            Organ::Team { .. } => None,
            Organ::Damage | Organ::Hearing { .. } => (!trace.is_gone()).then_some(trace),
            _ if !trace.is_sensed() => None,
            Organ::Sight { line_of_sight: Some(_), .. } => {
                let sightline = &self.sightlines[sightlines::find(&self.sightlines, trace.target)?];
                Some(Trace { position: sightline.clear_at?, ..trace })
            }
            Organ::Sight { .. } | Organ::Proximity(_) => Some(trace),
        })
    }
}

#[inline]
fn standpoint<'a>(rules: &SenseRules, profile: &'a SenseProfile, body: &Entity) -> Standpoint<'a> {
    let position = body.is_posed.then_some(body.position);
    Standpoint { profile, position, hostile: rules.attitudes(body.team).hostile }
}

/// The interval that distance from the focus points imposes. With no focus point nobody is far.
#[inline]
fn slowest_interval(profile: &SenseProfile, position: Vec3, focus: &[Vec3], scale: f32) -> Micros {
    let is_beyond = |metres: f32| {
        !focus.is_empty()
            && focus.iter().all(|point| point.distance_squared(position) > squared(metres * scale))
    };
    profile.far.iter().filter(|band| is_beyond(band.beyond)).map(|band| band.every).max().unwrap_or(0)
}
