//! The keys, lists and named cooldowns of the world, a group or an agent.

use super::catalog::Matching;
use super::declarations::KeyMatch;
use super::format::Spelled;
use super::{SaveError, SaveResult, entry, format, require, values};
use crate::brain::{Compiled, Place};
use crate::model::{ListView, OwnedList, Type};
use crate::value::cell::{self, Cell};
use crate::value::{Added, Candidate, EntityId, KeyId, KeyScope, Micros, Value, ValueType, repeated_entity};

/// Room for this many spares most boards from growing.
const USUAL_KEYS: usize = 8;

/// An agent's row has its group keys too, for while it is in no group.
fn holds(holder: KeyScope, place: Place) -> bool {
    place.row == holder || (holder, place.row) == (KeyScope::Agent, KeyScope::Group)
}

impl format::Board {
    pub(super) fn of<'a>(
        library: &Compiled,
        holder: KeyScope,
        cells_of: impl Fn(KeyId, Place) -> &'a [Cell],
        (lists, details): (&[Vec<Candidate>], &[Vec<Value>]),
        cooldowns: &[Micros],
    ) -> Self {
        let mut board =
            Self { keys: Vec::with_capacity(library.layout.places.len().min(USUAL_KEYS)), ..Self::default() };
        for (key, place) in (0..).zip(&library.layout.places).filter(|(_, place)| holds(holder, **place)) {
            if place.kind == ValueType::List {
                let list = ListView::among(lists, details, place.offset as usize);
                if !list.candidates.is_empty() {
                    board.lists.push((key, saved_list(list, &library.model.keys[key as usize].declared)));
                }
                continue;
            }
            let (cells, defaults) = (cells_of(KeyId(key), *place), &library.layout.defaults[place.cells()]);
            if cells.iter().zip(defaults).any(|(cell, default)| cell != default) {
                board.keys.push((key, saved_value(place.kind, cells)));
            }
        }
        board.cooldowns.extend((0..).zip(cooldowns.iter().copied()).filter(|(_, ends)| *ends != 0));
        board
    }

    /// Whether all that it holds under one key outlives a conversion.
    fn outlives(&self, saved: u32, key: &KeyMatch, declared: &Type) -> SaveResult<bool> {
        if declared.kind == ValueType::List {
            let mut scratch = OwnedList::default();
            for candidate in self.lists.iter().filter(|(list, _)| *list == saved).flat_map(|(_, list)| list) {
                scratch.clear();
                if !candidate.restore(key, declared, &mut scratch)? {
                    return Ok(false);
                }
            }
            return Ok(true);
        }
        let value =
            self.keys.iter().find(|(held, _)| *held == saved).map_or(key.default, |(_, value)| *value);
        Ok(key.conversion.value(value)?.is_some())
    }
}

fn saved_value(kind: ValueType, cells: &[Cell]) -> format::Value {
    match (kind, cells) {
        (ValueType::Trigger, &[seen, fired]) => {
            format::Value::Trigger { is_seen: seen == cell::TRUE, has_fired: fired == cell::TRUE }
        }
        _ => cell::decode(kind, cells).into(),
    }
}

fn saved_list(list: ListView<'_>, declared: &Type) -> Vec<format::Candidate> {
    let saved =
        |(place, candidate)| format::Candidate::of(candidate, list.row(place).iter().copied(), declared);
    list.candidates.iter().enumerate().map(saved).collect()
}

impl format::Candidate {
    pub(super) fn of(candidate: &Candidate, details: impl Iterator<Item = Value>, declared: &Type) -> Self {
        let used = candidate.fields.iter().rposition(|field| *field != 0.0).map_or(0, |last| last + 1);
        let details = declared.details().zip(details).filter(|(_, value)| !is_blank(*value));
        let details = details
            .map(|(number, value)| (number as u32, Spelled::of(value, &declared.field_types[number].values)));
        let (entity, position) = (candidate.entity.0, candidate.position.into());
        Self {
            entity,
            position,
            fields: candidate.fields[..used].to_vec(),
            details: Added(details.collect()),
        }
    }

    /// Adds it to the list. Returns whether every field has outlived the conversion.
    pub(super) fn restore(&self, key: &KeyMatch, declared: &Type, list: &mut OwnedList) -> SaveResult<bool> {
        let is_valid =
            self.fields.len() <= Candidate::MAX_FIELDS && self.fields.iter().all(|field| field.is_finite());
        require(is_valid, "a candidate's fields are out of range")?;
        let (mut candidate, row) =
            (Candidate::new(self.entity, values::point(self.position)?), list.details.len());
        list.details.extend(declared.blank_details());
        let members = &key.conversion.members;
        if key.conversion.has_same_members && self.fields.len() > members.len() {
            candidate.fields[members.len()..self.fields.len()].copy_from_slice(&self.fields[members.len()..]);
        }
        let (mut is_whole, numbers) =
            (true, members.iter().zip(&self.fields).filter(|(_, number)| **number != 0.0));
        let mut write = |now: Option<u32>, saved: &Spelled| {
            let field = now.map(|now| (now as usize, &declared.field_types[now as usize]));
            let value = match (field, saved) {
                // A `float` and a `bool` are stored alike.
                (Some((now, _)), Spelled::Plain(format::Value::Float(number)))
                    if !declared.is_detail(now) =>
                {
                    Some(Value::Float(*number))
                }
                (Some((_, declared)), _) => saved.restore(declared.kind, &declared.values)?,
                (None, _) => None,
            };
            match field.zip(value.filter(|value| value.is_in_range() && *value != Value::Unset)) {
                Some(((now, _), value)) => {
                    declared.write_field(now, value, &mut candidate, &mut list.details[row..])
                }
                None => is_whole = false,
            }
            SaveResult::Ok(())
        };
        numbers
            .into_iter()
            .try_for_each(|(now, number)| write(*now, &Spelled::Plain(format::Value::Float(*number))))?;
        self.details.0.iter().try_for_each(|(field, saved)| write(*entry(members, *field)?, saved))?;
        list.candidates.push(candidate);
        Ok(is_whole)
    }
}

/// Whether a detail is unset, or what a number or a `bool` starts as.
#[inline]
pub(super) fn is_blank(value: Value) -> bool {
    value == Value::Unset || (value.kind() != Some(ValueType::Enum) && value.to_number() == 0.0)
}

/// Each is either empty, or has a place for all of its kind.
pub(super) struct Holdings {
    pub lists: Vec<Vec<Candidate>>,
    pub details: Vec<Vec<Value>>,
    pub cooldowns: Vec<Micros>,
}

impl Matching<'_> {
    /// A whole row, in which each key that survives has the default that it was saved with, and any other the `present` one.
    pub(super) fn saved_defaults(&self, present: &[Cell]) -> SaveResult<Vec<Cell>> {
        let (layout, mut row) = (&self.library.0.layout, present.to_vec());
        for key in self.keys.iter().flatten() {
            if !matches!(layout.place(key.id).kind, ValueType::List | ValueType::Trigger) {
                self.write(key, key.default, &mut row)?;
            }
        }
        Ok(row)
    }

    /// The saved keys that are still there, but under which somebody holds what they can no longer hold.
    pub(super) fn spoiled_keys(&self, state: &format::State) -> SaveResult<Vec<u32>> {
        let mut spoiled = Vec::new();
        for (saved, key) in (0..).zip(self.keys.iter()) {
            let Some(key) = key.as_ref().filter(|key| key.conversion.is_lossy) else { continue };
            let place = self.library.0.layout.place(key.id);
            let groups = state.groups.iter().map(|(_, board)| (KeyScope::Group, board));
            let agents = state.agents.iter().map(|agent| (KeyScope::Agent, &agent.board));
            let boards = [(KeyScope::World, &state.world)].into_iter().chain(groups).chain(agents);
            for (_, board) in boards.filter(|(holder, _)| holds(*holder, place)) {
                if !board.outlives(saved, key, &self.library.0.model.keys[key.id.index()].declared)? {
                    spoiled.push(saved);
                    break;
                }
            }
        }
        Ok(spoiled)
    }

    /// `cells` holds the saved defaults.
    pub(super) fn restore_board(
        &self,
        saved: &format::Board,
        holder: KeyScope,
        cells: &mut [Cell],
    ) -> SaveResult<Holdings> {
        let (layout, mut lists, mut details, mut cooldowns) =
            (&self.library.0.layout, Vec::new(), Vec::new(), Vec::new());
        let held = |key: u32, is_list: bool| {
            let key = self.key(key)?;
            let fits = |place: Place| holds(holder, place) && (place.kind == ValueType::List) == is_list;
            require(key.is_none_or(|key| fits(layout.place(key.id))), "a key is in the wrong place")
                .map(|()| key)
        };
        for (key, value) in &saved.keys {
            held(*key, false)?.map_or(Ok(()), |key| self.write(key, *value, cells))?;
        }
        for (key, candidates) in &saved.lists {
            let Some(key) = held(*key, true)? else { continue };
            let list = restore_list(candidates, key, &self.library.0.model.keys[key.id.index()].declared)?;
            let number = layout.place(key.id).offset as usize;
            lists.resize(layout.lists, Vec::new());
            lists[number] = list.candidates;
            if !list.details.is_empty() {
                details.resize(layout.lists, Vec::new());
                details[number] = list.details;
            }
        }
        for (cooldown, ends) in &saved.cooldowns {
            let Some(cooldown) = self.cooldown(*cooldown)? else { continue };
            cooldowns.resize(self.library.0.model.cooldowns.len(), 0);
            cooldowns[cooldown.index()] = values::time(*ends)?;
        }
        Ok(Holdings { lists, details, cooldowns })
    }

    /// A value that the key can no longer hold gives way to its default.
    fn write(&self, key: &KeyMatch, saved: format::Value, row: &mut [Cell]) -> SaveResult<()> {
        let place = self.library.0.layout.place(key.id);
        let default = self.library.0.model.keys[key.id.index()].default;
        let cells = match (place.kind, saved) {
            (ValueType::Trigger, format::Value::Trigger { is_seen, has_fired }) => {
                [is_seen, has_fired, false].map(|is_true| if is_true { cell::TRUE } else { cell::FALSE })
            }
            (ValueType::Trigger, _) => return Err(SaveError::Damaged("a trigger holds a value")),
            _ => cell::encode(key.conversion.value(saved)?.unwrap_or(default)),
        };
        row[place.cells()].copy_from_slice(&cells[..cell::width(place.kind)]);
        Ok(())
    }
}

fn restore_list(saved: &[format::Candidate], key: &KeyMatch, declared: &Type) -> SaveResult<OwnedList> {
    require(saved.len() <= crate::limits::MAX_CANDIDATES, "a list is too long")?;
    let mut entities: Vec<_> = saved.iter().map(|candidate| EntityId(candidate.entity)).collect();
    if let Some(entity) = repeated_entity(&mut entities) {
        return Err(SaveError::DuplicateEntity(entity));
    }
    let mut list = OwnedList { candidates: Vec::with_capacity(saved.len()), details: Vec::new() };
    saved.iter().try_for_each(|candidate| candidate.restore(key, declared, &mut list).map(drop))?;
    Ok(list)
}
