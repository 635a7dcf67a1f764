use crate::game::Game;

/// `yes` or `no` follows the parallel, as it ends.
fn game(ends: &str, branches: &str) -> Game {
    let parallel = format!("{{ ends: {ends}, parallel: [{branches}] }}");
    let main = format!("{{ selector: [{{ sequence: [{parallel}, {{ do: yes }}] }}, {{ do: no }}] }}");
    let mut game = Game::new(&["a", "b", "hum", "yes", "no"], &format!("trees: {{ main: {main} }}"));
    assert_eq!(game.step(), "start hum, start a, start b");
    game
}

const BRANCHES: &str = "{ loop: true, do: hum }, { do: a }, { do: b }";

#[test]
fn all_waits_for_every_branch_that_does_not_loop() {
    let mut game = game("all", BRANCHES);
    game.succeed("a");
    game.fail("hum");
    assert_eq!(game.step(), "start hum");
    game.world.restore(&game.world.save()).unwrap();
    game.succeed("b");
    assert_eq!(game.step(), "stop hum, start yes");
}

#[test]
fn all_fails_with_the_first_that_fails() {
    let mut game = game("all", BRANCHES);
    game.fail("b");
    assert_eq!(game.step(), "stop hum, stop a, start no");
}

#[test]
fn any_ends_with_the_first_to_end_and_of_two_with_the_earlier() {
    let [mut one, mut both] = [game("any", BRANCHES), game("any", BRANCHES)];
    one.succeed("b");
    both.succeed("b");
    both.fail("a");
    assert_eq!([one.step(), both.step()], ["stop hum, stop a, start yes", "stop hum, start no"]);
}

#[test]
fn an_uninterruptible_branch_is_waited_for_and_does_not_change_the_result() {
    let mut game = game("any", "{ loop: true, do: hum }, { do: a, uninterruptible: true }, { do: b }");
    game.fail("b");
    assert_eq!(game.step(), "stop hum");
    game.succeed("a");
    assert_eq!(game.step(), "start no");
}

#[test]
fn one_that_would_fail_at_once_displaces_nothing() {
    for ends in ["all", "any"] {
        let main = format!(
            "{{ priority: [{{ ends: {ends}, parallel: [{{ do: a }}, {{ if: x, do: b }}] }}, {{ do: c }}] }}"
        );
        let mut game =
            Game::new(&["a", "b", "c"], &format!("keys: {{ x: bool }}\ntrees: {{ main: {main} }}"));
        assert_eq!(game.steps(9), "start c");
        game.set("x", true);
        assert_eq!(game.step(), "stop c, start a, start b");
    }
}
