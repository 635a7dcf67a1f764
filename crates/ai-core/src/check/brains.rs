//! Brains, and the inlining of one into another.

use std::cell::Cell;
use std::rc::Rc;

use super::checker::Checker;
use super::handles::{Handles, Places};
use super::kinds::{Replacement, node_fields, read_domain, read_set};
use super::sections::{Sections, check_unreserved};
use super::symbols::{Local, Locals};
use super::types::Parameter;
use crate::document::{Entry, Item, quoted};
use crate::model::{Brain, BrainStatus};
use crate::value::limits::{MAX_BRAIN_NODES, MAX_LIBRARY_NODES, MAX_NODE_DEPTH};
use crate::value::{BrainId, DomainId, LetId, VariableId};

pub(super) struct BrainDeclaration {
    pub id: BrainId,
    pub entry: Entry,
    /// Reads its body.
    read: fn(&mut Checker, &Self),
    pub parameters: Vec<Parameter>,
    /// A domain's rules, once they are read.
    pub rules: Cell<Option<DomainId>>,
    /// It has an error that would be reported again at every `run` of it.
    pub cannot_inline: Cell<bool>,
}

/// How far the reading of one root brain has got.
#[derive(Default)]
pub(super) struct Inlining {
    /// The root first.
    pub brains: Vec<Rc<BrainDeclaration>>,
    /// Outermost first.
    pub replacements: Vec<Replacement>,
    nodes: usize,
    variables: usize,
    lets: usize,
    is_too_deep: bool,
    /// The nodes of the roots before this one.
    earlier_nodes: usize,
}

impl Checker {
    pub(super) fn read_brains(&mut self, sections: &Sections, handles: &Handles) {
        let retired =
            |name: &String| Brain { name: name.clone(), status: BrainStatus::Retired, nodes: Vec::new() };
        let places = Places::reserve(&handles.brains, &mut self.model.brains, retired);
        let tree: fn(&mut Self, &BrainDeclaration) =
            |checker, brain| _ = checker.node(&brain.entry.value, &["params"], None);
        let forms = [(tree, &sections.trees), (read_set, &sections.utility), (read_domain, &sections.goap)];
        for (read, entries) in forms {
            for entry in entries {
                let name = entry.name().to_owned();
                let id = BrainId::from_index(places.put(&name, &mut self.model.brains, retired(&name)));
                let declared = entry.value.get("params").map_or(&[][..], |item| self.reader.entries(item));
                declared.iter().for_each(|parameter| check_unreserved(&mut self.reader, &parameter.key));
                let (entry, parameters) = (entry.clone(), self.parameters(None, declared.iter()));
                let (rules, cannot_inline) = Default::default();
                let brain = BrainDeclaration { id, entry, read, parameters, rules, cannot_inline };
                self.brains.insert(name, Rc::new(brain));
            }
        }
        self.node_fields = node_fields();
        self.texts.resize_with(self.model.brains.len(), Vec::new);
        self.brains.values().cloned().collect::<Vec<_>>().iter().for_each(|brain| self.root(brain));
        self.reach.warn(&mut self.findings);
    }

    /// A brain that needs arguments is read too, with unset ones, so that its errors are found.
    fn root(&mut self, brain: &Rc<BrainDeclaration>) {
        let earlier_nodes = self.inlining.earlier_nodes + self.inlining.nodes;
        self.inlining = Inlining { earlier_nodes, ..Inlining::default() };
        let defaults = brain.parameters.iter().map(|it| (it.name.clone(), Local::Parameter(it.fallback())));
        self.inline(brain, Locals(defaults.collect()), &brain.entry.key);
        let needed = brain.parameters.iter().find(|parameter| parameter.default.is_none());
        let (read, table) = (&mut self.model.brains[brain.id.index()], std::mem::take(&mut self.table));
        read.status =
            needed.map_or(BrainStatus::Runnable, |needed| BrainStatus::NeedsArgument(needed.name.clone()));
        (read.nodes, self.texts[brain.id.index()]) = (table.nodes, table.texts);
    }

    /// Adds the body of a brain to the table, with `locals` for its parameters.
    pub(super) fn inline(&mut self, brain: &Rc<BrainDeclaration>, locals: Locals, site: &Item) {
        if self.expand(brain.entry.value.size(), site) {
            let outer = std::mem::replace(&mut self.locals, locals);
            self.inlining.brains.push(brain.clone());
            (brain.read)(self, brain);
            self.inlining.brains.pop();
            self.locals = outer;
        }
    }

    /// Counts a node that is about to be added. False past a limit.
    pub(super) fn count_node(&mut self, item: &Item) -> bool {
        let inlining = &mut self.inlining;
        let total = inlining.earlier_nodes + inlining.nodes;
        let is_refused =
            inlining.is_too_deep || inlining.nodes > MAX_BRAIN_NODES || total > MAX_LIBRARY_NODES;
        let Some(root) = inlining.brains.first().filter(|_| !is_refused) else { return false };
        inlining.nodes += 1;
        inlining.is_too_deep = self.table.depth() == MAX_NODE_DEPTH;
        let name = || quoted(root.entry.name());
        let (at, excess) = if inlining.is_too_deep {
            (item, format!("{} is nested deeper than the limit of {MAX_NODE_DEPTH} nodes", name()))
        } else if inlining.nodes > MAX_BRAIN_NODES {
            (&root.entry.key, format!("{} has more nodes than the limit of {MAX_BRAIN_NODES}", name()))
        } else if total == MAX_LIBRARY_NODES {
            (&root.entry.key, format!("the library has more nodes than the limit of {MAX_LIBRARY_NODES}"))
        } else {
            return true;
        };
        root.cannot_inline.set(true);
        self.reader.error(at, excess + ", counting each `run` as the brain that it names");
        false
    }

    pub(super) fn new_let(&mut self) -> LetId {
        self.inlining.lets += 1;
        LetId::from_index(self.inlining.lets - 1)
    }

    pub(super) fn new_variable(&mut self) -> VariableId {
        self.inlining.variables += 1;
        VariableId::from_index(self.inlining.variables - 1)
    }
}
