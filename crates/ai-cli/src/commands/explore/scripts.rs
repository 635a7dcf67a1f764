//! Puts each finding's script in a file, and writes over nothing but an earlier one of those.

use std::fs;
use std::path::{Path, PathBuf};

use ai_core::internal::document::Reader;
use ai_core::{Library, Source};
use ai_explore::{Fault, Finding};
use anyhow::{Context, Result};
use serde_json::json;

/// How each begins. A script without it is somebody's own.
const MARK: &str =
    "# Written by `wily explore`, which writes over this file for as long as it has this line.";

pub struct Folder<'a> {
    path: PathBuf,
    library: &'a Library,
    /// In lower case, as some file systems see them.
    names: Vec<String>,
}

impl<'a> Folder<'a> {
    /// Nothing is made until there is something to write.
    pub fn new(path: PathBuf, library: &'a Library) -> Self {
        Self { path, library, names: Vec::new() }
    }

    pub fn write(&mut self, finding: &Finding) -> Result<PathBuf> {
        let (stem, what) = match &finding.fault {
            Fault::BrokenRule { name, text } => (name.as_str(), format!("It breaks {name} ({text})")),
            Fault::Symptom { symptom, summary } => {
                (symptom.name(), format!("It shows {symptom} ({summary})"))
            }
        };
        let (path, what) = (self.free_path(stem), what.replace(['\n', '\r'], " "));
        let written = fs::create_dir_all(&self.path).and_then(|()| {
            let folder = self.path.canonicalize()?;
            let assets: Vec<String> =
                self.library.sources().iter().map(|source| asset_from(&folder, source)).collect();
            let script = finding.script.text(&format!("[{}]", assets.join(", ")));
            fs::write(&path, format!("{MARK}\n# {what}.\n{script}"))
        });
        written.with_context(|| format!("cannot write {}", path.display()))?;
        Ok(path)
    }

    fn free_path(&mut self, stem: &str) -> PathBuf {
        let is_ours = |path: &Path| {
            !path.exists() || fs::read(path).is_ok_and(|text| text.starts_with(MARK.as_bytes()))
        };
        let mut number = 1;
        loop {
            let name =
                if number == 1 { format!("{stem}.test.yaml") } else { format!("{stem}_{number}.test.yaml") };
            if !self.names.contains(&name.to_lowercase()) && is_ours(&self.path.join(&name)) {
                self.names.push(name.to_lowercase());
                return self.path.join(name);
            }
            number += 1;
        }
    }
}

/// Its path from the folder, or if it was written inside a scene or a script, the asset itself.
fn asset_from(folder: &Path, source: &Source) -> String {
    let is_a_file = Source::from_file(source.name()).is_ok_and(|file| file.text() == source.text());
    match Path::new(source.name()).canonicalize().ok().filter(|_| is_a_file) {
        Some(file) => {
            let path = pathdiff::diff_paths(&file, folder).unwrap_or(file).display().to_string();
            json!(if cfg!(windows) && !Path::new(&path).is_absolute() {
                path.replace('\\', "/")
            } else {
                path
            })
            .to_string()
        }
        None => Reader::new().parse(source).map(|asset| asset.to_json()).unwrap_or_default(),
    }
}
