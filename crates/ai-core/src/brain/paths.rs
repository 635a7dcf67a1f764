//! A readable path for each node of a brain, by which saves, reloads and breakpoints find it after an edit.
//!
//! A path is a chain of steps. A node with no name hangs from its parent, by its kind: `priority/do:flee`.
//! A named one hangs from the nearest named node or `run` above it, so it keeps its path when it is moved
//! about in there. Steps that would be alike are numbered: `do:flee#2`.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::Arc;

use crate::check::Summary;
use crate::model::{Model, NodeKind};
use crate::value::{BrainId, NodeId};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PathStep {
    /// The node that it hangs from, which comes before it.
    pub anchor: Option<NodeId>,
    pub label: Arc<str>,
    /// How many earlier steps have the same anchor and label.
    pub ordinal: u32,
}

/// The last step of each node's path.
#[derive(Debug, Default)]
pub(crate) struct Paths {
    /// By node.
    pub steps: Vec<PathStep>,
    /// By node, what its step would be labelled if it had no name.
    pub kinds: Vec<Arc<str>>,
}

impl Paths {
    pub(crate) fn of(model: &Model, brain: BrainId) -> Self {
        let (mut paths, mut alike) = (Self::default(), BTreeMap::<_, u32>::new());
        // By node, what a named node inside it hangs from.
        let mut scopes: Vec<Option<NodeId>> = Vec::new();
        for (id, node) in (0..).map(NodeId).zip(model.nodes(brain)) {
            let (word, scope) = (node.data.kind(), node.parent.and_then(|parent| scopes[parent.index()]));
            let kind: Arc<str> = match node.data.rules().summary(model) {
                Summary::Name(name) => format!("{}:{name}", word.name()).into(),
                _ => word.name().into(),
            };
            let (anchor, label) = match &node.name {
                Some(name) if word == NodeKind::Goal => (scope, format!("goal:{name}").into()),
                Some(name) => (scope, name.clone()),
                None => (node.parent, kind.clone()),
            };
            let ordinal = *alike.entry((anchor, label.clone())).and_modify(|count| *count += 1).or_default();
            paths.steps.push(PathStep { anchor, label, ordinal });
            paths.kinds.push(kind);
            scopes.push(if node.name.is_some() || word == NodeKind::Run { Some(id) } else { scope });
        }
        paths
    }

    pub(crate) fn text(&self, node: NodeId) -> Option<String> {
        let above = |step: &&PathStep| step.anchor.map(|anchor| &self.steps[anchor.index()]);
        let steps = std::iter::successors(Some(self.steps.get(node.index())?), above);
        Some(Self::spell(steps.map(|step| (&step.label, step.ordinal))))
    }

    /// A path's text from its labels and ordinals, last step first.
    pub(crate) fn spell(steps: impl Iterator<Item = (impl Display, u32)>) -> String {
        let step = |(label, ordinal)| match ordinal {
            0 => format!("{label}"),
            earlier => format!("{label}#{}", u64::from(earlier) + 1),
        };
        let mut steps: Vec<String> = steps.map(step).collect();
        steps.reverse();
        steps.join("/")
    }
}
