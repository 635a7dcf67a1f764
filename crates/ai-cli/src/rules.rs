//! Gathers the rules that are broken in a run or a replay, and says so.

use std::collections::{BTreeMap, BTreeSet};

use ai_core::{AgentId, BrokenRule, RuleWatch, World};
use ai_diagnosis::Moment;
use anyhow::Result;
use serde::Serialize;

use crate::logs::printable;
use crate::output::{BAD, Output, counted, styled};

/// Its memory follows the rules and the agents, and not the length of the run.
#[derive(Default)]
pub struct Breaches {
    watch: RuleWatch,
    /// By brain and rule.
    tallies: BTreeMap<(String, String), Tally>,
}

struct Tally {
    text: String,
    first: Moment,
    first_agent: String,
    times: usize,
    agents: BTreeSet<AgentId>,
}

/// One rule, for programs.
#[derive(Serialize)]
struct Line<'a> {
    broken_rule: &'a str,
    brain: &'a str,
    agent: &'a str,
    tick: u64,
    time: f64,
    times: usize,
    agents: usize,
}

impl Breaches {
    /// After a step and its settles.
    pub fn test(&mut self, world: &World, now: Moment) {
        for BrokenRule { agent, brain, rule, text, .. } in self.watch.test(world) {
            let tally = self.tallies.entry((brain, rule)).or_insert_with(|| {
                let first_agent =
                    world.name(agent).ok().flatten().map_or_else(|| agent.to_string(), str::to_owned);
                Tally { text, first: now, first_agent, times: 0, agents: BTreeSet::new() }
            });
            tally.times += 1;
            tally.agents.insert(agent);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.tallies.is_empty()
    }

    /// A line for each rule, in the order in which they were first broken.
    pub fn print(&self, output: &mut Output) -> Result<()> {
        let mut tallies: Vec<_> = self.tallies.iter().collect();
        tallies.sort_by_key(|(_, tally)| tally.first);
        for ((brain, rule), Tally { text, first, first_agent: agent, times, agents }) in tallies {
            let (tick, time, times, agents) = (first.tick, first.seconds(), *times, agents.len());
            if output.is_json() {
                output.json(&Line { broken_rule: rule, brain, agent, tick, time, times, agents })?;
            } else {
                let often = format!("{} by {}", counted(times, "time"), counted(agents, "agent"));
                let text = format!("{rule} ({text}): {often}, first by {agent} at tick {tick} ({first})");
                output.line(format_args!("{}: {}", styled(BAD, "broken rule"), printable(&text)))?;
            }
        }
        Ok(())
    }
}
