//! One round's thinks, on the calling thread or spread over workers.

use super::agents::Span;
use super::workers::{self, Workers};
use crate::executor::{Batch, DEBUG, Frame, Outbox, Shortcuts};
use crate::library::Library;

/// Fewer thinks than this are done sooner than another thread can be woken.
const LEAST_FOR_A_TASK: usize = 512;

/// What one thread needs to make agents think. None of it affects a result.
#[derive(Debug, Default)]
pub(super) struct Desk {
    batch: Batch,
    shortcuts: Shortcuts,
}

impl Desk {
    pub(super) fn prepare(&mut self, library: &Library) {
        self.shortcuts.prepare(library);
    }

    /// `slots` are in order.
    fn think_all(&mut self, frame: &Frame<'_>, slots: &[u32], span: &mut Span<'_>, outbox: &mut Outbox) {
        let is_sparse = slots.len() < span.len() / 4;
        for slots in slots.chunks(Batch::CAPACITY) {
            if is_sparse {
                fetch(slots, span);
            }
            if frame.library.scores_in_batches {
                self.score(frame, slots, span);
                self.think::<true>(frame, slots, 0, span, outbox);
            } else {
                self.think::<false>(frame, slots, 0, span, outbox);
            }
        }
    }

    /// At most a batch's worth.
    pub(super) fn score(&mut self, frame: &Frame<'_>, slots: &[u32], span: &Span<'_>) {
        self.batch.clear();
        for slot in slots {
            let (agent, row, blocks) = span.get(*slot);
            self.batch.add(frame, agent, (span.row_start(*slot), row), blocks);
        }
        self.batch.score(frame, span.rows());
    }

    /// If they were `SCORED`, `first` is the place in the batch of the first slot.
    pub(super) fn think<const SCORED: bool>(
        &mut self,
        frame: &Frame<'_>,
        slots: &[u32],
        first: usize,
        span: &mut Span<'_>,
        outbox: &mut Outbox,
    ) {
        if !frame.allows_shortcuts() {
            for (member, slot) in (first..).zip(slots) {
                think_in_full(frame, *slot, span, SCORED.then_some((&self.batch, member)), outbox);
            }
        } else if DEBUG && frame.journaling {
            self.think_by_shortcuts::<SCORED, true>(frame, slots, first, span, outbox);
        } else {
            self.think_by_shortcuts::<SCORED, false>(frame, slots, first, span, outbox);
        }
    }

    #[inline(never)]
    fn think_by_shortcuts<const SCORED: bool, const JOURNAL: bool>(
        &mut self,
        frame: &Frame<'_>,
        slots: &[u32],
        first: usize,
        span: &mut Span<'_>,
        outbox: &mut Outbox,
    ) {
        // Those that only decide to carry on are dropped first, with no branch on each.
        let (mut places, mut count) = ([0; Batch::CAPACITY], if SCORED { 0 } else { slots.len() });
        if SCORED {
            for place in 0..slots.len() {
                places[count % Batch::CAPACITY] = place as u8;
                count += usize::from(!self.batch.carries_on(first + place));
            }
            outbox.thinks += (slots.len() - count) as u64;
        }
        for turn in 0..count {
            let place = if SCORED { usize::from(places[turn % Batch::CAPACITY]) } else { turn };
            let (member, slot) = (first + place, &slots[place]);
            let best_option = if SCORED { self.batch.best_option(member) } else { None };
            let (agent, blocks) = span.with_blocks(*slot);
            if !self.shortcuts.take::<JOURNAL>(frame, *slot, agent, blocks, best_option, outbox) {
                think_in_full(frame, *slot, span, SCORED.then_some((&self.batch, member)), outbox);
            }
        }
    }
}

/// Touches scattered agents in a loop so short that their cache misses overlap, as those of their thinks cannot.
fn fetch(slots: &[u32], span: &Span<'_>) {
    let touch = |slot: &u32| {
        let (agent, row, blocks) = span.get(*slot);
        row.first().unwrap_or(&0) ^ u32::from(*blocks.get(agent.block as usize).unwrap_or(&0))
    };
    std::hint::black_box(slots.iter().map(touch).fold(0, u32::wrapping_add));
}

#[inline(never)]
fn think_in_full(
    frame: &Frame<'_>,
    slot: u32,
    span: &mut Span<'_>,
    scores: Option<(&Batch, usize)>,
    outbox: &mut Outbox,
) {
    let mut thinker = span.thinker(frame, slot, outbox);
    thinker.scored = scores.and_then(|(batch, member)| batch.scored(member));
    thinker.think();
}

/// The world's own desk, and one with an outbox for each further task of a round.
#[derive(Debug, Default)]
pub(super) struct Desks {
    pub own: Desk,
    others: Vec<(Desk, Outbox)>,
}

impl Desks {
    /// Makes agents that write nothing shared think. Their output is in agent order however they were divided.
    pub(super) fn think(
        &mut self,
        library: &Library,
        frame: &Frame<'_>,
        mut slots: &[u32],
        mut span: Span<'_>,
        outbox: &mut Outbox,
        workers: Option<&dyn Workers>,
    ) {
        self.own.prepare(library);
        let tasks = workers::task_count(workers).min(slots.len() / LEAST_FOR_A_TASK);
        let Some(workers) = workers.filter(|_| tasks > 1) else {
            return self.own.think_all(frame, slots, &mut span, outbox);
        };
        if self.others.len() < tasks - 1 {
            self.others.resize_with(tasks - 1, Default::default);
        }
        let others = self.others.iter_mut().map(|(desk, outbox)| (desk, outbox));
        let desks = std::iter::once((&mut self.own, &mut *outbox)).chain(others);
        let shares = desks.zip((1..=tasks).rev()).map(|((desk, outbox), tasks_left)| {
            let share = span.split_off_front(slots.get(slots.len() / tasks_left).copied());
            let count = slots.partition_point(|slot| *slot < share.end());
            desk.prepare(library);
            (desk, outbox, share, slots.split_off(..count).unwrap_or_default())
        });
        workers::for_each(workers, shares, |(desk, outbox, mut span, slots)| {
            desk.think_all(frame, slots, &mut span, outbox)
        });
        self.others.iter_mut().for_each(|(_, other)| outbox.absorb(other));
    }
}
