//! Gives out the bits by which a brain watches its keys, as its expressions are met.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexMap;

use crate::brain::program::{BitsTest, KeyTest, KeyWatch, KeyWatches, Layout, Mask, NO_OP, OpIndex};
use crate::expr::{Arithmetic, Comparison, Expr, NEVER_CHANGED, Question};
use crate::model::{FactTest, Subject};
use crate::value::cell::{self, Cell};
use crate::value::{KeyId, KeyScope, SlotId, ValueType};

const MAX_KEY_TESTS: usize = 32;
/// Without a bound, the tables of all brains would grow with the product of brains and keys.
const PLACES_PER_READER: usize = 256;

pub(crate) struct WatchPlan<'a> {
    layout: &'a Layout,
    readers: BTreeMap<KeyId, KeyWatch>,
    bits: usize,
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
    /// Each key of a `since` and what that is compared with, if anything; and the bit for the time at which that matters.
    pub alarms: IndexMap<(KeyId, Option<Expr>), Mask>,
}

impl<'a> WatchPlan<'a> {
    pub(crate) fn new(layout: &'a Layout) -> Self {
        Self {
            layout,
            readers: BTreeMap::new(),
            bits: 0,
            whole_keys: 0,
            cooldown_bit: 0,
            reader: None,
            trigger_reads: Vec::new(),
            question_reads: Vec::new(),
            first_to_ask: NO_OP,
            slot_bits: BTreeMap::new(),
            own_holder_bit: 0,
            reads_own_entity: false,
            alarms: IndexMap::new(),
        }
    }

    pub(crate) fn keys(&self) -> Vec<KeyId> {
        self.readers.keys().copied().collect()
    }

    pub(crate) fn finish(self) -> KeyWatches {
        let whole = self.readers.last_key_value().map_or(0, |(key, _)| key.index() + 1);
        let mut places = vec![0; whole.min(PLACES_PER_READER * self.readers.len())];
        for (place, key) in (1..).zip(self.readers.keys()) {
            if let Some(entry) = places.get_mut(key.index()) {
                *entry = place;
            }
        }
        let (stops_short, bit_count) = (places.len() < whole, self.bits as u32);
        KeyWatches { places, stops_short, readers: self.readers.into_iter().collect(), bit_count }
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
                (Some(test), _) => Mask::from(test.mask),
                (None, Expr::IsSet(_)) => self.operands(expr, Self::value),
                (None, Expr::Compare(_, pair)) => {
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
        self.is_set(key).map_or_else(|| self.key(key), |test| Mask::from(test.mask))
    }

    fn operands(&mut self, expr: &Expr, mask_of: fn(&mut Self, &Expr) -> Mask) -> Mask {
        expr.operands().iter().fold(0, |mask, operand| mask | mask_of(self, operand))
    }

    /// The condition as one test of the bits, if it is a conjunction of them or the negation of one.
    pub(crate) fn quick(&mut self, expr: &Expr) -> Option<BitsTest> {
        let always = BitsTest::default();
        match expr {
            Expr::Constant(_) => None,
            Expr::Belief(_, body) => self.quick(body),
            Expr::Not(inner) => Some(self.quick(inner)?.not()),
            Expr::All(terms) => terms.iter().try_fold(always, |all, term| all.and(self.quick(term)?)),
            Expr::Any(terms) => terms
                .iter()
                .try_fold(always, |none, term| none.and(self.quick(term)?.not()))
                .map(BitsTest::not),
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
                _ => None,
            },
            _ => None,
        }
    }

    fn is_set(&mut self, key: KeyId) -> Option<BitsTest> {
        self.key_test(key, cell::UNSET + 1, Cell::MAX)
    }

    fn comparison(&mut self, key: KeyId, comparison: Comparison, literal: f64) -> Option<BitsTest> {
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

    fn key_test(&mut self, key: KeyId, low: Cell, high: Cell) -> Option<BitsTest> {
        let place = self.layout.place(key);
        if place.row != KeyScope::Agent || place.asked.is_some() || place.kind == ValueType::List {
            return None;
        }
        self.note_read(key);
        let (reader, span) = (self.readers.entry(key).or_default(), high - low);
        let mut known = std::iter::once(&reader.first).chain(&reader.more);
        let bit =
            match known.find(|key_test| key_test.bit != 0 && (key_test.low, key_test.span) == (low, span)) {
                Some(key_test) => key_test.bit,
                None if self.bits == MAX_KEY_TESTS => return None,
                None => {
                    let key_test = KeyTest { low, span, bit: 1 << self.bits };
                    self.bits += 1;
                    if reader.first.bit == 0 {
                        reader.first = key_test;
                    } else {
                        reader.more.push(key_test);
                    }
                    key_test.bit
                }
            };
        Some(BitsTest { mask: bit, wanted: bit, negated: false })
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
