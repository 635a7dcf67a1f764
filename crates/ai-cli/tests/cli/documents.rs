//! An asset, a scene or a script, given where another kind is expected.

use std::fs;

use crate::support::Folder;

fn with_copy(scene: &str) -> Folder {
    let folder = Folder::new();
    assert_eq!(folder.wily(&["new", ".", "--from", scene]).status, 0);
    folder
}

fn edit(folder: &Folder, name: &str, old: &str, new: &str) {
    folder.write(name, fs::read_to_string(folder.path().join(name)).unwrap().replace(old, new));
}

const CHECK_ALL: [&str; 5] = ["check", "--strict", "guard.test.yaml", "guard.yaml", "scene.yaml"];

#[test]
fn check_takes_every_file_of_a_folder() {
    let run = with_copy("starter").wily(&CHECK_ALL);
    let expected =
        "ok: 6 keys, 4 actions, 1 brain\nok: the script guard.test.yaml\nok: the scene scene.yaml\n";
    assert_eq!((run.status, run.stdout.as_str(), run.stderr.as_str()), (0, expected, ""));
}

#[test]
fn check_finds_the_errors_of_scenes_and_scripts() {
    let folder = with_copy("starter");
    edit(&folder, "scene.yaml", "brain: guard", "brain: gaurd");
    edit(&folder, "guard.test.yaml", "brain: guard", "brain: gaurd");
    let run = folder.wily(&CHECK_ALL);
    assert_eq!((run.status, run.stderr.matches("unknown brain `gaurd`").count()), (2, 2), "{run:?}");
}

#[test]
fn check_reports_a_fault_of_an_asset_once_though_three_files_lead_to_it() {
    for (fault, word, status) in
        [("{ do: look_aroud }", "error:", 2), ("{ cooldown: 1, do: rest }", "warning:", 1)]
    {
        let folder = with_copy("starter");
        edit(&folder, "guard.yaml", "do: look_around", fault);
        let run = folder.wily(&CHECK_ALL);
        assert_eq!((run.status, run.stderr.matches(word).count()), (status, 1), "{run:?}");
    }
}

#[test]
fn a_scene_stands_for_its_assets_in_plan_and_replay() {
    let folder = with_copy("village");
    let plan =
        folder.wily(&["plan", "miller.yaml", "scene.yaml", "--set", "hunger=50", "--set", "has_food=true"]);
    assert!(plan.status == 0 && plan.stdout.contains("1. eat"), "{plan:?}");

    assert_eq!(folder.wily(&["run", "scene.yaml", "--duration", "0:06", "--record", "v.wlog"]).status, 0);
    let replay = || folder.wily(&["replay", "v.wlog", "--assets", "scene.yaml"]).stdout;
    assert_eq!(replay(), "identical: 60 ticks\n");
    edit(&folder, "miller.yaml", "        with:", "        hold: true\n        with:");
    assert!(replay().starts_with("differs: miller"));
}

#[test]
fn the_wrong_thing_to_play_gets_one_line_that_says_what_to_do() {
    let folder = with_copy("starter");
    for (arguments, advice) in [
        (["run", "guard.test.yaml"], "is a script, not a scene; try `wily test guard.test.yaml`"),
        (["test", "scene.yaml"], "is a scene, not a script; try `wily run scene.yaml`"),
        (["run", "."], "is a folder; try `wily run "),
        (
            ["run", "vilage"],
            "neither a file nor an embedded scene (starter, cactus, village, squad, colony, boss)",
        ),
    ] {
        let run = folder.wily(&arguments);
        assert!(run.status == 2 && run.stderr.contains(advice) && run.stderr.lines().count() == 1, "{run:?}");
    }
}

#[test]
fn an_embedded_scene_that_hides_a_copy_says_so() {
    let folder = Folder::new();
    assert_eq!(folder.wily(&["run", "cactus"]).stderr, "");
    folder.wily(&["new", "cactus", "--from", "cactus"]);
    let run = folder.wily(&["run", "cactus"]);
    assert!(run.status == 0 && run.stderr.contains("plays the embedded scene `cactus`, not"), "{run:?}");
}
