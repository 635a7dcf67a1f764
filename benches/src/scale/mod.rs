//! Very many agents, very many searches at once, and more than one thread.

mod million;
mod settlers;

pub use million::workload as million;
pub use settlers::{storm, workers};

fn median(mut figures: Vec<f64>) -> f64 {
    figures.sort_by(f64::total_cmp);
    figures.get(figures.len() / 2).copied().unwrap_or(f64::NAN)
}
