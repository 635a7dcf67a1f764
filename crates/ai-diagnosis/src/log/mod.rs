//! The `.wlog` format. docs/log-format.md describes its bytes.

mod capped;
mod chunk;
mod damage;
mod index;
mod lanes;
mod phrases;
mod reader;
mod records;
mod scanner;
mod tables;
mod tail;
mod writer;

pub use capped::CappedWriter;
pub use chunk::preamble;
pub use chunk::{Chunk, ChunkKind, FORMAT_VERSION, Span};
pub use damage::{Damage, DamageKind, DamageReport, LogError};
pub use index::IndexedLog;
pub use lanes::{ActionRun, Ending, Lane};
pub use reader::{Content, LogReader};
pub(crate) use records::Item;
pub use records::{RecordBatch, Records};
pub use tables::RosterBatch;
pub use tail::LogTail;
pub use writer::{Compression, LogWriter, PackedChunk};
