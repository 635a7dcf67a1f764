//! The rows and the outline of a state machine.

use ai_core::{Outcome, Queries, Value};
use ai_debug::{BrainOutline, Breakpoint, DebugCategories, Debugger, RowKind};

use crate::support::Stage;

const GUARD: &str = "
wily: 1
keys: { health: { type: float, default: 100 }, suspicion: float, can_see: bool }
actions: { patrol: {}, investigate: {}, fight: {}, die: {} }
trees:
  guard:
    from_any: [{ if: health <= 0, to: dead }]
    states:
      calm: { do: patrol, go: [{ if: suspicion > 20, to: wary }] }
      wary:
        do: investigate
        go:
          - { if: suspicion > 80, to: combat }
          - { if: suspicion <= 20, after: 2, to: calm }
          - { on: failure, finish: failure }
      combat: { do: fight, go: [{ if: since(can_see) < 5, to: wary }] }
      dead: { wait: forever }
";

/// A machine with those fields, whose states do the actions of their names.
fn machine(fields: &str) -> Stage {
    brain(&format!("{{ {fields} }}"))
}

fn brain(tree: &str) -> Stage {
    let keys = "{ x: bool, y: bool, hit: trigger, clear: { type: bool, ask: {} } }";
    let actions = "{ a: {}, b: {}, c: {}, slow: { slow_stop: 5 } }";
    Stage::new(&format!("{{ wily: 1, keys: {keys}, actions: {actions}, trees: {{ main: {tree} }} }}"), "main")
}

fn holdup(stage: &Stage, name: &str) -> String {
    stage.row(RowKind::Transition, name).value
}

#[test]
fn a_machine_says_where_it_is_how_it_came_there_and_what_holds_up_each_way_out() {
    let mut stage = Stage::new(GUARD, "guard");
    stage.step();
    assert_eq!(stage.lines(RowKind::State), [">   calm: the state for 0 s"]);
    stage.set("suspicion", 30.0).step();
    stage.step();
    stage.step();
    assert_eq!(
        stage.lines(RowKind::State),
        [">   wary: the state for 0.5 s (from calm, `if suspicion > 20`)"]
    );
    let state = stage.row(RowKind::State, "wary");
    assert_eq!(
        (state.node, state.parent, state.number, state.transition),
        (Some(2), Some(0), Some(0.5), Some(1))
    );
    assert_eq!(
        stage.lines(RowKind::Transition),
        [
            "wary -> dead: its if `health <= 0` (health = 100) is false (from_any)",
            "wary -> combat: its if `suspicion > 80` (suspicion = 30) is false",
            "wary -> calm: its after has 1.5 s left; its if `suspicion <= 20` (suspicion = 30) is false \
             (`if suspicion <= 20 after 2`)",
            "wary -> finish in failure: it waits for wary to fail (`on failure`)",
        ]
    );
    assert_eq!(stage.lines(RowKind::Obstacle), [""; 0]);
}

#[test]
fn a_state_that_nothing_leads_to_from_here_says_so() {
    let mut stage = Stage::new(GUARD, "guard");
    stage.step();
    assert_eq!(stage.lines(RowKind::Obstacle), ["combat: no transition leads to it from calm"]);
}

#[test]
fn a_since_before_any_change_reads_never() {
    let mut stage = Stage::new(GUARD, "guard");
    stage.set("suspicion", 90.0).step();
    assert_eq!(
        holdup(&stage, "combat -> wary"),
        "its if `since(can_see) < 5` (since(can_see) = never) is false"
    );
}

#[test]
fn one_of_from_any_that_leads_here_keeps_the_later_ones_from_being_taken() {
    let mut stage =
        machine("from_any: [{ if: x, to: b }, { if: y, to: c }], states: { a: {}, b: {}, c: {} }");
    stage.step();
    stage.set("x", true).set("y", true).step();
    assert_eq!(stage.row(RowKind::State, "b").detail, "from a, by from_any `if x`");
    assert_eq!(holdup(&stage, "b -> b"), "it holds, and keeps the machine where it is");
    assert_eq!(holdup(&stage, "b -> c"), "the earlier `if x` to b keeps the machine here");
}

#[test]
fn a_transition_that_is_due_before_the_step_is_the_one_that_the_step_takes() {
    let mut stage = machine("states: { a: { go: [{ if: x, to: b }, { if: x, to: c }] }, b: {}, c: {} }");
    stage.step();
    stage.set("x", true);
    assert_eq!(
        stage.lines(RowKind::Transition),
        [
            "> a -> b: it is due, and waits for the agent's next turn (`if x`)",
            "a -> c: it holds, but `if x` to b comes first (`if x`)"
        ]
    );
    assert_eq!(stage.step(), ["0 stop a", "0 start b"]);
}

#[test]
fn whatever_the_keys_a_step_leaves_the_state_only_if_a_row_said_that_it_would() {
    let mut stage = machine(
        "from_any: [{ if: x and y, to: c }, { if: hit and y, to: b }], states: { \
         a: { go: [{ if: x, to: b }, { if: hit, to: c }] }, \
         b: { if: not x or y, go: [{ if: not y, to: a }, { if: hit, to: b }] }, \
         c: { go: [{ if: x != y, to: a }, { if: not hit, to: b }] } }",
    );
    stage.step();
    let mut moves = 0;
    for draw in (0..400_u32).map(|tick| tick.wrapping_mul(tick + 7).wrapping_mul(0x9e37_79b9) >> 20) {
        stage.set("x", draw & 1 == 0).set("y", draw & 2 == 0);
        let rows = stage.lines(RowKind::Transition);
        // A trigger reads as true only once the step has begun.
        if draw & 12 == 0 {
            stage.set("hit", true).step();
            continue;
        }
        let has_moved = stage.step().iter().any(|command| command.contains("stop"));
        assert_eq!(rows.iter().any(|row| row.contains("it is due")), has_moved, "{rows:#?}");
        moves += u32::from(has_moved);
    }
    assert!((50..300).contains(&moves), "{moves}");
}

#[test]
fn a_closed_gate_of_the_target_gives_its_own_reason() {
    let mut stage = machine(
        "states: { a: { go: [{ if: x, to: b }, { if: x, to: c }] }, b: { if: y }, \
         c: { cooldown: 2, go: [{ on: end, to: a }] } }",
    );
    stage.set("x", true).step();
    stage.finish(Outcome::Success).step();
    assert_eq!(holdup(&stage, "a -> b"), "at b, its if `y` (y = false) is false");
    assert_eq!(holdup(&stage, "a -> c"), "at c, its cooldown has 2 s left");
}

#[test]
fn an_uninterruptible_node_is_named() {
    let mut stage = machine(
        "states: { a: { sequence: [{ do: c, uninterruptible: true }], go: [{ if: x, to: b }] }, b: {} }",
    );
    stage.step();
    stage.set("x", true).step();
    assert_eq!(holdup(&stage, "a -> b"), "it is due, but c is uninterruptible");
}

#[test]
fn a_state_that_was_visited_in_this_tick_is_waited_for() {
    let mut stage = machine("states: { a: { go: [{ if: x, to: b }] }, b: { go: [{ if: x, to: a }] } }");
    assert_eq!(stage.set("x", true).step(), ["0 start b"]);
    assert_eq!(
        holdup(&stage, "b -> a"),
        "it is due, but waits for the next tick: the machine has been in a in this one"
    );
}

#[test]
fn a_machine_that_waits_to_arrive_has_no_time_in_its_state() {
    let mut stage =
        machine("states: { a: { check: x, go: [{ on: failure, to: a }, { after: 1, to: b }] }, b: {} }");
    stage.step();
    let state = stage.row(RowKind::State, "a");
    assert_eq!((&*state.value, state.number), ("the next state", None));
    assert_eq!(holdup(&stage, "a -> b"), "its after begins when the machine arrives in a");
    assert_eq!(stage.obstacle("a"), "its check `x` (x = false) is false");
}

#[test]
fn a_firing_that_has_moved_the_machine_is_spent_and_a_new_one_is_not() {
    let mut stage =
        machine("states: { slow: { go: [{ if: hit, to: b }] }, b: { go: [{ if: hit, to: c }] }, c: {} }");
    stage.step();
    assert_eq!(stage.set("hit", true).step(), ["0 stop slow"]);
    assert_eq!(holdup(&stage, "b -> c"), "the firing that it reads has moved the machine already");

    let mut stage =
        machine("states: { a: { go: [{ if: hit, to: b }] }, b: { go: [{ if: hit, to: c }] }, c: {} }");
    stage.step();
    stage.set("hit", true).step();
    assert_eq!(holdup(&stage, "b -> c"), "its if `hit` (hit = false) is false");
    assert!(!holdup(stage.set("hit", true), "b -> c").contains("already"));
}

#[test]
fn a_missing_answer_holds_up_its_transition_and_the_later_ones() {
    let mut stage =
        machine("states: { a: { go: [{ if: x and clear, to: b }, { if: x, to: c }] }, b: {}, c: {} }");
    stage.step();
    assert_eq!(stage.set("x", true).step(), [""; 0]);
    assert_eq!(holdup(&stage, "a -> b"), "`x and clear` (x = true, clear = unset) awaits the host's answer");
    assert_eq!(holdup(&stage, "a -> c"), "it holds, but `if x and clear` to b comes first");
    let mut queries = Queries::new();
    stage.world.take_queries(&mut queries);
    queries.keys().iter().for_each(|query| _ = stage.world.answer(query.id, Value::Bool(false)).unwrap());
    assert_eq!(stage.step(), ["0 stop a", "0 start c"]);
}

#[test]
fn a_machine_that_is_not_ready_has_the_reason_that_an_entry_would_meet() {
    let reason = |fields: &str| {
        let mut stage = brain(&format!("{{ priority: [{{ name: modes, {fields} }}, {{ do: c }}] }}"));
        assert_eq!(stage.step(), ["0 start c"]);
        assert_eq!(stage.lines(RowKind::State), [""; 0]);
        stage.obstacle("modes")
    };
    assert_eq!(
        reason("states: { a: { go: [{ if: not x, to: b }] }, b: { check: y } }"),
        "at b, its check `y` (y = false) is false"
    );
    assert_eq!(
        reason("states: { a: { go: [{ if: not x, finish: failure }] } }"),
        "it would finish in failure from a, `if not x` (x = false)"
    );
    assert_eq!(
        reason("states: { a: { if: x, go: [{ on: failure, finish: failure }] } }"),
        "at a, its if `x` (x = false) is false"
    );
}

#[test]
fn nested_machines_each_have_their_rows() {
    let mut stage = machine(
        "states: { alive: { go: [{ if: x, to: c }], states: { a: { go: [{ if: y, to: b }] }, b: {} } }, c: {} }",
    );
    stage.step();
    assert_eq!(stage.lines(RowKind::State), [">   alive: the state for 0 s", ">     a: the state for 0 s"]);
    let exit = |name| stage.row(RowKind::Transition, name).node;
    assert_eq!([exit("alive -> c"), exit("a -> b")], [Some(0), Some(1)]);
}

#[test]
fn a_breakpoint_holds_the_agent_as_it_enters_a_state() {
    let mut stage = Stage::new(GUARD, "guard");
    Breakpoint::new("guard", "wary").set(&mut stage.world).unwrap();
    stage.step();
    assert_eq!(stage.set("suspicion", 30.0).step(), ["0 stop patrol"]);
    assert_eq!(stage.row(RowKind::Node, "wary").value, "held on entry");
    assert_eq!(stage.row(RowKind::State, "wary").detail, "from calm, `if suspicion > 20`");
}

#[test]
fn the_overlay_has_the_state_and_its_transitions() {
    let mut stage = Stage::new(GUARD, "guard");
    stage.step();
    let mut debugger = Debugger::default();
    (debugger.view.selected, debugger.view.style.categories) = (Some(stage.agent), DebugCategories::all());
    let screen = &debugger.draw(&stage.world).screen;
    for wanted in ["calm: the state for 0 s", "calm -> wary: its if"] {
        assert!(screen.iter().any(|line| line.text.contains(wanted)), "{screen:?}");
    }
}

#[test]
fn the_outline_has_each_transition_and_what_it_can_stop() {
    let stage = Stage::new(GUARD, "guard");
    let library = stage.world.library();
    let outline = library.outline(library.brain("guard").unwrap()).unwrap();
    let ends = outline.nodes[0].transitions.iter().map(|it| (it.from, it.to, it.finish, &*it.text));
    assert_eq!(
        Vec::from_iter(ends),
        [
            (None, Some(4), None, "if health <= 0"),
            (Some(1), Some(2), None, "if suspicion > 20"),
            (Some(2), Some(3), None, "if suspicion > 80"),
            (Some(2), Some(1), None, "if suspicion <= 20 after 2"),
            (Some(2), None, Some(false), "on failure"),
            (Some(3), Some(2), None, "if since(can_see) < 5"),
        ]
    );
    let scopes = outline.nodes.iter().flat_map(|node| &node.aborts).map(|it| (it.first, it.end));
    assert_eq!(Vec::from_iter(scopes), [(1, 5), (1, 2), (2, 3), (3, 4)]);

    let mut json = serde_json::to_value(&outline).unwrap();
    assert_eq!(serde_json::from_value::<BrainOutline>(json.clone()).unwrap(), outline);
    json["nodes"][0].as_object_mut().unwrap().remove("transitions");
    assert!(serde_json::from_value::<BrainOutline>(json).unwrap().nodes[0].transitions.is_empty());
}
