use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use ai_core::Owner;
use ai_sandbox::{EmbeddedScene, Sandbox, Scene};
use glam::Vec2;

use crate::game::{Act, Game, assert_unshared};
use crate::saves::assert_goes_on_the_same;
use crate::support::{SUCCESS, edited};

const WOODPILE: Vec2 = Vec2::new(20.0, 0.0);
const CRAFTS: &[&str] = &["take_wood", "saw", "assemble", "deliver"];
const NAMED: &[&str] =
    &["sleep", "pick_up", "stack", "take_wood", "saw", "assemble", "deliver", "chat", "listen"];

struct Note {
    hour: i32,
    wood_in_pile: i32,
}

fn note(sandbox: &Sandbox) -> Note {
    let world = sandbox.world();
    let read = |key| world.get_value(Owner::World, world.library().key_id(key).unwrap()).unwrap().as_int();
    Note { hour: read("hour").unwrap(), wood_in_pile: read("wood_in_pile").unwrap() }
}

fn scene() -> Scene {
    EmbeddedScene::COLONY.load().unwrap()
}

/// From the afternoon to the next morning.
static COLONY: LazyLock<Game<Note>> = LazyLock::new(|| Game::play(scene(), 240.0, note));

fn trade(act: &Act) -> &str {
    act.agent.split('_').next().unwrap()
}

#[test]
fn two_hundred_colonists_share_a_life_and_each_variant_does_its_own_work() {
    assert_eq!(COLONY.lives().count(), 200);
    let trades = |actions| COLONY.all(actions).into_iter().map(trade).collect::<BTreeSet<_>>();
    assert_eq!(trades(&["pick_up", "stack"]), ["hauler"].into());
    assert_eq!(trades(CRAFTS), ["crafter"].into());
    assert_eq!(trades(&["stand_watch"]), ["guard"].into());
    for shared in [&["sleep"], &["eat"], &["chat"]] {
        assert_eq!(trades(shared), ["crafter", "guard", "hauler"].into());
    }
}

/// A thing is in use from the start of the walk to it. Returns how often one changed hands.
fn assert_nobody_heads_for_what_another_has(game: &Game<Note>, action: &str, acts_after: usize) -> usize {
    let lives: Vec<_> = game.lives().collect();
    let uses =
        lives.iter().flat_map(|life| life.windows(2 + acts_after)).filter(|acts| acts[1].action == action);
    assert_unshared(uses.filter_map(|acts| {
        Some((acts[1].object()?, &*acts[1].agent, acts[0].ticks.start..acts[1 + acts_after].ticks.end))
    }))
}

#[test]
fn the_day_shift_sleeps_at_night_each_in_a_bed_of_his_own() {
    let tick = COLONY.notes.iter().position(|note| note.hour == 3).unwrap();
    let mut asleep = COLONY.all(&["sleep"]);
    asleep.retain(|sleep| sleep.ticks.contains(&tick));
    assert_eq!(asleep.iter().filter(|sleep| trade(sleep) != "guard").count(), 170);
    assert!(asleep.iter().all(|sleep| sleep.ending.is_some() || trade(sleep) == "guard"), "they get up");
    assert!(assert_nobody_heads_for_what_another_has(&COLONY, "sleep", 0) > 20);
}

#[test]
fn with_too_few_beds_the_rest_stay_up() {
    let edits = [("count: 180", "count: 25"), ("hour: 15", "hour: 22")];
    let game = Game::play(edited(EmbeddedScene::COLONY, &edits), 45.0, note);
    assert_eq!(game.all(&["sleep"]).len(), 25);
    assert_nobody_heads_for_what_another_has(&game, "sleep", 0);
    game.assert_nothing_fails();
}

fn assert_each_haul_is_of_one_log(game: &Game<Note>) {
    let mut hauls = 0;
    for life in game.lives() {
        for acts in life.windows(4).filter(|acts| acts[1].action == "pick_up") {
            let [_, pick_up, carry, stack] = acts else { unreachable!() };
            assert_eq!([&carry.action, &stack.action], ["walk", "stack"], "{acts:?}");
            assert_eq!(pick_up.object(), stack.object());
            assert!(pick_up.from.distance(WOODPILE) > 10.0 && stack.from.distance(WOODPILE) < 1.0);
            hauls += 1;
        }
    }
    assert!(hauls > 50, "{hauls}");
    assert!(assert_nobody_heads_for_what_another_has(game, "pick_up", 2) > 10);
}

#[test]
fn a_hauler_takes_one_log_from_the_forest_to_the_pile_and_nobody_else_goes_for_it() {
    assert_each_haul_is_of_one_log(&COLONY);
}

#[test]
fn a_crafter_plans_two_logs_for_his_first_chair_and_one_for_his_second() {
    let plenty =
        [("wood_in_pile: 12", "wood_in_pile: 500"), ("count: 100", "count: 1"), ("hour: 15", "hour: 8")];
    let game = Game::play(edited(EmbeddedScene::COLONY, &plenty), 120.0, note);
    let two_chairs = [
        "take_wood",
        "saw",
        "take_wood",
        "saw",
        "assemble",
        "deliver",
        "take_wood",
        "saw",
        "assemble",
        "deliver",
    ];
    let mut finished = 0;
    for life in game.lives() {
        let done: Vec<&str> = life.iter().filter(|act| act.is(CRAFTS)).map(|act| &*act.action).collect();
        assert!(done.iter().zip(two_chairs).all(|(done, planned)| *done == planned), "{done:?}");
        finished += usize::from(done.len() >= two_chairs.len());
    }
    assert!(finished > 10, "{finished}");
}

fn assert_crafters_never_collide(game: &Game<Note>) {
    assert_eq!(
        game.notes.iter().map(|note| note.wood_in_pile).min(),
        Some(0),
        "wood runs out, and no further"
    );
    let at_bench = game.all(&["saw", "assemble"]).into_iter();
    assert!(assert_unshared(at_bench.map(|act| (act.object().unwrap(), &*act.agent, act.ticks.clone()))) > 5);
    assert!(game.all(&["deliver"]).len() > 10);
}

#[test]
fn crafters_never_share_a_bench_or_go_for_wood_that_will_be_gone() {
    assert_crafters_never_collide(&COLONY);
}

fn assert_each_chat_has_its_listener(game: &Game<Note>) {
    let mut listens = BTreeMap::<_, Vec<&Act>>::new();
    for listen in game.all(&["listen"]) {
        listens.entry((listen.object(), Some(listen.entity))).or_default().push(listen);
    }
    let chats = game.all(&["chat"]);
    assert!(chats.len() > 50, "{}", chats.len());
    for chat in &chats {
        let covers =
            |listen: &&&Act| listen.ticks.start <= chat.ticks.start && chat.ticks.end <= listen.ticks.end;
        let listen = listens.get(&(Some(chat.entity), chat.object())).and_then(|all| all.iter().find(covers));
        let listen = listen.unwrap_or_else(|| panic!("nobody listens to {chat:?}"));
        assert!(
            listen.from.distance(chat.from) < 2.0 && listen.ticks.end <= chat.ticks.end + 1,
            "{listen:?}"
        );
        assert!(chat.ending == SUCCESS || chat.ending.is_none(), "{chat:?}");
    }
    let in_vain = game.all(&["listen"]).len() - chats.len();
    assert!(
        in_vain <= game.all(&["approach"]).iter().filter(|act| act.ending.is_none()).count() + 1,
        "{in_vain}"
    );
}

#[test]
fn colonists_talk_in_pairs_and_part_together() {
    assert_each_chat_has_its_listener(&COLONY);
}

fn assert_no_walk_is_in_vain(game: &Game<Note>) {
    let purposes = [CRAFTS, &["eat", "sleep", "pick_up", "stack", "stand_watch"]].concat();
    for life in game.lives() {
        for pair in life.windows(2).filter(|pair| pair[0].action == "walk") {
            assert!(pair[0].ending == SUCCESS && pair[1].is(&purposes), "{pair:?}");
        }
    }
}

#[test]
fn whoever_walks_somewhere_does_what_he_came_for() {
    assert_no_walk_is_in_vain(&COLONY);
}

#[test]
fn no_action_fails_and_no_two_guards_share_a_post() {
    COLONY.assert_nothing_fails();
    assert!(assert_nobody_heads_for_what_another_has(&COLONY, "stand_watch", 0) > 0);
}

/// A tenth of the colony, as a save takes time in proportion to it.
#[test]
fn it_goes_on_the_same_from_a_save_at_any_tick() {
    let tenth = [
        ("count: 180", "count: 18"),
        ("count: 100", "count: 10"),
        ("count: 70", "count: 7"),
        ("count: 50", "count: 5"),
        ("count: 40", "count: 4"),
        ("count: 30", "count: 3"),
        ("count: 20", "count: 2"),
        ("wood_in_pile: 12", "wood_in_pile: 4"),
    ];
    assert_goes_on_the_same(edited(EmbeddedScene::COLONY, &tenth), 360.0, 0.0..70.0, 23, NAMED);
}

#[test]
#[ignore = "plays an hour, so a step of CI runs it optimised"]
fn an_hour() {
    let game = Game::play(scene(), 3600.0, note);
    game.assert_nothing_fails();
    assert_nobody_heads_for_what_another_has(&game, "sleep", 0);
    assert_nobody_heads_for_what_another_has(&game, "stand_watch", 0);
    assert_each_haul_is_of_one_log(&game);
    assert_crafters_never_collide(&game);
    assert_no_walk_is_in_vain(&game);
    assert_each_chat_has_its_listener(&game);
    assert_goes_on_the_same(scene(), 3600.0, 0.0..70.0, 101, NAMED);
}
