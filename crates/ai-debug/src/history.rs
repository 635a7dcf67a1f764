//! A world's past: its decision records and findings, and their forms for a client.

use ai_core::AgentId;
use ai_diagnosis::{AgentRef, Event, Finding, Names, Record};
use serde::{Deserialize, Serialize};

use crate::recorder::{LiveLog, agent_ref};

/// Where the overlay and the channel learn of the past: a [`LiveLog`], or the findings of a recorded log.
pub trait History {
    /// In order of time.
    fn findings(&self) -> Vec<Finding>;

    /// One agent's.
    fn findings_of(&self, agent: AgentId) -> Vec<Finding>;

    /// The recent records, if it keeps any.
    fn live_log(&self) -> Option<&LiveLog> {
        None
    }
}

impl History for LiveLog {
    fn findings(&self) -> Vec<Finding> {
        self.findings()
    }

    fn findings_of(&self, agent: AgentId) -> Vec<Finding> {
        self.findings_of(agent).collect()
    }

    fn live_log(&self) -> Option<&LiveLog> {
        Some(self)
    }
}

impl History for Vec<Finding> {
    fn findings(&self) -> Vec<Finding> {
        self.clone()
    }

    fn findings_of(&self, agent: AgentId) -> Vec<Finding> {
        self.iter().filter(|finding| finding.agent == agent_ref(agent)).cloned().collect()
    }
}

/// The id of an agent that may since have left. `None` only if a damaged log made it up.
pub(crate) fn past_id(agent: AgentRef) -> Option<AgentId> {
    AgentId::from_parts(agent.slot as usize, agent.generation)
}

/// A [`Finding`] as a client gets it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FindingReport {
    /// Such as `flapping`.
    pub symptom: String,
    /// In whom.
    pub agent: AgentId,
    /// The agent's name, or else its id.
    pub name: String,
    /// The agent's brain.
    #[serde(default)]
    pub brain: String,
    /// See [`Finding::place`].
    #[serde(default)]
    pub place: String,
    /// What was counted.
    pub count: u64,
    /// The same in words.
    pub summary: String,
    /// The first tick and the last.
    pub ticks: [u64; 2],
    /// Their times in microseconds.
    pub micros: [u64; 2],
    /// Whether it may still go on.
    pub ongoing: bool,
}

impl FindingReport {
    pub(crate) fn of(finding: &Finding) -> Option<Self> {
        Some(Self {
            symptom: finding.symptom.name().to_owned(),
            agent: past_id(finding.agent)?,
            name: finding.name.clone(),
            brain: finding.brain.clone(),
            place: finding.place(),
            count: finding.count,
            summary: finding.summary(),
            ticks: [finding.first.tick, finding.last.tick],
            micros: [finding.first.micros, finding.last.micros],
            ongoing: finding.ongoing,
        })
    }
}

/// A [`Record`] as a client gets it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct DecisionRecord {
    /// When.
    pub tick: u64,
    /// The same in microseconds of game time.
    pub micros: u64,
    /// To whom.
    pub agent: AgentId,
    /// What happened.
    #[serde(flatten)]
    pub fields: EventFields,
}

impl DecisionRecord {
    pub(crate) fn of(record: &Record, brain: Option<u32>, names: &Names) -> Option<Self> {
        let fields = EventFields::new(&record.event, brain, names);
        Some(Self { tick: record.at.tick, micros: record.at.micros, agent: past_id(record.agent)?, fields })
    }
}

/// An event with its names looked up. Each kind has only the fields that it needs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct EventFields {
    /// Such as `started`, `succeeded`, `failed`, `stopped` or `planned`.
    pub event: String,
    /// The action's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub action: Option<String>,
    /// The name of the node or goal.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node: Option<String>,
    /// Its id in the brain's outline.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node_id: Option<u32>,
    /// Why an action was stopped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The key of a query that expired.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    /// A plan's steps, or the nodes entered.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<u32>,
    /// The host's id for an agent that has spawned, or for a candidate that was chosen.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entity: Option<u64>,
    /// The index of a generated point that was chosen.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub point: Option<u32>,
    /// Where that point is, which is finite.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position: Option<[f32; 3]>,
}

/// No field holds a NaN.
impl Eq for EventFields {}

impl EventFields {
    /// `brain` is that of the event's agent, unless damage has hidden it.
    #[doc(hidden)]
    pub fn new(event: &Event, brain: Option<u32>, names: &Names) -> Self {
        let plain = |event: &str| Self { event: event.to_owned(), ..Self::default() };
        let at = |event, node| Self {
            node: brain.map(|brain| names.node(brain, node).into()),
            node_id: Some(node),
            ..plain(event)
        };
        let of = |action, fields| Self { action: Some(names.action(action).into()), ..fields };
        match *event {
            Event::Spawned(ref identity) => Self { entity: Some(identity.entity), ..plain("spawned") },
            Event::Despawned => plain("despawned"),
            Event::BrainChanged { .. } => plain("brain_changed"),
            Event::Chose { candidate } => Self { entity: Some(candidate), ..plain("chose") },
            Event::ChosePoint { index, position } => {
                Self { point: Some(index.into()), position: Some(position), ..plain("chose") }
            }
            Event::Started { node, action } => of(action, at("started", node)),
            Event::Finished { node, action, success } => {
                of(action, at(if success { "succeeded" } else { "failed" }, node))
            }
            Event::Stopped { node, action, reason } => {
                Self { reason: Some(reason.name().to_owned()), ..of(action, at("stopped", node)) }
            }
            Event::StopTimedOut { action } => of(action, plain("stop_timed_out")),
            Event::Marker { node } => at("marker", node),
            Event::Planned { goal, steps } => Self { count: Some(steps), ..at("planned", goal) },
            Event::Searched { goal, found } => at(if found { "plan_found" } else { "no_plan" }, goal),
            Event::Waiting { node } => at("waiting", node),
            Event::WaitEnded { node, is_met } => at(if is_met { "wait_met" } else { "wait_stopped" }, node),
            Event::Delivered { node } => at("delivered", node),
            Event::Missed { node, is_given_up } => at(if is_given_up { "given_up" } else { "missed" }, node),
            Event::Expired { key, node } => Self {
                key: Some(names.key(key).into()),
                ..node.map_or_else(|| plain("expired"), |node| at("expired", node))
            },
            Event::SightExpired => plain("sight_expired"),
            Event::Held { node } => at("held", node),
            Event::Resumed => plain("resumed"),
            Event::Paused => plain("paused"),
            Event::Unpaused => plain("unpaused"),
            Event::Activity(activity) => plain(activity.name()),
            Event::Entered { nodes } => Self { count: Some(nodes), ..plain("entered") },
            _ => plain("unknown"),
        }
    }
}
