//! A priority that tests 130 keys against literals, and one that tests 32. Every agent gets one write in each frame.
//!
//! One write in 128 makes its test true, so most agents watch most of their tests.

use std::time::Duration;

use ai_core::{CommandKind, Library};
use anyhow::Result;
use serde_json::{Map, json};

use crate::crowd::Crowd;
use crate::harness::{Length, Runner, Sample, Target, Workload, timed};
use crate::hash::Checksum;
use crate::writes::{AGENTS, Writes, Written};

const THRESHOLD: f32 = 126.5;

pub fn workload(length: Length) -> Result<Workload> {
    Ok(Workload {
        runners: vec![runner::<130>("130-facts", length), runner::<32>("32-facts", length)],
        targets: vec![Target::within("130-facts", 5.0, "32-facts")],
    })
}

fn runner<const FACTS: usize>(name: &'static str, length: Length) -> Runner {
    let frames = if length == Length::Full { 200 } else { 20 };
    let writes = Writes::<FACTS>::new(500, frames, Written::Everyone, |_, hash| (hash % 128) as f32);
    let expected = starts_of(&writes);
    Runner::new(name, move || run(&writes, expected))
}

/// Each agent does the action of its first true test, or else the last action.
fn starts_of<const FACTS: usize>(writes: &Writes<FACTS>) -> Checksum {
    let (mut truths, mut running) = (vec![[false; FACTS]; AGENTS], vec![None; AGENTS]);
    let mut starts = Checksum::default();
    for (frame, writes) in (0..).zip([&writes.initial].into_iter().chain(&writes.frames)) {
        for (fact, writes) in writes.iter().enumerate() {
            writes.iter().for_each(|write| truths[write.agent as usize][fact] = write.value > THRESHOLD);
        }
        for (agent, (truths, running)) in (0..).zip(truths.iter().zip(&mut running)) {
            let action = truths.iter().position(|truth| *truth).unwrap_or(FACTS);
            if running.replace(action) != Some(action) && frame > 0 {
                starts.mark(frame, agent, action as u32);
            }
        }
    }
    starts
}

/// The first think is not timed.
fn run<const FACTS: usize>(writes: &Writes<FACTS>, expected: Checksum) -> Result<Sample> {
    let names: [String; FACTS] = std::array::from_fn(|fact| format!("key_{fact}"));
    let keys: Map<_, _> = names.iter().map(|name| (name.clone(), json!("float"))).collect();
    let actions: Map<_, _> = (0..=FACTS).map(|action| (format!("act_{action}"), json!({}))).collect();
    let branch = |fact| json!({ "while": format!("key_{fact} > {THRESHOLD}"), "do": format!("act_{fact}") });
    let branches: Vec<_> = (0..FACTS).map(branch).chain([json!({ "do": format!("act_{FACTS}") })]).collect();
    let asset =
        json!({ "wily": 1, "keys": keys, "actions": actions, "trees": { "wary": { "priority": branches } } });
    let mut crowd =
        Crowd::new(Library::from_json(&asset.to_string())?, "wary", names.each_ref().map(String::as_str))?;
    crowd.spawn(&writes.initial)?;
    crowd.step(1.0 / 60.0)?;

    let (mut starts, mut time) = (Checksum::default(), Duration::ZERO);
    timed(&mut time, || {
        (1..).zip(&writes.frames).try_for_each(|(frame, writes)| {
            crowd.write(writes)?;
            for start in crowd.step(1.0 / 60.0)?.iter().filter(|command| command.kind() == CommandKind::Start)
            {
                starts.mark(frame, start.agent().index() as u32, start.action().index() as u32);
            }
            anyhow::Ok(())
        })
    })?;
    starts.verify(expected)?;
    Ok(Sample::new(time, writes.agent_frames())
        .with("starts_a_frame", starts.count as f64 / writes.frames.len() as f64))
}
