//! Where one brain's agents keep the keys that it uses.

use super::{KeyTable, Layout};
use crate::value::{KeyId, KeyScope, ValueType, cell};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Column {
    /// How many of an agent's cells come before it.
    pub offset: u32,
    pub kind: ValueType,
    /// As its [`Place`](super::Place) says.
    pub is_plain: bool,
    /// Only the agent's own row ever holds it, and reading it asks for nothing.
    pub is_own: bool,
    pub width: u8,
}

/// An agent's cells: the far words of its bits, and then a column for each key.
#[derive(Debug, Default)]
pub(crate) struct Columns {
    pub by_key: KeyTable<Column>,
    pub far_words: u32,
    /// Cells for each agent.
    pub width: u32,
}

impl Columns {
    /// `used` may have repeats, and keys that no agent's row holds.
    pub(crate) fn new(layout: &Layout, used: impl Iterator<Item = KeyId>, far_words: u32) -> Self {
        let mut keys: Vec<_> = used.chain(layout.universal.iter().copied()).collect();
        keys.retain(|key| layout.place(*key).is_in_agents_row());
        keys.sort_unstable();
        keys.dedup();
        let mut width = far_words;
        let columns = keys.into_iter().map(|key| {
            let (place, offset) = (layout.place(key), width);
            let (kind, is_own) = (place.kind, place.row == KeyScope::Agent && place.asked.is_none());
            width += cell::width(kind) as u32;
            (key, Column { offset, kind, is_plain: place.is_plain, is_own, width: cell::width(kind) as u8 })
        });
        Self { by_key: KeyTable::new(columns.collect()), far_words, width }
    }
}
