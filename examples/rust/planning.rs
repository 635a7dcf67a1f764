//! Plans with no world: `cargo run --example planning`.

use std::error::Error;

use ai_core::{Library, Objective, PlanAnswer, Planner, Situation};

fn plan(purse: i32) -> Result<Vec<String>, Box<dyn Error>> {
    let library = Library::from_yaml(include_str!("../planning/market.yaml"))?;

    let fed = Objective::for_goal(&library, "get_fed", "fed")?;
    let (mut planner, mut situation) = (Planner::new(), Situation::new(&library));
    situation.set(library.key::<f32>("hunger")?, 80.0)?;
    situation.set(library.key::<i32>("coins")?, purse)?;
    situation.assume(library.belief("at_market")?, true)?;

    let lines = match planner.plan(&fed, &situation, 100_000)? {
        PlanAnswer::Plan(plan) => plan.steps().map(|step| step.name.to_owned()).collect(),
        PlanAnswer::NoPlan(none) => none.explain().iter().map(|fact| fact.to_string()).collect(),
    };
    Ok(lines)
}

fn main() -> Result<(), Box<dyn Error>> {
    for purse in [3, 0] {
        println!("With {purse} coins: {}", plan(purse)?.join(", "));
    }
    Ok(())
}

#[test]
fn there_is_a_plan_only_with_coins() {
    assert_eq!(plan(3).unwrap(), ["buy_food", "eat"]);
    assert!(plan(0).unwrap()[0].contains("coins >= 2"));
}
