use std::path::{Path, PathBuf};
use std::time::Duration;

use ai_core::{CommandKind, Library, Value};
use ai_sandbox::script::{Issued, Script, ScriptedHost};
use anyhow::{Context, Result, ensure};
use clap::Args;
use serde::Serialize;
use serde_json::json;
use similar::TextDiff;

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
}

pub fn run(arguments: Arguments, output: &mut Output) -> Result<Status> {
    ensure!(
        arguments.record.is_none() || arguments.scripts.len() == 1,
        "a log holds one run: give `--record` one script"
    );
    let mut worst = Status::AllWell;
    for path in &arguments.scripts {
        let status = test(path, arguments.record.as_deref(), output).unwrap_or_else(|error| {
            output.error(&error);
            Status::CouldNotRun
        });
        worst = worst.max(status);
    }
    Ok(worst)
}

fn test(path: &Path, log: Option<&Path>, output: &mut Output) -> Result<Status> {
    let script = Kind::Script.explain(path, Script::from_file(path))?;
    script.warnings().iter().for_each(|warning| output.diagnostic(warning));
    let lines = play(&script, log, output).with_context(|| path.display().to_string())?;
    let verdict = match script.expected() {
        Some(expected) if expected != lines => {
            let heading =
                format!("{}: {}: the commands differ from `expect`", styled(BAD, "FAILED"), path.display());
            output.note(format_args!("{heading}\n{}", diff(expected, &lines)));
            return Ok(Status::Found);
        }
        Some(_) => format!(
            "{}: {}: {}, as expected",
            styled(GOOD, "ok"),
            path.display(),
            counted(lines.len(), "command")
        ),
        None => format!("{}: played, with no `expect` to compare", path.display()),
    };
    if !output.is_json() {
        output.note(verdict);
    }
    Ok(Status::AllWell)
}

/// Prints the commands as they come. Returns them as lines of `expect`, if the script has one.
fn play(script: &Script, log: Option<&Path>, output: &mut Output) -> Result<Vec<String>> {
    let mut world = script.new_world()?;
    let mut recorder = start_recording(&mut world, log)?;
    let mut host = ScriptedHost::new(script, &mut world)?;
    let mut lines = Vec::new();
    while !host.is_finished() {
        for issued in host.tick(&mut world)? {
            match output.is_json() {
                true => output.json(&Object::of(&issued, script.library()))?,
                false => output.line(&issued)?,
            }
            lines.extend(script.expected().map(|_| issued.to_string()));
        }
        recorder.update(&mut world)?;
    }
    recorder.stop(&mut world)?;
    Ok(lines)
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
    command: &'static str,
    action: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'static str>,
    #[serde(skip_serializing_if = "serde_json::Map::is_empty")]
    with: serde_json::Map<String, serde_json::Value>,
}

impl<'a> Object<'a> {
    fn of(issued: &'a Issued, library: &Library) -> Self {
        let action = library.action(&issued.action).ok().and_then(|id| library.action_info(id));
        let with = action.into_iter().flat_map(|action| {
            let arguments = action.parameters().zip(&issued.arguments).enumerate();
            arguments.map(move |(place, ((name, _), &value))| {
                (name.to_owned(), literal(value, action.parameter_values(place)))
            })
        });
        let reason = if let CommandKind::Stop(reason) = issued.kind { Some(reason.name()) } else { None };
        Self {
            tick: issued.tick,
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
