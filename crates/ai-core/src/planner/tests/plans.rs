use super::fixture::{AMPLE, Case};
use crate::planner::SearchEnd;

#[test]
fn the_cheaper_of_two_equivalent_actions_wins_in_either_order() {
    for (dear, cheap) in [(999.0, 15.0), (0.3, 0.2), (2e30, 1e30), (16_777_217.0, 16_777_216.0)] {
        let goal = || Case::wanting("done");
        assert_eq!(
            goal().action("dear", "", "done", dear).action("cheap", "", "done", cheap).plan(),
            "cheap"
        );
        assert_eq!(
            goal().action("cheap", "", "done", cheap).action("dear", "", "done", dear).plan(),
            "cheap"
        );
    }
}

#[test]
fn an_action_is_used_again_after_its_effect_is_spent() {
    let case = Case::wanting("food, money").action("mine", "", "money", 1.0);
    assert_eq!(case.action("buy", "money", "food, not money", 1.0).plan(), "mine buy mine");
}

#[test]
fn nothing_is_fetched_for_a_route_that_cannot_be_finished() {
    let case = Case::wanting("dead")
        .action("shoot", "bow, arrows", "dead", 1.0)
        .action("fetch", "", "arrows", 0.0)
        .action("melee", "", "dead", 9.0);
    assert_eq!(case.plan(), "melee");
}

#[test]
fn a_flag_that_nothing_gives_is_unreachable_at_once_beside_an_unbounded_counter() {
    let case = Case::wanting("rich").action("work", "", "coins += 1", 1.0);
    let (end, search) = case.action("buy", "coins >= 9, permit", "rich", 1.0).search(AMPLE);
    assert_eq!(end, SearchEnd::Unreachable);
    assert!(search.spent() < 30);
}

#[test]
fn the_action_under_way_may_come_first_whatever_it_needs_and_wins_ties() {
    for gives in ["there", "there, steps += 1"] {
        let case = Case::wanting("there, steps >= 0").action("ride", "", gives, 2.0);
        let case = case.action("walk", "shoes", gives, f64::NAN).action("run", "", gives, 2.0);
        assert_eq!(case.clone().under_way(1, 2.0).plan(), "walk");
        assert_ne!(case.under_way(1, 2.5).plan(), "walk");
    }
}
