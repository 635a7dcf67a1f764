//! The planner, with no world.

mod objective;
mod situation;

use std::mem::MaybeUninit;

use ai_core::{NoPlan, Plan, PlanAnswer, PlanFailure, Planner, UnmetFact};

use self::objective::WilyObjective;
use self::situation::WilySituation;
use crate::boundary::{Arena, Poison, WilyBool, WilyStatus, WilyText, create, destroy, enter, fetch, owner};
use crate::ids::WilyEntity;
use crate::value::WilyValue;

/// Finds cheapest plans. It keeps its memory from one search to the next and nothing else.
#[derive(Default)]
pub struct WilyPlanner {
    core: Planner,
    answer: Arena,
    poison: Poison,
}
owner!(WilyPlanner, "the planner");

/// One of WILY_PLAN_*, or zero after a failed call.
pub type WilyPlanResult = u32;

/// There is a plan, and it is a cheapest one.
pub const WILY_PLAN_FOUND: WilyPlanResult = 1;
/// It is proved that there is none.
pub const WILY_PLAN_UNREACHABLE: WilyPlanResult = 2;
/// The budget ran out. There may be one.
pub const WILY_PLAN_BUDGET: WilyPlanResult = 3;

/// One action of a plan.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WilyPlanStep {
    /// Its name in the domain.
    name: WilyText,
    /// What it costs in this situation.
    cost: f64,
    /// For a `for_each` action, the candidate that has that cost.
    candidate: WilyEntity,
    has_candidate: WilyBool,
    /// Its place among the domain's actions.
    action: u32,
}

/// An action that gives an unmet fact.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WilyProvider {
    /// Its name in the domain.
    name: WilyText,
    /// Why it was of no use.
    obstacle: WilyText,
    /// The gate, the cost or the list at the root of that, or empty.
    unavailable_because: WilyText,
    /// Its place among the domain's actions.
    action: u32,
    padding: u32,
}

/// A wanted fact that does not hold.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WilyUnmetFact {
    /// The fact as written.
    text: WilyText,
    /// The value of the key or belief that it reads.
    value: WilyValue,
    /// That value as an asset would write it.
    value_text: WilyText,
    /// The actions that give it or work towards it.
    providers: *const WilyProvider,
    provider_count: usize,
}

/// How a search ended. That there is no plan is an answer, not an error.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct WilyPlan {
    /// In the order to take them. There are none if the objective was already met.
    steps: *const WilyPlanStep,
    step_count: usize,
    /// Where there is no plan, what stands in the way.
    unmet: *const WilyUnmetFact,
    unmet_count: usize,
    /// The sum of the steps' costs.
    cost: f64,
    /// What the search took, in the units of a budget.
    work: u64,
    result: WilyPlanResult,
    padding: u32,
}

fn describe_plan(plan: Plan, arena: &Arena) -> WilyPlan {
    let (steps, step_count) = arena.array(plan.steps().map(|step| WilyPlanStep {
        name: arena.text(step.name),
        cost: step.cost,
        candidate: step.candidate.unwrap_or_default().0,
        has_candidate: step.candidate.is_some().into(),
        action: step.action as u32,
    }));
    WilyPlan { steps, step_count, cost: plan.cost(), result: WILY_PLAN_FOUND, ..WilyPlan::default() }
}

fn describe_failure(no_plan: NoPlan, arena: &Arena) -> WilyPlan {
    let (unmet, unmet_count) =
        arena.array(no_plan.explain().iter().map(|fact| describe_fact(fact, no_plan, arena)));
    let result =
        if no_plan.failure() == PlanFailure::Unreachable { WILY_PLAN_UNREACHABLE } else { WILY_PLAN_BUDGET };
    WilyPlan { unmet, unmet_count, result, ..WilyPlan::default() }
}

fn describe_fact(fact: &UnmetFact, no_plan: NoPlan, arena: &Arena) -> WilyUnmetFact {
    let (providers, provider_count) = arena.array(fact.providers.iter().map(|provider| {
        let cause = provider.unavailable_action().and_then(|action| no_plan.why_unavailable(action));
        WilyProvider {
            name: arena.text(&provider.name),
            obstacle: arena.text(&provider.obstacle),
            unavailable_because: arena.text(cause.unwrap_or_default()),
            action: provider.action as u32,
            padding: 0,
        }
    }));
    WilyUnmetFact {
        text: arena.text(&fact.text),
        value: fact.value.into(),
        value_text: arena.text(&fact.value_text),
        providers,
        provider_count,
    }
}

/// Makes a planner, which serves any library.
#[unsafe(no_mangle)]
pub extern "C" fn wily_planner_create(out_planner: Option<&mut MaybeUninit<*mut WilyPlanner>>) -> WilyStatus {
    create(out_planner, || Ok(WilyPlanner::default()))
}

/// Frees a planner and its last plan.
#[unsafe(no_mangle)]
pub extern "C" fn wily_planner_destroy(planner: Option<Box<WilyPlanner>>) {
    destroy(planner);
}

/// Searches until it has an answer, or has done `budget` units of work.
/// Valid until the next wily_planner_plan on this planner, or until it is destroyed.
#[unsafe(no_mangle)]
pub extern "C" fn wily_planner_plan(
    planner: Option<&mut WilyPlanner>,
    objective: Option<&WilyObjective>,
    situation: Option<&WilySituation>,
    budget: u64,
    out_plan: Option<&mut MaybeUninit<WilyPlan>>,
) -> WilyStatus {
    fetch(out_plan, || {
        let (planner, objective, situation) = (&mut *enter(planner)?, enter(objective)?, enter(situation)?);
        let answer = planner.core.plan(&objective.core, &situation.core, budget)?;
        let described = match answer {
            PlanAnswer::Plan(plan) => describe_plan(plan, planner.answer.emptied()),
            PlanAnswer::NoPlan(no_plan) => describe_failure(no_plan, planner.answer.emptied()),
        };
        Ok(WilyPlan { work: answer.work(), ..described })
    })
}
