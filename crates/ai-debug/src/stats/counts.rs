//! What is kept of one brain: its nodes by path, and what each log counted of them.

use std::collections::{BTreeMap, HashMap};

use ai_core::StopReason;
use ai_core::internal::Way;

use super::declarations::Declared;
use super::series::Series;
use crate::{BrainOutline, NodeKind, NodeOutline};

/// Added to a run's seconds before their logarithm is taken, so that a tick more or less is little.
pub(super) const DURATION_OFFSET: f64 = 0.25;

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Ending {
    Success,
    Failure,
    /// For the reason with that place in [`StopReason::ALL`].
    Stopped(usize),
}

impl Ending {
    pub fn of(way: Way) -> Option<Self> {
        match way {
            Way::Ended(success) => Some(if success { Self::Success } else { Self::Failure }),
            Way::Stopped(reason) => StopReason::ALL.iter().position(|it| *it == reason).map(Self::Stopped),
            Way::Entered | Way::Planned | Way::Undelivered => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Success => "success",
            Self::Failure => "failure",
            Self::Stopped(place) => StopReason::ALL[place].name(),
        }
    }
}

/// One node in one log.
#[derive(Clone, Debug, Default)]
pub(super) struct Counts {
    pub runs: Series,
    /// The runs that were seen from start to end. They and their durations are in the batch of their start.
    pub ended: Series,
    pub endings: BTreeMap<Ending, Series>,
    pub log_durations: Series,
    pub squared_log_durations: Series,
    pub seconds_of_ended: f64,
    /// In the batch of each one's end.
    pub undelivered: Series,
    /// The runs whose start was not seen, which count only in the next two.
    pub begun_earlier: u64,
    pub seconds_active: Series,
    /// In each batch, the greatest age that a run reached.
    pub longest: Series,
}

/// One brain in one log.
#[derive(Clone, Debug, Default)]
pub(super) struct Sample {
    /// The log's length.
    pub micros: u64,
    pub agent_seconds: Series,
    pub most_agents: u64,
    /// By node, for those that ran.
    pub counts: BTreeMap<usize, Counts>,
}

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub path: String,
    pub label: String,
    pub kind: String,
    /// It comes earlier.
    pub parent: Option<usize>,
    /// What it was written with, by the names of an asset.
    pub fields: BTreeMap<String, String>,
    pub declared: Declared,
}

impl Node {
    pub fn is(&self, kind: NodeKind) -> bool {
        self.kind == kind.name()
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Brain {
    /// Those of every version of it, each as it was first met.
    pub nodes: Vec<Node>,
    by_path: HashMap<String, usize>,
    pub samples: Vec<Sample>,
}

impl Brain {
    /// Adds the nodes that are new, and returns the place of each.
    fn learn(&mut self, nodes: impl IntoIterator<Item = Node>) -> Vec<usize> {
        let mut places = Vec::new();
        for node in nodes {
            let parent = node.parent.map(|parent| places[parent]);
            places.push(*self.by_path.entry(node.path.clone()).or_insert_with(|| {
                self.nodes.push(Node { parent, ..node });
                self.nodes.len() - 1
            }));
        }
        places
    }

    /// The same, for the nodes of an outline.
    pub fn learn_outline(&mut self, outline: &BrainOutline, declared: Vec<Declared>) -> Vec<usize> {
        let mut declared = declared.into_iter();
        self.learn(outline.nodes.iter().map(|node| Node {
            path: node.path.clone(),
            label: node.label.clone(),
            kind: node.kind.name().to_owned(),
            parent: node.parent.map(|parent| parent as usize),
            fields: fields(node, outline),
            declared: declared.next().unwrap_or_default(),
        }))
    }

    pub fn add(&mut self, other: Self) {
        let places = self.learn(other.nodes);
        self.samples.extend(other.samples.into_iter().map(|sample| Sample {
            counts: sample.counts.into_iter().map(|(node, counts)| (places[node], counts)).collect(),
            ..sample
        }));
    }

    /// Each node's children, and last the roots.
    pub fn children(&self) -> Vec<Vec<usize>> {
        let mut children = vec![Vec::new(); self.nodes.len() + 1];
        for (place, node) in self.nodes.iter().enumerate() {
            children[node.parent.unwrap_or(self.nodes.len())].push(place);
        }
        children
    }

    /// What each log has of the node.
    pub fn counts(&self, node: usize) -> impl Iterator<Item = &Counts> + Clone {
        self.samples.iter().filter_map(move |sample| sample.counts.get(&node))
    }

    pub fn runs(&self, node: usize) -> u64 {
        self.counts(node).map(|counts| counts.runs.total() as u64).sum()
    }
}

/// An outline has a state's transitions with its machine, and an option's considerations apart.
fn fields(node: &NodeOutline, outline: &BrainOutline) -> BTreeMap<String, String> {
    let mut fields = BTreeMap::<String, String>::new();
    let mut add = |name: &str, text: String| match fields.get_mut(name) {
        Some(earlier) => *earlier += &format!("; {text}"),
        None => drop(fields.insert(name.to_owned(), text)),
    };
    node.decorators.iter().chain(&node.properties).for_each(|it| add(&it.name, it.text.clone()));
    for curve in &node.curves {
        let [low, high] = curve.range_expressions.clone().unwrap_or(curve.range.map(|end| end.to_string()));
        let factors = curve.samples.iter().step_by((curve.samples.len() / 4).max(1));
        let factors: Vec<String> = factors.map(|factor| format!("{factor:.2}")).collect();
        add(&curve.name, format!("{} from {low} to {high} gives {}", curve.input, factors.join(", ")));
    }
    let machine = node.parent.map(|parent| &outline.nodes[parent as usize]);
    let own = machine.into_iter().flat_map(|it| &it.transitions).filter(|it| it.from == Some(node.id));
    for transition in node.transitions.iter().filter(|it| it.from.is_none()).chain(own) {
        let finish = if transition.finish == Some(true) { "success" } else { "failure" };
        let target = transition.to.map_or(finish, |state| &outline.nodes[state as usize].label);
        add(
            if transition.from.is_some() { "go" } else { "from_any" },
            format!("{} to {target}", transition.text),
        );
    }
    fields
}
