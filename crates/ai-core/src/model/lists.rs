//! Where a list keeps each field.
//!
//! A `Candidate` has room for the `float`s and `bool`s among the first eight. Any other field is a *detail*. A list's
//! details lie in an array beside its candidates, a row for each, so that a list with none pays nothing.

use super::Type;
use crate::expr::Field;
use crate::value::{Candidate, EntityId, Misfit, Origin, Value, ValueType};

impl Type {
    pub(crate) fn is_detail(&self, number: usize) -> bool {
        number >= Candidate::MAX_FIELDS
            || !matches!(self.fields[number].1, ValueType::Float | ValueType::Bool)
    }

    /// The numbers of a list's details, in the order of a row.
    pub(crate) fn details(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.field_types.len()).filter(|number| self.is_detail(*number))
    }

    /// How an expression reads the field with that number.
    pub(crate) fn field(&self, number: usize) -> Field {
        match self.details().position(|detail| detail == number) {
            Some(place) => {
                let is_direction = self.field_types[number].is_direction;
                Field::Detail { number: number as u8, place: place as u8, is_direction }
            }
            None if self.fields[number].1 == ValueType::Bool => Field::Flag(number as u8),
            None => Field::Number(number as u8),
        }
    }

    /// What a key or a field of this type holds until it is written.
    pub(crate) fn starting_value(&self) -> Value {
        Value::from_number(self.written_order.first().map_or(0.0, |first| *first as f64), self.kind)
    }

    /// The details of a candidate that has been given none.
    pub(crate) fn blank_details(&self) -> impl Iterator<Item = Value> + Clone {
        self.details().map(|number| self.field_types[number].starting_value())
    }

    /// The value as the field would hold it. Unset stands for its starting value, and a gap takes anything.
    pub(crate) fn fit_field(&self, number: usize, value: Value) -> Result<Value, Misfit> {
        let declared = &self.field_types[number];
        if value == Value::Unset || self.fields[number].0.is_empty() {
            return Ok(declared.starting_value());
        }
        value.fit(declared.kind, |member| declared.has_value(member))
    }

    pub(crate) fn read_field(&self, number: usize, candidate: &Candidate, details: &[Value]) -> Value {
        match self.field(number) {
            Field::Detail { place, .. } => details[usize::from(place)],
            _ => Value::from_number(candidate.fields[number].into(), self.fields[number].1),
        }
    }

    /// The value must fit.
    pub(crate) fn write_field(
        &self,
        number: usize,
        value: Value,
        candidate: &mut Candidate,
        details: &mut [Value],
    ) {
        match self.field(number) {
            Field::Detail { place, .. } => details[usize::from(place)] = value,
            _ => candidate.fields[number] = value.to_number() as f32,
        }
    }

    /// Moves the positions among some rows of details.
    pub(crate) fn shift_details(&self, details: &mut [Value], shift: Origin) {
        for (value, number) in details.iter_mut().zip(self.details().cycle()) {
            if !self.field_types[number].is_direction {
                *value = shift.shift(*value);
            }
        }
    }
}

/// A list's candidates with their details.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct ListView<'a> {
    pub candidates: &'a [Candidate],
    pub details: &'a [Value],
}

impl<'a> ListView<'a> {
    /// The list with that number, among those of one holder. Missing ones are empty.
    pub(crate) fn among(lists: &'a [Vec<Candidate>], details: &'a [Vec<Value>], number: usize) -> Self {
        let candidates = lists.get(number).map_or(&[][..], Vec::as_slice);
        Self { candidates, details: details.get(number).map_or(&[], Vec::as_slice) }
    }

    pub(crate) fn place_of(self, entity: EntityId) -> Option<usize> {
        self.candidates.iter().position(|candidate| candidate.entity == entity)
    }

    /// The details of the candidate in that place.
    pub(crate) fn row(self, place: usize) -> &'a [Value] {
        let width = self.details.len() / self.candidates.len();
        &self.details[place * width..][..width]
    }
}

/// A list that is being put together.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct OwnedList {
    pub candidates: Vec<Candidate>,
    pub details: Vec<Value>,
}

impl OwnedList {
    pub(crate) fn view(&self) -> ListView<'_> {
        ListView { candidates: &self.candidates, details: &self.details }
    }

    pub(crate) fn clear(&mut self) {
        self.candidates.clear();
        self.details.clear();
    }

    /// Adds a candidate, with `values` for its first fields. An error has the number and the value of the one that does not fit.
    pub(crate) fn push(
        &mut self,
        declared: &Type,
        mut candidate: Candidate,
        values: &[Value],
    ) -> Result<(), (usize, Value, Misfit)> {
        let (row, given) = (self.details.len(), candidate.fields);
        self.details.extend(declared.blank_details());
        // A `Candidate` can give an `int` or an enum too, as a number.
        let numbers = declared.details().take_while(|number| *number < given.len());
        numbers.clone().for_each(|number| candidate.fields[number] = 0.0);
        let numbers =
            numbers.filter(|number| given[*number] != 0.0 && *number >= values.len()).map(|number| {
                let value = Value::from_number(given[number].into(), declared.fields[number].1);
                (
                    number,
                    if value.to_number() == f64::from(given[number]) { value } else { given[number].into() },
                )
            });
        for (number, value) in values.iter().copied().enumerate().chain(numbers) {
            let value = declared.fit_field(number, value).map_err(|misfit| (number, value, misfit))?;
            declared.write_field(number, value, &mut candidate, &mut self.details[row..]);
        }
        self.candidates.push(candidate);
        Ok(())
    }
}
