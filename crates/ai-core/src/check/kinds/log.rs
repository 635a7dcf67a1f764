//! `log`: the text of a marker.

use super::*;

pub(super) const SYNTAX: KindSyntax = KindSyntax { keyword: "log", fields: &[], read };

fn read(checker: &mut Checker, body: &Item, _: Fields) -> Option<KindData> {
    Some(KindData::Log(Log { text: checker.label(body) }))
}

impl KindRules for Log {
    fn structure(&self) -> Structure {
        Structure::Stated(Endings::new(May::AtOnce, May::Never, [Pass]).within(0.0))
    }

    fn readiness(&self) -> Readiness<'_> {
        Readiness::Always
    }

    fn footprint(&self, _: &mut Footprint) {}

    fn digest(&self, digest: &mut Digest, _: usize) {
        digest.put(&*self.text);
    }

    fn summary<'a>(&'a self, _: &'a Model) -> Summary<'a> {
        Summary::Text(Cow::Borrowed(&self.text))
    }
}
