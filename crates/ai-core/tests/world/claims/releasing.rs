//! Every way out of a node releases its claim.

use ai_core::HoldingState;

use super::*;

#[test]
fn a_released_place_rests() {
    let (mut game, _) = rivals(2, "bench: { rest: 1 }", &sitter("{ slot: bench }"));
    game.step();
    game.set("afraid", true);
    game.steps(8);
    assert_eq!((game.ticks_of("stop sit"), game.ticks_of("start sit 1")), (vec![1], vec![5]));
}

#[test]
fn an_agent_that_has_just_released_one_place_does_not_take_the_other_from_one_that_waits() {
    let (mut game, _) = rivals(2, "bench: { capacity: 2, rest: 0.5 }", "{ claim: { slot: bench }, do: sit }");
    game.step();
    game.succeed("sit 1");
    assert_eq!(game.steps(2), "");
    game.succeed("sit");
    assert_eq!(game.step(), "start sit 1");
}

#[test]
fn a_place_lingers_for_a_holder_that_was_stopped_but_not_for_one_that_ended() {
    let (mut game, _) = rivals(2, "bench: { linger: 1 }", &sitter("{ slot: bench }"));
    game.step();
    game.set("afraid", true);
    assert_eq!(game.steps(2), "stop sit, start flee");
    assert_eq!(game.world.claims_of(0)[0].state, HoldingState::Lingering(0.75));
    game.set("afraid", false);
    assert_eq!(game.steps(8), "stop flee, start sit");
    game.set("afraid", true);
    game.steps(8);
    assert_eq!((game.ticks_of("stop sit"), game.ticks_of("start sit 1")), (vec![1, 11], vec![15]));

    game.set("afraid", false);
    game.step();
    game.succeed("sit 1");
    assert_eq!(game.steps(2), "start stand 1, stop stand, start sit");
}

#[test]
fn a_claim_is_held_until_its_slow_stop_is_over() {
    let tree = "{ priority: [{ while: keen, claim: bed, do: climb }, { do: stand }] }";
    for (is_acknowledged, tick) in [(true, 3), (false, 6)] {
        let (mut game, _) = rivals(2, "", tree);
        game.step();
        game.set("keen", false);
        assert_eq!(game.steps(2), "stop climb");
        assert!(!is_acknowledged || game.world.acknowledge_stop(game.ticket("climb")));
        game.steps(8);
        assert_eq!(game.ticks_of("start climb 1"), [tick]);
    }
}

#[test]
fn a_despawn_or_another_brain_releases_it_with_no_linger() {
    let leavings: [fn(&mut Game); 2] = [
        |game| game.world.despawn(game.agent).unwrap(),
        |game| game.world.set_brain(game.agent, game.world.library().brain("other").unwrap()).unwrap(),
    ];
    for leave in leavings {
        let tree = format!("{}, other: {{ wait: 99 }}", sitter("{ slot: bench }"));
        let (mut game, _) = rivals(2, "bench: { linger: 9 }", &tree);
        game.step();
        leave(&mut game);
        assert_eq!(game.step(), "stop sit, stop stand 1, start sit 1");
    }
}

#[test]
fn an_override_releases_it_and_afterwards_the_node_takes_it_again_or_fails() {
    for (count, during, after) in [(1, "", "start sit"), (2, ", stop stand 1, start sit 1", "start stand")] {
        let (mut game, _) = rivals(count, "", &format!("{}, other: {{ wait: 99 }}", sitter("bed")));
        game.step();
        game.world.override_brain(game.agent, game.world.library().brain("other").unwrap()).unwrap();
        assert_eq!(game.step(), format!("stop sit{during}"));
        assert_eq!(game.world.claims_of(0), []);
        game.world.end_override(game.agent).unwrap();
        assert_eq!(game.steps(2), after);
        assert_eq!(game.world.holdings().len(), 1);
    }
}

#[test]
fn leaving_the_group_stops_and_fails_the_node_even_if_it_is_uninterruptible() {
    let tree = "{ selector: [{ uninterruptible: true, claim: { slot: token }, do: sit }, { do: flee }] }";
    let leavings: [fn(&mut Game); 2] = [
        |game| game.world.set_group(game.agent, GroupId(2)).unwrap(),
        |game| game.world.remove_group(GroupId(1)).unwrap(),
    ];
    for leave in leavings {
        let (mut game, _) = rivals(1, "token: { scope: group }", tree);
        game.world.set_group(game.agent, GroupId(1)).unwrap();
        game.step();
        leave(&mut game);
        assert_eq!(stop_reasons(&mut game), [StopReason::ClaimLost]);
        assert_eq!(game.step(), "start flee");
        assert_eq!(game.world.holdings(), []);
    }
}

#[test]
fn a_change_of_group_leaves_a_claim_of_world_scope_alone() {
    let (mut game, _) = rivals(1, "", &sitter("bed"));
    game.step();
    game.world.set_group(game.agent, GroupId(2)).unwrap();
    assert_eq!(game.step(), "");
}
