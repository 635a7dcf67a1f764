//! Scores the sets of many agents at once, before any of them thinks.
//!
//! This only saves time: a think that finds no scores, or has since written a key, works out the same ones itself.

use super::{Agent, Blackboard, Flags, Frame};
use crate::expr::{Expr, Scope};
use crate::library::{Mode, NO_OP, OpIndex, OpKind, Set};
use crate::utility::{BATCH, Column};
use crate::value::cell::{self, Cell};
use crate::value::{BrainId, ValueType};

/// One agent's scores for one set.
#[derive(Clone, Copy)]
pub(crate) struct Scored<'a> {
    pub set: OpIndex,
    pub leader: u32,
    scores: &'a [Column],
    lane: usize,
}

impl Scored<'_> {
    #[inline(always)]
    pub(super) fn score(&self, option: u32) -> f32 {
        self.scores[option as usize][self.lane % BATCH]
    }
}

/// A consideration's input: finite, or NaN for unset.
pub(crate) fn input(expr: &Expr, scope: &impl Scope) -> f32 {
    expr.value(scope, ValueType::Float).as_float().unwrap_or(f32::NAN)
}

/// The agents of a batch that are in one set of one brain.
#[derive(Debug)]
struct Group {
    brain: BrainId,
    set: OpIndex,
    count: usize,
    /// For each input that is just a `float` key of the agent's own, its cell.
    cells: Vec<Option<u32>>,
    inputs: Vec<Column>,
    scores: Vec<Column>,
    leaders: [u32; BATCH],
}

#[derive(Debug, Default)]
pub(crate) struct Batch {
    /// Those beyond `in_use` are kept for their buffers.
    groups: Vec<Group>,
    in_use: usize,
    /// For each agent added, its group and its lane there.
    members: Vec<Option<(u8, u8)>>,
}

impl Batch {
    pub(crate) const CAPACITY: usize = BATCH;

    pub(crate) fn clear(&mut self) {
        self.in_use = 0;
        self.members.clear();
    }

    /// Reads the agent's inputs, if it is likely to decide. `blocks` are its page's.
    #[inline(always)]
    pub(crate) fn add(&mut self, frame: &Frame<'_>, agent: &Agent, row: &[Cell], blocks: &[u8]) {
        let (program, block) = (frame.library.program(agent.brain), &blocks[agent.block as usize..]);
        let index = program.op(agent.cursor.op).links.scored_by;
        let set = match (index != NO_OP).then(|| &program.op(index).kind) {
            Some(OpKind::Utility(set)) if is_likely_to_decide(frame, agent, set, block) => set,
            _ => return self.members.push(None),
        };
        let known = self.groups[..self.in_use]
            .iter()
            .position(|group| (group.brain, group.set) == (agent.brain, index));
        let place = known.unwrap_or_else(|| self.open_group(frame, agent.brain, index, set));
        let group = &mut self.groups[place];
        let lane = group.count % BATCH;
        let (layout, extra, shared) = (&frame.library.layout, agent.extra.as_deref(), frame.shared);
        for ((column, offset), expr) in group.inputs.iter_mut().zip(&group.cells).zip(set.scorer.inputs()) {
            column[lane] = match offset {
                // An unset cell decodes as NaN.
                Some(offset) => cell::decode_float(row[*offset as usize]),
                None => {
                    let board = Blackboard {
                        layout,
                        program,
                        row,
                        block,
                        extra,
                        shared,
                        own_shared_writes: &[],
                        asked: None,
                    };
                    input(expr, &board)
                }
            };
        }
        group.count += 1;
        self.members.push(Some((place as u8, lane as u8)));
    }

    fn open_group(&mut self, frame: &Frame<'_>, brain: BrainId, index: OpIndex, set: &Set) -> usize {
        if self.in_use == self.groups.len() {
            let (cells, inputs, scores) = (Vec::new(), Vec::new(), Vec::new());
            self.groups.push(Group {
                brain,
                set: index,
                count: 0,
                cells,
                inputs,
                scores,
                leaders: [0; BATCH],
            });
        }
        let group = &mut self.groups[self.in_use];
        (group.brain, group.set, group.count) = (brain, index, 0);
        group.cells.clear();
        group.cells.extend(set.scorer.inputs().iter().map(|expr| {
            let Expr::Key(key) = expr else { return None };
            let place = frame.library.layout.place(*key);
            (place.is_plain && place.kind == ValueType::Float).then_some(place.offset)
        }));
        group.inputs.resize(group.cells.len(), [0.0; BATCH]);
        group.scores.resize(set.options.len(), [0.0; BATCH]);
        self.in_use += 1;
        self.in_use - 1
    }

    pub(crate) fn score(&mut self, frame: &Frame<'_>, simd: bool) {
        for group in &mut self.groups[..self.in_use] {
            if let OpKind::Utility(set) = &frame.library.program(group.brain).op(group.set).kind {
                set.scorer.score_batch(
                    &group.inputs,
                    group.count,
                    &mut group.scores,
                    &mut group.leaders,
                    simd,
                );
            }
        }
    }

    /// The scores of the agent that was added in that place.
    #[inline(always)]
    pub(crate) fn scored(&self, member: usize) -> Option<Scored<'_>> {
        let (group, lane) = (*self.members.get(member)?)?;
        let (group, lane) = (&self.groups[usize::from(group)], usize::from(lane));
        Some(Scored { set: group.set, leader: group.leaders[lane % BATCH], scores: &group.scores, lane })
    }
}

#[inline(always)]
fn is_likely_to_decide(frame: &Frame<'_>, agent: &Agent, set: &Set, block: &[u8]) -> bool {
    let is_between_leaves = !matches!(agent.cursor.mode, Mode::Running | Mode::Waiting | Mode::Forked);
    let is_due = || {
        let previous = frame.previous_time.saturating_sub(agent.lag());
        set.every == 0 || agent.now(frame.time) >= set.next_decision(block, previous)
    };
    !agent.flags.intersects(Flags::FROZEN) && (is_between_leaves || is_due())
}
