//! Saves a world, restores it under other entity ids, and reloads its asset: `cargo run --example saves`.

use std::collections::BTreeMap;
use std::error::Error;

use ai_core::{Commands, EntityId, Library, World, WorldSettings};

const SENTRY: &str = include_str!("sentry.yaml");

fn play() -> Result<Vec<String>, Box<dyn Error>> {
    let library = Library::from_yaml(SENTRY)?;
    let mut world = World::new(library.clone(), WorldSettings::default())?;
    world.spawn(library.brain("sentry")?, 1)?;
    world.step(0.1)?;
    world.take_commands(&mut Commands::new());
    let (new_ids, mut story) = (BTreeMap::from([(EntityId(1), EntityId(71))]), Vec::new());

    let bytes: Vec<u8> = world.save();

    let restored = world.restore_remapped(&bytes, |old| new_ids[&old])?; // or `restore(&bytes)`
    for stop in &restored.stops {
        story.push(format!("stop {}", library.action_name(stop.action())));
    }
    for (_agent, running) in &restored.resume {
        story.push(format!("resume {}", library.action_name(running.action)));
    }

    for text in [SENTRY.replace("wait", "wiat"), SENTRY.replace("walk", "march")] {
        match Library::from_yaml(&text) {
            Ok(edited) => {
                let losses = world.reload(&edited)?;
                story.extend(losses.actions.iter().map(|lost| format!("the edit stopped {}", lost.action)));
            }
            Err(errors) => eprintln!("{errors}"), // The old library runs on.
        }
    }
    Ok(story)
}

fn main() -> Result<(), Box<dyn Error>> {
    play()?.iter().for_each(|line| println!("{line}"));
    Ok(())
}

#[test]
fn the_walk_outlasts_a_restore_and_a_broken_edit_but_not_a_new_name() {
    assert_eq!(play().unwrap(), ["stop walk", "resume walk", "the edit stopped walk"]);
}
