//! What a full memory keeps.

use ai_core::*;

use crate::scene::*;

const PLAYER: u64 = 5000;

/// The player is a cook, 9 m ahead, and the thieves stand between.
fn behind(thieves: u64, profile: &str) -> Scene {
    let mut scene = Scene::new(profile);
    (1..=thieves).for_each(|it| scene.add(it, "thieves", point(1.0 + 4.0 * it as f32 / thieves as f32, 0.0)));
    scene.add(PLAYER, "cooks", point(9.0, 0.0));
    scene
}

#[test]
fn a_binding_finds_its_choice_behind_nearer_enemies_through_every_sense() {
    let senses = [
        "sight: { radius: 10 }",
        "sight: { radius: 10, line_of_sight: false }",
        "proximity: { near: { radius: 10 } }",
        "hearing: {}",
        "damage: {}",
    ];
    for (sense, rule) in senses
        .iter()
        .flat_map(|sense| ["detect: cooks", "best: candidate.distance"].map(|rule| (sense, rule)))
    {
        let bind = format!("bind: {{ near: {{ target: other }}, it: {{ {rule}, target: target }} }}");
        let mut scene = behind(40, &format!("{sense}, {bind}"));
        for _ in 0..3 {
            for source in (1..=40).chain([PLAYER]) {
                scene.noise(source, 1.0);
                scene.world.report_damage(source, GUARD, 1.0).unwrap();
            }
            scene.play(1);
            assert_eq!((scene.target(), scene.value("other")), (Some(PLAYER), EntityId(1).into()), "{sense}");
            assert_eq!(scene.known().len(), 16);
        }
    }
}

#[test]
fn a_binding_keeps_a_noise_though_its_agent_sees_more_than_it_can_hold() {
    let mut scene =
        behind(40, "sight: { radius: 8 }, hearing: {}, bind: { it: { from: hearing, target: target } }");
    scene.play(1);
    scene.noise(PLAYER, 1.0);
    scene.play(10);
    assert_eq!(scene.target(), Some(PLAYER));
}

#[test]
fn a_binding_keeps_what_is_sensed_now_among_remembered_attackers() {
    let bind = "bind: { it: { remembered: false, target: target } }";
    let mut scene = behind(40, &format!("damage: {{}}, sight: {{ radius: 10, detect: cooks }}, {bind}"));
    (1..=40).for_each(|thief| scene.world.report_damage(thief, GUARD, 1.0).unwrap());
    scene.play(2);
    assert_eq!(scene.target(), Some(PLAYER));
}

#[test]
fn a_binding_keeps_what_an_ally_tells_it() {
    let bind = "bind: { it: { detect: cooks, target: target } }";
    let mut scene = behind(40, &format!("sight: {{ radius: 6 }}, team: {{ radius: 10 }}, {bind}"));
    scene.add_guard(99, point(7.0, 0.0));
    scene.play(2);
    assert_eq!(scene.target(), Some(PLAYER));
}

#[test]
fn each_binding_has_its_choice_though_there_are_more_bindings_than_places() {
    let bind = "bind: { near: { target: other }, it: { detect: cooks, target: target } }";
    let mut scene = behind(3, &format!("capacity: 1, sight: {{ radius: 10 }}, {bind}"));
    scene.play(3);
    assert_eq!(scene.known(), [1, PLAYER]);
}

#[test]
fn a_noise_that_there_is_no_room_for_still_fires_gained() {
    let bind = "bind: { it: { from: hearing, gained: gained } }";
    let mut scene = behind(1, &format!("capacity: 1, hearing: {{}}, {bind}"));
    for (source, gains) in [(1, 1), (PLAYER, 2)] {
        scene.noise(source, 1.0);
        scene.play(3);
        assert_eq!((scene.known(), scene.gains_and_losses()[0]), (vec![1], gains));
    }
}

#[test]
fn a_lone_guard_asks_about_all_that_fit_the_budget_at_once_and_in_order() {
    let asked = behind(255, "sight: { radius: 10 }").ask();
    let targets: Vec<u64> = asked.iter().map(|query| query.target.0).collect();
    assert_eq!(targets, (1..=255).chain([PLAYER]).collect::<Vec<_>>());
    assert!(asked.windows(2).all(|pair| pair[0].id.to_bits() + 1 == pair[1].id.to_bits()));
}

/// So many other agents have senses that the guard has room for only 96 sightlines.
fn short_of_room(profile: &str) -> Scene {
    let mut scene = behind(400, profile);
    (1..700).for_each(|it| _ = scene.add_guard(10_000 + it, point(0.0, it as f32 * 100.0)));
    scene
}

#[test]
fn more_hidden_enemies_than_can_be_asked_about_do_not_hide_a_visible_one() {
    let mut scene = short_of_room("every: 10, sight: { radius: 10 }");
    scene.hidden.extend(1..=400);
    scene.play(6);
    assert_eq!(scene.target(), Some(PLAYER));
    assert!(scene.world.perception(scene.guard).unwrap().unwrap().obscured().count() <= 96);

    scene.hidden.retain(|&thief| thief != 200);
    scene.play(50);
    assert_eq!((scene.known(), scene.gains_and_losses()), (vec![200, PLAYER], [2, 0]));
}

#[test]
fn a_guard_that_is_short_of_room_asks_first_about_whom_it_would_choose_and_keep() {
    let mut scene = short_of_room("sight: { radius: 10 }, bind: { it: { detect: cooks, target: target } }");
    scene.place(400, point(0.5, 0.0));
    for _ in 0..10 {
        scene.play(1);
        assert_eq!(scene.known(), (1..=14).chain([400, PLAYER]).collect::<Vec<_>>());
    }
}
