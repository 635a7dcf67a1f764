//! A game's log as far as it went at one moment, to be saved.

use std::io::{self, Cursor, Read};

use ai_diagnosis::Span;
use ai_diagnosis::internal::LogWriter;

use super::Spool;

#[derive(Clone)]
pub struct Stretch {
    pub span: Span,
    pub(super) spool: Spool,
    pub(super) length: u64,
}

impl Stretch {
    pub fn file_name(&self) -> String {
        format!("ticks-{}-to-{}.wlog", self.span.first.tick, self.span.last.tick)
    }

    /// Its bytes as a closed log, and how many they are.
    pub fn closed(self) -> io::Result<(impl Read + Send, u64)> {
        let mut end = LogWriter::without_preamble(Vec::new());
        end.write_end(self.span.last)?;
        let length = self.length + end.written();
        Ok((self.spool.take(self.length).chain(Cursor::new(end.into_sink())), length))
    }
}
