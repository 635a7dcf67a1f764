//! The keys, lists and named cooldowns of the world, a group or an agent.

use super::catalog::Matching;
use super::declarations::KeyMatch;
use super::{SaveError, SaveResult, format, require, values};
use crate::brain::{Compiled, Place, Row};
use crate::value::cell::{self, Cell};
use crate::value::{Candidate, EntityId, KeyScope, Micros, ValueType, repeated_entity};

/// Room for this many spares most boards from growing.
const USUAL_KEYS: usize = 8;

/// An agent's row has its group keys too, for while it is in no group.
fn holds(holder: KeyScope, place: Place) -> bool {
    place.row == holder || (holder, place.row) == (KeyScope::Agent, KeyScope::Group)
}

impl format::Board {
    pub(super) fn of(
        library: &Compiled,
        holder: KeyScope,
        row: Row<&[Cell]>,
        lists: &[Vec<Candidate>],
        cooldowns: &[Micros],
    ) -> Self {
        let mut board =
            Self { keys: Vec::with_capacity(library.layout.places.len().min(USUAL_KEYS)), ..Self::default() };
        for (key, place) in (0..).zip(&library.layout.places).filter(|(_, place)| holds(holder, **place)) {
            if place.kind == ValueType::List {
                let list = lists.get(place.offset as usize).filter(|list| !list.is_empty());
                board.lists.extend(list.map(|list| (key, list.iter().map(format::Candidate::of).collect())));
                continue;
            }
            let (cells, defaults) = (row.get(*place), &library.layout.defaults[place.cells()]);
            if cells.iter().zip(defaults).any(|(cell, default)| cell != default) {
                board.keys.push((key, saved_value(place.kind, cells)));
            }
        }
        board.cooldowns.extend((0..).zip(cooldowns.iter().copied()).filter(|(_, ends)| *ends != 0));
        board
    }

    /// Whether all that it holds under one key outlives a conversion.
    fn outlives(&self, saved: u32, key: &KeyMatch, kind: ValueType) -> SaveResult<bool> {
        if kind == ValueType::List {
            let candidates = self.lists.iter().filter(|(list, _)| *list == saved).flat_map(|(_, list)| list);
            let mut fields =
                candidates.flat_map(|candidate| candidate.fields.iter().zip(&key.conversion.members));
            return Ok(fields.all(|(field, place)| *field == 0.0 || place.is_some()));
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

impl format::Candidate {
    pub(super) fn of(candidate: &Candidate) -> Self {
        let used = candidate.fields.iter().rposition(|field| *field != 0.0).map_or(0, |last| last + 1);
        let (entity, position) = (candidate.entity.0, candidate.position.into());
        Self { entity, position, fields: candidate.fields[..used].to_vec() }
    }

    pub(super) fn restore(&self, key: &KeyMatch) -> SaveResult<Candidate> {
        let is_valid =
            self.fields.len() <= Candidate::MAX_FIELDS && self.fields.iter().all(|field| field.is_finite());
        require(is_valid, "a candidate's fields are out of range")?;
        let mut candidate = Candidate::new(self.entity, values::point(self.position)?);
        if key.conversion.has_same_members {
            candidate.fields[..self.fields.len()].copy_from_slice(&self.fields);
        } else {
            for (place, field) in key.conversion.members.iter().zip(&self.fields) {
                place.iter().for_each(|&place| candidate.fields[place as usize] = *field);
            }
        }
        Ok(candidate)
    }
}

/// A board's lists and cooldowns. Each is either empty, or has a place for all of its kind.
pub(super) type Holdings = (Vec<Vec<Candidate>>, Vec<Micros>);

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
                if !board.outlives(saved, key, place.kind)? {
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
        let (layout, mut lists, mut cooldowns) = (&self.library.0.layout, Vec::new(), Vec::new());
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
            lists.resize(layout.lists, Vec::new());
            lists[layout.place(key.id).offset as usize] = restore_list(candidates, key)?;
        }
        for (cooldown, ends) in &saved.cooldowns {
            let Some(cooldown) = self.cooldown(*cooldown)? else { continue };
            cooldowns.resize(self.library.0.model.cooldowns.len(), 0);
            cooldowns[cooldown.index()] = values::time(*ends)?;
        }
        Ok((lists, cooldowns))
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

fn restore_list(saved: &[format::Candidate], key: &KeyMatch) -> SaveResult<Vec<Candidate>> {
    require(saved.len() <= crate::world::lists::MAX_CANDIDATES, "a list is too long")?;
    let mut entities: Vec<_> = saved.iter().map(|candidate| EntityId(candidate.entity)).collect();
    if let Some(entity) = repeated_entity(&mut entities) {
        return Err(SaveError::DuplicateEntity(entity));
    }
    saved.iter().map(|candidate| candidate.restore(key)).collect()
}
