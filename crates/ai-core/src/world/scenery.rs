//! What the host says of its entities and its level for the debugger's sake. No decision depends on it.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;

use super::{Input, World, WorldError};
use crate::limits::{MAX_ENTITY_NAMES, MAX_LEVEL_LINES, MAX_NAME_LENGTH};
use crate::value::{EntityId, Origin};

/// The names that the host has given.
pub type EntityNames = BTreeMap<EntityId, Arc<str>>;
/// The lines of each part of a level, by the part's name.
pub type Level = BTreeMap<Box<str>, Arc<[[Vec3; 2]]>>;

/// A checkpoint shares both with its world, until one of the two changes them. No save holds them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scenery {
    names: Arc<EntityNames>,
    level: Arc<Level>,
    /// In all the level's parts.
    lines: usize,
}

impl Scenery {
    /// No name is empty, and no part.
    pub fn new(names: EntityNames, level: Level) -> Self {
        Self {
            lines: level.values().map(|lines| lines.len()).sum(),
            names: names.into(),
            level: level.into(),
        }
    }

    /// By entity.
    pub fn names(&self) -> &EntityNames {
        &self.names
    }

    /// It is another allocation after each change, if a clone of it is kept.
    pub fn level(&self) -> &Arc<Level> {
        &self.level
    }
}

impl World {
    /// Gives an entity a name, by which snapshots, the overlay and the viewer call it. An empty name takes it away,
    /// as [`Self::remove_entity`] does. An agent goes by the name that it was spawned with, if it has one.
    ///
    /// A log holds the names. A save does not, and a restore leaves them as they are.
    pub fn set_entity_name(&mut self, entity: impl Into<EntityId>, name: &str) -> Result<(), WorldError> {
        let (entity, names) = (entity.into(), &self.scenery.names);
        WorldError::check_count("characters in an entity's name", name.chars().count(), MAX_NAME_LENGTH)?;
        let known = names.get(&entity).map(|known| &**known);
        if known.unwrap_or_default() == name {
            return Ok(());
        }
        WorldError::check_count(
            "named entities",
            names.len() + usize::from(known.is_none()),
            MAX_ENTITY_NAMES,
        )?;
        self.journal.input(|| Input::SetEntityName { entity, name: name.into() });
        let names = Arc::make_mut(&mut self.scenery.names);
        _ = if name.is_empty() { names.remove(&entity) } else { names.insert(entity, name.into()) };
        Ok(())
    }

    /// The name that [`Self::set_entity_name`] gave it.
    pub fn entity_name(&self, entity: impl Into<EntityId>) -> Option<&str> {
        self.scenery.names.get(&entity.into()).map(|name| &**name)
    }

    /// Gives the lines that the viewer's map draws for one part of the level, such as its walls, in place of those that
    /// the part had. With no lines the part is taken away. They block nothing, and move with the origin.
    ///
    /// A log holds the lines. A save does not, and a restore leaves them as they are.
    pub fn set_level_lines(&mut self, part: &str, lines: &[[Vec3; 2]]) -> Result<(), WorldError> {
        WorldError::check_count(
            "characters in the name of a level's part",
            part.chars().count(),
            MAX_NAME_LENGTH,
        )?;
        lines
            .as_flattened()
            .iter()
            .try_for_each(|end| WorldError::check_point("the end of a level's line", *end))?;
        let known = self.scenery.level.get(part).map_or(&[][..], |known| known);
        if known == lines {
            return Ok(());
        }
        let count = self.scenery.lines - known.len() + lines.len();
        WorldError::check_count("lines in a level", count, MAX_LEVEL_LINES)?;
        self.scenery.lines = count;
        self.journal.input(|| Input::SetLevelLines(Box::new((part.into(), lines.into()))));
        let level = Arc::make_mut(&mut self.scenery.level);
        _ = if lines.is_empty() { level.remove(part) } else { level.insert(part.into(), lines.into()) };
        Ok(())
    }

    /// The lines of all the level's parts.
    pub fn level_lines(&self) -> impl Iterator<Item = [Vec3; 2]> {
        self.scenery.level.values().flat_map(|lines| lines.iter().copied())
    }

    #[doc(hidden)]
    pub fn scenery(&self) -> &Scenery {
        &self.scenery
    }

    /// For a world that has just been made from a save. The journal hears nothing of it.
    #[doc(hidden)]
    pub fn set_scenery(&mut self, scenery: Scenery) {
        self.scenery = scenery;
    }

    pub(super) fn forget_entity_name(&mut self, entity: EntityId) {
        if self.scenery.names.contains_key(&entity) {
            Arc::make_mut(&mut self.scenery.names).remove(&entity);
        }
    }

    pub(super) fn shift_level(&mut self, shift: Origin) {
        if !self.scenery.level.is_empty() {
            for lines in Arc::make_mut(&mut self.scenery.level).values_mut() {
                Arc::make_mut(lines).as_flattened_mut().iter_mut().for_each(|end| *end = shift.place(*end));
            }
        }
    }

    /// Files the inputs that would turn its scenery into that one. Removals go first, to stay within the limits.
    pub(crate) fn journal_change_of_scenery(&mut self, wanted: &Scenery) {
        let (Scenery { names, level, .. }, journal) = (&self.scenery, &mut self.journal);
        for (&entity, _) in differing(names, &wanted.names) {
            journal.input(|| Input::SetEntityName { entity, name: Box::default() });
        }
        for (&entity, name) in differing(&wanted.names, names) {
            journal.input(|| Input::SetEntityName { entity, name: (**name).into() });
        }
        for (part, _) in differing(level, &wanted.level) {
            journal.input(|| Input::SetLevelLines(Box::new((part.clone(), Box::default()))));
        }
        for (part, lines) in differing(&wanted.level, level) {
            journal.input(|| Input::SetLevelLines(Box::new((part.clone(), (**lines).into()))));
        }
    }
}

/// The entries of `one` that `other` lacks, or has otherwise.
fn differing<'a, Key: Ord, Held: PartialEq>(
    one: &'a Arc<BTreeMap<Key, Held>>,
    other: &'a Arc<BTreeMap<Key, Held>>,
) -> impl Iterator<Item = (&'a Key, &'a Held)> {
    one.iter().take_while(|_| !Arc::ptr_eq(one, other)).filter(|(key, held)| other.get(key) != Some(held))
}
