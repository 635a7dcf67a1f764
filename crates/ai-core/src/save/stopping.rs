//! Ends what an edit has no place for. This is done under the old library, so that its `finally`s and cooldowns apply.

use std::mem::swap;

use super::catalog::Matching;
use super::cursors::op_at;
use super::format;
use super::nodes::{Fate, NodeMatch};
use super::{Losses, LostAction, LostAgent, SaveResult};
use crate::brain::{CommandKind, Event, Layer, Mode, Op, OpIndex, Program, StopReason, Suspended, WakeState};
use crate::model::Assignment;
use crate::value::NodeId;
use crate::world::World;

impl World {
    /// `state` is of this world, so its nodes are those of the agents' programs.
    pub(super) fn stop_what_is_gone(
        &mut self,
        state: &format::State,
        matching: &Matching,
    ) -> SaveResult<Losses> {
        let (mut losses, earlier) = (Losses::default(), self.outbox.commands.len());
        for (slot, saved) in self.agents.live().collect::<Vec<u32>>().into_iter().zip(&state.agents) {
            let (agent, brain) = (self.agents.id(slot), self.agents.brain(slot));
            let aside = saved.rare.as_ref().and_then(|rare| rare.suspended.as_ref());
            if matching.brain(brain.0)?.is_some() {
                self.cut_back(slot, &saved.brain, matching)?;
                if let Some((aside, _)) = aside {
                    self.exchange_brains(slot);
                    let outcome = self.cut_back(slot, aside, matching);
                    self.exchange_brains(slot);
                    outcome?;
                }
            } else if let Some((aside, _)) = aside
                && let Some(nodes) = matching.brain(aside.brain)?
            {
                self.uninstall(slot, StopReason::Reloaded);
                self.reinstate(slot);
                self.journal.event(agent, Event::BrainChanged { brain: nodes.brain });
                self.cut_back(slot, aside, matching)?;
            } else {
                let (entity, brain) =
                    (self.agents.entities[slot as usize], self.library.brain_name(brain).to_owned());
                losses.agents.push(LostAgent { agent, entity, brain });
                self.remove_agent(slot, StopReason::Reloaded);
            }
        }
        let issued = self.outbox.commands.iter().skip(earlier);
        for stop in issued.filter(|command| matches!(command.kind(), CommandKind::Stop(_))) {
            let action = self.library.action_name(stop.action()).to_owned();
            losses.actions.push(LostAction { agent: stop.agent(), ticket: stop.ticket(), action });
        }
        Ok(losses)
    }

    /// Changes the places of the brain that the agent runs and the one that it has set aside, and nothing else.
    fn exchange_brains(&mut self, slot: u32) {
        let (WakeState { brain: mut own, watch, .. }, agent) =
            (self.agents.wake_states[slot as usize], &mut self.agents.slots[slot as usize]);
        let Some(rare) = agent.rare.as_deref_mut() else { return };
        let Some(aside) = rare.suspended.as_deref_mut() else { return };
        rare.extended.iter_mut().for_each(|own| swap(&mut own.nodes, &mut own.aside));
        let Suspended { brain, cursor, block, setbacks, planning, firings, since: _ } = aside;
        swap(brain, &mut own);
        swap(cursor, &mut agent.cursor);
        swap(block, &mut agent.block);
        swap(setbacks, &mut agent.setbacks);
        swap(planning, &mut rare.planning);
        swap(firings, &mut rare.firings);
        self.agents.watch_for(slot, own, watch, &self.library.0);
    }

    fn cut_back(&mut self, slot: u32, saved: &format::Brain, matching: &Matching) -> SaveResult<()> {
        let Some(nodes) = matching.brain(saved.brain)? else {
            self.direct(slot, |thinker| thinker.stop_strand(0, StopReason::Reloaded));
            return Ok(());
        };
        let (library, fates) = (self.library.clone(), nodes.fates(saved)?);
        let program = library.0.program(self.agents.brain(slot));
        let core = |node: u32| op_at(program, NodeId(node), Layer::Kind).unwrap_or(0);
        for (position, fate) in saved.positions.iter().zip(&fates) {
            let strand = program.op(core(position.node)).strand;
            match *fate {
                Fate::Stays => {}
                Fate::Vanishes => {
                    self.direct(slot, |thinker| thinker.stop_strand(strand, StopReason::Reloaded))
                }
                Fate::Restarts => self.direct(slot, |thinker| {
                    thinker.stop_strand(strand, StopReason::Reloaded);
                    thinker.set_cursor(strand, Mode::Entering.at(0));
                }),
                Fate::Reenters(node) => self.direct(slot, |thinker| {
                    thinker.stop_below(strand, core(node), StopReason::Reloaded);
                    thinker.set_cursor(strand, Mode::Entering.at(core(node)));
                }),
            }
        }
        // Branches come after their `parallel`, and inner nodes end first.
        for (position, fate) in saved.positions.iter().zip(&fates).rev() {
            let survivor = match *fate {
                Fate::Stays => position.node,
                Fate::Reenters(node) => node,
                Fate::Restarts | Fate::Vanishes => continue,
            };
            for assignments in abandoned_finallys(program, core(survivor), nodes, matching)? {
                self.direct(slot, |thinker| thinker.assign(assignments));
            }
        }
        Ok(())
    }
}

/// A named node runs on when it is moved out of another, which then never ends. So that one's `finally` is due now,
/// unless what is around the node after the edit will write the same keys.
fn abandoned_finallys<'a>(
    program: &'a Program,
    survivor: OpIndex,
    nodes: &NodeMatch,
    matching: &Matching,
) -> SaveResult<Vec<&'a [Assignment]>> {
    let Op { node, strand, .. } = *program.op(survivor);
    let Some((_, now)) = nodes.ops(node.0)? else {
        return Ok(Vec::new());
    };
    let around = nodes.program.outwards(now);
    let is_taken_over = |assignment: &Assignment| {
        let key = matching.keys[assignment.key.index()].as_ref().map(|key| key.id);
        around.clone().flat_map(Op::last_writes).any(|later| Some(later.key) == key)
    };
    let mut abandoned = Vec::new();
    for op in program.outwards(survivor).take_while(|op| op.strand == strand) {
        let (assignments, becomes) = (op.last_writes(), nodes.node(op.node.0)?);
        if !around.clone().any(|op| Some(op.node) == becomes) && !assignments.iter().all(is_taken_over) {
            abandoned.push(assignments);
        }
    }
    Ok(abandoned)
}
