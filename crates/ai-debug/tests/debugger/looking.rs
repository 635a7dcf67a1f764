//! Looking changes nothing.

use ai_core::{Candidate, Commands, Outcome, Queries, Value, WorldSettings};
use ai_debug::{DebugCategories, Debugger, capture};

use crate::support::{DT, Stage};

/// Each planner, with all that keeps state: random draws, cooldowns, asked keys, candidates and nested searches.
const RESTLESS: &str = "
wily: 1
keys:
  need: float
  coins: int
  fed: bool
  clear: { type: bool, ask: { max_age: 0.5 } }
  beds: { type: list, scope: world, fields: { comfort: float } }
actions: { a: {}, b: {}, c: {}, work: {}, eat: {}, sleep: {} }
teams: { guards: { hostile: intruders }, intruders: {} }
senses:
  watchman: { sight: { radius: 15, lose_radius: 18, full_angle: 120, line_of_sight: false } }
trees:
  tree:
    priority:
      - { if: need > 0.8 and clear, cooldown: [0.5, 2], do: a }
      - { while: need > 0.5, timeout: 1, random: [{ chance: 0.5, do: b }, { wait: [0.1, 1] }] }
      - { if: need < 0.2, run: domain }
      - parallel: [{ do: c }, { loop: true, do: a }]
  machine:
    from_any: [{ if: need > 0.9 and clear, to: a }]
    states:
      a: { cooldown: 1, go: [{ after: [0.2, 1], to: busy }, { on: end, to: busy }] }
      busy:
        resume: 2
        sequence: [{ run: set }, { do: b, uninterruptible: true }]
        go: [{ if: need < 0.3 and since(need) < 1, to: a }, { on: failure, to: busy }]
utility:
  set:
    pick: weighted
    no_repeat: 1
    options:
      a: { cooldown: 1, consider: { need: { input: need } } }
      b: { if: clear, consider: { ease: { input: need, range: [1, 0] } } }
      sleep: { for_each: bed in beds, consider: { soft: { input: bed.comfort * need } } }
      dine: { weight: 0.4, run: domain }
goap:
  domain:
    goals:
      full: { priority: need, want: [fed] }
      rich: { priority: 0.5, want: [coins >= 3] }
    actions:
      work: { if: clear, gives: [coins += 1], apply: true }
      eat: { needs: [coins >= 2], gives: [fed, coins -= 2], apply: true }
      sleep: { for_each: bed in beds, cost: 9 - bed.comfort, gives: [coins += 1], apply: true }
";

/// Each frame's commands, queries and state.
fn play(brain: &str, is_watched: bool) -> Vec<(Commands, Queries, u64)> {
    let mut settings = WorldSettings::default();
    // So that some searches span ticks.
    settings.budget.search_work = 150;
    let mut stage = Stage::with_settings(RESTLESS, brain, settings);
    stage.watch_intruder([5.0, 0.0, 0.0]);
    let agents = [stage.agent, stage.spawn(2, [1.0, 0.0, 0.0])];
    let beds =
        [0.5, 0.9].map(|comfort| Candidate::new((comfort * 100.0) as u64, [0.0; 3]).with_fields([comfort]));
    stage.world.set_list(stage.agent, stage.world.library().key_id("beds").unwrap(), &beds).unwrap();
    let mut debugger = Debugger::default();
    (debugger.view.style.categories, debugger.view.selected) = (DebugCategories::all(), Some(stage.agent));

    let mut frames = Vec::new();
    for frame in 0..80_u32 {
        for (agent, phase) in agents.into_iter().zip([0, 5]) {
            stage.set_for(agent, "need", ((frame / 3 + phase) * 7 % 11) as f32 / 10.0);
            if frame % 9 == 0 {
                stage.set_for(agent, "fed", false).set_for(agent, "coins", 0);
            }
            for running in stage.world.running_actions(agent).unwrap().iter().filter(|_| frame % 2 == 0) {
                stage.world.finish(
                    running.ticket,
                    if frame % 10 == 0 { Outcome::Failure } else { Outcome::Success },
                );
            }
        }
        let mut look = |stage: &mut Stage| {
            for agent in agents.into_iter().cycle().take(10) {
                assert!(!capture(&stage.world, agent).unwrap().rows.is_empty());
            }
            debugger.update(&mut stage.world).unwrap();
            assert_eq!(debugger.draw(&stage.world).agents.len(), 2);
        };
        // Once with results and writes waiting, and once after the step.
        is_watched.then(|| look(&mut stage));
        stage.world.step(DT).unwrap();
        is_watched.then(|| look(&mut stage));
        let (mut commands, mut queries) = (Commands::new(), Queries::new());
        stage.world.take_commands(&mut commands);
        stage.world.take_queries(&mut queries);
        for query in queries.keys() {
            stage.world.answer(query.id, Value::Bool(frame % 4 != 0)).unwrap();
        }
        frames.push((commands, queries, stage.world.state_hash()));
    }
    frames
}

fn assert_unmoved(brain: &str) {
    let unwatched = play(brain, false);
    assert!(unwatched.iter().map(|(commands, ..)| commands.len()).sum::<usize>() > 30);
    assert_eq!(play(brain, true), unwatched);
}

#[test]
fn captures_and_a_full_overlay_leave_a_tree_as_it_was() {
    assert_unmoved("tree");
}

#[test]
fn captures_and_a_full_overlay_leave_a_utility_set_as_it_was() {
    assert_unmoved("set");
}

#[test]
fn captures_and_a_full_overlay_leave_a_machine_as_it_was() {
    assert_unmoved("machine");
}

#[test]
fn captures_and_a_full_overlay_leave_a_goap_domain_as_it_was() {
    assert_unmoved("domain");
}
