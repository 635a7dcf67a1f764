//! From the world's terms to the log's, which know nothing of the world.

use ai_core::internal::{Activity, Event, Input};
use ai_core::{AgentId, Library, StopReason, World, WorldError};
use ai_diagnosis as log;
use ai_diagnosis::internal::{RecordBatch, RosterBatch};
use ai_diagnosis::{AgentRef, BrainNames, Identity, Moment, Names, Roster, RosterEntry, RunningAction};

/// What logs and findings call an agent.
#[inline]
pub fn agent_ref(agent: AgentId) -> AgentRef {
    AgentRef { slot: agent.index() as u32, generation: agent.generation() }
}

/// The agent that a log or a finding means, if it is in this world.
pub fn agent_id(world: &World, agent: AgentRef) -> Option<AgentId> {
    AgentId::from_parts(agent.slot as usize, agent.generation).filter(|&id| world.contains(id))
}

/// Counts a recording's steps. It begins as the world's clock, and goes on counting through a restore.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bincode::Encode, bincode::Decode)]
pub(crate) struct Clock {
    pub steps: u64,
    pub micros: u64,
}

impl Clock {
    pub fn of(world: &World) -> Self {
        Self { steps: world.steps(), micros: world.time_micros() }
    }

    /// Returns whether the input was a step.
    #[inline(always)]
    pub fn follow(&mut self, input: &Input) -> bool {
        let Input::Step { micros } = *input else { return false };
        *self = Self { steps: self.steps.saturating_add(1), micros: self.micros.saturating_add(micros) };
        true
    }

    pub fn now(self) -> Moment {
        Moment { tick: self.steps.saturating_sub(1), micros: self.micros }
    }
}

/// Adds the events to the batch. `names` are as for [`translate`].
pub(super) fn put_records<'a>(
    events: &[(AgentId, Event)],
    names: &mut impl Iterator<Item = Option<&'a str>>,
    batch: &mut RecordBatch,
) {
    for (agent, event) in events {
        let agent = agent_ref(*agent);
        if let Event::Turn(turn) = *event {
            let events = move || turn.events().map(|event| translate(&event?, &mut std::iter::empty()));
            batch.push_phrase(agent, turn.key(), events);
        } else if let Some(event) = translate(event, names) {
            batch.push(agent, &event);
        }
    }
}

/// The log's form of an event that is no turn. `names` are the journal's, from that of the next spawn on.
#[inline(always)]
pub(crate) fn translate<'a>(
    event: &Event,
    names: &mut impl Iterator<Item = Option<&'a str>>,
) -> Option<log::Event> {
    Some(match *event {
        Event::Started { node, action } => {
            log::Event::Started { node: node.index() as u32, action: action.index() as u32 }
        }
        Event::Finished { node, action, success } => {
            log::Event::Finished { node: node.index() as u32, action: action.index() as u32, success }
        }
        Event::Stopped { node, action, reason } => log::Event::Stopped {
            node: node.index() as u32,
            action: action.index() as u32,
            reason: stop_reason(reason),
        },
        Event::Entered { nodes } => log::Event::Entered { nodes },
        _ => return rare(event, names),
    })
}

fn rare<'a>(event: &Event, names: &mut impl Iterator<Item = Option<&'a str>>) -> Option<log::Event> {
    Some(match *event {
        Event::Spawned { brain, entity } => {
            let name = names.next().flatten();
            let identity = Identity::new(brain.index() as u32, entity.0, name.map(Into::into));
            log::Event::Spawned(Box::new(identity))
        }
        Event::Chose { candidate } => log::Event::Chose { candidate: candidate.0 },
        Event::ChosePoint { index, position } => log::Event::ChosePoint { index, position: position.into() },
        Event::Despawned => log::Event::Despawned,
        Event::BrainChanged { brain } => log::Event::BrainChanged { brain: brain.index() as u32 },
        Event::StopTimedOut { action } => log::Event::StopTimedOut { action: action.index() as u32 },
        Event::Marker { node } => log::Event::Marker { node: node.index() as u32 },
        Event::Planned { goal, steps } => log::Event::Planned { goal: goal.index() as u32, steps },
        Event::Searched { goal, found } => log::Event::Searched { goal: goal.index() as u32, found },
        Event::Waiting { node } => log::Event::Waiting { node: node.index() as u32 },
        Event::WaitEnded { node, is_met } => log::Event::WaitEnded { node: node.index() as u32, is_met },
        Event::Delivered { node } => log::Event::Delivered { node: node.index() as u32 },
        Event::Missed { node, is_given_up } => log::Event::Missed { node: node.index() as u32, is_given_up },
        Event::Expired { key, node } => {
            log::Event::Expired { key: key.index() as u32, node: node.map(|node| node.index() as u32) }
        }
        Event::SightExpired => log::Event::SightExpired,
        Event::Held { node } => log::Event::Held { node: node.index() as u32 },
        Event::Resumed => log::Event::Resumed,
        Event::Paused => log::Event::Paused,
        Event::Unpaused => log::Event::Unpaused,
        Event::Activity(now) => log::Event::Activity(activity(now)),
        _ => {
            debug_assert!(false, "the log has no form for {event:?}");
            return None;
        }
    })
}

fn activity(activity: Activity) -> log::Activity {
    match activity {
        Activity::Busy => log::Activity::Busy,
        Activity::Idle => log::Activity::Idle,
        Activity::Excused => log::Activity::Excused,
    }
}

#[inline(always)]
fn stop_reason(reason: StopReason) -> log::StopReason {
    match reason {
        StopReason::While => log::StopReason::While,
        StopReason::Timeout => log::StopReason::Timeout,
        StopReason::Takeover => log::StopReason::Takeover,
        StopReason::Outscored => log::StopReason::Outscored,
        StopReason::Vetoed => log::StopReason::Vetoed,
        StopReason::GoalDropped => log::StopReason::GoalDropped,
        StopReason::NewPlan => log::StopReason::NewPlan,
        StopReason::NoPlan => log::StopReason::NoPlan,
        StopReason::GoalMet => log::StopReason::GoalMet,
        StopReason::UnsetArgument => log::StopReason::UnsetArgument,
        StopReason::MainEnded => log::StopReason::MainEnded,
        StopReason::Disabled => log::StopReason::Disabled,
        StopReason::BrainChanged => log::StopReason::BrainChanged,
        StopReason::Reloaded => log::StopReason::Reloaded,
        StopReason::Despawned => log::StopReason::Despawned,
        StopReason::ClaimLost => log::StopReason::ClaimLost,
        StopReason::Transition => log::StopReason::Transition,
        StopReason::ParallelEnded => log::StopReason::ParallelEnded,
        _ => log::StopReason::Other,
    }
}

pub(crate) fn names(library: &Library) -> Names {
    let handles = library.handles();
    let brains = handles.brains.into_iter().enumerate().map(|(index, name)| {
        let brain = ai_core::BrainId::from_index(index);
        let steps =
            library.path_steps(brain).map(|(earlier, text)| (earlier.map(|it| it.index() as u32), text));
        BrainNames::new(name, library.node_labels(brain).map(Into::into).collect())
            .with_steps(steps.collect())
    });
    let mut names = Names::new(handles.actions, brains.collect());
    names.keys = handles.keys.into_iter().map(|(name, _)| name).collect();
    names
}

pub(crate) fn roster(world: &World) -> Roster {
    world.agents().filter_map(|agent| roster_entry(world, agent).ok()).collect()
}

/// Fills the batch with the same, in place of what it held.
pub(super) fn put_roster(world: &World, batch: &mut RosterBatch) {
    batch.clear();
    world.agents().filter_map(|agent| roster_entry(world, agent).ok()).for_each(|entry| batch.push(&entry));
}

fn roster_entry(world: &World, agent: AgentId) -> Result<RosterEntry, WorldError> {
    let identity = Identity::new(
        world.brain(agent)?.index() as u32,
        world.entity(agent)?.0,
        world.name(agent)?.map(Into::into),
    );
    let mut entry = RosterEntry::new(agent_ref(agent), identity);
    entry.activity = activity(world.activity(agent)?);
    entry.held = world.held_at(agent)?.is_some();
    entry.paused = world.is_paused(agent)?;
    entry.running = (world.unended_actions(agent)?)
        .map(|(node, action)| RunningAction::new(node.index() as u32, action.index() as u32))
        .collect();
    entry.waiting = world.unmet_untils(agent)?.iter().map(|node| node.index() as u32).collect();
    Ok(entry)
}

#[cfg(test)]
#[test]
fn every_stop_reason_has_the_same_name_in_the_log() {
    for &reason in StopReason::ALL {
        assert_eq!(stop_reason(reason).name(), reason.name());
    }
}
