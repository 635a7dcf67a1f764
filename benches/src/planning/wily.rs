//! Wily's standalone planner. Reading the situation, the search and reading the plan are timed.

use std::collections::BTreeMap;
use std::time::Duration;

use ai_core::{Library, Objective, PlanAnswer, PlanFailure, Planner, Situation, Value};
use anyhow::{Context, Result, ensure};

use super::suite::{Problem, Suite};
use crate::harness::{Sample, timed};

const BUDGET: u64 = 50_000_000;

struct Question<'a> {
    number: usize,
    problem: &'a Problem,
    objective: Objective,
    situation: Situation,
}

/// Time and work, over some problems.
#[derive(Default)]
struct Effort {
    time: Duration,
    work: u64,
}

pub fn run(suite: &Suite, stride: usize) -> Result<Sample> {
    let mut load = Duration::ZERO;
    let library = timed(&mut load, || Library::from_json(suite.asset))?;
    let mut objectives = BTreeMap::new();
    let mut questions = Vec::new();
    for (number, problem) in suite.problems.iter().enumerate() {
        let want: Vec<&str> = problem.want.iter().map(|fact| fact.text.as_str()).collect();
        if !objectives.contains_key(&want) {
            objectives.insert(
                want.clone(),
                timed(&mut load, || Objective::for_facts(&library, &suite.domain, &want))?,
            );
        }
        let (objective, situation) = (objectives[&want].clone(), situation(suite, &library, problem)?);
        questions.push(Question { number, problem, objective, situation });
    }

    let (sampled, others): (Vec<_>, Vec<_>) =
        questions.iter().partition(|question| question.number % stride == 0);
    let mut planner = Planner::new();
    let rest = answer(suite, &mut planner, &others)?;
    let sample = answer(suite, &mut planner, &sampled)?;
    let (nanoseconds, work) = ((rest.time + sample.time).as_nanos() as f64, (rest.work + sample.work) as f64);
    Ok(Sample::new(sample.time, sampled.len())
        .with("ns_over_all", nanoseconds / questions.len() as f64)
        .with("ns_per_work", nanoseconds / work)
        .with("load_ms", load.as_secs_f64() * 1e3))
}

fn situation(suite: &Suite, library: &Library, problem: &Problem) -> Result<Situation> {
    let mut situation = Situation::new(library);
    for (key, &number) in suite.keys.iter().zip(&problem.start) {
        let value = match (key.is_flag, key.values.is_empty()) {
            (true, _) => Value::Bool(number != 0),
            (false, true) => Value::Int(number.try_into()?),
            (false, false) => Value::Enum(number.try_into()?),
        };
        situation.set_value(library.key_id(&key.name)?, value)?;
    }
    Ok(situation)
}

/// Reading the clock costs a good part of a small plan, so it is read once, and the plans are checked afterwards.
fn answer(suite: &Suite, planner: &mut Planner, questions: &[&Question]) -> Result<Effort> {
    let mut effort = Effort::default();
    let (mut steps, mut ends) =
        (Vec::with_capacity(questions.len() * 32), Vec::with_capacity(questions.len()));
    timed(&mut effort.time, || -> Result<()> {
        for question in questions {
            let answer = planner.plan(&question.objective, &question.situation, BUDGET)?;
            effort.work += answer.work();
            ends.push(match answer {
                PlanAnswer::Plan(plan) => {
                    steps.extend(plan.steps().map(|step| step.action));
                    Ok((steps.len() - plan.steps().len()..steps.len(), plan.cost()))
                }
                PlanAnswer::NoPlan(none) => Err(none.failure()),
            });
        }
        Ok(())
    })?;
    for (Question { number, problem, .. }, end) in questions.iter().zip(ends) {
        let is_right = match end {
            Ok((range, reported)) => {
                let names = steps[range].iter().map(|&action| suite.actions[action].name.as_str());
                let cost = suite.simulate(problem, names).with_context(|| format!("problem {number}"))?;
                Some(cost) == problem.cost && reported == cost as f64
            }
            Err(failure) => failure == PlanFailure::Unreachable && problem.cost.is_none(),
        };
        ensure!(is_right, "problem {number} has the wrong answer");
    }
    Ok(effort)
}
