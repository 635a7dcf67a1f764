//! Worlds that take other ways to the same decisions.

use ai_core::World;
use ai_core::internal::Input;
use wily_tests::{Habits, Host, Move, for_each_seed};

#[test]
fn an_agent_that_sleeps_does_what_one_that_is_woken_for_every_step_does() {
    let (mut thinks, mut spared) = (0, 0);
    for_each_seed(300, |seed| {
        // A cap on agents and a think interval are spent on whoever is awake, with cause or not.
        let habits = Habits { lets_all_think: true, ..Habits::default() };
        let ((mut host, mut sleeping), (mut twin, mut woken)) =
            (Host::new(seed, habits), Host::new(seed, habits));
        for count in 0..600 {
            let made = host.play(&mut sleeping);
            let is_step = matches!(made, Move::Gave(Input::Step { .. }, _));
            if is_step {
                wake_all(&mut woken);
            }
            assert_eq!(made, twin.play(&mut woken), "at move {count}");
            if is_step {
                assert_eq!(host.take(&mut sleeping), twin.take(&mut woken), "after move {count}");
                thinks += woken.stats().agents_woken;
                spared += woken.stats().agents_woken - sleeping.stats().agents_woken;
            }
        }
    });
    assert!(spared > thinks / 10, "sleep spared only {spared} of {thinks} thinks");
}

/// No brain does `hum`, so turning it off and on again changes nothing.
fn wake_all(world: &mut World) {
    let hum = world.library().action("hum").unwrap();
    for agent in world.agents().collect::<Vec<_>>() {
        let is_enabled = world.is_action_enabled(agent, hum).unwrap();
        [!is_enabled, is_enabled]
            .into_iter()
            .for_each(|enabled| world.set_action_enabled(agent, hum, enabled).unwrap());
    }
}

#[test]
fn the_fast_paths_change_no_command() {
    let mut taken = [0; 3];
    for_each_seed(200, |seed| {
        let (mut host, mut fast) = Host::new(seed, Habits::default());
        let (mut twin, mut slow) =
            (host.clone(), World::without_fast_paths(fast.library(), *fast.settings()).unwrap());
        for world in [&mut fast, &mut slow] {
            for (entity, name) in (0..4).zip(["drill", "taste"].into_iter().cycle()) {
                world.spawn(world.library().brain(name).unwrap(), entity).unwrap();
            }
        }
        for count in 0..600 {
            assert_eq!(host.play(&mut fast), twin.play(&mut slow), "at move {count}");
            assert_eq!(fast.stats(), slow.stats(), "at move {count}");
            assert!(count % 50 != 0 || fast.state_hash() == slow.state_hash(), "at move {count}");
        }
        assert_eq!(host.take(&mut fast), twin.take(&mut slow));
        assert_eq!(slow.fast_paths_taken(), [0; 3]);
        (0..3).for_each(|path| taken[path] += fast.fast_paths_taken()[path]);
    });
    assert!(taken.iter().all(|count| *count > 0), "some fast path was never taken: {taken:?}");
}
