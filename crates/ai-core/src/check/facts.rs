//! The facts of `want` and `needs`, and the effects of `gives`.

use std::sync::Arc;

use super::domain_inputs::{AmountUse, WrittenAmount, WrittenInputs};
use super::expression::{ExprType, Fault, Lexeme, Token, decimal_comma, miscased_keyword, tokenize};
use super::symbols::{Symbol, Symbols, find};
use crate::document::{Item, Reader, quoted};
use crate::expr::Comparison;
use crate::model::{Amount, Change, Effect, Fact, FactTest, Subject};
use crate::value::limits::MAX_ENUM_VALUES;
use crate::value::{KeyId, ValueType};

const FACT_FORMS: &str = "a fact: `NAME`, `not NAME`, `KEY is set`, or a key compared with a value (for anything more, declare a belief)";
const EFFECT_FORMS: &str =
    "an effect: `NAME`, `not NAME`, `KEY is set`, `KEY = VALUE`, `KEY += N` or `KEY -= N`";

/// What a fact or an effect says of its subject.
enum Clause<'a> {
    Truth(bool),
    /// An operator, and what follows it. A literal is as the subject would hold it.
    Operation(Token<'a>, Amount, ExprType),
}

/// An order on an enum is a fact for each value that it rules out, since a plan knows only which values are equal.
pub(super) fn facts(
    reader: &mut Reader,
    symbols: &Symbols,
    inputs: &mut WrittenInputs,
    item: &Item,
) -> Option<Vec<Fact>> {
    let (subject, clause) = Parser { reader, symbols, inputs, item, forms: FACT_FORMS }.clause()?;
    let text: Arc<str> = item.as_text()?.trim().into();
    let test = match clause {
        Clause::Truth(truth) => FactTest::Is(truth),
        Clause::Operation(Token::Compare(order), amount, kind @ ExprType::Enum(_)) if order.needs_order() => {
            let Amount::Literal(bound) = amount else {
                return reader.refuse(item, "in a fact, an enum's order is tested against one of its values");
            };
            let tests = ruled_out(&kind, order, bound)
                .map(|number| FactTest::Compare(Comparison::NotEqual, Amount::Literal(number)));
            return Some(tests.map(|test| Fact { text: text.clone(), subject, test }).collect());
        }
        Clause::Operation(Token::Compare(order), amount, kind) => match kind.lacks_order_for(order) {
            Some(message) => return reader.refuse(item, message),
            None => FactTest::Compare(order, amount),
        },
        Clause::Operation(..) => {
            return reader.refuse(item, "a fact tests a key and does not change it; to compare, write `==`");
        }
    };
    Some(vec![Fact { text, subject, test }])
}

/// The numbers of the enum's values that do not stand in that order to the one numbered `bound`. If all do, it is one
/// that no value has, so that the key must still be set.
fn ruled_out(kind: &ExprType, order: Comparison, bound: f64) -> impl Iterator<Item = f64> {
    let numbers =
        Vec::from_iter(kind.enum_values().iter().filter_map(|name| Some(kind.enum_value(name)? as f64)));
    let rank = numbers.iter().position(|number| *number == bound).unwrap_or(0) as f64;
    let failing = Vec::from_iter(
        (0..).zip(numbers).filter(|(own, _)| !order.holds(f64::from(*own), rank)).map(|(_, number)| number),
    );
    if failing.is_empty() { vec![MAX_ENUM_VALUES as f64] } else { failing }.into_iter()
}

pub(super) fn effect(
    reader: &mut Reader,
    symbols: &Symbols,
    inputs: &mut WrittenInputs,
    item: &Item,
) -> Option<Effect> {
    let (subject, clause) = Parser { reader, symbols, inputs, item, forms: EFFECT_FORMS }.clause()?;
    let change = match clause {
        Clause::Truth(truth) => Ok(Change::Assign(Amount::Literal(f64::from(u8::from(truth))))),
        Clause::Operation(Token::Compare(_), ..) => {
            Err("an effect changes a key and does not compare it; write `=`, `+=` or `-=`".to_owned())
        }
        Clause::Operation(_, Amount::Literal(amount), ExprType::Int)
            if amount.fract() != 0.0 || amount.abs() > f64::from(i32::MAX) =>
        {
            Err("type mismatch: this key is an int, so the number must be a whole one that it can hold"
                .to_owned())
        }
        Clause::Operation(Token::Symbol("="), value, _) => Ok(Change::Assign(value)),
        Clause::Operation(_, _, kind) if !kind.is_number() => {
            Err(format!("type mismatch: nothing can be added to {kind}"))
        }
        Clause::Operation(Token::Symbol("-="), Amount::Literal(amount), _) => {
            Ok(Change::Add(Amount::Literal(0.0 - amount)))
        }
        Clause::Operation(_, amount, _) => Ok(Change::Add(amount)),
    };
    let change = change.map_err(|message| reader.error(item, message)).ok()?;
    Some(Effect { text: item.as_text()?.trim().into(), subject, change })
}

struct Parser<'a, 'r> {
    reader: &'r mut Reader,
    symbols: &'a Symbols,
    inputs: &'r mut WrittenInputs,
    item: &'a Item,
    forms: &'static str,
}

impl<'a> Parser<'a, '_> {
    fn clause(&mut self) -> Option<(Subject, Clause<'a>)> {
        use Token::{Compare, End, Symbol, Word};

        let Some(text) = self.item.as_text() else { return self.malformed(&[]) };
        let joint =
            ["&&", " and "].into_iter().find_map(|joint| Some((find_outside_brackets(text, joint)?, joint)));
        if let Some((at, joint)) = joint {
            let message = "neither `&&` nor `and` joins facts or effects; list each by itself";
            return self.reader.refuse(&self.item.part(at..at + joint.len()), message);
        }
        let lexemes = tokenize(text).map_or_else(|fault| self.fault(fault), Some)?;
        let tokens: Vec<Token> = lexemes.iter().map(|lexeme| lexeme.token).collect();
        match tokens[..] {
            [Word(_), End] => self.truth(&lexemes[0], true),
            [Word("not"), Word(_), End] => self.truth(&lexemes[1], false),
            [Word(_), Word("is"), Word("set"), End] => self.is_set(&lexemes[0], true),
            [Word(_), Word("is"), Word("not"), Word("set"), End] => self.is_set(&lexemes[0], false),
            [Word(_), Compare(_), ref rest @ ..] if !is_one_operand(rest) => self.malformed(&lexemes),
            [Word(_), operator @ (Compare(_) | Symbol("=" | "+=" | "-=")), _, .., End] => {
                let (subject, kind) = self.subject(&lexemes[0])?;
                let Subject::Key(key) = subject else {
                    return self.refuse(&lexemes[0], "is a belief: write its name alone, or after `not`");
                };
                let amount = self.amount(key, &kind, &lexemes[1], &lexemes[2..])?;
                Some((subject, Clause::Operation(operator, amount, kind)))
            }
            _ => self.malformed(&lexemes),
        }
    }

    fn truth(&mut self, name: &Lexeme, truth: bool) -> Option<(Subject, Clause<'a>)> {
        match self.subject(name)? {
            (subject, ExprType::Bool) => Some((subject, Clause::Truth(truth))),
            (_, kind) => self.refuse(name, &format!("is {kind}, so it cannot stand alone in {}", self.forms)),
        }
    }

    fn is_set(&mut self, name: &Lexeme, truth: bool) -> Option<(Subject, Clause<'a>)> {
        match self.subject(name)? {
            (Subject::Key(key), _) => Some((Subject::IsSet(key), Clause::Truth(truth))),
            _ => self.refuse(name, "is a belief, which is always true or false"),
        }
    }

    fn subject(&mut self, name: &Lexeme) -> Option<(Subject, ExprType)> {
        let known = if let Token::Word(word) = name.token { self.symbols.get(word) } else { None };
        if known.is_some() {
            self.reader.note_use(self.item, Some(name.span.clone()), "key", None);
        }
        let word = || self.item.part(name.span.clone());
        match known.or_else(|| find(&self.symbols.table, self.reader, &word(), "key or belief"))? {
            Symbol::Key(key, kind) => Some((Subject::Key(*key), kind.clone())),
            Symbol::Belief(belief, _) => Some((Subject::Belief(*belief), ExprType::Bool)),
            Symbol::List(..) => self.refuse(name, "is a list; declare a belief that reads its `count`"),
            Symbol::Question(..) => self.refuse(name, "is a question; declare a belief that asks it"),
            Symbol::Faulty => None,
        }
    }

    /// `rest` is all that follows the operator, and the end.
    fn amount(&mut self, key: KeyId, kind: &ExprType, operator: &Lexeme, rest: &[Lexeme]) -> Option<Amount> {
        use Token::{End, Number, Symbol, Word};

        let item = self.item.part(rest.first()?.span.start..rest.last()?.span.end);
        let tokens: Vec<Token> = rest.iter().map(|lexeme| lexeme.token).collect();
        let held = |number: f64| if *kind == ExprType::Float { f64::from(number as f32) } else { number };
        let literal = match (kind, &tokens[..]) {
            (ExprType::Int | ExprType::Float, [Number { value, .. }, End]) => held(*value),
            (ExprType::Int | ExprType::Float, [Symbol("-"), Number { value, .. }, End]) => 0.0 - held(*value),
            (ExprType::Bool, [Word(word @ ("true" | "false")), End]) => f64::from(u8::from(*word == "true")),
            (ExprType::Bool, [Word(word), End]) if ["true", "false"].contains(&&*word.to_lowercase()) => {
                self.reader.wrong_case(&item, word, &word.to_lowercase());
                return None;
            }
            (ExprType::Enum(values), [Word(word), End]) if kind.enum_value(word).is_some() => {
                self.reader.value(&item, ValueType::Enum, &values.names)?.to_number()
            }
            (ExprType::Entity | ExprType::Vec3, _) => {
                let reason = format!("cannot go with {kind}, of which a plan knows only `is set`");
                return self.reader.refuse(&item, format!("{} {reason}", quoted(item.as_text()?)));
            }
            _ => {
                let used = match operator.token {
                    Token::Compare(_) => AmountUse::Compared,
                    Symbol("-=") => AmountUse::Subtracted,
                    _ => AmountUse::AssignedOrAdded,
                };
                let operator = self.item.as_text()?.get(operator.span.clone())?;
                let amount = WrittenAmount { item, key, key_type: kind.clone(), used };
                return self.inputs.add_amount(self.reader, operator, amount).map(Amount::Read);
            }
        };
        Some(Amount::Literal(literal))
    }

    fn refuse<T>(&mut self, lexeme: &Lexeme, reason: &str) -> Option<T> {
        let word = self.item.part(lexeme.span.clone());
        self.reader.refuse(&word, format!("{} {reason}", quoted(word.as_text().unwrap_or_default())))
    }

    fn fault<T>(&mut self, fault: Fault) -> Option<T> {
        self.reader.refuse(&self.item.part(fault.span), fault.message)
    }

    fn malformed<T>(&mut self, lexemes: &[Lexeme]) -> Option<T> {
        let comma = (0..lexemes.len()).find_map(|index| decimal_comma(lexemes, index));
        match comma.or_else(|| miscased_keyword(lexemes)) {
            Some(fault) => self.fault(fault),
            None => self.reader.refuse(self.item, format!("{} is not {}", self.item.describe(), self.forms)),
        }
    }
}

fn find_outside_brackets(text: &str, wanted: &str) -> Option<usize> {
    let mut depth = 0;
    text.char_indices().map(|(at, _)| at).find(|&at| {
        depth += i32::from(text[at..].starts_with('(')) - i32::from(text[at..].starts_with(')'));
        depth <= 0 && text[at..].starts_with(wanted)
    })
}

/// Whether a comparison with these tokens would take all of them, as it does not in `armed == a or b`.
fn is_one_operand(tokens: &[Token]) -> bool {
    let mut depth = 0;
    tokens.iter().all(|token| {
        depth += i32::from(*token == Token::Symbol("(")) - i32::from(*token == Token::Symbol(")"));
        depth > 0 || !matches!(token, Token::Compare(_) | Token::Word("and" | "or" | "is"))
    })
}
