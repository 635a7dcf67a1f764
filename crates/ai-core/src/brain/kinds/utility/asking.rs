//! Decides among options that read questions, and asks only those whose answers could change the choice.

use super::rating::weighted;
use super::*;
use crate::brain::fast::consideration_input;
use crate::utility::VETOED;

/// How many choices a decision first asks about at once. Each later batch is half of what has been answered so far.
const FIRST_BATCH: usize = 4;

impl Thinker<'_> {
    /// The choice's score; or the most that it can be, if a consideration lacks the answer to a question.
    pub(super) fn best_case(&mut self, set: &UtilityOp, choice: Choice) -> Flow<f32> {
        let option = &set.options[choice.option as usize];
        if self.is_newcomer(option.for_each, choice.candidate()) {
            return Ok(VETOED);
        }
        self.rate(option, choice, |thinker| thinker.best_case_as_bound(set, choice))
    }

    /// The same, for a choice whose candidate is bound already.
    pub(crate) fn best_case_as_bound(&self, set: &UtilityOp, choice: Choice) -> f32 {
        let (option, board) = (&set.options[choice.option as usize], self.blackboard());
        let input = |index: usize| consideration_input(option.considerations[index].scored_input(), &board);
        let mean = set.scorer.best_case(choice.option as usize, |index| self.if_answered(|| input(index)));
        option.varying_weight.as_ref().map_or(mean, |weight| {
            weighted(mean, || {
                self.if_answered(|| consideration_input(&weight.expr, &board)).unwrap_or(f32::MAX)
            })
        })
    }

    /// Goes down the ranking, which is by best cases, and parks until all that could win is known.
    /// Then it drops the rest.
    pub(super) fn ask_best_first(&mut self, set: &UtilityOp, ranking: &mut Ranking) -> Flow<()> {
        let (wanted, running) = (set.pick.among(), ranking.listed.iter().find(|it| it.is_running).copied());
        let batch = FIRST_BATCH.max(self.answers_so_far() / 2).max(wanted);
        let (mut ready, mut awaited, mut top_tier, mut examined) = (0, 0, None, 0);
        while let Some(ref contender) = ranking.nth(examined, set, self) {
            let is_decided = ready == wanted
                || top_tier.is_some_and(|top| contender.tier < top)
                || running.is_some_and(|running| running.stands_against(contender, set.pick));
            if is_decided || awaited == batch {
                break;
            }
            match self.is_known_to_be_ready(set, contender) {
                // One that has failed may yet give way to a worse one.
                Ok(true) if !self.is_demoted(set, contender.choice) => {
                    (ready, top_tier) = (ready + 1, Some(contender.tier))
                }
                Ok(_) => {}
                Err(Parked) if self.notes.contains(Notes::SEARCHING) => return Err(Parked),
                Err(Parked) => awaited += 1,
            }
            examined += 1;
        }
        ranking.cut_off(examined);
        if awaited == 0 { Ok(()) } else { Err(Parked) }
    }

    /// Its gate is asked about before its considerations, which it may make needless.
    fn is_known_to_be_ready(&mut self, set: &UtilityOp, contender: &Contender) -> Flow<bool> {
        let is_held = contender.is_running && set.options[contender.choice.option as usize].hold;
        Ok(is_held
            || ((contender.is_running || self.is_choice_ready(set, contender.choice)?)
                && self.score(set, contender.choice)? != VETOED))
    }

    /// Looks ahead by deciding as an entry would, so that a takeover has the answers and the claims that it will need.
    pub(super) fn look_at_best(&mut self, set: &UtilityOp) -> Flow<Outlook> {
        let (stream, moved) = (self.stream(), self.notes & Notes::MOVED);
        self.consult(set.scores_read);
        let choice = self.without_gathering(|thinker| thinker.rank_and_pick(set, None, None));
        // A look draws nothing.
        self.rewind_stream(stream);
        self.notes = (self.notes - Notes::MOVED) | moved;
        let Some(choice) = choice? else { return Ok(Outlook::Fail) };
        if self.notes.contains(Notes::GATHERING) {
            self.look_at_choice(set, choice)?;
        }
        Ok(Outlook::Start)
    }

    pub(super) fn look_at_choice(&mut self, set: &UtilityOp, choice: Choice) -> Flow<Outlook> {
        let option = &set.options[choice.option as usize];
        self.supposing(option.for_each, choice.bound, |thinker| thinker.outlook(option.op, &mut ()))
    }
}
