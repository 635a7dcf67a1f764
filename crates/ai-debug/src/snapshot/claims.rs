//! Claims in words: who holds a place, and what the agent holds.

use ai_core::internal::{OwnClaim, RefusedClaim};
use ai_core::{Claim, EntityId, HoldingState, World};

use super::text::{joined, more, point_text, quoted, rounded};
use super::{Capture, DebugRow, RowKind, entity_label};

/// Of a claim's holders, only this many are named.
const MOST_HOLDERS: usize = 8;

impl Capture<'_> {
    pub(super) fn claims(&mut self) {
        for OwnClaim { holding, node, .. } in self.view.claims() {
            let (value, seconds) = match holding.state {
                HoldingState::Lingering(left) => {
                    (format!("kept for {} s more", rounded(left)), Some(left as f32))
                }
                _ => ("held".to_owned(), None),
            };
            let keeper = match node {
                Some(node) => format!("for {}", self.view.label(node)),
                None if holding.is_hosts => "by the host".to_owned(),
                None if seconds.is_none() => "until a slow stop is over".to_owned(),
                None => String::new(),
            };
            let Claim { on, at, group, .. } = holding.claim;
            let place = at.map(|at| format!("at {}", point_text(at)));
            let name = joined([claim_name(self.world, holding.claim)].into_iter().chain(place), " ");
            let mut row = DebugRow::new(RowKind::Claim, name, value).for_entity(on).with_number(seconds);
            if let Some(node) = node {
                row = row.at(node, self.view.parent(node));
            }
            let row = row
                .with_detail([keeper].into_iter().chain(group.map(|group| format!("in group {}", group.0))));
            self.rows.push(DebugRow { active: seconds.is_none(), position: at.map(Into::into), ..row });
        }
    }
}

/// `entity 7`, `attacker` or `diner on entity 7`; without its point.
pub(crate) fn claim_name(world: &World, claim: Claim<'_>) -> String {
    let on = claim.on.map(|entity| entity_text(world, entity));
    joined(claim.slot.map(str::to_owned).into_iter().chain(on), " on ")
}

fn entity_text(world: &World, entity: EntityId) -> String {
    entity_label(world, entity).unwrap_or_else(|| format!("entity {}", entity.0))
}

/// `held by ann`
pub(crate) fn holding_text(
    world: &World,
    (holder, is_hosts, state): (EntityId, bool, HoldingState),
) -> String {
    let who = match (is_hosts, world.agent_of(holder).is_some(), entity_text(world, holder)) {
        (true, true, name) => format!("the host for {name}"),
        (true, false, entity) => format!("the host's {entity}"),
        (false, _, name) => name,
    };
    match state {
        HoldingState::Lingering(left) => format!("kept for {who} for {} s more", rounded(left)),
        HoldingState::Resting(0.0) => format!("released by {who}, to be given out in the next step"),
        HoldingState::Resting(left) => format!("resting for {} s more after {who}", rounded(left)),
        _ => format!("held by {who}"),
    }
}

pub(super) fn refusal_text(world: &World, refusal: &RefusedClaim) -> String {
    let (claim, holders) = (quoted(&refusal.claim), holders_text(world, refusal));
    match refusal.places {
        0 => format!("its claim {claim} has no places, since its capacity is {}", quoted(&refusal.capacity)),
        1 => format!("its claim {claim} is {holders}"),
        places => format!("its claim {claim} has none of its {places} places free: {holders}"),
    }
}

pub(super) fn holders_text(world: &World, RefusedClaim { holders, places, .. }: &RefusedClaim) -> String {
    let named = holders.iter().take(MOST_HOLDERS).map(|holder| holding_text(world, *holder));
    let own = (holders.len() < *places).then(|| "held by its own slow stop, while others wait".to_owned());
    joined(own.into_iter().chain(named).chain(more(holders.len(), MOST_HOLDERS)), "; ")
}
