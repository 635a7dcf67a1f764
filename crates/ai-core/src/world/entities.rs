//! The host's entities: their teams, whether they can be seen, and their removal.

use super::{Input, World, WorldError};
use crate::value::{EntityId, TeamId, Value};

impl World {
    /// Puts an entity on a team, or with `None` on no team.
    pub fn set_team(
        &mut self,
        entity: impl Into<EntityId>,
        team: impl Into<Option<TeamId>>,
    ) -> Result<(), WorldError> {
        let (entity, team) = (entity.into(), team.into());
        if let Some(team) = team.filter(|&team| self.library.team_name(team).is_empty()) {
            return Err(WorldError::UnknownId { what: "team", index: team.index() });
        }
        if self.perception_mut().set_team(entity, team) {
            self.journal.input(|| Input::SetTeam { entity, team });
        }
        Ok(())
    }

    /// The team that an entity is on.
    pub fn team(&self, entity: impl Into<EntityId>) -> Option<TeamId> {
        self.perception.as_ref()?.team(entity.into())
    }

    /// Every entity that has a pose, with its position.
    #[doc(hidden)]
    pub fn posed_entities(&self) -> impl Iterator<Item = (EntityId, glam::Vec3)> {
        self.perception.iter().flat_map(|perception| perception.posed_entities())
    }

    /// Hides an entity from sight, and from no other sense, or shows it again.
    pub fn set_visible(&mut self, entity: impl Into<EntityId>, visible: bool) {
        let entity = entity.into();
        if self.perception_mut().set_visible(entity, visible) {
            self.journal.input(|| Input::SetVisible { entity, visible });
        }
    }

    /// Drops an entity's pose, team, visibility and name. Every agent forgets it in the next step or settle.
    /// A noise or a hit that it has made since the last step is still noticed, and remembered as any other.
    ///
    /// What the host has [claimed](Self::claim) for it is released.
    /// Its agent, if it has one, stays; and despawning an agent does not remove its entity.
    pub fn remove_entity(&mut self, entity: impl Into<EntityId>) -> Result<(), WorldError> {
        let entity = entity.into();
        if !self.perception.as_mut().is_some_and(|perception| perception.remove_entity(entity)) {
            return Err(WorldError::UnknownEntity(entity));
        }
        self.journal.input(|| Input::RemoveEntity { entity });
        self.forget_entity_name(entity);
        self.write_own_position(entity, Value::Unset);
        self.release_hosts_claims(entity);
        Ok(())
    }
}
