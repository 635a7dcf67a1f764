//! A common mistake gets one message, which is at its place and names its cause.

use super::samples::{ALL, ASSET, BATCH, JSON_ASSET, SCENE, SCRIPT, Sample, folder};

/// Each case replaces some text of a sample. In the replacement, `▸` marks where the error must point.
#[track_caller]
fn assert_reported(cause: &str, cases: &[(Sample, &str, &str)]) {
    let (folder, mut failures) = (folder(), Vec::new());
    for (sample, old, new) in cases {
        let text = sample.with(old, new);
        let before: Vec<&str> = text.split_once('▸').unwrap().0.split('\n').collect();
        let (line, column) = (before.len(), before[before.len() - 1].chars().count() + 1);
        let run = sample.run(&folder, sample.name, text.replace('▸', ""));
        let errors: Vec<&str> = run.stderr.lines().filter(|line| line.contains(": error: ")).collect();
        let place = format!("{}:{line}:{column}: ", sample.name);
        if !matches!(errors[..], [error] if run.status == 2 && error.starts_with(&place) && error.contains(cause))
        {
            failures.push(format!("{new:?} should give {place}…{cause}…, not:\n{}", run.stderr));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn a_tab() {
    assert_reported(
        "a tab cannot indent",
        &[
            (ASSET, "  no: bool", "▸\tno: bool"),
            (ASSET, "  on: {", "▸\ton: {"),
            (ASSET, "    do: бежать", "\n  ▸\tdo: бежать"),
            (SCRIPT, "    keys:", "▸\tkeys:"),
            (SCRIPT, "  - 1 start", "▸\t- 1 start"),
            (SCENE, "    at:", "▸\t\tat:"),
            (SCENE, "  守衛:", "▸\t守衛:"),
        ],
    );
    assert_reported("cannot hold a tab", &[(BATCH, "on == off", "on▸\t== off")]);
}

#[test]
fn curly_quotes() {
    assert_reported(
        "curly quotes",
        &[
            (ASSET, "do: бежать", "do: ▸“бежать”"),
            (ASSET, "'distance(self, home) < 3'", "▸‘distance(self, home) < 3’"),
            (ASSET, "on == off and", "on == ▸„off“ and"),
            (JSON_ASSET, r#""bool""#, "▸“bool”"),
            (JSON_ASSET, r#""no":"#, "▸“no”:"),
            (JSON_ASSET, r#""bool""#, "\"bool▸”"),
            (SCRIPT, "brain: حارس", "brain: ▸‘حارس’"),
            (SCRIPT, "1 start бежать", "▸“1 start бежать”"),
            (SCENE, "on: off,", "on: ▸“off”,"),
            (BATCH, r#""set""#, "▸“set”"),
            (BATCH, r#""off"}"#, "\"off▸”}"),
            (BATCH, r#""on == off""#, "\"on == off▸”"),
        ],
    );
}

#[test]
fn a_decimal_comma() {
    assert_reported(
        "decimal comma",
        &[
            (ASSET, "2.5", "▸2,5"),
            (ASSET, "1.5", "▸1,5"),
            (ASSET, "体力 < 2", "体力 < ▸2,5"),
            (ASSET, "体力 > 2", "▸体力 > 2,5"),
            (ASSET, "[1, 2, 3]", "[1, ▸2,5, 3]"),
            (ASSET, "until: 'distance(self, home) < 3'", "wait: [▸0,5, 2]"),
            (JSON_ASSET, "2.5", "▸2,5"),
            (SCRIPT, "0.5", "▸0,5"),
            (SCRIPT, "1.5", "▸1,5"),
            (SCRIPT, "[1, 2, 3]", "[▸1,5, 2, 3]"),
            (SCENE, "0.5", "▸0,5"),
            (SCENE, "1.5", "▸1,5"),
            (SCENE, "[1, 2]", "[1, ▸2,5]"),
            (BATCH, "1.5", "1,▸5"),
            (BATCH, "1.5", "▸\"1,5\""),
            (BATCH, "体力 > 2", "体力 > ▸2,5"),
            (BATCH, "[1, 2, 3]", "[1, 2, ▸3,5]"),
        ],
    );
}

#[test]
fn a_duplicate_key() {
    assert_reported(
        "duplicate key",
        &[
            (ASSET, "  no: bool", "  no: bool\n  ▸no: int"),
            (ASSET, "default: 2.5", "default: 2.5, ▸default: 3"),
            (JSON_ASSET, r#""wait": 1"#, r#""wait": 1, ▸"wait": 2"#),
            (SCRIPT, "ticks: 3", "ticks: 3\n▸ticks: 4"),
            (SCENE, "no: true", "no: true, ▸no: false"),
            (BATCH, r#""no": true"#, r#""no": true, ▸"no": false"#),
        ],
    );
}

#[test]
fn the_wrong_letter_case() {
    assert_reported(
        "letter case",
        &[
            (ASSET, "wily:", "▸Wily:"),
            (ASSET, "cost:", "▸Cost:"),
            (ASSET, "no: bool", "no: ▸Bool"),
            (ASSET, "do: бежать", "do: ▸Бежать"),
            (ASSET, "no and", "no ▸AND"),
            (ASSET, "no and", "▸NOT no and"),
            (ASSET, "distance(", "▸Distance("),
            (ASSET, "on = off", "on = ▸Off"),
            (ASSET, "want: [no", "want: [▸Not no"),
            (ASSET, "want: [no", "want: [no == ▸True"),
            (JSON_ASSET, r#""default""#, r#"▸"Default""#),
            (SCRIPT, "ticks:", "▸Ticks:"),
            (SCRIPT, "on: off,", "on: ▸OFF,"),
            (SCRIPT, "1 start", "1 ▸Start"),
            (SCRIPT, "start бежать", "start ▸Бежать"),
            (SCRIPT, "Shared Things/The Library.YAML", "▸Shared Things/The Library.yaml"),
            (SCENE, "Shared Things", "▸shared things"),
            (SCENE, "no: true", "▸No: true"),
            (SCENE, "wait:", "▸Wait:"),
            (BATCH, r#""set""#, r#"▸"Set""#),
            (BATCH, r#""want""#, r#"▸"WANT""#),
            (BATCH, r#""no":"#, r#"▸"NO":"#),
            (BATCH, "true", "▸True"),
        ]
        .into_iter()
        // Elsewhere a path may be found in any case.
        .filter(|(_, old, _)| cfg!(target_os = "linux") || !old.starts_with("Shared"))
        .collect::<Vec<_>>(),
    );
}

#[test]
fn two_ampersands_for_and() {
    let in_conditions = [ASSET, JSON_ASSET, SCRIPT, SCENE].map(|sample| (sample, "no and", "no ▸&&"));
    assert_reported("write `and`", &in_conditions);
    assert_reported(
        "list each by itself",
        &[
            (ASSET, "[no, on == off]", "[no ▸&& on == off]"),
            (ASSET, "[no, on = off]", "[no▸ and on = off]"),
            (BATCH, r#"no", "on == off"#, "no ▸&& on == off"),
        ],
    );
}

#[test]
fn an_unquoted_call_that_its_comma_splits() {
    let unquoted = |sample| (sample, "'distance(self, home) < 3'", "▸distance(self, home) < 3");
    assert_reported("a comma ends the value", &[ASSET, SCRIPT, SCENE].map(unquoted));
}

#[test]
fn what_a_paste_or_an_export_leaves() {
    assert_reported("no-break space", &[(ASSET, "wily: 1\n", "wily▸:\u{a0}1\n\n")]);
    assert_reported("Markdown fence", &[(BATCH, "{", "▸```jsonl\n{"), (SCENE, "assets", "▸```yaml\nassets")]);
    assert_reported("no comma may come", &[(BATCH, r#""no"]}"#, r#""no"],▸}"#)]);
    assert_reported("finite number", &[(BATCH, "1.5", "▸NaN")]);
    assert_reported("on a line of its own", &[(BATCH, BATCH.text, "▸[\n  {\"want\": [\"no\"]}\n]\n")]);
}

#[test]
fn an_empty_file() {
    for text in ["▸", "▸\n \n", "▸# Nothing yet.\n"] {
        assert_reported("the file is empty", &ALL.map(|sample| (sample, sample.text, text)));
    }
}

#[test]
fn a_missing_or_newer_version() {
    assert_reported(
        "add `wily: 1`",
        &[
            (ASSET, "wily: 1\n", "▸"),
            (JSON_ASSET, "{\n  \"wily\": 1,", "▸{"),
            (SCRIPT, "wily: 1\n    ", "▸"),
            (SCENE, "wily: 1\n    ", "▸"),
        ],
    );
    let newer = [ASSET, SCRIPT, SCENE].map(|sample| (sample, "wily: 1", "wily: ▸2"));
    assert_reported("newer format", &newer);
    assert_reported("newer format", &[(JSON_ASSET, "\"wily\": 1", "\"wily\": ▸2")]);
}
