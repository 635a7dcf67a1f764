//! The questions about lines of sight that go to the host: whose turn it is, and which are open.

use glam::Vec3;

use super::held_noises::HeldNoises;
use super::schedule::ListenerSet;
use super::sightlines::SIGHT;
use super::{Listener, Perception};
use crate::model::SenseMethod;
use crate::space::Slab;
use crate::value::{AgentId, EntityId, Micros, SightId, buffers};

/// The side, in metres, of the cubes of space that share a budget which is too small for all.
const DISTRICT: f32 = 32.0;

/// Saves hold these fields, in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, bincode::Encode, bincode::Decode)]
pub(super) struct Question {
    pub serial: u64,
    pub listener: u32,
    pub target: u32,
}

impl Question {
    /// False once it is answered, or its sightline is gone.
    fn is_open(self, listeners: &Slab<Listener>) -> bool {
        let line = listeners.get(self.listener).and_then(|listener| listener.sightlines.get(self.target));
        line.is_some_and(|line| line.question == self.serial && !line.is_waiting)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct OpenQuestion {
    pub question: Question,
    pub target_position: Vec3,
    pub deadline: Micros,
}

/// A listener that has questions waiting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Asker {
    district: [i32; 3],
    last_turn: u64,
    listener: u32,
    waiting: usize,
}

/// A bid for one query of the budget. The least win.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Bid {
    /// How many bids of its district come before it.
    rank: usize,
    last_turn: u64,
    listener: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Questions {
    /// Every listener that has a question waiting, and perhaps some that no longer have.
    pub asking: ListenerSet,
    /// In order of serial.
    pub open: Vec<OpenQuestion>,
    pub last_serial: u64,
    /// How many bids have won.
    pub turns: u64,

    // Buffers.
    askers: Vec<Asker>,
    bids: Vec<Bid>,
    chosen: Vec<Question>,
}

crate::value::copy_fields!(Questions: asking, open, last_serial, turns; except askers, bids, chosen);

impl Questions {
    /// The latest are usually numbered with no gap.
    #[inline]
    fn place_of(&self, serial: u64) -> Option<usize> {
        let later = self.open.last()?.question.serial.checked_sub(serial)?;
        let likely = ((self.open.len() - 1) as u64).saturating_sub(later) as usize;
        if self.open[likely].question.serial == serial {
            return Some(likely);
        }
        self.open.binary_search_by_key(&serial, |open| open.question.serial).ok()
    }

    pub fn are_many(&self) -> bool {
        self.open.len().max(self.askers.len()).max(self.chosen.len()) > buffers::KEPT
    }

    pub fn shrink(&mut self) {
        self.open.shrink_to(buffers::KEPT);
        buffers::shrink(&mut self.askers);
        buffers::shrink(&mut self.bids);
        buffers::shrink(&mut self.chosen);
    }
}

/// A request to test whether anything blocks a line of sight. Reply with
/// [`World::answer_sight`](crate::World::answer_sight), now or some frames later.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SightQuery {
    /// What to answer.
    pub id: SightId,
    /// Who is looking.
    pub agent: AgentId,
    /// That agent's entity.
    pub viewer: EntityId,
    /// What the agent is looking at, or the source of a noise, which the host may have removed since.
    pub target: EntityId,
    /// The viewer's position. For a noise, where it stood when that reached it.
    pub from: Vec3,
    /// The target's position, or the noise's.
    pub to: Vec3,
}

impl Perception {
    pub fn waiting_questions(&self) -> usize {
        self.questions.asking.iter().map(|index| waiting_count(index, &self.listeners, &self.noises)).sum()
    }

    /// Opens as many waiting questions as `budget` allows, and adds them to `issued`. Call it only straight after
    /// a step. `id_of` gives the agent with an index.
    ///
    /// The oldest go first, unless that would keep some waiting beyond the next step.
    pub fn open_questions(
        &mut self,
        budget: usize,
        id_of: impl Fn(u32) -> AgentId,
        issued: &mut Vec<SightQuery>,
    ) {
        self.questions.askers.clear();
        self.questions.chosen.clear();
        if self.waiting_questions() <= budget.saturating_mul(2) {
            let Questions { asking, chosen, .. } = &mut self.questions;
            for index in asking.iter() {
                // Listeners mostly ask in turn, so this leaves little for the sort of them all.
                let first = chosen.len();
                add_waiting(index, &self.listeners, &self.noises, chosen);
                chosen[first..].sort_unstable();
            }
        } else {
            self.bid_for(budget);
            self.choose_by_bids();
        }
        self.questions.chosen.sort_unstable();
        for place in 0..self.questions.chosen.len().min(budget) {
            issued.extend(self.open_question(self.questions.chosen[place], &id_of));
        }
        self.questions.asking.retain(|index| waiting_count(index, &self.listeners, &self.noises) > 0);
        self.noises.sort_open();
        self.questions.open.sort_unstable_by_key(|open| open.question.serial);
    }

    /// Districts take turns, and so do the listeners within each, beginning with whoever has waited longest.
    fn bid_for(&mut self, budget: usize) {
        let Questions { asking, askers, bids, .. } = &mut self.questions;
        let side = DISTRICT * self.space.units_per_metre;
        let asker = |listener: u32| {
            let Listener { body, sightlines, .. } = &self.listeners[listener];
            let district = (self.entities.slots[*body].position / side).floor().as_ivec3().to_array();
            let waiting = waiting_count(listener, &self.listeners, &self.noises);
            Asker { district, last_turn: sightlines.last_turn, listener, waiting }
        };
        askers.extend(asking.iter().map(asker).filter(|asker| asker.waiting > 0));
        askers.sort_unstable();

        let are_neighbours = |left: &Asker, right: &Asker| left.district == right.district;
        let most = budget.saturating_sub(askers.chunk_by(are_neighbours).count()) + 1;
        bids.clear();
        for mut round in askers.chunk_by_mut(are_neighbours) {
            let first = bids.len();
            while !round.is_empty() && bids.len() - first < most {
                let mut staying = 0;
                for place in 0..round.len().min(most - (bids.len() - first)) {
                    let Asker { last_turn, listener, waiting, .. } = round[place];
                    bids.push(Bid { rank: bids.len() - first, last_turn, listener });
                    round[staying] = Asker { waiting: waiting - 1, ..round[place] };
                    staying += usize::from(waiting > 1);
                }
                round = &mut round[..staying];
            }
        }
        if bids.len() > budget {
            bids.select_nth_unstable(budget);
            bids.truncate(budget);
        }
        bids.sort_unstable();
    }

    /// Each listener spends its winning bids on its oldest questions.
    fn choose_by_bids(&mut self) {
        let Questions { bids, chosen, turns, .. } = &mut self.questions;
        for bid in bids.iter() {
            *turns += 1;
            self.listeners[bid.listener].sightlines.last_turn = *turns;
        }
        bids.sort_unstable_by_key(|bid| bid.listener);
        for won in bids.chunk_by(|left, right| left.listener == right.listener) {
            let first = chosen.len();
            add_waiting(won[0].listener, &self.listeners, &self.noises, chosen);
            chosen[first..].select_nth_unstable(won.len() - 1);
            chosen.truncate(first + won.len());
        }
    }

    fn open_question(&mut self, question: Question, id_of: impl Fn(u32) -> AgentId) -> Option<SightQuery> {
        let listener = &mut self.listeners[question.listener];
        let (viewer, target) = (&self.entities.slots[listener.body], &self.entities.slots[question.target]);
        let (from, to) = if let Some(noise) = self.noises.open(question.listener, question.serial) {
            (noise.heard_from, noise.position)
        } else {
            listener.sightlines.set_waiting(question.target, false);
            let sight = &self.rules.profiles[listener.profile.index()].senses[usize::from(SIGHT)];
            let SenseMethod::Sight { line_of_sight: Some(timeout), .. } = sight.method else { return None };
            let deadline = self.now.saturating_add(timeout);
            self.questions.open.push(OpenQuestion { question, target_position: target.position, deadline });
            (viewer.position, target.position)
        };
        Some(SightQuery {
            id: SightId(question.serial),
            agent: id_of(listener.agent),
            viewer: viewer.id,
            target: target.id,
            from,
            to,
        })
    }

    /// The place of an open question that still matters.
    fn open_place(&self, serial: u64) -> Option<usize> {
        let place = self.questions.place_of(serial)?;
        let question = self.questions.open[place].question;
        (question.is_open(&self.listeners) && self.entities.slots[question.target].is_posed).then_some(place)
    }

    pub fn is_open(&self, serial: u64) -> bool {
        self.open_place(serial).is_some() || self.noises.is_open(serial)
    }

    /// False, and nothing changes, if the question is not open or no longer matters.
    pub fn answer(&mut self, serial: u64, is_clear: bool) -> bool {
        let Some(place) = self.open_place(serial) else { return self.noises.answer(serial, is_clear) };
        let OpenQuestion { question, target_position, .. } = self.questions.open[place];
        let listener = &mut self.listeners[question.listener];
        let Some(clear_at) = listener.sightlines.close(question.target, true) else { return false };
        let was_clear_at = std::mem::replace(clear_at, is_clear.then_some(target_position));
        // While the old answer stood, the trace followed the target to where it could not be seen.
        if let Some(position) = was_clear_at.filter(|_| !is_clear)
            && let Some(trace) = listener.memory.find(question.target, SIGHT)
            && trace.is_sensed()
        {
            trace.position = position;
        }
        if was_clear_at.is_some() != is_clear || listener.sightlines.can_sweep_on() {
            listener.has_answers = true;
            self.schedule.pending.insert(question.listener);
        }
        true
    }

    /// Drops the questions that are over. Where one has expired the last answer stands, and the pair is asked
    /// about again at its next sensing.
    pub(super) fn expire_questions(&mut self) {
        self.questions.open.retain(|&OpenQuestion { question, deadline, .. }| {
            let is_open = question.is_open(&self.listeners);
            if is_open && deadline <= self.now {
                self.listeners[question.listener].sightlines.close(question.target, false);
                self.unanswered.push(self.listeners[question.listener].agent);
            }
            is_open && deadline > self.now
        });
    }
}

#[inline]
fn waiting_count(listener: u32, listeners: &Slab<Listener>, noises: &HeldNoises) -> usize {
    listeners[listener].sightlines.waiting() + noises.waiting(listener).count()
}

#[inline]
fn add_waiting(
    listener: u32,
    listeners: &Slab<Listener>,
    noises: &HeldNoises,
    questions: &mut Vec<Question>,
) {
    questions.extend(waiting_sightlines(listener, listeners));
    for noise in noises.waiting(listener) {
        questions.push(Question { serial: noise.serial, listener, target: noise.source });
    }
}

pub(super) fn waiting_sightlines(
    listener: u32,
    listeners: &Slab<Listener>,
) -> impl Iterator<Item = Question> {
    let waiting = listeners[listener].sightlines.lines().iter().filter(|line| line.is_waiting);
    waiting.map(move |line| Question { serial: line.question, listener, target: line.target })
}
