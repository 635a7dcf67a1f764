//! The overlay: rows and shapes for the agents near a viewpoint.

mod candidates;
mod claims;
mod draw;
mod glance;
mod settings;
mod shapes;

use std::fmt;

use ai_core::{AgentId, Vec3, World, WorldError};
pub use draw::{Color, DebugDraw, LineKind, Pen, ScreenLine, WorldLabel, WorldLine};
pub use settings::{DebugCategories, DebugCategory, GameplayDebugger, OverlayStyle};
use shapes::Stance;

use self::glance::at_a_glance;

use crate::history::History;
use crate::recorder::LiveLog;
use crate::snapshot::{AgentStatus, AgentSummary, DebugSection, capture_sections, last_tick};

type Painter = Box<dyn FnMut(&World, AgentId, &mut Pen<'_>) + Send>;

/// Fills a [`DebugDraw`]. A host that never calls it pays nothing.
#[derive(Default)]
pub struct OverlaySystem {
    /// Categories 8 and 9, with their names.
    game: [Option<(String, Painter)>; 2],
    /// Each agent in range, after the square of its distance.
    in_range: Vec<(f32, AgentId)>,
}

/// What every category of one frame reads.
#[derive(Clone, Copy)]
struct Scene<'a> {
    view: &'a GameplayDebugger,
    world: &'a World,
    history: Option<&'a dyn History>,
}

impl OverlaySystem {
    /// Gives digit 8 or 9 a name, and a function that draws for each agent shown. Any other digit gives false.
    pub fn set_game_category(
        &mut self,
        digit: u32,
        name: &str,
        paint: impl FnMut(&World, AgentId, &mut Pen<'_>) + Send + 'static,
    ) -> bool {
        let place = DebugCategory::from_digit(digit).and_then(game_place);
        place.map(|place| self.game[place] = Some((name.to_owned(), Box::new(paint)))).is_some()
    }

    pub(crate) fn game_categories(&self) -> impl Iterator<Item = (u32, String)> {
        let digits = (DebugCategory::Game8.digit()..).zip(&self.game);
        digits.filter_map(|(digit, category)| Some((digit, category.as_ref()?.0.clone())))
    }

    /// Refills `draw`, which changes nothing in the world. Findings need a `history`.
    pub fn draw(
        &mut self,
        view: &GameplayDebugger,
        world: &World,
        history: Option<&dyn History>,
        draw: &mut DebugDraw,
    ) {
        draw.clear();
        if view.style.categories.is_empty() {
            return;
        }
        self.choose_agents(view, world, &mut draw.agents);
        draw.screen.push(ScreenLine {
            text: self.legend(view, world, draw.agents.len()),
            color: Color::PLAIN,
            category: None,
        });
        let live = history.and_then(History::live_log).filter(|_| view.shows(DebugCategory::Findings));
        draw.screen.extend(live.into_iter().flat_map(LiveLog::omissions).map(|text| ScreenLine {
            text,
            color: Color::FAINT,
            category: Some(DebugCategory::Findings),
        }));
        for place in 0..draw.agents.len() {
            // Each was in the world a moment ago, and nothing else can fail.
            _ = self.draw_agent(Scene { view, world, history }, draw.agents[place], draw);
        }
        if view.shows(DebugCategory::Shapes) {
            if let Some(agent) = view.selected.filter(|agent| world.contains(*agent)) {
                let (category, position) = (DebugCategory::Shapes, None);
                _ = candidates::draw(world, &mut Pen { draw, agent, category, position, is_selected: true });
            }
            claims::draw(view, world, draw);
        }
    }

    fn choose_agents(&mut self, view: &GameplayDebugger, world: &World, chosen: &mut Vec<AgentId>) {
        chosen.extend(view.selected.filter(|agent| world.contains(*agent)));
        let (viewpoint, range) =
            (Vec3::from(view.viewpoint), view.style.range * world.settings().units_per_metre);
        self.in_range.clear();
        self.in_range.extend(world.agents().filter(|agent| Some(*agent) != view.selected).filter_map(
            |agent| {
                let square = world.pose(world.entity(agent).ok()?)?.0.distance_squared(viewpoint);
                (square <= range * range.abs()).then_some((square, agent))
            },
        ));
        let room = (view.style.max_agents as usize).saturating_sub(chosen.len());
        let nearer = |one: &(f32, AgentId), other: &(f32, AgentId)| {
            one.0.total_cmp(&other.0).then(one.1.cmp(&other.1))
        };
        if self.in_range.len() > room {
            self.in_range.select_nth_unstable_by(room, nearer);
            self.in_range.truncate(room);
        }
        self.in_range.sort_unstable_by(nearer);
        chosen.extend(self.in_range.iter().map(|(_, agent)| *agent));
    }

    fn name(&self, category: DebugCategory) -> Option<&str> {
        match game_place(category) {
            Some(place) => self.game[place].as_ref().map(|(name, _)| name.as_str()),
            None => Some(category.name()),
        }
    }

    /// `[1 Agent] 2 Doing … | tick 40, 16 of 200 agents`
    fn legend(&self, view: &GameplayDebugger, world: &World, shown: usize) -> String {
        let entries = DebugCategory::ALL.iter().copied().filter_map(|category| {
            let entry = format!("{} {}", category.digit(), self.name(category)?);
            Some(if view.shows(category) { format!("[{entry}]") } else { entry })
        });
        let entries = entries.collect::<Vec<_>>().join("  ");
        format!("{entries} | tick {}, {shown} of {} agents", last_tick(world), world.agent_count())
    }

    fn draw_agent(
        &mut self,
        scene: Scene<'_>,
        agent: AgentId,
        draw: &mut DebugDraw,
    ) -> Result<(), WorldError> {
        let Scene { view, world, .. } = scene;
        let (pose, senses) = (world.pose(world.entity(agent)?), world.perception(agent)?);
        let stance = pose.map(|pose| Stance::new(pose, world.settings()));
        let (position, is_selected) = (pose.map(|(position, _)| position), view.selected == Some(agent));
        for category in DebugCategory::ALL.iter().copied().filter(|category| view.shows(*category)) {
            let pen = &mut Pen { draw, agent, category, position, is_selected };
            if let Some(name) = self.name(category).filter(|_| is_selected)
                && !matches!(category, DebugCategory::Agent | DebugCategory::Shapes)
            {
                pen.on_screen(name.to_owned(), Color::SELECTED);
            }
            match (category, stance.as_ref().zip(senses)) {
                (DebugCategory::Agent, _) => identify(pen, &AgentSummary::of(world, agent)?, stance.as_ref()),
                (DebugCategory::Doing, _) => scene.rows(pen, DebugSection::Doing)?,
                (DebugCategory::Why, _) => scene.rows(pen, DebugSection::Why)?,
                (DebugCategory::Data, _) => scene.rows(pen, DebugSection::Data)?,
                (DebugCategory::Senses, Some((stance, senses))) => {
                    scene.rows(pen, DebugSection::Senses)?;
                    stance.targets(pen, senses);
                }
                (DebugCategory::Shapes, Some((stance, senses))) => stance.senses(pen, senses),
                (DebugCategory::Findings, _) => scene.findings(pen),
                _ => {
                    if let Some((_, paint)) = game_place(category).and_then(|place| self.game[place].as_mut())
                    {
                        paint(world, agent, pen);
                    }
                }
            }
        }
        Ok(())
    }
}

fn game_place(category: DebugCategory) -> Option<usize> {
    category.digit().checked_sub(DebugCategory::Game8.digit()).map(|place| place as usize)
}

fn identify(
    pen: &mut Pen<'_>,
    AgentSummary { name, brain, action, status, .. }: &AgentSummary,
    stance: Option<&Stance>,
) {
    let text = match (action, status) {
        (Some(action), AgentStatus::Busy) => format!("{name} ({brain}): {action}"),
        (Some(action), _) => format!("{name} ({brain}): {action}, {status}"),
        (None, AgentStatus::Busy | AgentStatus::Excused) => format!("{name} ({brain}): waiting"),
        (None, _) => format!("{name} ({brain}): {status}"),
    };
    let color = match status {
        AgentStatus::Held => Color::WARNING,
        _ if pen.is_selected => Color::SELECTED,
        _ => Color::PLAIN,
    };
    if pen.is_selected {
        pen.on_screen(text.clone(), color);
    }
    pen.label(text, color);
    stance.inspect(|stance| stance.marker(pen, color));
}

impl Scene<'_> {
    fn room(self, pen: &Pen<'_>) -> usize {
        (if pen.is_selected { self.view.style.screen_rows } else { self.view.style.label_rows }) as usize
    }

    /// Where not all fit, the live rows go first, from the innermost out; and those kept stay in order.
    fn rows(self, pen: &mut Pen<'_>, section: DebugSection) -> Result<(), WorldError> {
        let (rows, room) = (capture_sections(self.world, pen.agent, &[section])?.rows, self.room(pen));
        let places =
            |active: bool| (0..rows.len()).filter(|place| rows[*place].active == active).collect::<Vec<_>>();
        let mut kept: Vec<usize> = places(true).into_iter().rev().chain(places(false)).take(room).collect();
        kept.sort_unstable();
        for row in kept.into_iter().map(|place| &rows[place]) {
            pen.text(at_a_glance(&row.to_string()), if row.active { Color::LIVE } else { Color::PLAIN });
        }
        if rows.len() > room {
            pen.text(format!("  and {} more", rows.len() - room), Color::FAINT);
        }
        Ok(())
    }

    fn findings(self, pen: &mut Pen<'_>) {
        let findings = self.history.map(|history| history.findings_of(pen.agent)).unwrap_or_default();
        let left_out = findings.len().saturating_sub(self.room(pen));
        for finding in &findings[left_out..] {
            let ended = if finding.ongoing { String::new() } else { format!(", until {}", finding.last) };
            let color = if finding.ongoing { Color::WARNING } else { Color::FAINT };
            pen.text(format!("{}: {}{ended}", finding.symptom, finding.summary()), color);
        }
        if left_out > 0 {
            pen.text(format!("  and {left_out} earlier"), Color::FAINT);
        }
    }
}

impl fmt::Debug for OverlaySystem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("OverlaySystem").finish_non_exhaustive()
    }
}
