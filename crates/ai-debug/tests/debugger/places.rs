//! Generated points and questions, in snapshots and the overlay.

use ai_core::{Queries, Value, Vec3};
use ai_debug::{AgentStatus, Color, LineKind, RowKind};

use crate::support::Stage;

const ASSET: &str = "
wily: 1
keys:
  enemy_at: vec3
  is_safe: bool
  hidden: { type: bool, ask: { params: { at: vec3 }, max_age: 1 } }
  quality: { type: float, ask: { params: { at: vec3 }, max_age: 1 } }
actions: { hide: { to: vec3 }, stand: {} }
trees:
  lookout: { priority: [{ if: hidden(enemy_at), do: stand }, { wait: 100 }, { name: last, if: hidden(self), do: stand }] }
utility:
  hider:
    options:
      hide:
        for_each: spot in ring(enemy_at, 10, 8)
        if: hidden(spot.position)
        consider:
          near: { input: 'distance(self, spot.position)', range: [40, 0] }
          good: { input: quality(spot.position) }
        with: { to: spot.position }
  holder:
    options:
      hide: { for_each: 'spot in ring(enemy_at, 10, 4)', hold: true, consider: { good: { input: quality(spot.position) } }, with: { to: spot.position } }
goap:
  planner:
    goals: { safe: { want: [is_safe] } }
    actions:
      hide: { for_each: 'spot in ring(enemy_at, 10, 4)', cost: quality(spot.position), gives: [is_safe], with: { to: spot.position } }
";

/// The agent stands on the first point of the ring.
fn stage(brain: &str) -> Stage {
    let mut stage = Stage::new(ASSET, brain);
    stage.world.set_pose(1, [10.0, 0.0, 0.0], Vec3::X).unwrap();
    stage.set("enemy_at", Vec3::ZERO);
    stage
}

/// Every place has a quality of 1, and all but the agent's own are hidden.
fn answer_and_step(stage: &mut Stage) -> Vec<String> {
    let mut queries = Queries::new();
    stage.world.take_queries(&mut queries);
    for question in queries.questions() {
        let answer = match stage.world.library().key_name(question.key) {
            "hidden" => Value::Bool(question.arguments() != [Value::Vec3(Vec3::X * 10.0)]),
            _ => Value::Float(1.0),
        };
        stage.world.answer(question.id, answer).unwrap();
    }
    stage.step()
}

fn decided(brain: &str) -> Stage {
    let mut stage = stage(brain);
    assert!((0..8).any(|_| answer_and_step(&mut stage) == ["0 start hide"]));
    stage
}

#[test]
fn a_decision_that_waits_shows_what_it_awaits_and_what_it_has_not_asked() {
    let mut stage = stage("hider");
    stage.step();
    assert_eq!(stage.snapshot().agent.status, AgentStatus::Excused);
    assert_eq!(stage.obstacle("hide [point 0]"), "it awaits the host's answer to `hidden([10, 0, 0])`");
    assert_eq!(
        stage.obstacle("hide [point 4]"),
        "not asked: it could score at most 0.707; it has no fresh answer to `hidden([-10, 0, 0])`"
    );
    let questions = stage.lines(RowKind::Question);
    assert_eq!((questions.len(), &*questions[4]), (5, "quality: not asked"));
    assert_eq!(questions[0], "> hidden([10, 0, 0]): awaited (expires in 2 s)");
    assert_eq!(stage.labels()[0], "hide [point 0]: awaited, at most 1");
}

#[test]
fn a_point_has_an_index_and_a_position_and_is_no_entity() {
    let stage = decided("hider");
    let running = stage.row(RowKind::Option, "hide [point 1]");
    assert_eq!(
        running.to_string(),
        ">   hide [point 1]: 0.899 (at [7.071, 0, 7.071], 1.034 with commitment)"
    );
    assert_eq!((running.point, running.position), (Some(1), Some([7.071068, 0.0, 7.071068])));
    assert!(stage.snapshot().rows.iter().all(|row| row.entity.is_none()));
    let refused = stage.row(RowKind::Obstacle, "hide [point 0]");
    assert_eq!(
        (&*refused.value, &*refused.detail),
        (
            "its if `hidden(spot.position)` (hidden(spot.position) = false, spot.position = [10, 0, 0]) is false",
            "its point is at [10, 0, 0]"
        )
    );
    assert!(stage.lines(RowKind::Question).contains(&"hidden([10, 0, 0]): false (0.5 s ago)".to_owned()));
}

#[test]
fn a_candidate_that_was_not_asked_about_has_a_bound_and_no_score() {
    let stage = decided("hider");
    let option = stage.row(RowKind::Option, "hide [point 4]");
    assert_eq!(
        (&*option.value, &*option.detail, option.number),
        ("at most 0.707", "at [-10, 0, 0], not asked", None)
    );
    assert_eq!(
        stage.obstacle("hide [point 4]"),
        "not asked: it could score at most 0.707 against 1.034 for hide; it has no fresh answer to `hidden([-10, 0, 0])`"
    );
    let factor = stage.row(RowKind::Consideration, "hide [point 4].good");
    assert_eq!((&*factor.value, factor.number, factor.input), ("not asked", None, None));
}

#[test]
fn a_known_factor_of_zero_is_a_veto_whatever_the_answers_would_be() {
    let mut stage = stage("hider");
    stage.world.set_pose(1, [30.0, 0.0, 0.0], Vec3::X).unwrap();
    stage.step();
    assert_eq!(stage.row(RowKind::Option, "hide [point 4]").value, "vetoed");
    assert!(stage.obstacle("hide [point 4]").starts_with("vetoed by near, where"));
}

#[test]
fn once_answers_have_aged_out_only_the_running_candidate_has_a_score() {
    let mut stage = decided("holder");
    assert_eq!(stage.row(RowKind::Option, "hide [point 2]").value, "1");
    (0..8).for_each(|_| assert!(answer_and_step(&mut stage).is_empty()));
    assert_eq!(stage.row(RowKind::Option, "hide [point 0]").value, "1");
    assert_eq!(stage.row(RowKind::Option, "hide [point 2]").value, "at most 1");
    assert_eq!(stage.obstacle("hide [point 2]"), "hide is running, with `hold`");
    assert_eq!(stage.labels()[2], "hide [point 2]: not asked, at most 1");
}

#[test]
fn the_overlay_draws_each_candidate_of_the_selected_agent_where_it_is() {
    let stage = decided("hider");
    let (hash, draw) = (stage.world.state_hash(), stage.shapes());
    let label = |index| {
        let label =
            draw.labels.iter().find(|it| it.text.starts_with(&format!("hide [point {index}]"))).unwrap();
        (label.text.split_once(": ").unwrap().1, label.color, label.position.map(f32::round), label.row)
    };
    assert_eq!(label(1), ("0.899", Color::LIVE, [7.0, 0.0, 7.0], 0));
    assert_eq!(label(7), ("0.899", Color::PLAIN, [7.0, 0.0, -7.0], 0));
    assert_eq!(label(0), ("its if is false", Color::ALERT, [10.0, 0.0, 0.0], 0));
    assert_eq!(label(4), ("not asked, at most 0.707", Color::MUTED, [-10.0, 0.0, 0.0], 0));
    assert_eq!(draw.lines.iter().filter(|line| line.kind == LineKind::Candidate).count(), 16);
    assert_eq!(stage.world.state_hash(), hash);

    let mut debugger = ai_debug::Debugger::default();
    assert!(debugger.draw(&stage.world).lines.iter().all(|line| line.kind != LineKind::Candidate));
}

#[test]
fn a_ring_with_no_centre_says_so_under_either_planner() {
    let reason = |count| {
        format!("`ring(enemy_at, 10, {count})` (enemy_at = unset) has no points, since its centre is unset")
    };
    let mut set = stage("hider");
    set.set("enemy_at", Value::Unset).step();
    assert_eq!(set.obstacle("hide"), reason(8));
    assert_eq!((set.lines(RowKind::Option), set.labels()), (vec![], vec![]));
    let mut domain = stage("planner");
    domain.set("enemy_at", Value::Unset).step();
    assert_eq!(domain.obstacle("hide"), reason(4));
}

#[test]
fn the_running_point_stays_where_it_was_when_its_centre_goes() {
    let mut stage = decided("holder");
    stage.set("enemy_at", Value::Unset).step();
    assert_eq!(stage.lines(RowKind::Option), [">   hide [point 0]: 1 (at [10, 0, 0], holds)"]);
    assert!(stage.obstacle("hide").ends_with("its centre is unset"));
}

#[test]
fn a_cost_that_awaits_an_answer_is_not_called_unset() {
    let mut stage = stage("planner");
    stage.step();
    assert!(
        stage
            .obstacle("hide")
            .starts_with("it awaits the host's answer to `quality([10, 0, 0])`, `quality([0, 0, 10])`")
    );
    assert_eq!(stage.labels()[0], "hide [point 0]: awaited");
}

#[test]
fn a_branch_that_nobody_asked_about_is_behind_the_running_one_and_its_condition_is_unknown() {
    let mut stage = stage("lookout");
    stage.set("enemy_at", Vec3::X * 10.0).step();
    answer_and_step(&mut stage);
    assert_eq!(stage.obstacle("last"), "wait 100 comes first");
    let condition = stage.row(RowKind::Condition, "hidden(self)");
    assert_eq!(condition.detail, "`if` of last, now unknown; hidden(self) = not asked, self = [10, 0, 0]");
}
