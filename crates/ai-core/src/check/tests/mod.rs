mod builders;
mod domains;
mod errors;
mod files;
mod limits;
mod model;
mod modes;
mod sharing;
#[cfg(feature = "debug")]
mod survey;
mod warnings;

use super::{Checked, check};
use crate::document::{Diagnostic, Source};

/// Declarations that the tests' snippets share. A snippet is a second file, so its lines count from 1.
const PRELUDE: &str = "
wily: 1
keys:
  health: { type: float, default: 100 }
  coins: int
  armed: bool
  target: entity
  home: vec3
  stance: { type: enum, values: [calm, alert] }
  hit: trigger
  beds: { type: list, scope: world, fields: { comfort: float, taken: bool } }
beliefs:
  hurt: health < 25
actions:
  move_to: { to: vec3, speed: { type: float, default: 1.5 } }
  flee: {}
  eat: {}
";

fn sources(snippet: &str) -> [Source; 2] {
    [Source::new("prelude.yaml", PRELUDE), Source::new("test.yaml", format!("{snippet}\nwily: 1"))]
}

fn load(snippet: &str) -> Checked {
    check(&sources(snippet), None).unwrap()
}

fn errors(snippet: &str) -> Vec<Diagnostic> {
    check(&sources(snippet), None).expect_err(snippet).diagnostics().to_vec()
}

/// The text from a diagnostic's column to the end of its line.
fn pointed_at(diagnostic: &Diagnostic, text: &str) -> String {
    let line = text.lines().nth(diagnostic.line().unwrap() - 1).unwrap();
    line.chars().skip(diagnostic.column().unwrap() - 1).collect()
}

/// Each case is a snippet, the text that its one error points at, and words of the message.
#[track_caller]
fn assert_one_error_each(cases: &[(impl AsRef<str>, &str, &str)]) {
    let mut failures = Vec::new();
    for (snippet, place, words) in cases {
        let snippet = snippet.as_ref();
        let found = check(&sources(snippet), None).err().map_or(Vec::new(), |it| it.diagnostics().to_vec());
        let is_right = |error: &Diagnostic| {
            let headline = error.to_string().lines().next().unwrap().to_owned();
            headline.contains(words) && pointed_at(error, &format!("{snippet}\nwily: 1")).starts_with(place)
        };
        if !matches!(found.as_slice(), [error] if is_right(error)) {
            let found: Vec<String> = found.iter().map(Diagnostic::to_string).collect();
            failures.push(format!("{snippet}\nwanted {words:?} at {place:?}, got:\n{}\n", found.join("\n")));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
