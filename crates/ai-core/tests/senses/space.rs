//! Units, axes and origins.

use ai_core::*;

use crate::scene::*;

/// Guards and thieves mill about, with every sense at work. `to_host` takes a point in Y-up metres.
fn brawl(up_axis: Axis, units_per_metre: f32, to_host: impl Fn(Vec3) -> Vec3) -> Vec<String> {
    let profile = "every: 0.5, detect: hostile, memory: 2, capacity: 3, far: { beyond: 15, every: 1 },
        sight: { radius: 9, full_angle: 100 }, hearing: { radius: 12, threshold: 0.3 }, damage: {},
        team: { radius: 7 }, proximity: { near: { radius: 2.5 } }";
    let mut settings = WorldSettings::default();
    (settings.up_axis, settings.units_per_metre) = (up_axis, units_per_metre);
    let mut scene = Scene::with(profile, "guard", settings);
    let mut guards = vec![scene.guard];
    guards.extend((1..12).map(|guard| scene.add_guard(guard, Vec3::ZERO)));
    (12..30).for_each(|thief| scene.add(thief, "thieves", Vec3::ZERO));
    scene.world.set_focus(&[to_host(point(5.0, 3.0))]).unwrap();

    let mut story = Vec::new();
    for frame in 0..120 {
        for entity in 0..30 {
            let (own, time) = (entity as f32, frame as f32 * 0.03);
            let position =
                Vec3::new((own * 1.7 + time).sin() * 20.0, own % 3.0, (own * 0.9 - time).cos() * 15.0);
            let facing = point((own + time * 3.0).cos(), (own + time * 3.0).sin());
            scene.world.set_pose(entity, to_host(position), to_host(facing)).unwrap();
        }
        scene.hidden = vec![12 + frame / 7];
        scene.noise(12 + frame % 18, 1.0);
        scene.world.report_damage(12 + frame % 5, frame % 30, 1.0).unwrap();
        story.extend(scene.play(1));
        for &guard in &guards {
            let known: Vec<_> =
                scene.targets_of(guard).iter().map(|it| (it.entity, it.sense, it.age)).collect();
            let keys = ["target", "seen", "gains", "losses"].map(|key| scene.value_of(guard, key));
            story.push(format!("{frame} {guard} {keys:?} {known:?}"));
        }
    }
    story
}

#[test]
fn y_up_metres_and_z_up_centimetres_give_the_same_decisions() {
    let metres = brawl(Axis::Y, 1.0, |point| point);
    let centimetres = brawl(Axis::Z, 100.0, |point| Vec3::new(point.z, point.x, point.y) * 100.0);
    assert_eq!(metres.iter().zip(&centimetres).find(|(metres, centimetres)| metres != centimetres), None);
    assert_eq!(metres.len(), centimetres.len());
    for word in ["Sight", "Hearing", "Damage", "Team", "Proximity", "start attack", "start move_to"] {
        assert!(metres.iter().any(|line| line.contains(word)), "the scene has no {word}");
    }
}

#[test]
fn an_origin_shift_during_a_chase_moves_positions_and_nothing_else() {
    let offset = point(-5000.0, 0.0);
    let mut scene = Scene::new("sight: { radius: 10 }");
    let wind = scene.world.library().key::<Vec3>("wind").unwrap();
    scene.world.set(scene.guard, wind, Vec3::Z).unwrap();
    scene.add(1, "thieves", point(5.0, 1.0));
    scene.play(2);
    scene.hidden.push(1);
    assert_eq!(scene.play(2), ["stop attack", "start move_to"]);

    scene.world.shift_origin(offset).unwrap();
    assert_eq!(scene.play(2), ["update move_to"]);
    assert_eq!([scene.value("at"), scene.value("wind")], [(point(5.0, 1.0) + offset).into(), Vec3::Z.into()]);
    assert_eq!(scene.world.pose(GUARD), Some((offset, Vec3::X)));
    assert_eq!(scene.gains_and_losses(), [1, 1]);
}

#[test]
fn an_origin_shift_loses_no_target_and_makes_no_new_plan() {
    let offset = point(0.0, 5000.0);
    let mut scene = Scene::with("sight: { radius: 10 }", "cactus", WorldSettings::default());
    scene.add(1, "thieves", point(5.0, 1.0));
    scene.play(3);
    let query = scene.ask()[0];
    scene.world.shift_origin(offset).unwrap();
    assert!(scene.world.answer_sight(query.id, true));
    assert_eq!(scene.play(1), NOTHING);
    assert_eq!((scene.sees(), scene.world.stats().searches_ended), (true, 0));
    assert_eq!(scene.value("at"), (point(5.0, 1.0) + offset).into());
}

#[test]
fn self_follows_the_pose_whichever_of_pose_and_agent_comes_first() {
    let library = Library::from_yaml("wily: 1\ntrees: { idle: { until: self is not set } }").unwrap();
    let own = library.key::<Vec3>("self").unwrap();
    let mut world = World::new(library.clone(), WorldSettings::default()).unwrap();
    world.set_pose(1, Vec3::ONE, Vec3::X).unwrap();
    let agent = world.spawn(library.brain("idle").unwrap(), 1).unwrap();
    assert_eq!(world.get(agent, own).unwrap(), Some(Vec3::ONE));
    world.remove_entity(1).unwrap();
    assert_eq!(world.get(agent, own).unwrap(), None);
    world.set_poses([(1, [2.0; 3], [0.0, 3.0, 0.0])]).unwrap();
    assert_eq!(
        (world.get(agent, own).unwrap(), world.pose(1)),
        (Some(Vec3::splat(2.0)), Some((Vec3::splat(2.0), Vec3::Y)))
    );
}
