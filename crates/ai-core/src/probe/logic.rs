//! Conditions taken apart as far as `and`, `or` and `not` go, so that values can be found for them.

use indexmap::IndexSet;

use crate::expr::{Expr, Scope};
use crate::value::{ActionId, KeyId, Value};

/// A condition over a specimen's atoms.
#[derive(Clone, Debug, PartialEq)]
pub enum Logic {
    /// The atom with that number.
    Atom(usize),
    /// `not`
    Not(Box<Self>),
    /// `and`. With no terms it is true.
    All(Vec<Self>),
    /// `or`. With no terms it is false.
    Any(Vec<Self>),
}

/// A condition with no `and`, `or` or `not` at its top.
#[derive(Debug)]
pub struct Atom {
    /// What its truth follows from.
    pub kind: AtomKind,
    /// Those that it reads, each once.
    pub keys: Vec<KeyId>,
    pub(super) expr: Expr,
}

/// What the truth of an [`Atom`] follows from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AtomKind {
    /// Its keys, whose [values](super::KeyUse::values) stand for all others as far as it is concerned.
    Exact,
    /// Its keys, whose values may not.
    Computed,
    /// Something besides keys, such as a candidate or a time.
    Opaque,
    /// Whether that action is running.
    Doing(ActionId),
}

impl Logic {
    /// `not` of it.
    #[must_use]
    pub fn negated(self) -> Self {
        Self::Not(Box::new(self))
    }

    /// Visits each of its atoms, with repeats.
    pub fn for_each_atom(&self, visit: &mut impl FnMut(usize)) {
        match self {
            Self::Atom(atom) => visit(*atom),
            Self::Not(inner) => inner.for_each_atom(visit),
            Self::All(terms) | Self::Any(terms) => terms.iter().for_each(|term| term.for_each_atom(visit)),
        }
    }

    /// Equal atoms get the same number.
    pub(super) fn of(expr: &Expr, atoms: &mut IndexSet<Expr>) -> Self {
        match expr {
            Expr::Belief(_, body) => Self::of(body, atoms),
            Expr::Not(inner) => Self::of(inner, atoms).negated(),
            Expr::All(terms) => Self::All(terms.iter().map(|term| Self::of(term, atoms)).collect()),
            Expr::Any(terms) => Self::Any(terms.iter().map(|term| Self::of(term, atoms)).collect()),
            _ => Self::Atom(atoms.get_index_of(expr).unwrap_or_else(|| atoms.insert_full(expr.clone()).0)),
        }
    }
}

impl Atom {
    /// `is_finite` says whether a key has few enough values to try them all.
    pub(super) fn new(expr: Expr, is_finite: impl Fn(KeyId) -> bool) -> Self {
        let mut keys = Vec::new();
        expr.for_each_key(&mut |key| keys.extend((!keys.contains(&key)).then_some(key)));
        let kind = match expr {
            Expr::Doing(action) => AtomKind::Doing(action),
            _ if expr.has(&is_opaque) => AtomKind::Opaque,
            _ if plainly_tested(&expr).is_some() || keys.iter().all(|key| is_finite(*key)) => AtomKind::Exact,
            _ => AtomKind::Computed,
        };
        Self { kind, keys, expr }
    }

    /// For one that follows from its keys. `values` has each at its id.
    pub fn holds(&self, values: &[Value]) -> bool {
        self.expr.truth(&Values(|key: KeyId| values[key.index()]))
    }
}

/// Whether its value depends on more than its operands and the agent's keys.
pub(super) fn is_opaque(expr: &Expr) -> bool {
    matches!(
        expr,
        Expr::Item { .. }
            | Expr::Count(_)
            | Expr::Let(_)
            | Expr::Spot(_)
            | Expr::Question(_)
            | Expr::Holder(..)
            | Expr::OwnEntity
            | Expr::Since(_)
            | Expr::Doing(_)
    )
}

/// The key that it compares with a constant, or of which it asks whether it is set.
pub(super) fn plainly_tested(expr: &Expr) -> Option<KeyId> {
    match (expr, expr.operands()) {
        (Expr::IsSet(_), [Expr::Key(key)])
        | (Expr::Compare(..), [Expr::Key(key), Expr::Constant(_)] | [Expr::Constant(_), Expr::Key(key)]) => {
            Some(*key)
        }
        _ => None,
    }
}

/// Keys alone, in a world of metres.
pub(super) struct Values<Read>(pub Read);

impl<Read: Fn(KeyId) -> Value> Scope for Values<Read> {
    fn value(&self, key: KeyId) -> Value {
        self.0(key)
    }

    fn units_per_metre(&self) -> f32 {
        1.0
    }
}
