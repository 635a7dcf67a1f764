//! `check`: a condition to test.

use super::*;

pub(super) const SYNTAX: KindSyntax = KindSyntax { keyword: "check", fields: &[], read };

fn read(checker: &mut Checker, body: &Item, _: Fields) -> Option<KindData> {
    Some(KindData::Check(Check { condition: checker.condition(body) }))
}

impl KindRules for Check {
    fn structure(&self) -> Structure {
        let [succeed, fail] = [false, true].map(|answer| May::unless(&self.condition, answer));
        Structure::Stated(Endings::new(succeed, fail, [Pass, Outlook::of(fail == May::Never)]).within(0.0))
    }

    fn readiness(&self) -> Readiness<'_> {
        Readiness::When(&self.condition)
    }

    fn review(&self, review: &mut Review) {
        review.checked_condition(review.field("check"), &self.condition);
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
