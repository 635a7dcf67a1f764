//! Copies the searches of one world to another. A world that is rewound keeps what it has found out about the same
//! problems, so that a game which rewinds in every frame does not begin its long searches again each time.

use std::collections::VecDeque;

use super::running::{Findings, Request, Running};
use super::{PLACES, Searches};
use crate::planner::Problem;
use crate::value::CopyState;
use crate::world::World;

const REMEMBERED: usize = 2 * PLACES;

#[derive(Default)]
struct Answered {
    domain: usize,
    limit: u64,
    problem: Problem,
    findings: Findings,
}

/// The late searches that were answered last, oldest first. A rewind may go back to before their ends were known.
#[derive(Default)]
pub(super) struct RecentAnswers {
    /// Only a world that has been rewound keeps any.
    is_kept: bool,
    answers: VecDeque<Answered>,
}

impl RecentAnswers {
    pub(super) fn add(&mut self, running: &Running, request: Request<'_>) {
        if self.is_kept && self.find(running, request).is_none() {
            let oldest = if self.answers.len() == REMEMBERED { self.answers.pop_front() } else { None };
            let mut answered = oldest.unwrap_or_default();
            (answered.domain, answered.limit) = (request.domain, running.limit);
            answered.problem.copy_from(request.problem);
            answered.findings.copy_state(&running.findings);
            self.answers.push_back(answered);
        }
    }

    fn find(&self, running: &Running, request: Request<'_>) -> Option<&Findings> {
        let is_same = |answered: &&Answered| {
            (answered.domain, answered.limit) == (request.domain, running.limit)
                && answered.problem.is_same(request.problem)
        };
        self.answers.iter().find(is_same).map(|answered| &answered.findings)
    }
}

impl World {
    /// The agents are yet to be copied.
    pub(in crate::world) fn copy_searches(&mut self, source: &Self) {
        let Searches {
            lines,
            running,
            work_left,
            starts_left,
            spare: _,
            speculative: _,
            recent: _,
            ended: _,
            supplied: _,
        } = &source.searches;
        let (own, library) = (&mut self.searches, &*self.library.0);
        own.lines.copy_state(lines);
        (own.work_left, own.starts_left) = (*work_left, *starts_left);
        own.recent.is_kept = true;

        let is_same = |own: &Running, original: &Running| {
            let requests = own.wanted(&self.agents, library).zip(original.wanted(&source.agents, library));
            (own.is_begun, own.slot, own.limit) == (true, original.slot, original.limit)
                && requests.is_some_and(|(one, other)| {
                    one.domain == other.domain && one.problem.is_same(other.problem)
                })
        };
        own.spare
            .extend(own.running.extract_if(.., |own| !running.iter().any(|original| is_same(own, original))));
        for (place, original) in running.iter().enumerate() {
            if let Some(later) = own.running[place..].iter().position(|own| is_same(own, original)) {
                own.running.swap(place, place + later);
                own.running[place].go_back_to(original);
                continue;
            }
            let mut copy = own.spare.pop().unwrap_or_default();
            copy.copy_state(original);
            copy.is_begun = false;
            let request = original.wanted(&source.agents, library);
            if let Some(findings) = request.and_then(|request| own.recent.find(original, request)) {
                copy.findings.copy_state(findings);
            }
            own.running.insert(place, copy);
        }
        own.spare.extend(own.running.drain(running.len()..));
    }
}

impl Running {
    /// The original is a search of the same problem.
    fn go_back_to(&mut self, original: &Self) {
        (self.serial, self.charged) = (original.serial, original.charged);
        let extent = |findings: &Findings| (findings.end.is_some(), findings.work);
        if extent(&original.findings) > extent(&self.findings) {
            self.findings.copy_state(&original.findings);
        }
    }
}
