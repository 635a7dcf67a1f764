//! A host that answers lines of sight: `cargo run --example senses`.
//!
//! The player walks from behind a wall into a guard's view.

use std::error::Error;

use ai_core::{Library, Queries, Vec3, World, WorldSettings};

const GUARD: u64 = 1;
const PLAYER: u64 = 2;

/// The wall hides all that lies beyond z = 2.
fn is_blocked(from: Vec3, to: Vec3) -> bool {
    (from.z > 2.0) != (to.z > 2.0)
}

/// What the guard does, each time that it changes.
fn play() -> Result<Vec<String>, Box<dyn Error>> {
    let library = Library::from_yaml(include_str!("../senses/watchman.yaml"))?;
    let mut world = World::new(library.clone(), WorldSettings::default())?;
    let (mut queries, mut story) = (Queries::new(), Vec::new());

    let guard = world.spawn(library.brain("guard")?, GUARD)?;
    world.set_senses(guard, library.senses("watchman")?)?;
    world.set_team(GUARD, library.team("guards")?)?;
    world.set_team(PLAYER, library.team("intruders")?)?;

    for frame in 0..50 {
        let player_position = [10.0, 0.0, 5.0 - frame as f32 * 0.1];

        // Each frame:
        world.set_pose(GUARD, Vec3::ZERO, Vec3::X)?;
        world.set_pose(PLAYER, player_position, Vec3::NEG_Z)?;
        world.step(0.1)?;
        world.take_queries(&mut queries);
        for query in queries.sights() {
            world.answer_sight(query.id, !is_blocked(query.from, query.to));
        }
        world.settle();

        let side = if player_position[2] > 2.0 { "behind" } else { "past" };
        let action = library.action_name(world.running_actions(guard)?[0].action);
        story.push(format!("{side} the wall: {action}"));
    }
    story.dedup();
    Ok(story)
}

fn main() -> Result<(), Box<dyn Error>> {
    play()?.iter().for_each(|line| println!("{line}"));
    Ok(())
}

#[test]
fn the_guard_attacks_only_once_the_line_is_clear() {
    assert_eq!(
        play().unwrap(),
        ["behind the wall: patrol", "past the wall: patrol", "past the wall: attack"]
    );
}
