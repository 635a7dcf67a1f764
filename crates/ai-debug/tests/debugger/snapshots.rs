use ai_core::{Candidate, EntityId, Outcome, WorldSettings};
use ai_debug::{AgentSnapshot, AgentStatus, DebugSection, RowKind, capture};

use crate::support::{Stage, VILLAGE};

fn lines(stage: &Stage, section: DebugSection) -> Vec<String> {
    stage.snapshot().section(section).map(ToString::to_string).collect()
}

#[test]
fn doing_shows_the_path_the_scores_and_the_plan_of_nested_brains() {
    let mut stage = Stage::new(VILLAGE, "guard");
    stage.set("hunger", 80.0).set("coins", 1).step();
    stage.finish(Outcome::Success).step();
    assert_eq!(
        lines(&stage, DebugSection::Doing),
        [
            "> guard: priority",
            ">   leisure: run",
            ">     leisure: utility",
            ">       dine: 0.64 (0.736 with commitment)",
            "        rest: 0.2",
            ">       dine: run",
            ">         get_fed: goap",
            ">           fed: 3 steps, cost 5",
            "              work: done",
            ">             buy_food: under way",
            "              eat: to come",
            ">           buy_food: running buy_food",
        ]
    );
    let snapshot = stage.snapshot();
    assert_eq!((snapshot.tick, snapshot.agent.action.as_deref()), (1, Some("buy_food")));
    assert_eq!(stage.row(RowKind::Goal, "fed").number, Some(5.0));
}

#[test]
fn why_shows_obstacles_unmet_facts_conditions_and_factors() {
    let mut stage = Stage::new(VILLAGE, "guard");
    stage.set("hunger", 80.0).set("coins", 2).step();
    assert_eq!(
        lines(&stage, DebugSection::Why),
        [
            "  flee: its if `hurt` (health = 100) is false",
            "  hunt: its while `target is set` (target = unset) is false",
            "  rest: it scores 0.2 against 0.736 for dine",
            "> hunger < 20: unmet (wanted by fed; hunger = 80)",
            "  has_food: unmet (needed by eat; has_food = false)",
            "  hurt: false (`if` of flee; health = 100)",
            "  health < 60: unseen (`while` of flee, now false; health = 100)",
            "  target is set: false (`while` of hunt; target = unset)",
            "> dine.hungry: 0.64 (`hunger` is 80)",
        ]
    );
    let hungry = stage.row(RowKind::Consideration, "dine.hungry");
    assert_eq!((hungry.input, hungry.x, hungry.number), (Some(80.0), Some(0.8), Some(0.8 * 0.8)));
}

#[test]
fn a_condition_keeps_its_last_answer_beside_the_keys_as_they_are_now() {
    let mut stage = Stage::new(VILLAGE, "guard");
    stage.set("health", 10.0).step();
    stage.set("health", 40.0).step();
    let hurt = stage.row(RowKind::Condition, "hurt");
    assert_eq!(hurt.to_string(), "> hurt: true (`if` of flee, now false; health = 40)");
    assert_eq!(stage.obstacle("leisure"), "flee comes first");
}

#[test]
fn data_has_every_key_and_belief_and_last_the_keys_that_the_brain_does_not_use() {
    let mut stage = Stage::new(VILLAGE, "guard");
    stage.set("health", 10.5).set("target", EntityId(7)).set("last_seen", [1.0, 0.0, -2.5]);
    assert_eq!(
        lines(&stage, DebugSection::Data),
        [
            "  health: 10.5",
            "  hunger: 0",
            "  coins: 0",
            "  has_food: false",
            "  target: 7",
            "  last_seen: [1, 0, -2.5]",
            "> hurt: true (`health < 25`; health = 10.5)",
            "  stance: calm",
        ]
    );
}

#[test]
fn senses_lists_what_is_perceived_and_then_remembered() {
    let mut stage = Stage::new(VILLAGE, "guard");
    stage.watch_intruder([12.0, 0.0, 0.0]);
    stage.step();
    assert_eq!(lines(&stage, DebugSection::Senses), ["> entity 900: sight, now (at [12, 0, 0])"]);
    stage.world.set_pose(900, [-30.0, 0.0, 0.0], [1.0, 0.0, 0.0]).unwrap();
    (0..3).for_each(|_| drop(stage.step()));
    assert_eq!(lines(&stage, DebugSection::Senses), ["  entity 900: sight, 0.5 s ago (at [12, 0, 0])"]);
}

#[test]
fn leaves_show_their_arguments_and_what_is_left_of_their_timers() {
    let mut stage = Stage::new(VILLAGE, "guard");
    stage.set("target", EntityId(7)).set("last_seen", [1.0, 0.0, 2.0]).step();
    assert_eq!(stage.row(RowKind::Node, "move_to").value, "running move_to(to: [1, 0, 2])");
    stage.finish(Outcome::Success).step();
    stage.finish(Outcome::Success).step();
    stage.step();
    assert_eq!(stage.row(RowKind::Node, "wait 1.5").value, "1.25 s left");
    assert_eq!(stage.row(RowKind::Node, "hunt").detail, "times out in 29.25 s");
}

#[test]
fn an_obstacle_deep_in_a_branch_is_named_with_its_place() {
    let mut stage = Stage::new(VILLAGE, "guard");
    stage.set("target", EntityId(7)).step();
    assert_eq!(stage.obstacle("hunt"), "at move_to, its argument `last_seen` (last_seen = unset) is unset");
}

const TREES: &str = "
wily: 1
keys: { ammo: int, clear: { type: bool, ask: {} } }
actions: { lob: {}, shoot: {}, wander: {}, look: {}, climb: { slow_stop: 2 } }
trees:
  soldier:
    priority:
      - { cooldown: 2, do: lob }
      - { name: fire, sequence: [{ check: ammo > 0 }, { do: shoot }] }
      - { name: reload, sequence: [{ check: ammo < 5, result: invert }, { do: shoot }] }
      - do: wander
  stubborn: { selector: [{ if: ammo > 0, do: shoot }, { do: wander }, { do: look }] }
  both: { parallel: [{ do: wander }, { do: look }, { do: lob }, { log: hello }] }
  careful: { priority: [{ if: clear, do: wander }, { do: look }] }
  climber: { priority: [{ if: ammo > 0, do: shoot }, { do: climb }] }
  spinner: { if: ammo == 0, retry: forever, check: ammo > 1 }
  stuck: { sequence: [{ check: ammo > 0 }, { do: shoot }] }
";

#[test]
fn cooldowns_checks_failures_and_disabled_actions_are_obstacles() {
    let mut stage = Stage::new(TREES, "soldier");
    stage.step();
    stage.finish(Outcome::Success).step();
    stage.step();
    assert_eq!(stage.obstacle("lob"), "its cooldown has 1.75 s left");
    assert_eq!(stage.obstacle("fire"), "at check ammo > 0, its check `ammo > 0` (ammo = 0) is false");
    assert_eq!(
        stage.obstacle("reload"),
        "at check ammo < 5, its inverted check `ammo < 5` (ammo = 0) is true"
    );
    stage.set("ammo", 1).step();
    stage.finish(Outcome::Failure).step();
    assert_eq!(stage.obstacle("fire"), "it failed, and is left out for 0.5 s more");
    let shoot = stage.world.library().action("shoot").unwrap();
    stage.world.set_action_enabled(stage.agent, shoot, false).unwrap();
    (0..2).for_each(|_| drop(stage.step()));
    assert_eq!(stage.obstacle("fire"), "at shoot, the action shoot is disabled");
}

#[test]
fn a_selector_says_that_it_does_not_look_back() {
    let mut stage = Stage::new(TREES, "stubborn");
    stage.step();
    stage.set("ammo", 1).step();
    assert_eq!(stage.obstacle("shoot"), "the selector has gone on to wander, and does not look back");
    assert_eq!(stage.obstacle("look"), "wander comes first");
}

#[test]
fn every_branch_of_a_parallel_is_on_the_path() {
    let mut stage = Stage::new(TREES, "both");
    stage.step();
    assert_eq!(
        lines(&stage, DebugSection::Doing),
        ["> both: parallel", ">   wander: running wander", ">   look: running look", ">   lob: running lob"]
    );
    assert_eq!(stage.obstacle("log hello"), "it has ended");
}

#[test]
fn an_unanswered_key_is_named() {
    let mut stage = Stage::new(TREES, "careful");
    stage.step();
    assert_eq!(stage.snapshot().agent.status, AgentStatus::Excused);
    assert_eq!(stage.obstacle("wander"), "`clear` (clear = unset) awaits the host's answer");
}

#[test]
fn a_slow_stop_is_named_as_what_keeps_its_successor_waiting() {
    let mut stage = Stage::new(TREES, "climber");
    stage.step();
    assert_eq!(stage.set("ammo", 1).step(), ["0 stop climb"]);
    assert_eq!(stage.obstacle("shoot"), "it waits for climb to stop, for 2 s at most");
}

#[test]
fn a_root_that_fails_at_once_says_where() {
    let mut stage = Stage::new(TREES, "stuck");
    stage.step();
    assert_eq!((stage.snapshot().agent.status, stage.snapshot().agent.action), (AgentStatus::Idle, None));
    assert_eq!(stage.obstacle("stuck"), "at check ammo > 0, its check `ammo > 0` (ammo = 0) is false");
}

#[test]
fn a_loop_that_has_been_entered_is_not_blamed_on_its_if() {
    let mut stage = Stage::new(TREES, "spinner");
    stage.step();
    stage.set("ammo", 1).step();
    assert_eq!(stage.obstacle("check ammo > 1"), "its check `ammo > 1` (ammo = 1) is false");
}

const SETS: &str = "
wily: 1
keys:
  hits: float
  shots: float
  tired: { type: float, default: 0.5 }
  beds: { type: list, fields: { comfort: float, taken: bool } }
actions: { boast: {}, sit: {}, stand: {}, sleep: {} }
utility:
  mood:
    options:
      boast: { consider: { accuracy: { input: hits / shots } } }
      sit: { consider: { weary: { input: tired } } }
      stand: { weight: 0.8, consider: { weary: { input: tired } } }
      sleep: { for_each: bed in beds, if: not bed.taken, consider: { soft: { input: bed.comfort } } }
";

#[test]
fn an_input_of_zero_over_zero_vetoes_its_option_and_is_named() {
    let mut stage = Stage::new(SETS, "mood");
    assert_eq!(stage.step(), ["0 start sit"]);
    assert_eq!(
        stage.obstacle("boast"),
        "vetoed by accuracy, where `hits / shots` (hits = 0, shots = 0) is unset"
    );
    assert_eq!(
        stage.obstacle("stand"),
        "it scores 0.4 against 0.575 for sit; its lowest factor is weary, where `tired` (tired = 0.5) gives 0.5"
    );
    assert_eq!(stage.obstacle("sleep"), "the list `beds` is empty");
    let rows = stage.snapshot().rows;
    let options: Vec<_> =
        rows.iter().filter(|row| row.kind == RowKind::Option).map(|row| (&*row.name, row.number)).collect();
    assert_eq!(options, [("sit", Some(0.5)), ("stand", Some(0.4)), ("boast", None)]);
}

#[test]
fn each_candidate_has_its_own_score_and_obstacle() {
    let mut stage = Stage::new(SETS, "mood");
    let beds = [
        Candidate::new(20, [0.0; 3]).with_fields([1.0, 1.0]),
        Candidate::new(21, [0.0; 3]).with_fields([0.75, 0.0]),
    ];
    stage.world.set_list(stage.agent, stage.world.library().key_id("beds").unwrap(), &beds).unwrap();
    assert_eq!(stage.step(), ["0 start sleep"]);
    assert!(stage.row(RowKind::Option, "sleep [21]").active);
    assert_eq!(stage.obstacle("sleep [20]"), "its if `not bed.taken` (bed.taken = true) is false");
    assert_eq!(stage.row(RowKind::Key, "beds").value, "[20, 21]");

    let gate_is_shown = |stage: &Stage| {
        let rows = ai_debug::capture(&stage.world, stage.agent).unwrap().rows;
        rows.iter().any(|row| row.name == "not bed.taken")
    };
    assert!(gate_is_shown(&stage));
    stage.world.set_list(stage.agent, stage.world.library().key_id("beds").unwrap(), &[]).unwrap();
    assert!(!gate_is_shown(&stage), "with no candidate, the gate has no value to show");
}

#[test]
fn a_set_with_every_option_vetoed_explains_each() {
    let mut stage = Stage::new(SETS, "mood");
    stage.set("tired", 0.0).step();
    assert_eq!(stage.obstacle("mood"), "nothing in it can start");
    let sit = stage.row(RowKind::Obstacle, "sit");
    assert_eq!((sit.depth, &*sit.value), (1, "vetoed by weary, where `tired` (tired = 0) gives 0"));
}

const DOMAINS: &str = "
wily: 1
keys: { open: bool, has_key: bool, rich: bool, rested: bool, lit: bool, toll: float, gap: { type: float, default: 5 } }
beliefs: { at_door: gap < 1 }
actions: { walk: {}, unlock: {}, steal: {}, nap: {}, pay: {} }
goap:
  burglar:
    goals:
      inside: { priority: 3, want: [open] }
      wealthy: { priority: 2, want: [rich] }
      fresh: { priority: 1, want: [rested] }
      seen: { priority: toll, want: [not lit] }
    actions:
      unlock: { needs: [has_key], gives: [open] }
      steal: { if: lit, gives: [has_key] }
      pay: { cost: 1 / toll, gives: [open] }
      nap: { gives: [rested] }
  visitor:
    goals:
      inside: { priority: 2, want: [open] }
      fresh: { priority: toll, want: [rested] }
    actions:
      walk: { gives: [at_door] }
      unlock: { needs: [at_door], gives: [open] }
      nap: { gives: [rested] }
";

#[test]
fn a_goal_with_no_plan_says_why_each_provider_is_of_no_use() {
    let mut stage = Stage::new(DOMAINS, "burglar");
    assert_eq!(stage.step(), ["0 start nap"]);
    assert_eq!(
        stage.obstacle("inside"),
        "no plan: `open` is unmet (the value is false): unlock needs `has_key`, whose provider steal is not \
         available, since its if `lit` (lit = false) is false; pay is not available, since its cost `1 / toll` \
         (toll = 0) is unset"
    );
    assert_eq!(stage.obstacle("wealthy"), "no plan: `rich` is unmet (the value is false): nothing gives it");
    assert_eq!(stage.obstacle("seen"), "what it wants is already true");
}

#[test]
fn a_plan_is_explained_with_its_prices_and_places() {
    let asset = "
        wily: 1
        keys: { coins: int, price: { type: int, default: 2 }, fed: bool, rested: bool, inn: vec3 }
        actions: { work: {}, buy: {}, sleep: {} }
        goap:
          guest:
            goals: { dine: { want: [fed] }, rest: { want: [rested] } }
            actions:
              work: { needs: [coins < 1], gives: [coins += 2] }
              buy: { needs: [coins >= price], gives: [fed] }
              sleep: { at: inn, gives: [rested] }";
    let mut stage = Stage::new(asset, "guest");
    assert_eq!(stage.step(), ["0 start work"]);
    let need = stage.row(RowKind::Fact, "coins >= price");
    assert!(need.detail.contains("coins = 0, price = 2"), "{need:?}");
    assert!(stage.obstacle("rest").ends_with("since its destination `inn` (inn = unset) is unset"));
    stage.set("price", 7).finish(Outcome::Success).step();
    assert!(stage.obstacle("dine").ends_with("buy needs `coins >= price (7)`, which nothing gives"));
}

#[test]
fn a_goal_that_was_never_searched_is_searched_on_the_side() {
    let mut stage = Stage::new(DOMAINS, "visitor");
    stage.step();
    assert_eq!(stage.obstacle("fresh"), "its priority 0, from `toll` (toll = 0), is not above 2 for inside");
    let nap = stage.world.library().action("nap").unwrap();
    stage.world.set_action_enabled(stage.agent, nap, false).unwrap();
    assert!(stage.obstacle("fresh").ends_with("nap is not available, since the action nap is disabled"));
}

#[test]
fn a_move_that_stops_short_is_said_not_to_have_delivered() {
    let mut stage = Stage::new(DOMAINS, "visitor");
    stage.set("gap", 1.1).step();
    assert_eq!(stage.finish(Outcome::Success).step(), ["0 start walk"]);
    assert_eq!(stage.finish(Outcome::Success).step(), ["0 start nap"]);
    assert_eq!(
        stage.obstacle("walk"),
        "it did not deliver `at_door` (gap = 1.1), and is left out for 0.5 s more"
    );
    assert!(stage.obstacle("inside").contains("since it did not deliver `at_door`"));
}

#[test]
fn a_search_that_gave_up_is_not_called_a_proof() {
    let mut settings = WorldSettings::default();
    settings.budget.work_per_search = 1;
    let mut stage = Stage::with_settings(DOMAINS, "visitor", settings);
    stage.step();
    assert!(stage.obstacle("inside").starts_with("no plan, since the search gave up: `open` is unmet"));
}

#[test]
fn a_snapshot_survives_json() {
    let mut stage = Stage::new(VILLAGE, "guard");
    stage.set("hunger", 77.7).step();
    let text = serde_json::to_string(&stage.snapshot()).unwrap();
    assert!(text.starts_with(r#"{"agent":{"id":"0v1","name":"first""#), "{text}");
    assert_eq!(serde_json::from_str::<AgentSnapshot>(&text).unwrap(), stage.snapshot());
}

#[test]
fn an_agent_that_is_gone_is_an_error() {
    let mut stage = Stage::new(VILLAGE, "guard");
    stage.world.despawn(stage.agent).unwrap();
    assert!(capture(&stage.world, stage.agent).unwrap_err().to_string().contains("not in this world"));
}
