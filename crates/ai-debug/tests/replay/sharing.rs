//! Logs with the host's claims, typed fields, edits of one candidate and answers to questions.

use ai_core::{Candidate, Claim, EntityId, Outcome, Owner, Value, Vec3};
use ai_debug::EventFields;
use ai_diagnosis::{Diagnosis, DiagnosisSettings, LogReader};

use crate::support::{Game, Log, TICKS, assert_cannot_tell};

const FIELDS: &str = "rounds: int, sort: { type: enum, values: [ammo, food] }, owner: entity";

const CRATES: &str = "
wily: 1
keys:
  crates: { type: list, scope: world, fields: { rounds: int, sort: { type: enum, values: [ammo, food] }, owner: entity } }
actions: { fetch: { what: entity } }
utility:
  brain:
    options:
      fetch:
        for_each: crate in crates
        while: crate.sort == ammo
        consider: { full: { input: crate.rounds, range: [0, 100] } }
        with: { what: crate }
";

const PORTERS: &str = "
wily: 1
slots: { spare: {}, porter: { capacity: 1 } }
actions: { carry: {} }
trees:
  brain: { claim: { slot: porter }, do: carry }
";

const COVER: &str = "
wily: 1
keys:
  enemy_at: { type: vec3, default: [0, 0, 0] }
  stance: { type: enum, values: [low, high], default: high }
  hidden: { type: bool, ask: { params: { at: vec3, how: { type: enum, values: [low, high] } }, max_age: 2 } }
actions: { hide: { to: vec3 } }
utility:
  brain:
    options:
      hide: { for_each: 'spot in ring(enemy_at, 10, 4)', if: 'hidden(spot.position, stance)', with: { to: spot.position } }
";

#[track_caller]
fn verified(log: Log) -> Log {
    let verdict = log.open().verify(|_| {}).unwrap();
    assert_eq!((verdict.divergence, log.edited(&[])), (None, "identical".into()));
    log
}

fn events(log: &Log, event: &str) -> Vec<EventFields> {
    let (mut reader, mut found) = (LogReader::new(&log.bytes[..]).unwrap(), Vec::new());
    while let Some((_, content)) = reader.next_chunk().unwrap() {
        if let ai_diagnosis::Content::Records(records) = content {
            found
                .extend(records.into_iter().map(|it| EventFields::new(&it.event, None, &Default::default())));
        }
    }
    found.retain(|fields| fields.event == event);
    found
}

fn findings(log: &Log) -> usize {
    Diagnosis::analyse(&mut LogReader::new(&log.bytes[..]).unwrap(), DiagnosisSettings::default())
        .unwrap()
        .len()
}

fn crates() -> Log {
    verified(Game::new(CRATES).record(|tick, game| {
        let (key, world) = (game.key("crates"), &mut game.world);
        let row = |rounds, sort| [Value::Int(rounds), Value::Enum(sort), EntityId(3).into()];
        let list = [Candidate::new(7, Vec3::X), Candidate::new(8, Vec3::Z)];
        match tick {
            0..4 => world.set_list_with_fields(Owner::World, key, &list, &[row(10, 0), row(50, 1)].concat()),
            8 => world.set_candidate_field(Owner::World, key, 8, 1, Value::Enum(0)),
            12 => world.put_candidate(Owner::World, key, 9, Vec3::Y, &row(90, 0)),
            16 => world.move_candidate(Owner::World, key, 9, Vec3::ONE),
            20 => world.remove_candidate(Owner::World, key, 9).map(drop),
            _ => Ok(()),
        }
        .unwrap();
    }))
}

#[test]
fn fields_and_their_enum_values_are_matched_by_name() {
    let log = crates();
    assert_eq!(Vec::from_iter(events(&log, "chose").iter().map(|it| it.entity.unwrap())), [7, 8, 9, 8]);
    let reordered =
        "lid: vec3, owner: entity, sort: { type: enum, values: [junk, food, ammo] }, rounds: float";
    assert_eq!(log.edited(&[(FIELDS, reordered)]), "identical");
    assert_eq!(log.edited(&[(", owner: entity", "")]), "identical");
    assert!(log.edited(&[("== ammo", "== ammo and crate.rounds < 60")]).starts_with("differs at 12"));
}

#[test]
fn a_field_that_the_game_could_not_write_as_it_did_cannot_be_told() {
    let log = crates();
    assert_cannot_tell(&log.edited(&[("owner: entity", "owner: vec3")]), 0, "field `owner` has another type");
    assert_cannot_tell(&log.edited(&[("owner: entity", "keeper: entity")]), 0, "does not have `keeper`");
    assert_cannot_tell(
        &log.edited(&[("food", "fuel")]),
        0,
        "gave `crates.sort` a value that these assets lack",
    );
}

#[test]
fn a_field_that_the_game_leaves_out_has_the_edits_first_value() {
    let first_is_food = [("[ammo, food]", "[food, ammo]")];
    let put = verified(Game::new(CRATES).record(|tick, game| {
        let key = game.key("crates");
        game.world
            .put_candidate(
                Owner::World,
                key,
                7,
                Vec3::X,
                &[Value::Int(5), Value::Enum(0)][..1 + usize::from(tick < 9)],
            )
            .unwrap();
    }));
    assert!(
        put.edited(&first_is_food).starts_with("differs at 9: stop fetch"),
        "though that put changed nothing"
    );

    let numbers = verified(Game::new(CRATES).record(|_, game| {
        let list = [Candidate::new(7, Vec3::X).with_fields([5.0, 0.0])];
        game.world.set_list(Owner::World, game.key("crates"), &list).unwrap();
    }));
    assert_eq!(numbers.edited(&[("rounds: int", "lid: vec3, rounds: int")]), "identical");
    assert_cannot_tell(&numbers.edited(&first_is_food), 0, "`crates.sort` has another first value");
}

fn porters() -> Log {
    verified(Game::new(PORTERS).record(|tick, game| match tick {
        2 => assert!(!game.world.claim(50, Claim::slot("porter")).unwrap()),
        4 => assert!(game.world.seize(50, Claim::slot("porter")).unwrap()),
        36 => assert!(game.world.release(50, Claim::slot("porter")).unwrap()),
        37 => assert!(
            game.world.claim(50, Claim::slot("spare")).unwrap() && !game.world.forget(game.agent, 9).unwrap()
        ),
        _ => {}
    }))
}

#[test]
fn waiting_for_a_seized_place_is_no_symptom() {
    let log = porters();
    assert_eq!(events(&log, "stopped")[0].reason.as_deref(), Some("claim_lost"));
    assert_eq!((events(&log, "started").len(), events(&log, "idle").len(), findings(&log)), (2, 0, 0));
}

#[test]
fn the_hosts_claims_are_matched_by_slot_and_must_have_the_same_outcome() {
    let log = porters();
    assert_eq!(
        log.edited(&[("spare: {}, porter: { capacity: 1 }", "new: {}, porter: {}, spare: {}")]),
        "identical"
    );
    assert_cannot_tell(&log.edited(&[("capacity: 1", "capacity: 2")]), 2, "grant the game's claim of porter");
    assert_cannot_tell(&log.edited(&[("spare: {}, ", "")]), 37, "spare");
    assert_eq!(log.edited(&[("capacity: 1", "rest: 3")]), "differs at 36: nothing");
}

/// Answers come `delay` ticks late, and only the far side of the ring is hidden.
fn cover(delay: u64, begins_at: u64) -> Log {
    let (mut game, mut open) = (Game::new(COVER), Vec::new());
    let mut host = move |tick: u64, game: &mut Game| {
        open.extend(game.queries.questions().iter().map(|question| (tick + delay, *question)));
        for (_, question) in open.extract_if(.., |(due, _)| *due <= tick) {
            let is_hidden = question.arguments()[0].as_vec3().unwrap().x < 0.0;
            game.world.answer(question.id, is_hidden.into()).unwrap();
        }
        if tick == TICKS / 2 {
            let running = game.world.running_actions(game.agent).unwrap();
            running.iter().for_each(|it| _ = game.world.finish(it.ticket, Outcome::Success));
        }
    };
    for tick in 0..begins_at {
        host(tick, &mut game);
        game.step();
    }
    verified(game.record(host))
}

#[test]
fn a_chosen_point_is_recorded_with_its_index_and_position() {
    let chosen = events(&cover(2, 0), "chose").remove(0);
    assert_eq!((chosen.entity, chosen.point, chosen.position), (None, Some(2), Some([-10.0, 0.0, 0.0])));
}

#[test]
fn questions_are_matched_by_their_named_arguments_also_if_open_when_the_log_begins() {
    let parameters = (
        "at: vec3, how: { type: enum, values: [low, high] }",
        "how: { type: enum, values: [low, high] }, at: vec3",
    );
    let log = cover(2, 0);
    assert_eq!(
        log.edited(&[
            parameters,
            ("[low, high]", "[high, low]"),
            ("spot.position, stance", "stance, spot.position")
        ]),
        "identical"
    );
    assert_eq!(cover(2, 1).edited(&[("hide: { for", "hide: { weight: 2, for")]), "identical");
    assert!(
        log.edited(&[("'hidden", "'not hidden")]).starts_with("differs at 3: start hide(to: [10, 0, 0])")
    );
}

#[test]
fn a_question_that_the_log_does_not_have_cannot_be_told() {
    let log = cover(2, 0);
    assert_cannot_tell(
        &log.edited(&[("10, 4", "12, 4")]),
        0,
        "ask `hidden([12, 0, 0], high)`, and the log has no answer",
    );
    assert_cannot_tell(&log.edited(&[("position, stance", "position, low")]), 0, "`hidden([10, 0, 0], low)`");
    assert_cannot_tell(&cover(99, 0).edited(&[("max_age: 2", "max_age: 2, timeout: 3")]), 8, "`hidden`");
}

#[test]
fn waiting_for_answers_is_no_symptom() {
    let mut game = Game::new(&COVER.replace("max_age: 2", "timeout: 60"));
    game.step();
    let log = verified(game.record(|_, _| {}));
    assert_eq!((events(&log, "started").len(), findings(&log)), (0, 0));
}
