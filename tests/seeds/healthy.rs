//! No seed of an embedded scene may have a new finding, and no two may differ in their stats.

use ai_diagnosis::{Finding, Symptom};
use ai_sandbox::EmbeddedScene;

use crate::run::Run;

pub fn check(embedded: EmbeddedScene, seconds: f64, seeds: u64) -> bool {
    let scene = embedded.load().unwrap();
    let play = |seed| [Run::of_at_least(&scene, seed, seconds), Run::of(&scene, seed, scene.duration())];
    let faults = faults_among(&(1..=seeds).map(play).collect::<Vec<_>>());
    println!("{}: {seeds} seeds, {} faults", embedded.name(), faults.len());
    faults.iter().take(10).for_each(|fault| println!("  {fault}"));
    faults.is_empty()
}

/// Each seed has a long run, and one of as much as the scene plays by default.
fn faults_among(runs: &[[Run; 2]]) -> Vec<String> {
    let is_meant = |it: &&Finding| (it.symptom, &*it.name) == (Symptom::Flapping, "miller");
    let findings = runs.iter().flat_map(|[long, _]| &long.findings).filter(|it| !is_meant(it));
    let mut faults: Vec<String> = findings.map(Finding::to_string).collect();
    for (seed, [long, short]) in (1..).zip(runs) {
        for (good_seed, [good_long, good_short]) in (1..).zip(runs).filter(|(other, _)| *other != seed) {
            for (run, good) in [(long, good_long), (short, good_short), (short, good_long)] {
                let changes = run.stats.against(&good.stats).unwrap().changes;
                faults.extend(
                    changes.iter().map(|change| format!("seed {seed} against {good_seed}: {change:?}")),
                );
            }
        }
    }
    faults
}
