//! Reads a log with `ai-diagnosis` alone: `cargo run --example diagnosis -- LOG`.

use std::error::Error;
use std::fs::File;

use ai_diagnosis::{Diagnosis, DiagnosisSettings, LogReader};

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("name the log to read")?;

    let mut log = LogReader::seekable(File::open(path)?)?;
    for finding in Diagnosis::analyse(&mut log, DiagnosisSettings::default())? {
        println!("{finding}");
    }
    Ok(())
}
