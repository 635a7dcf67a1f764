//! Checked expressions, and their evaluation.

mod evaluate;
mod tree;

pub(crate) use evaluate::Scope;
pub(crate) use tree::{Arithmetic, Comparison, Expr, Field, Precision, renumber};
