//! Digests of parts of a model: the same however they are spelled, and whatever numbers their names have.

use bincode::Encode;

use super::{Assignment, Candidates, ForEach, Formula, Key, Model, Seconds, SlotRules, TargetField, Type};
use crate::expr::{Expr, Field};
use crate::value::{KeyId, KeyScope, SlotId, Value, ValueType, digest};

/// Writes out a part of a model, with a name in place of each number that stands for one.
pub(crate) struct Digest<'a> {
    pub model: &'a Model,
    bytes: Vec<u8>,
    /// The variable is then a perceived target, which no list holds.
    pub is_in_senses: bool,
}

impl<'a> Digest<'a> {
    pub(crate) fn of(model: &'a Model, write: impl FnOnce(&mut Self) -> &mut Self) -> u64 {
        digest(0, &write(&mut Self { model, bytes: Vec::new(), is_in_senses: false }).bytes)
    }

    pub(crate) fn put(&mut self, value: impl Encode) -> &mut Self {
        // Numbers and text cannot fail to encode, nor a `Vec` to take them.
        _ = bincode::encode_into_std_write(value, &mut self.bytes, bincode::config::standard());
        self
    }

    /// A list, or something optional.
    pub(crate) fn each<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        items.into_iter().for_each(|item| _ = write(self.put(true), item));
        self.put(false)
    }

    pub(crate) fn set_of<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        write: impl Fn(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        let model = self.model;
        self.put(in_any_order(items.into_iter().map(|item| Self::of(model, |writer| write(writer, item)))))
    }

    pub(crate) fn declared(&mut self, declared: &Type) -> &mut Self {
        // Values and fields count where they are used.
        let Type { kind, is_direction, values: _, written_order: _, fields: _, field_types: _ } = declared;
        self.put((*kind as u8, is_direction))
    }

    pub(crate) fn declared_key(&mut self, key: &Key) -> &mut Self {
        let Key { name, declared, scope, ask, parameters, default: _, retired: _ } = key;
        parameters.iter().for_each(|(_, declared)| _ = self.declared(declared));
        self.put((name, *scope as u8, ask.map(|ask| (ask.max_age, ask.timeout)))).declared(declared)
    }

    pub(crate) fn default(&mut self, key: &Key) -> &mut Self {
        match key.default {
            Value::Enum(number) => self.put(&key.declared.values[number as usize]),
            value => self.put(crate::value::cell::encode(value)),
        }
    }

    pub(crate) fn key(&mut self, key: KeyId) -> &mut Self {
        match self.model.keys.get(key.index()) {
            Some(key) => self.declared_key(key),
            // `self`, in a model that is still being checked.
            None => self.put(("self", KeyScope::Agent as u8, None::<u8>, ValueType::Vec3 as u8, false)),
        }
    }

    pub(crate) fn slot(&mut self, slot: SlotId) -> &mut Self {
        let SlotRules { name, capacity, scope, rest, linger, radius } = &self.model.slots[slot.index()];
        self.put((name, *scope as u8, rest, linger, radius)).formula(capacity)
    }

    /// `values` is empty unless it is one of an enum's.
    pub(crate) fn literal(&mut self, number: f64, values: &[String]) -> &mut Self {
        match values.get(number as usize) {
            _ if number.is_nan() => self.put("null"),
            Some(name) => self.put(("value", name)),
            None => self.put(("number", number + 0.0)),
        }
    }

    /// The values of the enum that an expression gives, by the number that it gives them.
    fn values_of(&self, expr: &Expr) -> Vec<String> {
        match expr {
            Expr::Key(key) => self.model.keys[key.index()].declared.values.clone(),
            Expr::Question(question) => self.values_of(&Expr::Key(question.key)),
            Expr::Let(name) => name.values.clone(),
            Expr::Choose(parts) => {
                parts[1..].iter().map(|branch| self.values_of(branch)).max().unwrap_or_default()
            }
            Expr::Item { list, field: Field::Detail { number, .. }, .. } => {
                self.model.keys[list.index()].declared.field_types[usize::from(*number)].values.clone()
            }
            Expr::Renumbered(numbers, inner) => {
                let mut values =
                    vec![String::new(); numbers.iter().flatten().max().map_or(0, |last| last + 1)];
                let moved = numbers.iter().zip(self.values_of(inner));
                moved.for_each(|(number, name)| number.iter().for_each(|at| values[*at].clone_from(&name)));
                values
            }
            _ => Vec::new(),
        }
    }

    /// `values` are those of the enum that it is compared with or written to.
    pub(crate) fn expr_among(&mut self, expr: &Expr, values: &[String]) -> &mut Self {
        match expr {
            Expr::Constant(number) => return self.literal(*number, values),
            Expr::Renumbered(_, inner) => return self.expr(inner),
            Expr::Compare(comparison, pair) => {
                // A brain's parameter can make both sides literals, of which nothing says whether they are enums.
                if let [Expr::Constant(left), Expr::Constant(right)] = **pair {
                    return self.literal(f64::from(u8::from(comparison.holds(left, right))), &[]);
                }
                let [left, right] = [self.values_of(&pair[0]), self.values_of(&pair[1])];
                self.put(("compare", *comparison as u8));
                if comparison.needs_order() {
                    // The order of an enum's values then means something.
                    (&left)
                        .max(&right)
                        .iter()
                        .filter(|name| !name.is_empty())
                        .for_each(|name| _ = self.put(name));
                }
                return self.expr_among(&pair[0], &right).expr_among(&pair[1], &left);
            }
            Expr::IsSet(inner) => match **inner {
                Expr::Constant(number) => return self.literal(f64::from(u8::from(!number.is_nan())), &[]),
                _ => self.put("is set"),
            },
            Expr::Point(point) => self.put(("point", (*point + 0.0).to_array())),
            Expr::Key(key) => self.put("key").key(*key),
            Expr::Belief(belief, _) => self.put(("belief", &self.model.beliefs[belief.index()].name)),
            Expr::Item { variable, list, field } => self.put(("item", variable.0)).field(*list, *field),
            Expr::Count(list) => self.put("count").key(*list),
            Expr::Not(_) => self.put("not"),
            Expr::All(_) => self.put("all"),
            Expr::Any(_) => self.put("any"),
            Expr::Same(is_equal, _) => self.put(("same", is_equal)),
            Expr::Arithmetic(operation, precision, _) => {
                self.put(("calculate", *operation as u8, *precision as u8))
            }
            Expr::Remainder(precision, _) => self.put(("remainder", *precision as u8)),
            Expr::Negate(_) => self.put("negate"),
            Expr::Abs(_) => self.put("abs"),
            Expr::Distance(_) => self.put("distance"),
            Expr::Let(name) => self.put(("let", name.id.0)),
            Expr::Spot(points) => {
                self.put(("spot", points.variable.0, points.pattern as u8, points.offsets.len()))
            }
            Expr::Question(question) => return self.question(question.key, &question.arguments),
            Expr::Holder(slot, _) => self.put(("holder", &self.model.slots[slot.index()].name)),
            Expr::OwnEntity => self.put("own entity"),
            Expr::Choose(parts) => {
                let own = Some(self.values_of(expr)).filter(|own| !own.is_empty());
                let values = own.as_deref().unwrap_or(values);
                return self
                    .put("if")
                    .expr(&parts[0])
                    .expr_among(&parts[1], values)
                    .expr_among(&parts[2], values);
            }
            Expr::Toward(_) => self.put("toward"),
            Expr::Angle(_) => self.put("angle"),
            Expr::Since(key) => self.put("since").key(*key),
            Expr::Doing(action) => self.put(("doing", &self.model.actions[action.index()].name)),
        };
        self.each(expr.operands(), Self::expr)
    }

    pub(crate) fn expr(&mut self, expr: &Expr) -> &mut Self {
        self.expr_among(expr, &[])
    }

    pub(crate) fn question(&mut self, key: KeyId, arguments: &[Expr]) -> &mut Self {
        let given = arguments.iter().zip(&self.model.keys[key.index()].parameters);
        self.put("question").key(key).each(given, |writer, (argument, (name, declared))| {
            writer.put(name).expr_among(argument, &declared.values)
        })
    }

    fn field(&mut self, list: KeyId, field: Field) -> &mut Self {
        match field {
            Field::Entity => self.put("entity"),
            Field::Position => self.put("position"),
            Field::Number(number) | Field::Flag(number) if self.is_in_senses => {
                self.put(TargetField::ALL[usize::from(number)].0)
            }
            Field::Number(number) | Field::Flag(number) => {
                let (name, kind) = &self.model.keys[list.index()].declared.fields[usize::from(number)];
                self.put((name, *kind as u8))
            }
            Field::Detail { number, is_direction, .. } => {
                self.field(list, Field::Number(number));
                if is_direction { self.put("direction") } else { self }
            }
        }
    }

    pub(crate) fn formula(&mut self, formula: &Formula) -> &mut Self {
        self.expr(&formula.expr)
    }

    pub(crate) fn seconds(&mut self, seconds: &Seconds) -> &mut Self {
        self.each(seconds.formulas(), Self::formula)
    }

    pub(crate) fn assignments(&mut self, assignments: &[Assignment]) -> &mut Self {
        self.set_of(assignments, |writer, Assignment { key, value }| {
            let values = &writer.model.keys[key.index()].declared.values;
            writer.key(*key).expr_among(&value.expr, values)
        })
    }

    pub(crate) fn for_each(&mut self, ForEach { variable, source, name: _ }: &ForEach) -> &mut Self {
        match source {
            Candidates::List(list) => self.put(variable.0).key(*list),
            Candidates::Points(points) => self.expr(&Expr::Spot(points.clone())),
        }
    }
}

pub(crate) fn in_any_order(digests: impl Iterator<Item = u64>) -> u64 {
    digests.fold(0, u64::wrapping_add)
}
