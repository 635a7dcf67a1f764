//! How the assets of the two sides differ, node by node.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::stats::counts::{Brain, Node};

/// A node that is not written alike on the two sides. That is no change unless it behaves otherwise.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Edit {
    /// Its brain's name.
    pub brain: String,
    /// On the side under test, unless it is gone.
    pub path: String,
    /// What has become of it.
    pub edit: EditKind,
    /// For one that is altered, those that differ.
    pub fields: Vec<EditedField>,
    /// On the side under test.
    pub runs: u64,
    /// On the good one.
    pub good_runs: u64,
}

/// What has become of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum EditKind {
    /// The good side lacks it.
    New,
    /// Only the good side has it.
    Gone,
    /// It is written with other fields.
    Altered,
}

/// One field of a node, on the sides that have it; or the declaration of a name that it uses.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct EditedField {
    /// Its name in an asset, or one such as `key health`.
    pub name: String,
    /// On the side under test.
    pub text: Option<String>,
    /// On the good one.
    pub good: Option<String>,
}

impl Edit {
    /// `None` if the node is the same in both brains, of which the second is the good one.
    pub(super) fn of(name: &str, brains: [&Brain; 2], places: [Option<usize>; 2]) -> Option<Self> {
        let [runs, good_runs] = [0, 1].map(|side| places[side].map_or(0, |place| brains[side].runs(place)));
        let (node, edit, fields) = match [0, 1].map(|side| places[side].map(|it| &brains[side].nodes[it])) {
            [Some(node), Some(good)] => {
                (node, EditKind::Altered, Some(edited_fields(node, good)).filter(|it| !it.is_empty())?)
            }
            [Some(node), None] => (node, EditKind::New, Vec::new()),
            [None, good] => (good?, EditKind::Gone, Vec::new()),
        };
        Some(Self { brain: name.to_owned(), path: node.path.clone(), edit, fields, runs, good_runs })
    }
}

fn edited_fields(node: &Node, good: &Node) -> Vec<EditedField> {
    let names: BTreeSet<&String> = node.fields.keys().chain(good.fields.keys()).collect();
    let fields = names.into_iter().map(|name| EditedField {
        name: name.clone(),
        text: node.fields.get(name).cloned(),
        good: good.fields.get(name).cloned(),
    });
    let kind =
        EditedField { name: "kind".into(), text: Some(node.kind.clone()), good: Some(good.kind.clone()) };
    // A name that only one side uses is in a field that differs already.
    let declared = node.declared.iter().filter_map(|(name, text)| {
        let good = Some(good.declared.get(name)?.clone());
        Some(EditedField { name: name.clone(), text: Some(text.clone()), good })
    });
    std::iter::once(kind).chain(fields).chain(declared).filter(|field| field.text != field.good).collect()
}
