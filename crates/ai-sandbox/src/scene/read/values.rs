//! Reads numbers, points, targets and the values of keys.

use std::ops::RangeInclusive;

use ai_core::internal::document::{Entry, Fields, Item};
use ai_core::{ActionId, KeyId, KeyInfo, KeyScope, ValueType};
use glam::Vec2;

use super::names::Named;
use super::{SceneReader, measures};
use crate::assets;
use crate::scene::steps::{Given, Span, Target, Writes};

type Bounds = RangeInclusive<f64>;

pub(super) const ANY: Bounds = -1e9..=1e9;
pub(super) const SECONDS: Bounds = 0.0..=1e9;
pub(super) const METRES: Bounds = 0.0..=1e4;
pub(super) const SPEED: Bounds = 1e-3..=1e3;
const COORDINATE: Bounds = -1e4..=1e4;

/// Who takes the steps being read, which decides what they may name.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Performer {
    /// With the action that it is performing.
    Agent(Option<ActionId>),
    /// An agent, with the key that it asks for.
    Asker(KeyId),
    /// Or a prop.
    Actor,
    /// The scene itself.
    Nobody,
}

impl SceneReader<'_> {
    pub(super) fn number(&mut self, item: &Item, bounds: Bounds) -> Option<f64> {
        let number = self.reader.number(item)?;
        if !bounds.contains(&number) {
            self.reader.expected(item, &format!("a number from {} to {}", bounds.start(), bounds.end()));
            return None;
        }
        Some(number)
    }

    pub(super) fn number_or(&mut self, fields: Fields, name: &str, bounds: Bounds, default: f64) -> f64 {
        fields.get(name).and_then(|item| self.number(item, bounds)).unwrap_or(default)
    }

    fn two_numbers(&mut self, item: &Item, shape: &str, bounds: Bounds) -> Option<[f32; 2]> {
        let numbers = self.reader.numbers(item, shape)?;
        let in_bounds = item.as_list()?.iter().filter_map(|each| self.number(each, bounds.clone())).count();
        (in_bounds == 2).then_some(numbers)
    }

    /// `[low, high]`.
    pub(super) fn pair(&mut self, item: &Item, bounds: Bounds) -> Option<Span> {
        let [low, high] = self.two_numbers(item, "[low, high]", bounds)?;
        if low > high {
            self.reader.error(item, "expected `[low, high]`, but the first number is the greater");
            return None;
        }
        Some(Span(low, high))
    }

    /// A number, or `[low, high]`.
    pub(super) fn span(&mut self, item: &Item, bounds: Bounds) -> Option<Span> {
        match item.as_list() {
            Some(_) => self.pair(item, bounds),
            None => self.number(item, bounds).map(|number| Span(number as f32, number as f32)),
        }
    }

    pub(super) fn point(&mut self, item: &Item) -> Option<Vec2> {
        self.two_numbers(item, "[x, y]", COORDINATE).map(Vec2::from)
    }

    pub(super) fn point_or_area(&mut self, item: &Item) -> Option<Target> {
        match item.as_list() {
            Some([first, second]) if first.as_list().is_some() => {
                let corners = self.point(first).zip(self.point(second));
                corners.map(|(first, second)| Target::Area(first, second))
            }
            _ => self.point(item).map(Target::Point),
        }
    }

    /// A point, an area, or the name of either.
    pub(super) fn place(&mut self, item: &Item) -> Option<Target> {
        let Some(name) = item.as_name() else { return self.point_or_area(item) };
        if let Some(Named::Place(place)) = self.names.meanings.get(name) {
            return Some(*place);
        }
        let places = self.names.meanings.iter().filter(|(_, named)| matches!(named, Named::Place(_)));
        self.reader.unknown(item, "place", places.map(|(name, _)| name.as_str()));
        None
    }

    fn parameters(&self, performer: Performer) -> Vec<(String, ValueType)> {
        let owned = |(name, kind): (&str, ValueType)| (name.to_owned(), kind);
        match performer {
            Performer::Agent(Some(action)) => self
                .library
                .action_info(action)
                .into_iter()
                .flat_map(|it| it.parameters())
                .map(owned)
                .collect(),
            Performer::Asker(key) => {
                self.library.key_info(key).into_iter().flat_map(|it| it.parameters()).map(owned).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Anything that has a position. A name is a parameter's, or else the scene's, or else a key's.
    pub(super) fn target(&mut self, item: &Item, performer: Performer) -> Option<Target> {
        self.target_of(item, performer, "target", &[ValueType::Vec3, ValueType::Entity])
    }

    /// A target that is an entity, and no mere position.
    pub(super) fn thing(&mut self, item: &Item, performer: Performer) -> Option<Target> {
        self.reader.text(item)?;
        self.target_of(item, performer, "entity", &[ValueType::Entity])
    }

    /// An entity that may be a prop. What a parameter or a key holds is known only in play.
    pub(super) fn prop(&mut self, item: &Item, performer: Performer) -> Option<Target> {
        let target = self.thing(item, performer)?;
        let names_body = matches!(self.names.meanings.get(item.as_text()?), Some(Named::Things(_, Some(_))));
        if matches!(target, Target::Own) || (matches!(target, Target::Thing(_)) && names_body) {
            self.reader.error(item, "only a prop can be carried, and this is an agent or an actor");
            return None;
        }
        Some(target)
    }

    fn target_of(
        &mut self,
        item: &Item,
        performer: Performer,
        what: &str,
        kinds: &[ValueType],
    ) -> Option<Target> {
        let Some(name) = item.as_name() else { return self.point_or_area(item) };
        let parameters = self.parameters(performer);
        let arguments = parameters.iter().enumerate().filter(|(_, (_, kind))| kinds.contains(kind));
        let arguments = arguments.map(|(place, (name, _))| (name.as_str(), Target::Argument(place)));
        let own = (performer != Performer::Nobody).then_some(("self", Target::Own));
        let nearest = own.into_iter().chain(arguments);
        let of_scene = |named: &Named| match named {
            Named::Place(place) if kinds.contains(&ValueType::Vec3) => Some(*place),
            Named::Things(things, _) if things.len() == 1 => Some(Target::Thing(things.start)),
            _ => None,
        };
        let fits = |key: &KeyInfo| {
            kinds.contains(&key.kind())
                && key.name() != "self"
                && key.parameters().len() == 0
                && performer.holds(*key)
        };
        let key = || self.library.key_info(self.library.find_key(name)?).filter(fits);
        let found = (nearest.clone().find(|(known, _)| *known == name).map(|(_, target)| target))
            .or_else(|| of_scene(self.names.meanings.get(name)?))
            .or_else(|| Some(Target::Key(key()?.id())));
        if found.is_none() {
            let named = self.names.meanings.iter().filter(|(_, named)| of_scene(named).is_some());
            let known = (nearest.map(|(name, _)| name))
                .chain(named.map(|(name, _)| name.as_str()))
                .chain(self.library.keys().filter(fits).map(KeyInfo::name));
            self.reader.unknown(item, what, known);
        }
        found
    }

    /// Values for the performer's own keys.
    pub(super) fn writes(&mut self, item: &Item, performer: Performer) -> Writes {
        self.writes_on(item, performer, performer, &[])
    }

    /// Values for keys of `holder`'s. With any `kinds`, a key must be of one of them.
    pub(super) fn writes_on(
        &mut self,
        item: &Item,
        performer: Performer,
        holder: Performer,
        kinds: &[ValueType],
    ) -> Writes {
        let entries = self.reader.entries(item).iter();
        let write = |entry: &Entry| {
            let key = self.key_of(entry, holder, kinds)?;
            Some((key.id(), self.given(&entry.value, key.kind(), key.values(), performer)?))
        };
        entries.filter_map(write).collect()
    }

    pub(super) fn given(
        &mut self,
        item: &Item,
        kind: ValueType,
        enum_values: &[String],
        performer: Performer,
    ) -> Option<Given> {
        let is_argument = |(name, declared): &(String, ValueType)| {
            item.as_text() == Some(name) && *declared == kind && kind != ValueType::Enum
        };
        if let Some(place) = self.parameters(performer).iter().position(is_argument) {
            return Some(Given::Argument(place));
        }
        match (kind, item.as_list()) {
            _ if item.as_mapping().is_some() && measures::gives(kind) => self.measure(item, kind, performer),
            (ValueType::Vec3, _) if !item.is_null() => self.target(item, performer).map(Given::PositionOf),
            (ValueType::Entity, _) if !item.is_null() => self.thing(item, performer).map(Given::EntityOf),
            (ValueType::Float, Some(_)) => self.pair(item, ANY).map(Given::Float),
            (ValueType::Int, Some(ends)) => {
                self.pair(item, ANY)?;
                let low = self.reader.integer(&ends[0], -i32::MAX..=i32::MAX)?;
                Some(Given::Int(low, self.reader.integer(&ends[1], low..=i32::MAX)?))
            }
            _ => self.reader.value(item, kind, enum_values).map(Given::Literal),
        }
    }
}

impl<'a> SceneReader<'a> {
    pub(super) fn key_of(
        &mut self,
        entry: &Entry,
        holder: Performer,
        kinds: &[ValueType],
    ) -> Option<KeyInfo<'a>> {
        let key = assets::stored_key(self.reader, self.library, entry)?;
        if !holder.holds(key) {
            let message = "this key is not of `world` scope, so it can be written only for an agent";
            self.reader.error(&entry.key, message);
        } else if !kinds.is_empty() && !kinds.contains(&key.kind()) {
            let wanted: Vec<String> = kinds.iter().map(|kind| format!("`{kind}`")).collect();
            let message = format!("expected a key of type {}, not `{}`", wanted.join(" or "), key.kind());
            self.reader.error(&entry.key, message);
        } else {
            return Some(key);
        }
        None
    }
}

impl Performer {
    fn holds(self, key: KeyInfo) -> bool {
        matches!(self, Self::Agent(_) | Self::Asker(_)) || key.scope() == KeyScope::World
    }
}
