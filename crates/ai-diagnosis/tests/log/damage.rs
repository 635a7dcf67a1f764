use ai_diagnosis::internal::*;
use ai_diagnosis::*;

use crate::sample::*;

const HEADER_BYTES: usize = 54;

/// The records of the decision chunks that `keep` accepts.
fn records_of(bytes: &[u8], keep: impl Fn(&Chunk) -> bool) -> Vec<Record> {
    let mut reader = LogReader::new(bytes).unwrap();
    let mut kept = Vec::new();
    while let Some((chunk, content)) = reader.next_chunk().unwrap() {
        if let (Content::Records(records), true) = (content, keep(&chunk)) {
            kept.extend(records);
        }
    }
    kept
}

/// Uses every way of reading, and says whether the seeking reader noticed anything.
fn seeking_notices(bytes: &[u8]) -> bool {
    diagnose(bytes).ok();
    let Ok(mut log) = open(bytes) else { return true };
    log.lanes(&[ANN, BOB], 15..=35).unwrap();
    log.roster_at(25).unwrap();
    log.names_at(25).unwrap();
    log.moment_at_time(3_000_000).unwrap();
    (0..log.chunks().len()).for_each(|index| drop(log.payload(index).unwrap()));
    !log.damage().is_empty()
}

#[test]
fn a_log_cut_at_any_byte_gives_every_whole_chunk_and_says_it_is_cut() {
    let whole = log();
    for length in 0..whole.len() {
        assert!(seeking_notices(&whole[..length]), "at {length}");
        match read(&whole[..length]) {
            Ok((records, damage)) => {
                assert_eq!(records, records_of(&whole, |chunk| chunk.offset + chunk.size() <= length as u64));
                let kinds: Vec<_> = damage.places().iter().map(|place| place.kind).collect();
                assert_eq!(kinds, [DamageKind::CutShort], "at {length}");
            }
            Err(error) => assert!(length < 12 && matches!(error, LogError::NoData)),
        }
    }
}

#[test]
fn any_flipped_byte_is_reported_and_costs_only_its_own_chunk() {
    let whole = log();
    for (place, mask) in (0..whole.len()).flat_map(|place| [(place, 0xff), (place, 1 << (place % 8))]) {
        let mut bytes = whole.clone();
        bytes[place] ^= mask;
        assert!(seeking_notices(&bytes), "at {place}");
        match read(&bytes) {
            Ok((records, damage)) => {
                let spared =
                    |chunk: &Chunk| !(chunk.offset..chunk.offset + chunk.size()).contains(&(place as u64));
                assert_eq!(records, records_of(&whole, spared));
                assert!(damage.places()[0].bytes.contains(&(place as u64)), "at {place}: {damage:?}");
            }
            Err(error) => assert!((8..12).contains(&place) && matches!(error, LogError::Version(_))),
        }
    }
}

#[test]
fn bytes_missing_from_a_chunk_do_not_cost_the_next() {
    let mut bytes = log();
    let keyframe = open(&bytes).unwrap().chunks()[2].offset as usize;
    bytes.drain(keyframe + HEADER_BYTES..keyframe + HEADER_BYTES + 5);
    let (read, damage) = read(&bytes).unwrap();
    assert_eq!((read, damage.count()), (records(), 1));
}

/// Puts right the checksums of the chunk at `offset`, after an edit.
fn reseal(bytes: &mut [u8], offset: usize, size: usize) {
    let (header, payload) = bytes[offset..offset + size].split_at_mut(HEADER_BYTES);
    header[46..50].copy_from_slice(&crc32fast::hash(payload).to_le_bytes());
    let checksum = crc32fast::hash(&header[..50]);
    header[50..].copy_from_slice(&checksum.to_le_bytes());
}

#[test]
fn forged_lengths_are_skipped_as_damage() {
    let whole = log();
    let chunk = open(&whole).unwrap().chunks()[2];
    for (field, length) in [(6, u32::MAX), (10, u32::MAX), (10, 200 << 20), (10, 101)] {
        let mut bytes = whole.clone();
        bytes[chunk.offset as usize + field..][..4].copy_from_slice(&length.to_le_bytes());
        reseal(&mut bytes, chunk.offset as usize, chunk.size() as usize);
        assert_eq!(read(&bytes).unwrap().0, records());
        assert!(seeking_notices(&bytes));
    }
}

#[test]
fn nonsense_under_a_right_checksum_never_panics() {
    let whole = log();
    let mut noticed = 0;
    for chunk in &open(&whole).unwrap().chunks()[..8] {
        let (offset, size) = (chunk.offset as usize, chunk.size() as usize);
        for (place, byte) in (offset..offset + size).flat_map(|place| [(place, 0xfd), (place, 0)]) {
            let mut bytes = whole.clone();
            bytes[place] = byte;
            reseal(&mut bytes, offset, size);
            noticed += usize::from(seeking_notices(&bytes));
        }
    }
    assert!(noticed > 0);
}

#[test]
fn forged_counts_in_a_payload_are_damage() {
    let huge = [0xfd, 255, 255, 255, 255, 255, 255, 255, 127];
    let long_name = [1, 0, 0, 0, 0, 255, 255, 255, 127];
    for (kind, payload) in
        [(ChunkKind::Names, huge), (ChunkKind::Roster, huge), (ChunkKind::Decisions, long_name)]
    {
        let mut writer = LogWriter::new(Vec::new()).unwrap();
        writer.write_chunk(kind, Span::default(), &payload).unwrap();
        assert_eq!(read(&writer.into_sink()).unwrap().1.places()[0].kind, DamageKind::Corrupt(kind));
    }
}

#[test]
fn idleness_is_not_made_up_across_lost_records() {
    let mut writer = LogWriter::new(Vec::new()).unwrap();
    let mut batch = RecordBatch::new(at(0));
    let mut ends = Vec::new();
    for (activity, until) in [(Activity::Idle, 4), (Activity::Busy, 100)] {
        batch.push(ANN, &Event::Activity(activity));
        batch.advance(at(until));
        writer.write_records(&batch).unwrap();
        ends.push(writer.written() as usize);
        batch.clear();
    }
    writer.write_end(at(100)).unwrap();
    let mut bytes = writer.into_sink();
    bytes[ends[1] - 1] ^= 1;
    assert_eq!(diagnose(&bytes).unwrap(), []);
}
