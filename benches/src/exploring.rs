//! `explore`: 100 rules, of which 50 are false, on a tree of 2,000 nodes over 60 keys.

use std::time::Duration;

use ai_core::Library;
use ai_explore::{RuleStanding, Settings, explore};
use anyhow::{Result, ensure};
use serde_json::{Map, Value, json};

use crate::harness::{Length, Runner, Sample, Target, Workload, timed};

const MODES: usize = 10;
const TACTICS: usize = 6;
const MOVES: usize = 5;
const NODES: usize = 2000;
const KEYS_OF_EACH_TYPE: usize = 30;

pub fn workload(length: Length) -> Result<Workload> {
    let (asset, truths) = asset();
    let library = Library::from_json(&asset.to_string())?;
    let budget = if length == Length::Full { Settings::default().budget } else { 200_000 };
    let runner = Runner::new("wily", move || {
        let (brain, mut time) = (library.brain("soldier")?, Duration::ZERO);
        let report = timed(&mut time, || {
            explore(&library, brain, Settings { budget, ..Settings::default() }, |_| {})
        })?;
        ensure!(report.nodes[1] == NODES, "the tree has {} nodes", report.nodes[1]);
        for ((name, standing), is_true) in report.rules.iter().zip(&truths) {
            ensure!((*standing != RuleStanding::Broken) == *is_true, "{name} is judged {standing:?}");
        }
        let count = |wanted| report.rules.iter().filter(|(_, standing)| *standing == wanted).count() as f64;
        let longest = report.findings.iter().map(|finding| finding.script.ticks).max().unwrap_or(0);
        Ok(Sample::new(time, truths.len())
            .with("seconds", time.as_secs_f64())
            .with("broken", count(RuleStanding::Broken))
            .with("proved", count(RuleStanding::Proved))
            .with("nodes_reached", report.nodes[0] as f64)
            .with("longest_script", longest as f64))
    });
    Ok(Workload {
        runners: vec![runner.with_most_rounds(2)],
        targets: vec![Target::at_most("wily", 20.0, "seconds")],
    })
}

/// A move of a tactic of a mode. Those gates are over keys that others test too.
#[derive(Clone, Copy)]
struct Move(usize, usize, usize);

impl Move {
    fn mode_gate(self) -> String {
        format!("flag_{} and level_{} > {}", self.0, self.0, 20 + 5 * self.0)
    }

    fn tactic_gate(self) -> String {
        let (flag, level) = (10 + (self.0 + self.1) % 10, 10 + (3 * self.0 + self.1) % 10);
        format!("flag_{flag} and level_{level} < {}", 30 + 7 * self.1)
    }

    fn own_gate(self) -> String {
        let (flag, level) = (20 + (self.1 + self.2) % 10, 20 + (self.0 + self.2) % 10);
        format!("not flag_{flag} or level_{level} >= {}", 50 + self.0 + self.2)
    }

    fn action(self, step: usize) -> String {
        format!("act_{}_{}_{}_{step}", self.0, self.1, self.2)
    }

    fn is_uninterruptible(self) -> bool {
        self.2 == MOVES - 1
    }
}

/// The asset, and whether each of its rules is true.
fn asset() -> (Value, Vec<bool>) {
    let mut actions = Map::from_iter(["flee", "idle"].map(|name| (name.to_owned(), json!({}))));
    // The root, `dead`, `flee`, `idle`, and each mode, tactic and move, leave this many actions beyond five to a move.
    let mut spare = NODES - 4 - MODES * (1 + TACTICS * (1 + MOVES * 6));
    let mut sequence = |at: Move| {
        let extra = usize::from(spare > 0);
        spare -= extra;
        let names: Vec<String> = (0..5 + extra).map(|step| at.action(step)).collect();
        actions.extend(names.iter().map(|name| (name.clone(), json!({}))));
        let steps: Vec<_> = names.iter().map(|name| json!({ "do": name })).collect();
        json!({ "if": at.own_gate(), "uninterruptible": at.is_uninterruptible(), "sequence": steps })
    };
    let mut branches = vec![
        json!({ "while": "health <= 0", "wait": "forever" }),
        json!({ "while": "fear > 80", "do": "flee" }),
    ];
    for mode in 0..MODES {
        let tactics: Vec<_> = (0..TACTICS)
            .map(|tactic| {
                let moves: Vec<_> = (0..MOVES).map(|each| sequence(Move(mode, tactic, each))).collect();
                json!({ "while": Move(mode, tactic, 0).tactic_gate(), "selector": moves })
            })
            .collect();
        branches.push(json!({ "while": Move(mode, 0, 0).mode_gate(), "priority": tactics }));
    }
    branches.push(json!({ "do": "idle" }));

    let mut keys = Map::from_iter([
        ("health".into(), json!({ "type": "float", "default": 100 })),
        ("fear".into(), json!("float")),
    ]);
    for number in 0..KEYS_OF_EACH_TYPE {
        keys.extend([(format!("flag_{number}"), json!("bool")), (format!("level_{number}"), json!("float"))]);
    }
    let (rules, truths): (Map<_, _>, _) = (0..100)
        .map(rule)
        .enumerate()
        .map(|(n, (rule, truth))| ((format!("rule_{n:02}"), rule), truth))
        .unzip();
    let trees = json!({ "soldier": { "priority": branches } });
    (
        json!({ "wily": 1, "keys": keys, "actions": actions, "trees": trees, "rules": { "soldier": rules } }),
        truths,
    )
}

/// Ten of each of ten sorts, spread over the tree.
fn rule(number: usize) -> (Value, bool) {
    let (mode, tactic) = (number / 10, (number * 7 + number / 10) % TACTICS);
    // Of a mode's moves, only the last of each tactic is uninterruptible.
    let (at, shielded) = (Move(mode, tactic, number % (MOVES - 1)), Move(mode, tactic, MOVES - 1));
    let doing = |at: Move| format!("doing({})", at.action(number % 5));
    let never = |at: Move, condition: String| json!({ "never": format!("{} and ({condition})", doing(at)) });
    let soon = |when: String, then: String| json!({ "when": when, "then": then, "within": 2 });
    match number % 10 {
        0 => (never(at, format!("not ({})", at.mode_gate())), true),
        1 => (never(at, format!("not ({})", at.tactic_gate())), true),
        2 => (never(at, doing(Move((mode + 1) % MODES, 0, 0))), true),
        3 => (never(at, "health <= 0".into()), true),
        4 => (soon(format!("not ({})", at.tactic_gate()), format!("not {}", doing(at))), true),
        5 => (never(at, format!("not ({})", at.own_gate())), false),
        6 => (never(shielded, "health <= 0".into()), false),
        7 => (never(at, "fear > 80".into()), false),
        8 => (soon("fear > 80 and health > 0".into(), format!("not {}", doing(at))), false),
        _ => (never(shielded, format!("not ({})", at.mode_gate())), false),
    }
}
