//! `repeat` and `retry`: a count of passes, or `forever`.

use super::*;

pub(super) fn read(checker: &mut Checker, fields: Fields) -> Option<Looping> {
    let (count, again) = match (fields.item().entry("repeat"), fields.item().entry("retry")) {
        (Some(repeat), None) => (&repeat.value, [false, true]),
        (None, Some(retry)) => (&retry.value, [true, false]),
        (Some(_), Some(retry)) => {
            let message = "`repeat` and `retry` cannot be on one node; nest it in a one-child `sequence`";
            checker.reader.error(&retry.key, message);
            return None;
        }
        (None, None) => return None,
    };
    let limit = match count.as_text() {
        Some(_) => checker.reader.choice(count, "count", &[("forever", None)])?,
        None => Some(checker.reader.integer(count, 1..=u32::MAX)?),
    };
    Some(Looping { again, limit })
}

pub(super) fn keyword(looping: Looping) -> &'static str {
    if looping.again[1] { "repeat" } else { "retry" }
}

impl DecoratorRules for Looping {
    fn endings(&self, mut inside: Endings) -> Endings {
        let soonest = if self.limit.is_some() { May::Later } else { May::Never };
        if self.limit != Some(1) && self.again[1] {
            (inside.succeed, inside.blinds) = (inside.succeed.min(soonest), false);
        } else if self.limit != Some(1) {
            (inside.fail, inside.misleads) = (inside.fail.min(soonest), false);
        }
        inside.seen_as(inside.outlooks().map(|outlook| outlook.looped(*self)))
    }

    fn describe(&self, out: &mut Description) {
        out.decorators
            .add(keyword(*self), self.limit.map_or("forever".to_owned(), |limit| limit.to_string()));
    }
}
