//! Breakpoints that hold at their own node alone, and stepping from node to node.

use ai_core::{Outcome, World};
use ai_debug::{Breakpoint, Breakpoints, DebugErrorKind, DebugOrigin, LocalOrigin, Recorder, Replay};

use crate::support::Stage;

const ROUNDS: &str = "
wily: 1
actions: { a: {}, b: {}, c: {} }
trees:
  rounds: { name: all, sequence: [{ name: inner, sequence: [{ do: a }, { do: b }] }, { do: c }] }
";
const INNER: u32 = 1;

/// Finishes whatever runs, until the first agent is held. Returns the label of that node.
fn next_hold(stage: &mut Stage) -> Option<String> {
    for _ in 0..20 {
        stage.step();
        if let Some(node) = stage.world.held_at(stage.agent).unwrap() {
            let outline = stage.world.library().outline(stage.world.brain(stage.agent).unwrap()).unwrap();
            return Some(outline.nodes[node.index()].label.clone());
        }
        for running in stage.world.running_actions(stage.agent).unwrap() {
            stage.world.finish(running.ticket, Outcome::Success);
        }
    }
    None
}

fn step(stage: &mut Stage, leaving: Option<u32>) -> Option<String> {
    LocalOrigin::with_control(&mut stage.world).step(stage.agent, leaving).unwrap();
    next_hold(stage)
}

fn resume(stage: &mut Stage) -> Option<String> {
    stage.world.resume(stage.agent).unwrap();
    next_hold(stage)
}

#[test]
fn one_resume_leaves_a_composite_whose_breakpoint_is_for_its_entry() {
    let mut stage = Stage::new(ROUNDS, "rounds");
    Breakpoint::new("rounds", "inner").entry_only().set(&mut stage.world).unwrap();
    assert_eq!([next_hold(&mut stage), resume(&mut stage)].map(Option::unwrap), ["inner", "inner"]);
    assert!(Breakpoints::of(&stage.world).set[0].breakpoint.is_entry_only);
}

#[test]
fn a_step_holds_that_agent_alone_at_each_next_node_until_it_is_resumed() {
    let mut stage = Stage::new(ROUNDS, "rounds");
    stage.spawn(2, [0.0; 3]);
    let labels = [(); 6].map(|()| step(&mut stage, None).unwrap());
    assert_eq!(labels, ["all", "inner", "a", "b", "c", "all"]);
    let breakpoints = Breakpoints::of(&stage.world);
    assert_eq!((breakpoints.set.len(), breakpoints.held), (0, 1));
    assert_eq!((resume(&mut stage), stage.world.traps().count()), (None, 0));
}

#[test]
fn leaving_a_node_passes_its_own_breakpoint_and_not_another_inside_it() {
    let mut stage = Stage::new(ROUNDS, "rounds");
    Breakpoint::new("rounds", "inner").set(&mut stage.world).unwrap();
    assert_eq!([next_hold(&mut stage), step(&mut stage, Some(INNER))].map(Option::unwrap), ["inner", "c"]);
    Breakpoint::new("rounds", "b").set(&mut stage.world).unwrap();
    let labels =
        [resume(&mut stage), resume(&mut stage), step(&mut stage, Some(INNER)), step(&mut stage, Some(0))];
    assert_eq!(labels.map(Option::unwrap), ["inner", "a", "b", "all"]);
}

#[test]
fn a_step_is_listed_until_it_holds_and_can_be_called_off_and_a_bad_one_changes_nothing() {
    let mut stage = Stage::new(ROUNDS, "rounds");
    stage.step();
    let (agent, mut origin) = (stage.agent, LocalOrigin::with_control(&mut stage.world));
    origin.step(agent, None).unwrap();
    assert_eq!(origin.step(agent, Some(99)).unwrap_err().kind, DebugErrorKind::Invalid);
    assert_eq!(origin.breakpoints().unwrap().stepping, [agent]);
    origin.resume(Some(agent)).unwrap();
    assert_eq!(next_hold(&mut stage), None);
    assert_eq!(
        LocalOrigin::read_only(&stage.world).step(agent, None).unwrap_err().kind,
        DebugErrorKind::ReadOnly
    );
}

#[test]
fn a_step_under_way_is_in_a_save_and_a_log() {
    let (mut stage, mut recorder) = (Stage::new(ROUNDS, "rounds"), Recorder::default());
    let file = tempfile::NamedTempFile::new().unwrap();
    recorder.start(&mut stage.world, file.reopen().unwrap()).unwrap();
    Breakpoint::new("rounds", "inner").entry_only().for_agent(stage.agent).set(&mut stage.world).unwrap();
    next_hold(&mut stage);
    LocalOrigin::with_control(&mut stage.world).step(stage.agent, Some(INNER)).unwrap();
    let (world, _) = World::from_save(stage.world.library().clone(), &stage.world.save()).unwrap();
    for stage in [&mut Stage { world, agent: stage.agent }, &mut stage] {
        assert_eq!([next_hold(stage), resume(stage)].map(Option::unwrap), ["c", "inner"]);
    }
    recorder.stop(&mut stage.world).unwrap();
    assert_eq!(Replay::open(file).unwrap().verify(|_| {}).unwrap().divergence, None);
}
