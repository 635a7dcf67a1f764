//! The village's assets as a designer might have them on different days.

use ai_sandbox::{EmbeddedScene, Scene};

/// A file, some text in it, and what replaces that.
pub type Edit = (&'static str, &'static str, &'static str);

/// Each differs from the one before in running nodes. The last has an action, keys and a brain of its own.
pub const EDITIONS: [&[Edit]; 3] = [
    &[],
    &[
        ("villagers.yaml", "stroll: { weight: 0.25 }", "amble: { weight: 0.3, do: stroll }"),
        ("villagers.yaml", "earn_a_coin:", "labour:"),
        ("guards.yaml", "name: patrol", "name: rounds"),
        ("guards.yaml", "radius: 18, lose_radius: 24", "radius: 22, lose_radius: 30"),
        ("miller.yaml", "commitment: 0\n", "commitment: 2\n"),
    ],
    &[
        ("villagers.yaml", "  hunger: float", "  piety: int\n  shrine: vec3\n  hunger: float"),
        ("villagers.yaml", "  hide: {}", "  pray: {}\n  hide: {}"),
        (
            "villagers.yaml",
            "      earn:",
            "      pray: { cooldown: 40, finally: { piety: piety + 1 } }\n      toil:",
        ),
        ("villagers.yaml", "  odd_job:", "  pilgrim: { sequence: [do: pray, do: stroll] }\n  odd_job:"),
        ("guards.yaml", "call: { seconds: 20, scope: group", "call: { seconds: 10, scope: world"),
    ],
];

/// The village with 30 villagers, which a debug build plays quickly.
#[cfg(test)]
pub const HAMLET: &[Edit] =
    &[("scene.yaml", "count: 150", "count: 15"), ("scene.yaml", "count: 141", "count: 15")];

pub fn village(edits: &[Edit]) -> Scene {
    let edit = |name: &str, text: &str| {
        edits.iter().filter(|(file, ..)| *file == name).fold(
            text.replace("\r\n", "\n"),
            |text, (_, old, new)| {
                assert!(text.contains(old), "{name} no longer has {old:?}");
                text.replacen(old, new, 1)
            },
        )
    };
    EmbeddedScene::VILLAGE.load_edited(edit).unwrap()
}
