//! Values, to and from Variants.

use ai_core::{KeyInfo, Value, ValueType};
use anyhow::{Context, Result, bail};
use godot::prelude::*;

use super::{Entities, Host, Space};

/// What the asset says of a key, a field or a parameter.
#[derive(Clone, Copy)]
pub struct Declared<'a> {
    pub name: &'a str,
    pub kind: ValueType,
    /// An enum's values.
    pub words: &'a [String],
}

impl<'a> Declared<'a> {
    pub fn key(key: KeyInfo<'a>) -> Self {
        Self { name: key.name(), kind: key.kind(), words: key.values() }
    }

    pub fn each(
        listed: impl Iterator<Item = (&'a str, ValueType)>,
        words: impl Fn(usize) -> &'a [String],
    ) -> Vec<Self> {
        listed.enumerate().map(|(place, (name, kind))| Self { name, kind, words: words(place) }).collect()
    }

    pub fn fields(list: KeyInfo<'a>) -> Vec<Self> {
        Self::each(list.fields(), |place| list.field_values(place))
    }

    pub fn to_variant(self, value: Value, space: Space, entities: &Entities) -> Variant {
        match value {
            Value::Bool(flag) => flag.to_variant(),
            Value::Int(number) => number.to_variant(),
            Value::Float(number) => number.to_variant(),
            Value::Enum(place) => self.words.get(place as usize).map_or(Variant::nil(), String::to_variant),
            Value::Entity(entity) => entities.to_variant(entity),
            Value::Vec3(point) => space.to_variant(point),
            _ => Variant::nil(),
        }
    }

    fn word(self, given: &Variant) -> Result<Value> {
        let live = || (0..).zip(self.words).filter(|(_, word)| !word.is_empty());
        let text = given.to_string();
        if let Some((place, _)) = live().find(|(_, word)| **word == text) {
            return Ok(Value::Enum(place));
        }
        bail!(
            "`{text}` is not one of {}",
            live().map(|(_, word)| word.as_str()).collect::<Vec<_>>().join(", ")
        )
    }
}

impl Host {
    /// Null is unset, and so is a node that has been freed.
    pub fn value(&self, declared: Declared<'_>, given: &Variant) -> Result<Value> {
        if given.is_nil() || (given.get_type() == VariantType::OBJECT && !given.booleanize()) {
            return Ok(Value::Unset);
        }
        let unfit = |wanted| format!("it takes {wanted}, and not {given:?}");
        let number =
            || given.try_to::<f64>().or_else(|_| given.try_to::<i64>().map(|whole| whole as f64)).ok();
        // JSON has only floats, so a whole one will do for an `int`.
        let whole = || number().filter(|&number| f64::from(number as i32) == number);
        let value = match declared.kind {
            ValueType::Bool => given.try_to().ok().map(Value::Bool).with_context(|| unfit("a bool")),
            ValueType::Int => {
                whole().map(|it| Value::Int(it as i32)).with_context(|| unfit("an int of 32 bits"))
            }
            ValueType::Float => number().map(|it| Value::Float(it as f32)).with_context(|| unfit("a number")),
            ValueType::Enum => declared.word(given),
            ValueType::Entity => self.entities.of(given).map(Value::Entity),
            ValueType::Vec3 => self.space.point(given).map(Value::Vec3),
            _ => bail!("`{}` holds no value; a trigger is fired", declared.name),
        };
        value.with_context(|| format!("`{}`", declared.name))
    }

    pub fn variant(&self, declared: Declared<'_>, value: Value) -> Variant {
        declared.to_variant(value, self.space, &self.entities)
    }

    /// In the order declared. One that a reload has removed keeps its place, with no name, and is left out.
    pub fn by_name(&self, declared: &[Declared<'_>], values: &[Value]) -> VarDictionary {
        let mut named = VarDictionary::new();
        for (&each, &value) in declared.iter().zip(values).filter(|(each, _)| !each.name.is_empty()) {
            named.set(each.name, &self.variant(each, value));
        }
        named
    }
}
