//! `until`: a condition to wait for.

use super::*;

pub(super) const SYNTAX: KindSyntax = KindSyntax { keyword: "until", fields: &[], read };

fn read(checker: &mut Checker, body: &Item, _: Fields) -> Option<KindData> {
    Some(KindData::Until(Until { condition: checker.condition(body) }))
}

impl KindRules for Until {
    fn structure(&self) -> Structure {
        Structure::Stated(Endings::new(May::unless(&self.condition, false), May::Never, [Start, Pass]))
    }

    fn readiness(&self) -> Readiness<'_> {
        Readiness::Always
    }

    fn review(&self, review: &mut Review) {
        review.condition(review.field("until"), &self.condition);
    }

    fn footprint<'a>(&'a self, out: &mut Footprint<'a>) {
        out.add(Usage::Tested, [&self.condition]);
    }

    fn digest(&self, digest: &mut Digest, _: usize) {
        digest.formula(&self.condition);
    }

    fn summary<'a>(&'a self, _: &'a Model) -> Summary<'a> {
        Summary::Text(Cow::Borrowed(&self.condition.text))
    }
}
