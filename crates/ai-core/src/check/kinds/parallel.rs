//! `parallel`: a main branch, and side branches that may loop.

use super::*;

pub(super) const SYNTAX: KindSyntax = KindSyntax { keyword: "parallel", fields: &[], read };

fn read(checker: &mut Checker, body: &Item, _: Fields) -> Option<KindData> {
    let mut loops = Vec::new();
    for item in checker.child_items(&SYNTAX, body) {
        let fields = checker.node(item, if loops.is_empty() { &[] } else { &["loop"] }, None);
        loops.push(checker.flag(fields, "loop"));
    }
    Some(KindData::Parallel(Parallel { loops }))
}

impl KindRules for Parallel {
    fn structure(&self) -> Structure {
        Structure::Over(Visit::First)
    }

    fn digest(&self, digest: &mut Digest, _: usize) {
        digest.each(&self.loops, Digest::put);
    }

    fn describe_child(&self, ordinal: usize, out: &mut Description) {
        out.properties.flag("loop", self.loops[ordinal]);
    }
}
