//! The types that each operator and function takes and gives.

use glam::Vec3;

use super::calls::HIDEABLE;
use super::syntax::{Form, Syntax};
use super::term::{ExprType, Term};
use super::typing::{Typer, mismatch};
use crate::check::symbols::Symbol;
use crate::document::quoted;
use crate::expr::{Arithmetic, Comparison, Expr, Precision};

const FUNCTIONS: [(&str, &str); 6] = [
    ("distance", "two positions"),
    ("min", "two or more numbers"),
    ("max", "two or more numbers"),
    ("abs", "one number"),
    ("clamp", "a number, its lowest value and its highest"),
    ("count", "one list"),
];

impl Typer<'_> {
    /// Anything but a name, over operands that are already checked.
    pub(super) fn operation(&mut self, syntax: &Syntax, operands: Vec<Term>) -> Term {
        let wanted = match syntax.form {
            Form::Call(name) if !FUNCTIONS.iter().any(|&(function, _)| function == name) => {
                let word = self.item.part(self.callee(name, syntax));
                match self.symbols.get(name) {
                    _ if matches!(name, "ring" | "disc") => {
                        self.reader.error(&word, format!("`{name}` stands only in a `for_each`"))
                    }
                    // It may be a question whose own error has been reported.
                    Some(Symbol::Faulty) => {}
                    Some(Symbol::Key(..)) => self.reader.error(
                        &word,
                        format!(
                            "`{name}` takes no arguments; a question is a key with `ask: {{ params: ... }}`"
                        ),
                    ),
                    _ => {
                        let questions: Vec<_> =
                            self.symbols.names().filter(|name| self.is_question(name)).collect();
                        let functions = FUNCTIONS.iter().map(|(function, _)| *function).chain(HIDEABLE);
                        self.reader.unknown(&word, "function", functions.chain(questions));
                    }
                }
                return Term::faulty();
            }
            Form::Or | Form::And | Form::Not => ExprType::Bool,
            Form::Call("distance") => ExprType::Vec3,
            Form::IsSet(_) | Form::Compare(_) => ExprType::Faulty,
            _ => ExprType::Float,
        };
        let mut is_sound = true;
        for (operand, term) in syntax.operands.iter().zip(&operands) {
            if !term.kind.agrees_with(&wanted) {
                self.fault(operand.span.clone(), mismatch(self.slice(operand), &term.kind, &wanted));
            }
            is_sound &= term.kind != ExprType::Faulty && term.kind.agrees_with(&wanted);
        }
        if !is_sound {
            return Term::faulty();
        }
        if let (Form::Compare(comparison), [left, right]) = (syntax.form, operands.as_slice())
            && let Some(refusal) = incomparable(comparison, &left.kind, &right.kind)
        {
            return self.fault(syntax.span.clone(), format!("{refusal}, in {}", quoted(self.slice(syntax))));
        }
        apply(syntax.form, operands).unwrap_or_else(|| {
            let function = FUNCTIONS.iter().find(|&&(name, _)| syntax.form == Form::Call(name));
            let message = function
                .map_or("a vec3 is written as three numbers, `[x, y, z]`".to_owned(), |(name, takes)| {
                    format!("`{name}` takes {takes}")
                });
            self.fault(syntax.span.clone(), message)
        })
    }
}

fn incomparable(comparison: Comparison, left: &ExprType, right: &ExprType) -> Option<String> {
    if !left.agrees_with(right) {
        return Some(format!("type mismatch: {left} cannot be compared with {right}"));
    }
    left.lacks_order_for(comparison)
}

/// `None` if the number of operands is wrong.
fn apply(form: Form, operands: Vec<Term>) -> Option<Term> {
    Some(match form {
        Form::Number { value, is_whole } => Term::number(value, is_whole),
        Form::Or => Term::over_many(operands, ExprType::Bool, Expr::Any),
        Form::And => Term::over_many(operands, ExprType::Bool, Expr::All),
        Form::Not => unary(operands, ExprType::Bool, Expr::Not)?,
        Form::IsSet(true) => unary(operands, ExprType::Bool, Expr::IsSet)?,
        Form::IsSet(false) => {
            unary(vec![unary(operands, ExprType::Bool, Expr::IsSet)?], ExprType::Bool, Expr::Not)?
        }
        Form::Compare(comparison) => compare(comparison, operands.try_into().ok()?),
        Form::Arithmetic(operation) => arithmetic(operation, operands.try_into().ok()?),
        Form::Remainder => calculation(operands.try_into().ok()?, false, Expr::Remainder),
        Form::Negate | Form::Call("abs") => {
            let Term { expr, kind, .. } = operands.first()?;
            match (form, expr, kind.clone()) {
                (Form::Negate, Expr::Constant(number), kind) => {
                    Term::leaf(Expr::Constant(0.0 - number), kind)
                }
                (Form::Negate, _, kind) => unary(operands, kind, Expr::Negate)?,
                (_, _, kind) => unary(operands, kind, Expr::Abs)?,
            }
        }
        Form::Call("distance") => {
            Term::over::<2>(operands.try_into().ok()?, ExprType::Float, |pair| Expr::Distance(Box::new(pair)))
        }
        Form::Call(name @ ("min" | "max")) if operands.len() >= 2 => {
            extreme(if name == "min" { Arithmetic::Min } else { Arithmetic::Max }, operands)?
        }
        Form::Call("clamp") => {
            let [value, low, high] = operands.try_into().ok()?;
            arithmetic(Arithmetic::Max, [low, arithmetic(Arithmetic::Min, [high, value])])
        }
        Form::Point => {
            let [x, y, z] = <[Term; 3]>::try_from(operands).ok()?.map(|term| match term.expr {
                Expr::Constant(number) if !number.is_nan() => Some(number as f32),
                _ => None,
            });
            Term::leaf(Expr::Point(Vec3::new(x?, y?, z?)), ExprType::Vec3)
        }
        Form::Call(_) | Form::Name(_) | Form::Member => return None,
    })
}

fn unary(operands: Vec<Term>, kind: ExprType, make: fn(Box<Expr>) -> Expr) -> Option<Term> {
    Some(Term::over::<1>(operands.try_into().ok()?, kind, |[inner]| make(Box::new(inner))))
}

/// Splits the operands in halves, so that a long list is not a deep expression.
fn extreme(operation: Arithmetic, mut operands: Vec<Term>) -> Option<Term> {
    if operands.len() <= 1 {
        return operands.pop();
    }
    let later = operands.split_off(operands.len().div_ceil(2));
    Some(arithmetic(operation, [extreme(operation, operands)?, extreme(operation, later)?]))
}

fn compare(comparison: Comparison, [left, right]: [Term; 2]) -> Term {
    if matches!(left.kind, ExprType::Entity | ExprType::Vec3) {
        let equal = comparison == Comparison::Equal;
        return Term::over([left, right], ExprType::Bool, |pair| Expr::Same(equal, Box::new(pair)));
    }
    let numbering = if comparison.needs_order() { left.kind.in_written_order() } else { left.kind.clone() };
    let [left, right] = [left, right].map(|side| side.numbered_as(&numbering));
    let meets_float = [right.kind == ExprType::Float, left.kind == ExprType::Float];
    let side = |term: Term, meets_float| if meets_float { term.rounded() } else { term };
    let pair = [side(left, meets_float[0]), side(right, meets_float[1])];
    Term::over(pair, ExprType::Bool, |pair| Expr::Compare(comparison, Box::new(pair)))
}

fn arithmetic(operation: Arithmetic, pair: [Term; 2]) -> Term {
    calculation(pair, operation == Arithmetic::Divide, |precision, pair| {
        Expr::Arithmetic(operation, precision, pair)
    })
}

fn calculation(
    pair: [Term; 2],
    gives_fractions: bool,
    make: impl FnOnce(Precision, Box<[Expr; 2]>) -> Expr,
) -> Term {
    let has_float = pair.iter().any(|term| term.kind == ExprType::Float);
    let (kind, precision) = match has_float || gives_fractions {
        true => (ExprType::Float, Precision::Single),
        false => (ExprType::Int, Precision::Exact),
    };
    let pair = if has_float { pair.map(Term::rounded) } else { pair };
    Term::over(pair, kind, |pair| make(precision, Box::new(pair)))
}
