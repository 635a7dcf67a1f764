//! Thrashing: many nodes entered per tick, on average over a sliding window.

use std::collections::VecDeque;

use super::finding::{Episode, Symptom};
use super::settings::Thresholds;
use crate::Moment;

/// The window that ends now. All agents share it, so each keeps only a serial number for each moment.
#[derive(Default)]
pub(super) struct Window {
    /// One for each distinct time in the window, oldest first.
    moments: VecDeque<Moment>,
    /// The serial number of the newest.
    serial: u32,
    /// The latest moment before the window; `None` stands for the start of the game.
    before: Option<Moment>,
    /// How many nodes an agent must have entered in the window to be thrashing.
    threshold: u64,
}

impl Window {
    pub fn advance(&mut self, now: Moment, limits: &Thresholds) {
        if self.moments.back().is_none_or(|newest| newest.micros < now.micros) {
            self.moments.push_back(now);
            self.serial = self.serial.wrapping_add(1);
        }
        while self.moments.front().is_some_and(|oldest| now.micros - oldest.micros >= limits.thrashing_micros)
        {
            // Before its first step a world is at tick 0 too, with no tick stepped.
            self.before = self.moments.pop_front().filter(|&moment| moment != Moment::default());
        }
        let ticks = self.ticks(now, limits.thrashing_micros);
        self.threshold = ticks.map_or(u64::MAX, |ticks| (ticks as f64 * limits.nodes_per_tick).ceil() as u64);
    }

    /// How many ticks the window holds. Ticks that were not seen are taken to be evenly spaced, and a
    /// window that reaches back before the game began is filled out at the rate so far.
    fn ticks(&self, now: Moment, length: u64) -> Option<u128> {
        let stepped = |moment: Moment| u128::from(moment.tick) + 1;
        let Some(start) = now.micros.checked_sub(length) else {
            return (now.micros > 0).then(|| (stepped(now) * u128::from(length)).div_ceil(now.micros.into()));
        };
        let (ticks_before, micros_before) =
            self.before.map_or((0, 0), |before| (stepped(before), before.micros));
        let oldest = *self.moments.front()?;
        let unseen = ((stepped(oldest) - ticks_before) * u128::from(start - micros_before))
            .checked_div((oldest.micros - micros_before).into())?;
        Some((stepped(now) - ticks_before - unseen).max(1))
    }

    #[inline]
    fn moment(&self, serial: u32) -> Option<Moment> {
        let age = self.serial.wrapping_sub(serial) as usize;
        self.moments.len().checked_sub(age).and_then(|place| self.moments.get(place.checked_sub(1)?)).copied()
    }

    #[inline]
    fn holds(&self, serial: u32) -> bool {
        (self.serial.wrapping_sub(serial) as usize) < self.moments.len()
    }
}

#[derive(Default)]
pub(super) struct Thrashing {
    /// The window's serial numbers at which nodes were entered, and how many.
    entries: VecDeque<(u32, u32)>,
    in_window: u64,
    /// Nodes entered since the episode's last count.
    uncounted: u64,
    pub episode: Option<Box<Episode>>,
}

impl Thrashing {
    #[inline]
    pub fn enter(
        &mut self,
        nodes: u32,
        now: Moment,
        window: &Window,
        limits: &Thresholds,
        ended: &mut Vec<Episode>,
    ) {
        while let Some((_, expired)) = self.entries.pop_front_if(|entry| !window.holds(entry.0)) {
            self.in_window -= u64::from(expired);
        }
        let added = match self.entries.back_mut() {
            Some((serial, entered)) if *serial == window.serial => {
                let added = nodes.min(u32::MAX - *entered);
                *entered += added;
                added
            }
            _ => {
                self.entries.push_back((window.serial, nodes));
                nodes
            }
        };
        self.in_window += u64::from(added);
        self.uncounted = self.uncounted.saturating_add(added.into());
        if self.in_window >= window.threshold {
            self.extend_episode(now, window, limits, ended);
        }
    }

    #[inline]
    pub fn note_start(&mut self, action: u32, now: Moment, limits: &Thresholds) {
        if let Some(episode) = self.episode.as_mut().filter(|episode| Self::reaches(episode, now, limits)) {
            episode.involve(action);
        }
    }

    /// Whether a window that ends now overlaps the episode.
    pub fn reaches(episode: &Episode, now: Moment, limits: &Thresholds) -> bool {
        now.micros - episode.last.micros < limits.thrashing_micros
    }

    #[cold]
    fn extend_episode(
        &mut self,
        now: Moment,
        window: &Window,
        limits: &Thresholds,
        ended: &mut Vec<Episode>,
    ) {
        ended.extend(
            self.episode.take_if(|episode| !Self::reaches(episode, now, limits)).map(|episode| *episode),
        );
        let episode = self.episode.get_or_insert_with(|| {
            self.uncounted = self.in_window;
            let first = self.entries.front().and_then(|entry| window.moment(entry.0));
            Box::new(Episode::new(Symptom::Thrashing, first.unwrap_or(now)))
        });
        episode.count = episode.count.saturating_add(std::mem::take(&mut self.uncounted));
        episode.last = now;
    }
}
