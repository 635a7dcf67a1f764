//! A utility set's scores, worked out afresh with the arithmetic that decides.

use std::sync::Arc;

use super::{AgentView, Reading, StandIn};
use crate::brain::{Choice, OpKind, Set, consideration_input};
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
        let Some((_, OpKind::Utility(set))) = self.core(node) else { return Vec::new() };
        self.rank(&mut self.stand_in(), node, set).into_iter().map(|(_, score)| score).collect()
    }

    pub(super) fn rank(
        &self,
        stand_in: &mut StandIn<'_>,
        node: NodeId,
        set: &Set,
    ) -> Vec<(Choice, OptionScore)> {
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
            let unlisted = running.filter(|running| {
                running.option == option && choices.iter().all(|(choice, _)| !is_running(*choice))
            });
            choices.extend(unlisted.map(|choice| (choice, VETOED)));
            choices.sort_by(|one, other| {
                is_running(other.0).cmp(&is_running(one.0)).then(other.1.total_cmp(&one.1))
            });
            for (choice, score) in choices.into_iter().take(MOST_CANDIDATES) {
                let score = (score != VETOED).then_some(score.min(f32::MAX));
                let committed = score.map(|score| score * (1.0 + set.scorer.commitment));
                let to_beat = if declared.hold { f32::INFINITY } else { committed.unwrap_or(0.0) };
                let scored = OptionScore {
                    node: self.program.op(declared.op).node,
                    candidate: choice.candidate(),
                    tier: declared.tier,
                    score,
                    to_beat: is_running(choice).then_some(to_beat),
                    factors: self.factors(stand_in, set, choice),
                };
                ranked.push((choice, scored));
            }
        }
        ranked.sort_by(|(_, one), (_, other)| {
            let class = |option: &OptionScore| (option.strength() != VETOED, option.tier);
            class(other).cmp(&class(one)).then(other.strength().total_cmp(&one.strength()))
        });
        ranked
    }

    fn factors(&self, stand_in: &mut StandIn<'_>, set: &Set, choice: Choice) -> Vec<Factor> {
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

impl OptionScore {
    /// The score with which it competes, or `VETOED`.
    pub(super) fn strength(&self) -> f32 {
        self.to_beat.filter(|to_beat| *to_beat > 0.0).or(self.score).unwrap_or(VETOED)
    }
}
