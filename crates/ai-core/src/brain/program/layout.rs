//! What a library says of each key, and where groups and the world keep theirs.

use crate::model::{Ask, Key, Model, Precedence, Subject};
use crate::value::cell::{self, Cell};
use crate::value::{KeyId, KeyScope, ValueType};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    pub kind: ValueType,
    /// Whose row holds it. A trigger is always in the agent's own, whoever it is fired for.
    pub row: KeyScope,
    /// Its first cell in a whole row; for a list, its number among the lists.
    pub offset: u32,
    /// Its number among the asked keys.
    pub asked: Option<u8>,
    /// One cell of the agent's own, with no more to a write than storing it.
    pub is_plain: bool,
    pub is_direction: bool,
    /// Some senses write it.
    pub is_bound: bool,
}

impl Place {
    /// Only the agent's own row ever holds it, and reading it asks for nothing.
    pub(crate) fn is_own(self) -> bool {
        self.row == KeyScope::Agent && self.asked.is_none()
    }

    /// An agent's own row serves for the group keys too, while it is in no group.
    pub(crate) fn is_in_agents_row(self) -> bool {
        self.row != KeyScope::World && self.kind != ValueType::List
    }

    pub(crate) fn cells(self) -> std::ops::Range<usize> {
        self.offset as usize..self.offset as usize + cell::width(self.kind)
    }
}

/// A *whole row* has the group keys, the agent keys and the world keys. A group keeps only its start.
#[derive(Debug)]
pub(crate) struct Layout {
    pub places: Vec<Place>,
    /// A whole row of default values.
    pub defaults: Vec<Cell>,
    /// How many cells the group keys take.
    pub group_cells: usize,
    /// The keys that have a column in every brain: `self`, and the positions whose defaults move with the origin.
    pub universal: Vec<KeyId>,
    pub own_position: Option<KeyId>,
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
                Place {
                    kind,
                    row,
                    offset: 0,
                    asked: None,
                    is_bound: false,
                    is_plain,
                    is_direction: key.declared.is_direction,
                }
            })
            .collect();
        model.senses.bound_keys().for_each(|key| places[key.index()].is_bound = true);
        let (mut defaults, mut group_cells, mut lists) = (Vec::new(), 0, 0);
        for row in [KeyScope::Group, KeyScope::Agent, KeyScope::World] {
            if row == KeyScope::Agent {
                group_cells = defaults.len();
            }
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
        let moves = |key: &Key| !key.declared.is_direction && key.default.as_vec3().is_some();
        let moving = (0..).zip(&model.keys).filter(|(_, key)| moves(key)).map(|(id, _)| KeyId(id));
        let universal = moving.chain(model.own_position).collect();
        Self {
            places,
            defaults,
            group_cells,
            universal,
            own_position: model.own_position,
            lists,
            asked,
            questions,
        }
    }

    #[inline]
    pub(crate) fn place(&self, key: KeyId) -> Place {
        self.places[key.index()]
    }

    /// As the assets have it, wherever the origin is.
    pub(crate) fn default_of(&self, key: KeyId) -> &[Cell] {
        self.defaults.get(self.place(key).cells()).unwrap_or_default()
    }
}
