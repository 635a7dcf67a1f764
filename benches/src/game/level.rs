//! Lays out yards and colonies side by side, and spawns their people.

use std::collections::BTreeMap;

use ai_core::{AgentId, Candidate, EntityId, GroupId, KeyScope, Owner, Value, Vec3, World};
use anyhow::{Context, Result, ensure};

use super::body::{Body, Dice, on_ground};
use super::inbox::Inbox;
use super::person::Person;
use super::yard::Intruder;
use super::{colony, yard};

/// For each colony of 200 there are 50 squads of six.
const YARDS_A_COLONY: usize = 50;
const AGENTS_A_COLONY: usize = colony::COLONISTS + YARDS_A_COLONY * yard::SOLDIERS;
/// The side of the square that each has, in metres.
const PLOT: f32 = 120.0;

/// A person's entity is his index. Those of props and intruders are counted from these.
const FIRST_PROP: u64 = 1 << 20;
const FIRST_INTRUDER: u64 = 1 << 21;

/// A yard or a colony. Its index is its group.
#[derive(Clone)]
pub(super) struct Plot {
    pub origin: Vec3,
    pub wood_in_pile: i32,
    pub owner_of_logs: Owner,
}

#[derive(Clone, Default)]
pub(super) struct Level {
    pub plots: Vec<Plot>,
    pub people: Vec<Person>,
    pub intruders: Vec<Intruder>,
    props: Vec<Vec3>,
}

impl Level {
    pub fn build(world: &mut World, inbox: &mut Inbox, agents: usize) -> Result<Self> {
        ensure!(agents.is_multiple_of(AGENTS_A_COLONY), "agents come in lots of {AGENTS_A_COLONY}");
        world.reserve(agents)?;
        let plots = agents / AGENTS_A_COLONY * (1 + YARDS_A_COLONY);
        let (level, dice, lists) = (Self::default(), Dice::new(0), BTreeMap::new());
        let mut builder = Builder { world, level, dice, lists, group: 0, origin: Vec3::ZERO };
        for plot in 0..plots {
            builder.begin_plot(on_ground(
                [plot % plots.isqrt(), plot / plots.isqrt()].map(|n| n as f32 * PLOT),
            ))?;
            if plot % (1 + YARDS_A_COLONY) == 0 { builder.add_colony()? } else { builder.add_yard(inbox)? }
        }
        builder.write_lists()?;
        Ok(builder.level)
    }

    /// Where an action's argument is: a point, or a person, a prop or an intruder.
    pub fn locate(&self, argument: Value) -> Option<Vec3> {
        argument.as_vec3().or_else(|| match argument.as_entity()?.0 {
            entity @ FIRST_INTRUDER.. => {
                Some(self.intruders[(entity - FIRST_INTRUDER) as usize].body.position)
            }
            entity @ FIRST_PROP.. => Some(self.props[(entity - FIRST_PROP) as usize]),
            entity => Some(self.people[entity as usize].body.position),
        })
    }

    pub fn move_prop(&mut self, prop: EntityId, position: Vec3) {
        self.props[(prop.0 - FIRST_PROP) as usize] = position;
    }
}

struct Builder<'a> {
    world: &'a mut World,
    level: Level,
    dice: Dice,
    /// By key and by group. The world's lists have no group.
    lists: BTreeMap<(&'static str, Option<u32>), List>,
    group: u32,
    origin: Vec3,
}

#[derive(Default)]
struct List {
    candidates: Vec<Candidate>,
    fields: Vec<Value>,
}

fn owner(group: Option<u32>) -> Owner {
    group.map_or(Owner::World, |group| GroupId(group).into())
}

impl Builder<'_> {
    fn begin_plot(&mut self, origin: Vec3) -> Result<()> {
        (self.group, self.origin) = (self.level.plots.len() as u32, origin);
        let owner_of_logs = owner(self.group_of("logs")?);
        self.level.plots.push(Plot { origin, wood_in_pile: colony::FIRST_WOOD_IN_PILE, owner_of_logs });
        Ok(())
    }

    fn add_colony(&mut self) -> Result<()> {
        for (key, place) in colony::PLACES {
            self.set(GroupId(self.group), key, self.origin + on_ground(place))?;
        }
        self.set(GroupId(self.group), "wood_in_pile", colony::FIRST_WOOD_IN_PILE)?;
        for (key, count, area) in colony::PROPS {
            for _ in 0..count {
                let position = self.dice.point_in(area);
                self.add_prop(key, position, &[])?;
            }
        }
        for colonist in 0..colony::COLONISTS {
            let (brain, area) = colony::brain_and_area(colonist);
            let (position, diligence) = (self.dice.point_in(area), self.dice.between(0.0, 1.0));
            let needs =
                [(0.0, 70.0), (30.0, 95.0), (0.0, 70.0)].map(|(low, high)| self.dice.between(low, high));
            let planks = if brain == "crafter" { self.dice.below(5) as i32 } else { 0 };
            let agent = self.add_person(brain, "colonist", position)?;
            self.set(agent, "diligence", diligence)?;
            self.set(agent, "night_shift", colony::is_on_night_shift(colonist))?;
            self.set(agent, "planks", planks)?;
            for (key, need) in ["hunger", "fatigue", "loneliness"].into_iter().zip(needs) {
                self.set(agent, key, need)?;
            }
            let person = &mut self.level.people[agent.index()];
            (person.needs, person.planks, person.speed) = (Some(needs), planks, self.dice.between(1.8, 2.4));
        }
        Ok(())
    }

    fn add_yard(&mut self, inbox: &mut Inbox) -> Result<()> {
        for [cover, edge] in yard::COVERS {
            self.add_prop("covers", on_ground(cover), &[(self.origin + on_ground(edge)).into()])?;
        }
        for soldier in 0..yard::SOLDIERS {
            let [position, post_a, post_b] = yard::areas_of(soldier).map(|area| self.dice.point_in(area));
            let agent = self.add_person("soldier", "soldier", position)?;
            self.world.set_team(agent.index() as u64, self.world.library().team("soldiers")?)?;
            let bursts = 1 + self.dice.below(3) as i32;
            self.level.people[agent.index()].bursts = bursts;
            self.set(agent, "bursts", bursts)?;
            self.set(agent, "post_a", self.origin + post_a)?;
            self.set(agent, "post_b", self.origin + post_b)?;
        }
        let entity = EntityId(FIRST_INTRUDER + self.level.intruders.len() as u64);
        self.world.set_team(entity, self.world.library().team("intruders")?)?;
        self.level.intruders.push(Intruder::new(entity, self.origin, inbox));
        Ok(())
    }

    fn add_person(&mut self, brain: &str, senses: &str, position: Vec3) -> Result<AgentId> {
        let agent = self.world.spawn(self.world.library().brain(brain)?, self.level.people.len() as u64)?;
        ensure!(agent.index() == self.level.people.len(), "agents are not numbered in order");
        self.world.set_group(agent, GroupId(self.group))?;
        self.world.set_senses(agent, self.world.library().senses(senses)?)?;
        self.level.people.push(Person::new(agent, self.group, Body::at(self.origin + position)));
        Ok(agent)
    }

    fn add_prop(&mut self, key: &'static str, position: Vec3, fields: &[Value]) -> Result<()> {
        let (entity, group) = (FIRST_PROP + self.level.props.len() as u64, self.group_of(key)?);
        self.level.props.push(self.origin + position);
        let list = self.lists.entry((key, group)).or_default();
        list.candidates.push(Candidate::new(entity, self.origin + position));
        list.fields.extend(fields);
        Ok(())
    }

    /// This plot's group, unless the key is the world's.
    fn group_of(&self, key: &str) -> Result<Option<u32>> {
        let library = self.world.library();
        let scope = library.key_info(library.key_id(key)?).context("a key has no scope")?.scope();
        Ok((scope != KeyScope::World).then_some(self.group))
    }

    fn set(&mut self, owner: impl Into<Owner>, key: &str, value: impl Into<Value>) -> Result<()> {
        Ok(self.world.set_value(owner, self.world.library().key_id(key)?, value.into())?)
    }

    fn write_lists(&mut self) -> Result<()> {
        for (&(key, group), List { candidates, fields }) in &self.lists {
            self.world.set_list_with_fields(
                owner(group),
                self.world.library().key_id(key)?,
                candidates,
                fields,
            )?;
        }
        Ok(())
    }
}
