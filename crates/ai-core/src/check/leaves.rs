//! Nodes that have no children.

use std::sync::Arc;

use super::checker::{Checker, null};
use super::expression::Term;
use super::types::Parameter;
use crate::document::{Fields, Item, quoted};
use crate::model::{Assignment, Formula, NodeKind};

/// What one parameter is given.
pub(super) struct Argument<'a> {
    pub text: Arc<str>,
    pub term: Term,
    /// `None` for a default.
    pub item: Option<&'a Item>,
}

impl Checker {
    pub(super) fn leaf(&mut self, kind: &str, body: &Item, fields: Fields) -> Option<NodeKind> {
        Some(match kind {
            "do" => {
                let track = self.flag(fields, "track");
                let (action, parameters) = self.actions.find(&mut self.reader, body, "action")?.clone();
                let given = self.arguments(&parameters, body, fields);
                let numbered = &self.model.actions[action.index()].parameters;
                let mut arguments = vec![null(); numbered.len()];
                for (parameter, Argument { text, term, .. }) in parameters.iter().zip(given) {
                    if let Some(number) = numbered.iter().position(|(name, _)| *name == parameter.name) {
                        arguments[number] = Formula { text, expr: term.expr };
                    }
                }
                NodeKind::Do { action, arguments, track }
            }
            "wait" => NodeKind::Wait(self.seconds(body)),
            "until" => NodeKind::Until(self.condition(body)),
            "check" => NodeKind::Check(self.condition(body)),
            "set" => NodeKind::Set(self.assignments(body)),
            "clear" => {
                let (key, _) = self.symbols.writable(&mut self.reader, body)?;
                NodeKind::Set(vec![Assignment { key, value: null() }])
            }
            "log" => NodeKind::Log(self.label(body)),
            _ => NodeKind::Finish {
                success: self.reader.choice(body, "result", &[("success", true), ("failure", false)])?,
            },
        })
    }

    /// A node's `with`, in the order of the parameters of the action or brain that `callee` names.
    pub(super) fn arguments<'a>(
        &mut self,
        parameters: &[Parameter],
        callee: &Item,
        fields: Fields<'a>,
    ) -> Vec<Argument<'a>> {
        let names = || parameters.iter().map(|parameter| parameter.name.as_str());
        let given = fields.get("with").map_or(&[][..], |item| self.reader.entries(item));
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
                self.reader.error(
                    callee,
                    format!("{} needs the argument {name} ({kind}) under `with`", callee.describe()),
                );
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
