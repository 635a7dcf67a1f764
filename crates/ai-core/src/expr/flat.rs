//! Evaluates expressions for many candidates of a list at once, with the results that each would give alone.
//!
//! What is the same for every candidate is worked out once. What has no vector form is left to the caller, a candidate at a time.

use std::array::from_fn;

use multiversion::multiversion;

use super::evaluate::calculate;
use super::geometry::metres;
use super::{Arithmetic, Comparison, Expr, Field, Precision, Scope};
use crate::value::{Candidate, ValueType, VariableId};

/// Candidates in a chunk.
pub(crate) const CHUNK: usize = 16;

/// One number for each candidate of a chunk, with NaN for unset.
pub(crate) type Lanes = [f64; CHUNK];

/// One step of a stack machine. Each index is into the workspace's `fixed`, or its `singles`.
#[derive(Clone, Copy, Debug)]
enum Step {
    Fixed(usize),
    Single(usize),
    Number(u8),
    Flag(u8),
    /// From the point that begins there.
    Distance(usize),
    Negate,
    Abs,
    Not,
    Arithmetic(Arithmetic, Precision),
    Compare(Comparison),
    And,
    Or,
    Choose,
}

/// Some expressions over one `for_each` variable. Reading them must ask for nothing, since every part of each is read.
#[derive(Debug)]
pub(crate) struct FlatExprs {
    pub variable: VariableId,
    steps: Vec<Step>,
    /// The parts that do not depend on the candidate, each with whether it is a point.
    fixed: Vec<(Expr, bool)>,
    /// The parts that the caller evaluates.
    pub singles: Vec<Expr>,
    count: usize,
    depth: usize,
}

#[derive(Debug, Default)]
pub(crate) struct FlatWorkspace {
    fixed: Vec<f64>,
    units_per_metre: f64,
    /// In: beside [`FlatExprs::singles`].
    pub singles: Vec<Lanes>,
    stack: Vec<Lanes>,
}

impl FlatExprs {
    pub(crate) fn new<'e>(exprs: impl IntoIterator<Item = &'e Expr>, variable: VariableId) -> Self {
        let (steps, fixed, singles) = Default::default();
        let mut flat = Self { variable, steps, fixed, singles, count: 0, depth: 0 };
        for expr in exprs {
            flat.add(expr, flat.count);
            flat.count += 1;
        }
        flat
    }

    /// `below` results are on the stack.
    fn add(&mut self, expr: &Expr, below: usize) {
        self.depth = self.depth.max(below + 1);
        let own = self.variable;
        let varies = |expr: &Expr| expr.variables().contains(&own);
        let is_position = |expr: &Expr| matches!(*expr, Expr::Item { variable, field: Field::Position, .. } if variable == own);
        let step = match expr {
            _ if !varies(expr) => Step::Fixed(self.fix(expr, false)),
            Expr::Item { field: Field::Number(index), .. } => Step::Number(*index),
            Expr::Item { field: Field::Flag(index), .. } => Step::Flag(*index),
            Expr::Distance(pair) if is_position(&pair[0]) && !varies(&pair[1]) => {
                Step::Distance(self.fix(&pair[1], true))
            }
            Expr::Distance(pair) if is_position(&pair[1]) && !varies(&pair[0]) => {
                Step::Distance(self.fix(&pair[0], true))
            }
            Expr::Negate(_) => self.after_operands(expr, below, Step::Negate),
            Expr::Abs(_) => self.after_operands(expr, below, Step::Abs),
            Expr::Not(_) => self.after_operands(expr, below, Step::Not),
            Expr::Choose(_) => self.after_operands(expr, below, Step::Choose),
            Expr::Compare(comparison, _) => self.after_operands(expr, below, Step::Compare(*comparison)),
            Expr::Arithmetic(operation, precision, _) => {
                self.after_operands(expr, below, Step::Arithmetic(*operation, *precision))
            }
            Expr::All(terms) | Expr::Any(terms) if terms.len() > 1 => {
                self.add(&terms[0], below);
                for term in &terms[1..] {
                    self.add(term, below + 1);
                    self.steps.push(if matches!(expr, Expr::All(_)) { Step::And } else { Step::Or });
                }
                return;
            }
            _ => {
                self.singles.push(expr.clone());
                Step::Single(self.singles.len() - 1)
            }
        };
        self.steps.push(step);
    }

    fn after_operands(&mut self, expr: &Expr, below: usize, step: Step) -> Step {
        (below..).zip(expr.operands()).for_each(|(below, operand)| self.add(operand, below));
        step
    }

    /// Each takes three numbers, as a point does.
    fn fix(&mut self, expr: &Expr, is_point: bool) -> usize {
        self.fixed.push((expr.clone(), is_point));
        3 * (self.fixed.len() - 1)
    }

    /// Comes before the chunks of a list.
    pub(crate) fn prepare(&self, scope: &impl Scope, workspace: &mut FlatWorkspace) {
        workspace.units_per_metre = scope.units_per_metre().into();
        workspace.fixed.clear();
        for (expr, is_point) in &self.fixed {
            workspace.fixed.extend(match is_point {
                true => expr
                    .value(scope, ValueType::Vec3)
                    .as_vec3()
                    .map_or([f64::NAN; 3], |it| it.as_dvec3().into()),
                false => [expr.number(scope); 3],
            });
        }
        for (room, needed) in
            [(&mut workspace.singles, self.singles.len()), (&mut workspace.stack, self.depth)]
        {
            room.resize(room.len().max(needed), [0.0; CHUNK]);
        }
    }

    /// The value of each expression for the first candidates of `list`. Lanes beyond its end hold anything.
    #[inline]
    pub(crate) fn evaluate<'w>(
        &self,
        list: &[Candidate],
        workspace: &'w mut FlatWorkspace,
        simd: bool,
    ) -> &'w [Lanes] {
        let chunk = match (list.first_chunk(), list) {
            (Some(chunk), _) => chunk,
            (None, [first, ..]) => &from_fn(|lane| *list.get(lane).unwrap_or(first)),
            (None, []) => return &[],
        };
        if simd {
            run_with_best_instructions(&self.steps, chunk, workspace);
        } else {
            run(&self.steps, chunk, workspace);
        }
        &workspace.stack[..self.count]
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn run_with_best_instructions(steps: &[Step], chunk: &[Candidate; CHUNK], workspace: &mut FlatWorkspace) {
    run(steps, chunk, workspace);
}

// Each `match` stands outside the loops over lanes, which leaves those without a branch.
#[inline(always)]
fn run(steps: &[Step], chunk: &[Candidate; CHUNK], workspace: &mut FlatWorkspace) {
    let FlatWorkspace { fixed, units_per_metre, singles, stack } = workspace;
    let mut stack = Stack { lanes: stack, height: 0 };
    for step in steps {
        match *step {
            Step::Fixed(place) => stack.push(|_| fixed[place]),
            Step::Single(place) => stack.push(|lane| singles[place][lane]),
            Step::Number(index) => stack.push(|lane| chunk[lane].fields[usize::from(index)].into()),
            Step::Flag(index) => stack.push(|lane| number(chunk[lane].fields[usize::from(index)] != 0.0)),
            Step::Distance(place) => {
                let (from, units) = (&fixed[place..place + 3], *units_per_metre);
                let mut way = [[0.0; CHUNK]; 3];
                for (axis, way) in way.iter_mut().enumerate() {
                    way.iter_mut()
                        .zip(chunk)
                        .for_each(|(way, to)| *way = from[axis] - f64::from(to.position[axis]));
                }
                // Dividing is slow, and most hosts count in metres.
                if units == 1.0 {
                    stack.push(|lane| metres([way[0][lane], way[1][lane], way[2][lane]], 1.0));
                } else {
                    stack.push(|lane| metres([way[0][lane], way[1][lane], way[2][lane]], units));
                }
            }
            Step::Negate => stack.change(|value| -value),
            Step::Abs => stack.change(f64::abs),
            Step::Not => stack.change(|value| number(!is_true(value))),
            Step::And => stack.join(|left, right| number(is_true(left) & is_true(right))),
            Step::Or => stack.join(|left, right| number(is_true(left) | is_true(right))),
            Step::Compare(comparison) => {
                let [less, equal, greater] = [-1.0, 0.0, 1.0].map(|left| comparison.holds(left, 0.0));
                stack.join(|left, right| {
                    number(less & (left < right) | equal & (left == right) | greater & (left > right))
                });
            }
            Step::Arithmetic(operation, precision) => match operation {
                Arithmetic::Add => stack.calculate(Arithmetic::Add, precision),
                Arithmetic::Subtract => stack.calculate(Arithmetic::Subtract, precision),
                Arithmetic::Multiply => stack.calculate(Arithmetic::Multiply, precision),
                Arithmetic::Divide => stack.calculate(Arithmetic::Divide, precision),
                Arithmetic::Min => stack.calculate(Arithmetic::Min, precision),
                Arithmetic::Max => stack.calculate(Arithmetic::Max, precision),
            },
            Step::Choose => {
                let (otherwise, then, condition) = (stack.pop(), stack.pop(), stack.pop());
                stack.push(|lane| if is_true(condition[lane]) { then[lane] } else { otherwise[lane] });
            }
        }
    }
}

#[inline(always)]
pub(crate) fn is_true(number: f64) -> bool {
    number.abs() > 0.0
}

#[inline(always)]
fn number(truth: bool) -> f64 {
    if truth { 1.0 } else { 0.0 }
}

struct Stack<'a> {
    lanes: &'a mut [Lanes],
    height: usize,
}

impl Stack<'_> {
    #[inline(always)]
    fn push(&mut self, value_of: impl Fn(usize) -> f64) {
        let mut values = [0.0; CHUNK];
        for (lane, value) in values.iter_mut().enumerate() {
            *value = value_of(lane);
        }
        self.lanes[self.height] = values;
        self.height += 1;
    }

    #[inline(always)]
    fn pop(&mut self) -> Lanes {
        self.height -= 1;
        self.lanes[self.height]
    }

    #[inline(always)]
    fn change(&mut self, change: impl Fn(f64) -> f64) {
        let values = self.pop();
        self.push(|lane| change(values[lane]));
    }

    #[inline(always)]
    fn join(&mut self, join: impl Fn(f64, f64) -> f64) {
        let (right, left) = (self.pop(), self.pop());
        self.push(|lane| join(left[lane], right[lane]));
    }

    #[inline(always)]
    fn calculate(&mut self, operation: Arithmetic, precision: Precision) {
        match precision {
            Precision::Exact => self.join(|left, right| calculate(operation, Precision::Exact, left, right)),
            Precision::Single => {
                self.join(|left, right| calculate(operation, Precision::Single, left, right))
            }
        }
    }
}
