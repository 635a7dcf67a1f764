//! The facts of `want` and `needs`, and the effects of `gives`.

use super::expression::{ExprType, Fault, Lexeme, Token, decimal_comma, miscased_keyword, tokenize};
use super::symbols::{Symbol, Symbols, find};
use crate::document::{Item, Reader, quoted};
use crate::model::{Change, Effect, Fact, FactTest, Subject};

const FACT_FORMS: &str = "a fact: `NAME`, `not NAME`, `KEY is set`, or a key compared with a literal (for anything more, declare a belief)";
const EFFECT_FORMS: &str =
    "an effect: `NAME`, `not NAME`, `KEY is set`, `KEY = LITERAL`, `KEY += N` or `KEY -= N`";

/// What a fact or an effect says of its subject.
enum Clause<'a> {
    Truth(bool),
    /// An operator, and its literal as the subject would hold it.
    Operation(Token<'a>, f64, ExprType),
}

pub(super) fn fact(reader: &mut Reader, symbols: &Symbols, item: &Item) -> Option<Fact> {
    let (subject, clause) = Parser { reader, symbols, item, forms: FACT_FORMS }.clause()?;
    let test = match clause {
        Clause::Truth(truth) => FactTest::Is(truth),
        Clause::Operation(Token::Compare(order), literal, kind) => match kind.lacks_order_for(order) {
            Some(message) => return reader.refuse(item, message),
            None => FactTest::Compare(order, literal),
        },
        Clause::Operation(..) => {
            return reader.refuse(item, "a fact tests a key and does not change it; to compare, write `==`");
        }
    };
    Some(Fact { text: item.as_text()?.trim().into(), subject, test })
}

pub(super) fn effect(reader: &mut Reader, symbols: &Symbols, item: &Item) -> Option<Effect> {
    let (subject, clause) = Parser { reader, symbols, item, forms: EFFECT_FORMS }.clause()?;
    let change = match clause {
        Clause::Truth(truth) => Ok(Change::Assign(f64::from(u8::from(truth)))),
        Clause::Operation(Token::Compare(_), ..) => {
            Err("an effect changes a key and does not compare it; write `=`, `+=` or `-=`".to_owned())
        }
        Clause::Operation(_, amount, ExprType::Int)
            if amount.fract() != 0.0 || amount.abs() > f64::from(i32::MAX) =>
        {
            Err("type mismatch: this key is an int, so the number must be a whole one that it can hold"
                .to_owned())
        }
        Clause::Operation(Token::Symbol("="), value, _) => Ok(Change::Assign(value)),
        Clause::Operation(_, _, kind) if !kind.is_number() => {
            Err(format!("type mismatch: nothing can be added to {kind}"))
        }
        Clause::Operation(Token::Symbol("+="), amount, _) => Ok(Change::Add(amount)),
        Clause::Operation(_, amount, _) => Ok(Change::Add(0.0 - amount)),
    };
    let change = change.map_err(|message| reader.error(item, message)).ok()?;
    Some(Effect { text: item.as_text()?.trim().into(), subject, change })
}

struct Parser<'a, 'r> {
    reader: &'r mut Reader,
    symbols: &'a Symbols,
    item: &'a Item,
    forms: &'static str,
}

impl<'a> Parser<'a, '_> {
    fn clause(&mut self) -> Option<(Subject, Clause<'a>)> {
        use Token::{Compare, End, Symbol, Word};

        let Some(text) = self.item.as_text() else { return self.malformed(&[]) };
        let joint = ["&&", " and "].into_iter().find_map(|joint| Some((text.find(joint)?, joint)));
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
            [Word(_), operator, _, End] | [Word(_), operator, Symbol("-"), Token::Number { .. }, End]
                if matches!(operator, Compare(_) | Symbol("=" | "+=" | "-=")) =>
            {
                let (subject, kind) = self.subject(&lexemes[0])?;
                if !matches!(subject, Subject::Key(_)) {
                    return self.refuse(&lexemes[0], "is a belief: write its name alone, or after `not`");
                }
                let literal = self.literal(&lexemes[lexemes.len() - 2], &kind)?;
                let literal = if tokens[2] == Symbol("-") { 0.0 - literal } else { literal };
                Some((subject, Clause::Operation(operator, literal, kind)))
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
            Symbol::Faulty => None,
        }
    }

    fn literal(&mut self, literal: &Lexeme, kind: &ExprType) -> Option<f64> {
        match (kind, literal.token) {
            (ExprType::Int, Token::Number { value, .. }) => Some(value),
            (ExprType::Float, Token::Number { value, .. }) => Some(f64::from(value as f32)),
            (ExprType::Bool, Token::Word(word @ ("true" | "false"))) => {
                Some(f64::from(u8::from(word == "true")))
            }
            (ExprType::Bool, Token::Word(word)) if ["true", "false"].contains(&&*word.to_lowercase()) => {
                self.reader.wrong_case(&self.item.part(literal.span.clone()), word, &word.to_lowercase());
                None
            }
            (ExprType::Enum(values), Token::Word(_)) => {
                let word = self.item.part(literal.span.clone());
                Some(self.reader.value(&word, crate::value::ValueType::Enum, &values.names)?.to_number())
            }
            (ExprType::Entity | ExprType::Vec3, _) => {
                self.refuse(literal, &format!("cannot go with {kind}, of which a plan knows only `is set`"))
            }
            _ => self.refuse(literal, &format!("is not a literal of the key's type, {kind}")),
        }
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
