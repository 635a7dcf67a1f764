//! A source that is removed, moved or put on another team in the frame of its noise or its hit.

use ai_core::*;

use crate::scene::*;

const BARREL: u64 = 1;
const SPOT: Vec3 = Vec3::new(5.0, 0.0, 0.0);

/// The barrel has just made a noise and hurt the guard.
fn blast() -> Scene {
    let mut scene = Scene::new(
        "detect: hostile, memory: 2, sight: { radius: 10 }, hearing: {}, damage: {}, team: { radius: 99 }, bind: {
           heard: { from: hearing, detect: thieves, position: at, gained: gained },
           felt: { from: damage, target: target, damage: number },
           saw: { from: sight, target: other, lost: lost },
           all: { list: foes } }",
    );
    scene.add(BARREL, "thieves", SPOT);
    scene.play(2);
    scene.noise(BARREL, 1.0);
    scene.world.report_damage(BARREL, GUARD, 30.0).unwrap();
    scene
}

fn assert_noticed(scene: &Scene) {
    let expected = [SPOT.into(), EntityId(BARREL).into(), 30.0.into(), 1.into()];
    assert_eq!(["at", "target", "number", "gains"].map(|key| scene.value(key)), expected);
}

#[test]
fn a_removed_source_is_heard_and_felt_and_remembered_as_long_as_any() {
    let interludes: [fn(&mut World); 3] =
        [|_| {}, World::settle, |world| _ = world.restore(&world.save()).unwrap()];
    for interlude in interludes {
        let mut scene = blast();
        scene.world.remove_entity(BARREL).unwrap();
        interlude(&mut scene.world);
        scene.add(2, "cooks", SPOT);
        assert_eq!(scene.play(1), ["stop patrol", "start move_to"]);
        for _ in 0..7 {
            assert_noticed(&scene);
            assert_eq!((scene.value("other"), scene.value("losses")), (Value::Unset, 1.into()));
            interlude(&mut scene.world);
            assert_eq!(scene.play(1), NOTHING);
        }
        assert_eq!(scene.play(1), ["stop move_to", "start patrol"]);
        assert_eq!(scene.known(), NOBODY);
    }
}

#[test]
fn a_removed_source_is_unknown_to_the_host_while_it_is_remembered() {
    let mut scene = blast();
    scene.world.remove_entity(BARREL).unwrap();
    for _ in 0..2 {
        assert_eq!((scene.world.pose(BARREL), scene.world.team(BARREL)), (None, None));
        assert!(scene.world.remove_entity(BARREL).is_err());
        assert!(scene.world.make_noise(BARREL, SPOT, 1.0, 9.0).is_err());
        scene.play(1);
    }
}

#[test]
fn allies_are_told_of_a_removed_source() {
    let mut scene = blast();
    let ally = scene.add_guard(2, point(-50.0, 0.0));
    scene.world.remove_entity(BARREL).unwrap();
    scene.play(2);
    assert_eq!(scene.targets_of(ally).iter().map(|it| it.position).collect::<Vec<_>>(), [SPOT]);
}

#[test]
fn a_removed_source_whose_id_is_used_again_is_listed_once() {
    for frames_between in [0, 1] {
        let mut scene = blast();
        scene.world.remove_entity(BARREL).unwrap();
        scene.play(frames_between);
        scene.add(BARREL, "thieves", point(0.1, 0.0));
        scene.play(2);
        assert_noticed(&scene);
        assert_eq!(scene.known(), [BARREL]);
    }
}

#[test]
fn an_agent_that_blows_itself_up_is_heard_and_felt() {
    let mut scene = blast();
    let library = scene.world.library().clone();
    let bomber = scene.world.spawn(library.brain("guard").unwrap(), BARREL).unwrap();
    scene.world.set_senses(bomber, library.senses("tested").unwrap()).unwrap();
    scene.world.remove_entity(BARREL).unwrap();
    scene.world.despawn(bomber).unwrap();
    scene.play(1);
    assert_noticed(&scene);
}

#[test]
fn a_source_that_has_moved_is_heard_and_felt_where_it_was() {
    let mut scene = blast();
    scene.place(BARREL, point(-900.0, 0.0));
    scene.play(1);
    assert_noticed(&scene);
}

#[test]
fn a_source_that_changes_sides_is_noticed_and_then_forgotten() {
    let mut scene = blast();
    scene.add(BARREL, "cooks", SPOT);
    scene.ask();
    assert_noticed(&scene);
    scene.play(1);
    assert_eq!((scene.known(), scene.value("at")), (vec![], Value::Unset));
}

#[test]
fn a_friend_that_strikes_as_it_turns_hostile_is_felt() {
    let mut scene = Scene::new("damage: { detect: hostile }");
    scene.add(BARREL, "cooks", SPOT);
    scene.world.report_damage(BARREL, GUARD, 1.0).unwrap();
    scene.add(BARREL, "thieves", SPOT);
    scene.play(3);
    assert_eq!(scene.target(), Some(BARREL));
}

#[test]
fn damage_to_a_removed_victim_does_not_reach_whoever_comes_next() {
    let mut scene = blast();
    scene.add(2, "guards", Vec3::ZERO);
    scene.world.report_damage(BARREL, 2, 1.0).unwrap();
    scene.world.remove_entity(2).unwrap();
    scene.world.settle();
    let heir = scene.add_guard(3, point(500.0, 0.0));
    scene.play(1);
    assert_eq!(scene.targets_of(heir), []);
}

#[test]
fn barrels_that_blow_up_in_every_frame_leave_nothing_behind() {
    for memory in ["1", "1e9"] {
        let mut scene = Scene::new(&format!("memory: {memory}, hearing: {{}}"));
        let mut blow_up = |barrels: std::ops::Range<u64>| {
            for barrel in barrels {
                scene.add(barrel, "thieves", SPOT);
                scene.noise(barrel, 1.0);
                scene.world.remove_entity(barrel).unwrap();
                scene.play(1);
                assert!(scene.known().contains(&barrel));
            }
        };
        blow_up(1..200);
        assert!(allocation_counter::measure(|| blow_up(200..1200)).bytes_current < 2000);
    }
}
