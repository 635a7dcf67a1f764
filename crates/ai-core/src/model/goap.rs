use std::sync::Arc;

use super::{ForEach, Formula, Node};
use crate::expr::Comparison;
use crate::value::time::Micros;
use crate::value::{BeliefId, BrainId, DomainId, KeyId};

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
    pub test: FactTest,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum FactTest {
    /// `KEY` or `not KEY`. Unset counts as false.
    Is(bool),
    /// Never holds of an unset value. For a `float` key the literal is already rounded to `f32`.
    Compare(Comparison, f64),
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
    pub change: Change,
}

impl Effect {
    /// Whether it can take the fact from `!truth` to `truth`.
    pub(crate) fn can_make(&self, fact: &Fact, truth: bool) -> bool {
        self.subject == fact.subject
            && match self.change {
                Change::Assign(value) => fact.test.holds(value) == truth,
                Change::Add(amount) => fact.test.can_be_reached(truth, amount > 0.0),
            }
    }
}

impl FactTest {
    /// Whether a number that rises, or one that falls, can come to give that answer.
    pub(crate) fn can_be_reached(self, truth: bool, is_rising: bool) -> bool {
        let far = if is_rising { f64::MAX } else { f64::MIN };
        self.holds(far) == truth || self.holds(-far) != truth
    }
}

/// The amount suits the key: whole for an `int`, rounded to `f32` for a `float`, 0 or 1 for a `bool`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Change {
    Assign(f64),
    /// `+=`, or `-=` with the sign turned. Unset stays unset. The sum is stored as `Value::from_number` has it.
    Add(f64),
}

/// A domain at one `run` site. `goals` and `actions` line up with those of its rules.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Domain {
    pub rules: DomainId,
    pub goals: Vec<Goal>,
    pub actions: Vec<DomainAction>,
    /// Each is a key (`Expr::Key`, or `Expr::Count` for a list) or a belief.
    pub replan_on: Vec<Formula>,
    pub retry_after: Micros,
    /// Zero or more.
    pub margin: f64,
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
    pub node: Node,
}
