//! What is kept of an agent outside its row of keys and its block.

use std::ops::Range;

use super::{ExtendedState, Firing, SetbackList};
use crate::brain::kinds::Planning;
use crate::brain::program::{Cursor, Mask, OpIndex, RowRef};
use crate::value::{ActionId, BrainId, Candidate, GroupId, Micros, NEVER, NodeId, Value};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Flags: u16 {
        const ALIVE = 1;
        const PAUSED = 1 << 1;
        /// By a trap.
        const HELD = 1 << 2;
        /// It has a think interval.
        const THROTTLED = 1 << 3;
        /// Some action is disabled for it.
        const RESTRICTED = 1 << 4;
        /// Its last think could not finish.
        const PARKED = 1 << 5;
        /// Its last think ended with no leaf running, and with no excuse.
        const IDLE = 1 << 6;
        /// Its last think ended with no leaf running, for a good reason.
        const EXCUSED = 1 << 7;
        const FROZEN = Self::PAUSED.bits() | Self::HELD.bits();
    }
}

/// All that a write needs to know of an agent. It is kept apart, so that a crowd's writes touch little memory.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WakeState {
    /// The changes that wake it.
    pub watch: Mask,
    pub bits: u32,
    pub brain: BrainId,
}

impl WakeState {
    pub(crate) const VACANT: Self = Self { watch: 0, bits: 0, brain: BrainId(0) };

    /// Takes in what a write to the agent's row has changed. Returns whether that wakes it.
    #[inline(always)]
    pub(crate) fn hears(&mut self, mut changed: Mask, row: RowRef<'_>) -> bool {
        let stale = changed as u32 & row.program.arithmetic.stale;
        self.bits |= stale;
        let watched = stale & (self.watch as u32) << 1;
        if watched != 0 {
            changed |= row.renew_arithmetic(&mut self.bits, watched);
        }
        changed & self.watch != 0
    }
}

/// Where an agent's brain stands.
#[derive(Clone, Debug)]
#[repr(C)] // For `touch`.
pub(crate) struct Agent {
    /// No timer of its own is due before this, on its own clock.
    pub wake_at: Micros,
    pub rare: Option<Box<RareState>>,
    pub cursor: Cursor,
    pub flags: Flags,
    pub setbacks: SetbackList,
    /// The count of its last ticket. It runs on from one tenant of the slot to the next.
    pub serial: u32,
    /// Where its block begins in its page.
    pub block: u32,
}

crate::value::copy_fields!(Agent: wake_at, rare, cursor, flags, setbacks, serial, block);

impl Agent {
    pub(crate) fn vacant() -> Self {
        Self {
            wake_at: NEVER,
            rare: None,
            cursor: Cursor::default(),
            flags: Flags::empty(),
            setbacks: SetbackList::EMPTY,
            serial: 0,
            block: 0,
        }
    }

    /// Reads its first field and its last, which may lie in two cache lines.
    #[inline(always)]
    pub(crate) fn touch(&self) -> u32 {
        self.wake_at as u32 ^ self.block
    }

    #[inline(always)]
    pub(crate) fn rare(&mut self) -> &mut RareState {
        self.rare.get_or_insert_with(new_box)
    }

    #[inline(always)]
    pub(crate) fn extended(&self) -> Option<&ExtendedState> {
        self.rare.as_ref()?.extended.as_deref()
    }

    #[inline(always)]
    pub(crate) fn extended_mut(&mut self) -> &mut ExtendedState {
        self.rare().extended.get_or_insert_with(new_box)
    }

    #[inline(always)]
    pub(crate) fn next_serial(&mut self) -> u32 {
        self.serial = self.serial.wrapping_add(1);
        self.serial
    }

    /// Nothing is left out for it, and no action is disabled.
    #[inline(always)]
    pub(crate) fn is_unhindered(&self) -> bool {
        self.setbacks.is_empty() && !self.flags.contains(Flags::RESTRICTED)
    }

    /// Nothing is unusual about it, and no timer is due. Its own clock is never ahead of the world's.
    #[inline(always)]
    pub(crate) fn runs_normally(&self, world_time: Micros) -> bool {
        self.flags == Flags::ALIVE && self.setbacks.is_empty() && world_time < self.wake_at
    }

    /// How far its own clock is behind the world's, while it runs.
    #[inline(always)]
    pub(crate) fn lag(&self) -> Micros {
        self.rare.as_ref().map_or(0, |rare| rare.lag)
    }

    /// The time on its own clock.
    #[inline(always)]
    pub(crate) fn now(&self, world_time: Micros) -> Micros {
        match &self.rare {
            None => world_time,
            Some(rare) if self.flags.intersects(Flags::FROZEN) => rare.frozen_at - rare.lag,
            Some(rare) => world_time - rare.lag,
        }
    }

    /// Sets or clears `PAUSED` or `HELD`. The clock runs while both are clear.
    pub(crate) fn freeze(&mut self, cause: Flags, frozen: bool, world_time: Micros) {
        let own_time = self.now(world_time);
        self.flags.set(cause, frozen);
        let rare = self.rare();
        (rare.frozen_at, rare.lag) = (world_time, world_time - own_time);
    }
}

#[cold]
#[inline(never)]
fn new_box<T: Default>() -> Box<T> {
    Box::default()
}

/// State that most agents never need.
#[derive(Clone, Debug, Default)]
pub(crate) struct RareState {
    pub name: Option<Box<str>>,
    pub group: Option<GroupId>,
    pub lag: Micros,
    pub frozen_at: Micros,
    pub think_interval: Micros,
    /// With a think interval: when it last thought, and when it next may.
    pub thought_at: Micros,
    pub next_think: Micros,
    /// Sorted.
    pub disabled: Box<[ActionId]>,
    /// Its own list keys, by their number among the lists. Missing ones are empty.
    pub lists: Vec<Vec<Candidate>>,
    /// When each named cooldown of its own ends. Missing ones have ended.
    pub cooldowns: Vec<Micros>,
    /// One for each asked key of the library, once it has a brain that may ask.
    pub asks: Vec<AskState>,
    pub stopping: Vec<SlowStop>,
    pub planning: Planning,
    pub firings: Vec<Firing>,
    pub suspended: Option<Box<Suspended>>,
    /// The node at which it is held, or through whose trap it has been let go.
    pub trapped_at: Option<NodeId>,
    pub extended: Option<Box<ExtendedState>>,
}

crate::value::copy_fields! {
    RareState: name, group, lag, frozen_at, think_interval, thought_at, next_think, disabled, lists,
    cooldowns, asks, stopping, planning, firings, suspended, trapped_at, extended
}

impl RareState {
    /// Reads some of what each think with upkeep does.
    #[inline(always)]
    pub(crate) fn touch(&self) -> u32 {
        let Self { lag, group, firings, planning, extended, .. } = self;
        let planning = planning.deliberating_since.unwrap_or(0) ^ u32::from(planning.resume.is_some());
        let extended = extended
            .as_ref()
            .map_or(0, |it| it.nodes.refusals.len() ^ it.answers.asked.len() ^ it.wants.len());
        *lag as u32 ^ group.map_or(0, |group| group.0) ^ (firings.len() ^ extended) as u32 ^ planning
    }

    /// Its own lists, and their details.
    pub(crate) fn own_lists(&self) -> (&[Vec<Candidate>], &[Vec<Value>]) {
        (&self.lists, self.extended.as_ref().map_or(&[], |extended| &extended.details))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct AskState {
    /// When it was last answered, or its query expired.
    pub answered_at: Option<Micros>,
    /// The open query's count and deadline. The deadline is `NEVER` until the host is sent it.
    pub open: Option<(u32, Micros)>,
}

/// A Stop that the host has not yet acknowledged.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SlowStop {
    pub serial: u32,
    pub action: ActionId,
    pub deadline: Micros,
    /// The ops of its strand. A `do` in a strand that overlaps them is its successor.
    pub strand: Range<OpIndex>,
}

crate::value::copy_fields!(SlowStop: serial, action, deadline, strand);

impl SlowStop {
    /// Whether a strand of those ops must wait for it.
    pub(crate) fn holds_up(&self, ops: &Range<OpIndex>) -> bool {
        self.strand.start < ops.end && ops.start < self.strand.end
    }
}

/// A brain that an override has set aside.
#[derive(Clone, Debug)]
pub(crate) struct Suspended {
    pub brain: BrainId,
    pub cursor: Cursor,
    pub block: u32,
    pub setbacks: SetbackList,
    pub planning: Planning,
    pub firings: Vec<Firing>,
    /// On the agent's own clock.
    pub since: Micros,
}

crate::value::copy_fields!(Suspended: brain, cursor, block, setbacks, planning, firings, since);
