//! Finds each node of a brain in another version of it, though it has been moved, wrapped, renamed or edited.

use std::collections::{HashMap, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::stats::counts::Brain;

/// What two nodes must share to be taken for one, from the surest to the least.
#[derive(Clone, Copy)]
enum Likeness {
    PathAndContent,
    Content,
    Path,
    Label,
}

struct Version<'a> {
    brain: &'a Brain,
    children: Vec<Vec<usize>>,
    /// By node, a digest of it and of all inside it, without their names.
    contents: Vec<u64>,
    /// By node, its place in the other version.
    partners: Vec<Option<usize>>,
}

impl<'a> Version<'a> {
    fn of(brain: &'a Brain) -> Self {
        let (children, mut contents) = (brain.children(), vec![0; brain.nodes.len()]);
        for (place, node) in brain.nodes.iter().enumerate().rev() {
            let mut hasher = DefaultHasher::new();
            (&node.kind, &node.fields).hash(&mut hasher);
            children[place].iter().for_each(|child| contents[*child].hash(&mut hasher));
            contents[place] = hasher.finish();
        }
        Self { brain, children, contents, partners: vec![None; brain.nodes.len()] }
    }

    fn key(&self, place: usize, likeness: Likeness) -> (&'a str, &'a str, u64) {
        let (node, content) = (&self.brain.nodes[place], self.contents[place]);
        match likeness {
            Likeness::PathAndContent => (&node.path, "", content),
            Likeness::Content => ("", "", content),
            Likeness::Path => (&node.path, "", 0),
            Likeness::Label => (&node.label, &node.kind, 0),
        }
    }

    /// Those with no partner yet, among that node's children or else in the whole brain.
    fn single(&self, parent: Option<usize>) -> Vec<usize> {
        let mut nodes =
            parent.map_or_else(|| (0..self.partners.len()).collect(), |it| self.children[it].clone());
        nodes.retain(|node| self.partners[*node].is_none());
        nodes
    }
}

/// By node of `brain`, its place in `good`.
pub(super) fn partners(brain: &Brain, good: &Brain) -> Vec<Option<usize>> {
    let (mut ours, mut theirs) = (Version::of(brain), Version::of(good));
    pair(&mut ours, &mut theirs, [Some(brain.nodes.len()), Some(good.nodes.len())]);
    for node in 0..brain.nodes.len() {
        if let Some(partner) = ours.partners[node] {
            pair(&mut ours, &mut theirs, [Some(node), Some(partner)]);
        }
    }
    pair(&mut ours, &mut theirs, [None; 2]);
    ours.partners
}

fn pair(ours: &mut Version<'_>, theirs: &mut Version<'_>, parents: [Option<usize>; 2]) {
    for likeness in [Likeness::PathAndContent, Likeness::Content, Likeness::Path, Likeness::Label] {
        let mut waiting = HashMap::<_, VecDeque<usize>>::new();
        for node in theirs.single(parents[1]) {
            waiting.entry(theirs.key(node, likeness)).or_default().push_back(node);
        }
        for node in ours.single(parents[0]) {
            if let Some(partner) = waiting.get_mut(&ours.key(node, likeness)).and_then(VecDeque::pop_front) {
                (ours.partners[node], theirs.partners[partner]) = (Some(partner), Some(node));
            }
        }
    }
}
