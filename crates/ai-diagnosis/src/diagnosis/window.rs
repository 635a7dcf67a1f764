//! The sliding window of entered nodes, for all agents at once.
//!
//! One queue in order of time is written and drained in sequence, where a queue for each agent would
//! cost two trips to memory for every record.

use std::collections::VecDeque;

use super::settings::Thresholds;
use crate::Moment;

/// The nodes that one agent entered at one time. Entries are numbered from the start of the stream.
struct Entry {
    tally: u32,
    nodes: u32,
    /// How many entries back this agent's last one lies; zero for none.
    gap: u32,
}

/// One agent's place in the window.
#[derive(Clone, Copy)]
pub(super) struct Member {
    tally: u32,
    last_entry: Option<u64>,
}

#[derive(Default)]
pub(super) struct Window {
    /// Each distinct time in the window, oldest first, with the number of its first entry.
    moments: VecDeque<(Moment, u64)>,
    /// The latest moment before the window; `None` stands for the start of the game.
    before: Option<Moment>,
    entries: VecDeque<Entry>,
    /// How many entries have left the window, which is the number of the oldest.
    expired: u64,
    /// For each member, the nodes of its entries.
    tallies: Vec<u64>,
    /// The tallies of members that have left, which are all zero.
    spare: Vec<u32>,
    /// How many nodes an agent must have entered in the window to be thrashing.
    pub threshold: u64,
}

impl Window {
    pub fn advance(&mut self, now: Moment, limits: &Thresholds) {
        if self.moments.back().is_none_or(|(newest, _)| newest.micros < now.micros) {
            self.moments.push_back((now, self.next_entry()));
        }
        while let Some(&(passed, _)) = self.moments.front()
            && now.micros - passed.micros >= limits.thrashing_micros
        {
            self.moments.pop_front();
            // Before its first step a world is at tick 0 too, with no tick stepped.
            self.before = Some(passed).filter(|&moment| moment != Moment::default());
        }
        let first_kept = self.moments.front().map_or(self.next_entry(), |&(_, first)| first);
        for entry in self.entries.drain(..(first_kept - self.expired) as usize) {
            self.tallies[entry.tally as usize] -= u64::from(entry.nodes);
        }
        self.expired = first_kept;
        let ticks = self.ticks(now, limits.thrashing_micros);
        self.threshold = ticks.map_or(u64::MAX, |ticks| (ticks as f64 * limits.nodes_per_tick).ceil() as u64);
    }

    #[cold]
    pub fn join(&mut self) -> Member {
        let tally = self.spare.pop().unwrap_or_else(|| {
            self.tallies.push(0);
            self.tallies.len() as u32 - 1
        });
        Member { tally, last_entry: None }
    }

    pub fn leave(&mut self, member: Member) {
        for number in self.entries_of(member).collect::<Vec<_>>() {
            self.entries[(number - self.expired) as usize].nodes = 0;
        }
        self.tallies[member.tally as usize] = 0;
        self.spare.push(member.tally);
    }

    /// Adds nodes entered now, and returns the member's total in the window.
    #[inline(always)]
    pub fn enter(&mut self, member: &mut Member, mut nodes: u32) -> u64 {
        let (next, first_of_now) = (self.next_entry(), self.moments.back().map_or(0, |&(_, first)| first));
        // Joining entries of one time keeps a game that steps with no time passing from filling the window.
        if let Some(last) = member.last_entry.filter(|&last| last >= first_of_now) {
            let entry = &mut self.entries[(last - self.expired) as usize];
            nodes = nodes.min(u32::MAX - entry.nodes);
            entry.nodes += nodes;
        } else {
            let gap =
                member.last_entry.replace(next).map_or(0, |last| u32::try_from(next - last).unwrap_or(0));
            self.entries.push_back(Entry { tally: member.tally, nodes, gap });
        }
        let tally = &mut self.tallies[member.tally as usize];
        *tally += u64::from(nodes);
        *tally
    }

    /// When the member's oldest entry in the window was made.
    pub fn first_entered(&self, member: Member) -> Option<Moment> {
        let oldest = self.entries_of(member).last()?;
        let later = self.moments.partition_point(|&(_, first)| first <= oldest);
        Some(self.moments.get(later.checked_sub(1)?)?.0)
    }

    /// Their numbers, newest first.
    fn entries_of(&self, member: Member) -> impl Iterator<Item = u64> {
        let kept = |number: &u64| *number >= self.expired;
        std::iter::successors(member.last_entry.filter(kept), move |&number| {
            let gap = self.entries[(number - self.expired) as usize].gap;
            (gap > 0).then(|| number - u64::from(gap)).filter(kept)
        })
    }

    #[inline]
    fn next_entry(&self) -> u64 {
        self.expired + self.entries.len() as u64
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
        let (oldest, _) = *self.moments.front()?;
        let unseen = ((stepped(oldest) - ticks_before) * u128::from(start - micros_before))
            .checked_div((oldest.micros - micros_before).into())?;
        Some((stepped(now) - ticks_before - unseen).max(1))
    }
}
