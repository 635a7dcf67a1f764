//! `cooldown`: a node's own, or a shared one by name. It is part of the gate.

use super::*;
use crate::value::KeyScope;

const COOLDOWN_STARTS: [(&str, CooldownStart); 3] =
    [("end", CooldownStart::End), ("start", CooldownStart::Start), ("success", CooldownStart::Success)];

impl Checker {
    pub(super) fn cooldown(&mut self, item: &Item) -> Option<Cooldown> {
        let Some(name) = item.get("shared") else {
            let cooldown = self.own_cooldown(item, &["seconds", "from", "per_candidate", "shared"]);
            let per_candidate =
                item.get("per_candidate").filter(|flag| self.reader.boolean(flag) == Some(true));
            if let Some(flag) = per_candidate.filter(|_| self.locals.variables().next().is_none()) {
                self.reader.error(
                    flag,
                    "`per_candidate` needs a `for_each` on this node, or around it in the same brain",
                );
            }
            return Some(Cooldown { per_candidate: per_candidate.is_some(), ..cooldown });
        };
        for entry in self.reader.entries(item).iter().filter(|entry| entry.name() != "shared") {
            self.reader.error(&entry.key, "a shared cooldown takes all its settings from `cooldowns`");
        }
        let cooldown = find(&self.cooldowns, &mut self.reader, name, "cooldown")?.clone();
        self.expand(cooldown.seconds.formulas().iter().map(|formula| formula.text.len()).sum(), name);
        Some(cooldown)
    }

    /// SECONDS, or a mapping of `known` fields with `seconds` and `from` among them.
    pub(crate) fn own_cooldown(&mut self, item: &Item, known: &[&str]) -> Cooldown {
        let seconds = match item.as_mapping() {
            Some(_) => {
                let fields = self.reader.fields(item, known);
                self.reader.required(fields, "seconds")
            }
            None => Some(item),
        };
        let from = item.get("from").and_then(|from| self.reader.choice(from, "moment", &COOLDOWN_STARTS));
        Cooldown {
            seconds: seconds.map_or_else(|| Seconds::Exactly(null()), |item| self.seconds_or_forever(item)),
            from: from.unwrap_or(CooldownStart::End),
            shared: None,
            per_candidate: false,
        }
    }
}

/// A `from` or a scope that is the default goes unsaid.
pub(super) fn text(model: &Model, cooldown: &Cooldown) -> String {
    let from = match cooldown.from {
        CooldownStart::End => "",
        CooldownStart::Start => ", from start",
        CooldownStart::Success => ", from success",
    };
    let shared = cooldown.shared.map(|id| &model.cooldowns[id.index()]).map(|shared| {
        let scope = match shared.scope {
            KeyScope::Agent => "",
            KeyScope::Group => " by the group",
            KeyScope::World => " by the world",
        };
        format!(", shared as {}{scope}", shared.name)
    });
    let each = if cooldown.per_candidate { ", for each candidate" } else { "" };
    format!("{}{from}{each}{}", cooldown.seconds, shared.unwrap_or_default())
}

impl Digest<'_> {
    pub(super) fn cooldown(
        &mut self,
        Cooldown { seconds, from, shared, per_candidate }: &Cooldown,
    ) -> &mut Self {
        if *per_candidate {
            self.put("per candidate");
        }
        let shared = shared.map(|id| &self.model.cooldowns[id.index()]);
        self.put((*from as u8, shared.map(|shared| (&shared.name, shared.scope as u8)))).seconds(seconds)
    }
}
