//! Thousands in one spot: memory and work stay bounded, everyone has a turn, and nobody elsewhere waits.

use std::collections::BTreeSet;
use std::ops::Range;

use ai_core::*;
use allocation_counter::measure;

use crate::scene::*;

/// Where no guard senses another.
fn post(entity: u64) -> Vec3 {
    point((entity % 100) as f32 * 100.0, (entity / 100) as f32 * 100.0)
}

/// A seeded spot within a few metres of the origin.
fn scrum(entity: u64) -> Vec3 {
    let luck = entity.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32;
    point((luck % 600) as f32 / 100.0, (luck / 600 % 600) as f32 / 100.0)
}

fn add_guards(scene: &mut Scene, entities: Range<u64>, spot: impl Fn(u64) -> Vec3) -> Vec<AgentId> {
    entities.map(|entity| scene.add_guard(entity, spot(entity))).collect()
}

/// The most bytes that guards need for being in one spot, and how many of those they still hold once apart.
fn cost_of_meeting(guards: u64, profile: &str, meet: impl Fn(&mut Scene)) -> (u64, i64) {
    let mut scene = Scene::new(profile);
    add_guards(&mut scene, 1..guards, post);
    scene.play(2);
    let heap = measure(|| {
        (0..guards).for_each(|guard| scene.place(guard, Vec3::ZERO));
        meet(&mut scene);
        (0..guards).for_each(|guard| scene.place(guard, post(guard)));
        scene.play(40);
    });
    (heap.bytes_max, heap.bytes_current)
}

#[test]
fn ten_thousand_in_a_pool_need_little_memory() {
    let heap = measure(|| {
        let mut scene = Scene::new("every: 0.2, sight: { radius: 15 }");
        add_guards(&mut scene, 1..10_000, |_| Vec3::ZERO);
        scene.play(1);
    });
    assert!(heap.bytes_max < 50_000_000, "{heap:?}");
}

#[test]
fn each_sense_needs_memory_in_step_with_the_crowd_and_gives_it_back() {
    const GUARDS: u64 = 700;
    let senses = [
        "sight: { radius: 15 }",
        "proximity: { near: { radius: 5 } }",
        "hearing: {}",
        "damage: {}, team: { radius: 5 }",
    ];
    for sense in senses {
        let (peak, left) = cost_of_meeting(GUARDS, &format!("every: 0.2, memory: 1, {sense}"), |scene| {
            for guard in 0..GUARDS {
                scene.noise(guard, 1.0);
                scene.world.report_damage(guard, (guard + 1) % GUARDS, 1.0).unwrap();
            }
            scene.play(1);
        });
        assert!(peak < 6000 * GUARDS && left < 1500 * GUARDS as i64, "{sense}: {peak} and {left} bytes");
    }
}

#[test]
fn a_host_that_never_takes_or_never_answers_sight_queries_does_not_grow() {
    for (dt, takes) in [(DT, false), (DT, true), (0.0, false), (0.0, true)] {
        let mut scene = Scene::new("sight: { radius: 15 }");
        add_guards(&mut scene, 1..40, scrum);
        let mut queries = Queries::new();
        let mut play = |frames: Range<u64>| {
            for frame in frames {
                (0..40).for_each(|guard| scene.place(guard, scrum(guard + frame % 20 * 40)));
                scene.world.step(dt).unwrap();
                if takes {
                    scene.world.take_queries(&mut queries);
                }
            }
        };
        play(0..60);
        assert_eq!(measure(|| play(60..160)).bytes_current, 0, "{dt} {takes}");
    }
}

#[test]
fn a_lone_guard_is_not_kept_waiting_by_a_distant_crowd() {
    let mut scene = Scene::new("every: 0.25, sight: { radius: 15 }");
    add_guards(&mut scene, 1..2000, scrum);
    let lone = scene.add_guard(2000, point(500.0, 0.0));
    scene.play(1);
    (3000..3010).for_each(|player| scene.add(player, "thieves", point(503.0, 0.0)));
    scene.play(1);
    assert_eq!(scene.targets_of(lone).iter().filter(|target| target.is_visible).count(), 10);
}

#[test]
fn every_agent_has_a_share_of_a_small_budget_however_they_are_spread() {
    for spot in [scrum, post, |entity| post(entity % 7) + scrum(entity)] {
        let mut settings = WorldSettings::default();
        settings.budget.sight_queries = 5;
        let mut scene = Scene::with("sight: { radius: 15, full_angle: 360 }", "guard", settings);
        add_guards(&mut scene, 1..70, spot);
        (0..70).for_each(|guard| scene.add(100 + guard, "thieves", spot(guard)));
        for _ in 0..3 {
            let mut viewers = BTreeSet::new();
            for _ in 0..14 {
                for query in scene.ask() {
                    scene.world.answer_sight(query.id, true);
                    viewers.insert(query.viewer);
                }
            }
            assert_eq!(viewers.len(), 70);
        }
    }
}

#[test]
fn searches_of_a_crowd_take_turns_and_one_who_leaves_it_does_not_wait() {
    let bind = "bind: { it: { detect: thieves, target: target } }";
    let mut scene = Scene::new(&format!("proximity: {{ near: {{ radius: 9 }} }}, {bind}"));
    let guards = add_guards(&mut scene, 1..1600, |_| Vec3::ZERO);
    scene.add(9000, "thieves", point(8.0, 0.0));
    let alerted = |scene: &Scene| {
        guards.iter().filter(|&&guard| scene.value_of(guard, "target") != Value::Unset).count()
    };
    scene.play(1);
    assert!((600..700).contains(&alerted(&scene)), "a step reads about a million members of crowds");

    scene.place(1599, point(16.0, 0.0));
    scene.play(1);
    assert_eq!(scene.value_of(guards[1598], "target"), EntityId(9000).into());
    scene.play(1);
    assert_eq!(alerted(&scene), 1599);

    scene.place(9000, point(90.0, 0.0));
    scene.ask();
    assert_eq!(alerted(&scene), 0, "a target is lost on time, whoever's turn it is");
}

#[test]
fn a_crowd_of_allies_all_learn_what_one_of_them_knows() {
    let mut scene = Scene::new("damage: {}, team: { radius: 9 }");
    let guards = add_guards(&mut scene, 1..700, |_| Vec3::ZERO);
    scene.add(9000, "thieves", point(80.0, 0.0));
    scene.world.report_damage(9000, 699, 1.0).unwrap();
    scene.play(2);
    assert!(guards.iter().all(|&guard| scene.value_of(guard, "target") == EntityId(9000).into()));
}

#[test]
fn a_shot_and_a_strangers_whisper_are_heard_in_a_din() {
    let bind =
        "bind: { loud: { best: candidate.strength, target: target }, odd: { detect: cooks, target: other } }";
    let mut scene = Scene::new(&format!("hearing: {{}}, {bind}"));
    let guards = add_guards(&mut scene, 1..1200, scrum);
    scene.add(8000, "guards", Vec3::ONE);
    scene.add(9000, "cooks", Vec3::ONE);
    (0..1200).for_each(|guard| scene.noise(guard, 1.0));
    scene.noise(8000, 9.0);
    scene.noise(9000, 0.01);
    scene.play(1);
    for guard in guards {
        let heard = ["target", "other"].map(|key| scene.value_of(guard, key));
        assert_eq!(heard, [EntityId(8000).into(), EntityId(9000).into()]);
    }
}

#[test]
fn a_crowd_that_is_saved_and_restored_goes_on_alike() {
    let crowd = || {
        let mut scene = Scene::new("every: 0.5, sight: { radius: 15, full_angle: 360 }");
        add_guards(&mut scene, 1..1100, scrum);
        scene
    };
    let (mut unbroken, mut restored) = (crowd(), crowd());
    for _ in 0..2 {
        let asked = [&mut unbroken, &mut restored].map(|scene| {
            let asked = scene.ask();
            asked.iter().for_each(|query| _ = scene.world.answer_sight(query.id, query.target.0 % 2 == 0));
            asked
        });
        assert_eq!(asked[0], asked[1]);
        restored.world.restore(&restored.world.save()).unwrap();
        assert_eq!(unbroken.world.state_hash(), restored.world.state_hash());
    }
}
