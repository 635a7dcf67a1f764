//! An agent's candidates, each where it is, with its score or with what rules it out.

use ai_core::internal::{CandidateStanding, Hindrance, Merit, Missing};
use ai_core::{World, WorldError};

use super::shapes::Stance;
use super::{Color, LineKind, Pen};
use crate::snapshot::{brief_hindrance, choice_name, missing_text, rounded};

/// Of all its `for_each`es together.
const MOST_DRAWN: usize = 1024;

pub(super) fn draw(world: &World, pen: &mut Pen<'_>) -> Result<(), WorldError> {
    let view = world.inspect(pen.agent)?;
    let mut standings = view.candidates();
    standings.sort_by_key(|standing| !standing.is_running);
    for standing in standings.iter().take(MOST_DRAWN) {
        let Some(position) = standing.candidate.position else { continue };
        let (verdict, color) = verdict(world, standing);
        Stance::level(position, world.settings()).cross(pen, LineKind::Candidate, color);
        let name = choice_name(&view, standing.node, Some(standing.candidate));
        pen.label_at(position, format!("{name}: {verdict}"), color);
    }
    Ok(())
}

fn verdict(world: &World, standing: &CandidateStanding) -> (String, Color) {
    if let Some(reason) = standing.hindrance.as_ref().and_then(|it| brief_hindrance(world, it)) {
        return (reason, Color::ALERT);
    }
    let missing = match (&standing.hindrance, standing.merit) {
        (Some(Hindrance::Awaits(_) | Hindrance::Unanswered(_)), _) => Some(Missing::Awaited),
        (Some(Hindrance::NotAsked { .. }), _) => Some(Missing::NotAsked),
        (_, Some(Merit::AtMost(_, missing))) => Some(missing),
        _ => None,
    };
    let doubt = missing.map(missing_text);
    let text = match (standing.merit, doubt) {
        (Some(Merit::AtMost(f32::INFINITY, _)), Some(doubt)) => doubt.to_owned(),
        (Some(Merit::Score(most) | Merit::AtMost(most, _)), Some(doubt)) => {
            format!("{doubt}, at most {}", rounded(most))
        }
        (Some(Merit::Score(score) | Merit::AtMost(score, _)), None) => rounded(score),
        (Some(Merit::Cost(cost)), _) => format!("cost {}", rounded(cost)),
        (None, doubt) => doubt.unwrap_or(if standing.is_running { "running" } else { "unknown" }).to_owned(),
    };
    let color = match doubt {
        _ if standing.is_running => Color::LIVE,
        Some(_) => Color::MUTED,
        None => Color::PLAIN,
    };
    (text, color)
}
