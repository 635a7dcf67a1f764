//! The viewer: a page in the browser, over a log or a live game; and the report, which is a page on disk.
//!
//! `http` admits a request and `routes` answers it: from `files`, which embeds web/, or from a `recorded` or
//! a `live` source. A `viewed_log` keeps the recorded one apart from what happens to its path.
//! Both sources draw a `frame` through one `DebugModel`.

mod files;
mod findings;
mod frame;
mod http;
mod lanes;
mod live;
mod log_copy;
mod recorded;
mod reply;
mod report;
mod request;
mod routes;
mod stats;
mod viewed_log;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use http::Server;
pub use live::LiveGame;
pub use report::Report;
pub use routes::Source;
pub use viewed_log::ViewedLog;

/// Every lock here guards a reader or a cache, which the next request can still use after a panic.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
