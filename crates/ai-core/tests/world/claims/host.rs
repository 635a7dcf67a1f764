//! The host's own claims.

use super::*;

#[test]
fn a_player_keeps_the_chair_until_he_releases_it_or_is_removed() {
    let leavings: [fn(&mut Game); 2] = [
        |game| assert!(game.world.release(99, Claim::entity(50)).unwrap()),
        |game| game.world.remove_entity(99).unwrap(),
    ];
    for leave in leavings {
        let (mut game, _) = rivals(1, "", &sitter("bed"));
        game.world.set_pose(99, Vec3::ZERO, Vec3::X).unwrap();
        assert!(game.world.claim(99, Claim::entity(50)).unwrap());
        assert_eq!(game.step(), "start stand");
        leave(&mut game);
        assert_eq!(game.step(), "stop stand, start sit");
        assert!(!game.world.claim(99, Claim::entity(50)).unwrap());
        assert!(!game.world.release(0, Claim::entity(50)).unwrap());
    }
}

#[test]
fn seizing_evicts_the_latest_holder_whose_node_fails() {
    let (mut game, _) = rivals(2, "bench: { capacity: room, linger: 5 }", &sitter("{ slot: bench }"));
    game.step();
    assert!(game.world.seize(99, Claim::slot("bench")).unwrap());
    assert_eq!(stop_reasons(&mut game), [StopReason::ClaimLost]);
    assert_eq!(game.step(), "start stand 1");
    assert_eq!(holders(&game, Claim::slot("bench")), [0, 99]);
    game.set_for(Owner::World, "room", 0);
    assert!(!game.world.seize(98, Claim::slot("bench")).unwrap());
    assert_eq!(game.step(), "");
}

#[test]
fn a_place_that_is_held_for_an_agent_is_free_to_it_alone() {
    let (mut game, _) = rivals(2, "", &sitter("bed"));
    assert!(game.world.claim(2, Claim::entity(50)).unwrap());
    assert_eq!(game.step(), "start stand, start sit 1");
    game.world.release(2, Claim::entity(50)).unwrap();
    assert_eq!(game.steps(2), "");
}

#[test]
fn a_claim_that_cannot_be_is_refused_with_its_cause() {
    let (mut game, _) = rivals(1, "cover: { radius: 1 }, token: { scope: group }", "{ do: sit }");
    let before = game.world.state_hash();
    for (claim, words) in [
        (Claim::slot("covr"), "did you mean `cover`"),
        (Claim::slot("cover"), "`cover` has a radius"),
        (Claim::slot("token").at(Vec3::ZERO), "`token` has no radius"),
        (Claim::slot("cover").at(Vec3::NAN), "finite"),
        (Claim::entity(3).at(Vec3::ZERO), "an entity alone"),
    ] {
        let error = game.world.claim(9, claim).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
    assert!(game.world.holders(Claim::slot("token")).unwrap_err().to_string().contains("name one"));
    assert_eq!(game.world.state_hash(), before);
}
