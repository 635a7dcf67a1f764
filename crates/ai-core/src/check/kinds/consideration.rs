//! An option's considerations: an input, a range and a curve.

use super::*;
use crate::check::expression::{ExprType, Term};
use crate::expr::{Arithmetic, Precision};

const CURVES: &[&str] = &["linear", "power", "logistic", "logit", "gaussian", "points"];
const IDENTITY: Curve = Curve::Linear { slope: 1.0, offset: 0.0 };

/// Unset while the two ends are equal.
fn place_between(input: &Expr, [start, end]: &[Formula; 2]) -> Expr {
    let single = |operation, pair| Expr::Arithmetic(operation, Precision::Single, Box::new(pair));
    let from_start = |number: &Expr| single(Arithmetic::Subtract, [number.clone(), start.expr.clone()]);
    single(Arithmetic::Divide, [from_start(input), from_start(&end.expr)])
}

impl Checker {
    pub(super) fn consideration(&mut self, entry: &Entry) -> Option<Consideration> {
        let what = "a consideration, such as `{ input: hunger, range: [0, 100] }`";
        let fields = self.reader.fields_of(&entry.value, &["input", "range", "curve"], what);
        let ends = fields.get("range").and_then(|item| self.varying_ends(item));
        let range = fields
            .get("range")
            .filter(|_| ends.is_none())
            .and_then(|item| self.range(item))
            .unwrap_or([0.0, 1.0]);
        let curve = fields.get("curve").and_then(|item| self.curve(item)).unwrap_or(IDENTITY);
        let input = self.reader.required(fields, "input")?;
        let (text, Term { expr, kind, .. }) = self.expression(input, |typer| typer.term(&ExprType::Float));
        if kind != ExprType::Bool && !kind.agrees_with(&ExprType::Float) {
            self.reader
                .error(input, format!("type mismatch: an input is a number or a bool, but this is {kind}"));
        }
        let varying_range = ends.map(|ends| Box::new(VaryingRange { x: place_between(&expr, &ends), ends }));
        Some(Consideration {
            name: self.label(&entry.key),
            input: Formula { text, expr },
            range,
            varying_range,
            curve,
        })
    }

    /// Those of a range in which an expression stands.
    fn varying_ends(&mut self, item: &Item) -> Option<[Formula; 2]> {
        let ends: &[Item; 2] = item.as_list()?.try_into().ok()?;
        ends.iter().any(|end| end.as_text().is_some()).then(|| ends.each_ref().map(|end| self.quantity(end)))
    }

    fn range(&mut self, item: &Item) -> Option<[f32; 2]> {
        let [low, high] = self.reader.numbers(item, "[low, high]")?;
        if low == high {
            self.reader.error(item, "the two ends of a range must differ");
        }
        Some([low, high])
    }

    fn curve(&mut self, item: &Item) -> Option<Curve> {
        let is_faulty =
            self.reader.fields_of(item, CURVES, "a curve, such as `{ power: { exponent: 2 } }`").is_faulty();
        let Some([entry]) = item.as_mapping() else {
            if !is_faulty {
                self.reader.error(item, format!("a curve is exactly one of {}", CURVES.join(", ")));
            }
            return None;
        };
        let body = &entry.value;
        Some(match entry.name() {
            "linear" => {
                let [slope, offset] = self.coefficients(body, ["slope", "offset"])?;
                Curve::Linear { slope, offset }
            }
            "power" => {
                let [exponent, slope, offset] = self.coefficients(body, ["exponent", "slope", "offset"])?;
                Curve::Power { exponent, slope, offset }
            }
            "logistic" => {
                let [steepness, midpoint] = self.coefficients(body, ["steepness", "midpoint"])?;
                Curve::Logistic { steepness, midpoint }
            }
            "logit" => {
                let [steepness, midpoint] = self.coefficients(body, ["steepness", "midpoint"])?;
                Curve::Logit { steepness: self.divisor(steepness, body, "steepness")?, midpoint }
            }
            "gaussian" => {
                let [center, width] = self.coefficients(body, ["center", "width"])?;
                Curve::Gaussian { center, width: self.divisor(width, body, "width")? }
            }
            "points" => Curve::Points(self.points(body)),
            _ => return None,
        })
    }

    fn coefficients<const N: usize>(&mut self, item: &Item, names: [&str; N]) -> Option<[f32; N]> {
        let fields = self.reader.fields(item, &names);
        let coefficient = |name| match (name, fields.get(name)) {
            ("slope", None) => Some(1.0),
            ("offset", None) => Some(0.0),
            _ => Some(self.reader.required(fields, name).and_then(|item| self.reader.number(item))? as f32),
        };
        names.into_iter().filter_map(coefficient).collect::<Vec<_>>().try_into().ok()
    }

    fn divisor(&mut self, value: f32, curve: &Item, name: &str) -> Option<f32> {
        if value == 0.0 {
            self.reader.error(curve.get(name)?, format!("`{name}` cannot be zero"));
        }
        Some(value)
    }

    fn points(&mut self, item: &Item) -> Vec<[f32; 2]> {
        let items = item.as_list().unwrap_or_default();
        if items.is_empty() {
            self.reader.error(item, "`points` is a list of at least one `[x, y]`");
        }
        let mut points: Vec<[f32; 2]> = Vec::new();
        for item in items {
            let Some(point) = self.reader.numbers(item, "[x, y]") else { continue };
            if points.last().is_some_and(|previous| previous[0] >= point[0]) {
                self.reader.error(item, "each point's x must be above that of the one before");
            }
            points.push(point);
        }
        points
    }
}

impl Digest<'_> {
    pub(super) fn consideration(&mut self, consideration: &Consideration) -> &mut Self {
        let Consideration { input, range, varying_range, curve, name: _ } = consideration;
        varying_range.iter().for_each(|range| _ = self.each(&range.ends, Self::formula));
        self.formula(input).put(range);
        match curve {
            Curve::Linear { slope, offset } => self.put(("linear", slope, offset)),
            Curve::Power { exponent, slope, offset } => self.put(("power", exponent, slope, offset)),
            Curve::Logistic { steepness, midpoint } => self.put(("logistic", steepness, midpoint)),
            Curve::Logit { steepness, midpoint } => self.put(("logit", steepness, midpoint)),
            Curve::Gaussian { center, width } => self.put(("gaussian", center, width)),
            Curve::Points(points) => self.put(("points", points)),
        }
    }
}
