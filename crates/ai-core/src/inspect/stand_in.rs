//! A throwaway copy of an agent, on which the executor's own look-ahead can run.

use super::reading::Reading;
use crate::brain::{Agent, AgentParts, DomainOp, Flow, Frame, Outbox, Row, Setbacks, Thinker, WakeState};
use crate::model::{Fact, Formula};
use crate::planner::{Search, SearchEnd};
use crate::value::AgentId;
use crate::value::cell::Cell;
use crate::world::World;

/// All the search that one look at an agent may do: a few milliseconds.
const MOST_WORK: u64 = 200_000;
/// Charged for each search, so that their number is bounded too.
const OVERHEAD: u64 = 500;

/// Why looking ahead came to no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Unknown {
    /// It read an asked key that has never been answered.
    Unanswered,
    /// It takes more search than a look may do.
    Unsearched,
}

pub(crate) struct StandIn<'w> {
    frame: Frame<'w>,
    id: AgentId,
    agent: Agent,
    wake_state: WakeState,
    row: Vec<Cell>,
    block: Vec<u8>,
    setbacks: Setbacks,
    outbox: Outbox,
    work_per_search: u64,
    work_left: u64,
}

impl<'w> StandIn<'w> {
    pub(super) fn new(world: &'w World, slot: u32) -> Self {
        let (frame, agents) = (world.still_frame(), &world.agents);
        let wake_state = agents.wake_states[slot as usize];
        let mut agent = Agent { block: 0, ..agents[slot].clone() };
        if let Some(rare) = &mut agent.rare {
            // So that an earlier verdict serves only if nothing that it read has changed.
            rare.planning.pending = None;
            rare.planning.verdicts.iter_mut().for_each(|verdict| verdict.is_fresh = false);
        }
        Self {
            id: agents.id(slot),
            agent,
            wake_state,
            row: agents.row(slot).to_vec(&frame.library.layout),
            block: agents.block(slot)[..frame.library.program(wake_state.brain).slots.size as usize].to_vec(),
            frame,
            setbacks: agents.page(slot).setbacks.clone(),
            outbox: Outbox::default(),
            work_per_search: world.settings.budget.work_per_search,
            work_left: MOST_WORK,
        }
    }

    pub(super) fn thinker(&mut self) -> Thinker<'_> {
        let Self { frame, id, agent, wake_state, row, block, setbacks, outbox, .. } = self;
        let parts = AgentParts { id: *id, agent, wake_state, row: Row::alone(row), block, setbacks };
        Thinker::new(frame, parts, outbox)
    }

    /// Asks until no search stands in the way of an answer.
    pub(super) fn look<T>(&mut self, mut ask: impl FnMut(&mut Thinker<'_>) -> Flow<T>) -> Result<T, Unknown> {
        loop {
            match ask(&mut self.thinker()) {
                Ok(answer) => return Ok(answer),
                Err(_) => self.search()?,
            }
        }
    }

    fn search(&mut self) -> Result<(), Unknown> {
        let (library, program) = (self.frame.library, self.frame.library.program(self.wake_state.brain));
        let planning = &mut self.agent.rare().planning;
        let site = planning.pending.ok_or(Unknown::Unanswered)?.question.site;
        let domain = program.domains().nth(site as usize).ok_or(Unknown::Unsearched)?;
        let (space, limit) =
            (&library.spaces[domain.rules.index()], self.work_per_search.min(self.work_left));
        let mut search = Search::default();
        search.begin(space, &planning.problem, limit);
        let end = if limit > 0 { search.advance(space, u64::MAX) } else { None };
        self.work_left = self.work_left.saturating_sub(search.spent() + OVERHEAD);
        // Giving up sooner than the agent would proves nothing.
        let Some(end) = end.filter(|end| *end != SearchEnd::Budget || limit == self.work_per_search) else {
            planning.pending = None;
            return Err(Unknown::Unsearched);
        };
        planning.conclude(program, end, search.steps(), search.cost());
        Ok(())
    }

    pub(super) fn read(&mut self, formula: &Formula) -> Reading {
        let model = &self.frame.library.model;
        Reading::of(formula, model, &self.thinker().blackboard())
    }

    /// Those of the facts that do not hold.
    pub(super) fn unmet<'f>(
        &mut self,
        domain: &DomainOp,
        facts: impl IntoIterator<Item = &'f Fact>,
    ) -> Vec<Reading> {
        let (model, thinker) = (&self.frame.library.model, self.thinker());
        let unmet = facts.into_iter().filter(|fact| !thinker.holds(domain, fact));
        unmet.map(|fact| Reading::of_fact(fact, &domain.inputs, model, &thinker.blackboard())).collect()
    }
}
