//! What the page asks, and what it is told. Replies are data: the page puts them into words.

mod frame;
mod lists;
mod request;
mod session;
mod stats;
#[cfg(test)]
mod typescript;

pub use frame::*;
pub use lists::*;
pub use request::*;
pub use session::*;
pub use stats::*;

/// Declares replies, each with its type in web/types.d.ts.
macro_rules! replies {
    ($($reply:item)*) => { $(#[derive(Clone, serde::Serialize)] #[cfg_attr(test, derive(ts_rs::TS))] $reply)* };
}
use replies;

/// In a list, a longer name is cut.
const LONGEST_TEXT: usize = 120;

pub fn clipped(text: &str) -> String {
    clipped_to(LONGEST_TEXT, text)
}

pub fn clipped_to(letters: usize, text: &str) -> String {
    text.char_indices().nth(letters).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

/// A path keeps its end, which is what tells it from others.
pub fn clipped_path(path: &str) -> String {
    let start = path.char_indices().nth_back(2 * LONGEST_TEXT);
    start.map_or_else(|| path.to_owned(), |(start, _)| format!("…{}", &path[start..]))
}
