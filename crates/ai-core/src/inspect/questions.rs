//! The questions that an agent has asked, and those to which it has no answer.

use super::view::AgentView;
use crate::brain::{Arguments, Thinker};
use crate::value::{KeyId, NEVER, Value, seconds};

/// Why a question has no answer that serves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Missing {
    /// Nothing needs it now. An earlier answer that has grown too old leaves no trace.
    NotAsked,
    /// Its query is open.
    Awaited,
}

/// A question with its arguments.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct QuestionCall {
    /// The asked key.
    pub key: KeyId,
    /// One for each of its parameters.
    pub arguments: Vec<Value>,
}

/// A question that is open, or whose answer the agent still has.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct KnownQuestion {
    /// While a query is open, that query's.
    pub call: QuestionCall,
    /// The last answer, and the seconds since it came or its query expired.
    pub answer: Option<(Value, f64)>,
    /// Whether a query is open.
    pub is_open: bool,
    /// The seconds until that expires, once the host has been sent it.
    pub expires_in: Option<f64>,
}

/// The questions for want of which a look came to no end.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Unserved {
    /// It is awaited if any is.
    pub missing: Missing,
    /// Those that are missing in that way.
    pub calls: Vec<QuestionCall>,
}

impl QuestionCall {
    fn new(key: KeyId, arguments: Arguments) -> Self {
        Self { key, arguments: arguments.into_iter().take_while(|it| *it != Value::Unset).collect() }
    }
}

impl Unserved {
    /// Those that the thinker has read since it had read `earlier` questions, if there are any.
    pub(super) fn since(thinker: &Thinker<'_>, earlier: usize) -> Option<Self> {
        let reads = thinker.take_unserved(earlier);
        let is_awaited = reads.iter().map(|(.., is_open)| *is_open).max()?;
        let alike = reads.into_iter().filter(|(.., is_open)| *is_open == is_awaited);
        let mut calls: Vec<_> = alike.map(|(key, arguments, _)| QuestionCall::new(key, arguments)).collect();
        calls.dedup();
        Some(Self { missing: if is_awaited { Missing::Awaited } else { Missing::NotAsked }, calls })
    }

    /// What `evaluate` gives, and what it lacked.
    pub(super) fn during<T>(thinker: &Thinker<'_>, evaluate: impl FnOnce() -> T) -> (T, Option<Self>) {
        let earlier = thinker.questions_read();
        let value = evaluate();
        (value, Self::since(thinker, earlier))
    }
}

impl AgentView<'_> {
    /// In an order that a save keeps.
    pub fn questions(&self) -> Vec<KnownQuestion> {
        if self.program.question_reads.is_empty() {
            return Vec::new();
        }
        let mut stand_in = self.stand_in();
        let thinker = stand_in.thinker();
        let mut asked =
            Vec::from_iter(thinker.agent.extended().into_iter().flat_map(|own| &own.answers.asked));
        asked.sort_unstable_by_key(|(topic, _)| **topic);
        let known = asked.into_iter().map(|(_, asked)| KnownQuestion {
            call: QuestionCall::new(asked.key, asked.arguments),
            answer: asked.answer.map(|(value, time)| (value, seconds(self.now.saturating_sub(time)))),
            is_open: asked.open.is_some(),
            expires_in: asked.open.filter(|(_, due)| *due != NEVER).map(|(_, due)| self.seconds_until(due)),
        });
        known.collect()
    }
}
