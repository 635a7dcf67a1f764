use std::fmt;
use std::time::Duration;

use smallvec::SmallVec;

use crate::{AgentRef, Identity, Moment, Names};

/// A shape in the records that a healthy agent does not make. It says nothing of the cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Symptom {
    /// It keeps going back to actions that it did not finish.
    Flapping,
    /// One action fails again and again, and nothing else is tried.
    StuckFailing,
    /// It runs nothing.
    Idle,
    /// It enters many nodes on every tick.
    Thrashing,
    /// An action or an `until` has lasted far longer than its other runs, and has not ended.
    Hung,
    /// It keeps giving up on a GOAP action whose effects do not come.
    Undelivered,
    /// Its queries keep expiring.
    Unanswered,
}

impl Symptom {
    /// Its name in JSON and in messages.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Flapping => "flapping",
            Self::StuckFailing => "stuck_failing",
            Self::Idle => "idle",
            Self::Thrashing => "thrashing",
            Self::Hung => "hung",
            Self::Undelivered => "undelivered",
            Self::Unanswered => "unanswered",
        }
    }
}

impl fmt::Display for Symptom {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// One episode of one symptom in one agent.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// What was seen.
    pub symptom: Symptom,
    /// In whom.
    pub agent: AgentRef,
    /// The agent's name, or else its id.
    pub name: String,
    /// The host's id for the agent, unless damage hid it.
    pub entity: Option<u64>,
    /// The name of the agent's brain; empty if damage hid it.
    pub brain: String,
    /// What was counted: returns, failures, whole seconds idle or hung, nodes entered, times given up, or ticks in which a
    /// query expired.
    pub count: u64,
    /// The first thing counted.
    pub first: Moment,
    /// The last thing counted.
    pub last: Moment,
    /// The actions involved, at most eight, in the order met.
    pub actions: Vec<String>,
    /// The paths of the nodes involved, at most eight, in the brain's order.
    pub nodes: Vec<String>,
    /// For `unanswered`, the asked key or the question, or `line of sight`.
    pub query: Option<String>,
    /// For `hung`, the longest run of that node that ended by itself.
    pub longest_run: Option<Duration>,
    /// Whether more of the same would still have joined this episode.
    pub ongoing: bool,
}

impl Finding {
    /// Where in its brain it is: its nodes, or else its query, or else nothing. Findings with the same symptom, brain and
    /// place are one thing, in however many agents.
    pub fn place(&self) -> String {
        if self.nodes.is_empty() { self.query.clone().unwrap_or_default() } else { self.nodes.join(", ") }
    }

    /// What was counted, in words: "9 returns to eat, rest in 4.2 s".
    pub fn summary(&self) -> String {
        let (count, actions) = (self.count, self.actions.join(", "));
        let seconds = self.last.seconds() - self.first.seconds();
        match self.symptom {
            Symptom::Flapping => format!("{count} returns to {actions} in {seconds:.1} s"),
            Symptom::StuckFailing => format!("{actions} failed {count} times in a row in {seconds:.1} s"),
            Symptom::Idle => format!("nothing ran for {count} s"),
            Symptom::Thrashing => {
                let ticks = self.last.tick.saturating_sub(self.first.tick).saturating_add(1);
                let around = if actions.is_empty() { actions } else { format!(", starting {actions}") };
                format!("{count} nodes entered in {ticks} ticks{around}")
            }
            Symptom::Hung => {
                let (node, longest) = (self.place(), self.longest_run.unwrap_or_default().as_secs_f64());
                format!("{node} has not ended in {count} s, and no other run took over {longest:.1} s")
            }
            Symptom::Undelivered => {
                format!(
                    "{} was given up {count} times in {seconds:.1} s, as its effects did not come",
                    self.place()
                )
            }
            Symptom::Unanswered => {
                let query = self.query.as_deref().unwrap_or_default();
                format!("queries for {query} expired {count} times in {seconds:.1} s")
            }
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { symptom, name, first, last, .. } = self;
        let summary = self.summary();
        write!(
            formatter,
            "{symptom}: {name}: {summary}, ticks {} to {} ({first} to {last})",
            first.tick, last.tick
        )
    }
}

/// A finding before it has names.
#[derive(Clone)]
pub(super) struct Episode {
    pub symptom: Symptom,
    pub count: u64,
    pub first: Moment,
    pub last: Moment,
    /// Each of these two lists is in the order met.
    pub nodes: SmallVec<[u32; Episode::MAX_NAMED]>,
    pub actions: SmallVec<[u32; Episode::MAX_NAMED]>,
    pub detail: Detail,
}

/// What only one symptom has.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Detail {
    None,
    LongestRun(u64),
    Key(u32),
    Sight,
}

impl Episode {
    const MAX_NAMED: usize = 8;

    pub fn new(symptom: Symptom, first: Moment) -> Self {
        let (nodes, actions) = Default::default();
        Self { symptom, count: 0, first, last: first, nodes, actions, detail: Detail::None }
    }

    /// The finding, for an agent that has that identity, unless damage has hidden it.
    pub fn named(
        &self,
        agent: AgentRef,
        identity: Option<&Identity>,
        ongoing: bool,
        names: &Names,
    ) -> Finding {
        let mut nodes = self.nodes.clone();
        nodes.sort_unstable();
        let brain = identity.map(|identity| identity.brain);
        Finding {
            symptom: self.symptom,
            agent,
            name: identity.map_or_else(|| agent.to_string(), |identity| identity.label(agent)),
            entity: identity.map(|identity| identity.entity),
            brain: brain.map(|brain| names.brain(brain).into()).unwrap_or_default(),
            count: self.count,
            first: self.first,
            last: self.last,
            actions: self.actions.iter().map(|action| names.action(*action).into()).collect(),
            nodes: nodes.iter().map(|node| names.path(brain.unwrap_or(u32::MAX), *node)).collect(),
            query: match self.detail {
                Detail::Key(key) => Some(names.key(key).into()),
                Detail::Sight => Some("line of sight".to_owned()),
                Detail::None | Detail::LongestRun(_) => None,
            },
            longest_run: if let Detail::LongestRun(micros) = self.detail {
                Some(Duration::from_micros(micros))
            } else {
                None
            },
            ongoing,
        }
    }

    #[inline]
    pub fn involve(&mut self, node: u32, action: Option<u32>) {
        for (list, number) in [(&mut self.nodes, Some(node)), (&mut self.actions, action)] {
            if let Some(number) = number.filter(|it| list.len() < Self::MAX_NAMED && !list.contains(it)) {
                list.push(number);
            }
        }
    }
}
