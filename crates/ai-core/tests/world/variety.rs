//! `replace`, `no_repeat`, and expressions where a number stood.

use ai_core::{Outcome, Value};

use crate::game::Game;

const ACTIONS: [&str; 4] = ["a", "b", "c", "d"];

/// The actions that start in that many ticks, when each takes one.
fn starts(game: &mut Game, ticks: usize) -> String {
    ACTIONS.into_iter().for_each(|action| game.reply(action, 1, Outcome::Success));
    game.steps(ticks).replace("start ", "").replace(", ", "")
}

fn variant(main: &str) -> String {
    let trees = "day: { sequence: [{ run: shift }, { do: d }] }, shift: { run: work }, work: { do: a }, craft: { do: b }, \
                 cook: { do: c }, both: { sequence: [{ run: work }, { do: b }] }, crafter: { run: day, replace: { work: craft } }";
    starts(&mut Game::new(&ACTIONS, &format!("trees: {{ main: {main}, {trees} }}")), 3)
}

#[test]
fn replace_reaches_any_depth_but_not_the_inside_of_its_substitute() {
    assert_eq!(variant("{ run: crafter }"), "bdb");
    assert_eq!(variant("{ run: day, replace: { work: both } }"), "abd");
    assert_eq!(variant("{ sequence: [{ run: crafter }, { run: day }] }"), "bda");
}

#[test]
fn an_outer_replace_wins_and_applies_to_what_an_inner_one_puts_in() {
    assert_eq!(variant("{ run: crafter, replace: { work: cook } }"), "cdc");
    assert_eq!(variant("{ run: crafter, replace: { craft: cook } }"), "cdc");
}

#[test]
fn replace_reaches_into_sets_and_domains_and_passes_arguments() {
    let mut game = Game::new(
        &["say: { what: float }"],
        "
        keys: { done: bool }
        trees:
          main: { run: life, replace: { work: craft } }
          work: { params: { n: int }, wait: n }
          craft: { params: { extra: { type: float, default: 0.5 }, n: float }, do: say, with: { what: n + extra } }
        utility: { life: { options: { plan: { run: job } } } }
        goap: { job: { goals: { finished: { want: [done] } }, actions: { step: { gives: [done], run: work, with: { n: 2 } } } } }",
    );
    assert_eq!((game.step(), game.arguments("say")), ("start say".into(), &[Value::Float(2.5)][..]));
}

fn set(fields: &str, options: &str) -> Game {
    let keys = "keys: { x: { type: bool, default: true }, n: { type: float, default: 1 }, top: { type: float, default: 10 } }";
    Game::new(&ACTIONS, &format!("{keys}\nutility: {{ main: {{ {fields} options: {{ {options} }} }} }}"))
}

#[test]
fn a_set_leaves_out_what_it_started_last_while_any_other_can_run() {
    let options =
        "a: { weight: 3, hold: true }, b: { weight: 2, hold: true, if: x }, c: { hold: true, if: x }";
    assert_eq!(starts(&mut set("no_repeat: 1,", options), 6), "ababab");
    let mut game = set("no_repeat: 2,", options);
    assert_eq!(starts(&mut game, 6), "abcabc");
    game.set("x", false);
    assert_eq!(starts(&mut game, 3), "aaa");
}

#[test]
fn a_set_never_leaves_out_its_running_option() {
    let mut game = set("no_repeat: 1,", "a: { weight: 3 }, b: ");
    assert_eq!(game.step(), "start a");
    game.assert_sleeps();
}

#[test]
fn random_choices_never_come_twice_running_though_a_closed_child_is_drawn() {
    let children = "[{ do: a, weight: 9 }, { do: b }, { do: c }, { if: x, do: d, weight: 9 }]";
    let random = Game::new(
        &ACTIONS,
        &format!("keys: {{ x: bool }}\ntrees: {{ main: {{ no_repeat: 1, random: {children} }} }}"),
    );
    let weighted = set("no_repeat: 1, pick: weighted,", "a: { weight: 9 }, b: , c: , d: { if: not x }");
    for mut game in [random, weighted] {
        let started = starts(&mut game, 300).into_bytes();
        assert!(started.len() == 300 && started.windows(2).all(|pair| pair[0] != pair[1]));
        assert!(b"abc".iter().all(|action| started.contains(action)));
    }
}

#[test]
fn a_weight_may_be_an_expression() {
    let mut game = set(
        "every: 0, commitment: 0,",
        "a: { weight: n, consider: { half: { input: top, range: [0, 20] } } }, b: { weight: 0.6, if: x }",
    );
    assert_eq!(game.step(), "start b");
    game.set("n", 1.3);
    assert_eq!(game.step(), "stop b, start a");
    game.set("x", false);
    game.set("n", -1.0);
    assert_eq!(game.step(), "");
    game.set("n", Value::Unset);
    assert_eq!(game.step(), "stop a");
}

#[test]
fn a_range_may_have_expressions_and_vetoes_while_they_are_equal() {
    let mut game = set(
        "every: 0, commitment: 0,",
        "a: { consider: { near: { input: 4, range: [top, n - 1] } } }, b: { weight: 0.5 }",
    );
    assert_eq!(game.step(), "start a");
    for (top, expected) in [(7.0, "stop a, start b"), (9.0, "stop b, start a"), (0.0, "stop a, start b")] {
        game.set("top", top);
        assert_eq!(game.step(), expected);
    }
}

#[test]
fn a_count_of_passes_is_read_on_entry() {
    let retried = "{ result: invert, retry: n - 1, sequence: [{ do: b }, { finish: failure }] }";
    let main = format!("{{ sequence: [{{ repeat: n, do: a }}, {retried}, {{ do: c }}] }}");
    let mut game = Game::new(
        &ACTIONS,
        &format!("keys: {{ n: {{ type: float, default: 3.9 }} }}\ntrees: {{ main: {main} }}"),
    );
    assert_eq!(starts(&mut game, 7), "aaabbca");
    game.set("n", 0.0);
    assert_eq!(starts(&mut game, 4), "aacc");
}

#[test]
fn cooldown_forever_means_once_unless_a_key_has_that_name() {
    let trees = "trees: { main: { selector: [{ cooldown: forever, do: a }, { do: b }] } }";
    let mut game = Game::new(&ACTIONS, trees);
    assert_eq!(starts(&mut game, 3), "abb");
    assert_eq!(game.step_by(1e11), "start b");
    let mut game =
        Game::new(&ACTIONS, &format!("keys: {{ forever: {{ type: float, default: 0.5 }} }}\n{trees}"));
    assert_eq!(starts(&mut game, 4), "abba");
}
