//! The node table with its spans, and each use of a name, for tools that work on text which may have errors.

use std::ops::Range;

use super::checker::Checker;
use super::handles::Handles;
use super::table::NodeText;
use crate::document::{Diagnostic, Entry, LoadError, NameUse, Source, Span};
use crate::model::NodeKind;
use crate::value::NodeId;

/// What could be read of some assets, however many errors they have.
#[derive(Debug)]
pub struct Survey {
    /// Each brain's name and nodes. A node's place is its id, and what a `run` inlines has its span where it is written.
    pub brains: Vec<(String, Vec<SurveyedNode>)>,
    /// The keys, beliefs, slots and shared cooldowns.
    pub declarations: Vec<Declaration>,
    /// Each once, in the order of the files and of their text.
    pub uses: Vec<NameUse>,
    /// The warnings, or else the errors.
    pub diagnostics: Result<Vec<Diagnostic>, LoadError>,
    sources: Vec<Source>,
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

/// A name, where it is declared.
#[derive(Debug)]
pub struct Declaration {
    /// As in [`NameUse`].
    pub what: &'static str,
    /// The name, and what it is declared as.
    pub entry: Entry,
}

impl Survey {
    /// Reads some files as one library. Nothing is found unless every one is YAML or JSON.
    pub fn of(sources: &[Source]) -> Self {
        let mut checker = Checker::default();
        checker.reader.uses = Some(Vec::new());
        let sections = checker.read(sources, &Handles::default()).into_iter();
        let declarations = sections
            .flat_map(|it| {
                [("key", it.keys), ("key", it.beliefs), ("slot", it.slots), ("cooldown", it.cooldowns)]
            })
            .flat_map(|(what, entries)| entries.into_iter().map(move |entry| Declaration { what, entry }))
            .collect();

        let mut uses = checker.reader.uses.take().unwrap_or_default();
        uses.sort_by_cached_key(|each| (file(sources, &each.span), each.span.bytes.start));
        uses.dedup();
        let brains = checker.model.brains.into_iter().zip(checker.texts).map(|(brain, texts)| {
            let nodes = brain.nodes.iter().zip(texts).map(|(node, NodeText { item, is_faulty, .. })| {
                let span = item.whole();
                SurveyedNode { kind: (!is_faulty).then(|| node.data.kind()), parent: node.parent, span }
            });
            (brain.name, nodes.collect())
        });
        Self {
            brains: brains.collect(),
            declarations,
            uses,
            diagnostics: checker.reader.finish(),
            sources: sources.to_vec(),
        }
    }

    /// The places in `uses` of those that begin within the span.
    pub fn uses_in(&self, span: &Span) -> Range<usize> {
        let file_of = |span: &Span| file(&self.sources, span);
        let before = |byte| {
            self.uses.partition_point(|it| (file_of(&it.span), it.span.bytes.start) < (file_of(span), byte))
        };
        before(span.bytes.start)..before(span.bytes.end)
    }
}

fn file(sources: &[Source], span: &Span) -> Option<usize> {
    sources.iter().position(|source| *source == span.source)
}
