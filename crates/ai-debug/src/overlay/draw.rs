//! What to draw, with no renderer.

use ai_core::{AgentId, Vec3};
use serde::{Deserialize, Serialize};

use super::DebugCategory;

/// Red, green, blue and alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Color(pub [u8; 4]);

impl Color {
    /// Text and shapes at rest.
    pub const PLAIN: Self = Self([200, 205, 215, 255]);
    /// The live row, and a sense that holds nothing.
    pub const LIVE: Self = Self([110, 220, 130, 255]);
    /// The selected agent, and headings.
    pub const SELECTED: Self = Self([110, 200, 255, 255]);
    /// A sense that holds a target, the line to that target, and a candidate that is ruled out.
    pub const ALERT: Self = Self([255, 100, 90, 255]);
    /// A held agent, and findings.
    pub const WARNING: Self = Self([255, 190, 70, 255]);
    /// Where a target is lost, and the line to one that is only remembered.
    pub const FAINT: Self = Self([150, 150, 165, 160]);
    /// A candidate that lacks an answer, and a place that lingers or rests.
    pub const MUTED: Self = Self([145, 150, 165, 255]);
    /// A place that is held.
    pub const CLAIMED: Self = Self([200, 150, 255, 255]);
}

/// What a line stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum LineKind {
    /// The arrowhead that shows where an agent is and which way it faces.
    Marker,
    /// A side of its sight cone.
    SightEdge,
    /// The arc within which sight gains a target.
    SightRadius,
    /// The arc beyond which sight loses one.
    SightLoseRadius,
    /// A proximity sphere.
    Sphere,
    /// The circle beyond which a sphere loses its target.
    SphereLoseRadius,
    /// To something that it senses now.
    Sensed,
    /// To where it last knew something to be.
    Remembered,
    /// The game's own.
    Game,
    /// The cross on a candidate of the selected agent's.
    Candidate,
    /// The circle round something that is claimed, or the line to it from its holder.
    Claim,
}

/// A segment in the host's space.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct WorldLine {
    /// One end.
    pub from: [f32; 3],
    /// The other.
    pub to: [f32; 3],
    /// Its colour.
    pub color: Color,
    /// What it stands for.
    pub kind: LineKind,
    /// Whose it is.
    pub agent: AgentId,
}

/// One line of text at a place in the host's space.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct WorldLabel {
    /// The agent's position, or that of a candidate or a claim.
    pub position: [f32; 3],
    /// How many lines of text further down the screen to draw it, so that the labels at one place stack.
    pub row: u32,
    /// What it says.
    pub text: String,
    /// Its colour.
    pub color: Color,
    /// Which category drew it.
    pub category: DebugCategory,
    /// Whose it is.
    pub agent: AgentId,
}

/// One line of text for a corner of the screen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ScreenLine {
    /// What it says.
    pub text: String,
    /// Its colour.
    pub color: Color,
    /// Which category drew it. `None` for the legend.
    pub category: Option<DebugCategory>,
}

/// Three flat lists for the host's renderer, in its own units and with its own up axis. Keep one and refill it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct DebugDraw {
    /// Segments in the world.
    pub lines: Vec<WorldLine>,
    /// Text in the world.
    pub labels: Vec<WorldLabel>,
    /// Text on the screen, from the top down: a legend, and all about the selected agent.
    pub screen: Vec<ScreenLine>,
    /// The agents that were drawn: the selected one, and then the nearest first. No other was looked into.
    pub agents: Vec<AgentId>,
}

impl DebugDraw {
    /// Empties the lists and keeps their memory.
    pub fn clear(&mut self) {
        self.lines.clear();
        self.labels.clear();
        self.screen.clear();
        self.agents.clear();
    }
}

/// Draws one category for one agent.
#[derive(Debug)]
pub struct Pen<'a> {
    pub(super) draw: &'a mut DebugDraw,
    pub(super) agent: AgentId,
    pub(super) category: DebugCategory,
    pub(super) position: Option<Vec3>,
    pub(super) is_selected: bool,
}

impl Pen<'_> {
    /// Draws a segment in the host's space.
    pub fn line(&mut self, from: impl Into<Vec3>, to: impl Into<Vec3>, color: Color) {
        self.stroke(LineKind::Game, from.into(), to.into(), color);
    }

    /// Writes a line of text: on the screen for the selected agent, and beside any other.
    pub fn text(&mut self, text: impl Into<String>, color: Color) {
        if self.is_selected { self.on_screen(text.into(), color) } else { self.label(text.into(), color) }
    }

    pub(super) fn stroke(&mut self, kind: LineKind, from: Vec3, to: Vec3, color: Color) {
        if from.is_finite() && to.is_finite() {
            self.draw.lines.push(WorldLine {
                from: from.into(),
                to: to.into(),
                color,
                kind,
                agent: self.agent,
            });
        }
    }

    pub(super) fn label(&mut self, text: String, color: Color) {
        let Self { agent, category, position: Some(position), .. } = *self else { return };
        let row = self.draw.labels.last().filter(|last| last.agent == agent).map_or(0, |last| last.row + 1);
        self.draw.labels.push(WorldLabel { position: position.into(), row, text, color, category, agent });
    }

    /// Beneath any labels that are there already.
    pub(super) fn label_at(&mut self, position: Vec3, text: String, color: Color) {
        let (agent, category, position) = (self.agent, self.category, position.to_array());
        let row = self.draw.labels.iter().rfind(|it| it.position == position).map_or(0, |last| last.row + 1);
        self.draw.labels.push(WorldLabel { position, row, text, color, category, agent });
    }

    pub(super) fn on_screen(&mut self, text: String, color: Color) {
        self.draw.screen.push(ScreenLine { text, color, category: Some(self.category) });
    }
}
