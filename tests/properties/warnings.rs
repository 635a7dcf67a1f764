//! What a warning says can never happen, never does.

use std::collections::HashSet;

use ai_core::Diagnostic;
use ai_core::internal::{Survey, Way};
use wily_tests::{Habits, Host, for_each_seed};

fn offset(warning: &Diagnostic, text: &str) -> usize {
    let before: usize = text.split_inclusive('\n').take(warning.line().unwrap() - 1).map(str::len).sum();
    before + text[before..].char_indices().nth(warning.column().unwrap() - 1).unwrap().0
}

/// Whether the warning says that the node which is written from `start` is never entered.
fn condemns(warning: &Diagnostic, at: usize, text: &str, start: usize) -> bool {
    let Some(before) = text.get(start..at) else { return false };
    let is_own_field = before.matches('{').count() == before.matches('}').count() + 1;
    let is_gate = ["\"if\":", "\"while\":"].iter().any(|field| before.trim_end().ends_with(field));
    match warning.name() {
        Some("unreachable") => before.is_empty(),
        // A settle enters nodes without testing the `while` around them.
        Some("never_true") => {
            is_own_field && is_gate && warning.message().starts_with("this can never be true,")
        }
        _ => false,
    }
}

#[test]
fn a_node_that_a_warning_calls_unreachable_is_never_entered() {
    for_each_seed(30, |seed| {
        let (mut host, mut world) = Host::new(seed, Habits::default());
        let source = host.asset().source();
        let (survey, text) = (Survey::of(std::slice::from_ref(&source)), source.text());
        let mut condemned = HashSet::new();
        for warning in survey.diagnostics.as_ref().unwrap() {
            let at = offset(warning, text);
            for (brain, (_, nodes)) in survey.brains.iter().enumerate() {
                let around = nodes.iter().enumerate().filter(|(_, node)| node.span.bytes.contains(&at));
                let found = around.filter(|(_, node)| condemns(warning, at, text, node.span.bytes.start));
                condemned.extend(found.map(|(node, _)| (brain, node)));
            }
        }
        world.set_tracing(true);
        (0..1500).for_each(|_| drop(host.play(&mut world)));
        let mut passages = Vec::new();
        world.take_passages(&mut passages);
        for passage in passages.iter().filter(|passage| passage.way == Way::Entered) {
            let (brain, node) = (passage.brain.index(), passage.node.index());
            let written = &text[survey.brains[brain].1[node].span.bytes.clone()];
            assert!(!condemned.contains(&(brain, node)), "{passage:?} is into {written}");
        }
    });
}
