//! Records a guard whose health swings to and fro: `cargo run --example recording -- LOG`.

use std::error::Error;
use std::path::Path;

use ai_core::{Commands, Library, World, WorldSettings};
use ai_debug::{LogFile, Recorder};

fn record(path: &Path) -> Result<(), Box<dyn Error>> {
    let library = Library::from_yaml(include_str!("guard.yaml"))?;
    let health = library.key::<f32>("health")?;
    let mut world = World::new(library.clone(), WorldSettings::default())?;
    let guard = world.spawn_named(library.brain("guard")?, 1, "gate guard")?;
    let mut commands = Commands::new();

    let mut recorder = Recorder::default();
    recorder.start(&mut world, LogFile::create(path)?)?;

    for hit_points in [100.0, 10.0].repeat(20) {
        world.set(guard, health, hit_points)?;
        world.step(0.25)?;
        world.take_commands(&mut commands);

        // Once a frame, after the step and its settles:
        if let Err(error) = recorder.update(&mut world) {
            eprintln!("recording has stopped: {error}");
        }
    }

    recorder.stop(&mut world)?;
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    record(std::env::args_os().nth(1).ok_or("name the log to write")?.as_ref())
}

#[test]
fn the_log_replays() {
    let log = tempfile::NamedTempFile::new().unwrap();
    record(log.path()).unwrap();
    let verdict = ai_debug::Replay::open(log.reopen().unwrap()).unwrap().verify(|_| ()).unwrap();
    assert!(verdict.ticks == 40 && verdict.divergence.is_none());
}
