use ai_core::{EntityId, Value};

use crate::game::{Game, library};

const ACTIONS: &[&str] = &["hit: { whom: entity }", "count: { n: float }", "idle"];

fn asset(tree: &str) -> String {
    format!(
        "keys: {{ enemy: {{ type: entity, default: 5 }}, n: float, seen: float }}\ntrees: {{ main: {tree} }}"
    )
}

#[test]
fn a_name_keeps_its_value_for_the_other_decorators_and_all_that_is_inside() {
    let tree = "{ let: { foe: enemy, was: n }, while: n < was + 5, finally: { seen: was }, \
        sequence: [{ do: idle }, { do: hit, with: { whom: foe }, track: true }] }";
    let mut game = Game::new(ACTIONS, &asset(tree));
    game.set("n", 1.0);
    game.step();
    game.set("enemy", EntityId(6));
    game.set("n", 5.0);
    game.succeed("idle");
    assert_eq!(game.steps(2), "start hit");
    assert_eq!(game.arguments("hit"), [Value::Entity(EntityId(5))]);
    game.set("n", 6.0);
    assert_eq!(game.step(), "stop hit, start idle");
    assert_eq!(game.get("seen"), 1.0.into());
}

#[test]
fn the_look_ahead_evaluates_it_and_wakes_for_what_it_reads() {
    let tree = "{ priority: [{ let: { twice: n * 2 }, if: twice > 3, do: count, with: { n: twice } }, { do: idle }] }";
    let mut game = Game::new(ACTIONS, &asset(tree));
    game.step();
    game.assert_sleeps();
    game.set("n", 2.0);
    assert_eq!(game.step(), "stop idle, start count");
    assert_eq!(game.arguments("count"), [4.0.into()]);
}

#[test]
fn the_names_of_one_let_do_not_see_each_other_and_an_inner_one_hides_an_outer() {
    let tree = "{ let: { n: n + 1, m: n + 10 }, sequence: [{ let: { n: n * 100 }, do: count, with: { n: n + m } }] }";
    let mut game = Game::new(ACTIONS, &asset(tree));
    game.step();
    assert_eq!(game.arguments("count"), [110.0.into()]);
}

#[test]
fn a_reload_keeps_the_old_names_and_evaluates_the_new() {
    let tree = |names: &str, sum: &str| {
        asset(&format!(
            "{{ let: {{ {names} }}, sequence: [{{ do: idle }}, {{ do: count, with: {{ n: {sum} }} }}] }}"
        ))
    };
    let mut game = Game::new(ACTIONS, &tree("was: n + 1", "was"));
    game.step();
    game.set("n", 20.0);
    game.world.reload(&library(ACTIONS, &tree("now: n, was: n + 1", "was + now"))).unwrap();
    game.succeed("idle");
    assert_eq!(game.step(), "start count");
    assert_eq!(game.arguments("count"), [21.0.into()]);
}
