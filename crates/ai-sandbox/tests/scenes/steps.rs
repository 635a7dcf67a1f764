//! Each thing that a scene can say, in a scene of its own.

use ai_core::{Ending, Library, Owner, StopReason, Value};
use ai_sandbox::{EmbeddedScene, Sandbox, Scene};
use glam::Vec2;

use crate::support::{FAILURE, SUCCESS, Story, key, position, read};

const ASSET: &str = "
assets:
  wily: 1
  keys:
    heat: float
    coins: int
    spot: vec3
    other: entity
    hurt: float
    heard: vec3
    sees: bool
    bell: { type: int, scope: world }
    way: { type: bool, ask: {} }
    seats: { type: list, scope: world, fields: { taken: bool, height: float } }
  actions: { act: { size: float }, climb: { slow_stop: 5 } }
  teams: { reds: {} }
  senses:
    all:
      sight: { radius: 20, full_angle: 90 }
      hearing: {}
      damage: {}
      bind:
        eyes: { from: sight, visible: sees }
        ears: { from: hearing, position: heard }
        skin: { from: damage, damage: hurt }
  trees:
    once:
      sequence: [{ do: act, with: { size: 7 }, result: success }, { wait: 1000 }]
    idle: { wait: 1000 }
    asker: { if: way, run: once }
    climber: { priority: [{ while: bell > 0, run: once }, { do: climb }] }
duration: 20
";

fn scene(rest: &str) -> Scene {
    let answers = if rest.contains("answers:") { "" } else { "answers: { way: true }" };
    read(&format!("{ASSET}{answers}\n{rest}")).unwrap_or_else(|error| panic!("{error}"))
}

/// `hero` starts at the origin, walks a metre a second, and takes the steps once.
fn acting(steps: &str, rest: &str) -> Story<Vec2> {
    let hero = "hero: { brain: once, speed: 1, senses: all, stats: { heat: { range: [0, 10] } } }";
    let text = format!("agents:\n  {hero}\n{rest}\nactions: {{ act: {steps} }}");
    Story::noting(scene(&text), |sandbox| sandbox.position("hero").map_or(Vec2::NAN, Vec2::from))
}

fn end<Note>(story: &Story<Note>) -> (usize, Option<Ending>) {
    (story.deeds[0].ended, story.deeds[0].ending)
}

#[test]
fn timed_steps_take_their_time_and_instant_ones_none() {
    let cases = [
        ("[]", 0, SUCCESS),
        ("{ wait: 0.3 }", 3, SUCCESS),
        ("[{ wait: 1 }, { face: [0, 1] }, { wait: 2 }]", 30, SUCCESS),
        ("{ wait: forever }", 199, None),
        ("{ move: [3.05, 0] }", 31, SUCCESS),
        ("{ move: [6.1, 0], within: 2, speed: 2 }", 21, SUCCESS),
        ("{ turn: 90, seconds: 0 }", 0, SUCCESS),
        ("[{ wait: 1 }, { fail: 1 }]", 10, FAILURE),
        ("{ fail: 0 }", 0, SUCCESS),
        ("{ move: spot }", 0, FAILURE),
        ("{ move: other }", 0, FAILURE),
        ("{ reach: [3, 0], within: 2 }", 0, FAILURE),
        ("[{ teleport: [2, 0] }, { reach: [3, 0], within: 2 }]", 0, SUCCESS),
    ];
    for (steps, tick, ending) in cases {
        assert_eq!(end(&acting(steps, "")), (tick, ending), "{steps}");
    }
}

#[test]
fn a_mover_takes_the_shorter_way_round_a_wall() {
    let story = acting("{ move: [4, 0] }", "walls: [[[2, -9], [2, 3]]]");
    assert_eq!((*story.notes.last().unwrap(), end(&story).1), (Vec2::new(4.0, 0.0), SUCCESS));
    assert!(story.notes.iter().filter(|at| (at.x - 2.0).abs() < 0.2).all(|at| at.y > 3.0));
    assert!((75..=85).contains(&end(&story).0), "{:?}", end(&story));
}

#[test]
fn nothing_enters_a_closed_room_even_through_a_corner() {
    let room = "walls: [[[2, 2], [2, 6], [6, 6], [6, 2], [2, 2]]]";
    assert_eq!(end(&acting("{ move: [4, 4] }", room)), (0, FAILURE));
    let inside = acting("[{ teleport: [4, 4] }, { move: [3, 5] }, { move: [0, 0] }]", room);
    assert_eq!((*inside.notes.last().unwrap(), end(&inside).1), (Vec2::new(3.0, 5.0), FAILURE));
}

#[test]
fn a_mover_follows_an_entity_flees_it_or_wanders() {
    let hare = "actors: { hare: { at: [3, 0], speed: 0.5, script: { move: [3, 4] } } }";
    let chase = acting("[{ set: { other: hare } }, { move: other, within: 0.5 }]", hare);
    assert!(chase.notes.last().unwrap().y > 1.0 && end(&chase).1 == SUCCESS);
    assert_eq!(*acting("{ flee: [3, 0], distance: 4 }", "").notes.last().unwrap(), Vec2::new(-4.0, 0.0));
    assert!((0.01..=3.0).contains(&acting("{ wander: 3 }", "").notes.last().unwrap().length()));
}

#[test]
fn keys_are_set_added_to_and_kept_within_a_stats_range() {
    let after = |steps, name| key(&acting(steps, "").sandbox, "hero", name);
    assert_eq!(after("{ set: { heat: size } }", "heat"), 7.0.into());
    assert_eq!(after("[{ add: { heat: size } }, { add: { heat: size } }]", "heat"), 10.0.into());
    assert_eq!(after("[{ set: { coins: [5, 5] } }, { add: { coins: -2 } }]", "coins"), 3.into());
    assert_eq!(after("{ set: { spot: [1, 2] } }", "spot"), [1.0, 0.0, 2.0].into());
    assert_eq!(after("{ set: { coins: null } }", "coins"), Value::Unset);
    assert!((after("{ wait: 2, drift: { heat: 3 } }", "heat").as_float().unwrap() - 6.0).abs() < 1e-3);
}

#[test]
fn a_stat_drifts_by_the_second() {
    let story =
        Story::of(scene("drift_every: 0\nagents: { hero: { brain: idle, stats: { heat: { drift: -2 } } } }"));
    assert!((key(&story.sandbox, "hero", "heat").as_float().unwrap() + 40.0).abs() < 1e-3);
}

#[test]
fn sight_follows_facing_walls_and_visibility() {
    let sees = |steps, rest| key(&acting(steps, rest).sandbox, "hero", "sees") == true.into();
    let owl = "actors: { owl: { at: [0, 5] } }";
    assert!(!sees("[]", owl));
    assert!(sees("{ turn: 90 }", owl) && sees("{ face: owl }", owl) && !sees("{ turn: -90 }", owl));
    assert!(!sees("{ face: owl }", "actors: { owl: { at: [0, 5] } }\nwalls: [[[-1, 2], [1, 2]]]"));
    assert!(!sees("{ face: owl }", "actors: { owl: { at: [0, 5], script: { visible: false } } }"));
    assert!(!sees("[{ face: owl }, { wait: 1 }, { remove: owl }]", owl));
}

#[test]
fn noise_and_damage_reach_the_senses() {
    let script =
        "[{ wait: 19 }, { noise: 9 }, { damage: hero, amount: 4 }, { add: { coins: -1 }, on: hero }]";
    let story = acting("[]", &format!("actors: {{ imp: {{ at: [-3, 0], script: {script} }} }}"));
    let keys = ["heard", "hurt", "coins"].map(|name| key(&story.sandbox, "hero", name));
    assert_eq!(keys, [[-3.0, 0.0, 0.0].into(), 4.0.into(), (-1).into()]);
}

#[test]
fn await_ends_when_a_member_of_the_team_comes_near() {
    let red = "actors: { red: { team: reds, at: [10.05, 0], speed: 1, script: { move: [0, 0] } } }";
    assert_eq!(end(&acting("{ await: reds, within: 5 }", red)), (50, SUCCESS));
}

#[test]
fn a_claim_shuts_others_out_until_its_action_ends() {
    let text = "
agents: { sitter: { count: 2, brain: once } }
props: { seats: [{ name: stool, at: [1, 1], fields: { height: 2 } }, { name: bench, at: [2, 2] }] }
actions: { act: [{ claim: stool, field: taken }, { wait: 1 }] }
events: [{ at: 5, do: [{ change: stool, fields: { height: 3 } }, { remove: bench }] }]";
    let story = Story::noting(scene(text), |sandbox| {
        let seats =
            sandbox.world().list(Owner::World, sandbox.world().library().key_id("seats").unwrap()).unwrap();
        (seats.len(), seats[0].fields[0], seats[0].fields[1])
    });
    assert_eq!([story.by("sitter_1")[0].ending, story.by("sitter_2")[0].ending], [SUCCESS, FAILURE]);
    assert_eq!(
        [story.notes[5], story.notes[15], story.notes[50]],
        [(2, 1.0, 2.0), (2, 0.0, 2.0), (1, 0.0, 3.0)]
    );
}

#[test]
fn an_agent_that_removes_itself_is_despawned() {
    let story = acting("[{ wait: 1 }, { remove: self }, { wait: 1 }]", "");
    assert_eq!((story.sandbox.world().agent_count(), story.sandbox.position("hero")), (0, None));
}

#[test]
fn events_and_looping_scripts_repeat() {
    let text = "
agents: { hero: { count: 2, brain: idle } }
actors: { ringer: { loop: true, script: [{ wait: 4 }, { add: { bell: 1 } }] } }
events:
  - { at: 1, every: 6, who: hero, do: { add: { coins: 1 } } }
  - { at: 2, who: hero_2, do: { add: { coins: 10 } } }";
    let story = Story::noting(scene(text), |sandbox| key(sandbox, "hero_1", "coins"));
    assert_eq!(story.notes[8..10], [0.into(), 1.into()]);
    let keys = [("hero_1", "coins"), ("hero_2", "coins"), ("hero_1", "bell")];
    assert_eq!(keys.map(|(agent, name)| key(&story.sandbox, agent, name)), [4, 14, 5].map(Value::Int));
}

#[test]
fn asked_keys_are_answered_from_the_walls() {
    for (answer, acts) in [("false", false), ("{ line_to: [4, 0] }", false), ("{ route_to: [4, 0] }", true)] {
        let text = format!(
            "agents: {{ hero: {{ brain: asker }} }}\nwalls: [[[2, -1], [2, 1]]]\nanswers: {{ way: {answer} }}"
        );
        assert_eq!(!Story::of(scene(&text)).deeds.is_empty(), acts, "{answer}");
    }
}

#[test]
fn a_slow_stop_takes_the_time_that_the_scene_gives_it() {
    let text = "
agents: { hero: { brain: climber } }
actions: { climb: { wait: forever } }
slow_stops: { climb: 0.7 }
events: [{ at: 1, do: { set: { bell: 1 } } }]";
    let story = Story::of(scene(text));
    let [climb, act] = story.find("hero", ["climb", "act"]);
    assert_eq!((climb.ended, climb.ending, act.began), (9, Some(Ending::Stopped(StopReason::Takeover)), 16));
    assert_eq!((act.ended, act.ending), (26, SUCCESS), "an action that is not described takes a second");
}

#[test]
fn it_plays_on_through_a_reload_that_removes_a_drifting_key_and_adds_an_action() {
    let mut sandbox = Sandbox::new(EmbeddedScene::STARTER.load().unwrap()).unwrap();
    sandbox.tick().unwrap();
    let library =
        Library::from_yaml("{ wily: 1, actions: { nap: {} }, trees: { guard: { do: nap } } }").unwrap();
    sandbox.world_mut().reload(&library).unwrap();
    let (nap, mut naps) = (sandbox.world().library().action("nap").unwrap(), 0);
    for _ in 0..305 {
        sandbox.tick().unwrap();
        naps +=
            sandbox.happenings().iter().filter(|each| (each.action, each.ending) == (nap, SUCCESS)).count();
    }
    assert_eq!(naps, 30);
}

#[test]
fn the_seed_decides_every_draw() {
    let place_after_ten_seconds = |seed| {
        let mut sandbox = Sandbox::with_seed(EmbeddedScene::CACTUS.load().unwrap(), seed).unwrap();
        (0..100).for_each(|_| sandbox.tick().unwrap());
        position(&sandbox, "cactus")
    };
    assert_eq!(place_after_ten_seconds(1), place_after_ten_seconds(1));
    assert_ne!(place_after_ten_seconds(1), place_after_ten_seconds(2));
}
