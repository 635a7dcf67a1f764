use crate::check::{Handles, check};
use crate::document::Source;
use crate::model::{Attitudes, Model};

const KEYS: &str = "wily: 1
keys:
  enemy: entity
  health: float
  hit: trigger
  alarm: { type: bool, scope: group }
  cover: { type: vec3, ask: {} }
  wind: { type: vec3, direction: true }
  beds: { type: list, fields: { comfort: float } }
  foes: { type: list, fields: { visible: float } }
beliefs: { hurt: health < 5 }
";

fn load(text: &str, handles: Option<&Handles>) -> Result<Model, String> {
    let checked = check(&[Source::new("senses.yaml", format!("{KEYS}{text}"))], handles);
    checked.map(|checked| checked.model).map_err(|error| error.to_string())
}

#[track_caller]
fn assert_refused(line: &str, cause: &str) {
    let error = load(line, None).expect_err(line);
    assert!(error.contains(cause) && error.contains("senses.yaml:12:"), "{line}\n{error}");
}

#[test]
fn a_faulty_sense_is_refused_with_its_place_and_cause() {
    for (profile, cause) in [
        ("sight: { radius: -1 }", "a number above zero"),
        ("sight: { radius: 1e12 }", "longer than the limit"),
        ("sight: { radius: 10, lose_radius: 9 }", "cannot be less than `radius`"),
        ("sight: { radius: 10, full_angle: 361 }", "at most 360"),
        ("sight: { radius: 10, angle: 90 }", "unknown field `angle`"),
        ("sight: {}", "`radius` is missing"),
        ("proximity: { near: { radius: 2, lose_radius: 1 } }", "cannot be less than `radius`"),
        ("proximity: { radius: 2 }", "each sphere has a name"),
        ("proximity: { sight: { radius: 2 } }", "cannot name a sphere"),
        ("hearing: { threshold: -1 }", "zero or more"),
        ("sight: { radius: '-1' }", "a number above zero"),
        ("sight: { radius: helth }", "`health`"),
        ("sight: { radius: enemy }", "expected a number"),
        ("sight: { radius: candidate.distance }", "`candidate`"),
        ("sight: { radius: 'distance(self, cover)' }", "cannot read `cover`, which is asked of the host"),
        ("sight: { radius: health, lose_radius: 0 }", "a number above zero"),
        ("hearing: { through_walls: 1.5 }", "from 0 to 1"),
        ("hearing: { through_walls: health }", "a number"),
        ("hearing: { timeout: 1 }", "without `through_walls`"),
        ("damage: {}, far: { beyond: health, every: 1 }", "a number"),
        ("damage: { detect: hostle }", "`hostile`"),
        ("damage: {}, detect: []", "`detect` is empty"),
        ("damage: {}, capacity: 0", "from 1 to 1024"),
        ("damage: {}, far: [{ beyond: 5 }]", "`every` is missing"),
        ("damage: null", "write `{}`"),
        ("every: 1", "at least one of sight"),
    ] {
        assert_refused(&format!("senses: {{ guard: {{ {profile} }} }}"), cause);
    }
}

#[test]
fn a_faulty_binding_is_refused_with_its_place_and_cause() {
    for (binding, cause) in [
        ("target: enemi", "`enemy`"),
        ("target: health", "its type is `float`, and this writes `entity`"),
        ("visible: alarm", "`agent` scope"),
        ("visible: hurt", "it is a belief"),
        ("position: cover", "asked of the host"),
        ("position: wind", "it is a direction"),
        ("age: health, distance: health", "writes it already"),
        ("list: beds", "cannot fill its field `comfort`"),
        ("list: foes", "`visible` must be a `bool`"),
        ("target: enemy, from: sight", "unknown sense `sight`"),
        ("target: enemy, remembered: false", "only ever remembered"),
        ("target: enemy, best: candidate.strenght", "`strength`"),
        ("target: enemy, if: candidate", "test it with `is set`"),
        ("target: enemy, if: hit", "cannot read `hit`, which is a trigger"),
        ("target: enemy, if: cover is set", "cannot read `cover`, which is asked"),
        ("from: hearing", "writes no key"),
    ] {
        assert_refused(
            &format!("senses: {{ guard: {{ hearing: {{}}, bind: {{ it: {{ {binding} }} }} }} }}"),
            cause,
        );
    }
}

#[test]
fn a_faulty_team_is_refused_with_its_place_and_cause() {
    assert_refused("teams: { red: { hostile: bleu }, blue: {} }", "`blue`");
    assert_refused("teams: { red: { hostile: blue, friendly: blue }, blue: {} }", "listed twice");
    assert_refused("teams: { hostile: {} }", "cannot name a team");
    let crowd: Vec<String> = (0..70).map(|team| format!("team{team}: {{}}")).collect();
    assert_refused(&format!("teams: {{ {} }}", crowd.join(", ")), "limit of 63");
}

#[test]
fn a_team_is_friendly_to_itself_unless_it_says_otherwise() {
    let model =
        load("teams: { red: { hostile: wolves }, wolves: { hostile: [red, wolves] } }", None).unwrap();
    let attitudes: Vec<_> = model.senses.teams.iter().map(|team| team.attitudes).collect();
    assert_eq!(
        attitudes,
        [Attitudes { friendly: 0b01, hostile: 0b10 }, Attitudes { friendly: 0, hostile: 0b11 }]
    );
}

#[test]
fn teams_and_profiles_keep_their_ids_through_a_reload() {
    let old =
        load("teams: { red: {}, blue: {} }\nsenses: { a: { damage: {} }, b: { damage: {} } }", None).unwrap();
    let new = load("teams: { green: {}, blue: {} }\nsenses: { b: { damage: {} } }", Some(&Handles::of(&old)))
        .unwrap();
    let teams: Vec<_> = new.senses.teams.iter().map(|team| (team.name.as_str(), team.retired)).collect();
    assert_eq!(teams, [("red", true), ("blue", false), ("green", false)]);
    assert_eq!(new.senses.profiles.iter().map(|profile| profile.retired).collect::<Vec<_>>(), [true, false]);
}

#[test]
fn builders_and_serde_types_give_the_model_that_yaml_does() {
    use crate::asset::*;

    let yaml = "wily: 1
keys: { enemy: entity, seen: bool, wits: float }
teams: { red: { hostile: blue }, blue: {} }
senses:
  guard:
    detect: hostile
    capacity: 4
    far: { beyond: 50, every: 1 }
    sight: { radius: 10, full_angle: 90, line_of_sight: false }
    hearing: { threshold: 0.1 }
    damage: {}
    team: { radius: 20, every: 1 }
    proximity: { near: { radius: 2, detect: [red] } }
    bind: { threat: { from: [sight, near], best: candidate.damage, target: enemy, visible: seen } }
  moody:
    sight: { radius: wits, lose_radius: wits + 1, full_angle: wits * 9 }
    hearing: { radius: wits, threshold: 1 / wits, through_walls: 0.2, timeout: 1 }
    team: { radius: wits }
    proximity: { near: { radius: wits, lose_radius: wits * 2 } }
    bind: { other: { if: candidate != enemy, visible: seen } }
";
    let threat =
        Binding::new().from(["sight", "near"]).best("candidate.damage").target("enemy").visible("seen");
    let guard = Senses::new()
        .detect(["hostile"])
        .capacity(4)
        .far(50.0, 1.0)
        .sight(Sight::new(10.0).full_angle(90.0).line_of_sight(false))
        .hearing(Hearing::new().threshold(0.1))
        .damage(DamageSense::new())
        .team(TeamSense::new(20.0).every(1.0))
        .proximity("near", Sphere::new(2.0).detect(["red"]))
        .bind("threat", threat);
    let moody = Senses::new()
        .sight(Sight::new_from("wits").lose_radius_from("wits + 1").full_angle_from("wits * 9"))
        .hearing(
            Hearing::new().radius_from("wits").threshold_from("1 / wits").through_walls(0.2).timeout(1.0),
        )
        .team(TeamSense::new_from("wits"))
        .proximity("near", Sphere::new_from("wits").lose_radius_from("wits * 2"))
        .bind("other", Binding::new().only_if("candidate != enemy").visible("seen"));
    let keys = Asset::new().key("enemy", Type::entity()).key("seen", Type::bool()).key("wits", Type::float());
    let built = keys
        .team("red", Team::new().hostile(["blue"]))
        .team("blue", Team::new())
        .senses("guard", guard)
        .senses("moody", moody);

    let source = Source::new("guard.yaml", yaml);
    let json = crate::document::Reader::new().parse(&source).unwrap().to_json();
    let parsed: Asset = serde_json::from_str(&json).unwrap();
    let [written, built, parsed] =
        [source, built.to_source(), parsed.to_source()].map(|source| check(&[source], None).unwrap().model);
    assert_eq!(written, built);
    assert_eq!(written, parsed);
}
