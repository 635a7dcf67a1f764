//! Lending a world threads.

use std::sync::{Arc, Mutex};

use super::World;

/// The most tasks that a world runs at once.
pub(super) const MAX_TASKS: usize = 32;

/// A job system that a world may spread a step over. Its results are the same with any, or with none.
pub trait Workers: Send + Sync {
    /// How many tasks can run at the same time.
    fn count(&self) -> usize;

    /// Calls `task` once with each index below `tasks`, on any threads and in any order, and returns when all
    /// have returned. No task waits for another.
    fn run(&self, tasks: usize, task: &(dyn Fn(usize) + Sync));

    /// Calls `work` once, which is a busy step and may call [`Self::run`] many times. A pool that hands out tasks
    /// sooner from one of its own threads can call it there.
    fn carry_out(&self, work: &mut (dyn FnMut() + Send)) {
        work();
    }
}

impl World {
    /// Lends the world workers for thinking and searching, or takes them away. They are used only during a
    /// step or a settle, and only when there is enough to do.
    pub fn set_workers(&mut self, workers: Option<Arc<dyn Workers>>) {
        self.workers = workers;
    }
}

pub(super) fn task_count(workers: Option<&dyn Workers>) -> usize {
    workers.map_or(1, |workers| workers.count().clamp(1, MAX_TASKS))
}

/// Does the work on each of at most `MAX_TASKS` items, without allocating.
pub(super) fn for_each<T: Send>(
    workers: &dyn Workers,
    mut items: impl Iterator<Item = T>,
    work: impl Fn(T) + Sync,
) {
    let mut count = 0;
    let items: [Mutex<Option<T>>; MAX_TASKS] =
        std::array::from_fn(|_| Mutex::new(items.next().inspect(|_| count += 1)));
    let task = |index: usize| {
        if let Some(item) = items.get(index).and_then(|item| item.lock().ok()?.take()) {
            work(item);
        }
    };
    workers.run(count, &task);
    // A job system that drops a task must not make agents miss their turn.
    (0..count).for_each(task);
}

/// A ready pool of threads.
#[cfg(feature = "threads")]
#[derive(Debug)]
pub struct ThreadPool(rayon_core::ThreadPool);

#[cfg(feature = "threads")]
impl ThreadPool {
    /// Starts that many threads, at least one, which end once the pool is dropped. The thread that steps a
    /// world waits for them. Several worlds can share a pool.
    pub fn new(threads: usize) -> std::io::Result<Self> {
        let builder = rayon_core::ThreadPoolBuilder::new().num_threads(threads.clamp(1, MAX_TASKS));
        builder.thread_name(|index| format!("wily-{index}")).build().map(Self).map_err(std::io::Error::other)
    }
}

#[cfg(feature = "threads")]
impl Workers for ThreadPool {
    fn count(&self) -> usize {
        self.0.current_num_threads()
    }

    fn run(&self, tasks: usize, task: &(dyn Fn(usize) + Sync)) {
        fn halve(from: usize, to: usize, task: &(dyn Fn(usize) + Sync)) {
            let middle = from.midpoint(to);
            match to - from {
                0 => {}
                1 => task(from),
                _ => _ = rayon_core::join(|| halve(from, middle, task), || halve(middle, to, task)),
            }
        }
        self.0.install(|| halve(0, tasks, task));
    }

    fn carry_out(&self, work: &mut (dyn FnMut() + Send)) {
        self.0.install(work);
    }
}
