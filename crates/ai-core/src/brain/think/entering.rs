//! Phase 3's two moves: entering an op, and choosing what comes next in a composite.

use super::{DEBUG, Flow, Parked, Thinker};
use crate::brain::kinds::{dispatch, enter_if_common};
use crate::brain::program::{Cursor, Mode, Op, OpIndex};

impl Thinker<'_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn enter(&mut self, index: OpIndex) -> Flow<Cursor> {
        if DEBUG && self.frame.is_watched {
            return self.enter_past_traps(index);
        }
        let links = &self.program.op(index).links;
        let Ok(next) = self.begin(links.lands) else { return self.park_below(index) };
        self.nodes_entered += links.nodes_entered;
        Ok(next)
    }

    /// The ops that were skipped are entered all the same, as they are when traps make it go one op at a time.
    #[cold]
    fn park_below(&mut self, index: OpIndex) -> Flow<Cursor> {
        let links = &self.program.op(index).links;
        if links.lands == index {
            return Err(Parked);
        }
        self.nodes_entered += links.nodes_entered - self.program.op(links.lands).links.nodes_entered;
        Ok(Mode::Entering.at(links.lands))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn begin(&mut self, index: OpIndex) -> Flow<Cursor> {
        let op = self.program.op(index);
        if let Some(next) = enter_if_common(self, op) { next } else { self.begin_any(op) }
    }

    #[inline(never)]
    fn begin_any(&mut self, op: &Op) -> Flow<Cursor> {
        if let Some(held) = op.links.held {
            self.set_quietly(held, false);
        }
        dispatch!(&op.kind, kind => kind.enter(self, op))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn choose(&mut self, cursor: Cursor) -> Flow<Cursor> {
        let op = self.program.op(cursor.op);
        dispatch!(&op.kind, kind => kind.choose(self, op, cursor.detail))
    }

    /// An edit can put a running node inside decorators and composites that were never entered. This gives them the
    /// state that they would have if they had been entered just now.
    pub(crate) fn enter_new_ancestors(&mut self) {
        let (program, mut active) = (self.program, vec![false; self.program.ops.len()]);
        for cursor in self.cursors() {
            let is_outside = matches!(cursor.mode, Mode::Entering | Mode::Ended | Mode::Released);
            let ancestors = program.outwards(cursor.op).skip(is_outside.into());
            ancestors.for_each(|op| active[op.index as usize] = true);
        }
        program.ops.iter().for_each(|op| dispatch!(&op.kind, kind => kind.after_edit(self, op, &active)));
    }
}
