//! All that never changes about a brain, as plain data that a client fetches once.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::kinds::states::{abort_scope, transitions};
use super::kinds::utility::curves;
use crate::check::Description;
use crate::library::Library;
use crate::model::NodeKind;
use crate::value::{BrainId, NodeId};

/// A brain with every `run` inlined.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct BrainOutline {
    /// The brain's.
    pub name: String,
    /// In pre-order, so a node's id is its index. A domain's goals come before its actions.
    pub nodes: Vec<NodeOutline>,
}

/// A node or a goal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct NodeOutline {
    /// Its [`NodeId`]'s index.
    pub id: u32,
    /// `None` for the root.
    pub parent: Option<u32>,
    /// Its subtree is `id..end`.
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
    /// A machine's: `from_any`, and then each state's `go`. Its states are its children.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub transitions: Vec<TransitionOutline>,
}

/// A transition of a state machine. It has either `to` or `finish`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct TransitionOutline {
    /// The id of the state that it leaves; `None` for one of `from_any`.
    pub from: Option<u32>,
    /// The id of the state that it leads to.
    pub to: Option<u32>,
    /// Whether the machine then ends in success.
    pub finish: Option<bool>,
    /// `success`, `failure` or `end`.
    pub on: Option<String>,
    /// Its `if`.
    pub condition: Option<String>,
    /// Its `after`.
    pub after: Option<String>,
    /// Those three together, as in `on success if tired`.
    pub text: String,
}

/// One field of a node, such as `while` and `health < 60`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Property {
    /// Its name in an asset.
    pub name: String,
    /// Its value.
    pub text: String,
}

/// The nodes `first..end` are stopped when this comes about.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct AbortScope {
    /// `while`, `timeout`, `takeover` or `transition`.
    pub cause: String,
    /// The first node's id.
    pub first: u32,
    /// One past the last.
    pub end: u32,
}

/// A consideration.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct CurveOutline {
    /// Its name.
    pub name: String,
    /// The expression that it reads.
    pub input: String,
    /// The inputs that map to x = 0 and to x = 1, unless it has `range_expressions`.
    pub range: [f32; 2],
    /// The two ends as written, if one is an expression. `range` is then 0 to 1, and a snapshot has their values.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub range_expressions: Option<[String; 2]>,
    /// Its factor at even steps of x from 0 to 1.
    pub samples: Vec<f32>,
}

impl Library {
    /// Describes a brain. `None` unless it is one that an agent can have as its own.
    pub fn outline(&self, brain: BrainId) -> Option<BrainOutline> {
        let model = &self.0.model;
        let program = model.brains.get(brain.index()).map(|_| self.0.program(brain))?;
        let listed = |fields: Vec<(&str, String)>| {
            fields.into_iter().map(|(name, text)| Property { name: name.to_owned(), text }).collect()
        };
        let scope = |(cause, nodes): (&str, Range<u32>)| AbortScope {
            cause: cause.to_owned(),
            first: nodes.start,
            end: nodes.end,
        };
        let nodes = (0..).zip(model.nodes(brain)).map(|(id, node)| {
            let Description { properties, decorators, aborts, .. } =
                Description::of(model, model.nodes(brain), NodeId(id));
            NodeOutline {
                id,
                parent: node.parent.map(|parent| parent.0),
                end: node.end.0,
                kind: node.data.kind(),
                label: Description::label(model, brain, node).into_owned(),
                path: self.node_path(brain, NodeId(id)).unwrap_or_default(),
                properties: listed(properties.0),
                decorators: listed(decorators.0),
                aborts: aborts.into_iter().map(scope).chain(abort_scope(program, NodeId(id), node)).collect(),
                curves: curves(program, NodeId(id)).unwrap_or_default(),
                transitions: transitions(program, NodeId(id)).unwrap_or_default(),
            }
        });
        let outline = BrainOutline { name: self.brain_name(brain).to_owned(), nodes: nodes.collect() };
        (!outline.nodes.is_empty()).then_some(outline)
    }
}
