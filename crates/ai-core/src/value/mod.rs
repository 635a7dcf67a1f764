//! Values, ids and time: the vocabulary of every other module.

mod added;
mod alarms;
mod bits;
pub(crate) mod buffers;
pub(crate) mod cell;
mod copying;
mod fit;
mod handles;
mod hashing;
mod ids;
pub mod limits;
mod mix;
mod origin;
mod pieces;
mod runs;
pub(crate) mod time;
mod types;

pub(crate) use added::{Added, SaveVersion};
pub(crate) use alarms::Alarms;
pub(crate) use bits::{lowest_bits, ones, pack};
pub(crate) use buffers::reserve_gently;
pub(crate) use copying::{ByParts, CopyState, SHARES, copy_fields, copy_share};
pub(crate) use fit::{Misfit, repeated_entity};
pub(crate) use handles::MAX_SLOTS;
pub use handles::{AgentId, AskId, GroupId, SightId, Ticket};
pub(crate) use hashing::{StateHasher, name_code, pair, part_code, term};
pub use ids::{ActionId, BeliefId, BrainId, EntityId, KeyId, NodeId, SensesId, TeamId};
pub(crate) use ids::{CooldownId, DomainId, LetId, SlotId, VariableId};
pub(crate) use mix::{digest, draw, mix};
pub(crate) use origin::Origin;
pub(crate) use pieces::{Pace, PieceWriter};
pub(crate) use runs::{Run, list_runs, reorder, sort_runs};
pub(crate) use time::{LONGEST, Micros, NEVER, is_endless, micros, seconds, whole_micros};
pub use types::{Candidate, KeyScope, Value, ValueType};
