//! The walk over every node of a sound library, and what the families of warnings ask about a node's surroundings.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::conditions::warn_of_beliefs;
use super::logic::Logic;
use super::{Findings, Warning};
use crate::check::checker::Checker;
use crate::check::footprint::{Footprint, Usage};
use crate::check::table::NodeText;
use crate::document::{Entry, Item, quoted};
use crate::expr::Expr;
use crate::model::{BrainStatus, Gate, Model, Node, children};
use crate::value::{BrainId, KeyId, NodeId, ValueType};

/// Comparing each child, option or transition with every other is quadratic, so each meets at most this many.
pub(super) const MOST_RIVALS: usize = 64;

/// One node of one root brain, under review.
pub(crate) struct Review<'a> {
    pub(super) model: &'a Model,
    pub(super) logic: &'a Logic<'a>,
    pub(super) library: &'a LibraryIndex<'a>,
    pub(super) nodes: &'a [Node],
    pub(super) texts: &'a [NodeText],
    pub(super) id: NodeId,
    pub(super) findings: &'a mut Findings,
    brain: OnceCell<BrainIndex>,
}

pub(super) struct LibraryIndex<'a> {
    pub beliefs: &'a [Entry],
    /// The places of the sense profiles that write each key.
    pub binders: HashMap<KeyId, Vec<usize>>,
    /// The keys to which some brain writes `null`.
    cleared: OnceCell<HashSet<KeyId>>,
}

/// Each list of nodes is in order.
#[derive(Default)]
pub(super) struct BrainIndex {
    pub writers: HashMap<KeyId, Vec<NodeId>>,
    pub uninterruptible: Vec<NodeId>,
    pub read: HashSet<KeyId>,
    /// The first node that tests each key with `is set`.
    pub first_set_test: HashMap<KeyId, NodeId>,
}

impl BrainIndex {
    fn of(model: &Model, nodes: &[Node]) -> Self {
        let mut index = Self::default();
        for (id, node) in (0..).map(NodeId).zip(nodes) {
            let Footprint { written, expressions, .. } = Footprint::of(node, model);
            written.into_iter().for_each(|key| index.writers.entry(key).or_default().push(id));
            index
                .uninterruptible
                .extend(node.decorators.gate.iter().filter(|it| it.uninterruptible).map(|_| id));
            for (_, expr) in expressions {
                expr.for_each_key(&mut |key| _ = index.read.insert(key));
                let mut pending = vec![&*expr];
                while let Some(expr) = pending.pop() {
                    if let (Expr::IsSet(_), [Expr::Key(key)]) = (expr, expr.operands()) {
                        index.first_set_test.entry(*key).or_insert(id);
                    }
                    pending.extend(expr.operands());
                }
            }
        }
        index
    }
}

/// Whether any of the nodes, which are in order, is in the range.
pub(super) fn has_any_in(nodes: &[NodeId], range: &Range<NodeId>) -> bool {
    nodes.get(nodes.partition_point(|node| *node < range.start)).is_some_and(|node| *node < range.end)
}

impl Checker {
    /// With no error, each list in the model lines up with the list that it was read from.
    pub(in crate::check) fn review(&mut self, beliefs: &[Entry]) {
        if self.reader.has_errors() {
            return;
        }
        let (model, findings) = (&self.model, &mut self.findings);
        let mut library = LibraryIndex { beliefs, binders: HashMap::new(), cleared: OnceCell::new() };
        for (place, profile) in model.senses.profiles.iter().enumerate() {
            for (key, _) in profile.bindings.iter().flat_map(|binding| &binding.outputs) {
                library.binders.entry(*key).or_default().push(place);
            }
        }
        let mut logic = Logic::new(model);
        warn_of_beliefs(&mut logic, findings, model, beliefs);

        let run: HashSet<_> = model
            .brains
            .iter()
            .flat_map(|it| &it.nodes)
            .filter_map(|it| Footprint::of(it, model).runs)
            .collect();
        for (place, (brain, texts)) in model.brains.iter().zip(&self.texts).enumerate() {
            // Read by itself, a brain that needs arguments has only stand-ins for them, and that is no use of it.
            if brain.status != BrainStatus::Runnable && run.contains(&BrainId::from_index(place)) {
                continue;
            }
            let (logic, library, nodes) = (&logic, &library, &brain.nodes[..]);
            let (id, brain) = (NodeId(0), OnceCell::new());
            let mut review = Review { model, logic, library, nodes, texts, id, findings, brain };
            for (id, node) in (0..).map(NodeId).zip(nodes) {
                review.id = id;
                review.findings.begin_use(&texts[id.index()].item);
                node.decorators.each().for_each(|decorator| decorator.review(&mut review));
                node.data.rules().review(&mut review);
            }
        }
    }
}

impl<'a> Review<'a> {
    /// Warns, if the same is found at every use of the node.
    pub(super) fn warn(&mut self, warning: Warning, at: &Item, message: impl Into<String>) {
        self.findings.note_at_use(warning, self.item(), at, message.into());
    }

    pub(super) fn node(&self) -> &'a Node {
        &self.nodes[self.id.index()]
    }

    /// The node as it is written.
    pub(in crate::check) fn item(&self) -> &'a Item {
        &self.texts[self.id.index()].item
    }

    /// A field of the node, or the whole node if it has none of that name.
    pub(in crate::check) fn field(&self, name: &str) -> &'a Item {
        self.item().get(name).unwrap_or(self.item())
    }

    pub(super) fn children(&self, parent: NodeId) -> impl Iterator<Item = NodeId> + use<'a> {
        children(self.nodes, parent)
    }

    pub(super) fn gate(&self, node: NodeId) -> Option<&'a Gate> {
        self.nodes[node.index()].decorators.gate.as_ref()
    }

    pub(super) fn brain(&self) -> &BrainIndex {
        self.brain.get_or_init(|| BrainIndex::of(self.model, self.nodes))
    }

    pub(super) fn is_cleared(&self, key: KeyId) -> bool {
        let cleared = self.library.cleared.get_or_init(|| {
            let nodes = self.model.brains.iter().flat_map(|brain| &brain.nodes);
            let cleared = nodes.flat_map(|node| Footprint::of(node, self.model).expressions).filter_map(
                |(usage, expr)| {
                    let is_null = matches!(*expr, Expr::Constant(number) if number.is_nan());
                    if let (Usage::WrittenTo(key), true) = (usage, is_null) { Some(key) } else { None }
                },
            );
            cleared.collect()
        });
        cleared.contains(&key)
    }

    /// Those that it reads, with repeats.
    pub(super) fn triggers_in(&self, expr: &Expr) -> Vec<KeyId> {
        let mut triggers = Vec::new();
        expr.for_each_key(&mut |key| {
            triggers
                .extend((self.model.keys[key.index()].declared.kind == ValueType::Trigger).then_some(key));
        });
        triggers
    }

    /// What a message calls another node of the same list.
    pub(super) fn mention(&self, node: NodeId) -> String {
        match &self.nodes[node.index()] {
            Node { name: Some(name), .. } => quoted(name),
            Node { ordinal, .. } => format!("child {}", ordinal + 1),
        }
    }
}
