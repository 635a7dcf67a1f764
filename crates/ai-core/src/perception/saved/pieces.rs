//! Saves and hashes perception a piece at a time. Work is in the units of a save's encoder.

use super::extras::{SavedNoise, barred_targets};
use super::{SavedEntity, SavedListener, SavedStimulus};
use crate::perception::memory::Trace;
use crate::perception::questions::waiting_sightlines;
use crate::perception::sightlines::Sightline;
use crate::perception::{Listener, Perception};
use crate::value::{Pace, PieceWriter, StateHasher, pair};

const LISTENER_WORK: usize = 12;

/// Keeps the parts of perception apart from each other, and from the rest of a world.
#[derive(Clone, Copy)]
enum Part {
    Rest = 0x100,
    Entity,
    Listener,
}

impl Part {
    fn hasher(self, number: u32) -> StateHasher {
        StateHasher::new(pair(number, self as u32))
    }
}

impl Perception {
    /// In the order of the fields of `SavedPerception`.
    pub fn save_piece(&self, writer: &mut PieceWriter) {
        let (entities, listeners) = (self.entities.slots.place_count(), self.listeners.place_count());
        let has_listener = |index: u32| self.listeners.get(index).map(|_| index).into_iter();
        writer.once(LISTENER_WORK, || (self.now, self.saved_teams(), self.saved_profiles()));
        writer.list((entities, entities), 1, |slots| slots.map(|slot| self.saved_entity(slot)));
        writer.list((listeners, listeners), LISTENER_WORK, |places| {
            places.map(|index| self.listeners.get(index).map(SavedListener::of))
        });
        writer.once(0, || self.questions.last_serial);
        writer.gather(listeners, 2, |index| {
            has_listener(index).flat_map(|index| waiting_sightlines(index, &self.listeners))
        });
        writer.once(self.questions.open.len() + self.stimuli.waiting().len(), || {
            let stimuli: Vec<_> = self.stimuli.waiting().iter().map(SavedStimulus::of).collect();
            let focus: Vec<_> = self.focus.iter().map(|point| point.to_array()).collect();
            (
                Vec::from_iter(self.saved_open_questions()),
                stimuli,
                focus,
                self.questions.turns,
                self.crowds.next_turn,
            )
        });
        writer.gather(listeners, 1, |index| {
            self.listeners.get(index).into_iter().flat_map(move |listener| barred_targets(index, listener))
        });
        writer.gather(listeners, 1, |index| {
            self.noises.of(index).iter().map(move |it| SavedNoise::of(index, it))
        });
        writer.once(self.forgotten.targets().len() / 4, || self.forgotten.targets());
    }

    /// What some more of it adds to the state hash. `teams` and `profiles` are the codes of their names.
    pub fn hash_piece(&self, pace: &mut Pace, teams: &[u64], profiles: &[u64]) -> u64 {
        let (entities, listeners) = (self.entities.slots.place_count(), self.listeners.place_count());
        let (mut sum, team_code) = (0u64, |team: u8| teams.get(usize::from(team)).copied().unwrap_or(0));
        if pace.once(self.questions.open.len() + self.stimuli.waiting().len()) {
            let mut hasher = Part::Rest.hasher(0);
            hasher.put(self.now, pair(entities as u32, listeners as u32));
            hasher.put(self.questions.last_serial, self.questions.turns);
            hasher.put(
                self.crowds.next_turn.into(),
                pair(self.questions.open.len() as u32, self.focus.len() as u32),
            );
            self.saved_open_questions().for_each(|open| _ = hasher.encoded(open));
            self.focus.iter().for_each(|point| _ = hasher.point(*point, 0));
            for stimulus in self.stimuli.waiting() {
                let saved = SavedStimulus { team: Default::default(), ..SavedStimulus::of(stimulus) };
                hasher.encoded(saved).put(team_code(stimulus.team), 0);
            }
            sum = hasher.encoded(self.forgotten.targets()).finish();
        }
        for slot in pace.items(entities, 1) {
            let Some(entity) = self.saved_entity(slot) else { continue };
            let SavedEntity { id, pose, team, is_visible, is_removed, is_changed, has_departed } = entity;
            let flags = bits([is_visible, is_removed, is_changed, has_departed.0, pose.is_some()]);
            let ((position, facing), mut hasher) = (pose.unwrap_or_default(), Part::Entity.hasher(slot));
            hasher.put(id, team_code(team)).point(position.into(), flags).point(facing.into(), 0);
            sum = sum.wrapping_add(hasher.finish());
        }
        for index in pace.items(listeners, 2) {
            let Some(listener) = self.listeners.get(index) else { continue };
            let mut hasher = Part::Listener.hasher(index);
            listener.hash(&mut hasher, profiles);
            for noise in self.noises.of(index) {
                hasher.encoded(SavedNoise::of(index, noise).without_team()).put(team_code(noise.team), 0);
            }
            sum = sum.wrapping_add(hasher.finish());
        }
        sum
    }
}

#[inline(always)]
fn bits<const COUNT: usize>(flags: [bool; COUNT]) -> u32 {
    flags.into_iter().fold(0, |bits, flag| bits << 1 | u32::from(flag))
}

impl Listener {
    #[inline(always)]
    fn hash(&self, hasher: &mut StateHasher, profiles: &[u64]) {
        let &Self {
            agent,
            profile,
            body,
            ref memory,
            ref sightlines,
            sensed_at,
            slowest,
            paused_at,
            has_answers,
            needs_review,
            owed,
        } = self;
        let (traces, lines, sweep) = (&memory.traces, sightlines.lines(), sightlines.sweep);
        let flags =
            bits([has_answers, needs_review, sensed_at.is_some(), paused_at.is_some(), sweep.is_some()]);
        hasher
            .put(pair(agent, body), profiles[profile.index()])
            .put(sensed_at.unwrap_or(0), paused_at.unwrap_or(0));
        hasher.put(slowest, sightlines.last_turn);
        hasher.put(
            pair(sweep.unwrap_or(0), flags << 16 | u32::from(owed)),
            pair(traces.len() as u32, lines.len() as u32),
        );
        let mut previous = None;
        for trace in traces {
            let Trace { time, position, strength, target, sense, held_by, chosen_by, barred_by, .. } = *trace;
            // A target's first trace speaks for them all.
            let barred_by = if previous.replace(target) == Some(target) { 0 } else { barred_by };
            let bytes = u32::from_le_bytes([sense, held_by, chosen_by, barred_by]);
            hasher
                .put(time << 1 | u64::from(trace.is_sensed()), pair(target, bytes))
                .point(position, strength.to_bits());
        }
        for &Sightline { target, question, is_waiting, clear_at, is_answered: _ } in lines {
            hasher.put(question, pair(target, bits([is_waiting, clear_at.is_some()])));
            hasher.point(clear_at.unwrap_or_default(), 0);
        }
    }
}
