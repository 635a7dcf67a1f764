//! Caps, budgets and intervals.

use std::collections::BTreeSet;

use ai_core::*;

use crate::scene::*;

#[test]
fn one_enemy_is_found_among_two_hundred_friends() {
    for (detect, count) in [("hostile", 1), ("[friendly, hostile]", 16)] {
        let mut scene = Scene::new(&format!("capacity: 16, sight: {{ radius: 10, detect: {detect} }}"));
        (1..=200).for_each(|friend| scene.add(friend, "guards", point(1.0 + friend as f32 * 0.01, 0.0)));
        scene.add(999, "thieves", point(9.0, 0.0));
        scene.play(3);
        assert_eq!(scene.known(), (1..count).chain([999]).collect::<Vec<_>>());
    }
}

#[test]
fn hidden_enemies_do_not_crowd_out_a_visible_one() {
    let mut scene = Scene::new("capacity: 1, sight: { radius: 10 }");
    (1..=30).for_each(|enemy| scene.add(enemy, "thieves", point(enemy as f32 * 0.3, 0.0)));
    scene.hidden.extend(1..30);
    scene.play(1);
    assert_eq!(scene.target(), Some(30));
}

#[test]
fn targets_that_there_is_no_room_for_are_never_gained_or_lost() {
    let mut scene = Scene::new("capacity: 2, sight: { radius: 10, line_of_sight: false }");
    (1..=3).for_each(|enemy| scene.add(enemy, "thieves", point(enemy as f32 * 2.0, 0.0)));
    for frame in 0..20 {
        scene.play(1);
        scene.place(3, point(if frame % 2 == 0 { 3.99 } else { 4.01 }, 0.0));
    }
    assert_eq!((scene.known(), scene.gains_and_losses()), (vec![1, 2], [1, 0]));
}

#[test]
fn every_pair_gets_its_turn_under_a_budget_and_keeps_its_answer_meanwhile() {
    let mut settings = WorldSettings::default();
    settings.budget.sight_queries = 20;
    let mut scene = Scene::with("sight: { radius: 10, detect: hostile }", "guard", settings);
    let mut guards = vec![scene.guard];
    guards.extend((1..100).map(|guard| scene.add_guard(guard, point(0.0, guard as f32 * 0.01))));
    (100..104).for_each(|player| scene.add(player, "thieves", point(5.0, 0.0)));
    for round in 0..3 {
        let mut pairs = BTreeSet::new();
        for _ in 0..20 {
            let queries = scene.ask();
            assert_eq!(queries.len(), 20);
            for query in queries {
                pairs.insert((query.viewer, query.target));
                scene.world.answer_sight(query.id, true);
            }
            let visible = guards.iter().flat_map(|&guard| scene.targets_of(guard)).filter(|it| it.is_visible);
            assert!(round == 0 || visible.count() == 400);
        }
        assert_eq!(pairs.len(), 400);
    }
}

/// Guards 100 m apart, each with a thief of its own, so that each sensing makes one query.
fn picket(profile: &str, guards: u64) -> Scene {
    let mut scene = Scene::new(profile);
    (1..guards).for_each(|guard| _ = scene.add_guard(guard, point(0.0, guard as f32 * 100.0)));
    (0..guards).for_each(|guard| scene.add(1000 + guard, "thieves", point(5.0, guard as f32 * 100.0)));
    scene.play(1);
    scene
}

fn lookers(scene: &mut Scene) -> Vec<u64> {
    let queries = scene.ask();
    queries.iter().for_each(|query| _ = scene.world.answer_sight(query.id, true));
    queries.iter().map(|query| query.viewer.0).collect()
}

#[test]
fn intervals_are_spread_over_the_frames() {
    let mut scene = picket("every: 2.5, sight: { radius: 10 }", 100);
    let frames: Vec<Vec<u64>> = (0..10).map(|_| lookers(&mut scene)).collect();
    assert!(frames.iter().all(|frame| (8..=12).contains(&frame.len())), "{frames:?}");
    let mut all = frames.concat();
    all.sort_unstable();
    assert_eq!(all, (0..100).collect::<Vec<_>>());
}

#[test]
fn agents_far_from_every_focus_point_sense_less_often() {
    let mut scene =
        picket("sight: { radius: 10 }, far: [{ beyond: 50, every: 1 }, { beyond: 150, every: 4 }]", 3);
    let (first, last) = (Vec3::ZERO, point(0.0, 200.0));
    for (focus, expected) in [(&[first][..], [32, 8, 2]), (&[first, last], [32, 8, 32]), (&[], [32; 3])] {
        scene.world.set_focus(focus).unwrap();
        scene.play(16);
        let looks: Vec<u64> = (0..32).flat_map(|_| lookers(&mut scene)).collect();
        assert_eq!([0, 1, 2].map(|guard| looks.iter().filter(|&&looker| looker == guard).count()), expected);
    }
}

#[test]
fn a_steady_step_allocates_nothing() {
    assert_steady(
        "every: 0.5, memory: 1, capacity: 4, sight: { radius: 10 }, hearing: {}, damage: {}, team: { radius: 9 },
         proximity: { near: { radius: 4, every: 0 } }, bind: { it: { target: target, position: at, list: foes } }",
    );
}

#[test]
fn a_steady_step_with_expressions_conditions_and_walls_allocates_nothing() {
    assert_steady(
        "every: 0.5, memory: 1, capacity: 4, sight: { radius: range, full_angle: range * 9 }, team: { radius: range },
         hearing: { threshold: light / 9, through_walls: 0.5 },
         bind: { it: { if: candidate.distance < range, target: target, position: at, list: foes } }",
    );
}

fn assert_steady(profile: &str) {
    let mut scene = Scene::new(profile);
    (1..40)
        .for_each(|guard| _ = scene.add_guard(guard, point((guard % 8 * 6) as f32, (guard / 8 * 6) as f32)));
    (100..160).for_each(|thief| scene.add(thief, "thieves", Vec3::ZERO));
    let (mut queries, mut commands) = (Queries::new(), Commands::new());
    let mut play = |laps: u64| {
        for frame in 0..laps * 24 {
            for thief in 100..160 {
                scene.place(thief, point(((thief * 7 + frame) % 24 * 2) as f32, (thief % 30) as f32));
            }
            scene.noise(100 + frame % 24, 1.0);
            scene.world.report_damage(100, frame % 24, 1.0).unwrap();
            scene.world.step(DT).unwrap();
            scene.world.take_queries(&mut queries);
            for query in queries.sights() {
                scene.world.answer_sight(query.id, query.target.0 % 3 != 0);
            }
            scene.world.settle();
            scene.world.take_commands(&mut commands);
            assert!(!commands.is_empty());
        }
    };
    play(4);
    assert_eq!(allocation_counter::measure(|| play(2)).count_total, 0);
}
