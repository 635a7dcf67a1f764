//! Line of sight, which only the host can test: who waits to be asked about, and what was last answered.

use std::collections::VecDeque;

use glam::Vec3;

use super::Perception;
use super::entities::Entities;
use super::hits::Hits;
use crate::model::Organ;
use crate::value::EntityId;
use crate::value::time::Micros;

/// A listener and a target within its cone. These are not capped, or hidden targets could crowd out a
/// visible one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sightline {
    pub target: u32,
    /// The serial of its waiting or open question, or zero.
    pub question: u64,
    /// Where the target stood when the host last answered "clear". `None` if it is blocked or unanswered.
    pub clear_at: Option<Vec3>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Question {
    pub serial: u64,
    pub listener: u32,
    pub target: u32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct OpenQuestion {
    pub question: Question,
    pub target_position: Vec3,
    pub deadline: Micros,
}

/// Both queues are in order of serial, and first come is first served. An entry whose sightline no longer
/// holds its serial is void.
#[derive(Clone, Debug, Default)]
pub(super) struct Questions {
    pub waiting: VecDeque<Question>,
    pub open: Vec<OpenQuestion>,
    pub last_serial: u64,
}

/// What the host is to test.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SightRequest {
    pub serial: u64,
    pub agent: u32,
    pub viewer: EntityId,
    pub target: EntityId,
    pub from: Vec3,
    pub to: Vec3,
}

impl Questions {
    /// Brings a listener's sightlines in line with the `hits` in its cone, and leaves only the clear hits.
    /// Answered sightlines are asked about again if `renew`.
    pub fn screen(
        &mut self,
        (listener, sightlines): (u32, &mut Vec<Sightline>),
        hits: &mut Hits,
        can_gain: impl Fn(Vec3) -> bool,
        renew: bool,
        entities: &mut Entities,
    ) {
        sightlines.retain(|sightline| hits.contains(sightline.target));
        let known = sightlines.len();
        for hit in hits.left_where(can_gain) {
            if sightlines[..known].binary_search_by_key(&hit.slot(), |sightline| sightline.target).is_err() {
                sightlines.push(Sightline { target: hit.slot(), question: 0, clear_at: None });
                entities.slots[hit.slot()].may_be_known = true;
            }
        }
        sightlines[known..].sort_unstable_by_key(|sightline| sightline.target);

        let (old, new) = sightlines.split_at_mut(known);
        let stale = old.iter_mut().filter(|sightline| renew && sightline.question == 0);
        for sightline in new.iter_mut().chain(stale) {
            self.last_serial += 1;
            sightline.question = self.last_serial;
            self.waiting.push_back(Question { serial: self.last_serial, listener, target: sightline.target });
        }
        sightlines.sort_unstable_by_key(|sightline| sightline.target);
        hits.retain(|slot| find(sightlines, slot).is_some_and(|place| sightlines[place].clear_at.is_some()));
    }
}

pub(super) fn find(sightlines: &[Sightline], target: u32) -> Option<usize> {
    sightlines.binary_search_by_key(&target, |sightline| sightline.target).ok()
}

impl Perception {
    fn sightline(&mut self, question: Question) -> Option<&mut Sightline> {
        let sightlines = &mut self.listeners.get_mut(question.listener)?.sightlines;
        let place = find(sightlines, question.target)?;
        Some(&mut sightlines[place]).filter(|sightline| sightline.question == question.serial)
    }

    /// No fewer than [`Self::next_question`] would give.
    pub fn waiting_questions(&self) -> usize {
        self.questions.waiting.len()
    }

    /// Opens the question that has waited longest. Call it only straight after a step.
    pub fn next_question(&mut self) -> Option<SightRequest> {
        loop {
            let question = self.questions.waiting.pop_front()?;
            if self.sightline(question).is_none() {
                continue;
            }
            let listener = &self.listeners[question.listener];
            let (viewer, target) =
                (&self.entities.slots[listener.body], &self.entities.slots[question.target]);
            let sight = &self.rules.profiles[listener.profile.index()].senses[usize::from(SIGHT)];
            let Organ::Sight { line_of_sight: Some(timeout), .. } = sight.organ else { continue };
            let deadline = self.now.saturating_add(timeout);
            self.questions.open.push(OpenQuestion { question, target_position: target.position, deadline });
            return Some(SightRequest {
                serial: question.serial,
                agent: listener.agent,
                viewer: viewer.id,
                target: target.id,
                from: viewer.position,
                to: target.position,
            });
        }
    }

    /// The place of an open question that still matters.
    fn open_place(&self, serial: u64) -> Option<usize> {
        let place = self.questions.open.binary_search_by_key(&serial, |open| open.question.serial).ok()?;
        let Question { listener, target, .. } = self.questions.open[place].question;
        let sightlines = &self.listeners.get(listener)?.sightlines;
        let is_current = sightlines[find(sightlines, target)?].question == serial;
        (is_current && !self.entities.slots[target].is_removed).then_some(place)
    }

    pub fn is_open(&self, serial: u64) -> bool {
        self.open_place(serial).is_some()
    }

    /// False, and nothing changes, if the question is not open or no longer matters.
    pub fn answer(&mut self, serial: u64, is_clear: bool) -> bool {
        let Some(place) = self.open_place(serial) else { return false };
        let OpenQuestion { question, target_position, .. } = self.questions.open[place];
        // The next step sweeps it away.
        self.questions.open[place].deadline = 0;
        let Some(sightline) = self.sightline(question) else { return false };
        sightline.question = 0;
        let was_clear_at = std::mem::replace(&mut sightline.clear_at, is_clear.then_some(target_position));
        if was_clear_at.is_some() != is_clear {
            let listener = &mut self.listeners[question.listener];
            // While the old answer stood, the trace followed the target to where it could not be seen.
            if let (Some(position), Some(trace)) =
                (was_clear_at, listener.memory.find(question.target, SIGHT))
                && trace.is_sensed()
            {
                trace.position = position;
            }
            listener.has_answers = true;
            self.schedule.pending.insert(question.listener);
        }
        true
    }

    /// The last answer stands, and the pair is asked about again at its next sensing.
    pub(super) fn expire_questions(&mut self) {
        let mut open = std::mem::take(&mut self.questions.open);
        open.retain(|&OpenQuestion { question, deadline, .. }| {
            let has_expired = deadline <= self.now;
            if has_expired && let Some(sightline) = self.sightline(question) {
                sightline.question = 0;
            }
            !has_expired
        });
        self.questions.open = open;
    }
}

/// Sight is the first sense of any profile that has it.
pub(super) const SIGHT: u8 = 0;
