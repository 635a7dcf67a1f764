//! `finish`: a result.

use super::*;

pub(super) const SYNTAX: KindSyntax = KindSyntax { keyword: "finish", fields: &[], read };

fn read(checker: &mut Checker, body: &Item, _: Fields) -> Option<KindData> {
    let success = checker.reader.choice(body, "result", &[("success", true), ("failure", false)])?;
    Some(KindData::Finish(Finish { success }))
}

impl KindRules for Finish {
    fn structure(&self) -> Structure {
        let may = |success| if success == self.success { May::AtOnce } else { May::Never };
        Structure::Stated(Endings::new(may(true), may(false), [Outlook::of(self.success)]).within(0.0))
    }

    fn readiness(&self) -> Readiness<'_> {
        if self.success { Readiness::Always } else { Readiness::Unknown }
    }

    fn footprint(&self, _: &mut Footprint) {}

    fn digest(&self, digest: &mut Digest, _: usize) {
        digest.put(self.success);
    }

    fn summary<'a>(&'a self, _: &'a Model) -> Summary<'a> {
        Summary::Text(if self.success { "success" } else { "failure" }.into())
    }
}
