//! What every build must make of the town.

use std::sync::Arc;

use ai_core::Workers;

use crate::host::Town;

/// Of the commands, and of the state after them. A change to either is a change of behaviour.
pub const DIGEST: (u64, u64) = (11_692_356_998_482_461_005, 9_021_389_473_085_014_064);

pub fn digest(simd: bool, workers: Option<Arc<dyn Workers>>) -> (u64, u64) {
    let brains = ["guard", "villager", "get_fed", "idler", "walker", "idler", "walker", "idler"];
    let mut town = Town::new(&brains, 3200, simd, workers);
    (0..24).for_each(|_| town.play_frame());
    assert!(town.starts.iter().all(|count| *count > 0), "some action never ran: {:?}", town.starts);
    (town.digest, town.world.state_hash())
}
