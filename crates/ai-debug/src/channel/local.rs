//! Answers requests from a world in this process.

use std::fmt;

use ai_core::{AgentId, EntityId, KeyId, KeyInfo, NodeId, Value, ValueType, World};

use super::{DebugMessage, DebugOrigin, DebugReply, ReloadReport, WorldStatus, lists};
use crate::breakpoints::outline_of;
use crate::recorder::Feed;
use crate::snapshot::last_tick;
use crate::{
    Breakpoints, DebugDraw, DebugError, DebugErrorKind, GameplayDebugger, History, OverlaySystem, capture,
};

/// A client cannot have the game draw more agents than this.
const MOST_DRAWN: u32 = 256;

const NO_FEED: &str = "the game cannot give its log: its debugger needs its channel on and an update in each \
    frame, and no recorder but the debugger's own may be recording the world";

enum Access<'a> {
    Read(&'a World),
    Control(&'a mut World),
}

/// A borrowed world as a [`DebugOrigin`]: a running one, or one that a log has been replayed into.
pub struct LocalOrigin<'a> {
    access: Access<'a>,
    history: Option<&'a dyn History>,
    overlay: Option<&'a mut OverlaySystem>,
    name: &'a str,
    pub(crate) feed: Option<&'a Feed>,
    pub(crate) refused_reload: Option<&'a str>,
}

impl<'a> LocalOrigin<'a> {
    /// It refuses whatever would change the world.
    pub fn read_only(world: &'a World) -> Self {
        Self {
            access: Access::Read(world),
            history: None,
            overlay: None,
            name: "",
            feed: None,
            refused_reload: None,
        }
    }

    /// It can also set breakpoints, resume agents and write keys.
    pub fn with_control(world: &'a mut World) -> Self {
        Self {
            access: Access::Control(world),
            history: None,
            overlay: None,
            name: "",
            feed: None,
            refused_reload: None,
        }
    }

    /// Where findings and records come from. Without it there are none.
    #[must_use]
    pub fn history(self, history: Option<&'a dyn History>) -> Self {
        Self { history, ..self }
    }

    /// The overlay that has the game's own categories.
    #[must_use]
    pub fn overlay(self, overlay: &'a mut OverlaySystem) -> Self {
        Self { overlay: Some(overlay), ..self }
    }

    /// What clients call the world.
    #[must_use]
    pub fn named(self, name: &'a str) -> Self {
        Self { name, ..self }
    }

    /// Lends it, with control only if it has that and `may_control`.
    pub(super) fn lend(&mut self, may_control: bool) -> LocalOrigin<'_> {
        let access = match (&mut self.access, may_control) {
            (Access::Control(world), true) => Access::Control(world),
            (Access::Control(world), false) => Access::Read(world),
            (Access::Read(world), _) => Access::Read(world),
        };
        LocalOrigin { access, overlay: self.overlay.as_deref_mut(), ..*self }
    }

    fn controlled(&mut self) -> Result<&mut World, DebugError> {
        match &mut self.access {
            Access::Control(world) => Ok(world),
            Access::Read(_) => {
                Err(DebugError::new(DebugErrorKind::ReadOnly, "the host has not granted control"))
            }
        }
    }

    fn describe(&self) -> WorldStatus {
        let (world, library) = (self.access.world(), self.access.world().library());
        let mut assets = crc32fast::Hasher::new();
        library.sources().iter().for_each(|source| assets.update(source.text().as_bytes()));
        WorldStatus {
            name: self.name.to_owned(),
            tick: last_tick(world),
            micros: world.time_micros(),
            agents: world.agent_count() as u64,
            up_axis: world.settings().up_axis as u8,
            units_per_metre: world.settings().units_per_metre,
            assets: assets.finalize(),
            brains: library.brains().map(|(_, name)| name.to_owned()).collect(),
            actions: library.actions().map(|action| action.name().to_owned()).collect(),
            has_control: matches!(self.access, Access::Control(_)),
            game_categories: self.overlay.iter().flat_map(|overlay| overlay.game_categories()).collect(),
            last_reload: world.last_reload().map(ReloadReport::of),
            refused_reload: self.refused_reload.map(str::to_owned),
        }
    }

    fn paint(&mut self, mut view: GameplayDebugger) -> DebugDraw {
        view.style.max_agents = view.style.max_agents.min(MOST_DRAWN);
        let (mut plain, mut draw) = (OverlaySystem::default(), DebugDraw::default());
        self.overlay.as_deref_mut().unwrap_or(&mut plain).draw(
            &view,
            self.access.world(),
            self.history,
            &mut draw,
        );
        draw
    }
}

impl Access<'_> {
    fn world(&self) -> &World {
        match self {
            Self::Read(world) => world,
            Self::Control(world) => world,
        }
    }
}

impl DebugOrigin for LocalOrigin<'_> {
    fn ask(&mut self, message: &DebugMessage) -> Result<DebugReply, DebugError> {
        let (world, history) = (self.access.world(), self.history);
        Ok(match message {
            DebugMessage::Status => DebugReply::Status(self.describe()),
            DebugMessage::Roster(query) => DebugReply::Roster(lists::roster(world, history, query)?),
            DebugMessage::Positions(query) => DebugReply::Positions(lists::positions(world, *query)),
            DebugMessage::Outline { brain } => DebugReply::Outline(outline_of(world.library(), brain)?.1),
            DebugMessage::Snapshot { agent } => {
                let mut snapshot = capture(world, *agent)?;
                history.and_then(History::live_log).inspect(|live| live.add_ages(world, &mut snapshot));
                DebugReply::Snapshot(snapshot)
            }
            DebugMessage::Draw(view) => DebugReply::Draw(self.paint(*view)),
            DebugMessage::Records(query) => DebugReply::Records(lists::records(world, history, *query)),
            DebugMessage::Findings(query) => DebugReply::Findings(lists::findings(history, *query)),
            DebugMessage::Log(query) => {
                DebugReply::Log(self.feed.ok_or_else(|| DebugError::invalid(NO_FEED))?.fetch(*query))
            }
            DebugMessage::Breakpoints => DebugReply::Breakpoints(Breakpoints::of(world)),
            DebugMessage::SetBreakpoint(breakpoint) => {
                DebugReply::BreakpointSet(breakpoint.set(self.controlled()?)?)
            }
            DebugMessage::ClearBreakpoint { id } => {
                let was_set = id.clear(self.controlled()?).then_some(());
                DebugReply::Done(
                    was_set.ok_or_else(|| DebugError::invalid(format!("there is no breakpoint {}", id.0)))?,
                )
            }
            DebugMessage::Resume { agent } => DebugReply::Done(resume(self.controlled()?, *agent)?),
            DebugMessage::Step { agent, leaving } => {
                let leaving = leaving.map(|node| NodeId::from_index(node as usize));
                DebugReply::Done(self.controlled()?.step_agent(*agent, leaving)?)
            }
            DebugMessage::WriteKey { agent, key, value } => {
                DebugReply::Done(write_key(self.controlled()?, *agent, key, value)?)
            }
        })
    }
}

fn resume(world: &mut World, agent: Option<AgentId>) -> Result<(), DebugError> {
    let agents =
        agent.map_or_else(|| world.held_agents().map(|(agent, _)| agent).collect(), |agent| vec![agent]);
    Ok(agents.into_iter().try_for_each(|agent| world.resume(agent))?)
}

fn write_key(world: &mut World, agent: AgentId, name: &str, text: &str) -> Result<(), DebugError> {
    let (key, value) = key_edit(world, agent, name, text)?;
    Ok(world.set_value(agent, key, value)?)
}

/// The write that some text stands for, unless the agent's senses would undo it.
pub fn key_edit(world: &World, agent: AgentId, name: &str, text: &str) -> Result<(KeyId, Value), DebugError> {
    let key = world.library().key_id(name)?;
    if let Some(senses) = world.perception(agent)?.filter(|senses| senses.writes(key)) {
        let profile = senses.profile();
        return Err(DebugError::invalid(format!(
            "the senses `{profile}` write `{name}`, and would undo an edit"
        )));
    }
    Ok((key, world.library().key_info(key).map_or(Ok(Value::Unset), |key| parse_value(key, text.trim()))?))
}

fn parse_value(key: KeyInfo<'_>, text: &str) -> Result<Value, DebugError> {
    let (value, expected) = match key.kind() {
        ValueType::Bool | ValueType::Trigger => {
            (text.parse().ok().map(Value::Bool), "true, false".to_owned())
        }
        ValueType::Int => (text.parse().ok().map(Value::Int), "a whole number".to_owned()),
        ValueType::Float => (text.parse().ok().map(Value::Float), "a number".to_owned()),
        ValueType::Entity => {
            (text.parse().ok().map(|id| Value::Entity(EntityId(id))), "an entity's id".to_owned())
        }
        ValueType::Vec3 => {
            (serde_json::from_str::<[f32; 3]>(text).ok().map(Value::from), "[x, y, z]".to_owned())
        }
        ValueType::Enum => {
            let index = key.values().iter().position(|name| name == text);
            let names: Vec<&str> =
                key.values().iter().map(String::as_str).filter(|name| !name.is_empty()).collect();
            (index.map(|index| Value::Enum(index as u32)), names.join(", "))
        }
        _ => ((text == "[]").then_some(Value::Unset), "[]".to_owned()),
    };
    let value = value.or(matches!(text, "unset" | "null").then_some(Value::Unset));
    value.ok_or_else(|| {
        DebugError::invalid(format!("the key `{}` takes {expected} or unset, not `{text}`", key.name()))
    })
}

impl fmt::Debug for LocalOrigin<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("LocalOrigin").field("name", &self.name).finish_non_exhaustive()
    }
}
