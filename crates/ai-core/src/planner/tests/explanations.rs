use super::fixture::Case;
use crate::planner::{UnmetFact, explain};

fn unmet(case: &Case) -> Vec<UnmetFact> {
    let (space, problem) = case.prepare();
    explain(&space, &case.rules, &problem)
}

fn text(case: &Case) -> String {
    unmet(case).iter().map(ToString::to_string).collect::<Vec<_>>().join("\n")
}

#[test]
fn only_unmet_facts_are_listed_each_with_its_value() {
    let case = Case::wanting("awake, coins > 5, float_heat < 1").given("awake, coins = 2, float_heat = NaN");
    assert_eq!(
        text(&case),
        "`coins > 5` is unmet (the value is 2): nothing gives it\n\
         `float_heat < 1` is unmet (the value is unset): nothing gives it"
    );
}

#[test]
fn a_need_is_followed_down_to_its_root_cause() {
    let case = Case::wanting("fed")
        .action("eat", "food", "fed", 1.0)
        .action("cook", "fire", "food", 1.0)
        .action("light", "", "fire", f64::NAN)
        .action("dine", "invited", "fed", 1.0)
        .action("graze", "", "fed", f64::NAN);
    assert_eq!(
        text(&case),
        "`fed` is unmet (the value is false): \
         eat needs `food`, which takes `fire`, whose provider light is not available; \
         dine needs `invited`, which nothing gives; graze is not available"
    );
    let blamed: Vec<_> =
        unmet(&case)[0].providers.iter().map(|provider| provider.unavailable_action()).collect();
    assert_eq!(blamed, [Some(2), None, Some(4)]);
}

#[test]
fn needs_that_depend_on_each_other_are_called_a_circle() {
    let case = Case::wanting("hen").action("hatch", "egg", "hen", 1.0).action("lay", "hen", "egg", 1.0);
    assert!(text(&case).ends_with("hatch needs `egg`, whose providers' needs go round in a circle"));
}

#[test]
fn conflicts_with_the_goal_and_between_needs_are_named() {
    let case = Case::wanting("eaten, cake").action("eat", "cake", "eaten, not cake", 1.0).given("cake");
    assert!(text(&case).ends_with("eat conflicts with `cake`"));

    let case = Case::wanting("done").action("leave", "home", "away, not home", 1.0).given("home");
    let case = case.action("finish", "away, home", "done", 1.0);
    assert!(text(&case).ends_with("finish needs `home` and `away`, which never hold together"));
}

#[test]
fn an_action_whose_needs_stop_it_short_of_a_number_says_so() {
    let case = Case::wanting("wood >= 10").action("chop", "wood < 5", "wood += 2", 1.0);
    assert!(text(&case).ends_with("chop cannot take it that far"));
}
