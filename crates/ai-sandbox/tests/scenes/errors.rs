use ai_sandbox::EmbeddedScene;

use crate::support::read;

const ASSET: &str = "assets: { wily: 1, keys: { heat: float, coins: int, seats: { type: list, fields: { taken: bool } } }, \
                     actions: { act: { to: vec3 } }, trees: { main: { wait: 1 } } }";
const AGENT: &str = "agents: { hero: { brain: main } }";

#[test]
fn each_mistake_is_reported_once_on_its_own_line() {
    let cases = [
        ("durration: 5", "did you mean `duration`?"),
        ("dt: 0", "expected a number from 0.001 to 60"),
        ("walls: [[0, 0]]", "a wall is a list of two or more points"),
        ("places: { gate: [1, 2, 3] }", "expected `[x, y]`, found a list of 3"),
        ("places: { gate: [1e30, 2] }", "expected a number from -10000 to 10000"),
        ("actors: { hero: {} }", "the name `hero` is used twice"),
        ("actors: { imp: { at: gate } }", "unknown place `gate`"),
        ("actors: { imp: { team: reds } }", "unknown team `reds`"),
        ("actors: { imp: { facing: [0, 0] } }", "a facing cannot be"),
        ("actors: { imp: { count: 100000 } }", "than the limit of 100000"),
        ("actors: { imp: { script: { set: { heat: 1 } } } }", "only for an agent"),
        ("keys: { heat: 1 }", "only for an agent"),
        ("actions: { acts: [] }", "did you mean `act`?"),
        ("actions: { act: { mvoe: to } }", "did you mean `move`?"),
        ("actions: { act: { move: too } }", "did you mean `to`?"),
        ("actions: { act: { move: to, wait: 1 } }", "are two steps"),
        ("actions: { act: { move: to, speed: 0 } }", "from 0.001 to 1000"),
        ("actions: { act: { wait: [3, 1] } }", "the first number is the greater"),
        ("actions: { act: { wait: 1, drift: { coins: 1 } } }", "expected a key of type `float`, not `int`"),
        ("actions: { act: { set: { coins: [0.5, 2] } } }", "a whole number"),
        ("actions: { act: { remove: to } }", "unknown entity `to`"),
        ("actions: { act: { claim: hero, field: takn } }", "did you mean `taken`?"),
        ("actions: { act: { pick_up: hero } }", "only a prop can be carried"),
        ("actions: { act: { put_down: self } }", "only a prop can be carried"),
        ("actions: { act: { pick_up: to } }", "unknown entity `to`"),
        ("actions: { act: [wait] }", "expected a step"),
        ("props: { heat: [] }", "props need a `list` key"),
        ("props: { seats: [{ at: [0, 0], fields: { taken: 1 } }] }", "`true` or `false`"),
        ("slow_stops: { act: 1 }", "has no `slow_stop`"),
        ("answers: { heat: 1 }", "has no `ask`"),
        ("events: [{ who: hero, do: [] }]", "the field `at` is missing"),
        ("events: [{ at: 1, who: heor, do: [] }]", "did you mean `hero`?"),
        ("events: [{ at: 1, who: hero, do: { wait: 1 } }]", "must be instant"),
        ("events: [{ at: 1, do: { noise: 5 } }]", "name them under `who`"),
    ];
    for (line, message) in cases {
        let error = read(&format!("{ASSET}\n{AGENT}\n{line}")).expect_err(line);
        let lines: Vec<_> = error.diagnostics().iter().map(|diagnostic| diagnostic.line()).collect();
        assert!(lines == [Some(3)] && error.to_string().contains(message), "{error}");
    }
}

#[test]
fn a_scene_that_cannot_be_played_says_why() {
    let asked = ASSET.replace("heat: float", "heat: { type: float, ask: {} }");
    let cases = [
        ("wily: 1".to_owned(), "this is an asset, not a scene"),
        (format!("assets: gone.yaml\n{AGENT}"), "gone.yaml: cannot read the file"),
        (ASSET.to_owned(), "the field `agents` is missing"),
        (format!("{ASSET}\nagents: {{}}"), "at least one entry"),
        (format!("{ASSET}\nagents: {{ hero: {{ brain: mian }} }}"), "did you mean `main`?"),
        (format!("{asked}\n{AGENT}"), "the asked key `heat` needs an entry under `answers`"),
    ];
    for (text, message) in cases {
        let error = read(&text).expect_err(&text).to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn an_action_that_is_not_described_is_a_warning() {
    let scene = read(&format!("{ASSET}\n{AGENT}")).unwrap();
    assert!(scene.warnings()[0].message().starts_with("the action `act` is not under `actions`"));
}

#[test]
fn the_embedded_scenes_load_without_a_warning() {
    for scene in EmbeddedScene::ALL {
        assert!(scene.load().unwrap().warnings().is_empty(), "{}", scene.name());
    }
}
