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
