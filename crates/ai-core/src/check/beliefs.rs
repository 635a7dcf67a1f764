//! The `beliefs` section. A belief may use others, wherever they are declared.

use std::collections::HashMap;
use std::sync::Arc;

use super::checker::Checker;
use super::expression::{ExprType, Term, Token, tokenize};
use super::sections::check_unreserved;
use super::symbols::Symbol;
use crate::document::{Entry, quoted};
use crate::expr::Expr;
use crate::model::Belief;
use crate::value::BeliefId;

#[derive(Clone, Copy, PartialEq)]
enum BeliefState {
    Waiting,
    Open,
    Done,
}

impl Checker {
    /// Checks each belief after those that it uses, by a depth-first walk that keeps its own stack.
    pub(super) fn declare_beliefs(&mut self, entries: &[Entry]) {
        let indices: HashMap<&str, usize> = entries.iter().map(Entry::name).zip(0..).collect();
        for entry in entries {
            check_unreserved(&mut self.reader, &entry.key);
            self.symbols.table.insert(entry.name().to_owned(), Symbol::Faulty);
            let body = Arc::new(Expr::Constant(0.0));
            self.model.beliefs.push(Belief { name: entry.name().to_owned(), text: Arc::default(), body });
        }
        let mut states = vec![BeliefState::Waiting; entries.len()];
        let mut stack: Vec<usize> = (0..entries.len()).rev().collect();
        while let Some(&index) = stack.last() {
            let entry = &entries[index];
            match states[index] {
                BeliefState::Waiting => {
                    states[index] = BeliefState::Open;
                    let used = self.words(entry).filter_map(|word| indices.get(word));
                    stack.extend(used.filter(|&&other| states[other] == BeliefState::Waiting));
                }
                BeliefState::Open => {
                    let is_open =
                        |word: &&str| indices.get(word).is_some_and(|&it| states[it] == BeliefState::Open);
                    let circular = self.words(entry).find(is_open);
                    self.belief(BeliefId::from_index(index), entry, circular);
                    states[index] = BeliefState::Done;
                }
                BeliefState::Done => drop(stack.pop()),
            }
        }
    }

    /// The words of a belief that could name another. One that is compared with an enum key is its value.
    fn words<'a>(&self, entry: &'a Entry) -> impl Iterator<Item = &'a str> + use<'a> {
        let lexemes = entry.value.as_text().and_then(|text| tokenize(text).ok()).unwrap_or_default();
        let token = |index: usize| lexemes.get(index).map(|lexeme| lexeme.token);
        let is_value = |index: usize| match (token(index.wrapping_sub(2)), token(index.wrapping_sub(1))) {
            (Some(Token::Word(key)), Some(Token::Compare(_))) => {
                matches!(self.symbols.get(key), Some(Symbol::Key(_, ExprType::Enum(_))))
            }
            _ => false,
        };
        let words = (0..lexemes.len()).filter_map(|index| match token(index)? {
            Token::Word(word) if !is_value(index) && token(index + 1)? != Token::Symbol("(") => Some(word),
            _ => None,
        });
        words.collect::<Vec<_>>().into_iter()
    }

    fn belief(&mut self, id: BeliefId, entry: &Entry, circular: Option<&str>) {
        if let Some(other) = circular {
            let way =
                if other == entry.name() { String::new() } else { format!(", by way of {}", quoted(other)) };
            self.reader
                .error(&entry.value, format!("the belief {} depends on itself{way}", quoted(entry.name())));
        }
        let (text, term) = self.expression(&entry.value, |typer| typer.term_of(&ExprType::Bool));
        if term.kind == ExprType::Faulty {
            return;
        }
        let belief = &mut self.model.beliefs[id.index()];
        belief.text = text;
        let term = Term::over([term], ExprType::Bool, |[body]| {
            belief.body = Arc::new(body);
            Expr::Belief(id, belief.body.clone())
        });
        self.symbols.table.insert(entry.name().to_owned(), Symbol::Belief(id, term));
    }
}
