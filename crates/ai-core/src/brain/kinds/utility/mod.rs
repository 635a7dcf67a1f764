//! A utility set: runs the option with the best score.

mod asking;
mod deciding;
mod ranking;
mod rating;
mod running;

pub(crate) use ranking::{Choice, Contender, Ranking};

use std::collections::BTreeMap;

use super::*;
use crate::expr::FlatExprs;
use crate::utility::Scorer;
use crate::value::VariableId;

#[derive(Debug)]
pub(crate) struct UtilityOp {
    index: OpIndex,
    pub scorer: Scorer,
    pub options: Box<[SetOption]>,
    pub every: Micros,
    pub retry_after: Micros,
    pub pick: Pick,
    pub no_repeat: Option<NoRepeat>,
    /// `pick: best` with no `for_each`, `no_repeat` or varying weight, so a batch's leader is the first to consider.
    pub is_simple: bool,
    /// Whether anything inside it has a `claim`, and whether anything reads a question.
    pub has_claims: bool,
    pub has_questions: bool,
    /// Whether a long list is put in order only as far as it is looked at.
    pub ranks_lazily: bool,
    /// What the scores of all its options read.
    pub scores_read: Mask,
    pub entered: Slot<Micros>,
    pub decided: Slot<Micros>,
    /// A digest of where the agent then stood, if that can matter and the set has an interval.
    pub decided_from: Option<Slot<u32>>,
    /// The next decision, or zero while nothing has changed since the last.
    pub due: Slot<Micros>,
}

#[derive(Debug)]
pub(crate) struct SetOption {
    pub op: OpIndex,
    pub tier: i32,
    pub hold: bool,
    pub varying_weight: Option<Formula>,
    pub for_each: Option<VariableId>,
    pub considerations: Box<[Consideration]>,
    /// Each consideration's input, and then a weight that varies.
    pub flat: Option<Box<FlatExprs>>,
    /// What the scores of the options that can displace it read.
    pub rivals_read: Mask,
}

impl SetOption {
    fn scored_inputs(&self) -> impl Iterator<Item = &Expr> + Clone {
        let weight = self.varying_weight.iter().map(|weight| &weight.expr);
        self.considerations.iter().map(Consideration::scored_input).chain(weight)
    }
}

pub(super) fn compile(set: &UtilitySet, compiler: &mut Compiler, node: NodeId) -> Box<UtilityOp> {
    let ops = compiler.children(node);
    compile_over(set, &ops, compiler, node)
}

/// Kept apart, since nested nodes recurse through its caller.
#[inline(never)]
fn compile_over(set: &UtilitySet, ops: &[OpIndex], compiler: &mut Compiler, node: NodeId) -> Box<UtilityOp> {
    if set.pick != Pick::Best {
        compiler.needs_random_stream();
    }
    let options = set.options.iter().zip(ops).map(|(option, op)| SetOption {
        op: *op,
        tier: option.tier,
        hold: option.hold,
        varying_weight: option.varying_weight.clone(),
        for_each: option.for_each.as_ref().map(|for_each| compiler.variable(for_each, *op, option.hold)),
        considerations: option.considerations.as_slice().into(),
        flat: None,
        rivals_read: 0,
    });
    Box::new(UtilityOp {
        options: options.collect(),
        index: compiler.core(node).index,
        scorer: Scorer::new(set),
        is_simple: set.pick == Pick::Best
            && set.no_repeat.is_none()
            && set.options.iter().all(|option| option.for_each.is_none() && option.varying_weight.is_none()),
        no_repeat: NoRepeat::compile(set.no_repeat, compiler, node),
        has_claims: false,
        has_questions: false,
        decided_from: None,
        ranks_lazily: compiler.fast_paths,
        scores_read: 0,
        every: set.every,
        retry_after: set.retry_after,
        pick: set.pick,
        entered: compiler.program.slots.moment(node, Purpose::SetEnteredAt),
        decided: compiler.program.slots.moment(node, Purpose::SetDecidedAt),
        due: compiler.program.slots.deadline(node, Purpose::SetDecisionDue),
    })
}

impl Kind for UtilityOp {
    fn shape(&mut self, shaper: &mut Shaper) -> Shape {
        let mut by_tier = BTreeMap::<i32, Mask>::new();
        for option in &mut self.options {
            option.flat = shaper.compiler.flatten(option.scored_inputs(), option.for_each);
            shaper.compiler.watches.reader = Some(option.op);
            let ends = option
                .considerations
                .iter()
                .flat_map(|each| &each.varying_range)
                .flat_map(|range| &range.ends);
            *by_tier.entry(option.tier).or_default() |= shaper.values(
                option
                    .considerations
                    .iter()
                    .map(|each| &each.input)
                    .chain(ends)
                    .chain(&option.varying_weight),
            ) | shaper.candidates(option.for_each);
        }
        // Each tier's entry becomes what the tiers above it read.
        let ahead = by_tier.values_mut().rev().fold(0, |above, own| above | std::mem::replace(own, above));
        self.options
            .iter_mut()
            .for_each(|it| it.rivals_read = if it.hold { by_tier[&it.tier] } else { ahead });
        self.scores_read = ahead;
        let reads = Reads { ahead, entry: 0, active: ahead | shaper.children.ahead, awaited: 0 };
        if self.every > 0 && reads.active & shaper.compiler.watches.own_position() != 0 {
            let node = shaper.compiler.program.op(self.index).node;
            self.decided_from =
                Some(shaper.compiler.program.slots.mark(node, Purpose::SetDecidedAtPosition, Store::Count));
        }
        (self.has_claims, self.has_questions) = (shaper.has_claims(), shaper.has_questions());
        self.is_simple &= !self.has_questions;
        let has_points = self.options.iter().any(|option| shaper.has_points(option.for_each));
        let duties = if self.every > 0 || has_points { Duties::CLEANS_UP } else { Duties::NONE };
        let inside = Inside::new(Acts, ByRank, [Hears; 2], Aborts::InsideChild, duties);
        inside.shape(reads, Ready::Varies, Rests::ChoosingOne)
    }

    #[inline(never)]
    fn look(&self, thinker: &mut Thinker, op: &Op, witness: &mut impl Witness) -> Flow<Option<Outlook>> {
        witness.note(thinker, op.index, Reason::NoChoice);
        if self.has_questions || thinker.notes.contains(Notes::GATHERING) {
            return thinker.look_at_best(self).map(Some);
        }
        thinker.consult(self.scores_read);
        // Options that take a search to look at come last.
        for searches in [false, true] {
            for (ordinal, option) in (0..).zip(&self.options) {
                if thinker.program.op(option.op).links.searches == searches
                    && thinker.can_run(self, ordinal)?
                {
                    return Ok(Some(Outlook::Start));
                }
            }
        }
        Ok(Some(Outlook::Fail))
    }

    fn enter(&self, thinker: &mut Thinker, op: &Op) -> Flow<Cursor> {
        thinker.set_quietly(self.entered, thinker.now);
        Ok(Mode::Choosing.at(op.index))
    }

    #[inline(always)]
    fn choose(&self, thinker: &mut Thinker, op: &Op, detail: u32) -> Flow<Cursor> {
        match detail.checked_sub(1) {
            Some(chosen) => Ok(thinker.launch_option(op.index, self, chosen)),
            None => thinker.decide_afresh(op.index, self),
        }
    }

    #[inline(always)]
    fn abort(&self, thinker: &mut Thinker, op: &Op, child: u32, _: bool) -> Flow<Abort> {
        thinker.reconsider(op.index, self, child)
    }

    fn child_ended(&self, thinker: &mut Thinker, op: &Op, end: ChildEnd) -> Flow<Cursor> {
        if end.success {
            return thinker.option_succeeded(end.guard, self, end.phase);
        }
        thinker.option_failed(op.index, self, end.guard.branch)
    }

    fn clean_up(&self, thinker: &mut Thinker, _: bool) {
        thinker.set_quietly(self.due, 0);
        thinker.unpin_points(self.index);
    }
}

impl Program {
    #[inline(always)]
    pub(crate) fn set_at(&self, op: OpIndex) -> Option<&UtilityOp> {
        if let OpKind::Utility(set) = &self.ops.get(op as usize)?.kind { Some(set) } else { None }
    }
}
