//! A domain's `at`s and amounts, and its actions that choose from one list.

use super::{assert_one_error_each, errors, load, pointed_at};
use crate::value::limits::{MAX_DOMAIN_ACTIONS, MAX_DOMAIN_PLACES};

fn domain(eat: &str, flee: &str) -> String {
    format!("goap: {{ g: {{ actions: {{ eat: {{ {eat} }}, flee: {{ {flee} }} }} }} }}")
}

#[test]
fn mistakes_in_an_at() {
    assert_one_error_each(&[
        (domain("at: coins", ""), "coins", "expected a vec3"),
        (domain("at: hom", ""), "hom", "`home`?"),
        (domain("for_each: bed in beds, at: bed.position", ""), "bed.", "cannot read the candidate `bed`"),
        (
            "trees: { t: { do: eat, at: home } }".to_owned(),
            "at",
            "belongs only on an action of a GOAP domain",
        ),
    ]);
}

#[test]
fn mistakes_in_an_amount() {
    assert_one_error_each(&[
        (domain("needs: [coins >= 1 + helth]", ""), "helth", "`health`?"),
        (domain("needs: [stance == coins]", ""), "coins", "type mismatch"),
        (domain("needs: [coins >= ]", ""), "coins", "is not a fact"),
        (domain("needs: [armed == hurt or hit]", ""), "armed", "is not a fact"),
        (domain("gives: [target = target]", ""), "target]", "only `is set`"),
        (
            domain("for_each: bed in beds, gives: [health += bed.comfort]", ""),
            "bed.",
            "cannot read the candidate",
        ),
        (
            domain("gives: [armed = hit]", "").replace("actions", "exclusive: [[armed, hurt]], actions"),
            "armed =",
            "only a literal",
        ),
    ]);
}

#[test]
fn an_amount_that_an_action_changes_is_refused_with_that_action_s_name() {
    let by_parameter = "goap: { g: { params: { price: int }, actions: { eat: { needs: [health > price] }, \
                        flee: { gives: [coins += 1] } } } }\ntrees: { t: { run: g, with: { price: coins } } }";
    assert_one_error_each(&[
        (
            domain("needs: [coins > 2 * health]", "gives: [health -= 1]"),
            "2 *",
            "`flee` does, by `health -= 1`",
        ),
        (domain("gives: [coins += coins]", ""), "coins]", "`eat` does"),
        (domain("gives: [armed = hurt]", "gives: [health = 0]"), "hurt", "`flee` does"),
        (domain("gives: [armed = hurt]", "gives: [not hurt]"), "hurt", "`flee` does"),
        (domain("needs: [coins > health]", "gives: [health is set]"), "health]", "`flee` does"),
        (domain("needs: ['health > distance(self, home)']", "at: home"), "distance", "`flee` does, by `at`"),
        (by_parameter.to_owned(), "price]", "`flee` does"),
    ]);
    load(&domain("needs: ['health > distance(self, home)', armed == (hurt and hit)]", ""));
}

#[test]
fn places_are_limited_and_so_are_the_copies_that_they_make_of_actions() {
    let town = |places: usize, walks: usize| {
        let action = |index| {
            format!("a{index}: {{ do: eat, at: [{}, 0, 0], cost: 'distance(self, home)' }}", index % places)
        };
        format!(
            "goap: {{ g: {{ actions: {{ {} }} }} }}",
            (0..walks).map(action).collect::<Vec<_>>().join(", ")
        )
    };
    let most_walks = MAX_DOMAIN_ACTIONS / (MAX_DOMAIN_PLACES + 1);
    load(&town(MAX_DOMAIN_PLACES, most_walks));
    for (asset, limit) in [
        (town(MAX_DOMAIN_PLACES + 1, most_walks), MAX_DOMAIN_PLACES),
        (town(MAX_DOMAIN_PLACES, most_walks + 1), MAX_DOMAIN_ACTIONS),
    ] {
        let found = errors(&asset);
        assert!(
            matches!(&found[..], [it] if it.message().contains(&format!("limit of {limit}"))),
            "{found:?}"
        );
    }
}

#[test]
fn actions_that_seem_to_share_a_candidate_are_warned_of() {
    let pair = |gives, list, needs| {
        let flee = format!("for_each: cot in {list}, needs: [{needs}]");
        domain(&format!("for_each: bed in beds, gives: [{gives}]"), &flee) + "\nkeys: { cots: list }"
    };
    for (gives, needs) in
        [("armed", "armed"), ("coins += 1", "coins > 3"), ("coins += health", "coins > health")]
    {
        let asset = pair(gives, "beds", needs);
        let [warning] = &load(&asset).warnings[..] else { panic!("{asset}") };
        assert!(warning.message().starts_with(&format!("`eat` gives `{needs}`, which `flee` needs")));
        assert!(warning.message().contains("{ for_each: job in jobs, claim: job, hold: true, run: haul,"));
        assert!(pointed_at(warning, &asset).starts_with("cot in"));
    }
    for asset in [
        pair("armed", "cots", "armed"),
        pair("not armed", "beds", "armed"),
        pair("coins -= health", "beds", "coins > health"),
        domain("for_each: bed in beds, needs: [coins > 0], gives: [coins += 1]", "needs: [coins > 1]"),
    ] {
        assert!(load(&asset).warnings.is_empty(), "{asset}");
    }
}
