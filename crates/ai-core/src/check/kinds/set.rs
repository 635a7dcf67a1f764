//! `set` and `clear`: keys to write.

use super::*;

pub(super) const SYNTAX: KindSyntax = KindSyntax { keyword: "set", fields: &[], read };
pub(super) const CLEAR: KindSyntax = KindSyntax { keyword: "clear", fields: &[], read: read_clear };

fn read(checker: &mut Checker, body: &Item, _: Fields) -> Option<KindData> {
    Some(KindData::Set(Assign { assignments: checker.assignments(body) }))
}

fn read_clear(checker: &mut Checker, body: &Item, _: Fields) -> Option<KindData> {
    let (key, _) = checker.symbols.writable(&mut checker.reader, body)?;
    Some(KindData::Set(Assign { assignments: vec![Assignment { key, value: null() }] }))
}

impl KindRules for Assign {
    fn structure(&self) -> Structure {
        let mut endings = Endings::new(May::AtOnce, May::Never, [Start]).within(0.0);
        endings.blinds = true;
        Structure::Stated(endings)
    }

    fn readiness(&self) -> Readiness<'_> {
        Readiness::Always
    }

    fn review(&self, review: &mut Review) {
        review.assignments(review.item().get("clear").unwrap_or(review.field("set")), &self.assignments);
    }

    fn footprint<'a>(&'a self, out: &mut Footprint<'a>) {
        out.writes(&self.assignments);
    }

    fn digest(&self, digest: &mut Digest, _: usize) {
        digest.assignments(&self.assignments);
    }

    fn summary<'a>(&'a self, model: &'a Model) -> Summary<'a> {
        Summary::Abridged(
            joined(self.assignments.iter().map(|each| &model.keys[each.key.index()].name)).into(),
        )
    }

    fn describe(&self, out: &mut Description) {
        out.properties.list("set", out.written(&self.assignments));
    }
}
