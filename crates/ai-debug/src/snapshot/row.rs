use std::fmt;

use ai_core::internal::{CandidateId, SeenCandidate};
use ai_core::{AgentId, EntityId, NodeId, Vec3};
use serde::{Deserialize, Serialize};

use super::text::{joined, point_text};

/// The question that a row answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum DebugSection {
    /// The active path, the scored options, the present states, the goal and its plan.
    Doing,
    /// What is in the way of each alternative and transition; unmet facts, conditions and considerations.
    Why,
    /// The keys, questions and beliefs; and its claims, `let`s, cooldowns by candidate and places to resume at.
    Data,
    /// What it senses or remembers.
    Senses,
}

impl DebugSection {
    /// In the order of a snapshot's rows.
    pub const ALL: &[Self] = &[Self::Doing, Self::Why, Self::Data, Self::Senses];

    /// Its name in JSON.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Doing => "doing",
            Self::Why => "why",
            Self::Data => "data",
            Self::Senses => "senses",
        }
    }
}

/// What a row is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RowKind {
    /// A node of the active path.
    Node,
    /// An option of a utility set, active if it is running. Its `number` is its score, unless it is vetoed,
    /// lacks an answer or is left out by `no_repeat`.
    Option,
    /// The goal being pursued. Its `number` is its plan's cost.
    Goal,
    /// A step of that plan, active if it is under way.
    Step,
    /// A branch, an option, a goal or a GOAP action that is not running, and what is in its way.
    Obstacle,
    /// A fact that the pursued goal wants, or its next step needs, and that does not hold.
    Fact,
    /// A condition's last answer: `true`, `false` or `unseen`. It is active if its node is.
    Condition,
    /// A consideration of the option `node`, in the order written. Its `number` is its factor.
    Consideration,
    /// A key. One that holds a number has that too.
    Key,
    /// A belief, active if it holds.
    Belief,
    /// Something perceived, active if it is sensed now. Its `number` is its age in seconds.
    Target,
    /// A candidate of the list whose key comes before it, with its fields.
    Candidate,
    /// A question with its arguments and its answer, active while the answer is awaited.
    Question,
    /// A place that is held or kept for the agent, active if it is held. One that lingers has its seconds left as its `number`.
    Claim,
    /// A name of an active node's `let`. One that holds a number has that too.
    Let,
    /// A node's cooldown for one candidate. Its `number` is its seconds left, unless it lasts forever.
    Cooldown,
    /// An active machine's present state. Its `number` is the seconds since the machine arrived there.
    State,
    /// A transition out of the present state of the machine `node`, and what holds it up. It is active if nothing does.
    Transition,
    /// The child at which a node with `resume` would go on. Its `number` is the seconds left, unless that is forever.
    Resume,
}

/// What a row's words say, for a tool that must tell it from others of its kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RowMark {
    /// A node at which a breakpoint holds the agent.
    Held,
    /// A node with something active inside it, and no more to say of itself.
    Enclosing,
    /// An option that is vetoed.
    Vetoed,
    /// A plan's step that is done.
    Done,
    /// An obstacle: another option has the higher score.
    Outscored,
    /// An obstacle: nothing inside the node can start, and the rows that follow say why.
    NoChoice,
    /// A condition whose last answer was true.
    True,
    /// One whose last answer was false, or an unmet fact.
    False,
    /// One that has not been tested.
    Unseen,
    /// A key that the agent's senses write.
    Sensed,
    /// A key that neither they nor its brain use. These come last.
    Unused,
}

/// A name, a reading, and whether it is the live one: the one shape for all three planners.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[non_exhaustive]
pub struct DebugRow {
    /// The question that it answers.
    pub section: DebugSection,
    /// What it is about.
    pub kind: RowKind,
    /// That thing's name or text.
    pub name: String,
    /// Its reading.
    pub value: String,
    /// Whether it is the live one.
    pub active: bool,
    /// More about it, such as the values of the keys that it reads.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<String>", optional))]
    pub detail: String,
    /// How far to indent it within its section.
    #[serde(default)]
    pub depth: u8,
    /// Its node in the brain's outline.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub node: Option<u32>,
    /// That node's parent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parent: Option<u32>,
    /// The list's candidate, or the perceived or claimed entity.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub entity: Option<u64>,
    /// In place of an entity, the index of a generated point.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub point: Option<u32>,
    /// Where that point is, or the point that is claimed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub position: Option<[f32; 3]>,
    /// The reading as a finite number; see [`RowKind`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub number: Option<f32>,
    /// A consideration's input, unless that is unset, or is a `since` before any change.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input: Option<f32>,
    /// Where that input lies on the curve, from 0 to 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub x: Option<f32>,
    /// The ends of that consideration's range as they are now, if they are expressions and are set.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub range: Option<[f32; 2]>,
    /// A transition's place among those of its machine's outline. A state has the one that led to it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub transition: Option<u32>,
    /// The seconds since a node of the path was entered, or since a shared key was last changed, where that is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub age: Option<f32>,
    /// In place of that, the least that a node's age can be.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub least_age: Option<f32>,
    /// The agent that last changed a shared key. A key with an `age` and no writer was changed by the host.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub writer: Option<AgentId>,
    /// Which of its node's fields it is about: a condition's keyword, or a consideration's name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
    /// What its words say.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mark: Option<RowMark>,
}

impl DebugRow {
    pub(crate) fn new(kind: RowKind, name: impl Into<String>, value: impl Into<String>) -> Self {
        let section = match kind {
            RowKind::Node | RowKind::Option | RowKind::Goal | RowKind::Step | RowKind::State => {
                DebugSection::Doing
            }
            RowKind::Obstacle
            | RowKind::Fact
            | RowKind::Condition
            | RowKind::Consideration
            | RowKind::Transition => DebugSection::Why,
            RowKind::Key
            | RowKind::Belief
            | RowKind::Candidate
            | RowKind::Question
            | RowKind::Claim
            | RowKind::Let
            | RowKind::Cooldown
            | RowKind::Resume => DebugSection::Data,
            RowKind::Target => DebugSection::Senses,
        };
        Self {
            section,
            kind,
            name: name.into(),
            value: value.into(),
            active: false,
            detail: String::new(),
            depth: 0,
            node: None,
            parent: None,
            entity: None,
            point: None,
            position: None,
            number: None,
            input: None,
            x: None,
            range: None,
            transition: None,
            age: None,
            least_age: None,
            writer: None,
            field: None,
            mark: None,
        }
    }

    pub(super) fn at(self, node: NodeId, parent: Option<NodeId>) -> Self {
        let index = |node: NodeId| node.index() as u32;
        Self { node: Some(index(node)), parent: parent.map(index), ..self }
    }

    pub(super) fn for_entity(self, entity: Option<EntityId>) -> Self {
        Self { entity: entity.map(|entity| entity.0), ..self }
    }

    pub(super) fn for_candidate(self, candidate: Option<SeenCandidate>) -> Self {
        match candidate.map(|it| (it.id, it.position)) {
            Some((CandidateId::Entity(entity), _)) => self.for_entity(Some(entity)),
            Some((CandidateId::Point(index), position)) => {
                Self { point: Some(index), position: position.map(Into::into), ..self }
            }
            None => self,
        }
    }

    /// Gives it a detail, which begins with where its point is if it has one.
    pub(super) fn with_detail(self, parts: impl IntoIterator<Item = String>) -> Self {
        let place =
            self.point.and(self.position).map(|position| format!("at {}", point_text(Vec3::from(position))));
        Self { detail: joined(place.into_iter().chain(parts), ", "), ..self }
    }

    pub(super) fn marked(self, mark: impl Into<Option<RowMark>>) -> Self {
        Self { mark: mark.into(), ..self }
    }

    pub(super) fn with_number(self, number: Option<f32>) -> Self {
        Self { number: number.filter(|number| number.is_finite()), ..self }
    }
}

/// One line: indented, with `>` before the live one.
impl fmt::Display for DebugRow {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (indent, mark) = (2 * usize::from(self.depth), if self.active { '>' } else { ' ' });
        write!(formatter, "{mark} {:indent$}{}: {}", "", self.name, self.value)?;
        if self.detail.is_empty() { Ok(()) } else { write!(formatter, " ({})", self.detail) }
    }
}
