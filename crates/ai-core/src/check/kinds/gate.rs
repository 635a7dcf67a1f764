//! The gate: `let`, `uninterruptible`, `if`, `while`, `cooldown`, `claim` and `chance`.

use super::*;

pub(super) fn read(checker: &mut Checker, fields: Fields) -> Option<Gate> {
    let gate = Gate {
        lets: fields.get("let").map_or(Vec::new(), |item| checker.lets(item)),
        uninterruptible: checker.flag(fields, "uninterruptible"),
        only_if: fields.get("if").map(|item| checker.condition(item)),
        only_while: fields.get("while").map(|item| checker.condition(item)),
        cooldown: fields.get("cooldown").and_then(|item| checker.cooldown(item)),
        claim: fields.get("claim").map_or(Vec::new(), |item| checker.claim(item)),
        chance: fields.get("chance").map(|item| chance(checker, item)),
    };
    (gate != Gate::default()).then_some(gate)
}

fn chance(checker: &mut Checker, item: &Item) -> Formula {
    if item.as_number().is_some_and(|chance| !(0.0..=1.0).contains(&chance)) {
        checker.reader.expected(item, "a probability from 0 to 1");
    }
    checker.quantity(item)
}

impl Gate {
    /// Whether a cooldown or a claim can close it.
    pub(crate) fn is_rationed(&self) -> bool {
        self.cools() || !self.claim.is_empty()
    }

    /// Whether it has a cooldown that can ever be running.
    pub(crate) fn cools(&self) -> bool {
        self.cooldown.as_ref().is_some_and(|cooldown| cooldown.seconds.constant() != Some(0.0))
    }
}

impl DecoratorRules for Gate {
    fn endings(&self, mut inside: Endings) -> Endings {
        // A `chance` that is unset stands for an argument which only a `run` of the brain will give.
        let is_sure =
            |chance: &Formula| matches!(chance.expr, Expr::Constant(odds) if odds >= 1.0 || odds.is_nan());
        inside.misleads |= !self.chance.as_ref().is_none_or(is_sure);
        let mut tests = [&self.only_if, &self.only_while, &self.chance].into_iter().flatten();
        if self.is_rationed() || tests.any(|test| May::unless(test, true) != May::Never) {
            inside.fail = May::AtOnce;
            return inside.seen_as(inside.outlooks().chain([Fail]));
        }
        inside
    }

    fn review(&self, review: &mut Review) {
        review.gate_conditions(self);
    }

    fn describe(&self, out: &mut Description) {
        out.decorators.list("let", self.lets.iter().map(|(name, value)| format!("{}: {value}", name.name)));
        out.decorators.flag("uninterruptible", self.uninterruptible);
        out.decorators.add_any("if", self.only_if.as_ref());
        out.decorators.add_any("while", self.only_while.as_ref());
        out.decorators
            .add_any("cooldown", self.cooldown.as_ref().map(|each| cooldown::text(out.model, each)));
        out.decorators.list("claim", self.claim.iter().map(|part| part.text(out.model)));
        out.decorators.add_any("chance", self.chance.as_ref());
        out.aborts.extend(self.only_while.as_ref().map(|_| ("while", out.subtree.clone())));
    }
}
