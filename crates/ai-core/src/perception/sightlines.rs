//! One listener's lines of sight: whom it asks the host about, and what was last answered.
//!
//! While there is room, everyone in its cone has a sightline. With more, it keeps one for each target that it
//! knows or would most like to, and sweeps the other places over the rest, so that the hidden hide nobody.

use glam::Vec3;

use super::glance::Glance;
use crate::space::Hits;
use crate::value::limits::MAX_BINDINGS;

/// Sight is the first sense of any profile that has it.
pub(super) const SIGHT: u8 = 0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Sightline {
    pub target: u32,
    /// The serial of its waiting or open question, or zero.
    pub question: u64,
    /// The question has yet to be put to the host.
    pub is_waiting: bool,
    /// Where the target stood when the host last answered "clear". `None` if it is blocked or unanswered.
    pub clear_at: Option<Vec3>,
    /// Whether the host answered the last question that has ended; false before one has. Only the debugger reads it, so
    /// it is in no save and no hash, and is `None` after a restore.
    pub is_answered: Option<bool>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Sightlines {
    /// In order of target.
    lines: Vec<Sightline>,
    /// How many of them are waiting.
    waiting: u32,
    /// The slot from which a sweep goes on.
    pub sweep: Option<u32>,
    /// When the listener last won a share of a scarce budget, in [`super::questions::Questions::turns`].
    pub last_turn: u64,
}

crate::value::copy_fields!(Sightlines: lines, waiting, sweep, last_turn);

impl Sightlines {
    /// A list that has grown past this gives its memory back when the cone empties.
    const USUAL: usize = 64;

    /// `lines` are in order of target.
    pub fn new(lines: Vec<Sightline>, sweep: Option<u32>, last_turn: u64) -> Self {
        Self { lines, waiting: 0, sweep, last_turn }
    }

    pub fn lines(&self) -> &[Sightline] {
        &self.lines
    }

    pub fn waiting(&self) -> usize {
        self.waiting as usize
    }

    fn place(&self, target: u32) -> Option<usize> {
        self.lines.binary_search_by_key(&target, |line| line.target).ok()
    }

    pub fn get(&self, target: u32) -> Option<&Sightline> {
        Some(&self.lines[self.place(target)?])
    }

    /// Whether a sweep has had all its questions put, and can go on as soon as some are answered.
    pub fn can_sweep_on(&self) -> bool {
        self.sweep.is_some() && self.waiting == 0
    }

    pub fn set_waiting(&mut self, target: u32, is_waiting: bool) {
        if let Some(place) = self.place(target) {
            let was_waiting = std::mem::replace(&mut self.lines[place].is_waiting, is_waiting);
            self.waiting = self.waiting + u32::from(is_waiting) - u32::from(was_waiting);
        }
    }

    /// Ends the open question about a target, and gives the answer that stands, for the caller to replace.
    pub fn close(&mut self, target: u32, is_answered: bool) -> Option<&mut Option<Vec3>> {
        let place = self.place(target)?;
        (self.lines[place].question, self.lines[place].is_answered) = (0, Some(is_answered));
        Some(&mut self.lines[place].clear_at)
    }

    /// Each line's target, and its [`Sightline::is_answered`].
    #[cfg(feature = "debug")]
    pub fn answered_mut(&mut self) -> impl Iterator<Item = (u32, &mut Option<bool>)> {
        self.lines.iter_mut().map(|line| (line.target, &mut line.is_answered))
    }

    pub fn positions_mut(&mut self) -> impl Iterator<Item = &mut Vec3> {
        self.lines.iter_mut().filter_map(|line| line.clear_at.as_mut())
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&Sightline) -> bool) {
        self.lines.retain(|line| {
            let is_kept = keep(line);
            self.waiting -= u32::from(line.is_waiting & !is_kept);
            is_kept
        });
    }

    /// Drops the sightlines that are not among the `hits` in the cone, lists the `newcomers` that could have one,
    /// and leaves only the clear hits.
    pub fn screen(&mut self, hits: &mut Hits, can_gain: impl Fn(Vec3) -> bool, newcomers: &mut Vec<u32>) {
        self.retain(|line| hits.contains(line.target));
        newcomers.clear();
        newcomers
            .extend(hits.left_where(can_gain).map(|hit| hit.slot()).filter(|&it| self.place(it).is_none()));
        hits.retain(|slot| self.get(slot).is_some_and(|line| line.clear_at.is_some()));
    }

    /// For a cone with room for every target: ends the sweep, and sorts the newcomers, which are all to be added.
    pub fn take_all(&mut self, newcomers: &mut [u32]) {
        self.sweep = None;
        newcomers.sort_unstable();
        let needed = self.lines.len() + newcomers.len();
        if self.lines.capacity() > Self::USUAL.max(4 * needed) {
            self.lines.shrink_to(needed);
        }
    }

    /// For a cone with too many targets: frees the places that have had their answers, and lists in `picked` the
    /// newcomers to fill them: the favourites, and in turn with them the next of the sweep.
    pub fn take_some(&mut self, room: usize, glance: &mut Glance, is_known: impl Fn(u32) -> bool) {
        let Glance { newcomers, chosen, kept, picked, .. } = glance;
        let is_favourite = |target: u32| chosen.contains(&target) || kept.contains(&target);
        let is_overfull = self.lines.len() > room + MAX_BINDINGS;
        self.retain(|line| {
            line.question != 0 && !is_overfull || is_known(line.target) || is_favourite(line.target)
        });
        if is_overfull {
            self.lines.shrink_to(room + MAX_BINDINGS);
        }

        picked.clear();
        let spare = (room + MAX_BINDINGS).saturating_sub(self.lines.len());
        picked.extend(chosen.iter().filter(|target| newcomers.contains(target)).take(spare));
        let free = room.saturating_sub(self.lines.len() + picked.len());
        let new_favourites = kept.iter().filter(|it| !chosen.contains(it) && newcomers.contains(it));
        picked.extend(new_favourites.take(free / 2));

        let (free, from) = (room.saturating_sub(self.lines.len() + picked.len()), self.sweep.unwrap_or(0));
        newcomers.retain(|target| *target >= from && !picked.contains(target));
        self.sweep = (newcomers.len() > free).then(|| *newcomers.select_nth_unstable(free).1);
        newcomers.truncate(free);
        newcomers.sort_unstable();
        picked.append(newcomers);
    }

    /// Asks about `newcomers` in their order, and then again about each answered sightline that passes `renew`.
    pub fn ask(&mut self, newcomers: &[u32], renew: impl Fn(&Sightline) -> bool, last_serial: &mut u64) {
        let known = self.lines.len();
        let blank = |&target: &u32| Sightline {
            target,
            question: 0,
            is_waiting: false,
            clear_at: None,
            is_answered: Some(false),
        };
        self.lines.extend(newcomers.iter().map(blank));
        let (old, new) = self.lines.split_at_mut(known);
        for line in new.iter_mut().chain(old.iter_mut().filter(|line| line.question == 0 && renew(line))) {
            *last_serial += 1;
            (line.question, line.is_waiting) = (*last_serial, true);
            self.waiting += 1;
        }
        if !newcomers.is_empty() {
            self.lines.sort_unstable_by_key(|line| line.target);
        }
    }
}
