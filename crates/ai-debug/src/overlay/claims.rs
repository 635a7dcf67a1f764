//! Who holds what: the claims of the agents that are drawn, and all others in range.

use std::collections::HashMap;

use ai_core::{AgentId, EntityId, Holding, HoldingState, KeyScope, ValueType, Vec3, World};

use super::shapes::Stance;
use super::{Color, DebugCategory, DebugDraw, GameplayDebugger, LineKind, Pen};
use crate::snapshot::{claim_name, holding_text};

/// Those of the agents that are drawn come first, and then the nearest.
const MOST_DRAWN: usize = 128;
/// The circle round a claimed entity.
const ENTITY_METRES: f32 = 0.6;

pub(super) fn draw(view: &GameplayDebugger, world: &World, draw: &mut DebugDraw) {
    let (holdings, Some(&first)) = (world.holdings(), draw.agents.first()) else { return };
    let (viewpoint, range) =
        (Vec3::from(view.viewpoint), view.style.range * world.settings().units_per_metre);
    let (pose, mut listed) = (|entity| world.pose(entity).map(|(position, _)| position), None);
    let mut placed = Vec::new();
    for holding in holdings {
        let owner = world.agent_of(holding.holder).filter(|agent| draw.agents.contains(agent));
        let in_lists = |entity| {
            listed.get_or_insert_with(|| listed_positions(world, &draw.agents)).get(&entity).copied()
        };
        let on = holding.claim.on;
        let place = holding.claim.at.or_else(|| on.and_then(pose)).or_else(|| on.and_then(in_lists));
        let Some(position) = place.or_else(|| pose(holding.holder)) else { continue };
        let distance = position.distance(viewpoint);
        if owner.is_some() || distance <= range {
            placed.push((owner, distance, position, place.is_some(), holding));
        }
    }
    placed.sort_by(|one, next| one.0.is_none().cmp(&next.0.is_none()).then(one.1.total_cmp(&next.1)));
    for (owner, _, position, has_place, holding) in placed.into_iter().take(MOST_DRAWN) {
        let (agent, category) = (owner.unwrap_or(first), DebugCategory::Shapes);
        let pen = &mut Pen { draw, agent, category, position: None, is_selected: false };
        let Holding { holder, claim, is_hosts, state, radius, .. } = holding;
        let color = if state == HoldingState::Held { Color::CLAIMED } else { Color::MUTED };
        if has_place {
            let metres = radius.unwrap_or(ENTITY_METRES);
            Stance::level(position, world.settings()).circle(pen, LineKind::Claim, color, metres);
            if let Some(from) = pose(holder).filter(|_| !matches!(state, HoldingState::Resting(_))) {
                pen.stroke(LineKind::Claim, from, position, color);
            }
        }
        let text =
            format!("{}: {}", claim_name(world, claim), holding_text(world, (holder, is_hosts, state)));
        pen.label_at(position, text, color);
    }
}

/// A seat or a job need have no pose, and is then where some agent's list says.
fn listed_positions(world: &World, agents: &[AgentId]) -> HashMap<EntityId, Vec3> {
    let mut positions = HashMap::new();
    for key in world.library().keys().filter(|key| key.kind() == ValueType::List) {
        for &agent in agents.iter().take(if key.scope() == KeyScope::World { 1 } else { agents.len() }) {
            for candidate in world.list(agent, key.id()).unwrap_or_default() {
                positions.entry(candidate.entity).or_insert(candidate.position);
            }
        }
    }
    positions
}
