//! Hearing with `through_walls`.

use ai_core::*;

use crate::scene::*;

const EARS: &str = "hearing: { threshold: 0.1, through_walls: 0.25, timeout: 1 }";

/// Entity 1 stands where half of a noise's loudness is left.
fn with_thief(profile: &str, sight_queries: u32) -> Scene {
    let budget = Budget::default().with_sight_queries(sight_queries);
    let mut scene = Scene::with(profile, "guard", WorldSettings::default().with_budget(budget));
    scene.add(1, "thieves", point(10.0, 0.0));
    scene
}

/// The thief has made a noise, whose query is open.
fn asking(profile: &str) -> (Scene, SightId) {
    let mut scene = with_thief(profile, 256);
    scene.noise(1, 2.0);
    let [query] = scene.ask()[..] else { panic!("one query is due") };
    (scene, query.id)
}

fn strengths(scene: &Scene) -> Vec<f32> {
    scene.targets().iter().map(|target| target.strength).collect()
}

#[test]
fn a_blocked_noise_is_scaled_and_then_held_to_the_threshold() {
    for (profile, loudness, is_clear, heard) in [
        (EARS, 2.0, true, &[1.0][..]),
        (EARS, 2.0, false, &[0.25]),
        (EARS, 0.5, true, &[0.25]),
        (EARS, 0.5, false, &[]),
        ("hearing: { through_walls: 0 }", 2.0, false, &[]),
    ] {
        let mut scene = with_thief(profile, 256);
        scene.noise(1, loudness);
        let query = scene.ask()[0].id;
        assert_eq!(scene.known(), NOBODY);
        assert!(scene.world.answer_sight(query, is_clear) && !scene.world.answer_sight(query, is_clear));
        scene.world.settle();
        assert_eq!(strengths(&scene), heard);
        scene.play(1);
        assert_eq!(scene.gains_and_losses(), [heard.len() as i32, 0]);
    }
}

#[test]
fn only_a_noise_that_would_be_heard_is_asked_about_and_where_it_was_made() {
    let mut scene = with_thief(EARS, 256);
    scene.noise(1, 0.1);
    scene.world.make_noise(1, point(0.0, 5.0), 1.0, 20.0).unwrap();
    let lines: Vec<_> = scene.ask().iter().map(|query| (query.target.0, query.from, query.to)).collect();
    assert_eq!(lines, [(1, Vec3::ZERO, point(0.0, 5.0))]);
}

#[test]
fn a_quiet_noise_in_the_open_beats_a_loud_one_behind_a_wall_in_any_order_of_answers() {
    for order in [[0, 1], [1, 0]] {
        let mut scene = with_thief(EARS, 256);
        scene.noise(1, 2.0);
        scene.world.make_noise(1, point(0.0, 10.0), 1.0, 20.0).unwrap();
        let queries = scene.ask();
        for query in order.map(|place| queries[place]) {
            scene.world.answer_sight(query.id, query.to.x == 0.0);
            scene.world.settle();
        }
        assert_eq!((strengths(&scene), scene.value("at")), (vec![0.5], point(0.0, 10.0).into()));
    }
}

#[test]
fn a_late_answer_does_not_move_the_source_back() {
    let (mut scene, early) = asking(EARS);
    scene.world.make_noise(1, point(0.0, 10.0), 1.0, 20.0).unwrap();
    scene.play(1);
    scene.world.answer_sight(early, true);
    scene.world.settle();
    assert_eq!((strengths(&scene), scene.value("at")), (vec![0.95], point(0.0, 10.0).into()));
}

#[test]
fn a_noise_with_no_answer_or_no_turn_counts_as_blocked_and_is_as_old_as_it_is() {
    for (noises, asked) in [(1, 1), (10, 4)] {
        let mut scene = with_thief(EARS, 1);
        (0..noises).for_each(|_| scene.noise(1, 2.0));
        let queries: Vec<_> = (0..4).flat_map(|_| scene.ask()).collect();
        assert_eq!((queries.len(), scene.known()), (asked, vec![]));
        scene.ask();
        assert_eq!((strengths(&scene), scene.targets()[0].age), (vec![0.25], 1.0));
        assert!(queries.iter().all(|query| !scene.world.answer_sight(query.id, true)));
        assert_eq!(scene.world.stats().queries_waiting, 0);
    }
}

#[test]
fn noises_and_sight_share_the_budget_and_all_get_their_turns() {
    let mut scene = with_thief("sight: { radius: 20 }, hearing: { through_walls: 0 }", 1);
    for entity in 2..6 {
        scene.add(entity, "thieves", point(-5.0, 0.0));
        scene.noise(entity, 1.0);
    }
    scene.play(1);
    assert_eq!((scene.world.stats().queries, scene.world.stats().queries_waiting), (1, 4));
    scene.play(4);
    assert_eq!(scene.known(), [1, 2, 3, 4, 5]);
}

#[test]
fn a_din_is_held_only_up_to_a_limit_and_the_quietest_of_it_counts_as_blocked() {
    let mut scene = with_thief(EARS, 256);
    scene.add(2, "thieves", point(10.0, 0.0));
    scene.noise(2, 1.0);
    (0..20_000).for_each(|_| scene.noise(1, 2.0));
    scene.ask();
    assert_eq!(scene.world.stats().queries + scene.world.stats().queries_waiting, 16_384);
    assert_eq!(strengths(&scene), [0.25, 0.125]);
}

#[test]
fn a_noise_outlasts_its_source() {
    for frames_before_removal in [0, 1] {
        let mut scene = with_thief("hearing: { through_walls: 0.25, timeout: 9 }", 256);
        scene.noise(1, 2.0);
        let mut queries: Vec<_> = (0..frames_before_removal).flat_map(|_| scene.ask()).collect();
        scene.world.remove_entity(1).unwrap();
        queries.extend((0..8).flat_map(|_| scene.ask()));
        scene.add(2, "thieves", Vec3::X);
        scene.save_and_restore();
        assert!(scene.world.answer_sight(queries[0].id, true));
        scene.play(2);
        assert_eq!((scene.target(), scene.value("at")), (Some(1), point(10.0, 0.0).into()));
        scene.play(20);
        assert_eq!(scene.known(), NOBODY);
    }
}

#[test]
fn a_source_that_has_changed_sides_is_noticed_and_then_forgotten() {
    let (mut scene, query) = asking(&format!("detect: hostile, {EARS}"));
    scene.add(1, "cooks", point(10.0, 0.0));
    scene.ask();
    scene.world.answer_sight(query, true);
    scene.ask();
    assert_eq!((scene.target(), scene.gains_and_losses()), (Some(1), [1, 0]));
    scene.ask();
    assert_eq!(scene.known(), NOBODY);
}

#[test]
fn a_query_ends_with_its_listener_s_senses() {
    let (mut scene, query) = asking(EARS);
    let senses = scene.world.library().senses("tested").unwrap();
    scene.add_guard(2, point(99.0, 0.0));
    scene.world.set_senses(scene.guard, None).unwrap();
    scene.world.set_senses(scene.guard, senses).unwrap();
    assert!(!scene.world.answer_sight(query, true));
    scene.play(6);
    assert_eq!(scene.known(), NOBODY);
}

#[test]
fn a_paused_listener_keeps_its_noises_and_they_do_not_age() {
    let (mut scene, query) = asking(EARS);
    scene.world.set_paused(scene.guard, true).unwrap();
    scene.play(40);
    assert!(scene.world.answer_sight(query, true));
    scene.play(1);
    assert_eq!(scene.known(), NOBODY);
    scene.world.set_paused(scene.guard, false).unwrap();
    scene.play(1);
    assert_eq!((strengths(&scene), scene.targets()[0].age), (vec![1.0], DT));
}

#[test]
fn a_waiting_noise_moves_with_the_origin_and_survives_a_save() {
    let mut scene = with_thief(EARS, 1);
    scene.noise(1, 2.0);
    scene.noise(1, 1.0);
    scene.ask();
    scene.world.shift_origin(point(0.0, 100.0)).unwrap();
    scene.save_and_restore();
    let query = scene.ask()[0];
    assert_eq!((query.from, query.to), (point(0.0, 100.0), point(10.0, 100.0)));
    scene.world.answer_sight(query.id, true);
    scene.world.settle();
    assert_eq!((strengths(&scene), scene.value("at")), (vec![0.5], query.to.into()));
}

#[test]
fn an_answer_is_part_of_the_state_hash() {
    let hashes = [true, false].map(|is_clear| {
        let (mut scene, query) = asking(EARS);
        scene.world.answer_sight(query, is_clear);
        scene.world.state_hash()
    });
    assert_ne!(hashes[0], hashes[1]);
}

#[test]
fn a_reload_keeps_a_held_noise_for_as_long_as_there_is_hearing() {
    for (profile, is_open, heard) in [
        ("damage: {}, hearing: { through_walls: 0.5 }", true, &[0.25][..]),
        ("hearing: {}", false, &[1.0]),
        ("damage: {}", false, &[]),
    ] {
        let (mut scene, query) = asking(EARS);
        scene.world.reload(&library(profile)).unwrap();
        assert_eq!(scene.world.answer_sight(query, false), is_open);
        scene.play(1);
        assert_eq!(strengths(&scene), heard, "{profile}");
    }
}
