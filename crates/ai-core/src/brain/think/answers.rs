//! What an agent keeps of its questions.
//!
//! An answer is filed under the expression that asked for it and that expression's candidates, not under its arguments,
//! which may change in every tick. An *inquiry* is a run of thinks that each wait for an answer. While it lasts, the
//! arguments, generated points and candidates stay as they were, and its own answers serve whatever their age.

use std::hash::{Hash, Hasher};

use foldhash::fast::FixedState;
use indexmap::IndexMap;

use crate::model::Model;
use crate::value::limits::{MAX_QUESTION_PARAMETERS, MAX_QUESTION_VARIABLES};
use crate::value::{EntityId, KeyId, Micros, Origin, Value};

/// Those beyond a question's parameters are unset.
pub(crate) type Arguments = [Value; MAX_QUESTION_PARAMETERS];

/// A site, with the candidates that its variables stand for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Topic {
    pub site: u64,
    pub candidates: [u64; MAX_QUESTION_VARIABLES],
    /// A bit for each candidate that is an entity, and not the index of a point.
    pub entities: u8,
}

/// As one word, since a decision looks up several topics for each candidate.
impl Hash for Topic {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(
            self.candidates.iter().fold(self.site, |word, candidate| word.rotate_left(21) ^ candidate),
        );
    }
}

pub(crate) type ByTopic<T> = IndexMap<Topic, T, FixedState>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Asked {
    pub key: KeyId,
    /// Those of the open query, or else of the answer.
    pub arguments: Arguments,
    /// With the time at which it came.
    pub answer: Option<(Value, Micros)>,
    /// The open query's count and deadline. The deadline is `NEVER` until the host is sent it.
    pub open: Option<(u32, Micros)>,
    /// The inquiry in progress has asked it.
    pub is_trusted: bool,
    /// A node that was active as the think began reads it.
    pub is_in_use: bool,
}

impl Asked {
    /// Whether those arguments differ from its own only by degree. Another entity, `bool` or enum value is another matter.
    pub(crate) fn is_about(&self, arguments: &Arguments) -> bool {
        let is_degree = |value: &Value| matches!(value, Value::Float(_) | Value::Int(_) | Value::Vec3(_));
        self.arguments.iter().zip(arguments).all(|(own, other)| own == other || is_degree(own))
    }

    pub(crate) fn close(&mut self, answer: Value, now: Micros) {
        (self.answer, self.open) = (Some((answer, now)), None);
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Answers {
    pub asked: ByTopic<Asked>,
    pub is_inquiring: bool,
    /// The arguments, centres and radii that the inquiry keeps.
    pub kept: ByTopic<Value>,
    /// The candidates with which it began, in order.
    pub candidates: Vec<(KeyId, EntityId)>,
    /// The counts of the queries that the think has opened. Empty between the host's calls.
    pub opened: Vec<u32>,
}

crate::value::copy_fields!(Answers: asked, is_inquiring, kept, candidates; except opened);

impl Answers {
    /// The place in `asked` of the open query with that count.
    pub(crate) fn place_of(&self, count: u32) -> Option<usize> {
        self.asked.values().rposition(|asked| asked.open.is_some_and(|(own, _)| own == count))
    }

    pub(crate) fn end_inquiry(&mut self) {
        self.is_inquiring = false;
        self.kept.clear();
        self.candidates.clear();
        self.asked.values_mut().for_each(|asked| asked.is_trusted = false);
    }

    pub(crate) fn clear(&mut self) {
        self.asked.clear();
        self.end_inquiry();
    }

    pub(crate) fn shift(&mut self, model: &Model, shift: Origin) {
        self.kept.values_mut().for_each(|value| *value = shift.shift(*value));
        for asked in self.asked.values_mut() {
            let key = &model.keys[asked.key.index()];
            key.shift_arguments(&mut asked.arguments, shift);
            if let Some((answer, _)) = asked.answer.as_mut().filter(|_| !key.declared.is_direction) {
                *answer = shift.shift(*answer);
            }
        }
    }
}
