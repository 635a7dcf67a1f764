//! What loads, but does not do what it seems to. There is a file for each family of mistakes.
//!
//! A warning never guesses: whatever the host might do, and whatever cannot be worked out, counts for the asset.
//! Some are found as a brain is read. The rest come from a [`Review`] of each node, once the library has no error.

mod children;
mod conditions;
mod domains;
mod findings;
mod logic;
mod names;
mod options;
mod readiness;
mod review;
mod services;
mod shadows;
mod transitions;
mod unset;
mod unused;
mod writes;

pub(super) use children::{Reachability, warn_if_misleading};
pub(super) use domains::{warn_of_separate_choices, warn_of_unmoved_beliefs, warn_of_unplannable_goals};
pub(super) use findings::Findings;
pub(super) use names::Warning;
pub(crate) use readiness::Readiness;
pub(crate) use review::Review;
pub use unused::unused_names;
