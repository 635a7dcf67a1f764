use std::collections::HashMap;
use std::fmt;
use std::rc::Rc;

use crate::expr::Expr;
use crate::model::Type;
use crate::value::limits::{MAX_EXPRESSION_DEPTH, MAX_EXPRESSION_TERMS};
use crate::value::{Value, ValueType};

/// The type of an expression.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Kind {
    Bool,
    Int,
    Float,
    Enum(Rc<EnumValues>),
    Entity,
    Vec3,
    /// Its error has been reported. It agrees with every type, so that no more follow from it.
    Faulty,
}

/// An enum's values, in order and by name.
#[derive(Debug)]
pub(crate) struct EnumValues {
    pub names: Vec<String>,
    places: HashMap<String, usize>,
}

impl EnumValues {
    fn new(names: &[String]) -> Self {
        Self { names: names.to_vec(), places: names.iter().cloned().zip(0..).collect() }
    }
}

impl PartialEq for EnumValues {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.names == other.names
    }
}

impl Kind {
    /// The type that reading such a key or parameter gives.
    pub(crate) fn of(declared: &Type) -> Self {
        match declared.kind {
            ValueType::Bool | ValueType::Trigger => Self::Bool,
            ValueType::Int => Self::Int,
            ValueType::Float => Self::Float,
            ValueType::Enum => Self::Enum(Rc::new(EnumValues::new(&declared.values))),
            ValueType::Entity => Self::Entity,
            ValueType::Vec3 => Self::Vec3,
            ValueType::List => Self::Faulty,
        }
    }

    pub(crate) fn is_number(&self) -> bool {
        matches!(self, Self::Int | Self::Float)
    }

    /// Whether one can be compared with the other, or stored in it.
    pub(crate) fn agrees_with(&self, other: &Self) -> bool {
        self == other || (self.is_number() && other.is_number()) || [self, other].contains(&&Self::Faulty)
    }

    pub(crate) fn enum_values(&self) -> &[String] {
        if let Self::Enum(values) = self { &values.names } else { &[] }
    }

    /// The place of one of an enum's values.
    pub(crate) fn enum_value(&self, name: &str) -> Option<usize> {
        if let Self::Enum(values) = self { values.places.get(name).copied() } else { None }
    }
}

impl fmt::Display for Kind {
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
    pub kind: Kind,
    pub depth: usize,
    pub size: usize,
}

impl Term {
    pub(crate) fn leaf(expr: Expr, kind: Kind) -> Self {
        Self { expr, kind, depth: 1, size: 1 }
    }

    pub(crate) fn unset(kind: Kind) -> Self {
        Self::leaf(Expr::Constant(f64::NAN), kind)
    }

    pub(crate) fn faulty() -> Self {
        Self::unset(Kind::Faulty)
    }

    pub(crate) fn constant(value: Value, kind: Kind) -> Self {
        Self::leaf(value.as_vec3().map_or(Expr::Constant(value.to_number()), Expr::Point), kind)
    }

    /// The term that `make` builds over these operands.
    pub(crate) fn over<const N: usize>(
        operands: [Self; N],
        kind: Kind,
        make: impl FnOnce([Expr; N]) -> Expr,
    ) -> Self {
        let (depth, size) = measure(&operands);
        Self { expr: make(operands.map(|operand| operand.expr)), kind, depth, size }
    }

    pub(crate) fn over_many(operands: Vec<Self>, kind: Kind, make: fn(Vec<Expr>) -> Expr) -> Self {
        let (depth, size) = measure(&operands);
        Self { expr: make(operands.into_iter().map(|operand| operand.expr).collect()), kind, depth, size }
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
