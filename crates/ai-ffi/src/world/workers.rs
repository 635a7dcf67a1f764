//! The host's job system, lent to a world.

use std::ffi::c_void;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use ai_core::Workers;

use super::WilyWorld;
use crate::boundary::{
    Error, Result, WILY_ERROR_INVALID_ARGUMENT, WILY_OK, WilyStatus, enter, fill, growable, guard,
    optional_settings, required,
};

/// One part of a step, for the host to run on any thread. No task waits for another.
pub type WilyTask = Option<unsafe extern "C" fn(task_context: *mut c_void, index: u32)>;

/// Has `task(task_context, index)` called once for each index below `count`, in any order. Returns anything but
/// null for the finish hook to receive, or null if every task has returned already.
pub type WilyEnqueueTasks = Option<
    unsafe extern "C" fn(
        context: *mut c_void,
        task: WilyTask,
        task_context: *mut c_void,
        count: u32,
    ) -> *mut c_void,
>;

/// Returns once every task of that batch has returned.
pub type WilyFinishTasks = Option<unsafe extern "C" fn(context: *mut c_void, batch: *mut c_void)>;

/// A job system. The hooks are called on the thread that steps or settles the world, one batch at a time, and only
/// when there is enough to do. They must not throw, or make any other call on that world.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WilyWorkers {
    /// Set by wily_workers_init.
    size: usize,
    /// Passed to both hooks.
    context: *mut c_void,
    /// Required.
    enqueue: WilyEnqueueTasks,
    /// Required.
    finish: WilyFinishTasks,
    /// How many tasks can run at the same time. At least 1, which is the default.
    count: u32,
    padding: u32,
}
growable!(WilyWorkers after padding);

impl Default for WilyWorkers {
    fn default() -> Self {
        let context = std::ptr::null_mut();
        Self { size: size_of::<Self>(), context, enqueue: None, finish: None, count: 1, padding: 0 }
    }
}

impl WilyWorkers {
    fn get(&self) -> Result<Arc<dyn Workers>> {
        if self.count == 0 {
            return Err(Error::new(WILY_ERROR_INVALID_ARGUMENT, "the workers' `count` must be at least 1"));
        }
        Ok(Arc::new(Hooks {
            context: self.context.expose_provenance(),
            enqueue: required(self.enqueue, "the `enqueue` hook")?,
            finish: required(self.finish, "the `finish` hook")?,
            count: self.count as usize,
        }))
    }
}

struct Hooks {
    context: usize,
    enqueue: unsafe extern "C" fn(*mut c_void, WilyTask, *mut c_void, u32) -> *mut c_void,
    finish: unsafe extern "C" fn(*mut c_void, *mut c_void),
    count: usize,
}

/// What a task's context points to.
struct Batch<'a> {
    task: &'a (dyn Fn(usize) + Sync),
    has_panicked: AtomicBool,
}

/// A task is a call from C like any other: its thread may be in another floating-point mode, and cannot unwind.
unsafe extern "C" fn run_task(batch: *mut c_void, index: u32) {
    // SAFETY: the header requires the context that came with the task, before the batch is finished.
    let batch = unsafe { &*batch.cast::<Batch>() };
    let status = guard(|| {
        (batch.task)(index as usize);
        Ok(())
    });
    batch.has_panicked.fetch_or(status != WILY_OK, Ordering::Relaxed);
}

impl Workers for Hooks {
    fn count(&self) -> usize {
        self.count
    }

    fn run(&self, tasks: usize, task: &(dyn Fn(usize) + Sync)) {
        let batch = Batch { task, has_panicked: AtomicBool::new(false) };
        let (context, task_context) = (self.context as *mut c_void, (&raw const batch).cast_mut().cast());
        // SAFETY: the header requires hooks that still work, and that no task runs after they have returned.
        unsafe {
            let pending = (self.enqueue)(context, Some(run_task), task_context, tasks as u32);
            if !pending.is_null() {
                (self.finish)(context, pending);
            }
        }
        // The step's own guard poisons the world.
        assert!(!batch.has_panicked.into_inner(), "a worker's task failed");
    }
}

/// Fills in the defaults. Pass `sizeof(WilyWorkers)`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wily_workers_init(out_workers: *mut WilyWorkers, size: usize) -> WilyStatus {
    // SAFETY: the header requires a struct of the size that is given.
    unsafe { fill(out_workers, size, || Ok(Default::default())) }
}

/// Lends the world a job system for thinking and searching, or with null takes it away. The commands and the state
/// hash are the same with any, or with none. The world keeps the hooks and their context for its later steps.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wily_world_set_workers(
    world: Option<&mut WilyWorld>,
    optional_workers: *const WilyWorkers,
) -> WilyStatus {
    guard(|| {
        let mut world = enter(world)?;
        // SAFETY: the header requires a struct of the size that is given.
        let workers = unsafe { optional_settings(optional_workers, Default::default()) }?;
        world.core.set_workers(workers.map(|workers| workers.get()).transpose()?);
        Ok(())
    })
}
