//! Breakpoints: the world's traps, by name. The world holds all their state, so a client can come and go.

use ai_core::inspect::{BrainOutline, NodeOutline};
use ai_core::internal::{Reach, TrapId, TrapSpec};
use ai_core::{AgentId, BrainId, Library, NodeId, World};
use serde::{Deserialize, Serialize};

use crate::DebugError;
use crate::snapshot::agent_name;

/// An error offers no more names than this.
const MOST_SUGGESTED: usize = 12;

/// Names a breakpoint of one world until it is cleared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct BreakpointId(pub u32);

impl BreakpointId {
    /// Takes the breakpoint away, and returns whether it was set. The agents that it holds stay held.
    pub fn clear(self, world: &mut World) -> bool {
        world.clear_trap(TrapId(self.0))
    }
}

/// Where to hold agents, and which.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Breakpoint {
    /// The agents' own brain, also for a node in a brain that it runs.
    pub brain: String,
    /// A node, an option, a goal or a GOAP action: its path, or its label if no other has that.
    pub node: String,
    /// One agent, or all.
    pub agent: Option<AgentId>,
    /// An expression over the agent's keys that must be true.
    pub condition: Option<String>,
    /// Whether it holds an agent only at the node itself, and not again at each node inside.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_entry_only: bool,
}

impl Breakpoint {
    /// For every agent, with no condition.
    pub fn new(brain: impl Into<String>, node: impl Into<String>) -> Self {
        Self { brain: brain.into(), node: node.into(), agent: None, condition: None, is_entry_only: false }
    }

    /// For that agent alone.
    #[must_use]
    pub fn for_agent(self, agent: AgentId) -> Self {
        Self { agent: Some(agent), ..self }
    }

    /// Only while the expression is true.
    #[must_use]
    pub fn when(self, condition: impl Into<String>) -> Self {
        Self { condition: Some(condition.into()), ..self }
    }

    /// Only at the node itself.
    #[must_use]
    pub fn entry_only(self) -> Self {
        Self { is_entry_only: true, ..self }
    }

    /// From now on, holds each agent that is about to enter the node or anything inside it, until
    /// [`World::resume`]. [`BreakpointId::clear`] takes it away. Setting the same one again gives the same id.
    pub fn set(&self, world: &mut World) -> Result<BreakpointId, DebugError> {
        let (brain, outline) = outline_of(world.library(), &self.brain)?;
        let node = NodeId::from_index(find_node(&outline, &self.node)?.id as usize);
        let reach = if self.is_entry_only { Reach::Entry } else { Reach::Within };
        let spec = TrapSpec { brain, node, agent: self.agent, condition: self.condition.clone(), reach };
        let known = world.traps().find(|(_, known)| **known == spec).map(|(id, _)| id);
        let TrapId(id) = known.map_or_else(|| world.set_trap(spec), Ok)?;
        Ok(BreakpointId(id))
    }
}

pub(crate) fn outline_of(library: &Library, name: &str) -> Result<(BrainId, BrainOutline), DebugError> {
    let brain = library.brain(name)?;
    let needs_argument =
        || DebugError::invalid(format!("the brain `{name}` needs arguments; name one that runs it"));
    Ok((brain, library.outline(brain).ok_or_else(needs_argument)?))
}

fn find_node<'a>(outline: &'a BrainOutline, wanted: &str) -> Result<&'a NodeOutline, DebugError> {
    let mut labelled: Vec<&NodeOutline> = outline.nodes.iter().filter(|node| node.label == wanted).collect();
    // A `run` and the top of its brain have one label, and the outer stands for both.
    labelled.dedup_by(|inner, outer| inner.parent == Some(outer.id));
    let (problem, choices) = match (outline.nodes.iter().find(|node| node.path == wanted), &labelled[..]) {
        (Some(node), _) | (None, &[node]) => return Ok(node),
        (None, []) => ("no node", outline.nodes.iter().collect()),
        (None, _) => ("several nodes", labelled),
    };
    let paths: Vec<&str> = choices.iter().take(MOST_SUGGESTED).map(|node| node.path.as_str()).collect();
    let (brain, more) = (&outline.name, if choices.len() > MOST_SUGGESTED { ", …" } else { "" });
    Err(DebugError::invalid(format!(
        "`{brain}` has {problem} named `{wanted}`; try {}{more}",
        paths.join(", ")
    )))
}

/// A breakpoint that is set.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BreakpointInfo {
    /// What clears it.
    pub id: BreakpointId,
    /// Its node's id in the brain's outline.
    pub node_id: u32,
    /// With its node as a path.
    pub breakpoint: Breakpoint,
}

/// An agent that a breakpoint holds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BreakpointHit {
    /// Who.
    pub agent: AgentId,
    /// Its name, or else its id.
    pub name: String,
    /// Its brain's name.
    pub brain: String,
    /// The path of the node that it is about to enter.
    pub node: String,
    /// That node's id in the brain's outline.
    pub node_id: u32,
}

/// A world's breakpoints, and whom they hold.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Breakpoints {
    /// Oldest first.
    pub set: Vec<BreakpointInfo>,
    /// By index, and at most [`Self::MAX_HITS`]. A roster that is filtered by status pages through the rest.
    pub hits: Vec<BreakpointHit>,
    /// How many agents are held in all.
    pub held: u64,
    /// Those that the last reload cleared, each as its brain and the path that its node had.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cleared: Vec<String>,
    /// The agents that have been [stepped](crate::DebugOrigin::step), and have yet to reach a node that holds them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stepping: Vec<AgentId>,
}

impl Breakpoints {
    /// How many held agents are listed.
    pub const MAX_HITS: usize = 1000;

    /// As they are now.
    pub fn of(world: &World) -> Self {
        let library = world.library();
        let names = |brain, node| {
            (library.brain_name(brain).to_owned(), library.node_path(brain, node).unwrap_or_default())
        };
        let set = world.traps().filter(|(_, spec)| !spec.reach.is_step()).map(|(TrapId(id), spec)| {
            let (brain, node) = names(spec.brain, spec.node);
            let (condition, is_entry_only) = (spec.condition.clone(), spec.reach == Reach::Entry);
            let breakpoint = Breakpoint { brain, node, agent: spec.agent, condition, is_entry_only };
            BreakpointInfo { id: BreakpointId(id), node_id: spec.node.index() as u32, breakpoint }
        });
        let hits = world.held_agents().take(Self::MAX_HITS).filter_map(|(agent, at)| {
            let (brain, node) = names(world.brain(agent).ok()?, at);
            Some(BreakpointHit {
                agent,
                name: agent_name(world, agent),
                brain,
                node,
                node_id: at.index() as u32,
            })
        });
        let (held, cleared) = (world.held_agents().count() as u64, world.cleared_traps().to_vec());
        let stepping =
            world.traps().filter(|(_, spec)| spec.reach.is_step()).filter_map(|(_, spec)| spec.agent);
        let stepping = stepping.filter(|agent| matches!(world.held_at(*agent), Ok(None))).collect();
        Self { set: set.collect(), hits: hits.collect(), held, cleared, stepping }
    }
}
