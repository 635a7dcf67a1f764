//! `result`: what to make of a node's result.

use super::*;

const REWRITES: [(&str, Rewrite); 3] =
    [("invert", Rewrite::Invert), ("success", Rewrite::Success), ("failure", Rewrite::Failure)];

pub(super) fn read(checker: &mut Checker, fields: Fields) -> Option<Rewrite> {
    checker.reader.choice(fields.get("result")?, "result", &REWRITES)
}

impl DecoratorRules for Rewrite {
    fn endings(&self, mut inside: Endings) -> Endings {
        let [mut succeed, mut fail] = [(May::Never, false); 2];
        for (success, may, hides) in
            [(true, inside.succeed, inside.blinds), (false, inside.fail, inside.misleads)]
        {
            let becomes = if self.result(success) { &mut succeed } else { &mut fail };
            *becomes = (becomes.0.max(may), becomes.1 || hides);
        }
        ((inside.succeed, inside.blinds), (inside.fail, inside.misleads)) = (succeed, fail);
        inside.seen_as(inside.outlooks().map(|outlook| outlook.rewritten(*self)))
    }

    fn describe(&self, out: &mut Description) {
        out.decorators.add("result", REWRITES[*self as usize].0);
    }
}
