use crate::game::Game;

fn thief(main: &str) -> Game {
    let mut game = Game::new(
        &["flinch", "grunt", "climb", "walk", "bow"],
        &format!(
            "keys: {{ hit: trigger, heard: trigger, armed: {{ type: bool, default: true }}, n: int }}\ntrees: {{ scene: {{ do: bow }}, main: {main} }}"
        ),
    );
    game.reply("flinch", 1, ai_core::Outcome::Success);
    game.reply("grunt", 1, ai_core::Outcome::Success);
    game.steps(2);
    game
}

const CLIMBER: &str =
    "{ priority: [{ if: hit and armed, do: flinch }, { uninterruptible: true, do: climb }] }";

#[test]
fn a_firing_that_is_held_up_is_not_seen_again_by_another_branch() {
    let mut game = thief(&format!("{{ parallel: [{CLIMBER}, {{ loop: true, if: hit, do: grunt }}] }}"));
    game.set("hit", true);
    assert_eq!(game.steps(8), "start grunt");
    game.succeed("climb");
    assert_eq!(game.steps(8), "start flinch, start climb");
}

#[test]
fn a_firing_is_over_once_its_abort_is_no_longer_called_for() {
    let mut game = thief(CLIMBER);
    game.set("hit", true);
    game.step();
    assert_eq!(game.get("hit"), true.into());
    for armed in [false, true] {
        game.set("armed", armed);
        game.step();
    }
    game.succeed("climb");
    assert_eq!(game.steps(4), "start climb");
}

#[test]
fn a_priority_does_not_end_with_the_child_that_a_firing_was_to_displace() {
    for steps_between in [0, 3] {
        let mut game = thief(&format!("{{ sequence: [{CLIMBER}, {{ do: walk }}] }}"));
        game.set("hit", true);
        game.steps(steps_between);
        game.succeed("climb");
        game.settle();
        game.steps(4);
        let said: Vec<&str> = game.history.iter().map(|(_, line)| line.as_str()).collect();
        assert_eq!(said, ["start climb", "start flinch", "start walk"]);
    }
}

#[test]
fn a_brain_that_was_set_aside_sees_what_was_fired_meanwhile_or_just_before() {
    for is_before in [true, false] {
        let mut game = thief("{ priority: [{ if: hit, do: flinch }, { do: walk }] }");
        if is_before {
            game.set("hit", true);
        }
        game.world.override_brain(game.agent, game.world.library().brain("scene").unwrap()).unwrap();
        game.step();
        if !is_before {
            game.set("hit", true);
        }
        assert_eq!(game.steps(4), "");
        game.world.end_override(game.agent).unwrap();
        assert_eq!(game.steps(4), "stop bow, start flinch, start walk");
    }
}

#[test]
fn a_firing_that_an_override_has_acted_on_is_over() {
    let mut game = thief("{ priority: [{ if: hit, do: flinch }, { do: walk }] }");
    game.world.override_brain(game.agent, game.world.library().brain("main").unwrap()).unwrap();
    game.step();
    game.set("hit", true);
    assert_eq!(game.steps(4), "stop walk, start flinch, start walk");
    game.world.end_override(game.agent).unwrap();
    assert_eq!(game.steps(4), "stop walk, start walk");
}

#[test]
fn a_loop_acts_on_two_triggers_of_one_tick_in_turn() {
    let mut game =
        thief("{ priority: [{ if: hit, set: { n: n + 1 } }, { if: heard, do: grunt }, { do: walk }] }");
    game.set("hit", true);
    game.set("heard", true);
    assert_eq!(game.steps(5), "stop walk, start grunt, start walk");
    assert_eq!(game.get("n"), 1.into());
}

#[test]
fn a_branch_that_is_outranked_misses_its_trigger() {
    let mut game = thief("{ priority: [{ if: hit, do: flinch }, { if: heard, do: grunt }, { do: walk }] }");
    game.set("hit", true);
    game.set("heard", true);
    assert_eq!(game.steps(5), "stop walk, start flinch, start walk");
}

#[test]
fn a_firing_outlasts_a_domains_last_action_whatever_part_of_the_better_goal_names_it() {
    for (goal, action, expected) in [
        ("priority: 2, while: hit", "cost: 1", "start react"),
        ("priority: 2", "if: hit", "start react"),
        ("priority: 2", "needs: [hit]", "start react"),
        ("priority: 0, if: hit", "cost: 1", "start rest"),
    ] {
        let mut game = Game::new(
            &["react", "work", "rest"],
            &format!(
                "
                keys: {{ hit: trigger, safe: bool, done: bool }}
                trees: {{ main: {{ sequence: [{{ run: life }}, {{ do: rest }}] }} }}
                goap:
                  life:
                    goals: {{ answer: {{ want: [safe], {goal} }}, toil: {{ want: [done] }} }}
                    actions: {{ react: {{ gives: [safe], {action} }}, work: {{ gives: [done], apply: true }} }}"
            ),
        );
        assert_eq!(game.steps(2), "start work");
        game.succeed("work");
        game.set("hit", true);
        assert_eq!(game.step(), expected, "{goal}, {action}");
    }
}

#[test]
fn a_branch_that_only_fires_a_trigger_is_not_called_by_it() {
    let earlier = "{ if: angry, sequence: [{ do: shout }, { set: { hit: true } }] }";
    let main = format!("{{ sequence: [{{ priority: [{earlier}, {{ do: work }}] }}, {{ do: rest }}] }}");
    let mut game = Game::new(
        &["shout", "work", "rest"],
        &format!("keys: {{ hit: trigger, angry: bool }}\ntrees: {{ main: {main} }}"),
    );
    game.steps(2);
    game.succeed("work");
    ["hit", "angry"].into_iter().for_each(|key| game.set(key, true));
    assert_eq!(game.step(), "start rest");
}

#[test]
fn a_loop_does_not_see_again_a_kept_firing_that_its_branch_has_acted_on() {
    let state = "{ while: not hit, sequence: [{ do: work, uninterruptible: true }], go: [{ if: hit, finish: success }] }";
    let main = format!("{{ selector: [{{ if: hit, do: react }}, {{ states: {{ busy: {state} }} }}] }}");
    let mut game =
        Game::new(&["react", "work"], &format!("keys: {{ hit: trigger }}\ntrees: {{ main: {main} }}"));
    game.steps(2);
    game.set("hit", true);
    game.steps(2);
    game.succeed("work");
    assert_eq!([game.step(), game.step()], ["", "start work"]);
}

#[test]
fn a_firing_that_calls_for_another_candidate_outlasts_the_one_that_ends() {
    let mut game = Game::new(
        &["visit: { whom: entity }", "rest"],
        "
        keys: { hit: trigger, guests: { type: list, fields: { rank: float } } }
        trees: { main: { sequence: [{ run: host }, { do: rest }] } }
        utility:
          host:
            options:
              greet:
                for_each: guest in guests
                consider: { high: { input: guest.rank } }
                sequence: [{ check: hit or guest.rank < 0.6 }, { do: visit, with: { whom: guest } }]",
    );
    game.set_list(
        "guests",
        &[(1, 0.5), (2, 1.0)].map(|(id, rank)| ai_core::Candidate::new(id, [0.0; 3]).with_fields([rank])),
    );
    assert_eq!(game.steps(2), "start visit");
    game.succeed("visit");
    game.set("hit", true);
    assert_eq!(
        (game.step(), game.arguments("visit")),
        ("start visit".into(), &[ai_core::EntityId(2).into()][..])
    );
}
