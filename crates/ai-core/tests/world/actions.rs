use ai_core::Outcome::{Failure, Success};
use ai_core::{CommandKind, Commands, StopReason, Value, Vec3};

use crate::game::Game;

const GUARD: &str = "
    keys: { hurt: bool }
    trees:
      main: { priority: [{ while: hurt, do: flee }, { sequence: [{ do: patrol }, { do: look }] }] }";

fn guard() -> Game {
    Game::new(&["flee", "patrol", "look"], GUARD)
}

#[test]
fn a_stop_comes_before_the_start_that_replaces_it() {
    let mut game = guard();
    assert_eq!(game.step(), "start patrol");
    game.set("hurt", true);
    assert_eq!(game.step(), "stop patrol, start flee");
}

#[test]
fn an_abort_stops_the_action_once_under_every_composite_and_decorator() {
    let bodies = [
        "do: act",
        "sequence: [{ do: act }]",
        "selector: [{ do: act }]",
        "priority: [{ do: act }]",
        "random: [{ do: act }]",
        "parallel: [{ do: act }, { wait: 9 }]",
        "parallel: [{ wait: 9 }, { do: act, loop: true }]",
        "run: tree",
        "run: set",
        "run: domain",
        "do: act, uninterruptible: true",
        "do: act, if: ok",
        "do: act, cooldown: 9",
        "do: act, chance: 1",
        "do: act, finally: { done: true }",
        "do: act, timeout: 9",
        "do: act, result: invert",
        "do: act, repeat: 1",
        "do: act, retry: 2",
        "do: act, services: [{ every: 1, set: { done: false } }]",
    ];
    for body in bodies {
        for finishes_first in [false, true] {
            let asset = format!(
                "
                keys: {{ ok: {{ type: bool, default: true }}, done: bool }}
                trees: {{ main: {{ while: ok, {body} }}, tree: {{ do: act }} }}
                utility: {{ set: {{ options: {{ act: {{}} }} }} }}
                goap: {{ domain: {{ goals: {{ g: {{ want: [done] }} }}, actions: {{ act: {{ gives: [done] }} }} }} }}"
            );
            let mut game = Game::new(&["act"], &asset);
            assert_eq!(game.step(), "start act", "{body}");
            if finishes_first {
                game.succeed("act");
            }
            game.set("ok", false);
            assert_eq!(game.steps(50), if finishes_first { "" } else { "stop act" }, "{body}");
        }
    }
}

#[test]
fn a_selector_says_no_more_of_a_child_that_failed() {
    let mut game = Game::new(&["a", "b"], "trees: { main: { selector: [{ do: a }, { do: b }] } }");
    game.reply("a", 1, Failure);
    assert_eq!(game.steps(102), "start a, start b");
}

#[test]
fn a_sequence_taken_over_as_one_child_ends_never_starts_the_next() {
    let mut game = guard();
    game.step();
    game.succeed("patrol");
    game.set("hurt", true);
    assert_eq!(game.step(), "start flee");
}

#[test]
fn a_late_result_of_a_stopped_action_is_ignored() {
    let mut game = guard();
    game.step();
    let stale = game.ticket("patrol");
    game.set("hurt", true);
    game.step();
    game.set("hurt", false);
    assert_eq!(game.step(), "stop flee, start patrol");
    assert!(!game.world.finish(stale, Success));
    game.assert_sleeps();
    game.succeed("patrol");
    assert!(!game.world.finish(game.ticket("patrol"), Failure), "only the first report counts");
    assert_eq!(game.step(), "start look");
}

#[test]
fn a_branch_that_fails_is_tried_again_after_the_same_pause_each_time() {
    for branch in ["{ while: hurt, do: flee }", "{ sequence: [{ check: hurt }, { do: flee }] }"] {
        let asset = format!(
            "keys: {{ hurt: bool }}\ntrees: {{ main: {{ priority: [{branch}, {{ do: patrol }}] }} }}"
        );
        let mut game = Game::new(&["flee", "patrol"], &asset);
        game.set("hurt", true);
        assert_eq!(game.step(), "start flee");
        for _ in 0..2 {
            game.fail("flee");
            assert_eq!(
                [game.step(), game.step(), game.step()],
                ["start patrol", "", "stop patrol, start flee"]
            );
            for _ in 0..10 {
                game.succeed("flee");
                assert_eq!(game.step(), "start flee");
            }
        }
    }
}

#[test]
fn a_lower_branch_runs_undisturbed_until_a_higher_one_can_start() {
    let mut game = Game::new(
        &["shoot", "patrol", "move_to: { to: vec3 }"],
        "
        keys: { ammo: int, dead: bool, cover: vec3 }
        trees:
          main: { priority: [{ do: move_to, with: { to: cover } }, { run: fight }, { do: patrol }] }
        goap:
          fight: { goals: { kill: { want: [dead] } }, actions: { shoot: { needs: [ammo > 0], gives: [dead] } } }",
    );
    assert_eq!(game.step(), "start patrol");
    game.assert_sleeps();
    game.set("ammo", 3);
    assert_eq!(game.step(), "stop patrol, start shoot");
    game.set("cover", [1.0, 2.0, 3.0]);
    assert_eq!(game.step(), "stop shoot, start move_to");
    assert_eq!(game.arguments("move_to"), [Value::Vec3(Vec3::new(1.0, 2.0, 3.0))]);
}

#[test]
fn retries_spread_out_so_that_what_they_interrupt_gets_done() {
    let mut game =
        Game::new(&["cover", "shoot"], "trees: { main: { priority: [{ do: cover }, { do: shoot }] } }");
    game.reply("cover", 1, Failure);
    game.reply("shoot", 3, Success);
    game.steps(140);
    let tries = game.ticks_of("start cover");
    let pauses: Vec<u64> = tries.windows(2).map(|pair| pair[1] - pair[0] - 1).collect();
    assert_eq!(pauses, [2, 4, 8, 16, 32, 32, 32]);
    assert!(game.ticks_of("start shoot").len() > game.ticks_of("stop shoot").len() + 20);
}

#[test]
fn finally_clears_a_flag_and_a_timeout_ends_what_never_reports() {
    let mut game = Game::new(
        &["flinch", "throw"],
        "
        keys: { hit: trigger, throwing: bool }
        trees:
          main:
            priority:
              - { if: hit, timeout: 0.5, do: flinch }
              - { finally: { throwing: false }, sequence: [{ set: { throwing: true } }, { do: throw }] }",
    );
    assert_eq!((game.step(), game.get("throwing")), ("start throw".into(), true.into()));
    game.set("hit", true);
    assert_eq!((game.step(), game.get("throwing")), ("stop throw, start flinch".into(), false.into()));
    assert_eq!([game.step(), game.step()], ["", "stop flinch, start throw"]);
}

#[test]
fn an_abort_waits_for_what_is_uninterruptible_and_lands_before_anything_else_starts() {
    let mut game = Game::new(
        &["flee", "vault", "walk"],
        "
        keys: { hurt: bool }
        trees:
          main: { priority: [{ if: hurt, do: flee }, { sequence: [{ do: vault, uninterruptible: true }, { do: walk }] }] }",
    );
    game.step();
    game.set("hurt", true);
    assert_eq!(game.steps(5), "");
    game.succeed("vault");
    assert_eq!(game.settle(), "start flee");
}

#[test]
fn an_uninterruptible_node_that_times_out_lets_the_held_abort_land_first() {
    let mut game = Game::new(
        &["flee", "vault", "walk"],
        "
        keys: { hurt: bool }
        trees:
          main:
            priority:
              - { if: hurt, do: flee }
              - selector: [{ do: vault, uninterruptible: true, timeout: 1 }, { do: walk }]",
    );
    game.step();
    game.set("hurt", true);
    assert_eq!([game.steps(3), game.step()], ["", "stop vault, start flee"]);
}

#[test]
fn a_parallel_waits_for_an_uninterruptible_side_and_stops_the_others() {
    let mut game = Game::new(
        &["walk", "wave", "hum", "sit"],
        "
        trees:
          main:
            sequence:
              - parallel: [{ do: walk }, { sequence: [{ do: wave, uninterruptible: true }, { do: hum }] }, { do: hum }]
              - do: sit",
    );
    assert_eq!(game.step(), "start walk, start wave, start hum");
    game.succeed("walk");
    assert_eq!(game.steps(3), "stop hum");
    game.succeed("wave");
    assert_eq!(game.step(), "start sit");
}

#[test]
fn a_tracked_argument_is_updated_and_losing_it_fails_the_node() {
    let mut game = Game::new(
        &["chase: { to: vec3, speed: int }", "idle"],
        "
        keys: { seen: vec3, pace: float }
        trees: { main: { priority: [{ do: chase, with: { to: seen, speed: pace }, track: true }, { do: idle }] } }",
    );
    game.set("seen", Vec3::X);
    assert_eq!(game.step(), "start chase");
    let ticket = game.ticket("chase");
    game.set("pace", 0.5);
    assert_eq!(game.step(), "", "the argument is still 0");
    game.set("seen", Vec3::Y);
    assert_eq!(game.step(), "update chase");
    assert_eq!((game.ticket("chase"), game.arguments("chase")), (ticket, &[Vec3::Y.into(), 0.into()][..]));
    game.set("seen", Value::Unset);
    assert_eq!(game.step(), "stop chase, start idle");
}

#[test]
fn a_batch_stays_valid_while_the_host_despawns_and_swaps_as_it_reads() {
    let mut game = guard();
    let agents = [game.agent, game.spawn("main"), game.spawn("main")];
    let (world, mut first, mut second) = (&mut game.world, Commands::new(), Commands::new());
    world.step(0.1).unwrap();
    world.take_commands(&mut first);
    let mut tickets = Vec::new();
    for command in &first {
        if tickets.is_empty() {
            world.despawn(agents[0]).unwrap();
            world.despawn(agents[1]).unwrap();
            world.set_brain(agents[2], world.brain(agents[2]).unwrap()).unwrap();
        }
        assert_eq!((command.kind(), command.agent()), (CommandKind::Start, agents[tickets.len()]));
        tickets.push(command.ticket());
    }
    world.take_commands(&mut second);
    let reasons =
        [StopReason::Despawned, StopReason::Despawned, StopReason::BrainChanged].map(CommandKind::Stop);
    assert!(
        second.iter().map(|command| (command.ticket(), command.kind())).eq(tickets.into_iter().zip(reasons))
    );
}

#[test]
fn a_despawn_stops_once_and_the_slots_next_tenant_inherits_nothing() {
    let asset = "
        keys: { done: bool, count: int }
        trees: { main: { do: act, cooldown: 99, uninterruptible: true } }
        utility: { set: { options: { act: {} } } }
        goap:
          domain: { goals: { g: { want: [done] } }, actions: { act: { gives: [done] } } }
          slow: { goals: { g: { want: [count >= 40] } }, actions: { act: { gives: [count += 1] } } }";
    for brain in ["main", "set", "domain", "slow"] {
        let mut game = Game::with_settings(&["act"], asset, |settings| settings.budget.search_work = 200);
        let (leaver, survivor) = (game.spawn(brain), game.spawn(brain));
        game.steps(if brain == "slow" { 1 } else { 4 });
        let was_running = !game.ticks_of("start act 1").is_empty();
        assert_eq!(was_running, brain != "slow", "the last leaves in mid-search");
        game.set_for(leaver, "done", true);
        game.world.despawn(leaver).unwrap();
        assert!(game.world.despawn(leaver).is_err());
        assert_eq!(game.take(), if was_running { "stop act 1" } else { "" });

        let (stale, newcomer) = (game.started.get("act 1").map(|(ticket, _)| *ticket), game.spawn(brain));
        assert!(newcomer.index() == leaver.index() && !game.world.contains(leaver));
        game.steps(400);
        assert!(stale.is_none_or(|ticket| !game.world.finish(ticket, Success)));
        for agent in [newcomer, survivor] {
            assert_eq!(game.world.running_actions(agent).unwrap().len(), 1, "{brain}");
        }
        assert_eq!(game.world.stats().searches_waiting, 0);
    }
}

#[test]
fn agents_that_share_an_asset_share_no_state() {
    let asset = "trees: { main: { selector: [{ do: a, cooldown: 3, repeat: 2 }, { do: b }, { do: c }] } }";
    let run = |with_company: bool| {
        let mut game = Game::new(&["a", "b", "c"], asset);
        ["a", "b", "c"].into_iter().for_each(|action| game.reply(action, 2, Success));
        game.steps(3);
        if with_company {
            let other = game.spawn("main");
            game.world.set_action_enabled(other, game.world.library().action("b").unwrap(), false).unwrap();
        }
        game.steps(60);
        assert_eq!(game.ticks_of("start c 1").is_empty(), !with_company);
        ["start a", "start b", "start c"].map(|line| game.ticks_of(line))
    };
    assert_eq!(run(true), run(false));
}

#[test]
fn one_subtree_serves_callers_with_different_arguments() {
    let mut game = Game::new(
        &["move_to: { to: vec3 }"],
        "
        keys: { home: { type: vec3, default: [1, 0, 0] }, work: { type: vec3, default: [2, 0, 0] } }
        trees:
          main: { sequence: [{ run: visit, with: { place: work, stay: 0 } }, { run: visit, with: { place: home } }] }
          visit:
            params: { place: vec3, stay: { type: float, default: 1 } }
            sequence: [{ do: move_to, with: { to: place } }, { wait: stay }]",
    );
    game.reply("move_to", 1, Success);
    game.step();
    assert_eq!(game.arguments("move_to"), [[2.0, 0.0, 0.0].into()]);
    game.step();
    assert_eq!(game.arguments("move_to"), [Vec3::X.into()]);
    game.steps(5);
    assert_eq!(game.ticks_of("start move_to"), [0, 1, 6]);
}
