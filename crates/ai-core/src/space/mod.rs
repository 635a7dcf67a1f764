//! Where the host's entities are, and which of them stand in a region.
//!
//! A search takes `&self` and fills [`Hits`] that the caller owns.

mod entities;
mod grid;
mod hits;
mod region;
mod slab;

pub(crate) use entities::{Entities, Entity, Standing};
pub(crate) use grid::Entry;
pub(crate) use hits::Hits;
pub(crate) use region::{Region, squared};
pub(crate) use slab::{IdMap, Slab};

/// The host's up axis and unit of length.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Conventions {
    /// 0, 1 or 2.
    pub up_axis: usize,
    pub units_per_metre: f32,
}
