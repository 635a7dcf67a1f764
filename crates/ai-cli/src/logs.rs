//! What the commands that write and read logs share.

use std::fs::File;
use std::path::Path;

use ai_core::World;
use ai_debug::Recorder;
use ai_diagnosis::{DamageReport, Event, Names};
use anyhow::{Context, Result};
use serde::Serialize;

use crate::output::Output;

const DAMAGE_SHOWN: usize = 10;

/// Opens the file and hands it to `read`, naming it in any error.
pub fn read_log<T>(path: &Path, read: impl FnOnce(File) -> Result<T>) -> Result<T> {
    File::open(path).map_err(Into::into).and_then(read).with_context(|| path.display().to_string())
}

/// A recorder that writes the world's log to `path`, or one that is off.
pub fn start_recording(world: &mut World, path: Option<&Path>) -> Result<Recorder> {
    let mut recorder = Recorder::default();
    if let Some(path) = path {
        let file = File::create(path).with_context(|| format!("cannot create {}", path.display()))?;
        recorder.start(world, file).with_context(|| path.display().to_string())?;
    }
    Ok(recorder)
}

pub fn warn_of_damage(path: &Path, damage: &DamageReport, output: &mut Output) {
    for place in damage.places().iter().take(DAMAGE_SHOWN) {
        output.warning(format_args!("{}: {place}", path.display()));
    }
    if let more @ 1.. = damage.count().saturating_sub(DAMAGE_SHOWN as u64) {
        output.warning(format_args!("{}: and damage in {more} more places", path.display()));
    }
}

/// Text from a log, with nothing left in it that could steer a terminal.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}

/// An event with its names looked up. Each kind has only the fields that it needs.
#[derive(Default, Serialize)]
pub struct EventFields {
    event: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    action: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    node: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    node_id: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    count: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    entity: Option<u64>,
}

impl EventFields {
    /// `brain` is that of the event's agent, unless damage has hidden it.
    pub fn new(event: &Event, brain: Option<u32>, names: &Names) -> Self {
        let plain = |event| Self { event, ..Self::default() };
        let at = |event, node| Self {
            node: brain.map(|brain| names.node(brain, node).into()),
            node_id: Some(node),
            ..plain(event)
        };
        let of = |action, fields| Self { action: Some(names.action(action).into()), ..fields };
        match *event {
            Event::Spawned(ref identity) => Self { entity: Some(identity.entity), ..plain("spawned") },
            Event::Despawned => plain("despawned"),
            Event::BrainChanged { .. } => plain("brain_changed"),
            Event::Started { node, action } => of(action, at("started", node)),
            Event::Finished { node, action, success } => {
                of(action, at(if success { "succeeded" } else { "failed" }, node))
            }
            Event::Stopped { node, action, reason } => {
                Self { reason: Some(reason.name()), ..of(action, at("stopped", node)) }
            }
            Event::StopTimedOut { action } => of(action, plain("stop_timed_out")),
            Event::Marker { node } => at("marker", node),
            Event::Planned { goal, steps } => Self { count: Some(steps), ..at("planned", goal) },
            Event::Searched { goal, found } => at(if found { "plan_found" } else { "no_plan" }, goal),
            Event::Held { node } => at("held", node),
            Event::Resumed => plain("resumed"),
            Event::Paused => plain("paused"),
            Event::Unpaused => plain("unpaused"),
            Event::Activity(activity) => plain(activity.name()),
            Event::Entered { nodes } => Self { count: Some(nodes), ..plain("entered") },
            _ => plain("unknown"),
        }
    }
}
