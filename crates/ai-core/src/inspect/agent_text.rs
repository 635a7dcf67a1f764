//! An agent's id as text, such as `12v1`, which unlike its bits survives JavaScript's numbers.

use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::value::{AgentId, MAX_SLOTS};

/// A text is not an agent's id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("an agent's id is its index, `v` and its generation, such as `12v1`")]
#[non_exhaustive]
pub struct ParseAgentError;

impl FromStr for AgentId {
    type Err = ParseAgentError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.split_once('v').map(|(slot, count)| (slot.parse(), count.parse())) {
            Some((Ok(slot), Ok(count))) if (slot as usize) < MAX_SLOTS => Ok(Self { slot, count }),
            _ => Err(ParseAgentError),
        }
    }
}

impl Serialize for AgentId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for AgentId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

#[cfg(feature = "typescript")]
impl ts_rs::TS for AgentId {
    type WithoutGenerics = Self;
    type OptionInnerType = Self;

    fn name(config: &ts_rs::Config) -> String {
        String::name(config)
    }

    fn inline(config: &ts_rs::Config) -> String {
        String::inline(config)
    }
}
