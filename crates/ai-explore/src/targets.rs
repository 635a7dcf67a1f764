//! What is known so far of each node and each rule.

use ai_core::internal::Specimen;

use crate::assumptions::assumptions;
use crate::host::Game;
use crate::play::Play;
use crate::solver::{PROOF_EFFORT, Solver, Verdict};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NodeState {
    Unknown,
    Reached,
    /// No host can make it run.
    Impossible,
}

#[derive(Clone, Debug)]
pub(crate) enum RuleState {
    Unknown,
    Broken(Play),
    /// No host can break it, or it is an assumption.
    Holds,
}

/// Each list is in the specimen's order.
pub(crate) struct Targets {
    pub nodes: Vec<NodeState>,
    pub rules: Vec<RuleState>,
}

impl Targets {
    pub fn new(specimen: &Specimen) -> Self {
        let rules = specimen
            .rules
            .iter()
            .map(|rule| if rule.is_assumption { RuleState::Holds } else { RuleState::Unknown });
        Self { nodes: vec![NodeState::Unknown; specimen.nodes.len()], rules: rules.collect() }
    }

    pub fn open_rules(&self) -> impl Iterator<Item = usize> {
        (0..self.rules.len()).filter(|rule| matches!(self.rules[*rule], RuleState::Unknown))
    }

    pub fn open_nodes(&self) -> impl Iterator<Item = usize> {
        (0..self.nodes.len()).filter(|node| self.nodes[*node] == NodeState::Unknown)
    }

    pub fn is_settled(&self) -> bool {
        self.open_rules().chain(self.open_nodes()).next().is_none()
    }

    /// Settles each rule whose breach contradicts the assumptions, or the gates around and before the actions that it names.
    pub fn prove_by_guarantees(&mut self, Game { specimen, .. }: &Game) {
        let mut solver = Solver::for_proofs(specimen);
        for rule in self.open_rules().collect::<Vec<_>>() {
            let breach = &specimen.rules[rule].breach;
            let mut atoms = Vec::new();
            breach.for_each_atom(&mut |atom| atoms.push(atom));
            let relevant = specimen.guarantees.iter().filter(|(doing, _)| atoms.contains(doing));
            let guarantees = relevant.map(|(_, guarantee)| (guarantee, true));
            let wanted: Vec<_> =
                [(breach, true)].into_iter().chain(guarantees).chain(assumptions(specimen)).collect();
            if solver.solve(&wanted, PROOF_EFFORT) == Verdict::Impossible {
                self.rules[rule] = RuleState::Holds;
            }
        }
    }
}
