//! The state that a plan starts from.

use std::collections::BTreeMap;

use glam::Vec3;

use super::PlanError;
use crate::expr::Scope;
use crate::library::{Key, KeyType, KeyValue, Library, LookupError};
use crate::model::{self, Subject};
use crate::value::{BeliefId, Candidate, KeyId, Value, ValueType, VariableId, repeated_entity};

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
    lists: BTreeMap<KeyId, Vec<Candidate>>,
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
            units_per_metre: 1.0,
        }
    }

    /// Goes back to the defaults, but keeps its units and its memory.
    pub fn reset(&mut self) {
        self.values.iter_mut().zip(&self.library.0.model.keys).for_each(|(value, key)| *value = key.default);
        self.assumptions.fill(None);
        self.lists.values_mut().for_each(Vec::clear);
    }

    /// Writes a key.
    pub fn set<T: KeyType>(&mut self, key: Key<T>, value: impl KeyValue<T>) -> Result<(), PlanError> {
        self.set_value(key.id(), value.into_key_type().into())
    }

    /// Writes a key of any type but a list. [`Value::Unset`] clears it.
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
        let model::Key { name, declared, .. } = self.declaration(key)?;
        if declared.kind != ValueType::List {
            let (name, declared) = (name.clone(), declared.kind);
            return Err(LookupError::WrongType { name, declared, wanted: ValueType::List }.into());
        }
        let are_finite = candidates.iter().all(|candidate| candidate.unfit_number().is_none());
        require(are_finite, "a candidate's position and fields", "finite")?;
        let mut entities: Vec<_> = candidates.iter().map(|candidate| candidate.entity).collect();
        require(repeated_entity(&mut entities).is_none(), "the entities of a list", "all different")?;
        candidates.clone_into(self.lists.entry(key).or_default());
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
                let scope = Considering { situation: self, candidate: None };
                let body = &self.library.0.model.beliefs[belief.index()].body;
                scope.assumed(belief).unwrap_or_else(|| body.truth(&scope))
            }
        };
        f64::from(u8::from(truth))
    }

    pub(super) fn list(&self, key: KeyId) -> &[Candidate] {
        self.lists.get(&key).map_or(&[], Vec::as_slice)
    }
}

fn require(holds: bool, what: &'static str, expected: &'static str) -> Result<(), PlanError> {
    if holds { Ok(()) } else { Err(PlanError::OutOfRange { what, expected }) }
}

/// A situation as expressions read it, with the candidate of the action's `for_each`.
pub(super) struct Considering<'a> {
    pub situation: &'a Situation,
    pub candidate: Option<&'a Candidate>,
}

impl Scope for Considering<'_> {
    fn value(&self, key: KeyId) -> Value {
        self.situation.values[key.index()]
    }

    fn units_per_metre(&self) -> f32 {
        self.situation.units_per_metre
    }

    fn list(&self, key: KeyId) -> &[Candidate] {
        self.situation.list(key)
    }

    fn candidate(&self, _: VariableId, _: KeyId) -> Option<&Candidate> {
        self.candidate
    }

    fn assumed(&self, belief: BeliefId) -> Option<bool> {
        self.situation.assumptions[belief.index()]
    }
}
