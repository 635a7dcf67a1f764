use ai_core::{EntityId, Outcome};
use ai_debug::BreakpointId;
use ai_debug::{AgentStatus, Breakpoint, Breakpoints, DebugErrorKind, RowKind};

use crate::support::{Stage, VILLAGE};

const NOTHING: [&str; 0] = [];

const CHORES: &str = "
wily: 1
keys: { go: bool, alarm: bool, mark: int, safe: bool, fed: bool }
actions: { a: {}, b: {}, hide: {}, eat: {} }
cooldowns: { turn: { seconds: 10, scope: world, from: start } }
trees:
  marker: { sequence: [{ name: write, services: [{ every: 1, set: { mark: 1 } }], do: a }] }
  timed: { timeout: 1, sequence: [{ wait: 0.5 }, { do: a }] }
  jumpy: { priority: [{ while: alarm, do: hide }, { do: a }] }
  sharer: { priority: [{ cooldown: { shared: turn }, do: a }, { do: b }] }
  both: { parallel: [{ do: a }, { do: b }] }
goap:
  diner:
    goals: { hidden: { priority: 2, if: alarm, want: [safe] }, full: { want: [fed] } }
    actions: { hide: { gives: [safe] }, eat: { uninterruptible: true, gives: [fed] } }
";

impl Stage {
    fn break_at(&mut self, node: &str) -> BreakpointId {
        let brain = self.snapshot().agent.brain;
        Breakpoint::new(brain, node).set(&mut self.world).unwrap()
    }

    fn held(&self) -> Vec<String> {
        Breakpoints::of(&self.world)
            .hits
            .into_iter()
            .map(|hit| format!("{} {}", hit.agent.index(), hit.node))
            .collect()
    }

    fn resume(&mut self) -> &mut Self {
        self.world.resume(self.agent).unwrap();
        self
    }
}

#[test]
fn one_agent_is_held_before_any_effect_and_the_rest_go_on() {
    let mut stage = Stage::new(CHORES, "marker");
    stage.spawn(2, [0.0; 3]);
    Breakpoint::new("marker", "write").for_agent(stage.agent).set(&mut stage.world).unwrap();
    assert_eq!(stage.step(), ["1 start a"]);
    assert_eq!(stage.step(), NOTHING);
    assert_eq!(
        (stage.held(), stage.snapshot().agent.status),
        (vec!["0 write".to_owned()], AgentStatus::Held)
    );
    assert_eq!(
        (stage.row(RowKind::Key, "mark").value, stage.row(RowKind::Node, "write").value),
        ("0".into(), "held on entry".into())
    );
    assert_eq!(stage.resume().step(), ["0 start a"]);
    assert_eq!(stage.row(RowKind::Key, "mark").value, "1");
}

#[test]
fn resuming_does_not_clear_it() {
    let mut stage = Stage::new(CHORES, "marker");
    stage.break_at("write");
    for _ in 0..3 {
        assert_eq!((stage.step(), stage.held().len()), (vec![], 1));
        assert_eq!(stage.resume().step(), ["0 start a"]);
        stage.finish(Outcome::Success);
    }
}

#[test]
fn one_on_a_composite_catches_anything_inside_it() {
    let mut stage = Stage::new(VILLAGE, "guard");
    stage.set("target", EntityId(7)).set("last_seen", [0.0; 3]).break_at("hunt");
    stage.step();
    assert_eq!(stage.held(), ["0 hunt"]);
    stage.resume().step();
    assert_eq!(stage.held(), ["0 hunt/do:move_to"]);
    assert_eq!(stage.resume().step(), ["0 start move_to"]);
    stage.finish(Outcome::Success).step();
    assert_eq!(stage.held(), ["0 hunt/do:attack"]);
    assert_eq!(stage.set("health", 10.0).resume().step(), ["0 start flee"]);
}

#[test]
fn an_option_a_goal_and_a_goap_action_can_each_have_one() {
    for node in ["dine", "fed", "work"] {
        let mut stage = Stage::new(VILLAGE, "guard");
        let trap = stage.set("hunger", 80.0).break_at(node);
        assert_eq!(stage.step(), NOTHING);
        assert_eq!(stage.row(RowKind::Node, node).value, "held on entry");
        trap.clear(&mut stage.world);
        assert_eq!((stage.step(), stage.held().len()), (vec![], 1));
        assert_eq!(stage.resume().step(), ["0 start work"]);
    }
}

#[test]
fn a_held_agents_timers_stand_still() {
    let mut stage = Stage::new(CHORES, "timed");
    stage.break_at("a");
    (0..40).for_each(|_| assert_eq!(stage.step(), NOTHING));
    assert_eq!(stage.row(RowKind::Node, "timed").detail, "times out in 0.5 s");
    assert_eq!(stage.resume().step(), ["0 start a"]);
    assert_eq!(stage.step(), ["0 stop a"]);
}

#[test]
fn a_condition_picks_whom_to_hold() {
    let mut stage = Stage::new(CHORES, "jumpy");
    stage.spawn(2, [0.0; 3]);
    Breakpoint::new("jumpy", "a").when("mark > 2").set(&mut stage.world).unwrap();
    assert_eq!(stage.set("mark", 3).step(), ["1 start a"]);
}

#[test]
fn each_branch_of_a_parallel_is_held_in_turn() {
    let mut stage = Stage::new(CHORES, "both");
    stage.break_at("a");
    stage.break_at("b");
    assert_eq!(stage.step(), NOTHING);
    assert_eq!(stage.resume().step(), ["0 start a"]);
    assert_eq!(stage.resume().step(), ["0 start b"]);
}

#[test]
fn a_cooldown_that_runs_from_the_start_is_not_spent_while_held() {
    let mut stage = Stage::new(CHORES, "sharer");
    stage.spawn(2, [0.0; 3]);
    Breakpoint::new("sharer", "a").for_agent(stage.agent).set(&mut stage.world).unwrap();
    assert_eq!(stage.step(), ["1 start a"]);
    assert_eq!(stage.resume().step(), ["0 start b"]);

    let mut stage = Stage::new(CHORES, "sharer");
    stage.break_at("a");
    stage.step();
    assert_eq!(stage.resume().step(), ["0 start a"]);
}

#[test]
fn an_agent_that_turns_away_when_resumed_is_caught_the_next_time() {
    let mut stage = Stage::new(CHORES, "jumpy");
    stage.break_at("a");
    stage.step();
    assert_eq!(stage.set("alarm", true).resume().step(), ["0 start hide"]);
    assert_eq!(stage.set("alarm", false).step(), ["0 stop hide"]);
    assert_eq!(stage.held().len(), 1);
}

#[test]
fn one_that_is_cleared_and_set_again_catches_again() {
    let mut stage = Stage::new(CHORES, "jumpy");
    let trap = stage.break_at("a");
    stage.step();
    trap.clear(&mut stage.world);
    assert_eq!(stage.resume().step(), ["0 start a"]);
    stage.break_at("a");
    assert_eq!(stage.finish(Outcome::Success).step(), NOTHING);
}

#[test]
fn a_goal_that_must_wait_its_turn_holds_the_agent_once() {
    let mut stage = Stage::new(CHORES, "diner");
    stage.break_at("hidden");
    assert_eq!(stage.step(), ["0 start eat"]);
    stage.set("alarm", true).step();
    assert_eq!(stage.held().len(), 1);
    stage.resume().step();
    stage.set("fed", true).step();
    assert_eq!(stage.held(), NOTHING);
    assert_eq!(stage.finish(Outcome::Success).step(), ["0 start hide"]);
}

#[test]
fn despawning_a_held_agent_is_clean() {
    let mut stage = Stage::new(CHORES, "both");
    Breakpoint::new("both", "b").for_agent(stage.agent).set(&mut stage.world).unwrap();
    assert_eq!(stage.step(), ["0 start a"]);
    let brain = stage.world.brain(stage.agent).unwrap();
    stage.world.despawn(stage.agent).unwrap();
    assert_eq!(Breakpoints::of(&stage.world), Breakpoints::default());
    assert!(stage.world.resume(stage.agent).is_err());
    stage.world.spawn(brain, 5).unwrap();
    assert_eq!(stage.step(), ["0 stop a", "0 start a", "0 start b"]);
}

#[test]
fn a_bad_breakpoint_is_refused_with_its_cause() {
    let mut stage = Stage::new(VILLAGE, "guard");
    let mut refusal = |breakpoint: Breakpoint| {
        let error = breakpoint.set(&mut stage.world).unwrap_err();
        assert_eq!((error.kind, stage.world.traps().count()), (DebugErrorKind::Invalid, 0));
        error.message
    };
    assert!(refusal(Breakpoint::new("gaurd", "hunt")).contains("did you mean `guard`"));
    assert!(
        refusal(Breakpoint::new("guard", "hnut"))
            .starts_with("`guard` has no node named `hnut`; try priority, ")
    );
    assert!(refusal(Breakpoint::new("guard", "hunt").when("helth < 3")).contains("health"));
    let twins = "{ wily: 1, actions: { a: {} }, trees: { t: { sequence: [{ do: a }, { do: a }] } } }";
    assert_eq!(
        Breakpoint::new("t", "a").set(&mut Stage::new(twins, "t").world).unwrap_err().message,
        "`t` has several nodes named `a`; try sequence/do:a, sequence/do:a#2"
    );
}

#[test]
fn setting_one_twice_sets_it_once() {
    let mut stage = Stage::new(VILLAGE, "guard");
    assert_eq!(stage.break_at("leisure"), stage.break_at("priority/run:leisure"));
}
