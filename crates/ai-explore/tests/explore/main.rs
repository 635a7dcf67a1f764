//! What exploring finds in brains whose faults are known.

mod nodes;
mod proofs;
mod rules;
mod symptoms;

use ai_core::{Library, Source};
use ai_explore::{Fault, Finding, Report, RuleStanding, Settings, explore};
use ai_sandbox::script::Script;

const BUDGET: u64 = 100_000;

/// Explores `main`, and checks that the script of each broken rule does break it, in its last tick.
fn explored(asset: &str) -> Report {
    let library = Library::from_yaml(&format!("wily: 1\n{asset}")).unwrap_or_else(|error| panic!("{error}"));
    let settings = Settings { budget: BUDGET, ..Settings::default() };
    let report = explore(&library, library.brain("main").unwrap(), settings, |_| {}).unwrap();
    let inline = ai_core::internal::document::Reader::new().parse(&library.sources()[0]).unwrap().to_json();
    for Finding { fault, script, .. } in &report.findings {
        let text = script.text(&inline);
        let played =
            Script::read(&Source::new("found.yaml", &text), ".").unwrap_or_else(|error| panic!("{error}"));
        let verdict = played.test().unwrap();
        assert!(verdict.faults.is_empty() && played.warnings().is_empty(), "{text}");
        if let Fault::BrokenRule { name, .. } = fault {
            let last = verdict.breaches.iter().find(|breach| breach.rule.rule == *name);
            assert_eq!(last.map(|breach| breach.tick + 1), Some(script.ticks), "{text}");
        }
    }
    report
}

fn standings(report: &Report) -> Vec<RuleStanding> {
    report.rules.iter().map(|(_, standing)| *standing).collect()
}

/// The first finding's script, from `brain` on.
fn script(report: &Report) -> String {
    let text = report.findings[0].script.text("");
    text[text.find("brain:").unwrap()..].to_owned()
}
