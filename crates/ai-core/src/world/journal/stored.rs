//! The stored form of each type that an input holds. Numbers and text are in bincode's standard encoding.
//!
//! Lists are read an element at a time, so a forged count runs out of bytes before it costs memory.

use bincode::config::standard;
use glam::Vec3;

use crate::brain::Reach;
use crate::document::Source;
use crate::library::Library;
use crate::planner::SearchEnd;
use crate::value::{
    ActionId, AgentId, AskId, BrainId, Candidate, EntityId, GroupId, KeyId, NodeId, SensesId, SightId,
    TeamId, Ticket, Value,
};
use crate::world::searches::{EndedSearch, SearchRound};
use crate::world::{Budget, CandidateEdit, HostClaim, ListWithFields, Outcome, Owner, TrapId, TrapSpec};

pub(crate) trait Encoded: Sized {
    fn put(&self, bytes: &mut Vec<u8>);

    fn take(bytes: &mut &[u8]) -> Option<Self>;
}

fn put_plain(value: impl bincode::Encode, bytes: &mut Vec<u8>) {
    let written = bincode::encode_into_std_write(value, bytes, standard());
    debug_assert!(written.is_ok(), "writing to memory cannot fail");
}

fn take_plain<'a, T: bincode::BorrowDecode<'a, ()>>(bytes: &mut &'a [u8]) -> Option<T> {
    let (value, used) = bincode::borrow_decode_from_slice(bytes, standard()).ok()?;
    *bytes = bytes.get(used..)?;
    Some(value)
}

/// Types that bincode stores, each with the form in which it is read.
macro_rules! plain {
    ($($type:ty as $read:ty),*) => {$(
        impl Encoded for $type {
            fn put(&self, bytes: &mut Vec<u8>) {
                put_plain(self, bytes);
            }

            fn take(bytes: &mut &[u8]) -> Option<Self> {
                take_plain::<$read>(bytes).map(Into::into)
            }
        }
    )*};
}

/// Structs, as their fields in the order given.
macro_rules! structs {
    ($($type:ty { $($field:tt),* })*) => {$(
        impl Encoded for $type {
            fn put(&self, bytes: &mut Vec<u8>) {
                $(self.$field.put(bytes);)*
            }

            fn take(bytes: &mut &[u8]) -> Option<Self> {
                Some(Self { $($field: Encoded::take(bytes)?),* })
            }
        }
    )*};
}

/// An enum, as a byte and then the variant's fields. A number is never given to another variant.
macro_rules! variants {
    ($type:ty: $($tag:literal => $variant:ident $(($only:ident))? $({ $($field:ident),* })?,)*) => {
        impl Encoded for $type {
            fn put(&self, bytes: &mut Vec<u8>) {
                match self {
                    $(Self::$variant $(($only))? $({ $($field),* })? => {
                        bytes.push($tag);
                        $($only.put(bytes);)?
                        $($($field.put(bytes);)*)?
                    })*
                }
            }

            fn take(bytes: &mut &[u8]) -> Option<Self> {
                Some(match *bytes.split_off_first()? {
                    $($tag => {
                        $(let $only = Encoded::take(bytes)?;)?
                        $($(let $field = Encoded::take(bytes)?;)*)?
                        Self::$variant $(($only))? $({ $($field),* })?
                    })*
                    _ => return None,
                })
            }
        }
    };
}

pub(crate) use variants;

variants! { Value:
    0 => Unset, 1 => Bool(value), 2 => Int(value), 3 => Float(value), 4 => Enum(value), 5 => Entity(value),
    6 => Vec3(value),
}
variants! { Owner: 0 => Agent(agent), 1 => Group(group), 2 => World, }
variants! { CandidateEdit:
    0 => Put { position, fields }, 1 => Move { position }, 2 => SetField { field, value }, 3 => Remove,
}
variants! { Outcome: 0 => Failure, 1 => Success, }
variants! { SearchEnd: 0 => Found, 1 => Unreachable, 2 => Budget, }

plain!(bool as bool, i32 as i32, u32 as u32, u64 as u64, f32 as f32, f64 as f64);
plain!(String as &str, Box<str> as &str, Box<[u8]> as &[u8], [f32; Candidate::MAX_FIELDS] as Self);

structs! {
    ActionId { 0 }
    BrainId { 0 }
    EntityId { 0 }
    GroupId { 0 }
    KeyId { 0 }
    NodeId { 0 }
    SensesId { 0 }
    SightId { 0 }
    TeamId { 0 }
    TrapId { 0 }
    AgentId { slot, count }
    AskId { slot, count }
    Ticket { slot, count }
    Vec3 { x, y, z }
    Candidate { entity, position, fields }
    ListWithFields { candidates, fields }
    HostClaim { holder, slot, on, at, group }
    Budget { agents, searches, search_work, work_per_search, key_queries, sight_queries }
    SearchRound { round, ended, has_budget }
    EndedSearch { slot, end, steps, cost }
}

impl Encoded for [Vec3; 2] {
    fn put(&self, bytes: &mut Vec<u8>) {
        (self[0], self[1]).put(bytes);
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        <(Vec3, Vec3)>::take(bytes).map(Into::into)
    }
}

/// One byte has the reach, above a bit for whether there is an agent.
impl Encoded for TrapSpec {
    fn put(&self, bytes: &mut Vec<u8>) {
        (self.brain, self.node).put(bytes);
        bytes.push((self.reach as u8) << 1 | u8::from(self.agent.is_some()));
        self.agent.iter().for_each(|agent| agent.put(bytes));
        self.condition.put(bytes);
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        let ((brain, node), flags) = (Encoded::take(bytes)?, *bytes.split_off_first()?);
        let agent = if flags & 1 == 1 { Some(Encoded::take(bytes)?) } else { None };
        Some(Self {
            brain,
            node,
            agent,
            condition: Encoded::take(bytes)?,
            reach: Reach::from_code(flags >> 1)?,
        })
    }
}

impl Encoded for Source {
    fn put(&self, bytes: &mut Vec<u8>) {
        put_plain((self.name(), self.text()), bytes);
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        take_plain::<(&str, &str)>(bytes).map(|(name, text)| Self::new(name, text))
    }
}

/// As its texts. The world that reloads it gives it its ids.
impl Encoded for Library {
    fn put(&self, bytes: &mut Vec<u8>) {
        self.sources().to_vec().put(bytes);
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        Self::load(&Vec::take(bytes)?).ok()
    }
}

impl<T: Encoded> Encoded for Box<T> {
    fn put(&self, bytes: &mut Vec<u8>) {
        (**self).put(bytes);
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        T::take(bytes).map(Box::new)
    }
}

impl<A: Encoded, B: Encoded> Encoded for (A, B) {
    fn put(&self, bytes: &mut Vec<u8>) {
        self.0.put(bytes);
        self.1.put(bytes);
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        Some((A::take(bytes)?, B::take(bytes)?))
    }
}

impl<T: Encoded> Encoded for Option<T> {
    fn put(&self, bytes: &mut Vec<u8>) {
        self.is_some().put(bytes);
        self.iter().for_each(|value| value.put(bytes));
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        if bool::take(bytes)? { T::take(bytes).map(Some) } else { Some(None) }
    }
}

macro_rules! lists {
    ($($list:ty),*) => {$(
        impl<T: Encoded> Encoded for $list {
            fn put(&self, bytes: &mut Vec<u8>) {
                (self.len() as u64).put(bytes);
                self.iter().for_each(|element| element.put(bytes));
            }

            fn take(bytes: &mut &[u8]) -> Option<Self> {
                (0..u64::take(bytes)?).map(|_| T::take(bytes)).collect()
            }
        }
    )*};
}

lists!(Vec<T>, Box<[T]>);
