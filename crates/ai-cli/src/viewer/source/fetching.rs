//! Copies a game's log from the ring that the game keeps.

use std::io::Write;
use std::sync::Arc;
use std::time::{Duration, Instant};

use ai_debug::{DebugClient, DebugOrigin, LogPiece, LogPlace, LogQuery, MAX_LOG_PIECE, Replay, ReplayError};
use ai_diagnosis::internal::preamble;
use anyhow::{Context, Result};

use super::trimming::trimmed;
use crate::viewer::api::NewRun;
use crate::viewer::history::{Diagnosing, History, SpoolWriter};

/// A fetch that has not caught up by then gives the other requests a turn.
const LONGEST_TURN: Duration = Duration::from_millis(250);

pub(super) struct Fetcher {
    client: DebugClient,
    /// How much game time is kept, at the least.
    keep: Duration,
    query: LogQuery,
    /// How far it was behind after the last piece.
    left: u64,
    copy: Option<StreamCopy>,
}

/// One stream of the game's log.
pub(super) struct StreamCopy {
    pub writer: SpoolWriter,
    pub format: u32,
    /// A length that ends with a whole update, which is published once it has been written.
    pub whole_at: u64,
    /// From when its first keyframe is whole.
    pub history: Option<Arc<History>>,
    /// Why it took the place of another, if it did.
    cause: Option<NewRun>,
}

pub(super) enum Fetched {
    /// There is nothing to replay yet.
    Waiting,
    /// The first of a stream.
    Begun(Arc<History>, Option<NewRun>),
    /// The same run, whose history is another if the oldest part has been dropped.
    Continued(Arc<History>),
}

impl Fetcher {
    pub fn new(client: DebugClient, keep: Duration) -> Self {
        Self { client, keep, query: LogQuery::default(), left: 0, copy: None }
    }

    /// The first request asks the game to flush, and so there are always two.
    pub fn fetch(&mut self) -> Result<Fetched> {
        let began = Instant::now();
        self.query.flush = true;
        loop {
            let piece = self.client.log(self.query)?;
            let Some(from) = piece.from else { return Ok(Fetched::Waiting) };
            self.take(from, &piece).context("cannot keep the game's log in the temporary folder")?;
            if !std::mem::take(&mut self.query.flush) && (piece.left == 0 || began.elapsed() > LONGEST_TURN) {
                break;
            }
        }
        let Some(copy) = &mut self.copy else { return Ok(Fetched::Waiting) };
        if let Some(history) = &copy.history {
            let history = history.clone();
            return Ok(Fetched::Continued(trimmed(copy, history, self.keep)?));
        }
        let replayed =
            Replay::open(copy.writer.spool()).and_then(|mut replay| replay.recall_present().map(drop));
        if let Err(ReplayError::Lost { .. } | ReplayError::Log(ai_diagnosis::LogError::NoData)) = replayed {
            return Ok(Fetched::Waiting);
        }
        let history = History::open(copy.writer.spool(), Diagnosing::Elsewhere)?;
        Ok(Fetched::Begun(copy.history.insert(history.into()).clone(), copy.cause))
    }

    fn take(&mut self, from: LogPlace, piece: &LogPiece) -> std::io::Result<()> {
        // After an error the copy is gone, and the next piece begins another.
        let kept = self.copy.take().filter(|_| self.query.from == Some(from));
        let mut copy = match kept {
            Some(copy) => copy,
            None => {
                let is_restart = self.query.from.map(|earlier| earlier.run != from.run);
                let cause = is_restart.map(|it| if it { NewRun::Restarted } else { NewRun::Interrupted });
                let mut writer = SpoolWriter::new()?;
                writer.write_all(&preamble(piece.format))?;
                StreamCopy { writer, format: piece.format, whole_at: 0, history: None, cause }
            }
        };
        if let Err(error) = copy.writer.write_all(&piece.bytes) {
            self.query.from = None;
            return Err(error);
        }
        let written = copy.writer.written();
        if piece.left == 0 || written >= copy.whole_at {
            copy.writer.publish(if piece.left == 0 { written } else { copy.whole_at });
            copy.whole_at = written.saturating_add(piece.left);
        }
        // Small pieces spare the game's frame, so they grow only while it gains on the viewer.
        let usual = LogQuery::default().limit;
        self.query.limit = match piece.left {
            0 => (self.query.limit / 2).max(usual),
            left if left >= self.left && self.left > 0 => (self.query.limit * 2).min(MAX_LOG_PIECE),
            _ => self.query.limit,
        };
        (self.query.from, self.left, self.copy) = (piece.next(), piece.left, Some(copy));
        Ok(())
    }
}
