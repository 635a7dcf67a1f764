use ai_core::Source;
use ai_sandbox::script::Script;

const HEADER: &str = "
assets:
  wily: 1
  keys: { seen: bool, hurt_by: entity }
  actions: { stare: {}, flee: {}, idle: {} }
  teams: { guards: { hostile: thieves }, thieves: {} }
  senses:
    eyes:
      every: 0
      detect: hostile
      sight: { radius: 10 }
      damage: { memory: 2 }
      bind: { look: { from: sight, visible: seen }, pain: { from: damage, target: hurt_by } }
  trees: { guard: { priority: [{ while: hurt_by is set, do: flee }, { while: seen, do: stare }, { do: idle }] } }
brain: guard
senses: eyes
dt: 1
ticks: 14
";

const CAST: &str = "entities:
  - { tick: 0, entity: 0, team: guards }
  - { tick: 0, entity: 7, team: thieves, position: [5, 0, 0] }
";

fn read(text: &str) -> Result<Script, String> {
    Script::read(&Source::new("script.yaml", format!("{HEADER}{text}")), ".")
        .map_err(|error| error.to_string())
}

fn starts(text: &str) -> Vec<String> {
    let issued = read(&format!("{CAST}{text}")).unwrap().play().unwrap();
    issued.iter().filter(|it| it.verb() == "start").map(|it| format!("{} {}", it.tick, it.action)).collect()
}

#[test]
fn the_example_gives_the_commands_that_it_expects() {
    let script = Script::from_file("../../examples/senses/intruder.test.yaml").unwrap();
    let lines: Vec<String> = script.play().unwrap().iter().map(ToString::to_string).collect();
    assert_eq!(Some(&lines[..]), script.expected());
}

#[test]
fn sight_queries_are_answered_as_late_as_the_script_says() {
    assert_eq!(starts("sight: { after: 1 }"), ["0 idle", "1 stare"]);
    assert_eq!(starts("sight: { after: 2 }"), ["0 idle", "2 stare"]);
    assert_eq!(starts("sight: { after: 3 }"), ["0 idle"], "each query has expired by then");
}

#[test]
fn turning_hiding_and_leaving_a_team_each_end_a_sighting() {
    for change in ["entity: 0, facing: [-1, 0, 0]", "entity: 7, visible: false", "entity: 7, team: null"] {
        assert_eq!(
            starts(&format!("  - {{ tick: 5, {change} }}")),
            ["0 idle", "1 stare", "5 idle"],
            "{change}"
        );
    }
}

#[test]
fn moving_the_agent_with_self_keeps_its_facing() {
    let turned =
        "  - { tick: 0, entity: 0, facing: [-1, 0, 0] }\nset: [{ tick: 3, keys: { self: [9, 0, 0] } }]";
    assert_eq!(starts(turned), ["0 idle", "4 stare"]);
}

#[test]
fn damage_reaches_the_agent() {
    assert_eq!(
        starts("damage: [{ tick: 4, source: 7, amount: 3 }]"),
        ["0 idle", "1 stare", "4 flee", "6 stare"]
    );
}

#[test]
fn a_faulty_cue_is_refused_with_its_place_and_cause() {
    for (line, cause) in [
        ("noises: [{ tick: 0, source: 7, range: 5 }]", "entity 7 has no `position` at tick 0"),
        ("noises: [{ tick: 0, source: 0, range: -5 }]", "zero or more"),
        (
            "entities: [{ tick: 1, entity: 0, remove: true }, { tick: 2, entity: 0 }]",
            "no `position` at tick 2",
        ),
        ("entities: [{ tick: 0, entity: 0, facing: [0, 0, 0] }]", "cannot be zero"),
        ("entities: [{ tick: 0, entity: 0, team: gaurds }]", "did you mean `guards`"),
        ("entities: [{ tick: 0, entity: 0, remove: true, visible: true }]", "cannot be changed as well"),
    ] {
        let error = read(line).unwrap_err();
        assert!(error.contains(cause) && error.contains("script.yaml:19:"), "{error}");
    }
}
