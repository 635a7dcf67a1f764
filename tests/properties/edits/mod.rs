//! An edit that changes no meaning changes no command, and a save under a patch gives what a reload gives.

mod twin;

use ai_core::{Library, Losses, Source, World};
use wily_tests::{Dice, RandomAsset, for_each_seed};

use self::twin::play_both;
use crate::played;

fn meaningless_edit(asset: &RandomAsset, seed: u64) -> Library {
    let dice = &mut Dice::new(seed);
    let sources: Vec<Source> = if dice.one_in(3) { asset.respelled(dice) } else { asset.renumbered(dice) };
    Library::load(&sources).unwrap()
}

fn copy_of(world: &World) -> World {
    World::from_save(world.library().clone(), &world.save()).unwrap().0
}

#[test]
fn an_edit_that_changes_no_meaning_changes_no_command_through_a_reload() {
    for_each_seed(12, |seed| {
        let (mut host, mut world) = played(seed, 300);
        let (mut twin, edited) = (copy_of(&world), meaningless_edit(host.asset(), seed));
        assert!(world.library().means_the_same_as(&edited));
        assert_eq!(twin.reload(&edited).unwrap(), Losses::default());
        play_both(&mut host, &mut world, &mut twin, 300);
    });
}

#[test]
fn an_edit_that_changes_no_meaning_changes_no_command_through_a_restore() {
    for_each_seed(12, |seed| {
        let (mut host, mut world) = played(seed, 300);
        let (mut twin, restored) =
            World::from_save(meaningless_edit(host.asset(), seed), &world.save()).unwrap();
        assert_eq!(restored.losses, Losses::default());
        play_both(&mut host, &mut world, &mut twin, 300);
    });
}

#[test]
fn a_save_under_a_patch_gives_what_a_reload_gives() {
    let mut lost_actions = 0;
    for_each_seed(24, |seed| {
        let (mut host, mut world) = played(seed, 300);
        host.take(&mut world);
        let (save, mut patch) = (world.save(), host.asset().clone());
        (0..3).for_each(|round| patch.edit(&mut Dice::new(seed * 3 + round)));
        let mut losses = world.reload(&patch.library()).unwrap();
        let (mut twin, mut restored) = World::from_save(meaningless_edit(&patch, seed), &save).unwrap();
        losses.keys.sort();
        restored.losses.keys.sort();
        assert_eq!(restored.losses, losses);
        lost_actions += losses.actions.len();
        let running = world.agents().flat_map(|agent| world.running_actions(agent).unwrap());
        let resumed = restored.resume.iter().map(|(_, running)| (running.ticket, running.node));
        assert!(running.map(|running| (running.ticket, running.node)).eq(resumed));

        // The one difference: a host that restores never hears of the lost actions, so nobody waits for them to stop.
        host.take(&mut world);
        losses.actions.iter().for_each(|lost| _ = world.acknowledge_stop(lost.ticket));
        twin.take_queries(&mut Default::default());
        play_both(&mut host, &mut world, &mut twin, 200);
    });
    assert!(lost_actions > 0);
}

/// Release 1.0 wrote it. Each of its two reloads moves enum values, fields and parameters and changes a key's type, and
/// its host looked everything up again.
#[test]
fn a_log_whose_reloads_numbered_everything_afresh_still_replays() {
    let log = std::io::Cursor::new(include_bytes!("behaviour-1-renumbered.wlog"));
    let verdict = ai_debug::Replay::open(log).unwrap().verify(|_| {}).unwrap();
    assert_eq!((verdict.divergence.map(|it| it.to_string()), verdict.ticks), (None, 36));
}
