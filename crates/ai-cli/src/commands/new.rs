//! `wily new`

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use ai_sandbox::EmbeddedScene;
use anyhow::{Context, Result, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::json;

use crate::output::{Output, shell_word};
use crate::status::Status;

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder to write in, which is created if need be. No file is ever replaced
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The embedded scene to copy
    #[arg(long, value_name = "SCENE", default_value = "starter", value_parser = embedded_scene())]
    from: EmbeddedScene,
}

fn embedded_scene() -> impl TypedValueParser<Value = EmbeddedScene> {
    let names = PossibleValuesParser::new(EmbeddedScene::ALL.iter().map(|scene| scene.name()));
    names.try_map(|name| EmbeddedScene::named(&name).ok_or("there is no such scene"))
}

pub fn run(Arguments { folder, from }: Arguments, output: &mut Output) -> Result<Status> {
    let files: Vec<(PathBuf, &str)> =
        from.files().iter().map(|(name, text)| (folder.join(name), *text)).collect();
    if let Some((taken, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        bail!("{} already exists, so nothing was written", taken.display());
    }
    fs::create_dir_all(&folder).with_context(|| format!("cannot create the folder {}", folder.display()))?;
    let mut created = Vec::new();
    if let Err(error) = files.iter().try_for_each(|(path, text)| create(path, text, &mut created)) {
        // The error to report is the one that stopped the writing.
        created.into_iter().for_each(|path| _ = fs::remove_file(path));
        return Err(error);
    }

    for (path, _) in &files {
        match output.is_json() {
            true => output.json(&json!({ "file": path.display().to_string() }))?,
            false => output.line(format_args!("Wrote {}", path.display()))?,
        }
    }
    if !output.is_json() {
        suggest(files.iter().map(|(path, _)| shell_word(path.display())).collect(), output)?;
    }
    Ok(Status::AllWell)
}

fn create<'a>(path: &'a Path, text: &str, created: &mut Vec<&'a Path>) -> Result<()> {
    let written = File::create_new(path).and_then(|mut file| {
        created.push(path);
        file.write_all(text.as_bytes())
    });
    written.with_context(|| format!("cannot write {}", path.display()))
}

/// `files` begins with the scene.
fn suggest(mut files: Vec<String>, output: &mut Output) -> Result<()> {
    let scene = files.remove(0);
    let (scripts, assets): (Vec<String>, Vec<String>) =
        files.into_iter().partition(|file| file.trim_end_matches(['\'', '"']).ends_with(".test.yaml"));
    output.line(format_args!("\nTry:\n  wily check {}", assets.join(" ")))?;
    if !scripts.is_empty() {
        output.line(format_args!("  wily test {}", scripts.join(" ")))?;
    }
    output.line(format_args!("  wily run {scene} --trace"))
}
