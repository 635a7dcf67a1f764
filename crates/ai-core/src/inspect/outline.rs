//! All that never changes about a brain, as plain data that a client fetches once.

use serde::{Deserialize, Serialize};

use super::authored::{Authored, nodes_of};
use super::properties::describe;
use crate::brain::{OpKind, Program};
use crate::library::Library;
use crate::value::{BrainId, NodeId};

/// A curve is sampled at this many even steps, and at zero.
const CURVE_STEPS: u16 = 32;

/// A brain with every `run` inlined.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BrainOutline {
    /// The brain's.
    pub name: String,
    /// In pre-order, so a node's id is its index. A domain's goals come before its actions.
    pub nodes: Vec<NodeOutline>,
}

/// A node or a goal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct NodeOutline {
    /// Its [`NodeId`]'s index.
    pub id: u32,
    /// `None` for the root.
    pub parent: Option<u32>,
    /// Its subtree is `id..end`, which is also what a breakpoint on it catches.
    pub end: u32,
    /// What it does.
    pub kind: NodeKind,
    /// Its name, or else a few words such as its action's name.
    pub label: String,
    /// As [`Library::node_path`] gives it.
    pub path: String,
    /// What its kind is given, such as `do` and `with`; and what it has as an option, a GOAP action or a goal.
    pub properties: Vec<Property>,
    /// Outermost first.
    pub decorators: Vec<Property>,
    /// What it can interrupt.
    pub aborts: Vec<AbortScope>,
    /// An option's considerations.
    pub curves: Vec<CurveOutline>,
}

/// The kinds of node, as an asset spells them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the asset reference describes them")]
pub enum NodeKind {
    Do,
    Wait,
    Until,
    Check,
    Set,
    Log,
    Finish,
    Run,
    Sequence,
    Selector,
    Priority,
    Random,
    Parallel,
    Utility,
    Goap,
    Goal,
}

impl NodeKind {
    /// Its word in an asset.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Do => "do",
            Self::Wait => "wait",
            Self::Until => "until",
            Self::Check => "check",
            Self::Set => "set",
            Self::Log => "log",
            Self::Finish => "finish",
            Self::Run => "run",
            Self::Sequence => "sequence",
            Self::Selector => "selector",
            Self::Priority => "priority",
            Self::Random => "random",
            Self::Parallel => "parallel",
            Self::Utility => "utility",
            Self::Goap => "goap",
            Self::Goal => "goal",
        }
    }
}

/// One field of a node, such as `while` and `health < 60`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Property {
    /// Its name in an asset.
    pub name: String,
    /// Its value.
    pub text: String,
}

/// The nodes `first..end` are stopped when this comes about.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AbortScope {
    /// `while`, `timeout` or `takeover`.
    pub cause: String,
    /// The first node's id.
    pub first: u32,
    /// One past the last.
    pub end: u32,
}

/// A consideration.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CurveOutline {
    /// Its name.
    pub name: String,
    /// The expression that it reads.
    pub input: String,
    /// The inputs that map to x = 0 and to x = 1.
    pub range: [f32; 2],
    /// Its factor at even steps of x from 0 to 1.
    pub samples: Vec<f32>,
}

impl Library {
    /// Describes a brain. `None` unless it is one that an agent can have as its own.
    pub fn outline(&self, brain: BrainId) -> Option<BrainOutline> {
        let (model, program) = (&self.0.model, self.0.programs.get(brain.index())?);
        let nodes = (0..).zip(nodes_of(model, brain)).zip(&program.nodes).map(|((id, authored), span)| {
            let (properties, decorators) = describe(model, authored);
            NodeOutline {
                id,
                parent: span.parent.map(|parent| parent.0),
                end: span.end.0,
                kind: authored.kind(),
                label: authored.label(model).into_owned(),
                path: self.node_path(brain, NodeId(id)).unwrap_or_default(),
                properties,
                decorators,
                aborts: abort_scopes(program, id, authored),
                curves: curves(program, id).unwrap_or_default(),
            }
        });
        let outline = BrainOutline { name: self.brain_name(brain).to_owned(), nodes: nodes.collect() };
        (!outline.nodes.is_empty()).then_some(outline)
    }
}

fn abort_scopes(program: &Program, id: u32, authored: Authored<'_>) -> Vec<AbortScope> {
    let span = &program.nodes[id as usize];
    let parent = span.parent.map(|parent| &program.nodes[parent.index()]);
    let siblings_end = parent.map_or(0, |parent| parent.end.0);
    let scopes =
        match (authored, parent.and_then(|parent| parent.ops).map(|(_, core)| &program.op(core).kind)) {
            (Authored::Goal(goal, _), Some(OpKind::Goap(domain))) => {
                let actions = domain.goals.last().map_or(0, |last| last.node.0 + 1);
                vec![("while", goal.only_while.is_some(), actions, siblings_end)]
            }
            (Authored::Goal(..), _) => Vec::new(),
            (Authored::Node(node, _), parent) => vec![
                ("while", node.decorators.only_while.is_some(), id, span.end.0),
                ("timeout", node.decorators.timeout.is_some(), id, span.end.0),
                ("takeover", matches!(parent, Some(OpKind::Priority(_))), span.end.0, siblings_end),
            ],
        };
    let scopes = scopes.into_iter().filter(|(_, applies, first, end)| *applies && first < end);
    scopes.map(|(cause, _, first, end)| AbortScope { cause: cause.to_owned(), first, end }).collect()
}

fn curves(program: &Program, id: u32) -> Option<Vec<CurveOutline>> {
    let op = program.op(program.nodes[id as usize].ops?.0);
    let OpKind::Utility(set) = &program.op(op.parent).kind else { return None };
    let option = op.ordinal as usize;
    let curves = set.options[option].considerations.iter().enumerate().map(|(index, consideration)| {
        let sample = |step| set.scorer.curve_at(option, index, f32::from(step) / f32::from(CURVE_STEPS));
        CurveOutline {
            name: consideration.name.to_string(),
            input: consideration.input.text.to_string(),
            range: consideration.range,
            samples: (0..=CURVE_STEPS).map(sample).collect(),
        }
    });
    Some(curves.collect())
}
