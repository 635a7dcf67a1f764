//! Gathers warnings, and keeps those that hold at every use and are not allowed.

use std::collections::{BTreeMap, HashMap};

use indexmap::IndexMap;

use super::Warning;
use crate::check::checker::Checker;
use crate::document::{Item, Position, Reader};

#[derive(Default)]
pub(crate) struct Findings {
    /// By what is pointed at, and then by the node whose uses count.
    found: IndexMap<(Warning, Position, Option<Position>), Finding>,
    /// How often each written node has been reviewed: once for each `run` that leads to it.
    uses: HashMap<Position, usize>,
    /// Where each stretch of text in which a warning is allowed begins, and where it ends.
    allowed: BTreeMap<(Warning, Position), Position>,
}

struct Finding {
    at: Item,
    message: String,
    /// At how many of its node's uses it has been found, counting from the first with none left out.
    uses: usize,
}

impl Findings {
    /// For a mistake that one use is enough to show.
    pub(in crate::check) fn note(&mut self, warning: Warning, at: &Item, message: impl Into<String>) {
        let finding = || Finding { at: at.clone(), message: message.into(), uses: 0 };
        self.found.entry((warning, at.position(), None)).or_insert_with(finding);
    }

    /// Forgets what has been found, but not what is allowed.
    pub(super) fn clear(&mut self) {
        self.found.clear();
    }

    pub(super) fn begin_use(&mut self, node: &Item) {
        *self.uses.entry(node.position()).or_default() += 1;
    }

    /// For a mistake only if it is found at every use of `node`.
    pub(super) fn note_at_use(&mut self, warning: Warning, node: &Item, at: &Item, message: String) {
        let finding = || Finding { at: at.clone(), message, uses: 0 };
        let finding =
            self.found.entry((warning, at.position(), Some(node.position()))).or_insert_with(finding);
        if self.uses.get(&node.position()) == Some(&(finding.uses + 1)) {
            finding.uses += 1;
        }
    }

    /// Reads the `allow` of `owner`, which covers all of it, and the `name` that it stands under.
    fn read_allow(&mut self, reader: &mut Reader, name: Option<&Item>, owner: &Item) {
        let Some(item) = owner.get("allow").filter(|item| !item.is_null()) else { return };
        for word in item.as_list().unwrap_or(std::slice::from_ref(item)) {
            let Some(warning) = reader.choice(word, "warning", Warning::NAMES) else { continue };
            self.allowed.insert((warning, owner.position()), owner.end());
            self.allowed.extend(name.map(|name| ((warning, name.position()), name.end())));
        }
    }

    pub(in crate::check) fn report(mut self, reader: &mut Reader) {
        let mut outer = None;
        self.allowed.retain(|&(warning, _), &mut end| {
            let is_outermost = outer < Some((warning, end));
            outer = outer.max(Some((warning, end)));
            is_outermost
        });
        let is_allowed = |warning, at| {
            let around = self.allowed.range(..=(warning, at)).next_back();
            around.is_some_and(|(&(allowed, _), &end)| allowed == warning && at < end)
        };
        for (&(warning, at, node), finding) in &self.found {
            let holds = |node| self.uses.get(&node) == Some(&finding.uses) && !is_allowed(warning, node);
            if node.is_none_or(holds) && !is_allowed(warning, at) {
                reader.warn(&finding.at, warning.name(), &finding.message);
            }
        }
    }
}

impl Checker {
    #[inline(never)]
    pub(in crate::check) fn read_allow(&mut self, name: Option<&Item>, owner: &Item) {
        self.findings.read_allow(&mut self.reader, name, owner);
    }
}
