//! Holds back the part of a journal that a rewind may still undo, so that its reader gets only what stood.
//!
//! The journal is cut into parts at each checkpoint and each update. The parts form a tree, since a host may go
//! back to a checkpoint from a stretch that it has undone. The reader gets those on the way to the world as it is,
//! once every checkpoint lies beyond them.

use std::fmt;
use std::sync::{Arc, Weak};

use super::{Journal, Journaling};
use crate::world::{Input, World};

/// A part is held back for no more updates than this. A checkpoint from before it then needs its state logged.
const MOST_UPDATES: u64 = 120;
/// A backlog is let go by this many parts an update, so that it makes no slow frame.
const CATCH_UP: usize = 2;
/// How many emptied parts are kept for their memory.
const MOST_SPARES: usize = 32;

/// The end of a part. They are numbered as they are cut, so a part's number is above that of the one before it.
type Place = u64;

struct Part {
    journal: Journal,
    from: Place,
    to: Place,
    /// How many updates there had been when it was cut.
    update: u64,
    is_needed: bool,
}

/// Where one of the host's checkpoints was taken.
struct Mark {
    checkpoint: u64,
    presence: Weak<()>,
    place: Place,
}

/// Where the reader has copied the world, for a keyframe.
struct Pin {
    place: Place,
    update: u64,
    copy_again: Arc<dyn Fn(&World) + Send + Sync>,
}

#[derive(Default)]
pub(super) struct Timeline {
    /// In order of place.
    parts: Vec<Part>,
    marks: Vec<Mark>,
    pin: Option<Pin>,
    /// The reader has had all up to here.
    read: Place,
    /// What the journal now holds follows this.
    present: Place,
    latest: Place,
    updates: u64,
    pub bytes: usize,
    spares: Vec<Journal>,
    /// Room for the indices of the parts between `read` and `present`.
    way: Vec<usize>,
}

/// What the reader of a journal that is held back gets next.
#[derive(Clone, Copy, Debug)]
pub enum Released<'a> {
    /// Inputs and events that no rewind will undo.
    Part(&'a Journal),
    /// Those so far lead to the world as it was pinned.
    Pin,
}

impl fmt::Debug for Timeline {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Timeline").field("parts", &self.parts.len()).finish_non_exhaustive()
    }
}

impl Timeline {
    /// An input that a rewind does not undo cannot be dropped, and so neither can anything before it.
    #[inline(always)]
    pub fn note(&mut self, input: &Input) {
        match input {
            Input::Reload { .. } => self.marks.clear(),
            #[cfg(feature = "debug")]
            Input::SetTrap(_) | Input::ClearTrap { .. } => self.marks.clear(),
            _ => {}
        }
    }

    fn index_of(&self, place: Place) -> Option<usize> {
        self.parts.binary_search_by_key(&place, |part| part.to).ok()
    }

    /// The indices of the parts that lead to a place, last first.
    fn way_back(&self, place: Place) -> impl Iterator<Item = usize> {
        std::iter::successors(self.index_of(place), |&index| self.index_of(self.parts[index].from))
    }

    /// How many parts of `way` lead to the place too.
    fn shared_with(&self, way: &[usize], place: Place) -> usize {
        self.way_back(place).find_map(|index| way.binary_search(&index).ok()).map_or(0, |last| last + 1)
    }

    fn cut(&mut self, journal: &mut Journal) {
        if journal.inputs.is_empty() && journal.events.is_empty() {
            return;
        }
        self.bytes += journal.bytes() + size_of::<Part>();
        self.latest += 1;
        let journal = std::mem::replace(journal, self.spares.pop().unwrap_or_default());
        let (from, to) = (self.present, self.latest);
        self.parts.push(Part { journal, from, to, update: self.updates, is_needed: false });
        self.present = to;
    }

    /// Drops the parts that have been read, and those that lead neither to the present nor to a checkpoint.
    fn prune(&mut self) {
        self.marks.retain(|mark| mark.presence.strong_count() > 0);
        for number in 0..=self.marks.len() {
            let mut place = self.marks.get(number).map_or(self.present, |mark| mark.place);
            while let Some(index) = self.index_of(place).filter(|_| place != self.read)
                && !std::mem::replace(&mut self.parts[index].is_needed, true)
            {
                place = self.parts[index].from;
            }
        }
        for Part { mut journal, .. } in self.parts.extract_if(.., |part| !std::mem::take(&mut part.is_needed))
        {
            self.bytes -= journal.bytes() + size_of::<Part>();
            if self.spares.len() < MOST_SPARES {
                journal.clear();
                self.spares.push(journal);
            }
        }
    }

    /// How many parts of the way to the present the reader is to have now.
    fn due(&self, way: &[usize]) -> usize {
        let age = |index: &&usize| self.updates - self.parts[**index].update;
        let settled = self.marks.iter().map(|mark| self.shared_with(way, mark.place)).min();
        let overdue = way.iter().take_while(|index| age(index) >= MOST_UPDATES).count();
        let new = way.iter().rev().take_while(|index| age(index) == 0).count();
        let late_pin = self.pin.as_ref().filter(|pin| self.updates - pin.update > MOST_UPDATES);
        let paced = settled.unwrap_or(way.len()).max(overdue).min(new + CATCH_UP);
        paced.max(late_pin.map_or(0, |pin| self.shared_with(way, pin.place)))
    }

    fn release(&mut self, is_all: bool, mut read: impl FnMut(Released<'_>)) {
        self.prune();
        let mut way = std::mem::take(&mut self.way);
        way.clear();
        way.extend(self.way_back(self.present));
        way.reverse();
        let due = if is_all { way.len() } else { self.due(&way) };
        let mut marks = std::mem::take(&mut self.marks);
        marks.retain(|mark| self.shared_with(&way, mark.place) >= due);
        for index in std::iter::once(None).chain(way[..due].iter().map(Some)) {
            if let Some(part) = index.map(|&index| &self.parts[index]) {
                read(Released::Part(&part.journal));
                self.read = part.to;
            }
            if self.pin.take_if(|pin| pin.place == self.read).is_some() {
                read(Released::Pin);
            }
        }
        (self.way, self.marks) = (way, marks);
        self.updates += 1;
        self.prune();
        if self.marks.is_empty() && self.parts.is_empty() {
            self.spares.clear();
        }
    }
}

impl Journaling {
    /// Notes that a checkpoint holds the world as it is now, and no longer what it did under the id `replaced`.
    pub(crate) fn mark(&mut self, checkpoint: u64, replaced: u64, presence: &Arc<()>) {
        if self.is_on() && self.reader.is_some() {
            self.unchanged.file(&mut self.journal.inputs);
            let timeline = &mut self.timeline;
            timeline.cut(&mut self.journal);
            timeline.marks.retain(|mark| mark.checkpoint != replaced);
            timeline.marks.push(Mark {
                checkpoint,
                presence: Arc::downgrade(presence),
                place: timeline.present,
            });
        }
    }

    /// Drops all since the checkpoint was taken. Returns false, and does nothing, if that is no longer held back.
    pub(crate) fn undo_to(&mut self, checkpoint: u64) -> bool {
        let (is_on, timeline) = (self.is_on(), &mut self.timeline);
        let Some(mark) = timeline.marks.iter().find(|mark| is_on && mark.checkpoint == checkpoint) else {
            return false;
        };
        timeline.present = mark.place;
        timeline.prune();
        self.unchanged.file(&mut self.journal.inputs);
        self.journal.clear();
        true
    }
}

impl World {
    /// After a rewind that has undone the pinned moment, has the reader copy this one instead.
    pub(crate) fn renew_pin(&mut self) {
        let timeline = &self.journal.timeline;
        let Some(pin) = timeline.pin.as_ref().filter(|pin| pin.place != timeline.read) else { return };
        if timeline.way_back(timeline.present).all(|index| timeline.parts[index].to != pin.place) {
            (pin.copy_again)(self);
            let Timeline { pin, present, .. } = &mut self.journal.timeline;
            pin.iter_mut().for_each(|pin| pin.place = *present);
        }
    }
}

#[cfg(feature = "debug")]
impl World {
    /// Whether the journal is to be read by [`Self::release_journal`], since the host has checkpoints.
    #[doc(hidden)]
    pub fn holds_back_journal(&self) -> bool {
        let Timeline { parts, marks, pin, .. } = &self.journal.timeline;
        !(parts.is_empty() && marks.is_empty() && pin.is_none())
    }

    /// Hands `read` what no rewind will undo, once an update. With `is_all` it gets the rest too, and a rewind to
    /// before this moment will be journaled as a restore. Returns whether it has had all up to the present.
    #[doc(hidden)]
    pub fn release_journal(&mut self, is_all: bool, read: impl FnMut(Released<'_>)) -> bool {
        let is_all = is_all || self.journal.holds_back_too_much();
        let Journaling { timeline, journal, .. } = &mut self.journal;
        timeline.cut(journal);
        timeline.release(is_all, read);
        timeline.read == timeline.present
    }

    /// Asks for a [`Released::Pin`] at this moment, which must be that of the last release. A rewind that undoes it
    /// moves it to where the world then is, and calls `copy_again`.
    #[doc(hidden)]
    pub fn pin_journal(&mut self, copy_again: Arc<dyn Fn(&Self) + Send + Sync>) {
        let timeline = &mut self.journal.timeline;
        timeline.pin = Some(Pin { place: timeline.present, update: timeline.updates, copy_again });
    }
}
