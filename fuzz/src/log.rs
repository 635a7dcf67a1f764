//! An input is a log, whose lengths and checksums are made true so that a mutation reaches the decoders.

use crate::mutate::{varint, varint_width};

const SYNC: &[u8] = b"\xf7WCK";
const HEADER: usize = 54;
const KEYFRAME: u8 = 6;
const KEYFRAME_PIECE: u8 = 8;
const WINDOW_MARKER: &[u8] = b"\xf7WCP";

/// Takes each chunk to end at the next sync marker. The byte that says whether it is compressed also chooses
/// damage: with 2 the payload's length and checksum stay as they are, and with more the header's checksum does too.
pub fn repair(input: &[u8]) -> Vec<u8> {
    let mut starts: Vec<usize> = (0..input.len()).filter(|&place| input[place..].starts_with(SYNC)).collect();
    starts.push(input.len());
    let mut log = input[..starts[0]].to_vec();
    for window in log.get_mut(12..76).unwrap_or_default().chunks_exact_mut(32) {
        if window.starts_with(WINDOW_MARKER) {
            let checksum = crc32fast::hash(&window[..28]);
            window[28..].copy_from_slice(&checksum.to_le_bytes());
        }
    }
    for ends in starts.windows(2) {
        let chunk = &input[ends[0]..ends[1]];
        match chunk.split_first_chunk() {
            Some((header, payload)) if header[5] <= 2 => log.extend(repair_chunk(*header, payload)),
            _ => log.extend(chunk),
        }
    }
    log
}

fn repair_chunk(mut header: [u8; HEADER], payload: &[u8]) -> Vec<u8> {
    let (kind, storage) = (header[4], header[5]);
    let keyframe = match (kind, storage) {
        (KEYFRAME, 0) => repair_keyframe(payload, 3),
        (KEYFRAME_PIECE, 0) => repair_keyframe(payload, 4),
        _ => None,
    };
    let payload = keyframe.as_deref().unwrap_or(payload);
    let length = (payload.len() as u32).to_le_bytes();
    if storage == 0 {
        header[10..14].copy_from_slice(&length);
    }
    if storage == 2 {
        header[5] = 0;
    } else {
        header[6..10].copy_from_slice(&length);
        header[46..50].copy_from_slice(&crc32fast::hash(payload).to_le_bytes());
    }
    let checksum = crc32fast::hash(&header[..50]);
    header[50..].copy_from_slice(&checksum.to_le_bytes());
    [&header, payload].concat()
}

/// A keyframe, or its only piece, is that many numbers, the length of a save, and the save.
fn repair_keyframe(payload: &[u8], numbers: usize) -> Option<Vec<u8>> {
    let after_number = |start: usize| Some(start + varint_width(*payload.get(start)?));
    let numbers_end = (0..numbers).try_fold(0, |start, _| after_number(start))?;
    let mut save = payload.get(after_number(numbers_end)?..)?.to_vec();
    crate::save::reseal(&mut save);
    Some([&payload[..numbers_end], &varint(save.len() as u64), &save].concat())
}
