//! A capped log: one file in which the chunks go round in a circle. docs/log-format.md describes its bytes.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;

use super::chunk::{PREAMBLE_BYTES, preamble};

const WINDOW_MARKER: [u8; 4] = *b"\xf7WCP";
const WINDOW_BYTES: usize = 32;
/// The preamble and two copies of the window. They are written in turn, so a cut leaves one of them whole.
pub(super) const HEAD_BYTES: usize = PREAMBLE_BYTES + 2 * WINDOW_BYTES;
/// Keeps every position within what a seek can name.
const MOST_ROOM: u64 = 1 << 60;

/// Which bytes the circle holds, of all that have been written to it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Window {
    room: u64,
    pub start: u64,
    end: u64,
}

impl Window {
    /// The later of the two in a file's head, if it is that of a capped log.
    pub fn in_head(head: &[u8]) -> Option<Self> {
        let copies = head.get(PREAMBLE_BYTES..HEAD_BYTES)?.as_chunks().0;
        copies.iter().filter_map(Self::decode).max_by_key(|window| (window.end, window.start))
    }

    fn decode(bytes: &[u8; WINDOW_BYTES]) -> Option<Self> {
        let &[room, start, end] = bytes[WINDOW_MARKER.len()..].as_chunks().0 else { return None };
        let [room, start, end] = [room, start, end].map(u64::from_le_bytes);
        let window = Self { room, start, end };
        let is_possible = (1..=MOST_ROOM).contains(&room) && end.checked_sub(start)? <= room;
        (is_possible && window.encode() == *bytes).then_some(window)
    }

    fn encode(self) -> [u8; WINDOW_BYTES] {
        let mut bytes = [0; WINDOW_BYTES];
        let (checked, checksum) = bytes.split_at_mut(WINDOW_BYTES - size_of::<u32>());
        let (marker, numbers) = checked.split_at_mut(WINDOW_MARKER.len());
        marker.copy_from_slice(&WINDOW_MARKER);
        numbers.copy_from_slice([self.room, self.start, self.end].map(u64::to_le_bytes).as_flattened());
        checksum.copy_from_slice(&crc32fast::hash(checked).to_le_bytes());
        bytes
    }

    /// Where in the circle a position lies, and how many of `wanted` bytes follow it before the circle wraps.
    fn stretch(self, position: u64, wanted: usize) -> (u64, usize) {
        let place = position % self.room;
        (place, (self.room - place).min(wanted as u64) as usize)
    }

    /// Each lap is stored under another mask. A reader that the writer overtakes then finds damage, and not sound
    /// chunks from another time.
    fn mask(self, position: u64, bytes: &mut [u8]) {
        let lap = (position / self.room) as u8;
        bytes.iter_mut().for_each(|byte| *byte ^= lap);
    }
}

/// Writes a capped log. Wherever it is cut off, the file holds all that it held after the last whole call, or
/// that less what the call under way was told to give up.
pub struct CappedWriter<W> {
    file: W,
    window: Window,
    /// How many times the window has been written.
    windows: u64,
}

impl<W: Write + Seek> CappedWriter<W> {
    /// The file must be empty, and never grows beyond `cap`. Nothing is written yet.
    pub fn new(file: W, cap: u64) -> Self {
        let room = cap.saturating_sub(HEAD_BYTES as u64).min(MOST_ROOM);
        Self { file, window: Window { room, start: 0, end: 0 }, windows: 0 }
    }

    /// How many bytes of chunks it can hold.
    pub fn room(&self) -> u64 {
        self.window.room
    }

    /// The bytes that it holds, among all that were ever appended.
    pub fn held(&self) -> Range<u64> {
        self.window.start..self.window.end
    }

    /// Gives up what lies before `start`, which must leave room, and appends whole chunks. It spoils `chunks`.
    pub fn append(&mut self, start: u64, mut chunks: &mut [u8]) -> io::Result<()> {
        debug_assert!(self.window.end + chunks.len() as u64 - start <= self.window.room);
        if self.windows == 0 {
            self.write_head()?;
        }
        if start != self.window.start {
            self.window.start = start;
            self.write_window()?;
        }
        while !chunks.is_empty() {
            let (place, count) = self.window.stretch(self.window.end, chunks.len());
            let (stretch, rest) = chunks.split_at_mut(count);
            self.window.mask(self.window.end, stretch);
            self.file.seek(SeekFrom::Start(HEAD_BYTES as u64 + place))?;
            self.file.write_all(stretch)?;
            (self.window.end, chunks) = (self.window.end + count as u64, rest);
        }
        self.write_window()?;
        self.file.flush()
    }

    fn write_head(&mut self) -> io::Result<()> {
        let unfit = || {
            let cause =
                "a capped log needs a plain file, and not a pipe, a device or one opened for appending";
            io::Error::new(io::ErrorKind::NotSeekable, cause)
        };
        self.file.rewind().map_err(|_| unfit())?;
        self.file.write_all(
            &[&preamble(super::FORMAT_VERSION)[..], &self.window.encode(), &self.window.encode()].concat(),
        )?;
        self.write_window()?;
        let is_in_place = self.file.stream_position()? == (PREAMBLE_BYTES + WINDOW_BYTES) as u64;
        if is_in_place { Ok(()) } else { Err(unfit()) }
    }

    fn write_window(&mut self) -> io::Result<()> {
        self.file.seek(SeekFrom::Start(PREAMBLE_BYTES as u64 + self.windows % 2 * WINDOW_BYTES as u64))?;
        self.windows += 1;
        self.file.write_all(&self.window.encode())
    }
}

/// A log's bytes in order, be it capped or not. Offsets are those that a plain log of the same chunks would have.
pub(super) struct Source<R> {
    file: R,
    seek_by: Option<fn(&mut R, i64) -> io::Result<()>>,
    circle: Option<Circle>,
}

struct Circle {
    window: Window,
    /// The next byte to read, counted as the window counts.
    position: u64,
    /// Where in the circle the file's own cursor is.
    cursor: u64,
    /// The latest chunks come first in the file. One that cannot seek has to keep them until their turn.
    kept: Vec<u8>,
}

impl<R: Read> Source<R> {
    pub fn stream(file: R) -> Self {
        Self { file, seek_by: None, circle: None }
    }

    /// Says that the head, which is all that has been read, is that of a capped log.
    pub fn unroll(&mut self, window: Window) {
        self.circle = Some(Circle { window, position: window.start, cursor: 0, kept: Vec::new() });
    }
}

impl<R: Read + Seek> Source<R> {
    pub fn seekable(file: R) -> Self {
        Self { seek_by: Some(R::seek_relative), ..Self::stream(file) }
    }

    pub fn file_bytes(&mut self) -> io::Result<u64> {
        self.file.seek(SeekFrom::End(0))
    }

    pub fn is_capped(&self) -> bool {
        self.circle.is_some()
    }

    /// The offset at which the log ends, if its file is that long.
    pub fn end(&self, file_bytes: u64) -> u64 {
        let Some(Circle { window: Window { room, start, end }, .. }) = self.circle else { return file_bytes };
        let present = file_bytes.saturating_sub(HEAD_BYTES as u64);
        let ahead = if present < room { present.saturating_sub(start % room) } else { room };
        PREAMBLE_BYTES as u64 + ahead.min(end - start)
    }

    pub fn seek(&mut self, offset: u64) -> io::Result<()> {
        match &mut self.circle {
            Some(circle) => {
                circle.position = circle.window.start.saturating_add(offset - PREAMBLE_BYTES as u64)
            }
            None => _ = self.file.seek(SeekFrom::Start(offset))?,
        }
        Ok(())
    }
}

impl<R: Read> Read for Source<R> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let Self { file, seek_by, circle: Some(circle) } = self else { return self.file.read(bytes) };
        let left = circle.window.end.saturating_sub(circle.position).min(bytes.len() as u64);
        let (place, count) = circle.window.stretch(circle.position, left as usize);
        let bytes = &mut bytes[..count];
        let count = if count == 0 {
            0
        } else if place < circle.kept.len() as u64 {
            (&circle.kept[place as usize..]).read(bytes)?
        } else {
            let distance = place.cast_signed() - circle.cursor.cast_signed();
            if distance != 0 && seek_by.is_none_or(|seek_by| seek_by(file, distance).is_err()) {
                circle.read_up_to(place, file)?;
            }
            let count = file.read(bytes)?;
            circle.cursor = place + count as u64;
            count
        };
        circle.window.mask(circle.position, &mut bytes[..count]);
        circle.position += count as u64;
        Ok(count)
    }
}

impl Circle {
    /// Passes over the front of the circle, on the way to its oldest byte.
    fn read_up_to(&mut self, place: u64, file: &mut impl Read) -> io::Result<()> {
        let Window { room, start, end } = self.window;
        if (self.cursor, self.position) != (0, start) {
            return Err(io::ErrorKind::NotSeekable.into());
        }
        let wrapped = (place + (end - start)).saturating_sub(room);
        file.by_ref().take(wrapped).read_to_end(&mut self.kept)?;
        io::copy(&mut file.take(place - wrapped), &mut io::sink()).map(drop)
    }
}
