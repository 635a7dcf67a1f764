//! Plays a scene twice: once undisturbed, and once in a world that is made anew from a save, again and again.

use std::collections::BTreeSet;
use std::ops::Range;

use ai_core::{RunningAction, World};
use ai_sandbox::{Sandbox, Scene};

fn running(world: &World) -> Vec<RunningAction> {
    world.agents().flat_map(|agent| world.running_actions(agent).unwrap()).collect()
}

/// Saves after every tick of the `stretch` of seconds, and after one in `every` of the rest.
/// Each of `covered` must both begin and end within the stretch.
#[track_caller]
pub fn assert_goes_on_the_same(
    scene: Scene,
    seconds: f64,
    stretch: Range<f64>,
    every: u64,
    covered: &[&str],
) {
    let [mut unbroken, mut restored] = [scene.clone(), scene].map(|scene| Sandbox::new(scene).unwrap());
    let (mut begun, mut seen) = (BTreeSet::new(), BTreeSet::new());
    while unbroken.world().time() < seconds {
        unbroken.tick().unwrap();
        restored.tick().unwrap();
        let world = unbroken.world();
        let (tick, is_in_stretch) = (world.steps(), stretch.contains(&world.time()));
        assert_eq!(restored.happenings(), unbroken.happenings(), "in tick {tick}");
        for happening in unbroken.happenings().iter().filter(|_| is_in_stretch) {
            if happening.ending.is_none() {
                begun.insert((happening.entity, happening.action));
            } else if begun.contains(&(happening.entity, happening.action)) {
                seen.insert(world.library().action_name(happening.action).to_owned());
            }
        }
        if is_in_stretch || tick % every == 0 {
            // The scene stays as it is, like a game that has saved its own state too.
            let (new, report) = World::from_save(world.library().clone(), &restored.world().save()).unwrap();
            let resumed: Vec<_> = report.resume.into_iter().map(|(_, action)| action).collect();
            assert_eq!(resumed, running(world), "in tick {tick}");
            assert_eq!(new.state_hash(), world.state_hash(), "in tick {tick}");
            *restored.world_mut() = new;
        }
    }
    assert_eq!(restored.world().state_hash(), unbroken.world().state_hash());
    let missed: Vec<_> = covered.iter().filter(|action| !seen.contains(**action)).collect();
    assert!(missed.is_empty(), "the stretch has no {missed:?}");
}
