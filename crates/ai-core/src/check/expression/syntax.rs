use std::ops::Range;

use super::term::too_deep;
use super::tokens::{Fault, Lexeme, Token, decimal_comma, miscased_keyword, tokenize};
use crate::document::quoted;
use crate::expr::{Arithmetic, Comparison};
use crate::value::limits::MAX_EXPRESSION_DEPTH;

/// An expression as written, before its names are looked up.
pub(super) struct Syntax<'a> {
    pub form: Form<'a>,
    pub operands: Vec<Syntax<'a>>,
    pub span: Range<usize>,
    depth: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form<'a> {
    Number {
        value: f64,
        is_whole: bool,
    },
    Name(&'a str),
    /// `variable.field`. The operands are the two names.
    Member,
    Call(&'a str),
    Point,
    Or,
    And,
    Not,
    IsSet(bool),
    Compare(Comparison),
    Arithmetic(Arithmetic),
    Remainder,
    Negate,
}

/// How tightly an operator binds, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Tightness {
    Nothing,
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Product,
}

/// Boxed, so that the parser's recursive frames stay small.
type Parse<'a> = Result<Box<Syntax<'a>>, Box<Fault>>;

pub(super) fn parse(text: &str) -> Parse<'_> {
    let mut parser = Parser { text, lexemes: tokenize(text)?, next: 0, nesting: 0 };
    let syntax = parser.expression(Tightness::Nothing)?;
    if parser.peek() == Token::End { Ok(syntax) } else { Err(parser.unexpected("an operator")) }
}

struct Parser<'a> {
    text: &'a str,
    lexemes: Vec<Lexeme<'a>>,
    next: usize,
    nesting: usize,
}

impl<'a> Parser<'a> {
    /// Reads operands and the operators between them that bind more tightly than `outer`.
    fn expression(&mut self, outer: Tightness) -> Parse<'a> {
        self.nesting += 1;
        if self.nesting > MAX_EXPRESSION_DEPTH {
            return Err(self.fault(too_deep()));
        }
        let mut left = self.operand(outer)?;
        let mut has_compared = false;
        while let Some((form, binding)) = infix(self.peek()).filter(|&(_, binding)| binding > outer) {
            if binding == Tightness::Comparison && std::mem::replace(&mut has_compared, true) {
                return Err(self.fault("comparisons cannot be chained; join them with `and`".to_owned()));
            }
            self.next += 1;
            let right = if form == Form::IsSet(true) { None } else { Some(self.expression(binding)?) };
            left = self.join(form, left, right)?;
        }
        self.nesting -= 1;
        Ok(left)
    }

    fn operand(&mut self, outer: Tightness) -> Parse<'a> {
        let start = self.span().start;
        let (form, binding) = match self.peek() {
            Token::Word("not") if outer <= Tightness::Not => (Form::Not, Tightness::Not),
            Token::Symbol("-") => (Form::Negate, Tightness::Product),
            Token::Symbol("(") => return self.parenthesised(),
            Token::Symbol("[") => return self.bracketed(Form::Point, 1, "]"),
            Token::Word(name) if name != "not" && self.lexemes[self.next + 1].token == Token::Symbol("(") => {
                return self.bracketed(Form::Call(name), 2, ")");
            }
            _ => return self.leaf(),
        };
        self.next += 1;
        let inner = self.expression(binding)?;
        self.build(form, start, vec![*inner])
    }

    fn parenthesised(&mut self) -> Parse<'a> {
        let start = self.span().start;
        self.next += 1;
        let mut inner = self.expression(Tightness::Nothing)?;
        inner.span = start..self.span().end;
        self.close(")")?;
        Ok(inner)
    }

    /// Operands between commas, after `opening` tokens and up to `closing`.
    fn bracketed(&mut self, form: Form<'a>, opening: usize, closing: &'static str) -> Parse<'a> {
        let start = self.span().start;
        self.next += opening;
        let mut operands = Vec::new();
        while operands.is_empty() || self.take(Token::Symbol(",")) {
            operands.push(*self.expression(Tightness::Nothing)?);
        }
        self.close(closing)?;
        self.build(form, start, operands)
    }

    fn leaf(&mut self) -> Parse<'a> {
        let start = self.span().start;
        let form = match self.peek() {
            Token::Number { value, is_whole } => Form::Number { value, is_whole },
            Token::Word(name) if !["and", "or", "not", "is"].contains(&name) => Form::Name(name),
            _ => return Err(self.unexpected("a value")),
        };
        self.next += 1;
        let leaf = self.build(form, start, Vec::new())?;
        if !matches!(form, Form::Name(_)) || !self.take(Token::Symbol(".")) {
            return Ok(leaf);
        }
        let (Token::Word(field), field_start) = (self.peek(), self.span().start) else {
            return Err(self.unexpected("a field's name"));
        };
        self.next += 1;
        let field = self.build(Form::Name(field), field_start, Vec::new())?;
        if self.peek() == Token::Symbol(".") {
            return Err(self.unexpected("an operator (a candidate's field has no fields of its own)"));
        }
        self.build(Form::Member, start, vec![*leaf, *field])
    }

    /// With no right side, the operator was `is`, and its words are still to be read.
    fn join(
        &mut self,
        form: Form<'a>,
        mut left: Box<Syntax<'a>>,
        right: Option<Box<Syntax<'a>>>,
    ) -> Parse<'a> {
        let start = left.span.start;
        let Some(right) = right else {
            let is_set = !self.take(Token::Word("not"));
            if !self.take(Token::Word("set")) {
                return Err(self.unexpected("`set` or `not set` (to compare, write `==`)"));
            }
            return self.build(Form::IsSet(is_set), start, vec![*left]);
        };
        if left.form == form && matches!(form, Form::And | Form::Or) && right.depth < MAX_EXPRESSION_DEPTH {
            (left.depth, left.span.end) = (left.depth.max(right.depth + 1), right.span.end);
            left.operands.push(*right);
            return Ok(left);
        }
        self.build(form, start, vec![*left, *right])
    }

    /// A piece that ends with the token just read.
    fn build(&self, form: Form<'a>, start: usize, operands: Vec<Syntax<'a>>) -> Parse<'a> {
        let span = start..self.lexemes[self.next - 1].span.end;
        let depth = 1 + operands.iter().map(|operand| operand.depth).max().unwrap_or(0);
        if depth > MAX_EXPRESSION_DEPTH {
            return Err(Box::new(Fault { span, message: too_deep() }));
        }
        Ok(Box::new(Syntax { form, operands, span, depth }))
    }

    fn close(&mut self, bracket: &'static str) -> Result<(), Box<Fault>> {
        match self.peek() {
            _ if self.take(Token::Symbol(bracket)) => Ok(()),
            Token::End => Err(self.fault(format!(
                "`{bracket}` is missing; inside `{{ }}` or `[ ]`, an expression with a comma needs quotes"
            ))),
            _ => Err(self.unexpected(&quoted(bracket))),
        }
    }

    fn peek(&self) -> Token<'a> {
        self.lexemes[self.next].token
    }

    fn span(&self) -> Range<usize> {
        self.lexemes[self.next].span.clone()
    }

    fn take(&mut self, token: Token) -> bool {
        let is_next = self.peek() == token;
        self.next += usize::from(is_next);
        is_next
    }

    fn fault(&self, message: String) -> Box<Fault> {
        Box::new(Fault { span: self.span(), message })
    }

    fn unexpected(&self, wanted: &str) -> Box<Fault> {
        if let Some(fault) = decimal_comma(&self.lexemes, self.next) {
            return Box::new(fault);
        }
        let found = quoted(&self.text[self.span()]);
        let miscased = miscased_keyword(&self.lexemes[self.next.saturating_sub(1)..=self.next]).map(Box::new);
        miscased.unwrap_or_else(|| {
            self.fault(match self.peek() {
                Token::End => format!("expected {wanted}, but the expression ends"),
                Token::Symbol("=") => "`=` does not compare; write `==`".to_owned(),
                _ => format!("expected {wanted}, found {found}"),
            })
        })
    }
}

fn infix(token: Token) -> Option<(Form<'static>, Tightness)> {
    Some(match token {
        Token::Word("or") => (Form::Or, Tightness::Or),
        Token::Word("and") => (Form::And, Tightness::And),
        Token::Word("is") => (Form::IsSet(true), Tightness::Comparison),
        Token::Compare(comparison) => (Form::Compare(comparison), Tightness::Comparison),
        Token::Symbol("+") => (Form::Arithmetic(Arithmetic::Add), Tightness::Sum),
        Token::Symbol("-") => (Form::Arithmetic(Arithmetic::Subtract), Tightness::Sum),
        Token::Symbol("*") => (Form::Arithmetic(Arithmetic::Multiply), Tightness::Product),
        Token::Symbol("/") => (Form::Arithmetic(Arithmetic::Divide), Tightness::Product),
        Token::Symbol("%") => (Form::Remainder, Tightness::Product),
        _ => return None,
    })
}
