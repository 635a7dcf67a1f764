//! `forget`: the entity that the agent's senses are to forget.

use super::*;
use crate::check::expression::ExprType;

pub(super) const SYNTAX: KindSyntax = KindSyntax { keyword: "forget", fields: &[], read };

fn read(checker: &mut Checker, body: &Item, _: Fields) -> Option<KindData> {
    Some(KindData::Forget(Forget { target: checker.formula(body, &ExprType::Entity) }))
}

impl KindRules for Forget {
    fn structure(&self) -> Structure {
        let mut endings = Endings::new(May::AtOnce, May::Never, [Start]).within(0.0);
        endings.blinds = true;
        Structure::Stated(endings)
    }

    fn readiness(&self) -> Readiness<'_> {
        Readiness::Always
    }

    fn footprint<'a>(&'a self, out: &mut Footprint<'a>) {
        out.add(Usage::Other, [&self.target]);
        (out.forgets, out.unbounded) = (true, Some("forgets a target"));
    }

    fn digest(&self, digest: &mut Digest, _: usize) {
        digest.formula(&self.target);
    }

    fn summary<'a>(&'a self, _: &'a Model) -> Summary<'a> {
        Summary::Text(Cow::Borrowed(&self.target.text))
    }
}
