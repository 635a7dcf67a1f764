//! `no_repeat`, which a `random` and a utility set take.

use super::*;

pub(super) fn read(checker: &mut Checker, fields: Fields) -> Option<u32> {
    checker.reader.integer(fields.get("no_repeat")?, 1..=u32::MAX)
}

pub(super) fn digest(no_repeat: Option<u32>, digest: &mut Digest) {
    no_repeat.into_iter().for_each(|count| _ = digest.put(("no repeat", count)));
}
