//! Shares a step's search work among the agents that need plans.
//!
//! Every search first gets a short try, which is enough for most. Only those that need more compete for
//! the few places in which a search can go on across steps, so a cheap search never waits behind a dear one.

use std::collections::VecDeque;

use super::agent_set::AgentSet;
use super::agents::Agents;
use super::speculation::{SpeculativeSearches, StepLimits};
use super::{Input, World, workers};
use crate::brain::{Compiled, DEBUG, Event, Planning};
use crate::planner::{Search, SearchEnd, SearchSpace};
use crate::value::CopyState;

/// How many searches can be under way between two steps.
pub(crate) const PLACES: usize = 8;

/// A first try is this much work, or an eighth of a step's if that is more.
const LEAST_FIRST_TRY: u64 = 4096;

/// Charged for each search begun, for posing it and for the think that takes up its answer.
const OVERHEAD: u64 = 32;

#[derive(Default)]
pub(crate) struct Running {
    pub slot: u32,
    /// The serial of the agent's pending search when this one began.
    pub serial: u32,
    pub search: Search,
}

/// What one grant of work came to: the work used, and the end if it was reached. `None` if nobody wants it now.
type GrantResult = Option<(u64, Option<SearchEnd>)>;

/// The searches that ended in one round of a step, kept so that a later version of the planner need not repeat them.
#[derive(Clone, Debug, PartialEq)]
pub struct SearchRound {
    pub(super) round: u32,
    pub(super) ended: Vec<EndedSearch>,
    /// Whether any of the step's search work was left.
    pub(super) has_budget: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct EndedSearch {
    pub slot: u32,
    pub end: SearchEnd,
    pub steps: Vec<u32>,
    pub cost: f64,
}

#[derive(Default)]
pub(crate) struct Searches {
    /// Waiting for a first try.
    pub untried: VecDeque<u32>,
    /// Waiting for a place.
    pub long: VecDeque<u32>,
    /// The slots in either queue. An agent keeps its turn when its question changes.
    pub queued: AgentSet,
    pub running: Vec<Running>,
    spare: Vec<Search>,
    speculative: SpeculativeSearches,
    pub work_left: u64,
    pub starts_left: u32,
    /// The work of posing problems, in the round in progress.
    pub posed: u64,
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
        self.untried.len() + self.long.len() + self.running.len()
    }

    pub(crate) fn supply(&mut self, round: &SearchRound) {
        if let Some(supplied) = &mut self.supplied {
            supplied.push_back(round.clone());
        }
    }

    pub(crate) fn join(&mut self, slot: u32, is_long: bool) {
        if !self.queued.contains(slot) {
            self.queued.make_room(slot as usize + 1);
            self.queued.insert(slot);
            if is_long { &mut self.long } else { &mut self.untried }.push_back(slot);
        }
    }
}

/// The agent's planning and the space of its pending search.
fn pending_search<'a>(
    agents: &'a Agents,
    library: &'a Compiled,
    slot: u32,
) -> Option<(&'a Planning, &'a SearchSpace)> {
    let planning = &agents[slot].rare.as_ref()?.planning;
    let domain =
        library.program(agents.brain(slot)).domains().nth(planning.pending?.question.site as usize)?;
    Some((planning, &library.spaces[domain.rules.index()]))
}

impl Running {
    /// Its agent's pending search, unless the agent has moved on since this one began.
    fn wanted<'a>(
        &self,
        agents: &'a Agents,
        library: &'a Compiled,
    ) -> Option<(&'a Planning, &'a SearchSpace)> {
        let is_wanted =
            |planning: &Planning| planning.pending.is_some_and(|pending| pending.serial == self.serial);
        pending_search(agents, library, self.slot).filter(|(planning, _)| is_wanted(planning))
    }

    fn advance(&mut self, agents: &Agents, library: &Compiled, work: u64) -> GrantResult {
        let ((_, space), before) = (self.wanted(agents, library)?, self.search.spent());
        let end = self.search.advance(space, work);
        Some((self.search.spent() - before, end))
    }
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
        let has_long = self.searches.len() > self.searches.untried.len();
        // The long ones are owed half; with too small a budget to share, every other step.
        let owed = if has_long { self.searches.work_left.saturating_add(self.steps % 2) / 2 } else { 0 };
        self.give_first_tries(owed);
        self.continue_long_searches();
        self.give_first_tries(0);
        self.continue_long_searches();
        if self.journal.is_on() {
            let (ended, has_budget) = (std::mem::take(&mut self.searches.ended), self.searches.has_budget());
            self.journal.prior_input(Input::Searches(Box::new(SearchRound { round, ended, has_budget })));
        }
    }

    /// From now on the world does not search. Each plan comes from an [`Input::Searches`], in the round in
    /// which it was recorded. This is how a log is replayed by a version whose planner has been tuned.
    #[cfg(feature = "debug")]
    #[doc(hidden)]
    pub fn take_plans_from_inputs(&mut self) {
        self.searches.supplied.get_or_insert_default();
    }

    fn conclude_supplied_searches(&mut self, round: u32) {
        let Searches { untried, long, queued, running, supplied, .. } = &mut self.searches;
        untried.drain(..).chain(long.drain(..)).for_each(|slot| queued.remove(slot));
        running.clear();
        let due = supplied.as_mut().filter(|rounds| rounds.front().is_some_and(|next| next.round == round));
        let Some(supplied) = due.and_then(|rounds| rounds.pop_front()) else { return };
        for EndedSearch { slot, end, steps, cost } in supplied.ended {
            if self.could_find(slot, end, &steps) {
                self.conclude_search(slot, end, &steps, cost);
            }
        }
        if !supplied.has_budget {
            self.searches.exhaust();
        }
    }

    /// Whether the agent awaits a search that could end so. A log may say anything.
    fn could_find(&self, slot: u32, end: SearchEnd, steps: &[u32]) -> bool {
        let actions = self.agents.slots.get(slot as usize).and_then(|agent| {
            let site = agent.rare.as_ref()?.planning.pending?.question.site;
            Some(self.program(slot).domains().nth(site as usize)?.actions.len())
        });
        let is_possible = |actions| steps.iter().all(|&step| (step as usize) < actions);
        actions.is_some_and(|actions| end != SearchEnd::Found || is_possible(actions))
    }

    fn give_first_tries(&mut self, reserve: u64) {
        let first_try = LEAST_FIRST_TRY.max(self.settings.budget.search_work / 8);
        let mut speculative = std::mem::take(&mut self.searches.speculative);
        let limits = StepLimits {
            searches: self.searches.starts_left as usize,
            work: self.searches.work_left.saturating_sub(reserve),
            work_for_each: first_try.min(self.searches.work_left),
            limit: self.settings.budget.work_per_search,
        };
        let (agents, library) = (&self.agents, &*self.library.0);
        speculative.run_ahead(self.workers.as_deref(), &self.searches.untried, limits, |slot| {
            pending_search(agents, library, slot).map(|(planning, space)| (&planning.problem, space))
        });
        for place in 0.. {
            let may_begin = self.searches.work_left > reserve && self.searches.starts_left > 0;
            let Some(slot) = may_begin.then(|| self.searches.untried.pop_front()).flatten() else { break };
            let grant = first_try.min(self.searches.work_left.saturating_sub(OVERHEAD));
            match speculative.take(place).filter(|(result, _)| result.work < grant) {
                Some((result, steps)) => {
                    self.searches.queued.remove(slot);
                    self.searches.starts_left -= 1;
                    self.charge(OVERHEAD + result.work);
                    self.conclude_search(slot, result.end, steps, result.cost);
                }
                None => self.give_first_try(slot, first_try),
            }
        }
        self.searches.speculative = speculative;
    }

    fn give_first_try(&mut self, slot: u32, work: u64) {
        let Some(mut running) = self.begin_search(slot) else { return };
        self.searches.starts_left -= 1;
        let progress =
            running.advance(&self.agents, &self.library.0, work.min(self.searches.work_left.max(1)));
        let Some(running) = self.take_progress(running, progress) else { return };
        if self.searches.running.len() < PLACES && self.searches.long.is_empty() {
            self.searches.running.push(running);
        } else {
            self.searches.spare.push(running.search);
            self.searches.join(slot, true);
        }
    }

    fn continue_long_searches(&mut self) {
        while self.searches.work_left > 0 {
            while self.searches.running.len() < PLACES
                && let Some(slot) = self.searches.long.pop_front()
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
                *progress = running.advance(agents, library, share)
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

    /// The agents are already copied. Each search under way is run again as far as it had come.
    pub(super) fn copy_searches(&mut self, source: &Searches) {
        let own = &mut self.searches;
        own.untried.copy_state(&source.untried);
        own.long.copy_state(&source.long);
        own.queued.copy_state(&source.queued);
        (own.work_left, own.starts_left, own.posed) = (source.work_left, source.starts_left, source.posed);
        own.spare.extend(own.running.drain(..).map(|running| running.search));
        for &Running { slot, serial, search: ref original } in &source.running {
            let mut running = Running { slot, serial, search: self.searches.spare.pop().unwrap_or_default() };
            if let Some((planning, space)) = self.wanted_search(&running) {
                running.search.begin(space, &planning.problem, original.limit());
                running.search.advance(space, original.spent());
            }
            self.searches.running.push(running);
        }
    }

    pub(crate) fn wanted_search(&self, running: &Running) -> Option<(&Planning, &SearchSpace)> {
        running.wanted(&self.agents, &self.library.0)
    }

    fn begin_search(&mut self, slot: u32) -> Option<Running> {
        self.searches.queued.remove(slot);
        let (planning, space) = pending_search(&self.agents, &self.library.0, slot)?;
        let serial = planning.pending?.serial;
        let mut search = self.searches.spare.pop().unwrap_or_default();
        search.begin(space, &planning.problem, self.settings.budget.work_per_search);
        self.charge(OVERHEAD + search.spent());
        Some(Running { slot, serial, search })
    }

    /// Gives the search back unless it has ended or is no longer wanted.
    fn take_progress(&mut self, running: Running, progress: GrantResult) -> Option<Running> {
        if let Some((work, end)) = progress {
            self.charge(work);
            let Some(end) = end else { return Some(running) };
            self.conclude_search(running.slot, end, running.search.steps(), running.search.cost());
        }
        self.searches.spare.push(running.search);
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
