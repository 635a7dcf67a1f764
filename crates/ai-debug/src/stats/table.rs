//! The totals of each node, as they are shown.

use std::collections::BTreeMap;

use serde::Serialize;

use super::counts::{Brain, Ending};
use crate::NodeKind;

/// One brain, over all the logs that have it.
#[derive(Clone, Debug, PartialEq)]
pub struct BrainStats {
    /// Its name.
    pub name: String,
    /// The most that had it at once.
    pub agents: u64,
    /// The time for which they had it, summed.
    pub agent_seconds: f64,
    /// Each after its parent.
    pub nodes: Vec<NodeStats>,
}

/// One node. A goal has only `runs`, which are the plans that it was given.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct NodeStats {
    /// As saves and breakpoints know it.
    pub path: String,
    /// Its name, or else a few words.
    pub label: String,
    /// Its word in an asset.
    pub kind: String,
    /// How many nodes it is inside.
    pub depth: usize,
    /// How often it was entered, past its gate. Each pass of its `repeat` or `retry` is one.
    pub runs: u64,
    /// How many of those ended in success.
    pub succeeded: u64,
    /// How many successes of a GOAP action left its plan without something that it was to give.
    pub undelivered: u64,
    /// How many runs ended in failure.
    pub failed: u64,
    /// How many were stopped, by reason.
    pub stopped: BTreeMap<&'static str, u64>,
    /// How many were not seen to end.
    pub unfinished: u64,
    /// The runs that were found under way. They are not among `runs`.
    pub begun_earlier: u64,
    /// Of the runs that were seen to end.
    pub mean_seconds: Option<f64>,
    /// Of any run, as far as it was seen.
    pub longest_seconds: f64,
    /// The share of its brain's `agent_seconds` that was spent in it.
    pub time_share: f64,
}

impl NodeStats {
    /// Whether any agent was ever in it.
    pub fn has_run(&self) -> bool {
        self.runs + self.begun_earlier > 0
    }

    fn of(brain: &Brain, place: usize, depth: usize, agent_seconds: f64) -> Self {
        let (node, counts, runs) = (&brain.nodes[place], brain.counts(place), brain.runs(place));
        let mut endings = BTreeMap::<Ending, u64>::new();
        for (ending, series) in counts.clone().flat_map(|it| &it.endings) {
            *endings.entry(*ending).or_default() += series.total() as u64;
        }
        let ended: u64 = endings.values().sum();
        let seconds_of_ended: f64 = counts.clone().map(|it| it.seconds_of_ended).sum();
        let seconds_active = counts.clone().fold(0.0, |sum, it| sum + it.seconds_active.total());
        Self {
            path: node.path.clone(),
            label: node.label.clone(),
            kind: node.kind.clone(),
            depth,
            runs,
            succeeded: endings.remove(&Ending::Success).unwrap_or(0),
            undelivered: counts.clone().map(|it| it.undelivered.total() as u64).sum(),
            failed: endings.remove(&Ending::Failure).unwrap_or(0),
            stopped: endings.into_iter().map(|(ending, count)| (ending.name(), count)).collect(),
            unfinished: if node.is(NodeKind::Goal) { 0 } else { runs - ended },
            begun_earlier: counts.clone().map(|it| it.begun_earlier).sum(),
            mean_seconds: (ended > 0).then(|| seconds_of_ended / ended as f64),
            longest_seconds: counts.flat_map(|it| it.longest.first(usize::MAX)).fold(0.0, f64::max),
            time_share: if agent_seconds > 0.0 { (seconds_active / agent_seconds).min(1.0) } else { 0.0 },
        }
    }
}

impl BrainStats {
    pub(super) fn of(name: &str, brain: &Brain) -> Self {
        let agent_seconds = brain.samples.iter().map(|sample| sample.agent_seconds.total()).sum();
        let (children, mut nodes) = (brain.children(), Vec::new());
        let inside =
            |node: usize, depth: usize| children[node].iter().rev().map(move |child| (*child, depth));
        let mut unlisted: Vec<_> = inside(brain.nodes.len(), 0).collect();
        while let Some((node, depth)) = unlisted.pop() {
            nodes.push(NodeStats::of(brain, node, depth, agent_seconds));
            unlisted.extend(inside(node, depth + 1));
        }
        let agents = brain.samples.iter().map(|sample| sample.most_agents).max().unwrap_or(0);
        Self { name: name.to_owned(), agents, agent_seconds, nodes }
    }
}
