use ai_core::*;

use crate::scene::*;

type Call = fn(&mut World, AgentId) -> Result<(), WorldError>;

const REFUSED: &[(Call, &str)] = &[
    (|world, _| world.set_pose(1, Vec3::NAN, Vec3::X), "position of entity 1 must be finite"),
    (|world, _| world.set_pose(9, Vec3::INFINITY, Vec3::X), "position of entity 9"),
    (|world, _| world.set_pose(1, Vec3::ONE, Vec3::ZERO), "facing of entity 1"),
    (|world, _| world.set_pose(1, Vec3::ONE, [1.0, f32::NAN, 0.0]), "facing of entity 1"),
    (|world, _| world.set_pose(1, Vec3::ONE, Vec3::INFINITY), "facing of entity 1"),
    (|world, _| world.set_poses([(1, Vec3::ONE, Vec3::X), (9, Vec3::ONE, Vec3::ZERO)]), "facing of entity 9"),
    (|world, _| world.set_team(1, TeamId::from_index(7)), "no team with id 7"),
    (|world, guard| world.set_senses(guard, SensesId::from_index(7)), "no sense profile with id 7"),
    (|world, _| world.remove_entity(9), "entity 9 has no pose"),
    (|world, _| world.make_noise(9, Vec3::ZERO, 1.0, 5.0), "entity 9 has no pose"),
    (|world, _| world.make_noise(1, Vec3::NAN, 1.0, 5.0), "a noise's position"),
    (|world, _| world.make_noise(1, Vec3::ZERO, -1.0, 5.0), "a noise's loudness"),
    (|world, _| world.make_noise(1, Vec3::ZERO, 1.0, -5.0), "a noise's range"),
    (|world, _| world.make_noise(1, Vec3::ZERO, 1.0, f32::NAN), "a noise's range"),
    (|world, _| world.report_damage(9, GUARD, 1.0), "entity 9 has no pose"),
    (|world, _| world.report_damage(1, GUARD, f32::INFINITY), "an amount of damage"),
    (|world, _| world.set_focus(&[Vec3::ONE, Vec3::NAN]), "a focus point"),
    (|world, _| world.set_focus(&[Vec3::ONE; 1025]), "at most 1024 focus points"),
    (|world, _| world.shift_origin(Vec3::NAN), "an origin shift"),
];

#[test]
fn a_refused_call_names_its_cause_and_changes_nothing() {
    let mut scene = Scene::new(
        "sight: { radius: 10 }, hearing: {}, damage: {}, bind: { it: { position: at, gained: gained } }",
    );
    scene.add(1, "thieves", point(5.0, 0.0));
    scene.play(3);
    for (call, cause) in REFUSED {
        let error = call(&mut scene.world, scene.guard).expect_err(cause).to_string();
        assert!(error.contains(cause), "{error}");
        assert_eq!(scene.play(1), NOTHING);
        assert_eq!((scene.world.pose(1), scene.world.pose(9)), (Some((point(5.0, 0.0), Vec3::X)), None));
        assert_eq!((scene.known(), scene.gains_and_losses()), (vec![1], [1, 0]));
    }
}

#[test]
fn a_host_that_never_steps_is_told_when_its_noises_and_hits_are_too_many() {
    let mut scene = Scene::new("damage: {}");
    scene.add(1, "thieves", Vec3::ONE);
    (0..1 << 20).for_each(|_| scene.world.report_damage(1, 1, 1.0).unwrap());
    for refused in [scene.world.report_damage(1, GUARD, 1.0), scene.world.make_noise(1, Vec3::ONE, 1.0, 1.0)]
    {
        assert!(refused.unwrap_err().to_string().contains("noises and hits between two steps"));
    }
    assert!(allocation_counter::measure(|| _ = scene.play(40)).bytes_current < -30_000_000);
    scene.world.report_damage(1, GUARD, 1.0).unwrap();
}

#[test]
fn damage_to_a_stranger_and_an_invented_answer_do_nothing() {
    let mut scene = Scene::new("damage: {}");
    scene.add(1, "thieves", Vec3::ONE);
    scene.world.report_damage(1, 77, 5.0).unwrap();
    assert!(!scene.world.answer_sight(SightId::from_bits(4 << 56 | 12).unwrap(), true));
    assert_eq!(SightId::from_bits(scene.guard.to_bits()), None);
    scene.play(1);
    assert_eq!(scene.known(), NOBODY);
}

#[test]
fn extreme_numbers_never_reach_a_key_as_infinity() {
    let bind = "bind: { it: { position: at, distance: number, count: count } }";
    let mut scene = Scene::new(&format!("sight: {{ radius: 1e9 }}, hearing: {{}}, damage: {{}}, {bind}"));
    for length in [1e-40, 1e-25, 1e30, f32::MAX] {
        scene.world.set_pose(GUARD, Vec3::MIN, Vec3::Z * length).unwrap();
        assert_eq!(scene.world.pose(GUARD), Some((Vec3::MIN, Vec3::Z)));
    }
    scene.add(1, "thieves", Vec3::MAX);
    for offset in [Vec3::ZERO, Vec3::MAX, Vec3::MAX, Vec3::MIN] {
        scene.world.make_noise(1, Vec3::MIN, f32::MAX, f32::MAX).unwrap();
        (0..2).for_each(|_| scene.world.report_damage(1, GUARD, f32::MAX).unwrap());
        scene.world.shift_origin(offset).unwrap();
        scene.play(1);
        assert!(scene.value("at").as_vec3().unwrap().is_finite());
        assert!(
            scene.value("number").as_float().unwrap().is_finite() && scene.targets()[0].strength.is_finite()
        );
    }
}

#[cfg(feature = "debug")]
#[test]
fn the_journal_replays_every_call_and_leaves_out_those_that_change_nothing() {
    let profile = "sight: { radius: 10 }, hearing: {}, damage: {}, far: { beyond: 5, every: 1 }";
    let (mut scene, mut copy) = (Scene::new(profile), Scene::new(profile));
    scene.world.set_journaling(true);
    scene.add(GUARD, "guards", Vec3::ZERO);
    scene.world.set_visible(GUARD, true);
    scene.world.set_focus(&[]).unwrap();
    let mut journal = internal::Journal::new();
    scene.world.take_journal(&mut journal);
    assert_eq!(journal.inputs(), []);

    let ally = scene.add_guard(9, point(0.0, 1.0));
    (1..=5).for_each(|thief| scene.add(thief, "thieves", point(if thief < 4 { 5.0 } else { -5.0 }, 0.0)));
    scene.world.set_visible(1, false);
    scene.world.set_focus(&[point(90.0, 0.0)]).unwrap();
    scene.noise(4, 1.0);
    scene.world.report_damage(5, GUARD, 2.0).unwrap();
    scene.play(1);
    scene.world.remove_entity(2).unwrap();
    scene.place(3, point(6.0, 0.0));
    scene.play(1);
    scene.world.take_journal(&mut journal);
    journal.inputs().iter().for_each(|input| copy.world.apply(input).unwrap());
    assert_eq!(scene.known(), [3, 4, 5]);
    assert_eq!([copy.targets(), copy.targets_of(ally)], [scene.targets(), scene.targets_of(ally)]);
}
