//! Where an agent stands in its brain.

use super::format::{self, Position, Stage};
use super::nodes::{Fate, NodeMatch};
use super::{SaveError, SaveResult, require, values};
use crate::brain::{Cursor, Layer, Mode, OpIndex, Program, Rests, Strand, StrandIndex, StrandPart};
use crate::value::NodeId;

const IMPOSSIBLE: &str = "an agent stands where none can";

/// The op for that layer of the node, or if it has none, the next one inwards.
pub(super) fn op_at(program: &Program, node: NodeId, wanted: Layer) -> Option<OpIndex> {
    let (outer, core) = program.ops_of(node)?;
    let around = program.op(outer).parent;
    let first = if program.op(around).node == node { around } else { outer };
    (first..=core).find(|index| program.op(*index).layer >= wanted)
}

/// The op of the child that a cursor which is choosing has in mind.
pub(super) fn chosen_child(program: &Program, cursor: Cursor) -> Option<OpIndex> {
    let ordinal = match (cursor.mode, program.shape(cursor.op).rests) {
        (Mode::Choosing, Rests::ChoosingFrom) => cursor.detail,
        (Mode::Choosing, Rests::ChoosingOne) => cursor.detail.checked_sub(1)?,
        _ => return None,
    };
    program.children(cursor.op).nth(ordinal as usize)
}

impl Position {
    pub(super) fn of(program: &Program, cursor: Cursor, block: &[u8]) -> Self {
        let (op, success) = (program.op(cursor.op), cursor.succeeded());
        let stage = match (cursor.mode, program.shape(cursor.op).rests) {
            (Mode::Running, _) => {
                let arguments = program.sent_arguments(cursor.op).map(|sent| sent.get(block).into());
                Stage::Running { ticket: cursor.detail, arguments: arguments.collect() }
            }
            (Mode::Reported, _) => Stage::Reported { success },
            (Mode::Waiting, Rests::Waiting(Some(until))) => Stage::Waiting { until: until.get(block) },
            (Mode::Waiting, _) => Stage::Waiting { until: 0 },
            (Mode::Choosing, _) => {
                Stage::Choosing { child: chosen_child(program, cursor).map(|child| program.op(child).node.0) }
            }
            (Mode::Yielded, _) => Stage::Yielded,
            (Mode::Forked, _) => Stage::Forked { main_result: success.then_some(cursor.detail == 2) },
            (Mode::Ended, _) => Stage::Ended { success },
            (Mode::Released | Mode::Done, _) => Stage::Released { success },
            (Mode::Idle | Mode::Entering, _) => Stage::Entering,
        };
        // A decorator that an edit adds goes around a node that is yet to be entered, or is already over.
        let is_outside = matches!(stage, Stage::Entering | Stage::Ended { .. })
            && program.ops_of(op.node).is_some_and(|(outer, _)| outer == cursor.op);
        let layer = if is_outside { Layer::Whole } else { program.op(cursor.op).layer };
        Self { node: op.node.0, layer, stage }
    }
}

impl NodeMatch<'_> {
    /// Puts the branches' cursors in the block, and returns the root's.
    pub(super) fn restore_cursors(&self, saved: &format::Brain, block: &mut [u8]) -> SaveResult<Cursor> {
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
    fn branch_cursor(&self, strand: StrandIndex, cursors: &[Cursor]) -> SaveResult<Cursor> {
        let (own, &Strand { top, part, .. }) = (cursors[strand as usize], self.program.strand(strand));
        let head = self.program.op(top);
        let above = cursors[self.program.op(head.parent).strand as usize];
        let is_forked = (above.mode, above.op) == (Mode::Forked, head.parent);
        require(is_forked || own.mode == Mode::Idle, IMPOSSIBLE)?;
        let is_wanted =
            is_forked && above.detail == 0 && (part == StrandPart::Main || !self.is_old[head.node.index()]);
        Ok(if is_wanted && own.mode == Mode::Idle { Mode::Entering.at(top) } else { own })
    }

    fn op(&self, saved: u32, layer: Layer) -> SaveResult<OpIndex> {
        let op = self.node(saved)?.and_then(|node| op_at(self.program, node, layer));
        op.ok_or(SaveError::Damaged(IMPOSSIBLE))
    }

    fn cursor(&self, position: &Position, block: &mut [u8]) -> SaveResult<Cursor> {
        let index = self.op(position.node, position.layer)?;
        let layer = self.program.op(index).layer;
        let place = |child: &Option<u32>| child.map_or(Ok(None), |child| self.ordinal(index, child));
        Ok(match (&position.stage, self.program.shape(index).rests) {
            (Stage::Entering, _) => Mode::Entering.at(index),
            // The loop that it stood at is gone.
            (Stage::Choosing { .. } | Stage::Yielded, _) if layer != position.layer => {
                Mode::Entering.at(index)
            }
            (Stage::Running { ticket, arguments }, Rests::Acting) => {
                let values =
                    self.arguments(position.node, arguments)?.ok_or(SaveError::Damaged(IMPOSSIBLE))?;
                self.program
                    .sent_arguments(index)
                    .zip(values)
                    .for_each(|(sent, value)| sent.set(block, value));
                Mode::Running.with(index, *ticket)
            }
            (Stage::Reported { success }, Rests::Acting) => Mode::Reported.with(index, *success),
            (Stage::Waiting { until }, Rests::Waiting(Some(slot))) => {
                slot.set(block, values::time(*until)?);
                Mode::Waiting.at(index)
            }
            (Stage::Waiting { .. }, Rests::Waiting(None)) => Mode::Waiting.at(index),
            (Stage::Choosing { child }, Rests::ChoosingFrom) => {
                Mode::Choosing.with(index, place(child)?.unwrap_or(0))
            }
            (Stage::Choosing { child }, Rests::ChoosingOne) => {
                Mode::Choosing.with(index, place(child)?.map_or(0, |option| option + 1))
            }
            (Stage::Choosing { .. }, Rests::Choosing | Rests::Looping) => Mode::Choosing.at(index),
            (Stage::Yielded, Rests::Looping) => Mode::Yielded.at(index),
            (Stage::Forked { main_result }, Rests::Forked) => {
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
}
