use std::fs;

use ai_core::{EntityId, Losses, Value, World};

use crate::folder::{files, newest};
use crate::game::{BAKER, CAT, GUARD, Game, SAVED_AT, SENTRY, SMITH, TICKS};

/// Writes this build's pair of files if it is asked to, and gives the save.
fn newest_save() -> Vec<u8> {
    let mut unbroken = Game::new("assets/keep.yaml");
    unbroken.play(SAVED_AT);
    let fresh = unbroken.world.save();
    let name = format!("saves/format-{}", u32::from_le_bytes(fresh[8..12].try_into().unwrap()));
    newest(&format!("{name}.txt"), || unbroken.play(TICKS).into_bytes());
    newest(&format!("{name}.save"), || fresh)
}

fn open(save: &[u8]) -> (Game, ai_core::Restored) {
    let mut game = Game::new("assets/keep.json");
    let (world, restored) = World::from_save(game.world.library().clone(), save).unwrap();
    game.world = world;
    (game, restored)
}

#[test]
fn every_save_opens_with_nothing_lost_and_goes_on_as_its_world_did() {
    let newest = newest_save();
    assert!(
        open(&newest).0.world.save() == newest,
        "this build saves otherwise: raise the save's format version"
    );

    for file in files("saves", &["save"]) {
        let (mut game, restored) = open(&fs::read(&file).unwrap());
        assert_eq!(restored.losses, Losses::default());
        assert_eq!((game.world.steps(), game.world.agent_count()), (SAVED_AT, 6));
        assert!(!restored.resume.is_empty());
        let world = &game.world;
        assert!(
            world.held_at(game.agent(SENTRY)).unwrap().is_some() && world.is_paused(game.agent(CAT)).unwrap()
        );
        assert!(world.is_overridden(game.agent(SMITH)).unwrap());
        let read = |entity, key| game.world.get_value(game.agent(entity), game.key(key)).unwrap();
        assert_eq!(
            [read(GUARD, "enemy"), read(GUARD, "post"), read(GUARD, "alarm"), read(BAKER, "hunger")],
            [EntityId(9).into(), [5.0, 0.0, 1.5].into(), true.into(), Value::Float(90.0)]
        );
        assert_eq!(game.play(TICKS), fs::read_to_string(file.with_extension("txt")).unwrap());
    }
}
