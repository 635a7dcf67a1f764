//! `resume`, which a `sequence` and a machine take.

use super::*;

pub(super) fn read(checker: &mut Checker, fields: Fields) -> Option<Seconds> {
    fields.get("resume").map(|item| checker.seconds_or_forever(item))
}

pub(super) fn digest(resume: Option<&Seconds>, digest: &mut Digest) {
    resume.into_iter().for_each(|seconds| _ = digest.put("resume").seconds(seconds));
}
