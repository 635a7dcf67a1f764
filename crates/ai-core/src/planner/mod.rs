//! GOAP search: the cheapest list of actions that makes a goal true.
//!
//! A [`SearchSpace`] turns a domain's facts into bits, once. A [`Search`] then answers one [`Problem`] at a
//! time. Everything that it does, tables included, is a sequence of small fixed steps that each report their
//! work, so where a caller pauses it changes nothing.

mod amounts;
mod backward;
mod bits;
mod counter;
mod explain;
mod forward;
mod frontier;
mod number;
mod numbering;
mod places;
mod problem;
mod queue;
mod relaxation;
mod relevance;
mod search;
mod space;
mod tables;
mod unmet;
mod visited;

pub(crate) use explain::explain;
pub(crate) use problem::Problem;
#[cfg(all(test, feature = "yaml"))]
pub(crate) use search::Direction;
pub(crate) use search::{Search, SearchEnd};
pub(crate) use space::SearchSpace;
pub use unmet::{Obstacle, Provider, RootCause, UnmetFact};

#[cfg(test)]
mod tests;
