//! `finally`: keys to write as a node ends.

use super::*;

pub(super) fn read(checker: &mut Checker, fields: Fields) -> Option<Finally> {
    Some(Finally(checker.assignments(fields.get("finally")?))).filter(|finally| !finally.0.is_empty())
}

impl DecoratorRules for Finally {
    fn endings(&self, inside: Endings) -> Endings {
        inside
    }

    fn review(&self, review: &mut Review) {
        review.assignments(review.field("finally"), &self.0);
    }

    fn describe(&self, out: &mut Description) {
        out.decorators.list("finally", out.written(&self.0));
    }
}
