//! Every value that a fact can read as one ordered `i32`, so that a fact is a range.

use crate::expr::Comparison;
use crate::model::FactTest;
use crate::value::{Value, ValueType};

/// A value's place among those of its type. Neighbouring `f32`s have neighbouring ranks.
pub(super) type Rank = i32;

/// Below every value.
pub(super) const UNSET: Rank = i32::MIN;

/// How values map to ranks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scale {
    /// An `int`, an enum or a `bool`.
    Whole,
    Float,
}

impl Scale {
    pub fn of(kind: ValueType) -> Self {
        if kind == ValueType::Float { Self::Float } else { Self::Whole }
    }

    /// The rank of the greatest value. That of the least is its negative.
    pub fn top(self) -> Rank {
        match self {
            Self::Whole => i32::MAX,
            Self::Float => f32::MAX.to_bits() as Rank,
        }
    }

    /// Every rank but unset.
    pub fn values(self) -> Interval {
        Interval { low: -self.top(), high: self.top() }
    }

    /// The rank of what a key would hold if `number` were written to it.
    #[inline]
    pub fn rank(self, number: f64) -> Rank {
        let kind = if self == Self::Float { ValueType::Float } else { ValueType::Int };
        match Value::from_number(number, kind) {
            Value::Int(whole) => whole,
            Value::Float(float) if float < 0.0 => -((-float).to_bits() as Rank),
            Value::Float(float) => float.to_bits() as Rank,
            _ => UNSET,
        }
    }

    #[inline]
    pub fn number(self, rank: Rank) -> f64 {
        match self {
            _ if rank == UNSET => f64::NAN,
            Self::Whole => f64::from(rank),
            Self::Float if rank < 0 => -f64::from(f32::from_bits(rank.unsigned_abs())),
            Self::Float => f64::from(f32::from_bits(rank.unsigned_abs())),
        }
    }

    /// `+=`, with the key's own rounding and saturation.
    #[inline]
    pub fn add(self, rank: Rank, amount: f64) -> Rank {
        match self {
            Self::Whole if rank != UNSET => rank.saturating_add(amount as Rank).max(-Rank::MAX),
            _ => self.rank(self.number(rank) + amount),
        }
    }

    /// The first rank whose value passes a test that all greater values pass too; `top + 1` if none does.
    /// It is quickest where `guess` is close.
    pub fn first(self, guess: f64, passes: impl Fn(f64) -> bool) -> i64 {
        let top = i64::from(self.top());
        let passes = |rank: i64| rank > top || rank >= -top && passes(self.number(rank as Rank));
        let mut high = i64::from(self.rank(guess)).clamp(-top, top);
        let (mut low, mut stride) = (high - 1, 1);
        while !passes(high) {
            (low, high, stride) = (high, high + stride, stride * 2);
        }
        while passes(low) {
            (low, high, stride) = (low - stride, low, stride * 2);
        }
        while high - low > 1 {
            let middle = low.midpoint(high);
            *(if passes(middle) { &mut high } else { &mut low }) = middle;
        }
        high
    }
}

/// The ranks from `low` to `high`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Interval {
    pub low: Rank,
    pub high: Rank,
}

impl Interval {
    /// Every value, and unset too.
    pub const ALL: Self = Self { low: UNSET, high: Rank::MAX };
    pub const EMPTY: Self = Self { low: Rank::MAX, high: UNSET };

    fn between(low: i64, high: i64) -> Self {
        if low > high { Self::EMPTY } else { Self { low: low as Rank, high: high as Rank } }
    }

    #[inline(always)]
    pub fn contains(self, rank: Rank) -> bool {
        (self.low <= rank) & (rank <= self.high)
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    #[inline]
    pub fn intersect(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.min(other.high) }
    }

    /// The least interval that holds both.
    pub fn hull(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// The values that adding `amount` takes into this interval, which must not hold unset. They are an
    /// interval too, because rounding and saturation keep order.
    pub fn before_adding(self, scale: Scale, amount: f64) -> Self {
        if self.is_empty() {
            return self;
        }
        if scale == Scale::Whole {
            let (top, amount) = (i64::from(i32::MAX), i64::from(scale.rank(amount)));
            let low = if self.low == -i32::MAX { -top } else { i64::from(self.low) - amount };
            let high = if self.high == i32::MAX { top } else { i64::from(self.high) - amount };
            return Self::between(low.max(-top), high.min(top));
        }
        let sum = |number: f64| f64::from((number + amount) as f32);
        let (low, high) = (scale.number(self.low), scale.number(self.high));
        Self::between(
            scale.first(low - amount, |number| sum(number) >= low),
            scale.first(high - amount, |number| sum(number) > high) - 1,
        )
    }
}

/// The ranks for which a fact holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Accepted {
    pub interval: Interval,
    /// The hole that `!=` leaves in the interval.
    pub except: Option<Rank>,
}

impl Accepted {
    pub const NOTHING: Self = Self { interval: Interval::EMPTY, except: None };

    pub fn new(test: FactTest, scale: Scale) -> Self {
        let (comparison, literal) = match test {
            FactTest::Is(true) => {
                return Self { interval: Interval { low: 1, high: Rank::MAX }, except: None };
            }
            FactTest::Is(false) => return Self { interval: Interval { low: UNSET, high: 0 }, except: None },
            FactTest::Compare(_, literal) if literal.is_nan() => return Self::NOTHING,
            FactTest::Compare(comparison, literal) => (comparison, literal),
        };
        let top = i64::from(scale.top());
        let at_least = scale.first(literal, |number| number >= literal);
        let above = scale.first(literal, |number| number > literal);
        let (low, high) = match comparison {
            Comparison::Equal => (at_least, above - 1),
            Comparison::NotEqual => (-top, top),
            Comparison::Less => (-top, at_least - 1),
            Comparison::LessOrEqual => (-top, above - 1),
            Comparison::Greater => (above, top),
            Comparison::GreaterOrEqual => (at_least, top),
        };
        let except = (comparison == Comparison::NotEqual && at_least < above).then_some(at_least as Rank);
        Self { interval: Interval::between(low, high), except }
    }

    #[inline(always)]
    pub fn holds(self, rank: Rank) -> bool {
        self.interval.contains(rank) & (self.except != Some(rank))
    }

    /// Whether no value is accepted by both.
    pub fn contradicts(self, other: Self) -> bool {
        let shared = self.interval.intersect(other.interval);
        shared.is_empty() || shared.low == shared.high && !(self.holds(shared.low) && other.holds(shared.low))
    }

    /// Whether every value of `interval` is accepted.
    pub fn covers(self, interval: Interval) -> bool {
        interval.intersect(self.interval) == interval
            && !self.except.is_some_and(|hole| interval.contains(hole))
    }

    /// The accepted values above the hole, or below it; all of them if there is none.
    pub fn side(self, above: bool) -> Interval {
        match self.except.map(i64::from) {
            None => self.interval,
            Some(hole) if above => Interval::between(hole + 1, self.interval.high.into()),
            Some(hole) => Interval::between(self.interval.low.into(), hole - 1),
        }
    }

    /// Whether a rise can turn the fact from false to true, and whether a fall can.
    pub fn is_helped_by(self, scale: Scale) -> (bool, bool) {
        let has_hole = self.except.is_some();
        (has_hole || self.interval.low > -scale.top(), has_hole || self.interval.high < scale.top())
    }
}
