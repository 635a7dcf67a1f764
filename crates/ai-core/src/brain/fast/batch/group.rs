//! Lays out the inputs of some agents that are in the same set, and hands back their decisions.

use multiversion::multiversion;

use super::consideration_input;
use crate::brain::kinds::UtilityOp;
use crate::brain::program::{Mode, NO_OP, Op, OpIndex, TILE};
use crate::brain::think::{AgentRange, Blackboard, Frame};
use crate::expr::Expr;
use crate::utility::{BATCH, Column, Sheet};
use crate::value::cell::{self, Cell};
use crate::value::{BrainId, Micros, ValueType, lowest_bits, ones, pack};

/// The agents of a batch that are in one set of one brain. They take its sheet's lanes in order.
#[derive(Debug)]
pub(crate) struct BatchGroup {
    pub brain: BrainId,
    pub set: OpIndex,
    /// A bit for each one's place in the batch.
    pub members: u64,
    /// For each input that is just a `float` key of the agent's own: its number, and its cell.
    plain: Vec<(usize, usize)>,
    /// The numbers of the other inputs.
    pub computed: Vec<usize>,
    /// It has none of those and decides in every tick, so an agent can join with no further test.
    admits_all: bool,
    /// By lane, whether the decision is all there is to the agent's think.
    only_decides: [bool; BATCH],
    pub sheet: Box<Sheet>,
}

impl BatchGroup {
    pub(crate) fn new() -> Self {
        let (members, plain, computed, admits_all, sheet) = Default::default();
        let (brain, set, only_decides) = (BrainId(0), NO_OP, [false; BATCH]);
        Self { brain, set, members, plain, computed, admits_all, only_decides, sheet }
    }

    pub(crate) fn serve(&mut self, frame: &Frame, brain: BrainId, index: OpIndex, set: &UtilityOp) {
        (self.brain, self.set) = (brain, index);
        self.plain.clear();
        self.computed.clear();
        let columns = &frame.library.program(brain).columns.by_key;
        for (input, expr) in set.scorer.inputs().iter().enumerate() {
            let column = if let Expr::Key(key) = expr { columns.get(*key) } else { None };
            match column.filter(|column| column.is_plain && column.kind == ValueType::Float) {
                Some(column) => self.plain.push((input, column.offset as usize)),
                None => self.computed.push(input),
            }
        }
        self.admits_all = self.computed.is_empty() && set.every == 0;
        set.scorer.prepare(&mut self.sheet);
    }

    /// Takes in the admitted agent at `first`, and the like ones that follow it. Returns how many that was.
    #[inline(always)]
    pub(crate) fn join(&mut self, frame: &Frame, slots: &[u32], first: usize, range: &AgentRange) -> usize {
        let (ops, slots) = (&frame.library.program(self.brain).ops, &slots[first..]);
        let count =
            self.take_lanes(ops, if self.admits_all { slots } else { &slots[..1] }, range, frame.time);
        self.members |= lowest_bits(count) << first;
        self.sheet.count += count;
        count
    }

    #[inline(never)]
    fn take_lanes(&mut self, ops: &[Op], slots: &[u32], range: &AgentRange, time: Micros) -> usize {
        let (agents, wake_states, first) =
            (&*range.agents, &range.wake_states[..range.agents.len()], self.sheet.count);
        let lanes = self.sheet.running[first..].iter_mut().zip(&mut self.only_decides[first..]);
        for (taken, (slot, (running, only_decides))) in slots.iter().zip(lanes).enumerate() {
            let agent = &agents[range.index(*slot)];
            let op = ops
                .get(agent.cursor.op as usize)
                .filter(|_| wake_states[range.index(*slot)].brain == self.brain);
            let Some(links) = op.map(|op| &op.links).filter(|links| links.scored_by == self.set) else {
                return taken;
            };
            *running = links.scored_option;
            *only_decides =
                links.only_decides && agent.cursor.mode == Mode::Running && agent.runs_normally(time);
        }
        slots.len()
    }

    /// An unset cell decodes as NaN.
    pub(crate) fn gather_inputs(&mut self, slots: &[u32], range: &AgentRange, simd: bool) {
        let tile_of = |member: usize| &range.tiles[range.index(slots[member]) / TILE].cells[..];
        if self.sheet.count == TILE && slots[0] as usize / TILE == slots[TILE - 1] as usize / TILE {
            let (tile, inputs) = (tile_of(0), &mut self.sheet.inputs);
            return if simd {
                decode_tile_quickly(tile, &self.plain, inputs)
            } else {
                decode_tile(tile, &self.plain, inputs)
            };
        }
        let (mut rows, mut cells) = ([&[][..]; BATCH], [cell::UNSET; BATCH]);
        for (row, member) in rows.iter_mut().zip(ones(self.members)) {
            *row = tile_of(member).get(slots[member] as usize % TILE..).unwrap_or_default();
        }
        for (input, offset) in &self.plain {
            cells
                .iter_mut()
                .zip(&rows[..self.sheet.count])
                .for_each(|(cell, row)| *cell = row[offset * TILE]);
            decode(&cells[..self.sheet.count.next_multiple_of(8)], &mut self.sheet.inputs[*input]);
        }
    }

    #[inline(never)]
    pub(crate) fn compute_inputs(&mut self, frame: &Frame, set: &UtilityOp, slot: u32, range: &AgentRange) {
        let program = frame.library.program(self.brain);
        let board = Blackboard {
            layout: &frame.library.layout,
            program,
            row: range.row(slot, program),
            // No input that is scored ahead reads the time.
            now: 0,
            block: range.block(slot),
            rare: range.agents[range.index(slot)].rare.as_deref(),
            shared: frame.shared,
            group: frame.shared.group_of(&range.agents[range.index(slot)]),
            thinker: None,
            asked: None,
        };
        for number in &self.computed {
            self.sheet.inputs[*number][self.sheet.count % BATCH] =
                consideration_input(&set.scorer.inputs()[*number], &board);
        }
    }

    /// Gives each member its best option, and returns a bit for each that carries on.
    pub(crate) fn hand_out(&self, best_options: &mut [u32; BATCH]) -> u64 {
        let Sheet { running, best, count, .. } = &*self.sheet;
        let carries_on = |lane: usize| self.only_decides[lane] & (best[lane] == running[lane]);
        if self.members == lowest_bits(*count) {
            best_options[..*count].copy_from_slice(&best[..*count]);
            return pack(&std::array::from_fn(carries_on)) & self.members;
        }
        let mut carry_on = 0;
        for (lane, member) in (0..BATCH).zip(ones(self.members)) {
            best_options[member] = best[lane];
            carry_on |= u64::from(carries_on(lane)) << member;
        }
        carry_on
    }
}

#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw", "x86_64+avx2"))]
fn decode_tile_quickly(tile: &[Cell], plain: &[(usize, usize)], inputs: &mut [Column]) {
    decode_tile(tile, plain, inputs);
}

#[inline(always)]
fn decode_tile(tile: &[Cell], plain: &[(usize, usize)], inputs: &mut [Column]) {
    for (input, offset) in plain {
        decode(&tile[offset * TILE..][..TILE], &mut inputs[*input]);
    }
}

#[inline(always)]
fn decode(cells: &[Cell], inputs: &mut Column) {
    inputs.iter_mut().zip(cells).for_each(|(input, cell)| *input = cell::decode_float(*cell));
}
