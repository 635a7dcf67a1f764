//! Who waits for what, and the searches under way, into a save and back out of it.

use super::format::{self, Findings, Number, Queues};
use super::{SaveResult, require};
use crate::value::{Added, AskId, StateHasher, pair};
use crate::world::searches::{PLACES, Running, Wait};
use crate::world::{Budget, World};

impl World {
    pub(super) fn queues(&self) -> Queues {
        let running = self.searches.running.iter().map(|running| self.save_search(running));
        let line = |wait| self.searches.lines[wait].slots().iter().copied().collect();
        Queues {
            turn: self.schedule.turn,
            planning_turns: self.schedule.work_turns,
            backlog: self.schedule.backlog as u32,
            untried_searches: line(Wait::FirstTry),
            long_searches: line(Wait::Place),
            running_searches: running.collect(),
            search_work_left: self.searches.work_left,
            search_starts_left: self.searches.starts_left,
            unsent_queries: self.queries.unsent.iter().map(|id| (id.slot, id.count)).collect(),
            key_queries_left: self.queries.keys_left,
            sifted_searches: Added(Wait::SIFTING.map(line)),
        }
    }

    /// All that [`Self::queues`] gives, but for what searches have found.
    pub(super) fn hash_queues(&self, hasher: &mut StateHasher) {
        let (schedule, searches, unsent) = (&self.schedule, &self.searches, &self.queries.unsent);
        hasher.encoded((schedule.turn, schedule.work_turns, schedule.backlog as u32));
        hasher.encoded((searches.work_left, searches.starts_left, self.queries.keys_left));
        for wait in Wait::ALL {
            searches.lines[wait].slots().iter().for_each(|slot| _ = hasher.put((*slot).into(), wait as u64));
        }
        hasher.put(searches.running.len() as u64, unsent.len() as u64);
        for running in &searches.running {
            hasher.encoded((running.slot, running.serial, self.progress_of(running)));
        }
        unsent.iter().for_each(|id| _ = hasher.put(pair(id.slot, id.count), 0));
    }

    /// What it has spent and its limit, or zeros if nobody wants it now.
    fn progress_of(&self, running: &Running) -> (u64, u64) {
        if self.is_search_wanted(running) { (running.charged, running.limit) } else { (0, 0) }
    }

    /// Without what a rewound world knows of the future.
    fn save_search(&self, running: &Running) -> format::Search {
        let (&Running { slot, serial, ref findings, .. }, (spent, limit)) =
            (running, self.progress_of(running));
        let end = findings.end.map(|end| (end, findings.steps.clone(), Number::of(findings.cost)));
        let findings = (findings.work < spent).then_some(Findings { work: findings.work, end });
        format::Search { slot, serial, spent, limit, findings: Added(findings) }
    }

    pub(super) fn restore_queues(&mut self, saved: &Queues, is_edited: bool) -> SaveResult<()> {
        (self.schedule.turn, self.schedule.backlog) = (saved.turn, saved.backlog as usize);
        self.schedule.work_turns = saved.planning_turns;
        self.queries.unsent.extend(saved.unsent_queries.iter().map(|&(slot, count)| AskId { slot, count }));
        (self.queries.keys_left, self.searches.starts_left) =
            (saved.key_queries_left, saved.search_starts_left);
        self.searches.work_left = saved.search_work_left;
        if is_edited {
            return Ok(());
        }
        const FAULT: &str = "its queue of searches is impossible";
        let [tiny, small, full] = &saved.sifted_searches.0;
        let lines = [&saved.untried_searches, tiny, small, full, &saved.long_searches];
        let running = saved.running_searches.iter().map(|search| &search.slot);
        let is_possible =
            lines.into_iter().flatten().chain(running).all(|slot| (*slot as usize) < self.agents.slots.len());
        require(is_possible && saved.running_searches.len() <= PLACES, FAULT)?;
        for (wait, slots) in Wait::ALL.into_iter().zip(lines) {
            slots.iter().for_each(|slot| self.searches.lines[wait].join(*slot));
        }
        saved.running_searches.iter().try_for_each(|search| self.restore_search(search))
    }

    /// The search catches up in later steps. One that claims more than the budget allows, or that a forged save could make
    /// one step run for seconds, starts afresh.
    fn restore_search(&mut self, saved: &format::Search) -> SaveResult<()> {
        let (&format::Search { slot, serial, spent, limit, .. }, own_limit) =
            (saved, self.settings.budget.work_per_search);
        let resumes = limit <= own_limit.max(Budget::default().work_per_search)
            && spent <= Budget::UNLIMITED.work_per_search;
        let mut running = Running::default();
        running.reset(slot, serial, if resumes { limit } else { own_limit });
        if resumes && self.is_search_wanted(&running) {
            let findings = saved.findings.0.as_ref();
            (running.charged, running.findings.work) =
                (spent, findings.map_or(spent, |it| it.work.min(spent)));
            if let Some((end, steps, cost)) = findings.and_then(|findings| findings.end.as_ref()) {
                require(self.could_find(slot, *end, steps), "a search has found what it cannot")?;
                (running.findings.end, running.findings.cost) = (Some(*end), cost.get());
                running.findings.steps.clone_from(steps);
            }
        }
        self.searches.running.push(running);
        Ok(())
    }
}
