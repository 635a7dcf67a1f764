//! The nodes that each tool names in a game.

use ai_core::internal::{Survey, SurveyedNode};
use ai_core::{Diagnostic, Library};
use ai_debug::NodeKind;
use ai_explore::{Settings, explore};

use crate::run::Run;

/// Where a node begins, as `FILE:LINE`; and if it is a `run`, where the brain that it runs does.
pub type Place = Vec<String>;

pub struct Naming<'a> {
    library: &'a Library,
    survey: Survey,
}

impl<'a> Naming<'a> {
    pub fn new(library: &'a Library) -> Self {
        Self { library, survey: Survey::of(library.sources()) }
    }

    pub fn by_check(&self) -> Vec<Place> {
        let place = |warning: &Diagnostic| Some(vec![format!("{}:{}", warning.file(), warning.line()?)]);
        self.library.warnings().iter().filter_map(place).collect()
    }

    pub fn by_explore(&self, run: &Run) -> Vec<Place> {
        let in_each = run.brains.iter().flat_map(|&brain| {
            let report = explore(self.library, brain, Settings::default(), |_| {}).unwrap();
            let paths = report.findings.into_iter().flat_map(|finding| finding.nodes);
            let paths = paths.chain(report.unreached.into_iter().map(|node| node.path));
            paths.map(move |path| self.place(self.library.brain_name(brain), &path))
        });
        in_each.collect()
    }

    pub fn by_diagnose(&self, run: &Run) -> Vec<Place> {
        run.findings.iter().flat_map(|it| it.nodes.iter().map(|path| self.place(&it.brain, path))).collect()
    }

    /// In order. A node that several brains run is there once.
    pub fn by_stats(&self, run: &Run, good: &Run) -> Vec<Place> {
        let mut places = Vec::new();
        for change in run.stats.against(&good.stats).unwrap().changes {
            let place = self.place(&change.brain, &change.path);
            if !places.contains(&place) {
                places.push(place);
            }
        }
        places
    }

    /// A node that only the good game has is known by its path.
    fn place(&self, brain: &str, path: &str) -> Place {
        let Some(node) = self.library.node_at(self.library.brain(brain).unwrap(), path) else {
            return vec![path.to_owned()];
        };
        let (_, nodes) = self.survey.brains.iter().find(|(name, _)| name == brain).unwrap();
        let nodes = &nodes[node.index()..];
        let runs = nodes.iter().take_while(|node| node.kind == Some(NodeKind::Run)).count();
        nodes[..=runs].iter().map(first_line).collect()
    }
}

/// A node that is written under its name begins at that name.
fn first_line(SurveyedNode { span, .. }: &SurveyedNode) -> String {
    let is_blank = |line: &str| line.trim().is_empty() || line.trim().starts_with('#');
    let before: Vec<&str> = span.source.text()[..span.bytes.start].split('\n').collect();
    format!("{}:{}", span.source.name(), before.iter().rposition(|line| !is_blank(line)).unwrap() + 1)
}
