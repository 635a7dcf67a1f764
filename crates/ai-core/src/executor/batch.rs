//! Scores the sets of many agents at once, before any of them thinks.
//!
//! This only saves time: a think that finds no scores, or has since written a key, works out the same ones itself.

use super::{Agent, Blackboard, Flags, Frame};
use crate::expr::{Expr, Scope};
use crate::library::{Mode, OpIndex, OpKind, Set};
use crate::utility::{BATCH, Column, NO_LEADER};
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

    /// Whether the running option holds off the leader, of which there must be one.
    #[inline(always)]
    pub(super) fn keeps(&self, set: &Set, running: u32) -> bool {
        let (option, leader) = (&set.options[running as usize], &set.options[self.leader as usize]);
        let defence = set.defence(option, self.score(running));
        let wins = (option.tier > leader.tier)
            | ((option.tier == leader.tier) & (defence >= self.score(self.leader)));
        (defence >= 0.0) & wins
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
    /// For each input that is just a `float` key of the agent's own: its number, and its cell.
    plain: Vec<(usize, usize)>,
    /// The numbers of the other inputs.
    computed: Vec<usize>,
    /// It has none of those and decides in every tick, so an agent can join with no further test.
    admits_all: bool,
    inputs: Vec<Column>,
    scores: Vec<Column>,
    leaders: [u32; BATCH],
    /// The option that each agent is in, and then the one that it should be in, going by scores alone.
    options: [u32; BATCH],
    row_starts: [usize; BATCH],
    /// Whether the decision is all there is to each agent's think; and then, whether it also changes nothing.
    only_decides: [bool; BATCH],
}

/// An agent's group and its lane there.
type Member = Option<(u8, u8)>;

#[derive(Debug, Default)]
pub(crate) struct Batch {
    /// Those beyond `in_use` are kept for their buffers.
    groups: Vec<Group>,
    in_use: usize,
    members: Vec<Member>,
}

impl Batch {
    pub(crate) const CAPACITY: usize = BATCH;

    pub(crate) fn clear(&mut self) {
        self.in_use = 0;
        self.members.clear();
    }

    /// Adds the agent, to be scored if it is likely to decide. Its row begins at `row_start` among the rows
    /// that `score` will be given, and `blocks` are its page's.
    #[inline(always)]
    pub(crate) fn add(
        &mut self,
        frame: &Frame<'_>,
        agent: &Agent,
        (row_start, row): (usize, &[Cell]),
        blocks: &[u8],
    ) {
        let links = &frame.library.program(agent.brain).op(agent.cursor.op).links;
        let is_its_own = |group: &Group| (group.brain, group.set) == (agent.brain, links.scored_by);
        let known = self.groups[..self.in_use].iter().position(is_its_own);
        let place = known.filter(|place| self.groups[*place].admits_all);
        let Some(place) = place.or_else(|| self.admit(frame, agent, row, blocks, known)) else {
            return self.members.push(None);
        };
        let group = &mut self.groups[place];
        let lane = group.count % BATCH;
        group.row_starts[lane] = row_start;
        group.only_decides[lane] =
            links.only_decides & (agent.cursor.mode == Mode::Running) & agent.is_untroubled(frame.time);
        (group.options[lane], group.count) = (links.scored_option, group.count + 1);
        self.members.push(Some((place as u8, lane as u8)));
    }

    /// Finds the agent's group if it is likely to decide, and works out the inputs that are not plain keys.
    #[inline(never)]
    fn admit(
        &mut self,
        frame: &Frame<'_>,
        agent: &Agent,
        row: &[Cell],
        blocks: &[u8],
        known: Option<usize>,
    ) -> Option<usize> {
        let program = frame.library.program(agent.brain);
        let index = program.op(agent.cursor.op).links.scored_by;
        let OpKind::Utility(set) = &program.ops.get(index as usize)?.kind else { return None };
        is_likely_to_decide(frame, agent, set, blocks).then(|| {
            let place = known.unwrap_or_else(|| self.open_group(frame, agent.brain, index, set));
            self.groups[place].compute_inputs(frame, set, agent, row, blocks);
            place
        })
    }

    fn open_group(&mut self, frame: &Frame<'_>, brain: BrainId, index: OpIndex, set: &Set) -> usize {
        if self.in_use == self.groups.len() {
            let (plain, computed, inputs, scores) = Default::default();
            let (leaders, options) = ([0; BATCH], [0; BATCH]);
            self.groups.push(Group {
                brain,
                set: index,
                count: 0,
                admits_all: false,
                plain,
                computed,
                inputs,
                scores,
                leaders,
                options,
                row_starts: [0; BATCH],
                only_decides: [false; BATCH],
            });
        }
        let group = &mut self.groups[self.in_use];
        (group.brain, group.set, group.count) = (brain, index, 0);
        group.plain.clear();
        group.computed.clear();
        for (input, expr) in set.scorer.inputs().iter().enumerate() {
            let place = if let Expr::Key(key) = expr { Some(frame.library.layout.place(*key)) } else { None };
            match place.filter(|place| place.is_plain && place.kind == ValueType::Float) {
                Some(place) => group.plain.push((input, place.offset as usize)),
                None => group.computed.push(input),
            }
        }
        group.admits_all = group.computed.is_empty() && set.every == 0;
        group.inputs.resize(set.scorer.inputs().len(), [0.0; BATCH]);
        group.scores.resize(set.options.len(), [0.0; BATCH]);
        self.in_use += 1;
        self.in_use - 1
    }

    pub(crate) fn score(&mut self, frame: &Frame<'_>, rows: &[Cell]) {
        for group in &mut self.groups[..self.in_use] {
            group.gather_inputs(rows);
            if let OpKind::Utility(set) = &frame.library.program(group.brain).op(group.set).kind {
                set.scorer.score_batch(
                    &group.inputs,
                    group.count,
                    &mut group.scores,
                    &mut group.leaders,
                    frame.simd,
                );
                group.find_best_options(set);
            }
        }
    }

    #[inline(always)]
    fn member(&self, member: usize) -> Option<(&Group, usize)> {
        let (group, lane) = (*self.members.get(member)?)?;
        Some((&self.groups[usize::from(group)], usize::from(lane) % BATCH))
    }

    /// The scores of the agent that was added in that place.
    #[inline(always)]
    pub(crate) fn scored(&self, member: usize) -> Option<Scored<'_>> {
        let (group, lane) = self.member(member)?;
        Some(Scored { set: group.set, leader: group.leaders[lane], scores: &group.scores, lane })
    }

    /// Whether the agent's think would do nothing but decide to carry on.
    #[inline(always)]
    pub(crate) fn carries_on(&self, member: usize) -> bool {
        self.member(member).is_some_and(|(group, lane)| group.only_decides[lane])
    }

    /// For an agent inside an option of a simple set that decides in every tick: the option that should run,
    /// provided that it is ready.
    #[inline(always)]
    pub(crate) fn best_option(&self, member: usize) -> Option<u32> {
        self.member(member).map(|(group, lane)| group.options[lane]).filter(|option| *option != NO_LEADER)
    }
}

impl Group {
    fn gather_inputs(&mut self, rows: &[Cell]) {
        let mut cells = [cell::UNSET; BATCH];
        for (input, offset) in &self.plain {
            let column = &rows[*offset..];
            for (cell, start) in cells.iter_mut().zip(&self.row_starts[..self.count]) {
                *cell = column[*start];
            }
            // An unset cell decodes as NaN.
            self.inputs[*input]
                .iter_mut()
                .zip(&cells)
                .for_each(|(input, cell)| *input = cell::decode_float(*cell));
        }
    }

    fn compute_inputs(&mut self, frame: &Frame<'_>, set: &Set, agent: &Agent, row: &[Cell], blocks: &[u8]) {
        let board = Blackboard {
            layout: &frame.library.layout,
            program: frame.library.program(agent.brain),
            row,
            block: &blocks[agent.block as usize..],
            extra: agent.extra.as_deref(),
            shared: frame.shared,
            own_shared_writes: &[],
            asked: None,
        };
        for number in &self.computed {
            self.inputs[*number][self.count % BATCH] = input(&set.scorer.inputs()[*number], &board);
        }
    }

    fn find_best_options(&mut self, set: &Set) {
        if !set.is_simple || set.every > 0 {
            self.only_decides.fill(false);
            return self.options.fill(NO_LEADER);
        }
        for (lane, (option, leader)) in self.options.iter_mut().zip(self.leaders).enumerate().take(self.count)
        {
            let scored = Scored { set: self.set, leader, scores: &self.scores, lane };
            let stays =
                leader != NO_LEADER && (*option as usize) < set.options.len() && scored.keeps(set, *option);
            self.only_decides[lane] &= stays;
            *option = std::hint::select_unpredictable(stays, *option, leader);
        }
    }
}

#[inline(always)]
fn is_likely_to_decide(frame: &Frame<'_>, agent: &Agent, set: &Set, blocks: &[u8]) -> bool {
    let is_between_leaves = || !matches!(agent.cursor.mode, Mode::Running | Mode::Waiting | Mode::Forked);
    let is_due = || {
        let previous = frame.previous_time.saturating_sub(agent.lag());
        agent.now(frame.time) >= set.next_decision(&blocks[agent.block as usize..], previous)
    };
    !agent.flags.intersects(Flags::FROZEN) && (set.every == 0 || is_between_leaves() || is_due())
}
