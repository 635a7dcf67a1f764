//! Tells the nodes at which a change begins from those that only follow.

use super::{Difference, Measure};
use crate::NodeKind;
use crate::stats::counts::{Brain, Ending};

/// A node has changed as its ancestor did if their shifts are within this of each other, or within this share.
const SAME_SHIFT: f64 = 0.4;

pub(super) struct Folding<'a> {
    pub brain: &'a Brain,
    pub children: &'a [Vec<usize>],
    /// By node.
    pub differences: &'a [Vec<Difference>],
    pub is_edited: &'a [bool],
}

impl Folding<'_> {
    /// The node at which this one's differences begin, which may be itself.
    pub fn origin(&self, node: usize) -> usize {
        let mut met = vec![node];
        while let Some(leader) = self.leader(met[met.len() - 1]) {
            if let Some(first) = met.iter().position(|it| *it == leader) {
                // Each of these follows from another, so the outermost speaks for them.
                return met[first..].iter().copied().min().unwrap_or(node);
            }
            met.push(leader);
        }
        met[met.len() - 1]
    }

    /// Another node that accounts for all its differences.
    fn leader(&self, node: usize) -> Option<usize> {
        let own = &self.differences[node];
        // All else about a node follows from a run that does not end, and its time follows from all else.
        let is_overlong = self.has(node, Measure::Longest);
        let is_telling = |it: &&Difference| match it.measure {
            Measure::Longest => true,
            Measure::TimeShare => own.len() == 1,
            _ => !is_overlong,
        };
        let leaders: Option<Vec<usize>> =
            own.iter().filter(is_telling).map(|it| self.cause(node, it)).collect();
        leaders?.first().copied().filter(|_| !self.is_edited[node])
    }

    fn cause(&self, node: usize, own: &Difference) -> Option<usize> {
        let is_alike = |other: &Difference| {
            (other.measure, other.ending, other.shift > 0.0) == (own.measure, own.ending, own.shift > 0.0)
        };
        let is_as_long = |other: &Difference| {
            matches!(other.measure, Measure::Duration | Measure::Longest)
                && (other.shift > 0.0) == (own.shift > 0.0)
        };
        let (parent, children) = (self.brain.nodes[node].parent, self.children[node].iter().copied());
        let stopped_from_above = || self.first(parent, |it| is_stop(it) && it.shift > 0.0);
        match own.measure {
            Measure::Undelivered => None,
            Measure::Longest => self.first(children, is_as_long),
            Measure::Ending if is_stop(own) => self.first(parent, is_alike),
            Measure::Ending => self.first(children, is_alike).or_else(stopped_from_above),
            Measure::Duration => {
                stopped_from_above().filter(|_| own.shift < 0.0).or_else(|| self.first(children, is_as_long))
            }
            Measure::TimeShare => self.carrier(node, own).or_else(|| self.first(children, is_as_long)),
            Measure::Rate if !self.has(node, Measure::RunsPerParent) => {
                self.carrier(node, own).or_else(|| self.obstacle(node))
            }
            Measure::RunsPerParent if !self.has(node, Measure::Rate) => {
                self.obstacle(node).or_else(|| self.first(parent, |it| it.measure == Measure::Rate))
            }
            Measure::Rate | Measure::RunsPerParent => self.obstacle(node),
        }
    }

    fn has(&self, node: usize, measure: Measure) -> bool {
        self.differences[node].iter().any(|it| it.measure == measure)
    }

    fn first(
        &self,
        nodes: impl IntoIterator<Item = usize>,
        test: impl Fn(&Difference) -> bool,
    ) -> Option<usize> {
        nodes.into_iter().find(|node| self.differences[*node].iter().any(&test))
    }

    /// The nearest ancestor whose runs or time have changed by as much.
    fn carrier(&self, node: usize, own: &Difference) -> Option<usize> {
        let ancestors =
            std::iter::successors(self.brain.nodes[node].parent, |it| self.brain.nodes[*it].parent);
        self.first(ancestors, |other| {
            let is_as_large = (other.shift - own.shift).abs() < SAME_SHIFT * other.shift.abs().max(1.0);
            matches!(other.measure, Measure::Rate | Measure::TimeShare)
                && (other.shift > 0.0) == (own.shift > 0.0)
                && (is_as_large || other.value == 0.0 || other.good == 0.0)
        })
    }

    /// Where children take turns: an earlier one that ends otherwise or not at all, or their parent if it is stopped.
    fn obstacle(&self, node: usize) -> Option<usize> {
        let takes_turns = |it: &usize| {
            [NodeKind::Sequence, NodeKind::Selector]
                .map(|kind| self.brain.nodes[*it].is(kind))
                .contains(&true)
        };
        let parent = self.brain.nodes[node].parent.filter(takes_turns)?;
        let earlier = self.children[parent].iter().copied().take_while(|child| *child != node);
        let ends_otherwise = |it: &Difference| matches!(it.measure, Measure::Ending | Measure::Longest);
        let is_reached_otherwise = |it: &Difference| it.measure == Measure::RunsPerParent;
        self.first(earlier, |it| ends_otherwise(it) || is_reached_otherwise(it))
            .or_else(|| self.first([parent], is_stop))
    }
}

fn is_stop(difference: &Difference) -> bool {
    difference
        .ending
        .is_some_and(|name| ![Ending::Success, Ending::Failure].map(Ending::name).contains(&name))
}
