//! Very many agents, keys, facts and searches, and more than one thread.

mod many_facts;
mod many_keys;
mod million;
mod settlers;
mod shared_keys;

pub use many_facts::workload as many_facts;
pub use many_keys::workload as many_keys;
pub use million::workload as million;
pub use settlers::{short_search, storm, workers};
pub use shared_keys::workload as shared_keys;

fn median(mut figures: Vec<f64>) -> f64 {
    figures.sort_by(f64::total_cmp);
    figures.get(figures.len() / 2).copied().unwrap_or(f64::NAN)
}
