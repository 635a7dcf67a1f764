use std::rc::Rc;

use ai_core::{AgentId, EntityId, World};
use anyhow::{Result, ensure};
use godot::prelude::*;

use super::keys::{Holder, WilyKeys};
use super::tracker::tracker;
use super::{attempt, group_of, succeeds};
use crate::host::Host;

/// One body's place in a world. It is `WilyAgent`'s own, which documents these calls.
#[derive(GodotClass)]
#[class(no_init)]
pub struct WilyMember {
    pub host: Rc<Host>,
    pub entity: EntityId,
    pub name: String,
}

#[godot_api]
impl WilyMember {
    /// Any name may be empty. The brain starts afresh if `restarts`. A name that is unknown changes nothing.
    #[func]
    fn cast(&self, brain: String, senses: String, team: String, group: i64, restarts: bool) -> bool {
        succeeds(&self.name, || {
            let (library, group) = (self.host.library(), group_of(group)?);
            let brain = unless_empty(&brain, |name| library.brain(name))?;
            let senses = unless_empty(&senses, |name| library.senses(name))?;
            let team = unless_empty(&team, |name| library.team(name))?;
            ensure!(brain.is_some() || senses.is_none(), "senses need a brain");

            let mut world = self.host.world.borrow_mut();
            world.set_team(self.entity, team)?;
            let agent = match (brain, world.agent_of(self.entity)) {
                (None, None) => return Ok(()),
                (None, Some(agent)) => return Ok(world.despawn(agent)?),
                (Some(brain), None) => world.spawn_named(brain, self.entity, &self.name)?,
                (Some(brain), Some(agent)) if restarts => {
                    world.end_override(agent)?;
                    world.set_brain(agent, brain).map(|()| agent)?
                }
                (Some(_), Some(agent)) => agent,
            };
            world.set_senses(agent, senses)?;
            Ok(world.set_group(agent, group)?)
        })
    }

    /// What a restored world has of it, by the names of `WilyAgent`'s properties.
    #[func]
    fn get_saved(&self) -> VarDictionary {
        let world = self.host.world.borrow();
        let (library, mut saved) = (world.library(), VarDictionary::new());
        if world.pose(self.entity).is_some() {
            saved.set("team", world.team(self.entity).map_or("", |team| library.team_name(team)));
        }
        let Some(agent) = world.agent_of(self.entity) else { return saved };
        attempt(&self.name, || {
            if !world.is_overridden(agent)? {
                saved.set("brain", library.brain_name(world.brain(agent)?));
            }
            saved.set("senses", world.perception(agent)?.map_or("", |it| it.profile()));
            saved.set("group", world.group(agent)?.map_or(0, |group| group.0));
            saved.set("think_interval", world.think_interval(agent)?);
            saved.set("active", !world.is_paused(agent)?);
            Ok(saved)
        })
    }

    #[func]
    fn attach(&self, mut keys: Gd<WilyKeys>) {
        keys.bind_mut().attach(self.host.clone(), Holder::Entity(self.entity), self.name.clone());
    }

    #[func]
    fn has_brain(&self) -> bool {
        self.host.agent_of(self.entity).is_ok()
    }

    /// Reads the body's pose now.
    #[func]
    fn place(&self, body: Gd<Node>) -> bool {
        succeeds(&self.name, || self.host.place(&body).map(drop))
    }

    /// As a child of the body, it reports the later poses.
    #[func]
    fn make_tracker(&self) -> Gd<Node> {
        tracker(self.host.clone(), self.entity)
    }

    #[func]
    fn withdraw(&self) {
        self.host.withdraw(self.entity);
    }

    #[func]
    fn leave(&self) {
        self.host.forget(self.entity);
    }

    #[func]
    fn set_visible(&self, is_visible: bool) {
        self.host.world.borrow_mut().set_visible(self.entity, is_visible);
    }

    /// A body with no brain has nothing to pace.
    #[func]
    fn set_pace(&self, is_paused: bool, think_interval: f64) {
        if self.has_brain() {
            self.with_agent(|world, agent| {
                world.set_paused(agent, is_paused)?;
                Ok(world.set_think_interval(agent, think_interval)?)
            })
        }
    }

    #[func]
    fn override_brain(&self, brain: String) {
        self.with_agent(|world, agent| Ok(world.override_brain(agent, world.library().brain(&brain)?)?))
    }

    #[func]
    fn end_override(&self) {
        self.with_agent(|world, agent| Ok(world.end_override(agent)?))
    }

    #[func]
    fn set_action_enabled(&self, action: String, is_enabled: bool) {
        self.with_agent(|world, agent| {
            Ok(world.set_action_enabled(agent, world.library().action(&action)?, is_enabled)?)
        })
    }

    #[func]
    fn give_plan(&self, domain: String, goal: String, steps: PackedStringArray) {
        let steps: Vec<_> = steps.as_slice().iter().map(GString::to_string).collect();
        self.with_agent(|world, agent| {
            Ok(world.give_plan(agent, world.library().brain(&domain)?, &goal, &steps)?)
        })
    }

    #[func]
    fn forget(&self, target: Gd<Node>) -> bool {
        self.with_agent(|world, agent| Ok(world.forget(agent, self.host.entities.of_node(&target))?))
    }

    #[func]
    fn get_perceived(&self) -> Array<VarDictionary> {
        self.with_agent(|world, agent| {
            let targets = world.perception(agent)?.into_iter().flat_map(|it| it.targets());
            Ok(Array::from_iter(targets.map(|it| {
                vdict! {
                    "entity" => &self.host.entities.to_variant(it.entity),
                    "sense" => it.sense_name,
                    "position" => &self.host.space.to_variant(it.position),
                    "age" => it.age,
                    "strength" => it.strength,
                    "is_sensed" => it.is_sensed,
                    "is_visible" => it.is_visible,
                }
            })))
        })
    }

    fn with_agent<T: Default>(&self, call: impl FnOnce(&mut World, AgentId) -> Result<T>) -> T {
        attempt(&self.name, || {
            let agent = self.host.agent_of(self.entity)?;
            call(&mut self.host.world.borrow_mut(), agent)
        })
    }
}

fn unless_empty<T, E>(name: &str, find: impl FnOnce(&str) -> Result<T, E>) -> Result<Option<T>, E> {
    (!name.is_empty()).then(|| find(name)).transpose()
}
