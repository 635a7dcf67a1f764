use ai_core::Outcome::Success;

use crate::game::Game;

const PACER: &str = "
    keys: { tidied: bool }
    trees:
      main: { finally: { tidied: true }, sequence: [{ wait: 2 }, { do: walk, timeout: 3 }, { do: turn }] }
      scene: { do: bow }
      busy: { do: turn }";

fn pacer() -> Game {
    Game::new(&["walk", "turn", "bow"], PACER)
}

#[test]
fn a_paused_agents_timers_stand_still_and_its_results_wait() {
    let mut game = pacer();
    game.steps(5);
    game.world.set_paused(game.agent, true).unwrap();
    assert_eq!(game.steps(100), "");
    game.world.set_paused(game.agent, false).unwrap();
    assert_eq!([game.steps(3), game.step()], ["", "start walk"]);

    game.world.set_paused(game.agent, true).unwrap();
    game.succeed("walk");
    assert_eq!(game.steps(100), "");
    game.world.set_paused(game.agent, false).unwrap();
    assert_eq!(game.step(), "start turn");
}

#[test]
fn an_overridden_brain_goes_on_where_it_was() {
    let mut game = pacer();
    game.steps(13);
    game.world.override_brain(game.agent, game.world.library().brain("scene").unwrap()).unwrap();
    assert_eq!(game.steps(100), "stop walk, start bow");
    assert_eq!(game.get("tidied"), false.into());
    game.world.end_override(game.agent).unwrap();
    assert_eq!(game.step(), "stop bow, start walk");
    assert_eq!([game.steps(6), game.step()], ["", "stop walk"], "two seconds of the timeout were left");
}

#[test]
fn a_swap_during_an_override_ends_both_brains() {
    let mut game = pacer();
    game.steps(9);
    let [scene, busy] = ["scene", "busy"].map(|name| game.world.library().brain(name).unwrap());
    game.world.override_brain(game.agent, scene).unwrap();
    game.step();
    game.world.set_brain(game.agent, busy).unwrap();
    game.world.end_override(game.agent).unwrap();
    assert_eq!((game.steps(40), game.get("tidied")), ("stop bow, start turn".into(), true.into()));
}

#[test]
fn a_cap_on_agents_serves_all_in_turn() {
    let mut game =
        Game::with_settings(&["walk", "turn", "bow"], PACER, |settings| settings.budget.agents = 10);
    game.world.despawn(game.agent).unwrap();
    game.reply("turn", 1, Success);
    (0..95).for_each(|_| _ = game.spawn("busy"));
    for _ in 0..95 {
        game.step();
        assert_eq!((game.world.stats().agents_woken, game.world.stats().agents_waiting), (10, 85));
    }
    assert!((0..95).all(|index| game.ticks_of(&format!("start turn {index}")).len() == 10));
}

#[test]
fn a_cap_on_searches_serves_all_in_turn() {
    let mut game = Game::with_settings(
        &["act"],
        "keys: { x: bool }\ngoap: { main: { goals: { g: { want: [x] } }, actions: { act: { gives: [x] } } } }",
        |settings| settings.budget.searches = 3,
    );
    game.reply("act", 1, Success);
    (0..29).for_each(|_| _ = game.spawn("main"));
    for _ in 0..50 {
        assert_eq!(game.step().matches("start").count(), 3);
    }
    assert!((1..30).all(|index| game.ticks_of(&format!("start act {index}")).len() == 5));
}

#[test]
fn agents_of_one_think_rate_spread_over_the_frames() {
    let mut game = pacer();
    game.reply("turn", 1, Success);
    for _ in 0..400 {
        let agent = game.spawn("busy");
        game.world.set_think_interval(agent, 1.0).unwrap();
    }
    game.steps(8);
    let starts: Vec<usize> = (0..4).map(|_| game.step().matches("start turn").count()).collect();
    assert_eq!(starts.iter().sum::<usize>(), 400);
    assert!(starts.iter().all(|count| (60..140).contains(count)), "{starts:?}");
}

#[test]
fn a_disabled_action_is_stopped_and_gone_round_under_each_planner() {
    let asset = "
        keys: { there: bool }
        trees: { tree: { priority: [{ do: ride }, { do: walk }] }, main: { run: BRAIN } }
        utility: { set: { options: { ride: {}, walk: { weight: 0.5 } } } }
        goap:
          domain:
            goals: { g: { want: [there] } }
            actions: { ride: { gives: [there] }, walk: { gives: [there], cost: 5 } }";
    for brain in ["tree", "set", "domain"] {
        let mut game = Game::new(&["ride", "walk"], &asset.replace("BRAIN", brain));
        game.reply("walk", 40, Success);
        assert_eq!(game.step(), "start ride");
        game.enable("ride", false);
        assert_eq!(game.steps(60), "stop ride, start walk, start walk", "{brain}");
        game.enable("ride", true);
        assert!(game.steps(60).ends_with("start ride"), "{brain}");
    }
}

#[test]
fn an_agent_wakes_for_what_lies_behind_a_disabled_action() {
    let stab = "{ if: has_knife, do: stab }";
    for branch in [
        format!("selector: [{{ do: shoot }}, {stab}]"),
        format!("sequence: [{{ result: success, do: shoot }}, {stab}]"),
    ] {
        let asset = format!(
            "keys: {{ has_knife: bool }}\ntrees: {{ main: {{ priority: [{{ {branch} }}, {{ do: idle }}] }} }}"
        );
        let mut game = Game::new(&["shoot", "stab", "idle"], &asset);
        game.enable("shoot", false);
        assert_eq!(game.steps(3), "start idle");
        game.set("has_knife", true);
        assert_eq!(game.step(), "stop idle, start stab", "{branch}");
    }
}
