use ai_core::{Ending, StopReason};
use ai_sandbox::{EmbeddedScene, Scene};
use glam::Vec2;

use crate::support::{SUCCESS, Story, edited, key, position};

const SHACK: Vec2 = Vec2::new(-15.0, 8.0);
const SMALL_DOOR: Vec2 = Vec2::new(19.0, 5.0);
const BIG_DOOR: Vec2 = Vec2::new(19.0, -6.5);
const OASIS: Vec2 = Vec2::new(28.0, 0.0);

struct Note {
    at: Vec2,
    to_player: f32,
    health: f32,
    stamina: f32,
    /// The two proximity senses.
    sensed: (bool, bool),
}

fn watch(scene: Scene) -> Story<Note> {
    Story::noting(scene, |sandbox| {
        let (at, key) = (position(sandbox, "cactus"), |name| key(sandbox, "cactus", name));
        Note {
            at,
            to_player: at.distance(position(sandbox, "player")),
            health: key("health").as_float().unwrap(),
            stamina: key("stamina").as_float().unwrap(),
            sensed: (key("player_is_near") == true.into(), key("player_in_reach") == true.into()),
        }
    })
}

fn story() -> Story<Note> {
    watch(EmbeddedScene::CACTUS.load().unwrap())
}

#[test]
fn it_alternates_relaxing_and_wandering() {
    let story = story();
    let deeds = story.find("cactus", ["relax", "wander", "relax", "wander", "relax", "wander"]);
    assert_eq!(deeds[0].began, 0);
    for deed in deeds {
        let has_moved = story.notes[deed.began].at != story.notes[deed.ended].at;
        assert_eq!((deed.ending, has_moved), (SUCCESS, deed.action == "wander"));
    }
}

#[test]
fn it_walks_to_the_shack_and_eats_when_its_health_is_low() {
    let story = story();
    let [walk, meal] = story.find("cactus", ["walk", "eat"]);
    assert_eq!(story.notes.iter().position(|note| note.health < 30.0), Some(walk.began));
    assert_eq!((story.notes[meal.began].at, meal.ending), (SHACK, SUCCESS));
    assert!(story.notes[meal.ended].health >= 50.0);
}

#[test]
fn it_rests_by_way_of_the_cheaper_door() {
    for (cost, door) in [("cost: 2", SMALL_DOOR), ("cost: 0.5", BIG_DOOR)] {
        let story = watch(edited(EmbeddedScene::CACTUS, &[("cost: 2", cost)]));
        let [to_door, to_oasis, rest] = story.find("cactus", ["walk", "walk", "rest"]);
        assert!(story.notes[to_door.began].stamina < 10.0);
        assert_eq!((story.notes[to_door.ended].at, story.notes[to_oasis.ended].at), (door, OASIS));
        assert!(story.notes[rest.ended].stamina >= 50.0);
    }
}

#[test]
fn it_leaves_a_meal_to_chase_and_attack_the_player() {
    let story = story();
    let [meal, chase, attack] = story.find("cactus", ["eat", "chase", "attack"]);
    assert_eq!(meal.ending, Some(Ending::Stopped(StopReason::NewPlan)));
    assert_eq!((chase.began, attack.ending), (meal.ended, SUCCESS));
}

#[test]
fn it_does_not_swing_at_a_player_who_has_left_its_reach() {
    let story = story();
    let [_, chase, _] = story.find("cactus", ["attack", "chase", "attack"]);
    assert!(story.notes[chase.began].to_player > 2.0);
    assert!(story.all("attack").all(|attack| story.notes[attack.began].to_player <= 2.0));
    assert_eq!(story.all("chase").last().unwrap().ending, Some(Ending::Stopped(StopReason::GoalDropped)));
}

#[test]
fn it_has_a_wide_sense_for_chasing_and_a_narrow_one_for_attacking() {
    let story = story();
    let (near, in_reach) = (|note: &&Note| note.sensed.0, |note: &&Note| note.sensed.1);
    assert!((7.0..=10.0).contains(&story.notes.iter().find(near).unwrap().to_player));
    assert!((1.5..=2.0).contains(&story.notes.iter().find(in_reach).unwrap().to_player));
    assert_eq!(story.notes.last().unwrap().sensed, (false, false));
}
