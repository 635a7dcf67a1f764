//! Flapping: returns to attempts whose last run came to nothing.

use smallvec::SmallVec;

use super::finding::{Episode, Symptom};
use super::settings::Thresholds;
use crate::{Moment, RunningAction};

/// Gathers returns into episodes.
#[derive(Default)]
pub(super) struct Flapping {
    /// The latest returns and their actions, as many as the threshold, in a ring that begins at `oldest`.
    recent: SmallVec<[(Moment, RunningAction); 6]>,
    oldest: usize,
    /// How many of the latest no episode has counted.
    uncounted: usize,
    pub episode: Option<Episode>,
}

impl Flapping {
    #[inline]
    pub fn count_return(
        &mut self,
        action: RunningAction,
        now: Moment,
        limits: &Thresholds,
        ended: &mut Vec<Episode>,
    ) {
        let size = limits.returns;
        let wrapped = |place: usize| if place < size { place } else { place - size };
        self.uncounted = (self.uncounted + 1).min(size);
        if self.recent.len() < size {
            self.recent.push((now, action));
        } else {
            self.recent[self.oldest] = (now, action);
            self.oldest = wrapped(self.oldest + 1);
        }
        let (first, _) = self.recent[self.oldest];
        if self.recent.len() < size || now.micros - first.micros > limits.flapping_micros {
            return;
        }
        if let Some(over) = self.episode.take_if(|episode| !Self::reaches(episode, now, limits)) {
            ended.push(over);
        }
        let episode = self.episode.get_or_insert_with(|| Episode::new(Symptom::Flapping, first));
        for place in size - std::mem::take(&mut self.uncounted)..size {
            episode.count += 1;
            let (_, RunningAction { node, action }) = self.recent[wrapped(self.oldest + place)];
            episode.involve(node, Some(action));
        }
        episode.last = now;
    }

    /// Whether a window that ends now overlaps the episode.
    pub fn reaches(episode: &Episode, now: Moment, limits: &Thresholds) -> bool {
        now.micros - episode.last.micros <= limits.flapping_micros
    }
}
