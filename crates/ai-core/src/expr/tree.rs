use std::hash::{Hash, Hasher};
use std::sync::Arc;

use glam::Vec3;

use super::{LetName, Points, Question};
use crate::value::{ActionId, BeliefId, KeyId, SlotId, VariableId};

/// An expression whose names are resolved and whose types agree.
///
/// Numbers, `bool`s (0 or 1) and enum values (their index) are all computed as `f64`, with NaN for unset.
#[derive(Clone, Debug)]
pub(crate) enum Expr {
    /// A number, a `bool` or an enum value; NaN is `null`, of any type. A literal that meets a `float`
    /// is already rounded to `f32`, so that `speed == 0.1` holds once 0.1 is written.
    Constant(f64),
    /// A `vec3` literal, as a parameter's default or argument.
    Point(Vec3),
    /// Any key but a list. `self` is a key too.
    Key(KeyId),
    Belief(BeliefId, Arc<Expr>),
    /// Part of the candidate that a `for_each` variable stands for.
    Item {
        variable: VariableId,
        list: KeyId,
        field: Field,
    },
    /// The length of a list.
    Count(KeyId),
    Not(Box<Expr>),
    All(Vec<Expr>),
    Any(Vec<Expr>),
    IsSet(Box<Expr>),
    /// Of two numbers, `bool`s or enum values.
    Compare(Comparison, Box<[Expr; 2]>),
    /// `==` (true) or `!=` (false) of two entities or two `vec3`s.
    Same(bool, Box<[Expr; 2]>),
    Arithmetic(Arithmetic, Precision, Box<[Expr; 2]>),
    /// With the sign of the divisor. It is no `Arithmetic`, since the rest of that would pay for its call.
    Remainder(Precision, Box<[Expr; 2]>),
    Negate(Box<Expr>),
    Abs(Box<Expr>),
    /// An enum's value, with the number that another enum has for it. See [`renumber`].
    Renumbered(Box<[Option<usize>]>, Box<Expr>),
    /// In metres.
    Distance(Box<[Expr; 2]>),
    /// The value that a `let` has given a name.
    Let(Arc<LetName>),
    /// The position of the generated point that a `for_each` variable stands for.
    Spot(Arc<Points>),
    Question(Arc<Question>),
    /// Who has held that entity's place in the slot longest.
    Holder(SlotId, Box<Expr>),
    /// `self.entity`.
    OwnEntity,
    /// `if`: a condition, what it gives when true, and what when false.
    Choose(Box<[Expr; 3]>),
    /// From where, towards where, and how many metres.
    Toward(Box<[Expr; 3]>),
    /// In degrees, at the second of the three.
    Angle(Box<[Expr; 3]>),
    /// The seconds since that key changed. This does not count as reading the key.
    Since(KeyId),
    /// Whether that action is running. Only a rule has it.
    Doing(ActionId),
}

/// `numbers` has the new number for each old one. Unset stays unset.
pub(crate) fn renumber(numbers: &[Option<usize>], number: f64) -> f64 {
    let new = numbers.get(number as usize).copied().flatten();
    new.filter(|_| !number.is_nan()).map_or(f64::NAN, |new| new as f64)
}

/// Written out so that `null`, which is NaN, equals itself.
impl PartialEq for Expr {
    fn eq(&self, other: &Self) -> bool {
        let is_same_operation = match (self, other) {
            (Self::Constant(a), Self::Constant(b)) => a == b || (a.is_nan() && b.is_nan()),
            (Self::Point(a), Self::Point(b)) => a == b,
            (Self::Key(a), Self::Key(b))
            | (Self::Count(a), Self::Count(b))
            | (Self::Since(a), Self::Since(b)) => a == b,
            (Self::Belief(a, _), Self::Belief(b, _)) => a == b,
            (Self::Item { variable, list, field }, Self::Item { variable: a, list: b, field: c }) => {
                (variable, list, field) == (a, b, c)
            }
            (Self::Doing(a), Self::Doing(b)) => a == b,
            (Self::Let(a), Self::Let(b)) => a == b,
            (Self::Spot(a), Self::Spot(b)) => a.variable == b.variable,
            (Self::Question(a), Self::Question(b)) => a.key == b.key,
            (Self::Holder(a, _), Self::Holder(b, _)) => a == b,
            (Self::Compare(a, _), Self::Compare(b, _)) => a == b,
            (Self::Same(a, _), Self::Same(b, _)) => a == b,
            (Self::Renumbered(a, _), Self::Renumbered(b, _)) => a == b,
            (Self::Arithmetic(a, first, _), Self::Arithmetic(b, second, _)) => (a, first) == (b, second),
            (Self::Remainder(a, _), Self::Remainder(b, _)) => a == b,
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        };
        is_same_operation && self.operands() == other.operands()
    }
}

impl Eq for Expr {}

impl Hash for Expr {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::mem::discriminant(self).hash(state);
        // Adding zero gives both zeros the same bits.
        match self {
            Self::Constant(number) if !number.is_nan() => (number + 0.0).to_bits().hash(state),
            Self::Point(point) => (*point + 0.0).to_array().map(f32::to_bits).hash(state),
            Self::Key(key) | Self::Count(key) | Self::Item { list: key, .. } => key.hash(state),
            Self::Compare(comparison, _) => std::mem::discriminant(comparison).hash(state),
            Self::Arithmetic(operation, ..) => std::mem::discriminant(operation).hash(state),
            _ => {}
        }
        self.operands().hash(state);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Field {
    Entity,
    Position,
    Number(u8),
    Flag(u8),
    /// A field that a `Candidate` has no room for: its number, and its place among such fields.
    Detail {
        number: u8,
        place: u8,
        is_direction: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Comparison {
    /// False if either side is unset, for `!=` too.
    #[inline]
    pub(crate) fn holds(self, left: f64, right: f64) -> bool {
        // A look-up, where a jump on the kind of test would often be mispredicted.
        let [less, equal, greater] = [1, 2, 4];
        let accepted: u8 = match self {
            Self::Equal => equal,
            Self::NotEqual => less | greater,
            Self::Less => less,
            Self::LessOrEqual => less | equal,
            Self::Greater => greater,
            Self::GreaterOrEqual => greater | equal,
        };
        let found = u8::from(left < right) * less
            + u8::from(left == right) * equal
            + u8::from(left > right) * greater;
        accepted & found != 0
    }

    pub(crate) fn needs_order(self) -> bool {
        !matches!(self, Self::Equal | Self::NotEqual)
    }

    /// The same test with its sides exchanged.
    pub(crate) fn mirrored(self) -> Self {
        match self {
            Self::Equal | Self::NotEqual => self,
            Self::Less => Self::Greater,
            Self::LessOrEqual => Self::GreaterOrEqual,
            Self::Greater => Self::Less,
            Self::GreaterOrEqual => Self::LessOrEqual,
        }
    }
}

/// `clamp(x, low, high)` is `max(low, min(high, x))`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Min,
    Max,
}

/// Arithmetic on `int`s is exact. With a `float` it rounds to `f32`, as the host's own would.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Precision {
    Exact,
    Single,
}

impl Expr {
    /// The expressions directly inside this one. A belief's body counts.
    pub(crate) fn operands(&self) -> &[Expr] {
        match self {
            Self::Constant(_) | Self::Point(_) | Self::Key(_) | Self::Item { .. } | Self::Count(_) => &[],
            Self::Let(_) | Self::OwnEntity | Self::Since(_) | Self::Doing(_) => &[],
            Self::Choose(three) | Self::Toward(three) | Self::Angle(three) => &three[..],
            Self::Spot(points) => &points.circle,
            Self::Question(question) => &question.arguments,
            Self::Belief(_, body) => std::slice::from_ref(body),
            Self::Not(inner)
            | Self::IsSet(inner)
            | Self::Negate(inner)
            | Self::Abs(inner)
            | Self::Holder(_, inner)
            | Self::Renumbered(_, inner) => std::slice::from_ref(inner),
            Self::All(terms) | Self::Any(terms) => terms,
            Self::Compare(_, pair)
            | Self::Same(_, pair)
            | Self::Arithmetic(_, _, pair)
            | Self::Remainder(_, pair)
            | Self::Distance(pair) => &pair[..],
        }
    }

    /// Whether it, or anything inside it, passes the test.
    pub(crate) fn has(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.operands().iter().any(|operand| operand.has(test))
    }

    /// Whether it is a `vec3` that an origin shift leaves alone.
    pub(crate) fn is_direction(&self, is_key_one: impl Fn(KeyId) -> bool + Copy) -> bool {
        match self {
            Self::Key(key) => is_key_one(*key),
            Self::Question(question) => is_key_one(question.key),
            Self::Let(name) => name.is_direction,
            Self::Choose(parts) => parts[1..].iter().any(|branch| branch.is_direction(is_key_one)),
            Self::Item { field: Field::Detail { is_direction, .. }, .. } => *is_direction,
            _ => false,
        }
    }

    /// Visits every key that it can read, in the order written and with repeats.
    pub(crate) fn for_each_key(&self, visit: &mut impl FnMut(KeyId)) {
        if let Self::Key(key) | Self::Count(key) | Self::Item { list: key, .. } = self {
            visit(*key);
        } else if let Self::Question(question) = self {
            visit(question.key);
        }
        self.operands().iter().for_each(|operand| operand.for_each_key(visit));
    }
}
