//! What one listener knows: a trace for each target and each sense that has reported it.

use std::cmp::Reverse;
use std::hint::select_unpredictable;

use glam::Vec3;

use super::BoundKeys;
use crate::model::{Attitudes, SenseMethod, SenseProfile, SenseRules, includes};
use crate::space::{Entities, Hits};
use crate::value::limits::MAX_BINDINGS;
use crate::value::{EntityId, Micros, NEVER, buffers};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Presence {
    Sensed,
    /// A noise or a hit that the bindings have not yet seen.
    Fresh,
    Remembered,
    /// Kept only until the bindings have seen it go.
    Gone,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Trace {
    /// When it was last reported, or found to be lost.
    pub time: Micros,
    pub position: Vec3,
    pub strength: f32,
    /// The target's slot.
    pub target: u32,
    /// A copy of its id, made on admission, which saves a cache miss at each sensing.
    pub id: EntityId,
    /// An index into the profile's senses.
    pub sense: u8,
    pub presence: Presence,
    /// While it is a fresh noise or hit, the target's team when it made that.
    pub team: u8,
    /// One bit for each binding that last counted it as sensed.
    pub held_by: u8,
    /// One bit for each binding that believes it above the target's other traces.
    pub leads: u8,
    /// One bit for each binding whose chosen target this is.
    pub chosen_by: u8,
    /// One bit for each binding whose `if` was false of the target.
    pub barred_by: u8,
}

impl Trace {
    pub fn new(target: u32, sense: u8, presence: Presence, position: Vec3, time: Micros) -> Self {
        Self {
            time,
            position,
            strength: 1.0,
            target,
            id: EntityId(0),
            sense,
            presence,
            team: SenseRules::NO_TEAM,
            held_by: 0,
            leads: 0,
            chosen_by: 0,
            barred_by: 0,
        }
    }

    pub fn key(&self) -> (u32, u8) {
        (self.target, self.sense)
    }

    #[inline]
    pub fn is_sensed(&self) -> bool {
        self.presence == Presence::Sensed
    }

    #[inline]
    pub fn is_gone(&self) -> bool {
        self.presence == Presence::Gone
    }

    /// Of one target's traces the highest is believed, or the first among equals.
    #[inline]
    pub fn freshness(&self) -> Micros {
        select_unpredictable(self.is_sensed(), NEVER, self.time)
    }

    pub fn age(&self, now: Micros) -> Micros {
        now.saturating_sub(self.freshness())
    }

    fn deadline(&self, profile: &SenseProfile) -> Micros {
        self.freshness().saturating_add(profile.senses[usize::from(self.sense)].memory)
    }
}

/// The traces of one target that are not gone, and the one of them to believe.
pub(super) fn freshest(traces: &[Trace]) -> Option<&Trace> {
    traces.iter().filter(|trace| !trace.is_gone()).min_by_key(|trace| Reverse(trace.freshness()))
}

/// Buffers that all listeners share.
#[derive(Clone, Debug, Default)]
pub(super) struct Intake {
    /// New traces, which [`Memory::admit`] has yet to find room for.
    arrivals: Vec<Trace>,
    claims: Vec<Claim>,
    /// A copy of the traces, for the bindings to try their choices on.
    trial: Vec<Trace>,
}

impl Intake {
    #[inline]
    pub fn has_arrivals(&self) -> bool {
        !self.arrivals.is_empty()
    }

    /// Comes before [`Memory::admit`].
    #[inline]
    pub fn identify(&mut self, entities: &mut Entities) {
        for arrival in &mut self.arrivals {
            let target = &mut entities.slots[arrival.target];
            (arrival.id, target.may_be_known) = (target.id, true);
        }
    }

    pub fn shrink(&mut self) {
        buffers::shrink(&mut self.arrivals);
        buffers::shrink(&mut self.claims);
        buffers::shrink(&mut self.trial);
    }
}

/// What the bindings would make of a memory that had room for everyone.
#[derive(Default)]
pub(super) struct Needs {
    /// The target that each binding would choose.
    pub chosen: [Option<u32>; MAX_BINDINGS],
    /// One bit for each binding that heeds a noise or a hit of this step.
    pub startled: u8,
}

/// A target's claim to a place in a full memory. The least wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Claim {
    is_unneeded: bool,
    is_harmless: bool,
    freshness: Reverse<Micros>,
    is_unchosen: bool,
    /// The bits of a squared distance, which order as it does.
    distance: u32,
    first_trace: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Memory {
    /// In order of target, then sense.
    pub traces: Vec<Trace>,
    /// When the next trace fades.
    pub forget_at: Micros,
    /// Since [`Self::tidy`], more has changed than the positions of what is sensed.
    pub is_untidy: bool,
    /// [`Needs::startled`], until [`Self::tidy`]: the noise or the hit itself may have found no room.
    pub startled: u8,
    /// One bit for each binding that is known to have last written its keys with no target. It only saves time.
    pub blank: u8,
}

crate::value::copy_fields!(Memory: traces, forget_at, is_untidy, startled, blank);

impl Memory {
    pub fn new(mut traces: Vec<Trace>, profile: &SenseProfile) -> Self {
        let usual = profile.capacity.min(16) * profile.senses.len().min(2);
        traces.reserve_exact(usual.saturating_sub(traces.len()));
        let mut memory = Self { traces, forget_at: NEVER, is_untidy: true, startled: 0, blank: 0 };
        memory.tidy(profile);
        Self { is_untidy: true, ..memory }
    }

    pub fn targets(&self) -> impl Iterator<Item = &[Trace]> {
        self.traces.chunk_by(|left, right| left.target == right.target)
    }

    pub fn knows(&self, target: u32) -> bool {
        self.traces.binary_search_by_key(&target, |trace| trace.target).is_ok()
    }

    pub fn find(&mut self, target: u32, sense: u8) -> Option<&mut Trace> {
        let place = self.traces.binary_search_by_key(&(target, sense), Trace::key).ok()?;
        Some(&mut self.traces[place])
    }

    /// Makes `hits` what a sense holds now. A new target must also be near enough to gain.
    #[inline(always)]
    pub fn hold(
        &mut self,
        sense: u8,
        hits: &mut Hits,
        can_gain: impl Fn(Vec3) -> bool,
        now: Micros,
        intake: &mut Intake,
    ) {
        for trace in self.traces.iter_mut().filter(|trace| trace.sense == sense) {
            let (is_hit, position) = hits.take(trace.target);
            if is_hit == trace.is_sensed() {
                // Nearly always so, but which of the two it is cannot be predicted.
                trace.position = *select_unpredictable(is_hit, &position, &trace.position);
                trace.time = select_unpredictable(is_hit, now, trace.time);
            } else if !is_hit {
                (trace.time, trace.presence) = (now, Presence::Remembered);
                self.is_untidy = true;
            } else if can_gain(position) {
                (trace.position, trace.time, trace.presence) = (position, now, Presence::Sensed);
                self.is_untidy = true;
            }
        }
        for hit in hits.left_where(can_gain) {
            intake.arrivals.push(Trace::new(hit.slot(), sense, Presence::Sensed, hit.position, now));
        }
    }

    /// Records a noise, a hit or an ally's memory. `merge` gives its strength from a trace that it replaces,
    /// or `None` to keep that trace.
    pub fn note(&mut self, moment: Trace, intake: &mut Intake, merge: impl FnOnce(&Trace) -> Option<f32>) {
        match self.find(moment.target, moment.sense) {
            Some(trace) => {
                let merged = if trace.is_gone() { Some(moment.strength) } else { merge(trace) };
                if let Some(strength) = merged {
                    let Trace { time, position, presence, team, .. } = moment;
                    *trace = Trace { time, position, presence, team, strength, ..*trace };
                    self.is_untidy = true;
                }
            }
            None => intake.arrivals.push(moment),
        }
    }

    pub fn forget_where(&mut self, is_forgotten: impl Fn(&Trace) -> bool) {
        for trace in self.traces.iter_mut().filter(|trace| is_forgotten(trace)) {
            trace.presence = Presence::Gone;
            self.is_untidy = true;
        }
    }

    #[inline]
    pub fn fade(&mut self, profile: &SenseProfile, now: Micros) {
        if self.is_untidy || self.forget_at <= now {
            self.forget_where(|trace| {
                trace.presence == Presence::Remembered && trace.deadline(profile) <= now
            });
        }
    }

    /// Moves every time on, so that nothing has aged.
    pub fn delay(&mut self, delay: Micros) {
        self.traces.iter_mut().for_each(|trace| trace.time = trace.time.saturating_add(delay));
        self.forget_at = self.forget_at.saturating_add(delay);
    }

    /// Takes in the arrivals, and lets go of the targets that there is no room for.
    /// Targets that the bindings need always have room.
    pub fn admit(&mut self, standpoint: &Standpoint, intake: &mut Intake, keys: &impl BoundKeys) {
        self.is_untidy = true;
        let Intake { arrivals, claims, trial } = intake;
        let capacity = standpoint.profile.capacity;
        if self.traces.len() + arrivals.len() <= capacity {
            self.traces.append(arrivals);
            self.traces.sort_unstable_by_key(Trace::key);
            return;
        }

        arrivals.extend_from_slice(&self.traces);
        arrivals.sort_unstable_by_key(Trace::key);
        claims.clear();
        let mut first_trace = 0;
        for traces in arrivals.chunk_by(|left, right| left.target == right.target) {
            claims.extend(standpoint.claim(traces, first_trace, self.knows(traces[0].target)));
            first_trace += traces.len();
        }
        if claims.len() > capacity {
            trial.clone_from(arrivals);
            let Needs { chosen, startled } = standpoint.needs(trial, keys);
            self.startled |= startled;
            let mut needed = 0;
            for target in chosen.into_iter().flatten() {
                let place = claims.partition_point(|claim| arrivals[claim.first_trace].target < target);
                needed += usize::from(std::mem::take(&mut claims[place].is_unneeded));
            }
            let room = capacity.max(needed);
            claims.select_nth_unstable(room - 1);
            for claim in &claims[room..] {
                let target = arrivals[claim.first_trace].target;
                let traces = arrivals[claim.first_trace..].iter_mut();
                traces
                    .take_while(|trace| trace.target == target)
                    .for_each(|trace| trace.presence = Presence::Gone);
            }
        }
        self.traces.clear();
        self.traces.extend(arrivals.drain(..).filter(|trace| !trace.is_gone() || trace.held_by != 0));
    }

    /// Ends a visit, once the bindings have seen what came and went.
    #[inline]
    pub fn tidy(&mut self, profile: &SenseProfile) {
        if std::mem::take(&mut self.is_untidy) {
            self.traces.retain(|trace| !trace.is_gone());
            (self.forget_at, self.startled) = (NEVER, 0);
            for trace in self.traces.iter_mut().filter(|trace| !trace.is_sensed()) {
                trace.presence = Presence::Remembered;
                self.forget_at = self.forget_at.min(trace.deadline(profile));
            }
        }
    }
}

/// Who is judging the targets, from where and when.
pub(super) struct Standpoint<'a> {
    pub agent: u32,
    pub profile: &'a SenseProfile,
    /// `None` without a pose, when every distance counts as zero.
    pub position: Option<Vec3>,
    pub attitudes: Attitudes,
    pub entities: &'a Entities,
    pub units_per_metre: f32,
    pub now: Micros,
}

impl Standpoint<'_> {
    /// A newcomer must be a tenth nearer than a known target to take its place.
    const INCUMBENT_SQUARED: f32 = 0.81;

    #[inline]
    pub fn distance_squared(&self, to: Vec3) -> f32 {
        self.position.map_or(0.0, |position| position.distance_squared(to).min(f32::MAX))
    }

    fn claim(&self, traces: &[Trace], first_trace: usize, is_known: bool) -> Option<Claim> {
        let lead = freshest(traces)?;
        let is_attacker = traces.iter().any(|trace| {
            !trace.is_gone() && self.profile.senses[usize::from(trace.sense)].method == SenseMethod::Damage
        });
        let favour = if is_known { Self::INCUMBENT_SQUARED } else { 1.0 };
        Some(Claim {
            is_unneeded: true,
            is_harmless: !is_attacker
                && !includes(self.attitudes.hostile, self.entities.slots[lead.target].team),
            freshness: Reverse(if is_attacker { NEVER } else { lead.freshness() }),
            is_unchosen: !is_attacker && traces.iter().all(|trace| trace.chosen_by == 0),
            distance: (self.distance_squared(lead.position) * favour).to_bits(),
            first_trace,
        })
    }
}
