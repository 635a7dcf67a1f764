//! The host's own claims, and its view of who holds what.

use glam::Vec3;

use super::{Input, Owner, World, WorldError};
use crate::brain::{Arena, Availability, Claimed, Hold, HoldPhase, Parting, Target};
use crate::expr::Scope;
use crate::library::LookupError;
use crate::value::{Candidate, EntityId, GroupId, KeyId, KeyScope, Micros, Origin, SlotId, Value, seconds};

/// Something that can be claimed, as a node's `claim` would name it.
///
/// ```
/// # use ai_core::{Claim, GroupId};
/// let chair = Claim::entity(7);
/// let seat_at_table = Claim::slot("diner").on(12);
/// let turn_to_attack = Claim::slot("attacker").in_group(GroupId(1));
/// assert_eq!((chair.slot, seat_at_table.slot, turn_to_attack.on), (None, Some("diner"), None));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Claim<'a> {
    /// The name of one of the library's `slots`. With none, it is the entity `on` itself.
    pub slot: Option<&'a str>,
    /// The entity whose places are meant.
    pub on: Option<EntityId>,
    /// The point, for a slot with a `radius`.
    pub at: Option<Vec3>,
    /// For a slot of `group` scope. With none, it is the group of the holder's agent, or else a group of one.
    pub group: Option<GroupId>,
}

impl<'a> Claim<'a> {
    /// That entity, against every agent.
    pub fn entity(entity: impl Into<EntityId>) -> Self {
        Self { slot: None, on: Some(entity.into()), at: None, group: None }
    }

    /// One of the slot's places.
    pub const fn slot(name: &'a str) -> Self {
        Self { slot: Some(name), on: None, at: None, group: None }
    }

    /// Sets [`Self::on`](#structfield.on).
    pub fn on(self, entity: impl Into<EntityId>) -> Self {
        Self { on: Some(entity.into()), ..self }
    }

    /// Sets [`Self::at`](#structfield.at).
    pub fn at(self, point: impl Into<Vec3>) -> Self {
        Self { at: Some(point.into()), ..self }
    }

    /// Sets [`Self::group`].
    pub const fn in_group(self, group: GroupId) -> Self {
        Self { group: Some(group), ..self }
    }
}

/// One place that is not free.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Holding<'a> {
    /// Who has it, or had it last.
    pub holder: EntityId,
    /// What it is a place of.
    pub claim: Claim<'a>,
    /// Whether the host claimed it, rather than the holder's brain.
    pub is_hosts: bool,
    /// Whether it is in use.
    pub state: HoldingState,
    /// Its slot's `radius` in metres, for a point.
    pub radius: Option<f32>,
}

/// Why a place is not free.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum HoldingState {
    /// The host or a node holds it, or a slow stop is not yet over.
    Held,
    /// It is kept for its holder, for that many seconds more.
    Lingering(f64),
    /// It has been released, and nobody can have it for that many seconds. With zero, it is given out in the next step.
    Resting(f64),
}

impl HoldingState {
    pub(crate) fn of(hold: &Hold, now: Micros) -> Self {
        match hold.phase {
            HoldPhase::Held => Self::Held,
            HoldPhase::Lingering(until) => Self::Lingering(seconds(until.saturating_sub(now))),
            HoldPhase::Resting(until) => Self::Resting(seconds(until.saturating_sub(now))),
            HoldPhase::Vacated => Self::Resting(0.0),
        }
    }
}

/// What a call about a claim was given.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "they are the holder, and the fields of a `Claim`")]
pub struct HostClaim {
    pub holder: EntityId,
    pub slot: Option<Box<str>>,
    pub on: Option<EntityId>,
    pub at: Option<Vec3>,
    pub group: Option<GroupId>,
}

impl HostClaim {
    /// As the journal holds it.
    pub fn new(holder: EntityId, Claim { slot, on, at, group }: Claim<'_>) -> Box<Self> {
        Box::new(Self { holder, slot: slot.map(Into::into), on, at, group })
    }

    /// As the call took it.
    pub fn claim(&self) -> Claim<'_> {
        Claim { slot: self.slot.as_deref(), on: self.on, at: self.at, group: self.group }
    }
}

impl World {
    /// Takes a place for one of the host's entities, such as a player who sits down, if one is free.
    /// Returns whether the entity holds it now.
    ///
    /// It is held until it is [released](Self::release), or the entity is removed or its agent despawned. A place that
    /// is held for an agent's entity is free to that agent's nodes.
    pub fn claim(&mut self, holder: impl Into<EntityId>, claim: Claim<'_>) -> Result<bool, WorldError> {
        let holder = holder.into();
        let claimed = self.resolve(claim, Some(holder))?;
        // Also if it is refused, since under other assets it may not be.
        self.journal.input(|| Input::Claim(HostClaim::new(holder, claim)));
        Ok(self.hold_if_free(claimed, holder))
    }

    /// As [`Self::claim`], but makes room: it ends a rest or a linger, or else evicts the latest holder. That one's node
    /// is stopped at once with [`StopReason::ClaimLost`](crate::StopReason::ClaimLost), and fails.
    /// Returns false only if the slot's capacity is zero.
    pub fn seize(&mut self, holder: impl Into<EntityId>, claim: Claim<'_>) -> Result<bool, WorldError> {
        let holder = holder.into();
        let claimed = self.resolve(claim, Some(holder))?;
        self.journal.input(|| Input::Seize(HostClaim::new(holder, claim)));
        while !self.hold_if_free(claimed, holder) {
            let obstacles = self.shared.claims.obstacles(claimed, holder);
            let weakest = obstacles.max_by_key(|hold| (!hold.is_live(), hold.phase != HoldPhase::Held));
            let Some(&evicted) = weakest.filter(|_| self.capacity(claimed) > 0) else { return Ok(false) };
            self.evict(&evicted);
        }
        Ok(true)
    }

    /// Gives up what the host holds for the entity. Returns whether it held it.
    pub fn release(&mut self, holder: impl Into<EntityId>, claim: Claim<'_>) -> Result<bool, WorldError> {
        let holder = holder.into();
        let Claimed { slot, arena, target } = self.resolve(claim, Some(holder))?;
        self.journal.input(|| Input::Release(HostClaim::new(holder, claim)));
        // Its agent may have changed groups since.
        let held = self.shared.claims.hosted(holder).map(|hold| hold.claimed);
        let held = held.filter(|it| {
            (it.slot, it.target) == (slot, target) && (it.arena == arena || claim.group.is_none())
        });
        let Some(claimed) = held.max_by_key(|it| it.arena == arena) else { return Ok(false) };
        self.shared.claims.release((claimed, holder, true), Parting::Ended, self.time);
        self.publish_claims();
        Ok(true)
    }

    /// The places of that thing which are not free, in the order taken. For a point they are those within its slot's
    /// radius, in no such order. A slot of `group` scope needs its group named.
    pub fn holders(&self, claim: Claim<'_>) -> Result<Vec<Holding<'_>>, WorldError> {
        Ok(self.shared.claims.around(self.resolve(claim, None)?).map(|hold| self.holding(hold)).collect())
    }

    /// What an entity holds, through the host or its agent's brain.
    pub fn claims_of(&self, holder: impl Into<EntityId>) -> Vec<Holding<'_>> {
        let (holder, table) = (holder.into(), &self.shared.claims);
        let mut holds = Vec::from_iter(table.hosted(holder));
        if let Some(own) = self.agents.with_entity(holder).and_then(|slot| self.agents[slot].extended()) {
            let named = own
                .nodes
                .stakes
                .iter()
                .map(|stake| stake.claimed)
                .chain(own.leftovers.iter().map(|left| left.claimed));
            for hold in named.filter_map(|claimed| table.find(claimed, holder, false)) {
                holds.extend((!holds.contains(&hold)).then_some(hold));
            }
        }
        holds.into_iter().map(|hold| self.holding(hold)).collect()
    }

    /// Every place in the world that is not free.
    pub fn holdings(&self) -> Vec<Holding<'_>> {
        self.shared.claims.all().map(|hold| self.holding(hold)).collect()
    }

    pub(crate) fn holding(&self, hold: &Hold) -> Holding<'_> {
        let rules = &self.library.0.model.slots[hold.claimed.slot.index()];
        let claim = Claim {
            slot: Some(rules.name.as_str()).filter(|name| !name.is_empty()),
            on: if let Target::Entity(entity) = hold.claimed.target { Some(entity) } else { None },
            at: if let Target::Point(point) = hold.claimed.target { Some(point) } else { None },
            group: if let Arena::Group(group) = hold.claimed.arena { Some(group) } else { None },
        };
        let state = HoldingState::of(hold, self.time);
        Holding { holder: hold.holder, claim, is_hosts: hold.is_hosts, state, radius: rules.radius }
    }

    fn resolve(&self, claim: Claim<'_>, holder: Option<EntityId>) -> Result<Claimed, WorldError> {
        let (library, name) = (&self.library.0, claim.slot.unwrap_or_default());
        let slot = match claim.slot.map(|name| library.names.slots.get(name)) {
            None => SlotId::ENTITIES,
            Some(Some(index)) => SlotId::from_index(*index),
            Some(None) => SlotId::from_index(LookupError::position(
                "slot",
                name,
                library.names.slots.keys().map(String::as_str),
            )?),
        };
        let rules = &library.model.slots[slot.index()];
        let unfit = |problem| Err(WorldError::UnfitClaim { slot: name.to_owned(), problem });
        let target = match (claim.on, claim.at, rules.radius) {
            (None, ..) | (_, Some(_), _) if claim.slot.is_none() => {
                return Err(WorldError::out_of_range(
                    "a claim with no slot",
                    "of an entity alone",
                    "of anything else",
                ));
            }
            (None, Some(point), Some(_)) => {
                WorldError::check_point("a claim's point", point).map(|()| Target::Point(point + 0.0))?
            }
            (_, _, Some(_)) => return unfit("has a radius, so it is claimed at a point, and on no entity"),
            (_, Some(_), None) => return unfit("has no radius, so it cannot be claimed at a point"),
            (on, None, None) => on.map_or(Target::Whole, Target::Entity),
        };
        let own_group = || self.group_at(self.agents.with_entity(holder?)?);
        let arena = match (claim.group.or_else(own_group), holder) {
            (None, None) if rules.scope == KeyScope::Group => {
                return unfit("belongs to each group; name one");
            }
            (group, holder) => Arena::of(rules.scope, group, holder.unwrap_or_default()),
        };
        Ok(Claimed { slot, arena, target })
    }

    fn capacity(&self, claimed: Claimed) -> usize {
        let owner = match claimed.arena {
            Arena::Group(group) => Owner::Group(group),
            Arena::Alone(entity) => self.agent_of(entity).map_or(Owner::World, Owner::Agent),
            Arena::World => Owner::World,
        };
        self.library.0.model.slots[claimed.slot.index()].places(&SharedKeys { world: self, owner })
    }

    fn hold_if_free(&mut self, claimed: Claimed, holder: EntityId) -> bool {
        let is_free = self.shared.claims.availability(claimed, holder, self.capacity(claimed), self.time)
            != Availability::Taken;
        if is_free {
            self.shared.claims.take(claimed, holder, true);
            self.publish_claims();
        }
        is_free
    }

    fn evict(&mut self, hold: &Hold) {
        self.shared.claims.evict(hold);
        if let Some(slot) = self
            .agents
            .with_entity(hold.holder)
            .filter(|slot| hold.is_live() && self.agents[*slot].extended().is_some())
        {
            self.lose_claims(slot, |claimed| claimed == hold.claimed);
            self.agents[slot].extended_mut().leftovers.retain(|left| left.claimed != hold.claimed);
        }
    }
}

/// The keys that a capacity reads. A group's have their defaults for an entity that has no agent and no group.
struct SharedKeys<'w> {
    world: &'w World,
    owner: Owner,
}

impl Scope for SharedKeys<'_> {
    fn value(&self, key: KeyId) -> Value {
        self.world.get_value(self.owner, key).unwrap_or(self.world.library.0.model.keys[key.index()].default)
    }

    fn list(&self, key: KeyId) -> &[Candidate] {
        self.world.list(self.owner, key).unwrap_or_default()
    }

    fn units_per_metre(&self) -> f32 {
        self.world.shared.units_per_metre
    }

    fn origin(&self) -> Origin {
        self.world.shared.origin
    }

    fn is_direction(&self, key: KeyId) -> bool {
        self.world.library.0.layout.place(key).is_direction
    }
}
