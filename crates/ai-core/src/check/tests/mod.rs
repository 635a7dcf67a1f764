mod model;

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
