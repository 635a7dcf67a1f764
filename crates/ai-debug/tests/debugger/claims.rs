//! Claims, `let`, typed fields and cooldowns by candidate, in snapshots, outlines and the overlay.

use ai_core::{Claim, EntityId, GroupId, Library, Outcome, Owner, Value, Vec3};
use ai_debug::{AgentStatus, Color, LineKind, RowKind};

use crate::support::Stage;

const ASSET: &str = "
wily: 1
keys:
  bed: entity
  flinching: bool
  post: { type: vec3, default: [4, 0, 0] }
  mood: { type: enum, values: [calm, cross], default: cross }
  tokens: { type: int, scope: world, default: 2 }
  crates: { type: list, scope: world, fields: { rounds: int, sort: { type: enum, values: [food, ammo] }, owner: entity } }
  stocked: bool
slots:
  attacker: { capacity: tokens, scope: group, rest: 1 }
  cover: { radius: 2, linger: 3 }
  ladder: {}
actions: { sleep: {}, attack: {}, hide: {}, flinch: {}, fetch: {}, climb: { slow_stop: 5 }, point: { at: entity } }
trees:
  sleeper: { priority: [{ claim: bed, do: sleep }] }
  soldier: { priority: [{ claim: { slot: attacker }, do: attack }] }
  hider: { priority: [{ while: flinching, do: flinch }, { claim: { slot: cover, at: post }, do: hide }] }
  climber: { priority: [{ while: flinching, do: flinch }, { claim: { slot: ladder }, do: climb }] }
  pointer:
    priority:
      - { name: aim, let: { mark: bed, temper: mood }, priority: [{ while: flinching and mark is set, do: point, with: { at: mark } }] }
      - do: sleep
utility:
  porter:
    options:
      fetch: { for_each: crate in crates, if: crate.sort == ammo, cooldown: { seconds: 60, per_candidate: true }, claim: crate }
goap:
  planner:
    goals: { full: { want: [stocked] } }
    actions:
      fetch: { for_each: crate in crates, claim: crate, cost: crate.rounds, gives: [stocked] }
";

/// The first agent, which does not think until `others` have had a step.
fn after(brain: &str, others: &[&str], prepare: impl Fn(&mut Stage, ai_core::AgentId)) -> Stage {
    let mut stage = Stage::new(ASSET, brain);
    let (first, brain) = (stage.agent, stage.world.brain(stage.agent).unwrap());
    prepare(&mut stage, first);
    for (entity, name) in (2u64..).zip(others) {
        let other = stage.world.spawn_named(brain, entity, name).unwrap();
        prepare(&mut stage, other);
    }
    stage.world.set_paused(first, true).unwrap();
    stage.step();
    stage.world.set_paused(first, false).unwrap();
    stage.step();
    stage
}

fn stock(stage: &mut Stage) {
    let crates = stage.world.library().key_id("crates").unwrap();
    for (entity, sort) in [(7u64, 1), (8, 1), (9, 0)] {
        let fields = [Value::Int(entity as i32), Value::Enum(sort)];
        stage.world.put_candidate(Owner::World, crates, entity, Vec3::X * entity as f32, &fields).unwrap();
    }
}

#[test]
fn a_claim_that_cannot_be_had_names_an_agent_or_the_host() {
    let mut stage = after("sleeper", &["bob"], |stage, agent| _ = stage.set_for(agent, "bed", EntityId(7)));
    assert_eq!(stage.obstacle("sleep"), "its claim `bed` (bed = 7) is held by bob");
    assert_eq!(stage.snapshot().agent.status, AgentStatus::Excused);
    stage.world.seize(50, Claim::entity(7)).unwrap();
    assert_eq!(stage.obstacle("sleep"), "its claim `bed` (bed = 7) is held by the host's entity 50");
    stage.world.seize(2, Claim::entity(7)).unwrap();
    assert_eq!(stage.obstacle("sleep"), "its claim `bed` (bed = 7) is held by the host for bob");
    stage.set("bed", Value::Unset);
    assert_eq!(stage.obstacle("sleep"), "its claim `bed` (bed = unset) is unset");
}

#[test]
fn a_slot_lists_its_holders_its_rests_and_a_capacity_of_zero() {
    let mut stage =
        after("soldier", &["bob", "cy"], |stage, agent| stage.world.set_group(agent, GroupId(4)).unwrap());
    let taken = "its claim `attacker` has none of its 2 places free";
    assert_eq!(stage.obstacle("attack"), format!("{taken}: held by bob; held by cy"));
    stage.world.despawn(stage.world.agent_of(3).unwrap()).unwrap();
    stage.step();
    assert_eq!(
        stage.obstacle("attack"),
        format!("{taken}: held by bob; resting for 0.75 s more after entity 3")
    );
    stage.set("tokens", 0);
    assert_eq!(
        stage.obstacle("attack"),
        "its claim `attacker` has no places, since its capacity is `tokens` (tokens = 0)"
    );

    stage.agent = stage.world.agent_of(2).unwrap();
    assert_eq!(stage.lines(RowKind::Claim), ["> attacker: held (for attack, in group 4)"]);
}

#[test]
fn a_lingering_place_has_its_time_for_its_holder_and_for_others() {
    let mut stage = after("hider", &["bob"], |_, _| {});
    let bob = stage.world.agent_of(2).unwrap();
    stage.set_for(bob, "flinching", true).step();
    stage.step();
    assert_eq!(
        stage.obstacle("hide"),
        "its claim `cover at post` (post = [4, 0, 0]) is kept for bob for 2.75 s more"
    );
    assert_eq!(stage.labels(), ["cover: kept for bob for 2.75 s more"]);
    stage.agent = bob;
    let row = stage.row(RowKind::Claim, "cover at [4, 0, 0]");
    assert_eq!(
        (&*row.value, row.active, row.number, row.position),
        ("kept for 2.75 s more", false, Some(2.75), Some([4.0, 0.0, 0.0]))
    );
}

#[test]
fn what_a_slow_stop_or_the_host_holds_for_an_agent_says_so() {
    let mut stage = after("climber", &[], |_, _| {});
    stage.set("flinching", true).step();
    stage.world.claim(1, Claim::entity(7)).unwrap();
    assert_eq!(
        stage.lines(RowKind::Claim),
        ["> entity 7: held (by the host)", "> ladder: held (until a slow stop is over)"]
    );
}

#[test]
fn a_let_shows_its_values_on_entry_and_is_bound_when_looking_inside_it() {
    let mut stage = Stage::new(ASSET, "pointer");
    stage.set("bed", EntityId(7)).step();
    assert_eq!(
        stage.obstacle("point"),
        "its while `flinching and mark is set` (flinching = false, mark = 7) is false"
    );
    assert_eq!((stage.lines(RowKind::Let), stage.lines(RowKind::Condition)), (vec![], vec![]));
    stage.set("flinching", true).step();
    stage.set("bed", EntityId(8)).step();
    assert_eq!(stage.lines(RowKind::Let), ["mark: 7 (`let` of aim)", "temper: cross (`let` of aim)"]);
    assert_eq!(stage.lines(RowKind::Condition).len(), 1);
}

#[test]
fn candidates_show_their_typed_fields_and_their_own_cooldowns() {
    let mut stage = Stage::new(ASSET, "porter");
    stock(&mut stage);
    stage.step();
    stage.finish(Outcome::Success).step();
    stage.step();
    assert_eq!(
        stage.lines(RowKind::Candidate)[2],
        "crates [9]: rounds = 9, sort = food, owner = unset (at [9, 0, 0])"
    );
    assert_eq!(stage.lines(RowKind::Cooldown), ["fetch [7]: 59.75 s left (cooldown)"]);
    assert_eq!(stage.obstacle("fetch [7]"), "its cooldown has 59.75 s left");
    assert_eq!(stage.obstacle("fetch [9]"), "its if `crate.sort == ammo` (crate.sort = food) is false");
    let labels = [
        "fetch [8]: 1",
        "fetch [7]: cooldown, 59.75 s left",
        "fetch [9]: its if is false",
        "entity 8: held by first",
    ];
    assert_eq!(stage.labels(), labels);
    // The crate has no pose, so its claim is drawn where the list has it, beneath its score.
    let claim = stage.shapes().labels.remove(3);
    assert_eq!((claim.position, claim.row, claim.color), ([8.0, 0.0, 0.0], 1, Color::CLAIMED));
}

#[test]
fn a_goap_action_draws_each_candidate_with_its_cost_or_its_holder() {
    let mut stage = Stage::new(ASSET, "planner");
    stock(&mut stage);
    stage.world.claim(50, Claim::entity(7)).unwrap();
    stage.step();
    assert_eq!(
        stage.labels()[..3],
        ["fetch [8]: cost 8", "fetch [7]: held by the host's entity 50", "fetch [9]: cost 9"]
    );
}

#[test]
fn an_agent_that_waits_for_a_claim_is_excused_under_every_planner() {
    for brain in ["sleeper", "porter", "planner"] {
        let mut stage = Stage::new(ASSET, brain);
        stock(&mut stage);
        (7..10u64).for_each(|entity| assert!(stage.world.claim(50, Claim::entity(entity)).unwrap()));
        let crates = stage.set("bed", EntityId(7)).world.library().key_id("crates").unwrap();
        for tick in 0..30 {
            stage.world.move_candidate(Owner::World, crates, 7, Vec3::X * (tick / 4) as f32).unwrap();
            stage.step();
            assert_eq!(stage.snapshot().agent.status, AgentStatus::Excused, "{brain} at {tick}");
        }
    }
}

#[test]
fn a_claimed_point_is_a_circle_of_its_radius_in_the_hosts_units() {
    let settings =
        ai_core::WorldSettings::default().with_units_per_metre(100.0).with_up_axis(ai_core::Axis::Z);
    let mut stage = Stage::with_settings(ASSET, "hider", settings);
    stage.world.set_pose(1, Vec3::Y, Vec3::X).unwrap();
    stage.world.claim(50, Claim::slot("cover").at([9000.0, 0.0, 0.0])).unwrap();
    stage.step();
    let mut lines = stage.shapes().lines;
    let tether = lines.pop().unwrap();
    assert_eq!(
        (tether.from, tether.to, lines.len()),
        ([0.0, 1.0, 0.0], [4.0, 0.0, 0.0], 24),
        "the host's is out of range"
    );
    for line in lines {
        let reach = Vec3::from(line.from).distance(tether.to.into());
        assert!(
            line.kind == LineKind::Claim && line.from[2] == 0.0 && (reach - 200.0).abs() < 0.01,
            "{line:?}"
        );
    }
}

#[test]
fn outlines_have_the_words_for_sharing_and_places() {
    let asset = "
        wily: 1
        keys: { foe: entity, guests: list, shed: vec3, done: bool }
        slots: { turn: {} }
        actions: { greet: {} }
        trees: { main: { let: { it: foe }, claim: [it, { slot: turn }], sequence: [{ forget: it }, { run: host }, { run: work }] } }
        utility: { host: { options: { greet: { for_each: guest in guests, cooldown: { seconds: 60, per_candidate: true } } } } }
        goap: { work: { goals: { all: { want: [done] } }, actions: { greet: { at: shed, gives: [done] } } } }";
    let library = Library::from_yaml(asset).unwrap();
    let nodes = library.outline(library.brain("main").unwrap()).unwrap().nodes;
    let fields = nodes.iter().flat_map(|node| node.decorators.iter().chain(&node.properties));
    let fields = Vec::from_iter(fields.map(|field| format!("{} {}", field.name, field.text)));
    for field in ["let it: foe", "claim it, turn", "forget it", "cooldown 60, for each candidate", "at shed"]
    {
        assert!(fields.iter().any(|it| it == field), "no `{field}` in {fields:?}");
    }
}
