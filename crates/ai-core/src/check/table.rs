//! Builds a brain's node table. This is the one place where a node gets its number.

use super::endings::Endings;
use super::kinds::{STAND_IN, Structure};
use crate::document::Item;
use crate::model::{ClaimPart, Decorators, KindData, Node, children};
use crate::value::NodeId;

/// What is known of a node besides its meaning.
pub(super) struct NodeText {
    pub item: Item,
    pub endings: Endings,
    /// Those of its kind alone.
    pub undecorated: Endings,
    /// It has an error, and the kind in the table only stands in for its own.
    #[cfg_attr(not(feature = "debug"), allow(dead_code, reason = "only a survey reads it"))]
    pub is_faulty: bool,
}

/// Each list is by node.
#[derive(Default)]
pub(super) struct NodeTable {
    pub nodes: Vec<Node>,
    pub texts: Vec<NodeText>,
    /// The nodes whose children are being read, outermost first, each with how many it has so far.
    open: Vec<(NodeId, u32)>,
}

impl NodeTable {
    pub(super) fn depth(&self) -> usize {
        self.open.len()
    }

    /// Adds a node that has no kind yet. Those added before it is closed are inside it.
    #[inline(never)]
    pub(super) fn open(&mut self, item: &Item) -> NodeId {
        let (id, parent) = (NodeId::from_index(self.nodes.len()), self.open.last().copied());
        self.open.last_mut().into_iter().for_each(|(_, children)| *children += 1);
        self.open.push((id, 0));
        let (parent, ordinal) = (parent.map(|(id, _)| id), parent.map_or(0, |(_, children)| children));
        let decorators = Decorators::default();
        self.nodes.push(Node { name: None, parent, ordinal, end: id, data: STAND_IN, decorators });
        let [endings, undecorated] = [Endings::ACTION; 2];
        self.texts.push(NodeText { item: item.clone(), endings, undecorated, is_faulty: true });
        id
    }

    /// Gives the innermost open node its kind, unless an error keeps it from having one.
    #[inline(never)]
    pub(super) fn close(&mut self, data: Option<KindData>) {
        let Some((id, _)) = self.open.pop() else { return };
        self.nodes[id.index()].end = NodeId::from_index(self.nodes.len());
        let Some(data) = data else { return };
        let inside = match data.rules().structure() {
            Structure::Stated(endings) => endings,
            Structure::Over(visit) => {
                Endings::of_children(visit, self.children(id).map(|(_, endings)| endings))
            }
        };
        let (node, text) = (&mut self.nodes[id.index()], &mut self.texts[id.index()]);
        text.endings = node.decorators.each().rfold(inside, |inside, each| each.endings(inside));
        (node.data, text.undecorated, text.is_faulty) = (data, inside, false);
    }

    /// Those of a node that has been closed.
    pub(super) fn children(&self, parent: NodeId) -> impl Iterator<Item = (&Node, Endings)> {
        children(&self.nodes, parent).map(|child| (&self.nodes[child.index()], self.endings(child)))
    }

    /// Whether the node or an ancestor has that among its claims.
    pub(super) fn is_claimed_around(&self, node: NodeId, part: &ClaimPart) -> bool {
        let mut around = std::iter::successors(Some(&self.nodes[node.index()]), |it| {
            Some(&self.nodes[it.parent?.index()])
        });
        around.any(|node| node.decorators.gate.as_ref().is_some_and(|gate| gate.claim.contains(part)))
    }

    /// Past a limit, a node is read and not added.
    pub(super) fn endings(&self, node: NodeId) -> Endings {
        self.texts.get(node.index()).map_or(Endings::ACTION, |text| text.endings)
    }
}
