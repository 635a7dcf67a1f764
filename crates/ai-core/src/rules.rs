//! Tests a library's rules on a world, from outside.

use std::ops::Range;
use std::sync::Arc;

use glam::Vec3;

use crate::brain::{Blackboard, Flags, Mode};
use crate::check::Footprint;
use crate::expr::Scope;
use crate::library::Library;
use crate::model::{Model, Rule};
use crate::value::{
    ActionId, AgentId, BrainId, Candidate, EntityId, KeyId, Micros, NodeId, Origin, SlotId, Value,
};
use crate::world::World;

/// A rule that an agent has just come to break.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BrokenRule {
    /// Who.
    pub agent: AgentId,
    /// The brain under which the rule is written.
    pub brain: String,
    /// Its name.
    pub rule: String,
    /// Its fields, as they are written.
    pub text: String,
}

/// Tests each agent of a world against the [rules](crate::asset::Rule) of its brain, and of those that it is inside.
///
/// Call [`test`](Self::test) after each step and its settles. It changes nothing in the world.
#[derive(Clone, Debug, Default)]
pub struct RuleWatch {
    /// With the rules that apply to each of its brains.
    known: Option<(Library, Arc<[Vec<Applied>]>)>,
    /// By slot.
    agents: Vec<Option<Watched>>,
}

/// A rule, and the nodes of an agent's brain in which it holds.
#[derive(Debug)]
pub(crate) struct Applied {
    /// Its place in the library.
    pub rule: usize,
    /// Empty for everywhere.
    runs: Vec<Range<NodeId>>,
}

#[derive(Clone, Debug)]
struct Watched {
    agent: AgentId,
    brain: BrainId,
    /// In the order of their rules.
    breaches: Vec<Breach>,
}

#[derive(Clone, Copy, Debug)]
struct Breach {
    rule: usize,
    /// On the agent's own clock.
    since: Micros,
    is_reported: bool,
}

impl Applied {
    pub(crate) fn to(model: &Model, brain: BrainId) -> Vec<Self> {
        let nodes = (0..).zip(model.nodes(brain));
        let all_runs =
            nodes.filter_map(|(id, node)| Some((Footprint::of(node, model).runs?, NodeId(id + 1)..node.end)));
        let all_runs: Vec<_> = all_runs.collect();
        let applied = model.rules.tested.iter().enumerate().filter_map(|(place, rule)| {
            let runs = all_runs.iter().filter(|(run, _)| *run == rule.brain);
            let runs: Vec<_> = runs.map(|(_, nodes)| nodes.clone()).collect();
            let is_everywhere = rule.is_assumption || runs.first().is_some_and(|run| run.start == NodeId(1));
            (rule.brain == brain || !runs.is_empty())
                .then(|| Self { rule: place, runs: if is_everywhere { Vec::new() } else { runs } })
        });
        applied.collect()
    }

    pub(crate) fn holds_for(&self, world: &World, slot: u32) -> bool {
        let program = world.program(slot);
        let mut cursors = program.cursors(world.agents[slot].cursor, world.agents.block(slot));
        let is_inside = |node: NodeId| self.runs.iter().any(|run| run.contains(&node));
        self.runs.is_empty() || cursors.any(|it| it.mode != Mode::Idle && is_inside(program.op(it.op).node))
    }
}

impl RuleWatch {
    /// One that has seen nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// The rules that have come to be broken since the last call. One that stays broken is given once. An agent that is
    /// paused or held is left out, and after a reload or a change of brain, the times of `within` begin again.
    pub fn test(&mut self, world: &World) -> Vec<BrokenRule> {
        let model = &world.library.0.model;
        let broken = self.newly_broken(world).into_iter().map(|(agent, rule)| {
            let Rule { brain, name, text, .. } = &model.rules.tested[rule];
            let brain = model.brains[brain.index()].name.clone();
            BrokenRule { agent, brain, rule: name.clone(), text: text.clone() }
        });
        broken.collect()
    }

    /// The same, with each rule's place in the library.
    #[doc(hidden)]
    pub fn newly_broken(&mut self, world: &World) -> Vec<(AgentId, usize)> {
        let (model, mut broken) = (&world.library.0.model, Vec::new());
        if model.rules.tested.is_empty() {
            return broken;
        }
        if self.known.take_if(|(known, _)| !Arc::ptr_eq(&known.0, &world.library.0)).is_some() {
            self.agents.clear();
        }
        let (_, by_brain) = self.known.get_or_insert_with(|| {
            let brains = (0..model.brains.len()).map(|brain| Applied::to(model, BrainId::from_index(brain)));
            (world.library.clone(), brains.collect())
        });
        self.agents.resize(world.agents.slots.len(), None);
        for slot in world.agents.live().filter(|slot| !world.agents[*slot].flags.intersects(Flags::FROZEN)) {
            let (agent, brain, scope) =
                (world.agents.id(slot), world.agents.brain(slot), RuleScope::of(world, slot));
            let watched = &mut self.agents[slot as usize];
            let earlier = watched.take().filter(|it| (it.agent, it.brain) == (agent, brain));
            let (earlier, now) = (earlier.map_or(Vec::new(), |it| it.breaches), scope.board.now);
            let mut breaches = Vec::new();
            for applied in &by_brain[brain.index()] {
                let (rule, Rule { breach, within, .. }) = (applied.rule, &model.rules.tested[applied.rule]);
                if breach.truth(&scope) && applied.holds_for(world, slot) {
                    let known = earlier.iter().find(|it| it.rule == rule && it.since <= now);
                    let (since, was_reported) = known.map_or((now, false), |it| (it.since, it.is_reported));
                    let is_reported = now - since >= *within;
                    broken.extend((is_reported && !was_reported).then_some((agent, rule)));
                    breaches.push(Breach { rule, since, is_reported });
                }
            }
            *watched = Some(Watched { agent, brain, breaches });
        }
        broken
    }

    /// The places of the rules that are broken, or will be if nothing changes, each with when that began.
    #[doc(hidden)]
    pub fn breaches(&self) -> impl Iterator<Item = (usize, u64)> {
        self.agents.iter().flatten().flat_map(|watched| &watched.breaches).map(|it| (it.rule, it.since))
    }
}

/// An agent as a rule sees it.
pub(crate) struct RuleScope<'w> {
    world: &'w World,
    slot: u32,
    board: Blackboard<'w>,
}

impl<'w> RuleScope<'w> {
    pub(crate) fn of(world: &'w World, slot: u32) -> Self {
        Self { world, slot, board: world.blackboard(slot) }
    }

    fn is_own_position(&self, key: KeyId) -> bool {
        self.world.library.0.model.rules.own_position == Some(key)
    }
}

impl Scope for RuleScope<'_> {
    fn value(&self, key: KeyId) -> Value {
        if !self.is_own_position(key) {
            return self.board.value(key);
        }
        let position: Option<Vec3> = self.own_entity().and_then(|it| Some(self.world.pose(it)?.0));
        position.into()
    }

    fn units_per_metre(&self) -> f32 {
        self.board.units_per_metre()
    }

    fn list(&self, key: KeyId) -> &[Candidate] {
        self.board.list(key)
    }

    fn origin(&self) -> Origin {
        self.board.origin()
    }

    fn is_direction(&self, key: KeyId) -> bool {
        !self.is_own_position(key) && self.board.is_direction(key)
    }

    fn holder(&self, slot: SlotId, of: EntityId) -> Option<EntityId> {
        self.board.holder(slot, of)
    }

    fn own_entity(&self) -> Option<EntityId> {
        Some(self.world.agents.entities[self.slot as usize])
    }

    fn since(&self, key: KeyId) -> f32 {
        self.board.since(key)
    }

    fn is_doing(&self, action: ActionId) -> bool {
        let program = self.board.program;
        let mut cursors = program.cursors(self.world.agents[self.slot].cursor, self.board.block);
        cursors.any(|it| {
            it.mode == Mode::Running && program.call_at(it.op).is_some_and(|call| call.action == action)
        })
    }
}
