//! The state of one check, and the readers of expressions that every section uses.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use super::brains::{BrainDeclaration, Inlining};
use super::domain_inputs::WrittenInputs;
use super::expression::{ExprType, Term, Typer, is_identifier};
use super::symbols::{Locals, Symbol, Symbols, Table};
use super::table::{NodeTable, NodeText};
use super::types::Parameter;
use super::warnings::{Findings, Reachability};
use crate::document::{Data, Entry, Fields, Item, Reader, nearest_spelling};
use crate::expr::Expr;
use crate::model::{Assignment, Cooldown, Formula, Model, Seconds, TeamSet};
use crate::value::limits::MAX_EXPANDED_BYTES;
use crate::value::{ActionId, BeliefId, Micros, micros};

/// What one term of an expression counts for against [`MAX_EXPANDED_BYTES`].
const BYTES_PER_TERM: usize = 8;

#[derive(Default)]
pub(super) struct Checker {
    pub reader: Reader,
    pub model: Model,
    pub symbols: Symbols,
    pub actions: Table<(ActionId, Rc<[Parameter]>)>,
    pub cooldowns: Table<Cooldown>,
    pub brains: Table<Rc<BrainDeclaration>>,
    /// Each team's bit.
    pub teams: Table<TeamSet>,
    /// For the values of each enum as written, the names by number of the first that has them.
    pub enums: HashMap<Vec<String>, Vec<String>>,
    /// The parameters and variables of the brain that is being read.
    pub locals: Locals,
    pub inlining: Inlining,
    /// The nodes of the root brain that is being read.
    pub table: NodeTable,
    /// By brain and node.
    pub texts: Vec<Vec<NodeText>>,
    pub findings: Findings,
    pub reach: Reachability,
    /// By domain.
    pub written_inputs: Vec<Rc<WrittenInputs>>,
    /// The fields that a node may have wherever it stands.
    pub node_fields: Vec<&'static str>,
    expanded_bytes: usize,
}

impl Checker {
    /// Counts something that is written out in the model. False once there has been too much.
    pub(super) fn expand(&mut self, bytes: usize, at: &Item) -> bool {
        let had_room = self.has_room();
        self.expanded_bytes = self.expanded_bytes.saturating_add(bytes);
        if had_room && !self.has_room() {
            let limit = MAX_EXPANDED_BYTES >> 20;
            let what = "with every `run`, belief, parameter and `exclusive` group written out";
            self.reader.error(at, format!("{what}, the library is larger than the limit of {limit} MiB"));
        }
        self.has_room()
    }

    /// Counts a belief that is named outside an expression.
    pub(super) fn expand_belief(&mut self, belief: BeliefId, at: &Item) -> bool {
        let terms = match self.symbols.get(&self.model.beliefs[belief.index()].name) {
            Some(Symbol::Belief(_, term)) => term.size,
            _ => 0,
        };
        self.expand(terms * BYTES_PER_TERM, at)
    }

    fn has_room(&self) -> bool {
        self.expanded_bytes <= MAX_EXPANDED_BYTES
    }

    /// Checks an expression with `read`, and counts its size.
    pub(super) fn expression(
        &mut self,
        item: &Item,
        read: impl FnOnce(&mut Typer) -> Term,
    ) -> (Arc<str>, Term) {
        if !self.has_room() {
            return (Arc::default(), Term::faulty());
        }
        let mut typer = Typer {
            reader: &mut self.reader,
            model: &self.model,
            symbols: &self.symbols,
            locals: &self.locals,
            item,
        };
        let term = read(&mut typer);
        let text = typer.text();
        self.expand(term.size * BYTES_PER_TERM, item);
        (text, term)
    }

    pub(super) fn formula(&mut self, item: &Item, wanted: &ExprType) -> Formula {
        let (text, term) = self.expression(item, |typer| typer.term_of(wanted));
        Formula { text, expr: term.expr }
    }

    pub(super) fn condition(&mut self, item: &Item) -> Formula {
        self.formula(item, &ExprType::Bool)
    }

    pub(super) fn quantity(&mut self, item: &Item) -> Formula {
        self.formula(item, &ExprType::Float)
    }

    /// A field that holds a number or an expression, and defaults to 1.
    pub(super) fn quantity_or_one(&mut self, fields: Fields, name: &str) -> Formula {
        let one = || Formula { text: "1".into(), expr: Expr::Constant(1.0) };
        fields.get(name).map_or_else(one, |item| self.quantity(item))
    }

    pub(super) fn seconds(&mut self, item: &Item) -> Seconds {
        match item.as_list() {
            None => Seconds::Exactly(self.quantity(item)),
            Some([low, high]) => {
                if low.as_number().zip(high.as_number()).is_some_and(|(low, high)| low > high) {
                    self.reader.error(item, "a random time is `[low, high]`, and this low is above its high");
                }
                Seconds::Between(Box::new([self.quantity(low), self.quantity(high)]))
            }
            Some(_) => {
                if !self.reader.has_decimal_commas(item, 2) {
                    self.reader.error(item, "a random time is a list of two, `[low, high]`");
                }
                Seconds::Exactly(null())
            }
        }
    }

    /// A time, or the word `forever` unless a name of the asset's hides that.
    pub(super) fn seconds_or_forever(&mut self, item: &Item) -> Seconds {
        if self.is_forever(item) { Seconds::forever() } else { self.seconds(item) }
    }

    /// Whether the item is that word, or a misspelling of it, which is an error; and is no name of the asset's.
    pub(super) fn is_forever(&mut self, item: &Item) -> bool {
        let is_undeclared = |word: &&str| {
            is_identifier(word) && self.symbols.get(word).is_none() && self.locals.get(word).is_none()
        };
        let Some(word) = item.as_text().filter(is_undeclared) else { return false };
        let is_meant = nearest_spelling(word, ["forever"]).is_some();
        if is_meant && word != "forever" {
            self.reader.unknown(item, "word", ["forever"]);
        }
        is_meant
    }

    /// `{KEY: EXPRESSION}`, in which `null` clears.
    pub(super) fn assignments(&mut self, item: &Item) -> Vec<Assignment> {
        let mut assignments = Vec::new();
        for entry in self.reader.entries(item) {
            let target = self.symbols.writable(&mut self.reader, &entry.key);
            let kind = target.as_ref().map_or(&ExprType::Faulty, |(_, kind)| kind);
            let value = if entry.value.is_null() { null() } else { self.formula(&entry.value, kind) };
            assignments.extend(target.map(|(key, _)| Assignment { key, value }));
        }
        assignments
    }

    /// A field that is false unless it is given.
    pub(super) fn flag(&mut self, fields: Fields, name: &str) -> bool {
        fields.get(name).and_then(|item| self.reader.boolean(item)).unwrap_or(false)
    }

    /// A field that holds a plain number, zero or more.
    pub(super) fn amount(&mut self, fields: Fields, name: &str, default: f64) -> f64 {
        fields.get(name).and_then(|item| self.reader.non_negative(item)).unwrap_or(default)
    }

    pub(super) fn retry_after(&mut self, fields: Fields) -> Micros {
        micros(self.amount(fields, "retry_after", 0.5))
    }

    /// The entries of a field that must have at least one.
    pub(super) fn named_children<'a>(&mut self, fields: Fields<'a>, name: &str) -> &'a [Entry] {
        let Some(item) = self.reader.required(fields, name) else { return &[] };
        if item.is_null() || item.as_mapping().is_some_and(<[Entry]>::is_empty) {
            self.reader.error(item, format!("`{name}` is empty; it needs at least one"));
        }
        self.reader.entries(item)
    }

    /// Free text, for which a number or a `bool` will do.
    pub(super) fn label(&mut self, item: &Item) -> Arc<str> {
        match item.data() {
            Data::Text(text) => text.clone(),
            Data::Bool(_) | Data::Integer(_) | Data::Float(_) => item.to_json().into(),
            _ => self.reader.text(item).unwrap_or_default().into(),
        }
    }
}

pub(super) fn null() -> Formula {
    Formula { text: "null".into(), expr: Expr::Constant(f64::NAN) }
}
