use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use ai_core::{Ending, EntityId, StopReason, Value};
use ai_sandbox::{EmbeddedScene, Sandbox, Scene};
use glam::Vec2;

use crate::game::{Act, Game, level, lifted};
use crate::saves::assert_goes_on_the_same;
use crate::support::{SUCCESS, edited, key, position};

const SOLDIERS: [&str; 6] = ["sentry_1", "sentry_2", "reserve_1", "reserve_2", "reserve_3", "reserve_4"];
const FIRING: &[&str] = &["aim", "shoot", "suppress"];

struct Soldier {
    suspicion: f32,
    sees: bool,
    is_fighting: bool,
    is_hidden: bool,
}

struct Note {
    player: Vec2,
    contact: Option<Vec2>,
    soldiers: [Soldier; 6],
}

fn note(sandbox: &Sandbox) -> Note {
    let (player, library) = (position(sandbox, "player"), sandbox.world().library());
    let alerts = library.key_info(library.key_id("alert").unwrap()).unwrap().values();
    let combat = Value::Enum(alerts.iter().position(|alert| alert == "combat").unwrap() as _);
    let soldiers = SOLDIERS.map(|name| Soldier {
        suspicion: key(sandbox, name, "suspicion").as_float().unwrap(),
        sees: key(sandbox, name, "can_see") == true.into(),
        is_fighting: key(sandbox, name, "alert") == combat,
        is_hidden: !sandbox.is_clear(lifted(position(sandbox, name)), lifted(player)),
    });
    Note { player, contact: level(key(sandbox, SOLDIERS[0], "contact")), soldiers }
}

fn scene() -> Scene {
    EmbeddedScene::SQUAD.load().unwrap()
}

/// Two fights.
static SQUAD: LazyLock<Game<Note>> = LazyLock::new(|| Game::play(scene(), 230.0, note));

impl Game<Note> {
    fn doer(&self, act: &Act, tick: usize) -> &Soldier {
        &self.notes[tick].soldiers[SOLDIERS.iter().position(|name| *name == act.agent).unwrap()]
    }

    /// How many of these go on in one tick, at most.
    fn most_at_once(&self, acts: &[&Act]) -> usize {
        let mut counts = vec![0; self.notes.len()];
        acts.iter().flat_map(|act| act.ticks.clone()).for_each(|tick| counts[tick] += 1);
        counts.into_iter().max().unwrap()
    }

    /// The runs in combat that lead farther than to the edge of a cover.
    fn flanks(&self) -> Vec<&Act> {
        let is_far =
            |act: &Act| act.arguments.first().is_some_and(|to| level(*to).unwrap().distance(act.from) > 4.0);
        let mut runs = self.all(&["run"]);
        runs.retain(|run| self.doer(run, run.ticks.start).is_fighting && is_far(run));
        runs
    }
}

#[test]
fn a_sentry_stares_while_his_suspicion_grows_and_calls_only_when_he_is_sure() {
    let call = SQUAD.all(&["call_allies"])[0];
    let stare = SQUAD.all(&["stare"]).into_iter().find(|stare| stare.agent == call.agent).unwrap();
    assert!(stare.ticks.len() > 20 && stare.ticks.end == call.ticks.start, "{stare:?}");
    let suspicion: Vec<f32> = stare.ticks.clone().map(|tick| SQUAD.doer(call, tick).suspicion).collect();
    assert!(suspicion[0] < 30.0 && suspicion.is_sorted(), "{suspicion:?}");
    assert_eq!(SQUAD.doer(call, call.ticks.start).suspicion, 100.0);
}

#[test]
fn a_noise_alone_draws_a_sentry_to_look_and_raises_no_alarm() {
    let unseen = [("      - move: [[-4, -6]", "      - visible: false\n      - move: [[-4, -6]")];
    let game = Game::play(edited(EmbeddedScene::SQUAD, &unseen), 24.0, note);
    let look = game.all(&["look_around"])[0];
    assert!(look.from.distance(game.notes[look.ticks.start].player) < 0.1);
    assert!(game.all(&["call_allies", "take_cover"]).is_empty());
}

#[test]
fn one_call_brings_all_six_into_the_fight_also_those_who_have_seen_nothing() {
    let calls = SQUAD.all(&["call_allies"]);
    assert_eq!(calls.len(), 2, "one for each fight");
    for call in calls {
        let (before, after) = (&SQUAD.notes[call.ticks.end - 1], &SQUAD.notes[call.ticks.end + 10]);
        assert!(before.soldiers.iter().all(|soldier| !soldier.is_fighting));
        assert!(
            before.soldiers.iter().filter(|soldier| !soldier.sees && soldier.suspicion == 0.0).count() >= 3
        );
        assert!(after.soldiers.iter().all(|soldier| soldier.is_fighting));
    }
}

/// A cover is a soldier's from when he sets out for it until he chooses another or the fight is over.
fn assert_no_cover_is_shared(game: &Game<Note>) {
    let mut latest = BTreeMap::<&str, (EntityId, &Act)>::new();
    for act in game.all(&["take_cover"]) {
        let Some(cover) = act.object() else { continue };
        latest.insert(&act.agent, (cover, act));
        for (_, other) in latest.values().filter(|(held, other)| *held == cover && other.agent != act.agent) {
            let has_left =
                (other.ticks.start..=act.ticks.start).any(|tick| !game.doer(other, tick).is_fighting);
            // Both may change covers in one tick, in either order.
            let moves_on = |next: &Act| {
                next.agent == other.agent
                    && next.ticks.start == act.ticks.start
                    && next.object().is_some_and(|next| next != cover)
            };
            assert!(has_left || game.acts.iter().any(moves_on), "{act:?} {other:?}");
        }
    }
}

#[test]
fn each_takes_a_cover_of_his_own() {
    assert_no_cover_is_shared(&SQUAD);
    SQUAD.assert_nothing_fails();
    let first = |life: Vec<&Act>| life.iter().find(|act| act.action == "take_cover")?.object();
    assert_eq!(SQUAD.lives().filter_map(first).collect::<BTreeSet<_>>().len(), 6);
}

#[test]
fn a_soldier_ducks_only_where_the_player_cannot_see_him_and_moves_when_he_can() {
    let mut hidden = 0;
    for duck in SQUAD.all(&["duck"]) {
        // The squad knows where the player is. The cover is asked about once a second.
        let is_known = |tick: &usize| {
            SQUAD.notes[tick - 12..=*tick]
                .iter()
                .all(|note| note.contact.is_some_and(|at| at.distance(note.player) < 0.1))
        };
        for tick in duck.ticks.clone().filter(is_known) {
            assert!(SQUAD.doer(duck, tick).is_hidden, "{duck:?} in tick {tick}");
            hidden += 1;
        }
    }
    assert!(hidden > 500, "{hidden}");

    let round = [("move: [[-12, -2], [12, 2]]", "move: [-26, 15]"), ("- wait: [11, 14]", "- wait: 10")];
    let game = Game::play(edited(EmbeddedScene::SQUAD, &round), 55.0, note);
    let exposed = game
        .all(&["duck"])
        .into_iter()
        .filter(|duck| duck.ending == Some(Ending::Stopped(StopReason::While)));
    assert!(exposed.count() > 0);
}

#[test]
fn two_attack_at_a_time_and_nobody_waits_long_for_his_turn() {
    let attacks = [SQUAD.all(FIRING), SQUAD.flanks()].concat();
    assert_eq!(SQUAD.most_at_once(&attacks), 2);
    let turns = SQUAD.all(&["aim"]);
    for dozen in turns.windows(12) {
        assert!(dozen.iter().map(|turn| &turn.agent).collect::<BTreeSet<_>>().len() >= 5, "{dozen:#?}");
    }
    let counts = SOLDIERS.map(|name| turns.iter().filter(|turn| turn.agent == name).count());
    assert!(counts.iter().all(|count| 10 * count >= turns.len()), "{counts:?}");
    assert!(SQUAD.all(&["shoot"]).iter().all(|shot| !SQUAD.doer(shot, shot.ticks.start).is_hidden));
}

#[test]
fn with_no_cover_they_still_take_turns() {
    let bare = [("{ hidden: at, from: from }", "false")];
    let game = Game::play(edited(EmbeddedScene::SQUAD, &bare), 50.0, note);
    assert!(game.all(&["take_cover"]).is_empty());
    assert_eq!(game.most_at_once(&game.all(FIRING)), 2);
    assert_eq!(game.all(&["aim"]).iter().map(|turn| &turn.agent).collect::<BTreeSet<_>>().len(), 6);
}

#[test]
fn one_at_a_time_goes_round_and_fires_from_the_side() {
    let flanks = SQUAD.flanks();
    assert_eq!(SQUAD.most_at_once(&flanks), 1);
    let mut arrivals = 0;
    for flank in flanks.iter().filter(|flank| flank.ending == SUCCESS) {
        let contact = SQUAD.notes[flank.ticks.start].contact.unwrap();
        let degrees = (flank.from - contact).angle_to(flank.to - contact).abs().to_degrees();
        assert!((60.0..=120.0).contains(&degrees), "{flank:?} turns {degrees} degrees");
        let fires = |aim: &&Act| aim.agent == flank.agent && aim.ticks.start == flank.ticks.end;
        arrivals += SQUAD.all(&["aim"]).into_iter().filter(fires).count();
    }
    assert!(arrivals >= 2, "{arrivals}");
}

/// Returns how many throws a stagger came into.
fn assert_each_pin_is_pulled_once(game: &Game<Note>) -> usize {
    let mut interrupted = 0;
    for life in game.lives() {
        for (place, _) in life.iter().enumerate().filter(|(_, act)| act.action == "pull_pin") {
            let is_unfinished =
                |act: &&&Act| act.is(&["stagger"]) || (act.is(&["throw_grenade"]) && act.ending != SUCCESS);
            let between = life[place + 1..].iter().take_while(is_unfinished).count();
            // The game may end first.
            let Some(throw) = life.get(place + 1 + between) else { continue };
            assert_eq!((&*throw.action, life[place].ending), ("throw_grenade", SUCCESS), "{throw:?}");
            interrupted += usize::from(between > 0);
        }
        let count = |action| life.iter().filter(|act| act.action == action && act.ending == SUCCESS).count();
        assert!(count("throw_grenade") <= count("pull_pin"));
    }
    interrupted
}

#[test]
fn a_stagger_delays_a_throw_and_the_pin_is_pulled_once() {
    assert!(assert_each_pin_is_pulled_once(&SQUAD) > 0);
}

#[test]
fn after_a_stagger_a_soldier_goes_on_with_what_he_was_about() {
    // Nobody has called yet, so nothing but his own memory keeps him from going back to his patrol.
    let early = [
        ("- wait: [11, 14]", "- wait: 1"),
        ("      - move: [[-4, -6]", "      - visible: false\n      - move: [[-4, -6]"),
    ];
    let game = Game::play(edited(EmbeddedScene::SQUAD, &early), 14.0, note);
    let life = game.lives().next().unwrap();
    let stagger = life.iter().position(|act| act.action == "stagger").unwrap();
    let [before, after] = [life[stagger - 1], life[stagger + 1]];
    assert_eq!((&before.action, &before.arguments), (&after.action, &after.arguments));
    assert!(level(after.arguments[0]).unwrap().distance(game.notes[after.ticks.start].player) < 0.1);
}

#[test]
fn they_search_apart_when_he_is_gone_and_then_go_back_on_patrol() {
    let [first, second] = SQUAD.all(&["call_allies"])[..] else { unreachable!() };
    let between = |act: &&Act| (first.ticks.end..second.ticks.start).contains(&act.ticks.start);
    for life in SQUAD.lives() {
        let actions: Vec<&str> = life.into_iter().filter(between).map(|act| &*act.action).collect();
        let search = actions.iter().position(|action| *action == "look_around").unwrap();
        assert!(actions[search..].contains(&"walk"), "{actions:?}");
    }
    let looks: Vec<&Act> = SQUAD.all(&["look_around"]).into_iter().filter(between).collect();
    for (place, look) in looks.iter().enumerate() {
        let mut others = looks[..place].iter().filter(|other| other.ticks.contains(&look.ticks.start));
        assert!(others.all(|other| other.from.distance(look.from) >= 3.0), "{look:?}");
    }
}

#[test]
fn it_goes_on_the_same_from_a_save_at_any_tick() {
    let covered = [
        "stare",
        "call_allies",
        "take_cover",
        "run",
        "shoot",
        "stagger",
        "pull_pin",
        "throw_grenade",
        "look_around",
    ];
    assert_goes_on_the_same(scene(), 230.0, 0.0..80.0, 7, &covered);
    let is_staggered = |throw: &&Act| throw.ending != SUCCESS && throw.ticks.end < 700;
    assert!(SQUAD.all(&["throw_grenade"]).iter().any(is_staggered));
    assert!(SQUAD.flanks()[0].ticks.end < 700);
}

#[test]
#[ignore = "plays an hour, so a step of CI runs it optimised"]
fn an_hour() {
    let game = Game::play(scene(), 3600.0, note);
    game.assert_nothing_fails();
    assert_no_cover_is_shared(&game);
    assert_eq!(game.most_at_once(&[game.all(FIRING), game.flanks()].concat()), 2);
    assert!(assert_each_pin_is_pulled_once(&game) > 3);
    assert_goes_on_the_same(scene(), 3600.0, 0.0..0.0, 37, &[]);
}
