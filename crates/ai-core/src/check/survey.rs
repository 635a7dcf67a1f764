//! The node table with its spans, and each use of a name, for tools that work on text which may have errors.

use super::checker::Checker;
use super::handles::Handles;
use super::table::NodeText;
use crate::document::{Diagnostic, LoadError, NameUse, Source, Span};
use crate::model::NodeKind;
use crate::value::NodeId;

/// What could be read of some assets, however many errors they have.
#[derive(Debug)]
pub struct Survey {
    /// Each brain's name and nodes. A node's place is its id, and what a `run` inlines has its span where it is written.
    pub brains: Vec<(String, Vec<SurveyedNode>)>,
    /// Each once, in the order of the files and of their text.
    pub uses: Vec<NameUse>,
    /// The warnings, or else the errors.
    pub diagnostics: Result<Vec<Diagnostic>, LoadError>,
}

/// A node or a goal.
#[derive(Debug)]
pub struct SurveyedNode {
    /// `None` if an error keeps it from having one.
    pub kind: Option<NodeKind>,
    /// `None` for the root.
    pub parent: Option<NodeId>,
    /// All of it, with its children.
    pub span: Span,
}

impl Survey {
    /// Reads some files as one library. Nothing is found unless every one is YAML or JSON.
    pub fn of(sources: &[Source]) -> Self {
        let mut checker = Checker::default();
        checker.reader.uses = Some(Vec::new());
        checker.read(sources, &Handles::default());

        let mut uses = checker.reader.uses.take().unwrap_or_default();
        let file = |span: &Span| sources.iter().position(|source| *source == span.source);
        uses.sort_by_cached_key(|each| (file(&each.span), each.span.bytes.start));
        uses.dedup();
        let brains = checker.model.brains.into_iter().zip(checker.texts).map(|(brain, texts)| {
            let nodes = brain.nodes.iter().zip(texts).map(|(node, NodeText { span, is_faulty })| {
                SurveyedNode { kind: (!is_faulty).then(|| node.data.kind()), parent: node.parent, span }
            });
            (brain.name, nodes.collect())
        });
        Self { brains: brains.collect(), uses, diagnostics: checker.reader.finish() }
    }
}
