use ai_core::Outcome::Success;
use ai_core::{GroupId, Owner};

use crate::game::Game;

const SQUAD: GroupId = GroupId(1);

fn sentries(scope: &str) -> Game {
    let asset = format!(
        "
        keys: {{ alarm: {{ type: bool, scope: {scope} }}, sees: bool, count: {{ type: int, scope: {scope} }} }}
        trees:
          main: {{ priority: [{{ while: alarm, do: run }}, {{ if: sees, set: {{ alarm: true }} }}, {{ do: stand }}] }}
          deaf: {{ do: stand }}
          counter: {{ sequence: [{{ set: {{ count: count + 1 }} }}, {{ set: {{ count: count + 1 }} }}, {{ do: stand }}] }}"
    );
    Game::new(&["run", "stand"], &asset)
}

#[test]
fn a_world_key_wakes_only_the_agents_that_watch_it() {
    let mut game = sentries("world");
    (0..50).for_each(|_| _ = game.spawn("deaf"));
    game.spawn("main");
    game.steps(2);
    game.set_for(Owner::World, "alarm", true);
    assert_eq!(game.step(), "stop stand, start run, stop stand 51, start run 51");
    assert_eq!(game.world.stats().agents_woken, 2);
    game.set_for(Owner::World, "alarm", true);
    game.assert_sleeps();
    game.set_for(Owner::World, "alarm", false);
    assert_eq!(game.step(), "stop run, start stand, stop run 51, start stand 51");
}

#[test]
fn a_brains_write_reaches_its_group_and_no_other() {
    let mut game = sentries("group");
    let (mate, stranger) = (game.spawn("main"), game.spawn("main"));
    game.spawn("main");
    for (agent, group) in [(game.agent, SQUAD), (mate, SQUAD), (stranger, GroupId(2))] {
        game.world.set_group(agent, group).unwrap();
    }
    game.step();
    game.set_for(mate, "sees", true);
    assert_eq!(game.steps(4), "stop stand 1, start run 1, stop stand, start run");
}

#[test]
fn joining_and_leaving_a_group_change_what_an_agent_sees() {
    let mut game = sentries("group");
    game.set_for(SQUAD, "alarm", true);
    assert_eq!(game.step(), "start stand");
    game.world.set_group(game.agent, SQUAD).unwrap();
    assert_eq!(game.step(), "stop stand, start run");
    assert!(game.world.members(SQUAD).eq([game.agent]));
    game.world.set_group(game.agent, None).unwrap();
    assert_eq!(game.step(), "stop run, start stand");
    game.set("alarm", true);
    assert_eq!(game.step(), "stop stand, start run", "in no group, it has a key of its own");
    game.world.set_group(game.agent, SQUAD).unwrap();
    game.world.remove_group(SQUAD).unwrap();
    assert_eq!(game.step(), "stop run, start stand");
}

#[test]
fn no_write_to_a_shared_counter_is_lost() {
    let mut game = sentries("world");
    (0..100).for_each(|_| _ = game.spawn("counter"));
    game.step();
    assert_eq!(game.get("count"), 200.into());
}

fn flinchers(scope: &str) -> Game {
    let asset = format!(
        "
        keys: {{ hit: {{ type: trigger, scope: {scope} }} }}
        trees:
          main: {{ priority: [{{ if: hit, do: flinch }}, {{ do: idle }}] }}
          crier: {{ sequence: [{{ set: {{ hit: true }} }}, {{ wait: 99 }}] }}
        utility:
          slow: {{ every: 60, options: {{ flinch: {{ if: hit }}, idle: {{ weight: 0.1 }} }} }}"
    );
    let mut game = Game::new(&["flinch", "idle"], &asset);
    game.reply("flinch", 0, Success);
    game
}

#[test]
fn a_trigger_is_seen_exactly_once_even_by_a_slow_thinker() {
    for (brain, interval) in [("main", 0.0), ("main", 2.0), ("slow", 0.0), ("slow", 2.0)] {
        let mut game = flinchers("agent");
        game.world.set_brain(game.agent, game.world.library().brain(brain).unwrap()).unwrap();
        game.world.set_think_interval(game.agent, interval).unwrap();
        game.steps(10);
        for _ in 0..3 {
            game.world.fire(game.agent, game.world.library().key_id("hit").unwrap()).unwrap();
            assert_eq!(game.steps(30), "stop idle, start flinch, start idle", "{brain} every {interval}");
        }
    }
}

#[test]
fn a_shared_trigger_reaches_each_agent_once() {
    let mut game = flinchers("world");
    game.spawn("main");
    game.step();
    game.spawn("crier");
    game.steps(10);
    let latecomer = game.spawn("main");
    game.steps(10);
    assert_eq!((game.ticks_of("start flinch"), game.ticks_of("start flinch 1")), (vec![2], vec![2]));
    assert!(game.ticks_of(&format!("start flinch {}", latecomer.index())).is_empty());
}

#[test]
fn a_trigger_outlasts_the_search_that_it_calls_for() {
    let mut game = Game::with_settings(
        &["add", "idle"],
        "
        keys: { n: int, go: trigger }
        trees: { main: { priority: [{ if: go, run: count }, { do: idle }] } }
        goap: { count: { goals: { g: { want: [n >= 100] } }, actions: { add: { gives: [n += 1] } } } }",
        |settings| settings.budget.search_work = 100,
    );
    game.step();
    game.set("go", true);
    assert_eq!([game.step(), game.steps(1000)], ["", "stop idle, start add"]);
    assert_eq!(game.get("go"), false.into());
}

#[test]
fn only_one_of_a_squad_takes_the_shared_grenade() {
    let mut game = Game::new(
        &["throw", "shoot"],
        "
        cooldowns: { grenade: { seconds: 5, scope: group, from: start } }
        trees: { main: { priority: [{ cooldown: { shared: grenade }, do: throw }, { do: shoot }] } }",
    );
    game.reply("throw", 2, Success);
    for agent in [game.agent, game.spawn("main")] {
        game.world.set_group(agent, SQUAD).unwrap();
    }
    game.spawn("main");
    game.steps(45);
    let mut squad = [game.ticks_of("start throw"), game.ticks_of("start throw 1")].concat();
    squad.sort_unstable();
    assert_eq!(squad, [0, 20, 40]);
    assert_eq!(game.ticks_of("start throw 2"), [0, 20, 40], "an agent in no group has its own");
}

#[test]
fn nodes_that_share_a_cooldown_close_together() {
    let mut game = Game::new(
        &["kick", "punch", "guard"],
        "
        cooldowns: { strike: { seconds: 2 } }
        trees:
          main:
            priority:
              - { cooldown: { shared: strike }, do: kick }
              - { cooldown: { shared: strike }, do: punch }
              - do: guard",
    );
    game.reply("kick", 1, Success);
    assert_eq!(game.steps(10), "start kick, start guard, stop guard, start kick");
    assert_eq!(game.ticks_of("start kick"), [0, 9]);
}

#[test]
fn a_loop_does_not_see_one_firing_on_two_passes() {
    let asset = "keys: { hit: trigger, n: int }\ntrees: { main: { sequence: [{ until: hit }, { set: { n: n + 1 } }] } }";
    let mut game = Game::new(&[], asset);
    for pause in [3, 1, 1, 3] {
        game.steps(pause);
        game.set("hit", true);
    }
    game.steps(3);
    assert_eq!(game.get("n"), 4.into());
}

#[test]
fn a_group_that_empties_keeps_its_keys_and_otherwise_leaves_nothing() {
    let mut game = sentries("group");
    game.set_for(SQUAD, "alarm", true);
    game.world.set_group(game.agent, SQUAD).unwrap();
    game.world.set_group(game.agent, GroupId(2)).unwrap();
    let size = game.world.save().len();
    (3..100).for_each(|squad| game.world.set_group(game.agent, GroupId(squad)).unwrap());
    assert!(game.world.save().len() < size + 10);
    game.world.remove_group(GroupId(50)).unwrap();
    game.steps(300);
    game.world.set_group(game.agent, SQUAD).unwrap();
    assert_eq!(game.get("alarm"), true.into());
}

#[test]
fn a_sleeper_sees_an_earlier_agents_write_in_the_step_in_which_it_would_if_awake() {
    let mut game = Game::new(
        &["hide", "idle"],
        "
        keys: { scared: bool, alarm: { type: bool, scope: world } }
        trees: { main: { priority: [{ while: alarm, do: hide }, { if: scared, set: { alarm: true } }, { do: idle }] } }",
    );
    game.spawn("main");
    game.steps(3);
    game.set("scared", true);
    assert_eq!(game.step(), "stop idle, start hide, stop idle 1, start hide 1");
}

#[test]
fn a_world_cooldown_does_not_wake_an_agent_for_the_brain_that_it_used_to_have() {
    let mut game = Game::new(
        &["throw", "rest", "idle"],
        "
        keys: { armed: bool }
        cooldowns: { grenade: { seconds: 9, scope: world, from: start }, nap: 9 }
        trees:
          main: { priority: [{ if: armed, cooldown: { shared: grenade }, do: throw }, { do: idle }] }
          sleeper: { priority: [{ if: armed, cooldown: { shared: nap }, do: rest }, { do: idle }] }",
    );
    let former = game.spawn("main");
    game.step();
    game.world.set_brain(former, game.world.library().brain("sleeper").unwrap()).unwrap();
    game.steps(2);
    let (mut restored, _) =
        ai_core::World::from_save(game.world.library().clone(), &game.world.save()).unwrap();
    for world in [&mut game.world, &mut restored] {
        world.set(game.agent, world.library().key::<bool>("armed").unwrap(), true).unwrap();
        world.step(0.25).unwrap();
    }
    assert_eq!(game.world.state_hash(), restored.state_hash());
}
