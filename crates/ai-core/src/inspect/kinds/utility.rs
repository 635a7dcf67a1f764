//! A utility set's scores, worked out afresh with the arithmetic that decides.

use std::sync::Arc;

use crate::brain::{Blackboard, Choice, Contender, Program, SetOption, UtilityOp, consideration_input};
use crate::expr::{Expr, NEVER_CHANGED};
use crate::inspect::candidates::SeenCandidate;
use crate::inspect::outline::CurveOutline;
use crate::inspect::questions::{Missing, Unserved};
use crate::inspect::reading::{Reading, unless_missing};
use crate::inspect::stand_in::{StandIn, Unknown};
use crate::inspect::view::AgentView;
use crate::model::{Formula, VaryingRange};
use crate::utility::{Scorer, VETOED};
use crate::value::NodeId;

/// Of one `for_each`, only this many candidates are reported: the running one, and then the best.
pub(super) const MOST_CANDIDATES: usize = 8;

/// One option, or one candidate of an option with a `for_each`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct OptionScore {
    /// The option's node.
    pub node: NodeId,
    /// The candidate.
    pub candidate: Option<SeenCandidate>,
    /// The option's.
    pub tier: i32,
    /// Its score without commitment. `None` if a factor or its weight vetoes it, or lacks the answer to a question.
    pub score: Option<f32>,
    /// In the second case, the most that it could score, and why the answer is missing. That is infinite if its weight
    /// is unknown.
    pub at_most: Option<(f32, Missing)>,
    /// For the running option, what a rival of its tier must beat. It is infinite under `hold`.
    pub to_beat: Option<f32>,
    /// One for each consideration, in the order written.
    pub factors: Vec<Factor>,
    /// Its `weight`, if that is an expression.
    pub weight: Option<Weight>,
    /// Whether `no_repeat` keeps it from competing, since another option can run.
    pub is_left_out: bool,
}

/// An option's `weight` that is an expression.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Weight {
    /// Its text and keys.
    pub reading: Reading,
    /// Unless it is unset, or unknown.
    pub value: Option<f32>,
    /// Set if it is unknown for want of an answer.
    pub missing: Option<Missing>,
}

/// A consideration's `range` in which an expression stands.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FactorRange {
    /// Both ends.
    pub reading: Reading,
    /// Their values, unless one is unset or unknown.
    pub ends: Option<[f32; 2]>,
}

/// What one consideration makes of its input.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Factor {
    /// The consideration's.
    pub name: Arc<str>,
    /// Its input's text and keys.
    pub reading: Reading,
    /// The input's value, unless that is unset.
    pub input: Option<f32>,
    /// Whether that is a `since` before any change.
    pub is_never: bool,
    /// Its range, if that varies.
    pub range: Option<FactorRange>,
    /// The input within its range, from 0 to 1.
    pub x: Option<f32>,
    /// Zero is a veto. It is 1 while an answer is missing.
    pub factor: f32,
    /// Set if the input or the range is unknown for want of an answer.
    pub missing: Option<Missing>,
}

/// A choice as it competes, and as it is shown.
pub(super) struct Ranked {
    pub contender: Contender,
    pub option: OptionScore,
    /// What its considerations lack.
    pub unserved: Option<Unserved>,
    /// Its place among its option's candidates.
    pub place: usize,
}

impl AgentView<'_> {
    /// How the utility set at that node would score its options now, best first. Empty for any other node.
    pub fn scores(&self, node: NodeId) -> Vec<OptionScore> {
        let Some((core, set)) =
            self.program.ops_of(node).and_then(|(_, core)| Some((core, self.program.set_at(core)?)))
        else {
            return Vec::new();
        };
        let mut stand_in = self.stand_in();
        stand_in.bind_lets(core, |gate| !self.is_active(self.program.op(gate).node));
        self.rank(&mut stand_in, node, set, MOST_CANDIDATES).into_iter().map(|it| it.option).collect()
    }

    /// Of each `for_each` it takes the `most` best.
    pub(super) fn rank(
        &self,
        stand_in: &mut StandIn,
        node: NodeId,
        set: &UtilityOp,
        most: usize,
    ) -> Vec<Ranked> {
        let running = self.active_child(node).map(|child| self.program.op(child).ordinal);
        let running = running.map(|option| stand_in.thinker().running_choice(set, option));
        let is_running = |choice: Choice| running.is_some_and(|running| running.is(choice));
        let mut ranked = Vec::new();
        for (option, &SetOption { op, tier, for_each, .. }) in (0..).zip(&set.options) {
            let (mut choices, mut place) = (Vec::new(), 0);
            while let Some(bound) = stand_in.thinker().nth_candidate(for_each, place) {
                if !stand_in.thinker().supposing(for_each, bound, |thinker| thinker.is_nowhere(for_each)) {
                    let choice = Choice { option, bound };
                    choices.push((choice, best_case(stand_in, set, choice)));
                }
                place += 1;
            }
            // The running candidate may have left its list.
            let is_listed = choices.iter().any(|(choice, _)| is_running(*choice));
            choices.extend(
                running.filter(|it| it.option == option && !is_listed).map(|it| (it, (VETOED, None))),
            );
            choices.sort_by(|(one, (score, _)), (next, (next_score, _))| {
                is_running(*next).cmp(&is_running(*one)).then(next_score.total_cmp(score))
            });
            for (place, (choice, (score, unserved))) in choices.into_iter().take(most).enumerate() {
                let contender = Contender::new(set, choice, score, is_running(choice));
                let (score, missing) = (score.min(f32::MAX), unserved.as_ref().map(|it| it.missing));
                let weight = self.weight(stand_in, set, choice);
                let most = if weight.as_ref().is_some_and(|it| it.missing.is_some()) {
                    f32::INFINITY
                } else {
                    score
                };
                let option = OptionScore {
                    node: self.program.op(op).node,
                    candidate: stand_in.seen(for_each, choice.bound),
                    tier,
                    score: (score != VETOED && missing.is_none()).then_some(score),
                    at_most: missing.map(|missing| (most, missing)),
                    to_beat: contender.is_running.then_some(contender.score.max(0.0)),
                    factors: self.factors(stand_in, set, choice),
                    weight,
                    is_left_out: false,
                };
                ranked.push(Ranked { contender, option, unserved, place });
            }
        }
        mark_left_out(stand_in, set, running, &mut ranked);
        let standing = |it: &Ranked| (it.contender.score < 0.0, it.option.is_left_out);
        ranked.sort_by(|one, next| {
            standing(one).cmp(&standing(next)).then(one.contender.order(&next.contender))
        });
        ranked
    }

    fn weight(&self, stand_in: &mut StandIn, set: &UtilityOp, choice: Choice) -> Option<Weight> {
        let declared = &set.options[choice.option as usize];
        let weight = declared.varying_weight.as_ref()?;
        stand_in.thinker().supposing(declared.for_each, choice.bound, |thinker| {
            let board = thinker.blackboard();
            let (value, missing) = number(&weight.expr, &board);
            Some(Weight { reading: Reading::of(weight, self.model, &board), value, missing })
        })
    }

    fn range(&self, VaryingRange { ends, .. }: &VaryingRange, board: &Blackboard<'_>) -> FactorRange {
        let text = format!("[{}, {}]", ends[0], ends[1]).into();
        let both = Expr::All(ends.iter().map(|end| end.expr.clone()).collect());
        let [start, end] = ends.each_ref().map(|end| number(&end.expr, board).0);
        FactorRange {
            reading: Reading::of_expr(&text, &both, self.model, board),
            ends: start.zip(end).map(Into::into),
        }
    }

    fn factors(&self, stand_in: &mut StandIn, set: &UtilityOp, choice: Choice) -> Vec<Factor> {
        let (option, declared) = (choice.option as usize, &set.options[choice.option as usize]);
        stand_in.thinker().supposing(declared.for_each, choice.bound, |thinker| {
            let board = thinker.blackboard();
            let factors = declared.considerations.iter().enumerate().map(|(index, consideration)| {
                let (scored, missing) = number(consideration.scored_input(), &board);
                let (written, range) = (&consideration.input.expr, consideration.varying_range.as_deref());
                let input = if range.is_some() { number(written, &board).0 } else { scored };
                let factor = scored.map_or(0.0, |scored| set.scorer.factor(option, index, scored));
                Factor {
                    name: consideration.name.clone(),
                    reading: Reading::of(&consideration.input, self.model, &board),
                    input,
                    is_never: input == Some(NEVER_CHANGED)
                        && written.has(&|expr| matches!(expr, Expr::Since(_))),
                    range: range.map(|range| self.range(range, &board)),
                    x: scored.map(|scored| set.scorer.x(option, index, scored)),
                    factor: if missing.is_some() { 1.0 } else { factor },
                    missing,
                }
            });
            factors.collect()
        })
    }
}

/// Its value unless that is unset or unknown, and why it is unknown.
fn number(expr: &Expr, board: &Blackboard<'_>) -> (Option<f32>, Option<Missing>) {
    let (value, missing) = unless_missing(board, || consideration_input(expr, board));
    (Some(value).filter(|value| !value.is_nan() && missing.is_none()), missing)
}

/// `no_repeat` leaves out none if nothing else can run.
fn mark_left_out(stand_in: &mut StandIn, set: &UtilityOp, running: Option<Choice>, ranked: &mut [Ranked]) {
    let Some(no_repeat) = &set.no_repeat else { return };
    let is_recent = |stand_in: &mut StandIn, Choice { option, .. }| {
        no_repeat.leaves_out_option(&stand_in.thinker(), option, running)
    };
    let can_run = |Ranked { contender, .. }: &Ranked| {
        contender.score >= 0.0
            && !is_recent(stand_in, contender.choice)
            && (contender.is_running
                || stand_in.look(|it| it.is_choice_ready(set, contender.choice)) != Ok(false))
    };
    if ranked.iter().any(can_run) {
        ranked.iter_mut().for_each(|it| it.option.is_left_out = is_recent(stand_in, it.contender.choice));
    }
}

/// The choice's score or `VETOED`; or the most that it could score, with the answers that it lacks.
fn best_case(stand_in: &mut StandIn, set: &UtilityOp, choice: Choice) -> (f32, Option<Unserved>) {
    let unserved = match stand_in.look(|thinker| thinker.score(set, choice)) {
        Ok(score) => return (score, None),
        Err(Unknown::Unserved(unserved)) => unserved,
        Err(Unknown::Unanswered | Unknown::Unsearched) => return (VETOED, None),
    };
    let option = &set.options[choice.option as usize];
    let most = stand_in
        .thinker()
        .supposing(option.for_each, choice.bound, |thinker| thinker.best_case_as_bound(set, choice));
    if most == VETOED { (VETOED, None) } else { (most / Scorer::MARGIN, Some(unserved)) }
}

/// A curve is sampled at this many even steps, and at zero.
const CURVE_STEPS: u16 = 32;

/// Those of the node, if it is an option.
pub(crate) fn curves(program: &Program, node: NodeId) -> Option<Vec<CurveOutline>> {
    let op = program.op(program.ops_of(node)?.0);
    let set = program.set_at(op.parent)?;
    let option = op.ordinal as usize;
    let curves = set.options[option].considerations.iter().enumerate().map(|(index, consideration)| {
        let sample = |step| set.scorer.curve_at(option, index, f32::from(step) / f32::from(CURVE_STEPS));
        CurveOutline {
            name: consideration.name.to_string(),
            input: consideration.input.text.to_string(),
            range: consideration.range,
            range_expressions: (consideration.varying_range.as_ref())
                .map(|range| range.ends.each_ref().map(Formula::to_string)),
            samples: (0..=CURVE_STEPS).map(sample).collect(),
        }
    });
    Some(curves.collect())
}
