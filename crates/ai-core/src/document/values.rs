//! The [`Reader`]'s methods for single values.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::ops::RangeInclusive;

use glam::Vec3;

use super::{Data, Item, Reader};
use crate::value::{Candidate, EntityId, Value, ValueType};

pub(crate) const DECIMAL_COMMA: &str = "a decimal comma; write the number with a point, as in 1.5";

impl Reader {
    /// Text.
    pub fn text<'a>(&mut self, item: &'a Item) -> Option<&'a str> {
        self.or_expected(item.as_name(), item, "text")
    }

    /// `true` or `false`.
    pub fn boolean(&mut self, item: &Item) -> Option<bool> {
        let value = if let Data::Bool(value) = item.data() { Some(*value) } else { None };
        self.or_expected(value, item, "`true` or `false`")
    }

    /// A number that is finite as an `f32` too.
    pub fn number(&mut self, item: &Item) -> Option<f64> {
        let has_comma = |text: &str| text.contains(',') && text.replacen(',', ".", 1).parse::<f64>().is_ok();
        if item.as_text().is_some_and(has_comma) {
            return self.refuse(item, DECIMAL_COMMA);
        }
        let number = self.or_expected(item.as_number(), item, "a number")?;
        self.or_expected((number as f32).is_finite().then_some(number), item, "a number within ±3.4e38")
    }

    /// A number that is zero or more.
    pub fn non_negative(&mut self, item: &Item) -> Option<f64> {
        let number = self.number(item)?;
        self.or_expected((number >= 0.0).then_some(number + 0.0), item, "zero or more")
    }

    /// A number that is above zero, as an `f32` too.
    pub fn positive(&mut self, item: &Item) -> Option<f64> {
        let number = self.number(item)?;
        self.or_expected((number as f32 > 0.0).then_some(number), item, "a number above zero")
    }

    /// A whole number in a range.
    pub fn integer<T>(&mut self, item: &Item, range: RangeInclusive<T>) -> Option<T>
    where
        T: TryFrom<i128> + PartialOrd + Display,
    {
        let whole = match *item.data() {
            Data::Integer(number) => Some(number),
            Data::Float(number) if number.fract() == 0.0 => Some(number as i128),
            _ => None,
        };
        let value = whole.and_then(|number| T::try_from(number).ok()).filter(|number| range.contains(number));
        if value.is_none() {
            self.expected(item, &format!("a whole number from {} to {}", range.start(), range.end()));
        }
        value
    }

    /// A list of exactly `N` numbers. `shape` shows it in errors, such as `[low, high]`.
    pub fn numbers<const N: usize>(&mut self, item: &Item, shape: &str) -> Option<[f32; N]> {
        let Some(items) = item.as_list().filter(|items| items.len() == N) else {
            if self.has_decimal_commas(item, N) {
                return None;
            }
            let found =
                item.as_list().map_or_else(|| item.describe(), |items| format!("a list of {}", items.len()));
            return self.refuse(item, format!("expected `{shape}`, found {found}"));
        };
        let numbers: Vec<f32> =
            items.iter().filter_map(|item| Some(self.number(item)? as f32 + 0.0)).collect();
        numbers.try_into().ok()
    }

    /// Whether a list is longer than `wanted` only by commas such as the first of `[1,5, 2]`. If so, that is noted.
    pub(crate) fn has_decimal_commas(&mut self, list: &Item, wanted: usize) -> bool {
        let items = list.as_list().unwrap_or_default();
        let is_split = |pair: &&[Item]| {
            pair.iter().all(|half| matches!(half.data(), Data::Integer(_)))
                && pair[0].span().end + 1 == pair[1].span().start
        };
        let split: Vec<_> = items.windows(2).filter(is_split).collect();
        let explains = !split.is_empty() && items.len() - split.len() == wanted;
        if explains {
            split.iter().for_each(|pair| self.error(&pair[0], DECIMAL_COMMA));
        }
        explains
    }

    /// `[x, y, z]`.
    pub fn vec3(&mut self, item: &Item) -> Option<Vec3> {
        self.numbers(item, "[x, y, z]").map(Vec3::from)
    }

    /// One of some words, each with its meaning. `what` names them in errors.
    pub fn choice<T: Copy>(&mut self, item: &Item, what: &str, choices: &[(&str, T)]) -> Option<T> {
        let index = self.position(item, what, choices.iter().map(|&(word, _)| word))?;
        Some(choices[index].1)
    }

    fn position<'a>(
        &mut self,
        item: &Item,
        what: &str,
        words: impl Iterator<Item = &'a str> + Clone,
    ) -> Option<usize> {
        let Some(word) = item.as_name() else {
            self.expected(item, &format!("one of {}", words.take(12).collect::<Vec<_>>().join(", ")));
            return None;
        };
        let index = words.clone().position(|other| other == word);
        if index.is_none() {
            self.unknown(item, what, words);
        }
        index
    }

    /// A literal for a key of that type; `null` is unset. `enum_values` matters only to an enum.
    pub fn value(&mut self, item: &Item, kind: ValueType, enum_values: &[String]) -> Option<Value> {
        match kind {
            _ if item.is_null() => Some(Value::Unset),
            ValueType::Bool | ValueType::Trigger => self.boolean(item).map(Value::Bool),
            ValueType::Int => self.integer(item, -i32::MAX..=i32::MAX).map(Value::Int),
            ValueType::Float => self.number(item).map(|number| Value::from_number(number, kind)),
            ValueType::Enum => {
                self.note_use(item, None, "enum value", None);
                let index = self.position(item, "enum value", enum_values.iter().map(String::as_str))?;
                Some(Value::Enum(index as u32))
            }
            ValueType::Entity => self.integer(item, 0..=u64::MAX).map(|id| Value::Entity(EntityId(id))),
            ValueType::Vec3 => self.vec3(item).map(Value::Vec3),
            ValueType::List => self.refuse(item, "a list key takes candidates, not a single value"),
        }
    }

    /// The candidates of a list key with those fields: `[{ entity, position, FIELD... }]`. It gives a row of values
    /// for each. A field that is left out is unset there, and a position zero.
    pub fn candidates<'a>(
        &mut self,
        list: &Item,
        declared: impl IntoIterator<Item = (&'a str, ValueType, &'a [String])>,
    ) -> (Vec<Candidate>, Vec<Value>) {
        let declared: Vec<_> = declared.into_iter().collect();
        let known: Vec<&str> =
            ["entity", "position"].into_iter().chain(declared.iter().map(|&(name, ..)| name)).collect();
        let (mut entities, mut values) = (BTreeSet::new(), Vec::new());
        let items = self.list(list);
        let candidate = |item| {
            let fields = self.fields(item, &known);
            let position = fields.get("position").and_then(|item| self.vec3(item)).unwrap_or_default();
            let id = self.required(fields, "entity")?;
            let entity = EntityId(self.integer(id, 0..=u64::MAX)?);
            if !entities.insert(entity) {
                return self.refuse(id, "this entity is in the list twice");
            }
            for &(name, kind, members) in &declared {
                values.push(
                    fields.get(name).and_then(|item| self.value(item, kind, members)).unwrap_or_default(),
                );
            }
            Some(Candidate::new(entity, position))
        };
        (items.iter().filter_map(candidate).collect(), values)
    }

    fn or_expected<T>(&mut self, value: Option<T>, item: &Item, wanted: &str) -> Option<T> {
        if value.is_none() {
            self.expected(item, wanted);
        }
        value
    }
}
