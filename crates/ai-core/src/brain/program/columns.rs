//! Where one brain's agents keep the keys that it uses.

use super::{KeyTable, KeyWatches, Layout, Mask};
use crate::value::{KeyId, ValueType, cell};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Column {
    /// Its number among the columns of one cell, or among the others.
    pub offset: u32,
    pub kind: ValueType,
    /// As its [`Place`](super::Place) says.
    pub is_plain: bool,
    is_own: bool,
    pub width: u8,
    /// The high half of its reader's `key_bit`.
    whole_key: u32,
}

impl Column {
    #[inline(always)]
    pub(crate) fn key_bit(self) -> Mask {
        Mask::from(self.whole_key) << u32::BITS
    }
}

/// A column for each key, after one for each far word of the bits.
#[derive(Debug, Default)]
pub(crate) struct Columns {
    pub by_key: KeyTable<Column>,
    /// That of `self`.
    pub own_position: Option<Column>,
    pub far_words: u32,
    /// How many columns have one cell, and how many have more.
    pub singles: u32,
    pub triples: u32,
}

impl Columns {
    /// The key's column, if the key [is the agent's own](super::Place::is_own) and that is quickly found.
    #[inline(always)]
    pub(crate) fn own(&self, key: KeyId) -> Option<Column> {
        self.by_key.glance(key).filter(|column| column.is_own)
    }

    pub(crate) fn new(
        layout: &Layout,
        readers: &KeyWatches,
        written: &[KeyId],
        far_words: u32,
        fast_paths: bool,
    ) -> Self {
        let read = readers.iter().map(|(key, _)| key);
        let mut keys: Vec<_> = read.chain(written.iter().chain(&layout.universal).copied()).collect();
        keys.retain(|key| layout.place(*key).is_in_agents_row());
        keys.sort_unstable();
        keys.dedup();
        let (mut singles, mut triples) = (far_words, 0);
        let columns = keys.into_iter().map(|key| {
            let place = layout.place(key);
            let (kind, is_own) = (place.kind, place.is_own() && fast_paths);
            let count = if cell::width(kind) == 1 { &mut singles } else { &mut triples };
            let offset = std::mem::replace(count, *count + 1);
            let whole_key = readers.get(key).map_or(0, |reader| (reader.key_bit >> u32::BITS) as u32);
            (
                key,
                Column {
                    offset,
                    whole_key,
                    kind,
                    is_plain: place.is_plain,
                    is_own,
                    width: cell::width(kind) as u8,
                },
            )
        });
        let by_key = KeyTable::new(columns.collect());
        Self {
            own_position: layout.own_position.and_then(|key| by_key.get(key)),
            by_key,
            far_words,
            singles,
            triples,
        }
    }
}
