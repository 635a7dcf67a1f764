use std::sync::Arc;

use super::{ForEach, Formula, Gate};
use crate::expr::{Comparison, Expr};
use crate::value::{BeliefId, BrainId, KeyId};

/// What the planner knows of a domain. It is the same at every `run` site.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct DomainRules {
    pub brain: BrainId,
    pub goals: Vec<GoalRule>,
    pub actions: Vec<ActionRule>,
}

impl DomainRules {
    /// Every fact that a goal wants or an action needs, with repeats.
    pub(crate) fn facts(&self) -> impl Iterator<Item = &Fact> {
        let wants = self.goals.iter().flat_map(|goal| &goal.want);
        wants.chain(self.actions.iter().flat_map(|action| &action.needs))
    }

    pub(crate) fn place_count(&self) -> u32 {
        self.actions.iter().filter_map(|action| action.place).max().map_or(0, |last| last + 1)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct GoalRule {
    pub name: Arc<str>,
    pub want: Vec<Fact>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ActionRule {
    pub name: Arc<str>,
    pub needs: Vec<Fact>,
    /// Applied in order. What `exclusive` takes away is spelled out, before what was written.
    pub gives: Vec<Effect>,
    /// Where it leaves the agent: one of the [`DomainInputs::places`](super::DomainInputs::places).
    pub place: Option<u32>,
    /// At any `run` site. It is false in a domain with no `at`.
    pub cost_reads_self: bool,
}

impl ActionRule {
    pub(crate) fn effect_amounts(&self) -> impl Iterator<Item = u32> {
        self.gives.iter().filter_map(|effect| effect.change.amount())
    }

    /// Whether it has an `at` or an effect with an expression, either of which may be unset.
    pub(crate) fn has_inputs(&self) -> bool {
        self.place.is_some() || self.effect_amounts().next().is_some()
    }
}

/// The number in a fact or an effect.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Amount {
    Literal(f64),
    /// One of the [`DomainInputs::amounts`](super::DomainInputs::amounts).
    Read(u32),
}

impl Amount {
    #[inline(always)]
    fn with(self, read: impl FnOnce(u32) -> f64) -> f64 {
        match self {
            Self::Literal(number) => number,
            Self::Read(index) => read(index),
        }
    }
}

/// One variable of the planner's state. Each is independent: an effect on one changes no other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Subject {
    /// A `bool`, trigger, `int`, `float` or enum.
    Key(KeyId),
    Belief(BeliefId),
    IsSet(KeyId),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Fact {
    pub text: Arc<str>,
    pub subject: Subject,
    pub test: FactTest<Amount>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum FactTest<Number = f64> {
    /// `KEY` or `not KEY`. Unset counts as false.
    Is(bool),
    /// Never holds of an unset value. For a `float` key the literal is already rounded to `f32`.
    Compare(Comparison, Number),
}

impl FactTest<Amount> {
    /// `read` gives the value of its expression, if it has one.
    #[inline(always)]
    pub(crate) fn with(self, read: impl FnOnce(u32) -> f64) -> FactTest {
        match self {
            Self::Is(truth) => FactTest::Is(truth),
            Self::Compare(comparison, amount) => FactTest::Compare(comparison, amount.with(read)),
        }
    }

    /// The number of its expression.
    pub(crate) fn amount(self) -> Option<u32> {
        if let Self::Compare(_, Amount::Read(index)) = self { Some(index) } else { None }
    }

    /// Whether a number that rises, or one that falls, can come to give that answer.
    pub(crate) fn can_be_reached(self, truth: bool, is_rising: bool) -> bool {
        // What it is compared with makes no difference that far out.
        let (test, far) = (self.with(|_| 0.0), if is_rising { f64::MAX } else { f64::MIN });
        test.holds(far) == truth || test.holds(-far) != truth
    }
}

impl FactTest {
    /// `value` is as expressions compute it, with NaN for unset.
    #[inline]
    pub(crate) fn holds(self, value: f64) -> bool {
        match self {
            Self::Is(wanted) => (value.abs() > 0.0) == wanted,
            Self::Compare(comparison, literal) => comparison.holds(value, literal),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Effect {
    pub text: Arc<str>,
    pub subject: Subject,
    pub change: Change<Amount>,
}

impl Effect {
    /// Whether it can take the fact from `!truth` to `truth`. `read` gives the value of an expression in either.
    #[inline]
    pub(crate) fn can_make(&self, fact: &Fact, truth: bool, read: impl Fn(u32) -> f64) -> bool {
        self.subject == fact.subject
            && match self.change.with(&read) {
                Change::Assign(value) => fact.test.with(&read).holds(value) == truth,
                Change::Add(amount) => fact.test.can_be_reached(truth, amount > 0.0),
            }
    }
}

/// The amount suits the key: whole for an `int`, rounded to `f32` for a `float`, 0 or 1 for a `bool`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Change<Number = f64> {
    Assign(Number),
    /// `+=`, or `-=` with the sign turned. Unset stays unset. The sum is stored as `Value::from_number` has it.
    Add(Number),
}

impl Change<Amount> {
    /// `read` gives the value of its expression, if it has one.
    #[inline(always)]
    pub(crate) fn with(self, read: impl FnOnce(u32) -> f64) -> Change {
        match self {
            Self::Assign(amount) => Change::Assign(amount.with(read)),
            Self::Add(amount) => Change::Add(amount.with(read)),
        }
    }

    /// The number of its expression.
    pub(crate) fn amount(self) -> Option<u32> {
        let (Self::Assign(amount) | Self::Add(amount)) = self;
        if let Amount::Read(index) = amount { Some(index) } else { None }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Goal {
    pub priority: Formula,
    pub only_if: Option<Formula>,
    pub only_while: Option<Formula>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct DomainAction {
    pub cost: Formula,
    pub apply: bool,
    pub for_each: Option<ForEach>,
}

impl DomainAction {
    /// Its cost, where neither that nor its being available depends on any key. Otherwise NaN.
    pub(crate) fn fixed_cost(&self, rule: &ActionRule, gate: Option<&Gate>) -> f64 {
        let is_always_available = gate.is_none() && self.for_each.is_none() && !rule.has_inputs();
        match self.cost.expr {
            Expr::Constant(cost) if is_always_available => counted_cost(cost),
            _ => f64::NAN,
        }
    }
}

/// What an action's `cost` counts as: negative is zero, and unset (NaN) stays unset.
pub(crate) fn counted_cost(cost: f64) -> f64 {
    if cost <= 0.0 { 0.0 } else { cost }
}

/// An action costs what the first of its cheapest candidates does. This takes in one more, whose cost is NaN if the
/// action is not available for it.
#[inline]
pub(crate) fn cheaper<T>(cheapest: Option<(f64, T)>, (cost, candidate): (f64, T)) -> Option<(f64, T)> {
    let cost = counted_cost(cost);
    let is_cheaper = !cost.is_nan() && cheapest.as_ref().is_none_or(|(least, _)| cost < *least);
    if is_cheaper { Some((cost, candidate)) } else { cheapest }
}
