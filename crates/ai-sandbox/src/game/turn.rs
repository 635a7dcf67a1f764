//! One thing's view of the game: what its targets and values come to, and its hand on keys and its pose.

use std::sync::Arc;

use ai_core::{Context, KeyId, KeyScope, Owner, Value, World, WorldError};
use glam::Vec2;

use super::stage::{Stage, Thing, entity, index};
use crate::scene::steps::{Given, Measure, Span, Target, ThingIndex};
use crate::scene::{Plan, Role};

pub(super) struct Turn<'a> {
    pub stage: &'a mut Stage,
    pub world: &'a mut World,
    pub thing: ThingIndex,
    pub arguments: &'a [Value],
}

impl<'a> Turn<'a> {
    /// An agent that the caller has spawned, with an entity of its own, has no body: it is nobody.
    pub fn of(context: &'a mut Context<'_, Stage>, arguments: &'a [Value]) -> Self {
        let thing = Some(index(context.entity)).filter(|thing| *thing < context.host.things.len());
        Self { stage: context.host, world: context.world, thing: thing.unwrap_or(0), arguments }
    }

    pub fn own(&mut self) -> &mut Thing {
        &mut self.stage.things[self.thing]
    }

    pub fn publish_pose(&mut self) -> Result<(), WorldError> {
        let (space, own) = (self.stage.plan.space, &self.stage.things[self.thing]);
        self.world.set_pose(entity(self.thing), space.position(own.position), space.direction(own.facing))
    }

    /// `None` if that thing has no such key: it is no agent, or a reload has removed the key.
    fn owner(&self, thing: ThingIndex, key: KeyId) -> Option<Owner> {
        match self.world.library().key_info(key)?.scope() {
            KeyScope::World => Some(Owner::World),
            _ => self.world.agent_of(entity(thing)).map(Owner::Agent),
        }
    }

    fn read(&self, thing: ThingIndex, key: KeyId) -> Value {
        self.owner(thing, key).and_then(|owner| self.world.get_value(owner, key).ok()).unwrap_or_default()
    }

    fn argument(&self, place: usize) -> Value {
        self.arguments.get(place).copied().unwrap_or_default()
    }

    /// What an argument or a key holds.
    fn held(&self, target: Target) -> Value {
        match target {
            Target::Argument(place) => self.argument(place),
            Target::Key(key) => self.read(self.thing, key),
            _ => Value::Unset,
        }
    }

    /// `None` if it is unset, removed, or a mere position.
    pub fn find(&self, target: Target) -> Option<ThingIndex> {
        self.stage.present(match target {
            Target::Own => self.thing,
            Target::Thing(thing) => thing,
            _ => index(self.held(target).as_entity()?),
        })
    }

    pub fn locate(&mut self, target: Target) -> Option<Vec2> {
        match (target, self.held(target)) {
            (Target::Point(point), _) => Some(point),
            (Target::Area(first, second), _) => Some(self.own().draw_point(first, second)),
            (_, Value::Vec3(position)) => Some(self.stage.plan.space.point(position)),
            _ => self.find(target).map(|thing| self.stage.things[thing].position),
        }
    }

    pub fn value(&mut self, given: Given) -> Value {
        match given {
            Given::Literal(value) => value,
            Given::Float(span) => self.own().draw(span).into(),
            Given::Int(low, high) => {
                low.saturating_add_unsigned(self.own().random.rand_range(0..high.abs_diff(low) + 1)).into()
            }
            Given::Argument(place) => self.argument(place),
            Given::PositionOf(target) => {
                self.locate(target).map(|to| self.stage.plan.space.position(to)).into()
            }
            Given::EntityOf(target) => self.find(target).map(entity).into(),
            Given::Measured { measure, from, to } => self.measure(measure, from, to),
        }
    }

    fn measure(&mut self, measure: Measure, from: Target, to: Target) -> Value {
        let ends = self.locate(from).zip(self.locate(to));
        let Plan { walls, space, .. } = &*self.stage.plan;
        match measure {
            Measure::Line => ends.is_some_and(|(from, to)| walls.is_clear(from, to)).into(),
            Measure::Hidden => ends.is_some_and(|(from, to)| !walls.is_clear(from, to)).into(),
            Measure::Route => ends.and_then(|(from, to)| walls.route(from, to)).is_some().into(),
            Measure::RouteLength => ends.and_then(|(from, to)| walls.route_length(from, to)).into(),
            Measure::Nearest => ends.map(|(from, to)| space.position(walls.nearest(from, to))).into(),
        }
    }

    /// Writes keys of `on`'s. A stat stays within its range.
    pub fn set(&mut self, on: ThingIndex, writes: &[(KeyId, Given)]) -> Result<(), WorldError> {
        writes.iter().try_for_each(|&(key, given)| {
            let value = self.value(given);
            self.write(on, key, value)
        })
    }

    /// An unset key counts as zero.
    pub fn add(&mut self, on: ThingIndex, key: KeyId, amount: Value) -> Result<(), WorldError> {
        let held = self.read(on, key);
        let sum = match amount {
            Value::Int(amount) => held.as_int().unwrap_or(0).saturating_add(amount).max(-i32::MAX).into(),
            Value::Float(amount) => {
                (held.as_float().unwrap_or(0.0) + amount).clamp(f32::MIN, f32::MAX).into()
            }
            _ => held,
        };
        self.write(on, key, sum)
    }

    fn write(&mut self, on: ThingIndex, key: KeyId, mut value: Value) -> Result<(), WorldError> {
        if let (Value::Float(number), Some(Role::Agent(mind))) =
            (&mut value, self.stage.cast(on).map(|cast| &cast.role))
            && let Ok(place) = mind.stats.binary_search_by_key(&key, |stat| stat.key)
        {
            let Span(low, high) = mind.stats[place].range;
            *number = number.clamp(low, high);
        }
        self.owner(on, key).map_or(Ok(()), |owner| self.world.set_value(owner, key, value))
    }

    pub fn drift_stats(&mut self, now: f64) -> Result<(), WorldError> {
        let seconds = (now - std::mem::replace(&mut self.own().drifted_at, now)) as f32;
        let plan = Arc::clone(&self.stage.plan);
        let Some(Role::Agent(mind)) = self.own().cast().map(|cast| &plan.casts[cast].role) else {
            return Ok(());
        };
        mind.stats.iter().try_for_each(|stat| self.add(self.thing, stat.key, (stat.drift * seconds).into()))
    }
}
