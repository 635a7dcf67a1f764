//! A brain's nodes: one flat table in pre-order, with every `run` inlined.
//!
//! A node's place in the table is its id. Ops, paths, outlines, saves and spans all go by it.

use std::sync::Arc;

use super::{Decorators, Formula, KindData};
use crate::expr::{Expr, Points};
use crate::value::{KeyId, NodeId, VariableId};

/// One authored node, a kind inside its decorators; or a goal, which comes before its domain's actions.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Node {
    /// Its `name`, or else the name of the option, goal or GOAP action that it is.
    pub name: Option<Arc<str>>,
    pub parent: Option<NodeId>,
    /// Its place among its parent's children.
    pub ordinal: u32,
    /// One past its last descendant.
    pub end: NodeId,
    pub data: KindData,
    pub decorators: Decorators,
}

pub(crate) fn children(nodes: &[Node], parent: NodeId) -> impl Iterator<Item = NodeId> {
    let within = move |child: NodeId| (child < nodes[parent.index()].end).then_some(child);
    std::iter::successors(within(NodeId(parent.0 + 1)), move |child| within(nodes[child.index()].end))
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Seconds {
    Exactly(Formula),
    Between(Box<[Formula; 2]>),
}

impl Seconds {
    pub(crate) fn forever() -> Self {
        Self::Exactly(Formula { text: "forever".into(), expr: Expr::Constant(f64::INFINITY) })
    }

    /// The time, or its two bounds.
    pub(crate) fn formulas(&self) -> &[Formula] {
        match self {
            Self::Exactly(formula) => std::slice::from_ref(formula),
            Self::Between(bounds) => &bounds[..],
        }
    }

    /// The least and the most that it can be.
    pub(crate) fn bounds(&self) -> [f64; 2] {
        let times = self.formulas().iter().map(|formula| match formula.expr {
            Expr::Constant(time) if !time.is_nan() => [time; 2],
            _ => [0.0, f64::INFINITY],
        });
        times.fold([f64::INFINITY, 0.0], |[least, most], [low, high]| [least.min(low), most.max(high)])
    }

    pub(crate) fn constant(&self) -> Option<f64> {
        if let Self::Exactly(Formula { expr: Expr::Constant(time), .. }) = self { Some(*time) } else { None }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Assignment {
    pub key: KeyId,
    pub value: Formula,
}

/// `for_each: NAME in LIST`. The variable is visible in its option or action and everything inside that.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ForEach {
    pub name: Arc<str>,
    pub variable: VariableId,
    pub source: Candidates,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Candidates {
    List(KeyId),
    Points(Arc<Points>),
}

impl Candidates {
    pub(crate) fn list(&self) -> Option<KeyId> {
        if let Self::List(list) = self { Some(*list) } else { None }
    }
}
