use ai_core::*;

use crate::scene::*;

const EYES: &str = "sight: { radius: 10, detect: hostile }";

/// The guard is attacking thief 1.
fn standoff(profile: &str) -> Scene {
    let mut scene = Scene::new(profile);
    scene.add(1, "thieves", point(5.0, 0.0));
    assert_eq!(scene.play(3), ["start patrol", "stop patrol", "start attack 1"]);
    scene
}

#[test]
fn a_late_answer_does_not_revive_a_removed_target() {
    let mut scene = standoff(EYES);
    let query = scene.ask()[0];
    scene.world.remove_entity(1).unwrap();
    assert!(!scene.world.answer_sight(query.id, true));
    assert_eq!(scene.play(1), ["stop attack", "start patrol"]);

    // The newcomer takes the old one's place, and even its id.
    scene.add(1, "thieves", point(5.0, 0.0));
    scene.hidden.push(1);
    scene.ask();
    assert!(!scene.world.answer_sight(query.id, true));
    assert_eq!(scene.play(4), NOTHING);
    assert_eq!([scene.value("target"), scene.value("at")], [Value::Unset; 2]);
    assert_eq!(scene.gains_and_losses(), [1, 1]);
}

#[test]
fn a_removal_is_noticed_at_once_however_slow_the_sensing() {
    let mut scene = standoff(&format!("every: 60, {EYES}"));
    scene.world.remove_entity(1).unwrap();
    assert_eq!(scene.play(1), ["stop attack", "start patrol"]);
}

#[test]
fn a_hidden_target_is_remembered_where_it_was_last_seen_and_forgotten_on_time() {
    let mut scene = standoff(&format!("memory: 5, {EYES}"));
    scene.hidden.push(1);
    for frame in 4..24 {
        scene.place(1, point(5.0, frame as f32 * 0.1));
        scene.play(1);
        assert_eq!(scene.value("at"), point(5.0, 0.0).into());
        assert_eq!(scene.targets()[0].age, scene.world.time() - 1.0);
    }
    assert_eq!(scene.play(1), ["stop move_to", "start patrol"]);
    assert_eq!((scene.world.time(), scene.target()), (6.0, None));
}

#[test]
fn forgetting_does_not_wait_for_the_next_sensing() {
    let mut scene = standoff(&format!("every: 4, memory: 1, {EYES}"));
    scene.place(1, point(-5.0, 0.0));
    assert_eq!(scene.play(13), ["stop attack", "start move_to"]);
    assert_eq!(scene.play(3), NOTHING);
    assert_eq!(scene.play(1), ["stop move_to", "start patrol"]);
    assert_eq!(scene.world.time(), 5.0);
}

#[test]
fn a_target_in_view_never_ages_or_wakes_the_agent() {
    let mut scene = standoff(&format!("every: 2, memory: 1, {EYES}"));
    for _ in 0..40 {
        assert_eq!(scene.play(1), NOTHING);
        assert_eq!((scene.targets()[0].age, scene.world.stats().agents_woken), (0.0, 0));
    }
}

#[test]
fn a_wide_cone_is_measured_from_edge_to_edge_wherever_it_stands() {
    for (centre, turn) in [(Vec3::ZERO, 0.0), (Vec3::new(-812.0, 40.0, 377.0), 203.0)] {
        let towards =
            |degrees: f32| point((turn + degrees).to_radians().cos(), (turn + degrees).to_radians().sin());
        let mut scene = Scene::new("sight: { radius: 10, full_angle: 270 }");
        scene.world.set_pose(GUARD, centre, towards(0.0) * 7.0).unwrap();
        for (entity, degrees) in [(1, 130.0), (2, 140.0), (3, -130.0), (4, -140.0)] {
            scene.add(entity, "thieves", centre + towards(degrees) * 5.0);
        }
        scene.play(1);
        assert_eq!(scene.known(), [1, 3]);
    }
}

#[test]
fn the_edges_of_the_cone_and_of_the_radius_are_inside() {
    let mut scene = Scene::new("sight: { radius: 10, full_angle: 90 }");
    for (entity, x, z) in [(1, 3.0, 3.0), (2, 10.0, 0.0), (3, 0.0, 0.0), (4, 3.0, 3.01), (5, 10.01, 0.0)] {
        scene.add(entity, "thieves", point(x, z));
    }
    scene.play(1);
    assert_eq!(scene.known(), [1, 2, 3]);
}

#[test]
fn a_query_that_is_never_answered_expires_and_is_asked_again() {
    let mut scene = Scene::new("sight: { radius: 10, timeout: 1 }");
    scene.add(1, "thieves", point(5.0, 0.0));
    let asked: Vec<Vec<SightQuery>> = (0..9).map(|_| scene.ask()).collect();
    assert_eq!(asked.iter().map(Vec::len).collect::<Vec<_>>(), [1, 0, 0, 0, 1, 0, 0, 0, 1]);
    assert!(!scene.world.answer_sight(asked[4][0].id, true));
    scene.world.settle();
    assert_eq!(scene.target(), None);
    assert_eq!(
        scene.world.perception(scene.guard).unwrap().unwrap().obscured().collect::<Vec<_>>(),
        [EntityId(1)]
    );

    assert!(scene.world.answer_sight(asked[8][0].id, true));
    assert!(!scene.world.answer_sight(asked[8][0].id, false), "it has been answered");
    scene.world.settle();
    assert_eq!(scene.target(), Some(1));
}

#[test]
fn queries_that_are_never_taken_do_not_pile_up() {
    let mut scene = standoff(EYES);
    (0..100).for_each(|_| scene.world.step(DT).unwrap());
    assert_eq!(scene.ask().len(), 1);
}

#[test]
fn changes_are_noticed_though_nobody_moves() {
    let mut scene = Scene::new("sight: { radius: 10, detect: hostile, line_of_sight: false }");
    scene.add(1, "thieves", point(5.0, 0.0));
    scene.add(2, "thieves", point(105.0, 0.0));
    scene.world.set_visible(1, false);
    assert_eq!(scene.play(4), ["start patrol"]);

    let newcomer = scene.add_guard(3, point(100.0, 0.0));
    scene.world.set_visible(1, true);
    assert_eq!(scene.play(1), ["stop patrol", "start attack 1"]);
    assert_eq!(scene.value_of(newcomer, "target"), EntityId(2).into());

    scene.add(1, "cooks", point(5.0, 0.0));
    assert_eq!(scene.play(1), ["stop attack", "start patrol"]);
    assert_eq!(scene.known(), NOBODY);
}

#[test]
fn an_agent_that_changes_sides_forgets_its_old_enemies() {
    let mut scene = standoff(&format!("every: 60, {EYES}"));
    scene.add(GUARD, "thieves", Vec3::ZERO);
    assert_eq!(scene.play(1), ["stop attack", "start patrol"]);
}

#[test]
fn a_paused_agent_neither_senses_nor_forgets() {
    let mut scene = standoff(&format!("memory: 1, hearing: {{}}, {EYES}"));
    scene.place(1, point(-5.0, 0.0));
    scene.play(2);
    scene.world.set_paused(scene.guard, true).unwrap();
    scene.add(2, "thieves", point(-3.0, 0.0));
    scene.noise(2, 1.0);
    scene.play(20);
    assert_eq!((scene.known(), scene.targets()[0].age), (vec![1], DT));

    scene.world.set_paused(scene.guard, false).unwrap();
    assert_eq!(scene.play(2), NOTHING);
    assert_eq!(scene.play(1), ["stop move_to", "start patrol"]);
}

#[test]
fn an_agent_that_takes_a_despawned_ones_place_inherits_nothing() {
    let mut scene = standoff(EYES);
    let query = scene.ask()[0];
    scene.world.despawn(scene.guard).unwrap();
    let heir = scene.add_guard(2, Vec3::ZERO);
    assert_eq!(heir.index(), scene.guard.index());
    scene.ask();
    assert!(!scene.world.answer_sight(query.id, true));
    assert_eq!(scene.targets_of(heir), []);
}

#[cfg(feature = "debug")]
#[test]
fn an_agent_held_at_a_breakpoint_keeps_what_it_saw() {
    let mut scene = Scene::new(&format!("memory: 0, {EYES}"));
    let brain = scene.world.library().brain("guard").unwrap();
    let trap = internal::TrapSpec {
        condition: Some("seen".into()),
        ..internal::TrapSpec::new(brain, NodeId::from_index(0))
    };
    let trap = scene.world.set_trap(trap).unwrap();
    scene.add(1, "thieves", point(5.0, 0.0));
    scene.play(2);
    assert_eq!(scene.world.held_agents().count(), 1);
    scene.place(1, point(-5.0, 0.0));
    scene.play(8);
    assert!(scene.sees());

    scene.world.clear_trap(trap);
    scene.world.resume(scene.guard).unwrap();
    scene.play(1);
    assert_eq!(scene.known(), NOBODY);
}
