//! A throwaway copy of an agent, on which the executor's own look-ahead can run.

use super::questions::Unserved;
use super::reading::Reading;
use crate::brain::{
    Agent, AgentParts, DomainOp, Flow, Frame, KeyTile, OpIndex, Outbox, Program, Row, Setbacks, Slot,
    Thinker, WakeState,
};
use crate::model::{Fact, Formula, Model};
use crate::planner::{Search, SearchEnd};
use crate::value::{AgentId, Value};
use crate::world::World;

/// All the search that one look at an agent may do: a few milliseconds.
const MOST_WORK: u64 = 200_000;
/// Charged for each search, so that their number is bounded too.
const OVERHEAD: u64 = 500;

/// Why looking ahead came to no answer.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Unknown {
    /// It read an asked key that has never been answered.
    Unanswered,
    Unserved(Unserved),
    /// It takes more search than a look may do.
    Unsearched,
}

pub(crate) struct StandIn<'w> {
    frame: Frame<'w>,
    id: AgentId,
    agent: Agent,
    wake_state: WakeState,
    tile: KeyTile,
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
        let mut stand_in = Self {
            id: agents.id(slot),
            agent,
            wake_state,
            tile: agents.tile(slot).clone(),
            block: agents.block(slot)[..frame.library.program(wake_state.brain).slots.size as usize].to_vec(),
            frame,
            setbacks: agents.page(slot).setbacks.clone(),
            outbox: Outbox::default(),
            work_per_search: world.settings.budget.work_per_search,
            work_left: MOST_WORK,
        };
        if stand_in.program().is_extended {
            stand_in.thinker().review_answers();
        }
        stand_in
    }

    pub(super) fn model(&self) -> &'w Model {
        &self.frame.library.model
    }

    pub(super) fn program(&self) -> &'w Program {
        self.frame.library.program(self.wake_state.brain)
    }

    pub(super) fn thinker(&mut self) -> Thinker<'_> {
        let Self { frame, id, agent, wake_state, tile, block, setbacks, outbox, .. } = self;
        let row = Row::new(tile, id.slot, frame.library.program(wake_state.brain));
        let parts = AgentParts { id: *id, agent, wake_state, row, block, setbacks };
        Thinker::new(frame, parts, outbox)
    }

    /// Asks until no search stands in the way of an answer.
    pub(super) fn look<T>(&mut self, mut ask: impl FnMut(&mut Thinker<'_>) -> Flow<T>) -> Result<T, Unknown> {
        loop {
            let (answer, unserved) = {
                let mut thinker = self.thinker();
                let earlier = thinker.questions_read();
                (ask(&mut thinker), Unserved::since(&thinker, earlier))
            };
            match (answer, unserved) {
                (Ok(answer), _) => return Ok(answer),
                (Err(_), Some(unserved)) if self.agent.rare().planning.pending.is_none() => {
                    return Err(Unknown::Unserved(unserved));
                }
                (Err(_), _) => self.search()?,
            }
        }
    }

    /// Binds each `let` around the op, of the gates that would be entered on the way. Returns what that has displaced.
    pub(super) fn bind_lets(
        &mut self,
        op: OpIndex,
        is_entered: impl Fn(OpIndex) -> bool,
    ) -> Vec<(Slot<Value>, Value)> {
        let (program, mut thinker, mut displaced) = (self.program(), self.thinker(), Vec::new());
        let around = program.outwards(op).filter(|op| is_entered(op.index));
        let gates: Vec<_> = around.filter_map(|op| program.full_gate_at(op.index)).collect();
        for gate in gates.into_iter().rev() {
            displaced.extend(gate.lets.iter().map(|named| (named.value, thinker.get(named.value))));
            // A name that lacks an answer is unset.
            _ = gate.bind(&mut thinker);
        }
        displaced
    }

    pub(super) fn put_back(&mut self, displaced: Vec<(Slot<Value>, Value)>) {
        displaced.into_iter().for_each(|(slot, value)| self.thinker().set_quietly(slot, value));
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
