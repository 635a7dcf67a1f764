//! Enum values, list fields and parameters keep the numbers that the host looked up.

use ai_core::{Candidate, Library, Losses, Value, Vec3};

use super::{ACTIONS, reload};
use crate::game::{Game, library};

fn moods(values: &str) -> String {
    format!(
        "keys: {{ mood: {{ type: enum, values: [{values}] }} }}
trees: {{ main: {{ priority: [{{ while: mood == angry, do: flee }}, {{ do: rest }}] }} }}"
    )
}

fn value(game: &Game, key: &str, name: &str) -> Value {
    let library = game.world.library();
    library.enum_value(library.key_id(key).unwrap(), name).unwrap()
}

#[test]
fn an_enum_value_keeps_its_meaning_when_another_is_inserted_before_it() {
    let mut game = Game::new(ACTIONS, &moods("calm, angry"));
    let angry = value(&game, "mood", "angry");
    assert_eq!(game.step(), "start rest");
    for values in ["calm, afraid, angry", "angry, bored, afraid, calm"] {
        assert_eq!(reload(&mut game, &moods(values)), Losses::default());
        assert_eq!(value(&game, "mood", "angry"), angry);
    }
    game.set("mood", angry);
    assert_eq!(game.step(), "stop rest, start flee");
}

#[test]
fn an_enum_still_starts_as_the_value_that_is_written_first() {
    let mut game = Game::new(ACTIONS, &moods("calm, angry"));
    reload(&mut game, &moods("afraid, calm, angry"));
    assert_eq!(game.get("mood"), value(&game, "mood", "calm"));
    game.agent = game.spawn("main");
    assert_eq!(game.get("mood"), value(&game, "mood", "afraid"));
}

#[test]
fn a_removed_enum_value_is_refused_until_it_comes_back() {
    let mut game = Game::new(ACTIONS, &moods("calm, afraid, angry"));
    let (mood, afraid) = (game.world.library().key_id("mood").unwrap(), value(&game, "mood", "afraid"));
    reload(&mut game, &moods("calm, bored, angry"));
    assert!(game.world.set_value(game.agent, mood, afraid).is_err());
    assert!(["afraid", ""].iter().all(|name| game.world.library().enum_value(mood, name).is_err()));
    assert_eq!(game.world.library().key_info(mood).unwrap().values(), ["calm", "", "angry", "bored"]);

    reload(&mut game, "trees: { main: { do: rest } }");
    reload(&mut game, &moods("angry, afraid"));
    assert_eq!(value(&game, "mood", "afraid"), afraid);
    game.set("mood", afraid);
}

#[test]
fn enums_that_come_to_have_the_same_values_mix_and_keep_their_own_numbers() {
    let asset = |second: &str, tree: &str| {
        format!(
            "keys: {{ a: {{ type: enum, values: [x, y] }}, b: {{ type: enum, values: [{second}] }} }}
trees: {{ main: {tree}, is_y: {{ params: {{ it: {{ type: enum, values: [x, y] }} }}, check: it == y }} }}"
        )
    };
    let mut game = Game::new(ACTIONS, &asset("y, x", "{ do: rest }"));
    let [a_y, b_x, b_y] = [("a", "y"), ("b", "x"), ("b", "y")].map(|(key, name)| value(&game, key, name));
    let steps = "{ check: a != b }, { set: { b: a } }, { check: b == a }, { run: is_y, with: { it: b } }";
    reload(&mut game, &asset("x, y", &format!("{{ sequence: [{steps}, {{ do: hum }}] }}")));
    game.set("a", a_y);
    game.set("b", b_x);
    assert_eq!((game.step().as_str(), game.get("b")), ("start hum", b_y));
}

fn walker(parameters: &str, with: &str) -> Library {
    let tree = format!("trees: {{ main: {{ do: walk, with: {{ {with} }} }} }}");
    library(&[&format!("walk: {{ {parameters} }}")], &tree)
}

fn walking() -> Game {
    let mut game = Game::new(
        &["walk: { speed: float, gait: { type: enum, values: [slow, fast] } }"],
        "trees: { main: { do: walk, with: { speed: 3, gait: fast } } }",
    );
    assert_eq!(
        (game.step().as_str(), game.arguments("walk")),
        ("start walk", &[3.0.into(), Value::Enum(1)][..])
    );
    game
}

#[test]
fn parameters_and_their_enum_values_keep_their_places_and_the_action_runs_on() {
    let mut game = walking();
    let edited =
        walker("gait: { type: enum, values: [crawl, fast, slow] }, speed: float", "speed: 4, gait: slow");
    assert_eq!((game.world.reload(&edited).unwrap(), game.step().as_str()), (Losses::default(), ""));
    game.succeed("walk");
    assert_eq!(
        (game.step().as_str(), game.arguments("walk")),
        ("start walk", &[4.0.into(), Value::Enum(0)][..])
    );
}

#[test]
fn a_removed_parameter_is_unset_until_it_comes_back() {
    let mut game = walking();
    game.world
        .reload(&walker("far: bool, gait: { type: enum, values: [fast] }", "far: true, gait: fast"))
        .unwrap();
    assert_eq!(game.step(), "stop walk, start walk");
    assert_eq!(game.arguments("walk"), [Value::Unset, Value::Enum(1), true.into()]);
    assert_eq!(game.world.restore(&game.world.save()).unwrap().resume[0].1.arguments, game.arguments("walk"));

    game.world.reload(&walker("far: bool, speed: float", "far: false, speed: 5")).unwrap();
    game.step();
    assert_eq!(game.arguments("walk"), [5.0.into(), Value::Unset, false.into()]);
}

#[test]
fn an_action_is_stopped_if_the_enum_value_that_it_was_called_with_is_removed() {
    let mut game = walking();
    let edited = walker("speed: float, gait: { type: enum, values: [slow] }", "speed: 3, gait: slow");
    assert_eq!(game.world.reload(&edited).unwrap().actions.len(), 1);
    assert_eq!((game.step().as_str(), game.arguments("walk")[1]), ("stop walk, start walk", Value::Enum(0)));
}

fn seats(fields: &str) -> String {
    format!(
        "keys: {{ seats: {{ type: list, fields: {{ {fields} }} }} }}
utility: {{ main: {{ options: {{ sit: {{ for_each: seat in seats, if: seat.warmth > 1, do: rest }} }} }} }}"
    )
}

#[test]
fn a_lists_fields_keep_their_places() {
    let mut game = Game::new(ACTIONS, &seats("height: float, warmth: float"));
    reload(&mut game, &seats("warmth: float, price: float"));
    game.set_list("seats", &[Candidate::new(1, Vec3::X).with_fields([9.0, 0.0])]);
    assert_eq!(game.step(), "");
    game.set_list("seats", &[Candidate::new(1, Vec3::X).with_fields([0.0, 9.0])]);
    assert_eq!(game.step(), "start rest");
}

#[test]
fn a_removed_fields_place_goes_to_another_only_when_the_list_is_full() {
    let mut game = Game::new(ACTIONS, &seats("f0: float, warmth: float"));
    let places = (1..9).map(|round| {
        reload(&mut game, &seats(&format!("warmth: float, f{round}: float")));
        let key = game.world.library().keys().next().unwrap();
        assert_eq!(key.fields().nth(1).unwrap().0, "warmth");
        key.fields().position(|(name, _)| name.starts_with('f')).unwrap()
    });
    assert_eq!(places.collect::<Vec<_>>(), [2, 3, 4, 5, 6, 7, 0, 0]);
}

#[test]
fn senses_fill_a_lists_fields_in_the_places_that_they_kept() {
    let asset = |fields: &str| {
        format!(
            "keys: {{ near: {{ type: list, fields: {{ {fields} }} }} }}
senses: {{ feel: {{ proximity: {{ reach: {{ radius: 5 }} }}, bind: {{ all: {{ list: near }} }} }} }}
trees: {{ main: {{ do: rest }} }}"
        )
    };
    let mut game = Game::new(ACTIONS, &asset("sensed: bool, distance: float"));
    let (near, feel) = (game.world.library().key_id("near"), game.world.library().senses("feel"));
    game.world.set_senses(game.agent, feel.ok()).unwrap();
    [(0, 0.0), (9, 3.0)]
        .into_iter()
        .for_each(|(id, x)| game.world.set_pose(id, Vec3::X * x, Vec3::X).unwrap());
    reload(&mut game, &asset("distance: float"));
    game.step();
    assert_eq!(game.world.list(game.agent, near.unwrap()).unwrap()[0].fields[..2], [0.0, 3.0]);
}

#[test]
fn a_save_goes_between_a_reloaded_world_and_a_fresh_one_by_name() {
    let mut reloaded = Game::new(ACTIONS, &moods("calm, angry"));
    let angry = value(&reloaded, "mood", "angry");
    reload(&mut reloaded, &moods("afraid, calm, angry"));
    reloaded.set("mood", angry);

    let mut fresh = Game::new(ACTIONS, &moods("afraid, calm, angry"));
    fresh.world.restore(&reloaded.world.save()).unwrap();
    assert_eq!((fresh.get("mood"), fresh.world.state_hash()), (Value::Enum(2), reloaded.world.state_hash()));
    reloaded.world.restore(&fresh.world.save()).unwrap();
    assert_eq!(reloaded.get("mood"), angry);
}
