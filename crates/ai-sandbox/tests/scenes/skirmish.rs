//! The example in which soldiers take cover and shoot by turns.

use ai_core::Vec3;
use ai_sandbox::Scene;
use glam::Vec2;

use crate::support::{FAILURE, SUCCESS, Story, position};

const SOLDIERS: [&str; 4] = ["soldier_1", "soldier_2", "soldier_3", "soldier_4"];

fn story() -> Story {
    Story::of(Scene::load("../../examples/sandbox/skirmish.yaml").unwrap())
}

#[test]
fn each_soldier_runs_once_to_cover_of_his_own_behind_a_wall() {
    let story = story();
    assert_eq!(story.all("run").map(|deed| deed.ending).collect::<Vec<_>>(), [SUCCESS; 4]);
    let places: [Vec2; 4] = SOLDIERS.map(|name| position(&story.sandbox, name));
    for (number, place) in places.iter().enumerate() {
        assert!(!story.sandbox.is_clear(Vec3::ZERO, Vec3::new(place.x, 0.0, place.y)), "{place}");
        assert!(places[..number].iter().all(|other| other.distance(*place) >= 2.0), "{places:?}");
    }
}

#[test]
fn two_shoot_at_a_time_and_all_have_as_many_turns() {
    let story = story();
    let shooting = |tick| story.all("shoot").filter(|deed| (deed.began..deed.ended).contains(&tick)).count();
    assert_eq!((0..400).map(shooting).max(), Some(2));
    assert_eq!(story.deeds.iter().find(|deed| deed.ending == FAILURE), None);
    let turns = SOLDIERS.map(|name| story.all("shoot").filter(|deed| deed.agent == name).count());
    assert!(turns.iter().all(|count| (7..=8).contains(count)), "{turns:?}");
}
