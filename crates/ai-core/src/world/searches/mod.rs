//! Shares a step's search work among the agents that need plans.
//!
//! Every search first gets a short try, which is enough for most. Only those that need more compete for
//! the few places in which a search can go on across steps, so a cheap search never waits behind a dear one.
//! A crowd of dear ones would take many steps even to try. It is set aside, so that newcomers go first, and sifted with
//! ever larger tries, so that the short searches in it come out early.

mod lines;
mod rewinding;
mod running;
mod speculation;
mod supplied;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;

use self::lines::Lines;
pub(crate) use self::lines::Wait;
use self::rewinding::RecentAnswers;
pub(crate) use self::running::Running;
use self::running::{GrantResult, Request};
use self::speculation::{SpeculativeSearches, StepLimits};
pub(super) use self::supplied::EndedSearch;
pub use self::supplied::SearchRound;
use super::agents::Agents;
use super::{Input, World, workers};
use crate::brain::{Compiled, DEBUG, Event};
use crate::planner::SearchEnd;

/// How many searches can be under way between two steps.
pub(crate) const PLACES: usize = 8;

/// A first try is this much work, or an eighth of a step's if that is more.
const LEAST_FIRST_TRY: u64 = 4096;

/// Charged for each search begun, for posing it and for the think that takes up its answer.
const OVERHEAD: u64 = 32;

/// A line of dear searches is sifted if it would take more than this many steps to try.
const PATIENCE: u64 = 8;

/// While a crowd is being sifted, the searches that have places are owed one part in this many of a step's work, and
/// the lines are served in reverse in one step of this many.
const PARTS_WHILE_SIFTING: u64 = 4;

#[derive(Default)]
pub(crate) struct Searches {
    pub lines: Lines,
    pub running: Vec<Running>,
    spare: Vec<Running>,
    speculative: SpeculativeSearches,
    recent: RecentAnswers,
    pub work_left: u64,
    pub starts_left: u32,
    /// The searches that ended in this round, while the journal is on.
    ended: Vec<EndedSearch>,
    /// The rounds to come, in a world that takes its plans from its inputs.
    pub supplied: Option<VecDeque<SearchRound>>,
}

impl Searches {
    pub(super) fn exhaust(&mut self) {
        self.work_left = 0;
    }

    pub(super) fn has_budget(&self) -> bool {
        self.work_left > 0 && self.starts_left > 0
    }

    pub(super) fn len(&self) -> usize {
        self.lines.len() + self.running.len()
    }

    pub(super) fn join(&mut self, slot: u32) {
        self.lines[Wait::FirstTry].join(slot);
    }
}

/// The agent's request, unless a search for it has a place. An agent whose question has changed may be in several lines.
fn unserved<'a>(
    slot: u32,
    running: &[Running],
    agents: &'a Agents,
    library: &'a Compiled,
) -> Option<Request<'a>> {
    let is_served =
        |request: &Request| running.iter().any(|it| (it.slot, it.serial) == (slot, request.serial));
    Request::of(slot, agents, library).filter(|request| !is_served(request))
}

/// The first tries of one round.
#[derive(Default)]
struct Tally {
    tries: u64,
    work: u64,
    /// That of the searches which used half of their try or more.
    dear_work: u64,
}

impl World {
    /// Leaves every search either ended or without budget, and lists the agents whose own has ended.
    pub(super) fn serve_searches(&mut self, round: u32) {
        if DEBUG && self.searches.supplied.is_some() {
            return self.conclude_supplied_searches(round);
        }
        if self.searches.len() == 0 {
            return;
        }
        let first_try = self.size_of_try(Wait::FirstTry);
        self.searches.running.iter_mut().for_each(|running| running.is_late = running.charged >= first_try);
        let is_sifting = self.searches.lines.is_sifting();
        let has_long = !(self.searches.running.is_empty() && self.searches.lines[Wait::Place].is_empty());
        // The long ones are owed a part; with too small a budget to share, one step in that many.
        let parts = if is_sifting { PARTS_WHILE_SIFTING } else { 2 };
        let owed =
            if has_long { self.searches.work_left.saturating_add(self.steps % parts) / parts } else { 0 };
        let mut order = [Wait::FirstTry, Wait::TinyTry, Wait::SmallTry, Wait::FullTry];
        if is_sifting && self.steps.is_multiple_of(parts) {
            order.reverse();
        }
        let mut tally = Tally::default();
        for reserve in [owed, 0] {
            while let Some(wait) = order.into_iter().find(|wait| self.may_try(*wait, reserve)) {
                self.give_tries(wait, reserve, &mut tally);
            }
            self.continue_long_searches();
        }
        self.set_crowd_aside(&tally);
        if self.journal.is_on() {
            let (ended, has_budget) = (std::mem::take(&mut self.searches.ended), self.searches.has_budget());
            self.journal.prior_input(Input::Searches(Box::new(SearchRound { round, ended, has_budget })));
        }
    }

    fn size_of_try(&self, wait: Wait) -> u64 {
        let budget = self.settings.budget.search_work;
        let full = LEAST_FIRST_TRY.max(budget / 8);
        // These are never cut short, so they must fit a step.
        let part = |parts: u64| (full / parts).min(budget.saturating_sub(OVERHEAD)).max(1);
        match wait {
            Wait::TinyTry => part(32),
            Wait::SmallTry => part(8),
            Wait::FirstTry | Wait::FullTry | Wait::Place => full,
        }
    }

    fn may_try(&self, wait: Wait, reserve: u64) -> bool {
        let searches = &self.searches;
        searches.work_left > reserve && searches.starts_left > 0 && !searches.lines[wait].is_empty()
    }

    fn give_tries(&mut self, wait: Wait, reserve: u64, tally: &mut Tally) {
        let size = self.size_of_try(wait);
        let mut speculative = std::mem::take(&mut self.searches.speculative);
        let limits = StepLimits {
            searches: self.searches.starts_left as usize,
            work: self.searches.work_left.saturating_sub(reserve),
            work_for_each: size.min(self.searches.work_left),
            limit: self.settings.budget.work_per_search,
        };
        let (running, agents, library) = (&self.searches.running, &self.agents, &*self.library.0);
        speculative.run_ahead(self.workers.as_deref(), self.searches.lines[wait].slots(), limits, |slot| {
            unserved(slot, running, agents, library).map(|request| (request.problem, request.space))
        });
        for place in 0.. {
            let next = self.may_try(wait, reserve).then(|| self.searches.lines[wait].pop());
            let Some(slot) = next.flatten() else { break };
            let (grant, before) =
                (size.min(self.searches.work_left.saturating_sub(OVERHEAD)), self.stats.search_work);
            match speculative.take(place).filter(|(result, _)| result.work < grant) {
                Some((result, steps)) => {
                    self.searches.starts_left -= 1;
                    self.charge(OVERHEAD + result.work);
                    self.conclude_search(slot, result.end, steps, result.cost);
                }
                None => self.give_try(slot, wait, grant.max(1)),
            }
            let work = self.stats.search_work - before;
            if wait == Wait::FirstTry && work > 0 {
                (tally.tries, tally.work) = (tally.tries + 1, tally.work + work);
                tally.dear_work += if work >= size / 2 { work } else { 0 };
            }
        }
        self.searches.speculative = speculative;
    }

    fn give_try(&mut self, slot: u32, wait: Wait, grant: u64) {
        let Some(mut running) = self.begin_search(slot) else { return };
        self.searches.starts_left -= 1;
        let progress = running.wanted(&self.agents, &self.library.0).map(|it| running.advance(it, grant));
        let Some(running) = self.take_progress(running, progress) else { return };
        let (was_cut_short, searches) = (grant < self.size_of_try(wait), &mut self.searches);
        let has_place = searches.running.len() < PLACES && searches.lines[Wait::Place].is_empty();
        match wait {
            Wait::TinyTry | Wait::SmallTry if was_cut_short => searches.lines[wait].put_back(slot),
            Wait::TinyTry => searches.lines[Wait::SmallTry].join(slot),
            Wait::SmallTry => searches.lines[Wait::FullTry].join(slot),
            _ if has_place => return searches.running.push(running),
            _ => searches.lines[Wait::Place].join(slot),
        }
        searches.spare.push(running);
    }

    /// Sifting costs work, so it is only for a line that the budget has left long, and whose work goes to dear searches.
    fn set_crowd_aside(&mut self, tally: &Tally) {
        let Searches { lines, starts_left, .. } = &mut self.searches;
        let is_long = lines[Wait::FirstTry].slots().len() as u64 > PATIENCE * tally.tries;
        if is_long && tally.dear_work > tally.work / 2 && *starts_left > 0 {
            while let Some(slot) = lines[Wait::FirstTry].pop() {
                lines[Wait::TinyTry].join(slot);
            }
        }
    }

    fn continue_long_searches(&mut self) {
        while self.searches.work_left > 0 {
            while self.searches.running.len() < PLACES
                && let Some(slot) = self.searches.lines[Wait::Place].pop()
            {
                let begun = self.begin_search(slot);
                self.searches.running.extend(begun);
            }
            let count = self.searches.running.len();
            if count == 0 {
                return;
            }
            let share = (self.searches.work_left / count as u64).max(1);
            let (agents, library, mut progress) = (&self.agents, &*self.library.0, [None; PLACES]);
            let searches = self.searches.running.iter_mut().zip(&mut progress);
            let advance = |(running, progress): (&mut Running, &mut GrantResult)| {
                *progress = running.wanted(agents, library).map(|request| running.advance(request, share))
            };
            let is_worth_sharing = count > 1 && share >= LEAST_FIRST_TRY;
            match self.workers.as_deref().filter(|workers| is_worth_sharing && workers.count() > 1) {
                Some(workers) => workers::for_each(workers, searches, advance),
                None => searches.for_each(advance),
            }
            for progress in &progress[..count] {
                let running = self.searches.running.remove(0);
                let unfinished = self.take_progress(running, *progress);
                self.searches.running.extend(unfinished);
            }
        }
    }

    /// Whether its agent is still waiting for it.
    pub(crate) fn is_search_wanted(&self, running: &Running) -> bool {
        running.wanted(&self.agents, &self.library.0).is_some()
    }

    fn begin_search(&mut self, slot: u32) -> Option<Running> {
        let serial = unserved(slot, &self.searches.running, &self.agents, &self.library.0)?.serial;
        let mut running = self.searches.spare.pop().unwrap_or_default();
        running.reset(slot, serial, self.settings.budget.work_per_search);
        self.charge(OVERHEAD);
        Some(running)
    }

    /// Gives the search back unless it has ended or is no longer wanted.
    fn take_progress(&mut self, running: Running, progress: GrantResult) -> Option<Running> {
        if let Some((work, end)) = progress {
            self.charge(work);
            let Some(end) = end else { return Some(running) };
            if running.is_late
                && let Some(request) = running.wanted(&self.agents, &self.library.0)
            {
                self.searches.recent.add(&running, request);
            }
            self.conclude_search(running.slot, end, &running.findings.steps, running.findings.cost);
        }
        self.searches.spare.push(running);
        None
    }

    fn conclude_search(&mut self, slot: u32, end: SearchEnd, steps: &[u32], cost: f64) {
        let (id, program) = (self.agents.id(slot), self.library.0.program(self.agents.brain(slot)));
        let planning = &mut self.agents[slot].rare().planning;
        if let Some(pending) = planning.pending
            && let Some(domain) = program.domains().nth(pending.question.site as usize)
        {
            let goal = domain.goals[pending.question.goal as usize].node;
            self.journal.event(id, Event::Searched { goal, found: end == SearchEnd::Found });
        }
        planning.conclude(program, end, steps, cost);
        if self.journal.is_on() && self.searches.supplied.is_none() {
            self.searches.ended.push(EndedSearch { slot, end, steps: steps.to_vec(), cost });
        }
        self.stats.searches_ended += 1;
        self.schedule.next_round.insert(slot);
    }

    fn charge(&mut self, work: u64) {
        self.searches.work_left = self.searches.work_left.saturating_sub(work);
        self.stats.search_work += work;
    }
}
