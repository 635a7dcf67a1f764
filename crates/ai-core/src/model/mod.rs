//! Checked assets: names are indices, types agree, defaults are filled in and `run` is inlined.
//!
//! A model holds no source location, so the same asset gives an equal model in any notation.

mod declarations;
mod goap;
mod names;
mod node;
mod precedence;
mod senses;
mod utility;

pub(crate) use declarations::*;
pub(crate) use goap::*;
pub(crate) use names::*;
pub(crate) use node::*;
pub(crate) use precedence::*;
pub(crate) use senses::*;
pub(crate) use utility::*;

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::value::KeyId;

/// Each id is an index into the list of its kind.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Model {
    pub keys: Vec<Key>,
    /// The agent-scoped `vec3` key named `self`, present only if some expression reads it.
    pub own_position: Option<KeyId>,
    pub beliefs: Vec<Belief>,
    pub actions: Vec<Action>,
    pub cooldowns: Vec<SharedCooldown>,
    pub domains: Vec<DomainRules>,
    pub brains: Vec<Brain>,
    pub senses: Arc<SenseRules>,
    /// For each enum, list and action that there is or has been, the name that has had each number of its members.
    pub members: BTreeMap<String, Vec<String>>,
}
