//! A sum that is kept by stretch of time and by group of agents, so that its noise can be told.

pub(super) const SECOND: u64 = 1_000_000;
/// A *batch* of time is a second long at first, and twice as long each time that the log doubles. So the first part
/// of a log, of any length, has at least this many, and a year has fewer than 700.
const BATCHES_PER_DOUBLING: u64 = 32;
/// A brain's agents are dealt into this many groups.
pub(super) const GROUPS: usize = 8;

pub(super) fn seconds(micros: u64) -> f64 {
    micros as f64 / SECOND as f64
}

/// The batch that holds that time of a log.
pub(super) fn batch_at(micros: u64) -> usize {
    let whole = micros / SECOND;
    let doublings = (whole / BATCHES_PER_DOUBLING).max(1).ilog2();
    (u64::from(doublings) * BATCHES_PER_DOUBLING + (whole >> doublings)) as usize
}

pub(super) fn batch_start(batch: usize) -> u64 {
    let doublings = (batch as u64 / BATCHES_PER_DOUBLING).saturating_sub(1);
    ((batch as u64 - doublings * BATCHES_PER_DOUBLING) << doublings).saturating_mul(SECOND)
}

/// Each batch that the stretch touches, and the start and end of its part in that.
pub(super) fn parts(from: u64, to: u64) -> impl Iterator<Item = (usize, u64, u64)> {
    (batch_at(from)..=batch_at(to))
        .map(move |it| (it, from.max(batch_start(it)), to.min(batch_start(it + 1))))
}

#[derive(Clone, Debug, Default)]
pub(super) struct Series {
    by_batch: Vec<f64>,
    pub by_group: [f64; GROUPS],
}

impl Series {
    pub fn add(&mut self, batch: usize, group: usize, amount: f64) {
        *self.batch_mut(batch) += amount;
        self.by_group[group] += amount;
    }

    /// For a series of greatest values.
    pub fn raise(&mut self, batch: usize, value: f64) {
        let greatest = self.batch_mut(batch);
        *greatest = greatest.max(value);
    }

    fn batch_mut(&mut self, batch: usize) -> &mut f64 {
        self.by_batch.resize(self.by_batch.len().max(batch + 1), 0.0);
        &mut self.by_batch[batch]
    }

    pub fn at(&self, batch: usize) -> f64 {
        self.by_batch.get(batch).copied().unwrap_or(0.0)
    }

    /// Its first batches.
    pub fn first(&self, batches: usize) -> impl Iterator<Item = f64> {
        self.by_batch.iter().copied().take(batches)
    }

    pub fn total(&self) -> f64 {
        self.by_group.iter().sum()
    }
}

#[cfg(test)]
#[test]
fn batches_follow_one_another_with_no_gap() {
    for batch in 0..batch_at(u64::MAX) {
        assert_eq!([batch_at(batch_start(batch)), batch_at(batch_start(batch + 1) - 1)], [batch; 2]);
    }
    assert!(batch_at(365 * 24 * 3600 * SECOND) < 700);
}
