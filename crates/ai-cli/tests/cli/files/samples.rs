//! One clean file of each kind. Each has keys named `no` and `on`, and names in several scripts.

use crate::support::{Folder, Run};

#[derive(Clone, Copy, PartialEq)]
pub struct Sample {
    pub name: &'static str,
    pub text: &'static str,
    /// What reads it. Its path comes next.
    pub command: &'static [&'static str],
    /// Part of the result, which depends on those keys and names.
    pub result: &'static str,
}

pub const ASSET: Sample = Sample {
    name: "asset.yaml",
    text: "\
wily: 1
keys:
  no: bool
  on: { type: enum, values: [yes, off] }
  体力: { type: float, default: 2.5 }
  home: { type: vec3, default: [1, 2, 3] }
actions:
  бежать: {}
trees:
  حارس:
    if: no and on == off and 体力 < 2
    do: бежать
  rest: { until: 'distance(self, home) < 3' }
goap:
  día:
    goals:
      σκοπός: { want: [no, on == off] }
    actions:
      бежать:
        needs: [体力 > 2]
        gives: [no, on = off]
        cost: 1.5
",
    command: &["plan", "--json"],
    result: r#"{"plan":["бежать"],"cost":1.5,"#,
};

pub const JSON_ASSET: Sample = Sample {
    name: "asset.json",
    text: r#"{
  "wily": 1,
  "keys": {
    "no": "bool",
    "on": {"type": "enum", "values": ["yes", "off"]},
    "体力": {"type": "float", "default": 2.5}
  },
  "beliefs": {"ready": "no and on == off"},
  "goap": {"día": {
    "goals": {"σκοπός": {"want": ["no", "on == off"]}},
    "actions": {"бежать": {"needs": ["体力 > 2"], "gives": ["no", "on = off"], "cost": 1.5, "wait": 1}}
  }}
}
"#,
    ..ASSET
};

pub const SCRIPT: Sample = Sample {
    name: "script.yaml",
    text: "\
assets:
  - Shared Things/The Library.YAML
  - wily: 1
    beliefs: { ready: no and on == off, near: 'distance(self, home) < 3' }
brain: حارس
dt: 0.5
ticks: 3
set:
  - tick: 1
    keys: { no: true, on: off, 体力: 1.5, home: [1, 2, 3] }
expect:
  - 1 start бежать
",
    command: &["test", "--json"],
    result: r#"{"tick":1,"command":"start","action":"бежать"}"#,
};

pub const SCENE: Sample = Sample {
    name: "scene.yaml",
    text: "\
assets:
  - Shared Things/The Library.YAML
  - wily: 1
    beliefs: { ready: no and on == off, near: 'distance(self, home) < 3' }
duration: 0.5
agents:
  守衛:
    brain: حارس
    at: [1, 2]
    keys: { no: true, on: off, 体力: 1.5 }
actions:
  бежать: { wait: 5 }
",
    command: &["run", "--trace", "--json"],
    result: r#""agent":"守衛""#,
};

pub const BATCH: Sample = Sample {
    name: "batch.jsonl",
    text: r#"{"set": {"体力": 1.5, "no": true, "on": "off"}, "want": ["no", "on == off"]}
{"set": {"体力": 3, "home": [1, 2, 3]}, "want": ["体力 > 2", "no"]}
"#,
    command: &["plan", "Shared Things/The Library.YAML", "--json", "--batch"],
    result: r#"{"plan":[],"cost":0,"#,
};

pub const ALL: [Sample; 5] = [ASSET, JSON_ASSET, SCRIPT, SCENE, BATCH];

/// With the asset that the other samples name.
pub fn folder() -> Folder {
    let folder = Folder::new();
    for place in ["", "My Files (старые)/"] {
        folder.write(&format!("{place}Shared Things/The Library.YAML"), ASSET.text);
    }
    folder
}

impl Sample {
    pub fn arguments<'a>(&self, path: &'a str) -> Vec<&'a str> {
        [self.command, &[path]].concat()
    }

    pub fn run(&self, folder: &Folder, path: &str, contents: impl AsRef<[u8]>) -> Run {
        folder.write(path, contents);
        folder.wily(&self.arguments(path))
    }

    /// With the first `old` replaced.
    #[track_caller]
    pub fn with(&self, old: &str, new: &str) -> String {
        assert!(self.text.contains(old), "{} has no {old:?}", self.name);
        self.text.replacen(old, new, 1)
    }
}
