//! `repeat` and `retry`: a count of passes, or `forever`.

use super::*;

pub(super) fn read(checker: &mut Checker, fields: Fields) -> Option<Loop> {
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
    let (limit, count) = match count.as_text() {
        Some(word) if word == "forever" || checker.is_forever(count) => (None, None),
        Some(_) => (Some(u32::MAX), Some(checker.quantity(count))),
        None => (Some(checker.reader.integer(count, 1..=u32::MAX)?), None),
    };
    Some(Loop { looping: Looping { again, limit }, count })
}

pub(super) fn keyword(looping: Looping) -> &'static str {
    if looping.again[1] { "repeat" } else { "retry" }
}

impl DecoratorRules for Loop {
    fn endings(&self, mut inside: Endings) -> Endings {
        let looping @ Looping { again, limit } = self.looping;
        if limit != Some(1) {
            inside.longest = f64::INFINITY;
        }
        if self.count.is_some() {
            // There may be no pass, one, or many.
            *(if again[1] { &mut inside.succeed } else { &mut inside.fail }) = May::AtOnce;
            return inside.seen_as(inside.outlooks().chain([Start, Outlook::of(again[1])]));
        }
        let soonest = if limit.is_some() { May::Later } else { May::Never };
        if limit != Some(1) && again[1] {
            (inside.succeed, inside.blinds) = (inside.succeed.min(soonest), false);
        } else if limit != Some(1) {
            (inside.fail, inside.misleads) = (inside.fail.min(soonest), false);
        }
        inside.seen_as(inside.outlooks().map(|outlook| outlook.looped(looping)))
    }

    fn describe(&self, out: &mut Description) {
        let limit = || self.looping.limit.map_or("forever".to_owned(), |limit| limit.to_string());
        out.decorators.add(keyword(self.looping), self.count.as_ref().map_or_else(limit, Formula::to_string));
    }
}
