use ai_core::{CommandKind, Commands, Outcome, StopReason, Value};

use crate::game::{Game, library};

const GUARD: &str = "
    keys:
      health: { type: float, default: 100 }
      suspicion: float
      can_see: bool
      alert: { type: enum, values: [dead, calm, wary, combat] }
    trees:
      main:
        key: alert
        from_any: [{ if: health <= 0, to: dead }, { if: suspicion > 99, to: combat }]
        states:
          calm: { do: patrol, go: [{ if: suspicion > 20, to: wary }] }
          wary: { do: search, go: [{ if: suspicion > 80, to: combat }, { if: suspicion <= 20, to: calm }] }
          combat: { do: fight, go: [{ if: suspicion <= 80 and since(can_see) > 5, to: wary }] }
          dead: { sequence: [{ do: die, result: success }, { wait: forever }] }";

fn guard() -> Game {
    Game::new(&["patrol", "search", "fight", "die"], GUARD)
}

/// `main` is a node in flow style, with the actions `a` to `d`.
fn machine(main: &str) -> Game {
    let keys =
        "keys: { x: bool, y: bool, n: float, hit: trigger, bell: trigger, seen: { type: bool, ask: {} } }";
    Game::new(&["a", "b", "c", "d"], &format!("{keys}\nslots: {{ seat: {{}} }}\ntrees: {{ main: {main} }}"))
}

#[test]
fn a_machine_begins_in_its_first_state_and_keeps_its_key_at_the_present_one() {
    let mut game = guard();
    assert_eq!((&*game.step(), game.get("alert")), ("start patrol", Value::Enum(1)));
    game.set("suspicion", 30.0);
    game.world.step(0.25).unwrap();
    let mut commands = Commands::new();
    game.world.take_commands(&mut commands);
    let kinds: Vec<_> = commands.iter().map(|command| command.kind()).collect();
    assert_eq!(kinds, [CommandKind::Stop(StopReason::Transition), CommandKind::Start]);
    assert_eq!(game.get("alert"), Value::Enum(2));
}

#[test]
fn transitions_that_already_hold_are_followed_before_anything_starts() {
    let mut game = guard();
    game.set("suspicion", 90.0);
    assert_eq!(game.step(), "start fight");
    game.set("suspicion", 0.0);
    assert_eq!(game.step(), "stop fight, start patrol");
}

#[test]
fn from_any_is_tested_only_as_far_as_one_that_leads_to_the_present_state() {
    let mut game = guard();
    game.step();
    game.set("health", 0.0);
    game.set("suspicion", 100.0);
    assert_eq!(game.step(), "stop patrol, start die");
    game.fail("die");
    game.assert_sleeps();
    assert_eq!(game.step_by(1e9), "");
    game.set("health", 1.0);
    assert_eq!(game.step(), "start fight");
}

#[test]
fn an_agent_that_waits_in_a_state_sleeps_through_what_only_other_states_read() {
    let mut game = machine(
        "{ states: { a: { go: [{ if: x, to: b }] }, b: { go: [{ if: n * n > 4 or since(y) * 2 > 9, to: a }] } } }",
    );
    game.set("y", true);
    game.step();
    for count in 0..10 {
        game.set("n", count as f32);
        assert_eq!((&*game.step(), game.world.stats().agents_woken), ("", 0));
    }
}

#[test]
fn a_state_that_succeeds_starts_again_and_its_timer_runs_on() {
    let mut game = machine("{ states: { a: { go: [{ after: 1.25, to: b }] }, b: } }");
    game.reply("a", 2, Outcome::Success);
    game.steps(8);
    assert_eq!((game.ticks_of("start a"), game.ticks_of("start b")), (vec![0, 2, 4], vec![5]));
}

#[test]
fn a_timer_costs_one_think() {
    let mut game = machine("{ states: { a: { go: [{ after: 10, to: b }] }, b: } }");
    game.step();
    let thinks: u64 = (0..60).map(|_| (game.step(), game.world.stats().agents_woken).1).sum();
    assert_eq!((thinks, game.ticks_of("start b")), (1, vec![40]));
}

#[test]
fn a_state_that_fails_with_no_transition_fails_the_machine() {
    let mut game = machine(
        "{ selector: [{ states: { a: { go: [{ if: x, to: b }, { on: success, to: b }] }, b: } }, { do: c }] }",
    );
    game.step();
    game.fail("a");
    assert_eq!(game.step(), "start c");
}

#[test]
fn an_ending_transition_comes_before_a_live_one_which_still_saves_a_failure() {
    for (outcome, expected) in [(Outcome::Success, "start c"), (Outcome::Failure, "start b")] {
        let mut game =
            machine("{ states: { a: { go: [{ if: x, to: b }, { on: success, to: c }] }, b: , c: } }");
        game.step();
        game.world.finish(game.ticket("a"), outcome);
        game.set("x", true);
        assert_eq!(game.step(), expected);
    }
}

#[test]
fn a_transition_can_end_the_machine() {
    let states = "{ states: { a: { go: [{ if: x, finish: success }, { on: end, finish: failure }] } } }";
    let main = format!("{{ selector: [{{ sequence: [{states}, {{ do: b }}] }}, {{ do: c }}] }}");
    let [mut aborted, mut ended] = [machine(&main), machine(&main)];
    assert_eq!([aborted.step(), ended.step()], ["start a"; 2]);
    aborted.set("x", true);
    ended.succeed("a");
    assert_eq!([aborted.step(), ended.step()], ["stop a, start b", "start c"]);
}

#[test]
fn a_transition_whose_target_is_closed_is_passed_over_until_it_opens() {
    let mut game = machine(
        "{ states: { a: { go: [{ if: x, to: b }, { if: y, to: c }] }, b: { cooldown: 2, go: [{ on: end, to: a }] }, c: } }",
    );
    game.reply("b", 1, Outcome::Success);
    game.set("x", true);
    game.steps(10);
    assert_eq!(game.ticks_of("start b"), [0, 9]);
    game.set("y", true);
    assert_eq!(game.step(), "start c");
}

#[test]
fn an_uninterruptible_state_holds_up_a_transition_and_keeps_its_firing() {
    let mut game = machine(
        "{ states: { a: { uninterruptible: true, go: [{ if: hit, to: b }, { on: end, to: c }] }, b: , c: } }",
    );
    game.step();
    game.set("hit", true);
    game.assert_sleeps();
    game.succeed("a");
    assert_eq!(game.step(), "start b");
}

#[test]
fn a_firing_moves_a_machine_once_and_another_trigger_moves_it_again() {
    let main = "{ states: { a: { go: [{ if: hit, to: b }] }, b: { go: [{ if: hit, to: c }, { if: bell, to: d }] }, c: , d: } }";
    let mut game = machine(main);
    game.step();
    for expected in ["stop a, start b", "stop b, start c"] {
        game.set("hit", true);
        assert_eq!(game.steps(3), expected);
    }
    let mut game = machine(main);
    game.step();
    ["hit", "bell"].into_iter().for_each(|trigger| game.set(trigger, true));
    assert_eq!(game.steps(3), "stop a, start d");
}

#[test]
fn a_states_own_transition_may_restart_it() {
    let mut game = machine("{ states: { a: { go: [{ if: hit, to: a }, { after: 1, to: b }] }, b: } }");
    game.steps(3);
    game.set("hit", true);
    assert_eq!(game.steps(4), "stop a, start a");
    assert_eq!(game.step(), "stop a, start b");
}

#[test]
fn states_that_lead_to_each_other_are_each_visited_once_a_tick() {
    let state = |next| format!("{{ set: {{ n: n + 1 }}, go: [{{ on: end, to: {next} }}] }}");
    let mut game = machine(&format!("{{ states: {{ one: {}, two: {} }} }}", state("two"), state("one")));
    game.steps(5);
    assert_eq!(game.get("n"), Value::Float(10.0));
}

#[test]
fn an_outer_machine_moves_before_an_inner_one() {
    let inner = "states: { a: { go: [{ if: x, to: b }] }, b: }";
    let mut game =
        machine(&format!("{{ states: {{ alive: {{ {inner}, go: [{{ if: x, to: c }}] }}, c: }} }}"));
    game.step();
    game.set("x", true);
    assert_eq!(game.step(), "stop a, start c");
}

#[test]
fn looking_ahead_follows_the_transitions() {
    let states = "{ states: { a: { go: [{ if: not x, finish: failure }, { if: y, to: shut }] }, shut: { check: n > 0, go: [{ on: success, to: b }] }, b: } }";
    let mut game = machine(&format!("{{ priority: [{states}, {{ do: c }}] }}"));
    assert_eq!(game.step(), "start c");
    ["x", "y"].into_iter().for_each(|key| game.set(key, true));
    game.assert_sleeps();
    game.set("n", 1.0);
    assert_eq!(game.step(), "stop c, start b");
}

#[test]
fn a_transition_waits_for_an_asked_key() {
    let mut game = machine("{ states: { a: { go: [{ if: seen, to: b }] }, b: } }");
    assert_eq!(game.step(), "");
    let query = game.queries()[0].id;
    game.world.answer(query, true.into()).unwrap();
    assert_eq!(game.settle(), "start b");
}

#[test]
fn of_several_who_want_a_state_with_a_claim_the_losers_are_not_stopped() {
    let mut game = machine(
        "{ states: { a: { go: [{ if: x, to: b }] }, b: { claim: { slot: seat }, go: [{ on: end, to: c }] }, c: } }",
    );
    let rival = game.spawn("main");
    game.step();
    game.set("x", true);
    game.set_for(rival, "x", true);
    assert_eq!(game.steps(3), "stop a, start b");
    game.succeed("b");
    assert_eq!(game.steps(2), "start c, stop a 1, start b 1");
}

#[test]
fn an_override_stops_the_clock_of_a_state() {
    let mut game = Game::new(
        &["a", "b", "c"],
        "trees: { main: { states: { a: { go: [{ after: 1, to: b }] }, b: } }, cut: { do: c } }",
    );
    game.steps(3);
    game.world.override_brain(game.agent, game.world.library().brain("cut").unwrap()).unwrap();
    game.steps(20);
    game.world.end_override(game.agent).unwrap();
    assert_eq!([game.step(), game.step()], ["stop c, start a", "stop a, start b"]);
}

#[test]
fn a_reload_keeps_the_present_state_and_its_time() {
    let asset =
        |states: &str| format!("keys: {{ x: bool }}\ntrees: {{ main: {{ states: {{ {states} }} }} }}");
    let actions = ["a", "b", "c"];
    let mut game = Game::new(
        &actions,
        &asset("a: { go: [{ after: 0, to: b }] }, b: { go: [{ after: 2, to: c }] }, c: "),
    );
    assert_eq!(game.steps(4), "start b");
    let reordered = "c: { go: [{ if: x, to: b }] }, b: { go: [{ if: x, to: c }, { after: 9, to: c }, { after: 2, to: a }] }, a: ";
    game.world.reload(&library(&actions, &asset(reordered))).unwrap();
    game.steps(6);
    assert_eq!(game.ticks_of("start a"), [8]);
    game.world.reload(&library(&actions, &asset("c: "))).unwrap();
    assert_eq!(game.step(), "stop a, start c");
}

#[test]
fn a_transition_does_not_wait_for_what_lies_inside_its_target() {
    let target = "{ sequence: [{ check: seen }, { claim: { slot: seat }, do: b }] }";
    let mut game = machine(&format!("{{ states: {{ a: {{ go: [{{ if: x, to: b }}] }}, b: {target} }} }}"));
    game.step();
    game.set("x", true);
    assert_eq!(game.step(), "stop a");
}

#[test]
fn a_transition_that_was_held_up_hides_no_other_firing_from_its_target() {
    let (first, second) = (
        "{ uninterruptible: true, timeout: 0.5, go: [{ if: bell, to: next }] }",
        "{ selector: [{ if: hit, do: b }, { do: c }] }",
    );
    let mut game = machine(&format!("{{ states: {{ a: {first}, next: {second} }} }}"));
    game.steps(2);
    ["hit", "bell"].into_iter().for_each(|trigger| game.set(trigger, true));
    assert_eq!(game.step(), "stop a, start b");
}
