//! A sense's radii, angle and threshold, each a literal or an expression over the agent's keys.

use crate::check::checker::Checker;
use crate::document::{Fields, Item, quoted};
use crate::expr::Expr;
use crate::model::{Cone, Formula, Reach, SenseFormulas};
use crate::value::ValueType;
use crate::value::limits::MAX_SENSE_RADIUS;

impl Checker {
    pub(super) fn reach(&mut self, fields: Fields, formulas: &mut SenseFormulas) -> Reach {
        let (radius, item) = (self.required_radius(fields, formulas), fields.get("lose_radius"));
        let lose_radius = self.radius(item, &mut formulas.lose_radius);
        if let Some(item) = item.filter(|_| lose_radius.is_some_and(|metres| metres < radius)) {
            self.reader.error(item, format!("`lose_radius` cannot be less than `radius`, which is {radius}"));
        }
        Reach::new(radius, lose_radius)
    }

    pub(super) fn required_radius(&mut self, fields: Fields, formulas: &mut SenseFormulas) -> f32 {
        let item = self.reader.required(fields, "radius");
        self.radius(item, &mut formulas.radius).unwrap_or(0.0)
    }

    pub(super) fn radius(&mut self, item: Option<&Item>, formula: &mut Option<Formula>) -> Option<f32> {
        let metres = self.literal_or_formula(item?, formula)?;
        self.metres(item?, metres)
    }

    pub(super) fn metres(&mut self, item: &Item, metres: f64) -> Option<f32> {
        let metres = self.above_zero(item, metres)?;
        if metres > MAX_SENSE_RADIUS {
            self.reader.error(item, format!("this is longer than the limit of {MAX_SENSE_RADIUS} metres"));
        }
        Some(metres)
    }

    pub(super) fn full_angle(&mut self, fields: Fields, formulas: &mut SenseFormulas) -> Option<f32> {
        let item = fields.get("full_angle")?;
        let degrees = self.literal_or_formula(item, &mut formulas.full_angle)?;
        if degrees > f64::from(Cone::WIDEST) {
            self.reader.expected(item, "the degrees from edge to edge, at most 360");
        }
        self.above_zero(item, degrees)
    }

    pub(super) fn threshold(&mut self, fields: Fields, formulas: &mut SenseFormulas) -> Option<f32> {
        let item = fields.get("threshold")?;
        let loudness = self.literal_or_formula(item, &mut formulas.threshold)?;
        if loudness < 0.0 {
            self.reader.expected(item, "zero or more");
        }
        Some(loudness as f32 + 0.0)
    }

    fn above_zero(&mut self, item: &Item, number: f64) -> Option<f32> {
        let number = Some(number as f32).filter(|&number| number > 0.0);
        if number.is_none() {
            self.reader.expected(item, "a number above zero");
        }
        number
    }

    /// Gives a literal, and leaves any other expression in `formula`.
    fn literal_or_formula(&mut self, item: &Item, formula: &mut Option<Formula>) -> Option<f64> {
        if item.as_text().is_none() {
            return self.reader.number(item);
        }
        let written = self.quantity(item);
        if let Expr::Constant(number) = written.expr {
            return Some(number).filter(|number| !number.is_nan());
        }
        self.refuse_fleeting_keys(item, &written.expr);
        *formula = Some(written);
        None
    }

    /// An asked key, a trigger, a holder and a `since` have their values only for a brain that is thinking.
    pub(super) fn refuse_fleeting_keys(&mut self, item: &Item, expr: &Expr) {
        if let Some(reason) = self.fleeting_key(expr) {
            self.reader.error(item, format!("a sense cannot read {reason}; have a brain `set` another key"));
        }
    }

    fn fleeting_key(&self, expr: &Expr) -> Option<String> {
        let id = match expr {
            Expr::Key(id) => id,
            Expr::Question(question) => &question.key,
            Expr::Holder(..) | Expr::OwnEntity => return Some("`holder` or `self.entity`".to_owned()),
            Expr::Since(_) => return Some("`since`".to_owned()),
            _ => return expr.operands().iter().find_map(|it| self.fleeting_key(it)),
        };
        // `self` is declared last, and is neither.
        let key = self.model.keys.get(id.index())?;
        let what = match key.declared.kind {
            ValueType::Trigger => "a trigger",
            _ => key.ask.map(|_| "asked of the host")?,
        };
        Some(format!("{}, which is {what}", quoted(&key.name)))
    }
}
