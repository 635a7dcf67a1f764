use ai_core::World;
use ai_debug::{AgentSnapshot, Debugger, RowKind, capture};
use wily_tests::{Habits, Host, for_each_seed};

/// The rows of the active path form a tree within the brain's outline, and hold every running action.
fn check_against_outline(world: &World, snapshot: &AgentSnapshot) {
    let outline = world.library().outline(world.brain(snapshot.agent.id).unwrap()).unwrap();
    let path = snapshot.rows.iter().filter(|row| row.kind == RowKind::Node);
    let path: Vec<u32> = path.map(|row| row.node.unwrap()).collect();
    for row in snapshot.rows.iter().filter(|row| row.node.is_some()) {
        assert_eq!(row.parent, outline.nodes[row.node.unwrap() as usize].parent, "{row:?}");
        assert!(
            row.kind != RowKind::Node || row.parent.is_none_or(|parent| path.contains(&parent)),
            "{row:?}"
        );
    }
    for running in world.running_actions(snapshot.agent.id).unwrap() {
        assert!(path.contains(&(running.node.index() as u32)));
    }
}

#[test]
fn any_agent_can_be_captured_at_any_moment_and_that_changes_nothing() {
    for_each_seed(4, |seed| {
        let (mut host, mut world) = Host::new(seed, Habits::ALL);
        let mut debugger = Debugger::default();
        for count in 0..60 {
            (0..7).for_each(|_| drop(host.play(&mut world)));
            let before = world.state_hash();
            for agent in world.agents() {
                check_against_outline(&world, &capture(&world, agent).unwrap());
                debugger.view.selected = Some(agent);
                assert!(debugger.draw(&world).labels.iter().all(|label| !label.text.ends_with(": unknown")));
            }
            assert_eq!(world.state_hash(), before, "after {count} looks");
        }
    });
}
