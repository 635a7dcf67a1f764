use std::path::Path;

use crate::support::Folder;

const DOUBTFUL: &str = "wily: 1\ntrees:\n  guard: { sequence: [do: flee, { cooldown: 1, do: flee }] }\n";

#[test]
fn files_are_checked_as_one_library_and_warnings_fail_only_when_strict() {
    let folder = Folder::new();
    folder.write("my assets/Guard.YAML", DOUBTFUL);
    folder.write("actions.json", r#"{"wily": 1, "actions": {"flee": {}}}"#);
    let run = folder.wily(&["check", "my assets/Guard.YAML", "actions.json"]);
    assert_eq!((run.status, run.stdout.as_str()), (0, "1 warning: 0 keys, 1 action, 1 brain\n"));
    assert!(run.stderr.starts_with("my assets/Guard.YAML:3:35: warning: a `cooldown`"), "{run:?}");

    assert_eq!(folder.wily(&["check", "--strict", "my assets/Guard.YAML", "actions.json"]).status, 1);
    assert_eq!(folder.wily(&["check", "--strict", "actions.json"]).status, 0);
}

#[test]
fn errors_exit_2_with_their_places_on_standard_error() {
    let folder = Folder::new();
    folder.write("a.yaml", format!("{DOUBTFUL}actions: {{ fleet: {{}} }}"));
    let run = folder.wily(&["check", "a.yaml"]);
    assert_eq!((run.status, run.stdout.as_str()), (2, ""));
    assert_eq!(run.stderr.matches("error: unknown action `flee`; did you mean `fleet`?").count(), 2);

    let first = &folder.wily(&["check", "a.yaml", "--json"]).objects()[0];
    assert_eq!(
        (&first["line"], &first["column"], &first["suggestion"]),
        (&3.into(), &27.into(), &"fleet".into())
    );
}

#[test]
fn every_unreadable_file_is_named() {
    let run = Folder::new().wily(&["check", "one.yaml", "."]);
    assert_eq!((run.status, run.stderr.matches(": error: cannot read the file").count()), (2, 2), "{run:?}");
}

#[test]
fn colour_is_for_terminals_and_yields_to_no_color() {
    let folder = Folder::new();
    let is_coloured = |variables: &[&str]| {
        let output =
            folder.command(&["check", "absent.yaml"]).envs(variables.iter().map(|name| (name, "1"))).output();
        output.unwrap().stderr.contains(&0x1b)
    };
    assert!(
        !is_coloured(&[])
            && is_coloured(&["CLICOLOR_FORCE"])
            && !is_coloured(&["CLICOLOR_FORCE", "NO_COLOR"])
    );
}

#[test]
fn a_misspelt_field_of_a_scene_or_a_script_gets_that_kinds_error() {
    let folder = Folder::new();
    let assets = "assets: { wily: 1, trees: { t: { wait: 1 } } }";
    let scene = format!("{assets}\nagents: {{ ann: {{ brain: t }} }}");
    let script = format!("{assets}\nbrain: t\ndt: 1\nticks: 1");
    for (text, field) in [(&scene, "assets"), (&scene, "agents"), (&script, "assets"), (&script, "brain")] {
        for misspelt in [field.to_uppercase(), field[..field.len() - 1].to_owned()] {
            folder.write("a.yaml", text.replacen(field, &misspelt, 1));
            let run = folder.wily(&["check", "a.yaml"]);
            let is_named = run.stderr.contains(&format!("did you mean `{field}`?"));
            assert!(run.status == 2 && is_named && !run.stderr.contains("version"), "{run:?}");
        }
    }
}

#[test]
fn a_warning_has_a_name_and_unused_names_are_reported_only_on_request() {
    let folder = Folder::new();
    folder.write("a.yaml", format!("{DOUBTFUL}actions: {{ flee: {{}}, spare: {{}} }}"));
    folder.write("scene.yaml", "assets: a.yaml\nactions: { flee: [] }\nagents: { ann: { brain: guard } }");
    let names = |arguments: &[&str]| -> Vec<_> {
        let run = folder.wily(&[&["check", "--json"], arguments].concat());
        run.objects().iter().map(|object| object["name"].clone()).collect()
    };
    assert_eq!(names(&["a.yaml"]), ["late_cooldown"]);
    assert_eq!(names(&["a.yaml", "--unused"]), ["late_cooldown", "unused"]);
    assert_eq!(
        names(&["a.yaml", "scene.yaml", "--unused"]).iter().filter(|name| *name == "unused").count(),
        1
    );

    folder.write("a.yaml", format!("{DOUBTFUL}actions: {{ flee: {{}}, spare: {{}} }}\nallow: late_cooldown"));
    assert_eq!(folder.wily(&["check", "--strict", "a.yaml"]).status, 0);
    assert_eq!(folder.wily(&["check", "--strict", "--unused", "a.yaml"]).status, 1);
}

#[test]
fn the_examples_and_the_benchmarks_have_no_warning() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let examples = root.join("examples").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let folders = examples.filter(|path| path.is_dir()).chain([root.join("benches/assets")]);
    let files = folders.flat_map(|path| path.read_dir().unwrap()).map(|entry| entry.unwrap().path());
    let files = Vec::from_iter(files.filter(|path| path.extension().is_some_and(|it| it == "yaml")));
    assert!(files.len() > 10, "{files:?}");
    for file in files {
        let run = Folder::new().wily(&["check", "--strict", file.to_str().unwrap()]);
        assert_eq!(run.status, 0, "{run:?}");
    }
}
