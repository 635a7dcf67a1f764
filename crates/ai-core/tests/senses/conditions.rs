//! A binding's `if`.

use ai_core::*;

use crate::scene::*;

const SIGHT: &str = "sight: { radius: 20, line_of_sight: false }";

fn profile(senses: &str, condition: &str) -> String {
    format!("{senses}, {}", BIND.replace("it: {", &format!("it: {{ if: '{condition}', list: foes,")))
}

/// Entity 1 is the guard's owner, and nearer than entity 2.
fn pet(senses: &str, condition: &str) -> Scene {
    let mut scene = Scene::new(&profile(senses, condition));
    scene.add(1, "thieves", point(2.0, 0.0));
    scene.add(2, "thieves", point(9.0, 0.0));
    scene.set("owner", EntityId(1));
    scene
}

fn listed(scene: &Scene) -> Vec<u64> {
    let foes = scene.world.list(scene.guard, scene.world.library().key_id("foes").unwrap()).unwrap();
    foes.iter().map(|foe| foe.entity.0).collect()
}

#[test]
fn a_barred_target_is_known_but_not_chosen_counted_or_listed() {
    let mut scene = pet(SIGHT, "candidate != owner");
    assert_eq!(scene.play(1), ["start attack 2"]);
    assert_eq!((scene.known(), listed(&scene), scene.value("count")), (vec![1, 2], vec![2], 1.into()));
}

#[test]
fn a_change_of_key_is_followed_in_the_next_step_whatever_the_interval() {
    for is_restored in [false, true] {
        let mut scene = pet(&format!("every: 1000, {SIGHT}"), "candidate != owner");
        scene.play(3);
        scene.set("owner", EntityId(2));
        if is_restored {
            scene.save_and_restore();
        }
        assert_eq!(scene.play(1), ["update attack 1"]);
        assert_eq!((listed(&scene), scene.gains_and_losses()), (vec![1], [2, 1]));
    }
}

#[test]
fn a_shared_key_is_followed_for_remembered_targets_too() {
    let mut scene = pet("every: 1000, hearing: {}", "not truce and light > 0");
    scene.world.set_group(scene.guard, GroupId(1)).unwrap();
    scene.noise(2, 1.0);
    scene.play(1);
    for (key, value, target) in
        [("truce", Value::Bool(true), None), ("truce", false.into(), Some(2)), ("light", 0.0.into(), None)]
    {
        scene.set(key, value);
        scene.play(1);
        assert_eq!(scene.target(), target);
    }
}

#[test]
fn keys_are_not_rewritten_between_sensings_while_no_verdict_changes() {
    let mut scene = pet(&format!("every: 1000, {SIGHT}"), "candidate != owner");
    scene.play(1);
    scene.set("count", 7);
    scene.set("owner", EntityId(1));
    scene.save_and_restore();
    scene.play(2);
    assert_eq!(scene.value("count"), 7.into());
}

#[test]
fn a_far_agent_follows_a_key_at_its_next_sensing() {
    let mut scene = pet(&format!("far: {{ beyond: 5, every: 2 }}, {SIGHT}"), "candidate != owner");
    scene.world.set_focus(&[point(100.0, 0.0)]).unwrap();
    scene.play(1);
    scene.set("owner", EntityId(2));
    scene.play(1);
    assert_eq!(scene.target(), Some(2));
    scene.play(8);
    assert_eq!(scene.target(), Some(1));
}

#[test]
fn the_candidate_s_fields_and_position_are_followed_as_it_moves() {
    for condition in
        ["candidate.visible and candidate.distance > 5", "distance(self, candidate.position) > 5"]
    {
        let mut scene = pet(SIGHT, condition);
        scene.place(GUARD, Vec3::ZERO);
        scene.play(1);
        assert_eq!(listed(&scene), [2]);
        scene.place(1, point(6.0, 0.0));
        scene.place(2, point(4.0, 0.0));
        scene.play(1);
        assert_eq!(listed(&scene), [1], "{condition}");
    }
}

#[test]
fn a_barred_noise_startles_nobody_even_in_a_full_memory() {
    let mut scene = pet("capacity: 1, hearing: {}", "candidate != owner");
    for (source, gains) in [(1, 0), (2, 1), (1, 1)] {
        scene.noise(source, 1.0);
        scene.play(2);
        assert_eq!(scene.gains_and_losses(), [gains, 0]);
    }
}

#[test]
fn barred_targets_do_not_crowd_out_the_one_that_counts() {
    let mut scene = Scene::new(&profile("capacity: 1, sight: { radius: 20 }", "candidate == owner"));
    // So many agents have senses that each may ask about only a few targets at a time.
    (1000..3000).for_each(|entity| _ = scene.add_guard(entity, point(-100.0 * entity as f32, 0.0)));
    (1..=200).for_each(|entity| scene.add(entity, "thieves", point(entity as f32 / 20.0, 0.0)));
    scene.set("owner", EntityId(200));
    scene.play(1);
    assert_eq!(scene.target(), Some(200));
}

#[test]
fn a_reload_that_drops_or_adds_the_condition_takes_effect() {
    let mut scene = pet(SIGHT, "candidate != owner");
    scene.play(1);
    scene.world.reload(&library(&format!("{SIGHT}, {BIND}"))).unwrap();
    scene.play(1);
    assert_eq!(scene.target(), Some(1));
    scene.world.reload(&library(&profile(SIGHT, "candidate != owner"))).unwrap();
    scene.play(1);
    assert_eq!(scene.target(), Some(2));
}
