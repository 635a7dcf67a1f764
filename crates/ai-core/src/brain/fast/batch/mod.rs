//! Scores the sets of many agents at once, before any of them thinks.
//!
//! This only saves time: a think that finds no scores, or has since written a key, works out the same ones itself.

mod group;

use self::group::BatchGroup;
use crate::brain::kinds::UtilityOp;
use crate::brain::program::{Layout, Mode, OpIndex, Program};
use crate::brain::think::{AgentRange, Flags, Frame};
use crate::expr::{Expr, Scope};
use crate::utility::{BATCH, NO_LEADER, Sheet, as_input};
use crate::value::{BrainId, KeyScope, ValueType, lowest_bits};

/// One agent's scores for one set.
#[derive(Clone, Copy)]
pub(crate) struct Scored<'a> {
    pub set: OpIndex,
    sheet: &'a Sheet,
    lane: usize,
}

impl Scored<'_> {
    #[inline(always)]
    pub(crate) fn score(&self, option: u32) -> f32 {
        self.sheet.scores[option as usize][self.lane % BATCH]
    }

    /// The option that should run if none is running, provided that it is ready.
    #[inline(always)]
    pub(crate) fn leader(&self) -> Option<u32> {
        Some(self.sheet.leaders[self.lane % BATCH]).filter(|leader| *leader != NO_LEADER)
    }

    /// The same while `running` is, if it already was when the agent was scored.
    #[inline(always)]
    pub(crate) fn best_with(&self, running: u32) -> Option<u32> {
        let lane = self.lane % BATCH;
        Some(self.sheet.best[lane]).filter(|best| *best != NO_LEADER && self.sheet.running[lane] == running)
    }
}

/// Whether the op is a set, and scoring it ahead must give what scoring it during the think would.
pub(crate) fn can_score_ahead(program: &Program, layout: &Layout, index: OpIndex) -> bool {
    let inputs = program.set_at(index).map_or(&[][..], |set| set.scorer.inputs());
    let mut pending: Vec<&Expr> = inputs.iter().collect();
    while let Some(expr) = pending.pop() {
        pending.extend(expr.operands());
        let is_steady = match *expr {
            Expr::Item { .. }
            | Expr::Let(_)
            | Expr::Spot(_)
            | Expr::Question(_)
            | Expr::Holder(..)
            | Expr::OwnEntity
            | Expr::Since(_) => false,
            Expr::Key(key) => {
                let place = layout.place(key);
                let may_change = program.writes_shared && place.row != KeyScope::Agent;
                place.asked.is_none() && place.kind != ValueType::Trigger && !may_change
            }
            _ => true,
        };
        if !is_steady {
            return false;
        }
    }
    !inputs.is_empty()
}

/// A consideration's input: finite, or NaN for unset.
pub(crate) fn consideration_input(expr: &Expr, scope: &impl Scope) -> f32 {
    as_input(expr.number(scope))
}

#[derive(Debug)]
pub(crate) struct Batch {
    /// Those beyond `in_use` are kept for their buffers.
    groups: Vec<BatchGroup>,
    in_use: usize,
    /// For each agent inside a simple set that decides in every tick, the option that should run provided that it
    /// is ready. Otherwise `NO_LEADER`.
    pub best_options: [u32; BATCH],
    /// A bit for each agent whose think would do nothing but decide to carry on.
    pub carry_on: u64,
    pub scored_so_far: u64,
}

impl Default for Batch {
    fn default() -> Self {
        Self {
            groups: Vec::new(),
            in_use: 0,
            best_options: [NO_LEADER; BATCH],
            carry_on: 0,
            scored_so_far: 0,
        }
    }
}

impl Batch {
    pub(crate) const CAPACITY: usize = BATCH;

    /// Scores those of the agents that are likely to decide. `slots` are in order, and fit a batch.
    pub(crate) fn score(&mut self, frame: &Frame, slots: &[u32], range: &AgentRange) {
        if !frame.library.scores_in_batches {
            return;
        }
        (self.in_use, self.best_options, self.carry_on) = (0, [NO_LEADER; BATCH], 0);
        let mut member = 0;
        while member < slots.len() {
            let place = self.admit(frame, slots[member], range);
            member += place.map_or(1, |place| self.groups[place].join(frame, slots, member, range));
        }
        for group in &mut self.groups[..self.in_use] {
            let Some(set) = frame.library.program(group.brain).set_at(group.set) else { continue };
            self.scored_so_far += u64::from(group.members.count_ones());
            group.gather_inputs(slots, range, frame.simd);
            set.scorer.score_batch(&mut group.sheet, frame.simd);
            if set.is_simple && set.every == 0 {
                self.carry_on |= group.hand_out(&mut self.best_options);
            }
        }
    }

    /// Finds the agent's group if it is likely to decide, and works out the inputs that are not plain keys.
    #[inline(always)]
    fn admit(&mut self, frame: &Frame, slot: u32, range: &AgentRange) -> Option<usize> {
        let (agent, brain) = (&range.agents[range.index(slot)], range.wake_states[range.index(slot)].brain);
        let program = frame.library.program(brain);
        let index = program.op(agent.cursor.op).links.scored_by;
        let set = program.set_at(index)?;
        is_likely_to_decide(frame, slot, range, program, set).then(|| {
            let known = self.groups[..self.in_use]
                .iter()
                .position(|group| (group.brain, group.set) == (brain, index));
            let place = known.unwrap_or_else(|| self.open_group(frame, brain, index, set));
            if !self.groups[place].computed.is_empty() {
                self.groups[place].compute_inputs(frame, set, slot, range);
            }
            place
        })
    }

    /// Takes the group that last served the set if there is one, or else any that is spare.
    fn open_group(&mut self, frame: &Frame, brain: BrainId, index: OpIndex, set: &UtilityOp) -> usize {
        let (place, spare) = (self.in_use, &mut self.groups[self.in_use..]);
        if let Some(known) = spare.iter().position(|group| (group.brain, group.set) == (brain, index)) {
            if known > 0 {
                spare.swap(0, known);
            }
        } else if let Some(group) = spare.first_mut() {
            group.serve(frame, brain, index, set);
        } else {
            self.groups.push(BatchGroup::new());
            self.groups[place].serve(frame, brain, index, set);
        }
        (self.groups[place].members, self.groups[place].sheet.count) = (0, 0);
        self.in_use += 1;
        place
    }

    /// The scores of the agent in that place.
    #[inline(always)]
    pub(crate) fn scored(&self, member: usize) -> Option<Scored<'_>> {
        let group = self.groups[..self.in_use].iter().find(|group| group.members >> member & 1 == 1)?;
        let lane = (group.members & lowest_bits(member)).count_ones() as usize % BATCH;
        Some(Scored { set: group.set, sheet: &group.sheet, lane })
    }
}

#[inline(always)]
fn is_likely_to_decide(
    frame: &Frame,
    slot: u32,
    range: &AgentRange,
    program: &Program,
    set: &UtilityOp,
) -> bool {
    let agent = &range.agents[range.index(slot)];
    let is_between_leaves = || match agent.cursor.mode {
        Mode::Running | Mode::Waiting => false,
        Mode::Forked => {
            program.cursors(agent.cursor, range.block(slot)).any(|cursor| cursor.mode == Mode::Reported)
        }
        _ => true,
    };
    let is_due = || {
        let previous = frame.previous_time.saturating_sub(agent.lag());
        agent.now(frame.time) >= set.next_decision(range.block(slot), previous)
    };
    !agent.flags.intersects(Flags::FROZEN) && (set.every == 0 || is_between_leaves() || is_due())
}
