//! What an exploration has found, and how much it has covered.

use ai_core::{NodeId, WorldError};
use ai_diagnosis::Symptom;

use crate::assumptions::Premises;
use crate::host::{Game, Host};
use crate::play::Play;
use crate::script::Script;
use crate::search::Search;
use crate::shrink::shrunk;
use crate::symptoms::{Sighting, quiet_turn, while_quiet};
use crate::targets::{NodeState, RuleState};

/// How far an exploration has got.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// In the units of its budget.
    pub work: u64,
    /// How many of the brain's nodes have run.
    pub nodes_reached: usize,
    /// How many there are.
    pub nodes: usize,
}

/// What came of an exploration.
#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    /// Broken rules in the order written, and then symptoms.
    pub findings: Vec<Finding>,
    /// The outermost nodes that never ran.
    pub unreached: Vec<Unreached>,
    /// Each rule's name and standing, but for the assumptions.
    pub rules: Vec<(String, RuleStanding)>,
    /// What its proofs take for granted.
    pub premises: Premises,
    /// Why it is not exhaustive. If it is, it has tried every state, and has a play or a proof for each node and rule.
    pub shortfall: Option<String>,
    /// How many it has told apart.
    pub states: usize,
    /// How many nodes ran, and how many there are.
    pub nodes: [usize; 2],
    /// How many of the brain's conditions were both true and false, and how many there are.
    pub conditions: [usize; 2],
    /// In the units of its budget.
    pub work: u64,
}

/// A fault, and a script that shows it.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// What is wrong.
    pub fault: Fault,
    /// It fails under `wily test`.
    pub script: Script,
    /// The paths of the actions that are running as it ends, or of the nodes that have the symptom.
    pub nodes: Vec<String>,
    /// The keys that its host writes although the brain does too.
    pub overwritten: Vec<String>,
}

/// What a [`Finding`] is about.
#[derive(Clone, Debug, PartialEq)]
pub enum Fault {
    /// A rule is broken in the script's last tick.
    BrokenRule {
        /// Its name.
        name: String,
        /// Its fields, as they are written.
        text: String,
    },
    /// A symptom goes on while the host writes nothing and every action succeeds.
    Symptom {
        /// Which.
        symptom: Symptom,
        /// What was counted.
        summary: String,
    },
}

/// A node that never ran, although its parent did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unreached {
    /// Its id.
    pub node: NodeId,
    /// Its path.
    pub path: String,
    /// Whether no host can make it run. If not, this search only failed to.
    pub is_proved: bool,
}

/// What is known of a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RuleStanding {
    /// A finding shows how.
    Broken,
    /// No host can break it.
    Proved,
    /// This search did not break it.
    Unbroken,
}

impl Report {
    /// `states` is how many an enumeration had, or why there was none.
    pub(crate) fn of(search: Search, states: Result<usize, String>) -> Result<Self, WorldError> {
        let (game, specimen, targets) = (search.game, search.game.specimen, &search.targets);
        let (mut findings, mut rules) = (Vec::new(), Vec::new());
        for (number, rule) in specimen.rules.iter().enumerate().filter(|(_, rule)| !rule.is_assumption) {
            let standing = match &targets.rules[number] {
                RuleState::Unknown => RuleStanding::Unbroken,
                RuleState::Holds => RuleStanding::Proved,
                RuleState::Broken(play) => {
                    findings.push(Finding::of_rule(game, number, play.clone())?);
                    RuleStanding::Broken
                }
            };
            rules.push((rule.name.clone(), standing));
        }
        for (sighting, play) in &search.sightings {
            findings.push(Finding::of_symptom(game, sighting, play.clone())?);
        }

        let has_run = |node: NodeId| targets.nodes[node.index()] == NodeState::Reached;
        let ids = (0..specimen.nodes.len()).map(NodeId::from_index);
        let outermost =
            ids.clone().filter(|id| !has_run(*id) && specimen.nodes[id.index()].parent.is_none_or(has_run));
        let unreached = outermost.map(|node| Unreached {
            node,
            path: path(game, node),
            is_proved: targets.nodes[node.index()] == NodeState::Impossible,
        });
        let unsettled = "something may be possible that no play was found for";
        let tested = &search.answers[..specimen.seen_tests()];
        Ok(Self {
            findings,
            unreached: unreached.collect(),
            rules,
            premises: Premises::of(specimen),
            states: *states.as_ref().unwrap_or(&search.situations()),
            shortfall: states.err().or_else(|| (!targets.is_settled()).then(|| unsettled.to_owned())),
            nodes: [ids.filter(|id| has_run(*id)).count(), specimen.nodes.len()],
            conditions: [tested.iter().filter(|answers| **answers == [true; 2]).count(), tested.len()],
            work: search.work(),
        })
    }
}

impl Finding {
    fn of_rule(game: &Game, number: usize, play: Play) -> Result<Self, WorldError> {
        let play = shrunk(game, play, &|_, broken| Ok(broken.contains(&number)))?;
        let host = Host::after(game, &play, None)?;
        let running = host.probe.world.running_actions(host.probe.agent)?;
        let rule = &game.specimen.rules[number];
        Ok(Self {
            fault: Fault::BrokenRule { name: rule.name.clone(), text: rule.text.clone() },
            script: Script::of(game, &play, false)?,
            nodes: running.iter().map(|action| path(game, action.node)).collect(),
            overwritten: overwritten(game, &play),
        })
    }

    fn of_symptom(game: &Game, sighting: &Sighting, play: Play) -> Result<Self, WorldError> {
        let seen = |host: &mut Host| {
            while_quiet(game, host).map(|all| all.into_iter().find(|it| it.is_like(sighting)))
        };
        let mut play = shrunk(game, play, &|host, _| Ok(seen(host)?.is_some()))?;
        let Sighting { symptom, nodes, summary } =
            seen(&mut Host::after(game, &play, None)?)?.unwrap_or(sighting.clone());
        play.turns.push(quiet_turn(game));
        Ok(Self {
            fault: Fault::Symptom { symptom, summary },
            script: Script::of(game, &play, true)?,
            nodes,
            overwritten: overwritten(game, &play),
        })
    }
}

fn path(Game { specimen, .. }: &Game, node: NodeId) -> String {
    specimen.library.node_path(specimen.brain, node).unwrap_or_default()
}

fn overwritten(Game { specimen, .. }: &Game, play: &Play) -> Vec<String> {
    let is_written = |key| play.turns.iter().flat_map(|turn| turn.writes()).any(|(own, _)| own == key);
    let shared = specimen.keys.iter().filter(|used| used.is_brains && is_written(used.key));
    shared.map(|used| specimen.library.key_name(used.key).to_owned()).collect()
}
