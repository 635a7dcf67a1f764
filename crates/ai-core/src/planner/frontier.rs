//! What the searches in either direction have in common.

use super::bits;
use super::problem::Task;
use super::queue::{Queue, Step};
use super::visited::Visited;

/// How a search in one direction ends.
#[derive(Clone, Copy, Debug)]
pub(super) enum DirectionEnd {
    /// The trail from this node holds a cheapest plan.
    Reached {
        node: u32,
        starts_under_way: bool,
    },
    Exhausted,
}

#[derive(Debug, Default)]
pub(super) struct Frontier {
    pub queue: Queue,
    pub visited: Visited,
    /// The node being built or expanded.
    pub key: Vec<u64>,
    /// That node's index, as the parent of further steps, and the cost of the path to it.
    pub current: Step,
    /// The words of the set of actions that the node has yet to try. One word is tried at a time.
    pub untried: std::ops::Range<usize>,
}

impl Frontier {
    pub fn clear(&mut self, key_words: usize) {
        self.queue.clear();
        self.visited.clear(key_words);
        bits::reset(&mut self.key, key_words, 0);
        self.untried = 0..0;
    }

    /// Makes `key`, to which `step` has led, the current node.
    #[inline(always)]
    pub fn visit<const WORDS: usize>(&mut self, vacancy: usize, step: Step) -> u32 {
        let node = self.visited.insert(vacancy, bits::sized::<WORDS>(&self.key), step.parent, step.action);
        self.current = Step { parent: node, ..step };
        node
    }

    /// Queues `action` from the current node. No plan that goes on from it costs less than `estimate` more.
    #[inline(always)]
    pub fn offer(&mut self, task: &Task, action: usize, branch: u32, estimate: f64) {
        let own_cost = task.costs[action];
        let cost = self.current.cost + own_cost;
        let penalty = self.current.penalty.saturating_add(task.penalty(own_cost));
        self.queue
            .push(cost + estimate, Step { cost, penalty, action: action as u32, branch, ..self.current });
    }
}
