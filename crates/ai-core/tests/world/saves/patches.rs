//! A save that is opened under an edit gives what a reload of that edit gives.

use ai_core::{EntityId, Owner, Value, Vec3};

use crate::game::{Game, library};

const ACTIONS: &[&str] = &["work", "rest", "attack: { victim: entity }", "climb: { slow_stop: 9 }"];

/// Restores the game's save under the edit, and checks that against a reload.
fn patched(mut game: Game, edited: &str) -> Game {
    let mut patched = Game::new(ACTIONS, edited);
    let restored = patched.world.restore(&game.world.save()).unwrap();
    assert_eq!(restored.losses, game.world.reload(&library(ACTIONS, edited)).unwrap());
    assert_eq!(patched.world.state_hash(), game.world.state_hash());
    patched
}

fn with_lock(brains: &str) -> String {
    format!("keys: {{ held: {{ type: bool, scope: world }} }}\ntrees: {{ {brains} }}")
}

fn holder(name: &str) -> String {
    let body = "sequence: [{ set: { held: true } }, { do: work }]";
    format!("main: {{ name: {name}, if: not held, finally: {{ held: false }}, {body} }}")
}

fn holding(brains: &str) -> Game {
    let mut game = Game::new(ACTIONS, &with_lock(brains));
    assert_eq!((game.step().as_str(), game.get("held")), ("start work", true.into()));
    game
}

#[test]
fn a_renamed_node_writes_its_finally() {
    let mut game = patched(holding(&holder("forge")), &with_lock(&holder("smithy")));
    assert_eq!((game.get("held"), game.step().as_str()), (false.into(), "start work"));
}

#[test]
fn an_agent_whose_brain_is_gone_writes_its_finally() {
    let edited = library(ACTIONS, &with_lock("other: { do: rest }"));
    let (world, _) = ai_core::World::from_save(edited, &holding(&holder("forge")).world.save()).unwrap();
    assert_eq!(world.get(Owner::World, world.library().key("held").unwrap()).unwrap(), Some(false));
}

#[test]
fn a_node_that_an_override_has_set_aside_writes_its_finally() {
    let scene = "scene: { do: rest }";
    for edited in [format!("{scene}, {}", holder("smithy")), scene.to_owned()] {
        let mut game = holding(&format!("{scene}, {}", holder("forge")));
        game.world.override_brain(game.agent, game.world.library().brain("scene").unwrap()).unwrap();
        assert_eq!((game.step().as_str(), game.get("held")), ("stop work, start rest", true.into()));
        let edited = library(ACTIONS, &with_lock(&edited));
        let (restored, _) = ai_core::World::from_save(edited.clone(), &game.world.save()).unwrap();
        game.world.reload(&edited).unwrap();
        assert_eq!((game.get("held"), game.world.state_hash()), (false.into(), restored.state_hash()));
        assert_eq!(game.step(), "");
    }
}

#[test]
fn a_node_that_a_running_one_is_moved_out_of_writes_its_finally_unless_another_will() {
    let job = "{ name: job, do: work }";
    let before =
        format!("main: {{ finally: {{ held: false }}, sequence: [{{ set: {{ held: true }} }}, {job}] }}");
    let rewrapped = format!("main: {{ finally: {{ held: false }}, selector: [{job}] }}");
    for (after, is_held) in [(format!("main: {job}"), false), (rewrapped, true)] {
        let mut game = patched(holding(&before), &with_lock(&after));
        assert_eq!((game.get("held"), game.step().as_str()), (is_held.into(), ""));
    }
}

#[test]
fn keys_that_a_renamed_sense_profile_wrote_are_emptied() {
    let asset = |profile: &str| {
        format!(
            "keys: {{ enemy: entity }}
senses: {{ {profile}: {{ proximity: {{ reach: {{ radius: 5 }} }}, bind: {{ threat: {{ target: enemy }} }} }} }}
trees: {{ main: {{ priority: [{{ while: enemy is set, do: attack, with: {{ victim: enemy }} }}, {{ do: rest }}] }} }}"
        )
    };
    let mut game = Game::new(ACTIONS, &asset("feel"));
    game.world.set_senses(game.agent, game.world.library().senses("feel").ok()).unwrap();
    [0, 9].into_iter().for_each(|entity| game.world.set_pose(entity, Vec3::ZERO, Vec3::X).unwrap());
    assert_eq!((game.step().as_str(), game.get("enemy")), ("start attack", EntityId(9).into()));
    let mut game = patched(game, &asset("touch"));
    assert_eq!((game.get("enemy"), game.step().as_str()), (Value::Unset, "stop attack, start rest"));
}

#[test]
fn nobody_waits_for_a_lost_action_to_stop_which_was_never_resumed() {
    let mut game = Game::new(ACTIONS, "trees: { main: { do: climb } }");
    game.step();
    let mut patched = Game::new(ACTIONS, "trees: { main: { do: rest } }");
    assert!(patched.world.restore(&game.world.save()).unwrap().resume.is_empty());
    assert_eq!(patched.step(), "start rest");
}

#[test]
fn a_finally_under_a_patch_writes_the_remapped_entity() {
    let asset = |node: &str| format!("keys: {{ friend: entity, last: entity }}\ntrees: {{ main: {node} }}");
    let mut game = Game::new(ACTIONS, &asset("{ finally: { last: friend }, do: work }"));
    game.set("friend", EntityId(7));
    game.step();
    let mut patched = Game::new(ACTIONS, &asset("{ do: rest }"));
    patched.world.restore_remapped(&game.world.save(), |id| EntityId(id.0 + 100)).unwrap();
    assert_eq!(patched.get("last"), EntityId(107).into());
}

#[test]
fn a_save_holds_none_of_its_assets_comments() {
    let game = Game::new(ACTIONS, "trees: { main: { do: work } } # secret");
    assert_eq!(game.world.save(), Game::new(ACTIONS, "trees:\r\n  main:\r\n    do: work").world.save());
}
