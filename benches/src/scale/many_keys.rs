//! What an agent that uses 20 keys costs in a library of 500, whose other brains use the rest, and in one of 20.

use std::time::Duration;

use ai_core::{AgentId, Commands, EntityId, Library, Value, Vec3, World, WorldSettings};
use anyhow::{Result, ensure};
use serde_json::{Map, json};

use crate::harness::{BYTES_PER_AGENT, HeapMark, Length, Runner, Sample, Target, Workload, timed};
use crate::writes::AGENTS;

const KEYS_A_BRAIN: usize = 20;

pub fn workload(_: Length) -> Result<Workload> {
    Ok(Workload {
        runners: vec![Runner::new("of-500", || run(25)), Runner::new("of-20", || run(1))],
        targets: vec![
            Target::within("of-500", 1.5, "of-20"),
            Target::within("of-500", 1.5, "of-20").by(BYTES_PER_AGENT),
        ],
    })
}

/// A key's type, what a brain tests of it, and a value that fails that test.
fn kind_of(key: usize) -> (&'static str, &'static str, Value) {
    match key % 10 {
        0..5 => ("float", "> 50", 7.0.into()),
        5 => ("int", "> 50", 7.into()),
        6 | 7 => ("bool", "== false", true.into()),
        8 => ("entity", "is not set", EntityId(7).into()),
        _ => ("vec3", "is not set", Vec3::ONE.into()),
    }
}

/// Each brain tests 20 keys of its own. They are declared in turns, so no brain's lie together.
fn library_of(brains: usize) -> Result<Library> {
    let (mut keys, mut trees) = (Map::new(), Map::new());
    for key in 0..KEYS_A_BRAIN {
        keys.extend((0..brains).map(|brain| (format!("key_{brain}_{key}"), json!(kind_of(key).0))));
    }
    for brain in 0..brains {
        let tests = (0..KEYS_A_BRAIN).map(|key| format!("key_{brain}_{key} {}", kind_of(key).1));
        let branches =
            tests.map(|test| json!({ "while": test, "do": "react" })).chain([json!({ "do": "idle" })]);
        trees.insert(format!("brain_{brain}"), json!({ "priority": branches.collect::<Vec<_>>() }));
    }
    let asset = json!({ "wily": 1, "keys": keys, "actions": { "react": {}, "idle": {} }, "trees": trees });
    Ok(Library::from_json(&asset.to_string())?)
}

/// Spawning is timed. The bytes are counted once every key of the brain has been written, and it has thought.
fn run(brains: usize) -> Result<Sample> {
    let (library, own) = (library_of(brains)?, brains / 2);
    let brain = library.brain(&format!("brain_{own}"))?;
    let (mut world, mut time) = (World::new(library.clone(), WorldSettings::default())?, Duration::ZERO);
    let (mut agents, mut commands) = (Vec::<AgentId>::with_capacity(AGENTS), Commands::new());
    let heap = HeapMark::now();
    timed(&mut time, || {
        world.reserve(AGENTS)?;
        (0..AGENTS as u64).try_for_each(|entity| world.spawn(brain, entity).map(|agent| agents.push(agent)))
    })?;
    for key in 0..KEYS_A_BRAIN {
        let id = library.key_id(&format!("key_{own}_{key}"))?;
        world.set_values(agents.iter().map(|agent| (*agent, id, kind_of(key).2)))?;
    }
    world.step(1.0 / 60.0)?;
    world.take_commands(&mut commands);
    let bytes = heap.bytes_for_each(AGENTS);

    let idle = library.action("idle")?;
    ensure!(
        commands.iter().filter(|start| start.action() == idle).count() == AGENTS,
        "not everybody is idle"
    );
    for (brain, key) in (0..brains).flat_map(|brain| (0..KEYS_A_BRAIN).map(move |key| (brain, key))) {
        let id = library.key_id(&format!("key_{brain}_{key}"))?;
        world.set_value(agents[0], id, kind_of(key).2)?;
        ensure!(world.get_value(agents[0], id)? == kind_of(key).2, "key_{brain}_{key} cannot be written");
        ensure!((world.get_value(agents[1], id)? == kind_of(key).2) == (brain == own), "a write has strayed");
    }
    Ok(Sample::new(time, AGENTS).with(BYTES_PER_AGENT, bytes))
}
