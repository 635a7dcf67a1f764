use super::OpIndex;

/// Where one strand of an agent stands. A step resumes from here, never from the root.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, packed(2))] // Padding would make every agent a fifth larger.
pub(crate) struct Cursor {
    pub op: OpIndex,
    /// Each mode says what this holds.
    pub detail: u32,
    pub mode: Mode,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(u16)]
pub(crate) enum Mode {
    /// The strand is not in use.
    #[default]
    Idle,
    /// The op is next to be entered; only its ancestors are active.
    Entering,
    /// A `do` is with the host. The detail is its ticket's count.
    Running,
    /// The host has reported on a `do`. The detail is 1 for success.
    Reported,
    /// A `wait` or an `until` is running.
    Waiting,
    /// A composite or a loop must pick what comes next. The detail is the first child that a priority
    /// may try, or one more than the option that a set has already chosen.
    Choosing,
    /// A loop or a domain goes on in a later tick.
    Yielded,
    /// A parallel's strands are running. The detail is 0, or once its result is settled, 1 for failure and 2 for success.
    Forked,
    /// The op has ended, and its parent has work to do on that. The detail is 1 for success.
    Ended,
    /// An uninterruptible node has ended, and held-up aborts land before its parent hears. Detail as above.
    Released,
    /// The strand's own top node has ended. Detail as above. This is never stored.
    Done,
}

impl Mode {
    pub(super) fn from_byte(byte: u8) -> Self {
        use Mode::*;
        const ALL: [Mode; 11] =
            [Idle, Entering, Running, Reported, Waiting, Choosing, Yielded, Forked, Ended, Released, Done];
        ALL.get(usize::from(byte)).copied().unwrap_or(Idle)
    }

    #[inline(always)]
    pub(crate) fn at(self, op: OpIndex) -> Cursor {
        Cursor { op, detail: 0, mode: self }
    }

    #[inline(always)]
    pub(crate) fn with(self, op: OpIndex, detail: impl Into<u32>) -> Cursor {
        Cursor { op, detail: detail.into(), mode: self }
    }
}

impl Cursor {
    #[inline(always)]
    pub(crate) fn succeeded(self) -> bool {
        self.detail != 0
    }
}
