//! `selector`: children in order, until one succeeds.

use super::*;

pub(super) const SYNTAX: KindSyntax = KindSyntax { keyword: "selector", fields: &[], read };

fn read(checker: &mut Checker, body: &Item, _: Fields) -> Option<KindData> {
    checker.plain_children(&SYNTAX, body);
    Some(KindData::Selector(Selector {}))
}

impl KindRules for Selector {
    fn structure(&self) -> Structure {
        Structure::Over(Visit::WhileFailing)
    }

    fn readiness(&self) -> Readiness<'_> {
        Readiness::WithAnyChild
    }

    fn footprint(&self, _: &mut Footprint) {}

    fn digest(&self, digest: &mut Digest, children: usize) {
        digest.put(children);
    }
}
