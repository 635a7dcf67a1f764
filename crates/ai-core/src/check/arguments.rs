//! The `with` of a `do` or a `run`.

use std::sync::Arc;

use super::checker::Checker;
use super::expression::Term;
use super::types::Parameter;
use crate::document::{Fields, Item, quoted};

/// What one parameter is given.
pub(super) struct Argument<'a> {
    pub text: Arc<str>,
    pub term: Term,
    /// `None` for a default.
    pub item: Option<&'a Item>,
}

impl Checker {
    /// A node's `with`, in the order of the parameters of the action or brain that `callee` names.
    pub(super) fn arguments<'a>(
        &mut self,
        parameters: &[Parameter],
        callee: &Item,
        fields: Fields<'a>,
    ) -> Vec<Argument<'a>> {
        let names = || parameters.iter().map(|parameter| parameter.name.as_str());
        let given = fields.get("with").map_or(&[][..], |item| self.reader.entries(item));
        given.iter().for_each(|entry| self.reader.note_use(&entry.key, None, "parameter", callee.as_text()));
        let mut is_misspelt = fields.is_faulty();
        for entry in given.iter().filter(|entry| !names().any(|name| name == entry.name())) {
            self.reader.unknown(&entry.key, "parameter", names());
            is_misspelt = true;
        }
        let argument = |parameter: &Parameter| {
            if let Some(entry) = given.iter().find(|entry| entry.name() == parameter.name) {
                let (text, term) = self.expression(&entry.value, |typer| typer.term_of(&parameter.kind));
                return Argument { text, term, item: Some(&entry.value) };
            }
            if parameter.default.is_none() && !is_misspelt {
                let (name, kind) = (quoted(&parameter.name), &parameter.kind);
                let message =
                    format!("{} needs the argument {name} ({kind}) under `with`", callee.describe());
                self.reader.error(callee, message);
            }
            self.expand(parameter.name.len() + DEFAULT_BYTES, callee);
            let text = parameter.default.as_ref().map(|default| default.text.clone()).unwrap_or_default();
            Argument { text, term: parameter.fallback(), item: None }
        };
        parameters.iter().map(argument).collect()
    }
}

/// Roughly what it would take to write a default argument out.
const DEFAULT_BYTES: usize = 16;
