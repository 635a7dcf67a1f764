mod allowing;
mod choices;
mod conditions;
mod endings;
mod writes;

use super::{load, pointed_at};
use crate::check::{check, unused_names};
use crate::document::{Diagnostic, Source};

fn tree(node: &str) -> String {
    format!("trees: {{ main: {{ {node} }} }}")
}

/// Each case is a snippet, and the text that its one warning points at.
#[track_caller]
fn assert_each_warns(name: &str, wrap: impl Fn(&str) -> String, cases: &[(&str, &str)]) {
    let is_wrong = |(snippet, place): &(String, &str)| {
        let is_right =
            |it: &Diagnostic| it.name() == Some(name) && pointed_at(it, snippet).starts_with(place);
        !matches!(&load(snippet).warnings[..], [warning] if is_right(warning))
    };
    let wrong = cases.iter().map(|(case, place)| (wrap(case), *place)).filter(is_wrong);
    let wrong = Vec::from_iter(wrong.map(|(snippet, _)| shown(&snippet)));
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[track_caller]
fn assert_none_warns(wrap: impl Fn(&str) -> String, cases: &[&str]) {
    let wrong = cases.iter().map(|case| wrap(case)).filter(|snippet| !load(snippet).warnings.is_empty());
    let wrong = Vec::from_iter(wrong.map(|snippet| shown(&snippet)));
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

fn shown(snippet: &str) -> String {
    load(snippet).warnings.iter().fold(snippet.to_owned(), |text, warning| format!("{text}\n{warning}"))
}

#[test]
fn each_silent_mistake_gets_exactly_its_warning() {
    let text = include_str!("silent-mistakes.yaml");
    let sources = [Source::new("mistakes.yaml", text)];
    let warnings = check(&sources, None).unwrap().warnings;
    let expected = [
        ("shadowed", "shadowed", "{ while: hp < 20"),
        ("after_fallback", "after_fallback", "{ while: hp < 20"),
        ("contradiction", "never_true", "hp > 22"),
        ("while_trigger", "while_trigger", "hit"),
        ("writes_bound", "writes_bound", "seen"),
        ("truncates", "truncates", "n + 0.5"),
        ("tiers", "outranked", "b:"),
        ("outweighed", "outweighed", "b:"),
        ("dead_goal", "dead_goal", "g]"),
    ];
    assert_eq!(warnings.len(), expected.len(), "{warnings:#?}");
    for (warning, (brain, name, place)) in warnings.iter().zip(expected) {
        let line = text.lines().nth(warning.line().unwrap() - 1).unwrap();
        assert!(
            line.trim_start().starts_with(brain) && pointed_at(warning, text).starts_with(place),
            "{warning}"
        );
        assert!(warning.to_string().lines().next().unwrap().ends_with(&format!("[{name}]")), "{warning}");
    }
    let unused = Vec::from_iter(unused_names(&sources).iter().map(|it| pointed_at(it, text)));
    assert!(matches!(&unused[..], [key, action] if key.starts_with("unused") && action.starts_with("never")));
}

#[test]
fn a_name_is_used_by_whatever_reads_writes_or_runs_it_but_not_by_a_rule() {
    let text = "wily: 1
keys: { read: int, timed: bool, written: int, bound: entity, wanted: bool, seats: list, ruled: bool, size: { type: int, scope: world } }
beliefs: { used: \"re\\x61d > 0\", idle: 'true' }
actions: { implied: {}, watched: {} }
slots: { held: { capacity: size }, asked: {}, vacant: {} }
cooldowns: { shared: 1, cold: 1 }
senses: { eyes: { damage: {}, bind: { b: { target: bound } } } }
trees:
  main: { if: used, while: since(timed) > 1, claim: { slot: held }, cooldown: { shared: shared }, clear: written }
  routine: { params: { p: int }, check: 'holder(self.entity, asked) is set' }
goap: { plan: { actions: { implied: { for_each: seat in seats, gives: [wanted] } } } }
rules: { main: { calm: { never: ruled and doing(watched) } } }";
    let found = unused_names(&[Source::new("a.yaml", text)]);
    let names = Vec::from_iter(found.iter().filter_map(|it| it.message().split('`').nth(1)));
    assert_eq!(names, ["ruled", "idle", "watched", "vacant", "cold", "routine"]);
    assert_eq!(found[0].message(), "a rule names the key `ruled`, but no brain uses it");
    assert_eq!(unused_names(&[Source::new("a.yaml", format!("{text}\nallow: unused"))]), []);
}

#[test]
fn a_condition_with_too_many_cases_to_try_gets_no_warning() {
    let keys = Vec::from_iter((0..80).map(|key| format!("k{key}: bool"))).join(", ");
    // Only the last two choices contradict each other, and every way through the others is tried before them.
    let asset = |choices: &str| {
        let free = (0..choices.parse().unwrap()).map(|it: usize| format!("(k{} or k{})", 2 * it, 2 * it + 1));
        let last = "(coins == 1 or coins == 2 or coins == 3) and (coins == 4 or coins == 5 or coins == 6)";
        format!(
            "keys: {{ {keys} }}\n{}",
            tree(&format!("check: {} and {last}", Vec::from_iter(free).join(" and ")))
        )
    };
    assert_each_warns("never_true", asset, &[("4", "(k0")]);
    assert_none_warns(asset, &["40"]);
}
