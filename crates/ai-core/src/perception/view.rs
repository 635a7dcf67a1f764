//! A read-only look at one agent's senses, for debuggers and for hosts that want more than bound keys.

use glam::Vec3;

use super::memory::{Trace, freshest};
use super::{Listener, Perception};
use crate::model::{Sense, SenseMethod, SenseProfile};
use crate::value::limits::MAX_SENSE_RADIUS;
use crate::value::{EntityId, time};

/// The agents' keys, as far as a view needs them. It is `Sync` because a view is.
pub(crate) trait ViewedKeys: Sync {
    /// As [`Sense::method_in`].
    fn method(&self, agent: u32, sense: &Sense) -> SenseMethod;
}

/// The kinds of sense.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SenseKind {
    /// A cone.
    Sight,
    /// Noises.
    Hearing,
    /// Being hurt.
    Damage,
    /// A sphere.
    Proximity,
    /// What allies sense.
    Team,
}

/// Something that an agent senses or remembers.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PerceivedTarget<'a> {
    /// The target.
    pub entity: EntityId,
    /// Where the target was last known to be, in the host's space.
    pub position: Vec3,
    /// The sense with the freshest report of it.
    pub sense: SenseKind,
    /// That sense's name in the asset, which tells spheres apart.
    pub sense_name: &'a str,
    /// Seconds since it was lost, heard or felt. Zero while it is sensed.
    pub age: f64,
    /// A noise's loudness as heard, the damage taken, or else 1.
    pub strength: f32,
    /// Sight, a sphere or an ally holds it now.
    pub is_sensed: bool,
    /// The agent's own sight holds it now.
    pub is_visible: bool,
    /// Some binding has picked it.
    pub is_chosen: bool,
}

/// How far one sense reaches. Lengths are in the host's units, ready to draw around the agent's pose.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SenseShape<'a> {
    /// The sense's name in the asset.
    pub name: &'a str,
    /// The kind of sense.
    pub kind: SenseKind,
    /// Within this a target is gained. `None` for damage, and for a sense with no limit of its own.
    pub radius: Option<f32>,
    /// Beyond this a target is lost. Only for sight and spheres.
    pub lose_radius: Option<f32>,
    /// The cone's angle from edge to edge, in degrees. Only for sight.
    pub full_angle: Option<f32>,
    /// Whether the sense holds some target now.
    pub holds_target: bool,
}

/// One agent's senses and what they have found.
#[derive(Clone, Copy)]
pub struct PerceptionView<'a> {
    perception: &'a Perception,
    listener: &'a Listener,
    profile: &'a SenseProfile,
    keys: &'a dyn ViewedKeys,
}

impl std::fmt::Debug for PerceptionView<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("PerceptionView").field("profile", &self.profile.name).finish_non_exhaustive()
    }
}

impl Perception {
    pub fn view<'a>(&'a self, agent: u32, keys: &'a dyn ViewedKeys) -> Option<PerceptionView<'a>> {
        let listener = &self.listeners[self.listener_of(agent)?];
        let profile = &self.rules.profiles[listener.profile.index()];
        Some(PerceptionView { perception: self, listener, profile, keys })
    }

    /// Gives each line of sight of the agent what `answered` says of its target.
    #[cfg(feature = "debug")]
    pub fn set_answered(&mut self, agent: u32, answered: impl Fn(EntityId) -> Option<bool>) {
        let Some(listener) = self.listener_of(agent) else { return };
        for (target, is_answered) in self.listeners[listener].sightlines.answered_mut() {
            *is_answered = answered(self.entities.slots[target].id);
        }
    }
}

impl<'a> PerceptionView<'a> {
    /// The name of the agent's profile.
    pub fn profile(self) -> &'a str {
        &self.profile.name
    }

    /// Whether the agent's senses write that key.
    #[doc(hidden)]
    pub fn writes(self, key: crate::value::KeyId) -> bool {
        self.profile.bound_keys().any(|bound| bound == key)
    }

    /// Everything sensed or remembered, once each, in an order that does not change as targets move.
    pub fn targets(self) -> impl Iterator<Item = PerceivedTarget<'a>> {
        let now = self.listener.paused_at.unwrap_or(self.perception.now);
        let sense_of = move |trace: &Trace| &self.profile.senses[usize::from(trace.sense)];
        self.listener.memory.targets().filter_map(move |traces| {
            let lead = freshest(traces)?;
            let sense = kind(sense_of(lead));
            Some(PerceivedTarget {
                entity: lead.id,
                position: lead.position,
                sense,
                sense_name: &sense_of(lead).name,
                age: time::seconds(lead.age(now)),
                strength: lead.strength,
                is_sensed: lead.is_sensed(),
                is_visible: lead.is_sensed() && sense == SenseKind::Sight,
                is_chosen: traces.iter().any(|trace| trace.chosen_by != 0),
            })
        })
    }

    /// Each sense of the profile, as far as it reaches with the agent's keys as they are now.
    pub fn shapes(self) -> impl Iterator<Item = SenseShape<'a>> {
        let in_units = move |metres: f32| {
            (metres < MAX_SENSE_RADIUS).then_some(metres * self.perception.space.units_per_metre)
        };
        let traces = &self.listener.memory.traces;
        (0..).zip(&self.profile.senses).map(move |(place, sense): (u8, _)| {
            let (radius, lose_radius, full_angle) = match self.keys.method(self.listener.agent, sense) {
                SenseMethod::Sight { reach, cone, .. } => {
                    (Some(reach.radius), Some(reach.lose_radius), Some(cone.full_angle))
                }
                SenseMethod::Proximity(reach) => (Some(reach.radius), Some(reach.lose_radius), None),
                SenseMethod::Team { radius } | SenseMethod::Hearing { radius, .. } => {
                    (Some(radius), None, None)
                }
                SenseMethod::Damage => (None, None, None),
            };
            SenseShape {
                name: &sense.name,
                kind: kind(sense),
                radius: radius.and_then(in_units),
                lose_radius: lose_radius.and_then(in_units),
                full_angle,
                holds_target: traces.iter().any(|trace| trace.sense == place && trace.is_sensed()),
            }
        })
    }

    /// The entities in the cone for which the host's last answer was not "clear", or has yet to come.
    /// Of a crowd, only those that the agent is asking about at present.
    pub fn obscured(self) -> impl Iterator<Item = EntityId> {
        self.obscured_and_answered().map(|(entity, _)| entity)
    }

    /// The same, each with whether the host answered the last query about it, unless a restore has lost that.
    #[doc(hidden)]
    pub fn obscured_and_answered(self) -> impl Iterator<Item = (EntityId, Option<bool>)> {
        let blocked = self.listener.sightlines.lines().iter().filter(|line| line.clear_at.is_none());
        blocked.map(move |line| (self.perception.entities.slots[line.target].id, line.is_answered))
    }
}

fn kind(sense: &Sense) -> SenseKind {
    match sense.method {
        SenseMethod::Sight { .. } => SenseKind::Sight,
        SenseMethod::Proximity(_) => SenseKind::Proximity,
        SenseMethod::Team { .. } => SenseKind::Team,
        SenseMethod::Damage => SenseKind::Damage,
        SenseMethod::Hearing { .. } => SenseKind::Hearing,
    }
}
