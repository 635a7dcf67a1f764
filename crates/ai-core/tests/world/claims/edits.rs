//! Claims through saves and reloads.

use ai_core::World;

use super::*;
use crate::game::library;

fn asset(slots: &str, sit: &str) -> String {
    let keys = "keys: { bed: { type: entity, default: 50 }, pot: { type: entity, default: 60 } }";
    format!(
        "{keys}\nslots: {{ {slots} }}\ntrees: {{ main: {{ selector: [{{ name: it, {sit} }}, {{ do: stand }}] }} }}"
    )
}

fn after_reload(before: (&str, &str), after: (&str, &str)) -> (String, usize) {
    let mut game = Game::new(ACTIONS, &asset(before.0, before.1));
    game.spawn("main");
    game.step();
    game.world.reload(&library(ACTIONS, &asset(after.0, after.1))).unwrap();
    (game.steps(2), game.world.holdings().len())
}

#[test]
fn a_reload_keeps_takes_or_releases_the_claim_of_a_running_node() {
    let (bench, sit) = ("bench: { capacity: 2 }", "claim: { slot: bench }, do: sit");
    for (before, after, commands, held) in [
        ((bench, sit), ("able: {}, bench: { capacity: 1 }", sit), "", 2),
        ((bench, sit), ("", "do: sit"), "", 0),
        ((bench, sit), ("", "do: chat"), "stop sit, stop sit 1, start chat, start chat 1", 0),
        (("", "do: sit"), (bench, sit), "", 2),
        (("", "do: sit"), ("", "claim: bed, do: sit"), "stop sit 1, start stand 1", 1),
        (("", "claim: bed, do: sit"), ("", "claim: [pot, bed], do: sit"), "", 2),
        ((bench, sit), ("bench: { scope: group }", sit), "", 2),
    ] {
        assert_eq!(after_reload(before, after), (commands.to_owned(), held), "{before:?} to {after:?}");
    }
}

#[test]
fn a_save_holds_who_has_what_under_other_entity_ids() {
    let (mut game, agents) = rivals(2, "diner: {}", &sitter("{ slot: diner, on: bed }"));
    agents.iter().for_each(|agent| game.set_for(*agent, "bed", EntityId(70)));
    game.step();
    game.world.claim(99, Claim::entity(60)).unwrap();
    let (mut world, _) = World::from_save(game.world.library().clone(), &game.world.save()).unwrap();
    assert_eq!(world.holdings(), game.world.holdings());
    world.restore_remapped(&game.world.save(), |id| EntityId(id.0 + 1000)).unwrap();
    game.world = world;
    assert_eq!(holders(&game, Claim::slot("diner").on(1070)), [1000]);
    assert_eq!(holders(&game, Claim::entity(1060)), [1099]);
    assert_eq!(game.steps(2), "");
}
