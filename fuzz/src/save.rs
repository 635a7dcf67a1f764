//! An input is a byte that picks the library, one that picks the way to restore, and then a save.

use ai_core::{Library, World};
use wily_tests::{Dice, Habits, Host};

use crate::host;

/// Where a save's body begins.
const HEADER: usize = 24;
const RANDOM_GAMES: u64 = 6;

/// The libraries that are written by hand.
const ASSETS: [&str; 2] =
    [include_str!("../../tests/c/keep.yaml"), include_str!("../../crates/ai-core/tests/town/town.yaml")];

/// A game to restore into.
pub struct Game {
    /// Saves of it, from the earliest on.
    pub saves: Vec<Vec<u8>>,
    /// Its library, and the same after an edit.
    pub libraries: [Library; 2],
}

/// The same games every time.
pub fn games() -> Vec<Game> {
    let written = ASSETS.into_iter().map(|asset| {
        let library = Library::from_yaml(asset).unwrap();
        let mut world = host::populate(&library);
        let saves = save_often(&mut world, |world| host::play(world, &[0.3]));
        let edited = Library::from_yaml(&asset.replace("priority:\n", "selector:\n")).unwrap();
        Game { saves, libraries: [library, edited] }
    });
    let random = (0..RANDOM_GAMES).map(|seed| {
        let (mut host, mut world) = Host::new(seed, Habits { traps: true, ..Habits::default() });
        let saves = save_often(&mut world, |world| (0..40).for_each(|_| drop(host.play(world))));
        let (mut edited, mut dice) = (host.asset().clone(), Dice::new(seed));
        (0..3).for_each(|_| edited.edit(&mut dice));
        Game { saves, libraries: [world.library().clone(), edited.library()] }
    });
    written.chain(random).collect()
}

fn save_often(world: &mut World, mut play: impl FnMut(&mut World)) -> Vec<Vec<u8>> {
    let mut saves = vec![world.save()];
    for _ in 0..8 {
        play(world);
        saves.push(world.save());
    }
    saves
}

/// Makes the checksum and the length true.
pub fn reseal(save: &mut [u8]) {
    if let Some((header, body)) = save.split_at_mut_checked(HEADER) {
        header[12..16].copy_from_slice(&crc32fast::hash(body).to_le_bytes());
        header[16..].copy_from_slice(&(body.len() as u64).to_le_bytes());
    }
}
