//! A step: rounds of thinks, with searches and claims served between them.

use super::agent_set::Tile;
use super::rationing::Queue;
use super::thinking::tasks_worth_making;
use super::{Budget, Input, World, WorldError};
use crate::brain::{Request, Round, Thinker};
use crate::value::{LONGEST, Micros, whole_micros};

/// Each round serves one search or one claim of an agent. Past this many, the rest wait for the next step.
const MAX_ROUNDS: usize = 4096;

/// What the last step did, together with the settles after it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct StepStats {
    /// How many times an agent was woken.
    pub agents_woken: u64,
    /// How many nodes they entered.
    pub nodes_entered: u64,
    /// How many searches ended.
    pub searches_ended: u64,
    /// Units of search spent.
    pub search_work: u64,
    /// How many queries were issued.
    pub queries: u64,
    /// Agents with cause to think that the budget left for later.
    pub agents_waiting: u64,
    /// Searches that have not ended.
    pub searches_waiting: u64,
    /// Queries that the budget left for later.
    pub queries_waiting: u64,
}

/// What every think of a round reads. A macro, so that it borrows only those fields of the world.
macro_rules! frame {
    ($world:expr, $round:expr, $previous_time:expr) => {
        $crate::brain::Frame {
            library: &$world.library.0,
            shared: &$world.shared,
            traps: &$world.traps,
            tracer: $world.tracer.as_deref(),
            is_watched: !$world.traps.is_empty() || $world.tracer.is_some(),
            round: $round,
            is_stepping: $world.schedule.is_stepping,
            tick: $world.steps as u32,
            time: $world.time,
            previous_time: $previous_time,
            may_search: $world.searches.has_budget(),
            simd: $world.settings.simd,
            journaling: $world.journal.is_on(),
        }
    };
}

pub(super) use frame;

impl World {
    /// Advances time by `dt` seconds, and lets every agent that has something to react to think. The clock
    /// shows the sum of the steps to the nearest microsecond.
    pub fn step(&mut self, dt: f64) -> Result<(), WorldError> {
        let (whole, remainder) = self.split_step(dt)?;
        self.step_micros(whole)?;
        self.time_remainder = remainder;
        Ok(())
    }

    /// How many microseconds the clock would gain in a step of `dt` seconds, which depends on what earlier steps left
    /// over.
    pub fn micros_in_step(&self, dt: f64) -> Result<u64, WorldError> {
        self.split_step(dt).map(|(whole, _)| whole)
    }

    fn split_step(&self, dt: f64) -> Result<(Micros, f64), WorldError> {
        WorldError::check_seconds("`dt`", dt)?;
        Ok(whole_micros(dt, self.time_remainder))
    }

    /// As [`Self::step`], in microseconds.
    pub fn step_micros(&mut self, dt: u64) -> Result<(), WorldError> {
        let fits = dt < LONGEST - self.time;
        WorldError::check(fits, "`dt`", "small enough to keep the clock under 36,000 years", dt)?;
        self.check_backlog()?;
        self.journal.input(|| Input::Step { micros: dt });
        self.end_set_up();
        let previous_time = if self.schedule.backlog == 0 { self.time } else { 0 };
        (self.time, self.steps, self.stats) = (self.time + dt, self.steps + 1, StepStats::default());
        self.refill_budget();
        self.sweep_groups();
        self.step_senses();
        self.step_claims();
        self.schedule.begin_step(self.time, self.settings.budget.agents);
        self.run_rounds(Round::Step, previous_time);
        Ok(())
    }

    pub(super) fn refill_budget(&mut self) {
        let Budget { search_work, searches, key_queries, .. } = self.settings.budget;
        (self.searches.work_left, self.searches.starts_left) = (search_work, searches);
        self.queries.keys_left = key_queries;
    }

    /// Lets the agents whose actions or queries the host has just answered go on in the same frame, with no
    /// time passing. Nothing is aborted until the next step.
    pub fn settle(&mut self) {
        if self.check_backlog().is_err() {
            return;
        }
        self.journal.input(|| Input::Settle);
        self.settle_senses();
        self.retake_claims();
        self.schedule.begin_settle();
        self.run_rounds(Round::Settle, 0);
    }

    /// What the last step did.
    pub fn stats(&self) -> StepStats {
        let sightlines = self.perception.as_ref().map_or(0, |perception| perception.waiting_questions());
        StepStats {
            agents_waiting: self.schedule.backlog as u64,
            searches_waiting: self.searches.len() as u64,
            queries_waiting: (self.queries.unsent.len() + sightlines) as u64,
            ..self.stats
        }
    }

    fn run_rounds(&mut self, first: Round, previous_time: Micros) {
        let is_busy = tasks_worth_making(&self.library, &self.schedule.thinking, self.workers.as_deref()) > 1;
        let Some(workers) = self.workers.as_ref().filter(|_| is_busy).cloned() else {
            return self.run_rounds_here(first, previous_time);
        };
        let mut waiting = Some(self);
        let mut run_once = || _ = waiting.take().map(|world| world.run_rounds_here(first, previous_time));
        workers.carry_out(&mut run_once);
        // A job system that drops the work must not make agents miss their turn.
        run_once();
    }

    fn run_rounds_here(&mut self, first: Round, previous_time: Micros) {
        self.schedule.is_stepping = first == Round::Step;
        self.run_round(first, previous_time);
        for round in 1.. {
            self.serve_searches(round as u32);
            if round == MAX_ROUNDS {
                self.searches.exhaust();
            }
            if self.requests.are_waiting() {
                self.serve_requests(round < MAX_ROUNDS, previous_time);
            }
            if !self.schedule.begin_next_round() {
                break;
            }
            self.run_round(Round::Resume, previous_time);
        }
        self.publish_claims();
        self.issue_key_queries();
        self.freeze_senses_of_held_agents();
    }

    /// Agents that only read what is shared think first, all from the same picture of it. Those that can
    /// write it follow one by one, each seeing the writes of those before: so only one takes the squad's grenade.
    fn run_round(&mut self, round: Round, previous_time: Micros) {
        self.schedule.announcements.clear();
        let mut readers = std::mem::take(&mut self.schedule.thinking);
        let mut writers = std::mem::take(&mut self.schedule.thinking_in_turn);
        if self.library.0.writes_shared {
            let taken = readers.iter_mut().map(|tile| tile.extract(|slot| self.program(slot).writes_shared));
            writers.extend(taken.filter(|tile| tile.members != 0));
        }
        self.ration(round, Queue::Readers, &mut readers, |world, tiles| {
            world.think_together(round, previous_time, tiles);
            world.collect_requests();
        });
        self.run_writers(round, previous_time, &mut writers);
        writers.clear();
        (self.schedule.thinking, self.schedule.thinking_in_turn) = (readers, writers);
    }

    /// Leaves their output in the outbox.
    pub(super) fn think_together(&mut self, round: Round, previous_time: Micros, tiles: &[Tile]) {
        let (frame, workers) = (frame!(self, round, previous_time), self.workers.as_deref());
        self.workspaces.think(&self.library, &frame, tiles, self.agents.range(), &mut self.outbox, workers);
    }

    pub(super) fn think_alone(&mut self, slot: u32, round: Round, previous_time: Micros) {
        let frame = frame!(self, round, previous_time);
        self.agents.range().thinker(&frame, slot, &mut self.outbox).think();
        self.collect(slot);
    }

    /// For looking ahead between two steps.
    #[cfg(feature = "debug")]
    pub(crate) fn still_frame(&self) -> crate::brain::Frame<'_> {
        crate::brain::Frame { tracer: None, ..frame!(self, Round::Settle, 0) }
    }

    /// Has an agent do something outside a round, such as stop.
    pub(crate) fn direct<T>(&mut self, slot: u32, act: impl FnOnce(&mut Thinker<'_>) -> T) -> T {
        let result = self.with_thinker(slot, |thinker| {
            if thinker.program.is_extended {
                thinker.review_answers();
            }
            act(thinker)
        });
        self.outbox.requests.push((slot, Request::Timer));
        self.collect(slot);
        self.publish_claims();
        result
    }

    /// For what leaves nothing in the outbox.
    pub(crate) fn with_thinker<T>(&mut self, slot: u32, act: impl FnOnce(&mut Thinker<'_>) -> T) -> T {
        let frame = frame!(self, Round::Settle, 0);
        act(&mut self.agents.range().thinker(&frame, slot, &mut self.outbox))
    }

    /// Takes in all that one agent has put in the outbox.
    pub(super) fn collect(&mut self, slot: u32) {
        self.schedule.announcements.exempt(slot);
        self.collect_requests();
        self.apply_shared_writes();
    }

    pub(super) fn collect_requests(&mut self) {
        self.stats.agents_woken += std::mem::take(&mut self.outbox.thinks);
        self.stats.nodes_entered += std::mem::take(&mut self.outbox.nodes_entered);
        self.schedule.work_done += std::mem::take(&mut self.outbox.work);
        self.journal.events(&mut self.outbox.events);
        let mut requests = std::mem::take(&mut self.outbox.requests);
        for (slot, request) in requests.drain(..) {
            match request {
                Request::NextTick => self.schedule.next_step.insert(slot),
                Request::Timer => self.schedule.set_timer(slot, &self.agents[slot]),
                Request::WatchWorld => self.enlist_watcher(slot),
                Request::Search => self.searches.join(slot),
                Request::Questions => self.queries.enqueue_questions(slot, &mut self.agents[slot]),
                Request::Release => self.requests.releasing.push(slot),
                Request::Serve => self.requests.parked.push(slot),
                Request::Resume => self.schedule.next_round.insert(slot),
                Request::Ask(number) => self.queries.enqueue(slot, number, &self.agents[slot]),
            }
        }
        self.outbox.requests = requests;
    }
}
