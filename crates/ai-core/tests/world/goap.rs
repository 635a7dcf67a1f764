use ai_core::Outcome::{Failure, Success};
use ai_core::Value;

use crate::game::Game;

/// Runs a domain whose actions all succeed after a tick.
fn performed(keys: &str, want: &str, actions: &[(&str, &str)]) -> String {
    let listed: Vec<String> =
        actions.iter().map(|(name, rule)| format!("{name}: {{ apply: true, {rule} }}")).collect();
    let asset = format!(
        "keys: {{ {keys} }}\ngoap: {{ main: {{ goals: {{ g: {{ want: [{want}] }} }}, actions: {{ {} }} }} }}",
        listed.join(", ")
    );
    let names: Vec<&str> = actions.iter().map(|(name, _)| *name).collect();
    let mut game = Game::new(&names, &asset);
    names.iter().for_each(|name| game.reply(name, 1, Success));
    let said = game.steps(20);
    game.assert_sleeps();
    said.replace("start ", "")
}

#[test]
fn the_cheaper_of_two_equivalent_actions_is_chosen_in_either_order() {
    for (dear, cheap) in [("999", "15"), ("0.5", "0.25")] {
        let (dear, cheap) = (format!("gives: [x], cost: {dear}"), format!("gives: [x], cost: {cheap}"));
        assert_eq!(performed("x: bool", "x", &[("dear", &dear), ("cheap", &cheap)]), "cheap");
        assert_eq!(performed("x: bool", "x", &[("cheap", &cheap), ("dear", &dear)]), "cheap");
    }
}

#[test]
fn an_action_is_used_again_when_its_effect_is_spent() {
    let actions = [("mine", "gives: [money]"), ("buy", "needs: [money], gives: [food, not money]")];
    assert_eq!(performed("food: bool, money: bool", "food, money", &actions), "mine, buy, mine");
}

#[test]
fn a_plan_may_use_every_action_of_its_domain() {
    assert_eq!(performed("x: bool", "x", &[("only", "gives: [x]")]), "only");
    let chain = [("c", "needs: [y], gives: [z]"), ("b", "needs: [x], gives: [y]"), ("a", "gives: [x]")];
    assert_eq!(performed("x: bool, y: bool, z: bool", "z", &chain), "a, b, c");
}

#[test]
fn nothing_is_fetched_for_a_route_that_cannot_be_completed() {
    let actions = [
        ("shoot", "needs: [bow, arrows], gives: [dead]"),
        ("fetch", "gives: [arrows]"),
        ("melee", "gives: [dead], cost: 9"),
    ];
    assert_eq!(performed("bow: bool, arrows: bool, dead: bool", "dead", &actions), "melee");
}

#[test]
fn an_endless_counter_does_not_delay_finding_a_goal_unreachable() {
    let mut game = Game::new(
        &["add"],
        "
        keys: { n: int, flag: bool }
        goap: { main: { goals: { g: { want: [flag, n > 5] } }, actions: { add: { gives: [n += 1] } } } }",
    );
    assert_eq!(game.step(), "");
    let stats = game.world.stats();
    assert!(stats.searches_ended == 1 && stats.search_work < 1000, "{stats:?}");
}

#[test]
fn equal_goals_that_never_come_true_take_turns() {
    let mut game = Game::new(
        &["a", "b", "c"],
        "
        keys: { x: bool, y: bool, z: bool }
        goap:
          main:
            goals: { one: { want: [x] }, two: { want: [y] }, three: { want: [z] } }
            actions: { a: { gives: [x] }, b: { gives: [y] }, c: { gives: [z] } }",
    );
    ["a", "b", "c"].into_iter().for_each(|action| game.reply(action, 1, Success));
    assert_eq!(game.steps(6).replace("start ", ""), "a, b, c, a, b, c");
}

const TWO_GOALS: &str = "
    keys: { armed: bool, dead: bool, rested: bool, clock: int }
    goap:
      main:
        goals: { kill: { priority: 2, want: [dead] }, relax: { want: [rested] } }
        actions: { shoot: { needs: [armed], gives: [dead] }, sit: { gives: [rested] } }";

#[test]
fn the_top_goal_takes_over_as_soon_as_it_has_a_plan() {
    let mut game = Game::new(&["shoot", "sit"], TWO_GOALS);
    assert_eq!(game.step(), "start sit");
    game.assert_sleeps();
    game.set("armed", true);
    assert_eq!(game.step(), "stop sit, start shoot");
}

#[test]
fn a_goal_must_be_higher_by_more_than_the_margin_to_interrupt() {
    let mut game = Game::new(&["shoot", "sit"], &TWO_GOALS.replace("goals:", "margin: 1\n        goals:"));
    game.step();
    game.set("armed", true);
    assert_eq!(game.steps(5), "");
    game.succeed("sit");
    assert_eq!(game.step(), "start shoot");
}

#[test]
fn impossible_goals_are_searched_once_and_keep_nobody_waiting() {
    let asset = TWO_GOALS.replace(", relax: { want: [rested] }", "");
    let mut game = Game::new(&["shoot", "sit"], &asset);
    let hopeless: Vec<_> = (0..499).map(|_| game.spawn("main")).collect();
    let healthy = game.spawn("main");
    game.set_for(healthy, "armed", true);
    assert_eq!((game.step(), game.world.stats().searches_ended), ("start shoot 500".into(), 501));
    for tick in 0..20 {
        hopeless.iter().for_each(|agent| game.set_for(*agent, "clock", tick));
        game.step();
        assert_eq!(game.world.stats().search_work, 0);
    }
}

const DOORS: &str = "
    keys: { inside: bool, bored: bool, hit: trigger }
    trees: { main: { priority: [{ if: hit, do: flinch }, { run: enter }] } }
    goap:
      enter:
        goals: { get_in: { want: [inside] }, GOAL }
        actions: { front: { gives: [inside] }, back: { gives: [inside], cost: 2 }, ACTION }";

fn try_doors(goal: &str, action: &str) -> Vec<String> {
    let asset = DOORS.replace("GOAL", goal).replace("ACTION", action);
    let mut game = Game::new(&["front", "back", "window", "whistle", "flinch"], &asset);
    ["front", "back"].into_iter().for_each(|door| game.reply(door, 40, Failure));
    ["whistle", "flinch"].into_iter().for_each(|action| game.reply(action, 1, Success));
    for tick in 1..500 {
        game.set("hit", tick % 60 == 0);
        game.step();
    }
    let mut starts: Vec<String> =
        game.history.iter().filter_map(|(_, line)| Some(line.strip_prefix("start ")?.to_owned())).collect();
    starts.retain(|action| action != "flinch");
    starts.dedup();
    starts
}

#[test]
fn routes_that_failed_are_remembered_across_interruptions() {
    assert_eq!(try_doors("", "window: { gives: [inside], cost: 9 }"), ["front", "back", "window"]);
}

#[test]
fn a_goal_whose_every_route_fails_gives_an_equal_one_its_turn() {
    let starts = try_doors("pass_time: { want: [bored] }", "whistle: { gives: [bored] }");
    assert_eq!(starts[..6], ["front", "back", "whistle", "front", "back", "whistle"]);
}

#[test]
fn an_action_that_twice_fails_to_deliver_gives_way_to_another_route() {
    let mut game = Game::new(
        &["walk", "ride", "buy"],
        "
        keys: { gap: { type: float, default: 9 }, fed: bool }
        beliefs: { near: gap < 3 }
        goap:
          main:
            goals: { g: { want: [fed] } }
            actions: { walk: { gives: [near] }, ride: { gives: [near], cost: 5 }, buy: { needs: [near], gives: [fed] } }",
    );
    game.reply("walk", 1, Success);
    assert_eq!(game.steps(20), "start walk, start walk, start ride");
}

#[test]
fn a_domain_does_not_succeed_while_its_goal_is_false() {
    let mut game = Game::new(
        &["open_door", "walk"],
        "
        keys: { open: bool }
        trees: { main: { sequence: [{ run: opener }, { do: walk }] } }
        goap: { opener: { goals: { g: { want: [open] } }, actions: { open_door: { gives: [open] } } } }",
    );
    game.reply("open_door", 1, Success);
    assert!(!game.steps(20).contains("walk"));
    game.set("open", true);
    assert_eq!(game.step(), "start walk");
}

#[test]
fn a_goals_if_counts_only_for_taking_it_up() {
    let mut game = Game::new(
        &["bite"],
        "
        keys: { health: { type: int, default: 25 } }
        goap:
          main:
            goals: { heal: { if: health < 30, want: [health >= 50] } }
            actions: { bite: { gives: [health += 10], apply: true } }",
    );
    game.reply("bite", 1, Success);
    assert_eq!(game.steps(9), "start bite, start bite, start bite");
    assert_eq!(game.get("health"), 55.into());
}

#[test]
fn planning_again_keeps_a_running_action_that_heads_the_new_plan() {
    let mut game = Game::new(
        &["walk", "ride"],
        "
        keys: { there: bool, fare: { type: float, default: 9 } }
        goap:
          main:
            replan_on: [fare]
            goals: { g: { want: [there] } }
            actions: { walk: { gives: [there], cost: 5 }, ride: { gives: [there], cost: fare } }",
    );
    assert_eq!(game.step(), "start walk");
    game.set("fare", 8.0);
    assert_eq!((game.step(), game.world.stats().searches_ended), (String::new(), 1));
    game.set("fare", 1.0);
    assert_eq!(game.step(), "stop walk, start ride");
    game.set("fare", Value::Unset);
    assert_eq!(game.step(), "stop ride, start walk");
}

const SLOW: &str = "
    keys: { n: int, go: bool, alarm: bool }
    trees: { main: { priority: [{ if: alarm, do: flee }, { if: go, run: count }, { do: idle }] } }
    goap: { count: { goals: { g: { want: [n >= 300] } }, actions: { add: { gives: [n += 1] } } } }";

fn slow_searcher() -> Game {
    Game::with_settings(&["flee", "add", "idle"], SLOW, |settings| settings.budget.search_work = 100)
}

#[test]
fn a_search_goes_on_across_steps_while_the_current_child_runs_on() {
    let mut game = slow_searcher();
    game.reply("idle", 2, Success);
    game.step();
    game.set("go", true);
    assert_eq!(game.step(), "");
    assert_eq!(game.world.stats().searches_waiting, 1);
    assert!(game.world.stats().search_work < 200);
    assert!(game.steps(2000).ends_with("start add"));
}

#[test]
fn a_search_ends_although_its_inputs_change_in_every_tick() {
    let mut game = slow_searcher();
    game.set("go", true);
    for tick in 0..2000 {
        game.set("n", tick % 2);
        game.step();
    }
    assert_eq!(game.ticks_of("start add").len(), 1);
}

#[test]
fn an_emergency_does_not_wait_for_a_search() {
    let mut game = slow_searcher();
    game.set("go", true);
    assert_eq!(game.steps(2), "");
    game.set("alarm", true);
    assert_eq!(game.step(), "start flee");
    game.assert_sleeps();
    assert_eq!(game.world.stats().searches_waiting, 0);
}

#[test]
fn a_search_that_gives_up_counts_as_no_plan() {
    let mut game =
        Game::with_settings(&["flee", "add", "idle"], SLOW, |settings| settings.budget.work_per_search = 100);
    game.set("go", true);
    assert_eq!(game.step(), "start idle");
    game.assert_sleeps();
}

#[test]
fn the_hosts_own_plan_is_followed_in_place_of_a_search() {
    let mut game = Game::new(&["shoot", "sit"], TWO_GOALS);
    game.reply("sit", 1, Success);
    let domain = game.world.library().brain("main").unwrap();
    let refused = game.world.give_plan(game.agent, domain, "kill", &["shot"]).unwrap_err();
    assert!(refused.to_string().contains("did you mean `shoot`"));
    game.set("armed", true);
    game.world.give_plan(game.agent, domain, "kill", &["sit", "sit", "shoot"]).unwrap();
    for expected in ["start sit", "start sit", "start shoot"] {
        assert_eq!((game.step(), game.world.stats().searches_ended), (expected.into(), 0));
    }
    game.world.give_plan(game.agent, domain, "kill", &["sit"]).unwrap();
    assert_eq!(game.step(), "stop shoot, start sit");
}
