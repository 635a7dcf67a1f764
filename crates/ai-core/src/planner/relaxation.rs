//! What it takes to get each fact, if actions undid nothing.

use super::bits;
use super::problem::Task;
use super::space::SearchSpace;

const ACTIONS_AT_ONCE: usize = 64;

/// Something known of every way to a fact. The default is that of a fact that already holds.
pub(super) trait Label: Copy + Default + PartialEq {
    /// The label of a fact to which no way is known.
    const UNREACHED: Self;

    /// The label of needing two things.
    fn both(self, other: Self) -> Self;

    /// The label of a choice between two ways.
    fn either(self, other: Self) -> Self;

    /// The label after going on with an action.
    fn then(self, action: Self) -> Self;
}

/// A lower bound on cost, known as h-max.
impl Label for f64 {
    const UNREACHED: Self = f64::INFINITY;

    #[inline(always)]
    fn both(self, other: Self) -> Self {
        if self > other { self } else { other }
    }

    #[inline(always)]
    fn either(self, other: Self) -> Self {
        if self < other { self } else { other }
    }

    #[inline(always)]
    fn then(self, action: Self) -> Self {
        self + action
    }
}

/// The set of landmarks that cannot be avoided.
impl Label for u64 {
    const UNREACHED: Self = u64::MAX;

    fn both(self, other: Self) -> Self {
        self | other
    }

    fn either(self, other: Self) -> Self {
        self & other
    }

    fn then(self, action: Self) -> Self {
        self | action
    }
}

/// Spreads labels from actions to facts until none improves.
#[derive(Debug, Default)]
pub(super) struct Relaxation<L> {
    /// By fact. Those of the task's given facts mean nothing.
    pub labels: Vec<L>,
    /// The facts that can be had.
    pub reached: Vec<u64>,
    /// The actions whose needs can all be had.
    pub enabled: Vec<u64>,
    /// The actions to look at again.
    pub stale: Vec<u64>,
    cursor: usize,
}

impl<L: Label> Relaxation<L> {
    pub fn begin(&mut self, space: &SearchSpace, task: &Task) {
        bits::reset(&mut self.labels, space.facts.len(), L::UNREACHED);
        bits::assign(&mut self.reached, &task.given);
        bits::reset(&mut self.enabled, space.action_words, 0);
        bits::assign(&mut self.stale, &task.usable);
        self.cursor = 0;
    }

    /// Takes the label of each action. Returns whether the table is complete.
    pub fn advance<const WORDS: usize>(
        &mut self,
        space: &SearchSpace,
        task: &Task,
        actions: &[L],
        spent: &mut u64,
    ) -> bool {
        let given = bits::sized::<WORDS>(&task.given);
        let (labels, stale) = (&mut self.labels[..], &mut self.stale[..]);
        let reached = &mut self.reached[..given.len()];
        let (mut cursor, mut work) = (self.cursor, 0);
        while work < ACTIONS_AT_ONCE {
            let Some(action) = bits::take_next(stale, cursor) else { break };
            cursor = action + 1;
            work += 1 + given.len() / 4;
            let needs = space.needs.sized_row::<WORDS>(action);
            if !bits::is_subset(needs, reached) {
                continue;
            }
            bits::insert(&mut self.enabled, action);
            let label = of_all(labels, needs, given).then(actions[action]);
            for (index, gives) in space.gives.sized_row::<WORDS>(action).iter().enumerate() {
                for fact in bits::ones(index, gives & !given[index]) {
                    let better = label.either(labels[fact]);
                    if better != labels[fact] {
                        labels[fact] = better;
                        let users = space.users.row(fact).iter().zip(&task.usable);
                        stale
                            .iter_mut()
                            .zip(users)
                            .for_each(|(stale, (user, usable))| *stale |= user & usable);
                        work += stale.len() / 16;
                    }
                }
                reached[index] |= gives;
            }
        }
        self.cursor = cursor;
        *spent += work as u64;
        work < ACTIONS_AT_ONCE
    }

    /// The label of a set of facts.
    #[inline(always)]
    pub fn of(&self, facts: &[u64], given: &[u64]) -> L {
        of_all(&self.labels, facts, given)
    }
}

#[inline(always)]
fn of_all<L: Label>(labels: &[L], facts: &[u64], given: &[u64]) -> L {
    let mut label = L::default();
    for (index, (facts, given)) in facts.iter().zip(given).enumerate() {
        for fact in bits::ones(index, facts & !given) {
            label = label.both(labels[fact]);
        }
    }
    label
}
