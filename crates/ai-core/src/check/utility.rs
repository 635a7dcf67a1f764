//! The `utility` section.

use super::checker::Checker;
use super::expression::{Kind, Term};
use super::nodes::{Built, Role};
use super::outlook::Outlook;
use crate::document::{Entry, Fields, Item};
use crate::model::{Consideration, Curve, ForEach, Formula, NodeKind, Pick, UtilityOption, UtilitySet};
use crate::value::time::micros;

const SET_FIELDS: &[&str] = &["options", "every", "commitment", "retry_after", "pick", "params"];
const CURVES: &[&str] = &["linear", "power", "logistic", "logit", "gaussian", "points"];
const IDENTITY: Curve = Curve::Linear { slope: 1.0, offset: 0.0 };

impl Checker {
    pub(super) fn utility_set(&mut self, item: &Item) -> Built {
        if !self.enter_node(item) {
            return Built::faulty();
        }
        let fields = self.reader.fields(item, SET_FIELDS);
        let mut options = Vec::new();
        for entry in self.named_children(fields, "options") {
            let outer_locals = self.locals.0.len();
            let for_each = self.for_each(&entry.value);
            let (built, option_fields) = self.node(&entry.value, Role::Option(entry));
            self.add_option(&mut options, entry, for_each, built, option_fields);
            self.locals.0.truncate(outer_locals);
        }
        self.leave_node();
        self.finish_set(fields, options)
    }

    /// The entries of a field that must have at least one.
    pub(super) fn named_children<'a>(&mut self, fields: Fields<'a>, name: &str) -> &'a [Entry] {
        let Some(item) = self.reader.required(fields, name) else { return &[] };
        if item.is_null() || item.as_mapping().is_some_and(<[Entry]>::is_empty) {
            self.reader.error(item, format!("`{name}` is empty; it needs at least one"));
        }
        self.reader.entries(item)
    }

    #[inline(never)]
    fn finish_set(&mut self, fields: Fields, options: Vec<UtilityOption>) -> Built {
        let set = UtilitySet {
            options,
            every: micros(self.amount(fields, "every", 0.2)),
            commitment: self.amount(fields, "commitment", 0.15) as f32,
            retry_after: self.retry_after(fields),
            pick: fields.get("pick").and_then(|item| self.pick(item)).unwrap_or(Pick::Best),
        };
        Built::bare(NodeKind::Utility(Box::new(set)), Outlook::UTILITY_SET)
    }

    fn pick(&mut self, item: &Item) -> Option<Pick> {
        if item.as_mapping().is_none() {
            return self.reader.choice(
                item,
                "pick",
                &[("best", Pick::Best), ("weighted", Pick::Top(u32::MAX))],
            );
        }
        let fields = self.reader.fields(item, &["top"]);
        let count = self.reader.required(fields, "top")?;
        self.reader.integer(count, 1..=u32::MAX).map(Pick::Top)
    }

    #[inline(never)]
    fn add_option(
        &mut self,
        options: &mut Vec<UtilityOption>,
        entry: &Entry,
        for_each: Option<ForEach>,
        built: Built,
        fields: Fields,
    ) {
        self.warn_if_misleading(&entry.key, built.outlook);
        let considered = fields.get("consider").map_or(&[][..], |item| self.reader.entries(item));
        options.push(UtilityOption {
            name: self.label(&entry.key),
            considerations: considered.iter().filter_map(|entry| self.consideration(entry)).collect(),
            weight: self.amount(fields, "weight", 1.0) as f32,
            tier: fields
                .get("tier")
                .and_then(|item| self.reader.integer(item, -i32::MAX..=i32::MAX))
                .unwrap_or(0),
            hold: self.flag(fields, "hold"),
            for_each,
            node: *built.node,
        });
    }

    fn consideration(&mut self, entry: &Entry) -> Option<Consideration> {
        let what = "a consideration, such as `{ input: hunger, range: [0, 100] }`";
        let fields = self.reader.fields_of(&entry.value, &["input", "range", "curve"], what);
        let range = fields.get("range").and_then(|item| self.range(item)).unwrap_or([0.0, 1.0]);
        let curve = fields.get("curve").and_then(|item| self.curve(item)).unwrap_or(IDENTITY);
        let input = self.reader.required(fields, "input")?;
        let (text, Term { expr, kind, .. }) = self.expression(input, |typer| typer.term(&Kind::Float));
        if kind != Kind::Bool && !kind.agrees_with(&Kind::Float) {
            self.reader
                .error(input, format!("type mismatch: an input is a number or a bool, but this is {kind}"));
        }
        Some(Consideration { name: self.label(&entry.key), input: Formula { text, expr }, range, curve })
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
            _ => self
                .reader
                .required(fields, name)
                .and_then(|item| self.reader.number(item))
                .map(|it| it as f32),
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
