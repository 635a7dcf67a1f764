//! The host's own claims, and its view of who holds what.

use std::mem::MaybeUninit;

use ai_core::{Claim, Holding, HoldingState};

use super::WilyWorld;
use crate::boundary::{
    Arena, Error, Result, WILY_ERROR_INVALID_ARGUMENT, WilyBool, WilyStatus, WilyText, choose, enter, fetch,
    report,
};
use crate::ids::{WilyEntity, WilyGroup, or_zero};
use crate::value::WilyVec3;

/// One of WILY_TARGET_*.
pub type WilyClaimTarget = u32;

/// One of the slot's own places.
pub const WILY_TARGET_NONE: WilyClaimTarget = 0;
/// One of the places that the slot has for WilyClaim.entity. With no slot, that entity itself.
pub const WILY_TARGET_ENTITY: WilyClaimTarget = 1;
/// WilyClaim.point, for a slot with a `radius`.
pub const WILY_TARGET_POINT: WilyClaimTarget = 2;

/// Something that can be claimed, as a node's `claim` would name it. Begin with all of it zero.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WilyClaim {
    /// The name of one of the library's `slots`, or empty.
    slot: WilyText,
    /// For a slot of `group` scope. Zero is the group of the holder's agent, or else a group of one.
    group: WilyGroup,
    entity: WilyEntity,
    point: WilyVec3,
    /// Which of `entity` and `point` counts. What does not is ignored on the way in, and zero on the way out.
    target: WilyClaimTarget,
}

impl WilyClaim {
    fn get(&self) -> Result<Claim<'_>> {
        let targets = [
            (WILY_TARGET_NONE, (None, None)),
            (WILY_TARGET_ENTITY, (Some(self.entity.into()), None)),
            (WILY_TARGET_POINT, (None, Some(self.point.into()))),
        ];
        let (on, at) = choose(self.target, "a claim's `target`", &targets)?;
        let mut claim = match self.slot.get("a claim's `slot`")? {
            "" if on.is_some() => Claim::entity(self.entity),
            "" => {
                let cause =
                    "a claim with no `slot` is of an entity, so its `target` must be WILY_TARGET_ENTITY";
                return Err(Error::new(WILY_ERROR_INVALID_ARGUMENT, cause));
            }
            name => Claim::slot(name),
        };
        (claim.on, claim.at, claim.group) = (on, at, self.group.or_none()?);
        Ok(claim)
    }

    fn new(claim: Claim, arena: &Arena) -> Self {
        Self {
            slot: arena.text(claim.slot.unwrap_or_default()),
            group: or_zero(claim.group),
            entity: claim.on.unwrap_or_default().0,
            point: claim.at.unwrap_or_default().into(),
            target: match (claim.on, claim.at) {
                (Some(_), _) => WILY_TARGET_ENTITY,
                (_, Some(_)) => WILY_TARGET_POINT,
                _ => WILY_TARGET_NONE,
            },
        }
    }
}

/// One of WILY_HOLDING_*.
pub type WilyHoldingState = u32;

/// The host or a node holds it, or a slow stop is not yet over.
pub const WILY_HOLDING_HELD: WilyHoldingState = 0;
/// It is kept for its holder, who was stopped from above.
pub const WILY_HOLDING_LINGERING: WilyHoldingState = 1;
/// It has been released, and nobody can have it yet.
pub const WILY_HOLDING_RESTING: WilyHoldingState = 2;

/// One place that is not free.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WilyHolding {
    /// What it is a place of.
    claim: WilyClaim,
    /// Who has it, or had it last.
    holder: WilyEntity,
    /// Of a linger or a rest, and otherwise zero. A rest of zero ends in the next step.
    seconds_left: f64,
    /// Its slot's `radius` in metres. Negative unless it is a point.
    radius: f32,
    state: WilyHoldingState,
    /// Whether the host claimed it, rather than the holder's brain.
    is_hosts: WilyBool,
    padding: u32,
}

impl WilyHolding {
    fn new(holding: &Holding, arena: &Arena) -> Self {
        let (state, seconds_left) = match holding.state {
            HoldingState::Lingering(seconds) => (WILY_HOLDING_LINGERING, seconds),
            HoldingState::Resting(seconds) => (WILY_HOLDING_RESTING, seconds),
            _ => (WILY_HOLDING_HELD, 0.0),
        };
        Self {
            claim: WilyClaim::new(holding.claim, arena),
            holder: holding.holder.0,
            seconds_left,
            radius: holding.radius.unwrap_or(-1.0),
            state,
            is_hosts: holding.is_hosts.into(),
            padding: 0,
        }
    }
}

/// Places that are not free.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct WilyHoldings {
    items: *const WilyHolding,
    count: usize,
}

impl WilyHoldings {
    fn new(holdings: &[Holding], arena: &mut Arena) -> Self {
        let arena = arena.emptied();
        let (items, count) = arena.array(holdings.iter().map(|holding| WilyHolding::new(holding, arena)));
        Self { items, count }
    }
}

/// One for each call, so that a host can make one while it reads what another returned.
#[derive(Default)]
pub(super) struct HoldingViews {
    of_claim: Arena,
    of_entity: Arena,
    of_world: Arena,
}

/// Takes a place for any entity, such as a player who sits down, if one is free. That none is free is no error:
/// `out_is_held` then receives 0. It is held until it is released, or the entity is removed or its agent despawned.
/// A place that is held for an agent's entity is free to that agent's nodes.
#[unsafe(no_mangle)]
pub extern "C" fn wily_entity_claim(
    world: Option<&mut WilyWorld>,
    holder: WilyEntity,
    claim: WilyClaim,
    out_is_held: Option<&mut MaybeUninit<WilyBool>>,
) -> WilyStatus {
    fetch(out_is_held, || Ok(enter(world)?.core.claim(holder, claim.get()?)?.into()))
}

/// As wily_entity_claim, but makes room: it ends a rest or a linger, or else evicts the latest holder, whose node is
/// stopped at once with WILY_STOP_CLAIM_LOST. `optional_is_held` receives 0 only if the slot's capacity is zero.
#[unsafe(no_mangle)]
pub extern "C" fn wily_entity_seize(
    world: Option<&mut WilyWorld>,
    holder: WilyEntity,
    claim: WilyClaim,
    optional_is_held: Option<&mut MaybeUninit<WilyBool>>,
) -> WilyStatus {
    report(optional_is_held, || Ok(enter(world)?.core.seize(holder, claim.get()?)?.into()))
}

/// Gives up a place that the host holds for the entity. For any other `optional_was_held` receives 0.
#[unsafe(no_mangle)]
pub extern "C" fn wily_entity_release(
    world: Option<&mut WilyWorld>,
    holder: WilyEntity,
    claim: WilyClaim,
    optional_was_held: Option<&mut MaybeUninit<WilyBool>>,
) -> WilyStatus {
    report(optional_was_held, || Ok(enter(world)?.core.release(holder, claim.get()?)?.into()))
}

/// What an entity holds, through the host or its agent's brain. Valid until the next wily_entity_get_claims on this
/// world, or until it is destroyed.
#[unsafe(no_mangle)]
pub extern "C" fn wily_entity_get_claims(
    world: Option<&mut WilyWorld>,
    holder: WilyEntity,
    out_holdings: Option<&mut MaybeUninit<WilyHoldings>>,
) -> WilyStatus {
    fetch(out_holdings, || {
        let world = &mut *enter(world)?;
        Ok(WilyHoldings::new(&world.core.claims_of(holder), &mut world.holdings.of_entity))
    })
}

/// The places of one thing that are not free, in the order taken. For a point they are those within its slot's radius,
/// in no such order. A slot of `group` scope needs its group named. Valid until the next wily_world_get_holders on this
/// world, or until it is destroyed.
#[unsafe(no_mangle)]
pub extern "C" fn wily_world_get_holders(
    world: Option<&mut WilyWorld>,
    claim: WilyClaim,
    out_holdings: Option<&mut MaybeUninit<WilyHoldings>>,
) -> WilyStatus {
    fetch(out_holdings, || {
        let world = &mut *enter(world)?;
        // The slot's name may lie in the last view, so it is read before that is emptied.
        let holders = world.core.holders(claim.get()?)?;
        Ok(WilyHoldings::new(&holders, &mut world.holdings.of_claim))
    })
}

/// Every place in the world that is not free. Valid until the next wily_world_get_holdings on this world, or until it
/// is destroyed.
#[unsafe(no_mangle)]
pub extern "C" fn wily_world_get_holdings(
    world: Option<&mut WilyWorld>,
    out_holdings: Option<&mut MaybeUninit<WilyHoldings>>,
) -> WilyStatus {
    fetch(out_holdings, || {
        let world = &mut *enter(world)?;
        Ok(WilyHoldings::new(&world.core.holdings(), &mut world.holdings.of_world))
    })
}
