//! Prints results.

use serde_json::json;

use super::target::Verdict;
use super::{Entry, Results};

pub(super) fn print_table(entry: &Entry, results: &Results, verdicts: &[Verdict]) {
    println!("{}: ns per {}", entry.name, entry.unit);
    for (runner, sample) in results {
        let figures = sample.figures.iter().map(|&(name, value)| format!("   {name} {}", rounded(value)));
        println!("  {runner:<20}{:>12}{}", rounded(sample.ns), figures.collect::<String>());
    }
    for verdict in verdicts {
        let word = match verdict.is_met {
            Some(true) => "met",
            Some(false) => "MISSED",
            None => "not measured",
        };
        println!("  {word:<7} {verdict}");
    }
    println!();
}

pub(super) fn print_json(entry: &Entry, results: &Results) {
    for (runner, sample) in results {
        let names = [("workload", entry.name), ("runner", runner)].map(|(field, name)| (field, json!(name)));
        let numbers = [("ns", sample.ns)].into_iter().chain(sample.figures.iter().copied());
        let fields = names.into_iter().chain(numbers.map(|(field, value)| (field, json!(value))));
        let fields: Vec<_> = fields.map(|(field, value)| format!("{}: {value}", json!(field))).collect();
        println!("{{{}}}", fields.join(", "));
    }
}

pub(super) fn print_checked(entry: &Entry, results: &Results, left_out: &[&str]) {
    let runners: Vec<_> = results.iter().map(|(runner, _)| *runner).collect();
    print!("{}: right answers from {}", entry.name, runners.join(", "));
    if !left_out.is_empty() {
        print!("; not run without --release-library: {}", left_out.join(", "));
    }
    println!();
}

/// To about three figures.
pub(super) fn rounded(value: f64) -> String {
    let decimals = match value.abs() {
        _ if value.fract() == 0.0 => 0,
        100.0.. => 0,
        10.0.. => 1,
        1.0.. => 2,
        _ => 3,
    };
    format!("{value:.decimals$}")
}
