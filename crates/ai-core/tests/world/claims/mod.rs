mod crowds;
mod edits;
mod host;
mod planners;
mod releasing;

use ai_core::Outcome::Success;
use ai_core::{
    AgentId, Candidate, Claim, CommandKind, Commands, EntityId, GroupId, Owner, StopReason, Value, Vec3,
};

use crate::game::Game;

const ACTIONS: &[&str] =
    &["sit", "stand", "flee", "chat", "listen", "climb: { slow_stop: 1 }", "use: { what: entity }"];

/// `count` agents run `main`, which is `tree`. The first has entity 0, and the others 2 and up.
fn rivals(count: usize, slots: &str, tree: &str) -> (Game, Vec<AgentId>) {
    let keys = "afraid: bool, keen: { type: bool, default: true }, bed: { type: entity, default: 50 }, \
        pot: { type: entity, default: 60 }, spot: vec3, room: { type: int, scope: world, default: 2 }";
    let mut game =
        Game::new(ACTIONS, &format!("keys: {{ {keys} }}\nslots: {{ {slots} }}\ntrees: {{ main: {tree} }}"));
    let others: Vec<_> = (1..count).map(|_| game.spawn("main")).collect();
    let agents = [game.agent].into_iter().chain(others).collect();
    (game, agents)
}

/// Sits under that claim unless afraid, and otherwise stands.
fn sitter(claim: &str) -> String {
    format!(
        "{{ priority: [{{ while: afraid, do: flee }}, {{ if: keen, claim: {claim}, do: sit }}, {{ do: stand }}] }}"
    )
}

fn holders(game: &Game, claim: Claim<'_>) -> Vec<u64> {
    game.world.holders(claim).unwrap().iter().map(|held| held.holder.0).collect()
}

fn stop_reasons(game: &mut Game) -> Vec<StopReason> {
    let mut commands = Commands::new();
    game.world.take_commands(&mut commands);
    commands
        .iter()
        .filter_map(|it| if let CommandKind::Stop(reason) = it.kind() { Some(reason) } else { None })
        .collect()
}

#[test]
fn one_agent_has_an_entity_and_the_other_sleeps_until_it_is_freed() {
    let (mut game, _) = rivals(2, "", &sitter("bed"));
    assert_eq!(game.step(), "start stand 1, start sit");
    assert_eq!(holders(&game, Claim::entity(50)), [0]);
    game.assert_sleeps();
    game.set("afraid", true);
    assert_eq!(game.step(), "stop sit, start flee");
    assert_eq!(game.step(), "stop stand 1, start sit 1");
    assert_eq!(holders(&game, Claim::entity(50)), [2]);
}

#[test]
fn a_claim_of_something_unset_is_not_ready_and_what_it_names_is_read_on_entry() {
    let (mut game, _) = rivals(1, "", &sitter("bed"));
    game.set("bed", Value::Unset);
    assert_eq!(game.step(), "start stand");
    game.set("bed", EntityId(7));
    assert_eq!(game.step(), "stop stand, start sit");
    game.set("bed", EntityId(8));
    assert_eq!(game.step(), "");
    assert_eq!((holders(&game, Claim::entity(7)), holders(&game, Claim::entity(8))), (vec![0], vec![]));
}

#[test]
fn a_capacity_follows_its_key_and_lowering_it_evicts_nobody() {
    let (mut game, _) = rivals(4, "bench: { capacity: room }", &sitter("{ slot: bench }"));
    assert_eq!(game.step().matches("start sit").count(), 2);
    game.set_for(Owner::World, "room", 3);
    assert_eq!(game.step(), "stop stand 2, start sit 2");
    game.set_for(Owner::World, "room", 1);
    assert_eq!(game.steps(2), "");
    game.set("afraid", true);
    assert_eq!(game.steps(3), "stop sit, start flee");
}

#[test]
fn each_entity_and_each_group_has_places_of_its_own() {
    let (mut game, agents) = rivals(3, "diner: {}", &sitter("{ slot: diner, on: bed }"));
    game.set_for(agents[2], "bed", EntityId(51));
    assert_eq!(game.step(), "start stand 1, start sit, start sit 2");

    let (mut game, agents) = rivals(5, "token: { scope: group }", &sitter("{ slot: token }"));
    [0, 0, 1]
        .into_iter()
        .zip(agents)
        .for_each(|(id, agent)| game.world.set_group(agent, GroupId(id)).unwrap());
    assert_eq!(game.step(), "start stand 1, start sit, start sit 2, start sit 3, start sit 4");
}

#[test]
fn points_are_kept_a_radius_apart_in_metres_and_follow_the_origin() {
    let asset = format!(
        "keys: {{ afraid: bool, keen: {{ type: bool, default: true }}, spot: vec3 }}
slots: {{ cover: {{ radius: 2 }} }}\ntrees: {{ main: {} }}",
        sitter("{ slot: cover, at: spot }")
    );
    let mut game = Game::with_settings(ACTIONS, &asset, |settings| settings.units_per_metre = 100.0);
    let agents = [game.agent, game.spawn("main"), game.spawn("main")];
    for (agent, x) in agents.into_iter().zip([-1.0, 198.0, 199.0]) {
        game.set_for(agent, "spot", Vec3::new(x, 0.0, 0.0));
    }
    assert_eq!(game.step(), "start stand 1, start sit, start sit 2");
    game.world.shift_origin([5000.0, 0.0, 0.0]).unwrap();
    let spot = game.get("spot").as_vec3().unwrap();
    assert_eq!(holders(&game, Claim::slot("cover").at(spot)), [0]);
    assert_eq!(game.steps(2), "");
}

#[test]
fn a_list_is_held_whole_or_not_at_all() {
    let (mut game, agents) = rivals(3, "", &sitter("[bed, pot]"));
    game.set_for(agents[1], "bed", EntityId(51));
    game.set_for(agents[2], "bed", EntityId(51));
    game.set_for(agents[2], "pot", EntityId(61));
    assert_eq!(game.step(), "start stand 1, start sit, start sit 2");
    assert_eq!(game.world.claims_of(2), []);
}

#[test]
fn claiming_what_is_held_takes_no_second_place_and_the_last_node_releases_it() {
    let inner = "{ claim: { slot: bench }, do: sit }";
    let tree = format!("{{ claim: {{ slot: bench }}, sequence: [{inner}, {{ do: chat }}] }}");
    let (mut game, _) = rivals(2, "bench: { capacity: 2 }", &tree);
    assert_eq!(game.step(), "start sit, start sit 1");
    game.succeed("sit");
    assert_eq!(game.step(), "start chat");
    assert_eq!(holders(&game, Claim::slot("bench")), [0, 2]);
}

#[test]
fn an_entry_that_chance_refuses_takes_nothing() {
    let (mut game, _) = rivals(1, "", "{ selector: [{ claim: bed, chance: 0, do: sit }, { do: stand }] }");
    assert_eq!(game.step(), "start stand");
    assert_eq!(game.world.holdings(), []);
}

#[test]
fn a_takeover_that_loses_its_claim_stops_nothing() {
    let (mut game, agents) = rivals(2, "", &sitter("bed"));
    agents.iter().for_each(|agent| game.set_for(*agent, "keen", false));
    game.step();
    agents.iter().for_each(|agent| game.set_for(*agent, "keen", true));
    assert_eq!(game.steps(3), "stop stand, start sit");
}

#[test]
fn a_takeover_keeps_its_claim_through_a_slow_stop() {
    let tree = "{ priority: [{ if: keen, sequence: [{ claim: bed, do: sit }] }, { do: climb }] }";
    let (mut game, agents) = rivals(2, "", tree);
    agents.iter().for_each(|agent| game.set_for(*agent, "keen", false));
    game.step();
    game.set_for(agents[1], "keen", true);
    assert_eq!(game.step(), "stop climb 1");
    game.set("keen", true);
    assert_eq!(game.steps(6), "start sit 1");
}

#[test]
fn six_soldiers_with_two_places_attack_by_turns() {
    for tree in [sitter("{ slot: token }"), "{ claim: { slot: token }, do: sit }".to_owned()] {
        let (mut game, _) = rivals(6, "token: { capacity: 2 }", &tree);
        game.reply("sit", 2, Success);
        game.steps(90);
        let turns =
            ["", " 1", " 2", " 3", " 4", " 5"].map(|who| game.ticks_of(&format!("start sit{who}")).len());
        assert_eq!(turns, [10; 6], "{tree}");
    }
}

#[test]
fn the_agent_that_has_been_refused_for_longest_wins() {
    let (mut game, agents) = rivals(3, "", &sitter("bed"));
    game.set_for(agents[1], "keen", false);
    game.step();
    game.set_for(agents[1], "keen", true);
    game.step();
    game.set("afraid", true);
    assert_eq!(game.steps(3), "stop sit, start flee, stop stand 2, start sit 2");
}

#[test]
fn an_agent_whose_gate_closes_loses_its_place_in_the_queue() {
    let (mut game, agents) = rivals(3, "", &sitter("bed"));
    game.step();
    for is_keen in [false, true] {
        game.set_for(agents[1], "keen", is_keen);
        game.step();
    }
    game.set("afraid", true);
    assert_eq!(game.steps(3), "stop sit, start flee, stop stand 2, start sit 2");
}

#[test]
fn an_agent_that_must_ask_the_host_again_as_it_moves_gets_its_turns() {
    let asset = "
        keys: { is_clear: { type: bool, ask: { params: { from: vec3 } } } }
        slots: { token: {} }
        trees: { main: { priority: [{ if: is_clear(self), claim: { slot: token }, do: sit }, { do: stand }] } }";
    for (length, delay) in [(1, 1), (2, 1), (3, 1), (2, 3)] {
        let mut game = Game::new(ACTIONS, asset);
        game.spawn("main");
        game.reply("sit", length, Success);
        game.world.set_pose(0, Vec3::ZERO, Vec3::X).unwrap();
        for tick in 0..200 {
            game.world.set_pose(2, Vec3::X * tick as f32, Vec3::X).unwrap();
            game.step();
            if tick % delay == 0 {
                game.answer_with(|_, _| true.into());
            }
        }
        let [still, moving] = ["start sit", "start sit 1"].map(|line| game.ticks_of(line).len());
        assert!(
            moving > 10 && still.abs_diff(moving) <= 2,
            "{still} and {moving}, with {length} and {delay}"
        );
    }
}

#[test]
fn a_loop_that_nobody_rivals_keeps_its_pace() {
    let (mut game, _) = rivals(1, "", "{ claim: bed, do: sit }");
    game.reply("sit", 1, Success);
    game.steps(4);
    assert_eq!(game.ticks_of("start sit"), [0, 1, 2, 3]);
}

#[test]
fn a_claim_is_an_invitation_that_is_withdrawn_however_its_sender_leaves() {
    let asset = r#"
        keys: { friend: { type: entity, default: 2 } }
        slots: { inviter: {}, listener: {} }
        trees:
          main:
            claim: [{ slot: inviter, on: friend }, { slot: inviter, on: self.entity }]
            sequence:
              - { until: "holder(self.entity, listener) == friend", timeout: 5 }
              - { while: "holder(self.entity, listener) == friend", do: chat }
          answer:
            priority:
              - let: { caller: "holder(self.entity, inviter)" }
                while: holder(self.entity, inviter) == caller
                claim: { slot: listener, on: caller }
                do: listen
              - do: stand"#;
    let mut game = Game::new(ACTIONS, asset);
    game.spawn("answer");
    assert_eq!(
        [game.step(), game.step(), game.step()],
        ["start stand 1", "stop stand 1, start listen 1", "start chat"]
    );
    assert_eq!(game.steps(20), "");
    game.assert_sleeps();
    game.world.despawn(game.agent).unwrap();
    assert_eq!(game.step(), "stop chat, stop listen 1, start stand 1");
    assert_eq!(game.world.holdings(), []);
}

#[test]
fn holder_names_the_earliest_other_holder() {
    let watch = "{ services: [{ every: 0, set: { pot: 'holder(bed, diner)' } }], claim: { slot: diner, on: bed }, do: sit }";
    let (mut game, agents) = rivals(3, "diner: { capacity: 3 }", watch);
    game.step();
    assert_eq!(game.get("pot"), Value::Unset);
    game.step();
    let pot = game.world.library().key_id("pot").unwrap();
    let seen: Vec<_> = agents.iter().map(|agent| game.world.get_value(*agent, pot).unwrap()).collect();
    assert_eq!(seen, [2, 0, 0].map(|entity| Value::Entity(EntityId(entity))));
}

fn seats(count: u64) -> Vec<Candidate> {
    (0..count).map(|seat| Candidate::new(10_000 + seat, [seat as f32, 0.0, 0.0])).collect()
}
