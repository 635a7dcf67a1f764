//! Logs, and the saves inside them, whose checksums are right and whose sizes are not.

use std::io::Cursor;

use ai_diagnosis::{ChunkKind, IndexedLog};

use super::capped::{self, assert_refused};
use super::samples::{SCRIPT, folder};
use crate::support::Folder;

struct Forgery {
    stored: Vec<u8>,
    /// The lengths that its header gives, stored and unpacked.
    claimed: [usize; 2],
}

impl Forgery {
    fn plain(payload: Vec<u8>) -> Self {
        Self { claimed: [payload.len(); 2], stored: payload }
    }

    /// An LZ4 block that really unpacks to `start` and then zeros, `length` bytes in all.
    fn bomb(start: &[u8], length: usize) -> Self {
        let (literals, last_literals) = (start.len() + 1, 12);
        let extra = length - literals - last_literals - 4 - 15;
        let mut stored = [&[(literals as u8) << 4 | 15], start, &[0, 1, 0]].concat();
        stored.extend(vec![255; extra / 255].into_iter().chain([(extra % 255) as u8]));
        stored.extend([(last_literals as u8) << 4].into_iter().chain(vec![0; last_literals]));
        Self { claimed: [stored.len(), length], stored }
    }
}

/// Writes `forged.wlog`: a true log, with its first chunk of that kind replaced. docs/log-format.md has the offsets.
fn forge(kind: ChunkKind, forgery: impl FnOnce(Vec<u8>) -> Forgery) -> Folder {
    let folder = folder();
    folder.write("script", SCRIPT.text);
    assert_eq!(folder.wily(&["test", "script", "--record", "true.wlog"]).status, 0);
    let bytes = std::fs::read(folder.path().join("true.wlog")).unwrap();
    let mut log = IndexedLog::open(Cursor::new(&bytes)).unwrap();
    let index = log.chunks().iter().position(|chunk| chunk.kind == kind).unwrap();
    let (start, size) = (log.chunks()[index].offset as usize, log.chunks()[index].size() as usize);
    let Forgery { stored, claimed } = forgery(log.payload(index).unwrap().unwrap());

    let mut header = bytes[start..start + 46].to_vec();
    header[5] = u8::from(claimed[0] != claimed[1]);
    header[6..14].copy_from_slice(claimed.map(|length| (length as u32).to_le_bytes()).as_flattened());
    header.extend(crc32fast::hash(&stored).to_le_bytes());
    header.extend(crc32fast::hash(&header).to_le_bytes());
    folder.write("forged.wlog", [&bytes[..start], &header, &stored, &bytes[start + size..]].concat());
    folder
}

/// A number in bincode's longest form.
fn count(number: usize) -> Vec<u8> {
    [&[253], &(number as u64).to_le_bytes()[..]].concat()
}

#[track_caller]
fn assert_skipped_as_damage(folder: &Folder) {
    let run = capped::run(folder, &["diagnose", "forged.wlog"]);
    assert!(run.stderr.contains("warning") && run.stderr.len() < 1000, "{run:?}");
}

#[test]
fn a_chunk_that_is_forged_with_its_own_content_is_accepted() {
    let run = capped::run(&forge(ChunkKind::Keyframe, Forgery::plain), &["replay", "forged.wlog"]);
    assert_eq!((run.status, run.stderr.as_str()), (0, ""));
}

#[test]
fn an_endless_file_is_no_log() {
    for command in ["diagnose", "export", "replay"] {
        assert_refused(&folder(), &[command, "/dev/zero"], "not a Wily log");
    }
}

#[test]
fn a_chunk_that_claims_a_huge_size_is_skipped() {
    for kind in [ChunkKind::Names, ChunkKind::Decisions, ChunkKind::Keyframe] {
        for claimed in [[u32::MAX as usize; 2], [kind.max_bytes(); 2], [20, kind.max_bytes()]] {
            assert_skipped_as_damage(&forge(kind, |stored| Forgery { stored, claimed }));
        }
        assert_skipped_as_damage(&forge(kind, |_| Forgery::bomb(&[], kind.max_bytes() + 1)));
    }
}

/// Each zero would be a name, a ninth of an agent or half a file, at many times its size in memory.
#[test]
fn a_chunk_that_unpacks_to_millions_of_empty_things_is_skipped() {
    const BYTES: usize = 16 << 20;
    for start in [count(BYTES - 10), [vec![0], count(BYTES / 2 - 5)].concat()] {
        assert_skipped_as_damage(&forge(ChunkKind::Names, |_| Forgery::bomb(&start, BYTES)));
    }
    assert_skipped_as_damage(&forge(ChunkKind::Roster, |_| {
        Forgery::bomb(&[], ChunkKind::Roster.max_bytes() / 9 * 9)
    }));
    let folder = forge(ChunkKind::Assets, |_| Forgery::bomb(&count(BYTES / 2 - 10), BYTES));
    assert_refused(&folder, &["replay", "forged.wlog"], "it is forged");
}

#[test]
fn a_save_that_claims_a_huge_size_is_refused() {
    // A fingerprint of zero, and then the number of keys.
    let body = [vec![0], count(1 << 40), vec![0; 1000]].concat();
    for (length, cause) in [(u64::MAX, "cut short"), (body.len() as u64, "does not follow the format")] {
        let checksum = crc32fast::hash(&body).to_le_bytes();
        let save = [&b"WILYSAVE"[..], &1_u32.to_le_bytes(), &checksum, &length.to_le_bytes(), &body].concat();
        // The behaviour version and the clock take a byte each.
        let keyframe = |old: Vec<u8>| Forgery::plain([&old[..3], &count(save.len()), &save].concat());
        assert_refused(&forge(ChunkKind::Keyframe, keyframe), &["replay", "forged.wlog"], cause);
    }
}
