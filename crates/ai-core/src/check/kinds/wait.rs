//! `wait`: a time, `forever`, or a range to draw one from.

use super::*;

pub(super) const SYNTAX: KindSyntax = KindSyntax { keyword: "wait", fields: &[], read };

fn read(checker: &mut Checker, body: &Item, _: Fields) -> Option<KindData> {
    Some(KindData::Wait(Wait { seconds: checker.seconds_or_forever(body) }))
}

impl KindRules for Wait {
    fn structure(&self) -> Structure {
        let endings = match self.seconds.constant().filter(|time| !time.is_nan()) {
            Some(f64::INFINITY) => Endings::new(May::Never, May::Never, [Start]),
            Some(time) => Endings::new(May::Later, May::Never, [if time > 0.0 { Start } else { Pass }]),
            None => Endings::ACTION.seen_as([Start, Pass, Fail]),
        };
        Structure::Stated(endings.within(self.seconds.bounds()[1]))
    }

    fn readiness(&self) -> Readiness<'_> {
        Readiness::Given(self.seconds.formulas())
    }

    fn footprint<'a>(&'a self, out: &mut Footprint<'a>) {
        out.times([&self.seconds]);
        if self.seconds.constant().is_some_and(|seconds| !seconds.is_nan()) {
            out.conduct = Conduct::FailsByChildren;
        }
    }

    fn digest(&self, digest: &mut Digest, _: usize) {
        digest.seconds(&self.seconds);
    }

    fn summary<'a>(&'a self, _: &'a Model) -> Summary<'a> {
        Summary::Text(self.seconds.to_string().into())
    }
}
