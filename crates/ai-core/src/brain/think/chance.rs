//! An agent's random stream, and the times and choices that are drawn from it.

use super::Thinker;
use crate::model::Seconds;
use crate::value::{Micros, draw, micros};

impl Thinker<'_> {
    /// From 0 up to but not including 1.
    pub(crate) fn random(&mut self) -> f64 {
        let Some(slot) = self.program.random_stream else { return 0.0 };
        let mut stream = self.get(slot);
        let number = draw(&mut stream);
        self.set(slot, stream);
        self.rigged_draw().unwrap_or(number)
    }

    /// Where the stream stands, for a move that may have to take back its draws.
    pub(crate) fn stream(&self) -> u64 {
        self.program.random_stream.map_or(0, |slot| self.get(slot))
    }

    pub(crate) fn rewind_stream(&mut self, stream: u64) {
        self.program.random_stream.into_iter().for_each(|slot| self.set_quietly(slot, stream));
    }

    /// The least and the most that the time can be. NaN if unset.
    pub(crate) fn bounds(&self, seconds: &Seconds) -> [f64; 2] {
        let board = self.blackboard();
        match seconds {
            Seconds::Exactly(formula) => [formula.expr.number(&board); 2],
            Seconds::Between(bounds) => [0, 1].map(|end| bounds[end].expr.number(&board)),
        }
    }

    pub(crate) fn draw_between(&mut self, [low, high]: [f64; 2]) -> f64 {
        if low == high { low } else { low + (high - low) * self.random() }
    }

    /// Unset counts as zero.
    pub(crate) fn duration(&mut self, seconds: &Seconds) -> Micros {
        micros(self.draw_between(self.bounds(seconds)))
    }
}

/// The item on which `point` falls when the weights are laid end to end; the first if it falls on none.
pub(crate) fn pick_by_weight<T: Copy>(items: impl Iterator<Item = (T, f64)>, mut point: f64) -> Option<T> {
    let mut first = None;
    for (item, weight) in items {
        if point < weight {
            return Some(item);
        }
        point -= weight;
        first = first.or(Some(item));
    }
    first
}
