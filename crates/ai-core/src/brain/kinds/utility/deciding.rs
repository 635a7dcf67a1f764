//! Finds the choice that should run.

use super::*;
use crate::brain::fast::{Scored, consideration_input};
use crate::utility::VETOED;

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

    /// What `measure` gives with the choice's candidate bound, or `VETOED` for a point that is nowhere.
    #[inline(always)]
    pub(super) fn rate(
        &mut self,
        option: &SetOption,
        choice: Choice,
        measure: impl FnOnce(&Self) -> f32,
    ) -> Flow<f32> {
        self.supposing(option.for_each, choice.bound, |thinker| {
            thinker
                .read(|thinker| if thinker.is_nowhere(option.for_each) { VETOED } else { measure(thinker) })
        })
    }

    pub(crate) fn is_choice_ready(&mut self, set: &UtilityOp, choice: Choice) -> Flow<bool> {
        let option = &set.options[choice.option as usize];
        self.supposing(option.for_each, choice.bound, |it| it.is_ready(option.op, choice.candidate()))
    }

    /// The choice that should run, or `None` if all are vetoed.
    #[inline(always)]
    pub(crate) fn decide(
        &mut self,
        index: OpIndex,
        set: &UtilityOp,
        running: Option<Choice>,
    ) -> Flow<Option<Choice>> {
        let scored = self.scored.filter(|scored| scored.set == index && !self.notes.contains(Notes::WROTE));
        let best = match (scored.filter(|_| set.is_simple), running) {
            (Some(scored), Some(running)) => scored.best_with(running.option),
            (Some(scored), None) => {
                self.has_used_state.set(true);
                scored.leader()
            }
            (None, _) => None,
        };
        if let Some(option) = best
            && (running.is_some_and(|running| running.option == option)
                || self.is_ready(set.options[option as usize].op, None)?)
        {
            return Ok(Some(Choice { option, bound: None }));
        }
        self.has_used_state.set(true);
        let mut contenders = std::mem::take(&mut self.out.scratch.contenders);
        let decision = self.gather_and_pick(set, running, scored, &mut contenders);
        self.out.scratch.contenders = contenders;
        decision
    }

    #[inline(always)]
    pub(super) fn gather_and_pick(
        &mut self,
        set: &UtilityOp,
        running: Option<Choice>,
        scored: Option<Scored<'_>>,
        contenders: &mut Vec<Contender>,
    ) -> Flow<Option<Choice>> {
        if let Some(no_repeat) = &set.no_repeat {
            return self.pick_unrepeated(set, no_repeat, running, scored, contenders);
        }
        self.gather(set, |_, _| true, running, scored, contenders).and_then(|()| self.pick(set, contenders))
    }

    /// The options that are left out have their turn only if no other can run.
    #[inline(never)]
    fn pick_unrepeated(
        &mut self,
        set: &UtilityOp,
        no_repeat: &NoRepeat,
        running: Option<Choice>,
        scored: Option<Scored<'_>>,
        contenders: &mut Vec<Contender>,
    ) -> Flow<Option<Choice>> {
        for are_left_out in [false, true] {
            self.gather(
                set,
                |thinker, option| no_repeat.leaves_out_option(thinker, option, running) == are_left_out,
                running,
                scored,
                contenders,
            )?;
            if let Some(choice) = self.pick(set, contenders)? {
                return Ok(Some(choice));
            }
        }
        Ok(None)
    }

    /// Lists the contenders among some options, best first.
    fn gather(
        &mut self,
        set: &UtilityOp,
        is_among: impl Fn(&Self, u32) -> bool,
        running: Option<Choice>,
        scored: Option<Scored<'_>>,
        contenders: &mut Vec<Contender>,
    ) -> Flow<()> {
        contenders.clear();
        let held = running.filter(|running| set.options[running.option as usize].hold);
        let least_tier = held.map(|held| set.options[held.option as usize].tier);
        contenders.extend(held.map(|choice| Contender::new(set, choice, VETOED, true)));
        for (ordinal, option) in (0..).zip(&set.options).filter(|(_, option)| Some(option.tier) > least_tier)
        {
            if !is_among(self, ordinal) {
                continue;
            }
            let mut place = 0;
            while let Some(bound) = self.nth_candidate(option.for_each, place) {
                let choice = Choice { option: ordinal, bound };
                let score = match scored {
                    Some(scored) if bound.is_none() && option.varying_weight.is_none() => {
                        scored.score(ordinal)
                    }
                    _ if set.has_questions => self.best_case(set, choice)?,
                    _ => self.score(set, choice)?,
                };
                if score != VETOED {
                    let is_running = running.is_some_and(|running| running.is(choice));
                    contenders.push(Contender::new(set, choice, score, is_running));
                }
                place += 1;
            }
        }
        contenders.sort_unstable_by(Contender::order);
        if set.has_questions {
            self.ask_best_first(set, contenders)?;
        }
        let may_be_demoted = !set.is_simple && !self.agent.setbacks.is_empty();
        if may_be_demoted { self.pass_over_demoted(set, contenders) } else { Ok(()) }
    }

    pub(super) fn is_demoted(&self, set: &UtilityOp, choice: Choice) -> bool {
        choice.bound.is_some()
            && self.now < self.demoted_until(set.options[choice.option as usize].op, choice.candidate())
    }

    /// Drops the candidates that have failed, of the option that would win without any such.
    fn pass_over_demoted(&mut self, set: &UtilityOp, contenders: &mut Vec<Contender>) -> Flow<()> {
        if !contenders.iter().any(|contender| self.is_demoted(set, contender.choice)) {
            return Ok(());
        }
        for place in 0..contenders.len() {
            let Contender { choice, is_running, .. } = contenders[place];
            if !self.is_demoted(set, choice) && (is_running || self.is_choice_ready(set, choice)?) {
                contenders.retain(|it| it.choice.option != choice.option || !self.is_demoted(set, it.choice));
                break;
            }
        }
        Ok(())
    }

    /// Readiness is looked at only as far down the ranking as can matter.
    fn pick(&mut self, set: &UtilityOp, contenders: &mut [Contender]) -> Flow<Option<Choice>> {
        let wanted = set.pick.among();
        if set.has_claims {
            self.out.scratch.stream_before_pick = self.stream();
        }
        let running = contenders.iter().find(|contender| contender.is_running).copied();
        let mut ready = 0;
        for place in 0..contenders.len() {
            let contender = contenders[place];
            if ready == wanted || (ready > 0 && contender.tier < contenders[0].tier) {
                break;
            }
            if let Some(running) = running.filter(|running| running.stands_against(&contender, set.pick)) {
                return Ok(Some(running.choice));
            }
            if contender.is_running || self.is_choice_ready(set, contender.choice)? {
                contenders[ready] = contender;
                ready += 1;
            }
        }
        let odds =
            || contenders[..ready].iter().map(|contender| (contender.choice, f64::from(contender.score)));
        let point = if ready > 1 { self.random() * odds().map(|(_, score)| score).sum::<f64>() } else { 0.0 };
        Ok(pick_by_weight(odds(), point))
    }
}
