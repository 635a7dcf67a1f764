//! A script's `entities`, `noises` and `damage`: what the agents' senses have to find.

use std::collections::{BTreeMap, BTreeSet};

use ai_core::internal::document::{Fields, Reader};
use ai_core::{EntityId, Library, TeamId, Vec3, World, WorldError};

use super::agents::Agents;
use super::{read, replies};

/// The fields of a script that are read here.
pub(super) const FIELDS: &[&str] = &["entities", "noises", "damage", "sight"];

#[derive(Clone, Debug, Default)]
pub(super) struct Stage {
    /// Ticks from a sight query to its answer.
    pub sight_delay: u64,
    /// In each tick, changes come first, then noises, then damage.
    cues: BTreeMap<u64, Vec<(EntityId, Cue)>>,
}

#[derive(Clone, Copy, Debug)]
enum Cue {
    Change(Change),
    Remove,
    Noise { position: Option<Vec3>, loudness: f32, range: f32 },
    Damage { victim: EntityId, amount: f32 },
}

/// What is left out stays as it was.
#[derive(Clone, Copy, Debug)]
struct Change {
    position: Option<Vec3>,
    facing: Option<Vec3>,
    velocity: Option<Vec3>,
    team: Option<Option<TeamId>>,
    visible: Option<bool>,
    blocked: Option<bool>,
}

impl Stage {
    pub(super) fn read(reader: &mut Reader, library: &Library, agents: &Agents, script: Fields) -> Self {
        let mut cues = Vec::new();
        let mut section = |name, subject, own: &[&str], read: &dyn Fn(&mut Reader, Fields) -> Option<Cue>| {
            for item in read::items(reader, script, name) {
                let fields = reader.fields(item, &[&["tick", subject], own].concat());
                let tick = read::tick(reader, fields);
                let entity = reader.required(fields, subject).and_then(|item| read::entity(reader, item));
                if let (Some(tick), Some(entity), Some(cue)) = (tick, entity, read(reader, fields)) {
                    cues.push((tick, entity, cue, item));
                }
            }
        };
        let changes = ["position", "facing", "velocity", "team", "visible", "blocked", "remove"];
        section("entities", "entity", &changes, &|reader, fields| Some(change(reader, library, fields)));
        section("noises", "source", &["position", "loudness", "range"], &noise);
        section("damage", "source", &["victim", "amount"], &|reader, fields| damage(reader, agents, fields));
        cues.sort_by_key(|&(tick, ..)| tick);

        let sight = script.get("sight").map(|item| reader.fields(item, &["after"]));
        let delay = sight.and_then(|fields| reader.required(fields, "after"));
        let mut stage = Self {
            sight_delay: delay.and_then(|item| replies::delay(reader, item)).unwrap_or(0),
            cues: BTreeMap::new(),
        };
        let mut placed = agents.sensing.clone();
        for (tick, entity, cue, item) in cues {
            if matches!(cue, Cue::Change(Change { position: Some(_), .. })) {
                placed.insert(entity);
            } else if !placed.contains(&entity) {
                reader.error(item, format!("entity {} has no `position` at tick {tick}", entity.0));
            } else if matches!(cue, Cue::Remove) {
                placed.remove(&entity);
            }
            stage.cues.entry(tick).or_default().push((entity, cue));
        }
        stage
    }
}

fn change(reader: &mut Reader, library: &Library, fields: Fields) -> Cue {
    let [position, facing, velocity] =
        ["position", "facing", "velocity"].map(|name| fields.get(name).and_then(|item| reader.vec3(item)));
    let [visible, blocked, remove] =
        ["visible", "blocked", "remove"].map(|name| fields.get(name).and_then(|item| reader.boolean(item)));
    if let Some(item) = fields.get("facing").filter(|_| facing == Some(Vec3::ZERO)) {
        reader.error(item, "a facing cannot be zero");
    }
    let team =
        fields.get("team").map(|item| if item.is_null() { None } else { library.read_team(reader, item) });
    if remove != Some(true) {
        return Cue::Change(Change { position, facing, velocity, team, visible, blocked });
    }
    if position.or(facing).or(velocity).is_some() || visible.or(blocked).is_some() || team.is_some() {
        reader.error(fields.item(), "an entity that is removed cannot be changed as well");
    }
    Cue::Remove
}

fn noise(reader: &mut Reader, fields: Fields) -> Option<Cue> {
    let position = fields.get("position").and_then(|item| reader.vec3(item));
    let loudness = fields.get("loudness").and_then(|item| reader.non_negative(item)).unwrap_or(1.0) as f32;
    let range = reader.required(fields, "range")?;
    Some(Cue::Noise { position, loudness, range: reader.non_negative(range)? as f32 })
}

fn damage(reader: &mut Reader, agents: &Agents, fields: Fields) -> Option<Cue> {
    let amount = reader.required(fields, "amount").and_then(|item| reader.non_negative(item));
    let victim = match (fields.get("victim"), &agents.all[..]) {
        (None, [only]) => only.entity,
        _ => {
            let item = reader.required(fields, "victim")?;
            let victim = agents.entity(reader, item)?;
            if !agents.has_entity(victim) {
                reader.error(item, format!("entity {} is not an agent's", victim.0));
            }
            victim
        }
    };
    Some(Cue::Damage { victim, amount: amount? as f32 })
}

/// What the scripted host knows of its entities, and the world does not.
#[derive(Debug, Default)]
pub(super) struct Cast {
    velocities: BTreeMap<EntityId, Vec3>,
    blocked: BTreeSet<EntityId>,
}

impl Cast {
    pub(super) fn is_in_plain_view(&self, entity: EntityId) -> bool {
        !self.blocked.contains(&entity)
    }

    /// Moves those that have a velocity by `dt`, and then follows the tick's cues.
    pub(super) fn perform(
        &mut self,
        stage: &Stage,
        tick: u64,
        dt: f64,
        world: &mut World,
    ) -> Result<(), WorldError> {
        let pose = |world: &World, entity| world.pose(entity).unwrap_or((Vec3::ZERO, Vec3::X));
        for (&entity, &velocity) in &self.velocities {
            let (position, facing) = pose(world, entity);
            world.set_pose(entity, position + velocity * dt as f32, facing)?;
        }
        for &(entity, cue) in stage.cues.get(&tick).into_iter().flatten() {
            let (here, ahead) = pose(world, entity);
            match cue {
                Cue::Change(change) => {
                    world.set_pose(
                        entity,
                        change.position.unwrap_or(here),
                        change.facing.unwrap_or(ahead),
                    )?;
                    self.change(entity, change, world)?;
                }
                Cue::Remove => {
                    self.velocities.remove(&entity);
                    self.blocked.remove(&entity);
                    world.remove_entity(entity)?;
                }
                Cue::Noise { position, loudness, range } => {
                    world.make_noise(entity, position.unwrap_or(here), loudness, range)?;
                }
                Cue::Damage { victim, amount } => world.report_damage(entity, victim, amount)?,
            }
        }
        Ok(())
    }

    fn change(&mut self, entity: EntityId, change: Change, world: &mut World) -> Result<(), WorldError> {
        self.velocities.extend(change.velocity.map(|velocity| (entity, velocity)));
        match change.blocked {
            Some(true) => _ = self.blocked.insert(entity),
            Some(false) => _ = self.blocked.remove(&entity),
            None => {}
        }
        if let Some(visible) = change.visible {
            world.set_visible(entity, visible);
        }
        change.team.map_or(Ok(()), |team| world.set_team(entity, team))
    }
}
