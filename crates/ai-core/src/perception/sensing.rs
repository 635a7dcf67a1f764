//! A step: each listener that is due senses, then hears from its allies, then writes its keys.

use glam::Vec3;

use super::crowds::{Allowance, Crowds};
use super::glance::Look;
use super::keys::{BoundKeys, SenseScope};
use super::memory::Standpoint;
use super::schedule::next_beat;
use super::sightlines::SIGHT;
use super::stimuli::Receiver;
use super::{Listener, Perception};
use crate::model::{Sense, SenseMethod, SenseProfile, SenseRules, includes};
use crate::space::{Conventions, Entities, Hits, Region, Standing, squared};
use crate::value::{Micros, NEVER};

/// How often departed entities that no listener remembers are freed.
const RELEASE_EVERY: Micros = 1_000_000;

/// Why a listener is visited.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Occasion {
    Step,
    Settle,
    /// The listener's turn has come to search a crowd, with these senses.
    Turn(u16),
}

impl Perception {
    /// Advances to `now`. Sight questions wait for [`Self::open_questions`].
    #[inline]
    pub fn step(&mut self, now: Micros, sight_queries: u32, keys: &mut impl BoundKeys) {
        let before = std::mem::replace(&mut self.now, now);
        if !self.has_listeners() {
            return;
        }
        self.prepare(sight_queries);
        self.expire_questions();
        self.schedule.ring(now);
        self.forgotten.expire(now);
        self.expire_noises();
        self.find_decided_noises();
        self.follow_keys(keys);
        self.deliver_stimuli(keys);
        let are_stimuli_many = self.stimuli.are_many();
        self.visit_pending(Occasion::Step, keys);
        self.serve_turns(keys);
        self.release_changed_entities();
        self.review_late_hearers();
        if self.review_sources() || before / RELEASE_EVERY != now / RELEASE_EVERY {
            self.release_the_departed();
        }
        let are_questions_many = self.questions.are_many() || self.noises.are_many();
        self.note_load(are_stimuli_many || self.crowds.were_searched() || are_questions_many);
    }

    /// Acts on answers, removals and changes of team, with no time passing.
    #[inline]
    pub fn settle(&mut self, sight_queries: u32, keys: &mut impl BoundKeys) {
        if self.has_listeners() {
            self.prepare(sight_queries);
            self.find_decided_noises();
            self.visit_pending(Occasion::Settle, keys);
            self.release_changed_entities();
            self.review_late_hearers();
        }
    }

    fn prepare(&mut self, sight_queries: u32) {
        self.allowance = Allowance::new(sight_queries);
        self.crowds.refill(self.allowance);
        self.prepare_index();
    }

    /// Cells are sized for the median search, so that one huge or tiny radius does not spoil them. A radius that
    /// only the keys give is zero here, and has no say.
    fn prepare_index(&mut self) {
        self.entities.ensure_index(self.space, || {
            let senses = self.rules.profiles.iter().flat_map(|profile| &profile.senses);
            let reach = |sense: &Sense| match sense.method {
                SenseMethod::Sight { reach, .. } | SenseMethod::Proximity(reach) => Some(reach.lose_radius),
                _ => None,
            };
            let mut radii: Vec<f32> = senses.filter_map(reach).filter(|&radius| radius > 0.0).collect();
            radii.sort_by(f32::total_cmp);
            radii.get(radii.len().saturating_sub(1) / 2).map_or(10.0, |radius| radius.max(1.0))
        });
    }

    fn visit_pending(&mut self, occasion: Occasion, keys: &mut impl BoundKeys) {
        self.find_affected_listeners();
        let mut fetched = 0;
        while let Some(index) = self.schedule.pending.pop_first() {
            if index >= fetched {
                fetched = self.fetch_memories(index);
            }
            if self.sense(index, occasion, keys) {
                self.schedule.sharing.insert(index);
            } else {
                self.conclude(index, keys);
            }
        }
        while let Some(index) = self.schedule.sharing.pop_first() {
            self.hear_from_allies(index, keys);
            self.admit(index, keys);
            self.conclude(index, keys);
        }
    }

    /// Reads the traces of `first` and the next few pending listeners, so that their cache misses overlap. Returns
    /// the index after the last.
    fn fetch_memories(&self, first: u32) -> u32 {
        const AT_ONCE: usize = 16;
        let (mut touched, mut end) = (0, first);
        for index in std::iter::once(first).chain(self.schedule.pending.iter()).take(AT_ONCE) {
            touched =
                self.listeners[index].memory.traces.iter().fold(touched, |all, trace| all ^ trace.sense);
            end = index + 1;
        }
        std::hint::black_box(touched);
        end
    }

    fn serve_turns(&mut self, keys: &mut impl BoundKeys) {
        while let Some(index) = self.crowds.take_turn() {
            let owed = std::mem::take(&mut self.listeners[index].owed);
            if self.sense(index, Occasion::Turn(owed), keys) {
                self.hear_from_allies(index, keys);
                self.admit(index, keys);
            }
            self.conclude(index, keys);
        }
    }

    /// Runs the listener's own senses that are due. True if its `team` sense is due too.
    #[inline(always)]
    fn sense(&mut self, index: u32, occasion: Occasion, keys: &impl BoundKeys) -> bool {
        let Self { rules, entities, crowds, hits, intake, now, .. } = self;
        let (now, scale) = (*now, self.space.units_per_metre);
        let listener = &mut self.listeners[index];
        let profile = &rules.profiles[listener.profile.index()];
        let body = entities.slots[listener.body];
        let attitudes = rules.attitudes(body.team);
        if std::mem::take(&mut listener.needs_review) {
            listener.review(rules, entities);
        }

        let has_answers = std::mem::take(&mut listener.has_answers);
        let (mut is_sharing, mut look) = (false, None);
        if listener.paused_at.is_none() {
            for (place, sense) in (0..).zip(&profile.senses).filter(|(_, sense)| !sense.method.is_momentary())
            {
                let is_due = match occasion {
                    Occasion::Step => listener.next_sensing(index, sense.every) <= now,
                    Occasion::Settle => false,
                    Occasion::Turn(owed) => owed >> place & 1 != 0,
                };
                let mut teams = if body.is_posed { sense.detect.teams(attitudes) } else { 0 };
                let (present, mut method) = (&mut None, &sense.method);
                if let Some(formulas) = sense.formulas.as_ref().filter(|_| is_due || has_answers) {
                    method = present
                        .insert(formulas.apply(*method, &SenseScope::new(listener.agent, keys, scale)));
                    teams = if method.is_off() { 0 } else { teams };
                }
                let (reach, region) = match *method {
                    SenseMethod::Sight { reach, cone, .. } if is_due || has_answers => (
                        reach,
                        Region::cone(teams, body.position, body.facing, cone, reach.lose_radius * scale),
                    ),
                    SenseMethod::Proximity(reach) if is_due => {
                        (reach, Region::sphere(teams, body.position, reach.lose_radius * scale))
                    }
                    method => {
                        is_sharing |= is_due && matches!(method, SenseMethod::Team { .. });
                        continue;
                    }
                };
                // In mid-sweep, a search would find no place free for whoever it found.
                let sightlines = &listener.sightlines;
                let is_worthwhile = is_due || sightlines.sweep.is_none() || sightlines.can_sweep_on();
                let is_complete = is_worthwhile && crowds.search(entities, region, 1, hits);
                if !is_complete {
                    listener.follow(place, sense.method, entities, region, hits);
                }
                if is_due {
                    listener.set_owed(index, place, !is_complete, crowds);
                }
                hits.index(entities.slots.place_count());
                hits.take(listener.body);
                let limit = squared(reach.radius * scale);
                let can_gain = |position: Vec3| position.distance_squared(body.position) <= limit;
                if sense.method.asks_host() {
                    listener.sightlines.screen(hits, can_gain, &mut self.glance.newcomers);
                    look = Some(Look { is_due, is_complete });
                }
                listener.memory.hold(place, hits, can_gain, now, intake);
            }
            listener.memory.fade(profile, now);
            if occasion == Occasion::Step {
                let position = body.position;
                let receiver =
                    Receiver { listener: index, body: listener.body, position, units_per_metre: scale, now };
                if self.stimuli.has_deliveries(index) {
                    self.stimuli.unpack(
                        &receiver,
                        &profile.senses,
                        &SenseScope::new(listener.agent, keys, scale),
                    );
                    self.stimuli.receive(
                        &profile.senses,
                        &mut listener.memory,
                        intake,
                        &mut self.noises.arrivals,
                    );
                }
                listener.sensed_at = Some(now);
                listener.slowest = slowest_interval(profile, position, &self.focus, scale);
            }
        }
        if self.noises.has_room_for(index) {
            self.hear_through_walls(index, keys);
        }
        self.admit(index, keys);
        if let Some(look) = look {
            self.ask_about_cone(index, look, keys);
        }
        is_sharing
    }

    /// Takes in what has arrived, and lets go of the targets that there is no room for.
    #[inline(always)]
    fn admit(&mut self, index: u32, keys: &impl BoundKeys) {
        let listener = &mut self.listeners[index];
        if listener.memory.is_untidy || self.intake.has_arrivals() {
            self.intake.identify(&mut self.entities);
            let standpoint = listener.standpoint(&self.rules, &self.entities, self.space, self.now);
            listener.memory.admit(&standpoint, &mut self.intake, keys);
        }
    }

    #[inline]
    pub(super) fn conclude(&mut self, index: u32, keys: &mut impl BoundKeys) {
        let listener = &mut self.listeners[index];
        let standpoint = listener.standpoint(&self.rules, &self.entities, self.space, self.now);
        standpoint.bind(&mut listener.memory, &mut self.list, keys);
        listener.memory.tidy(standpoint.profile);
        self.set_alarm(index);
    }

    #[inline]
    pub(super) fn set_alarm(&mut self, index: u32) {
        let listener = &mut self.listeners[index];
        let senses = self.rules.profiles[listener.profile.index()].senses.iter();
        let (mut time, mut last_interval) = (listener.memory.forget_at, None);
        for sense in senses.filter(|sense| !sense.method.is_momentary() || !listener.memory.traces.is_empty())
        {
            // Most share an interval, and dividing is slow.
            if last_interval.replace(sense.every) != Some(sense.every) {
                time = time.min(listener.next_sensing(index, sense.every));
            }
        }
        self.schedule.set_alarm(index, if listener.paused_at.is_none() { time } else { NEVER });
    }
}

impl Listener {
    #[inline]
    fn next_sensing(&self, index: u32, every: Micros) -> Micros {
        self.sensed_at.map_or(0, |time| next_beat(index, every.max(self.slowest), time))
    }

    #[inline]
    pub(super) fn set_owed(&mut self, index: u32, sense: u8, is_owed: bool, crowds: &mut Crowds) {
        if is_owed {
            self.owed |= 1 << sense;
            crowds.owed.insert(index);
        } else if self.owed != 0 {
            self.owed &= !(1 << sense);
            if self.owed == 0 {
                crowds.owed.remove(index);
            }
        }
    }

    /// Forgets the targets that have just been removed, or no longer pass a sense's filter.
    fn review(&mut self, rules: &SenseRules, entities: &Entities) {
        let senses = &rules.profiles[self.profile.index()].senses;
        let attitudes = rules.attitudes(entities.slots[self.body].team);
        let is_refused = |target: u32, sense: u8| {
            let target = &entities.slots[target];
            target.standing != Standing::Present && target.is_changed
                || !includes(senses[usize::from(sense)].detect.teams(attitudes), target.team)
        };
        self.memory.forget_where(|trace| is_refused(trace.target, trace.sense));
        self.memory.is_untidy = true;
        self.sightlines.retain(|sightline| !is_refused(sightline.target, SIGHT));
    }

    /// In place of a search, finds which of the targets that a sense already has are still in its region.
    #[cold]
    fn follow(&self, sense: u8, method: SenseMethod, entities: &Entities, region: Region, hits: &mut Hits) {
        if method.asks_host() {
            entities.search_among(self.sightlines.lines().iter().map(|line| line.target), region, hits);
        } else {
            let traces = self.memory.traces.iter().filter(|trace| trace.sense == sense);
            entities.search_among(traces.map(|trace| trace.target), region, hits);
        }
    }

    #[inline]
    pub(super) fn standpoint<'a>(
        &self,
        rules: &'a SenseRules,
        entities: &'a Entities,
        space: Conventions,
        now: Micros,
    ) -> Standpoint<'a> {
        let (profile, body) = (&rules.profiles[self.profile.index()], &entities.slots[self.body]);
        let (position, attitudes) = (body.is_posed.then_some(body.position), rules.attitudes(body.team));
        let (units_per_metre, now) = (space.units_per_metre, self.paused_at.unwrap_or(now));
        Standpoint { agent: self.agent, profile, position, attitudes, entities, units_per_metre, now }
    }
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
