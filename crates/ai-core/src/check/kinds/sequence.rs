//! `sequence`: children in order, until one fails.

use super::*;

pub(super) const SYNTAX: KindSyntax = KindSyntax { keyword: "sequence", fields: &[], read };

fn read(checker: &mut Checker, body: &Item, _: Fields) -> Option<KindData> {
    checker.plain_children(&SYNTAX, body);
    Some(KindData::Sequence(Sequence {}))
}

impl KindRules for Sequence {
    fn structure(&self) -> Structure {
        Structure::Over(Visit::WhilePassing)
    }

    fn digest(&self, digest: &mut Digest, children: usize) {
        digest.put(children);
    }
}
