//! The state that a plan starts from.

use std::collections::BTreeMap;

use glam::Vec3;

use super::PlanError;
use crate::expr::{Question, Scope};
use crate::library::{Key, KeyType, KeyValue, Library, LookupError};
use crate::model::{self, Gate, ListView, OwnedList, Subject};
use crate::value::limits::MAX_QUESTION_PARAMETERS;
use crate::value::{BeliefId, Candidate, KeyId, LetId, Value, ValueType, VariableId, repeated_entity};
use crate::world::Axis;

impl Library {
    /// The belief of that name, for [`Situation::assume`].
    pub fn belief(&self, name: &str) -> Result<BeliefId, LookupError> {
        let names = self.0.model.beliefs.iter().map(|belief| belief.name.as_str());
        LookupError::position("belief", name, names).map(BeliefId::from_index)
    }
}

/// What one agent knows: a value for each key, whatever its scope. A write that is refused changes nothing.
#[derive(Clone, Debug)]
pub struct Situation {
    pub(super) library: Library,
    values: Vec<Value>,
    assumptions: Vec<Option<bool>>,
    lists: BTreeMap<KeyId, OwnedList>,
    spare_list: OwnedList,
    up_axis: Axis,
    units_per_metre: f32,
}

impl Situation {
    /// Every key has its default, lists are empty and `self` is unset.
    pub fn new(library: &Library) -> Self {
        let model = &library.0.model;
        Self {
            library: library.clone(),
            values: model.keys.iter().map(|key| key.default).collect(),
            assumptions: vec![None; model.beliefs.len()],
            lists: BTreeMap::new(),
            spare_list: OwnedList::default(),
            up_axis: Axis::default(),
            units_per_metre: 1.0,
        }
    }

    /// Goes back to the defaults, but keeps its units and its memory.
    pub fn reset(&mut self) {
        self.values.iter_mut().zip(&self.library.0.model.keys).for_each(|(value, key)| *value = key.default);
        self.assumptions.fill(None);
        self.lists.values_mut().for_each(OwnedList::clear);
    }

    /// Writes a key.
    pub fn set<T: KeyType>(&mut self, key: Key<T>, value: impl KeyValue<T>) -> Result<(), PlanError> {
        self.set_value(key.id(), value.into_key_type().into())
    }

    /// Writes a key of any type but a list. [`Value::Unset`] clears it. A question has that answer whatever its arguments.
    pub fn set_value(&mut self, key: impl Into<KeyId>, value: Value) -> Result<(), PlanError> {
        let key = key.into();
        let model::Key { name, declared, .. } = self.declaration(key)?;
        let fitted = value.fit(declared.kind, |number| declared.has_value(number)).ok();
        let unfit = || PlanError::UnfitValue { key: name.clone(), declared: declared.kind, given: value };
        self.values[key.index()] = fitted.filter(|_| declared.kind != ValueType::List).ok_or_else(unfit)?;
        Ok(())
    }

    /// Replaces the candidates of a list, over which `for_each` actions are costed.
    pub fn set_list(&mut self, key: KeyId, candidates: &[Candidate]) -> Result<(), PlanError> {
        self.set_list_with_fields(key, candidates, &[])
    }

    /// As [`Self::set_list`], with fields as [`World::set_list_with_fields`](crate::World::set_list_with_fields) takes them.
    pub fn set_list_with_fields(
        &mut self,
        key: KeyId,
        candidates: &[Candidate],
        fields: &[Value],
    ) -> Result<(), PlanError> {
        let model::Key { name, declared, .. } = self.declaration(key)?;
        if declared.kind != ValueType::List {
            let (name, declared) = (name.clone(), declared.kind);
            return Err(LookupError::WrongType { name, declared, wanted: ValueType::List }.into());
        }
        let are_finite = candidates.iter().all(|candidate| candidate.unfit_number().is_none());
        require(are_finite, "a candidate's position and fields", "finite")?;
        let mut entities: Vec<_> = candidates.iter().map(|candidate| candidate.entity).collect();
        require(repeated_entity(&mut entities).is_none(), "the entities of a list", "all different")?;
        let width = if fields.is_empty() { 0 } else { declared.fields.len() };
        require(
            fields.len() == width * candidates.len(),
            "the values of a list's fields",
            "a whole row for each candidate",
        )?;
        let mut new = std::mem::take(&mut self.spare_list);
        let model::Key { name, declared, .. } = self.declaration(key)?;
        new.clear();
        for (place, candidate) in candidates.iter().enumerate() {
            new.push(declared, *candidate, &fields[place * width..][..width]).map_err(
                |(field, given, _)| {
                    let (field, declared) = &declared.fields[field];
                    PlanError::UnfitValue { key: format!("{name}.{field}"), declared: *declared, given }
                },
            )?;
        }
        self.spare_list = std::mem::replace(self.lists.entry(key).or_default(), new);
        Ok(())
    }

    /// Sets `self`.
    pub fn set_position(&mut self, position: impl Into<Vec3>) -> Result<(), PlanError> {
        let position = position.into();
        require(position.is_finite(), "a position", "finite")?;
        self.library.0.model.own_position.map_or(Ok(()), |key| self.set_value(key, position.into()))
    }

    /// Says how many of the host's units make a metre. The default is 1.
    pub fn set_units_per_metre(&mut self, units: f32) -> Result<(), PlanError> {
        require(units.is_normal() && units > 0.0, "the units per metre", "finite and above zero")?;
        self.units_per_metre = units;
        Ok(())
    }

    /// Says which way is up, which a `ring` and a `disc` lie level across. The default is Y.
    pub fn set_up_axis(&mut self, up_axis: Axis) {
        self.up_axis = up_axis;
    }

    /// Makes a belief true or false wherever it is read, whatever its keys say. `None` lets them decide again.
    pub fn assume(&mut self, belief: BeliefId, truth: impl Into<Option<bool>>) -> Result<(), PlanError> {
        *self.assumptions.get_mut(belief.index()).ok_or(PlanError::OtherLibrary("belief"))? = truth.into();
        Ok(())
    }

    fn declaration(&self, key: KeyId) -> Result<&model::Key, PlanError> {
        let declared = self.library.0.model.keys.get(key.index());
        declared.filter(|key| !key.retired).ok_or(PlanError::OtherLibrary("key"))
    }

    /// As a search's problem has it.
    #[inline]
    pub(super) fn number_of(&self, subject: Subject) -> f64 {
        let truth = match subject {
            Subject::Key(key) => return self.values[key.index()].to_number(),
            Subject::IsSet(key) => self.values[key.index()] != Value::Unset,
            Subject::Belief(belief) => {
                let scope = Considering { situation: self, action: None };
                let body = &self.library.0.model.beliefs[belief.index()].body;
                scope.assumed(belief).unwrap_or_else(|| body.truth(&scope))
            }
        };
        f64::from(u8::from(truth))
    }

    pub(super) fn list(&self, key: KeyId) -> ListView<'_> {
        self.lists.get(&key).map(OwnedList::view).unwrap_or_default()
    }
}

fn require(holds: bool, what: &'static str, expected: &'static str) -> Result<(), PlanError> {
    if holds { Ok(()) } else { Err(PlanError::OutOfRange { what, expected }) }
}

/// A situation as expressions read it, for no action or for one.
pub(super) struct Considering<'a> {
    pub situation: &'a Situation,
    /// The action's gate, and the place of its candidate if it has a `for_each`.
    pub action: Option<(&'a Gate, usize)>,
}

impl Scope for Considering<'_> {
    fn value(&self, key: KeyId) -> Value {
        self.situation.values[key.index()]
    }

    fn units_per_metre(&self) -> f32 {
        self.situation.units_per_metre
    }

    fn list(&self, key: KeyId) -> &[Candidate] {
        self.situation.list(key).candidates
    }

    fn candidate(&self, _: VariableId, list: KeyId) -> Option<&Candidate> {
        self.list(list).get(self.action?.1)
    }

    fn detail(&self, _: VariableId, list: KeyId, detail: u8) -> Value {
        self.action
            .map_or(Value::Unset, |(_, place)| self.situation.list(list).row(place)[usize::from(detail)])
    }

    fn point(&self, _: VariableId) -> (usize, Option<Vec3>) {
        (self.action.map_or(0, |(_, place)| place), None)
    }

    fn up_axis(&self) -> usize {
        self.situation.up_axis as usize
    }

    fn named(&self, id: LetId) -> Value {
        let named = self.action.and_then(|(gate, _)| gate.lets.iter().find(|(name, _)| name.id == id));
        named.map_or(Value::Unset, |(name, formula)| formula.expr.value(self, name.kind))
    }

    fn answer(&self, question: &Question, _: Option<u32>, _: [Value; MAX_QUESTION_PARAMETERS]) -> Value {
        self.value(question.key)
    }

    fn assumed(&self, belief: BeliefId) -> Option<bool> {
        self.situation.assumptions[belief.index()]
    }
}
