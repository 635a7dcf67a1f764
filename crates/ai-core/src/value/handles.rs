//! Ids of what lives in a world. Each carries a count, so a stale one never names a newcomer.

use std::fmt;

/// The most agents that a world can hold at once.
pub(crate) const MAX_SLOTS: usize = 1 << 24;

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident = $tag:literal,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name {
            pub(crate) slot: u32,
            pub(crate) count: u32,
        }

        impl $name {
            /// As one number, which is never zero and never equals an id of another kind.
            #[inline]
            pub const fn to_bits(self) -> u64 {
                $tag << 56 | (self.slot as u64) << 32 | self.count as u64
            }

            /// The inverse of [`Self::to_bits`]. `None` if the number is not an id of this kind.
            #[inline]
            pub const fn from_bits(bits: u64) -> Option<Self> {
                let slot = (bits >> 32) as u32 % MAX_SLOTS as u32;
                if bits >> 56 == $tag { Some(Self { slot, count: bits as u32 }) } else { None }
            }
        }
    )*};
}

handles! {
    /// An agent in a world.
    AgentId = 1,
    /// One start of an action. The host hands it back to say how the action ended.
    Ticket = 2,
    /// One request for the value of an asked key.
    AskId = 3,
}

/// One request to test a line of sight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SightId(pub(crate) u64);

impl SightId {
    const TAG: u64 = 4 << 56;

    /// As one number, which is never zero and never equals an id of another kind.
    #[inline]
    pub const fn to_bits(self) -> u64 {
        Self::TAG | self.0
    }

    /// The inverse of [`Self::to_bits`]. `None` if the number is not an id of this kind.
    #[inline]
    pub const fn from_bits(bits: u64) -> Option<Self> {
        if bits >> 56 == Self::TAG >> 56 { Some(Self(bits ^ Self::TAG)) } else { None }
    }
}

impl AgentId {
    /// A small number for indexing the host's own arrays. It is used again after a despawn.
    #[inline]
    pub const fn index(self) -> usize {
        self.slot as usize
    }

    /// The id with that index and generation, if there can be one. Whatever receives it checks that it exists.
    pub const fn from_parts(index: usize, generation: u32) -> Option<Self> {
        if index < MAX_SLOTS { Some(Self { slot: index as u32, count: generation }) } else { None }
    }

    /// Tells apart the agents that have had this index. It is 1 for the first, and rises by 2 for each later one.
    pub const fn generation(self) -> u32 {
        self.count
    }
}

impl fmt::Display for AgentId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}v{}", self.slot, self.count)
    }
}

/// The host's own number for a squad, a village or any other set of agents that share keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GroupId(pub u32);
