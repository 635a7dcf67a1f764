//! Reads a log's inputs and records in order, from a keyframe up to the end or the first damage.

use std::collections::VecDeque;
use std::io::{Read, Seek};

use ai_core::internal::{Input, InputDecoder};
use ai_diagnosis::{ChunkKind, Content, IndexedLog, LogError, Record};

use super::ReplayError;
use super::keyframes::hash_at;
use super::other_version::is_compared;
use crate::recorder::stored::unseal_inputs;
use crate::recorder::translate::Clock;

#[derive(Clone)]
pub(super) enum Cue {
    Input(Input),
    /// The recorded world's state hash at this point.
    Hash(u64),
    /// The keyframe in that chunk was written at this point.
    Keyframe(usize),
}

/// What the cues that have been read lead up to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Beat {
    Step,
    Settle,
    /// The log ends, or is damaged, before another step or settle.
    Last,
}

impl Beat {
    /// Whether it comes before the world is as that tick left it.
    pub fn belongs_to(self, tick: u64, clock: Clock) -> bool {
        self == Self::Settle || (self == Self::Step && clock.steps <= tick)
    }
}

/// Walks the chunks of one kind, for as long as none can have been lost.
#[derive(Clone)]
struct Track {
    kind: ChunkKind,
    /// The chunk last looked at.
    at: usize,
    /// One that it has passed since the last chunk of its kind.
    keyframe: Option<usize>,
    is_broken: bool,
}

impl Track {
    /// The next chunk of its kind, and any keyframe that came first.
    fn next<R: Read + Seek>(&mut self, log: &IndexedLog<R>) -> Option<(usize, Option<usize>)> {
        while !self.is_broken {
            let [last, next, ..] = log.chunks().get(self.at..)? else { return None };
            if last.offset + last.size() != next.offset {
                self.is_broken = true;
                break;
            }
            self.at += 1;
            if next.kind == ChunkKind::Keyframe {
                self.keyframe = Some(self.at);
            } else if next.kind == self.kind {
                return Some((self.at, self.keyframe.take()));
            }
        }
        None
    }
}

#[derive(Clone)]
pub(super) struct Tape {
    inputs: Track,
    decisions: Track,
    decoder: InputDecoder,
    cues: VecDeque<Cue>,
    records: VecDeque<Record>,
    is_of_other_version: bool,
}

impl Tape {
    pub fn after(keyframe: usize, is_of_other_version: bool) -> Self {
        let [inputs, decisions] = [ChunkKind::Inputs, ChunkKind::Decisions].map(|kind| Track {
            kind,
            at: keyframe,
            keyframe: None,
            is_broken: false,
        });
        Self {
            inputs,
            decisions,
            decoder: InputDecoder::default(),
            cues: VecDeque::new(),
            records: VecDeque::new(),
            is_of_other_version,
        }
    }

    /// The last chunk that inputs have been read up to.
    pub fn position(&self) -> usize {
        self.inputs.at
    }

    /// The chunk at which damage stopped it, if any did.
    pub fn broken_at(&self) -> Option<usize> {
        [&self.inputs, &self.decisions]
            .into_iter()
            .filter(|track| track.is_broken)
            .map(|track| track.at)
            .min()
    }

    /// Reads ahead to the next step or settle. Returns it, and how many cues there are up to and including it.
    pub fn peek<R: Read + Seek>(&mut self, log: &mut IndexedLog<R>) -> Result<(Beat, usize), ReplayError> {
        let mut seen = 0;
        loop {
            for cue in self.cues.range(seen..) {
                seen += 1;
                match cue {
                    Cue::Input(Input::Step { .. }) => return Ok((Beat::Step, seen)),
                    Cue::Input(Input::Settle) => return Ok((Beat::Settle, seen)),
                    _ => {}
                }
            }
            if !self.read_inputs(log)? {
                return Ok((Beat::Last, seen));
            }
        }
    }

    pub fn take_cues(&mut self, count: usize) -> impl Iterator<Item = Cue> {
        self.cues.drain(..count)
    }

    /// The inputs among the next `count` cues.
    pub fn inputs_ahead(&self, count: usize) -> impl Iterator<Item = &Input> {
        self.cues
            .range(..count)
            .filter_map(|cue| if let Cue::Input(input) = cue { Some(input) } else { None })
    }

    /// Whether damage has ended its records.
    pub fn has_lost_records(&self) -> bool {
        self.decisions.is_broken && self.records.is_empty()
    }

    /// Makes it the next record again.
    pub fn put_back(&mut self, record: Record) {
        self.records.push_front(record);
    }

    /// The next record, unless the log ends or is damaged first.
    #[inline]
    pub fn next_record<R: Read + Seek>(
        &mut self,
        log: &mut IndexedLog<R>,
    ) -> Result<Option<Record>, LogError> {
        while self.records.is_empty()
            && let Some((index, _)) = self.decisions.next(log)
        {
            match log.content(index)? {
                Content::Records(records) => self.records.extend(records),
                _ => self.decisions.is_broken = true,
            }
            if self.is_of_other_version {
                self.records.retain(|record| is_compared(&record.event));
            }
        }
        Ok(self.records.pop_front())
    }

    /// Whether the log was closed, and nothing has been lost on the way there.
    pub fn is_whole<R: Read + Seek>(&self, log: &IndexedLog<R>) -> bool {
        self.broken_at().is_none() && log.chunks().last().is_some_and(|chunk| chunk.kind == ChunkKind::End)
    }

    fn read_inputs<R: Read + Seek>(&mut self, log: &mut IndexedLog<R>) -> Result<bool, ReplayError> {
        let Some((index, keyframe)) = self.inputs.next(log) else { return Ok(false) };
        if let Some(keyframe) = keyframe {
            self.cues.push_back(Cue::Keyframe(keyframe));
            self.cues.extend(hash_at(log, keyframe)?.map(Cue::Hash));
            self.decoder = InputDecoder::default();
        }
        let Some(payload) = log.payload(index)? else {
            self.inputs.is_broken = true;
            return Ok(false);
        };
        let unreadable = || ReplayError::Unreadable { offset: log.chunks()[index].offset };
        let (bytes, hash) = unseal_inputs(&payload).ok_or_else(unreadable)?;
        self.decoder
            .decode(bytes, |input| self.cues.push_back(Cue::Input(input)))
            .map_err(|_| unreadable())?;
        self.cues.extend(hash.map(Cue::Hash));
        Ok(true)
    }
}
