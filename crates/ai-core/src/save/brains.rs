//! One agent's progress through one brain: its block, its setbacks and its planning.

use super::catalog::Matching;
use super::cursors::{chosen_child, cursors};
use super::format::{self, Position};
use super::marks::{self, Marks, Store};
use super::nodes::NodeMatch;
use super::{SaveError, values};
use crate::brain::{
    Answer, Blackboard, Cursor, Loop, Mode, NO_OP, OpIndex, OpKind, Page, Planning, Program, SetbackList,
    Setbacks, Standing, Suspended,
};
use crate::model::Seconds;
use crate::value::added::Added;
use crate::value::mix::mix;
use crate::value::time::{Micros, micros};
use crate::value::{BrainId, Candidate, EntityId};
use crate::world::World;

/// The brain that an agent runs, or the one that it has set aside.
#[derive(Clone, Copy)]
pub(super) struct BrainState<'a> {
    pub brain: BrainId,
    pub cursor: Cursor,
    pub block: u32,
    pub setbacks: SetbackList,
    pub planning: Option<&'a Planning>,
}

impl format::Brain {
    pub(super) fn of(program: &Program, marks: &Marks, page: &Page, state: BrainState<'_>) -> Self {
        let block = &page.blocks[state.block as usize..];
        let cursors = || cursors(program, state.cursor, block);
        let values =
            marks.all.iter().map(|(node, purpose, store)| (node.0, *purpose, store.read(program, block)));
        let setbacks = page.setbacks.iter(state.setbacks).map(|setback| format::Setback {
            node: program.op(setback.op).node.0,
            candidate: setback.candidate.map(|entity| entity.0),
            failures: setback.failures,
            left_out_until: setback.left_out_until,
            demoted_until: Added(setback.demoted_until),
        });
        let candidates = marks.variables.iter().filter_map(|(node, variable)| {
            let (entity, place) = (variable.entity.get(block), variable.hint.get(block));
            let (outer, _) = marks::ops(program, *node)?;
            let is_inside =
                |cursor: Cursor| program.contains(outer, chosen_child(program, cursor).unwrap_or(cursor.op));
            // Zero is an entity like any other, once it has been chosen.
            ((entity, place) != (0, 0) || cursors().any(is_inside)).then_some((node.0, entity, place))
        });
        let last_known = marks.variables.iter().filter_map(|(node, variable)| {
            let candidate = Candidate { entity: EntityId(0), ..variable.last_known?.get(block)? };
            let is_kept = variable.last_known?.standing.get(block) == Standing::Kept;
            Some(format::LastKnown {
                node: node.0,
                list: variable.list.0,
                is_kept,
                candidate: format::Candidate::of(&candidate),
            })
        });
        let firings = state.planning.iter().flat_map(|planning| &planning.firings);
        let planning = state.planning.filter(|_| !program.domains.is_empty());
        Self {
            brain: state.brain.0,
            positions: cursors().map(|cursor| Position::of(program, cursor, block)).collect(),
            marks: values.filter(|(.., value)| *value != 0).collect(),
            random_stream: program.random_stream.map(|stream| stream.get(block)),
            setbacks: setbacks.collect(),
            candidates: candidates.collect(),
            planning: planning.map(|planning| Box::new(format::Planning::of(program, block, planning))),
            firings: Added(firings.filter_map(|firing| format::Firing::of(program, firing)).collect()),
            last_known: Added(last_known.collect()),
        }
    }
}

impl NodeMatch<'_> {
    fn restore_marks(&self, saved: &format::Brain, block: &mut [u8]) -> Result<(), SaveError> {
        self.program.strands.iter().for_each(|strand| strand.entered_since.set(block, NO_OP));
        for (node, purpose, value) in &saved.marks {
            if let Some(store) =
                self.mark(*node, *purpose)?.and_then(|(node, purpose)| self.marks.store(node, purpose))
            {
                self.write(store, *value, block)?;
            }
        }
        for (node, entity, place) in &saved.candidates {
            if let Some(variable) = self.node(*node)?.and_then(|node| self.marks.variable(node)) {
                variable.entity.set(block, *entity);
                variable.hint.set(block, *place);
            }
        }
        Ok(())
    }

    /// The candidates are already restored.
    fn restore_last_known(
        &self,
        saved: &format::LastKnown,
        matching: &Matching<'_>,
        block: &mut [u8],
    ) -> Result<(), SaveError> {
        if let Some(variable) = self.node(saved.node)?.and_then(|node| self.marks.variable(node))
            && let Some(last_known) = variable.last_known
            && let Some(list) = matching.key(saved.list)?.filter(|list| list.id == variable.list)
        {
            let entity = EntityId(variable.entity.get(block));
            last_known.candidate.set(block, Candidate { entity, ..saved.candidate.restore(list)? });
            last_known.standing.set(block, if saved.is_kept { Standing::Kept } else { Standing::Listed });
        }
        Ok(())
    }

    fn write(&self, store: Store, value: u64, block: &mut [u8]) -> Result<(), SaveError> {
        let count = || u32::try_from(value).map_err(|_| SaveError::Damaged("a count is out of range"));
        let ops = || Ok(self.node(count()?.wrapping_sub(1))?.and_then(|node| marks::ops(self.program, node)));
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
    fn restore_setbacks(
        &self,
        saved: &[format::Setback],
        pool: &mut Setbacks,
    ) -> Result<SetbackList, SaveError> {
        let mut list = SetbackList::EMPTY;
        for setback in saved.iter().rev() {
            let ops = self.node(setback.node)?.and_then(|node| marks::ops(self.program, node));
            let (Some((outer, core)), candidate) = (ops, setback.candidate.map(EntityId)) else { continue };
            if setback.failures > 0 {
                pool.entry(&mut list, core, candidate).failures = setback.failures;
            }
            if setback.left_out_until > 0 {
                pool.entry(&mut list, outer, candidate).left_out_until =
                    values::time(setback.left_out_until)?;
            }
            if setback.demoted_until.0 > 0 {
                pool.entry(&mut list, outer, candidate).demoted_until =
                    values::time(setback.demoted_until.0)?;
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
        nodes: &NodeMatch<'_>,
        since: Micros,
        matching: &Matching<'_>,
    ) -> Result<Suspended, SaveError> {
        let (program, library) = (nodes.program, &self.library.0);
        let (agent, page) = self.agents.with_page(slot);
        let offset = page.allocate(program.block_size);
        let block = &mut page.blocks[offset as usize..];
        nodes.restore_marks(saved, block)?;
        saved.last_known.0.iter().try_for_each(|saved| nodes.restore_last_known(saved, matching, block))?;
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
        for firing in &saved.firings.0 {
            planning.firings.extend(firing.restore(matching, nodes)?);
        }
        let setbacks = nodes.restore_setbacks(&saved.setbacks, &mut page.setbacks)?;
        Ok(Suspended { brain: nodes.brain, cursor, block: offset, setbacks, planning, since })
    }

    /// An edit can put a running node inside decorators and composites that were never entered. This gives them
    /// the state that they would have if they had been entered just now.
    pub(super) fn enter_new_ancestors(&mut self, slot: u32, program: &Program, brain: &Suspended) {
        let active =
            active_ops(program, brain.cursor, &self.agents.page(slot).blocks[brain.block as usize..]);
        for (index, op) in program.ops.iter().enumerate() {
            let mut expires = 0;
            if let (OpKind::Timeout { seconds, .. }, true) = (&op.kind, active[index]) {
                expires = brain.since + self.longest(slot, program, brain.block, seconds);
            }
            let block = &mut self.agents.with_page(slot).1.blocks[brain.block as usize..];
            match &op.kind {
                OpKind::Timeout { deadline, .. } if !active[index] || deadline.get(block) == 0 => {
                    deadline.set(block, expires);
                }
                OpKind::Loop(Loop { limit: Some((_, passes)), .. }) if active[index] => {
                    passes.set(block, passes.get(block).max(1));
                }
                OpKind::Random(random) => {
                    if let Some(running) =
                        random.children.iter().position(|(_, child)| active[*child as usize])
                    {
                        random.tried.at(running).set(block, true);
                    }
                }
                _ => {}
            }
        }
    }

    fn longest(&self, slot: u32, program: &Program, block: u32, seconds: &Seconds) -> Micros {
        let board = Blackboard {
            layout: &self.library.0.layout,
            program,
            row: self.agents.row(slot),
            block: &self.agents.page(slot).blocks[block as usize..],
            rare: self.agents[slot].rare.as_deref(),
            shared: &self.shared,
            own_shared_writes: &[],
            asked: None,
        };
        let formula = match seconds {
            Seconds::Exactly(formula) => formula,
            Seconds::Between(bounds) => &bounds[1],
        };
        micros(formula.expr.number(&board))
    }
}

/// By op, whether it has been entered and has not ended.
fn active_ops(program: &Program, root: Cursor, block: &[u8]) -> Vec<bool> {
    let mut active = vec![false; program.ops.len()];
    for cursor in cursors(program, root, block) {
        let is_outside = matches!(cursor.mode, Mode::Entering | Mode::Ended | Mode::Released);
        let mut index: OpIndex = if is_outside { program.op(cursor.op).parent } else { cursor.op };
        while index != NO_OP {
            active[index as usize] = true;
            index = program.op(index).parent;
        }
    }
    active
}
