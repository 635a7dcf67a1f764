use super::fixture::{AMPLE, Case};
use crate::planner::{Search, SearchEnd};

#[test]
fn the_cheaper_of_two_equivalent_actions_wins_in_either_order() {
    for (dear, cheap) in [(999.0, 15.0), (0.3, 0.2), (2e30, 1e30), (16_777_217.0, 16_777_216.0)] {
        let plan = |(first, cost), (second, other)| {
            Case::wanting("done").action(first, "", "done", cost).action(second, "", "done", other).plan()
        };
        assert_eq!(plan(("dear", dear), ("cheap", cheap)), "cheap");
        assert_eq!(plan(("cheap", cheap), ("dear", dear)), "cheap");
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

#[test]
fn a_plan_may_be_one_action_or_every_action() {
    assert_eq!(Case::wanting("done").action("only", "", "done", 1.0).plan(), "only");
    let chain = Case::wanting("c").action("last", "b", "c", 1.0).action("first", "", "a", 1.0);
    assert_eq!(chain.action("middle", "a", "b", 1.0).plan(), "first middle last");
}

#[test]
fn a_goal_that_is_met_has_an_empty_plan_even_with_an_action_under_way() {
    let case = Case::wanting("done").action("again", "", "done", 0.0).given("done");
    assert_eq!(case.under_way(0, 0.0).plan(), "");
}

#[test]
fn a_free_action_under_way_stays_only_if_it_is_of_use() {
    let case = Case::wanting("done").action("idle", "", "rested", 0.0).action("other", "", "ready", 0.0);
    let case = case.action("prepare", "", "ready", 0.0).action("finish", "ready", "done", 1.0);
    assert_eq!(case.clone().under_way(0, 0.0).plan().split(' ').count(), 2);
    assert_eq!(case.clone().under_way(1, 0.0).plan(), "other finish");
    assert_eq!(case.under_way(2, 0.0).plan(), "prepare finish");
}

#[test]
fn facts_that_exclude_each_other_in_play_may_both_hold_at_the_start() {
    let case = Case::wanting("done")
        .action("go_in", "outside", "inside, not outside", 1.0)
        .action("go_out", "inside", "outside, not inside", 1.0)
        .action("straddle", "inside, outside", "done", 1.0);
    assert_eq!(case.clone().given("inside").search(AMPLE).0, SearchEnd::Unreachable);
    assert_eq!(case.given("inside, outside").plan(), "straddle");
}

#[test]
fn a_free_action_that_can_repeat_for_ever_does_not_hide_the_others() {
    let case = Case::wanting("owned").action("beg", "", "coins += 1", 0.0);
    assert_eq!(case.action("buy", "coins >= 3", "owned, coins -= 3", 1.0).plan(), "beg beg beg buy");
}

#[test]
fn unbounded_counters_reach_an_exact_value() {
    let case = Case::wanting("level == 1").action("up", "", "level += 5", 1.0);
    assert_eq!(case.action("down", "", "level -= 3", 1.0).plan().split(' ').count(), 5);
}

#[test]
fn a_value_that_bounded_steps_always_miss_is_unreachable_and_with_unbounded_ones_the_search_gives_up() {
    let steps = |up, down| {
        let case = Case::wanting("level == 7").action("up", up, "level += 2", 1.0);
        case.action("down", down, "level -= 2", 1.0)
    };
    assert_eq!(steps("level < 90", "level > 0").search(AMPLE).0, SearchEnd::Unreachable);
    let (end, search) = steps("", "").search(5000);
    assert_eq!(end, SearchEnd::Budget);
    assert!((5000..5200).contains(&search.spent()));
}

#[test]
fn sums_round_and_saturate_as_the_key_does() {
    let tenths = |want| Case::wanting(want).action("add", "float_x < 5", "float_x += 0.1", 1.0);
    // Ten tenths make a little over 1 in `f32`.
    assert_eq!(tenths("float_x > 1").plan().split(' ').count(), 10);
    assert_eq!(tenths("float_x == 1").search(AMPLE).0, SearchEnd::Unreachable);

    let lost = Case::wanting("float_x > 1e9").action("add", "", "float_x += 1", 1.0).given("float_x = 1e9");
    assert_eq!(lost.search(AMPLE).0, SearchEnd::Unreachable);
    let full = Case::wanting("n == 2147483647").action("add", "", "n += 2000000000", 1.0);
    assert_eq!(full.plan(), "add add");
    let overflowing = Case::wanting("float_x > 3e38").action("add", "", "float_x += 2e38", 1.0);
    assert_eq!(overflowing.search(AMPLE).0, SearchEnd::Unreachable);
}

#[test]
fn an_unset_number_meets_no_comparison_until_it_is_assigned() {
    let case = Case::wanting("n != 0").action("add", "", "n += 1", 1.0).given("n = NaN");
    assert_eq!(case.search(AMPLE).0, SearchEnd::Unreachable);
    assert_eq!(case.action("reset", "", "n = 0", 1.0).plan(), "reset add");
}

#[test]
fn many_inequalities_in_one_action_are_all_kept() {
    let case = Case::wanting("done").action("add", "", "n += 1", 1.0);
    let case = case.action("finish", "n != 0, n != 1, n != 2, n != 3, n != 5", "done", 1.0);
    assert_eq!(case.plan(), "add add add add finish");
}

#[test]
fn a_very_long_plan_comes_in_small_slices_on_a_small_stack() {
    let search = || {
        let (space, problem) =
            Case::wanting("coins >= 20000").action("work", "", "coins += 1", 1.0).prepare();
        let mut search = Search::default();
        search.begin(&space, &problem, AMPLE);
        loop {
            let before = search.spent();
            let end = search.advance(&space, 1);
            assert!(search.spent() - before < 100);
            if let Some(end) = end {
                return (end, search.steps().len());
            }
        }
    };
    let thread = std::thread::Builder::new().stack_size(64 << 10).spawn(search).unwrap();
    assert_eq!(thread.join().unwrap(), (SearchEnd::Found, 20_000));
}

#[test]
fn a_domain_with_hundreds_of_facts_and_actions_is_planned_in_full() {
    let mut case = Case::wanting(&(0..150).map(|index| format!("done{index},")).collect::<String>());
    for index in 0..150 {
        case = case.action("fetch", "", &format!("part{index}"), 1.0);
        case = case.action("fit", &format!("part{index}"), &format!("done{index}"), 1.0);
    }
    let case = case.given(&(20..150).map(|index| format!("done{index},")).collect::<String>());
    assert_eq!(case.plan().split(' ').count(), 40);
}
