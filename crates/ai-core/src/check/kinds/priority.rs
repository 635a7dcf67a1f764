//! `priority`: children by rank.

use super::*;

pub(super) const SYNTAX: KindSyntax = KindSyntax { keyword: "priority", fields: &["retry_after"], read };

fn read(checker: &mut Checker, body: &Item, fields: Fields) -> Option<KindData> {
    checker.plain_children(&SYNTAX, body);
    Some(KindData::Priority(Priority { retry_after: checker.retry_after(fields) }))
}

impl KindRules for Priority {
    fn structure(&self) -> Structure {
        Structure::Over(Visit::FirstReady)
    }

    fn readiness(&self) -> Readiness<'_> {
        Readiness::WithAnyChild
    }

    fn review(&self, review: &mut Review) {
        review.ranked_children();
    }

    fn footprint(&self, out: &mut Footprint) {
        out.conduct = Conduct::PrefersEarlier;
    }

    fn digest(&self, digest: &mut Digest, children: usize) {
        digest.put((children, self.retry_after));
    }

    fn describe(&self, out: &mut Description) {
        out.properties.add("retry_after", seconds(self.retry_after));
    }

    fn describe_child(&self, _: usize, out: &mut Description) {
        out.aborts.push(("takeover", out.later.clone()));
    }
}
