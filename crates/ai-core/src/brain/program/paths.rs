//! A readable path for each node of a brain, by which saves, reloads and breakpoints find it after an edit.
//!
//! A path is a chain of steps. A node with no name hangs from its parent, by its kind: `priority/do:flee`.
//! A named one hangs from the nearest named node or `run` above it, so it keeps its path when it is moved
//! about in there. Steps that would be alike are numbered: `do:flee#2`.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::Arc;

use crate::model::{BrainBody, Model, Node, NodeKind};
use crate::value::{BrainId, NodeId};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Step {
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
    pub steps: Vec<Step>,
    /// By node, what its step would be labelled if it had no name.
    pub kinds: Vec<Arc<str>>,
    alike: BTreeMap<(Option<NodeId>, Arc<str>), Vec<NodeId>>,
}

impl Paths {
    pub(crate) fn of(model: &Model, brain: BrainId) -> Self {
        let mut paths = Self::default();
        if let BrainBody::Runnable(root) = &model.brains[brain.index()].body {
            paths.visit(model, root, None, None);
        }
        paths
    }

    pub(crate) fn text(&self, node: NodeId) -> Option<String> {
        let above = |step: &&Step| step.anchor.map(|anchor| &self.steps[anchor.index()]);
        let steps: Vec<&Step> = std::iter::successors(Some(self.steps.get(node.index())?), above).collect();
        let mut text = String::new();
        for step in steps.into_iter().rev() {
            text.push_str(if step.anchor.is_some() { "/" } else { "" });
            text.push_str(&step.label);
            if step.ordinal > 0 {
                _ = write!(text, "#{}", step.ordinal + 1);
            }
        }
        Some(text)
    }

    fn add(&mut self, anchor: Option<NodeId>, label: Arc<str>, kind: Arc<str>) -> NodeId {
        let id = NodeId::from_index(self.steps.len());
        let alike = self.alike.entry((anchor, label.clone())).or_default();
        self.steps.push(Step { anchor, label, ordinal: alike.len() as u32 });
        self.kinds.push(kind);
        alike.push(id);
        id
    }

    /// Numbers the nodes as the program does. `scope` is what a named node hangs from.
    fn visit(&mut self, model: &Model, node: &Node, parent: Option<NodeId>, scope: Option<NodeId>) {
        let kind = label(model, &node.kind);
        let id = match &node.name {
            Some(name) => self.add(scope, name.clone(), kind),
            None => self.add(parent, kind.clone(), kind),
        };
        let is_scope = node.name.is_some() || matches!(node.kind, NodeKind::Run { .. });
        let scope = if is_scope { Some(id) } else { scope };
        if let NodeKind::Goap(domain) = &node.kind {
            for goal in &model.domains[domain.rules.index()].goals {
                self.add(scope, format!("goal:{}", goal.name).into(), "goal".into());
            }
        }
        for child in node.kind.children() {
            self.visit(model, child, Some(id), scope);
        }
    }
}

/// Saves hold these words, so none may change.
fn label(model: &Model, kind: &NodeKind) -> Arc<str> {
    match kind {
        NodeKind::Do { action, .. } => format!("do:{}", model.actions[action.index()].name).into(),
        NodeKind::Run { brain, .. } => format!("run:{}", model.brains[brain.index()].name).into(),
        NodeKind::Wait(_) => "wait".into(),
        NodeKind::Until(_) => "until".into(),
        NodeKind::Check(_) => "check".into(),
        NodeKind::Set(_) => "set".into(),
        NodeKind::Log(_) => "log".into(),
        NodeKind::Finish { .. } => "finish".into(),
        NodeKind::Sequence(_) => "sequence".into(),
        NodeKind::Selector(_) => "selector".into(),
        NodeKind::Priority { .. } => "priority".into(),
        NodeKind::Random(_) => "random".into(),
        NodeKind::Parallel(_) => "parallel".into(),
        NodeKind::Utility(_) => "utility".into(),
        NodeKind::Goap(_) => "goap".into(),
    }
}
