//! Ordinary mistakes in the three games, and which tools name the node of each. `mistakes/README.md` has the method.

use ai_sandbox::{EmbeddedScene, Scene};
use serde::Deserialize;

use crate::naming::{Naming, Place};
use crate::run::Run;

const SETS: [(&str, &str); 3] = [
    ("first", include_str!("mistakes/first.json")),
    ("second", include_str!("mistakes/second.json")),
    ("third", include_str!("mistakes/third.json")),
];
const SECONDS: f64 = 1200.0;
/// The stats name a node if it is among this many places that have changed.
const FIRST_FEW: usize = 5;

#[derive(Deserialize)]
struct Mistake {
    name: String,
    game: String,
    edits: Vec<Edit>,
    /// Where the nodes begin that would lead somebody to it, as `FILE:LINE`.
    lines: Vec<String>,
    /// No tool names it.
    #[serde(default)]
    missed: bool,
}

#[derive(Deserialize)]
struct Edit {
    file: String,
    from: String,
    to: String,
}

impl Mistake {
    fn put_into(&self, game: EmbeddedScene) -> Scene {
        let edit = |text: String, Edit { from, to, .. }: &Edit| {
            assert!(text.contains(from), "{} no longer fits its game", self.name);
            text.replacen(from, to, 1)
        };
        let edits_of = |file: String| self.edits.iter().filter(move |edit| edit.file == file);
        game.load_edited(|file, text| edits_of(file.to_owned()).fold(text.to_owned(), edit)).unwrap()
    }

    /// Those that name its node, in words; or else what the stats name instead.
    fn tools(&self, game: EmbeddedScene, good: &Run, effort: Effort) -> Result<Vec<String>, Vec<Place>> {
        let scene = self.put_into(game);
        let (naming, run) = (Naming::new(scene.library()), Run::of_at_least(&scene, 0, SECONDS));
        let rank =
            |places: &[Place]| places.iter().position(|it| it.iter().any(|line| self.lines.contains(line)));
        let (mut tools, changed) = (Vec::new(), naming.by_stats(&run, good));
        tools.extend(rank(&naming.by_check()).map(|_| "check".to_owned()));
        tools.extend(rank(&naming.by_diagnose(&run)).map(|_| "diagnose".to_owned()));
        let by_stats = rank(&changed).filter(|rank| *rank < FIRST_FEW);
        tools.extend(by_stats.map(|rank| format!("stats ({} of {})", rank + 1, changed.len())));
        if effort == Effort::EveryTool || tools.is_empty() {
            tools.extend(rank(&naming.by_explore(&run)).map(|_| "explore".to_owned()));
        }
        if tools.is_empty() { Err(changed) } else { Ok(tools) }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    EveryTool,
    /// Exploring takes the longest, and is left out where another tool has named the node.
    Least,
}

/// Prints a line for each mistake in that game. Fails if one is named or missed against what its file says.
pub fn check(game: EmbeddedScene, effort: Effort) -> bool {
    let good = Run::of_at_least(&game.load().unwrap(), 1, SECONDS);
    let mut is_as_expected = true;
    for (set, text) in SETS {
        let mistakes: Vec<Mistake> = serde_json::from_str(text).unwrap();
        for mistake in mistakes.iter().filter(|it| it.game == game.name()) {
            let tools = mistake.tools(game, &good, effort);
            let remark = if tools.is_err() == mistake.missed { "" } else { " (UNEXPECTED)" };
            is_as_expected &= remark.is_empty();
            let verdict = match tools {
                Ok(tools) => tools.join(", "),
                Err(changed) => format!("missed; the stats name {changed:?}, and not {:?}", mistake.lines),
            };
            println!("{set} {} {}{remark}: {verdict}", mistake.game, mistake.name);
        }
    }
    is_as_expected
}
