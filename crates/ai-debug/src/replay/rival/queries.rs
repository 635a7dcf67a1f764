//! Pairs the rival's queries with recorded ones. The log answers only what the recorded world asked, when it asked.

use std::collections::{BTreeMap, HashMap};

use ai_core::{AgentId, AskId, KeyId, Library, Queries, Question, SightId, SightQuery, World};

use super::Parting;
use super::decisions::Argument;
use crate::snapshot::question_text;

/// Each open query of the recorded world, with the rival's like it if it has one. A query that is not listed was
/// open in the save that both worlds came from, and has one id in both.
#[derive(Default)]
pub(super) struct OpenQueries {
    /// The recorded world's, and the rival's.
    taken: [Queries; 2],
    asks: BTreeMap<AskId, Option<(AgentId, AskId)>>,
    sights: BTreeMap<SightId, Option<(AgentId, SightId)>>,
}

impl OpenQueries {
    /// With the recorded key that it is about.
    pub fn own_ask(&mut self, recorded: &World, query: AskId) -> Option<(AskId, KeyId)> {
        let own = self.asks.remove(&query).map_or(Some(query), |own| own.map(|(_, own)| own));
        own.zip(recorded.asked_key(query))
    }

    pub fn own_sight(&mut self, query: SightId) -> Option<SightId> {
        self.sights.remove(&query).map_or(Some(query), |own| own.map(|(_, own)| own))
    }

    /// Takes and pairs what the worlds have asked in the last step or settle.
    pub fn pair(&mut self, recorded: &mut World, rival: &mut World) -> Result<(), Parting> {
        recorded.take_queries(&mut self.taken[0]);
        rival.take_queries(&mut self.taken[1]);
        self.pair_questions(recorded, rival)?;
        self.pair_asks(recorded, rival)?;
        self.pair_sights(recorded, rival)
    }

    /// Two expressions may ask the same at once, and each then needs a question of its own in the log.
    fn pair_questions(&mut self, recorded: &World, rival: &World) -> Result<(), Parting> {
        let [theirs, ours] = self.taken.each_ref().map(Queries::questions);
        self.asks.extend(theirs.iter().map(|question| (question.id, None)));
        let mut unpaired: HashMap<_, Vec<_>> = HashMap::new();
        for question in theirs {
            let topic = (question.agent, recorded.library().key_name(question.key));
            unpaired.entry(topic).or_default().push((arguments(question, recorded.library()), question.id));
        }
        for question in ours {
            let (library, own) = (rival.library(), arguments(question, rival.library()));
            let like =
                unpaired.get_mut(&(question.agent, library.key_name(question.key))).and_then(|alike| {
                    let place = alike.iter().position(|(arguments, _)| *arguments == own)?;
                    Some(alike.remove(place).1)
                });
            let Some(like) = like else {
                let call = question_text(library, question.key, question.arguments());
                return Parting::cannot_tell(
                    question.agent,
                    format!("these assets ask `{call}`, and the log has no answer"),
                );
            };
            self.asks.insert(like, Some((question.agent, question.id)));
        }
        Ok(())
    }

    fn pair_asks(&mut self, recorded: &World, rival: &World) -> Result<(), Parting> {
        let unanswered = |agent, key| {
            let key = rival.library().key_name(key);
            Parting::cannot_tell(agent, format!("these assets ask for `{key}`, and the log has no answer"))
        };
        let [theirs, ours] = self.taken.each_ref().map(Queries::keys);
        self.asks.extend(theirs.iter().map(|query| (query.id, None)));
        let theirs: HashMap<_, _> = theirs
            .iter()
            .map(|query| ((query.agent, recorded.library().key_name(query.key)), query.id))
            .collect();
        for query in ours {
            let Some(&like) = theirs.get(&(query.agent, rival.library().key_name(query.key))) else {
                return unanswered(query.agent, query.key);
            };
            self.asks.insert(like, Some((query.agent, query.id)));
        }
        let is_open = |query: &AskId| recorded.asked_key(*query).is_some();
        let mut abandoned = self.asks.iter().filter(|(query, _)| !is_open(query)).filter_map(|(_, own)| *own);
        if let Some((agent, key)) = abandoned.find_map(|(agent, own)| Some((agent, rival.asked_key(own)?))) {
            return unanswered(agent, key);
        }
        self.asks.retain(|query, _| is_open(query));
        Ok(())
    }

    fn pair_sights(&mut self, recorded: &World, rival: &World) -> Result<(), Parting> {
        let [theirs, ours] = self.taken.each_ref().map(Queries::sights);
        self.sights.extend(theirs.iter().map(|query| (query.id, None)));
        // An agent may ask about one entity several times at once: to see it, and for each of its noises.
        let line = |query: &SightQuery| {
            (query.agent, query.target, [query.from, query.to].map(|end| end.to_array().map(f32::to_bits)))
        };
        let mut unpaired: HashMap<_, Vec<SightId>> = HashMap::new();
        theirs.iter().rev().for_each(|query| unpaired.entry(line(query)).or_default().push(query.id));
        for query in ours {
            let Some(like) = unpaired.get_mut(&line(query)).and_then(Vec::pop) else {
                let target = query.target.0;
                let reason = format!(
                    "these assets ask for a line of sight to entity {target}, and the log has no answer"
                );
                return Parting::cannot_tell(query.agent, reason);
            };
            self.sights.insert(like, Some((query.agent, query.id)));
        }
        let is_open = |query: &SightId| recorded.awaits_sight(*query);
        let mut abandoned =
            self.sights.iter().filter(|(query, _)| !is_open(query)).filter_map(|(_, own)| *own);
        if let Some((agent, _)) = abandoned.find(|&(_, own)| rival.awaits_sight(own)) {
            let reason = "these assets go on waiting for a line of sight, and the log has no answer";
            return Parting::cannot_tell(agent, reason);
        }
        self.sights.retain(|query, _| is_open(query));
        Ok(())
    }
}

/// By name.
fn arguments<'a>(question: &Question, library: &'a Library) -> BTreeMap<&'a str, Argument<'a>> {
    let Some(key) = library.key_info(question.key) else { return BTreeMap::new() };
    let given = key.parameters().zip(question.arguments()).enumerate();
    given
        .map(|(place, ((name, _), value))| (name, Argument::new(*value, key.parameter_values(place))))
        .collect()
}
