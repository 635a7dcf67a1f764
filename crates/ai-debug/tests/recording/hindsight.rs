//! What a log can tell once its world is gone.

use std::ops::ControlFlow;

use ai_core::{AgentId, Library, Source, Value, World, WorldSettings};
use ai_debug::{DebugSection, Recorder, capture};
use ai_diagnosis::{Event, Record};

use crate::game::{findings, identical_ticks, open};

/// Forty ticks of a quarter second. `host` acts before each.
fn log_of(asset: &str, mut host: impl FnMut(u64, &mut World, AgentId)) -> Vec<u8> {
    let library = Library::from_yaml(asset).unwrap();
    let mut world = World::new(library.clone(), WorldSettings::default()).unwrap();
    let (mut recorder, mut log) = (Recorder::default(), Vec::new());
    recorder.start_ring(&mut world, usize::MAX).unwrap();
    let agent = world.spawn_named(library.brain("brain").unwrap(), 1u64, "ann").unwrap();
    for tick in 0..40 {
        host(tick, &mut world, agent);
        world.step(0.25).unwrap();
    }
    recorder.dump(&mut world, &mut log).unwrap();
    log
}

fn records(log: &[u8]) -> Vec<Record> {
    let mut records = Vec::new();
    let collect = |record| {
        records.push(record);
        ControlFlow::Continue(())
    };
    open(log).log().visit_records(0..=u64::MAX, collect).unwrap();
    records
}

#[test]
fn a_goal_that_only_a_disabled_action_gives_is_explained_from_the_log() {
    let asset = "{ wily: 1, keys: { warm: bool }, actions: { light_fire: {} },
        goap: { brain: { goals: { cosy: { want: [warm] } }, actions: { light_fire: { gives: [warm] } } } } }";
    let log = log_of(asset, |_, world, agent| {
        world.set_action_enabled(agent, world.library().action("light_fire").unwrap(), false).unwrap();
    });
    assert!(findings(&log)[0].starts_with("idle: ann"));
    let mut replay = open(&log);
    let world = replay.seek(30).unwrap();
    let snapshot = capture(world, world.agent_of(1u64).unwrap()).unwrap();
    let why: Vec<_> = snapshot.section(DebugSection::Why).map(ToString::to_string).collect();
    for words in [["cosy", "no plan"], ["warm", "false"], ["light_fire", "disabled"]] {
        assert!(why.iter().any(|row| words.iter().all(|word| row.contains(word))), "{words:?} in {why:#?}");
    }
}

#[test]
fn a_slow_stop_that_is_never_acknowledged_is_in_the_log() {
    let asset = "{ wily: 1, actions: { climb: { slow_stop: 1 }, rest: {} },
        trees: { brain: { selector: [{ timeout: 1, do: climb }, { do: rest }] } } }";
    let records = records(&log_of(asset, |_, _, _| {}));
    let tick_of =
        |wanted: fn(&Event) -> bool| records.iter().find(|record| wanted(&record.event)).unwrap().at.tick;
    assert_eq!(tick_of(|event| matches!(event, Event::StopTimedOut { action: 0 })), 8);
    assert_eq!(tick_of(|event| matches!(event, Event::Started { action: 1, .. })), 8);
}

#[test]
fn a_settled_agent_makes_no_record() {
    let log = log_of(
        "{ wily: 1, keys: { n: int }, actions: { rest: {} }, trees: { brain: { do: rest } } }",
        |tick, world, agent| {
            world.set_value(agent, world.library().key_id("n").unwrap(), Value::Int(tick as i32)).unwrap();
        },
    );
    assert!(records(&log).iter().all(|record| record.at.tick == 0));
}

#[test]
fn records_on_each_side_of_a_reload_have_their_own_names() {
    let asset = |text| {
        format!("{{ wily: 1, trees: {{ brain: {{ sequence: [{{ log: {text} }}, {{ wait: 4 }}] }} }} }}")
    };
    let log = log_of(&asset("before"), |tick, world, _| {
        if tick == 20 {
            world.reload(&Library::from_yaml(&asset("after")).unwrap()).unwrap();
        }
    });
    let mut replay = open(&log);
    let markers = records(&log).into_iter().filter_map(|record| {
        let Event::Marker { node } = record.event else { return None };
        Some(replay.log().names_at(record.at.tick).unwrap().node(0, node).into_owned())
    });
    assert_eq!(markers.collect::<Vec<_>>(), ["before", "before", "after"]);
    assert_eq!(identical_ticks(&log), 40);
}

#[test]
fn recorded_answers_reach_other_assets_whose_queries_are_numbered_otherwise() {
    let asset = |first| {
        format!(
            "{{ wily: 1, keys: {{ never: bool, clear: {{ type: bool, ask: {{}} }} }}, actions: {{ walk: {{}} }},
               trees: {{ brain: {{ priority: [{first} {{ while: clear, do: walk }}, {{ wait: 100 }}] }} }} }}"
        )
    };
    let mut queries = ai_core::Queries::new();
    let log = log_of(&asset(""), |tick, world, _| {
        world.take_queries(&mut queries);
        queries.keys().iter().for_each(|query| _ = world.answer(query.id, Value::Bool(tick < 20)).unwrap());
    });
    assert!(records(&log).iter().any(|record| matches!(record.event, Event::Stopped { .. })));
    let edited = Source::new("edited.yaml", asset("{ if: never, chance: 0.5, wait: 1 },"));
    assert_eq!(open(&log).compare(&[edited], |_| {}).unwrap().divergence, None);
}
