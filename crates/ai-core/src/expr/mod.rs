//! Checked expressions, and their evaluation.

mod evaluate;
mod flat;
mod geometry;
mod points;
mod sites;
mod tree;

pub(crate) use evaluate::{NEVER_CHANGED, Scope};
pub(crate) use flat::{CHUNK, FlatExprs, FlatWorkspace, Lanes, is_true};
pub(crate) use points::{Pattern, Points};
pub(crate) use sites::{LetName, Question, Site};
pub(crate) use tree::{Arithmetic, Comparison, Expr, Field, Precision, renumber};
