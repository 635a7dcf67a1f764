//! Entities' names and the level's lines.

use ai_core::limits::MAX_LEVEL_LINES;
use ai_core::{Checkpoint, Vec3, World};
use ai_debug::{Recorder, RecorderSettings};

use crate::game::{Disk, Game, identical_ticks, open};

const WALL: [Vec3; 2] = [Vec3::ZERO, Vec3::X];

fn scenery(world: &World) -> (Vec<Option<String>>, Vec<[Vec3; 2]>) {
    (
        (7..10).map(|entity| world.entity_name(entity).map(str::to_owned)).collect(),
        world.level_lines().collect(),
    )
}

#[test]
fn a_log_has_them_at_each_tick_through_keyframes_shifts_restores_and_rewinds() {
    let (mut game, disk) = (Game::new(), Disk::with_room(usize::MAX));
    let mut recorder = Recorder::new(RecorderSettings::default().with_keyframe_bytes(Some(400)));
    let ([mut early, mut recent], save) = ([(); 2].map(|()| Checkpoint::new()), game.world.save());
    game.world.set_entity_name(7, "well").unwrap();
    game.world.set_level_lines("yard", &[WALL]).unwrap();
    game.world.checkpoint(&mut early);
    recorder.start(&mut game.world, disk.clone()).unwrap();
    let mut expected = Vec::new();
    for tick in 0..40 {
        let world = &mut game.world;
        match tick {
            4 => world.set_entity_name(8, "gate").unwrap(),
            8 => world.set_level_lines("barn", &[[Vec3::Z, Vec3::ONE]]).unwrap(),
            12 => world.shift_origin(Vec3::X).unwrap(),
            16 => drop(world.restore(&save).unwrap()),
            20 => {
                world.checkpoint(&mut recent);
                world.set_entity_name(9, "undone").unwrap();
                world.rewind(&recent).unwrap();
                recent = Checkpoint::new();
            }
            24 => world.set_pose(7, Vec3::Y, Vec3::X).and_then(|()| world.remove_entity(7)).unwrap(),
            28 => world.set_level_lines("yard", &[]).unwrap(),
            32 => world.rewind(&early).unwrap(),
            _ => {}
        }
        game.play(1, &mut recorder);
        expected.push(scenery(&game.world));
    }
    recorder.stop(&mut game.world).unwrap();
    let shifted = vec![[Vec3::X + Vec3::Z, Vec3::X + Vec3::ONE], [Vec3::X, 2.0 * Vec3::X]];
    assert_eq!(expected[23], (vec![Some("well".into()), Some("gate".into()), None], shifted.clone()));
    assert_eq!(expected[31], (vec![None, Some("gate".into()), None], shifted[..1].to_vec()));
    assert_eq!(expected[39], expected[0]);

    let log = disk.bytes();
    assert_eq!(identical_ticks(&log), 40);
    let mut replay = open(&log);
    for tick in (0..40).chain((0..40).rev()) {
        assert_eq!(scenery(replay.seek(tick).unwrap()), expected[tick as usize], "at tick {tick}");
    }
}

#[test]
fn they_are_in_no_hash_and_no_save_and_a_refused_call_changes_nothing() {
    let mut world = Game::new().world;
    let (hash, save) = (world.state_hash(), world.save());
    world.set_entity_name(7, "well").unwrap();
    world.set_level_lines("yard", &vec![WALL; MAX_LEVEL_LINES]).unwrap();
    let kept = scenery(&world);
    for (refusal, cause) in [
        (world.set_entity_name(7, &"w".repeat(257)), "characters in an entity's name"),
        (world.set_level_lines("barn", &[WALL]), "lines in a level"),
        (world.set_level_lines("yard", &[[Vec3::NAN, Vec3::X]]), "finite"),
    ] {
        assert!(refusal.unwrap_err().to_string().contains(cause), "{cause}");
    }
    assert!(scenery(&world) == kept && world.state_hash() == hash && world.save() == save);
    world.set_level_lines("yard", &[WALL]).unwrap();
    world.set_level_lines("barn", &[WALL]).unwrap();
    assert_eq!(world.level_lines().count(), 2);
}
