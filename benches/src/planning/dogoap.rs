//! dogoap 0.5. Its search cannot be stopped, so it runs in a child process, which ends itself at the cap.

use std::process::{Command, ExitCode, Stdio};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{env, process, thread};

use anyhow::{Context, Result, ensure};
use cpu_time::ProcessTime;
use dogoap::prelude::{
    Action, Compare, Datum, Effect, Goal, LocalState, Mutator, get_effects_from_plan, make_plan,
};

use super::suite::{Clause, Operator, Suite};
use crate::harness::{Sample, timed};

/// A plan that takes longer counts as this, and as unanswered.
const CAP: Duration = Duration::from_millis(250);

/// The first argument of the child. The suite, the first problem and the stride follow.
const CHILD: &str = "--dogoap-child";

/// What the child prints for each problem: nanoseconds, and the steps if it found a plan.
type Line = (u64, Option<Vec<String>>);

pub fn run(name: &str, suite: &Suite, stride: usize) -> Result<Sample> {
    let sampled: Vec<_> = suite.problems.iter().step_by(stride).collect();
    let mut lines: Vec<Line> = Vec::new();
    while lines.len() < sampled.len() {
        let arguments = [CHILD, name, &(lines.len() * stride).to_string(), &stride.to_string()];
        let child = Command::new(env::current_exe()?).args(arguments).stderr(Stdio::inherit()).output()?;
        ensure!(child.status.success() && !child.stdout.is_empty(), "its process failed: {}", child.status);
        for line in serde_json::Deserializer::from_slice(&child.stdout).into_iter() {
            lines.push(line?);
        }
    }

    let (mut time, mut answered, mut cheapest) = (Duration::ZERO, 0, 0);
    for (problem, (nanoseconds, steps)) in sampled.iter().zip(&lines) {
        let taken = Duration::from_nanos(*nanoseconds).min(CAP);
        time += taken;
        if taken < CAP {
            let steps = steps.as_ref().map(|steps| steps.iter().map(String::as_str));
            let cost = steps.map(|steps| suite.simulate(problem, steps)).transpose()?;
            ensure!(cost.is_some() == problem.cost.is_some(), "it disagrees on whether there is a plan");
            answered += 1;
            cheapest += u32::from(cost == problem.cost);
        }
    }
    let percent = |count: u32| 100.0 * f64::from(count) / sampled.len() as f64;
    Ok(Sample::new(time, sampled.len())
        .with("percent_answered", percent(answered))
        .with("percent_right", percent(cheapest)))
}

/// In the child, plans and returns its exit status.
pub fn serve_if_asked() -> Option<ExitCode> {
    let mut arguments = env::args_os().skip(1);
    arguments.next().filter(|first| first == CHILD)?;
    let arguments: Vec<_> = arguments.map(|argument| argument.to_string_lossy().into_owned()).collect();
    let served = serve(&arguments).inspect_err(|error| eprintln!("error: {error:#}"));
    Some(if served.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn serve(arguments: &[String]) -> Result<()> {
    let [name, first, stride] = <&[String; 3]>::try_from(arguments).context("expected three arguments")?;
    let suite = super::suite(name)?;
    let actions = actions(&suite);
    let began = Arc::new(Mutex::new(None));
    let watched = Arc::clone(&began);
    thread::spawn(move || end_at_cap(&watched));

    for problem in suite.problems.iter().skip(first.parse()?).step_by(stride.parse()?) {
        let values = problem.start.iter().enumerate();
        let data = values.map(|(key, &number)| (suite.keys[key].name.clone(), datum(&suite, key, number)));
        let start = LocalState { data: data.collect() };
        let goal = Goal::from_reqs(&comparisons(&suite, &problem.want));

        let mut time = Duration::ZERO;
        *began.lock().unwrap() = Some(ProcessTime::now());
        let plan = timed(&mut time, || make_plan(&start, &actions, &goal));
        *began.lock().unwrap() = None;
        let steps =
            plan.map(|(nodes, _)| get_effects_from_plan(nodes).into_iter().map(|step| step.action).collect());
        print_line(time, steps);
    }
    Ok(())
}

fn end_at_cap(began: &Mutex<Option<ProcessTime>>) {
    loop {
        thread::sleep(CAP / 10);
        // The lock is held until the end, so that the problem cannot be answered as well.
        let began = began.lock().unwrap();
        if began.is_some_and(|began| began.elapsed() > CAP) {
            print_line(CAP, None);
            process::exit(0);
        }
    }
}

fn print_line(time: Duration, steps: Option<Vec<String>>) {
    let line: Line = (time.as_nanos() as u64, steps);
    println!("{}", serde_json::json!(line));
}

fn actions(suite: &Suite) -> Vec<Action> {
    let mutator = |effect: &Clause| {
        let change = if effect.operator == Operator::Add { Mutator::Increment } else { Mutator::Set };
        change(suite.keys[effect.key].name.clone(), datum(suite, effect.key, effect.number))
    };
    let actions = suite.actions.iter().map(|action| Action {
        key: action.name.clone(),
        preconditions: comparisons(suite, &action.needs),
        effects: vec![Effect {
            mutators: action.gives.iter().map(mutator).collect(),
            cost: action.cost as usize,
            ..Effect::new(&action.name)
        }],
    });
    actions.collect()
}

fn comparisons(suite: &Suite, facts: &[Clause]) -> Vec<(String, Compare)> {
    let comparison = |fact: &Clause| {
        let compare = match fact.operator {
            Operator::NotEqual => Compare::NotEquals,
            Operator::AtLeast => Compare::GreaterThanEquals,
            Operator::AtMost => Compare::LessThanEquals,
            Operator::Equal | Operator::Add => Compare::Equals,
        };
        (suite.keys[fact.key].name.clone(), compare(datum(suite, fact.key, fact.number)))
    };
    facts.iter().map(comparison).collect()
}

fn datum(suite: &Suite, key: usize, number: i64) -> Datum {
    match &suite.keys[key] {
        key if key.is_flag => Datum::Bool(number != 0),
        key if key.values.is_empty() => Datum::I64(number),
        _ => Datum::Enum(number as usize),
    }
}
