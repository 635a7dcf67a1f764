//! A domain's `at`s, and the expressions in its facts and effects.
//!
//! They are numbered once, with the domain's rules, and typed at each `run` site, since they may read its parameters.

use std::collections::HashMap;
use std::sync::Arc;

use super::checker::Checker;
use super::expression::{ExprType, Term, Token, Typer, tokenize};
use super::facts;
use super::symbols::{Locals, Symbols};
use crate::document::{Item, Reader, quoted};
use crate::expr::Expr;
use crate::model::{ActionRule, AmountFormula, Domain, DomainInputs, Fact, Formula, Model, Subject};
use crate::value::{DomainId, KeyId, ValueType};

/// What is done with an amount.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum AmountUse {
    Compared,
    AssignedOrAdded,
    Subtracted,
}

/// An expression that stands for a literal.
pub(super) struct WrittenAmount {
    pub item: Item,
    pub key: KeyId,
    pub key_type: ExprType,
    pub used: AmountUse,
}

/// Each as often as it is written, with its number.
#[derive(Default)]
pub(super) struct WrittenInputs {
    places: Vec<(u32, Item)>,
    amounts: Vec<(u32, WrittenAmount)>,
    place_numbers: HashMap<Arc<str>, u32>,
    /// By key, operator and expression.
    amount_numbers: HashMap<(KeyId, String, String), u32>,
    first_amount: u32,
    /// The `for_each` variable of the action that is being read.
    variable: Option<String>,
}

impl WrittenInputs {
    pub(super) fn enter_action(&mut self, action: &Item) {
        let for_each = action.get("for_each").and_then(Item::as_text);
        self.variable = for_each.and_then(|text| text.split_whitespace().next()).map(str::to_owned);
    }

    pub(super) fn add_amount(
        &mut self,
        reader: &mut Reader,
        operator: &str,
        amount: WrittenAmount,
    ) -> Option<u32> {
        self.refuse_candidate(reader, &amount.item, "a fact or an effect")?;
        let identity = (amount.key, operator.to_owned(), amount.item.as_text()?.to_owned());
        let next = self.first_amount + self.amount_numbers.len() as u32;
        let number = *self.amount_numbers.entry(identity).or_insert(next);
        self.amounts.push((number, amount));
        Some(number)
    }

    /// `text` is the same however a literal's numbers are written.
    pub(super) fn add_place(&mut self, reader: &mut Reader, item: &Item, text: Arc<str>) -> Option<u32> {
        self.refuse_candidate(reader, item, "`at`")?;
        let next = self.place_numbers.len() as u32;
        let number = *self.place_numbers.entry(text).or_insert(next);
        self.places.push((number, item.clone()));
        Some(number)
    }

    fn refuse_candidate(&self, reader: &mut Reader, item: &Item, what: &str) -> Option<()> {
        let Some((name, text)) = self.variable.as_deref().zip(item.as_text()) else { return Some(()) };
        let lexemes = tokenize(text).unwrap_or_default();
        let token = |index: usize| lexemes.get(index).map(|lexeme| lexeme.token);
        let read = (0..lexemes.len()).find(|&index| {
            token(index) == Some(Token::Word(name))
                && token(index.wrapping_sub(1)) != Some(Token::Symbol("."))
                && token(index + 1) != Some(Token::Symbol("("))
        });
        let Some(read) = read else { return Some(()) };
        let message = format!(
            "{what} cannot read the candidate {}, which is chosen only as the action starts; choose it in an \
             option that runs this domain, and pass it as a parameter",
            quoted(name)
        );
        reader.refuse(&item.part(lexemes[read].span.clone()), message)
    }
}

impl WrittenAmount {
    fn formula(&self, text: Arc<str>, term: Term) -> AmountFormula {
        let kind = match (&self.key_type, &term.kind) {
            (ExprType::Int, ExprType::Float) if self.used == AmountUse::Compared => ValueType::Float,
            (ExprType::Int, _) => ValueType::Int,
            (ExprType::Bool, _) => ValueType::Bool,
            (ExprType::Enum(_), _) => ValueType::Enum,
            _ => ValueType::Float,
        };
        let expr =
            if self.used == AmountUse::Subtracted { Expr::Negate(Box::new(term.expr)) } else { term.expr };
        AmountFormula { formula: Formula { text, expr }, key: self.key, kind }
    }
}

/// For each thing that a domain's actions change, the first that does, and what it says.
struct Changers<'a>(HashMap<Subject, (&'a str, &'a str)>);

impl<'a> Changers<'a> {
    fn of(actions: &'a [ActionRule], own_position: Option<KeyId>) -> Self {
        let mut changers = HashMap::new();
        for action in actions {
            let effects = action.gives.iter().map(|effect| match effect.subject {
                Subject::IsSet(key) => (Subject::Key(key), &*effect.text),
                subject => (subject, &*effect.text),
            });
            let moves = action.place.and(own_position).map(|key| (Subject::Key(key), "at"));
            for (subject, text) in effects.chain(moves) {
                changers.entry(subject).or_insert((&*action.name, text));
            }
        }
        Self(changers)
    }

    fn find(&self, expr: &Expr) -> Option<(&'a str, &'a str)> {
        let own = match *expr {
            Expr::Key(key) => self.0.get(&Subject::Key(key)),
            Expr::Belief(belief, _) => self.0.get(&Subject::Belief(belief)),
            _ => None,
        };
        own.copied().or_else(|| expr.operands().iter().find_map(|operand| self.find(operand)))
    }

    fn refuse_if_changed(&self, reader: &mut Reader, item: &Item, Formula { text, expr }: &Formula) {
        if let Some((action, effect)) = self.find(expr) {
            let (text, action, effect) = (quoted(text), quoted(action), quoted(effect));
            let message = format!(
                "{text} is read once, as the search begins, so no action may change it; but {action} does, by {effect}"
            );
            reader.error(item, message);
        }
    }
}

impl Checker {
    /// A domain's inputs, under the arguments of the site that is being read.
    pub(super) fn domain_inputs(&mut self, rules: DomainId) -> DomainInputs {
        let (written, mut inputs) = (self.written_inputs[rules.index()].clone(), DomainInputs::default());
        for (number, item) in &written.places {
            let place = self.formula(item, &ExprType::Vec3);
            inputs.places.extend((*number as usize == inputs.places.len()).then_some(place));
        }
        let amounts = written.amounts.iter().map(|(_, amount)| {
            let (text, term) = self.expression(&amount.item, |typer| typer.term_of(&amount.key_type));
            amount.formula(text, term)
        });
        let (amounts, actions) = (amounts.collect(), &self.model.domains[rules.index()].actions);
        written.keep_amounts(amounts, &mut self.reader, actions, self.symbols.own_position, &mut inputs);
        inputs
    }
}

impl WrittenInputs {
    /// `typed` has one for each that is written.
    fn keep_amounts(
        &self,
        typed: Vec<AmountFormula>,
        reader: &mut Reader,
        actions: &[ActionRule],
        own_position: Option<KeyId>,
        inputs: &mut DomainInputs,
    ) {
        if typed.is_empty() {
            return;
        }
        let changers = Changers::of(actions, own_position);
        for ((number, written), amount) in self.amounts.iter().zip(typed) {
            changers.refuse_if_changed(reader, &written.item, &amount.formula);
            inputs.amounts.extend((*number as usize == inputs.amounts.len()).then_some(amount));
        }
    }
}

/// Facts over a finished model's keys and beliefs, as a goal of `domain` would want them, and that domain's inputs
/// with theirs added. Every fault is noted in `reader`.
pub(crate) fn wanted(
    model: &Model,
    domain: &Domain,
    reader: &mut Reader,
    items: &[Item],
) -> Option<(Vec<Fact>, DomainInputs)> {
    let (symbols, locals, mut inputs) = (Symbols::of(model), Locals::default(), (*domain.inputs).clone());
    let mut written = WrittenInputs { first_amount: inputs.amounts.len() as u32, ..WrittenInputs::default() };
    let facts: Vec<_> = items.iter().map(|item| facts::facts(reader, &symbols, &mut written, item)).collect();
    let amounts = written.amounts.iter().map(|(_, amount)| {
        let mut typer = Typer { reader, model, symbols: &symbols, locals: &locals, item: &amount.item };
        let term = typer.term_of(&amount.key_type);
        amount.formula(typer.text(), term)
    });
    let (amounts, actions) = (amounts.collect(), &model.domains[domain.rules.index()].actions);
    written.keep_amounts(amounts, reader, actions, model.own_position, &mut inputs);
    Some((facts.into_iter().collect::<Option<Vec<_>>>()?.concat(), inputs))
}
