//! Reads the answers to questions, and as the think ends asks those that it lacked.

use std::sync::{MutexGuard, PoisonError};

use super::{Answers, Arguments, Asked, Blackboard, ByTopic, Event, Flags, Notes, Request, Thinker, Topic};
use crate::brain::program::{OpIndex, Picks};
use crate::expr::{Question, Site};
use crate::value::limits::MAX_QUESTIONS;
use crate::value::{EntityId, KeyId, Micros, NEVER, Value, VariableId, mix};

/// What the think in progress has read.
#[derive(Debug, Default)]
pub(crate) struct QuestionReads {
    /// In the order read, which is the order in which the host is asked.
    questions: Vec<QuestionRead>,
    /// What an inquiry would have to keep.
    values: ByTopic<Value>,
}

impl QuestionReads {
    fn clear(&mut self) {
        self.questions.clear();
        self.values.clear();
    }
}

#[derive(Clone, Copy, Debug)]
struct QuestionRead {
    topic: Topic,
    key: KeyId,
    arguments: Arguments,
    is_served: bool,
}

impl Blackboard<'_> {
    fn topic(&self, site: &Site) -> Topic {
        let mut topic = Topic { site: site.digest, ..Topic::default() };
        for (place, variable) in site.variables.iter().enumerate() {
            let variable = &self.program.variables[variable.index()];
            topic.candidates[place] = variable.entity.get(self.block);
            topic.entities |= u8::from(variable.pin.is_none()) << place;
        }
        topic
    }

    fn answers(&self) -> Option<&Answers> {
        self.extended().map(|extended| &extended.answers)
    }

    pub(super) fn kept_value(&self, site: &Site, live: Value) -> Value {
        let Some(answers) = self.answers().filter(|_| !self.program.question_reads.is_empty()) else {
            return live;
        };
        let topic = self.topic(site);
        if let Some(kept) = answers.kept.get(&topic) {
            return *kept;
        }
        if let Some(thinker) = self.thinker.filter(|_| self.asked.is_some() && live != Value::Unset) {
            thinker.question_reads().values.insert(topic, live);
        }
        live
    }

    /// Outside a think it is the last answer. In one, it is unset unless that still serves.
    pub(super) fn answer_to(&self, question: &Question, from: Option<u32>, arguments: Arguments) -> Value {
        let Some(answers) = self.answers() else { return Value::Unset };
        let site = from.map_or(question.site.digest, |place| mix(question.site.digest, place.into()));
        let (topic, key) = (Topic { site, ..self.topic(&question.site) }, question.key);
        let known = answers.asked.get(&topic);
        let last = known.and_then(|known| known.answer).map_or(Value::Unset, |(answer, _)| answer);
        let Some(thinker) = self.thinker.filter(|_| known.is_some() || answers.asked.len() < MAX_QUESTIONS)
        else {
            return last;
        };
        let is_served = known.is_some_and(|known| thinker.serves(known, topic, &arguments));
        if let Some((asked, number)) = self.asked.zip(self.layout.place(key).asked) {
            thinker.question_reads().questions.push(QuestionRead { topic, key, arguments, is_served });
            asked.set(asked.get() | u64::from(!is_served) << number);
        }
        if is_served { last } else { Value::Unset }
    }
}

impl Thinker<'_> {
    fn question_reads(&self) -> MutexGuard<'_, QuestionReads> {
        self.out.scratch.questions.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn question_reads_mut(&mut self) -> &mut QuestionReads {
        self.out.scratch.questions.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    #[inline(always)]
    fn answers(&mut self) -> &mut Answers {
        &mut self.extended().answers
    }

    /// When the answer is too old, which is at once for one that is being asked again.
    fn stale_at(&self, asked: &Asked) -> Micros {
        let max_age = self.frame.library.model.keys[asked.key.index()].ask.map_or(0, |ask| ask.max_age);
        asked.answer.filter(|_| asked.open.is_none()).map_or(0, |(_, time)| time + max_age.max(1))
    }

    fn readers_of(&self, topic: Topic) -> impl Iterator<Item = OpIndex> {
        let reads = &self.program.question_reads;
        let reads = &reads[reads.partition_point(|(question, _)| question.site.digest < topic.site)..];
        reads.iter().take_while(move |(question, _)| question.site.digest == topic.site).map(|(_, op)| *op)
    }

    fn serves(&self, asked: &Asked, topic: Topic, arguments: &Arguments) -> bool {
        asked.answer.is_some()
            && ((asked.is_trusted && asked.is_about(arguments))
                || (asked.arguments == *arguments && self.now < self.stale_at(asked))
                || (asked.is_in_use && self.readers_of(topic).any(|op| self.is_active(op))))
    }

    /// What `evaluate` gives, unless it lacks the answer to a question, which is then not asked.
    pub(crate) fn if_answered<T>(&self, evaluate: impl FnOnce() -> T) -> Option<T> {
        let (earlier, questions) =
            (self.question_reads().questions.len(), self.frame.library.layout.questions);
        let value = evaluate();
        let asked = self.asked_just_now.replace(self.asked_just_now.get() & !questions);
        self.question_reads().questions.extract_if(earlier.., |read| !read.is_served).for_each(drop);
        (asked & questions == 0).then_some(value)
    }

    pub(super) fn read_questions_of(&self, op: OpIndex) {
        let own = self.program.question_reads.iter().filter(|(_, reader)| *reader == op);
        own.for_each(|(question, _)| _ = question.answer(&self.blackboard()));
    }

    /// Whether the candidate has joined its list since the inquiry in progress began.
    pub(crate) fn is_newcomer(&self, variable: Option<VariableId>, candidate: Option<EntityId>) -> bool {
        let variable = variable.map(|id| &self.program.variables[id.index()]).filter(|it| it.is_asked_about);
        let (Some(list), Some(entity)) = (variable.and_then(|variable| variable.list()), candidate) else {
            return false;
        };
        let answers = self.agent.extended().map(|extended| &extended.answers);
        answers.is_some_and(|answers| {
            answers.is_inquiring && answers.candidates.binary_search(&(list, entity)).is_err()
        })
    }

    /// How many answers the inquiry in progress has had.
    pub(crate) fn answers_so_far(&mut self) -> usize {
        self.answers().asked.values().filter(|asked| asked.is_trusted && asked.open.is_none()).count()
    }

    /// The op has written keys, so a question that comes before or after it in a sequence may now be about something else.
    #[inline(always)]
    pub(crate) fn doubt_answers(&mut self, writer: OpIndex) {
        if self.program.is_extended && self.answers().is_inquiring {
            self.doubt_answers_around(writer);
        }
    }

    #[cold]
    fn doubt_answers_around(&mut self, writer: OpIndex) {
        let program = self.program;
        for (question, reader) in &program.question_reads {
            let common = program.outwards(writer).find(|op| program.contains(op.index, *reader));
            let picks = common.and_then(|op| program.shape(op.index).inside).map(|inside| inside.picks);
            // These can be waiting for an answer while the writer runs.
            if matches!(picks, Some(Picks::ByRank | Picks::ByTransition | Picks::Together)) {
                continue;
            }
            let Answers { asked, kept, .. } = self.answers();
            let own = asked.iter_mut().filter(|(topic, _)| topic.site == question.site.digest);
            own.filter(|(_, asked)| asked.open.is_none()).for_each(|(_, asked)| asked.is_trusted = false);
            let sites = question.parameters.iter().filter_map(|(.., site)| site.as_ref());
            kept.retain(|topic, _| sites.clone().all(|site| site.digest != topic.site));
        }
    }

    /// As a think begins: notes which answers the active nodes read, and drops those that can serve nobody.
    pub(crate) fn review_answers(&mut self) {
        // What was read outside a think is not asked.
        self.question_reads_mut().clear();
        if self.answers().asked.is_empty() {
            return;
        }
        let (program, mut asked) = (self.program, std::mem::take(&mut self.answers().asked));
        asked.values_mut().for_each(|asked| asked.is_in_use = false);
        for (question, reader) in &program.question_reads {
            let mut owners = question.site.variables.iter().map(|id| program.variables[id.index()].op);
            if self.is_active(*reader)
                && owners.all(|owner| self.is_active(owner))
                && let Some(asked) = asked.get_mut(&self.blackboard().topic(&question.site))
            {
                asked.is_in_use = true;
            }
        }
        let serves =
            |it: &Asked| it.is_in_use || it.is_trusted || it.open.is_some() || self.now < self.stale_at(it);
        if !asked.values().all(serves) {
            asked.retain(|_, it| serves(it));
        }
        self.answers().asked = asked;
    }

    /// As a think ends.
    pub(super) fn ask_questions(&mut self) {
        let is_idle = self.question_reads_mut().questions.is_empty() && !self.answers().is_inquiring;
        if is_idle || self.program.question_reads.is_empty() {
            return;
        }
        let mut reads = std::mem::take(self.question_reads_mut());
        let is_waiting = reads.questions.iter().any(|read| !read.is_served);
        reads.questions.drain(..).for_each(|read| self.follow_up(read));
        if is_waiting {
            self.inquire(&reads.values);
        } else if self.answers().is_inquiring {
            self.end_inquiry_if_over();
        }
        if !self.answers().opened.is_empty() {
            self.request(Request::Questions);
        }
        reads.clear();
        *self.question_reads_mut() = reads;
    }

    fn follow_up(&mut self, QuestionRead { topic, key, arguments, is_served }: QuestionRead) {
        let answers = &mut self.answers().asked;
        let new = Asked { key, arguments, answer: None, open: None, is_trusted: false, is_in_use: false };
        let Some(mut asked) = answers.get(&topic).copied().or((answers.len() < MAX_QUESTIONS).then_some(new))
        else {
            // The next think finds no room for it either, and reads it as unset.
            return self.look_again();
        };
        let is_same = asked.arguments == arguments;
        asked.is_trusted &= is_served || asked.is_about(&arguments);
        let is_needed = match asked.open {
            _ if asked.is_trusted => false,
            Some(_) => !is_served && !is_same,
            None => !is_served || !is_same || self.now >= self.stale_at(&asked),
        };
        if !is_served {
            (asked.answer, asked.is_trusted) = (asked.answer.filter(|_| asked.is_trusted), true);
        }
        if is_needed {
            let count = self.agent.next_serial();
            (asked.arguments, asked.open) = (arguments, Some((count, NEVER)));
            self.answers().opened.push(count);
        } else if !asked.is_trusted && asked.open.is_none() {
            self.wake_by(self.stale_at(&asked));
        }
        self.answers().asked.insert(topic, asked);
    }

    fn inquire(&mut self, values: &ByTopic<Value>) {
        let answers = self.answers();
        answers.kept.extend(values.iter().take(MAX_QUESTIONS.saturating_sub(answers.kept.len())));
        if std::mem::replace(&mut answers.is_inquiring, true) {
            return;
        }
        let mut candidates = std::mem::take(&mut answers.candidates);
        for list in self.program.variables.iter().filter(|it| it.is_asked_about).filter_map(|it| it.list()) {
            candidates
                .extend(self.blackboard().candidates(list).iter().map(|candidate| (list, candidate.entity)));
        }
        candidates.sort_unstable();
        candidates.dedup();
        self.answers().candidates = candidates;
    }

    /// Only a step tests every abort, so only a step can find that nothing waits any longer.
    fn end_inquiry_if_over(&mut self) {
        let is_open = self.answers().asked.values().any(|asked| asked.is_trusted && asked.open.is_some());
        if is_open
            || self.notes.intersects(Notes::SEARCHING | Notes::REQUESTING)
            || self.agent.flags.contains(Flags::HELD)
        {
            return;
        }
        if self.notes.contains(Notes::WATCHING) {
            self.answers().end_inquiry();
        }
        // What it has kept may be out of date by now.
        self.notes |= Notes::AGAIN;
    }

    /// A query that expires counts as answered with the last answer, if a running node has one.
    pub(super) fn expire_questions(&mut self) {
        let (now, mut next) = (self.now, NEVER);
        let mut all = std::mem::take(&mut self.answers().asked);
        for (topic, asked) in &mut all {
            match asked.open {
                Some((_, deadline)) if now < deadline => next = next.min(deadline),
                Some(_) => {
                    asked.close(asked.answer.map_or(Value::Unset, |(answer, _)| answer), now);
                    let node = self.readers_of(*topic).next().map(|op| self.program.op(op).node);
                    self.report(Event::Expired { key: asked.key, node });
                }
                None => {}
            }
        }
        self.answers().asked = all;
        self.wake_by(next);
    }
}

#[cfg(feature = "debug")]
impl Thinker<'_> {
    pub(crate) fn questions_read(&self) -> usize {
        self.question_reads().questions.len()
    }

    /// Forgets all but the `earlier` reads. Returns those that lacked an answer, each with whether it is being asked.
    pub(crate) fn take_unserved(&self, earlier: usize) -> Vec<(KeyId, Arguments, bool)> {
        let asked = |topic| self.agent.extended()?.answers.asked.get(&topic);
        let mut reads = self.question_reads();
        let unserved = reads.questions.drain(earlier..).filter(|read| !read.is_served);
        unserved
            .map(|it| (it.key, it.arguments, asked(it.topic).is_some_and(|it| it.open.is_some())))
            .collect()
    }
}
