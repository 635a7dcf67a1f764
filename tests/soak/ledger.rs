use std::collections::BTreeSet;
use std::fmt::Debug;

/// Pairs starts with ends. A run is known by who does what, since nobody in the village does one thing twice at once.
pub struct Ledger<Run> {
    pub running: BTreeSet<Run>,
    pub starts: u64,
    pub ends: u64,
}

impl<Run: Copy + Debug + Ord> Ledger<Run> {
    pub fn new() -> Self {
        Self { running: BTreeSet::new(), starts: 0, ends: 0 }
    }

    pub fn start(&mut self, run: Run) {
        assert!(self.running.insert(run), "{run:?} started again before it had ended");
        self.starts += 1;
    }

    pub fn end(&mut self, run: Run) {
        assert!(self.running.remove(&run), "{run:?} ended while it was not running");
        self.ends += 1;
    }
}
