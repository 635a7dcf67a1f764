//! One moment as the page shows it: the selected agent, and the ground from above.

use std::collections::VecDeque;

use ai_core::AgentId;
use ai_debug::{
    AgentStatus, AreaQuery, BrainOutline, Color, DebugCategories, DebugCategory, DebugModel, DebugOrigin,
    LineKind, MAX_PAGE, RosterQuery, WorldStatus,
};
use anyhow::{Context, Result};

use super::reply::{Caption, Frame, Ground, Label, Line, Moment, Point, clipped};
use super::request::FrameRequest;

/// Several tabs may each be showing another brain.
const OUTLINES_KEPT: usize = 16;
const MOST_LINES: usize = 8000;

/// The model, and the outlines that its frames have named.
#[derive(Default)]
pub struct Panel {
    pub model: DebugModel,
    outlines: VecDeque<(String, BrainOutline)>,
}

impl Panel {
    pub fn frame(&mut self, origin: &mut dyn DebugOrigin, request: &FrameRequest) -> Result<Frame> {
        let agent = request.agent.as_deref().map(|agent| find_agent(origin, agent)).transpose()?.flatten();
        // The page asks for its roster apart.
        self.model.query.limit = 0;
        self.model.select(origin, agent)?;
        let (status, snapshot) = (self.model.status(), self.model.snapshot().cloned());
        let absent = request.agent.as_ref().filter(|_| snapshot.is_none());
        Ok(Frame {
            at: Moment { tick: status.tick, micros: status.micros },
            problem: absent.map(|agent| format!("There is no agent {} at this moment.", clipped(agent))),
            outline: self.keep_outline(),
            ground: self.ground(origin, request)?,
            previous: None,
            recorded_only: None,
            snapshot,
        })
    }

    pub fn outline(&self, key: &str) -> Result<BrainOutline> {
        let kept = self.outlines.iter().find(|(known, _)| known == key);
        kept.map(|(_, outline)| outline.clone()).context("no frame has named that outline")
    }

    fn keep_outline(&mut self) -> Option<String> {
        let outline = self.model.outline()?;
        let key = format!("{:08x} {}", self.model.status().assets, outline.name);
        if self.outlines.iter().all(|(known, _)| *known != key) {
            self.outlines.truncate(OUTLINES_KEPT - 1);
            self.outlines.push_front((key.clone(), outline.clone()));
        }
        Some(key)
    }

    fn ground(&mut self, origin: &mut dyn DebugOrigin, request: &FrameRequest) -> Result<Ground> {
        let (plane, view) = (Plane::of(self.model.status()), request.view()?);
        let mut area = AreaQuery::default();
        area.within = view.map(|[left, top, right, bottom]| {
            [plane.lift([left, bottom], f32::MIN), plane.lift([right, top], f32::MAX)]
        });
        let placed = origin.positions(area)?;
        let actions = self.model.status().actions.clone();
        let dot = |id, position, action, status| {
            let [x, y] = plane.flatten(position);
            (id, x, y, action, status == AgentStatus::Held)
        };
        let mut dots: Vec<_> = placed
            .items
            .iter()
            .map(|agent| dot(agent.id, agent.position, agent.action, agent.status))
            .collect();

        // The selected agent is always there, and the overlay is about its neighbours while it is in view.
        let selected = self.model.snapshot().and_then(|it| Some((&it.agent, it.agent.position?)));
        let mut viewpoint = placed.items.first().map(|agent| agent.position).unwrap_or_default();
        if let Some([left, top, right, bottom]) = view {
            viewpoint = plane.lift([left.midpoint(right), top.midpoint(bottom)], viewpoint[plane.up]);
        }
        if let Some((agent, position)) = selected {
            let is_sent = dots.iter().any(|dot| dot.0 == agent.id);
            viewpoint = if is_sent || view.is_none() { position } else { viewpoint };
            let action = actions.iter().position(|name| Some(name) == agent.action.as_ref());
            let action = action.map(|index| index as u32);
            dots.extend((!is_sent).then(|| dot(agent.id, position, action, agent.status)));
        }
        self.model.view.viewpoint = viewpoint;
        let digits = request.categories.chars().filter_map(|digit| digit.to_digit(10));
        self.model.view.style.categories =
            digits.filter_map(DebugCategory::from_digit).map(DebugCategories::from).collect();
        let draw = self.model.draw(origin)?;

        let lines = draw.lines.iter().take(MOST_LINES).map(|line| Line {
            from: plane.flatten(line.from),
            to: plane.flatten(line.to),
            colour: css(line.color),
        });
        let labels = draw.labels.iter().map(|label| Label {
            agent: (label.category != DebugCategory::Shapes).then_some(label.agent),
            at: plane.flatten(label.position),
            text: clipped(&label.text),
            colour: css(label.color),
        });
        // The page has a legend and a heading of its own.
        let screen =
            draw.screen.iter().filter(|line| line.category.is_some_and(|it| it != DebugCategory::Agent));
        let candidates =
            draw.lines.iter().filter(|line| line.kind == LineKind::Candidate && !dots.is_empty());
        let places =
            dots.iter().map(|&(_, x, y, ..)| [x, y]).chain(candidates.map(|it| plane.flatten(it.from)));
        let bounds = places.map(|[x, y]| [x, y, x, y]).reduce(|one, other| {
            [one[0].min(other[0]), one[1].min(other[1]), one[2].max(other[2]), one[3].max(other[3])]
        });
        Ok(Ground {
            bounds,
            in_view: placed.total,
            actions,
            dots,
            lines: lines.collect(),
            labels: labels.collect(),
            screen: screen
                .map(|line| Caption { text: clipped(&line.text), colour: css(line.color) })
                .collect(),
        })
    }
}

/// By id, or else the first of that name.
pub fn find_agent(origin: &mut dyn DebugOrigin, wanted: &str) -> Result<Option<AgentId>> {
    if let Ok(id) = wanted.parse() {
        return Ok(Some(id));
    }
    let mut query = RosterQuery::default();
    (query.search, query.limit) = (wanted.to_owned(), MAX_PAGE);
    Ok(origin.roster(&query)?.items.iter().find(|agent| agent.name == wanted).map(|agent| agent.id))
}

fn css(Color(channels): Color) -> String {
    format!("#{:08x}", u32::from_be_bytes(channels))
}

/// How the host's space lies on the page: its first level axis to the right, and its second up.
#[derive(Clone, Copy)]
struct Plane {
    up: usize,
    level: [usize; 2],
    units_per_metre: f32,
}

impl Plane {
    fn of(status: &WorldStatus) -> Self {
        let (up, level) = match status.up_axis {
            0 => (0, [1, 2]),
            1 => (1, [0, 2]),
            _ => (2, [0, 1]),
        };
        Self { up, level, units_per_metre: status.units_per_metre }
    }

    /// To the centimetre, which keeps replies short.
    fn flatten(self, position: [f32; 3]) -> Point {
        let [x, y] = self.level.map(|axis| (position[axis] / self.units_per_metre * 100.0).round() / 100.0);
        [x, -y]
    }

    fn lift(self, [x, y]: Point, height: f32) -> [f32; 3] {
        let mut position = [height; 3];
        position[self.level[0]] = x * self.units_per_metre;
        position[self.level[1]] = -y * self.units_per_metre;
        position
    }
}
