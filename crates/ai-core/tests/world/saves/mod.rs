mod patches;
mod respelling;

use ai_core::{
    CommandKind, EntityId, Outcome, SaveError, StopReason, Value, Vec3, World, WorldError, WorldSettings,
};

use crate::game::{Game, library};

const ACTIONS: &[&str] = &["follow: { whom: entity }", "shout", "rest"];

const ESCORT: &str = "
    keys: { target: entity, hurt: bool }
    trees:
      main:
        priority:
          - { cooldown: 6, do: shout }
          - sequence:
              - parallel: [{ wait: 4 }, { do: follow, with: { whom: target } }]
              - do: rest";

/// 1.5 s into its wait, with a move running and a cooldown armed.
fn escort() -> Game {
    let mut game = Game::new(ACTIONS, ESCORT);
    game.reply("shout", 0, Outcome::Success);
    game.set("target", EntityId(7));
    assert_eq!(game.steps(8), "start shout, start follow");
    game
}

fn refusal(world: &mut World, save: &[u8]) -> SaveError {
    let before = world.save();
    let Err(WorldError::Save(error)) = world.restore(save) else { panic!("it was not refused") };
    assert_eq!(world.save(), before);
    error
}

#[test]
fn a_save_in_mid_wait_goes_on_in_a_process_whose_entity_ids_differ() {
    let (mut unbroken, mut loaded) = (escort(), Game::new(ACTIONS, ESCORT));
    loaded.reply("shout", 0, Outcome::Success);
    let restored = loaded.world.restore_remapped(&unbroken.world.save(), |id| EntityId(id.0 + 100)).unwrap();

    assert_eq!(loaded.world.agent_of(100), Some(unbroken.agent));
    assert_eq!(loaded.get("target"), EntityId(107).into());
    let [(agent, running)] = &restored.resume[..] else { panic!("{restored:?}") };
    assert_eq!((*agent, running.ticket), (unbroken.agent, unbroken.ticket("follow")));
    assert_eq!(running.arguments, [EntityId(107).into()]);

    let later = |game: &mut Game| (0..40).map(|_| game.step()).collect::<Vec<_>>();
    let decisions = later(&mut loaded);
    assert_eq!(decisions, later(&mut unbroken));
    assert_eq!(decisions[..10].concat(), "stop follow, start rest");
    assert_eq!(decisions[9], "stop follow, start rest", "2.5 s were left");
    assert!(decisions[16].starts_with("stop rest, start shout"), "the cooldown ends 6 s after the shout");
}

#[test]
fn the_actions_of_the_world_that_is_replaced_are_stopped_if_the_host_has_heard_of_them() {
    let mut game = escort();
    let save = game.world.save();
    // Neither the Stop of `follow` nor the Start of `rest` is taken.
    game.world.step(3.0).unwrap();
    let stops = game.world.restore(&save).unwrap().stops;
    let stops: Vec<_> = stops.iter().map(|stop| (stop.kind(), stop.ticket())).collect();
    assert_eq!(stops, [(CommandKind::Stop(StopReason::MainEnded), game.ticket("follow"))]);
    assert_eq!(game.take(), "");

    let stops = game.world.restore(&save).unwrap().stops;
    assert_eq!(
        stops.iter().map(|stop| stop.kind()).collect::<Vec<_>>(),
        [CommandKind::Stop(StopReason::Reloaded)]
    );
    game.succeed("follow");
}

#[test]
fn a_start_that_had_not_been_taken_is_delivered_rather_than_resumed() {
    let mut game = Game::new(ACTIONS, ESCORT);
    game.world.step(0.1).unwrap();
    let restored = game.world.restore(&game.world.save()).unwrap();
    assert!(restored.resume.is_empty() && restored.stops.is_empty());
    assert_eq!(game.take(), "start shout");
}

#[test]
fn the_host_is_told_of_the_queries_that_it_had_not_answered() {
    let asset = "keys: { clear: { type: bool, ask: {} } }\ntrees: { main: { if: clear, do: rest } }";
    let mut game = Game::new(ACTIONS, asset);
    game.step();
    let asked = game.queries();
    assert_eq!((game.world.restore(&game.world.save()).unwrap().queries, asked.len()), (asked.clone(), 1));
    assert!(game.world.answer(asked[0].id, true.into()).unwrap());
    assert_eq!(game.settle(), "start rest");
}

#[test]
fn a_search_that_is_saved_half_done_ends_in_the_same_tick() {
    let asset = "
        keys: { coins: int }
        goap: { main: { goals: { rich: { want: [coins >= 40] } }, actions: { rest: { gives: [coins += 1] } } } }";
    for work_per_search in [2_000_000, 1 << 31, u64::MAX] {
        let mut game = Game::with_settings(ACTIONS, asset, |settings| {
            (settings.budget.search_work, settings.budget.work_per_search) = (50, work_per_search);
        });
        assert_eq!((game.steps(3).as_str(), game.world.stats().searches_waiting), ("", 1));
        let save = game.world.save();
        let ticks_to_plan = |game: &mut Game| (0..500).position(|_| game.step() == "start rest").unwrap();
        let unbroken = ticks_to_plan(&mut game);
        game.world.restore(&save).unwrap();
        assert_eq!(ticks_to_plan(&mut game), unbroken, "with {work_per_search} to a search");
    }
}

#[test]
fn a_save_that_cannot_be_used_is_refused_with_the_cause() {
    let mut world = escort().world;
    let save = world.save();
    let changed = |place: usize| [&save[..place], &[save[place] + 1], &save[place + 1..]].concat();
    assert_eq!(refusal(&mut world, b""), SaveError::NotASave);
    assert!(matches!(refusal(&mut world, &changed(8)), SaveError::Newer { version: 3, supported: 2, .. }));
    assert_eq!(
        refusal(&mut world, &changed(60)).to_string(),
        "the save is damaged: its checksum does not match"
    );
    assert_eq!(refusal(&mut world, &save[..99]).to_string(), "the save is damaged: it is cut short");

    let mut settings = WorldSettings::default();
    settings.units_per_metre = 100.0;
    assert_eq!(
        refusal(&mut World::new(library(ACTIONS, ESCORT), settings).unwrap(), &save),
        SaveError::OtherSpace
    );
}

#[test]
fn a_remapping_that_gives_two_agents_one_entity_is_refused() {
    let mut game = escort();
    game.spawn("main");
    let error = game.world.restore_remapped(&game.world.save(), |_| EntityId(5)).unwrap_err();
    assert_eq!(error.to_string(), "the save would hold entity 5 twice; each needs an id of its own");
}

#[test]
fn a_save_opens_under_an_edited_library_and_says_what_was_lost() {
    let save = escort().world.save();
    let edited = "
        keys: { hurt: int, mood: float, target: entity }
        trees: { main: { priority: [{ sequence: [{ parallel: [{ wait: 9 }] }, { do: rest }] }] } }";
    let mut game = Game::new(&["rest"], edited);
    let restored = game.world.restore(&save).unwrap();
    assert!(restored.resume.is_empty());
    assert_eq!(
        (restored.losses.keys, &*restored.losses.actions[0].action),
        (vec!["hurt".to_owned()], "follow")
    );
    assert_eq!((game.get("target"), game.get("hurt")), (EntityId(7).into(), Value::Int(0)));
    assert_eq!([game.steps(9), game.step()], ["", "start rest"]);
}

#[test]
fn the_hash_notices_any_change_of_state() {
    let mut game = escort();
    let (agent, main) = (game.agent, game.world.library().brain("main").unwrap());
    let changes: [&dyn Fn(&mut Game); 7] = [
        &|game| game.set("hurt", true),
        &|game| game.world.step(0.0).unwrap(),
        &|game| game.succeed("follow"),
        &|game| game.enable("rest", false),
        &|game| game.world.set_paused(agent, true).unwrap(),
        &|game| game.world.set_pose(3, Vec3::ONE, Vec3::X).unwrap(),
        &|game| game.world.override_brain(agent, main).unwrap(),
    ];
    let mut seen = std::collections::BTreeSet::from([game.world.state_hash()]);
    for change in changes {
        change(&mut game);
        assert!(seen.insert(game.world.state_hash()));
    }
}
