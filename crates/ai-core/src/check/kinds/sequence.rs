//! `sequence`: children in order, until one fails.

use super::*;

pub(super) const SYNTAX: KindSyntax = KindSyntax { keyword: "sequence", fields: &["resume"], read };

fn read(checker: &mut Checker, body: &Item, fields: Fields) -> Option<KindData> {
    checker.plain_children(&SYNTAX, body);
    Some(KindData::Sequence(Sequence { resume: resume::read(checker, fields) }))
}

impl KindRules for Sequence {
    fn structure(&self) -> Structure {
        Structure::Over(Visit::WhilePassing)
    }

    fn readiness(&self) -> Readiness<'_> {
        Readiness::WithAllChildren
    }

    fn footprint<'a>(&'a self, out: &mut Footprint<'a>) {
        out.times(&self.resume);
        if self.resume.is_none() {
            out.conduct = Conduct::FailsByChildren;
        }
    }

    fn digest(&self, digest: &mut Digest, children: usize) {
        resume::digest(self.resume.as_ref(), digest.put(children));
    }

    fn resume(&self) -> Option<&Seconds> {
        self.resume.as_ref()
    }
}
