use ai_core::Outcome::Success;

use crate::game::Game;

fn crafter(actions: &str) -> Game {
    let mut game = Game::new(
        &["saw", "sand", "assemble", "buy"],
        &format!(
            "
            keys: {{ planks: int, logs: {{ type: int, default: 9 }}, smooth: bool, chair: bool, hungry: bool }}
            goap:
              main:
                replan_on: [hungry]
                goals: {{ sit: {{ want: [chair] }} }}
                actions: {{ {actions}, buy: {{ gives: [chair], cost: 50 }} }}"
        ),
    );
    game.reply("sand", 1, Success);
    game
}

const FIVE_CUTS: &str = "saw: { needs: [logs >= 1], gives: [planks += 2, logs -= 1] }, assemble: { needs: [planks >= 10], gives: [chair] }";

#[test]
fn a_repeated_action_that_only_spends_has_failed_after_twice() {
    let mut game = crafter(FIVE_CUTS);
    for logs in [8, 7] {
        assert_eq!(game.step(), "start saw");
        game.set("logs", logs);
        game.succeed("saw");
    }
    assert_eq!(game.step(), "start buy");
}

#[test]
fn a_repeated_action_that_delivers_less_than_it_promises_goes_on() {
    let mut game = crafter(FIVE_CUTS);
    for planks in [1, 2, 3, 4, 10] {
        assert_eq!(game.step(), "start saw");
        game.set("planks", planks);
        game.succeed("saw");
    }
    assert_eq!(game.step(), "start assemble");
}

#[test]
fn an_action_that_never_delivers_has_failed_after_twice_whatever_runs_between() {
    let mut game = crafter(
        "saw: { gives: [planks += 1, not smooth] }, sand: { gives: [smooth], apply: true }, \
         assemble: { needs: [planks >= 1, smooth], gives: [chair] }",
    );
    game.reply("saw", 1, Success);
    game.steps(8);
    assert_eq!((game.ticks_of("start saw").len(), game.ticks_of("start buy").len()), (2, 1));
}

#[test]
fn a_need_that_the_running_action_spends_itself_does_not_stop_it() {
    for (effect, commands) in [("logs -= 1", ""), ("logs += 1", "stop saw, start buy")] {
        let mut game = crafter(&format!("saw: {{ needs: [logs >= 1], gives: [chair, {effect}] }}"));
        assert_eq!(game.step(), "start saw");
        game.set("logs", 0);
        game.set("hungry", true);
        assert_eq!(game.step(), commands);
    }
}
