mod members;
mod siblings;
mod types;

use ai_core::{Candidate, CommandKind, Commands, Library, Losses, Outcome, StopReason, Value, Vec3};

use crate::game::{Game, library};

const ACTIONS: &[&str] = &["patrol", "flee", "rest", "hum"];

fn reload(game: &mut Game, asset: &str) -> Losses {
    game.world.reload(&library(ACTIONS, asset)).unwrap()
}

fn tree(body: &str) -> String {
    format!("keys: {{ busy: bool }}\ntrees: {{ main: {body} }}")
}

/// What the reload says, and then each of that many steps.
fn after_edit(before: &str, after: &str, steps: usize) -> Vec<String> {
    let mut game = Game::new(ACTIONS, &tree(before));
    game.steps(2);
    reload(&mut game, &tree(after));
    std::iter::once(game.take()).chain((0..steps).map(|_| game.step())).collect()
}

#[test]
fn fifty_agents_live_through_a_changed_number_a_deleted_node_and_a_broken_file() {
    let guard = |limit: u32, calm: &str| {
        format!(
            "keys: {{ health: float }}\ntrees: {{ main: {{ priority: [{{ while: health < {limit}, do: flee }}, {calm}] }} }}"
        )
    };
    let mut game = Game::new(ACTIONS, &guard(25, "{ do: patrol }, { do: rest }"));
    let agents: Vec<_> = std::iter::once(game.agent).chain((1..50).map(|_| game.spawn("main"))).collect();
    let health = game.world.library().key::<f32>("health").unwrap();
    agents.iter().for_each(|agent| game.world.set(*agent, health, 30.0 + agent.index() as f32).unwrap());
    assert_eq!(game.step().matches("start patrol").count(), 50);

    assert_eq!(reload(&mut game, &guard(31, "{ do: patrol }, { do: rest }")), Losses::default());
    assert_eq!(game.step(), "stop patrol, start flee");
    assert_eq!(game.world.get(agents[49], health).unwrap(), Some(79.0));

    assert_eq!(reload(&mut game, &guard(31, "{ do: rest }")).actions.len(), 49);
    let mut commands = Commands::new();
    game.world.take_commands(&mut commands);
    assert!(
        commands.len() == 49
            && commands.iter().all(|stop| stop.kind() == CommandKind::Stop(StopReason::Reloaded))
    );
    assert_eq!(game.step().matches("start rest").count(), 49);

    let error = Library::from_yaml("wily: 1\ntrees:\n  main: { do: nothing }").unwrap_err();
    assert!(error.to_string().starts_with("asset.yaml:3:"), "{error}");
    game.succeed("flee");
    assert_eq!(game.step(), "start flee");
}

#[test]
fn the_hosts_ids_keep_their_meaning_although_the_declarations_move() {
    let mut game = Game::new(ACTIONS, "keys: { old: int, coins: int }\ntrees: { main: { do: rest } }");
    let before = game.world.library().clone();
    game.set("coins", 3);
    let edited =
        library(&["new", "rest"], "keys: { coins: int }\ntrees: { other: { do: new }, main: { do: rest } }");
    assert_eq!(game.world.reload(&edited).unwrap().keys, ["old"]);
    assert_eq!(game.world.get(game.agent, before.key::<i32>("coins").unwrap()).unwrap(), Some(3));
    assert!(game.world.get(game.agent, before.key::<i32>("old").unwrap()).is_err());
    assert_eq!(game.world.library().action("rest"), before.action("rest"));
    assert_eq!(game.world.brain(game.agent).ok(), before.brain("main").ok());
}

#[test]
fn enum_values_and_list_fields_survive_by_name_and_a_new_default_changes_no_value() {
    let asset = |keys: &str| format!("keys: {{ {keys} }}\ntrees: {{ main: {{ do: rest }} }}");
    let mut game = Game::new(
        ACTIONS,
        &asset(
            "a: { type: enum, values: [x, y] }, b: { type: enum, values: [x, y] }, n: int, l: { type: list, fields: { p: float, q: float } }",
        ),
    );
    game.set("a", Value::Enum(1));
    game.set_list("l", &[Candidate::new(1, Vec3::X).with_fields([2.0, 3.0])]);
    let losses = reload(
        &mut game,
        &asset(
            "a: { type: enum, values: [y, z] }, b: { type: enum, values: [y, z], default: z }, n: { type: int, default: 9 }, l: { type: list, fields: { q: float } }",
        ),
    );
    assert_eq!(["a", "b", "n"].map(|key| game.get(key)), [Value::Enum(1), Value::Enum(2), Value::Int(0)]);
    assert_eq!(losses.keys, ["b", "l"]);
    let list = game.world.list(game.agent, game.world.library().key_id("l").unwrap()).unwrap();
    assert_eq!(list, [Candidate::new(1, Vec3::X).with_fields([0.0, 3.0])]);
}

#[test]
fn a_named_node_runs_on_wherever_it_is_moved() {
    let after = "{ selector: [{ do: hum }, { sequence: [{ do: flee }, { name: beat, do: patrol }] }] }";
    assert_eq!(after_edit("{ sequence: [{ name: beat, do: patrol }] }", after, 2), ["", "", ""]);
}

#[test]
fn a_named_node_that_does_something_else_now_is_stopped() {
    assert_eq!(
        after_edit("{ name: job, do: patrol }", "{ name: job, do: rest }", 1),
        ["stop patrol", "start rest"]
    );
}

#[test]
fn a_timeout_that_is_added_around_a_running_node_counts_from_the_reload() {
    let said = after_edit("{ do: patrol }", "{ timeout: 0.75, do: patrol }", 3);
    assert_eq!(said, ["", "", "", "stop patrol, start patrol"]);
}

#[test]
fn a_branch_that_is_added_to_a_running_parallel_starts_and_one_that_is_removed_stops() {
    let said = after_edit(
        "{ parallel: [{ do: patrol }, { do: hum }] }",
        "{ parallel: [{ do: patrol }, { do: rest }] }",
        1,
    );
    assert_eq!(said, ["stop hum", "start rest"]);
}

#[test]
fn a_deleted_node_still_writes_its_finally() {
    let mut game = Game::new(ACTIONS, &tree("{ finally: { busy: true }, do: patrol }"));
    game.step();
    reload(&mut game, &tree("{ do: rest }"));
    assert_eq!(game.get("busy"), true.into());
}

#[test]
fn an_action_whose_parameters_change_is_started_again_with_the_new_ones() {
    let mut game = Game::new(&["walk: { speed: int }"], "trees: { main: { do: walk, with: { speed: 1 } } }");
    game.step();
    game.world
        .reload(&library(&["walk: { speed: float }"], "trees: { main: { do: walk, with: { speed: 1.5 } } }"))
        .unwrap();
    assert_eq!((game.step().as_str(), game.arguments("walk")), ("stop walk, start walk", &[1.5.into()][..]));
}

#[test]
fn a_plan_outlives_an_edit_but_not_its_goal() {
    let domain = |goal: &str, cost: u32| {
        format!(
            "keys: {{ a: bool, b: bool }}
goap: {{ main: {{ goals: {{ {goal}: {{ want: [b] }} }}, actions: {{
  patrol: {{ gives: [a], apply: true, cost: {cost} }}, rest: {{ needs: [a], gives: [b] }} }} }} }}"
        )
    };
    let mut game = Game::new(ACTIONS, &domain("done", 1));
    game.reply("patrol", 2, Outcome::Success);
    assert_eq!(game.step(), "start patrol");
    reload(&mut game, &domain("done", 2));
    assert_eq!([game.step(), game.step()], ["", "start rest"]);
    assert_eq!(game.world.stats().searches_ended, 0);
    reload(&mut game, &domain("renamed", 2));
    assert_eq!(game.step(), "stop rest, start rest");
}

#[test]
fn an_agent_whose_brain_is_gone_is_despawned_unless_it_has_another_to_go_back_to() {
    let mut game = Game::new(ACTIONS, "trees: { main: { do: patrol }, scene: { do: hum } }");
    let (actor, scene) = (game.spawn("scene"), game.world.library().brain("scene").unwrap());
    game.world.override_brain(game.agent, scene).unwrap();
    assert_eq!(game.step(), "start hum, start hum 1");
    let lost = reload(&mut game, "trees: { main: { do: patrol } }").agents;
    assert_eq!(lost.iter().map(|lost| (lost.agent, &*lost.brain)).collect::<Vec<_>>(), [(actor, "scene")]);
    assert!(!game.world.contains(actor));
    assert_eq!(game.step(), "stop hum, stop hum 1, start patrol");
}

#[test]
fn the_first_expression_to_read_self_finds_the_pose_that_was_set_before() {
    let mut game = Game::new(ACTIONS, &tree("{ do: rest }"));
    game.world.set_pose(0, Vec3::X, Vec3::X).unwrap();
    reload(
        &mut game,
        "keys: { home: { type: vec3, default: [0, 0, 0] } }\ntrees: { main: { if: 'distance(self, home) < 2', do: hum } }",
    );
    assert_eq!(game.step(), "start hum");
}

#[cfg(feature = "debug")]
#[test]
fn a_trap_follows_its_node_and_is_cleared_with_it() {
    let mut game = Game::new(ACTIONS, &tree("{ sequence: [{ do: patrol }, { do: rest }] }"));
    let brain = game.world.library().brain("main").unwrap();
    let node = game.world.library().node_at(brain, "sequence/do:rest").unwrap();
    game.world.set_trap(ai_core::internal::TrapSpec::new(brain, node)).unwrap();
    game.step();
    reload(&mut game, &tree("{ sequence: [{ do: hum }, { do: patrol }, { do: rest }] }"));
    game.succeed("patrol");
    assert_eq!(game.step(), "");
    assert_eq!(
        game.world.held_at(game.agent).unwrap(),
        game.world.library().node_at(brain, "sequence/do:rest")
    );

    reload(&mut game, &tree("{ sequence: [{ do: hum }] }"));
    assert_eq!((game.world.traps().count(), game.step().as_str()), (0, "start hum"));
}

#[test]
fn a_finally_that_an_edit_ends_in_a_brain_set_aside_reads_and_writes_that_brains_keys() {
    let asset = |main: &str| {
        format!(
            "keys: {{ fear: {{ type: int, default: 5 }}, coins: {{ type: int, default: 30 }}, kept: int }}
trees: {{ main: {main}, panic: {{ while: fear > 0, do: flee }} }}"
        )
    };
    let mut game = Game::new(ACTIONS, &asset("{ finally: { kept: coins + 1 }, sequence: [{ do: patrol }] }"));
    game.step();
    game.world.override_brain(game.agent, game.world.library().brain("panic").unwrap()).unwrap();
    game.step();
    game.world = ai_core::World::from_save(game.world.library().clone(), &game.world.save()).unwrap().0;
    reload(&mut game, &asset("{ do: rest }"));
    assert_eq!(["fear", "coins", "kept"].map(|key| game.get(key)), [5, 30, 31].map(Value::Int));
}
