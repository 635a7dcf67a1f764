//! What one agent is doing, and why.

use std::mem::MaybeUninit;

use crate::boundary::{WilyBool, WilyStatus, WilyText, enter, fetch};
use crate::ids::{WilyAgent, WilyEntity};
use crate::world::WilyWorld;

/// Any of WILY_SECTION_*, joined with `|`.
pub type WilySections = u32;

/// The active path, the scored options, the goal and its plan.
pub const WILY_SECTION_DOING: WilySections = 1;
/// What is in the way of each alternative. Only this one can take a search.
pub const WILY_SECTION_WHY: WilySections = 2;
/// The keys and the beliefs.
pub const WILY_SECTION_DATA: WilySections = 4;
/// What it senses or remembers.
pub const WILY_SECTION_SENSES: WilySections = 8;
/// All four.
pub const WILY_SECTION_ALL: WilySections = 15;

/// One of WILY_ROW_*. Later versions may add more.
pub type WilyRowKind = u32;

/// None of those below.
pub const WILY_ROW_OTHER: WilyRowKind = 0;
/// A node of the active path.
pub const WILY_ROW_NODE: WilyRowKind = 1;
/// An option of a utility set. Its number is its score, unless it is vetoed or lacks an answer.
pub const WILY_ROW_OPTION: WilyRowKind = 2;
/// The goal being pursued. Its number is its plan's cost.
pub const WILY_ROW_GOAL: WilyRowKind = 3;
/// A step of that plan, active if it is under way.
pub const WILY_ROW_STEP: WilyRowKind = 4;
/// Something that is not running, and what is in its way.
pub const WILY_ROW_OBSTACLE: WilyRowKind = 5;
/// A fact that is wanted or needed, and that does not hold.
pub const WILY_ROW_FACT: WilyRowKind = 6;
/// A condition's last answer.
pub const WILY_ROW_CONDITION: WilyRowKind = 7;
/// A consideration of the option `node`. Its number is its factor.
pub const WILY_ROW_CONSIDERATION: WilyRowKind = 8;
/// A key.
pub const WILY_ROW_KEY: WilyRowKind = 9;
/// A belief, active if it holds.
pub const WILY_ROW_BELIEF: WilyRowKind = 10;
/// Something perceived, active if it is sensed now. Its number is its age.
pub const WILY_ROW_TARGET: WilyRowKind = 11;
/// A candidate of the list whose key comes before it, with its fields.
pub const WILY_ROW_CANDIDATE: WilyRowKind = 12;
/// A question with its arguments and its answer, active while the answer is awaited.
pub const WILY_ROW_QUESTION: WilyRowKind = 13;
/// A place that is held or kept for the agent, active if it is held.
pub const WILY_ROW_CLAIM: WilyRowKind = 14;
/// A name of an active node's `let`.
pub const WILY_ROW_LET: WilyRowKind = 15;
/// A node's cooldown for one candidate. Its number is its seconds left.
pub const WILY_ROW_COOLDOWN: WilyRowKind = 16;
/// An active machine's present state. Its number is the seconds since the machine arrived there.
pub const WILY_ROW_STATE: WilyRowKind = 17;
/// A transition out of a machine's present state, and what holds it up. It is active if nothing does.
pub const WILY_ROW_TRANSITION: WilyRowKind = 18;
/// The child at which a node with `resume` would go on. Its number is the seconds left, unless that is forever.
pub const WILY_ROW_RESUME: WilyRowKind = 19;

/// One of WILY_AGENT_*.
pub type WilyAgentStatus = u32;

/// Nothing is running, and nothing explains it.
pub const WILY_AGENT_IDLE: WilyAgentStatus = 0;
/// An action, a `wait` or an `until` is running.
pub const WILY_AGENT_BUSY: WilyAgentStatus = 1;
/// It has no goal, or awaits a search, a query, a claim, a slow stop or a cooldown's end.
pub const WILY_AGENT_EXCUSED: WilyAgentStatus = 2;
/// A breakpoint holds it.
pub const WILY_AGENT_HELD: WilyAgentStatus = 3;
/// The host has paused it.
pub const WILY_AGENT_PAUSED: WilyAgentStatus = 4;

/// A name, a reading, and whether it is the live one: the one shape for all three planners.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WilyDebugRow {
    name: WilyText,
    /// Its reading.
    value: WilyText,
    /// More about it, such as the values of the keys that it reads.
    detail: WilyText,
    /// The list's candidate, or the perceived or claimed entity. A generated point has none.
    entity: WilyEntity,
    has_entity: WilyBool,
    /// Whether it is the live one.
    is_active: WilyBool,
    /// The one that it is in.
    section: WilySections,
    kind: WilyRowKind,
    /// How far to indent it within its section.
    depth: u32,
    /// Its place in the brain's outline, or WILY_NO_NODE.
    node: u32,
    /// That node's parent, or WILY_NO_NODE.
    parent: u32,
    /// The reading as a number, or NaN.
    number: f32,
    /// A consideration's input, or NaN.
    input: f32,
    /// Where that input lies on the curve, from 0 to 1, or NaN.
    x: f32,
}

/// What one agent is doing at one moment, and why.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct WilyAgentSnapshot {
    agent: WilyAgent,
    entity: WilyEntity,
    /// Its name, or else its id.
    name: WilyText,
    /// The name of the brain that it is running.
    brain: WilyText,
    /// The name of its running action, or empty.
    action: WilyText,
    /// By section.
    rows: *const WilyDebugRow,
    row_count: usize,
    /// The last that was stepped.
    tick: u64,
    time_micros: u64,
    status: WilyAgentStatus,
    padding: u32,
}

/// Takes an agent's picture, which changes no decision. Valid until the next wily_snapshot_capture on this world,
/// or until it is destroyed.
#[unsafe(no_mangle)]
pub extern "C" fn wily_snapshot_capture(
    world: Option<&mut WilyWorld>,
    agent: WilyAgent,
    sections: WilySections,
    out_snapshot: Option<&mut MaybeUninit<WilyAgentSnapshot>>,
) -> WilyStatus {
    fetch(out_snapshot, || {
        debug_only! {
            let WilyWorld { core, tools, .. } = &mut *enter(world)?;
            let snapshot = ai_debug::capture_sections(core, agent.get()?, &full::sections(sections)?)?;
            Ok(full::describe(&snapshot, tools.snapshot.emptied()))
        }
    })
}

#[cfg(feature = "debug")]
mod full {
    use ai_debug::{AgentSnapshot, AgentStatus, DebugRow, DebugSection, RowKind};

    use super::*;
    use crate::boundary::{Arena, Error, Result, WILY_ERROR_INVALID_ARGUMENT};
    use crate::debug::WILY_NO_NODE;

    fn section_bit(section: DebugSection) -> WilySections {
        match section {
            DebugSection::Doing => WILY_SECTION_DOING,
            DebugSection::Why => WILY_SECTION_WHY,
            DebugSection::Data => WILY_SECTION_DATA,
            DebugSection::Senses => WILY_SECTION_SENSES,
            _ => 0,
        }
    }

    pub(super) fn sections(bits: WilySections) -> Result<Vec<DebugSection>> {
        if bits & !WILY_SECTION_ALL != 0 {
            return Err(Error::new(
                WILY_ERROR_INVALID_ARGUMENT,
                format_args!("`sections` must be made of WILY_SECTION_*, not {bits}"),
            ));
        }
        Ok(DebugSection::ALL.iter().copied().filter(|&section| bits & section_bit(section) != 0).collect())
    }

    fn describe_row(row: &DebugRow, arena: &Arena) -> WilyDebugRow {
        WilyDebugRow {
            name: arena.text(&row.name),
            value: arena.text(&row.value),
            detail: arena.text(&row.detail),
            entity: row.entity.unwrap_or(0),
            has_entity: row.entity.is_some().into(),
            is_active: row.active.into(),
            section: section_bit(row.section),
            kind: match row.kind {
                RowKind::Node => WILY_ROW_NODE,
                RowKind::Option => WILY_ROW_OPTION,
                RowKind::Goal => WILY_ROW_GOAL,
                RowKind::Step => WILY_ROW_STEP,
                RowKind::Obstacle => WILY_ROW_OBSTACLE,
                RowKind::Fact => WILY_ROW_FACT,
                RowKind::Condition => WILY_ROW_CONDITION,
                RowKind::Consideration => WILY_ROW_CONSIDERATION,
                RowKind::Key => WILY_ROW_KEY,
                RowKind::Belief => WILY_ROW_BELIEF,
                RowKind::Target => WILY_ROW_TARGET,
                RowKind::Candidate => WILY_ROW_CANDIDATE,
                RowKind::Question => WILY_ROW_QUESTION,
                RowKind::Claim => WILY_ROW_CLAIM,
                RowKind::Let => WILY_ROW_LET,
                RowKind::Cooldown => WILY_ROW_COOLDOWN,
                RowKind::State => WILY_ROW_STATE,
                RowKind::Transition => WILY_ROW_TRANSITION,
                RowKind::Resume => WILY_ROW_RESUME,
                _ => WILY_ROW_OTHER,
            },
            depth: row.depth.into(),
            node: row.node.unwrap_or(WILY_NO_NODE),
            parent: row.parent.unwrap_or(WILY_NO_NODE),
            number: row.number.unwrap_or(f32::NAN),
            input: row.input.unwrap_or(f32::NAN),
            x: row.x.unwrap_or(f32::NAN),
        }
    }

    pub(super) fn describe(snapshot: &AgentSnapshot, arena: &Arena) -> WilyAgentSnapshot {
        let (rows, row_count) = arena.array(snapshot.rows.iter().map(|row| describe_row(row, arena)));
        let agent = &snapshot.agent;
        WilyAgentSnapshot {
            agent: agent.id.into(),
            entity: agent.entity,
            name: arena.text(&agent.name),
            brain: arena.text(&agent.brain),
            action: arena.text(agent.action.as_deref().unwrap_or_default()),
            rows,
            row_count,
            tick: snapshot.tick,
            time_micros: snapshot.micros,
            status: match agent.status {
                AgentStatus::Busy => WILY_AGENT_BUSY,
                AgentStatus::Excused => WILY_AGENT_EXCUSED,
                AgentStatus::Held => WILY_AGENT_HELD,
                AgentStatus::Paused => WILY_AGENT_PAUSED,
                _ => WILY_AGENT_IDLE,
            },
            padding: 0,
        }
    }
}
