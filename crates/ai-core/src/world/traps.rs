//! Traps, on which a debugger builds its breakpoints.

use super::{Input, World, WorldError};
use crate::brain::{Compiled, Flags, Reach, Trap};
use crate::expr::Expr;
use crate::value::{AgentId, BrainId, NodeId};

pub(crate) const MAX_TRAPS: usize = 1024;

/// Names a trap until it is cleared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TrapId(pub u32);

/// Where to hold agents, and which.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TrapSpec {
    /// The agents' own brain.
    pub brain: BrainId,
    /// A node or a goal.
    pub node: NodeId,
    /// One agent, or all. A trap for one goes when that is despawned.
    pub agent: Option<AgentId>,
    /// An expression over the agent's keys that must be true.
    pub condition: Option<String>,
    /// Where it catches them, as seen from its node.
    pub reach: Reach,
}

impl TrapSpec {
    /// For every agent, at the node and all inside it.
    pub fn new(brain: BrainId, node: NodeId) -> Self {
        Self { brain, node, agent: None, condition: None, reach: Reach::Within }
    }

    pub(crate) fn compile(&self, library: &Compiled) -> Result<Trap, WorldError> {
        let node = library.model.nodes(self.brain).get(self.node.index());
        let end =
            node.ok_or(WorldError::UnknownId { what: "node of that brain", index: self.node.index() })?.end;
        let condition = self.condition.as_deref().map(|text| crate::check::condition(&library.model, text));
        let condition = condition.transpose()?;
        let program = library.program(self.brain);
        let is_unkept = |expr: &Expr| match expr {
            Expr::OwnEntity => !program.is_extended,
            Expr::Since(key) => program.followed_key(*key).is_none(),
            _ => false,
        };
        let is_kept = !condition.as_ref().is_some_and(|it| it.expr.has(&is_unkept));
        WorldError::check(
            is_kept,
            "a breakpoint's condition",
            "about what its brain reads",
            "`self.entity` or a `since`",
        )?;
        Ok(Trap { brain: self.brain, nodes: self.node..end, agent: self.agent, condition, reach: self.reach })
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct TrapSpecs {
    /// In step with the world's traps.
    pub specs: Vec<(TrapId, TrapSpec)>,
    pub last_id: u32,
    /// Where those were that the last reload cleared.
    pub cleared: Vec<String>,
}

impl World {
    /// From now on, an agent that is about to enter the node is held: it does not think and its timers
    /// stand still, until [`Self::resume`]. A node that its gate refuses is not entered.
    #[doc(hidden)]
    pub fn set_trap(&mut self, spec: TrapSpec) -> Result<TrapId, WorldError> {
        self.traps.push(self.admit_trap(&spec)?);
        self.journal.input(|| Input::SetTrap(Box::new(spec.clone())));
        self.trap_specs.last_id = self.trap_specs.last_id.wrapping_add(1);
        self.trap_specs.specs.push((TrapId(self.trap_specs.last_id), spec));
        Ok(TrapId(self.trap_specs.last_id))
    }

    /// Returns whether there was such a trap. The agents that it holds stay held.
    #[doc(hidden)]
    pub fn clear_trap(&mut self, trap: TrapId) -> bool {
        let Some(place) = self.trap_specs.specs.iter().position(|(id, _)| *id == trap) else { return false };
        self.journal.input(|| Input::ClearTrap { trap });
        self.trap_specs.specs.remove(place);
        self.traps.remove(place);
        true
    }

    pub(super) fn clear_traps_of(&mut self, agent: AgentId) {
        self.traps.retain(|trap| trap.agent != Some(agent));
        self.trap_specs.specs.retain(|(_, spec)| spec.agent != Some(agent));
    }

    /// The traps, oldest first.
    #[doc(hidden)]
    pub fn traps(&self) -> impl Iterator<Item = (TrapId, &TrapSpec)> {
        self.trap_specs.specs.iter().map(|(id, spec)| (*id, spec))
    }

    /// Where the traps were that the last reload cleared.
    #[doc(hidden)]
    pub fn cleared_traps(&self) -> &[String] {
        &self.trap_specs.cleared
    }

    /// Lets a held agent enter its node, in the next step. The breakpoint stays. An agent that is not held
    /// is only let off any step that a debugger has asked of it.
    pub fn resume(&mut self, agent: AgentId) -> Result<(), WorldError> {
        let step = self.traps().find(|(_, spec)| spec.reach.is_step() && spec.agent == Some(agent));
        step.map(|(id, _)| id).into_iter().for_each(|id| _ = self.clear_trap(id));
        if self.held_at(agent)?.is_some() {
            self.journal.input(|| Input::Resume { agent });
            self.release_hold(agent.slot);
        }
        Ok(())
    }

    /// Resumes the agent, and holds it again at the next node that it enters; or with `leaving`, at the next that is
    /// not inside that one.
    #[doc(hidden)]
    pub fn step_agent(&mut self, agent: AgentId, leaving: Option<NodeId>) -> Result<(), WorldError> {
        let (node, reach) = leaving.map_or((NodeId(0), Reach::Next), |node| (node, Reach::Beyond));
        let spec = TrapSpec { agent: Some(agent), reach, ..TrapSpec::new(self.brain(agent)?, node) };
        self.admit_trap(&spec)?;
        self.resume(agent)?;
        self.set_trap(spec).map(drop)
    }

    fn admit_trap(&self, spec: &TrapSpec) -> Result<Trap, WorldError> {
        spec.agent.map(|agent| self.agents.find(agent)).transpose()?;
        WorldError::check_count("breakpoints", self.traps.len() + 1, MAX_TRAPS)?;
        spec.compile(&self.library.0)
    }

    /// The node at which a breakpoint holds the agent.
    pub fn held_at(&self, agent: AgentId) -> Result<Option<NodeId>, WorldError> {
        let agent = &self.agents[self.agents.find(agent)?];
        Ok(agent.rare.as_ref().and_then(|rare| rare.trapped_at).filter(|_| agent.flags.contains(Flags::HELD)))
    }

    /// Every held agent, with its node.
    pub fn held_agents(&self) -> impl Iterator<Item = (AgentId, NodeId)> {
        self.agents().filter_map(|agent| Some((agent, self.held_at(agent).ok()??)))
    }
}
