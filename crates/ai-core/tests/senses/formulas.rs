//! Radii, angles and thresholds that are expressions.

use ai_core::*;

use crate::scene::*;

/// The first sense's radius, lose radius and angle.
fn shape(scene: &Scene) -> [Option<f32>; 3] {
    let shape = scene.world.perception(scene.guard).unwrap().unwrap().shapes().next().unwrap();
    [shape.radius, shape.lose_radius, shape.full_angle]
}

#[test]
fn darkness_loses_a_target_and_keeps_the_memory_of_it() {
    let mut scene = Scene::new("sight: { radius: range * light }");
    scene.add(1, "thieves", point(8.0, 0.0));
    scene.play(1);
    assert!(scene.sees());

    scene.set("light", 0.5);
    scene.place(1, point(9.0, 0.0));
    scene.play(2);
    assert_eq!((scene.sees(), scene.value("at")), (false, point(8.0, 0.0).into()));

    scene.set("light", 1.0);
    scene.play(2);
    assert_eq!((scene.sees(), scene.gains_and_losses()), (true, [2, 1]));
}

#[test]
fn each_agent_has_its_own_radius() {
    let mut scene = Scene::new("proximity: { near: { radius: range, detect: hostile } }");
    let other = scene.add_guard(2, Vec3::ZERO);
    scene.add(1, "thieves", point(8.0, 0.0));
    scene.set("range", 5.0);
    scene.play(1);
    assert_eq!((scene.targets().len(), scene.targets_of(other).len()), (0, 1));
}

#[test]
fn the_view_has_the_present_numbers_held_to_their_ranges() {
    let unset = Value::Unset;
    for (fields, range, expected) in [
        ("radius: range", 20.0.into(), [20.0, 22.0, 120.0]),
        ("radius: range", (-3.0).into(), [0.0, 0.0, 120.0]),
        ("radius: range, lose_radius: 15", unset, [0.0, 0.0, 120.0]),
        ("radius: range, lose_radius: 15", 5.0.into(), [5.0, 15.0, 120.0]),
        ("radius: range, lose_radius: 15", 20.0.into(), [20.0, 20.0, 120.0]),
        ("radius: 10, lose_radius: range", 5.0.into(), [10.0, 10.0, 120.0]),
        ("radius: 10, lose_radius: range, full_angle: range", unset, [10.0, 11.0, 120.0]),
        ("radius: 10, full_angle: range", 500.0.into(), [10.0, 11.0, 360.0]),
        ("radius: 10, full_angle: range", (-5.0).into(), [10.0, 11.0, 0.0]),
    ] {
        let mut scene = Scene::new(&format!("sight: {{ {fields} }}"));
        scene.set("range", range);
        assert_eq!(shape(&scene), expected.map(Some), "{fields} with {range:?}");
    }
}

#[test]
fn a_vast_radius_senses_everything() {
    let mut scene = Scene::new("sight: { radius: range }");
    scene.add(1, "thieves", point(1e8, 0.0));
    scene.set("range", f32::MAX);
    scene.play(1);
    assert!(scene.sees());
}

#[test]
fn no_radius_or_no_angle_senses_nothing_even_at_no_distance() {
    for sense in [
        "sight: { radius: range, lose_radius: 15 }",
        "sight: { radius: 10, full_angle: range }",
        "proximity: { near: { radius: range } }",
        "hearing: { radius: range }",
    ] {
        let mut scene = Scene::new(&format!("memory: 0.25, {sense}"));
        scene.add(1, "thieves", Vec3::ZERO);
        for (range, known) in [(10.0, &[1][..]), (0.0, &[]), (10.0, &[1]), (-1.0, &[])] {
            scene.set("range", range);
            scene.play(2);
            scene.noise(1, 1.0);
            scene.play(1);
            assert_eq!(scene.known(), known, "{sense} with {range}");
        }
    }
}

#[test]
fn a_wider_angle_takes_in_a_target_at_the_side() {
    let mut scene = Scene::new("sight: { radius: 10, full_angle: range }");
    scene.add(1, "thieves", point(0.0, 5.0));
    for (angle, sees) in [(170.0, false), (190.0, true), (170.0, false)] {
        scene.set("range", angle);
        scene.play(1);
        assert_eq!(scene.sees(), sees);
    }
}

#[test]
fn a_noise_meets_the_threshold_of_the_step_that_delivers_it() {
    for (threshold, known) in [(0.6.into(), &[][..]), (0.4.into(), &[1]), (Value::Unset, &[1])] {
        let mut scene = Scene::new("every: 10, hearing: { threshold: range }");
        scene.add(1, "thieves", point(10.0, 0.0));
        scene.play(1);
        scene.noise(1, 1.0);
        scene.set("range", threshold);
        scene.play(1);
        assert_eq!(scene.known(), known);
    }
}

#[test]
fn allies_are_heard_within_the_present_radius() {
    let mut scene = Scene::new("detect: hostile, sight: { radius: 5 }, team: { radius: range }");
    scene.add_guard(2, point(20.0, 0.0));
    scene.add(1, "thieves", point(22.0, 0.0));
    scene.play(2);
    assert_eq!(scene.known(), NOBODY);
    scene.set("range", 25.0);
    scene.play(1);
    assert_eq!(scene.known(), [1]);
}

#[test]
fn a_radius_may_depend_on_where_the_agent_stands() {
    let mut scene = Scene::new("sight: { radius: 'distance(self, wind)' }");
    scene.set("wind", point(3.0, 0.0));
    scene.place(GUARD, point(-4.0, 0.0));
    assert_eq!(shape(&scene)[0], Some(7.0));
}

#[test]
fn each_expression_and_setting_is_part_of_what_a_library_means() {
    let profiles = [
        "hearing: {}",
        "hearing: { radius: range }",
        "hearing: { radius: light }",
        "hearing: { threshold: range }",
        "hearing: { through_walls: 0.2 }",
        "hearing: { through_walls: 0.3 }",
        "hearing: { through_walls: 0.3, timeout: 1 }",
        "hearing: {}, bind: { it: { target: target } }",
        "hearing: {}, bind: { it: { target: target, if: truce } }",
        "hearing: {}, bind: { it: { target: target, if: not truce } }",
    ];
    let libraries = profiles.map(library);
    for (one, first) in profiles.iter().zip(&libraries) {
        for (other, second) in profiles.iter().zip(&libraries) {
            assert_eq!(first.means_the_same_as(second), one == other, "{one} and {other}");
        }
    }
    assert!(libraries[0].means_the_same_as(&library("hearing: { through_walls: 1 }")));
    assert!(libraries[1].means_the_same_as(&library("hearing: { radius: ( range ) }")));
}
