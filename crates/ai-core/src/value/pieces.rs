//! Doing a long job a piece at a time, as straight-line code.
//!
//! The job is a fixed sequence of parts, each of some items. Every turn runs through all of that code, and is told
//! which items of each part to do now.

use std::ops::Range;

use bincode::Encode;
use bincode::config::standard;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pace {
    /// The next item to do, after its part.
    next: (usize, usize),
    parts_met: usize,
    work_left: usize,
    /// That of all the parts met in this turn, done or not.
    total_work: usize,
}

impl Pace {
    pub(crate) fn begin_turn(&mut self, work: usize) {
        *self = Self { next: self.next, work_left: work, ..Self::default() };
    }

    /// Whether the job is done, at the end of a turn.
    pub(crate) fn is_done(&self) -> bool {
        self.next.0 == self.parts_met
    }

    pub(crate) fn total_work(&self) -> usize {
        self.total_work
    }

    /// The items to do now, of a part that has `count` of that much work each. A turn overshoots by at most one item.
    pub(crate) fn take(&mut self, count: usize, work: usize) -> Option<Range<usize>> {
        let (part, first) = self.next;
        self.parts_met += 1;
        self.total_work += count * work;
        if part + 1 != self.parts_met || self.work_left == 0 {
            return None;
        }
        let end = count.min(first.saturating_add(self.work_left.div_ceil(work)));
        self.work_left = self.work_left.saturating_sub((end - first) * work);
        self.next = if end == count { (part + 1, 0) } else { (part, end) };
        Some(first..end)
    }

    /// As [`Self::take`], for a loop.
    pub(crate) fn items(&mut self, count: usize, work: usize) -> Range<u32> {
        self.take(count, work).map_or(0..0, |items| items.start as u32..items.end as u32)
    }

    /// Whether to do a part that cannot be divided.
    pub(crate) fn once(&mut self, work: usize) -> bool {
        self.take(1, work.max(1)).is_some()
    }
}

/// Encodes a save a piece at a time.
#[derive(Debug, Default)]
pub(crate) struct PieceWriter {
    pub pace: Pace,
    pub bytes: Vec<u8>,
    /// The members so far of a list whose length is not yet known.
    gathered: Vec<u8>,
    gathered_count: usize,
}

fn encode(item: impl Encode, bytes: &mut Vec<u8>) {
    // Nothing that is saved can fail to encode, nor a `Vec` to take it.
    _ = bincode::encode_into_std_write(item, bytes, standard());
}

impl PieceWriter {
    pub(crate) fn clear(&mut self) {
        (self.pace, self.gathered_count) = (Pace::default(), 0);
        self.bytes.clear();
        self.gathered.clear();
    }

    pub(crate) fn once<T: Encode>(&mut self, work: usize, item: impl FnOnce() -> T) {
        if self.pace.once(work) {
            encode(item(), &mut self.bytes);
        }
    }

    /// A list of that `length`. `members` gives those that are in some of its `places`.
    pub(crate) fn list<Members: IntoIterator<Item: Encode>>(
        &mut self,
        (length, places): (usize, usize),
        work: usize,
        members: impl FnOnce(Range<u32>) -> Members,
    ) {
        self.once(0, || length);
        let places = self.pace.items(places, work);
        if !places.is_empty() {
            members(places).into_iter().for_each(|member| encode(member, &mut self.bytes));
        }
    }

    /// The same for a list whose length is found only by going through it. Its bytes are copied in one piece at the end.
    pub(crate) fn gather<Members: IntoIterator<Item: Encode>>(
        &mut self,
        places: usize,
        work: usize,
        mut members: impl FnMut(u32) -> Members,
    ) {
        for member in self.pace.items(places, work).flat_map(&mut members) {
            encode(member, &mut self.gathered);
            self.gathered_count += 1;
        }
        if self.pace.once(places / 16) {
            encode(std::mem::take(&mut self.gathered_count), &mut self.bytes);
            self.bytes.append(&mut self.gathered);
        }
    }
}
