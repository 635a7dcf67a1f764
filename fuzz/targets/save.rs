//! Any save is refused and changes nothing, or gives a world that can be played and saved again.

#![no_main]

use std::sync::LazyLock;

use ai_core::{EntityId, Library, World, WorldError};
use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use wily_fuzz::save::{Game, games, reseal};
use wily_fuzz::{host, mutate};

#[global_allocator]
static HEAP: cap::Cap<std::alloc::System> = wily_fuzz::capped_heap();

fuzz_mutator!(|data: &mut [u8], size: usize, room: usize, seed: u32| {
    mutate::numbers(data, size, room, seed)
});

static GAMES: LazyLock<Vec<Game>> = LazyLock::new(games);

fuzz_target!(init: LazyLock::force(&GAMES), |input: &[u8]| {
    if let [game, way, save @ ..] = input {
        restore(&GAMES[usize::from(*game) % GAMES.len()], *way, save.to_vec());
    }
});

fn restore(game: &Game, way: u8, mut save: Vec<u8>) {
    if way < 250 {
        reseal(&mut save);
    }
    let [library, other] = [way, !way].map(|way| &game.libraries[usize::from(way & 1)]);
    let opened = match way >> 1 & 3 {
        0 | 1 => World::from_save(library.clone(), &save).ok().map(|(world, _)| world),
        how => {
            let (mut world, _) = World::from_save(library.clone(), &game.saves[1]).unwrap();
            let before = world.save();
            let restored = match how {
                2 => world.restore(&save),
                _ => world.restore_remapped(&save, |entity| EntityId(entity.0 ^ 1)),
            };
            if let Err(refusal) = &restored {
                assert!(world.save() == before, "the world changed although: {refusal}");
            }
            restored.ok().map(|_| world)
        }
    };
    if let Some(world) = opened {
        exercise(world, (way & 8 != 0).then_some(other));
    }
}

fn exercise(mut world: World, reloaded: Option<&Library>) {
    // A save brings its own budget, and a search that is allowed an hour may rightly take it.
    let mut budget = world.settings().budget;
    budget.search_work = budget.search_work.min(2000);
    world.set_budget(budget).unwrap();

    host::look(&world);
    world.settle();
    host::play(&mut world, &[0.0, 0.3]);
    if let Some(library) = reloaded {
        expect_unless_worn_out(world.reload(library).map(drop));
    }
    let agents: Vec<_> = world.agents().collect();
    for &agent in &agents {
        world.set_paused(agent, false).unwrap();
        world.resume(agent).unwrap();
        world.end_override(agent).unwrap();
    }
    host::play(&mut world, &[2.0]);
    expect_unless_worn_out(host::reopen(&world));
    agents.into_iter().for_each(|agent| world.despawn(agent).unwrap());
    host::spawn_all(&mut world);
    host::play(&mut world, &[0.1]);
}

/// A forged clock or count can stand just short of its limit, which no game reaches, and then be played past it.
fn expect_unless_worn_out(result: Result<(), WorldError>) {
    let limits =
        ["its clock is out of range", "a time is out of range", "the count of sight queries is impossible"];
    if let Err(refusal) = result.map_err(|refusal| refusal.to_string()) {
        assert!(
            limits.iter().any(|limit| refusal.ends_with(limit)),
            "a world's own state is refused: {refusal}"
        );
    }
}
