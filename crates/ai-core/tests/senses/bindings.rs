use ai_core::*;

use crate::scene::*;

#[test]
fn the_target_does_not_alternate_and_one_on_the_edge_is_gained_once() {
    let mut scene = Scene::new("sight: { radius: 10 }");
    (1..=3).for_each(|entity| scene.add(entity, "thieves", point(50.0, 0.0)));
    for frame in 0..40 {
        let wobble = if frame % 2 == 0 { 0.01 } else { -0.01 };
        scene.place(1, point(5.0 - wobble, 1.0));
        scene.place(2, point(5.0 + wobble, -1.0));
        scene.place(3, point(if frame < 5 { 50.0 } else { 10.0 + wobble }, 0.0));
        scene.play(1);
        assert_eq!(scene.target(), Some(1));
        assert_eq!(
            scene.targets().iter().filter(|target| target.is_visible).count(),
            if frame < 5 { 2 } else { 3 }
        );
    }
    assert_eq!(scene.gains_and_losses(), [2, 0], "the first two came together");

    scene.place(2, point(4.0, 0.0));
    assert_eq!(scene.play(1), ["update attack 2"]);
}

#[test]
fn a_visible_target_is_preferred_to_a_nearer_memory() {
    let mut scene = Scene::new("sight: { radius: 10 }");
    scene.add(1, "thieves", point(2.0, 0.0));
    scene.add(2, "thieves", point(9.0, 0.0));
    scene.play(1);
    scene.hidden.push(1);
    scene.play(1);
    assert_eq!((scene.target(), scene.value("count")), (Some(2), 2.into()));
}

#[test]
fn best_reads_the_agents_keys_and_an_unset_score_rules_a_target_out() {
    let bind = r#"bind: { it: { best: "-distance(candidate.position, at)", margin: 2, target: target } }"#;
    let mut scene = Scene::new(&format!("sight: {{ radius: 10 }}, {bind}"));
    scene.add(1, "thieves", point(2.0, 0.0));
    scene.add(2, "thieves", point(8.0, 0.0));
    let post = scene.world.library().key::<Vec3>("at").unwrap();
    for (x, target) in
        [(None, None), (Some(9.0), Some(2)), (Some(4.5), Some(2)), (Some(3.5), Some(1)), (None, None)]
    {
        scene.world.set_value(scene.guard, post, x.map(|x| point(x, 0.0)).into()).unwrap();
        scene.play(1);
        assert_eq!(scene.target(), target, "{x:?}");
    }
}

#[test]
fn bindings_choose_by_their_own_senses_and_filters() {
    let mut scene = Scene::new(
        "proximity: { wide: { radius: 10, every: 2 }, close: { radius: 2 } }, bind: {
           a: { from: wide, detect: hostile, target: target, distance: number },
           b: { from: close, target: other, sensed: seen } }",
    );
    scene.add(1, "cooks", point(1.0, 0.0));
    scene.add(2, "thieves", point(-6.0, 0.0));
    let keys = |scene: &Scene| ["target", "number", "other", "seen"].map(|key| scene.value(key));
    scene.play(1);
    assert_eq!(keys(&scene), [EntityId(2).into(), 6.0.into(), EntityId(1).into(), true.into()]);

    scene.place(1, point(3.0, 0.0));
    scene.place(2, point(-60.0, 0.0));
    scene.play(6);
    assert_eq!(keys(&scene), [EntityId(2).into(), 6.0.into(), Value::Unset, false.into()]);
    let shapes = scene.world.perception(scene.guard).unwrap().unwrap().shapes();
    let shapes: Vec<_> = shapes.map(|shape| (shape.name, shape.radius, shape.holds_target)).collect();
    assert_eq!(shapes, [("wide", Some(10.0), true), ("close", Some(2.0), false)]);

    scene.play(1);
    assert_eq!(keys(&scene)[..2], [Value::Unset; 2]);
}

#[test]
fn a_still_target_in_a_sphere_causes_no_new_plan_and_its_loss_is_reported() {
    let mut scene = Scene::with("proximity: { chase: { radius: 10 } }", "cactus", WorldSettings::default());
    scene.place(GUARD, point(4.0, 0.0));
    scene.add(1, "thieves", Vec3::ZERO);
    assert_eq!(scene.play(1), ["start move_to"]);
    assert_eq!(scene.value("at"), Vec3::ZERO.into());
    for _ in 0..20 {
        assert_eq!(scene.play(1), NOTHING);
        assert_eq!(scene.world.stats().searches_ended, 0);
    }
    scene.place(1, point(30.0, 0.0));
    assert_eq!(scene.play(1), ["stop move_to", "start patrol"]);
}

#[test]
fn for_each_chooses_among_perceived_targets() {
    let profile = "sight: { radius: 20, line_of_sight: false }, bind: { all: { list: foes } }";
    let mut scene = Scene::with(profile, "archer", WorldSettings::default());
    scene.add(1, "thieves", point(5.0, 0.0));
    scene.add(2, "thieves", point(15.0, 0.0));
    assert_eq!(scene.play(1), ["start attack 2"]);

    scene.world.set_visible(2, false);
    assert_eq!(scene.play(1), ["stop attack", "start attack 1"]);
    let foes = scene.world.list(scene.guard, scene.world.library().key_id("foes").unwrap()).unwrap();
    let expected = [(1, 5.0, 1.0), (2, 15.0, 0.0)];
    assert_eq!(
        foes,
        expected.map(|(id, x, visible)| Candidate::new(id, point(x, 0.0)).with_fields([x, visible]))
    );
}

#[test]
fn changing_or_removing_senses_empties_their_keys_and_repeating_them_does_not() {
    for next in [Some("deaf"), None] {
        let mut scene = Scene::new("sight: { radius: 10 }");
        let library = scene.world.library().clone();
        scene.add(1, "thieves", point(5.0, 0.0));
        scene.play(2);
        scene.world.set_senses(scene.guard, library.senses("tested").unwrap()).unwrap();
        assert_eq!(scene.target(), Some(1));

        scene.world.set_senses(scene.guard, next.map(|name| library.senses(name).unwrap())).unwrap();
        assert_eq!(scene.play(1), ["stop attack", "start patrol"]);
        assert_eq!([scene.value("target"), scene.value("count")], [Value::Unset, 0.into()]);
        assert_eq!(scene.world.perception(scene.guard).unwrap().map(PerceptionView::profile), next);
    }
}
