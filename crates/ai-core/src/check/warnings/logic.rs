//! Decides whether some conditions can be true together.
//!
//! A condition is made of comparisons of a *subject* with a number. Different subjects are taken to be independent,
//! so "they cannot" is always right, while "they can" may overlook some arithmetic.

use std::cell::Cell;
use std::collections::HashSet;

use crate::expr::{Arithmetic, Comparison, Expr, Field, Precision};
use crate::model::Model;
use crate::value::{BeliefId, KeyId, ValueType};

/// The work that one question may take, and all those of a load. Past either, the answer is not known.
const STEPS_PER_QUESTION: usize = 50_000;
const STEPS_PER_LOAD: usize = 20_000_000;

#[derive(Clone)]
pub(super) enum Condition<'a> {
    Test(Test<'a>),
    All(Vec<Self>),
    Any(Vec<Self>),
    /// It might be either, and so might its opposite.
    Unknown,
}

#[derive(Clone, Copy)]
pub(super) struct Test<'a> {
    subject: Subject<'a>,
    comparison: Comparison,
    number: f64,
    if_unset: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Subject<'a> {
    Key(KeyId),
    /// With its count of terms, as is the next.
    Value(usize, &'a Expr),
    /// The first less the second.
    Difference(usize, &'a Expr, &'a Expr),
}

/// Every number is at least this, so a comparison with it tests for being set.
const LOWEST: f64 = f64::NEG_INFINITY;

impl<'a> Condition<'a> {
    pub(super) const ALWAYS: Self = Self::All(Vec::new());
    pub(super) const NEVER: Self = Self::Any(Vec::new());

    pub(super) fn of_key(key: KeyId, comparison: Comparison, number: f64) -> Self {
        Self::Test(Test { subject: Subject::Key(key), comparison, number, if_unset: false })
    }

    pub(super) fn is_set(expr: &'a Expr) -> Self {
        Self::compared(expr, Comparison::GreaterOrEqual, LOWEST)
    }

    /// What is made of literals alone is not known: it is a switch, or stands for an argument that a `run` will give.
    fn compared(expr: &'a Expr, comparison: Comparison, number: f64) -> Self {
        let subject = match (expr, terms(expr)) {
            (Expr::Key(key), _) => Subject::Key(*key),
            (Expr::Constant(_) | Expr::Point(_), _) | (_, None) => return Self::Unknown,
            (_, Some(terms)) => Subject::Value(terms, expr),
        };
        if number.is_nan() {
            Self::Unknown
        } else {
            Self::Test(Test { subject, comparison, number, if_unset: false })
        }
    }

    fn between([left, right]: &'a [Expr; 2], comparison: Comparison) -> Self {
        match (left, right, terms(left).zip(terms(right))) {
            (_, Expr::Constant(number), _) => Self::compared(left, comparison, *number),
            (Expr::Constant(number), ..) => Self::compared(right, comparison.mirrored(), *number),
            (.., Some((first, second))) => {
                let subject = Subject::Difference(first + second, left, right);
                Self::Test(Test { subject, comparison, number: 0.0, if_unset: false })
            }
            (.., None) => Self::Unknown,
        }
    }

    /// All of the parts, of which none is looked at after one that is [`Self::NEVER`].
    pub(super) fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut all = Vec::new();
        for part in parts {
            match part {
                Self::All(inner) => all.extend(inner),
                _ if part.is_never() => return part,
                _ => all.push(part),
            }
        }
        Self::All(all)
    }

    pub(super) fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut any = Vec::new();
        for part in parts {
            match part {
                Self::Any(inner) => any.extend(inner),
                _ if part.is_always() => return part,
                _ => any.push(part),
            }
        }
        Self::Any(any)
    }

    pub(super) fn is_always(&self) -> bool {
        matches!(self, Self::All(parts) if parts.is_empty())
    }

    pub(super) fn is_never(&self) -> bool {
        matches!(self, Self::Any(parts) if parts.is_empty())
    }

    pub(super) fn negated(&self) -> Self {
        match self {
            Self::Test(test) => {
                Self::Test(Test { comparison: opposite(test.comparison), if_unset: !test.if_unset, ..*test })
            }
            Self::All(parts) => Self::Any(parts.iter().map(Self::negated).collect()),
            Self::Any(parts) => Self::All(parts.iter().map(Self::negated).collect()),
            Self::Unknown => Self::Unknown,
        }
    }

    /// The same, but that it is not made true by comparing something unset.
    pub(super) fn with_values_set(mut self) -> Self {
        let mut pending = vec![&mut self];
        while let Some(part) = pending.pop() {
            match part {
                Self::Test(test) => test.if_unset &= test.number == LOWEST,
                Self::All(parts) | Self::Any(parts) => pending.extend(parts),
                Self::Unknown => {}
            }
        }
        self
    }
}

/// `None` if there is a `null` among them.
fn terms(expr: &Expr) -> Option<usize> {
    if matches!(expr, Expr::Constant(number) if number.is_nan()) {
        return None;
    }
    expr.operands().iter().try_fold(1, |sum, operand| Some(sum + terms(operand)?))
}

fn opposite(comparison: Comparison) -> Comparison {
    match comparison {
        Comparison::Equal => Comparison::NotEqual,
        Comparison::NotEqual => Comparison::Equal,
        Comparison::Less => Comparison::GreaterOrEqual,
        Comparison::LessOrEqual => Comparison::Greater,
        Comparison::Greater => Comparison::LessOrEqual,
        Comparison::GreaterOrEqual => Comparison::Less,
    }
}

/// The values that a subject may still have.
#[derive(Clone)]
struct Values {
    may_be_unset: bool,
    is_whole: bool,
    low: f64,
    high: f64,
    excluded: Vec<f64>,
}

impl Values {
    /// False if none is left.
    fn narrow(&mut self, comparison: Comparison, number: f64, if_unset: bool) -> bool {
        self.may_be_unset &= if_unset;
        let (low, high) = match comparison {
            Comparison::Equal => (number, number),
            Comparison::Less => (f64::MIN, number.next_down()),
            Comparison::LessOrEqual => (f64::MIN, number),
            Comparison::Greater => (number.next_up(), f64::MAX),
            Comparison::GreaterOrEqual => (number, f64::MAX),
            Comparison::NotEqual => {
                self.excluded.push(number);
                (f64::MIN, f64::MAX)
            }
        };
        (self.low, self.high) = (self.low.max(low), self.high.min(high));
        loop {
            self.low = if self.is_whole { self.low.ceil() } else { self.low };
            let Some(place) = self.excluded.iter().position(|number| *number == self.low) else { break };
            self.low = self.excluded.swap_remove(place).next_up();
        }
        self.may_be_unset || self.low <= self.high
    }
}

/// One way in which the conditions might be true.
#[derive(Clone, Default)]
struct Case<'c, 'a> {
    pending: Vec<&'c Condition<'a>>,
    /// One of each must be true.
    choices: Vec<&'c [Condition<'a>]>,
    known: Vec<(Subject<'a>, Values)>,
    tests: usize,
    has_unknown: bool,
}

pub(super) struct Logic<'m> {
    model: &'m Model,
    /// Those that have a warning of their own. They count as unknown, so that their uses get none.
    pub faulty_beliefs: HashSet<BeliefId>,
    steps: Cell<usize>,
}

impl<'m> Logic<'m> {
    pub(super) fn new(model: &'m Model) -> Self {
        Self { model, faulty_beliefs: HashSet::new(), steps: Cell::new(0) }
    }

    /// Counts some work. False once the load has taken too much.
    pub(super) fn spend(&self, steps: usize) -> bool {
        self.steps.set(self.steps.get().saturating_add(steps));
        self.steps.get() <= STEPS_PER_LOAD
    }

    pub(super) fn condition<'a>(&self, expr: &'a Expr) -> Condition<'a> {
        let is_choice = |expr: &Expr| matches!(expr, Expr::Choose(_));
        let each = |operand| self.condition(operand);
        match expr {
            _ if !self.spend(1) => Condition::Unknown,
            Expr::Belief(belief, _) if self.faulty_beliefs.contains(belief) => Condition::Unknown,
            Expr::Belief(_, body) => each(body),
            Expr::Not(inner) => each(inner).negated(),
            Expr::All(parts) => Condition::All(parts.iter().map(each).collect()),
            Expr::Any(parts) => Condition::Any(parts.iter().map(each).collect()),
            Expr::IsSet(inner) => Condition::is_set(inner),
            Expr::Compare(comparison, pair) => Condition::between(pair, *comparison),
            Expr::Same(true, pair) => Condition::between(pair, Comparison::Equal),
            Expr::Same(false, pair) => Condition::between(pair, Comparison::NotEqual),
            // Its test is needed twice, which would double at each level of tests inside tests.
            Expr::Choose(parts) if !parts[0].has(&is_choice) => self.choice(parts),
            _ => Condition::compared(expr, Comparison::NotEqual, 0.0),
        }
    }

    #[inline(never)]
    fn choice<'a>(&self, parts: &'a [Expr; 3]) -> Condition<'a> {
        let [test, first, second] = parts.each_ref().map(|part| self.condition(part));
        Condition::Any(vec![Condition::All(vec![test.negated(), second]), Condition::All(vec![test, first])])
    }

    pub(super) fn is_impossible(&self, conditions: &[&Condition]) -> bool {
        self.is_possible(conditions) == Some(false)
    }

    /// Whether all can be true at once. `None` if that is not known.
    pub(super) fn is_possible(&self, conditions: &[&Condition]) -> Option<bool> {
        let last_step = self.steps.get().saturating_add(STEPS_PER_QUESTION);
        let spend = |steps| (self.spend(steps) && self.steps.get() <= last_step).then_some(());
        let mut cases = vec![Case { pending: conditions.to_vec(), ..Case::default() }];
        'cases: while let Some(mut case) = cases.pop() {
            while let Some(condition) = case.pending.pop() {
                spend(1)?;
                match condition {
                    Condition::Unknown => case.has_unknown = true,
                    Condition::All(parts) => {
                        spend(parts.len())?;
                        case.pending.extend(parts);
                    }
                    Condition::Any(parts) => case.choices.push(parts),
                    Condition::Test(test) => {
                        spend(case.tests * test.subject.terms())?;
                        if !self.assume(&mut case, test) {
                            continue 'cases;
                        }
                    }
                }
            }
            spend(case.choices.len() + case.tests)?;
            let Some(shortest) = (0..case.choices.len()).min_by_key(|place| case.choices[*place].len())
            else {
                return (!case.has_unknown).then_some(true);
            };
            let Some((first, rest)) = case.choices.swap_remove(shortest).split_first() else { continue };
            if !rest.is_empty() {
                let mut otherwise = case.clone();
                otherwise.choices.push(rest);
                cases.push(otherwise);
            }
            case.pending.push(first);
            cases.push(case);
        }
        Some(false)
    }

    /// False if the test cannot be true in that case.
    fn assume<'a>(&self, case: &mut Case<'_, 'a>, test: &Test<'a>) -> bool {
        let Test { subject, comparison, number, if_unset } = *test;
        case.tests += 1;
        for (known, values) in &mut case.known {
            if *known == subject {
                return values.narrow(comparison, number, if_unset);
            }
            if matches!(subject, Subject::Difference(terms, left, right) if *known == Subject::Difference(terms, right, left))
            {
                return values.narrow(comparison.mirrored(), number, if_unset);
            }
        }
        let mut values = self.values_of(subject);
        let is_possible = values.narrow(comparison, number, if_unset);
        case.known.push((subject, values));
        is_possible
    }

    fn values_of(&self, subject: Subject) -> Values {
        let of_type = |kind, values: &[String]| match kind {
            ValueType::Bool | ValueType::Trigger => (true, 0.0, 1.0),
            ValueType::Enum => (true, 0.0, values.len() as f64 - 1.0),
            _ => (kind == ValueType::Int, f64::MIN, f64::MAX),
        };
        let (is_whole, low, high) = match subject {
            Subject::Key(key) => {
                let declared = &self.model.keys[key.index()].declared;
                of_type(declared.kind, &declared.values)
            }
            Subject::Value(_, Expr::Let(name)) => of_type(name.kind, &name.values),
            Subject::Value(_, Expr::Item { field: Field::Flag(_), .. }) => (true, 0.0, 1.0),
            Subject::Value(_, Expr::Angle(_)) => (false, 0.0, 180.0),
            Subject::Value(
                _,
                expr @ (Expr::Count(_) | Expr::Distance(_) | Expr::Since(_) | Expr::Abs(_)),
            ) => (is_whole(self.model, expr), 0.0, f64::MAX),
            Subject::Value(_, expr) => (is_whole(self.model, expr), f64::MIN, f64::MAX),
            Subject::Difference(..) => (false, f64::MIN, f64::MAX),
        };
        Values { may_be_unset: true, is_whole, low, high, excluded: Vec::new() }
    }
}

impl Subject<'_> {
    fn terms(self) -> usize {
        match self {
            Self::Key(_) => 1,
            Self::Value(terms, _) | Self::Difference(terms, ..) => terms,
        }
    }
}

/// Whether it is a number that cannot have a fraction.
pub(super) fn is_whole(model: &Model, expr: &Expr) -> bool {
    let are_whole = |operands: &[Expr]| operands.iter().all(|operand| is_whole(model, operand));
    match expr {
        Expr::Constant(number) => number.fract() == 0.0,
        Expr::Key(key) => model.keys[key.index()].declared.kind == ValueType::Int,
        Expr::Let(name) => name.kind == ValueType::Int,
        Expr::Count(_) | Expr::Arithmetic(_, Precision::Exact, _) => true,
        Expr::Arithmetic(Arithmetic::Divide, ..) => false,
        Expr::Arithmetic(..) | Expr::Remainder(..) | Expr::Negate(_) | Expr::Abs(_) => {
            are_whole(expr.operands())
        }
        Expr::Choose(parts) => are_whole(&parts[1..]),
        _ => false,
    }
}
