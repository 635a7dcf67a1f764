//! Names that nothing in a library uses. The host may, so these are found only on request.

use std::collections::HashSet;

use super::Warning;
use crate::check::checker::Checker;
use crate::check::handles::Handles;
use crate::check::sections::Sections;
use crate::document::{Diagnostic, Entry, Source, quoted};

/// The `unused` warnings of some files that load as one library.
pub fn unused_names(sources: &[Source]) -> Vec<Diagnostic> {
    let mut checker = Checker::default();
    checker.reader.uses = Some(Vec::new());
    let Some(sections) = checker.read_all_but_rules(sources, &Handles::default()) else { return Vec::new() };
    checker.findings.clear();
    let used = checker.take_used_names();
    checker.read_rules(&sections.rules);
    let in_rules = checker.take_used_names();

    let Sections { keys, beliefs, actions, slots, cooldowns, trees, utility, goap, .. } = &sections;
    // The host can give an agent any other brain.
    let needs_a_run = |entry: &&Entry| {
        checker
            .brains
            .get(entry.name())
            .is_some_and(|brain| brain.parameters.iter().any(|it| it.default.is_none()))
    };
    let routines = Vec::from_iter([trees, utility, goap].into_iter().flatten().filter(needs_a_run).cloned());
    for (entries, namespace, what, advice) in [
        (keys, "key", "key", "remove it, unless it is the host's"),
        (beliefs, "key", "belief", "remove it, unless it is the host's"),
        (actions, "action", "action", "remove it, unless it is the host's"),
        (slots, "slot", "slot", "remove it, unless it is the host's"),
        (cooldowns, "cooldown", "cooldown", "name it as `cooldown: { shared: NAME }`, or remove it"),
        (&routines, "brain", "brain", "it needs arguments, so `run` it or remove it"),
    ] {
        for entry in entries {
            let (name, quoted) = ((namespace, entry.name().to_owned()), quoted(entry.name()));
            let message = match (used.contains(&name), in_rules.contains(&name)) {
                (true, _) => continue,
                (_, true) => format!("a rule names the {what} {quoted}, but no brain uses it"),
                _ => format!("nothing uses the {what} {quoted}; {advice}"),
            };
            checker.findings.note(Warning::Unused, &entry.key, message);
        }
    }
    checker.findings.report(&mut checker.reader);
    checker.reader.finish().unwrap_or_default()
}

impl Checker {
    /// Those since the last call, each with what it names.
    fn take_used_names(&mut self) -> HashSet<(&'static str, String)> {
        self.reader
            .uses
            .replace(Vec::new())
            .into_iter()
            .flatten()
            .map(|each| (each.what, each.name))
            .collect()
    }
}
