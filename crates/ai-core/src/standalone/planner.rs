use std::sync::Arc;

use super::answer::Asked;
use super::objective::Prepared;
use super::situation::Considering;
use super::{NoPlan, Objective, Plan, PlanAnswer, PlanError, PlanFailure, Situation, costs};
use crate::planner::{Problem, Search, SearchEnd};

/// Finds cheapest plans, with no world.
///
/// It keeps its memory from one search to the next and nothing else, so an answer never depends on earlier ones.
///
/// ```
/// use ai_core::{Library, Objective, PlanAnswer, Planner, Situation};
///
/// let library = Library::from_json(r#"{
///     "wily": 1,
///     "keys": { "coins": "int", "fed": "bool" },
///     "actions": { "work": {}, "dine": {} },
///     "goap": { "day": { "actions": {
///         "work": { "gives": ["coins += 1"], "cost": 3 },
///         "dine": { "needs": ["coins >= 2"], "gives": ["fed", "coins -= 2"] }
///     } } }
/// }"#)?;
/// let objective = Objective::for_facts(&library, "day", ["fed"])?;
/// let mut situation = Situation::new(&library);
/// situation.set(library.key::<i32>("coins")?, 1)?;
///
/// let mut planner = Planner::new();
/// let PlanAnswer::Plan(plan) = planner.plan(&objective, &situation, 100_000)? else { panic!("no plan") };
/// assert_eq!(plan.steps().map(|step| step.name).collect::<Vec<_>>(), ["work", "dine"]);
/// assert_eq!(plan.cost(), 4.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Default)]
pub struct Planner {
    problem: Problem,
    search: Search,
}

impl Planner {
    /// A planner that has no memory yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Searches until it has an answer, or has done `budget` units of work.
    ///
    /// # Errors
    /// If the objective and the situation were made from different libraries.
    pub fn plan<'a>(
        &'a mut self,
        objective: &'a Objective,
        situation: &'a Situation,
        budget: u64,
    ) -> Result<PlanAnswer<'a>, PlanError> {
        let (objective, Self { problem, search }) = (&*objective.0, self);
        if !Arc::ptr_eq(&objective.library.0, &situation.library.0) {
            return Err(PlanError::OtherLibrary("situation"));
        }
        pose(objective, situation, problem);
        search.begin(&objective.space, problem, budget);
        let end = search.advance(&objective.space, u64::MAX);
        let asked = Asked { objective, situation, problem, search };
        Ok(match end {
            Some(SearchEnd::Found) => PlanAnswer::Plan(Plan(asked)),
            Some(SearchEnd::Unreachable) => PlanAnswer::NoPlan(NoPlan(asked, PlanFailure::Unreachable)),
            Some(SearchEnd::Budget) | None => PlanAnswer::NoPlan(NoPlan(asked, PlanFailure::Budget)),
        })
    }
}

pub(super) fn pose(objective: &Prepared, situation: &Situation, problem: &mut Problem) {
    problem.state.clear();
    problem.state.extend(objective.space.subjects().iter().map(|&subject| situation.number_of(subject)));
    problem.state.extend(objective.inputs.amounts(&Considering { situation, action: None }));
    problem.costs.clone_from(&objective.fixed_costs);
    for varying in &objective.varying {
        problem.costs[varying.index] = costs::current(objective, varying, None, situation).0;
    }
    let places = &objective.space.places;
    for place in 0..places.count() {
        problem.costs.extend(places.copied().iter().map(
            |&action| match objective.varying(action as usize) {
                Some(varying) => costs::current(objective, varying, Some(place), situation).0,
                None => objective.fixed_costs[action as usize],
            },
        ));
    }
}
