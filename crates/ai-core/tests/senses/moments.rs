//! Noises, damage, and what allies pass on.

use ai_core::*;

use crate::scene::*;

#[test]
fn a_noisy_enemy_is_seen_as_soon_as_a_silent_one_and_listed_once() {
    for is_noisy in [false, true] {
        let mut scene = Scene::new("sight: { radius: 10 }, hearing: {}");
        scene.add(1, "thieves", point(5.0, 0.0));
        for _ in 0..10 {
            if is_noisy {
                scene.world.make_noise(1, point(-3.0, 0.0), 1.0, 20.0).unwrap();
            }
            scene.play(1);
            assert!(scene.sees());
            assert_eq!([scene.value("count"), scene.value("at")], [1.into(), point(5.0, 0.0).into()]);
            assert_eq!(
                scene.targets().iter().map(|target| target.sense).collect::<Vec<_>>(),
                [SenseKind::Sight]
            );
        }
        assert_eq!(scene.gains_and_losses()[1], 0);
    }
}

#[test]
fn a_shot_and_a_footstep_between_two_thinks_are_both_known_and_a_repeat_is_heard_anew() {
    for noises in [[(1, 8.0), (2, 1.0)], [(2, 1.0), (1, 8.0)]] {
        let bind = "bind: { it: { best: candidate.strength, target: target, count: count, gained: gained } }";
        let mut scene = Scene::new(&format!("every: 10, hearing: {{}}, {bind}"));
        scene.add(1, "thieves", point(10.0, 0.0));
        scene.add(2, "thieves", point(0.0, 5.0));
        scene.world.set_think_interval(scene.guard, 1.0).unwrap();
        // Up to a think that is on its beat, so that the noises fall before the next.
        while scene.gains_and_losses()[0] < 2 {
            assert!(scene.world.time() < 3.0);
            scene.noise(2, 0.0);
            scene.play(1);
        }
        for (source, loudness) in noises {
            scene.noise(source, loudness);
            scene.play(1);
        }
        assert_eq!(scene.gains_and_losses(), [2, 0], "it has not thought yet");
        scene.play(10);
        assert_eq!((scene.known(), scene.target(), scene.gains_and_losses()), (vec![1, 2], Some(1), [3, 0]));

        scene.noise(2, 1.0);
        scene.play(1);
        assert_eq!(scene.targets()[1].age, 0.0);
        scene.play(4);
        assert_eq!(scene.gains_and_losses(), [4, 0]);
    }
}

#[test]
fn a_footstep_does_not_erase_a_shot_from_the_same_source() {
    for (loudnesses, frames_between) in [([8.0, 1.0], 0), ([1.0, 8.0], 0), ([8.0, 1.0], 1), ([1.0, 8.0], 1)] {
        let mut scene = Scene::new("hearing: {}");
        scene.add(1, "thieves", point(10.0, 0.0));
        scene.noise(1, loudnesses[0]);
        scene.play(frames_between);
        scene.noise(1, loudnesses[1]);
        scene.play(1);
        assert!((3.79..=4.0).contains(&scene.targets()[0].strength));
    }
}

#[test]
fn a_noise_fades_with_distance_and_is_heard_within_range_radius_and_threshold() {
    let cases = [
        (5.0, 1.0, 20.0, Some(0.75)),
        (10.0, 1.0, 12.0, None),
        (13.0, 9.0, 12.0, None),
        (16.0, 9.0, 99.0, None),
    ];
    for (distance, loudness, range, heard) in cases {
        let mut scene = Scene::new("hearing: { radius: 15, threshold: 0.2 }");
        scene.add(1, "thieves", point(500.0, 0.0));
        scene.world.make_noise(1, point(0.0, distance), loudness, range).unwrap();
        scene.play(1);
        assert_eq!(scene.targets().first().map(|target| target.strength), heard);
        assert_eq!(scene.value("at"), heard.map(|_| point(0.0, distance)).into());
    }
}

#[test]
fn every_sense_ignores_its_own_agent_and_follows_the_same_team_rule() {
    let senses = "sight: { radius: 10 }, hearing: {}, damage: {}, proximity: { near: { radius: 10 } }, team: { radius: 10 }";
    for (detect, expected) in
        [("hostile", vec![3]), ("friendly", vec![1, 2]), ("[neutral, cooks]", vec![2, 4])]
    {
        let mut scene = Scene::new(&format!("detect: {detect}, {senses}"));
        scene.add_guard(1, point(1.0, 0.0));
        scene.add(2, "cooks", point(2.0, 0.0));
        scene.add(3, "thieves", point(3.0, 0.0));
        scene.place(4, point(4.0, 0.0));
        for _ in 0..3 {
            for source in 0..5 {
                scene.noise(source, 1.0);
                scene.world.report_damage(source, GUARD, 1.0).unwrap();
            }
            scene.play(1);
            assert_eq!(scene.known(), expected);
        }
    }
}

#[test]
fn damage_adds_up_while_its_source_is_remembered() {
    let mut scene = Scene::new("damage: { memory: 1 }, bind: { it: { position: at, damage: number } }");
    scene.add(1, "thieves", point(-900.0, 0.0));
    for (amounts, frames, total) in
        [(&[3.0, 4.0][..], 3, Some(7.0)), (&[1.0], 4, Some(8.0)), (&[], 1, None), (&[2.0], 1, Some(2.0))]
    {
        amounts.iter().for_each(|&amount| scene.world.report_damage(1, GUARD, amount).unwrap());
        scene.play(frames);
        assert_eq!(scene.value("number"), Value::from(total));
    }
    assert_eq!(scene.value("at"), point(-900.0, 0.0).into());
}

#[test]
fn allies_share_what_they_see_themselves_and_no_rumour_outlives_it() {
    let mut scene = Scene::new("detect: hostile, memory: 1, sight: { radius: 10 }, team: { radius: 25 }");
    scene.add_guard(1, point(20.0, 0.0));
    let distant = scene.add_guard(2, point(-20.0, 0.0));
    scene.add(3, "thieves", point(28.0, 0.0));
    assert_eq!(scene.play(3), ["start patrol", "stop patrol", "start move_to"]);
    let told = scene.targets()[0];
    assert_eq!((told.sense, told.position, told.is_visible), (SenseKind::Team, point(28.0, 0.0), false));
    assert_eq!(scene.targets_of(distant), []);

    scene.hidden.push(3);
    scene.place(3, point(28.0, 1.0));
    scene.play(3);
    assert_eq!(scene.value("at"), point(28.0, 0.0).into(), "an ally cannot tell what it did not see");
    assert_eq!(scene.play(3), ["stop move_to", "start patrol"]);
}

#[test]
fn an_attack_on_an_ally_is_reported_once() {
    let mut scene = Scene::new("memory: 2, damage: {}, team: { radius: 25 }");
    scene.add_guard(1, point(20.0, 0.0));
    scene.add(2, "thieves", point(90.0, 0.0));
    scene.world.report_damage(2, 1, 5.0).unwrap();
    scene.play(8);
    assert_eq!(scene.target(), Some(2));
    scene.play(1);
    assert_eq!((scene.target(), scene.gains_and_losses()), (None, [1, 0]));
}
