//! The overlay, and its three lists for the host's renderer.

use std::mem::MaybeUninit;

use crate::boundary::{WilyStatus, WilyText, enter, fetch, fill, growable, guard};
use crate::ids::WilyAgent;
use crate::value::WilyVec3;
use crate::world::WilyWorld;

/// Any of WILY_CATEGORY_*, joined with `|`. That of the digit key n is `1u << (n - 1)`.
pub type WilyCategories = u32;

/// Where each agent is, what it is running, and how that is getting on.
pub const WILY_CATEGORY_AGENT: WilyCategories = 1;
/// The rows of WILY_SECTION_DOING.
pub const WILY_CATEGORY_DOING: WilyCategories = 2;
/// The rows of WILY_SECTION_WHY.
pub const WILY_CATEGORY_WHY: WilyCategories = 4;
/// The keys and beliefs.
pub const WILY_CATEGORY_DATA: WilyCategories = 8;
/// What is perceived, with a line to each.
pub const WILY_CATEGORY_SENSES: WilyCategories = 16;
/// The sight cone with both its radii, and proximity spheres.
pub const WILY_CATEGORY_SHAPES: WilyCategories = 32;
/// What the diagnosis has found. It needs wily_debugger_update.
pub const WILY_CATEGORY_FINDINGS: WilyCategories = 64;
/// The game's own, to draw for each of WilyDebugDraw.agents.
pub const WILY_CATEGORY_GAME_8: WilyCategories = 128;
/// Likewise.
pub const WILY_CATEGORY_GAME_9: WilyCategories = 256;

/// One of WILY_LINE_*. Later versions may add more.
pub type WilyLineKind = u32;

/// None of those below.
pub const WILY_LINE_OTHER: WilyLineKind = 0;
/// The arrowhead that shows where an agent is and which way it faces.
pub const WILY_LINE_MARKER: WilyLineKind = 1;
/// A side of its sight cone.
pub const WILY_LINE_SIGHT_EDGE: WilyLineKind = 2;
/// The arc within which sight gains a target.
pub const WILY_LINE_SIGHT_RADIUS: WilyLineKind = 3;
/// The arc beyond which sight loses one.
pub const WILY_LINE_SIGHT_LOSE_RADIUS: WilyLineKind = 4;
/// A proximity sphere.
pub const WILY_LINE_SPHERE: WilyLineKind = 5;
/// The circle beyond which a sphere loses its target.
pub const WILY_LINE_SPHERE_LOSE_RADIUS: WilyLineKind = 6;
/// To something that it senses now.
pub const WILY_LINE_SENSED: WilyLineKind = 7;
/// To where it last knew something to be.
pub const WILY_LINE_REMEMBERED: WilyLineKind = 8;
/// The cross on a candidate of the selected agent's.
pub const WILY_LINE_CANDIDATE: WilyLineKind = 9;
/// The circle round something that is claimed, or the line to it from its holder.
pub const WILY_LINE_CLAIM: WilyLineKind = 10;

/// One person's view through the overlay. The default shows little, since everything at once is unreadable.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WilyOverlaySettings {
    /// Set by wily_overlay_settings_init.
    size: usize,
    /// It is shown wherever it is, with its rows on the screen. Zero, or one that is gone, is nobody.
    selected: WilyAgent,
    /// Where the camera or the player is.
    viewpoint: WilyVec3,
    /// By default, AGENT and SHAPES.
    categories: WilyCategories,
    /// How far from the viewpoint, in metres. The default is 40.
    range: f32,
    /// How many agents, the selected one among them. The default is 16.
    max_agents: u32,
    /// How many rows of each category beside an agent. The default is 6.
    label_rows: u32,
    /// The same on the screen, for the selected agent. The default is 40.
    screen_rows: u32,
}
growable!(WilyOverlaySettings after screen_rows);

impl Default for WilyOverlaySettings {
    fn default() -> Self {
        let (size, selected, viewpoint) = (size_of::<Self>(), WilyAgent::default(), WilyVec3::default());
        Self {
            size,
            selected,
            viewpoint,
            categories: 0,
            range: 0.0,
            max_agents: 0,
            label_rows: 0,
            screen_rows: 0,
        }
    }
}

/// Red, green, blue and alpha.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WilyColor {
    r: u8,
    g: u8,
    b: u8,
    a: u8,
}

/// A segment in the host's space.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WilyWorldLine {
    /// Whose it is.
    agent: WilyAgent,
    from: WilyVec3,
    to: WilyVec3,
    color: WilyColor,
    kind: WilyLineKind,
}

/// One line of text at a place in the host's space.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WilyWorldLabel {
    /// Whose it is.
    agent: WilyAgent,
    text: WilyText,
    /// The agent's, or that of a candidate or a claim.
    position: WilyVec3,
    /// How many lines of text further down the screen to draw it, so that one agent's labels stack.
    row: u32,
    color: WilyColor,
    /// Which one drew it.
    category: WilyCategories,
}

/// One line of text for a corner of the screen.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WilyScreenLine {
    text: WilyText,
    color: WilyColor,
    /// Which one drew it. Zero for the legend.
    category: WilyCategories,
}

/// Three flat lists for the host's renderer, in its own units and with its own up axis.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct WilyDebugDraw {
    lines: *const WilyWorldLine,
    line_count: usize,
    labels: *const WilyWorldLabel,
    label_count: usize,
    /// From the top down: a legend, and all about the selected agent.
    screen: *const WilyScreenLine,
    screen_count: usize,
    /// Those that were drawn: the selected one, and then the nearest first.
    agents: *const WilyAgent,
    agent_count: usize,
}

/// Fills in the defaults. Pass `sizeof(WilyOverlaySettings)`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wily_overlay_settings_init(
    out_settings: *mut WilyOverlaySettings,
    size: usize,
) -> WilyStatus {
    // SAFETY: the header requires a struct of the size that is given.
    unsafe { fill(out_settings, size, || debug_only! { Ok(full::defaults()) }) }
}

/// The overlay's lists for this frame. Drawing changes no decision.
/// Valid until the next wily_overlay_draw on this world, or until it is destroyed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wily_overlay_draw(
    world: Option<&mut WilyWorld>,
    settings: *const WilyOverlaySettings,
    out_draw: Option<&mut MaybeUninit<WilyDebugDraw>>,
) -> WilyStatus {
    fetch(out_draw, || {
        debug_only! {
            let WilyWorld { core, tools, .. } = &mut *enter(world)?;
            // SAFETY: the header requires a struct of the size that is given.
            let settings = unsafe { crate::boundary::settings(settings, full::defaults()) }?;
            tools.debugger.view = full::view(&settings)?;
            Ok(full::describe(tools.debugger.draw(core), tools.draw.emptied()))
        }
    })
}

/// Gives WILY_CATEGORY_GAME_8 or WILY_CATEGORY_GAME_9 a name in the legend.
#[unsafe(no_mangle)]
pub extern "C" fn wily_overlay_name_category(
    world: Option<&mut WilyWorld>,
    category: WilyCategories,
    name: WilyText,
) -> WilyStatus {
    guard(|| {
        debug_only! {
            let digit = full::game_digit(category)?;
            enter(world)?.tools.debugger.overlay.set_game_category(digit, name.get("`name`")?, |_, _, _| {});
            Ok(())
        }
    })
}

#[cfg(feature = "debug")]
mod full {
    use ai_core::Vec3;
    use ai_debug::{
        Color, DebugCategories, DebugCategory, DebugDraw, GameplayDebugger, LineKind, OverlayStyle,
    };

    use super::*;
    use crate::boundary::{Arena, Error, Result, WILY_ERROR_INVALID_ARGUMENT};

    const CATEGORIES: [(WilyCategories, DebugCategory); 9] = [
        (WILY_CATEGORY_AGENT, DebugCategory::Agent),
        (WILY_CATEGORY_DOING, DebugCategory::Doing),
        (WILY_CATEGORY_WHY, DebugCategory::Why),
        (WILY_CATEGORY_DATA, DebugCategory::Data),
        (WILY_CATEGORY_SENSES, DebugCategory::Senses),
        (WILY_CATEGORY_SHAPES, DebugCategory::Shapes),
        (WILY_CATEGORY_FINDINGS, DebugCategory::Findings),
        (WILY_CATEGORY_GAME_8, DebugCategory::Game8),
        (WILY_CATEGORY_GAME_9, DebugCategory::Game9),
    ];

    fn refuse(what: &str, expected: &str, given: impl std::fmt::Display) -> Error {
        Error::new(WILY_ERROR_INVALID_ARGUMENT, format_args!("`{what}` must be {expected}, not {given}"))
    }

    pub(super) fn game_digit(category: WilyCategories) -> Result<u32> {
        let found = CATEGORIES[7..].iter().find(|known| known.0 == category).map(|known| known.1.digit());
        found.ok_or_else(|| refuse("category", "WILY_CATEGORY_GAME_8 or WILY_CATEGORY_GAME_9", category))
    }

    pub(super) fn defaults() -> WilyOverlaySettings {
        let OverlayStyle { categories, range, max_agents, label_rows, screen_rows, .. } =
            OverlayStyle::default();
        WilyOverlaySettings {
            categories: categories.bits(),
            range,
            max_agents,
            label_rows,
            screen_rows,
            ..Default::default()
        }
    }

    pub(super) fn view(from: &WilyOverlaySettings) -> Result<GameplayDebugger> {
        let viewpoint = Vec3::from(from.viewpoint);
        if !viewpoint.is_finite() {
            return Err(refuse("viewpoint", "finite", viewpoint));
        }
        if from.range.is_nan() || from.range < 0.0 {
            return Err(refuse("range", "zero or more", from.range));
        }
        let mut view = GameplayDebugger::default();
        view.viewpoint = viewpoint.into();
        view.selected = from.selected.or_none()?;
        view.style.categories = DebugCategories::from_bits(from.categories)
            .ok_or_else(|| refuse("categories", "made of WILY_CATEGORY_*", from.categories))?;
        view.style.range = from.range;
        view.style.max_agents = from.max_agents;
        view.style.label_rows = from.label_rows;
        view.style.screen_rows = from.screen_rows;
        Ok(view)
    }

    fn color(Color([r, g, b, a]): Color) -> WilyColor {
        WilyColor { r, g, b, a }
    }

    fn point(point: [f32; 3]) -> WilyVec3 {
        Vec3::from(point).into()
    }

    fn category_bit(category: DebugCategory) -> WilyCategories {
        DebugCategories::from(category).bits()
    }

    fn kind_number(kind: LineKind) -> WilyLineKind {
        match kind {
            LineKind::Marker => WILY_LINE_MARKER,
            LineKind::SightEdge => WILY_LINE_SIGHT_EDGE,
            LineKind::SightRadius => WILY_LINE_SIGHT_RADIUS,
            LineKind::SightLoseRadius => WILY_LINE_SIGHT_LOSE_RADIUS,
            LineKind::Sphere => WILY_LINE_SPHERE,
            LineKind::SphereLoseRadius => WILY_LINE_SPHERE_LOSE_RADIUS,
            LineKind::Sensed => WILY_LINE_SENSED,
            LineKind::Remembered => WILY_LINE_REMEMBERED,
            LineKind::Candidate => WILY_LINE_CANDIDATE,
            LineKind::Claim => WILY_LINE_CLAIM,
            _ => WILY_LINE_OTHER,
        }
    }

    pub(super) fn describe(draw: &DebugDraw, arena: &Arena) -> WilyDebugDraw {
        let (lines, line_count) = arena.array(draw.lines.iter().map(|line| WilyWorldLine {
            agent: line.agent.into(),
            from: point(line.from),
            to: point(line.to),
            color: color(line.color),
            kind: kind_number(line.kind),
        }));
        let (labels, label_count) = arena.array(draw.labels.iter().map(|label| WilyWorldLabel {
            agent: label.agent.into(),
            text: arena.text(&label.text),
            position: point(label.position),
            row: label.row,
            color: color(label.color),
            category: category_bit(label.category),
        }));
        let (screen, screen_count) = arena.array(draw.screen.iter().map(|line| WilyScreenLine {
            text: arena.text(&line.text),
            color: color(line.color),
            category: line.category.map_or(0, category_bit),
        }));
        let (agents, agent_count) = arena.array(draw.agents.iter().map(|&agent| agent.into()));
        WilyDebugDraw { lines, line_count, labels, label_count, screen, screen_count, agents, agent_count }
    }

    #[test]
    fn each_category_has_the_bit_that_the_header_gives_it() {
        let bits: Vec<_> = DebugCategory::ALL.iter().copied().map(category_bit).collect();
        assert_eq!(bits, CATEGORIES.map(|known| known.0));
    }
}
