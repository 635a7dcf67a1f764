//! Finds the choice that should run.

use super::*;
use crate::brain::fast::{LEAST_FOR_CHUNKS, Scored};
use crate::utility::VETOED;

impl Thinker<'_> {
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
        self.consult(running.map_or(set.scores_read, |it| set.options[it.option as usize].rivals_read));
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
        self.rank_and_pick(set, running, scored)
    }

    pub(super) fn rank_and_pick(
        &mut self,
        set: &UtilityOp,
        running: Option<Choice>,
        scored: Option<Scored<'_>>,
    ) -> Flow<Option<Choice>> {
        let mut ranking = self.out.scratch.rankings.pop().unwrap_or_default();
        let choice = match &set.no_repeat {
            Some(no_repeat) => self.pick_unrepeated(set, no_repeat, running, scored, &mut ranking),
            None => self
                .gather(set, |_, _| true, running, scored, &mut ranking)
                .and_then(|()| self.pick(set, &mut ranking)),
        };
        self.out.scratch.rankings.push(ranking);
        choice
    }

    /// The options that are left out have their turn only if no other can run.
    #[inline(never)]
    fn pick_unrepeated(
        &mut self,
        set: &UtilityOp,
        no_repeat: &NoRepeat,
        running: Option<Choice>,
        scored: Option<Scored<'_>>,
        ranking: &mut Ranking,
    ) -> Flow<Option<Choice>> {
        for are_left_out in [false, true] {
            self.gather(
                set,
                |thinker, option| no_repeat.leaves_out_option(thinker, option, running) == are_left_out,
                running,
                scored,
                ranking,
            )?;
            if let Some(choice) = self.pick(set, ranking)? {
                return Ok(Some(choice));
            }
        }
        Ok(None)
    }

    /// Ranks the contenders among some options.
    fn gather(
        &mut self,
        set: &UtilityOp,
        is_among: impl Fn(&Self, u32) -> bool,
        running: Option<Choice>,
        scored: Option<Scored<'_>>,
        ranking: &mut Ranking,
    ) -> Flow<()> {
        ranking.clear();
        let held = running.filter(|running| set.options[running.option as usize].hold);
        let least_tier = held.map(|held| set.options[held.option as usize].tier);
        ranking.listed.extend(held.map(|choice| Contender::new(set, choice, VETOED, true)));
        for (ordinal, option) in (0..).zip(&set.options).filter(|(_, option)| Some(option.tier) > least_tier)
        {
            if !is_among(self, ordinal) {
                continue;
            }
            let count = option.for_each.map_or(1, |variable| self.count_as_work(variable));
            if count >= LEAST_FOR_CHUNKS && set.ranks_lazily {
                self.gather_many(set, ordinal, count, running, ranking)?;
                continue;
            }
            for place in 0..count as u32 {
                let choice =
                    Choice { option: ordinal, bound: self.nth_candidate(option.for_each, place).flatten() };
                let score = match scored {
                    Some(scored) if choice.bound.is_none() && option.varying_weight.is_none() => {
                        scored.score(ordinal)
                    }
                    _ => self.standing_score(set, choice)?,
                };
                ranking.list(set, choice, score, running);
            }
        }
        ranking.listed.sort_unstable_by(Contender::order);
        if set.has_questions {
            self.ask_best_first(set, ranking)?;
        }
        let may_be_demoted = !set.is_simple && !self.agent.setbacks.is_empty();
        if may_be_demoted { self.pass_over_demoted(set, ranking) } else { Ok(()) }
    }

    /// Only the candidates that count for more than their scores are listed: the one that runs, and any that has failed.
    #[inline(never)]
    fn gather_many(
        &mut self,
        set: &UtilityOp,
        ordinal: u32,
        count: usize,
        running: Option<Choice>,
        ranking: &mut Ranking,
    ) -> Flow<()> {
        let (option, first) = (&set.options[ordinal as usize], ranking.scores.len());
        self.score_all(set, ordinal, count, &mut ranking.scores)?;
        let demoted = self
            .setbacks
            .iter(self.agent.setbacks)
            .filter(|it| it.op == option.op && self.now < it.demoted_until);
        let own = running.filter(|running| running.option == ordinal).and_then(|running| running.bound);
        for bound in own.into_iter().chain(demoted.filter_map(|setback| Some((setback.candidate?, 0)))) {
            let Some((entity, place)) = self.find_candidate(option.for_each, bound) else { continue };
            let score =
                std::mem::replace(&mut ranking.scores[first..].as_flattened_mut()[place as usize], VETOED);
            if !self.is_newcomer(option.for_each, Some(entity)) {
                ranking.list(set, Choice { option: ordinal, bound: Some((entity, place)) }, score, running);
            }
        }
        ranking.enter_chunks(first, ordinal, option.tier);
        Ok(())
    }

    pub(super) fn is_demoted(&self, set: &UtilityOp, choice: Choice) -> bool {
        choice.bound.is_some()
            && self.now < self.demoted_until(set.options[choice.option as usize].op, choice.candidate())
    }

    /// Drops the candidates that have failed, of the option that would win without any such.
    fn pass_over_demoted(&mut self, set: &UtilityOp, ranking: &mut Ranking) -> Flow<()> {
        if !ranking.listed.iter().any(|contender| self.is_demoted(set, contender.choice)) {
            return Ok(());
        }
        for place in 0.. {
            let Some(Contender { choice, is_running, .. }) = ranking.nth(place, set, self) else { break };
            if !self.is_demoted(set, choice) && (is_running || self.is_choice_ready(set, choice)?) {
                ranking
                    .listed
                    .retain(|it| it.choice.option != choice.option || !self.is_demoted(set, it.choice));
                break;
            }
        }
        Ok(())
    }

    /// Readiness is looked at only as far down the ranking as can matter.
    fn pick(&mut self, set: &UtilityOp, ranking: &mut Ranking) -> Flow<Option<Choice>> {
        let wanted = set.pick.among();
        if set.has_claims {
            self.out.scratch.stream_before_pick = self.stream();
        }
        let running = ranking.listed.iter().find(|contender| contender.is_running).copied();
        let mut ready = 0;
        let mut place = 0;
        while ready < wanted
            && let Some(contender) = ranking.nth(place, set, self)
            && (ready == 0 || contender.tier == ranking.listed[0].tier)
        {
            place += 1;
            if let Some(running) = running.filter(|running| running.stands_against(&contender, set.pick)) {
                return Ok(Some(running.choice));
            }
            if contender.is_running || self.is_choice_ready(set, contender.choice)? {
                ranking.listed[ready] = contender;
                ready += 1;
            }
        }
        self.count_turned_down(place - ready);
        let odds =
            || ranking.listed[..ready].iter().map(|contender| (contender.choice, f64::from(contender.score)));
        let point = if ready > 1 { self.random() * odds().map(|(_, score)| score).sum::<f64>() } else { 0.0 };
        Ok(pick_by_weight(odds(), point))
    }
}
