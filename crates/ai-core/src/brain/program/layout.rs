//! Where each key's value lives.

use crate::model::{Ask, Model, Precedence, Subject};
use crate::value::cell::{self, Cell};
use crate::value::{KeyId, KeyScope, ValueType};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    pub kind: ValueType,
    /// Whose row holds it. A trigger is always in the agent's own, whoever it is fired for.
    pub row: KeyScope,
    /// Its first cell; for a list, its number among the lists.
    pub offset: u32,
    /// Its number among the asked keys.
    pub asked: Option<u8>,
    /// One cell of the agent's own, with no more to a write than storing it.
    pub is_plain: bool,
    pub is_direction: bool,
}

impl Place {
    pub(crate) fn cells(self) -> std::ops::Range<usize> {
        self.offset as usize..self.offset as usize + cell::width(self.kind)
    }
}

/// Every row has one layout: agent keys, group keys, world keys. An agent's own row stops before the
/// last, and serves for the group keys while it is in no group.
#[derive(Debug)]
pub(crate) struct Layout {
    pub places: Vec<Place>,
    /// A whole row of default values.
    pub defaults: Vec<Cell>,
    /// The length of an agent's own row.
    pub stride: usize,
    pub lists: usize,
    pub asked: Vec<(KeyId, Ask)>,
    /// A bit for each of those that is a question.
    pub questions: u64,
}

impl Layout {
    pub(crate) fn new(model: &Model, precedence: &Precedence) -> Self {
        let mut places: Vec<Place> = model
            .keys
            .iter()
            .map(|key| {
                let kind = key.declared.kind;
                let row = if kind == ValueType::Trigger { KeyScope::Agent } else { key.scope };
                let is_plain =
                    row == KeyScope::Agent && cell::width(kind) == 1 && key.ask.is_none() && !key.retired;
                Place { kind, row, offset: 0, asked: None, is_plain, is_direction: key.declared.is_direction }
            })
            .collect();
        let (mut defaults, mut stride, mut lists) = (Vec::new(), 0, 0);
        for row in [KeyScope::Agent, KeyScope::Group, KeyScope::World] {
            stride = defaults.len();
            for (place, key) in places.iter_mut().zip(&model.keys) {
                if place.row != row {
                    continue;
                }
                place.offset = defaults.len() as u32;
                match place.kind {
                    ValueType::List => (place.offset, lists) = (lists as u32, lists + 1),
                    ValueType::Trigger => defaults.extend([cell::FALSE; 2]),
                    kind => defaults.extend(&cell::encode(key.default)[..cell::width(kind)]),
                }
            }
        }
        let mut asked: Vec<_> =
            (0..).zip(&model.keys).filter_map(|(id, key)| Some((KeyId(id), key.ask?))).collect();
        asked.sort_by_key(|(key, _)| precedence.rank(Subject::Key(*key)));
        (0..).zip(&asked).for_each(|(number, (key, _))| places[key.index()].asked = Some(number));
        let is_question = asked.iter().rev().map(|(key, _)| model.keys[key.index()].is_question());
        let questions = is_question.fold(0, |bits, is_question| bits << 1 | u64::from(is_question));
        Self { places, defaults, stride, lists, asked, questions }
    }

    #[inline]
    pub(crate) fn place(&self, key: KeyId) -> Place {
        self.places[key.index()]
    }
}
