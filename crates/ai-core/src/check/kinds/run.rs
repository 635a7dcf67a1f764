//! `run`: another brain, which is read again here with these arguments.

use std::sync::Arc;

use super::*;
use crate::check::symbols::{Local, Locals};
use crate::document::quoted;
use crate::value::BrainId;

pub(super) const SYNTAX: KindSyntax = KindSyntax { keyword: "run", fields: &["with", "replace"], read };

fn read(checker: &mut Checker, body: &Item, fields: Fields) -> Option<KindData> {
    let named = find(&checker.brains, &mut checker.reader, body, "brain")?.clone();
    let brain = checker.substitute_for(named.clone());
    let (locals, arguments) = bind(checker, &brain, body, fields);
    refuse_cycle(checker, &brain, body)?;
    let replacements = checker.begin_replacing(fields);
    checker.inline(&brain, locals, body);
    checker.end_replacing(replacements.len(), body);
    let in_place_of = Some(named.id).filter(|named| *named != brain.id);
    Some(KindData::Run(Run { brain: brain.id, arguments, in_place_of, replacements }))
}

/// What each parameter stands for, and each one's name with its argument's text.
#[inline(never)]
fn bind(
    checker: &mut Checker,
    brain: &BrainDeclaration,
    name: &Item,
    fields: Fields,
) -> (Locals, Vec<(String, Arc<str>)>) {
    let arguments = checker.arguments(&brain.parameters, name, fields);
    let (mut locals, mut texts) = (Locals::default(), Vec::new());
    for (parameter, Argument { mut term, item, text }) in brain.parameters.iter().zip(arguments) {
        if let Some(item) = item.filter(|_| !parameter.kind.accepts(&term.kind)) {
            let message =
                format!("type mismatch: {} is an int, but this is a float", quoted(&parameter.name));
            checker.reader.error(item, message);
        }
        term.kind = parameter.kind.clone();
        locals.0.push((parameter.name.clone(), Local::Parameter(term)));
        texts.push((parameter.name.clone(), text));
    }
    (locals, texts)
}

#[inline(never)]
fn refuse_cycle(checker: &mut Checker, brain: &BrainDeclaration, name: &Item) -> Option<()> {
    let open = &checker.inlining.brains;
    let first = open.iter().position(|open| open.id == brain.id);
    if let Some(first) = first.filter(|_| !brain.cannot_inline.get()) {
        open[first..].iter().for_each(|member| member.cannot_inline.set(true));
        let names: Vec<&str> = open[first..].iter().map(|member| member.entry.name()).collect();
        checker.reader.error(name, format!("a cycle of `run`s: {} -> {}", names.join(" -> "), names[0]));
    }
    (!brain.cannot_inline.get()).then_some(())
}

impl KindRules for Run {
    fn structure(&self) -> Structure {
        Structure::Over(Visit::First)
    }

    fn readiness(&self) -> Readiness<'_> {
        Readiness::WithAllChildren
    }

    fn footprint<'a>(&'a self, out: &mut Footprint<'a>) {
        (out.runs, out.conduct) = (Some(self.brain), Conduct::FailsByChildren);
    }

    fn digest(&self, digest: &mut Digest, _: usize) {
        digest.put(&digest.model.brains[self.brain.index()].name);
    }

    fn summary<'a>(&'a self, model: &'a Model) -> Summary<'a> {
        Summary::Name(&model.brains[self.brain.index()].name)
    }

    fn describe(&self, out: &mut Description) {
        out.properties.list("with", self.arguments.iter().map(|(name, text)| format!("{name}: {text}")));
        let name = |brain: BrainId| &out.model.brains[brain.index()].name;
        out.properties.add_any("in place of", self.in_place_of.map(name));
        let pairs = self
            .replacements
            .iter()
            .map(|[original, substitute]| format!("{}: {}", name(*original), name(*substitute)));
        out.properties.list("replace", pairs);
    }
}
