//! Checks of a log of another behaviour version, whose state hashes say nothing to this build.

use ai_core::internal::{CandidateId, Hindrance};
use ai_core::{AgentId, World};
use ai_diagnosis::{Event, Moment};

use super::Divergence;
use super::divergence::NOTHING;
use crate::agent_ref;
use crate::snapshot::call_text;

/// How many nodes a think entered is no decision, and another version may enter others on its way to the same one.
pub(super) fn is_compared(event: &Event) -> bool {
    !matches!(event, Event::Entered { .. })
}

/// Records have no arguments, but a keyframe has those of the running actions.
pub(super) fn other_arguments(at: Moment, keyframe: &World, replayed: &World) -> Option<Box<Divergence>> {
    keyframe.agents().find_map(|agent| {
        let texts = [keyframe, replayed].map(|world| {
            running(world, agent).map_or_else(|| NOTHING.into(), |calls| format!("go on with {calls}"))
        });
        (texts[0] != texts[1]).then(|| Divergence::of_agent(at, agent_ref(agent), texts, replayed))
    })
}

/// A log of behaviour 1 does not name candidates, and no failure lowered one's rank there. So an agent that has just
/// passed over a better candidate for having failed has made another choice, behind the same record.
pub(super) fn other_candidate(at: Moment, world: &World, agent: AgentId) -> Option<Box<Divergence>> {
    let view = world.inspect(agent).ok().filter(|_| world.has_failed_candidate(agent))?;
    let demoted = view.hindrances().into_iter().filter(|it| matches!(it.hindrance, Hindrance::Demoted(_)));
    let passed_over = demoted.filter(|it| view.is_active(it.node)).find_map(|demoted| {
        let scores = view.scores(view.parent(demoted.node)?);
        let taken = scores.iter().find(|it| it.to_beat.is_some())?;
        let own = scores.iter().find(|it| (it.node, it.candidate) == (demoted.node, demoted.candidate))?;
        let CandidateId::Entity(entity) = demoted.candidate?.id else { return None };
        (own.score > taken.score).then_some(entity)
    })?;
    let texts = [
        "start an action for a candidate that the log does not name".to_owned(),
        format!("start {}, since entity {} has failed", running(world, agent)?, passed_over.0),
    ];
    Some(Divergence::of_agent(at, agent_ref(agent), texts, world))
}

fn running(world: &World, agent: AgentId) -> Option<String> {
    let actions = world.running_actions(agent).ok()?.into_iter();
    actions
        .map(|it| call_text(world.library(), it.action, &it.arguments))
        .reduce(|all, next| all + ", " + &next)
}
