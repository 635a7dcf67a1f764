use std::path::PathBuf;

use ai_core::internal::document::{Item, Reader};
use ai_core::{
    Library, NoPlan, Objective, Plan, PlanAnswer, PlanFailure, Planner, Provider, Situation, Source,
};
use anyhow::{Context, Result, bail};
use clap::Args;
use serde::Serialize;
use serde_json::{Value, json};

use crate::documents::Documents;
use crate::output::{BAD, GOOD, Output, counted, styled};
use crate::status::Status;

/// A second or two of searching.
const DEFAULT_BUDGET: u64 = 50_000_000;

/// How many domains or goals an error offers.
const LISTED_NAMES: usize = 20;

#[derive(Args)]
pub struct Arguments {
    /// The assets of one library, or a scene or a script that names them
    #[arg(required = true, value_name = "ASSET")]
    assets: Vec<PathBuf>,

    /// The GOAP domain, if there are several
    #[arg(long, value_name = "NAME")]
    domain: Option<String>,

    /// One of the domain's goals, if there are several
    #[arg(long, value_name = "NAME", conflicts_with = "want")]
    goal: Option<String>,

    /// A fact to make true, such as 'hunger < 20'; may be repeated
    #[arg(long, value_name = "FACT")]
    want: Vec<String>,

    /// The value of a key, a belief or `self` at the start; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,

    /// The work after which a search gives up
    #[arg(long, value_name = "N", default_value_t = DEFAULT_BUDGET, value_parser = clap::value_parser!(u64).range(1..))]
    budget: u64,

    /// Answer each line of this file: {"set": {KEY: VALUE}, "want": [FACT]}
    #[arg(long, value_name = "PROBLEMS.jsonl")]
    batch: Option<PathBuf>,
}

pub fn run(arguments: Arguments, output: &mut Output) -> Result<Status> {
    let library = Library::load(&Documents::read(&arguments.assets)?.into_assets()?)?;
    let names: Vec<_> = library.domains().map(|(name, _)| name).collect();
    let domain = match (&arguments.domain, &names[..]) {
        (Some(name), _) => name.as_str(),
        (None, [only]) => only,
        (None, []) => bail!("the assets have no GOAP domain"),
        (None, _) => bail!("choose a domain with --domain: {}", listed(&names)),
    };
    let given = match &arguments.goal {
        Some(goal) => Objective::for_goal(&library, domain, goal)?,
        None => Objective::for_facts(&library, domain, &arguments.want)?,
    };
    let given = (arguments.goal.is_some() || !arguments.want.is_empty()).then_some(given);
    let start = situation(&library, &arguments.set)?;

    if let Some(path) = &arguments.batch {
        let batch = Batch { library: &library, domain, objective: given, start };
        return batch.answer(&Source::from_file(path)?, arguments.budget, output);
    }
    let objective = given.map_or_else(|| only_goal(&library, domain), Ok)?;
    let mut planner = Planner::new();
    let answer = planner.plan(&objective, &start, arguments.budget)?;
    print(answer, "", output)?;
    Ok(Status::found_if(matches!(answer, PlanAnswer::NoPlan(_))))
}

fn only_goal(library: &Library, domain: &str) -> Result<Objective> {
    let goals: Vec<_> =
        library.domains().filter(|(name, _)| *name == domain).flat_map(|(_, goals)| goals).collect();
    match goals[..] {
        [only] => Ok(Objective::for_goal(library, domain, only)?),
        [] => bail!("the domain `{domain}` has no goals; say what to plan for with --want"),
        _ => bail!("say what to plan for with --want, or choose a --goal: {}", listed(&goals)),
    }
}

fn listed(names: &[&str]) -> String {
    let (shown, rest) = names.split_at(names.len().min(LISTED_NAMES));
    shown.join(", ") + &if rest.is_empty() { String::new() } else { format!(", and {} more", rest.len()) }
}

fn situation(library: &Library, settings: &[String]) -> Result<Situation> {
    let (mut reader, mut situation) = (Reader::new(), Situation::new(library));
    for setting in settings {
        let parts = setting.split_once('=').map(|(key, value)| (key.trim(), value.trim()));
        let (key, value) =
            parts.filter(|(key, value)| !key.is_empty() && !value.is_empty()).with_context(|| {
                format!("--set takes KEY=VALUE, or KEY=null to clear a key, not \"{setting:.200}\"")
            })?;
        if let Some(mapping) = reader.parse(&Source::new("--set", format!("{key}: {value}"))) {
            situation.read(&mut reader, &mapping);
        }
    }
    Ok(reader.finish_with(Some(situation))?)
}

/// What the command line gives every problem of a batch.
struct Batch<'a> {
    library: &'a Library,
    domain: &'a str,
    /// For the problems that have no `want`.
    objective: Option<Objective>,
    start: Situation,
}

impl Batch<'_> {
    /// Answers every problem or, if any cannot be read, none: an answer is known only by its place.
    fn answer(&self, source: &Source, budget: u64, output: &mut Output) -> Result<Status> {
        let mut reader = Reader::new();
        let problems = reader.parse_lines(source);
        // Each is read again below, so that a long batch does not hold every search's tables at once.
        problems.iter().for_each(|problem| drop(self.read(&mut reader, problem)));
        reader.finish()?;
        let mut planner = Planner::new();
        for (number, problem) in (1..).zip(&problems) {
            let mut reader = Reader::new();
            let read = self.read(&mut reader, problem);
            let (objective, situation) = reader.finish_with(read)?;
            print(planner.plan(&objective, &situation, budget)?, &format!("problem {number}: "), output)?;
        }
        Ok(Status::AllWell)
    }

    fn read(&self, reader: &mut Reader, problem: &Item) -> Option<(Objective, Situation)> {
        if problem.as_mapping().is_none() {
            reader.expected(problem, r#"a problem, such as {"set": {KEY: VALUE}, "want": [FACT]}"#);
            return None;
        }
        // Other fields are ignored, but a `Set` that was would give a wrong answer.
        for (entry, field) in problem.as_mapping()?.iter().flat_map(|entry| [(entry, "set"), (entry, "want")])
        {
            if entry.name() != field && entry.name().eq_ignore_ascii_case(field) {
                reader.wrong_case(&entry.key, entry.name(), field);
                return None;
            }
        }
        let mut situation = self.start.clone();
        if let Some(set) = problem.get("set") {
            situation.read(reader, set);
        }
        let objective = match problem.get("want").filter(|want| !want.is_null()) {
            Some(want) => Objective::read(self.library, self.domain, reader, want),
            None => self.objective.clone().or_else(|| {
                reader.error(problem, "the field `want` is missing, and there is no --goal or --want");
                None
            }),
        };
        Some((objective?, situation))
    }
}

/// A struct, so that the fields keep this order.
#[derive(Serialize)]
struct Answer<'a> {
    plan: Option<Vec<&'a str>>,
    #[serde(flatten)]
    details: Value,
    work: u64,
}

fn print(answer: PlanAnswer, label: &str, output: &mut Output) -> Result<()> {
    if output.is_json() {
        let (plan, details) = match answer {
            PlanAnswer::Plan(plan) => {
                (Some(plan.steps().map(|step| step.name).collect()), plan_details(plan))
            }
            PlanAnswer::NoPlan(none) => (None, failure_details(none)),
        };
        return output.json(&Answer { plan, details, work: answer.work() });
    }
    match answer {
        PlanAnswer::Plan(plan) => print_plan(plan, label, output),
        PlanAnswer::NoPlan(none) => print_failure(none, label, output),
    }
}

fn plan_details(plan: Plan) -> Value {
    let whole = plan.cost() as u64;
    let mut details =
        json!({ "cost": if whole as f64 == plan.cost() { json!(whole) } else { json!(plan.cost()) } });
    if plan.steps().any(|step| step.candidate.is_some()) {
        details["candidates"] =
            plan.steps().map(|step| json!(step.candidate.map(|entity| entity.0))).collect();
    }
    details
}

fn failure_details(none: NoPlan) -> Value {
    let unmet = none.explain().into_iter().map(|fact| {
        let providers =
            fact.providers.iter().map(|it| json!({ "action": *it.name, "reason": reason(none, it) }));
        json!({ "fact": *fact.text, "value": fact.value_text, "providers": providers.collect::<Value>() })
    });
    json!({ "failure": none.failure().to_string(), "unmet": unmet.collect::<Value>() })
}

fn reason(none: NoPlan, provider: &Provider) -> String {
    match provider.unavailable_action().and_then(|action| none.why_unavailable(action)) {
        Some(cause) => format!("{}: {cause}", provider.obstacle),
        None => provider.obstacle.to_string(),
    }
}

/// Costs come from `f32`s, so further digits would be noise.
fn readable(cost: f64) -> String {
    if cost.fract() == 0.0 { cost.to_string() } else { (cost as f32).to_string() }
}

fn print_plan(plan: Plan, label: &str, output: &mut Output) -> Result<()> {
    match plan.steps().len() {
        0 => output.line(format_args!("{label}{}", styled(GOOD, "already met")))?,
        steps => {
            let steps = styled(GOOD, counted(steps, "step"));
            output.line(format_args!("{label}{steps}, cost {}", readable(plan.cost())))?;
        }
    }
    for (number, step) in (1..).zip(plan.steps()) {
        let candidate = step.candidate.map(|entity| format!(" with entity {}", entity.0)).unwrap_or_default();
        output.line(format_args!("{number:>3}. {}{candidate} ({})", step.name, readable(step.cost)))?;
    }
    Ok(())
}

fn print_failure(none: NoPlan, label: &str, output: &mut Output) -> Result<()> {
    let advice = match none.failure() {
        PlanFailure::Budget => "the search gave up; a larger --budget may find a plan",
        _ => "there is no plan",
    };
    output.line(format_args!("{label}{}: {advice}", styled(BAD, none.failure())))?;
    for fact in none.explain() {
        output.line(format_args!("  `{}` is unmet (the value is {})", fact.text, fact.value_text))?;
        if fact.providers.is_empty() {
            output.line("    nothing gives it")?;
        }
        for provider in &fact.providers {
            output.line(format_args!("    {} {}", provider.name, reason(none, provider)))?;
        }
    }
    Ok(())
}
