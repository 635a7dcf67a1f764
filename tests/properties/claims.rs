//! What holds of claims, through aborts, slow stops, overrides, regrouping, despawns, reloads and restores.

use std::collections::{BTreeMap, BTreeSet};

use ai_core::internal::Input;
use ai_core::{
    AgentId, Budget, Claim, CommandKind, Commands, EntityId, Holding, HoldingState, Outcome, Value, World,
};
use wily_tests::{Dice, Habits, Host, Move, for_each_seed};

const RIVALS: [&str; 4] = ["rival_loop", "rival_tree", "rival_set", "rival_plan"];

/// A world whose brains claim things, under a host that sets no trap.
fn sharing_world(seed: u64) -> (Host, World) {
    let habits = Habits { traps: false, ..Habits::ALL };
    let mut worlds = (0..).map(|attempt| Host::new(seed + (attempt << 32), habits));
    worlds.find(|(host, _)| host.asset().has_claims()).unwrap()
}

fn is_live(held: &Holding<'_>) -> bool {
    !matches!(held.state, HoldingState::Resting(_))
}

fn check_capacities(world: &World) {
    let live: Vec<_> = world.holdings().into_iter().filter(is_live).collect();
    for held in &live {
        let rivals = live.iter().filter(|other| match held.claim.at.zip(other.claim.at) {
            // A shift of the origin rounds them.
            Some((own, other)) => own.distance(other) < 2.999,
            None => other.claim == held.claim,
        });
        let capacity = match held.claim.slot {
            // An agent in no group has places of its own, and a berth's capacity comes and goes.
            Some("token") if held.claim.group.is_none() && is_by_group(world) => continue,
            Some("berth") => 3,
            Some("token") => 2,
            _ => 1,
        };
        let holders: BTreeSet<EntityId> = rivals.map(|other| other.holder).collect();
        assert!(holders.len() <= capacity, "{holders:?} hold {:?}", held.claim);
    }
}

fn is_by_group(world: &World) -> bool {
    world.holders(Claim::slot("token")).is_err()
}

/// Returns how many of the Starts needed a claim.
fn check_starts(world: &World, commands: &Commands) -> usize {
    let starts = commands.iter().filter(|command| command.kind() == CommandKind::Start);
    let checked = starts.filter(|start| {
        let argument = start.arguments().first().copied().unwrap_or(Value::Unset);
        let (slot, on, at) = match world.library().action_name(start.action()) {
            "sit" => (None, argument.as_entity(), None),
            "hide" => (Some("cover"), None, argument.as_vec3()),
            "lunge" => (Some("token"), None, None),
            "perch" => (Some("stool"), None, None),
            _ => return false,
        };
        let running = world.running_actions(start.agent()).unwrap_or_default();
        if running.iter().all(|action| action.ticket != start.ticket()) {
            return false;
        }
        let held = world.claims_of(world.entity(start.agent()).unwrap());
        let is_it = |held: &Holding<'_>| {
            (held.claim.slot, held.claim.on, held.claim.at, held.state) == (slot, on, at, HoldingState::Held)
        };
        assert!(held.iter().any(|held| is_it(held) && !held.is_hosts), "{start:?} has only {held:?}");
        true
    });
    checked.count()
}

fn check_holders(world: &World) {
    let holdings = world.holdings();
    for held in holdings.iter().filter(|held| is_live(held) && !held.is_hosts) {
        assert!(world.claims_of(held.holder).contains(held), "no agent accounts for {held:?}");
    }
}

#[test]
fn no_slot_is_over_its_capacity_no_start_lacks_its_claim_and_no_claim_outlives_its_holder() {
    let mut starts = 0;
    for_each_seed(60, |seed| {
        let (mut host, mut world) = sharing_world(seed);
        for _ in 0..900 {
            if let Move::Gave(Input::Step { .. } | Input::Settle, _) = host.play(&mut world)
                && let Move::Took(commands, _) = host.take(&mut world)
            {
                starts += check_starts(&world, &commands);
            }
            check_capacities(&world);
            check_holders(&world);
        }
        let (mut dice, plain) = (Dice::new(seed), world.library().brain("drill").unwrap());
        for agent in world.agents().collect::<Vec<_>>() {
            if dice.one_in(2) {
                world.despawn(agent).unwrap();
            } else {
                calm(&mut world, agent);
                world.set_brain(agent, plain).unwrap();
            }
        }
        world.set_budget(Budget::default()).unwrap();
        (0..8).for_each(|_| world.step(0.5).unwrap());
        assert!(world.holdings().iter().all(|held| held.is_hosts), "{:?}", world.holdings());
    });
    assert!(starts > 1000, "only {starts} Starts were under a claim");
}

/// Takes the host's hand off the agent.
fn calm(world: &mut World, agent: AgentId) {
    if world.is_overridden(agent).unwrap() {
        world.end_override(agent).unwrap();
    }
    world.set_paused(agent, false).unwrap();
    world.set_think_interval(agent, 0.0).unwrap();
    world.set_action_enabled(agent, world.library().action("perch").unwrap(), true).unwrap();
}

/// The rivals keep the state that the turmoil has left them in. Then each perch lasts a random while.
#[test]
fn rivals_for_one_slot_all_get_turns() {
    for_each_seed(30, |seed| {
        let ((mut host, mut world), mut dice) = (sharing_world(seed), Dice::new(seed));
        (0..500).for_each(|_| drop(host.play(&mut world)));
        host.take(&mut world);
        world.set_budget(Budget::default()).unwrap();
        let library = world.library().clone();
        let held = world.holdings().into_iter().filter(|held| held.is_hosts).map(|held| held.holder);
        for holder in held.collect::<Vec<_>>() {
            world.release(holder, Claim::slot("stool")).unwrap();
        }
        (0..3).for_each(|entity| _ = world.spawn(library.brain("main").unwrap(), 100 + entity).unwrap());
        let mut turns: BTreeMap<AgentId, u32> = world.agents().map(|agent| (agent, 0)).collect();
        for &agent in turns.keys() {
            calm(&mut world, agent);
            if !RIVALS.contains(&library.brain_name(world.brain(agent).unwrap())) {
                world.set_brain(agent, library.brain(dice.pick(&RIVALS)).unwrap()).unwrap();
            }
        }
        let (perch, mut commands) = (library.action("perch").unwrap(), Commands::new());
        // A rival that failed in the turmoil may be left out for eight seconds more.
        for tick in 0..80 + turns.len() * 60 {
            world.step(0.1).unwrap();
            for (&agent, count) in &mut turns {
                for running in world.running_actions(agent).unwrap() {
                    if running.action == perch && dice.one_in(3) {
                        *count += u32::from(world.finish(running.ticket, Outcome::Success) && tick >= 80);
                    }
                }
            }
            if dice.one_in(2) {
                world.settle();
            }
            world.take_commands(&mut commands);
        }
        let counts = || turns.values().copied();
        assert!(
            counts().min() >= Some(3) && counts().max() <= counts().min().map(|least| least + 2),
            "{turns:?}"
        );
    });
}
