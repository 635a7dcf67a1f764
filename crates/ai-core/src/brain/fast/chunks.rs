//! Takes a long list of candidates a chunk at a time.

use std::ops::Range;

use crate::brain::compile::Compiler;
use crate::brain::think::Thinker;
use crate::expr::{CHUNK, Expr, FlatExprs, Lanes};
use crate::model::{Whereabouts, moved};
use crate::value::{Candidate, VariableId};

/// Fewer candidates than this are sooner taken one by one.
pub(crate) const LEAST_FOR_CHUNKS: usize = 5;

impl Compiler<'_> {
    /// `None` unless the variable ranges over a list, and none of the expressions can ask the host for anything.
    pub(crate) fn flatten<'e>(
        &self,
        exprs: impl Iterator<Item = &'e Expr> + Clone,
        variable: Option<VariableId>,
    ) -> Option<Box<FlatExprs>> {
        let mut asks = false;
        let mut note = |key| asks |= self.layout.place(key).asked.is_some();
        exprs.clone().for_each(|expr| expr.for_each_key(&mut note));
        let variable = variable.filter(|id| self.program.variables[id.index()].list().is_some())?;
        (self.fast_paths && !asks).then(|| Box::new(FlatExprs::new(exprs, variable)))
    }
}

impl Thinker<'_> {
    /// Hands `take` each chunk of the candidates in those places: its first place, its candidates, and the value of each
    /// expression for them, with `self` at `position`.
    #[inline(always)]
    pub(crate) fn for_each_chunk(
        &mut self,
        flat: &FlatExprs,
        places: Range<usize>,
        position: Option<Whereabouts>,
        mut take: impl FnMut(&Self, usize, &[Candidate], &[Lanes]),
    ) {
        let Some(list) = self.program.variables[flat.variable.index()].list() else { return };
        let (mut workspace, simd) = (std::mem::take(&mut self.out.scratch.flat), self.frame.simd);
        let own_position = self.frame.library.model.own_position;
        match position {
            None => flat.prepare(&self.blackboard(), &mut workspace),
            Some(position) => {
                flat.prepare(&moved(&self.blackboard(), position, own_position), &mut workspace)
            }
        }
        let mut candidates = self.blackboard().candidates(list);
        for first in places.clone().step_by(CHUNK) {
            let end = places.end.min(first + CHUNK);
            if !flat.singles.is_empty() {
                self.evaluate_singles(flat, first..end, position, &mut workspace.singles);
                candidates = self.blackboard().candidates(list);
            }
            take(
                self,
                first,
                &candidates[first..end],
                flat.evaluate(&candidates[first..], &mut workspace, simd),
            );
        }
        self.out.scratch.flat = workspace;
    }

    #[inline(never)]
    fn evaluate_singles(
        &mut self,
        flat: &FlatExprs,
        places: Range<usize>,
        position: Option<Whereabouts>,
        values: &mut [Lanes],
    ) {
        for (lane, place) in places.enumerate() {
            let bound = self.nth_candidate(Some(flat.variable), place as u32).flatten();
            self.supposing(Some(flat.variable), bound, |thinker| {
                for (expr, values) in flat.singles.iter().zip(&mut *values) {
                    values[lane] = thinker.number_from(position, expr);
                }
            });
        }
    }
}
