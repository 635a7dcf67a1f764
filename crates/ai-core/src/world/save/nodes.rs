//! Which saved node is which node of a brain now, and whether what was running there can go on.

use std::collections::BTreeSet;

use super::format::{self, Role};
use super::marks::Marks;
use super::{SaveError, entry, require};
use crate::library::{Compiled, Program, Step};
use crate::limits::MAX_NODE_DEPTH;
use crate::value::{BrainId, NodeId};

/// Well above what any library allows, and low enough that walking up from every position is quick.
const DEEPEST: usize = 4 * MAX_NODE_DEPTH;

pub(super) fn list(library: &Compiled, brain: BrainId) -> Vec<format::Node> {
    let paths = library.paths(brain);
    let nodes = library.program(brain).nodes.iter().zip(&paths.steps).zip(&paths.kinds);
    let nodes = nodes.map(|((span, step), kind)| format::Node {
        parent: span.parent.map(|parent| parent.0),
        kind: kind.to_string(),
        anchor: step.anchor.map(|anchor| anchor.0),
        label: step.label.to_string(),
        ordinal: step.ordinal,
    });
    nodes.collect()
}

/// For each node, its *head*: the branch, option, goal or GOAP action that it is or lies in. What chose a head
/// keeps state about it, so a running node may move anywhere within its head, but not out of it.
fn heads(nodes: &[format::Node]) -> Vec<Option<u32>> {
    let mut heads = Vec::with_capacity(nodes.len());
    for (index, node) in (0..).zip(nodes) {
        heads.push(node.parent.and_then(|parent| match &*nodes[parent as usize].kind {
            "parallel" | "utility" | "goap" => Some(index),
            _ => heads[parent as usize],
        }));
    }
    heads
}

fn check_shape(nodes: &[format::Node]) -> Result<(), SaveError> {
    let mut depths = Vec::with_capacity(nodes.len());
    for node in nodes {
        let depth = node.parent.map_or(Ok(0), |parent| entry(&depths, parent).map(|depth| depth + 1))?;
        require(depth < DEEPEST, "its nodes are nested too deeply")?;
        depths.push(depth);
    }
    Ok(())
}

/// What becomes of a cursor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fate {
    Stays,
    /// This saved node above it starts again, inside its decorators.
    Reenters(u32),
    /// The whole brain starts again.
    Restarts,
    /// Its branch of a `parallel` is gone.
    Vanishes,
}

pub(super) struct NodeMatch<'a> {
    pub brain: BrainId,
    pub program: &'a Program,
    pub marks: Marks,
    pub saved: &'a [format::Node],
    /// By saved node, the one that has its path.
    matched: Vec<Option<NodeId>>,
    /// By saved node, whether it can stay active.
    stays: Vec<bool>,
    /// By node, whether some saved node stays there. A branch where none does is new.
    pub is_old: Vec<bool>,
}

impl<'a> NodeMatch<'a> {
    /// `unchanged` names the actions whose parameters are as they were.
    pub(super) fn new(
        saved: &'a [format::Node],
        library: &'a Compiled,
        brain: BrainId,
        unchanged: &BTreeSet<&str>,
    ) -> Result<Self, SaveError> {
        check_shape(saved)?;
        let (program, paths, current) = (library.program(brain), library.paths(brain), list(library, brain));
        let (saved_heads, current_heads) = (heads(saved), heads(&current));
        let (mut matched, mut stays) = (Vec::<Option<NodeId>>::new(), Vec::<bool>::new());
        let mut is_old = vec![false; current.len()];
        for (node, head) in saved.iter().zip(saved_heads) {
            let step = |anchor| Step { anchor, label: node.label.as_str().into(), ordinal: node.ordinal };
            let found = match node.anchor {
                Some(anchor) => entry(&matched, anchor)?.and_then(|anchor| paths.find(&step(Some(anchor)))),
                None => paths.find(&step(None)),
            };
            matched.push(found);

            let is_same = |saved: u32, now: u32| matched[saved as usize] == Some(NodeId(now));
            let has_same_head = |id: NodeId| match (head, current_heads[id.index()]) {
                (Some(head), Some(now)) => {
                    let choosers = saved[head as usize].parent.zip(current[now as usize].parent);
                    is_same(head, now)
                        && choosers
                            .is_some_and(|(chooser, now)| stays[chooser as usize] && is_same(chooser, now))
                }
                (head, now) => head.is_none() && now.is_none(),
            };
            let staying = found.filter(|id| {
                current[id.index()].kind == node.kind
                    && node.action().is_none_or(|action| unchanged.contains(action))
                    && has_same_head(*id)
            });
            stays.push(staying.is_some());
            if let Some(id) = staying {
                is_old[id.index()] = true;
            }
        }
        Ok(Self { brain, program, marks: Marks::of(program), saved, matched, stays, is_old })
    }

    /// The node that has the saved one's path.
    pub(super) fn node(&self, saved: u32) -> Result<Option<NodeId>, SaveError> {
        entry(&self.matched, saved).copied()
    }

    /// The same, if it can stay active.
    pub(super) fn staying(&self, saved: u32) -> Result<Option<NodeId>, SaveError> {
        Ok(self.node(saved)?.filter(|_| self.stays[saved as usize]))
    }

    /// One for each of the brain's positions.
    pub(super) fn fates(&self, brain: &format::Brain) -> Result<Vec<Fate>, SaveError> {
        let mut aimless = BTreeSet::new();
        for (goal, ..) in brain.marks.iter().filter(|(_, role, _)| *role == Role::IsPursued) {
            if self.staying(*goal)?.is_none() {
                aimless.extend(self.saved[*goal as usize].parent);
            }
        }
        let fate = |position: &format::Position| {
            self.node(position.node).map(|_| self.fate(position.node, &aimless))
        };
        brain.positions.iter().map(fate).collect()
    }

    /// Nothing goes on inside the `aimless` domains, whose goal is gone.
    fn fate(&self, start: u32, aimless: &BTreeSet<u32>) -> Fate {
        let parent = |node: &u32| self.saved[*node as usize].parent;
        let upwards = || std::iter::successors(Some(start), parent);
        let outermost_aimless = upwards().filter(|node| aimless.contains(node)).last();
        for node in upwards() {
            if self.stays[node as usize] && outermost_aimless.is_none_or(|domain| node <= domain) {
                return if node == start { Fate::Stays } else { Fate::Reenters(node) };
            }
            if parent(&node).is_some_and(|parent| self.saved[parent as usize].kind == "parallel") {
                return Fate::Vanishes;
            }
        }
        Fate::Restarts
    }
}

impl format::Node {
    pub(super) fn action(&self) -> Option<&str> {
        self.kind.strip_prefix("do:")
    }
}
