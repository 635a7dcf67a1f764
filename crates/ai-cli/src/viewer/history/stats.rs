//! A log's stats for the page. They are worked out behind it.

use std::fs::File;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use ai_debug::Replay;
use ai_debug::internal::{BrainStats, Change, Comparison, Edit, EditedField, NodeStats};
use anyhow::{Context, Result};

use super::Spool;
use crate::stats::{Counted, limits};
use crate::viewer::api::{
    ListedBrain, ListedChange, ListedComparison, ListedNode, Moment, NodesRequest, Page, Paging, Stats,
    clipped, clipped_path,
};
use crate::viewer::lock;

/// Of each list in a [`Stats`], and of an edit's fields.
const MOST_LISTED: usize = 100;
const MOST_FIELDS: usize = 8;

pub struct ViewedStats {
    until: Moment,
    found: Arc<Mutex<Found>>,
}

struct Logs {
    own: (PathBuf, Replay<Spool>),
    good: Vec<(PathBuf, Replay<File>)>,
}

#[derive(Default)]
struct Found {
    share: f64,
    warnings: Vec<String>,
    brains: Vec<BrainStats>,
    comparison: Option<Comparison>,
}

impl ViewedStats {
    /// Of the log as far as it goes now.
    pub fn count(path: &Path, spool: Spool, good: Vec<(PathBuf, Replay<File>)>) -> Result<Self> {
        let mut logs = Logs { own: (path.to_owned(), Replay::open(spool)?), good };
        let stats = Self { until: logs.own.1.log().span().last.into(), found: Arc::default() };
        let found = stats.found.clone();
        std::thread::Builder::new().spawn(move || {
            let failed = |error| Found { warnings: vec![format!("no stats: {error:#}")], ..Found::default() };
            let result = logs.count(&found).unwrap_or_else(failed);
            *lock(&found) = Found { share: 1.0, ..result };
        })?;
        Ok(stats)
    }

    /// How much has been counted, from 0 to 1.
    pub fn counted(&self) -> f64 {
        lock(&self.found).share
    }

    pub fn summary(&self) -> Stats {
        let found = lock(&self.found);
        let brain = |brain: &BrainStats| ListedBrain {
            name: clipped(&brain.name),
            agents: brain.agents,
            agent_seconds: brain.agent_seconds,
            never_ran: brain.nodes.iter().filter(|node| !node.has_run()).count(),
        };
        let comparison = found.comparison.as_ref().map(|comparison| ListedComparison {
            changes: Page::first(MOST_LISTED, &comparison.changes, |change| found.list(change)),
            doubts: Page::first(MOST_LISTED, &comparison.doubts, |change| found.list(change)),
            edits: Page::first(MOST_LISTED, &comparison.edits, clipped_edit),
        });
        Stats {
            until: self.until,
            counted: found.share,
            warnings: found.warnings.iter().take(MOST_LISTED).cloned().collect(),
            brains: found.brains.iter().map(brain).collect(),
            comparison,
        }
    }

    pub fn nodes(&self, request: &NodesRequest, paging: &Paging) -> Result<Page<ListedNode>> {
        let found = lock(&self.found);
        let brain = found.brains.get(request.brain).context("the stats have no such brain")?;
        let changes = found.comparison.iter().flat_map(|it| &it.changes).filter(|it| it.brain == brain.name);
        let nodes: Vec<&NodeStats> =
            brain.nodes.iter().filter(|it| !(request.never_ran && it.has_run())).collect();
        Ok(Page::of(&nodes, paging, |node| ListedNode {
            node: NodeStats {
                path: clipped_path(&node.path),
                label: clipped(&node.label),
                ..(*node).clone()
            },
            is_changed: changes.clone().any(|change| change.path == node.path),
        }))
    }
}

impl Logs {
    fn count(mut self, found: &Arc<Mutex<Found>>) -> Result<Found> {
        let logs = 1 + self.good.len();
        let progress = |done: usize| {
            move |share: f64| {
                lock(found).share = ((done as f64 + share) / logs as f64).min(0.99);
                let is_shown = Arc::strong_count(found) > 1;
                if is_shown { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            }
        };
        let (mut ours, mut theirs) = (Counted::default(), Counted::default());
        ours.add(&self.own.0, &mut self.own.1, progress(0))?;
        for (done, (path, replay)) in (1..).zip(&mut self.good) {
            theirs.add(path, replay, progress(done)).with_context(|| path.display().to_string())?;
        }
        let comparison = (logs > 1).then(|| ours.against(&theirs)).transpose()?;
        let warnings =
            [ours.omissions, theirs.omissions, comparison.iter().flat_map(limits).collect()].concat();
        Ok(Found { share: 1.0, warnings, brains: ours.stats.brains(), comparison })
    }
}

impl Found {
    fn list(&self, change: &Change) -> ListedChange {
        let brain = self.brains.iter().position(|brain| brain.name == change.brain);
        let node = |brain: usize| self.brains[brain].nodes.iter().position(|node| node.path == change.path);
        ListedChange {
            brain: clipped(&change.brain),
            path: clipped_path(&change.path),
            at: brain.and_then(|brain| Some([brain, node(brain)?])),
            runs: change.runs,
            good_runs: change.good_runs,
            differences: change.differences.clone(),
            is_edited: change.is_edited,
            followers: change.followers.len(),
        }
    }
}

fn clipped_edit(edit: &Edit) -> Edit {
    let fields = edit.fields.iter().take(MOST_FIELDS).map(|EditedField { name, text, good }| EditedField {
        name: clipped(name),
        text: text.as_deref().map(clipped),
        good: good.as_deref().map(clipped),
    });
    Edit { brain: clipped(&edit.brain), path: clipped_path(&edit.path), fields: fields.collect(), ..*edit }
}
