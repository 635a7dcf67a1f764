//! `replace`: which brain a `run` inside another `run` stands for.

use std::rc::Rc;

use super::*;
use crate::document::quoted;
use crate::value::BrainId;
use crate::value::limits::MAX_REPLACEMENTS;

/// One entry of the `replace` of a `run` that is being read.
pub(in crate::check) struct Replacement {
    original: BrainId,
    substitute: Rc<BrainDeclaration>,
    /// How many brains were being inlined where it is written.
    depth: usize,
    name: Item,
    is_met: bool,
}

impl Checker {
    /// What runs where `brain` is named. The outermost `replace` wins, and only one outside that can replace its choice.
    #[inline(never)]
    pub(super) fn substitute_for(&mut self, mut brain: Rc<BrainDeclaration>) -> Rc<BrainDeclaration> {
        let (open, mut within) = (&self.inlining.brains, usize::MAX);
        loop {
            let mut winner = None;
            for each in self
                .inlining
                .replacements
                .iter_mut()
                .filter(|it| it.original == brain.id && it.depth < within)
            {
                each.is_met = true;
                let is_inside_it = open[each.depth..].iter().any(|open| open.id == each.substitute.id);
                winner = winner.or((!is_inside_it).then(|| (each.substitute.clone(), each.depth)));
            }
            let Some(winner) = winner else { return brain };
            (brain, within) = winner;
        }
    }

    /// Puts the node's `replace` in force, and returns each brain with its substitute.
    #[inline(never)]
    pub(super) fn begin_replacing(&mut self, fields: Fields) -> Vec<[BrainId; 2]> {
        let mut pairs = Vec::new();
        let written = fields
            .get("replace")
            .map(|it| self.reader.entries_up_to(it, MAX_REPLACEMENTS, "a `replace` has more brains"));
        for entry in written.unwrap_or_default() {
            let [original, substitute] = [&entry.key, &entry.value]
                .map(|name| find(&self.brains, &mut self.reader, name, "brain").cloned());
            let Some((original, substitute)) = original.zip(substitute) else { continue };
            if let Some(misfit) = misfit(&original, &substitute) {
                let [original, substitute] = [&entry.key, &entry.value].map(Item::describe);
                self.reader.error(&entry.value, format!("{substitute} cannot replace {original}: {misfit}"));
                continue;
            }
            pairs.push([original.id, substitute.id]);
            let (depth, name) = (self.inlining.brains.len(), entry.key.clone());
            self.inlining.replacements.push(Replacement {
                original: original.id,
                substitute,
                depth,
                name,
                is_met: false,
            });
        }
        pairs
    }

    /// Ends the last `count` replacements.
    #[inline(never)]
    pub(super) fn end_replacing(&mut self, count: usize, brain: &Item) {
        let outer = self.inlining.replacements.len() - count;
        // An outer `replace` may have taken away the part that runs it.
        for unmet in self.inlining.replacements.drain(outer..).filter(|it| !it.is_met && outer == 0) {
            let message =
                format!("this replaces nothing: {} never runs {}", brain.describe(), unmet.name.describe());
            self.findings.note(Warning::ReplacesNothing, &unmet.name, message);
        }
    }
}

/// Why the substitute would refuse arguments that the original takes.
fn misfit(original: &BrainDeclaration, substitute: &BrainDeclaration) -> Option<String> {
    let unaccepted = original.parameters.iter().find_map(|given| {
        let (name, own) =
            (quoted(&given.name), substitute.parameters.iter().find(|own| own.name == given.name));
        match own {
            None => Some(format!("it has no parameter {name}")),
            Some(own) if !own.kind.accepts(&given.kind) => {
                Some(format!("its {name} is {}, and not {}", own.kind, given.kind))
            }
            Some(_) => None,
        }
    });
    let is_given = |name: &str| original.parameters.iter().any(|it| it.name == name && it.default.is_none());
    let needed = substitute.parameters.iter().find(|own| own.default.is_none() && !is_given(&own.name));
    unaccepted.or_else(|| Some(format!("its parameter {} needs a default", quoted(&needed?.name))))
}
