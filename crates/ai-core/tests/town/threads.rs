use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use ai_core::Workers;

/// Runs each task on a thread of its own, last first.
pub struct Threads {
    count: usize,
    pub most_tasks: AtomicUsize,
}

impl Threads {
    pub fn new(count: usize) -> Arc<Self> {
        Arc::new(Self { count, most_tasks: AtomicUsize::new(1) })
    }
}

impl Workers for Threads {
    fn count(&self) -> usize {
        self.count
    }

    fn run(&self, tasks: usize, task: &(dyn Fn(usize) + Sync)) {
        self.most_tasks.fetch_max(tasks, Ordering::Relaxed);
        std::thread::scope(|scope| (0..tasks).rev().for_each(|index| _ = scope.spawn(move || task(index))));
    }
}
