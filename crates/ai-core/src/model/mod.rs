//! Checked assets: names are indices, types agree, defaults are filled in and `run` is inlined.
//!
//! A model holds no source location, so the same asset gives an equal model in any notation.

mod claims;
mod declarations;
mod decorators;
mod digest;
mod goap;
mod goap_inputs;
mod kinds;
mod lists;
mod names;
mod node;
mod outlook;
mod precedence;
mod rules;
mod senses;
mod states;
mod utility;

pub(crate) use claims::*;
pub(crate) use declarations::*;
pub(crate) use decorators::*;
pub(crate) use digest::*;
pub(crate) use goap::*;
pub(crate) use goap_inputs::*;
pub use kinds::*;
pub(crate) use lists::*;
pub(crate) use names::*;
pub(crate) use node::*;
pub(crate) use outlook::*;
pub(crate) use precedence::*;
pub(crate) use rules::*;
pub(crate) use senses::*;
pub(crate) use states::*;
pub(crate) use utility::*;

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::value::{BrainId, KeyId};

/// Each id is an index into the list of its kind.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Model {
    pub keys: Vec<Key>,
    /// The agent-scoped `vec3` key named `self`, present only if some expression reads it.
    pub own_position: Option<KeyId>,
    pub beliefs: Vec<Belief>,
    pub actions: Vec<Action>,
    pub cooldowns: Vec<SharedCooldown>,
    /// The first is that of `SlotId::ENTITIES`.
    pub slots: Vec<SlotRules>,
    pub domains: Vec<DomainRules>,
    pub brains: Vec<Brain>,
    pub senses: Arc<SenseRules>,
    pub rules: Rules,
    /// For each enum, list and action that there is or has been, the name that has had each number of its members.
    pub members: BTreeMap<String, Vec<String>>,
}

impl Model {
    /// Empty for a brain that cannot be an agent's own, or is not this library's.
    pub(crate) fn nodes(&self, brain: BrainId) -> &[Node] {
        self.brains.get(brain.index()).map_or(&[], |brain| &brain.nodes)
    }
}
