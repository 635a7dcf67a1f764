//! Wily, with the tree of `assets/guard.yaml`.

use ai_core::{CommandKind, Outcome, Ticket};
use anyhow::Result;

use super::{Guards, Host, KEYS};
use crate::crowd::{Asset, Crowd};
use crate::writes::{AGENTS, Frame};

const ASSET: Asset<KEYS> = Asset {
    brain: "guard",
    text: include_str!("../../assets/guard.yaml"),
    keys: ["health", "has_target", "distance", "heard_noise"],
};

pub(super) struct Wily {
    pub crowd: Crowd<KEYS>,
    /// Of each agent's running action.
    tickets: Vec<Ticket>,
}

impl Guards for Wily {
    fn load() -> Result<Self> {
        Ok(Self { crowd: Crowd::load(ASSET)?, tickets: Vec::new() })
    }

    fn spawn(&mut self, keys: &Frame<KEYS>) -> Result<()> {
        self.tickets.reserve_exact(AGENTS);
        self.crowd.spawn(keys)
    }

    fn play_frame<const SHORTEST: u32, const SPREAD: u32>(
        &mut self,
        writes: &Frame<KEYS>,
        host: &mut Host<SHORTEST, SPREAD>,
        room: &mut [u32],
    ) -> Result<()> {
        self.crowd.write(writes)?;
        for &agent in host.timers.find_due(host.frame, room) {
            self.crowd.world.finish(self.tickets[agent as usize], Outcome::Success);
        }
        for command in self.crowd.step(1.0 / 60.0)? {
            if command.kind() == CommandKind::Start {
                let agent = command.agent().index();
                match self.tickets.get_mut(agent) {
                    Some(ticket) => *ticket = command.ticket(),
                    None => self.tickets.resize(AGENTS, command.ticket()),
                }
                host.start(agent as u32, command.action().index() as u32);
            }
        }
        Ok(())
    }
}
