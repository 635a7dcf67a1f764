//! What an unnamed node has stays with it when an edit changes the number in its path.

use ai_core::Outcome;

use super::{ACTIONS, reload};
use crate::game::Game;

fn asset(kind: &str, children: &str) -> String {
    format!("keys: {{ a: int, b: int, go: bool }}\ntrees: {{ main: {{ {kind}: [{children}] }} }}")
}

#[test]
fn a_running_node_runs_on_although_it_is_edited_inside_and_another_is_put_before_it() {
    let branch = |time: u32| format!("{{ sequence: [{{ do: patrol }}, {{ wait: {time} }}] }}");
    let mut game = Game::new(ACTIONS, &asset("priority", &branch(1)));
    game.step();
    let new = "{ while: go, sequence: [{ do: flee }, { wait: 1 }] }";
    assert!(reload(&mut game, &asset("priority", &format!("{new}, {}", branch(2)))).actions.is_empty());
    assert_eq!(game.steps(2), "");
}

#[test]
fn a_running_wait_stays_in_its_place_among_its_like() {
    let before = "{ wait: 1 }, { do: hum }, { wait: 2 }, { do: rest }";
    let edits = [
        "{ wait: 2 }, { wait: 1 }, { do: hum }, { wait: 2 }, { do: rest }",
        "{ do: hum }, { wait: 2 }, { do: rest }",
        "{ wait: 2 }, { do: hum }, { wait: 3 }, { do: rest }",
        "{ wait: 5 }, { wait: 1 }, { do: hum }, { wait: 3 }, { do: rest }",
    ];
    for after in edits {
        let mut game = Game::new(ACTIONS, &asset("sequence", before));
        game.reply("hum", 0, Outcome::Success);
        assert_eq!(game.steps(6), "start hum");
        reload(&mut game, &asset("sequence", after));
        assert_eq!([game.steps(6), game.step()], ["", "start rest"], "{after}");
    }
}

#[test]
fn a_cooldown_stays_with_its_node() {
    let children = "{ cooldown: 60, do: hum }, { do: rest }";
    let mut game = Game::new(ACTIONS, &asset("priority", children));
    game.reply("hum", 0, Outcome::Success);
    assert_eq!(game.steps(3), "start hum, start rest");
    reload(&mut game, &asset("priority", &format!("{{ if: go, cooldown: 5, do: hum }}, {children}")));
    assert_eq!(game.steps(3), "");
    game.set("go", true);
    assert_eq!(game.step(), "stop rest, start hum, start rest");
}

#[test]
fn a_count_stays_with_its_node() {
    let children = "{ repeat: 3, do: hum }, { do: rest }";
    let mut game = Game::new(ACTIONS, &asset("sequence", children));
    game.reply("hum", 1, Outcome::Success);
    assert_eq!(game.steps(2), "start hum, start hum");
    reload(&mut game, &asset("sequence", &format!("{{ repeat: 9, do: hum }}, {children}")));
    assert_eq!(game.steps(4), "start hum, start rest");
}

#[test]
fn a_service_keeps_its_time() {
    let node = |new: &str| format!("{{ services: [{new}{{ every: 60, set: {{ a: a + 1 }} }}], do: rest }}");
    let mut game = Game::new(ACTIONS, &asset("sequence", &node("")));
    game.steps(2);
    reload(&mut game, &asset("sequence", &node("{ every: 60, set: { b: b + 1 } }, ")));
    game.steps(2);
    assert_eq!([game.get("a"), game.get("b")], [1.into(), 1.into()]);
}

/// The paths of the breakpoints after an edit to `[set a, rest]`, whose `set` had one, and those that it cleared.
#[cfg(feature = "debug")]
fn breakpoints_after(children: &str) -> (Vec<String>, Vec<String>) {
    let mut game = Game::new(ACTIONS, &asset("sequence", "{ set: { a: 1 } }, { do: rest }"));
    let brain = game.world.library().brain("main").unwrap();
    let node = game.world.library().node_at(brain, "sequence/set").unwrap();
    game.world.set_trap(ai_core::internal::TrapSpec::new(brain, node)).unwrap();
    let cleared = reload(&mut game, &asset("sequence", children)).breakpoints;
    assert_eq!(game.world.cleared_traps(), cleared);
    let paths = game.world.traps().map(|(_, trap)| game.world.library().node_path(brain, trap.node).unwrap());
    (paths.collect(), cleared)
}

#[cfg(feature = "debug")]
#[test]
fn a_breakpoint_stays_with_its_node_or_is_cleared_with_a_notice() {
    let at = |path: &str| (vec![path.to_owned()], vec![]);
    assert_eq!(breakpoints_after("{ set: { b: 1 } }, { set: { a: 1 } }, { do: rest }"), at("sequence/set#2"));
    assert_eq!(breakpoints_after("{ set: { a: 2 } }, { do: rest }"), at("sequence/set"));
    for unclear in ["{ set: { b: 1 } }, { set: { a: 2 } }, { do: rest }", "{ do: rest }"] {
        assert_eq!(breakpoints_after(unclear), (vec![], vec!["main: sequence/set".to_owned()]));
    }
}
