//! Gives out the bits by which a brain watches its keys, as its expressions are met.

use std::collections::BTreeMap;
use std::ops::BitOr;
use std::sync::Arc;

use indexmap::IndexMap;

use crate::brain::program::{
    ArithmeticTests, FarTest, KeyTest, KeyWatch, KeyWatches, Layout, Mask, NO_OP, OpIndex, WideTest,
};
use crate::expr::{Arithmetic, Comparison, Expr, NEVER_CHANGED, Question};
use crate::model::{FactTest, Subject};
use crate::value::cell::{self, Cell};
use crate::value::{KeyId, KeyScope, SlotId, ValueType};

/// A write of a key makes all its tests again, so any more are left to the expressions that want them.
const MOST_FAR_TESTS_OF_A_KEY: usize = 32;
/// Neighbours share a bit of a mask, since a cursor tends to watch all of them or none.
const FAR_TESTS_FOR_A_WATCH: u32 = 8;

pub(crate) struct WatchPlan<'a> {
    layout: &'a Layout,
    readers: BTreeMap<KeyId, KeyWatch>,
    arithmetic: ArithmeticTests,
    bits: u32,
    /// That of the latest far test.
    far_watch: Mask,
    whole_keys: u32,
    pub cooldown_bit: Mask,
    /// The op whose expressions are being met, once ops are linked.
    pub reader: Option<OpIndex>,
    pub trigger_reads: Vec<(KeyId, OpIndex)>,
    pub question_reads: Vec<(Arc<Question>, OpIndex)>,
    /// The first op that reads a question, so far.
    pub first_to_ask: OpIndex,
    pub slot_bits: BTreeMap<SlotId, Mask>,
    pub own_holder_bit: Mask,
    pub reads_own_entity: bool,
    pub compares_distances: bool,
    /// Each key of a `since` and what that is compared with, if anything; and the bit for the time at which that matters.
    pub alarms: IndexMap<(KeyId, Option<Expr>), Mask>,
}

impl<'a> WatchPlan<'a> {
    pub(crate) fn new(layout: &'a Layout) -> Self {
        Self {
            layout,
            readers: BTreeMap::new(),
            arithmetic: ArithmeticTests::default(),
            bits: 0,
            far_watch: 0,
            whole_keys: 0,
            cooldown_bit: 0,
            reader: None,
            trigger_reads: Vec::new(),
            question_reads: Vec::new(),
            first_to_ask: NO_OP,
            slot_bits: BTreeMap::new(),
            own_holder_bit: 0,
            reads_own_entity: false,
            compares_distances: false,
            alarms: IndexMap::new(),
        }
    }

    pub(crate) fn keys(&self) -> Vec<KeyId> {
        self.readers.keys().copied().collect()
    }

    pub(crate) fn far_words(&self) -> u32 {
        self.bits.saturating_sub(1) / u32::BITS
    }

    /// The bits that stand for nothing but slots, and keys that a think reads as it finds them.
    pub(crate) fn narrowable(&self) -> Mask {
        let (mut read, mut others) = (0, self.cooldown_bit | self.own_holder_bit);
        for (key, reader) in &self.readers {
            *if self.layout.place(*key).asked.is_some() { &mut others } else { &mut read } |= reader.key_bit;
            others = reader.far.iter().fold(others, |others, far| others | far.watch);
        }
        self.slot_bits.values().fold(read, BitOr::bitor) & !self.alarms.values().fold(others, BitOr::bitor)
    }

    pub(crate) fn finish(mut self) -> (KeyWatches, ArithmeticTests) {
        for (key, reader) in &mut self.readers {
            let stale = self.arithmetic.stale_after(*key);
            (reader.key_bit, reader.has_more) =
                (reader.key_bit | Mask::from(stale), reader.has_more || stale != 0);
        }
        (KeyWatches::new(self.readers, self.bits.min(u32::BITS)), self.arithmetic)
    }

    fn note_read(&mut self, key: KeyId) {
        let reader = self.reader.filter(|_| self.layout.place(key).kind == ValueType::Trigger);
        self.trigger_reads.extend(reader.map(|op| (key, op)));
    }

    /// Any change to the key.
    pub(crate) fn key(&mut self, key: KeyId) -> Mask {
        self.note_read(key);
        whole_bit(&mut self.readers.entry(key).or_default().key_bit, &mut self.whole_keys)
    }

    /// Any change to `self`, if something has read that so far.
    pub(crate) fn own_position(&self) -> Mask {
        self.layout.own_position.and_then(|key| self.readers.get(&key)).map_or(0, |reader| reader.key_bit)
    }

    /// The start of any cooldown, which can close a gate that is being looked at from elsewhere.
    pub(crate) fn cooldowns(&mut self) -> Mask {
        whole_bit(&mut self.cooldown_bit, &mut self.whole_keys)
    }

    /// Any change among the slot's holders.
    pub(crate) fn slot(&mut self, slot: SlotId) -> Mask {
        whole_bit(self.slot_bits.entry(slot).or_default(), &mut self.whole_keys)
    }

    /// The passing of time, as `since` that key shows it: always, or only as that passes `threshold`.
    fn alarm(&mut self, key: KeyId, threshold: Option<&Expr>) -> Mask {
        let change = whole_bit(&mut self.readers.entry(key).or_default().key_bit, &mut self.whole_keys);
        change | whole_bit(self.alarms.entry((key, threshold.cloned())).or_default(), &mut self.whole_keys)
    }

    /// One side of a comparison with `other`.
    fn side(&mut self, own: &Expr, other: &Expr) -> Mask {
        // The agent must be able to read a threshold as its think ends.
        let is_fleeting = |expr: &Expr| match expr {
            Expr::Key(key) => self.layout.place(*key).kind == ValueType::Trigger,
            _ => matches!(
                expr,
                Expr::Since(_) | Expr::Item { .. } | Expr::Spot(_) | Expr::Let(_) | Expr::Question(_)
            ),
        };
        match own {
            Expr::Since(key) if !other.has(&is_fleeting) => self.alarm(*key, Some(other)),
            _ => self.value(own),
        }
    }

    /// What can change the expression's value.
    pub(crate) fn value(&mut self, expr: &Expr) -> Mask {
        match expr {
            Expr::Key(key) | Expr::Count(key) | Expr::Item { list: key, .. } => self.key(*key),
            Expr::Belief(..)
            | Expr::Not(_)
            | Expr::All(_)
            | Expr::Any(_)
            | Expr::IsSet(_)
            | Expr::Compare(..) => self.truth(expr),
            Expr::Question(question) => {
                self.question_reads.extend(self.reader.map(|op| (question.clone(), op)));
                self.first_to_ask = self.first_to_ask.min(self.reader.unwrap_or(NO_OP));
                self.key(question.key) | self.operands(expr, Self::value)
            }
            Expr::Holder(_, of) if **of == Expr::OwnEntity => {
                self.value(of) | whole_bit(&mut self.own_holder_bit, &mut self.whole_keys)
            }
            Expr::Since(key) => self.alarm(*key, None),
            Expr::Holder(slot, of) => self.slot(*slot) | self.value(of),
            Expr::OwnEntity => {
                self.reads_own_entity = true;
                0
            }
            _ => self.operands(expr, Self::value),
        }
    }

    /// What can change whether it is true.
    pub(crate) fn truth(&mut self, expr: &Expr) -> Mask {
        match expr {
            Expr::Belief(..) | Expr::Not(_) | Expr::All(_) | Expr::Any(_) => self.operands(expr, Self::truth),
            _ => match (self.quick(expr), expr) {
                (Some(test), _) => test.watch,
                (None, Expr::IsSet(_)) => self.operands(expr, Self::value),
                (None, Expr::Compare(_, pair)) => {
                    self.compares_distances |= matches!(pair[0], Expr::Distance(_));
                    self.side(&pair[0], &pair[1]) | self.side(&pair[1], &pair[0])
                }
                (None, _) => self.value(expr),
            },
        }
    }

    /// What can change whether it is set.
    pub(crate) fn presence(&mut self, expr: &Expr) -> Mask {
        match expr {
            Expr::Key(key) => self.subject_presence(*key),
            Expr::Since(key) => {
                // It is always set, but its key must be followed.
                self.alarm(*key, None);
                0
            }
            _ if self.magnitude(expr) > f64::from(f32::MAX) => self.value(expr),
            Expr::Arithmetic(..) | Expr::Negate(_) | Expr::Abs(_) | Expr::Distance(_) => {
                self.operands(expr, Self::presence)
            }
            _ => self.value(expr),
        }
    }

    /// How far from zero a number can be. Infinite if it can be unset by an overflow or a division by zero.
    fn magnitude(&self, expr: &Expr) -> f64 {
        let most = match expr {
            Expr::Constant(number) => number.abs(),
            Expr::Key(key) if self.layout.place(*key).kind == ValueType::Int => i32::MAX.into(),
            Expr::Count(_) => i32::MAX.into(),
            Expr::Since(_) => NEVER_CHANGED.into(),
            Expr::Remainder(..) => f64::INFINITY,
            Expr::Negate(inner) | Expr::Abs(inner) => self.magnitude(inner),
            Expr::Arithmetic(operation, _, pair) => {
                let [left, right] = pair.each_ref().map(|operand| self.magnitude(operand));
                match (operation, &pair[1]) {
                    (Arithmetic::Add | Arithmetic::Subtract, _) => left + right,
                    (Arithmetic::Multiply, _) => left * right,
                    (Arithmetic::Divide, Expr::Constant(_)) => left / right,
                    (Arithmetic::Divide, _) => f64::INFINITY,
                    (Arithmetic::Min | Arithmetic::Max, _) => left.max(right),
                }
            }
            _ => f32::MAX.into(),
        };
        if (most as f32).is_finite() { f64::from(most as f32) } else { f64::INFINITY }
    }

    /// What can change one of a planner's variables. `belief` gives a belief's body.
    pub(crate) fn subject<'e>(&mut self, subject: Subject, belief: impl Fn(usize) -> &'e Expr) -> Mask {
        match subject {
            Subject::Key(key) => self.key(key),
            Subject::IsSet(key) => self.subject_presence(key),
            Subject::Belief(id) => self.truth(belief(id.index())),
        }
    }

    fn subject_presence(&mut self, key: KeyId) -> Mask {
        self.is_set(key).map_or_else(|| self.key(key), |test| test.watch)
    }

    fn operands(&mut self, expr: &Expr, mask_of: fn(&mut Self, &Expr) -> Mask) -> Mask {
        expr.operands().iter().fold(0, |mask, operand| mask | mask_of(self, operand))
    }

    /// The condition as one test of the bits, if it is a conjunction of them or the negation of one.
    pub(crate) fn quick(&mut self, expr: &Expr) -> Option<WideTest> {
        let always = WideTest::default();
        match expr {
            Expr::Constant(_) => None,
            Expr::Belief(_, body) => self.quick(body),
            Expr::Not(inner) => Some(self.quick(inner)?.not()),
            Expr::All(terms) => terms.iter().try_fold(always, |all, term| all.and(self.quick(term)?)),
            Expr::Any(terms) => terms
                .iter()
                .try_fold(always, |none, term| none.and(self.quick(term)?.not()))
                .map(WideTest::not),
            Expr::Key(key)
                if matches!(self.layout.place(*key).kind, ValueType::Bool | ValueType::Trigger) =>
            {
                self.key_test(*key, cell::TRUE, cell::TRUE)
            }
            Expr::IsSet(inner) => match **inner {
                Expr::Key(key) => self.is_set(key),
                _ => None,
            },
            Expr::Compare(comparison, pair) => match **pair {
                [Expr::Key(key), Expr::Constant(literal)] => self.comparison(key, *comparison, literal),
                [Expr::Constant(literal), Expr::Key(key)] => {
                    self.comparison(key, comparison.mirrored(), literal)
                }
                _ => self.arithmetic_test(expr),
            },
            _ => None,
        }
    }

    fn arithmetic_test(&mut self, comparison: &Expr) -> Option<WideTest> {
        let mut bit = self.arithmetic.bit_of(comparison);
        let can_be_added = self.bits + 2 <= u32::BITS
            && comparison.operands().iter().all(|side| ArithmeticTests::can_have(side, self.layout));
        if bit.is_none() && can_be_added {
            self.arithmetic.add(comparison, *bit.insert(1 << self.bits));
            self.bits += 2;
            comparison.for_each_key(&mut |key| _ = self.readers.entry(key).or_default());
        }
        bit.map(|bit| WideTest::is_set(0, bit, bit.into()))
    }

    fn is_set(&mut self, key: KeyId) -> Option<WideTest> {
        self.key_test(key, cell::UNSET + 1, Cell::MAX)
    }

    fn comparison(&mut self, key: KeyId, comparison: Comparison, literal: f64) -> Option<WideTest> {
        let kind = self.layout.place(key).kind;
        let [lowest, highest] = cell::bounds(kind).filter(|_| !literal.is_nan())?;
        let first_that_is = |comparison| {
            let test = FactTest::Compare(comparison, literal);
            first_cell(lowest, highest, |cell| test.holds(cell::decode(kind, &[cell]).to_number()))
        };
        let (at, above) = (first_that_is(Comparison::GreaterOrEqual), first_that_is(Comparison::Greater));
        let (from, until) = match comparison {
            Comparison::Less => (lowest.into(), at),
            Comparison::LessOrEqual => (lowest.into(), above),
            Comparison::Equal | Comparison::NotEqual => (at, above),
            Comparison::GreaterOrEqual => (at, u64::from(highest) + 1),
            Comparison::Greater => (above, u64::from(highest) + 1),
        };
        let within = (from < until).then(|| self.key_test(key, from as Cell, (until - 1) as Cell))??;
        if comparison == Comparison::NotEqual { self.is_set(key)?.and(within.not()) } else { Some(within) }
    }

    fn key_test(&mut self, key: KeyId, low: Cell, high: Cell) -> Option<WideTest> {
        let place = self.layout.place(key);
        if place.row != KeyScope::Agent || place.asked.is_some() || place.kind == ValueType::List {
            return None;
        }
        self.note_read(key);
        let (reader, span) = (self.readers.entry(key).or_default(), high - low);
        let is_it = |known: &KeyTest| known.bit != 0 && (known.low, known.span) == (low, span);
        if let Some(known) = std::iter::once(&reader.first).chain(&reader.more).find(|known| is_it(known)) {
            return Some(WideTest::is_set(0, known.bit, known.bit.into()));
        }
        if let Some(known) = reader.far.iter().find(|known| is_it(&known.test)) {
            return Some(WideTest::is_set(known.word, known.test.bit, known.watch));
        }
        let (word, test) = (self.bits / u32::BITS, KeyTest { low, span, bit: 1 << (self.bits % u32::BITS) });
        let mut watch = Mask::from(test.bit);
        if word > 0 {
            // What looks at a trigger is told by a mask that must be its own.
            if place.kind == ValueType::Trigger || reader.far.len() == MOST_FAR_TESTS_OF_A_KEY {
                return None;
            }
            if self.bits.is_multiple_of(FAR_TESTS_FOR_A_WATCH) {
                self.far_watch = 0;
            }
            watch = whole_bit(&mut self.far_watch, &mut self.whole_keys);
            reader.far.push(FarTest { test, word, watch });
        } else if reader.first.bit == 0 {
            reader.first = test;
        } else {
            reader.more.push(test);
        }
        reader.has_more = !(reader.more.is_empty() && reader.far.is_empty());
        self.bits += 1;
        Some(WideTest::is_set(word, test.bit, watch))
    }
}

/// Gives `bit` the next of the high half, unless it has one. `given` counts them.
fn whole_bit(bit: &mut Mask, given: &mut u32) -> Mask {
    if *bit == 0 {
        *bit = 1 << (32 + *given % 32);
        *given += 1;
    }
    *bit
}

/// The first cell from which `holds` stays true, or one past `highest`.
fn first_cell(lowest: Cell, highest: Cell, holds: impl Fn(Cell) -> bool) -> u64 {
    let (mut low, mut high) = (u64::from(lowest), u64::from(highest) + 1);
    while low < high {
        let middle = low.midpoint(high);
        if holds(middle as Cell) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    low
}
