//! Thrashing: many nodes entered per tick, on average over a sliding window.

use super::finding::{Episode, Symptom};
use super::settings::Thresholds;
use super::window::{Member, Window};
use crate::Moment;

#[derive(Default)]
pub(super) struct Thrashing {
    member: Option<Member>,
    /// Nodes entered since the episode's last count.
    uncounted: u64,
    pub episode: Option<Box<Episode>>,
}

impl Thrashing {
    #[inline(always)]
    pub fn enter(
        &mut self,
        nodes: u32,
        now: Moment,
        window: &mut Window,
        limits: &Thresholds,
        ended: &mut Vec<Episode>,
    ) {
        let member = self.member.get_or_insert_with(|| window.join());
        let in_window = window.enter(member, nodes);
        self.uncounted = self.uncounted.saturating_add(nodes.into());
        if in_window < window.threshold {
            return;
        }
        ended.extend(
            self.episode.take_if(|episode| !Self::reaches(episode, now, limits)).map(|episode| *episode),
        );
        let episode = self.episode.get_or_insert_with(|| {
            self.uncounted = in_window;
            Box::new(Episode::new(Symptom::Thrashing, window.first_entered(*member).unwrap_or(now)))
        });
        episode.count = episode.count.saturating_add(std::mem::take(&mut self.uncounted));
        episode.last = now;
    }

    /// Begins afresh, and gives back any episode.
    pub fn forget(&mut self, window: &mut Window) -> Option<Episode> {
        let Self { member, episode, .. } = std::mem::take(self);
        member.into_iter().for_each(|member| window.leave(member));
        episode.map(|episode| *episode)
    }

    #[inline]
    pub fn note_start(&mut self, node: u32, action: u32, now: Moment, limits: &Thresholds) {
        if let Some(episode) = self.episode.as_mut().filter(|episode| Self::reaches(episode, now, limits)) {
            episode.involve(node, Some(action));
        }
    }

    /// Whether a window that ends now overlaps the episode.
    pub fn reaches(episode: &Episode, now: Moment, limits: &Thresholds) -> bool {
        now.micros - episode.last.micros < limits.thrashing_micros
    }
}
