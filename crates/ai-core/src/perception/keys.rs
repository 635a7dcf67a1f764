//! How perception reaches the agents' keys, and what its expressions read.

use crate::expr::Scope;
use crate::model::Output;
use crate::value::{Candidate, KeyId, Origin, Value, VariableId};

/// The agents' keys. A binding writes all of its keys at every sensing, unless it knows that to be no change.
pub(crate) trait BoundKeys {
    fn value(&self, agent: u32, key: KeyId) -> Value;
    fn list(&self, agent: u32, key: KeyId) -> &[Candidate];
    /// As [`Scope::origin`] and [`Scope::is_direction`].
    fn origin(&self) -> Origin {
        Origin::default()
    }
    fn is_direction(&self, _key: KeyId) -> bool {
        false
    }
    /// Whether nothing but the senses has written a bound key.
    fn are_left_alone(&self) -> bool {
        false
    }

    /// True fires a trigger.
    fn write(&mut self, agent: u32, key: KeyId, value: Value);
    /// Writes each output for which there is a value. None of those may be a trigger.
    fn write_outputs(
        &mut self,
        agent: u32,
        outputs: &[(KeyId, Output)],
        mut value_of: impl FnMut(&Output) -> Option<Value>,
    ) {
        for (key, output) in outputs {
            value_of(output).into_iter().for_each(|value| self.write(agent, *key, value));
        }
    }

    fn write_list(&mut self, agent: u32, key: KeyId, candidates: &[Candidate]);
}

/// What an expression in a profile reads.
pub(super) struct SenseScope<'a, Keys> {
    pub agent: u32,
    pub keys: &'a Keys,
    pub units_per_metre: f32,
    /// The target that a binding is judging.
    pub candidate: Option<&'a Candidate>,
}

impl<'a, Keys> SenseScope<'a, Keys> {
    #[inline(always)]
    pub fn new(agent: u32, keys: &'a Keys, units_per_metre: f32) -> Self {
        Self { agent, keys, units_per_metre, candidate: None }
    }
}

impl<Keys: BoundKeys> Scope for SenseScope<'_, Keys> {
    fn value(&self, key: KeyId) -> Value {
        self.keys.value(self.agent, key)
    }

    fn units_per_metre(&self) -> f32 {
        self.units_per_metre
    }

    fn list(&self, key: KeyId) -> &[Candidate] {
        self.keys.list(self.agent, key)
    }

    fn candidate(&self, _: VariableId, _: KeyId) -> Option<&Candidate> {
        self.candidate
    }

    fn origin(&self) -> Origin {
        self.keys.origin()
    }

    fn is_direction(&self, key: KeyId) -> bool {
        self.keys.is_direction(key)
    }
}
