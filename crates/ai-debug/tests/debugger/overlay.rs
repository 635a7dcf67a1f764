use ai_core::{Axis, Vec3, WorldSettings};
use ai_debug::{Color, DebugCategories, DebugCategory, DebugDraw, Debugger, LineKind, WorldLine};

use crate::support::{FICKLE, Stage, VILLAGE, flap};

/// A hungry guard at the origin, with an intruder 8 m ahead.
fn watchful() -> Stage {
    let mut stage = Stage::new(VILLAGE, "guard");
    stage.watch_intruder([8.0, 0.0, 0.0]);
    stage.set("hunger", 80.0).step();
    stage
}

fn alone(stage: &Stage, digit: u32) -> DebugDraw {
    let mut debugger = Debugger::default();
    (debugger.view.style.categories, debugger.view.style.label_rows) = (DebugCategories::empty(), 2);
    assert!(debugger.view.toggle(digit));
    let draw = debugger.draw(&stage.world).clone();
    assert!(draw.labels.iter().all(|label| label.category.digit() == digit));
    draw
}

fn labels(draw: &DebugDraw) -> Vec<&str> {
    draw.labels.iter().map(|label| label.text.trim()).collect()
}

fn lines(draw: &DebugDraw, kind: LineKind) -> Vec<WorldLine> {
    draw.lines.iter().copied().filter(|line| line.kind == kind).collect()
}

fn are_at(lines: &[WorldLine], radius: f32) -> bool {
    let mut ends = lines.iter().flat_map(|line| [line.from, line.to]);
    !lines.is_empty() && ends.all(|end| (Vec3::from(end).length() / radius - 1.0).abs() < 1e-5)
}

#[test]
fn the_default_is_agent_and_shapes_for_sixteen_agents_within_forty_metres() {
    let mut debugger = Debugger::default();
    let style = debugger.view.style;
    assert_eq!(
        (style.categories, style.range, style.max_agents),
        (DebugCategories::AGENT | DebugCategories::SHAPES, 40.0, 16)
    );
    assert_eq!(
        debugger.draw(&watchful().world).screen[0].text,
        "[1 Agent]  2 Doing  3 Why  4 Data  5 Senses  [6 Shapes]  7 Findings | tick 0, 1 of 1 agents"
    );
    assert!(!debugger.view.toggle(0) && !debugger.view.toggle(10));
    assert!(debugger.view.toggle(1) && debugger.view.toggle(6));
    assert_eq!(debugger.draw(&watchful().world), &DebugDraw::default());
}

#[test]
fn agent_alone_is_a_marker_and_one_label() {
    let draw = alone(&watchful(), 1);
    assert_eq!(labels(&draw), ["first (guard): work"]);
    assert_eq!((draw.lines.len(), lines(&draw, LineKind::Marker).len()), (4, 4));
    assert_eq!((draw.lines[0].from, draw.labels[0].position), ([0.5, 0.0, 0.0], [0.0; 3]));
}

#[test]
fn doing_why_and_data_alone_are_stacked_labels_with_the_live_rows_kept() {
    let stage = watchful();
    let [doing, why, data] = [2, 3, 4].map(|digit| alone(&stage, digit));
    assert_eq!(
        labels(&doing),
        [">             work: under way", ">           work: running work", "and 11 more"]
    );
    assert_eq!(labels(&why)[0], "> hunger < 20: unmet (wanted by fed; hunger = 80)");
    assert_eq!(labels(&data), ["health: 100", "hunger: 80", "and 6 more"]);
    assert_eq!(data.labels.iter().map(|label| label.row).collect::<Vec<_>>(), [0, 1, 2]);
    assert!([doing, why, data].iter().all(|draw| draw.lines.is_empty()));
}

#[test]
fn senses_alone_is_a_line_to_each_thing_sensed() {
    let draw = alone(&watchful(), 5);
    let drawn: Vec<_> = draw.lines.iter().map(|line| (line.kind, line.from, line.to)).collect();
    assert_eq!(drawn, [(LineKind::Sensed, [0.0; 3], [8.0, 0.0, 0.0])]);
    assert_eq!(labels(&draw), ["> entity 900: sight, now (at [8, 0, 0])"]);
}

#[test]
fn shapes_alone_is_the_cone_with_both_radii_and_spheres_coloured_by_what_they_hold() {
    let draw = alone(&watchful(), 6);
    assert!(draw.labels.is_empty());
    assert!(are_at(&lines(&draw, LineKind::SightRadius), 15.0));
    assert!(are_at(&lines(&draw, LineKind::SightLoseRadius), 18.0));
    let edges = lines(&draw, LineKind::SightEdge);
    let angles: Vec<f32> =
        edges.iter().map(|edge| edge.to[2].atan2(edge.to[0]).to_degrees().round()).collect();
    assert_eq!(angles, [60.0, -60.0]);
    let (holding, empty): (Vec<_>, Vec<_>) =
        lines(&draw, LineKind::Sphere).iter().partition(|line| line.color == Color::ALERT);
    assert!(are_at(&holding, 10.0) && are_at(&empty, 3.0));
}

#[test]
fn findings_alone_names_the_agent_that_flaps() {
    let (mut stage, mut debugger) = (Stage::new(FICKLE, "fickle"), Debugger::default());
    stage.world.set_pose(1, Vec3::ZERO, Vec3::X).unwrap();
    stage.spawn(2, [1.0, 0.0, 0.0]);
    debugger.view.style.categories = DebugCategories::FINDINGS;
    flap(&mut stage, &mut debugger);
    let draw = debugger.draw(&stage.world);
    assert_eq!(
        (labels(draw), draw.labels[0].agent),
        (vec!["flapping: 10 returns to right, left in 2.2 s"], stage.agent)
    );
    debugger.view.toggle(7);
    debugger.update(&mut stage.world).unwrap();
    assert!(!stage.world.is_journaling());
}

#[test]
fn the_game_adds_categories_eight_and_nine() {
    let (stage, mut debugger) = (watchful(), Debugger::default());
    assert!(!debugger.overlay.set_game_category(7, "Mine", |_, _, _| {}));
    assert!(debugger.overlay.set_game_category(9, "Paths", |_, agent, pen| {
        pen.line([0.0; 3], [1.0; 3], Color::LIVE);
        pen.text(format!("path of {agent}"), Color::PLAIN);
    }));
    assert!(lines(debugger.draw(&stage.world), LineKind::Game).is_empty());
    debugger.view.style.categories = DebugCategory::Game9.into();
    let draw = debugger.draw(&stage.world);
    assert_eq!((labels(draw), lines(draw, LineKind::Game).len()), (vec!["path of 0v1"], 1));
    assert!(draw.screen[0].text.contains("7 Findings  [9 Paths]"));
}

#[test]
fn geometry_is_in_the_hosts_units_and_up_axis() {
    let mut settings = WorldSettings::default();
    (settings.up_axis, settings.units_per_metre) = (Axis::Z, 100.0);
    let mut stage = Stage::with_settings(VILLAGE, "guard", settings);
    stage.watch_intruder([800.0, 0.0, 0.0]);
    let near = stage.spawn(2, [3999.0, 0.0, 0.0]);
    stage.spawn(3, [4001.0, 0.0, 0.0]);
    let draw = alone(&stage, 6);
    let arc = lines(&draw, LineKind::SightLoseRadius);
    assert!(are_at(&arc, 1800.0) && arc.iter().all(|line| line.to[2] == 0.0));
    assert_eq!(draw.agents, [stage.agent, near]);
}

#[test]
fn an_agent_that_looks_straight_up_still_has_a_cone() {
    let mut stage = watchful();
    stage.world.set_pose(1, Vec3::ZERO, Vec3::Y).unwrap();
    assert!(are_at(&lines(&alone(&stage, 6), LineKind::SightRadius), 15.0));
}

#[test]
fn the_range_and_the_cap_keep_the_nearest_and_the_selected_agent_is_always_shown() {
    let (mut stage, mut debugger) = (Stage::new(VILLAGE, "guard"), Debugger::default());
    let line: Vec<_> = (0..100_u8)
        .map(|metres| stage.spawn(10 + u64::from(metres), [f32::from(metres), 0.0, 0.0]))
        .collect();
    assert_eq!(debugger.draw(&stage.world).agents, line[..16]);
    debugger.view.style.max_agents = 1000;
    assert_eq!(debugger.draw(&stage.world).agents, line[..41]);
    (debugger.view.viewpoint, debugger.view.style.max_agents) = ([99.0, 0.0, 0.0], 3);
    debugger.view.selected = Some(line[0]);
    let draw = debugger.draw(&stage.world);
    assert_eq!((&draw.agents[..], draw.labels.len()), (&[line[0], line[99], line[98]][..], 3));

    // The first agent has no pose at all.
    (debugger.view.selected, debugger.view.style.max_agents) = (Some(stage.agent), 0);
    debugger.view.toggle(4);
    let screen: Vec<_> =
        debugger.draw(&stage.world).screen[1..4].iter().map(|line| line.text.clone()).collect();
    assert_eq!(screen, ["first (guard): waiting", "Data", "  health: 100"]);
}

#[test]
fn a_world_of_a_hundred_thousand_has_no_more_agents_looked_into_than_one_of_a_hundred() {
    let looked_into = |count: u32| {
        let (mut stage, mut debugger) = (Stage::new(FICKLE, "fickle"), Debugger::default());
        (0..count).for_each(|place| _ = stage.spawn(10 + u64::from(place), [place as f32 / 1e4, 0.0, 0.0]));
        debugger.view.style.categories = DebugCategories::all();
        let draw = debugger.draw(&stage.world);
        (draw.agents.len(), draw.labels.len())
    };
    assert_eq!(looked_into(100).0, 16);
    assert_eq!(looked_into(100_000), looked_into(100));
}

#[test]
fn the_lists_are_reused_from_frame_to_frame() {
    let (stage, mut debugger) = (watchful(), Debugger::default());
    let mut place = || debugger.draw(&stage.world).lines.as_ptr_range();
    assert_eq!(place(), place());
}
