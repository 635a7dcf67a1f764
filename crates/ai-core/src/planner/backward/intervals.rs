//! The part of a subgoal that is about counters: for each, the interval of values that it must lie in.
//!
//! A subgoal's facts about a counter are those that its interval implies. They only guide the search.

use crate::planner::bits;
use crate::planner::number::{Interval, Rank};
use crate::planner::problem::{StartState, Task};
use crate::planner::space::SearchSpace;

fn pack(interval: Interval) -> u64 {
    u64::from(interval.low as u32) << 32 | u64::from(interval.high as u32)
}

fn unpack(word: u64) -> Interval {
    Interval { low: (word >> 32) as Rank, high: word as Rank }
}

/// A fact with `!=` holds on two intervals, below its literal and above. This counts the ways to choose for
/// all such `facts`; bit by bit, each number below the count is one *branch*.
pub(super) fn branches(space: &SearchSpace, facts: &[u64]) -> u32 {
    1 << space.count_holes(facts)
}

/// Asks nothing of any counter.
pub(super) fn loosen(task: &Task, intervals: &mut [u64]) {
    intervals.iter_mut().zip(&task.bounds).for_each(|(word, &bounds)| *word = pack(bounds));
}

/// Turns intervals that hold after `action` into those that must hold before it, its needs aside.
pub(super) fn undo(space: &SearchSpace, task: &Task, action: usize, intervals: &mut [u64]) {
    for (counter, shift) in &space.shifts[action] {
        if let Some(place) = task.places[*counter]
            && unpack(intervals[place]) != task.bounds[place]
        {
            let before = shift.before(space.counters[*counter].scale, unpack(intervals[place]));
            intervals[place] = pack(before.intersect(task.bounds[place]));
        }
    }
}

/// Narrows the intervals of `key` to where `required` holds, and brings its facts into line. Returns whether
/// any values are left.
pub(super) fn require(
    space: &SearchSpace,
    task: &Task,
    required: &[u64],
    mut branch: u32,
    key: &mut [u64],
) -> bool {
    let (facts, intervals) = key.split_at_mut(space.fact_words);
    for (place, counter) in space.goals[task.goal].counters.iter().enumerate() {
        let about_it = space.counters[*counter].facts.clone();
        let mut interval = unpack(intervals[place]);
        for fact in about_it.clone().filter(|&fact| bits::contains(required, fact)) {
            let accepted = space.facts[fact].accepted;
            interval = interval.intersect(accepted.side(branch & 1 != 0));
            branch >>= u32::from(accepted.except.is_some());
        }
        if interval.is_empty() {
            return false;
        }
        intervals[place] = pack(interval);
        for fact in about_it {
            let is_implied =
                space.facts[fact].accepted.covers(interval) && bits::contains(&task.tracked, fact);
            bits::set(facts, fact, is_implied);
        }
    }
    true
}

/// One word of the set of actions that can move a counter into its interval.
pub(super) fn helpers(space: &SearchSpace, task: &Task, intervals: &[u64], word: usize) -> u64 {
    let mut helpers = 0;
    for ((&counter, &interval), bounds) in
        space.goals[task.goal].counters.iter().zip(intervals).zip(&task.bounds)
    {
        let (counter, interval) = (&space.counters[counter], unpack(interval));
        helpers |= if interval.low > bounds.low { counter.raisers[word] } else { 0 };
        helpers |= if interval.high < bounds.high { counter.lowerers[word] } else { 0 };
    }
    helpers
}

pub(super) fn hold_in(space: &SearchSpace, task: &Task, intervals: &[u64], origin: &StartState) -> bool {
    let mut counters = space.goals[task.goal].counters.iter().zip(intervals);
    counters.all(|(&counter, &interval)| unpack(interval).contains(origin.values[counter]))
}

/// Whether each of the `narrow` intervals lies within its `wide` one.
pub(super) fn within(narrow: &[u64], wide: &[u64]) -> bool {
    narrow.iter().zip(wide).all(|(&narrow, &wide)| unpack(narrow).intersect(unpack(wide)) == unpack(narrow))
}
