//! Holds the fault finders to silence on the embedded scenes, and to naming mistakes that are put into the three games.
//!
//! `cargo run --release -p wily-tests --example seeds -- healthy SECONDS SEEDS`, or `-- mistakes [--every-tool]`

mod healthy;
mod mistakes;
mod naming;
mod run;

use std::process::ExitCode;

use ai_sandbox::EmbeddedScene;

use self::mistakes::Effort;

fn on_each(scenes: &[EmbeddedScene], check: impl Fn(EmbeddedScene) -> bool + Sync) -> ExitCode {
    let verdicts: Vec<bool> = std::thread::scope(|scope| {
        let checks: Vec<_> = scenes.iter().map(|scene| scope.spawn(|| check(*scene))).collect();
        checks.into_iter().map(|check| check.join().unwrap()).collect()
    });
    if verdicts.contains(&false) { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let games = [EmbeddedScene::BOSS, EmbeddedScene::SQUAD, EmbeddedScene::COLONY];
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["healthy", seconds, seeds] => on_each(EmbeddedScene::ALL, |scene| {
            healthy::check(scene, seconds.parse().unwrap(), seeds.parse().unwrap())
        }),
        ["mistakes"] => on_each(&games, |game| mistakes::check(game, Effort::Least)),
        ["mistakes", "--every-tool"] => on_each(&games, |game| mistakes::check(game, Effort::EveryTool)),
        _ => panic!("give `healthy SECONDS SEEDS`, or `mistakes [--every-tool]`"),
    }
}
