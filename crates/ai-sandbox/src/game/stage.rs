//! The game's own state: where everything is.

use std::sync::Arc;

use ai_core::{EntityId, Vec3};
use glam::Vec2;
use oorandom::Rand32;

use super::Happening;
use super::props::List;
use crate::scene::steps::{Span, Target, ThingIndex};
use crate::scene::{Cast, Plan};

pub(super) fn entity(thing: ThingIndex) -> EntityId {
    EntityId(thing as u64)
}

pub(super) fn index(entity: EntityId) -> ThingIndex {
    usize::try_from(entity.0).unwrap_or(usize::MAX)
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Nobody,
    /// An agent or an actor, with the number of its cast.
    Body(usize),
    /// With the number of its list.
    Prop(usize),
}

pub(super) struct Thing {
    pub kind: Kind,
    pub is_present: bool,
    pub position: Vec2,
    /// Where it began, and what it wanders around.
    pub home: Vec2,
    pub facing: Vec2,
    pub speed: f32,
    /// Who has picked it up, if it is a prop.
    pub carrier: Option<ThingIndex>,
    /// When its stats last drifted, in seconds.
    pub drifted_at: f64,
    /// Its own stream, so that what one thing draws does not change what another does.
    pub random: Rand32,
}

impl Thing {
    /// The number of its cast, if it is a body.
    pub fn cast(&self) -> Option<usize> {
        if let Kind::Body(cast) = self.kind { Some(cast) } else { None }
    }

    pub fn draw(&mut self, Span(low, high): Span) -> f32 {
        if low == high { low } else { low + (high - low) * self.random.rand_float() }
    }

    pub fn draw_point(&mut self, first: Vec2, second: Vec2) -> Vec2 {
        Vec2::new(self.draw(Span(first.x, second.x)), self.draw(Span(first.y, second.y)))
    }

    pub fn settle(&mut self, kind: Kind, at: Target) {
        self.kind = kind;
        self.home = match at {
            Target::Area(first, second) => self.draw_point(first, second),
            Target::Point(point) => point,
            _ => Vec2::ZERO,
        };
        self.position = self.home;
    }
}

pub(super) struct Stage {
    pub plan: Arc<Plan>,
    pub things: Vec<Thing>,
    pub lists: Vec<List>,
    pub happenings: Vec<Happening>,
}

impl Stage {
    pub fn new(plan: Arc<Plan>, seed: u64) -> Self {
        let mut seeds = oorandom::Rand64::new(seed.into());
        let thing = |_| Thing {
            kind: Kind::Nobody,
            is_present: true,
            position: Vec2::ZERO,
            home: Vec2::ZERO,
            facing: Vec2::X,
            speed: 0.0,
            carrier: None,
            drifted_at: 0.0,
            random: Rand32::new(seeds.rand_u64()),
        };
        let mut things: Vec<Thing> = plan.names.iter().map(thing).collect();
        for (number, cast) in plan.casts.iter().enumerate() {
            for thing in &mut things[cast.things.clone()] {
                thing.settle(Kind::Body(number), cast.at);
                (thing.facing, thing.speed) = (cast.facing, thing.draw(cast.speed));
            }
        }
        let lists = plan.lists.iter().enumerate();
        let lists = lists.map(|(number, list)| List::new(number, list, &mut things, plan.space)).collect();
        Self { plan, things, lists, happenings: Vec::new() }
    }

    /// The same index, if there is such a thing and it has not been removed.
    pub fn present(&self, thing: ThingIndex) -> Option<ThingIndex> {
        self.things.get(thing).is_some_and(|found| found.is_present).then_some(thing)
    }

    pub fn cast(&self, thing: ThingIndex) -> Option<&Cast> {
        self.plan.casts.get(self.things[thing].cast()?)
    }

    pub fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        self.plan.walls.is_clear(self.plan.space.point(from), self.plan.space.point(to))
    }
}
