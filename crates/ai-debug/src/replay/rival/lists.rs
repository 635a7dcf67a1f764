//! Carries the host's writes to a list over to the rival. Fields and their enum values are matched by name.

use ai_core::internal::CandidateEdit;
use ai_core::{Candidate, EntityId, KeyId, KeyInfo, Library, Owner, Value, ValueType, World};

use super::Parting;
use super::keys::{can_hold, refused, translated};

/// A recorded list key, and the rival's of that name.
pub(super) struct Lists<'a> {
    libraries: &'a [Library; 2],
    recorded: KeyInfo<'a>,
    own: KeyInfo<'a>,
    /// For each recorded field, its place in the rival's.
    places: Vec<Option<usize>>,
}

/// Why the game could not write the list as it did, if that is so. A field that a reload has removed has no name.
pub(super) fn changed_fields(recorded: KeyInfo<'_>, own: KeyInfo<'_>) -> Option<String> {
    let kind_in = |key: KeyInfo<'_>, name: &str| key.fields().find(|it| it.0 == name).map(|(_, kind)| kind);
    let only_in = |one: KeyInfo<'_>, other| {
        one.fields()
            .map(|(name, _)| name.to_owned())
            .find(|name| !name.is_empty() && kind_in(other, name).is_none())
    };
    if let Some((old, new)) = only_in(recorded, own).zip(only_in(own, recorded)) {
        return Some(format!("whose field `{old}` these assets lack, and the log does not have `{new}`"));
    }
    let mut named = recorded.fields().filter(|(name, _)| !name.is_empty());
    let (name, _) =
        named.find(|&(name, before)| kind_in(own, name).is_some_and(|kind| !can_hold(kind, before)))?;
    Some(format!("whose field `{name}` has another type in these assets"))
}

impl<'a> Lists<'a> {
    pub fn between(libraries: &'a [Library; 2], keys: [KeyId; 2]) -> Option<Self> {
        let (recorded, own) = (libraries[0].key_info(keys[0])?, libraries[1].key_info(keys[1])?);
        let place = |(name, _): (&str, _)| own.fields().position(|it| it.0 == name && !name.is_empty());
        Some(Self { libraries, recorded, own, places: recorded.fields().map(place).collect() })
    }

    /// With no `fields`, the candidates have them as numbers.
    pub fn write(
        &self,
        rival: &mut World,
        owner: Owner,
        candidates: &[Candidate],
        fields: &[Value],
    ) -> Result<(), Parting> {
        let rows = if fields.is_empty() { self.rows(&self.numbers(candidates)?) } else { self.rows(fields) };
        let bare = Vec::from_iter(candidates.iter().map(|it| Candidate::new(it.entity, it.position)));
        rival.set_list_with_fields(owner, self.own.id(), &bare, &rows?).or_else(refused)
    }

    pub fn edit(
        &self,
        rival: &mut World,
        owner: Owner,
        (entity, edit): &(EntityId, CandidateEdit),
    ) -> Result<(), Parting> {
        let (key, entity) = (self.own.id(), *entity);
        let outcome = match *edit {
            CandidateEdit::Put { position, ref fields } => {
                rival.put_candidate(owner, key, entity, position, &self.row(fields)?)
            }
            CandidateEdit::Move { position } => rival.move_candidate(owner, key, entity, position),
            CandidateEdit::SetField { field, value } => match self.field(field as usize, value)? {
                Some((place, value)) => rival.set_candidate_field(owner, key, entity, place, value),
                None => Ok(()),
            },
            CandidateEdit::Remove => rival.remove_candidate(owner, key, entity).map(drop),
        };
        outcome.or_else(refused)
    }

    /// Repeats a write that changed nothing in the recorded world. The log does not say whether that gave an enum field
    /// or left it at its first value, so there it is taken to be like the write before.
    pub fn repeat(&self, recorded: &World, rival: &mut World, owner: Owner) -> Result<(), Parting> {
        if self.are_alike(recorded, rival, owner, |kind| kind != ValueType::Enum) {
            return Ok(());
        }
        let candidates = recorded.list(owner, self.recorded.id()).or_else(refused)?;
        self.write(
            rival,
            owner,
            candidates,
            &recorded.list_fields(owner, self.recorded.id()).or_else(refused)?,
        )
    }

    pub fn are_equal(&self, recorded: &World, rival: &World, owner: Owner) -> bool {
        self.are_alike(recorded, rival, owner, |_| true)
    }

    fn are_alike(
        &self,
        recorded: &World,
        rival: &World,
        owner: Owner,
        counts: fn(ValueType) -> bool,
    ) -> bool {
        let read = |world: &World, key: KeyInfo<'_>| {
            let list = world.list(owner, key.id()).ok()?.iter().map(|it| (it.entity, it.position));
            Some((Vec::from_iter(list), world.list_fields(owner, key.id()).ok()?))
        };
        let Some(((theirs, their_fields), (ours, our_fields))) =
            read(recorded, self.recorded).zip(read(rival, self.own))
        else {
            return false;
        };
        let Ok(expected) = self.rows(&their_fields) else { return false };
        let declared = self.own.fields().enumerate().cycle();
        theirs == ours
            && expected.iter().zip(&our_fields).zip(declared).all(|((expected, own), (place, (_, kind)))| {
                let is_blank =
                    *expected == Value::Unset && *own == self.libraries[1].field_start(self.own.id(), place);
                expected == own || is_blank || !counts(kind)
            })
    }

    /// What the candidates' own numbers stand for, a row for each. Zero leaves a field at its starting value.
    fn numbers(&self, candidates: &[Candidate]) -> Result<Vec<Value>, Parting> {
        let mut values = Vec::new();
        for candidate in candidates {
            for (place, (_, kind)) in self.recorded.fields().enumerate() {
                values.push(match (kind, candidate.fields.get(place).copied()) {
                    (ValueType::Enum, Some(0.0)) => self.require_same_start(place).map(|()| Value::Unset)?,
                    (_, None | Some(0.0)) => Value::Unset,
                    (ValueType::Bool, Some(_)) => Value::Bool(true),
                    (ValueType::Int, Some(number)) => Value::Int(number as i32),
                    (ValueType::Enum, Some(number)) => Value::Enum(number as u32),
                    (_, Some(number)) => Value::Float(number),
                });
            }
        }
        Ok(values)
    }

    /// A zero may be the enum's first value, or no value at all.
    fn require_same_start(&self, field: usize) -> Result<(), Parting> {
        let start = self.libraries[0].field_start(self.recorded.id(), field);
        match self.field(field, start)? {
            Some((place, start)) if start != self.libraries[1].field_start(self.own.id(), place) => {
                let name = self.field_name(field);
                let reason = format!(
                    "`{name}` has another first value, and the log does not say whether the game gave it one"
                );
                Parting::cannot_tell(None, reason)
            }
            _ => Ok(()),
        }
    }

    fn rows(&self, fields: &[Value]) -> Result<Vec<Value>, Parting> {
        let rows: Result<Vec<_>, _> =
            fields.chunks(self.places.len().max(1)).map(|row| self.row(row)).collect();
        Ok(rows?.concat())
    }

    /// A field that is not given is unset.
    fn row(&self, fields: &[Value]) -> Result<Vec<Value>, Parting> {
        let mut row = vec![Value::Unset; self.own.fields().len()];
        for (field, value) in fields.iter().enumerate() {
            self.field(field, *value)?.into_iter().for_each(|(place, value)| row[place] = value);
        }
        Ok(row)
    }

    /// The place and the value in the rival's list, if that has the field.
    fn field(&self, field: usize, value: Value) -> Result<Option<(usize, Value)>, Parting> {
        let place = self.places.get(field).copied().flatten();
        let Some((place, (_, kind))) = place.and_then(|place| Some((place, self.own.fields().nth(place)?)))
        else {
            return Ok(None);
        };
        match translated(value, kind, [self.recorded.field_values(field), self.own.field_values(place)]) {
            Some(value) => Ok(Some((place, value))),
            None => Parting::cannot_tell(
                None,
                format!("the game gave `{}` a value that these assets lack", self.field_name(field)),
            ),
        }
    }

    fn field_name(&self, field: usize) -> String {
        format!("{}.{}", self.recorded.name(), self.recorded.fields().nth(field).map_or("", |(name, _)| name))
    }
}
