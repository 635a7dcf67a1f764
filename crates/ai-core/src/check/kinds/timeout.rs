//! `timeout`: how long a node may take.

use super::*;

pub(super) fn read(checker: &mut Checker, fields: Fields) -> Option<Timeout> {
    Some(Timeout(checker.seconds(fields.get("timeout")?)))
}

impl DecoratorRules for Timeout {
    fn endings(&self, mut inside: Endings) -> Endings {
        inside.fail = inside.fail.max(May::Later);
        // Even with no time, the node is entered before it is stopped.
        inside.within(inside.longest.min(self.0.bounds()[1].max(f64::MIN_POSITIVE)))
    }

    fn describe(&self, out: &mut Description) {
        out.decorators.add("timeout", &self.0);
        out.aborts.push(("timeout", out.subtree.clone()));
    }
}
