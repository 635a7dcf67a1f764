//! Lets workers run the searches that a step is about to serve.
//!
//! The step then serves them one by one as it always does, but takes an answer from here wherever the search
//! would have ended within its grant. So workers change how long a step takes, and nothing else.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use crate::planner::{Problem, Search, SearchEnd, SearchSpace};
use crate::world::workers::{self, Workers};

/// A search that ended.
#[derive(Clone, Debug)]
pub(super) struct SpeculativeResult {
    /// The search's place in the queue.
    place: usize,
    pub end: SearchEnd,
    pub work: u64,
    pub cost: f64,
    steps: Range<usize>,
}

#[derive(Default)]
struct Answers {
    /// Last in the queue first.
    ended: Vec<SpeculativeResult>,
    steps: Vec<u32>,
}

#[derive(Default)]
pub(super) struct SpeculativeSearches {
    searches: Vec<Search>,
    answers: Answers,
}

/// How far the step can get.
#[derive(Clone, Copy)]
pub(super) struct StepLimits {
    pub searches: usize,
    pub work: u64,
    pub work_for_each: u64,
    /// The work after which a search gives up.
    pub limit: u64,
}

impl SpeculativeSearches {
    /// Drops the earlier results and, if there are workers, runs searches from the front of the queue.
    pub(super) fn run_ahead<'a>(
        &mut self,
        workers: Option<&dyn Workers>,
        queue: &VecDeque<u32>,
        limits: StepLimits,
        problem_of: impl Fn(u32) -> Option<(&'a Problem, &'a SearchSpace)> + Sync,
    ) {
        self.answers.ended.clear();
        self.answers.steps.clear();
        let count = queue.len().min(limits.searches);
        let tasks = workers::task_count(workers).min(count);
        let Some(workers) = workers.filter(|_| tasks > 1 && limits.work > 0) else { return };
        self.searches.resize_with(tasks.max(self.searches.len()), Search::default);

        let (next, spent, answers) = (AtomicUsize::new(0), AtomicU64::new(0), Mutex::new(&mut self.answers));
        workers::for_each(workers, self.searches.iter_mut().take(tasks), |search| {
            while spent.load(Ordering::Relaxed) < limits.work {
                let place = next.fetch_add(1, Ordering::Relaxed);
                let Some(slot) = queue.get(place).filter(|_| place < count) else { return };
                let Some((problem, space)) = problem_of(*slot) else { continue };
                search.begin(space, problem, limits.limit);
                let end = search.advance(space, limits.work_for_each);
                spent.fetch_add(search.spent(), Ordering::Relaxed);
                if let Some(end) = end {
                    answers.lock().unwrap_or_else(PoisonError::into_inner).add(place, end, search);
                }
            }
        });
        self.answers.ended.sort_unstable_by_key(|result| std::cmp::Reverse(result.place));
    }

    /// The end of the search that was in that place. Places must be taken in order.
    pub(super) fn take(&mut self, place: usize) -> Option<(SpeculativeResult, &[u32])> {
        let result = self.answers.ended.pop_if(|result| result.place == place)?;
        Some((result.clone(), &self.answers.steps[result.steps]))
    }
}

impl Answers {
    fn add(&mut self, place: usize, end: SearchEnd, search: &Search) {
        let first = self.steps.len();
        self.steps.extend_from_slice(search.steps());
        let steps = first..self.steps.len();
        self.ended.push(SpeculativeResult { place, end, work: search.spent(), cost: search.cost(), steps });
    }
}
