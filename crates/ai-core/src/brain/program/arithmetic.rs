//! Tests of arithmetic over an agent's own keys, such as `health + morale < threat`, kept as bits.
//!
//! Each has two: its answer, and above that one which says that the answer is *stale*. A write works out again only
//! the answers that the agent is watching. The others wait for its next think.

use super::{Layout, Mask, Place, RowRef};
use crate::expr::{Expr, Scope};
use crate::value::{KeyId, Value, ValueType, cell};

#[derive(Debug, Default)]
pub(crate) struct ArithmeticTests {
    /// Each comparison, with the bit of its answer.
    tests: Vec<(Expr, u32)>,
    /// All the bits that say that an answer is stale. A change to a key counts as those of the tests that read it.
    pub stale: u32,
}

impl ArithmeticTests {
    /// Whether a side of a comparison can be part of one.
    pub(crate) fn can_have(side: &Expr, layout: &Layout) -> bool {
        let is_own_number = |place: Place| place.is_own() && cell::width(place.kind) == 1;
        !side.has(&|part| match part {
            Expr::Key(key) => !is_own_number(layout.place(*key)),
            Expr::Constant(_)
            | Expr::Arithmetic(..)
            | Expr::Remainder(..)
            | Expr::Negate(_)
            | Expr::Abs(_) => false,
            _ => true,
        })
    }

    pub(crate) fn bit_of(&self, comparison: &Expr) -> Option<u32> {
        self.tests.iter().find(|(known, _)| known == comparison).map(|(_, bit)| *bit)
    }

    /// It takes `bit` and the next.
    pub(crate) fn add(&mut self, comparison: &Expr, bit: u32) {
        self.tests.push((comparison.clone(), bit));
        self.stale |= bit << 1;
    }

    /// The stale bits of the tests that read the key.
    pub(crate) fn stale_after(&self, key: KeyId) -> u32 {
        let reading = self.tests.iter().filter(|(test, _)| test.has(&|part| *part == Expr::Key(key)));
        reading.fold(0, |stale, (_, bit)| stale | bit << 1)
    }

    /// With a think interval each wake sets when the agent may next think, and any change to what it tests is one.
    #[inline(always)]
    pub(crate) fn paced(&self, watch: Mask, has_think_interval: bool) -> Mask {
        let stale = Mask::from(self.stale);
        if has_think_interval {
            watch | watch << 1 & stale
        } else if watch == Mask::MAX {
            watch
        } else {
            watch & !stale
        }
    }
}

impl RowRef<'_> {
    /// Works out again the answers whose stale bits are in `wanted`. Returns those that changed.
    #[inline(never)]
    pub(crate) fn renew_arithmetic(self, bits: &mut u32, wanted: u32) -> Mask {
        let before = *bits;
        for (test, bit) in self.program.arithmetic.tests.iter().filter(|(_, bit)| wanted & bit << 1 != 0) {
            *bits = *bits & !(bit * 3) | (bit * u32::from(test.truth(&self)));
        }
        Mask::from((before ^ *bits) & !self.program.arithmetic.stale)
    }
}

/// It has only the keys for which the agent's brain has columns.
impl Scope for RowRef<'_> {
    fn value(&self, key: KeyId) -> Value {
        self.program.columns.by_key.get(key).map_or(Value::Unset, |it| self.value_at(it))
    }

    #[inline(always)]
    fn number(&self, key: KeyId) -> f64 {
        match self.program.columns.by_key.glance(key).filter(|column| column.kind == ValueType::Float) {
            Some(column) => f64::from(cell::decode_float(self.plain(column))),
            None => self.value(key).to_number(),
        }
    }

    fn units_per_metre(&self) -> f32 {
        1.0
    }
}
