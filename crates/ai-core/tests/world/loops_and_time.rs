use std::collections::BTreeSet;

use ai_core::Outcome::{Failure, Success};

use crate::game::Game;

#[test]
fn retrying_a_check_for_ever_sleeps_until_it_can_pass_or_is_interrupted() {
    let asset = "
        keys: { open: bool, alarm: bool }
        trees:
          main:
            priority:
              - { if: alarm, do: flee }
              - sequence: [{ retry: forever, check: open }, { do: enter }]";
    for (key, expected) in [("open", "start enter"), ("alarm", "start flee")] {
        let mut game = Game::new(&["flee", "enter"], asset);
        game.assert_sleeps();
        game.set(key, true);
        assert_eq!(game.step(), expected);
    }
}

#[test]
fn a_sleeping_loop_wakes_to_write_back_a_key_that_the_host_changed() {
    let mut game = Game::new(&[], "keys: { n: int }\ntrees: { main: { set: { n: 7 } } }");
    game.assert_sleeps();
    game.set("n", 1);
    game.step();
    assert_eq!(game.get("n"), 7.into());
}

#[test]
fn a_loop_that_changes_something_goes_round_once_a_tick() {
    let mut game = Game::new(&[], "keys: { n: int }\ntrees: { main: { set: { n: n + 1 } } }");
    game.steps(9);
    game.settle();
    assert_eq!(game.get("n"), 9.into());
}

#[test]
fn two_changes_between_steps_cause_one_abort_and_the_highest_wins() {
    let asset = "
        keys: { a: bool, b: bool }
        trees: { main: { priority: [{ if: a, do: first }, { if: b, do: second }, { do: third }] } }";
    for order in [["a", "b"], ["b", "a"]] {
        let mut game = Game::new(&["first", "second", "third"], asset);
        game.step();
        order.into_iter().for_each(|key| game.set(key, true));
        assert_eq!(game.steps(3), "stop third, start first");
    }
}

#[test]
fn an_instant_one_step_plan_runs_once_a_tick() {
    let mut game = Game::new(
        &["relax"],
        "keys: { bored: bool }\ngoap: { main: { goals: { g: { want: [bored] } }, actions: { relax: { gives: [bored] } } } }",
    );
    game.reply("relax", 0, Success);
    game.steps(5);
    assert_eq!(game.ticks_of("start relax"), [0, 1, 2, 3, 4]);
}

#[test]
fn a_cooldown_runs_on_while_its_branch_is_inactive() {
    let mut game = Game::new(
        &["shout", "idle"],
        "keys: { go: bool }\ntrees: { main: { priority: [{ while: go, cooldown: 5, do: shout }, { do: idle }] } }",
    );
    game.set("go", true);
    game.steps(4);
    game.set("go", false);
    game.steps(4);
    game.set("go", true);
    game.steps(20);
    assert_eq!(game.ticks_of("start shout"), [0, 24], "left at 1 s, refused at 2 s, free at 6 s");
}

#[test]
fn a_cooldown_can_count_from_a_start_or_a_success() {
    for (from, outcome, starts) in [
        ("end", Failure, [0, 12]),
        ("start", Failure, [0, 8]),
        ("success", Success, [0, 12]),
        ("success", Failure, [0, 4]),
    ] {
        let asset = format!("trees: {{ main: {{ do: act, cooldown: {{ seconds: 2, from: {from} }} }} }}");
        let mut game = Game::new(&["act"], &asset);
        game.reply("act", 4, outcome);
        game.steps(20);
        assert_eq!(game.ticks_of("start act")[..2], starts, "from {from}");
    }
}

fn waiter() -> Game {
    Game::new(&["act"], "trees: { main: { sequence: [{ wait: 2 }, { do: act }] } }")
}

#[test]
fn only_supplied_time_counts() {
    let mut game = waiter();
    assert!((0..1000).all(|_| game.step_by(0.0).is_empty()));
    assert_eq!(game.step_by(2.0), "start act");
}

#[test]
fn a_wait_is_exact_after_a_hundred_hours() {
    let mut game = waiter();
    game.step_by(360_000.0);
    assert_eq!([game.step_by(1.999_999), game.step_by(0.000_001)], ["", "start act"]);
}

#[test]
fn a_wait_at_a_reduced_think_rate_ends_at_the_first_think_after_it() {
    let mut game = waiter();
    game.world.set_think_interval(game.agent, 0.75).unwrap();
    game.steps(20);
    assert!(matches!(game.ticks_of("start act")[..], [8..=11]), "{:?}", game.history);
}

#[test]
fn a_negative_or_nan_dt_is_refused() {
    let mut game = waiter();
    for dt in [-0.1, f64::NAN, f64::INFINITY, 1e300] {
        assert!(game.world.step(dt).unwrap_err().to_string().contains("`dt`"));
    }
    assert_eq!((game.world.steps(), game.world.time()), (0, 0.0));
}

#[test]
fn intervals_missed_in_one_large_step_fire_once() {
    let mut game = Game::new(
        &["act"],
        "keys: { n: int }\ntrees: { main: { do: act, services: [{ every: 1, set: { n: n + 1 } }] } }",
    );
    game.step();
    game.step_by(60.0);
    assert_eq!(game.get("n"), 2.into());
    game.steps(4);
    assert_eq!(game.get("n"), 3.into());
}

#[test]
fn chance_is_drawn_afresh_and_agents_do_not_draw_alike() {
    let mut game = Game::new(&["act"], "trees: { main: { do: act, chance: 0.25 } }");
    game.reply("act", 0, Success);
    game.spawn("main");
    game.steps(2000);
    assert!((430..570).contains(&game.ticks_of("start act").len()));
    assert_ne!(game.ticks_of("start act"), game.ticks_of("start act 1"));
}

#[test]
fn the_seed_decides_every_draw() {
    let run = |seed| {
        let asset = "trees: { main: { sequence: [{ wait: [1, 3] }, { do: act }] } }";
        let mut game = Game::with_settings(&["act"], asset, |settings| settings.seed = seed);
        game.reply("act", 0, Success);
        game.steps(1000);
        game.ticks_of("start act")
    };
    assert_eq!(run(1), run(1));
    assert_ne!(run(1), run(2));
    let waits: BTreeSet<u64> = run(1).windows(2).map(|pair| pair[1] - pair[0]).collect();
    assert!(waits.into_iter().eq(5..=12));
}

#[test]
fn random_tries_each_child_once_in_an_order_that_follows_the_weights() {
    let mut game = Game::new(&["a", "b"], "trees: { main: { random: [{ do: a, weight: 3 }, { do: b }] } }");
    game.reply("a", 0, Failure);
    game.reply("b", 0, Failure);
    let ticks: Vec<String> = (0..1000).map(|_| game.step()).collect();
    let count = |order: &str| ticks.iter().filter(|tick| *tick == order).count();
    assert_eq!(count("start a, start b") + count("start b, start a"), 1000);
    assert!((700..800).contains(&count("start a, start b")));
}

#[test]
fn a_tenth_of_a_second_comes_600_times_a_minute() {
    let asset = "
        keys: { n: int }
        trees:
          main:
            parallel:
              - { services: [{ every: 0.1, set: { n: n + 1 } }], wait: 99 }
              - { loop: true, cooldown: { seconds: 0.1, from: start }, do: shoot }";
    for (rate, dt) in [
        (30, 1.0 / 30.0),
        (120, 1.0 / 120.0),
        (144, 1.0 / 144.0),
        (30, f64::from(1.0f32 / 30.0)),
        (50, f64::from(0.02f32)),
    ] {
        let mut game = Game::new(&["shoot"], asset);
        game.reply("shoot", 1, ai_core::Outcome::Success);
        (0..60 * rate).for_each(|_| drop(game.step_by(dt)));
        assert_eq!(game.get("n"), 600.into(), "at {rate}");
        // At 144 a cooldown ends within a frame, and the next begins with the frame after.
        assert_eq!(game.ticks_of("start shoot").len(), if rate == 144 { 576 } else { 600 }, "at {rate}");
    }
}

#[test]
fn a_side_branch_does_not_hide_the_main_ones_failures_in_a_row() {
    let asset = "trees: { main: { priority: [{ parallel: [{ do: pick }, { do: hum }] }, { do: idle }] } }";
    let mut game = Game::new(&["pick", "hum", "idle"], asset);
    game.reply("pick", 1, ai_core::Outcome::Failure);
    game.steps(20);
    assert_eq!(game.ticks_of("start pick"), [0, 3, 8, 17]);
}
