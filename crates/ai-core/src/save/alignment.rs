//! Which node of an edited brain is which node of the one before.
//!
//! Nodes are paired among those that hang from the same node and have the same label. Where there are several, their
//! numbers say nothing, since an edit can insert one before the rest. So they are paired as a diff pairs lines: by
//! content and by neighbours. A node that could be either of two is neither.

use std::collections::BTreeMap;

use super::format::Node;
use crate::brain::NodeMeaning;
use crate::value::{NodeId, digest, mix};

/// One edition of a brain. Each list is by node.
pub(super) struct Edition {
    labels: Vec<u64>,
    /// Digests of each node alone, and with all that is inside it.
    own: Vec<u64>,
    whole: Vec<u64>,
    children: Vec<Vec<usize>>,
    /// The nodes that hang from each, after those that hang from none.
    hanging: Vec<Vec<usize>>,
}

impl Edition {
    /// A node's parent and anchor come before it. Without `meanings`, only the brain's shape is known.
    pub(super) fn new(nodes: &[Node], meanings: &[NodeMeaning]) -> Self {
        let labels: Vec<u64> = nodes.iter().map(|node| digest(0, node.label.as_bytes())).collect();
        let own =
            |(index, label): (usize, &u64)| mix(*label, meanings.get(index).map_or(0, |node| node.digest));
        let own: Vec<u64> = labels.iter().enumerate().map(own).collect();
        let (mut children, mut hanging) = (vec![Vec::new(); nodes.len()], vec![Vec::new(); nodes.len() + 1]);
        for (index, node) in nodes.iter().enumerate() {
            node.parent.iter().for_each(|parent| children[*parent as usize].push(index));
            hanging[node.anchor.map_or(0, |anchor| anchor as usize + 1)].push(index);
        }
        let mut whole = own.clone();
        for index in (0..nodes.len()).rev() {
            whole[index] = children[index].iter().map(|child| whole[*child]).fold(own[index], mix);
        }
        Self { labels, own, whole, children, hanging }
    }

    /// The labels and digests of a node and of all that is inside it.
    fn features(&self, node: usize) -> Vec<u64> {
        let (mut features, mut unvisited) = (Vec::new(), vec![node]);
        while let Some(node) = unvisited.pop() {
            features.extend([self.labels[node], self.own[node]]);
            unvisited.extend(&self.children[node]);
        }
        features.sort_unstable();
        features.dedup();
        features
    }
}

/// For each node of `before`, the one that it has become.
pub(super) fn align(before: &Edition, after: &Edition) -> Vec<Option<NodeId>> {
    let mut matched: Vec<Option<NodeId>> = vec![None; before.labels.len()];
    for (place, old) in before.hanging.iter().enumerate().filter(|(_, old)| !old.is_empty()) {
        let anchor = place.checked_sub(1).map_or(Some(0), |anchor| Some(matched[anchor]?.index() + 1));
        let Some(new) = anchor.map(|anchor| &after.hanging[anchor]) else { continue };
        let partners = Siblings::pair([SiblingList::new(before, old), SiblingList::new(after, new)]);
        for (node, partner) in old.iter().zip(partners) {
            matched[*node] = partner.map(|partner| NodeId::from_index(new[partner]));
        }
    }
    matched
}

/// The nodes that hang from one node, in one edition. Each is known by its place among them.
struct SiblingList<'a> {
    edition: &'a Edition,
    nodes: &'a [usize],
    partners: Vec<Option<usize>>,
}

impl<'a> SiblingList<'a> {
    fn new(edition: &'a Edition, nodes: &'a [usize]) -> Self {
        Self { edition, nodes, partners: vec![None; nodes.len()] }
    }

    fn label(&self, place: usize) -> u64 {
        self.edition.labels[self.nodes[place]]
    }

    fn whole(&self, place: usize) -> u64 {
        self.edition.whole[self.nodes[place]]
    }

    fn labels(&self) -> impl Iterator<Item = u64> {
        (0..self.nodes.len()).map(|place| self.label(place))
    }

    fn unpaired(&self) -> impl Iterator<Item = usize> {
        (0..self.nodes.len()).filter(|place| self.partners[*place].is_none())
    }
}

/// The places that have one key, before and after.
type Places = [Vec<usize>; 2];

struct Siblings<'a>([SiblingList<'a>; 2]);

impl<'a> Siblings<'a> {
    /// From the surest evidence to the least.
    fn pair(sides: [SiblingList<'a>; 2]) -> Vec<Option<usize>> {
        let mut siblings = Self(sides);
        siblings.pair_single(siblings.groups(|side, place| [side.label(place)]));
        if siblings.0[0].labels().eq(siblings.0[1].labels()) {
            siblings.pair_edited_in_place();
        }
        siblings.pair_single(siblings.groups(|side, place| [side.whole(place)]));
        siblings.pair_equal_neighbours();
        siblings.pair_in_order(siblings.groups(|side, place| [side.whole(place)]));
        siblings.pair_most_alike();
        siblings.pair_in_order(siblings.runs());
        siblings.pair_in_order(siblings.groups(|side, place| [side.label(place)]));
        let [before, _] = siblings.0;
        before.partners
    }

    fn join(&mut self, old: usize, new: usize) {
        let [before, after] = &mut self.0;
        if before.partners[old].is_none() && after.partners[new].is_none() {
            (before.partners[old], after.partners[new]) = (Some(new), Some(old));
        }
    }

    /// The unpaired nodes, under each of their keys that one in the new edition has.
    fn groups<Keys: IntoIterator<Item: Ord>>(
        &self,
        keys: impl Fn(&SiblingList<'_>, usize) -> Keys,
    ) -> Vec<Places> {
        let ([before, after], mut groups) = (&self.0, BTreeMap::<_, Places>::new());
        for place in after.unpaired() {
            keys(after, place).into_iter().for_each(|key| groups.entry(key).or_default()[1].push(place));
        }
        for place in before.unpaired() {
            for key in keys(before, place) {
                groups.entry(key).and_modify(|[old, _]| old.push(place));
            }
        }
        groups.into_values().collect()
    }

    /// The unpaired nodes, by their label and the last paired node before them.
    fn runs(&self) -> Vec<Places> {
        let mut groups = BTreeMap::<_, Places>::new();
        for (number, side) in self.0.iter().enumerate() {
            let mut last_pair = None;
            for (place, partner) in side.partners.iter().enumerate() {
                match partner {
                    Some(partner) => last_pair = Some([place, *partner][number]),
                    None => groups.entry((last_pair, side.label(place))).or_default()[number].push(place),
                }
            }
        }
        groups.into_values().collect()
    }

    fn pair_single(&mut self, groups: Vec<Places>) {
        groups.iter().filter_map(single).for_each(|(old, new)| self.join(old, new));
    }

    fn pair_in_order(&mut self, groups: Vec<Places>) {
        for [old, new] in groups.into_iter().filter(|[old, new]| old.len() == new.len()) {
            old.into_iter().zip(new).for_each(|(old, new)| self.join(old, new));
        }
    }

    /// Where nothing has been inserted, `wait: 1` has become the `wait: 2` in its place, though there was one of
    /// those elsewhere. Only if both have a twin elsewhere were they exchanged.
    fn pair_edited_in_place(&mut self) {
        let mut has_twin = [0, 1].map(|side| vec![false; self.0[side].nodes.len()]);
        for group in self.groups(|side, place| [side.whole(place)]) {
            for side in [0, 1] {
                group[side].iter().for_each(|place| has_twin[side][*place] = !group[1 - side].is_empty());
            }
        }
        let edited = self.runs().into_iter().filter_map(|group| single(&group));
        edited
            .filter(|(old, new)| !(has_twin[0][*old] && has_twin[1][*new]))
            .for_each(|(old, new)| self.join(old, new));
    }

    /// Spreads from each pair, and then from the two ends, over the nodes that are equal.
    fn pair_equal_neighbours(&mut self) {
        let [old_count, new_count] = [0, 1].map(|side| self.0[side].nodes.len());
        let pairs = self.0[0].partners.iter().enumerate().filter_map(|(old, new)| Some((old, (*new)?)));
        for (old, new) in pairs.collect::<Vec<_>>() {
            self.pair_while_equal((old + 1..old_count).zip(new + 1..new_count));
            self.pair_while_equal((0..old).rev().zip((0..new).rev()));
        }
        self.pair_while_equal((0..old_count).zip(0..new_count));
        self.pair_while_equal((0..old_count).rev().zip((0..new_count).rev()));
    }

    fn pair_while_equal(&mut self, places: impl Iterator<Item = (usize, usize)>) {
        for (old, new) in places {
            let [before, after] = &self.0;
            if before.partners[old].or(after.partners[new]).is_some() || before.whole(old) != after.whole(new)
            {
                return;
            }
            self.join(old, new);
        }
    }

    /// Each feature that only one node on either side has is a vote for pairing those two.
    fn pair_most_alike(&mut self) {
        let groups = self.groups(|side, place| {
            let (label, features) = (side.label(place), side.edition.features(side.nodes[place]));
            features.into_iter().map(move |feature| (label, feature))
        });
        let mut votes = BTreeMap::<_, usize>::new();
        groups.iter().filter_map(single).for_each(|pair| *votes.entry(pair).or_default() += 1);
        let mut votes = Vec::from_iter(votes);
        votes.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        votes.into_iter().for_each(|((old, new), _)| self.join(old, new));
    }
}

fn single([old, new]: &Places) -> Option<(usize, usize)> {
    (old.len() == 1 && new.len() == 1).then(|| (old[0], new[0]))
}
