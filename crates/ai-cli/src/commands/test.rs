use std::path::{Path, PathBuf};
use std::time::Duration;

use ai_core::{CommandKind, Library, Value};
use ai_diagnosis::{DiagnosisSettings, Finding};
use ai_sandbox::script::{Breach, Issued, Script, ScriptedHost, Verdict};
use anyhow::{Context, Result, ensure};
use clap::Args;
use serde::Serialize;
use serde_json::json;
use similar::TextDiff;

use super::diagnose::describe;
use crate::documents::Kind;
use crate::logs::start_recording;
use crate::output::{BAD, GOOD, Output, counted, styled};
use crate::status::Status;

/// Lines of a diff that are shown.
const LONGEST_DIFF: usize = 200;

#[derive(Args)]
pub struct Arguments {
    /// Script files. Each is played in a world of its own
    #[arg(required = true, value_name = "SCRIPT")]
    scripts: Vec<PathBuf>,
    /// Record the run of one script, for diagnose, why, replay and view
    #[arg(long, value_name = "LOG")]
    record: Option<PathBuf>,
    /// Print each command's arguments, as `expect` takes them
    #[arg(long)]
    arguments: bool,
}

pub fn run(arguments: Arguments, output: &mut Output) -> Result<Status> {
    ensure!(
        arguments.record.is_none() || arguments.scripts.len() == 1,
        "a log holds one run: give `--record` one script"
    );
    let mut worst = Status::AllWell;
    for path in &arguments.scripts {
        let status = test(path, &arguments, output).unwrap_or_else(|error| {
            output.error(&error);
            Status::CouldNotRun
        });
        worst = worst.max(status);
    }
    Ok(worst)
}

fn test(path: &Path, arguments: &Arguments, output: &mut Output) -> Result<Status> {
    let script = Kind::Script.explain(path, Script::from_file(path))?;
    script.warnings().iter().for_each(|warning| output.diagnostic(warning));
    let (verdict, symptoms) = play(&script, arguments, output).with_context(|| path.display().to_string())?;
    let failed = format!("{}: {}", styled(BAD, "FAILED"), path.display());
    if let Some((expected, actual)) = script.expected().zip(verdict.other_commands.as_deref()) {
        output.note(format_args!("{failed}: the commands differ from `expect`\n{}", diff(expected, actual)));
    }
    if !verdict.faults.is_empty() {
        output.note(format_args!("{failed}: {} not met", counted(verdict.faults.len(), "expectation")));
        verdict.faults.iter().for_each(|fault| output.diagnostic(fault));
    }
    for Breach { tick, agent, rule, .. } in &verdict.breaches {
        output.note(format_args!(
            "{failed}: {agent} breaks the rule {} ({}) in tick {tick}",
            rule.rule, rule.text
        ));
    }
    symptoms.iter().for_each(|finding| output.note(format_args!("{failed}: {}", describe(finding))));
    if !verdict.has_passed() || !symptoms.is_empty() {
        return Ok(Status::Found);
    }
    let commands = script.expected().map(|lines| counted(lines.len(), "command"));
    let keys =
        Some(script.expected_key_count()).filter(|count| *count > 0).map(|it| counted(it, "key value"));
    let compared = Vec::from_iter(commands.into_iter().chain(keys)).join(" and ");
    if !output.is_json() {
        output.note(match compared.is_empty() {
            true => format!("{}: played, with no `expect` to compare", path.display()),
            false => format!("{}: {}: {compared}, as expected", styled(GOOD, "ok"), path.display()),
        });
    }
    Ok(Status::AllWell)
}

/// Prints the commands as they come. There are findings only if the script must be healthy.
fn play(script: &Script, arguments: &Arguments, output: &mut Output) -> Result<(Verdict, Vec<Finding>)> {
    let mut world = script.new_world()?;
    let mut recorder = start_recording(&mut world, arguments.record.as_deref(), None)?;
    if script.must_be_healthy() {
        recorder.start_live_diagnosis(&mut world, DiagnosisSettings::default());
    }
    let mut host = ScriptedHost::new(script, &mut world)?;
    while !host.is_finished() {
        for issued in host.tick(&mut world)? {
            match (output.is_json(), arguments.arguments) {
                (true, _) => output.json(&Object::of(&issued, script.library()))?,
                (false, true) => output.line(issued.with_arguments(script.library()))?,
                (false, false) => output.line(&issued)?,
            }
        }
        recorder.update(&mut world)?;
    }
    let findings = recorder.live().map(|live| live.findings()).unwrap_or_default();
    recorder.stop(&mut world)?;
    Ok((host.verdict(), findings))
}

fn diff(expected: &[String], actual: &[String]) -> String {
    let [expected, actual] =
        [expected, actual].map(|lines| lines.iter().flat_map(|line| [line, "\n"]).collect::<String>());
    let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(&expected, &actual);
    let text = diff.unified_diff().header("expected", "actual").to_string();
    let hidden = text.lines().count().saturating_sub(LONGEST_DIFF);
    let shown = text.lines().take(LONGEST_DIFF).map(|line| match line.as_bytes() {
        [b'-', ..] => styled(BAD, line),
        [b'+', ..] => styled(GOOD, line),
        _ => line.to_owned(),
    });
    shown
        .chain((hidden > 0).then(|| format!("… and {}", counted(hidden, "more line"))))
        .collect::<Vec<_>>()
        .join("\n")
}

/// A command as `--json` prints it.
#[derive(Serialize)]
struct Object<'a> {
    tick: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    agent: Option<&'a str>,
    command: &'static str,
    action: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'static str>,
    #[serde(skip_serializing_if = "serde_json::Map::is_empty")]
    with: serde_json::Map<String, serde_json::Value>,
}

impl<'a> Object<'a> {
    fn of(issued: &'a Issued, library: &Library) -> Self {
        let with = issued.declaration(library).into_iter().flat_map(|action| {
            let arguments = action.parameters().zip(&issued.arguments).enumerate();
            arguments.map(move |(place, ((name, _), &value))| {
                (name.to_owned(), literal(value, action.parameter_values(place)))
            })
        });
        let reason = if let CommandKind::Stop(reason) = issued.kind { Some(reason.name()) } else { None };
        Self {
            tick: issued.tick,
            agent: issued.agent.as_deref(),
            command: issued.verb(),
            action: &issued.action,
            reason,
            with: with.collect(),
        }
    }
}

/// A value as a script would write it.
fn literal(value: Value, enum_values: &[String]) -> serde_json::Value {
    // By way of its text, so that 0.1 does not become 0.10000000149.
    let float = |number: f32| json!(number.to_string().parse::<f64>().ok());
    match value {
        Value::Bool(truth) => json!(truth),
        Value::Int(number) => json!(number),
        Value::Float(number) => float(number),
        Value::Enum(index) => json!(enum_values.get(index as usize)),
        Value::Entity(entity) => json!(entity.0),
        Value::Vec3(point) => json!(point.to_array().map(float)),
        _ => serde_json::Value::Null,
    }
}
