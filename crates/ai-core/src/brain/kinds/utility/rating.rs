//! Scores an option, for one candidate or for all.

use std::ops::Range;

use super::*;
use crate::brain::fast::{LEAST_FOR_CHUNKS, consideration_input};
use crate::expr::CHUNK;
use crate::utility::{VETOED, as_input};

/// For a weight that is an expression. An unset one vetoes, and a negative one counts as zero.
#[inline(never)]
pub(super) fn weighted(mean: f32, weight: impl FnOnce() -> f32) -> f32 {
    match (mean != VETOED).then(weight) {
        Some(weight) if weight > 0.0 => (weight * mean).min(f32::MAX),
        Some(weight) if weight <= 0.0 => 0.0,
        Some(_) | None => VETOED,
    }
}

impl Thinker<'_> {
    /// Weight times the geometric mean of the factors, or `VETOED`.
    pub(crate) fn score(&mut self, set: &UtilityOp, choice: Choice) -> Flow<f32> {
        let option = &set.options[choice.option as usize];
        self.rate(option, choice, |thinker| {
            let board = thinker.blackboard();
            let input =
                |index: usize| consideration_input(option.considerations[index].scored_input(), &board);
            let score = set.scorer.score(choice.option as usize, input);
            option
                .varying_weight
                .as_ref()
                .map_or(score, |weight| weighted(score, || consideration_input(&weight.expr, &board)))
        })
    }

    /// What `measure` gives with the choice's candidate bound, or `VETOED` for a point that is nowhere. The set consults
    /// for all its scores at once.
    #[inline(always)]
    pub(super) fn rate(
        &mut self,
        option: &SetOption,
        choice: Choice,
        measure: impl FnOnce(&Self) -> f32,
    ) -> Flow<f32> {
        let rate =
            |thinker: &mut Self| if thinker.is_nowhere(option.for_each) { VETOED } else { measure(thinker) };
        self.consulting(0, |it| it.supposing(option.for_each, choice.bound, |thinker| thinker.read(rate)))
    }

    /// What the choice competes with: its score, or the most that this can be while answers are lacking.
    pub(super) fn standing_score(&mut self, set: &UtilityOp, choice: Choice) -> Flow<f32> {
        if set.has_questions { self.best_case(set, choice) } else { self.score(set, choice) }
    }

    /// Hands `take` the scores of the candidates in those places, a chunk at a time.
    #[inline(always)]
    fn score_chunks(
        &mut self,
        (set, ordinal, flat): (&UtilityOp, u32, &FlatExprs),
        places: Range<usize>,
        mut take: impl FnMut([f32; CHUNK]),
    ) {
        let (considerations, simd) = (set.options[ordinal as usize].considerations.len(), self.frame.simd);
        self.consulting(0, |thinker| {
            thinker.for_each_chunk(flat, places, None, |_, _, candidates, values| {
                let mut scores = set.scorer.score_chunk(ordinal as usize, values, simd);
                for (score, weight) in scores.iter_mut().zip(values.get(considerations).into_iter().flatten())
                {
                    *score = weighted(*score, || as_input(*weight));
                }
                if candidates.len() < CHUNK {
                    scores[candidates.len()..].fill(VETOED);
                }
                take(scores);
            });
        });
    }

    /// Adds the standing scores of the option's `count` candidates to `scores`. A newcomer's may be there.
    pub(super) fn score_all(
        &mut self,
        set: &UtilityOp,
        ordinal: u32,
        count: usize,
        scores: &mut Vec<[f32; CHUNK]>,
    ) -> Flow<()> {
        let option = &set.options[ordinal as usize];
        if let Some(flat) = &option.flat {
            self.score_chunks((set, ordinal, flat), 0..count, |chunk| scores.push(chunk));
            return Ok(());
        }
        for first in (0..count as u32).step_by(CHUNK) {
            let mut chunk = [VETOED; CHUNK];
            for (place, score) in (first..).zip(&mut chunk) {
                let Some(bound) = self.nth_candidate(option.for_each, place) else { break };
                *score = self.standing_score(set, Choice { option: ordinal, bound })?;
            }
            scores.push(chunk);
        }
        Ok(())
    }

    /// Whether the option is ready and not vetoed, with some candidate. The first few are likely to settle that.
    pub(super) fn can_run(&mut self, set: &UtilityOp, ordinal: u32) -> Flow<bool> {
        let (option, mut count, mut scores) = (&set.options[ordinal as usize], 0, [VETOED; CHUNK]);
        let mut unready = 0;
        for place in 0.. {
            let Some(bound) = self.nth_candidate(option.for_each, place as u32) else { break };
            if let Some(variable) = option.for_each.filter(|_| place == CHUNK) {
                count = self.count_as_work(variable);
            }
            let choice = Choice { option: ordinal, bound };
            let score = match option.flat.as_ref().filter(|_| count >= CHUNK + LEAST_FOR_CHUNKS) {
                Some(flat) => {
                    if place % CHUNK == 0 {
                        self.score_chunks((set, ordinal, flat), place..count.min(place + CHUNK), |it| {
                            scores = it
                        });
                    }
                    scores[place % CHUNK]
                }
                None => self.score(set, choice)?,
            };
            if score != VETOED && self.is_choice_ready(set, choice)? {
                self.count_turned_down(unready);
                return Ok(true);
            }
            unready += usize::from(score != VETOED);
        }
        self.count_turned_down(unready);
        Ok(false)
    }
}
