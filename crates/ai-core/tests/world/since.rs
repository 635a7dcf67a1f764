use ai_core::Value;

use crate::game::Game;

fn game(condition: &str) -> Game {
    let keys = "keys: { x: bool, n: float, hit: trigger, hour: { type: int, scope: world }, out: float }";
    let main = format!("{{ priority: [{{ while: '{condition}', do: a }}, {{ do: b }}] }}");
    Game::new(&["a", "b"], &format!("{keys}\ntrees: {{ main: {main}, cut: {{ wait: forever }} }}"))
}

/// How many times the agent thinks in that many ticks.
fn thinks(game: &mut Game, ticks: usize) -> u64 {
    (0..ticks).map(|_| (game.step(), game.world.stats().agents_woken).1).sum()
}

#[test]
fn before_any_change_it_is_longer_than_any_time() {
    let mut game = game("since(x) > 1e12 and since(hit) * 1000 > 1e12");
    assert_eq!(game.step(), "start a");
    game.assert_sleeps();
}

#[test]
fn a_comparison_wakes_the_agent_on_time_and_never_between() {
    for (condition, tick) in [("since(x) >= 10", 44), ("10 < since(x)", 45), ("since(x) >= n + 10", 44)] {
        let mut game = game(condition);
        game.steps(4);
        game.set("x", true);
        assert_eq!(game.step(), "stop a, start b");
        assert_eq!(thinks(&mut game, 39), 0);
        assert!(thinks(&mut game, 50) <= 2);
        assert_eq!(game.ticks_of("start a"), [0, tick]);
    }
}

#[test]
fn a_tenth_of_a_second_is_reached_in_the_step_that_the_clock_reaches_it() {
    let mut game = game("since(x) >= 0.3");
    game.set("x", true);
    let said = [0; 4].map(|_| game.step_by(0.1));
    assert_eq!(said, ["start b", "", "", "stop b, start a"]);
}

#[test]
fn it_follows_triggers_and_shared_keys_and_starts_again_at_each_change() {
    for (key, values) in [("hit", [true.into(), true.into()]), ("hour", [Value::Int(1), Value::Int(2)])] {
        let mut game = game(&format!("since({key}) < 1"));
        for value in values {
            game.steps(2);
            game.set(key, value);
        }
        game.steps(9);
        assert_eq!((game.ticks_of("start a"), game.ticks_of("stop a")), (vec![2], vec![8]), "{key}");
    }
}

#[test]
fn a_value_that_is_put_back_before_the_step_is_no_change() {
    let mut game = game("since(x) < 1");
    game.step();
    [true, false].into_iter().for_each(|value| game.set("x", value));
    assert_eq!(game.step(), "");
}

#[test]
fn inside_arithmetic_it_is_still_on_time() {
    let mut game = game("since(x) * since(x) >= 4");
    game.set("x", true);
    game.steps(12);
    assert_eq!(game.ticks_of("start a"), [8]);
}

#[test]
fn it_stands_still_in_a_pause_and_an_override_and_survives_a_save() {
    let mut game = game("since(x) >= 1");
    game.set("x", true);
    game.steps(2);
    game.world.set_paused(game.agent, true).unwrap();
    game.steps(10);
    game.world.set_paused(game.agent, false).unwrap();
    game.world.override_brain(game.agent, game.world.library().brain("cut").unwrap()).unwrap();
    game.steps(10);
    game.world.restore(&game.world.save()).unwrap();
    game.world.end_override(game.agent).unwrap();
    assert_eq!([0; 3].map(|_| game.step()), ["start b", "", "stop b, start a"]);
}

#[test]
fn a_brains_own_write_counts_at_once() {
    let steps = "{ set: { x: true } }, { set: { n: since(x) } }, { wait: 1 }, { set: { out: since(x) } }, { wait: forever }";
    let mut game = Game::new(
        &[],
        &format!("keys: {{ x: bool, n: float, out: float }}\ntrees: {{ main: {{ sequence: [{steps}] }} }}"),
    );
    game.steps(9);
    assert_eq!([game.get("n"), game.get("out")], [0.0, 1.0].map(Value::Float));
}
