use ai_core::internal::{Event, Input, Journal};
use ai_core::{AgentId, EntityId, World};
use wily_tests::{Dice, Habits, Host, Move, for_each_seed};

use crate::played;

type Contents = (Vec<Input>, Vec<(AgentId, Event)>, Vec<Option<String>>);

/// Without the writes that changed nothing, which are filed again whenever a journal starts.
fn journal(world: &mut World) -> Contents {
    let mut journal = Journal::new();
    world.take_journal(&mut journal);
    let is_change =
        |input: &&Input| !matches!(input, Input::UnchangedForAgents { .. } | Input::UnchangedShared { .. });
    let names = journal.spawned_names().map(|name| name.map(str::to_owned)).collect();
    (journal.inputs().iter().filter(is_change).cloned().collect(), journal.events().collect(), names)
}

#[test]
fn a_save_and_restore_between_any_two_calls_changes_nothing_later() {
    for_each_seed(10, |seed| {
        let ((mut host, mut world), (mut twin, mut broken)) = (played(seed, 0), played(seed, 0));
        let (mut dice, odds) = (Dice::new(seed), [1, 10, 100][seed as usize % 3]);
        world.set_journaling(true);
        for count in 0..600 {
            if dice.one_in(odds) {
                let save = broken.save();
                if dice.one_in(2) {
                    broken.restore(&save).unwrap();
                } else {
                    (broken, _) = World::from_save(broken.library().clone(), &save).unwrap();
                }
            }
            broken.set_journaling(true);
            let made = host.play(&mut world);
            assert_eq!(made, twin.play(&mut broken), "at move {count}");
            assert_eq!(journal(&mut world), journal(&mut broken), "at move {count}");
            assert_eq!(world.state_hash(), broken.state_hash(), "at move {count}, {made:?}");
            broken.set_journaling(false);
        }
    });
}

/// The host's ledger does the checking.
#[test]
fn every_start_ends_exactly_once_through_reloads_restores_swaps_and_despawns() {
    for_each_seed(16, |seed| {
        let (mut host, mut world) = played(seed, 1000);
        world.agents().collect::<Vec<_>>().into_iter().for_each(|agent| world.despawn(agent).unwrap());
        host.take(&mut world);
    });
}

#[test]
fn remapping_reaches_every_entity_id() {
    for_each_seed(10, |seed| {
        // Each id is given a byte pattern that nothing else has, then another, and none of the first may remain.
        let [first, second] = [0xA1A2_A3A4_A5A6_A700_u64, 0xB1B2_B3B4_B5B6_B700];
        let (mut host, mut world) = Host::new(seed, Habits::default());
        (0..400).for_each(|_| drop(host.play(&mut world)));
        let hash = world.state_hash();
        world.restore_remapped(&world.save(), |id| EntityId(id.0 ^ first)).unwrap();
        assert!(world.agents().all(|agent| world.entity(agent).unwrap().0 >= first));
        world.restore_remapped(&world.save(), |id| EntityId(id.0 ^ first ^ second)).unwrap();
        assert!(!world.save().windows(7).any(|bytes| bytes == &first.to_le_bytes()[1..]));
        world.step(0.0).unwrap();
        let mut commands = ai_core::Commands::new();
        world.take_commands(&mut commands);
        let entities =
            commands.iter().flat_map(|command| command.arguments()).filter_map(|value| value.as_entity());
        assert!(entities.into_iter().all(|entity| entity.0 >= second));
        assert_ne!(world.state_hash(), hash);
    });
}

#[test]
fn a_call_that_is_refused_leaves_the_hash_as_it_was() {
    for_each_seed(6, |seed| {
        let (mut host, mut world) = played(seed, 0);
        for _ in 0..400 {
            let before = world.state_hash();
            match host.play(&mut world) {
                // A report on a slow stop acknowledges it.
                Move::Gave(Input::Finish { .. }, _) | Move::Gave(_, true) => {}
                made => assert_eq!(world.state_hash(), before, "{made:?}"),
            }
        }
    });
}
