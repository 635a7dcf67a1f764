//! Ranks a utility set's options.

use std::cmp::Ordering;

use super::{CandidateRef, Flow, Notes, Outlook, Thinker, pick_by_weight};
use crate::brain::fast::{Scored, consideration_input};
use crate::brain::program::{OpIndex, Set};
use crate::model::Pick;
use crate::utility::{NO_LEADER, VETOED};
use crate::value::EntityId;

/// An option, with its candidate if it has a `for_each`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Choice {
    pub option: u32,
    pub bound: Option<CandidateRef>,
}

impl Choice {
    pub(crate) fn candidate(self) -> Option<EntityId> {
        self.bound.map(|(entity, _)| entity)
    }

    pub(crate) fn is(self, other: Self) -> bool {
        self.option == other.option && self.candidate() == other.candidate()
    }
}

/// A choice that no factor vetoes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Contender {
    pub choice: Choice,
    pub tier: i32,
    /// With commitment, if it is running.
    pub score: f32,
    pub is_running: bool,
}

impl Contender {
    /// The better one is less.
    pub(crate) fn order(&self, other: &Self) -> Ordering {
        let written =
            |contender: &Self| (contender.choice.option, contender.choice.bound.map(|(_, place)| place));
        (other.tier.cmp(&self.tier))
            .then(other.score.total_cmp(&self.score))
            .then(other.is_running.cmp(&self.is_running))
            .then(written(self).cmp(&written(other)))
    }
}

impl Thinker<'_> {
    /// Weight times the geometric mean of the factors, or `VETOED`.
    pub(crate) fn score(&mut self, set: &Set, choice: Choice) -> Flow<f32> {
        let option = &set.options[choice.option as usize];
        self.supposing(option.for_each, choice.bound, |thinker| {
            thinker.read(|thinker| {
                let board = thinker.blackboard();
                let input =
                    |index: usize| consideration_input(&option.considerations[index].input.expr, &board);
                set.scorer.score(choice.option as usize, input)
            })
        })
    }

    pub(crate) fn is_choice_ready(&mut self, set: &Set, choice: Choice) -> Flow<bool> {
        let option = &set.options[choice.option as usize];
        self.supposing(option.for_each, choice.bound, |thinker| {
            thinker.is_ready(option.op, choice.candidate())
        })
    }

    pub(crate) fn set_outlook(&mut self, set: &Set) -> Flow<Outlook> {
        // Options that take a search to look at come last.
        for searches in [false, true] {
            for (ordinal, option) in (0..).zip(&set.options) {
                let mut place = 0;
                while self.program.op(option.op).links.searches == searches
                    && let Some(bound) = self.nth_candidate(option.for_each, place)
                {
                    let choice = Choice { option: ordinal, bound };
                    if self.score(set, choice)? != VETOED && self.is_choice_ready(set, choice)? {
                        return Ok(Outlook::Start);
                    }
                    place += 1;
                }
            }
        }
        Ok(Outlook::Fail)
    }

    /// The choice that should run, or `None` if all are vetoed.
    #[inline(always)]
    pub(crate) fn decide(
        &mut self,
        index: OpIndex,
        set: &Set,
        running: Option<Choice>,
    ) -> Flow<Option<Choice>> {
        let scored = self.scored.filter(|scored| scored.set == index && !self.notes.contains(Notes::WROTE));
        if let Some(scored) = scored.filter(|scored| set.is_simple && scored.leader != NO_LEADER) {
            if running.is_some_and(|running| scored.keeps(set, running.option)) {
                return Ok(running);
            }
            let leader = Choice { option: scored.leader, bound: None };
            if self.is_ready(set.options[leader.option as usize].op, None)? {
                return Ok(Some(leader));
            }
        }
        let mut contenders = std::mem::take(&mut self.out.scratch.contenders);
        let decision =
            self.gather(set, running, scored, &mut contenders).and_then(|()| self.pick(set, &mut contenders));
        self.out.scratch.contenders = contenders;
        decision
    }

    /// Lists the contenders, best first.
    pub(crate) fn gather(
        &mut self,
        set: &Set,
        running: Option<Choice>,
        scored: Option<Scored<'_>>,
        contenders: &mut Vec<Contender>,
    ) -> Flow<()> {
        contenders.clear();
        let held = running.filter(|running| set.options[running.option as usize].hold);
        let least_tier = held.map(|held| set.options[held.option as usize].tier);
        if let (Some(choice), Some(tier)) = (held, least_tier) {
            contenders.push(Contender { choice, tier, score: f32::INFINITY, is_running: true });
        }
        for (ordinal, option) in (0..).zip(&set.options).filter(|(_, option)| Some(option.tier) > least_tier)
        {
            let mut place = 0;
            while let Some(bound) = self.nth_candidate(option.for_each, place) {
                let choice = Choice { option: ordinal, bound };
                let score = match scored {
                    Some(scored) if bound.is_none() => scored.score(ordinal),
                    _ => self.score(set, choice)?,
                };
                let is_running = running.is_some_and(|running| running.is(choice));
                if score != VETOED {
                    let score = if is_running { set.scorer.defence(ordinal as usize, score) } else { score };
                    contenders.push(Contender { choice, tier: option.tier, score, is_running });
                }
                place += 1;
            }
        }
        contenders.sort_unstable_by(Contender::order);
        if set.is_simple || self.agent.setbacks.is_empty() {
            Ok(())
        } else {
            self.pass_over_demoted(set, contenders)
        }
    }

    fn is_demoted(&self, set: &Set, choice: Choice) -> bool {
        choice.bound.is_some()
            && self.now < self.demoted_until(set.options[choice.option as usize].op, choice.candidate())
    }

    /// Drops the candidates that have failed, of the option that would win without any such.
    fn pass_over_demoted(&mut self, set: &Set, contenders: &mut Vec<Contender>) -> Flow<()> {
        if !contenders.iter().any(|contender| self.is_demoted(set, contender.choice)) {
            return Ok(());
        }
        for place in 0..contenders.len() {
            let Contender { choice, is_running, .. } = contenders[place];
            if !self.is_demoted(set, choice) && (is_running || self.is_choice_ready(set, choice)?) {
                contenders.retain(|other| {
                    other.choice.option != choice.option || !self.is_demoted(set, other.choice)
                });
                break;
            }
        }
        Ok(())
    }

    /// Readiness is looked at only as far down the ranking as can matter.
    fn pick(&mut self, set: &Set, contenders: &mut [Contender]) -> Flow<Option<Choice>> {
        let wanted = if let Pick::Top(count) = set.pick { count.max(1) as usize } else { 1 };
        let running = contenders.iter().find(|contender| contender.is_running).copied();
        let mut ready = 0;
        for place in 0..contenders.len() {
            let contender = contenders[place];
            if ready == wanted || (ready > 0 && contender.tier < contenders[0].tier) {
                break;
            }
            // A weighted pick stands until its option is vetoed or out-tiered.
            let stands = |running: &Contender| set.pick != Pick::Best && running.tier == contender.tier;
            if let Some(running) = running.filter(stands) {
                return Ok(Some(running.choice));
            }
            if contender.is_running || self.is_choice_ready(set, contender.choice)? {
                contenders[ready] = contender;
                ready += 1;
            }
        }
        let weighted =
            || contenders[..ready].iter().map(|contender| (contender.choice, f64::from(contender.score)));
        let point =
            if ready > 1 { self.random() * weighted().map(|(_, score)| score).sum::<f64>() } else { 0.0 };
        Ok(pick_by_weight(weighted(), point))
    }
}
