//! `let`: names for values that are read as a node is entered. It is part of the gate, and comes first in it.

use std::sync::Arc;

use super::*;
use crate::check::expression::{ExprType, Term};
use crate::check::sections::{check_identifier, check_unreserved};
use crate::check::symbols::Local;
use crate::expr::LetName;
use crate::value::limits::MAX_LET_NAMES;

impl Checker {
    /// Adds the names to the locals. As in a `set`, none of the expressions sees another's name.
    pub(super) fn lets(&mut self, item: &Item) -> Vec<(Arc<LetName>, Formula)> {
        self.note_let_names(item);
        let mut entries =
            Vec::from_iter(self.reader.entries_up_to(item, MAX_LET_NAMES, "a `let` has more names"));
        entries.sort_by_key(|entry| entry.name());
        let (lets, locals): (Vec<_>, Vec<_>) = entries.into_iter().map(|entry| self.one_let(entry)).unzip();
        self.locals.0.extend(locals);
        lets
    }

    pub(in crate::check) fn note_let_names(&mut self, item: &Item) {
        let entries = item.as_mapping().unwrap_or_default().iter().take(MAX_LET_NAMES);
        self.symbols.let_names.extend(entries.map(|entry| entry.name().to_owned()));
    }

    fn one_let(&mut self, entry: &Entry) -> ((Arc<LetName>, Formula), (String, Local)) {
        check_identifier(&mut self.reader, &entry.key);
        check_unreserved(&mut self.reader, &entry.key);
        let hint = if entry.value.as_list().is_some() { ExprType::Vec3 } else { ExprType::Bool };
        let (text, Term { expr, kind, .. }) = self.expression(&entry.value, |typer| typer.term(&hint));
        let name = Arc::new(LetName {
            id: self.new_let(),
            name: entry.name().into(),
            kind: kind.held_as(),
            values: if let ExprType::Enum(values) = &kind { values.names.clone() } else { Vec::new() },
            is_direction: expr.is_direction(|key| {
                self.model.keys.get(key.index()).is_some_and(|key| key.declared.is_direction)
            }),
            variables: expr.variables(),
        });
        let local = Local::Parameter(Term::leaf(Expr::Let(name.clone()), kind));
        ((name, Formula { text, expr }), (entry.name().to_owned(), local))
    }
}

impl Digest<'_> {
    pub(super) fn one_let(&mut self, (name, value): &(Arc<LetName>, Formula)) -> &mut Self {
        self.put(("let", &*name.name)).expr_among(&value.expr, &name.values)
    }
}
