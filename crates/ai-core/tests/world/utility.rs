use ai_core::Outcome::{Failure, Success};

use crate::game::Game;

const RIVALS: &str = "
    keys: { a: float, b: float, fire: bool }
    utility:
      main:
        options:
          first: { consider: { c: { input: a } } }
          second: { consider: { c: { input: b } } }
          escape: { tier: 1, consider: { c: { input: fire } } }";

fn rivals(a: f32, b: f32) -> Game {
    let mut game = Game::new(&["first", "second", "escape"], RIVALS);
    game.set("a", a);
    game.set("b", b);
    game
}

#[test]
fn an_input_of_zero_over_zero_vetoes_only_its_own_option() {
    let mut game = Game::new(
        &["broken", "low", "high"],
        "
        keys: { a: float }
        utility:
          main:
            options:
              broken: { weight: 9, consider: { ratio: { input: a / a } } }
              low: { weight: 0.1 }
              high: { weight: 0.2 }",
    );
    assert_eq!(game.steps(5), "start high");
}

#[test]
fn the_running_option_wins_a_tie_and_otherwise_the_first_written() {
    let asset = RIVALS.replace("options:", "commitment: 0\n        options:");
    let mut game = Game::new(&["first", "second", "escape"], &asset);
    game.set("b", 0.5);
    assert_eq!(game.step(), "start second");
    game.set("a", 0.5);
    assert_eq!(game.steps(5), "");
    game.succeed("second");
    assert_eq!(game.step(), "start first");
}

#[test]
fn crossing_scores_do_not_flap_but_an_emergency_and_a_veto_act_at_once() {
    let mut game = rivals(0.5, 0.5);
    for tick in 0..240 {
        game.set("a", if tick % 2 == 0 { 0.505 } else { 0.495 });
        game.step();
    }
    assert_eq!(game.history.len(), 1);
    game.set("fire", true);
    assert_eq!(game.step(), "stop first, start escape");
    game.set("fire", false);
    assert_eq!(game.step(), "stop escape, start second");
}

#[test]
fn a_set_decides_only_at_multiples_of_its_interval_and_sleeps_between() {
    let mut game =
        Game::new(&["first", "second", "escape"], &RIVALS.replace("options:", "every: 2\n        options:"));
    game.set("a", 0.5);
    game.step();
    game.assert_sleeps();
    game.set("b", 1.0);
    game.steps(10);
    assert_eq!(game.ticks_of("start second"), [32]);
}

#[test]
fn a_domain_with_no_plan_or_nothing_to_do_does_not_disturb_the_next_option() {
    for is_met in [false, true] {
        let mut game = Game::new(
            &["eat", "rest"],
            "
            keys: { fed: bool, food: bool }
            utility: { main: { options: { dine: { run: get_fed }, rest: { weight: 0.1 } } } }
            goap: { get_fed: { goals: { g: { want: [fed] } }, actions: { eat: { needs: [food], gives: [fed] } } } }",
        );
        game.set("fed", is_met);
        assert_eq!(game.step(), "start rest");
        game.assert_sleeps();
        game.set("fed", false);
        game.set("food", true);
        assert_eq!(game.step(), "stop rest, start eat");
    }
}

#[test]
fn a_held_meal_is_finished_unless_a_higher_tier_interrupts() {
    let mut game = Game::new(
        &["bite", "rest", "escape"],
        "
        keys: { hunger: { type: float, default: 1 }, fire: bool }
        utility:
          main:
            options:
              dine: { hold: true, consider: { c: { input: hunger } }, repeat: 3, do: bite }
              rest: { weight: 0.5 }
              escape: { tier: 1, if: fire }",
    );
    game.reply("bite", 2, Success);
    game.step();
    game.set("hunger", 0.0);
    assert_eq!(game.steps(6), "start bite, start bite, start rest");
    game.set("hunger", 1.0);
    assert_eq!(game.step(), "stop rest, start bite");
    game.set("fire", true);
    assert_eq!(game.step(), "stop bite, start escape");
}

#[test]
fn options_that_open_each_others_gates_and_fail_cannot_spin() {
    let mut game = Game::new(
        &[],
        "
        keys: { a: bool, tries: int }
        utility:
          main:
            options:
              one: { if: a, sequence: [{ set: { a: false, tries: tries + 1 } }, { finish: failure }] }
              other: { if: not a, sequence: [{ set: { a: true, tries: tries + 1 } }, { finish: failure }] }",
    );
    game.steps(3);
    assert_eq!(game.get("tries"), 6.into());
}

#[test]
fn when_every_option_is_vetoed_the_running_one_stops_and_the_agent_sleeps() {
    let mut game = rivals(0.5, 0.0);
    game.step();
    game.set("a", 0.0);
    assert_eq!(game.step(), "stop first");
    game.assert_sleeps();
    game.set("b", 0.1);
    assert_eq!(game.step(), "start second");
}

#[test]
fn more_considerations_of_the_same_factor_do_not_lower_a_score() {
    let consider =
        |count| (0..count).map(|index| format!("c{index}: {{ input: half }}")).collect::<Vec<_>>().join(", ");
    for (first, second) in [(3, 6), (6, 3)] {
        let asset = format!(
            "
            keys: {{ half: {{ type: float, default: 0.5 }} }}
            utility: {{ main: {{ options: {{ a: {{ consider: {{ {} }} }}, b: {{ consider: {{ {} }} }} }} }} }}",
            consider(first),
            consider(second)
        );
        assert_eq!(Game::new(&["a", "b"], &asset).step(), "start a", "a tie goes to the first");
    }
}

#[test]
fn an_option_that_fails_makes_way_and_comes_back() {
    let mut game = rivals(0.9, 0.1);
    game.reply("first", 1, Failure);
    assert_eq!([game.step(), game.step(), game.step()], ["start first", "start second", ""]);
    assert_eq!(game.step(), "stop second, start first");
}

#[test]
fn a_weighted_pick_follows_the_scores_and_is_not_drawn_again_while_it_runs() {
    for (pick, expected) in [("weighted", [600, 300, 100]), ("{ top: 2 }", [667, 333, 0])] {
        let asset = format!(
            "
            keys: {{ x: {{ type: float, default: 1 }} }}
            utility:
              main:
                pick: {pick}
                options: {{ a: {{ weight: 6, consider: {{ c: {{ input: x }} }} }}, b: {{ weight: 3 }}, c: {{}} }}"
        );
        let mut game = Game::new(&["a", "b", "c"], &asset);
        ["a", "b", "c"].into_iter().for_each(|action| game.reply(action, 3, Success));
        for tick in 0..3000 {
            game.set("x", 1.0 + tick as f32);
            assert!(!game.step().contains("stop"));
        }
        for (action, expected) in ["start a", "start b", "start c"].into_iter().zip(expected) {
            assert!(game.ticks_of(action).len().abs_diff(expected) <= expected / 4, "{pick}: {action}");
        }
    }
}

#[test]
fn a_key_written_earlier_in_the_think_is_seen_by_the_decision() {
    let mut game = Game::new(
        &["a", "b"],
        "
        keys: { x: { type: float, default: 1 } }
        utility:
          main:
            options:
              a: { consider: { c: { input: x } }, finally: { x: 0.1 } }
              b: { weight: 0.5 }",
    );
    game.reply("a", 1, Success);
    assert_eq!(game.steps(2), "start a, start b");
}
