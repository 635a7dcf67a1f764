//! One agent's progress through one brain: its block, its setbacks, its plans and its firings.

use super::catalog::Matching;
use super::cursors::chosen_child;
use super::format::{self, Position};
use super::nodes::NodeMatch;
use super::{SaveError, SaveResult, values};
use crate::brain::{
    Answer, Compiled, Cursor, Firing, ListStanding, NO_OP, NodeRecords, Page, Planning, SetbackList,
    Setbacks, Store, Suspended, Variable,
};
use crate::model::OwnedList;
use crate::value::{Added, BrainId, Candidate, EntityId, Micros, mix};
use crate::world::World;

/// Room for this many marks spares most agents' lists from growing.
const USUAL_MARKS: usize = 16;

/// The brain that an agent runs, or the one that it has set aside.
#[derive(Clone, Copy)]
pub(super) struct BrainState<'a> {
    pub brain: BrainId,
    pub cursor: Cursor,
    pub block: u32,
    pub setbacks: SetbackList,
    pub planning: Option<&'a Planning>,
    pub firings: &'a [Firing],
    /// With the time at which the brain stands.
    pub records: Option<(&'a NodeRecords, Micros)>,
}

impl format::Brain {
    pub(super) fn of(library: &Compiled, page: &Page, state: BrainState<'_>) -> Self {
        let program = library.program(state.brain);
        let block = &page.blocks[state.block as usize..];
        let cursors = || program.cursors(state.cursor, block);
        let mut marks = Vec::with_capacity(program.slots.marks.len().min(USUAL_MARKS));
        for (node, purpose, store) in &program.slots.marks {
            match store.read(program, block) {
                0 => {}
                value => marks.push((node.0, *purpose, value)),
            }
        }
        let setbacks = page.setbacks.iter(state.setbacks).map(|setback| format::Setback {
            node: program.op(setback.op).node.0,
            candidate: setback.candidate.map(|entity| entity.0),
            failures: setback.failures,
            left_out_until: setback.left_out_until,
            demoted_until: Added(setback.demoted_until),
        });
        let variables = || program.variables.iter().map(|variable| (program.op(variable.op).node, variable));
        let candidates = variables().filter_map(|(node, variable)| {
            let (entity, place) = (variable.entity.get(block), variable.hint.get(block));
            let is_inside = |cursor: Cursor| {
                program.contains(variable.op, chosen_child(program, cursor).unwrap_or(cursor.op))
            };
            // Zero is an entity like any other, once it has been chosen.
            ((entity, place) != (0, 0) || cursors().any(is_inside)).then_some((node.0, entity, place))
        });
        let last_known = variables().filter_map(|(node, variable)| {
            let candidate = Candidate { entity: EntityId(0), ..variable.last_known?.get(block)? };
            let is_kept = variable.last_known?.standing.get(block) == ListStanding::Kept;
            let (list, details) = (variable.list()?, variable.last_known?.details);
            let declared = &library.model.keys[list.index()].declared;
            let candidate =
                format::Candidate::of(&candidate, (0..).map(|place| details.at(place).get(block)), declared);
            Some(format::LastKnown { node: node.0, list: list.0, is_kept, candidate })
        });
        let firings = state.firings.iter().filter_map(|firing| format::Firing::of(program, firing));
        let (records, now) = state.records.unzip();
        let has_records = program.is_extended
            || program.has_points
            || !program.lets.is_empty()
            || !program.followed.is_empty();
        let records = has_records
            .then(|| format::NodeRecords::of(&library.model, program, block, records, now.unwrap_or(0)));
        let planning = state.planning.filter(|_| !program.domains.is_empty());
        Self {
            brain: state.brain.0,
            positions: cursors().map(|cursor| Position::of(program, cursor, block)).collect(),
            marks,
            random_stream: program.random_stream.map(|stream| stream.get(block)),
            setbacks: setbacks.collect(),
            candidates: candidates.collect(),
            planning: planning.map(|planning| Box::new(format::Planning::of(program, block, planning))),
            firings: Added(firings.collect()),
            last_known: Added(last_known.collect()),
            records: Added(records.flatten()),
        }
    }
}

impl NodeMatch<'_> {
    fn restore_marks(&self, saved: &format::Brain, block: &mut [u8]) -> SaveResult<()> {
        self.program.strands.iter().for_each(|strand| strand.entered_since.set(block, NO_OP));
        for (node, purpose, value) in &saved.marks {
            if let Some((node, purpose)) = self.mark(*node, *purpose)?
                && let Some(store) = self.program.slots.store(node, purpose)
            {
                self.write(store, *value, block)?;
            }
        }
        for (node, entity, place) in &saved.candidates {
            if let Some(variable) = self.variable(*node)? {
                variable.entity.set(block, *entity);
                variable.hint.set(block, *place);
            }
        }
        Ok(())
    }

    /// That of the saved node's own `for_each`.
    pub(super) fn variable(&self, saved: u32) -> SaveResult<Option<&Variable>> {
        let outer = self.ops(saved)?.map(|(outer, _)| outer);
        let variable = outer.and_then(|outer| self.program.op(outer).links.variable);
        Ok(variable.map(|id| &self.program.variables[id.index()]).filter(|it| Some(it.op) == outer))
    }

    /// The candidates are already restored.
    fn restore_last_known(
        &self,
        saved: &format::LastKnown,
        matching: &Matching,
        block: &mut [u8],
    ) -> SaveResult<()> {
        if let Some(variable) = self.variable(saved.node)?
            && let Some(last_known) = variable.last_known
            && let Some(list) = matching.key(saved.list)?.filter(|list| Some(list.id) == variable.list())
        {
            let entity = EntityId(variable.entity.get(block));
            let mut known = OwnedList::default();
            saved.candidate.restore(
                list,
                &matching.library.0.model.keys[list.id.index()].declared,
                &mut known,
            )?;
            last_known.candidate.set(block, Candidate { entity, ..known.candidates[0] });
            known
                .details
                .into_iter()
                .enumerate()
                .for_each(|(place, value)| last_known.details.at(place).set(block, value));
            let standing = if saved.is_kept { ListStanding::Kept } else { ListStanding::Listed };
            last_known.standing.set(block, standing);
        }
        Ok(())
    }

    fn write(&self, store: Store, value: u64, block: &mut [u8]) -> SaveResult<()> {
        let count = || u32::try_from(value).map_err(|_| SaveError::Damaged("a count is out of range"));
        let ops = || self.ops(count()?.wrapping_sub(1));
        match store {
            Store::Time(slot) => slot.set(block, values::time(value)?),
            Store::Number(slot) => slot.set(block, value),
            Store::Count(slot) => slot.set(block, count()?),
            Store::Flag(slot) => slot.set(block, true),
            Store::Equals(slot, number) => slot.set(block, number),
            Store::Answer(Answer { word, bit }) => {
                Answer::record(word, block, bit, if value == 2 { bit } else { 0 })
            }
            Store::Core(slot) => slot.set(block, ops()?.map_or(0, |(_, core)| core)),
            Store::Outer(slot) => slot.set(block, ops()?.map_or(NO_OP, |(outer, _)| outer)),
        }
        Ok(())
    }

    /// It is a `do` that fails, and a whole node that is left out.
    fn restore_setbacks(&self, saved: &[format::Setback], pool: &mut Setbacks) -> SaveResult<SetbackList> {
        let mut list = SetbackList::EMPTY;
        for &format::Setback { node, candidate, failures, left_out_until, ref demoted_until } in
            saved.iter().rev()
        {
            let (Some((outer, core)), candidate) = (self.ops(node)?, candidate.map(EntityId)) else {
                continue;
            };
            if failures > 0 {
                pool.entry(&mut list, core, candidate).failures = failures;
            }
            if left_out_until > 0 {
                pool.entry(&mut list, outer, candidate).left_out_until = values::time(left_out_until)?;
            }
            if demoted_until.0 > 0 {
                pool.entry(&mut list, outer, candidate).demoted_until = values::time(demoted_until.0)?;
            }
        }
        Ok(list)
    }
}

impl World {
    /// Gives the brain a block in the agent's page. `since` is the time at which it stands, on the agent's clock.
    pub(super) fn restore_brain(
        &mut self,
        slot: u32,
        saved: &format::Brain,
        nodes: &NodeMatch,
        since: Micros,
        matching: &Matching,
    ) -> SaveResult<Suspended> {
        let (program, library) = (nodes.program, &self.library.0);
        let entity = self.agents.entities[slot as usize];
        let (agent, page) = self.agents.with_page(slot);
        let offset = page.allocate(program.slots.size);
        let block = &mut page.blocks[offset as usize..];
        nodes.restore_marks(saved, block)?;
        saved.last_known.0.iter().try_for_each(|saved| nodes.restore_last_known(saved, matching, block))?;
        if program.is_extended {
            agent.extended_mut().entity = entity;
        }
        if let Some(records) = &saved.records.0 {
            nodes.restore_lets_and_pins(records, block)?;
            nodes.restore_changes(records, matching, block)?;
            if program.is_extended {
                agent.extended_mut().nodes = nodes.restore_records(records, library)?;
            }
        }
        let cursor = nodes.restore_cursors(saved, block)?;
        if let Some(stream) = program.random_stream {
            let fresh = || mix(mix(self.settings.seed, u64::from(slot)), u64::from(agent.next_serial()));
            stream.set(block, saved.random_stream.unwrap_or_else(fresh));
        }
        let mut planning = Planning::new(program, library);
        if let Some(saved) = &saved.planning {
            nodes.restore_plans(saved, block, &mut planning)?;
            if !matching.is_edited {
                nodes.restore_searches(saved, &mut planning)?;
            }
        }
        let mut firings = Firing::list_for(program);
        for firing in &saved.firings.0 {
            firings.extend(firing.restore(matching, nodes)?);
        }
        let setbacks = nodes.restore_setbacks(&saved.setbacks, &mut page.setbacks)?;
        Ok(Suspended { brain: nodes.brain, cursor, block: offset, setbacks, planning, firings, since })
    }

    /// The brain need not be the one that the agent will run, which is taken up afterwards.
    pub(super) fn enter_new_ancestors(&mut self, slot: u32, brain: &mut Suspended) {
        self.agents.watch_for(slot, brain.brain, 0, &self.library.0);
        (self.agents[slot].cursor, self.agents[slot].block) = (brain.cursor, brain.block);
        self.with_thinker(slot, |thinker| {
            thinker.now = brain.since;
            thinker.enter_new_ancestors();
        });
        brain.cursor = self.agents[slot].cursor;
    }
}
