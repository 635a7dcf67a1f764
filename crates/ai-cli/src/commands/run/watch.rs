//! `--watch`: reloads a scene's assets as they are saved.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use ai_core::{Library, Losses, Source, World};
use ai_debug::Debugger;
use ai_sandbox::Scene;
use anyhow::{Result, ensure};

use crate::output::{GOOD, Output, counted, styled};

const LOOK_EVERY: Duration = Duration::from_millis(100);

/// Each file's bytes, unless it cannot be read. Times of modification are too coarse to go by.
type Contents = Vec<Option<Vec<u8>>>;

pub struct Watch {
    paths: Vec<PathBuf>,
    /// As they were when last loaded or refused.
    tried: Contents,
    /// As they were at the last look. A file is left alone until it has stopped changing.
    seen: Contents,
    looked_at: Instant,
}

impl Watch {
    pub fn new(scene: &Scene, output: &mut Output) -> Result<Self> {
        let paths = scene.asset_paths().to_vec();
        ensure!(
            !paths.is_empty(),
            "this scene has no asset file to watch; `wily new DIR` writes one that has"
        );
        let names: Vec<String> = paths.iter().map(|path| path.display().to_string()).collect();
        let contents = read(&paths);
        output.note(format_args!("watching {}; press Ctrl+C to stop", names.join(", ")));
        Ok(Self { paths, tried: contents.clone(), seen: contents, looked_at: Instant::now() })
    }

    /// A broken file is reported, and the world runs on as it was.
    pub fn update(&mut self, world: &mut World, debugger: &mut Debugger, output: &mut Output) {
        if self.looked_at.elapsed() < LOOK_EVERY {
            return;
        }
        self.looked_at = Instant::now();
        let before = std::mem::replace(&mut self.seen, read(&self.paths));
        if self.seen != before || self.seen == self.tried {
            return;
        }
        self.tried = before;
        match self.reload(world) {
            Ok(losses) => report(world, &losses, output),
            Err(error) => {
                debugger.report_refused_reload(world, format_args!("{error:#}"));
                output.error(&error);
                output.note("not reloaded; the last good assets run on");
            }
        }
    }

    fn reload(&self, world: &mut World) -> Result<Losses> {
        let reread = |source: &Source| {
            let path = self.paths.iter().find(|path| path.display().to_string() == source.name());
            path.map_or_else(|| Ok(source.clone()), Source::from_file)
        };
        let sources = world.library().sources().iter().map(reread).collect::<Result<Vec<_>, _>>()?;
        Ok(world.reload(&Library::load(&sources)?)?)
    }
}

fn read(paths: &[PathBuf]) -> Contents {
    paths.iter().map(|path| std::fs::read(path).ok()).collect()
}

fn report(world: &World, losses: &Losses, output: &mut Output) {
    world.library().warnings().iter().for_each(|warning| output.diagnostic(warning));
    for key in &losses.keys {
        output.warning(format_args!("the key `{key}` is gone or has changed, and its values are lost"));
    }
    for brain in losses.agents.iter().map(|lost| &lost.brain).collect::<std::collections::BTreeSet<_>>() {
        output.warning(format_args!("the brain `{brain}` is gone, and its agents are despawned"));
    }
    for place in &losses.breakpoints {
        output.warning(format_args!("the breakpoint at `{place}` no longer fits, and is cleared"));
    }
    let stopped = counted(losses.actions.len(), "action");
    output.note(format_args!("{} at {:.1} s; {stopped} stopped", styled(GOOD, "reloaded"), world.time()));
}
