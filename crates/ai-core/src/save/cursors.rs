//! Where an agent stands in its brain.

use super::format::{self, Layer, Position, Stage};
use super::nodes::{Fate, NodeMatch};
use super::{SaveError, marks, require, values};
use crate::brain::{Cursor, Mask, Mode, OpIndex, OpKind, Program, StrandIndex};

const IMPOSSIBLE: &str = "an agent stands where none can";

/// Those of the strands in use, in pre-order.
pub(super) fn cursors(program: &Program, root: Cursor, block: &[u8]) -> impl Iterator<Item = Cursor> {
    program.cursors(root, block).map(|(_, cursor)| cursor).filter(|cursor| cursor.mode != Mode::Idle)
}

/// What an agent that has finished its think watches.
pub(super) fn watch(program: &Program, root: Cursor, block: &[u8]) -> Mask {
    cursors(program, root, block).fold(0, |watch, cursor| watch | program.op(cursor.op).links.watch)
}

/// The op of the child that a choosing priority or set has in planning.
pub(super) fn chosen_child(program: &Program, cursor: Cursor) -> Option<OpIndex> {
    match (cursor.mode, &program.op(cursor.op).kind) {
        (Mode::Choosing, OpKind::Priority(priority)) => {
            priority.children.get(cursor.detail as usize).copied()
        }
        (Mode::Choosing, OpKind::Utility(set)) => {
            Some(set.options[cursor.detail.checked_sub(1)? as usize].op)
        }
        _ => None,
    }
}

impl Position {
    pub(super) fn of(program: &Program, cursor: Cursor, block: &[u8]) -> Self {
        let (op, success) = (program.op(cursor.op), cursor.succeeded());
        let strand = program.strand(op.strand);
        let stage = match (cursor.mode, &op.kind) {
            (Mode::Running, OpKind::Do(leaf)) => {
                let arguments =
                    (0..leaf.arguments.len()).map(|place| strand.sent.at(place).get(block).into());
                Stage::Running { ticket: cursor.detail, arguments: arguments.collect() }
            }
            (Mode::Reported, _) => Stage::Reported { success },
            (Mode::Waiting, OpKind::Wait(_)) => Stage::Waiting { until: strand.wait.get(block) },
            (Mode::Waiting, _) => Stage::Waiting { until: 0 },
            (Mode::Choosing, _) => {
                Stage::Choosing { child: chosen_child(program, cursor).map(|child| program.op(child).node.0) }
            }
            (Mode::Yielded, _) => Stage::Yielded,
            (Mode::Forked, _) => Stage::Forked { main_result: success.then_some(cursor.detail == 2) },
            (Mode::Ended, _) => Stage::Ended { success },
            (Mode::Released | Mode::Done, _) => Stage::Released { success },
            (Mode::Idle | Mode::Entering | Mode::Running, _) => Stage::Entering,
        };
        // A decorator that an edit adds goes around a node that is yet to be entered, or is already over.
        let is_outside = matches!(stage, Stage::Entering | Stage::Ended { .. })
            && marks::ops(program, op.node).is_some_and(|(outer, _)| outer == cursor.op);
        let layer = if is_outside { Layer::Whole } else { marks::layer(program, cursor.op) };
        Self { node: op.node.0, layer, stage }
    }
}

impl NodeMatch<'_> {
    /// Puts the branches' cursors in the block, and returns the root's.
    pub(super) fn restore_cursors(
        &self,
        saved: &format::Brain,
        block: &mut [u8],
    ) -> Result<Cursor, SaveError> {
        let program = self.program;
        let mut cursors = vec![Cursor::default(); program.strands.len()];
        for (position, fate) in saved.positions.iter().zip(self.fates(saved)?) {
            let cursor = match fate {
                Fate::Stays => self.cursor(position, block)?,
                Fate::Reenters(node) => Mode::Entering.at(self.op(node, Layer::Kind)?),
                Fate::Restarts => Mode::Entering.at(0),
                Fate::Vanishes => continue,
            };
            let before = std::mem::replace(&mut cursors[program.op(cursor.op).strand as usize], cursor);
            require(before.mode == Mode::Idle, IMPOSSIBLE)?;
        }
        require(cursors[0].mode != Mode::Idle, IMPOSSIBLE)?;
        for index in 1..program.strands.len() {
            cursors[index] = self.branch_cursor(index as StrandIndex, &cursors)?;
            program.strands[index].cursor.set(block, cursors[index]);
        }
        Ok(cursors[0])
    }

    /// A branch runs only while its `parallel` does, and one that an edit has added joins in.
    fn branch_cursor(&self, strand: StrandIndex, cursors: &[Cursor]) -> Result<Cursor, SaveError> {
        let (own, top) = (cursors[strand as usize], self.program.strand(strand).top);
        let head = self.program.op(top);
        let above = cursors[self.program.op(head.parent).strand as usize];
        let is_forked = (above.mode, above.op) == (Mode::Forked, head.parent);
        require(is_forked || own.mode == Mode::Idle, IMPOSSIBLE)?;
        let is_wanted =
            is_forked && above.detail == 0 && (head.ordinal == 0 || !self.is_old[head.node.index()]);
        Ok(if is_wanted && own.mode == Mode::Idle { Mode::Entering.at(top) } else { own })
    }

    fn op(&self, saved: u32, layer: Layer) -> Result<OpIndex, SaveError> {
        let op = self.node(saved)?.and_then(|node| marks::op_at(self.program, node, layer));
        op.ok_or(SaveError::Damaged(IMPOSSIBLE))
    }

    fn cursor(&self, position: &Position, block: &mut [u8]) -> Result<Cursor, SaveError> {
        let index = self.op(position.node, position.layer)?;
        let (op, layer) = (self.program.op(index), marks::layer(self.program, index));
        let strand = self.program.strand(op.strand);
        Ok(match (&position.stage, &op.kind) {
            (Stage::Entering, _) => Mode::Entering.at(index),
            // The loop that it stood at is gone.
            (Stage::Choosing { .. } | Stage::Yielded, _) if layer != position.layer => {
                Mode::Entering.at(index)
            }
            (Stage::Running { ticket, arguments }, OpKind::Do(_)) => {
                let arguments =
                    self.arguments(position.node, arguments)?.ok_or(SaveError::Damaged(IMPOSSIBLE))?;
                arguments
                    .iter()
                    .enumerate()
                    .for_each(|(place, value)| strand.sent.at(place).set(block, *value));
                Mode::Running.with(index, *ticket)
            }
            (Stage::Reported { success }, OpKind::Do(_)) => Mode::Reported.with(index, *success),
            (Stage::Waiting { until }, OpKind::Wait(_)) => {
                strand.wait.set(block, values::time(*until)?);
                Mode::Waiting.at(index)
            }
            (Stage::Waiting { .. }, OpKind::Until(_)) => Mode::Waiting.at(index),
            (Stage::Choosing { child }, OpKind::Priority(_)) => {
                Mode::Choosing.with(index, self.ordinal(index, *child)?.unwrap_or(0))
            }
            (Stage::Choosing { child }, OpKind::Utility(_)) => {
                Mode::Choosing.with(index, self.ordinal(index, *child)?.map_or(0, |option| option + 1))
            }
            (Stage::Choosing { .. }, OpKind::Loop(_) | OpKind::Goap(_) | OpKind::Random(_)) => {
                Mode::Choosing.at(index)
            }
            (Stage::Yielded, OpKind::Loop(_) | OpKind::Goap(_)) => Mode::Yielded.at(index),
            (Stage::Forked { main_result }, OpKind::Parallel(_)) => {
                Mode::Forked.with(index, main_result.map_or(0, |success| 1 + u32::from(success)))
            }
            (Stage::Ended { success }, _)
                if self.program.exit(index, *success) == Mode::Ended.with(index, *success) =>
            {
                Mode::Ended.with(index, *success)
            }
            (Stage::Ended { success } | Stage::Released { success }, _) if layer != Layer::Restart => {
                Mode::Released.with(index, *success)
            }
            _ => return Err(SaveError::Damaged(IMPOSSIBLE)),
        })
    }

    /// The place of a saved node among the op's children, if it is still one of them.
    fn ordinal(&self, parent: OpIndex, saved: Option<u32>) -> Result<Option<u32>, SaveError> {
        let node = saved.map(|saved| self.node(saved)).transpose()?.flatten();
        let child =
            node.and_then(|node| marks::ops(self.program, node)).map(|(outer, _)| self.program.op(outer));
        Ok(child.filter(|child| child.parent == parent).map(|child| child.ordinal))
    }
}
