//! Claims on the options of a set and the actions of a domain.

use super::*;

const SEATS: &str = "keys: { seats: { type: list, scope: world }, rested: bool, has_seat: bool }";

fn guests(count: usize, seat_count: u64, brains: &str) -> Game {
    let mut game = Game::new(ACTIONS, &format!("{SEATS}\n{brains}"));
    (1..count).for_each(|_| _ = game.spawn("main"));
    for agent in game.world.agents().collect::<Vec<_>>() {
        game.world.set_pose(game.world.entity(agent).unwrap(), Vec3::ZERO, Vec3::X).unwrap();
    }
    game.set_list("seats", &seats(seat_count));
    game
}

fn seat_of(game: &Game, who: &str) -> u64 {
    game.arguments(&format!("use{who}"))[0].as_entity().unwrap().0 - 10_000
}

const TAVERN: &str = "
utility:
  main:
    every: 5
    options:
      use:
        for_each: seat in seats
        claim: seat
        consider: { near: { input: 'distance(self, seat.position)', range: [100, 0] } }
        with: { what: seat }
      stand: { weight: 0.1 }";

#[test]
fn the_losers_go_on_to_their_next_best_choice_in_the_same_step() {
    let mut game = guests(4, 3, TAVERN);
    assert_eq!(game.step(), "start stand 3, start use, start use 1, start use 2");
    assert_eq!(["", " 1", " 2"].map(|who| seat_of(&game, who)), [0, 1, 2]);
    assert_eq!(game.steps(40), "");
}

#[test]
fn a_set_decides_at_once_when_a_place_that_it_wanted_is_freed() {
    let mut game = guests(2, 1, TAVERN);
    game.steps(2);
    game.world.despawn(game.agent).unwrap();
    assert_eq!(game.step(), "stop use, stop stand 1, start use 1");
}

#[test]
fn a_plan_goes_around_what_others_hold() {
    let domain = "
goap:
  main:
    goals: { rest: { want: [rested] } }
    actions:
      use: { for_each: seat in seats, claim: seat, gives: [rested], cost: 'distance(self, seat.position)', with: { what: seat } }
      stand: { gives: [rested], cost: 50 }";
    let mut game = guests(3, 2, domain);
    assert_eq!(game.step(), "start use, start use 1, start stand 2");
    assert_eq!(["", " 1"].map(|who| seat_of(&game, who)), [0, 1]);
}

#[test]
fn an_option_holds_one_target_for_a_whole_plan() {
    let brains = "
utility:
  main:
    options:
      work: { for_each: seat in seats, claim: seat, hold: true, run: job, with: { item: seat } }
goap:
  job:
    params: { item: entity }
    goals: { rest: { want: [rested] } }
    actions:
      use: { gives: [has_seat], apply: true, with: { what: item } }
      sit: { needs: [has_seat], gives: [rested], apply: true }";
    let mut game = guests(2, 2, brains);
    assert_eq!(game.step(), "start use, start use 1");
    game.succeed("use");
    assert_eq!(game.step(), "start sit");
    assert_eq!(holders(&game, Claim::entity(10_000)), [0]);
    game.succeed("sit");
    game.settle();
    assert_eq!(game.world.claims_of(2).len(), 1);
    assert_eq!(seat_of(&game, " 1"), 1);
}

#[test]
fn last_holders_do_not_take_back_the_seats_that_waiters_would_have_as_second_choices() {
    let mut game = guests(10, 4, TAVERN);
    game.reply("use", 3, Success);
    game.steps(200);
    let whose = (0..10).map(|index| if index == 0 { String::new() } else { format!(" {index}") });
    let turns: Vec<_> = whose.map(|who| game.ticks_of(&format!("start use{who}")).len()).collect();
    // Each waits one round or two.
    assert!(turns.iter().all(|count| (16..=25).contains(count)), "{turns:?}");
}

/// A priority over a domain whose one action is `action`.
fn worker(action: &str) -> String {
    format!(
        "
slots: {{ bench: {{}} }}
trees: {{ main: {{ priority: [{{ if: has_seat, run: outer }}, {{ do: stand }}] }} }}
goap:
  outer: {{ goals: {{ rest: {{ want: [rested] }} }}, actions: {{ work: {{ gives: [rested], {action} }} }} }}
  inner: {{ goals: {{ rest: {{ want: [rested] }} }}, actions: {{ sit: {{ gives: [rested], claim: {{ slot: bench }} }} }} }}"
    )
}

#[test]
fn a_claim_inside_an_action_lets_a_takeover_land_and_leaves_the_others_undisturbed() {
    for action in ["run: inner", "sequence: [{ claim: { slot: bench }, do: sit }]"] {
        let mut game = guests(2, 0, &worker(action));
        game.step();
        game.set("has_seat", true);
        assert_eq!(game.step(), "stop stand, start sit", "{action}");
        game.set_for(game.world.agent_of(2).unwrap(), "has_seat", true);
        game.assert_sleeps();
        game.world.despawn(game.agent).unwrap();
        assert_eq!(game.step(), "stop sit, stop stand 1, start sit 1", "{action}");
    }
}

#[test]
fn a_test_inside_an_action_that_claims_may_be_met_by_an_earlier_step() {
    let domain = "
slots: { bench: {} }
goap:
  main:
    goals: { rest: { want: [rested] } }
    actions:
      stand: { gives: [has_seat], apply: true }
      rest: { needs: [has_seat], gives: [rested], sequence: [{ check: has_seat }, { claim: { slot: bench }, do: sit }] }";
    let mut game = guests(1, 0, domain);
    game.reply("stand", 1, Success);
    assert_eq!(game.steps(2), "start stand, start sit");
}
