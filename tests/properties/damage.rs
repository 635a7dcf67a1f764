use ai_core::{Outcome, World};
use wily_tests::{Dice, Habits, Host, for_each_seed};

use crate::played;

const HEADER: usize = 24;

fn reseal(save: &mut [u8]) {
    let checksum = crc32fast::hash(&save[HEADER..]);
    save[12..16].copy_from_slice(&checksum.to_le_bytes());
}

#[test]
fn a_save_cut_anywhere_or_with_any_byte_changed_is_refused_and_the_world_is_as_it_was() {
    let (_, mut world) = played(1, 200);
    let save = world.save();
    for place in 0..save.len() {
        let mut changed = save.clone();
        changed[place] ^= 1 << (place % 8);
        assert!(world.restore(&changed).is_err(), "byte {place}");
        assert!(world.restore(&save[..place]).is_err(), "cut at {place}");
    }
    assert_eq!(world.save(), save);
}

/// Touches all that a restored world holds.
fn exercise(world: &mut World) {
    for dt in [0.0, 0.3, 2.0] {
        world.settle();
        world.step(dt).unwrap();
        for agent in world.agents().collect::<Vec<_>>() {
            for running in world.running_actions(agent).unwrap() {
                world.finish(running.ticket, if dt > 0.0 { Outcome::Success } else { Outcome::Failure });
            }
            world.set_paused(agent, false).unwrap();
            world.resume(agent).unwrap();
            world.end_override(agent).unwrap();
        }
    }
    world.save();
    world.state_hash();
    world.agents().collect::<Vec<_>>().into_iter().for_each(|agent| world.despawn(agent).unwrap());
}

#[test]
fn a_forged_save_with_a_true_checksum_causes_no_panic_then_or_later() {
    for_each_seed(3, |seed| {
        let (host, world) = played(seed, 400);
        let (mut dice, mut edited) = (Dice::new(seed), host.asset().clone());
        let saves = [world.save(), world.save_without_assets()];
        edited.edit(&mut dice);
        let libraries = [world.library().clone(), world.library().clone(), edited.library()];
        let mut opened = 0;
        for _ in 0..300 {
            let save = &saves[dice.below(2)];
            let mut forged = save.clone();
            // The state follows the names, so more changes go towards the end.
            let place = (HEADER + dice.below(save.len() - HEADER)).max(dice.below(save.len()));
            let near =
                [forged[place].wrapping_add(1), forged[place].wrapping_sub(1), 0, 0xfd, dice.bits() as u8];
            forged[place] = dice.pick(&near);
            reseal(&mut forged);
            if let Ok((mut world, _)) = World::from_save(dice.pick(&libraries), &forged) {
                exercise(&mut world);
                opened += 1;
            }
        }
        assert!(opened > 30, "only {opened} forgeries were near enough to open");
    });
}

/// The hash is not read off a save, so this is what holds the two together.
#[test]
fn whatever_a_forged_byte_changes_in_a_worlds_state_changes_its_hash() {
    /// A save ends with its traps, of which there are none here, `simd` and the clock's remainder.
    const UNHASHED_END: usize = 2 + 1 + 8;
    let mut changes = 0;
    for_each_seed(4, |seed| {
        // The state follows the catalog, and begins with the seed, the up axis and the unit.
        let start = [(seed % 250) as u8, 1, 0, 0, 0x80, 0x3F];
        let state_of = |world: &mut World| {
            world.take_commands(&mut Default::default());
            world.take_queries(&mut Default::default());
            let save = world.save_without_assets();
            let first = save.windows(start.len()).position(|bytes| bytes == start).unwrap();
            (first, save[first..save.len() - UNHASHED_END].to_vec())
        };
        let (mut host, mut world) = Host::new(seed % 250, Habits::default());
        (0..300).for_each(|_| drop(host.play(&mut world)));
        let ((first, state), hash, save) =
            (state_of(&mut world), world.state_hash(), world.save_without_assets());
        let mut dice = Dice::new(seed);
        for place in (first + start.len()..first + state.len()).filter(|_| dice.below(state.len()) < 400) {
            // The host writes 1 to a field that its list may not declare. That is saved, and bears on nothing.
            if save[place - 3..place + 4].windows(4).any(|bytes| bytes == 1f32.to_le_bytes()) {
                continue;
            }
            let mut forged = save.clone();
            forged[place] ^= 1;
            reseal(&mut forged);
            let Ok((mut other, _)) = World::from_save(world.library().clone(), &forged) else { continue };
            let is_changed = state_of(&mut other).1 != state;
            assert_eq!(other.state_hash() != hash, is_changed, "after {:?}", &save[place - 20..place]);
            changes += usize::from(is_changed);
        }
    });
    assert!(changes > 200, "only {changes} forgeries changed anything");
}
