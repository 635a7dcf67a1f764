//! What an agent's nodes hold for a while: claims, the names of a `let`, cooldowns by candidate, and places to resume at.

use super::candidates::SeenCandidate;
use super::reading::Operand;
use super::view::{AgentView, time_left};
use crate::brain::{Purpose, Stake, Standing};
use crate::expr::LetName;
use crate::value::{NodeId, Value};
use crate::world::Holding;

/// A place that is held or kept for the agent.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct OwnClaim<'w> {
    /// The place.
    pub holding: Holding<'w>,
    /// A node that holds it. There is none if the host or a slow stop does, or if it lingers.
    pub node: Option<NodeId>,
}

/// One name of an active node's `let`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NamedValue {
    /// That node.
    pub node: NodeId,
    /// The name, and the value that it was given on entry.
    pub operand: Operand,
}

/// A `per_candidate` cooldown that is running.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CandidateCooldown {
    /// Whose it is.
    pub node: NodeId,
    /// For which candidate.
    pub candidate: SeenCandidate,
    /// What is left of it, which is infinite if it is `forever`.
    pub seconds: f64,
}

/// Where a node with `resume` would go on.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct KeptPlace {
    /// The `sequence` or the machine.
    pub node: NodeId,
    /// The child with which it would begin.
    pub child: NodeId,
    /// For how much longer, which is infinite if it is `forever`.
    pub seconds: f64,
    /// It is under a `for_each`, and serves only the candidate that it had.
    pub is_for_one_candidate: bool,
    /// The names of its `let`, which it keeps meanwhile.
    pub names: Vec<Operand>,
}

impl<'w> AgentView<'w> {
    /// A place that several nodes hold comes once for each.
    pub fn claims(&self) -> Vec<OwnClaim<'w>> {
        let (world, entity) = (self.world, self.world.agents.entities[self.slot as usize]);
        let stakes = self.agent.extended().map_or(&[][..], |own| &own.nodes.stakes);
        let staked = |stake: &Stake| {
            let hold = world.shared.claims.find(stake.claimed, entity, false);
            let holding = world.holding(hold.filter(|_| stake.standing != Standing::Lapsed)?);
            Some(OwnClaim { holding, node: Some(self.program.op(stake.op).node) })
        };
        let mut claims: Vec<_> = stakes.iter().filter_map(staked).collect();
        claims.sort_by_key(|claim| claim.node);
        for holding in world.claims_of(entity) {
            if claims.iter().all(|claim| claim.holding != holding) {
                claims.push(OwnClaim { holding, node: None });
            }
        }
        claims
    }

    /// Outermost first.
    pub fn named_values(&self) -> Vec<NamedValue> {
        let named = self
            .active_lets()
            .map(|(node, name, value)| NamedValue { node, operand: let_operand(name, value) });
        named.collect()
    }

    pub(super) fn active_lets(&self) -> impl Iterator<Item = (NodeId, &'w LetName, Value)> {
        self.path.iter().flat_map(|active| self.lets_of(active.node))
    }

    fn lets_of(&self, node: NodeId) -> impl Iterator<Item = (NodeId, &'w LetName, Value)> {
        let (program, block) = (self.program, self.board.block);
        let ops = program.ops_of(node).into_iter().flat_map(|(outer, core)| outer..=core);
        ops.filter_map(|op| Some((program.op(op).node, program.full_gate_at(op)?))).flat_map(
            move |(node, gate)| {
                let bound = gate.lets.iter().filter(|named| named.is_bound.get(block));
                bound.map(move |named| (node, &*named.name, named.value.get(block)))
            },
        )
    }

    /// Those that have not expired, by node.
    pub fn kept_places(&self) -> Vec<KeptPlace> {
        let (program, block) = (self.program, self.board.block);
        let read = |node, purpose| program.slots.store(node, purpose).map_or(0, |it| it.read(program, block));
        let marks = program.slots.marks.iter();
        let children =
            marks.filter(|(_, purpose, it)| *purpose == Purpose::IsPlace && it.read(program, block) != 0);
        let places = children.filter_map(|&(child, ..)| {
            let node = self.parent(child)?;
            let last_moment =
                read(node, Purpose::PlaceExpires).checked_sub(1).filter(|it| self.now <= *it)?;
            Some(KeptPlace {
                node,
                child,
                seconds: time_left(last_moment, self.now),
                is_for_one_candidate: program.op(program.ops_of(node)?.0).links.variable.is_some(),
                names: self.lets_of(node).map(|(_, name, value)| let_operand(name, value)).collect(),
            })
        });
        places.collect()
    }

    /// By node and candidate: the first `most` of them, and how many there are in all.
    pub fn candidate_cooldowns(&self, most: usize) -> (Vec<CandidateCooldown>, usize) {
        let Some(own) = self.agent.extended().filter(|own| !own.nodes.cooldowns.is_empty()) else {
            return (Vec::new(), 0);
        };
        let (running, mut stand_in) =
            (own.nodes.cooldowns.iter().filter(|(_, ends)| self.now < *ends), self.stand_in());
        let described = running.clone().take(most).filter_map(|&((node, entity), ends)| {
            let variable = self.program.op(self.program.ops_of(node)?.0).links.variable;
            let candidate = stand_in.seen(variable, Some((entity, entity.0 as u32)))?;
            Some(CandidateCooldown { node, candidate, seconds: time_left(ends, self.now) })
        });
        (described.collect(), running.count())
    }
}

fn let_operand(name: &LetName, value: Value) -> Operand {
    Operand::new(name.name.to_string(), value, &name.values).or_never()
}
