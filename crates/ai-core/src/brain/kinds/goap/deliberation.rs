//! Between a domain and the searches that it needs: asking for them, and remembering their verdicts.
//!
//! An agent has one search at a time. A verdict is kept with a fingerprint of all that its search read,
//! and holds until that changes. A *deliberation* is a run of thinks that each wait for a search; once it
//! spans ticks, its own verdicts are trusted unchecked, or an agent whose keys change in every tick would
//! never finish choosing.

use super::*;
use crate::planner::{Problem, SearchEnd};
use crate::value::mix;

impl Thinker<'_> {
    pub(crate) fn planning(&mut self) -> &mut Planning {
        &mut self.agent.rare().planning
    }

    /// Whether the goal has a plan, preferring one without the actions that have failed in its turn.
    /// With `take`, a true answer leaves that plan in the planning's `found`.
    pub(crate) fn has_plan(
        &mut self,
        domain: &DomainOp,
        goal: u32,
        under_way: Option<u32>,
        take: bool,
    ) -> Flow<bool> {
        let question = self.question(domain, goal, under_way);
        Ok(self.answer(domain, question, take)?
            || (question.avoids_failed
                && self.answer(domain, SearchTopic { avoids_failed: false, ..question }, take)?))
    }

    /// Whether some action has failed in the goal's turn, and no plan is left without those that have.
    pub(crate) fn has_every_route_failed(&mut self, domain: &DomainOp, goal: u32) -> Flow<bool> {
        let question = self.question(domain, goal, None);
        Ok(question.avoids_failed && !self.answer(domain, question, false)?)
    }

    pub(crate) fn question(&mut self, domain: &DomainOp, goal: u32, under_way: Option<u32>) -> SearchTopic {
        let site = domain.site;
        let avoids_failed =
            self.planning().failures.iter().any(|failure| (failure.site, failure.goal) == (site, goal));
        let candidate = self.enclosing_candidate(self.program.domains[site as usize]);
        SearchTopic { site, goal, avoids_failed, under_way, candidate }
    }

    fn answer(&mut self, domain: &DomainOp, question: SearchTopic, take: bool) -> Flow<bool> {
        let mut problem = std::mem::take(&mut self.out.scratch.problem);
        let posed = self.pose(domain, question, &mut problem);
        let answer = posed.and_then(|()| self.recall_or_search(question, &problem, take));
        self.out.scratch.problem = problem;
        answer
    }

    fn recall_or_search(&mut self, question: SearchTopic, problem: &Problem, take: bool) -> Flow<bool> {
        let (fingerprint, tick, planning) = (fingerprint(problem), self.frame.tick, self.planning());
        let is_late = planning.deliberating_since.is_some_and(|since| since != tick);
        if let Some(verdict) = planning.verdicts.iter().find(|verdict| verdict.question == question) {
            let is_trusted = is_late && verdict.is_fresh;
            let has_steps = || {
                planning.found_for == Some(question) && (is_trusted || same_costs(&planning.problem, problem))
            };
            let is_found = verdict.end == SearchEnd::Found;
            if (is_trusted || verdict.fingerprint == fingerprint) && (!is_found || !take || has_steps()) {
                return Ok(is_found);
            }
            // It will be trusted in the next tick.
            if verdict.is_fresh && !is_late {
                self.look_again();
            }
        }
        // The first need of a think is the one that is served.
        let is_being_served = self.planning().pending.is_some_and(|pending| pending.question == question);
        if !is_being_served && !self.notes.contains(Notes::SEARCHING) {
            let serial = self.agent.next_serial();
            let planning = self.planning();
            (planning.pending, planning.found_for) = (Some(Pending { question, fingerprint, serial }), None);
            planning.problem.copy_from(problem);
            planning.deliberating_since.get_or_insert(tick);
            self.request(Request::Search);
            self.out.work += self.blackboard().work_of_posing(&self.frame.library.spaces);
            self.notes |= Notes::POSED;
        }
        self.notes |= Notes::SEARCHING;
        Err(Parked)
    }

    /// Returns the phase to begin with.
    pub(crate) fn take_up_parked_think(&mut self) -> Phase {
        let resume = self.agent.rare.as_mut().and_then(|rare| rare.planning.resume.take());
        if let Some((phase, notes, tested_up_to)) = resume {
            (self.notes, self.tested_up_to) = (self.notes | notes, tested_up_to);
            return phase;
        }
        // Its search has ended late, so phase 2 has yet to hear of it.
        if self.frame.round == Round::Resume {
            self.notes |=
                if self.frame.is_stepping { Notes::STEPPING | Notes::WATCHING } else { Notes::AGAIN };
        }
        Phase::Results
    }

    /// Whether the think is to be taken up again once this round's searches are served. One that has only found an
    /// earlier search still under way is not, or an agent would gain a turn by being woken for nothing.
    pub(crate) fn waits_for_search(&self) -> bool {
        let has_moved = self.notes.contains(Notes::MOVED) && !self.agent.flags.contains(Flags::PARKED);
        self.frame.may_search
            && self.notes.contains(Notes::SEARCHING)
            && (has_moved || self.notes.contains(Notes::POSED))
    }

    pub(crate) fn end_deliberation(&mut self, parked: Option<Phase>) {
        if self.program.domains.is_empty() {
            return;
        }
        let (notes, tick, is_held) = (self.notes, self.frame.tick, self.agent.flags.contains(Flags::HELD));
        if notes.contains(Notes::SEARCHING) {
            // From where it has gone meanwhile, it may need another search first, or none.
            if notes.contains(Notes::DID_WITHOUT) && notes.intersects(Notes::EFFECTS) {
                self.look_again();
            }
            if let Some(phase) = parked.filter(|_| self.waits_for_search() && !is_held) {
                self.keep_place(phase);
                self.request(Request::Resume);
            }
            return;
        }
        let planning = self.planning();
        let Some(since) = planning.deliberating_since.filter(|_| !is_held) else { return };
        // Only a step asks all the questions, so only a step can find that a search is no longer wanted.
        let has_news = since != tick || planning.pending.is_some();
        if has_news && !notes.contains(Notes::STEPPING) {
            return self.look_again();
        }
        (planning.deliberating_since, planning.pending) = (None, None);
        planning.verdicts.iter_mut().for_each(|verdict| verdict.is_fresh = false);
        self.notes.set(Notes::AGAIN, has_news || notes.contains(Notes::AGAIN));
    }
}

/// Of all that decides whether a problem has a plan.
pub(crate) fn fingerprint(problem: &Problem) -> u64 {
    let bits = |number: &f64| if number.is_nan() { u64::MAX } else { number.to_bits() };
    let state = problem.state.iter().map(bits);
    let word = |costs: &[f64]| costs.iter().fold(0, |word, cost| word << 1 | u64::from(cost.is_nan()));
    let closed = problem.costs.chunks(64).map(word);
    state.chain(closed).fold(u64::from(problem.under_way.is_some()), mix)
}

fn same_costs(one: &Problem, other: &Problem) -> bool {
    let same = |(one, other): (&f64, &f64)| one == other || (one.is_nan() && other.is_nan());
    one.under_way == other.under_way && one.costs.iter().zip(&other.costs).all(same)
}
