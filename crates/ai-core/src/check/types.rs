//! The type syntax that keys and parameters share.

use std::collections::HashSet;

use super::checker::Checker;
use super::expression::{ExprType, Term};
use super::sections::{check_identifier, check_unreserved};
use crate::document::{Entry, Fields, Item};
use crate::expr::Expr;
use crate::model::{Formula, Type};
use crate::value::ValueType;
use crate::value::limits::{MAX_ENUM_VALUES, MAX_LIST_FIELDS, MAX_PARAMETERS};

/// Fields that belong to one type.
const TYPE_FIELDS: [(&str, ValueType); 3] =
    [("values", ValueType::Enum), ("fields", ValueType::List), ("direction", ValueType::Vec3)];

/// A parameter of an action or a brain.
pub(super) struct Parameter {
    pub name: String,
    /// `None` if it has an error.
    pub declared: Option<Type>,
    pub kind: ExprType,
    pub default: Option<Formula>,
}

impl Parameter {
    /// Its value at a site that gives no argument.
    pub(super) fn fallback(&self) -> Term {
        let expr = self.default.as_ref().map_or(Expr::Constant(f64::NAN), |default| default.expr.clone());
        Term::leaf(expr, self.kind.clone())
    }
}

impl Type {
    /// With no values or fields.
    pub(crate) fn plain(kind: ValueType) -> Self {
        let (values, written_order, fields, field_types) = Default::default();
        Self { kind, values, written_order, fields, field_types, is_direction: false }
    }
}

impl Checker {
    /// A type's name, or a mapping of `known` fields with `type` among them.
    pub(super) fn declared_type(&mut self, item: &Item, known: &[&str]) -> Option<Type> {
        let fields = item.as_mapping().map(|_| self.reader.fields(item, known));
        let name = match fields {
            Some(fields) => self.reader.required(fields, "type")?,
            None => item,
        };
        let mut declared = Type::plain(self.reader.choice(name, "type", &ValueType::NAMES)?);
        for (field, owner) in TYPE_FIELDS.into_iter().filter(|&(_, owner)| owner != declared.kind) {
            if let Some(entry) = item.entry(field).filter(|_| known.contains(&field)) {
                self.reader.error(&entry.key, format!("`{field}` is only for the type `{owner}`"));
            }
        }
        match (declared.kind, fields) {
            (ValueType::Enum, Some(fields)) => declared.values = self.enum_values(fields)?,
            (ValueType::Enum, None) => {
                let message = "an enum needs its values: `{ type: enum, values: [a, b] }`";
                return self.reader.refuse(item, message);
            }
            (ValueType::List, _) => {
                (declared.fields, declared.field_types) =
                    item.get("fields").map(|it| self.list_fields(it)).unwrap_or_default()
            }
            (ValueType::Vec3, Some(fields)) => declared.is_direction = self.flag(fields, "direction"),
            _ => {}
        }
        Some(declared)
    }

    fn enum_values(&mut self, fields: Fields) -> Option<Vec<String>> {
        let list = self.reader.required(fields, "values")?;
        let items = list.as_list().unwrap_or_default();
        if !(1..=MAX_ENUM_VALUES).contains(&items.len()) {
            let message =
                format!("`values` is a list of names: at least one, and the limit is {MAX_ENUM_VALUES}");
            return self.reader.refuse(list, message);
        }
        let mut seen = HashSet::new();
        let mut values = Vec::new();
        for item in items {
            let Some(name) = self.reader.text(item) else { continue };
            check_identifier(&mut self.reader, item);
            check_unreserved(&mut self.reader, item);
            if !seen.insert(name) {
                self.reader.error(item, format!("the value {} is listed twice", item.describe()));
            }
            values.push(name.to_owned());
        }
        (values.len() == items.len()).then_some(values)
    }

    fn list_fields(&mut self, item: &Item) -> (Vec<(String, ValueType)>, Vec<Type>) {
        let entries = self.reader.entries_up_to(item, MAX_LIST_FIELDS, "a list has more fields");
        let field = |entry: &Entry| {
            check_identifier(&mut self.reader, &entry.key);
            if let name @ ("entity" | "position") = entry.name() {
                self.reader.error(&entry.key, format!("every candidate already has its `{name}`"));
            }
            let declared = self.single_type(&entry.value, &["type", "values", "direction"], "field");
            let declared = declared.unwrap_or_else(|| Type::plain(ValueType::Float));
            ((entry.name().to_owned(), declared.kind), declared)
        };
        entries.iter().map(field).unzip()
    }

    /// Any type but `trigger` and `list`, for a `what`.
    fn single_type(&mut self, item: &Item, known: &[&str], what: &str) -> Option<Type> {
        let name = item.get("type").unwrap_or(item).as_text();
        if let Some(kind @ ("trigger" | "list")) = name {
            return self.reader.refuse(item, format!("only a key can be a {kind}, not a {what}"));
        }
        self.declared_type(item, known)
    }

    /// In the order written. `action` is `None` for a brain's, which the host never sees.
    pub(super) fn parameters<'a>(
        &mut self,
        action: Option<&str>,
        entries: impl Iterator<Item = &'a Entry>,
    ) -> Vec<Parameter> {
        let mut parameters = Vec::new();
        for entry in entries {
            if parameters.len() == MAX_PARAMETERS {
                self.reader.error(&entry.key, format!("more parameters than the limit of {MAX_PARAMETERS}"));
                break;
            }
            check_identifier(&mut self.reader, &entry.key);
            let mut declared =
                self.single_type(&entry.value, &["type", "values", "direction", "default"], "parameter");
            match (declared.as_mut().filter(|declared| declared.kind == ValueType::Enum), action) {
                (Some(declared), Some(action)) => {
                    self.number_members(&format!("{action}.{}", entry.name()), declared)
                }
                (Some(declared), None) => self.number_values(declared, &mut None),
                (None, _) => {}
            }
            let kind = declared.as_ref().map_or(ExprType::Faulty, ExprType::of);
            let default =
                entry.value.get("default").map(|item| self.default_argument(item, declared.as_ref(), &kind));
            parameters.push(Parameter { name: entry.name().to_owned(), declared, kind, default });
        }
        parameters
    }

    fn default_argument(&mut self, item: &Item, declared: Option<&Type>, kind: &ExprType) -> Formula {
        match declared.filter(|_| !item.is_null()) {
            Some(declared) if declared.kind == ValueType::Entity => {
                self.reader.error(item, "an entity parameter has no default but `null`");
            }
            Some(declared) if self.reader.value(item, declared.kind, &declared.values).is_some() => {
                // An enum's value is meant, even where a key has the same name.
                let symbols = std::mem::take(&mut self.symbols);
                let formula = self.formula(item, kind);
                self.symbols = symbols;
                return formula;
            }
            _ => {}
        }
        super::checker::null()
    }
}
