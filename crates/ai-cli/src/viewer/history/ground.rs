//! The ground from above: the agents, the level, and the overlay's lines and labels.

use ai_core::{AgentId, Vec3, World};
use ai_debug::internal::Hindsight;
use ai_debug::{
    AgentStatus, AgentSummary, Color, DebugCategories, DebugCategory, DebugDraw, GameplayDebugger, LineKind,
    MAX_POSITIONS, OverlaySystem,
};
use anyhow::Result;

use super::plane::{Plane, is_within, sample};
use super::things::{LETTERS, Things};
use super::{Attachments, GameLayer};
use crate::viewer::api::{
    Caption, Dot, FrameRequest, Ground, Label, Level, Line, Point, clipped, clipped_to,
};

const MOST_LINES: usize = 8000;

pub(super) fn ground(
    hindsight: &Hindsight<'_>,
    selected: Option<AgentId>,
    request: &FrameRequest,
    attachments: &Attachments,
    game: GameLayer<'_>,
) -> Result<Ground> {
    let (world, view) = (hindsight.world(), request.view()?);
    let plane = Plane::of(world);
    let position = |agent| Some(world.pose(world.entity(agent).ok()?)?.0);
    let placed = world.agents().filter_map(|agent| Some((agent, position(agent)?)));
    let in_view = Vec::from_iter(placed.filter(|(_, position)| is_within(view, plane.flatten(*position))));
    let mut shown = Vec::from_iter(sample(&in_view, MAX_POSITIONS as usize).copied());
    let own = selected.and_then(|agent| Some((agent, position(agent)?)));
    shown.extend(own.filter(|own| !shown.contains(own)));

    let actions = Vec::from_iter(world.library().actions().map(|action| action.name().to_owned()));
    let dots = shown
        .iter()
        .filter_map(|(agent, position)| dot(hindsight, *agent, plane.flatten(*position), &actions));
    let mut ground = Ground {
        in_view: in_view.len() as u64,
        dots: dots.collect(),
        level: keep_level(world, attachments),
        actions,
        ..Ground::default()
    };
    let mut places = Vec::from_iter(ground.dots.iter().map(|dot| [dot.1, dot.2]));
    // Where only the records can be trusted, so can nothing that a brain or a sense has done.
    if hindsight.notice().is_none() {
        let (things, search) = (Things::of(world, selected), request.find.trim());
        (ground.things, ground.sensed) = (things.in_view(view), things.sensed());
        ground.found = (!search.is_empty()).then(|| things.find(search));

        // The overlay is about the selected agent's neighbours while that is in view.
        let any = in_view.first().map_or(Vec3::ZERO, |(_, position)| *position);
        let middle = view.map(|[left, top, right, bottom]| [left.midpoint(right), top.midpoint(bottom)]);
        let own =
            own.map(|(_, position)| position).filter(|position| is_within(view, plane.flatten(*position)));
        let viewpoint = own.or(middle.map(|middle| plane.lift(middle, any))).unwrap_or(any);
        let draws = overlay(world, selected, viewpoint, &request.categories, game);
        draws.iter().for_each(|draw| add_overlay(&mut ground, draw, plane, selected));
        let candidates =
            draws.iter().flat_map(|draw| &draw.lines).filter(|line| line.kind == LineKind::Candidate);
        if !places.is_empty() {
            places.extend(candidates.map(|line| plane.flatten(line.from)));
            places.extend(ground.sensed.iter().map(|sensed| sensed.thing.at));
        }
    }
    ground.bounds = places.into_iter().map(|[x, y]| [x, y, x, y]).reduce(|one, other| {
        [one[0].min(other[0]), one[1].min(other[1]), one[2].max(other[2]), one[3].max(other[3])]
    });
    Ok(ground)
}

fn dot(hindsight: &Hindsight<'_>, agent: AgentId, [x, y]: Point, actions: &[String]) -> Option<Dot> {
    let (summary, library) = (AgentSummary::of(hindsight.world(), agent).ok()?, hindsight.world().library());
    let (action, status) = match hindsight.recorded(agent) {
        Some((action, status)) => (action.map(|action| library.action_name(action)), status),
        None => (summary.action.as_deref(), summary.status),
    };
    let action = actions.iter().position(|name| Some(name.as_str()) == action).map(|index| index as u32);
    Some(Dot(agent, x, y, action, status == AgentStatus::Held, clipped_to(LETTERS, &summary.name)))
}

fn keep_level(world: &World, attachments: &Attachments) -> Option<String> {
    let plane = Plane::of(world);
    let lines = world.level_lines().map(|line| line.map(|end| plane.flatten(end)));
    let lines = Vec::from_iter(lines.filter(|[from, to]| from != to).map(|[[a, b], [c, d]]| [a, b, c, d]));
    let sum =
        crc32fast::hash(&Vec::from_iter(lines.as_flattened().iter().flat_map(|number| number.to_le_bytes())));
    attachments.levels.keep(format!("{sum:08x}"), || (!lines.is_empty()).then_some(Level(lines)))
}

/// The page draws findings itself, and only the game can draw its own categories.
fn overlay(
    world: &World,
    selected: Option<AgentId>,
    viewpoint: Vec3,
    digits: &str,
    game: GameLayer<'_>,
) -> Vec<DebugDraw> {
    let categories = digits.chars().filter_map(|digit| DebugCategory::from_digit(digit.to_digit(10)?));
    let categories: DebugCategories = categories.map(DebugCategories::from).collect();
    let games = categories & (DebugCategories::GAME_8 | DebugCategories::GAME_9);
    let (mut view, mut draw) = (GameplayDebugger::default(), DebugDraw::default());
    (view.viewpoint, view.selected) = (viewpoint.into(), selected);
    view.style.categories = categories - games - DebugCategories::FINDINGS;
    OverlaySystem::default().draw(&view, world, None, &mut draw);
    view.style.categories = games;
    [Some(draw), (!games.is_empty()).then(|| game(&view)).flatten()].into_iter().flatten().collect()
}

/// The page has a legend, a heading and the agents' names of its own.
fn add_overlay(ground: &mut Ground, draw: &DebugDraw, plane: Plane, selected: Option<AgentId>) {
    let lines = draw.lines.iter().take(MOST_LINES - ground.lines.len());
    ground.lines.extend(lines.map(|line| Line {
        from: plane.flatten(line.from),
        to: plane.flatten(line.to),
        colour: css(line.color),
        is_anothers: Some(line.agent) != selected && !matches!(line.kind, LineKind::Game | LineKind::Claim),
    }));
    let labels = draw.labels.iter().filter(|label| label.category != DebugCategory::Agent);
    ground.labels.extend(labels.map(|label| Label {
        agent: (label.category != DebugCategory::Shapes).then_some(label.agent),
        at: plane.flatten(label.position),
        text: clipped(&label.text),
        colour: css(label.color),
    }));
    let screen = draw.screen.iter().filter(|line| line.category.is_some_and(|it| it != DebugCategory::Agent));
    ground.screen.extend(screen.map(|line| Caption { text: clipped(&line.text), colour: css(line.color) }));
}

fn css(Color(channels): Color) -> String {
    format!("#{:08x}", u32::from_be_bytes(channels))
}
