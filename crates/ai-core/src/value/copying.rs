//! Copies state into memory that is already there, as `clone_from` would if it were derived field by field.
//!
//! A copy is given as much room as its source has. So it allocates only after its source has, and a world that is
//! copied over keeps the room that spares its steps from allocating.

use std::collections::{BTreeMap, BTreeSet, BinaryHeap, VecDeque};
use std::hash::BuildHasher;
use std::sync::Arc;

use hashbrown::{HashMap, HashTable};
use indexmap::IndexMap;

/// `How` only keeps the implementations apart, and is always inferred.
pub(crate) trait CopyState<How>: Sized {
    fn copy_state(&mut self, source: &Self);

    fn new_copy(&self) -> Self;

    #[inline]
    fn copy_list(list: &mut Vec<Self>, source: &[Self]) {
        list.truncate(source.len());
        let (shared, more) = source.split_at(list.len());
        list.iter_mut().zip(shared).for_each(|(item, source)| item.copy_state(source));
        if !more.is_empty() {
            list.extend(more.iter().map(Self::new_copy));
        }
    }
}

/// For a type that is `Copy`.
pub(crate) enum Bitwise {}
/// For any other.
pub(crate) enum ByParts {}

/// Implements [`CopyState`] for a struct. Every field must be named, so that a new one cannot be forgotten. Those after
/// `except` hold nothing from one call on the world to the next, or only save time: each copy keeps its own.
macro_rules! copy_fields {
    ($name:ident: $($field:ident),+ $(; except $($own:ident),+)?) => {
        impl $crate::value::CopyState<$crate::value::ByParts> for $name {
            #[inline]
            fn copy_state(&mut self, source: &Self) {
                let Self { $($field,)+ $($($own: _,)+)? } = source;
                $($crate::value::CopyState::copy_state(&mut self.$field, $field);)+
            }

            fn new_copy(&self) -> Self {
                Self {
                    $($field: $crate::value::CopyState::new_copy(&self.$field),)+
                    $($($own: Default::default(),)+)?
                }
            }
        }
    };
}
pub(crate) use copy_fields;

impl<T: Copy> CopyState<Bitwise> for T {
    #[inline(always)]
    fn copy_state(&mut self, source: &Self) {
        *self = *source;
    }

    fn new_copy(&self) -> Self {
        *self
    }

    #[inline(always)]
    fn copy_list(list: &mut Vec<Self>, source: &[Self]) {
        list.clear();
        if !source.is_empty() {
            list.extend_from_slice(source);
        }
    }
}

impl<How, T: CopyState<How>> CopyState<[How; 1]> for Vec<T> {
    #[inline(always)]
    fn copy_state(&mut self, source: &Self) {
        // Most lists of most agents have never held anything.
        if self.capacity() | source.capacity() == 0 {
            return;
        }
        if self.capacity() < source.capacity() {
            grow(self, source.capacity());
        }
        T::copy_list(self, source);
    }

    fn new_copy(&self) -> Self {
        let mut copy = Self::with_capacity(self.capacity());
        T::copy_list(&mut copy, self);
        copy
    }
}

/// How many equal shares [`copy_share`] divides a list into.
pub(crate) const SHARES: usize = 17;

/// Copies one share of a list's items, so that a later copy of them all has less to allocate.
pub(crate) fn copy_share<How, T: CopyState<How>>(list: &mut Vec<T>, source: &Vec<T>, share: usize) {
    if list.capacity() < source.capacity() {
        grow(list, source.capacity());
    }
    let [start, end] = [share, share + 1].map(|share| source.len() * share / SHARES);
    list.iter_mut().zip(&source[..end]).skip(start).for_each(|(item, source)| item.copy_state(source));
    list.extend(source[..end].iter().skip(list.len()).map(T::new_copy));
}

#[cold]
fn grow<T>(list: &mut Vec<T>, capacity: usize) {
    list.reserve_exact(capacity - list.len());
}

impl<T: CopyState<ByParts>> CopyState<ByParts> for Option<T> {
    #[inline(always)]
    fn copy_state(&mut self, source: &Self) {
        match (self, source) {
            (Some(own), Some(source)) => own.copy_state(source),
            (None, None) => {}
            (own, _) => replace(own, source),
        }
    }

    fn new_copy(&self) -> Self {
        self.as_ref().map(T::new_copy)
    }
}

#[cold]
#[inline(never)]
fn replace<T: CopyState<ByParts>>(own: &mut T, source: &T) {
    *own = source.new_copy();
}

impl<T: CopyState<ByParts>> CopyState<ByParts> for Box<T> {
    #[inline(always)]
    fn copy_state(&mut self, source: &Self) {
        (**self).copy_state(source);
    }

    fn new_copy(&self) -> Self {
        Self::new((**self).new_copy())
    }
}

impl<T: CopyState<ByParts>, const LENGTH: usize> CopyState<ByParts> for [T; LENGTH] {
    fn copy_state(&mut self, source: &Self) {
        self.iter_mut().zip(source).for_each(|(item, source)| item.copy_state(source));
    }

    fn new_copy(&self) -> Self {
        self.each_ref().map(T::new_copy)
    }
}

impl<K: Copy + Ord, V: CopyState<ByParts>> CopyState<ByParts> for BTreeMap<K, V> {
    fn copy_state(&mut self, source: &Self) {
        if !self.keys().eq(source.keys()) {
            self.retain(|key, _| source.contains_key(key));
            source.iter().for_each(|(key, value)| _ = self.entry(*key).or_insert_with(|| value.new_copy()));
        }
        self.values_mut().zip(source.values()).for_each(|(value, source)| value.copy_state(source));
    }

    fn new_copy(&self) -> Self {
        self.iter().map(|(key, value)| (*key, value.new_copy())).collect()
    }
}

/// Each line is a type's parameters, the type, and how `own` becomes a copy of `source`.
macro_rules! copy_by {
    ($([$($parameters:tt)*] $type:ty => |$own:ident, $source:ident| $copy:expr;)*) => {$(
        impl<$($parameters)*> CopyState<ByParts> for $type {
            #[inline(always)]
            fn copy_state(&mut self, $source: &Self) {
                let $own = self;
                $copy
            }

            fn new_copy(&self) -> Self {
                let mut copy = self.clone();
                copy.copy_state(self);
                copy
            }
        }
    )*};
}

copy_by! {
    [T: ?Sized] Arc<T> => |own, source| if !Arc::ptr_eq(own, source) { *own = source.clone() };
    [] std::ops::Range<u32> => |own, source| own.clone_from(source);
    [] Box<str> => |own, source| if own != source { *own = source.clone() };
    [T: Copy] Box<[T]> => |own, source| if own.len() | source.len() != 0 { own.clone_from(source) };
    [T: Copy + Ord] BTreeSet<T> => |own, source| if own != source {
        own.retain(|item| source.contains(item));
        own.extend(source);
    };
    [T: Copy] VecDeque<T> => |own, source| {
        own.clear();
        own.reserve_exact(source.capacity());
        own.extend(source);
    };
    [T: Copy + Ord] BinaryHeap<T> => |own, source| {
        own.clear();
        own.reserve_exact(source.capacity());
        own.clone_from(source);
    };
    [T: Copy] HashTable<T> => |own, source| own.clone_from(source);
    [K: Copy, V: Copy, S: Clone] HashMap<K, V, S> => |own, source| own.clone_from(source);
    [K: Copy, V: Copy, S: Clone] std::collections::HashMap<K, V, S> => |own, source| own.clone_from(source);
    [K: Copy + Eq + std::hash::Hash, V: Copy, S: Clone + BuildHasher] IndexMap<K, V, S> => |own, source| {
        copy_index_map(own, source)
    };
}

/// `clone_from` would trade its table for one of the source's size, even a smaller one.
#[inline(always)]
fn copy_index_map<K, V, S>(own: &mut IndexMap<K, V, S>, source: &IndexMap<K, V, S>)
where
    K: Copy + Eq + std::hash::Hash,
    V: Copy,
    S: BuildHasher,
{
    if own.capacity() < source.capacity() {
        own.reserve_exact(source.capacity() - own.len());
    }
    let kept = own.iter_mut().zip(source).take_while(|((own, _), (key, _))| own == key);
    let kept = kept.map(|((_, own), (_, value))| *own = *value).count();
    if kept < own.len().max(source.len()) {
        own.truncate(kept);
        own.extend(source.iter().skip(kept).map(|(key, value)| (*key, *value)));
    }
}
