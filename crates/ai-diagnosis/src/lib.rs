//! Wily's log format, and the symptoms that can be found in a log.
//!
//! This crate depends on no other part of Wily, so whatever it finds, it finds from the log alone.
//!
//! | To | Use |
//! |---|---|
//! | Find misbehaving agents, in a file or live | [`Diagnosis`] |
//! | Read a log from start to end, from any stream | [`LogReader`] |
//! | Jump to a tick or a roster | [`IndexedLog`] |
//!
//! ```no_run
//! use ai_diagnosis::{Diagnosis, DiagnosisSettings, LogReader};
//!
//! let mut log = LogReader::new(std::fs::File::open("nightly.wlog")?)?;
//! for finding in Diagnosis::analyse(&mut log, DiagnosisSettings::default())? {
//!     println!("{finding}");
//! }
//! for damage in log.damage().places() {
//!     eprintln!("warning: {damage}");
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod diagnosis;
mod log;
mod names;
mod record;
mod roster;

/// What Wily's other crates need of this one. No part of it is promised: it may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::log::{
        ActionRun, CappedWriter, Compression, Ending, Lane, LogTail, LogWriter, PackedChunk, RecordBatch,
        RosterBatch, preamble,
    };
}

pub use diagnosis::{Diagnosis, DiagnosisSettings, Finding, Symptom};
pub use log::{
    Chunk, ChunkKind, Content, Damage, DamageKind, DamageReport, FORMAT_VERSION, IndexedLog, LogError,
    LogReader, Records, Span,
};
pub use names::{BrainNames, Names};
pub use record::{Activity, AgentRef, Event, Identity, Moment, Record, StopReason};
pub use roster::{Roster, RosterEntry, RunningAction};
