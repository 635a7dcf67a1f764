//! Ids. The top byte of each is its kind, and the 24 bits below that are its index.

use ai_core::{ActionId, AgentId, AskId, BrainId, GroupId, KeyId, Owner, SensesId, SightId, TeamId, Ticket};

use crate::boundary::{Error, Result, WILY_ERROR_INVALID_ID};

/// The host's own number for something in its game. Wily compares it and hands it back. Zero is allowed.
pub type WilyEntity = u64;

/// An agent in a world. It is stale once the agent is despawned.
#[repr(transparent)]
#[derive(Clone, Copy, Default)]
pub struct WilyAgent(pub(crate) u64);

/// One start of an action.
#[repr(transparent)]
#[derive(Clone, Copy, Default)]
pub struct WilyTicket(u64);

/// One request for the value of an asked key, or for the answer to a question.
#[repr(transparent)]
#[derive(Clone, Copy, Default)]
pub struct WilyAsk(u64);

/// One request to test a line of sight.
#[repr(transparent)]
#[derive(Clone, Copy, Default)]
pub struct WilySight(u64);

/// A blackboard key of a library.
#[repr(transparent)]
#[derive(Clone, Copy, Default, PartialEq)]
pub struct WilyKey(pub(crate) u64);

/// An action of a library, which the host performs.
#[repr(transparent)]
#[derive(Clone, Copy, Default, PartialEq)]
pub struct WilyAction(pub(crate) u64);

/// A tree, a utility set or a GOAP domain of a library.
#[repr(transparent)]
#[derive(Clone, Copy, Default)]
pub struct WilyBrain(pub(crate) u64);

/// A team of a library.
#[repr(transparent)]
#[derive(Clone, Copy, Default)]
pub struct WilyTeam(pub(crate) u64);

/// A sense profile of a library.
#[repr(transparent)]
#[derive(Clone, Copy, Default)]
pub struct WilySenses(pub(crate) u64);

/// Agents that share keys. See wily_group_from.
#[repr(transparent)]
#[derive(Clone, Copy, Default)]
pub struct WilyGroup(u64);

/// A breakpoint in a world. It is stale once it is cleared.
#[repr(transparent)]
#[derive(Clone, Copy, Default)]
pub struct WilyBreakpoint(u64);

/// Whose key is meant: a WilyAgent, a WilyGroup or WILY_OWNER_WORLD. An agent also stands for its group and
/// the world, and a group for the world.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct WilyOwner(u64);

/// The WilyOwner of keys with world scope.
pub const WILY_OWNER_WORLD: u64 = 0x0600_0000_0000_0000;

/// By the top byte. The first four are those of `ai_core`.
const KINDS: [&str; 13] = [
    "no id",
    "an agent",
    "a ticket",
    "a key query",
    "a sight query",
    "a group",
    "the world",
    "a key",
    "an action",
    "a brain",
    "a team",
    "a sense profile",
    "a breakpoint",
];

#[cold]
pub(crate) fn wrong_kind(bits: u64, expected: &str) -> Error {
    let given = if bits == 0 { "null" } else { KINDS.get((bits >> 56) as usize).unwrap_or(&KINDS[0]) };
    Error::new(WILY_ERROR_INVALID_ID, format_args!("expected {expected}, but {bits:#x} is {given}"))
}

macro_rules! id {
    ($name:ident, $core:ty, $kind:literal, $decode:expr, $encode:expr) => {
        impl $name {
            #[inline]
            pub(crate) fn decode(self) -> Option<$core> {
                $decode(self.0)
            }

            #[inline]
            pub(crate) fn get(self) -> Result<$core> {
                self.decode().ok_or_else(|| wrong_kind(self.0, KINDS[$kind]))
            }
        }

        impl From<$core> for $name {
            #[inline]
            fn from(id: $core) -> Self {
                Self($encode(id))
            }
        }
    };
    (world $name:ident, $core:ty, $kind:literal) => {
        id!($name, $core, $kind, <$core>::from_bits, <$core>::to_bits);
    };
    (numbered $name:ident, $core:path, $kind:literal) => {
        id!(
            $name,
            $core,
            $kind,
            |bits: u64| (bits >> 32 == $kind << 24).then_some($core(bits as u32)),
            |id: $core| $kind << 56 | u64::from(id.0)
        );
    };
    (library $name:ident, $core:ty, $kind:literal) => {
        id!(
            $name,
            $core,
            $kind,
            |bits| (bits & !INDEX_BITS == $kind << 56)
                .then(|| <$core>::from_index(wily_id_index(bits) as usize)),
            |id: $core| $kind << 56 | (id.index() as u64) << 32
        );
    };
}

const INDEX_BITS: u64 = 0xff_ffff << 32;

id!(world WilyAgent, AgentId, 1);
id!(world WilyTicket, Ticket, 2);
id!(world WilyAsk, AskId, 3);
id!(world WilySight, SightId, 4);
id!(numbered WilyGroup, GroupId, 5);
id!(library WilyKey, KeyId, 7);
id!(library WilyAction, ActionId, 8);
id!(library WilyBrain, BrainId, 9);
id!(library WilyTeam, TeamId, 10);
id!(library WilySenses, SensesId, 11);
#[cfg(feature = "debug")]
id!(numbered WilyBreakpoint, ai_debug::BreakpointId, 12);

macro_rules! nullable {
    ($($name:ident: $core:ty),*) => {$(
        impl $name {
            /// As `get`, where zero means none.
            pub(crate) fn or_none(self) -> Result<Option<$core>> {
                (self.0 != 0).then(|| self.get()).transpose()
            }
        }
    )*};
}

nullable!(WilyGroup: GroupId, WilyTeam: TeamId, WilySenses: SensesId);
#[cfg(feature = "debug")]
nullable!(WilyAgent: AgentId);

/// An id for C, where none is zero.
pub(crate) fn or_zero<T: Default>(id: Option<impl Into<T>>) -> T {
    id.map(Into::into).unwrap_or_default()
}

impl WilyOwner {
    #[inline]
    pub(crate) fn get(self) -> Result<Owner> {
        let agent = WilyAgent(self.0).decode().map(Owner::Agent);
        let owner = agent.or_else(|| WilyGroup(self.0).decode().map(Owner::Group));
        let owner = owner.or((self.0 == WILY_OWNER_WORLD).then_some(Owner::World));
        owner.ok_or_else(|| wrong_kind(self.0, "an agent, a group or WILY_OWNER_WORLD"))
    }
}

/// A small number for indexing the host's own arrays, as the macro WILY_ID_INDEX gives. That of a key, an
/// action or a brain is its place in the order declared. That of an agent, which its tickets share, is used
/// again after a despawn.
#[unsafe(no_mangle)]
pub extern "C" fn wily_id_index(id: u64) -> u32 {
    ((id & INDEX_BITS) >> 32) as u32
}

/// The id of the group that the host calls `number`, which is also the id's low 32 bits.
#[unsafe(no_mangle)]
pub extern "C" fn wily_group_from(number: u32) -> WilyGroup {
    GroupId(number).into()
}
