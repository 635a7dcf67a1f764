use ai_core::{BrainId, Library};
use ai_debug::{BrainOutline, NodeKind, NodeOutline, Property};

use crate::support::{Stage, VILLAGE};

fn guard() -> BrainOutline {
    let library = Library::from_yaml(VILLAGE).unwrap();
    library.outline(library.brain("guard").unwrap()).unwrap()
}

fn node<'a>(outline: &'a BrainOutline, label: &str) -> &'a NodeOutline {
    outline.nodes.iter().find(|node| node.label == label).unwrap()
}

fn texts(properties: &[Property]) -> Vec<String> {
    properties.iter().map(|property| format!("{}: {}", property.name, property.text)).collect()
}

#[test]
fn nested_brains_are_inlined_in_pre_order() {
    let outline = guard();
    let nodes: Vec<_> =
        outline.nodes.iter().map(|node| (&*node.label, node.kind, node.parent, node.end)).collect();
    assert_eq!(
        nodes,
        [
            ("guard", NodeKind::Priority, None, 15),
            ("flee", NodeKind::Do, Some(0), 2),
            ("hunt", NodeKind::Sequence, Some(0), 6),
            ("move_to", NodeKind::Do, Some(2), 4),
            ("attack", NodeKind::Do, Some(2), 5),
            ("wait 1.5", NodeKind::Wait, Some(2), 6),
            ("leisure", NodeKind::Run, Some(0), 15),
            ("leisure", NodeKind::Utility, Some(6), 15),
            ("dine", NodeKind::Run, Some(7), 14),
            ("get_fed", NodeKind::Goap, Some(8), 14),
            ("fed", NodeKind::Goal, Some(9), 11),
            ("eat", NodeKind::Do, Some(9), 12),
            ("buy_food", NodeKind::Do, Some(9), 13),
            ("work", NodeKind::Do, Some(9), 14),
            ("rest", NodeKind::Do, Some(7), 15),
        ]
    );
    assert_eq!(node(&outline, "move_to").path, "hunt/do:move_to");
}

#[test]
fn a_node_has_its_texts_and_what_it_can_abort() {
    let outline = guard();
    let hunt = node(&outline, "hunt");
    assert_eq!(texts(&hunt.decorators), ["while: target is set", "timeout: 30"]);
    let scopes: Vec<_> = hunt.aborts.iter().map(|scope| (&*scope.cause, scope.first..scope.end)).collect();
    assert_eq!(scopes, [("while", 2..6), ("timeout", 2..6), ("takeover", 6..15)]);
    assert_eq!(texts(&node(&outline, "move_to").properties), ["do: move_to", "with: to: last_seen"]);
    assert_eq!(
        texts(&node(&outline, "eat").properties),
        ["needs: has_food", "gives: hunger = 0, not has_food", "cost: 1", "apply: true", "do: eat"]
    );
}

#[test]
fn a_cooldown_has_its_moment_and_its_scope_and_a_run_its_arguments() {
    let asset = "
wily: 1
cooldowns: { shout: { seconds: 9, from: start, scope: group } }
trees:
  pause: { params: { time: float, twice: { type: bool, default: false } }, wait: time }
  main:
    selector:
      - { name: plain, cooldown: 1, wait: 1 }
      - { name: own, cooldown: { seconds: 2, from: success }, wait: 1 }
      - { name: shared, cooldown: { shared: shout }, run: pause, with: { time: 1 + 2 } }";
    let library = Library::from_yaml(asset).unwrap();
    let outline = library.outline(library.brain("main").unwrap()).unwrap();
    assert_eq!(
        ["plain", "own", "shared"].map(|name| texts(&node(&outline, name).decorators).concat()),
        ["cooldown: 1", "cooldown: 2, from success", "cooldown: 9, from start, shared as shout by the group"]
    );
    assert_eq!(
        texts(&node(&outline, "shared").properties),
        ["run: pause", "with: time: 1 + 2, twice: false"]
    );
}

#[test]
fn a_curve_is_sampled_from_zero_to_one() {
    let outline = guard();
    let curve = &node(&outline, "dine").curves[0];
    assert_eq!((&*curve.name, &*curve.input, curve.range), ("hungry", "hunger", [0.0, 100.0]));
    assert_eq!(
        (curve.samples.len(), curve.samples[0], curve.samples[16], curve.samples[32]),
        (33, 0.0, 0.25, 1.0)
    );
}

#[test]
fn rows_point_at_the_outlines_nodes() {
    let (outline, mut stage) = (guard(), Stage::new(VILLAGE, "guard"));
    stage.set("hunger", 80.0).step();
    let rows = stage.snapshot().rows;
    for row in rows.iter().filter(|row| row.section == ai_debug::DebugSection::Doing) {
        let node = &outline.nodes[row.node.unwrap() as usize];
        assert_eq!((&row.name, row.parent), (&node.label, node.parent));
    }
}

#[test]
fn a_brain_that_is_not_there_has_no_outline() {
    assert_eq!(Library::from_yaml(VILLAGE).unwrap().outline(BrainId::from_index(99)), None);
}
