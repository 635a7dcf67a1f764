//! Brains, and the inlining of one into another.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use super::checker::Checker;
use super::expression::Kind;
use super::handles::{Handles, Places};
use super::leaves::Argument;
use super::nodes::{Built, Role};
use super::sections::{Sections, check_unreserved};
use super::symbols::{Local, Locals};
use super::types::Parameter;
use crate::document::{Entry, Fields, Item, quoted};
use crate::model::{Brain, BrainBody};
use crate::value::limits::{MAX_BRAIN_NODES, MAX_LIBRARY_NODES, MAX_NODE_DEPTH};
use crate::value::{BrainId, DomainId, VariableId};

#[derive(Clone, Copy)]
enum Planner {
    Tree,
    Utility,
    Goap,
}

pub(super) struct BrainDeclaration {
    pub id: BrainId,
    pub entry: Entry,
    planner: Planner,
    parameters: Vec<Parameter>,
    /// A domain's rules, once they are read.
    pub rules: Cell<Option<DomainId>>,
    /// It has an error that would be reported again at every `run` of it.
    cannot_inline: Cell<bool>,
}

/// The brain that a `run` names, and its arguments.
pub(super) struct RunSite {
    pub brain: Rc<BrainDeclaration>,
    pub locals: Locals,
    /// Each parameter's name, and its argument's text.
    pub arguments: Vec<(String, Arc<str>)>,
}

/// How far the reading of one root brain has got.
#[derive(Default)]
pub(super) struct Inlining {
    /// The root first.
    brains: Vec<Rc<BrainDeclaration>>,
    depth: usize,
    nodes: usize,
    variables: usize,
    is_too_deep: bool,
    /// The nodes of the roots before this one.
    earlier_nodes: usize,
}

impl Checker {
    pub(super) fn read_brains(&mut self, sections: &Sections, handles: &Handles) {
        let retired = |name: &String| Brain { name: name.clone(), body: BrainBody::Retired };
        let places = Places::reserve(&handles.brains, &mut self.model.brains, retired);
        let planners = [
            (Planner::Tree, &sections.trees),
            (Planner::Utility, &sections.utility),
            (Planner::Goap, &sections.goap),
        ];
        for (planner, entries) in planners {
            for entry in entries {
                let name = entry.name().to_owned();
                let id = BrainId::from_index(places.put(&name, &mut self.model.brains, retired(&name)));
                let declared = entry.value.get("params").map_or(&[][..], |item| self.reader.entries(item));
                declared.iter().for_each(|parameter| check_unreserved(&mut self.reader, &parameter.key));
                let (entry, parameters) = (entry.clone(), self.parameters(None, declared.iter()));
                let (rules, cannot_inline) = Default::default();
                self.brains.insert(
                    &name,
                    Rc::new(BrainDeclaration { id, entry, planner, parameters, rules, cannot_inline }),
                );
            }
        }
        let brains: Vec<_> = self.brains.iter().map(|(_, brain)| brain.clone()).collect();
        for brain in brains {
            self.model.brains[brain.id.index()].body = self.root(&brain);
        }
        self.reach.warn(&mut self.reader);
    }

    /// A brain that needs arguments is read too, with unset ones, so that its errors are found.
    fn root(&mut self, brain: &Rc<BrainDeclaration>) -> BrainBody {
        let earlier_nodes = self.inlining.earlier_nodes + self.inlining.nodes;
        self.inlining = Inlining { earlier_nodes, ..Inlining::default() };
        let defaults = brain.parameters.iter().map(|it| (it.name.clone(), Local::Parameter(it.fallback())));
        let built = self.inline(brain, Locals(defaults.collect()), &brain.entry.key);
        match brain.parameters.iter().find(|parameter| parameter.default.is_none()) {
            Some(needed) => BrainBody::NeedsArgument(needed.name.clone()),
            None => BrainBody::Runnable(built.node),
        }
    }

    /// The body of a brain, with `locals` for its parameters.
    pub(super) fn inline(&mut self, brain: &Rc<BrainDeclaration>, locals: Locals, site: &Item) -> Built {
        if !self.expand(brain.entry.value.size(), site) {
            return Built::faulty();
        }
        let outer = std::mem::replace(&mut self.locals, locals);
        self.inlining.brains.push(brain.clone());
        let built = match brain.planner {
            Planner::Tree => self.node(&brain.entry.value, Role::Top).0,
            Planner::Utility => self.utility_set(&brain.entry.value),
            Planner::Goap => self.domain(brain),
        };
        self.inlining.brains.pop();
        self.locals = outer;
        built
    }

    pub(super) fn run_site(&mut self, name: &Item, fields: Fields) -> Option<RunSite> {
        let brain = self.brains.find(&mut self.reader, name, "brain")?.clone();
        let arguments = self.arguments(&brain.parameters, name, fields);
        let (mut locals, mut texts) = (Locals::default(), Vec::new());
        for (parameter, Argument { mut term, item, text }) in brain.parameters.iter().zip(arguments) {
            if let Some(item) = item.filter(|_| parameter.kind == Kind::Int && term.kind == Kind::Float) {
                self.reader.error(
                    item,
                    format!("type mismatch: {} is an int, but this is a float", quoted(&parameter.name)),
                );
            }
            term.kind = parameter.kind.clone();
            locals.0.push((parameter.name.clone(), Local::Parameter(term)));
            texts.push((parameter.name.clone(), text));
        }
        if brain.cannot_inline.get() {
            return None;
        }
        let Some(first) = self.inlining.brains.iter().position(|open| open.id == brain.id) else {
            return Some(RunSite { brain, locals, arguments: texts });
        };
        let cycle = &self.inlining.brains[first..];
        cycle.iter().for_each(|member| member.cannot_inline.set(true));
        let names: Vec<&str> = cycle.iter().chain([&brain]).map(|member| member.entry.name()).collect();
        self.reader.error(name, format!("a cycle of `run`s: {}", names.join(" -> ")));
        None
    }

    /// Counts a node, and goes one level down until [`Self::leave_node`]. False, and no level, past a limit.
    pub(super) fn enter_node(&mut self, item: &Item) -> bool {
        let inlining = &mut self.inlining;
        let total = inlining.earlier_nodes + inlining.nodes;
        let is_refused =
            inlining.is_too_deep || inlining.nodes > MAX_BRAIN_NODES || total > MAX_LIBRARY_NODES;
        let Some(root) = inlining.brains.first().filter(|_| !is_refused) else { return false };
        inlining.nodes += 1;
        inlining.is_too_deep = inlining.depth == MAX_NODE_DEPTH;
        let name = || quoted(root.entry.name());
        let (at, excess) = if inlining.is_too_deep {
            (item, format!("{} is nested deeper than the limit of {MAX_NODE_DEPTH} nodes", name()))
        } else if inlining.nodes > MAX_BRAIN_NODES {
            (&root.entry.key, format!("{} has more nodes than the limit of {MAX_BRAIN_NODES}", name()))
        } else if total == MAX_LIBRARY_NODES {
            (&root.entry.key, format!("the library has more nodes than the limit of {MAX_LIBRARY_NODES}"))
        } else {
            inlining.depth += 1;
            return true;
        };
        root.cannot_inline.set(true);
        self.reader.error(at, excess + ", counting each `run` as the brain that it names");
        false
    }

    pub(super) fn leave_node(&mut self) {
        self.inlining.depth -= 1;
    }

    pub(super) fn new_variable(&mut self) -> VariableId {
        self.inlining.variables += 1;
        VariableId::from_index(self.inlining.variables - 1)
    }
}
