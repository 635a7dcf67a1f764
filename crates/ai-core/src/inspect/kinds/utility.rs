//! A utility set's scores, worked out afresh with the arithmetic that decides, and why its other options lose.

use std::sync::Arc;

use crate::brain::{Choice, Contender, Program, SetOption, UtilityOp, consideration_input};
use crate::inspect::hindrance::Hindrance;
use crate::inspect::outline::CurveOutline;
use crate::inspect::reading::Reading;
use crate::inspect::stand_in::StandIn;
use crate::inspect::view::AgentView;
use crate::inspect::why_not::WhyNot;
use crate::utility::VETOED;
use crate::value::{EntityId, NodeId};

/// Of one `for_each`, only this many candidates are reported: the running one, and then the best.
const MOST_CANDIDATES: usize = 8;

/// One option, or one candidate of an option with a `for_each`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct OptionScore {
    /// The option's node.
    pub node: NodeId,
    /// The candidate.
    pub candidate: Option<EntityId>,
    /// The option's.
    pub tier: i32,
    /// Its score without commitment. `None` if a factor vetoes it.
    pub score: Option<f32>,
    /// For the running option, what a rival of its tier must beat. It is infinite under `hold`.
    pub to_beat: Option<f32>,
    /// One for each consideration, in the order written.
    pub factors: Vec<Factor>,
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
    /// The same within its range, from 0 to 1.
    pub x: Option<f32>,
    /// Zero is a veto.
    pub factor: f32,
}

impl AgentView<'_> {
    /// How the utility set at that node would score its options now, best first. Empty for any other node.
    pub fn scores(&self, node: NodeId) -> Vec<OptionScore> {
        let Some(set) = self.program.ops_of(node).and_then(|(_, core)| self.program.set_at(core)) else {
            return Vec::new();
        };
        self.rank(&mut self.stand_in(), node, set).into_iter().map(|(_, score)| score).collect()
    }

    fn rank(&self, stand_in: &mut StandIn, node: NodeId, set: &UtilityOp) -> Vec<(Contender, OptionScore)> {
        let running = self.active_child(node).map(|child| self.program.op(child).ordinal);
        let running = running.map(|option| stand_in.thinker().running_choice(set, option));
        let is_running = |choice: Choice| running.is_some_and(|running| running.is(choice));
        let mut ranked = Vec::new();
        for (option, declared) in (0..).zip(&set.options) {
            let mut choices = Vec::new();
            while let Some(bound) = stand_in.thinker().nth_candidate(declared.for_each, choices.len() as u32)
            {
                let choice = Choice { option, bound };
                choices.push((choice, stand_in.thinker().score(set, choice).unwrap_or(VETOED)));
            }
            // The running candidate may have left its list.
            let is_listed = choices.iter().any(|(choice, _)| is_running(*choice));
            choices.extend(running.filter(|it| it.option == option && !is_listed).map(|it| (it, VETOED)));
            choices.sort_by(|one, next| {
                is_running(next.0).cmp(&is_running(one.0)).then(next.1.total_cmp(&one.1))
            });
            for (choice, score) in choices.into_iter().take(MOST_CANDIDATES) {
                let contender = Contender::new(set, choice, score, is_running(choice));
                let scored = OptionScore {
                    node: self.program.op(declared.op).node,
                    candidate: choice.candidate(),
                    tier: declared.tier,
                    score: (score != VETOED).then_some(score.min(f32::MAX)),
                    to_beat: contender.is_running.then_some(contender.score.max(0.0)),
                    factors: self.factors(stand_in, set, choice),
                };
                ranked.push((contender, scored));
            }
        }
        ranked
            .sort_by(|(one, _), (next, _)| (one.score < 0.0).cmp(&(next.score < 0.0)).then(one.order(next)));
        ranked
    }

    fn factors(&self, stand_in: &mut StandIn, set: &UtilityOp, choice: Choice) -> Vec<Factor> {
        let (option, declared) = (choice.option as usize, &set.options[choice.option as usize]);
        stand_in.thinker().supposing(declared.for_each, choice.bound, |thinker| {
            let board = thinker.blackboard();
            let factors = declared.considerations.iter().enumerate().map(|(index, consideration)| {
                let input =
                    Some(consideration_input(&consideration.input.expr, &board)).filter(|it| !it.is_nan());
                Factor {
                    name: consideration.name.clone(),
                    reading: Reading::of(&consideration.input, self.model, &board),
                    input,
                    x: input.map(|input| set.scorer.x(option, index, input)),
                    factor: input.map_or(0.0, |input| set.scorer.factor(option, index, input)),
                }
            });
            factors.collect()
        })
    }
}

impl WhyNot<'_, '_> {
    pub(super) fn options(&mut self, node: NodeId, set: &UtilityOp) {
        let ranked = self.view.rank(&mut self.stand_in, node, set);
        let running = ranked.iter().find(|(contender, _)| contender.is_running);
        for (contender, option) in ranked.iter().filter(|(contender, _)| !contender.is_running) {
            let SetOption { op, for_each, .. } = set.options[contender.choice.option as usize];
            if option.score.is_none() {
                let vetoes: Vec<_> =
                    option.factors.iter().filter(|each| each.factor == 0.0).cloned().collect();
                let hindrance =
                    if vetoes.is_empty() { Hindrance::Unanswered(None) } else { Hindrance::Vetoed(vetoes) };
                self.note((op, option.candidate), hindrance);
                continue;
            }
            let before = self.stand_in.thinker().bound_to(for_each);
            self.stand_in.thinker().bind(for_each, contender.choice.bound);
            if !self.is_unready((op, option.candidate)) {
                let mut hindrance =
                    running.map_or(Hindrance::Ready, |it| beaten(set, (contender, option), it));
                let until = self.stand_in.thinker().demoted_until(op, option.candidate);
                let is_rival = running.is_some_and(|(_, running)| running.node == option.node);
                if hindrance == Hindrance::Ready && is_rival && self.view.now < until {
                    hindrance = Hindrance::Demoted(self.view.seconds_until(until));
                }
                self.note((op, option.candidate), hindrance);
            }
            self.stand_in.thinker().bind(for_each, before);
        }
        for (op, variable) in set.options.iter().filter_map(|option| Some((option.op, option.for_each?))) {
            if let Some(list) = self.view.program.variables[variable.index()].list()
                && self.stand_in.thinker().nth_candidate(Some(variable), 0).is_none()
            {
                self.note((op, None), Hindrance::NoCandidates(list));
            }
        }
    }
}

/// Why a ready option is not running when another is.
fn beaten(
    set: &UtilityOp,
    (own, option): (&Contender, &OptionScore),
    (running, winner): &(Contender, OptionScore),
) -> Hindrance {
    let by = winner.node;
    if running.score < 0.0 || !(running.order(own).is_lt() || running.stands_against(own, set.pick)) {
        Hindrance::Ready
    } else if own.tier < running.tier {
        Hindrance::OutTiered(by)
    } else if running.score == f32::INFINITY {
        Hindrance::HeldBy(by)
    } else if running.stands_against(own, set.pick) {
        Hindrance::NotDrawn(by)
    } else {
        let weakest = option.factors.iter().min_by(|one, other| one.factor.total_cmp(&other.factor));
        Hindrance::Outscored { by, score: own.score, to_beat: running.score, weakest: weakest.cloned() }
    }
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
            samples: (0..=CURVE_STEPS).map(sample).collect(),
        }
    });
    Some(curves.collect())
}
