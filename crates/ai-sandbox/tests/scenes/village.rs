use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use ai_core::{Ending, EntityId, Owner, StopReason, Vec3};
use ai_sandbox::{EmbeddedScene, Sandbox};
use glam::Vec2;

use crate::support::{Deed, FAILURE, SUCCESS, Story, edited, key, position};

const SQUAD: [&str; 4] = ["north_guard_1", "north_guard_2", "north_guard_3", "north_guard_4"];

#[derive(Clone, Copy)]
struct Guard {
    at: Vec2,
    sees: bool,
    has_wall_between: bool,
    posts: [Vec2; 2],
}

struct Note {
    intruder: Vec2,
    squad: [Guard; 4],
    /// For each `sleep` and `buy_food` begun in this tick: the action, who began it, and its argument.
    choices: Vec<(String, String, EntityId)>,
}

fn note(sandbox: &Sandbox) -> Note {
    let (world, intruder) = (sandbox.world(), position(sandbox, "intruder"));
    let lifted = |point: Vec2| Vec3::new(point.x, 0.0, point.y);
    let squad = SQUAD.map(|name| Guard {
        at: position(sandbox, name),
        sees: key(sandbox, name, "sees_intruder") == true.into(),
        has_wall_between: !sandbox.is_clear(lifted(position(sandbox, name)), lifted(intruder)),
        posts: ["post_a", "post_b"]
            .map(|post| key(sandbox, name, post).as_vec3().map(|at| Vec2::new(at.x, at.z)).unwrap()),
    });
    let choices = sandbox.happenings().iter().filter(|each| each.ending.is_none()).filter_map(|happening| {
        let running = world.running_actions(world.agent_of(happening.entity)?).unwrap().pop()?;
        let action = world.library().action_name(running.action).to_owned();
        Some((action, sandbox.name(happening.entity).to_owned(), running.arguments.first()?.as_entity()?))
    });
    Note { intruder, squad, choices: choices.collect() }
}

/// Played once, for all of these tests. A sandbox cannot be shared between threads, so it is left behind.
struct Village {
    deeds: Vec<Deed>,
    notes: Vec<Note>,
    stalls: BTreeMap<EntityId, String>,
}

static VILLAGE: LazyLock<Village> = LazyLock::new(|| {
    let Story { deeds, notes, sandbox } = Story::noting(EmbeddedScene::VILLAGE.load().unwrap(), note);
    let world = sandbox.world();
    assert_eq!(world.agent_count(), 300);
    let stalls = world.list(Owner::World, world.library().key_id("stalls").unwrap()).unwrap().iter();
    Village {
        deeds,
        notes,
        stalls: stalls.map(|stall| (stall.entity, sandbox.name(stall.entity).into())).collect(),
    }
});

fn deeds_of(agent: &str) -> Vec<&'static Deed> {
    VILLAGE.deeds.iter().filter(|deed| deed.agent == agent).collect()
}

/// The first call, and the caller's place in the squad.
fn first_call() -> (&'static Deed, usize) {
    let call = VILLAGE.deeds.iter().find(|deed| deed.action == "call_allies").unwrap();
    (call, SQUAD.iter().position(|name| *name == call.agent).unwrap())
}

#[test]
fn guards_patrol_between_their_posts() {
    let deeds = deeds_of("south_guard_1");
    assert!(deeds.len() >= 3 && deeds.iter().all(|deed| deed.action == "walk"));
    for (number, name) in SQUAD.iter().enumerate() {
        let walk = deeds_of(name)[0];
        let [from, to] = [walk.began, walk.ended].map(|tick| VILLAGE.notes[tick].squad[number]);
        assert!(walk.action == "walk" && to.at.distance(to.posts[0]) < from.at.distance(to.posts[0]) - 10.0);
    }
}

#[test]
fn the_first_guard_to_see_the_intruder_calls_and_its_squad_comes() {
    let (call, caller) = first_call();
    let first_sight = VILLAGE.notes.iter().position(|note| note.squad.iter().any(|guard| guard.sees));
    assert_eq!(
        first_sight,
        Some(call.began - 1),
        "a takeover comes in the step after the answer to the query"
    );
    assert!(VILLAGE.notes[call.began].squad[caller].sees);

    let is_blind = |number: &usize| !VILLAGE.notes[call.ended + 1].squad[*number].sees;
    let allies: Vec<usize> = (0..SQUAD.len()).filter(is_blind).collect();
    assert!(!allies.is_empty());
    for ally in allies {
        let answer = deeds_of(SQUAD[ally]).into_iter().find(|deed| deed.began >= call.ended).unwrap();
        assert!(answer.action == "run" && answer.began <= call.ended + 1, "{answer:?}");
        let distance =
            |tick: usize| VILLAGE.notes[tick].squad[ally].at.distance(VILLAGE.notes[call.began].intruder);
        assert!(distance(answer.ended) < distance(answer.began));
    }
}

#[test]
fn a_guard_chases_loses_him_behind_a_wall_searches_where_he_was_last_seen_and_goes_back() {
    let (call, caller) = first_call();
    let deeds: Vec<&Deed> =
        deeds_of(&call.agent).into_iter().filter(|deed| deed.began > call.began).collect();
    let [chase, search, look, back] = deeds[..4] else { unreachable!() };
    assert_eq!([chase, search, look, back].map(|deed| &deed.action), ["chase", "run", "look_around", "walk"]);
    let guard = |tick: usize| VILLAGE.notes[tick].squad[caller];

    let lost = &VILLAGE.notes[chase.ended];
    assert!(guard(chase.ended).at.distance(guard(chase.began).at) > 5.0);
    assert_eq!(chase.ending, Some(Ending::Stopped(StopReason::While)));
    assert!(guard(chase.ended).has_wall_between && guard(chase.ended).at.distance(lost.intruder) < 18.0);

    let searched = guard(search.ended).at;
    let recently = &VILLAGE.notes[chase.ended - 3..chase.ended];
    assert!(recently.iter().any(|note| note.intruder.distance(searched) < 0.01));
    assert!(VILLAGE.notes[search.ended].intruder.distance(searched) > 5.0);

    assert_eq!((search.ending, look.ending, back.ending), (SUCCESS, SUCCESS, SUCCESS));
    assert_eq!(guard(back.ended).at, guard(back.ended).posts[0]);
}

#[test]
fn villagers_who_hear_the_call_run_home_and_hide() {
    let (call, _) = first_call();
    let flees = |deed: &&Deed| {
        deed.action == "run" && deed.agent.contains("villager") && deed.began == call.began + 1
    };
    let fleeing: Vec<&Deed> = VILLAGE.deeds.iter().filter(flees).collect();
    assert!((1..100).contains(&fleeing.len()));
    for flight in fleeing {
        assert!(
            deeds_of(&flight.agent).iter().any(|deed| deed.action == "hide" && deed.began == flight.ended)
        );
    }
}

fn chosen(action: &str, ticks: std::ops::Range<usize>) -> impl Iterator<Item = (&'static str, EntityId)> {
    let choices = VILLAGE.notes[ticks].iter().flat_map(|note| &note.choices);
    choices.filter(move |(done, ..)| done == action).map(|(_, agent, target)| (agent.as_str(), *target))
}

#[test]
fn villagers_choose_among_the_beds_and_never_share_one() {
    let mut free_from = BTreeMap::new();
    for sleep in VILLAGE.deeds.iter().filter(|deed| deed.action == "sleep") {
        let mut choices = chosen("sleep", sleep.began..sleep.began + 1);
        let (_, bed) = choices.find(|(agent, _)| *agent == sleep.agent).unwrap();
        assert!(free_from.insert(bed, sleep.ended).unwrap_or(0) <= sleep.began);
    }
    assert!(free_from.len() >= 10);
}

#[test]
fn no_race_for_a_bed_is_lost_when_everybody_is_tired_at_once() {
    let edits = [
        ("hunger: [0, 70], fatigue: [0, 75]", "hunger: 0, fatigue: 100"),
        ("count: 150", "count: 15"),
        ("count: 141", "count: 15"),
        ("count: 36", "count: 6"),
    ];
    let story = Story::noting(edited(EmbeddedScene::VILLAGE, &edits), |sandbox| {
        let world = sandbox.world();
        let running = world.agents().flat_map(|agent| world.running_actions(agent).unwrap());
        let sleeps = running.filter(|running| world.library().action_name(running.action) == "sleep");
        sleeps.map(|sleep| sleep.arguments[0].as_entity().unwrap()).collect::<Vec<_>>()
    });
    assert_eq!(story.all("sleep").filter(|deed| deed.began == 0).count(), 12, "one for each bed");
    assert_eq!(story.all("sleep").find(|deed| deed.ending == FAILURE), None);
    assert!(story.notes.iter().all(|beds| BTreeSet::from_iter(beds).len() == beds.len()));
    assert!(story.all("sleep").count() > 20, "a bed that is left is taken again");
}

#[test]
fn villagers_choose_among_the_stalls_that_are_open() {
    let stalls = |ticks| -> BTreeSet<&str> {
        chosen("buy_food", ticks).map(|(_, stall)| &*VILLAGE.stalls[&stall]).collect()
    };
    assert_eq!(stalls(0..599), ["baker", "butcher", "fishmonger", "grocer"].into());
    assert_eq!(stalls(599..1199), ["butcher", "fishmonger", "grocer"].into());
}

#[test]
fn a_villager_with_an_empty_purse_works_twice_buys_food_and_eats() {
    let meal = ["walk", "work", "walk", "work", "buy_food", "eat"];
    let villagers: BTreeSet<&str> = VILLAGE.deeds.iter().map(|deed| deed.agent.as_str()).collect();
    let has_dined = |name: &str| deeds_of(name).iter().map(|deed| &deed.action).take(meal.len()).eq(meal);
    assert!(villagers.into_iter().any(has_dined));
}

#[test]
fn the_miller_is_outscored_before_he_finishes_anything() {
    let deeds = deeds_of("miller");
    assert!(deeds.len() > 100);
    for pair in deeds.windows(2) {
        assert_ne!(pair[0].action, pair[1].action);
        assert_eq!(pair[0].ending, Some(Ending::Stopped(StopReason::Outscored)));
    }
}

#[test]
fn it_plays_the_same_in_z_up_centimetres_as_in_y_up_metres() {
    let unreal =
        edited(EmbeddedScene::VILLAGE, &[("duration: 120", "duration: 120\nup: z\nunits_per_metre: 100")]);
    let story = Story::of(unreal);
    assert_eq!(key(&story.sandbox, "miller", "mill"), [-1000.0, 2200.0, 0.0].into());
    assert_eq!(story.deeds.iter().zip(&VILLAGE.deeds).find(|(one, other)| one != other), None);
    assert_eq!(story.deeds.len(), VILLAGE.deeds.len());
}
