//! The file's preamble and a chunk's header.

use bincode::config::{Configuration, Fixint, LittleEndian};

use crate::Moment;

/// The version of the format that this build writes, and the newest that it reads.
pub const FORMAT_VERSION: u32 = 2;

/// The high byte and the line ends show up a transfer that treated the file as text.
pub(super) const MAGIC: [u8; 8] = *b"\x89WLOG\r\n\x1a";
pub(super) const PREAMBLE_BYTES: usize = MAGIC.len() + size_of::<u32>();
pub(super) const SYNC: [u8; 4] = *b"\xf7WCK";
pub(super) const HEADER_BYTES: usize = 54;

const CHECKED_BYTES: usize = HEADER_BYTES - size_of::<u32>();
const FIXED_WIDTH: Configuration<LittleEndian, Fixint> = bincode::config::legacy();
/// LZ4 cannot shrink data by more than this.
const BEST_RATIO: u64 = 255;

/// What a log of that format begins with.
pub fn preamble(format: u32) -> Vec<u8> {
    [&MAGIC[..], &format.to_le_bytes()].concat()
}

/// What a chunk holds. The last five kinds are for replay, and opaque to this crate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ChunkKind {
    /// The [`Names`](crate::Names) that later records use.
    Names = 1,
    /// The [`Roster`](crate::Roster) after all earlier records.
    Roster = 2,
    /// [`Record`](crate::Record)s.
    Decisions = 3,
    /// Nothing: it closes the log, and its span ends at the last tick.
    End = 4,
    /// The assets that the world runs.
    Assets = 5,
    /// The world's whole state.
    Keyframe = 6,
    /// What the host told the world, and state hashes.
    Inputs = 7,
    /// A piece of the last keyframe, if that was too large to write in one frame.
    KeyframePiece = 8,
    /// The lines of the level at the keyframe that follows, if it has any.
    Level = 9,
}

impl ChunkKind {
    /// The most that one chunk of this kind may hold before compression.
    pub const fn max_bytes(self) -> usize {
        match self {
            Self::End => 0,
            Self::Names | Self::Decisions | Self::Level => 16 << 20,
            Self::Roster => 64 << 20,
            Self::Assets | Self::Keyframe | Self::Inputs | Self::KeyframePiece => 256 << 20,
        }
    }

    fn from_code(code: u8) -> Option<Self> {
        use ChunkKind::*;
        [Names, Roster, Decisions, End, Assets, Keyframe, Inputs, KeyframePiece, Level]
            .into_iter()
            .find(|&kind| kind as u8 == code)
    }
}

/// A stretch of a run, with both ends included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    /// Where it begins.
    pub first: Moment,
    /// Where it ends.
    pub last: Moment,
}

impl From<Moment> for Span {
    fn from(moment: Moment) -> Self {
        Self { first: moment, last: moment }
    }
}

/// Where a chunk lies in a log, and what its header says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Chunk {
    /// What it holds.
    pub kind: ChunkKind,
    /// The ticks and times that it covers.
    pub span: Span,
    /// The offset of its header in the file.
    pub offset: u64,
    pub(super) compressed: bool,
    pub(super) stored_bytes: u32,
    pub(super) plain_bytes: u32,
    pub(super) checksum: u32,
}

#[derive(bincode::Encode, bincode::Decode)]
struct StoredHeader {
    sync: [u8; 4],
    kind: u8,
    compressed: bool,
    stored_bytes: u32,
    plain_bytes: u32,
    ticks: [u64; 2],
    micros: [u64; 2],
    checksum: u32,
}

impl Chunk {
    /// The bytes that it takes in the file, header included.
    pub fn size(&self) -> u64 {
        HEADER_BYTES as u64 + u64::from(self.stored_bytes)
    }

    pub(super) fn end(&self) -> u64 {
        self.offset + self.size()
    }

    pub(super) fn encode_header(&self) -> [u8; HEADER_BYTES] {
        let Span { first, last } = self.span;
        let stored = StoredHeader {
            sync: SYNC,
            kind: self.kind as u8,
            compressed: self.compressed,
            stored_bytes: self.stored_bytes,
            plain_bytes: self.plain_bytes,
            ticks: [first.tick, last.tick],
            micros: [first.micros, last.micros],
            checksum: self.checksum,
        };
        let mut bytes = [0; HEADER_BYTES];
        let (checked, checksum) = bytes.split_at_mut(CHECKED_BYTES);
        let written = bincode::encode_into_slice(stored, checked, FIXED_WIDTH);
        debug_assert_eq!(written.ok(), Some(CHECKED_BYTES));
        checksum.copy_from_slice(&crc32fast::hash(checked).to_le_bytes());
        bytes
    }

    /// The header at the start of `bytes`, if it is whole and its lengths are possible.
    pub(super) fn decode_header(bytes: &[u8], offset: u64) -> Option<Self> {
        let (checked, checksum) = bytes.get(..HEADER_BYTES)?.split_at(CHECKED_BYTES);
        if !checked.starts_with(&SYNC) || checksum != crc32fast::hash(checked).to_le_bytes() {
            return None;
        }
        let (stored, _): (StoredHeader, _) = bincode::decode_from_slice(checked, FIXED_WIDTH).ok()?;
        let StoredHeader { compressed, stored_bytes, plain_bytes, ticks, micros, checksum, .. } = stored;
        let kind = ChunkKind::from_code(stored.kind)?;
        let [first, last] = [0, 1].map(|end| Moment { tick: ticks[end], micros: micros[end] });
        let lengths_agree = if compressed {
            stored_bytes < plain_bytes && u64::from(plain_bytes) <= u64::from(stored_bytes) * BEST_RATIO
        } else {
            stored_bytes == plain_bytes
        };
        let ordered = first.tick <= last.tick && first.micros <= last.micros;
        let span = Span { first, last };
        (lengths_agree && ordered && plain_bytes as usize <= kind.max_bytes()).then_some(Self {
            kind,
            span,
            offset,
            compressed,
            stored_bytes,
            plain_bytes,
            checksum,
        })
    }

    /// The payload as it was before compression, if `stored` unpacks to the stated length.
    pub(super) fn unpack<'a>(&self, stored: &'a [u8], scratch: &'a mut Vec<u8>) -> Option<&'a [u8]> {
        if !self.compressed {
            return Some(stored);
        }
        scratch.resize(self.plain_bytes as usize, 0);
        let unpacked = lz4_flex::block::decompress_into(stored, scratch).ok()?;
        (unpacked == scratch.len()).then_some(scratch)
    }
}
