use std::path::PathBuf;

use ai_core::internal::document::Reader;
use ai_core::internal::unused_names;
use ai_core::{Diagnostic, Library, LoadError};
use anyhow::Result;
use clap::Args;
use serde_json::json;

use crate::documents::Documents;
use crate::output::{GOOD, Output, counted, styled};
use crate::status::Status;

#[derive(Args)]
pub struct Arguments {
    /// The assets of one library. A scene or a script among them is checked with the assets that it names
    #[arg(required = true, value_name = "ASSET")]
    files: Vec<PathBuf>,

    /// Exit 1 if there are warnings
    #[arg(long)]
    strict: bool,

    /// Also warn of names that nothing in the assets uses, although the game may
    #[arg(long)]
    unused: bool,
}

/// The library, a scene or a script, which has loaded.
struct Checked {
    summary: String,
    warnings: Vec<Diagnostic>,
}

pub fn run(arguments: Arguments, output: &mut Output) -> Result<Status> {
    let checked = match check(&arguments) {
        Ok(checked) => checked,
        Err(error) => {
            print_objects(error.diagnostics(), output)?;
            return Err(error.into());
        }
    };
    let mut shown: Vec<Diagnostic> = Vec::new();
    for Checked { summary, mut warnings } in checked {
        let count = warnings.len();
        warnings.retain(|warning| !shown.contains(warning));
        print_objects(&warnings, output)?;
        if !output.is_json() {
            warnings.iter().for_each(|warning| output.diagnostic(warning));
            let verdict = if count == 0 { styled(GOOD, "ok") } else { counted(count, "warning") };
            output.line(format_args!("{verdict}: {summary}"))?;
        }
        shown.extend(warnings);
    }
    Ok(Status::found_if(arguments.strict && !shown.is_empty()))
}

/// An error in the assets ends it, since every scene and script would repeat that error.
fn check(arguments: &Arguments) -> Result<Vec<Checked>, LoadError> {
    let Documents { assets, stand_ins } = Documents::read(&arguments.files)?;
    let with_unused = |library: &Library, mut warnings: Vec<Diagnostic>| {
        if arguments.unused {
            warnings.extend(unused_names(library.sources()));
        }
        warnings
    };
    let (mut reader, mut checked) = (Reader::new(), Vec::new());
    if !assets.is_empty() {
        let library = Library::load(&assets)?;
        let warnings = with_unused(&library, library.warnings().to_vec());
        checked.push(Checked { summary: contents(&library), warnings });
    }
    for stand_in in stand_ins {
        let summary = format!("the {} {}", stand_in.kind, stand_in.source.name());
        match stand_in.load() {
            Ok((library, warnings)) => {
                checked.push(Checked { summary, warnings: with_unused(&library, warnings) })
            }
            Err(error) => reader.include(error),
        }
    }
    reader.finish_with(Some(checked))
}

fn contents(library: &Library) -> String {
    let counts = [
        counted(library.keys().filter(|key| key.name() != "self").count(), "key"),
        counted(library.actions().count(), "action"),
        counted(library.brains().count(), "brain"),
    ];
    counts.join(", ")
}

fn print_objects(diagnostics: &[Diagnostic], output: &mut Output) -> Result<()> {
    if !output.is_json() {
        return Ok(());
    }
    diagnostics.iter().try_for_each(|diagnostic| {
        output.json(&json!({
            "severity": diagnostic.severity().to_string(),
            "name": diagnostic.name(),
            "file": diagnostic.file(),
            "line": diagnostic.line(),
            "column": diagnostic.column(),
            "message": diagnostic.message(),
            "suggestion": diagnostic.suggestion(),
        }))
    })
}
