//! An agent's questions and answers, and what it still holds of the claims of nodes that have ended.

use super::format::{self, Spelled};
use super::{SaveResult, require, values};
use crate::brain::{Answers, Arguments, Asked, Compiled, ExtendedState, Leftover, Topic};
use crate::model::{Model, Type};
use crate::value::limits::MAX_QUESTIONS;
use crate::value::{EntityId, KeyId, Value};

impl From<Topic> for format::Topic {
    fn from(Topic { site, candidates, entities }: Topic) -> Self {
        Self { site, candidates, entities }
    }
}

impl From<&format::Topic> for Topic {
    fn from(&format::Topic { site, candidates, entities }: &format::Topic) -> Self {
        Self { site, candidates, entities }
    }
}

impl format::Extended {
    /// `None` if there is nothing.
    pub(super) fn of(own: &ExtendedState, model: &Model) -> Option<Box<Self>> {
        let leftovers = own
            .leftovers
            .iter()
            .map(|left| (format::Claimed::of(left.claimed, model), left.stop, left.parting));
        let mut asked: Vec<_> =
            own.answers.asked.iter().map(|(topic, asked)| format::Asked::of(*topic, asked, model)).collect();
        asked.sort_unstable_by(|one, next| one.topic.cmp(&next.topic));
        let inquiry = own.answers.is_inquiring.then(|| format::Inquiry::of(&own.answers, model));
        let saved = Self { leftovers: leftovers.collect(), must_retake: own.must_retake, asked, inquiry };
        (saved != Self::default()).then(|| Box::new(saved))
    }

    pub(super) fn restore(&self, own: &mut ExtendedState, library: &Compiled) -> SaveResult<()> {
        own.must_retake = self.must_retake;
        for &(ref claimed, stop, parting) in &self.leftovers {
            own.leftovers.extend(claimed.restore(library)?.map(|claimed| Leftover {
                claimed,
                stop,
                parting,
            }));
        }
        require(self.asked.len() <= MAX_QUESTIONS, "an agent has too many questions")?;
        for saved in &self.asked {
            own.answers.asked.extend(saved.restore(library)?.map(|asked| (Topic::from(&saved.topic), asked)));
        }
        self.inquiry.iter().try_for_each(|inquiry| inquiry.restore(&mut own.answers, library))
    }
}

impl format::Asked {
    fn of(topic: Topic, asked: &Asked, model: &Model) -> Self {
        let key = &model.keys[asked.key.index()];
        let arguments = asked.arguments.iter().zip(&key.parameters);
        Self {
            topic: topic.into(),
            key: key.name.clone(),
            arguments: arguments
                .map(|(value, (_, declared))| Spelled::of(*value, &declared.values))
                .collect(),
            answer: asked.answer.map(|(value, time)| (Spelled::of(value, &key.declared.values), time)),
            open: asked.open,
            is_trusted: asked.is_trusted,
        }
    }

    /// `None` if the question is gone, or can no longer have those arguments or that answer.
    fn restore(&self, library: &Compiled) -> SaveResult<Option<Asked>> {
        let Some(&index) = library.names.keys.get(&self.key) else { return Ok(None) };
        let (key, mut arguments) = (&library.model.keys[index], Arguments::default());
        let restore = |saved: &Spelled, declared: &Type| saved.restore(declared.kind, &declared.values);
        for ((argument, saved), (_, declared)) in
            arguments.iter_mut().zip(&self.arguments).zip(&key.parameters)
        {
            *argument = restore(saved, declared)?.unwrap_or_default();
        }
        let answer = match &self.answer {
            Some((value, time)) => restore(value, &key.declared)?.zip(Some(values::time(*time)?)),
            None => None,
        };
        let fits = key.is_question()
            && self.arguments.len() == key.parameters.len()
            && !arguments[..key.parameters.len()].contains(&Value::Unset)
            && (answer.is_some() || self.open.is_some());
        let Self { open, is_trusted, .. } = *self;
        Ok(fits.then_some(Asked {
            key: KeyId::from_index(index),
            arguments,
            answer,
            open,
            is_trusted,
            is_in_use: false,
        }))
    }
}

impl format::Inquiry {
    fn of(answers: &Answers, model: &Model) -> Self {
        let mut kept: Vec<(format::Topic, _)> =
            answers.kept.iter().map(|(topic, value)| ((*topic).into(), (*value).into())).collect();
        kept.sort_unstable_by(|(one, _), (next, _)| one.cmp(next));
        let lists = answers.candidates.chunk_by(|(one, _), (next, _)| one == next);
        let named = |list: &[(KeyId, EntityId)]| {
            (model.keys[list[0].0.index()].name.clone(), list.iter().map(|(_, entity)| entity.0).collect())
        };
        let mut candidates: Vec<_> = lists.map(named).collect();
        candidates.sort_unstable();
        Self { kept, candidates }
    }

    fn restore(&self, answers: &mut Answers, library: &Compiled) -> SaveResult<()> {
        answers.is_inquiring = true;
        for (topic, value) in &self.kept {
            answers.kept.insert(topic.into(), value.checked()?);
        }
        for (list, entities) in &self.candidates {
            let Some(list) = library.names.keys.get(list).copied().map(KeyId::from_index) else { continue };
            answers.candidates.extend(entities.iter().map(|entity| (list, EntityId(*entity))));
        }
        answers.candidates.sort_unstable();
        Ok(())
    }
}
