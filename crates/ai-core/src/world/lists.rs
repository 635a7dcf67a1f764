//! List keys: the candidates that a `for_each` chooses among.

use glam::Vec3;

use super::keys::Holder;
use super::{Input, Owner, World, WorldError};
use crate::model::{Key, ListView, OwnedList};
use crate::value::limits::MAX_CANDIDATES;
use crate::value::{Candidate, EntityId, KeyId, Misfit, Value, ValueType, repeated_entity};

/// A change to one candidate of a list.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "each stands for a method of the world")]
pub enum CandidateEdit {
    Put { position: Vec3, fields: Box<[Value]> },
    Move { position: Vec3 },
    SetField { field: u32, value: Value },
    Remove,
}

/// What a call that takes fields as values was given.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "they are the method's parameters")]
pub struct ListWithFields {
    pub candidates: Box<[Candidate]>,
    pub fields: Box<[Value]>,
}

impl World {
    /// Replaces a list's candidates, and wakes the agents that are watching it if that is a change. A field that a
    /// [`Candidate`] cannot give has its starting value.
    pub fn set_list(
        &mut self,
        owner: impl Into<Owner>,
        key: KeyId,
        candidates: &[Candidate],
    ) -> Result<(), WorldError> {
        let owner = owner.into();
        self.replace_list(owner, key, candidates, &[], || Input::SetList {
            owner,
            key,
            candidates: candidates.into(),
        })
    }

    /// As [`Self::set_list`], for fields of any type. `fields` has a row for each candidate, with a value for each of
    /// the key's [`fields`](crate::KeyInfo::fields). An unset one stands for the field's starting value.
    pub fn set_list_with_fields(
        &mut self,
        owner: impl Into<Owner>,
        key: KeyId,
        candidates: &[Candidate],
        fields: &[Value],
    ) -> Result<(), WorldError> {
        let (owner, list) =
            (owner.into(), || ListWithFields { candidates: candidates.into(), fields: fields.into() });
        self.replace_list(owner, key, candidates, fields, || Input::SetListWithFields {
            owner,
            key,
            list: list().into(),
        })
    }

    /// Adds a candidate at the end of a list, or replaces the one with that entity where it stands. `fields` are the
    /// first of the key's [`fields`](crate::KeyInfo::fields), and the rest have their starting values.
    pub fn put_candidate(
        &mut self,
        owner: impl Into<Owner>,
        key: KeyId,
        entity: impl Into<EntityId>,
        position: impl Into<Vec3>,
        fields: &[Value],
    ) -> Result<(), WorldError> {
        let (owner, candidate) = (owner.into(), Candidate::new(entity, position));
        let holder = self.list_holder(owner, key)?;
        let declared = &self.library.0.model.keys[key.index()];
        let is_short = fields.len() <= declared.declared.fields.len();
        WorldError::check(
            is_short,
            "the number of a candidate's fields",
            "at most what its list declares",
            fields.len(),
        )?;
        let mut new = std::mem::take(&mut self.outbox.scratch.list);
        new.clear();
        let outcome = add_checked(&mut new, declared, candidate, fields)
            .and_then(|()| self.put(holder, key, new.view()));
        self.outbox.scratch.list = new;
        let edit = || CandidateEdit::Put { position: candidate.position, fields: fields.into() };
        outcome?;
        self.note_edit((owner, key, candidate.entity), edit);
        Ok(())
    }

    /// Changes the position of one candidate of a list.
    pub fn move_candidate(
        &mut self,
        owner: impl Into<Owner>,
        key: KeyId,
        entity: impl Into<EntityId>,
        position: impl Into<Vec3>,
    ) -> Result<(), WorldError> {
        let (owner, entity, position) = (owner.into(), entity.into(), position.into());
        WorldError::check_point("a candidate's position", position)?;
        let (holder, place) = self.find_candidate(owner, key, entity)?;
        if self.held_list(holder, key).candidates[place].position != position {
            self.edit_list(holder, key, |candidates, _| candidates[place].position = position);
        }
        self.note_edit((owner, key, entity), || CandidateEdit::Move { position });
        Ok(())
    }

    /// Changes one field of one candidate. `field` is its place among the key's [`fields`](crate::KeyInfo::fields).
    pub fn set_candidate_field(
        &mut self,
        owner: impl Into<Owner>,
        key: KeyId,
        entity: impl Into<EntityId>,
        field: usize,
        value: Value,
    ) -> Result<(), WorldError> {
        let (owner, entity, library) = (owner.into(), entity.into(), self.library.clone());
        let before = self.candidate_field(owner, key, entity, field)?;
        let ((holder, place), list) =
            (self.find_candidate(owner, key, entity)?, &library.0.model.keys[key.index()]);
        let fitted = list
            .declared
            .fit_field(field, value)
            .map_err(|misfit| unfit_field(list, field, value, misfit))?;
        if fitted != before {
            let row = place * list.declared.details().count();
            self.edit_list(holder, key, |candidates, details| {
                list.declared.write_field(field, fitted, &mut candidates[place], &mut details[row..]);
            });
        }
        self.note_edit((owner, key, entity), || CandidateEdit::SetField { field: field as u32, value });
        Ok(())
    }

    /// Takes one candidate out of a list, whose others keep their order. Returns whether it was there.
    pub fn remove_candidate(
        &mut self,
        owner: impl Into<Owner>,
        key: KeyId,
        entity: impl Into<EntityId>,
    ) -> Result<bool, WorldError> {
        let (owner, entity) = (owner.into(), entity.into());
        let holder = self.list_holder(owner, key)?;
        let list = self.held_list(holder, key);
        let found = list.place_of(entity).map(|place| (place, list.row(place).len()));
        if let Some((place, width)) = found {
            self.edit_list(holder, key, |candidates, details| {
                candidates.remove(place);
                details.drain(place * width..(place + 1) * width);
            });
        }
        self.note_edit((owner, key, entity), || CandidateEdit::Remove);
        Ok(found.is_some())
    }

    /// A list's candidates.
    pub fn list(&self, owner: impl Into<Owner>, key: KeyId) -> Result<&[Candidate], WorldError> {
        Ok(self.held_list(self.list_holder(owner.into(), key)?, key).candidates)
    }

    /// The fields of a list's candidates, a row for each, as [`Self::set_list_with_fields`] takes them.
    pub fn list_fields(&self, owner: impl Into<Owner>, key: KeyId) -> Result<Vec<Value>, WorldError> {
        let list = self.held_list(self.list_holder(owner.into(), key)?, key);
        let declared = &self.library.0.model.keys[key.index()].declared;
        let row = |(place, candidate)| {
            (0..declared.fields.len())
                .map(move |field| declared.read_field(field, candidate, list.row(place)))
        };
        Ok(list.candidates.iter().enumerate().flat_map(row).collect())
    }

    /// One field of one candidate. `field` is its place among the key's [`fields`](crate::KeyInfo::fields).
    pub fn candidate_field(
        &self,
        owner: impl Into<Owner>,
        key: KeyId,
        entity: impl Into<EntityId>,
        field: usize,
    ) -> Result<Value, WorldError> {
        let (holder, place) = self.find_candidate(owner.into(), key, entity.into())?;
        let (list, declared) =
            (self.held_list(holder, key), &self.library.0.model.keys[key.index()].declared);
        if declared.fields.get(field).is_none_or(|(name, _)| name.is_empty()) {
            return Err(WorldError::UnknownId { what: "field of that list", index: field });
        }
        Ok(declared.read_field(field, &list.candidates[place], list.row(place)))
    }

    fn list_holder(&self, owner: Owner, key: KeyId) -> Result<Holder, WorldError> {
        self.expect_kind(key, ValueType::List)?;
        self.holder(owner, key)
    }

    fn find_candidate(
        &self,
        owner: Owner,
        key: KeyId,
        entity: EntityId,
    ) -> Result<(Holder, usize), WorldError> {
        let holder = self.list_holder(owner, key)?;
        let unknown = || WorldError::UnknownCandidate {
            key: self.library.0.model.keys[key.index()].name.clone(),
            entity,
        };
        Ok((holder, self.held_list(holder, key).place_of(entity).ok_or_else(unknown)?))
    }

    fn held_list(&self, holder: Holder, key: KeyId) -> ListView<'_> {
        let number = self.library.0.layout.place(key).offset as usize;
        match holder {
            Holder::Agent(slot) => self.blackboard(slot).whole_list(key),
            shared => self.board(shared).map_or_else(ListView::default, |board| {
                ListView::among(&board.lists, &board.details, number)
            }),
        }
    }

    fn replace_list(
        &mut self,
        owner: Owner,
        key: KeyId,
        candidates: &[Candidate],
        fields: &[Value],
        input: impl FnOnce() -> Input,
    ) -> Result<(), WorldError> {
        let (holder, mut new) =
            (self.list_holder(owner, key)?, std::mem::take(&mut self.outbox.scratch.list));
        let list = checked_list(
            &self.library.0.model.keys[key.index()],
            candidates,
            fields,
            &mut new,
            &mut self.outbox.scratch.entities,
        );
        let is_change = list.map(|list| self.write_list(holder, key, list));
        self.outbox.scratch.list = new;
        if is_change? {
            self.journal.input(input);
        } else {
            self.note_unchanged(owner, key);
        }
        Ok(())
    }

    /// `new` has one candidate.
    fn put(&mut self, holder: Holder, key: KeyId, new: ListView<'_>) -> Result<(), WorldError> {
        let (list, candidate) = (self.held_list(holder, key), new.candidates[0]);
        let found = list.place_of(candidate.entity);
        WorldError::check_count(
            "candidates in a list",
            list.candidates.len() + usize::from(found.is_none()),
            MAX_CANDIDATES,
        )?;
        if found.is_some_and(|place| (list.candidates[place], list.row(place)) == (candidate, new.details)) {
            return Ok(());
        }
        self.edit_list(holder, key, |candidates, details| match found {
            Some(place) => {
                candidates[place] = candidate;
                details[place * new.details.len()..][..new.details.len()].copy_from_slice(new.details);
            }
            None => {
                candidates.push(candidate);
                details.extend_from_slice(new.details);
            }
        });
        Ok(())
    }

    /// Also if it changed nothing, since under other assets it may.
    fn note_edit(
        &mut self,
        (owner, key, entity): (Owner, KeyId, EntityId),
        edit: impl FnOnce() -> CandidateEdit,
    ) {
        self.journal.input(|| Input::EditCandidate { owner, key, edit: Box::new((entity, edit())) });
    }

    /// Returns whether it was a change.
    pub(super) fn write_list(&mut self, holder: Holder, key: KeyId, list: ListView<'_>) -> bool {
        let is_change = self.held_list(holder, key) != list;
        if is_change {
            self.edit_list(holder, key, |candidates, details| {
                list.candidates.clone_into(candidates);
                list.details.clone_into(details);
            });
        }
        is_change
    }

    /// Lends out a list's candidates and details, and then wakes the agents that are watching it.
    fn edit_list(
        &mut self,
        holder: Holder,
        key: KeyId,
        edit: impl FnOnce(&mut Vec<Candidate>, &mut Vec<Value>),
    ) {
        let (count, number) = (self.library.0.layout.lists, self.library.0.layout.place(key).offset as usize);
        let has_details = self.library.0.model.keys[key.index()].declared.details().next().is_some();
        let (lists, details) = match holder {
            Holder::Agent(slot) => {
                let rare = self.agents[slot].rare();
                (&mut rare.lists, has_details.then(|| &mut rare.extended.get_or_insert_default().details))
            }
            shared => {
                let board = self.board_mut(shared);
                (&mut board.lists, has_details.then_some(&mut board.details))
            }
        };
        lists.resize(count, Vec::new());
        match details {
            Some(details) => {
                details.resize(count, Vec::new());
                edit(&mut lists[number], &mut details[number]);
            }
            None => edit(&mut lists[number], &mut Vec::new()),
        }
        self.notify(holder, key);
    }
}

/// The list as the key would hold it. `fields` is empty, or has a row for each candidate. The last two are room to work in.
pub(crate) fn checked_list<'a>(
    key: &Key,
    candidates: &'a [Candidate],
    fields: &[Value],
    list: &'a mut OwnedList,
    entities: &mut Vec<EntityId>,
) -> Result<ListView<'a>, WorldError> {
    WorldError::check_count("candidates in a list", candidates.len(), MAX_CANDIDATES)?;
    let width = if fields.is_empty() { 0 } else { key.declared.fields.len() };
    let expected = "the list's number of fields times its number of candidates";
    WorldError::check(
        fields.len() == width * candidates.len(),
        "the number of values",
        expected,
        fields.len(),
    )?;
    let is_plain = fields.is_empty() && key.declared.details().next().is_none();
    list.clear();
    for (place, candidate) in candidates.iter().enumerate() {
        if is_plain {
            check_numbers(key, candidate)?;
        } else {
            add_checked(list, key, *candidate, &fields[place * width..][..width])?;
        }
    }
    entities.clear();
    entities.extend(candidates.iter().map(|candidate| candidate.entity));
    if let Some(entity) = repeated_entity(entities) {
        return Err(WorldError::DuplicateCandidate { key: key.name.clone(), entity });
    }
    Ok(if is_plain { ListView { candidates, details: &[] } } else { list.view() })
}

#[inline]
fn check_numbers(key: &Key, candidate: &Candidate) -> Result<(), WorldError> {
    candidate.unfit_number().map_or(Ok(()), |number| {
        let what =
            format!("the position and fields of entity {} in the list `{}`", candidate.entity.0, key.name);
        Err(WorldError::out_of_range(what, "finite", number))
    })
}

fn add_checked(
    list: &mut OwnedList,
    key: &Key,
    candidate: Candidate,
    fields: &[Value],
) -> Result<(), WorldError> {
    check_numbers(key, &candidate)?;
    list.push(&key.declared, candidate, fields)
        .map_err(|(field, value, misfit)| unfit_field(key, field, value, misfit))
}

fn unfit_field(list: &Key, field: usize, value: Value, misfit: Misfit) -> WorldError {
    let (name, kind) = &list.declared.fields[field];
    WorldError::misfit(&format!("{}.{name}", list.name), *kind, value, misfit)
}
