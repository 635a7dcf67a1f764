use std::path::PathBuf;

use ai_core::document::Reader;
use ai_core::{Diagnostic, Library, LoadError, Source};
use anyhow::Result;
use clap::Args;
use serde_json::json;

use crate::output::{GOOD, Output, counted, styled};
use crate::status::Status;

#[derive(Args)]
pub struct Arguments {
    /// The files of one library
    #[arg(required = true, value_name = "ASSET")]
    assets: Vec<PathBuf>,

    /// Exit 1 if there are warnings
    #[arg(long)]
    strict: bool,
}

pub fn run(arguments: Arguments, output: &mut Output) -> Result<Status> {
    let library = match load(&arguments.assets) {
        Ok(library) => library,
        Err(error) => {
            print_objects(error.diagnostics(), output)?;
            return Err(error.into());
        }
    };
    let warnings = library.warnings();
    print_objects(warnings, output)?;
    if !output.is_json() {
        warnings.iter().for_each(|warning| output.diagnostic(warning));
        let counts = [
            counted(library.keys().filter(|key| key.name() != "self").count(), "key"),
            counted(library.actions().count(), "action"),
            counted(library.brains().count(), "brain"),
        ];
        let verdict =
            if warnings.is_empty() { styled(GOOD, "ok") } else { counted(warnings.len(), "warning") };
        output.line(format_args!("{verdict}: {}", counts.join(", ")))?;
    }
    Ok(Status::found_if(arguments.strict && !warnings.is_empty()))
}

/// Names every file that cannot be read, not only the first.
pub fn load(paths: &[PathBuf]) -> Result<Library, LoadError> {
    let mut reader = Reader::new();
    let read = |path| Source::from_file(path).map_err(|error| reader.include(error)).ok();
    let sources: Vec<Source> = paths.iter().filter_map(read).collect();
    reader.finish()?;
    Library::load(&sources)
}

fn print_objects(diagnostics: &[Diagnostic], output: &mut Output) -> Result<()> {
    if !output.is_json() {
        return Ok(());
    }
    diagnostics.iter().try_for_each(|diagnostic| {
        output.json(&json!({
            "severity": diagnostic.severity().to_string(),
            "file": diagnostic.file(),
            "line": diagnostic.line(),
            "column": diagnostic.column(),
            "message": diagnostic.message(),
            "suggestion": diagnostic.suggestion(),
        }))
    })
}
