use super::{assert_each_warns, assert_none_warns};
use crate::asset::{Action, Asset, Domain, Goal, Node, Type, UtilitySet};
use crate::check::tests::{assert_one_error_each, load};
use crate::check::warnings::Warning;
use crate::library::Library;

#[test]
fn allow_covers_what_is_written_inside_it_and_changes_nothing_else() {
    for (name, text) in [
        ("while_trigger", "ALLOW\ntrees: { t: { while: hit, do: eat } }"),
        (
            "while_trigger",
            "trees:\n  t:\n    ALLOW\n    sequence:\n      - do: flee\n      - while: hit\n        do: eat",
        ),
        ("after_fallback", "trees: { t: { priority: [do: eat, { if: hurt, do: flee, ALLOW }] } }"),
        ("unreachable", "trees: { t: { states: { eat: , flee: { ALLOW } } } }"),
        ("outranked", "utility: { u: { options: { eat: { tier: 1 }, flee: { ALLOW } } } }"),
        ("outranked", "utility: { u: { options: { eat: { tier: 1 }, flee: {} }, ALLOW } }"),
        ("dead_goal", "goap: { g: { goals: { a: { want: [armed], ALLOW } }, actions: { eat: } } }"),
        ("dead_goal", "goap: { g: { goals: { a: { want: [armed] } }, actions: { eat: {} }, ALLOW } }"),
        ("unset_inequality", "beliefs: { away: home != self }\ntrees: { t: { check: away, ALLOW } }"),
    ] {
        let [without, other, one, listed] = ["", "truncates", name, &format!("[truncates, {name}]")]
            .map(|it| load(&text.replace("ALLOW", &format!("allow: {it} "))));
        assert!(matches!(&other.warnings[..], [warning] if warning.name() == Some(name)), "{text}");
        assert!(one.warnings.is_empty() && listed.warnings.is_empty(), "{text}");
        assert_eq!(one.model, without.model);
    }
}

#[test]
fn allow_does_not_cover_a_sibling_or_a_brain_that_is_run() {
    let asset = |trees: &str| format!("trees: {{ {} }}", trees.replace("ALLOW", "allow: while_trigger"));
    let cases = [
        "t: { sequence: [{ ALLOW, while: hit, do: eat }, { while: hit, do: flee }, { ALLOW, do: eat }] }",
        "t: { ALLOW, run: u }, u: { while: hit, do: flee }",
    ];
    assert_each_warns("while_trigger", asset, &cases.map(|case| (case, "hit, do: flee")));
    assert_none_warns(asset, &["t: { ALLOW, sequence: [{ ALLOW, do: eat }, { while: hit, do: flee }] }"]);
}

#[test]
fn an_unknown_warning_is_an_error() {
    assert_one_error_each(&[
        ("allow: shadowd", "shadowd", "unknown warning `shadowd`; did you mean `shadowed`?"),
        ("trees: { t: { do: eat, allow: [unused, 3] } }", "3", "expected one of"),
    ]);
}

#[test]
fn builders_allow_warnings() {
    let warnings = |is_allowed_in_place: bool, in_file: &str| {
        let options = UtilitySet::new().option("eat", Node::new().tier(1)).option("b", Node::action("eat"));
        let domain = |goal| Domain::new().goal("a", goal).action("eat", Node::new());
        let allowed = |own: &'static str| if is_allowed_in_place { own } else { "unused" };
        let asset = Asset::new()
            .allow(in_file)
            .key("hit", Type::trigger())
            .action("eat", Action::new())
            .tree(
                "t",
                Node::action("eat")
                    .only_while("hit")
                    .allow("unused")
                    .allow("shadowed")
                    .allow(allowed("while_trigger")),
            )
            .utility("u", options.allow(allowed("outranked")))
            .goap("g", domain(Goal::want(["hit"]).allow(allowed("dead_goal"))))
            .goap("h", domain(Goal::want(["hit"])).allow(allowed("dead_goal")));
        Library::from_assets([&asset]).unwrap().warnings().len()
    };
    assert_eq!(
        [warnings(false, "unused"), warnings(false, "dead_goal"), warnings(true, "unused")],
        [4, 2, 0]
    );
}

#[test]
fn the_manual_has_a_row_for_each_warning() {
    let page = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/assets.md")).unwrap();
    let (_, section) = page.split_once("## Warnings").unwrap();
    for (name, _) in Warning::NAMES {
        assert!(section.contains(&format!("| `{name}` |")), "docs/assets.md lacks `{name}`");
    }
}
