use std::collections::HashMap;
use std::fmt;
use std::rc::Rc;

use crate::expr::{Comparison, Expr, renumber};
use crate::model::Type;
use crate::value::limits::{MAX_EXPRESSION_DEPTH, MAX_EXPRESSION_TERMS};
use crate::value::{Value, ValueType};

/// The type of an expression.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ExprType {
    Bool,
    Int,
    Float,
    Enum(Rc<EnumValues>),
    Entity,
    Vec3,
    /// Its error has been reported. It agrees with every type, so that no more follow from it.
    Faulty,
}

/// An enum's values.
#[derive(Debug)]
pub(crate) struct EnumValues {
    /// By number.
    pub names: Vec<String>,
    written: Vec<String>,
    numbers: HashMap<String, usize>,
}

impl EnumValues {
    fn new(declared: &Type) -> Self {
        let written: Vec<String> = declared.written_values().cloned().collect();
        let numbers = written.iter().cloned().zip(declared.written_order.iter().copied()).collect();
        Self { names: declared.values.clone(), written, numbers }
    }
}

impl PartialEq for EnumValues {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.written == other.written
    }
}

impl ExprType {
    /// The type that reading such a key or parameter gives.
    pub(crate) fn of(declared: &Type) -> Self {
        match declared.kind {
            ValueType::Bool | ValueType::Trigger => Self::Bool,
            ValueType::Int => Self::Int,
            ValueType::Float => Self::Float,
            ValueType::Enum => Self::Enum(Rc::new(EnumValues::new(declared))),
            ValueType::Entity => Self::Entity,
            ValueType::Vec3 => Self::Vec3,
            ValueType::List => Self::Faulty,
        }
    }

    /// The type of a key that would hold it.
    pub(crate) fn held_as(&self) -> ValueType {
        match self {
            Self::Bool => ValueType::Bool,
            Self::Int => ValueType::Int,
            Self::Float | Self::Faulty => ValueType::Float,
            Self::Enum(_) => ValueType::Enum,
            Self::Entity => ValueType::Entity,
            Self::Vec3 => ValueType::Vec3,
        }
    }

    pub(crate) fn is_number(&self) -> bool {
        matches!(self, Self::Int | Self::Float)
    }

    /// Whether one can be compared with the other, or stored in it.
    pub(crate) fn agrees_with(&self, other: &Self) -> bool {
        self == other || (self.is_number() && other.is_number()) || [self, other].contains(&&Self::Faulty)
    }

    /// Whether a brain's parameter of this type takes an argument of that one.
    pub(crate) fn accepts(&self, argument: &Self) -> bool {
        self.agrees_with(argument) && (self, argument) != (&Self::Int, &Self::Float)
    }

    /// The error for a comparison such as `<` of what is no number and no enum.
    pub(crate) fn lacks_order_for(&self, comparison: Comparison) -> Option<String> {
        let has_order = self.is_number() || matches!(self, Self::Enum(_));
        (comparison.needs_order() && !has_order).then(|| format!("{self} has no order, only `==` and `!=`"))
    }

    /// An enum with its values numbered as they are written, which after a reload they need not be.
    pub(crate) fn in_written_order(&self) -> Self {
        let Self::Enum(values) = self else { return self.clone() };
        let (written, numbers) = (values.written.clone(), values.written.iter().cloned().zip(0..).collect());
        Self::Enum(Rc::new(EnumValues { names: written.clone(), written, numbers }))
    }

    pub(crate) fn enum_values(&self) -> &[String] {
        if let Self::Enum(values) = self { &values.written } else { &[] }
    }

    /// The number of one of an enum's values.
    pub(crate) fn enum_value(&self, name: &str) -> Option<usize> {
        if let Self::Enum(values) = self { values.numbers.get(name).copied() } else { None }
    }
}

impl fmt::Display for ExprType {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool => formatter.write_str("a bool"),
            Self::Int => formatter.write_str("an int"),
            Self::Float => formatter.write_str("a float"),
            Self::Enum(_) => {
                let values = self.enum_values();
                let more = if values.len() > 4 { ", …" } else { "" };
                write!(formatter, "an enum of [{}{more}]", values[..values.len().min(4)].join(", "))
            }
            Self::Entity => formatter.write_str("an entity"),
            Self::Vec3 => formatter.write_str("a vec3"),
            Self::Faulty => formatter.write_str("a value"),
        }
    }
}

/// A checked expression, with its type and its size counted through beliefs and parameters.
#[derive(Clone, Debug)]
pub(crate) struct Term {
    pub expr: Expr,
    pub kind: ExprType,
    pub depth: usize,
    pub size: usize,
}

impl Term {
    pub(crate) fn leaf(expr: Expr, kind: ExprType) -> Self {
        Self { expr, kind, depth: 1, size: 1 }
    }

    pub(crate) fn number(value: f64, is_whole: bool) -> Self {
        Self::leaf(Expr::Constant(value), if is_whole { ExprType::Int } else { ExprType::Float })
    }

    pub(crate) fn faulty() -> Self {
        Self::leaf(Expr::Constant(f64::NAN), ExprType::Faulty)
    }

    pub(crate) fn constant(value: Value, kind: ExprType) -> Self {
        Self::leaf(value.as_vec3().map_or(Expr::Constant(value.to_number()), Expr::Point), kind)
    }

    /// The term that `make` builds over these operands.
    pub(crate) fn over<const N: usize>(
        operands: [Self; N],
        kind: ExprType,
        make: impl FnOnce([Expr; N]) -> Expr,
    ) -> Self {
        let (depth, size) = measure(&operands);
        Self { expr: make(operands.map(|operand| operand.expr)), kind, depth, size }
    }

    pub(crate) fn over_many(operands: Vec<Self>, kind: ExprType, make: fn(Vec<Expr>) -> Expr) -> Self {
        let (depth, size) = measure(&operands);
        Self { expr: make(operands.into_iter().map(|operand| operand.expr).collect()), kind, depth, size }
    }

    /// With the numbers of a type that it agrees with. Reloads can leave two enums with the same values numbered
    /// differently.
    pub(crate) fn numbered_as(self, wanted: &ExprType) -> Self {
        let (ExprType::Enum(own), ExprType::Enum(other)) = (&self.kind, wanted) else { return self };
        if Rc::ptr_eq(own, other) || own.numbers == other.numbers {
            return self;
        }
        let numbers: Box<[Option<usize>]> = own.names.iter().map(|name| wanted.enum_value(name)).collect();
        // The table counts for a term for each of its entries, since each use has one.
        let size = self.size + numbers.len();
        let expr = match self.expr {
            Expr::Constant(number) => Expr::Constant(renumber(&numbers, number)),
            expr => Expr::Renumbered(numbers, Box::new(expr)),
        };
        Self { expr, kind: wanted.clone(), depth: self.depth, size }
    }

    /// A literal as a `float` would hold it.
    pub(crate) fn rounded(mut self) -> Self {
        if let Expr::Constant(number) = &mut self.expr {
            *number = f64::from(*number as f32);
        }
        self
    }
}

fn measure(operands: &[Term]) -> (usize, usize) {
    operands.iter().fold((1, 1), |(depth, size), operand| (depth.max(operand.depth + 1), size + operand.size))
}

pub(super) fn too_deep() -> String {
    format!("the expression is nested deeper than the limit of {MAX_EXPRESSION_DEPTH} levels")
}

pub(super) fn too_long() -> String {
    format!("the expression has more terms than the limit of {MAX_EXPRESSION_TERMS}")
}
