use std::fmt;

use ai_core::World;
use ai_diagnosis::{AgentRef, Event, Moment, Record};

use crate::recorder::translate::names;
use crate::{AgentSnapshot, agent_id, capture};

/// The first place where a replay differs from the recorded run, or from which the log cannot tell whether it does.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Divergence {
    /// When.
    pub at: Moment,
    /// Whose decision differs, with its name or else its id. `None` if the worlds differ in no decision yet.
    pub agent: Option<(AgentRef, String)>,
    /// What the recorded run did, in words.
    pub recorded: String,
    /// What the replay did.
    pub replayed: String,
    /// The agent in the recorded run, where a replay under other assets has that world beside its own.
    pub recorded_snapshot: Option<AgentSnapshot>,
    /// The agent in the replay.
    pub replayed_snapshot: Option<AgentSnapshot>,
    /// Set if no difference was found, but a replay under other assets needs something here that the log does not
    /// have. It says what. Every decision before this one was the same.
    pub cannot_tell: Option<String>,
}

impl Divergence {
    pub(super) fn of_world(at: Moment, recorded: String, replayed: String) -> Box<Self> {
        Box::new(Self {
            at,
            agent: None,
            recorded,
            replayed,
            recorded_snapshot: None,
            replayed_snapshot: None,
            cannot_tell: None,
        })
    }

    pub(super) fn unknown(at: Moment, reason: String) -> Box<Self> {
        Box::new(Self { cannot_tell: Some(reason), ..*Self::of_world(at, UNKNOWN.into(), UNKNOWN.into()) })
    }

    /// `world` is the replay's.
    pub(super) fn of_agent(
        at: Moment,
        agent: AgentRef,
        [recorded, replayed]: [String; 2],
        world: &World,
    ) -> Box<Self> {
        let replayed_snapshot = snapshot(world, agent);
        let name = replayed_snapshot.as_ref().map_or_else(|| agent.to_string(), |it| it.agent.name.clone());
        Box::new(Self {
            agent: Some((agent, name)),
            replayed_snapshot,
            ..*Self::of_world(at, recorded, replayed)
        })
    }

    /// Of two records that should be one, the earlier is the one that the other side lacks.
    pub(super) fn of_records(recorded: Option<Record>, replayed: Option<Record>, world: &World) -> Box<Self> {
        let sides = [recorded, replayed];
        let (at, agent) =
            sides.iter().flatten().map(|record| (record.at, record.agent)).min().unwrap_or_default();
        let texts = sides.map(|side| match side.filter(|record| (record.at, record.agent) == (at, agent)) {
            Some(record) => describe(&record.event, world),
            None => NOTHING.to_owned(),
        });
        Self::of_agent(at, agent, texts, world)
    }
}

impl fmt::Display for Divergence {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { at, recorded, replayed, .. } = self;
        let who = self.agent.as_ref().map_or("the world", |(_, name)| name);
        if let Some(reason) = &self.cannot_tell {
            return write!(
                formatter,
                "cannot tell about {who} from tick {} ({at}), because {reason}",
                at.tick
            );
        }
        write!(
            formatter,
            "{who} differs at tick {} ({at}): recorded: {recorded}; replayed: {replayed}",
            at.tick
        )
    }
}

pub(super) const NOTHING: &str = "nothing";
const UNKNOWN: &str = "unknown";

pub(super) fn snapshot(world: &World, agent: AgentRef) -> Option<AgentSnapshot> {
    capture(world, agent_id(world, agent)?).ok()
}

fn describe(event: &Event, world: &World) -> String {
    let names = names(world.library());
    match *event {
        Event::Started { node, action } => format!("start {} (node {node})", names.action(action)),
        Event::Stopped { node, action, reason } => {
            format!("stop {} (node {node}, {})", names.action(action), reason.name())
        }
        Event::Finished { node, action, success } => {
            format!("{} (node {node}) {}", names.action(action), if success { "succeeded" } else { "failed" })
        }
        Event::Chose { candidate } => format!("choose entity {candidate}"),
        Event::ChosePoint { index, position } => format!("choose point {index} at {position:?}"),
        Event::Activity(activity) => format!("become {}", activity.name()),
        Event::Planned { goal, steps } => format!("take up a plan of {steps} steps (node {goal})"),
        Event::Searched { goal, found } => {
            format!("find {} plan (node {goal})", if found { "a" } else { "no" })
        }
        Event::Marker { node } => format!("pass a `log` (node {node})"),
        Event::Waiting { node } => format!("wait at an `until` (node {node})"),
        Event::WaitEnded { node, is_met } => {
            format!("{} an `until` (node {node})", if is_met { "pass" } else { "leave" })
        }
        Event::Expired { key, .. } => format!("do without an answer for {}", names.key(key)),
        _ => format!("{event:?}"),
    }
}
