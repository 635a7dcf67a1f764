//! A node's fields as an asset would write them, for outlines.

#![cfg_attr(not(feature = "debug"), allow(dead_code, reason = "only the debugger describes nodes"))]

use std::borrow::Cow;
use std::fmt::Display;
use std::ops::Range;

use super::kinds::Summary;
use crate::model::{Assignment, Candidates, ForEach, Formula, Model, Node, Seconds};
use crate::value::{BrainId, NodeId};

/// Each a name in an asset, and its value.
#[derive(Default)]
pub(crate) struct FieldList(pub Vec<(&'static str, String)>);

impl FieldList {
    pub(super) fn add(&mut self, name: &'static str, text: impl Display) {
        self.0.push((name, text.to_string()));
    }

    pub(super) fn add_any(&mut self, name: &'static str, text: Option<impl Display>) {
        text.into_iter().for_each(|text| self.add(name, text));
    }

    pub(super) fn flag(&mut self, name: &'static str, is_set: bool) {
        self.add_any(name, is_set.then_some(true));
    }

    pub(super) fn list(&mut self, name: &'static str, items: impl IntoIterator<Item = impl Display>) {
        self.add_any(name, Some(joined(items)).filter(|text| !text.is_empty()));
    }
}

pub(crate) struct Description<'a> {
    pub model: &'a Model,
    /// What the node has by its place, and then what its kind is given.
    pub properties: FieldList,
    pub decorators: FieldList,
    /// Each a cause, and the nodes that it stops.
    pub aborts: Vec<(&'static str, Range<u32>)>,
    /// The node and all inside it.
    pub subtree: Range<u32>,
    /// Those of its parent's nodes that come after them.
    pub later: Range<u32>,
}

impl<'a> Description<'a> {
    pub(crate) fn of(model: &'a Model, nodes: &[Node], id: NodeId) -> Self {
        let node = &nodes[id.index()];
        let (parent, kind) = (node.parent.map(|parent| &nodes[parent.index()]), node.data.rules());
        let (subtree, later) = (id.0..node.end.0, node.end.0..parent.map_or(0, |parent| parent.end.0));
        let (properties, decorators, aborts) = Default::default();
        let mut description = Self { model, properties, decorators, aborts, subtree, later };
        node.decorators.each().for_each(|decorator| decorator.describe(&mut description));
        if let Some(parent) = parent {
            parent.data.rules().describe_child(node.ordinal as usize, &mut description);
        }
        match kind.summary(model) {
            Summary::Name(name) => description.properties.add(node.data.kind().name(), name),
            Summary::Text(text) => description.properties.add(node.data.kind().name(), text),
            Summary::Keyword | Summary::Abridged(_) => {}
        }
        kind.describe(&mut description);
        description.properties.add_any("resume", kind.resume());
        description.aborts.retain(|(_, nodes)| !nodes.is_empty());
        description
    }

    /// A node's name, or else the fewest words that tell it from its neighbours.
    pub(crate) fn label(model: &'a Model, brain: BrainId, node: &'a Node) -> Cow<'a, str> {
        let parent = node.parent.map(|parent| model.nodes(brain)[parent.index()].data.rules().summary(model));
        match (&node.name, node.data.rules().summary(model), parent) {
            (Some(name), ..) => Cow::Borrowed(name),
            (_, Summary::Text(text) | Summary::Abridged(text), _) => {
                format!("{} {text}", node.data.kind().name()).into()
            }
            // The top of a brain goes by that brain's name.
            (_, Summary::Name(name), _) | (.., Some(Summary::Name(name))) => Cow::Borrowed(name),
            (.., None) => Cow::Borrowed(&model.brains[brain.index()].name),
            _ => node.data.kind().name().into(),
        }
    }

    pub(super) fn for_each(&mut self, for_each: Option<&ForEach>) {
        let text = |ForEach { name, source, .. }: &ForEach| match source {
            Candidates::List(list) => format!("{name} in {}", self.model.keys[list.index()].name),
            Candidates::Points(points) => format!("{name} in {}", points.text),
        };
        self.properties.add_any("for_each", for_each.map(text));
    }

    pub(super) fn written(&self, assignments: &[Assignment]) -> Vec<String> {
        let text = |each: &Assignment| format!("{}: {}", self.model.keys[each.key.index()].name, each.value);
        assignments.iter().map(text).collect()
    }
}

pub(super) fn joined(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

impl Display for Formula {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.text)
    }
}

impl Display for Seconds {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Exactly(formula) => formula.fmt(formatter),
            Self::Between(bounds) => write!(formatter, "[{}, {}]", bounds[0], bounds[1]),
        }
    }
}
