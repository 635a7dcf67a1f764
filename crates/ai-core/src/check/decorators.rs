use super::checker::{Checker, null};
use crate::document::{Fields, Item};
use crate::model::{Cooldown, CooldownStart, Decorators, Formula, Looping, Rewrite, Seconds, Service};

pub(super) const DECORATORS: [&str; 12] = [
    "name",
    "uninterruptible",
    "if",
    "while",
    "cooldown",
    "chance",
    "finally",
    "timeout",
    "result",
    "repeat",
    "retry",
    "services",
];

const REWRITES: [(&str, Rewrite); 3] =
    [("invert", Rewrite::Invert), ("success", Rewrite::Success), ("failure", Rewrite::Failure)];

const COOLDOWN_STARTS: [(&str, CooldownStart); 3] =
    [("end", CooldownStart::End), ("start", CooldownStart::Start), ("success", CooldownStart::Success)];

impl Checker {
    pub(super) fn decorators(&mut self, fields: Fields) -> Decorators {
        let services = fields.get("services").map_or(&[][..], |item| self.reader.list(item));
        Decorators {
            uninterruptible: self.flag(fields, "uninterruptible"),
            only_if: fields.get("if").map(|item| self.condition(item)),
            only_while: fields.get("while").map(|item| self.condition(item)),
            cooldown: fields.get("cooldown").and_then(|item| self.cooldown(item)),
            chance: fields.get("chance").map(|item| self.chance(item)),
            finally: fields.get("finally").map_or(Vec::new(), |item| self.assignments(item)),
            timeout: fields.get("timeout").map(|item| self.seconds(item)),
            result: fields.get("result").and_then(|item| self.reader.choice(item, "result", &REWRITES)),
            looping: self.looping(fields),
            services: services.iter().filter_map(|item| self.service(item)).collect(),
        }
    }

    fn cooldown(&mut self, item: &Item) -> Option<Cooldown> {
        let Some(name) = item.get("shared") else {
            return Some(self.own_cooldown(item, &["seconds", "from", "shared"]));
        };
        for entry in self.reader.entries(item).iter().filter(|entry| entry.name() != "shared") {
            self.reader.error(&entry.key, "a shared cooldown takes all its settings from `cooldowns`");
        }
        let cooldown = self.cooldowns.find(&mut self.reader, name, "cooldown")?.clone();
        let formulas = match &cooldown.seconds {
            Seconds::Exactly(formula) => std::slice::from_ref(formula),
            Seconds::Between(pair) => &pair[..],
        };
        self.expand(formulas.iter().map(|formula| formula.text.len()).sum(), name);
        Some(cooldown)
    }

    /// SECONDS, or a mapping of `known` fields with `seconds` and `from` among them.
    pub(super) fn own_cooldown(&mut self, item: &Item, known: &[&str]) -> Cooldown {
        let seconds = match item.as_mapping() {
            Some(_) => {
                let fields = self.reader.fields(item, known);
                self.reader.required(fields, "seconds")
            }
            None => Some(item),
        };
        let from = item.get("from").and_then(|from| self.reader.choice(from, "moment", &COOLDOWN_STARTS));
        Cooldown {
            seconds: seconds.map_or_else(|| Seconds::Exactly(null()), |item| self.seconds(item)),
            from: from.unwrap_or(CooldownStart::End),
            shared: None,
        }
    }

    fn chance(&mut self, item: &Item) -> Formula {
        if item.as_number().is_some_and(|chance| !(0.0..=1.0).contains(&chance)) {
            self.reader.expected(item, "a probability from 0 to 1");
        }
        self.quantity(item)
    }

    fn looping(&mut self, fields: Fields) -> Option<Looping> {
        match (fields.item().entry("repeat"), fields.item().entry("retry")) {
            (Some(repeat), None) => self.passes(&repeat.value).map(Looping::Repeat),
            (None, Some(retry)) => self.passes(&retry.value).map(Looping::Retry),
            (Some(_), Some(retry)) => {
                let message = "`repeat` and `retry` cannot be on one node; nest it in a one-child `sequence`";
                self.reader.error(&retry.key, message);
                None
            }
            (None, None) => None,
        }
    }

    fn passes(&mut self, item: &Item) -> Option<Option<u32>> {
        match item.as_text() {
            Some(_) => self.reader.choice(item, "count", &[("forever", None)]),
            None => self.reader.integer(item, 1..=u32::MAX).map(Some),
        }
    }

    fn service(&mut self, item: &Item) -> Option<Service> {
        let fields = self.reader.fields(item, &["every", "set"]);
        let every = self.reader.required(fields, "every").map(|item| self.seconds(item));
        let set = self.reader.required(fields, "set").map(|item| self.assignments(item));
        Some(Service { every: every?, set: set? })
    }
}
