//! A trace tells of every node that is entered and left, and taking one changes nothing.

use std::collections::BTreeSet;

use ai_core::internal::{Input, Passage, Way};
use ai_core::{AgentId, NodeId, World};
use wily_tests::{Habits, Host, Move, for_each_seed};

fn entered(world: &World) -> BTreeSet<(AgentId, NodeId)> {
    let nodes = |agent| Vec::from_iter(world.inspect(agent).unwrap().entered_nodes());
    world.agents().flat_map(|agent| nodes(agent).into_iter().map(move |node| (agent, node))).collect()
}

#[test]
fn passages_lead_to_the_nodes_that_agents_are_in_and_change_nothing() {
    for_each_seed(20, |seed| {
        let (mut host, mut world) = Host::new(seed, Habits::ALL);
        let (mut twin_host, mut twin) = Host::new(seed, Habits::ALL);
        world.set_tracing(true);
        let (mut open, mut passages) = (entered(&world), Vec::new());
        for count in 0..500 {
            let overridden: Vec<_> = world.agents().filter(|it| world.is_overridden(*it).unwrap()).collect();
            let made = host.play(&mut world);
            twin_host.play(&mut twin);
            world.take_passages(&mut passages);
            let moves_untraced = match made {
                Move::Gave(Input::Restore { .. } | Input::Reload { .. }, _) => true,
                Move::Gave(Input::OverrideBrain { .. } | Input::EndOverride { .. }, _) => true,
                Move::Gave(Input::SetBrain { agent, .. } | Input::Despawn { agent }, _) => {
                    overridden.contains(&agent)
                }
                _ => false,
            };
            if moves_untraced {
                open = entered(&world);
                continue;
            }
            for &Passage { agent, node, way, .. } in &passages {
                let fits = match way {
                    Way::Entered => open.insert((agent, node)),
                    Way::Planned | Way::Undelivered => true,
                    Way::Ended(_) | Way::Stopped(_) => open.remove(&(agent, node)),
                };
                assert!(fits, "move {count}, {made:?}: {agent} at {node:?}, {way:?}");
            }
            assert_eq!(open, entered(&world), "move {count}, {made:?}");
        }
        assert_eq!(world.state_hash(), twin.state_hash());
    });
}
