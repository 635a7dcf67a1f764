//! A search under way.
//!
//! A save or a checkpoint holds none of a search's tables, so the search has to be run again from its problem, and
//! still end in the same tick. To leave time for that, a long search that has outlasted a step is *late*: its answer
//! is due only once it has been charged a quarter more than it took. So a search that was known not to end within
//! some work cannot be due for another quarter of that, in which a restored world catches up at four times the pace.

use crate::brain::Compiled;
use crate::planner::{Problem, Search, SearchEnd, SearchSpace};
use crate::value::copy_fields;
use crate::world::agents::Agents;

/// How many units a search that is catching up runs for each that it is charged.
const PACE: u64 = 4;

/// The charge at which the answer of a late search that took `work` is due.
fn due(work: u64) -> u64 {
    work.saturating_add(work / PACE)
}

/// What running a search has shown. It follows from the problem and the limit alone.
#[derive(Debug, Default)]
pub(crate) struct Findings {
    /// The search takes at least this much work; with an `end`, exactly this much.
    pub work: u64,
    pub end: Option<SearchEnd>,
    pub steps: Vec<u32>,
    pub cost: f64,
}

copy_fields!(Findings: work, end, steps, cost);

#[derive(Default)]
pub(crate) struct Running {
    pub slot: u32,
    /// The serial of the agent's pending search when this one began.
    pub serial: u32,
    pub limit: u64,
    /// What the budget has paid for it.
    pub charged: u64,
    pub findings: Findings,
    /// Decided anew each time that searches are served.
    pub(super) is_late: bool,
    /// Whether `search` is of this problem. It may be behind what has been charged, or after a rewind, ahead.
    pub(super) is_begun: bool,
    pub(super) search: Search,
}

copy_fields!(Running: slot, serial, limit, charged, findings; except is_late, is_begun, search);

/// The work that one grant used, and the end if that is due. `None` if nobody wants the search now.
pub(super) type GrantResult = Option<(u64, Option<SearchEnd>)>;

/// What an agent is waiting to have searched.
#[derive(Clone, Copy)]
pub(super) struct Request<'a> {
    pub serial: u32,
    pub problem: &'a Problem,
    /// The number of `space` in the library.
    pub domain: usize,
    pub space: &'a SearchSpace,
}

impl<'a> Request<'a> {
    pub(super) fn of(slot: u32, agents: &'a Agents, library: &'a Compiled) -> Option<Self> {
        let planning = &agents[slot].rare.as_ref()?.planning;
        let pending = planning.pending?;
        let domain = library.program(agents.brain(slot)).domains().nth(pending.question.site as usize)?;
        let (serial, domain) = (pending.serial, domain.rules.index());
        Some(Self { serial, problem: &planning.problem, domain, space: &library.spaces[domain] })
    }
}

impl Running {
    /// Makes it a search on which nothing has been spent, in the memory that it has.
    pub(crate) fn reset(&mut self, slot: u32, serial: u32, limit: u64) {
        (self.slot, self.serial, self.limit) = (slot, serial, limit.min(Search::GREATEST_LIMIT));
        (self.charged, self.is_late, self.is_begun) = (0, false, false);
        (self.findings.work, self.findings.end) = (0, None);
    }

    /// Its agent's request, unless the agent has moved on since this one began.
    pub(super) fn wanted<'a>(&self, agents: &'a Agents, library: &'a Compiled) -> Option<Request<'a>> {
        Request::of(self.slot, agents, library).filter(|request| request.serial == self.serial)
    }

    pub(super) fn advance(&mut self, request: Request<'_>, grant: u64) -> (u64, Option<SearchEnd>) {
        let before = self.charged;
        let end =
            if self.is_late { self.advance_late(request, grant) } else { self.advance_now(request, grant) };
        (self.charged.saturating_sub(before), end)
    }

    /// Charges the work that is done, which may be one small step more than the grant.
    fn advance_now(&mut self, request: Request<'_>, grant: u64) -> Option<SearchEnd> {
        let until = self.charged.saturating_add(grant);
        // Where a search pauses is found only by coming to it.
        self.is_begun &= self.search.spent() < until;
        let end = self.run_until(request, until);
        self.charged = self.search.spent();
        end
    }

    fn advance_late(&mut self, request: Request<'_>, grant: u64) -> Option<SearchEnd> {
        if self.findings.end.is_none() {
            self.run_until(request, self.work_to_reach(grant));
        }
        let (charged, due) = (self.charged.saturating_add(grant), due(self.findings.work));
        let end = self.findings.end.filter(|_| due <= charged);
        self.charged = if end.is_some() { due } else { charged };
        end
    }

    /// How far a late search must have been run once it has had the grant.
    fn work_to_reach(&self, grant: u64) -> u64 {
        let (done, known) = (if self.is_begun { self.search.spent() } else { 0 }, self.findings.work);
        let charged = self.charged.saturating_add(grant);
        let paced = charged.min(done.saturating_add(grant.saturating_mul(PACE)));
        if due(known) <= charged {
            // Only running it can tell whether it is due now.
            return paced.max(charged - charged / (PACE + 1) + 1);
        }
        // One that was saved while it was catching up has less time left, and goes faster.
        let (lag, time_left) = (known.saturating_sub(done), due(known) - self.charged);
        paced.max(done + (u128::from(lag) * u128::from(grant) / u128::from(time_left)) as u64)
    }

    fn run_until(&mut self, request: Request<'_>, work: u64) -> Option<SearchEnd> {
        let (search, findings) = (&mut self.search, &mut self.findings);
        if !std::mem::replace(&mut self.is_begun, true) {
            search.begin(request.space, request.problem, self.limit);
        }
        let end = search.advance(request.space, work.saturating_sub(search.spent()));
        if end.is_some() {
            (findings.work, findings.end, findings.cost) = (search.spent(), end, search.cost());
            search.steps().clone_into(&mut findings.steps);
        } else if findings.end.is_none() {
            findings.work = findings.work.max(search.spent());
        }
        end
    }
}
