//! Logs of a squad, whose keyframes hold claims, open questions, points, names, a state machine and a level.

use std::fs::{self, File};

use ai_core::{BEHAVIOUR_VERSION, Commands, EntityId, GroupId, Outcome, Owner, Queries, Value, Vec3};
use ai_core::{World, WorldError};
use ai_debug::{Recorder, RecorderSettings, Replay};
use ai_diagnosis::FORMAT_VERSION;

use crate::folder::{files, newest, wily};
use crate::game::Game;

const TICKS: u64 = 120;

fn populate(world: &mut World) -> Result<(), WorldError> {
    let library = world.library().clone();
    for (entity, name) in (1..).zip(["ann", "bob", "cy", "di", "ed"]) {
        let agent = world.spawn_named(
            library.brain(if name == "ed" { "sergeant" } else { "soldier" })?,
            entity,
            name,
        )?;
        world.set_pose(entity, [entity as f32, 0.0, -20.0], Vec3::Z)?;
        world.set_group(agent, GroupId(1))?;
        world.set_value(agent, library.key_id("enemy")?, EntityId(9).into())?;
        world.set_value(agent, library.key_id("enemy_at")?, Vec3::ZERO.into())?;
    }
    world.set_entity_name(9, "intruder")?;
    world.set_level_lines("yard", &[[Vec3::X, Vec3::Z]])?;
    ai_debug::Breakpoint::new("sergeant", "run:orders").when("false").entry_only().set(world).unwrap();
    let fields = [5.into(), EntityId(30).into(), Vec3::X.into(), Value::Enum(0)];
    world.put_candidate(Owner::World, library.key_id("crates")?, 20, Vec3::X, &fields)
}

/// Whatever lies south of the enemy is hidden. Each agent's action ends on every fifteenth tick.
fn answer_and_act(world: &mut World) -> Result<(), WorldError> {
    let (mut queries, hidden) = (Queries::new(), world.library().key_id("hidden")?);
    world.take_commands(&mut Commands::new());
    world.take_queries(&mut queries);
    for question in queries.questions() {
        let point = question.arguments()[0];
        let is_hidden = point.as_vec3().is_some_and(|point| point.z < 0.0);
        world.answer(question.id, if question.key == hidden { is_hidden.into() } else { point })?;
    }
    for agent in world.agents().collect::<Vec<_>>() {
        if (world.steps() + world.entity(agent)?.0).is_multiple_of(15) {
            for running in world.running_actions(agent)? {
                world.finish(running.ticket, Outcome::Success);
            }
        }
    }
    Ok(())
}

fn record() -> Vec<u8> {
    let (mut world, file) = (Game::new("assets/squad.yaml").world, tempfile::NamedTempFile::new().unwrap());
    let mut recorder = Recorder::new(RecorderSettings::default().with_keyframe_bytes(Some(1000)));
    recorder.start(&mut world, file.reopen().unwrap()).unwrap();
    populate(&mut world).unwrap();
    for _ in 0..TICKS {
        answer_and_act(&mut world).unwrap();
        world.step(0.1).unwrap();
        recorder.update(&mut world).unwrap();
    }
    recorder.stop(&mut world).unwrap();
    fs::read(file).unwrap()
}

#[test]
fn every_log_of_a_squad_replays_and_opens_at_each_tick() {
    newest(&format!("squads/format-{FORMAT_VERSION}-behaviour-{BEHAVIOUR_VERSION}.wlog"), record);
    for log in files("squads", &["wlog"]) {
        let mut replay = Replay::open(File::open(&log).unwrap()).unwrap();
        let verdict = replay.verify(|_| {}).unwrap();
        assert_eq!((verdict.divergence.map(|found| found.to_string()), verdict.ticks), (None, TICKS));

        // Going backwards, each seek begins at a keyframe.
        let holdings = (0..TICKS).rev().map(|tick| replay.seek(tick).unwrap().holdings().len());
        assert!(holdings.min() >= Some(2));

        for tick in [0, TICKS - 1] {
            let world = replay.seek(tick).unwrap();
            assert_eq!((world.entity_name(9), world.level_lines().count()), (Some("intruder"), 1));
            assert!(ai_debug::Breakpoints::of(world).set[0].breakpoint.is_entry_only);
        }

        let records = wily(0, "export", &log, &[]);
        let chosen = |field: &str| records.iter().any(|it| it["event"] == "chose" && !it[field].is_null());
        assert!(records.iter().any(|it| it["action"] == "salute" && it["agent"] == "ed"));
        assert!(chosen("point") && chosen("entity"));
    }
}
