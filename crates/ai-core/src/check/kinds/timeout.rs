//! `timeout`: how long a node may take.

use super::*;

pub(super) fn read(checker: &mut Checker, fields: Fields) -> Option<Timeout> {
    Some(Timeout(checker.seconds(fields.get("timeout")?)))
}

impl DecoratorRules for Timeout {
    fn endings(&self, mut inside: Endings) -> Endings {
        inside.fail = inside.fail.max(May::Later);
        inside
    }

    fn describe(&self, out: &mut Description) {
        out.decorators.add("timeout", &self.0);
        out.aborts.push(("timeout", out.subtree.clone()));
    }
}
