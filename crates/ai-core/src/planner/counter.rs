//! Variables that some action adds to, whose values a search must therefore track.

use std::ops::Range;

use super::bits;
use super::number::{Interval, Rank, Scale, UNSET};
use crate::model::Change;

/// All that one action does to one counter.
#[derive(Clone, Debug)]
pub(super) enum Shift {
    Assign(Rank),
    /// Each amount is added, and the sum rounded, in turn.
    Add(Vec<f64>),
}

impl Shift {
    /// Makes it the sum of `changes`, in the memory that it has.
    pub fn fill(&mut self, changes: impl Iterator<Item = Change>, scale: Scale) {
        let mut amounts = if let Self::Add(amounts) = self { std::mem::take(amounts) } else { Vec::new() };
        amounts.clear();
        *self = changes.fold(Self::Add(amounts), |shift, change| match (shift, change) {
            (_, Change::Assign(value)) => Self::Assign(scale.rank(value)),
            (Self::Assign(rank), Change::Add(amount)) => Self::Assign(scale.add(rank, amount)),
            (Self::Add(mut amounts), Change::Add(amount)) => {
                amounts.push(amount);
                Self::Add(amounts)
            }
        });
    }

    /// As `clone_from`, in the memory that it has.
    fn copy_from(&mut self, other: &Self) {
        match (self, other) {
            (Self::Add(own), Self::Add(amounts)) => own.clone_from(amounts),
            (own, _) => *own = other.clone(),
        }
    }

    #[inline(always)]
    pub fn apply(&self, scale: Scale, rank: Rank) -> Rank {
        match self {
            Self::Assign(rank) => *rank,
            Self::Add(amounts) => amounts.iter().fold(rank, |rank, &amount| scale.add(rank, amount)),
        }
    }

    /// Bounds on what the shift makes of the values in `interval`.
    pub fn after(&self, scale: Scale, interval: Interval) -> Interval {
        let from = interval.intersect(scale.values());
        match (self.apply(scale, from.low), self.apply(scale, from.high)) {
            _ if from.is_empty() => Interval::EMPTY,
            // A `float` that overflows becomes unset.
            (UNSET, _) | (_, UNSET) => Interval::ALL,
            (low, high) => Interval { low, high },
        }
    }

    /// The values that the shift takes into `interval`, which must not hold unset.
    pub fn before(&self, scale: Scale, interval: Interval) -> Interval {
        match self {
            Self::Assign(rank) if interval.contains(*rank) => Interval::ALL,
            Self::Assign(_) => Interval::EMPTY,
            Self::Add(amounts) => {
                amounts.iter().rfold(interval, |interval, &amount| interval.before_adding(scale, amount))
            }
        }
    }

    /// Whether the shift may raise a value, and whether it may lower one.
    pub fn directions(&self) -> (bool, bool) {
        match self {
            Self::Assign(_) => (true, true),
            Self::Add(amounts) => {
                (amounts.iter().any(|&amount| amount > 0.0), amounts.iter().any(|&amount| amount < 0.0))
            }
        }
    }
}

/// An action that changes a counter.
#[derive(Clone, Debug)]
pub(super) struct Changer {
    pub action: usize,
    pub shift: Shift,
    /// The values that its needs allow.
    pub guard: Interval,
    /// How low and how high the action can take the counter. A side that it never moves towards is as in `EMPTY`.
    pub reach: Interval,
}

#[derive(Clone, Debug)]
pub(super) struct Counter {
    pub variable: usize,
    pub scale: Scale,
    pub facts: Range<usize>,
    /// In the order of their actions.
    pub changers: Vec<Changer>,
    /// The actions that may raise it.
    pub raisers: Vec<u64>,
    /// The actions that may lower it.
    pub lowerers: Vec<u64>,
}

impl Counter {
    pub fn set_changer(&mut self, action: usize, shift: &Shift, guard: Interval) {
        let (raises, lowers) = shift.directions();
        bits::set(&mut self.raisers, action, raises);
        bits::set(&mut self.lowerers, action, lowers);
        let after = shift.after(self.scale, guard);
        let reach = Interval {
            low: if lowers || after == Interval::ALL { after.low } else { Interval::EMPTY.low },
            high: if raises { after.high } else { Interval::EMPTY.high },
        };
        match self.changers.binary_search_by_key(&action, |changer| changer.action) {
            Ok(index) => {
                let changer = &mut self.changers[index];
                changer.shift.copy_from(shift);
                (changer.guard, changer.reach) = (guard, reach);
            }
            Err(index) => self.changers.insert(index, Changer { action, shift: shift.clone(), guard, reach }),
        }
    }

    /// Bounds on every value that the counter can come to, from those in `start`, by these actions.
    pub fn bounds(&self, start: Interval, actions: &[u64]) -> Interval {
        let usable = self.changers.iter().filter(|changer| bits::contains(actions, changer.action));
        usable.fold(start, |bounds, changer| bounds.hull(changer.reach))
    }
}
