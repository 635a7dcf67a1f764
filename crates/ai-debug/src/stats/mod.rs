//! How often each node ran, how it ended and how long it took; and what of that differs between two sets of runs.

mod against;
mod counter;
mod counts;
mod declarations;
mod series;
mod table;

use std::collections::BTreeMap;

pub use against::{Change, Comparison, Difference, Edit, EditKind, EditedField, Measure};
pub use counter::NodeCounter;
pub use table::{BrainStats, NodeStats};

use self::counts::Brain;

/// The counts of one run or of several, by brain and by path.
#[derive(Clone, Debug, Default)]
pub struct Stats {
    brains: BTreeMap<String, Brain>,
}

impl Stats {
    /// Takes in those of another run.
    pub fn add(&mut self, other: Self) {
        for (name, brain) in other.brains {
            self.brains.entry(name).or_default().add(brain);
        }
    }

    /// Each brain that an agent had, in order of name.
    pub fn brains(&self) -> Vec<BrainStats> {
        self.brains.iter().map(|(name, brain)| BrainStats::of(name, brain)).collect()
    }

    /// What differs from runs that are known to be good. `None` if they share no brain for as long as a second.
    pub fn against(&self, good: &Self) -> Option<Comparison> {
        Comparison::of(&self.brains, &good.brains)
    }
}
