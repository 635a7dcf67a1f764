//! What must be true of a brain. No world reads these: tools test them from outside.

use crate::expr::Expr;
use crate::value::{BrainId, KeyId, Micros};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Rules {
    pub tested: Vec<Rule>,
    /// The keys of each `host_never_writes`.
    pub unwritten: Vec<(BrainId, KeyId)>,
    /// What stands for `self`. It is among the keys only if something other than a rule reads it.
    pub own_position: Option<KeyId>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Rule {
    pub brain: BrainId,
    pub name: String,
    /// Its fields, as they are written.
    pub text: String,
    /// It is broken once this has held for `within`.
    pub breach: Expr,
    pub within: Micros,
    pub is_assumption: bool,
}
