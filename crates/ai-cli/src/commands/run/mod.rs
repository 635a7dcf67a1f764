//! `wily run`

mod listen;
mod report;
mod session;
mod watch;

use std::path::{Path, PathBuf};
use std::time::Duration;

use ai_diagnosis::Moment;
use ai_sandbox::{EmbeddedScene, Scene};
use anyhow::{Result, bail};

use self::listen::Listen;
pub use self::listen::address;
pub use self::report::played;
use self::report::{Summary, Trace};
pub use self::session::Session;
use self::watch::Watch;
use crate::documents::Kind;
use crate::logs::size;
use crate::output::{Output, shell_word};
use crate::rules::Breaches;
use crate::status::Status;
use crate::time::span;

#[derive(clap::Args)]
pub struct Arguments {
    /// A scene file, or an embedded scene: starter, cactus, village, squad, colony or boss
    scene: PathBuf,
    /// Write a log, for `wily diagnose` and `wily why`
    #[arg(long, value_name = "LOG")]
    record: Option<PathBuf>,
    /// Keep only the latest part of the log, in a file of at most this size, such as 500MB
    #[arg(long, value_name = "SIZE", value_parser = size, requires = "record")]
    record_cap: Option<u64>,
    /// Game time to play: seconds, mm:ss or h:mm:ss [default: the scene's]
    #[arg(long, value_name = "TIME", value_parser = span)]
    duration: Option<Duration>,
    /// Decides every random draw [default: the scene's]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Print each action as it starts and ends
    #[arg(long)]
    trace: bool,
    /// Trace only this agent; may be repeated
    #[arg(long, value_name = "NAME")]
    agent: Vec<String>,
    /// Play in real time with a trace until interrupted, and reload the assets whenever they are saved
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    listen: Listen,
}

pub fn run(arguments: Arguments, output: &mut Output) -> Result<Status> {
    let scene = load(&arguments.scene, output)?;
    scene.warnings().iter().for_each(|warning| output.diagnostic(warning));
    let mut watch = arguments.watch.then(|| Watch::new(&scene, output)).transpose()?;
    let is_live = arguments.watch || arguments.listen.address.is_some();
    let duration = arguments.duration.or(is_live.then_some(Duration::MAX));
    let mut session = Session::new(scene, arguments.seed, duration)?;
    if is_live {
        session.end_on_interrupt()?;
    }
    let is_traced = arguments.trace || arguments.watch || !arguments.agent.is_empty();
    let trace = is_traced.then(|| Trace::new(&session.sandbox, &arguments.agent)).transpose()?;
    session.debugger.name = arguments.scene.display().to_string();
    arguments.listen.open(&mut session.debugger, output)?;
    if let Some(log) = &arguments.record {
        session.record(log, arguments.record_cap)?;
    }
    session.update_debugger()?;
    if !is_traced && !is_live {
        session.show_progress()?;
    }

    let (mut summary, mut breaches) = (Summary::default(), Breaches::default());
    while !session.is_over() {
        session.tick()?;
        let world = session.sandbox.world();
        breaches.test(world, Moment { tick: world.steps() - 1, micros: world.time_micros() });
        summary.count(session.sandbox.happenings());
        if let Some(trace) = &trace {
            trace.print(&session.sandbox, output)?;
        }
        if is_live {
            output.flush()?;
            if output.is_closed() {
                break;
            }
            session.keep_real_time()?;
        }
        if let Some(watch) = &mut watch {
            watch.update(session.sandbox.world_mut(), &mut session.debugger, output);
        }
    }
    session.finish()?;
    breaches.print(output)?;
    summary.print(&session.sandbox, arguments.record.as_deref(), output)?;
    Ok(Status::found_if(!breaches.is_empty()))
}

fn load(path: &Path, output: &mut Output) -> Result<Scene> {
    let (name, inside) = (path.display(), path.join("scene.yaml"));
    let is_embedded = path.to_str().and_then(EmbeddedScene::named).is_some();
    let is_bare_name = path.extension().is_none() && path.components().count() == 1;
    // After `wily new village --from village`, edits to the copy would seem to do nothing.
    if is_embedded && inside.is_file() {
        output.warning(format_args!("this plays the embedded scene `{name}`, not {}", inside.display()));
    } else if !is_embedded && inside.is_file() {
        bail!("{name} is a folder; try `wily run {}`", shell_word(inside.display()));
    } else if !is_embedded && is_bare_name && !path.exists() {
        let names: Vec<_> = EmbeddedScene::ALL.iter().map(|scene| scene.name()).collect();
        bail!("`{name}` is neither a file nor an embedded scene ({})", names.join(", "));
    }
    Kind::Scene.explain(path, Scene::load(path))
}
