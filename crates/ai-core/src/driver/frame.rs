use super::{Context, DriverError};
use crate::{AgentId, EntityId, World, WorldError};

/// What one update lends to every callback, and the first thing that went wrong in it.
pub(super) struct HostFrame<'a, Host> {
    pub host: &'a mut Host,
    pub world: &'a mut World,
    pub dt: f64,
    pub error: Option<DriverError>,
}

impl<Host> HostFrame<'_, Host> {
    pub fn context(&mut self, agent: AgentId, entity: EntityId) -> Context<'_, Host> {
        Context { host: self.host, world: self.world, agent, entity, dt: self.dt }
    }

    /// `None` if the agent has been despawned.
    pub fn context_of(&mut self, agent: AgentId) -> Option<Context<'_, Host>> {
        let entity = self.world.entity(agent).ok()?;
        Some(self.context(agent, entity))
    }

    pub fn fail(&mut self, error: impl FnOnce(&World) -> DriverError) {
        if self.error.is_none() {
            self.error = Some(error(self.world));
        }
    }

    pub fn note<T>(&mut self, result: Result<T, WorldError>) {
        if let Err(error) = result {
            self.fail(|_| error.into());
        }
    }
}
