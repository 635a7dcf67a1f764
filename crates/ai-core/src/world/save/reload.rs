//! Hot reload: stops what the new library has no place for, and carries the rest over as a save would.

use super::catalog::Matching;
use super::format::{self, Layer};
use super::nodes::Fate;
use super::{Losses, LostAction, LostAgent, SaveError, marks};
use crate::executor::{CommandKind, Event, StopReason};
use crate::library::{Library, Mode};
use crate::value::NodeId;
use crate::world::{World, WorldError};

impl World {
    /// Swaps the library under the running agents. The host's key, action, brain, team and senses ids keep their
    /// meaning; look up new names, and every enum value, in [`Self::library`].
    ///
    /// Keys survive by name and type, and running nodes by their [path](Library::node_path). An action whose node
    /// is gone is stopped with [`StopReason::Reloaded`], and the nearest surviving node above it starts again.
    /// An agent whose brain is gone is despawned.
    pub fn reload(&mut self, library: &Library) -> Result<Losses, WorldError> {
        let library = self.with_own_ids(library)?;
        self.journal.reload(&library);
        if library == self.library {
            self.library = library;
            return Ok(Losses::default());
        }

        let before = self.snapshot();
        let mut matching = Matching::new(&before.catalog, &library)?;
        matching.is_edited = true;
        let mut losses = self.stop_what_is_gone(&before.state, &matching)?;

        let (mut world, Losses { keys, .. }) = Self::rebuild(&self.state(), &matching, self.settings)?;
        losses.keys = keys;
        world.restore_queries(&before.untaken)?;
        self.hand_over_to(&mut world);
        (world.stats, world.time_remainder) = (self.stats, self.time_remainder);
        world.outbox.commands = std::mem::take(&mut self.outbox.commands);
        world.restore_traps(&before.traps, &matching)?;
        if let Some(old) = &self.perception {
            world.with_perception(|perception, keys| perception.release_unbound_keys(old, keys));
        }
        *self = world;
        Ok(losses)
    }

    fn with_own_ids(&self, library: &Library) -> Result<Library, WorldError> {
        let handles = self.library.handles();
        let has_them = library.handles() == handles;
        Ok(if has_them { library.clone() } else { Library::load_with_handles(library.sources(), &handles)? })
    }

    /// Under the old library, so that the `finally`s and cooldowns of what is gone still apply.
    fn stop_what_is_gone(
        &mut self,
        state: &format::State,
        matching: &Matching<'_>,
    ) -> Result<Losses, SaveError> {
        let (mut losses, earlier) = (Losses::default(), self.outbox.commands.len());
        for (slot, saved) in self.agents.live().collect::<Vec<u32>>().into_iter().zip(&state.agents) {
            let (agent, brain) = (self.agents.id(slot), self.agents.brain(slot));
            let aside = saved.extra.as_ref().and_then(|extra| extra.suspended.as_ref());
            if let Some(nodes) = matching.brain(brain.0)? {
                self.cut_back(slot, &saved.brain, &nodes.fates(&saved.brain)?);
            } else if let Some((aside, _)) = aside
                && let Some(nodes) = matching.brain(aside.brain)?
            {
                self.uninstall(slot, StopReason::Reloaded);
                self.reinstate(slot);
                self.journal.event(agent, Event::BrainChanged { brain: nodes.brain });
                self.cut_back(slot, aside, &nodes.fates(aside)?);
            } else {
                let (entity, brain) =
                    (self.agents.entities[slot as usize], self.library.brain_name(brain).to_owned());
                losses.agents.push(LostAgent { agent, entity, brain });
                self.remove_agent(slot, StopReason::Reloaded);
            }
        }
        let issued = self.outbox.commands.iter().skip(earlier);
        losses.actions.extend(issued.filter(|command| matches!(command.kind(), CommandKind::Stop(_))).map(
            |stop| {
                let action = self.library.action_name(stop.action()).to_owned();
                LostAction { agent: stop.agent(), ticket: stop.ticket(), action }
            },
        ));
        Ok(losses)
    }

    /// `saved` is of this world, so its nodes are those of the agent's program.
    fn cut_back(&mut self, slot: u32, saved: &format::Brain, fates: &[Fate]) {
        if fates.iter().all(|fate| *fate == Fate::Stays) {
            return;
        }
        self.direct(slot, |thinker| {
            let program = thinker.program;
            let core = |node: u32| marks::op_at(program, NodeId(node), Layer::Kind).unwrap_or(0);
            for (position, fate) in saved.positions.iter().zip(fates) {
                let lane = program.op(core(position.node)).lane;
                match *fate {
                    Fate::Stays => {}
                    Fate::Vanishes => thinker.stop_lane(lane, StopReason::Reloaded),
                    Fate::Restarts => {
                        thinker.stop_lane(lane, StopReason::Reloaded);
                        thinker.set_cursor(lane, Mode::Entering.at(0));
                    }
                    Fate::Reenters(node) => {
                        thinker.stop_below(lane, core(node), StopReason::Reloaded);
                        thinker.set_cursor(lane, Mode::Entering.at(core(node)));
                    }
                }
            }
        });
    }
}
