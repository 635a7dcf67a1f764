//! The viewer: a page in the browser, over a log or a live game; and the report, which is a page on disk.
//!
//! Imports run down this table.
//!
//! | Folder | Job |
//! |---|---|
//! | `server` | Admits a request, and answers it from the embedded `web` or from a source |
//! | `source` | Copies a file's or a game's log as it grows, and passes commands to a game |
//! | `report` | The report |
//! | `history` | Answers every question about a moment from that copy, by replaying it |
//! | `api` | What the page asks, and what it is told |

mod api;
mod history;
mod report;
mod server;
mod source;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use report::Report;
pub use server::Server;
pub use source::{LiveGame, Source, ViewedFile};

/// Every lock here guards a reader or a cache, which the next request can still use after a panic.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
