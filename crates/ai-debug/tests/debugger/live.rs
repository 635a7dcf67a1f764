//! What a client is told of a game that runs long, reloads, or is not always watched.

use ai_core::Library;
use ai_debug::{AreaQuery, Breakpoint, DebugOrigin, Debugger, FindingQuery, LiveLog, RecordQuery};

use crate::support::{FICKLE, Stage, flap};

fn watching() -> Debugger {
    let mut debugger = Debugger::default();
    debugger.view.toggle(7);
    debugger
}

fn screen(debugger: &mut Debugger, stage: &Stage) -> Vec<String> {
    debugger.draw(&stage.world).screen.iter().skip(1).map(|line| line.text.clone()).collect()
}

#[test]
fn every_finding_is_listed_or_counted_as_dropped() {
    let mut stage = Stage::new("{ wily: 1, trees: { idler: { finish: failure } } }", "idler");
    let (mut debugger, brain) = (watching(), stage.world.brain(stage.agent).unwrap());
    stage.world.despawn(stage.agent).unwrap();
    debugger.update(&mut stage.world).unwrap();
    let kept = LiveLog::MAX_ENDED_FINDINGS as u64;
    for found in [5000, 10_000, 15_000, 20_000] {
        let idlers: Vec<_> = (0..5000u64).map(|entity| stage.world.spawn(brain, entity).unwrap()).collect();
        [0.0, 6.0].into_iter().for_each(|dt| stage.world.step(dt).unwrap());
        idlers.into_iter().for_each(|idler| stage.world.despawn(idler).unwrap());
        debugger.update(&mut stage.world).unwrap();
        let page = debugger.origin(&mut stage.world).findings(FindingQuery::default()).unwrap();
        assert_eq!((page.total, page.total + page.dropped), (kept.min(found), found));
    }
    assert_eq!(screen(&mut debugger, &stage), [format!("{} earlier findings were dropped", 20_000 - kept)]);
}

#[test]
fn findings_go_on_after_a_time_with_no_update_and_say_what_they_missed() {
    let (mut stage, mut debugger) = (Stage::new(FICKLE, "fickle"), watching());
    flap(&mut stage, &mut debugger);
    (0..5000).for_each(|tick| _ = stage.set("flip", tick % 2 == 0).step());
    flap(&mut stage, &mut debugger);
    let findings = debugger.recorder.live().unwrap().findings();
    let ends = Vec::from_iter(findings.iter().map(|finding| (finding.last.tick, finding.ongoing)));
    assert_eq!(ends, [(11, false), (5023, true)]);
    assert_eq!(screen(&mut debugger, &stage), ["5000 ticks had no update and were not diagnosed"]);
}

#[test]
fn a_reload_that_removes_an_action_leaves_the_others_their_names() {
    let (mut stage, mut debugger) = (Stage::new(FICKLE, "fickle"), watching());
    debugger.update(&mut stage.world).unwrap();
    stage.world.set_pose(stage.world.entity(stage.agent).unwrap(), [0.0; 3], [1.0, 0.0, 0.0]).unwrap();
    stage.set("flip", true).step();
    let edit = "
        wily: 1
        keys: { flip: bool }
        actions: { right: {}, up: {} }
        trees: { fickle: { priority: [{ while: flip, do: right }, { do: up }] } }";
    stage.world.reload(&Library::from_yaml(edit).unwrap()).unwrap();
    stage.world.step(0.1).unwrap();
    debugger.update(&mut stage.world).unwrap();

    let mut game = debugger.origin(&mut stage.world);
    let place = game.positions(AreaQuery::default()).unwrap().items[0].action.unwrap();
    assert_eq!(game.status().unwrap().actions[place as usize], "right");
    let records = game.records(RecordQuery::default()).unwrap().records;
    let named =
        records.iter().filter_map(|record| Some([&record.fields.event, record.fields.node.as_ref()?]));
    assert_eq!(Vec::from_iter(named), [["started", "left"], ["stopped", "left"], ["started", "right"]]);
}

#[test]
fn an_agent_that_a_reload_lets_go_from_a_breakpoint_can_be_found_idle() {
    let (mut stage, mut debugger) = (Stage::new(FICKLE, "steady"), watching());
    Breakpoint::new("steady", "right").set(&mut stage.world).unwrap();
    debugger.update(&mut stage.world).unwrap();
    stage.step();
    assert!(stage.world.held_at(stage.agent).unwrap().is_some());
    let idler = FICKLE.replace("steady: { do: right }", "steady: { finish: failure }");
    stage.world.reload(&Library::from_yaml(&idler).unwrap()).unwrap();
    for _ in 0..30 {
        stage.step();
        debugger.update(&mut stage.world).unwrap();
    }
    let findings = debugger.origin(&mut stage.world).findings(FindingQuery::default()).unwrap().items;
    assert_eq!(Vec::from_iter(findings.iter().map(|finding| &finding.symptom)), ["idle"]);
}
