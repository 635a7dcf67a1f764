//! What is on the ground besides the agents: entities, the candidates of lists, what is claimed and what is sensed.

use std::collections::{BTreeMap, BTreeSet};

use ai_core::{AgentId, EntityId, HoldingState, KeyScope, ValueType, Vec3, World};
use ai_debug::internal::entity_label;

use super::plane::{Plane, is_within, sample};
use crate::viewer::api::{Page, Sensed, Thing, clipped, clipped_to};

/// In view. Those that are claimed come first.
const MOST_THINGS: usize = 3000;
const MOST_HOLDERS: usize = 3;
const MOST_FOUND: usize = 8;
const MOST_SENSED: usize = 256;
/// Of a name on the map.
pub(super) const LETTERS: usize = 32;

pub(super) struct Things<'w> {
    world: &'w World,
    selected: Option<AgentId>,
    /// Agents' entities are among them.
    positions: BTreeMap<EntityId, Vec3>,
    holders: BTreeMap<EntityId, Vec<EntityId>>,
    /// Each claimed point, with its slot and its holder.
    points: Vec<(Vec3, Option<&'w str>, EntityId)>,
}

impl<'w> Things<'w> {
    pub fn of(world: &'w World, selected: Option<AgentId>) -> Self {
        let (positions, holders, points) = (world.posed_entities().collect(), BTreeMap::new(), Vec::new());
        let mut things = Self { world, selected, positions, holders, points };
        let mut lookers = BTreeSet::from_iter(selected);
        for holding in world.holdings().into_iter().filter(|it| !matches!(it.state, HoldingState::Resting(_)))
        {
            lookers.extend(world.agent_of(holding.holder));
            things.points.extend(holding.claim.at.map(|at| (at, holding.claim.slot, holding.holder)));
            holding.claim.on.inspect(|on| things.holders.entry(*on).or_default().push(holding.holder));
        }
        things.place_candidates(&lookers);
        for agent in selected.into_iter().chain(world.agents()) {
            for target in
                world.perception(agent).ok().flatten().into_iter().flat_map(|senses| senses.targets())
            {
                things.positions.entry(target.entity).or_insert(target.position);
            }
        }
        // What has no place of its own is where its holder is.
        for (entity, holders) in &things.holders {
            let at_holder = holders.iter().find_map(|holder| things.positions.get(holder).copied());
            at_holder.inspect(|position| _ = things.positions.entry(*entity).or_insert(*position));
        }
        things
    }

    /// A seat or a job need have no pose. Of the lists that each agent has for itself, only those of `lookers` are read.
    fn place_candidates(&mut self, lookers: &BTreeSet<AgentId>) {
        let world = self.world;
        let by_group: BTreeMap<_, _> =
            world.agents().map(|agent| (world.group(agent).ok().flatten(), agent)).collect();
        for key in world.library().keys().filter(|key| key.kind() == ValueType::List) {
            let readers: Vec<&AgentId> = match key.scope() {
                KeyScope::World => by_group.values().take(1).collect(),
                KeyScope::Group => by_group.values().collect(),
                _ => lookers.iter().collect(),
            };
            for candidate in
                readers.into_iter().flat_map(|agent| world.list(*agent, key.id()).unwrap_or_default())
            {
                self.positions.entry(candidate.entity).or_insert(candidate.position);
            }
        }
    }

    pub fn in_view(&self, view: Option<[f32; 4]>) -> Vec<Thing> {
        let is_seen = |position: Vec3| is_within(view, Plane::of(self.world).flatten(position));
        let entities = self.positions.iter().filter(|(entity, position)| {
            is_seen(**position)
                && (self.world.agent_of(**entity).is_none() || self.world.pose(**entity).is_none())
        });
        let (claimed, free): (Vec<_>, Vec<_>) =
            entities.partition(|(entity, _)| self.holders.contains_key(entity));
        let points = Vec::from_iter(self.points.iter().filter(|(position, ..)| is_seen(*position)));
        let mut things = Vec::from_iter(sample(&points, MOST_THINGS / 2).map(|point| self.point(point)));
        for entities in [claimed, free] {
            let room = MOST_THINGS - things.len();
            things
                .extend(sample(&entities, room).map(|(entity, position)| self.entity(**entity, **position)));
        }
        things
    }

    /// By the selected agent.
    pub fn sensed(&self) -> Vec<Sensed> {
        let senses = self.selected.and_then(|agent| self.world.perception(agent).ok()?);
        let targets = senses.into_iter().flat_map(|senses| senses.targets()).take(MOST_SENSED);
        let sensed = targets.map(|target| Sensed {
            thing: self.entity(target.entity, target.position),
            sense: clipped(target.sense_name),
            age: (!target.is_sensed).then_some(target.age),
        });
        sensed.collect()
    }

    /// By part of a name, in either case, or by the whole of an id: an agent's, or an entity's, which may follow "entity".
    pub fn find(&self, search: &str) -> Page<Thing> {
        let search = search.to_lowercase();
        let id = search.trim_start_matches("entity").trim().parse().ok().map(EntityId);
        let id = id.or_else(|| self.world.entity(search.parse().ok()?).ok());
        let is_found = |name: Option<&str>| name.is_some_and(|name| name.to_lowercase().contains(&search));
        let entities = (self.positions.iter())
            .filter(|(entity, _)| {
                id == Some(**entity) || is_found(entity_label(self.world, **entity).as_deref())
            })
            .map(|(entity, position)| Thing {
                agent: self.world.agent_of(*entity),
                ..self.entity(*entity, *position)
            });
        let points = self.points.iter().filter(|(_, slot, _)| is_found(*slot)).map(|point| self.point(point));
        let mut found = Vec::from_iter(entities.chain(points));
        // The whole of a name or an id comes first.
        found.sort_by_key(|it| {
            ![&it.name, &it.entity].into_iter().flatten().any(|it| it.to_lowercase() == search)
        });
        Page::first(MOST_FOUND, &found, Thing::clone)
    }

    fn name(&self, entity: EntityId) -> Option<String> {
        entity_label(self.world, entity).map(|name| clipped_to(LETTERS, &name))
    }

    fn holder_name(&self, holder: &EntityId) -> String {
        self.name(*holder).unwrap_or_else(|| holder.0.to_string())
    }

    fn entity(&self, entity: EntityId, position: Vec3) -> Thing {
        let holders = self.holders.get(&entity).into_iter().flatten().take(MOST_HOLDERS);
        Thing {
            entity: Some(entity.0.to_string()),
            name: self.name(entity),
            agent: None,
            at: Plane::of(self.world).flatten(position),
            holders: holders.map(|holder| self.holder_name(holder)).collect(),
        }
    }

    fn point(&self, (position, slot, holder): &(Vec3, Option<&str>, EntityId)) -> Thing {
        let (at, name) =
            (Plane::of(self.world).flatten(*position), slot.map(|slot| clipped_to(LETTERS, slot)));
        Thing { entity: None, name, agent: None, at, holders: vec![self.holder_name(holder)] }
    }
}
