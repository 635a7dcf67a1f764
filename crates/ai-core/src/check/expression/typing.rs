//! Looks up an expression's names.

use std::ops::Range;
use std::sync::Arc;

use super::calls::HIDEABLE;
use super::syntax::{Form, Syntax, parse};
use super::term::{ExprType, Term, too_deep, too_long};
use super::tokens::RESERVED_WORDS;
use crate::check::symbols::{Local, Locals, Symbol, Symbols};
use crate::document::{Data, Item, Reader, quoted};
use crate::expr::{Expr, Field};
use crate::model::Model;
use crate::value::limits::{MAX_EXPRESSION_DEPTH, MAX_EXPRESSION_TERMS};
use crate::value::{Candidate, ValueType};

/// Checks the expression in one item.
pub(crate) struct Typer<'a> {
    pub reader: &'a mut Reader,
    pub model: &'a Model,
    pub symbols: &'a Symbols,
    pub locals: &'a Locals,
    pub item: &'a Item,
}

impl Typer<'_> {
    /// The expression, of whatever type. `hint` says which enum a bare value belongs to.
    pub(crate) fn term(&mut self, hint: &ExprType) -> Term {
        let item = self.item;
        let literal = match item.data() {
            Data::Text(text) => return self.written(text, hint),
            Data::Bool(value) => Some(Term::constant((*value).into(), ExprType::Bool)),
            Data::Integer(_) | Data::Float(_) => self.reader.number(item).map(|number| {
                Term::number(number + 0.0, number.fract() == 0.0 && number.abs() <= f64::from(i32::MAX))
            }),
            Data::List(_) if matches!(hint, ExprType::Vec3 | ExprType::Faulty) => {
                self.reader.vec3(item).map(|point| Term::constant(point.into(), ExprType::Vec3))
            }
            _ => {
                self.reader.expected(item, "an expression");
                None
            }
        };
        literal.unwrap_or_else(Term::faulty)
    }

    /// The expression, which must agree with `wanted`.
    pub(crate) fn term_of(&mut self, wanted: &ExprType) -> Term {
        let term = self.term(wanted);
        if term.kind.agrees_with(wanted) {
            return term.numbered_as(wanted);
        }
        self.reader.error(self.item, mismatch(&self.text(), &term.kind, wanted));
        Term::faulty()
    }

    /// A literal's text is the same however its number was written.
    pub(crate) fn text(&self) -> Arc<str> {
        let number = |item: &Item| (item.as_number().unwrap_or_default() + 0.0).to_string();
        match self.item.data() {
            Data::Text(text) if text.trim().len() == text.len() => text.clone(),
            Data::Text(text) => text.trim().into(),
            Data::Integer(_) | Data::Float(_) => number(self.item).into(),
            Data::List(items) => {
                format!("[{}]", items.iter().map(number).collect::<Vec<_>>().join(", ")).into()
            }
            Data::Bool(value) => value.to_string().into(),
            Data::Null | Data::Mapping(_) => "null".into(),
        }
    }

    fn written(&mut self, text: &str, hint: &ExprType) -> Term {
        self.parsed(text, |typer, syntax| typer.resolve(syntax, hint))
    }

    /// What `check` makes of the text, within the limits.
    pub(super) fn parsed(&mut self, text: &str, check: impl FnOnce(&mut Self, &Syntax) -> Term) -> Term {
        let term = match parse(text) {
            Ok(syntax) => check(self, &syntax),
            Err(fault) => return self.fault(fault.span, fault.message),
        };
        let excess = match term {
            Term { depth, .. } if depth > MAX_EXPRESSION_DEPTH => too_deep(),
            Term { size, .. } if size > MAX_EXPRESSION_TERMS => too_long(),
            _ => return term,
        };
        self.reader.error(self.item, excess + ", counting the beliefs and parameters in it");
        Term::faulty()
    }

    pub(super) fn resolve(&mut self, syntax: &Syntax, hint: &ExprType) -> Term {
        match (syntax.form, syntax.operands.as_slice()) {
            (Form::Name(name), _) => self.name(name, syntax, hint),
            (Form::Member, [variable, field]) => self.member(variable, field),
            (Form::Call(name), _) if self.is_question(name) => self.question(name, syntax),
            (Form::Call(name), _) if HIDEABLE.contains(&name) && self.is_hidden(name, syntax) => {
                Term::faulty()
            }
            (Form::Call("holder"), _) => self.holder(syntax),
            (Form::Call("if"), _) => self.choice(syntax, hint),
            (Form::Call("since"), _) => self.since(syntax),
            (Form::Call("doing"), _) => self.doing(syntax),
            (Form::Call("toward"), _) => self.toward(syntax),
            (Form::Call("angle"), _) => self.angle(syntax),
            (Form::Call("count"), [list]) => self.count(list),
            _ => {
                let operands = self.operands(syntax);
                self.operation(syntax, operands)
            }
        }
    }

    /// In a comparison, the side that is checked first says which enum a bare value on the other belongs to.
    fn operands(&mut self, syntax: &Syntax) -> Vec<Term> {
        let is_comparison = matches!(syntax.form, Form::Compare(_));
        let is_reversed = is_comparison
            && self.is_undeclared(&syntax.operands[0])
            && !self.is_undeclared(&syntax.operands[1]);
        let mut terms: Vec<Term> = Vec::with_capacity(syntax.operands.len());
        for index in 0..syntax.operands.len() {
            // An order is mostly of numbers, so a fault on one side hides none on the other.
            let says_which = |first: &&Term| match syntax.form {
                Form::Compare(comparison) => !comparison.needs_order() || first.kind != ExprType::Faulty,
                _ => false,
            };
            let hint = terms.first().filter(says_which).map_or(&ExprType::Bool, |first| &first.kind);
            let term = self.resolve(&syntax.operands[index ^ usize::from(is_reversed)], hint);
            terms.push(term);
        }
        if is_reversed {
            terms.reverse();
        }
        terms
    }

    pub(super) fn is_undeclared(&self, syntax: &Syntax) -> bool {
        match (syntax.form, syntax.operands.as_slice()) {
            (Form::Name(name), _) => self.locals.get(name).is_none() && self.symbols.get(name).is_none(),
            (Form::Call("if"), [_, first, second]) => self.is_undeclared(first) && self.is_undeclared(second),
            _ => false,
        }
    }

    fn name(&mut self, name: &str, syntax: &Syntax, hint: &ExprType) -> Term {
        let span = syntax.span.clone();
        let declared = match (self.locals.get(name), self.symbols.get(name)) {
            (Some(Local::Parameter(term)), _) | (None, Some(Symbol::Belief(_, term))) => Some(term.clone()),
            (Some(&Local::Variable { variable, list, .. }), _) => {
                Some(Term::leaf(Expr::Item { variable, list, field: Field::Entity }, ExprType::Entity))
            }
            (Some(Local::Point(_)), _) => {
                return self.fault(span, format!("`{name}` is a point, which has only `{name}.position`"));
            }
            (None, Some(Symbol::Key(key, kind))) => Some(Term::leaf(Expr::Key(*key), kind.clone())),
            (None, Some(Symbol::Faulty)) => Some(Term::faulty()),
            (None, Some(Symbol::List(..) | Symbol::Question(..)) | None) => None,
        };
        let value = hint.enum_value(name);
        let what = match self.locals.get(name) {
            _ if value.is_some() && declared.as_ref().is_none_or(|term| term.kind != *hint) => "enum value",
            Some(Local::Parameter(_)) => "parameter",
            Some(Local::Variable { .. } | Local::Point(_)) => "variable",
            None => "key",
        };
        if !RESERVED_WORDS.contains(&name) {
            self.note_use(syntax, what, None);
        }
        match (declared, value, name) {
            (Some(term), Some(_), _) if term.kind == *hint => term,
            (_, Some(index), _) => Term::leaf(Expr::Constant(index as f64), hint.clone()),
            (Some(term), None, _) => term,
            (_, _, "true" | "false") => Term::constant((name == "true").into(), ExprType::Bool),
            (_, _, "null") => self.fault(span, "`null` is no value; test with `is set` or `is not set`"),
            (_, _, "self") => match self.symbols.read_own_position() {
                Some(key) => Term::leaf(Expr::Key(key), ExprType::Vec3),
                None => self.fault(span, "`self` is not kept, since nothing in this library reads it"),
            },
            _ if self.is_question(name) => {
                self.fault(span, format!("`{name}` is a question; give it its arguments: `{name}(...)`"))
            }
            _ if self.symbols.get(name).is_some() => {
                self.fault(span, format!("`{name}` is a list; read it with `count({name})` or `for_each`"))
            }
            _ if self.symbols.let_names.contains(name) => {
                let scope = "its node's other decorators and what is inside that node";
                self.fault(span, format!("`{name}` is given by a `let`, and can be read only by {scope}"))
            }
            (_, _, "forever") => self.fault(
                span,
                "`forever` stands only after `wait`, `cooldown`, `resume`, `repeat` or `retry`, and alone",
            ),
            _ if self.symbols.slots.contains_key(name) => self
                .fault(span, format!("`{name}` is a slot; ask who holds it with `holder(ENTITY, {name})`")),
            // It may be a value of an enum whose own error has been reported.
            _ if *hint == ExprType::Faulty => Term::faulty(),
            _ => {
                let values = hint.enum_values().iter().map(String::as_str);
                let is_value = matches!(hint, ExprType::Enum(_));
                let names = self.locals.names().chain(self.symbols.names()).chain(["self", "true", "false"]);
                let what = if is_value { "enum value" } else { "key or belief" };
                self.reader.unknown(&self.word(syntax), what, values.chain(names.filter(|_| !is_value)));
                Term::faulty()
            }
        }
    }

    fn member(&mut self, owner: &Syntax, member: &Syntax) -> Term {
        let (Form::Name(owner_name), Form::Name(name)) = (owner.form, member.form) else {
            return Term::faulty();
        };
        if owner_name == "self" {
            return match name {
                "entity" => Term::leaf(Expr::OwnEntity, ExprType::Entity),
                _ => self
                    .fault(member.span.clone(), "`self` is the agent's position, and has only `self.entity`"),
            };
        }
        self.note_use(owner, "variable", None);
        self.note_use(member, "field", Some(owner_name));
        let (variable, list, fields) = match self.locals.get(owner_name) {
            Some(Local::Variable { variable, list, fields }) => (*variable, *list, fields),
            Some(Local::Point(position)) if name == "position" => return position.clone(),
            Some(Local::Point(_)) => return self.fault(member.span.clone(), "a point has only a `position`"),
            Some(Local::Parameter(Term { kind: ExprType::Faulty, .. })) => return Term::faulty(),
            local if local.is_some() || self.symbols.get(owner_name).is_some() => {
                let message = format!(
                    "`{owner_name}` is not a `for_each` variable, so it has no position and no fields"
                );
                return self.fault(owner.span.clone(), message);
            }
            _ => {
                self.reader.unknown(&self.word(owner), "`for_each` variable", self.locals.variables());
                return Term::faulty();
            }
        };
        let (field, kind) = match fields.iter().position(|(field, _)| field == name) {
            Some(index) => match fields[index].1 {
                ValueType::Bool if index < Candidate::MAX_FIELDS => {
                    (Field::Flag(index as u8), ExprType::Bool)
                }
                ValueType::Float if index < Candidate::MAX_FIELDS => {
                    (Field::Number(index as u8), ExprType::Float)
                }
                _ => {
                    let declared = &self.model.keys[list.index()].declared;
                    (declared.field(index), ExprType::of(&declared.field_types[index]))
                }
            },
            None if name == "position" => (Field::Position, ExprType::Vec3),
            None => {
                let names = fields.iter().map(|(field, _)| field.as_str()).chain(["position"]);
                self.reader.unknown(&self.word(member), "field", names);
                return Term::faulty();
            }
        };
        Term::leaf(Expr::Item { variable, list, field }, kind)
    }

    fn count(&mut self, list: &Syntax) -> Term {
        let Form::Name(_) = list.form else {
            return self.fault(list.span.clone(), "`count` takes the name of a list key");
        };
        let key = self.symbols.list(self.reader, &self.word(list));
        key.map_or_else(Term::faulty, |(key, _)| Term::leaf(Expr::Count(key), ExprType::Int))
    }

    fn note_use(&mut self, name: &Syntax, what: &'static str, owner: Option<&str>) {
        self.reader.note_use(self.item, Some(self.bare(name)), what, owner);
    }

    /// A name as an item of its own.
    pub(super) fn word(&self, name: &Syntax) -> Item {
        self.item.part(self.bare(name))
    }

    /// Where a name is, less any parentheses around it.
    fn bare(&self, syntax: &Syntax) -> Range<usize> {
        let written = self.slice(syntax);
        let name =
            written.trim_matches(|character: char| "()".contains(character) || character.is_whitespace());
        let start = syntax.span.start + written.find(name).unwrap_or(0);
        start..start + name.len()
    }

    pub(super) fn slice(&self, syntax: &Syntax) -> &str {
        self.item.as_text().and_then(|text| text.get(syntax.span.clone())).unwrap_or_default()
    }

    pub(super) fn fault(&mut self, span: Range<usize>, message: impl AsRef<str>) -> Term {
        self.reader.error(&self.item.part(span), message);
        Term::faulty()
    }
}

pub(super) fn mismatch(text: &str, found: &ExprType, wanted: &ExprType) -> String {
    let advice = match (wanted, found) {
        (ExprType::Bool, ExprType::Entity | ExprType::Vec3) => "; test it with `is set`",
        (ExprType::Bool, _) => "; compare it with something",
        (ExprType::Entity, ExprType::Vec3) if text == "self" => "; the agent's entity is `self.entity`",
        _ => "",
    };
    let wanted = if wanted.is_number() { "a number".to_owned() } else { wanted.to_string() };
    format!("type mismatch: expected {wanted}, but {} is {found}{advice}", quoted(text))
}
