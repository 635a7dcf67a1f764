use ai_core::{Candidate, Outcome, Value};

use crate::game::Game;

/// `node` is a branch that `hurt` interrupts.
fn soldier(node: &str) -> Game {
    let keys = "keys: { hurt: bool, x: { type: bool, default: true }, n: int }";
    let trees = format!(
        "trees: {{ main: {{ priority: [{{ while: hurt, do: stagger }}, {node}, {{ do: idle }}] }} }}"
    );
    let mut game =
        Game::new(&["stagger", "idle", "pull", "aim", "throw: { at: int }"], &format!("{keys}\n{trees}"));
    game.reply("pull", 1, Outcome::Success);
    assert_eq!(game.steps(2), "start pull, start aim");
    game
}

/// What follows a stagger of that many ticks.
fn stagger(game: &mut Game, ticks: usize) -> String {
    game.set("hurt", true);
    assert!(game.steps(ticks).ends_with("start stagger"));
    game.set("hurt", false);
    game.step().replace("stop stagger, ", "")
}

const THROW: &str = "sequence: [{ do: pull }, { do: aim }, { do: throw, with: { at: n } }]";

#[test]
fn a_sequence_goes_on_within_its_time_and_begins_again_after_it() {
    let mut game = soldier(&format!("{{ resume: 1, {THROW} }}"));
    assert_eq!([4, 4, 5].map(|ticks| stagger(&mut game, ticks)), ["start aim", "start aim", "start pull"]);
}

#[test]
fn it_goes_on_with_the_child_that_was_about_to_start() {
    let mut game = soldier(&format!("{{ resume: forever, {THROW} }}"));
    game.succeed("aim");
    assert_eq!(stagger(&mut game, 100), "start throw");
    game.succeed("throw");
    assert_eq!(stagger(&mut game, 1), "start pull");
}

#[test]
fn it_keeps_its_let_and_skips_its_if_cooldown_and_chance() {
    let gate = "let: { first: n }, if: n == 0, cooldown: 60, chance: 1 - n";
    let mut game = soldier(&format!("{{ resume: 5, {gate}, {} }}", THROW.replace("at: n", "at: first")));
    game.set("n", 1);
    assert_eq!(stagger(&mut game, 2), "start aim");
    game.set("hurt", true);
    game.step();
    game.world.restore(&game.world.save()).unwrap();
    assert_eq!(game.step(), "");
    game.set("hurt", false);
    game.step();
    game.succeed("aim");
    assert_eq!((game.step(), game.arguments("throw")), ("start throw".into(), &[Value::Int(0)][..]));
}

#[test]
fn its_own_while_or_timeout_forgets_the_place() {
    let mut game = soldier(&format!("{{ resume: forever, while: x, {THROW} }}"));
    game.set("x", false);
    assert_eq!(game.step(), "stop aim, start idle");
    game.set("x", true);
    assert_eq!(game.step(), "stop idle, start pull");

    let mut game = soldier(&format!("{{ resume: forever, timeout: 1, {THROW} }}"));
    assert_eq!(game.steps(5), "stop aim, start idle, stop idle, start pull");
}

#[test]
fn looking_ahead_begins_at_the_place() {
    let mut game = soldier("{ resume: 2, sequence: [{ do: pull }, { if: x, do: aim }] }");
    game.set("x", false);
    assert_eq!(stagger(&mut game, 1), "start idle");
    assert_eq!([game.steps(7), game.step()], ["", "stop idle, start pull"]);
}

#[test]
fn a_machine_goes_on_in_its_state_and_so_does_a_sequence_in_that() {
    let second = "second: { resume: 9, sequence: [{ do: aim }, { do: throw, with: { at: 1 } }] }";
    let mut game = soldier(&format!(
        "{{ resume: 9, states: {{ pull: {{ go: [{{ on: end, to: second }}] }}, {second} }} }}"
    ));
    game.succeed("aim");
    game.step();
    assert_eq!(stagger(&mut game, 3), "start throw");
}

#[test]
fn the_place_is_for_one_candidate() {
    let mut game = Game::new(
        &["stagger", "pull", "aim"],
        "
        keys: { hurt: bool, foes: list }
        trees: { main: { priority: [{ while: hurt, do: stagger }, { run: attack }] } }
        utility: { attack: { options: { throw: { for_each: foe in foes, resume: 9, sequence: [{ do: pull }, { do: aim }] } } } }",
    );
    game.reply("pull", 1, Outcome::Success);
    for (foe, expected) in [(1, "start pull"), (1, "start aim"), (2, "start pull")] {
        game.set("hurt", true);
        game.step();
        game.set_list("foes", &[Candidate::new(foe, [0.0; 3])]);
        game.set("hurt", false);
        assert_eq!(game.step(), format!("stop stagger, {expected}"));
        game.step();
    }
}

#[test]
fn a_generated_point_stays_where_it_was_for_as_long_as_the_place_is_kept() {
    for (ticks, action, x) in [(2, "dig", 5.0), (9, "walk", 105.0)] {
        let mut game = Game::new(
            &["stagger", "walk: { to: vec3 }", "dig: { at: vec3 }"],
            "
            keys: { hurt: bool, centre: { type: vec3, default: [0, 0, 0] } }
            trees: { main: { priority: [{ while: hurt, do: stagger }, { run: work }] } }
            utility:
              work:
                options:
                  hole:
                    for_each: spot in ring(centre, 5, 4)
                    resume: 1
                    sequence: [{ do: walk, with: { to: spot.position } }, { do: dig, with: { at: spot.position } }]",
        );
        game.reply("walk", 1, Outcome::Success);
        game.steps(2);
        game.set("centre", [100.0, 0.0, 0.0]);
        assert_eq!(stagger(&mut game, ticks), format!("start {action}"));
        assert_eq!(game.arguments(action), [[x, 0.0, 0.0].into()]);
    }
}
