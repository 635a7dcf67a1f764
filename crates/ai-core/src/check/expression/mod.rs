//! From an expression's text to an [`Expr`](crate::expr::Expr): tokens, then syntax, then names and types.

mod calls;
mod operators;
mod syntax;
mod term;
mod tokens;
mod typing;

pub(super) use term::{ExprType, Term};
pub(super) use tokens::{
    Fault, Lexeme, RESERVED_WORDS, Token, decimal_comma, is_identifier, miscased_keyword, tokenize,
};
pub(super) use typing::Typer;
