//! What actions, scripts and events are made of.

use std::sync::Arc;

use ai_core::{KeyId, TeamId, Value};
use glam::Vec2;

/// A place in a scene's list of agents, actors and props, and also the entity's id. Zero is nobody.
pub(crate) type ThingIndex = usize;

pub(crate) type Steps = Arc<[Step]>;

/// Somewhere, or something that is somewhere.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Target {
    Point(Vec2),
    /// A point drawn from between two corners.
    Area(Vec2, Vec2),
    Thing(ThingIndex),
    /// Whoever takes the step.
    Own,
    /// A `vec3` or `entity` argument of the action or the question, by its place.
    Argument(usize),
    /// A `vec3` or `entity` key.
    Key(KeyId),
}

/// A number drawn from between two, which may be the same.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span(pub f32, pub f32);

/// Where the new value of a key or a field comes from.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Given {
    Literal(Value),
    Float(Span),
    /// From the first to the second, both included.
    Int(i32, i32),
    Argument(usize),
    PositionOf(Target),
    EntityOf(Target),
    Measured {
        measure: Measure,
        from: Target,
        to: Target,
    },
}

/// What the walls say about getting from one point to another.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Measure {
    Line,
    Hidden,
    Route,
    RouteLength,
    Nearest,
}

pub(crate) type Writes = Vec<(KeyId, Given)>;

#[derive(Debug)]
pub(crate) enum Step {
    Instant(Effect),
    /// With the rates, per second, at which keys change while it lasts.
    Timed(Activity, Vec<(KeyId, f32)>),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Activity {
    Move {
        heading: Heading,
        speed: Option<f32>,
    },
    /// `None` is for ever.
    Wait(Option<Span>),
    Turn {
        radians: f32,
        seconds: f32,
    },
    Await {
        team: TeamId,
        within: f32,
    },
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Heading {
    To { target: Target, within: f32 },
    Wander { radius: f32 },
    Away { from: Target, distance: f32 },
}

#[derive(Debug)]
pub(crate) enum Effect {
    Set { on: Target, writes: Writes },
    Add { on: Target, amounts: Writes },
    Fail { chance: f32 },
    Reach { target: Target, within: f32 },
    Face(Target),
    Teleport(Target),
    Visible(bool),
    Noise { range: f32, loudness: f32 },
    Damage { victim: Target, amount: f32 },
    Claim { prop: Target, field: String },
    Change { prop: Target, fields: Vec<(String, Given)> },
    PickUp { prop: Target, within: f32 },
    PutDown { prop: Target, at: Target },
    Remove(Target),
}
