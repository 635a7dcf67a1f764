mod errands;
mod exhaustive;

use crate::document::Reader;
use crate::*;

const ASSET: &str = "
wily: 1
keys:
  hunger: { type: float, default: 50 }
  coins: int
  has_food: bool
  is_open: { type: bool, default: true }
  rested: bool
  unmentioned: int
  market: vec3
  mood: { type: enum, values: [calm, wild] }
  beds: { type: list, fields: { comfort: float, taken: bool } }
beliefs:
  at_market: distance(self, market) < 3
  is_rich: coins > 100
actions: { eat: {}, buy_food: {}, work: {}, go_to_market: {}, sleep: {}, steal: {} }
trees:
  idle: { wait: 1 }
goap:
  day:
    goals:
      fed: { want: [hunger < 20], if: mood == wild }
    actions:
      eat: { needs: [has_food], gives: [hunger = 0, not has_food] }
      buy_food: { while: is_open, needs: [at_market, coins >= 2], gives: [has_food, coins -= 2] }
      work: { gives: [coins += 1], cost: 3 }
      go_to_market: { gives: [at_market], cost: '1 + distance(self, market) / 10' }
      steal: { if: is_rich, gives: [has_food], cost: -5 }
      sleep: { for_each: bed in beds, if: not bed.taken, gives: [rested], cost: 10 - bed.comfort }
  errand:
    params: { price: float }
    actions:
      work: { gives: [coins += 1], cost: price }
";

fn library() -> Library {
    Library::from_yaml(ASSET).unwrap()
}

fn read(library: &Library, mapping: &str) -> Result<Situation, LoadError> {
    let (mut reader, mut situation) = (Reader::new(), Situation::new(library));
    let mapping = reader.parse(&Source::new("set", mapping)).unwrap();
    situation.read(&mut reader, &mapping);
    reader.finish_with(Some(situation))
}

/// The plan and its cost, or the explanation with the reason for each unavailable action.
fn answer(objective: &Objective, situation: &Situation) -> String {
    match Planner::new().plan(objective, situation, 100_000).unwrap() {
        PlanAnswer::Plan(plan) => {
            format!("{} = {}", plan.steps().map(|step| step.name).collect::<Vec<_>>().join(" "), plan.cost())
        }
        PlanAnswer::NoPlan(none) => {
            let unmet = none.explain().remove(0);
            let reasons =
                unmet.providers.iter().filter_map(|it| none.why_unavailable(it.unavailable_action()?));
            format!("{}: {unmet} {:?}", none.failure(), reasons.collect::<Vec<_>>())
        }
    }
}

fn answer_to(want: &str, set: &str) -> String {
    let library = library();
    answer(&Objective::for_facts(&library, "day", [want]).unwrap(), &read(&library, set).unwrap())
}

#[test]
fn a_named_goal_is_planned_for_with_costs_from_the_situation() {
    let library = library();
    let fed = Objective::for_goal(&library, "day", "fed").unwrap();
    let mut situation = Situation::new(&library);
    situation.set(library.key::<i32>("coins").unwrap(), 2).unwrap();
    situation.set(library.key::<Vec3>("market").unwrap(), [2000.0, 0.0, 0.0]).unwrap();
    situation.set_position([0.0; 3]).unwrap();
    situation.set_units_per_metre(100.0).unwrap();
    assert_eq!(answer(&fed, &situation), "go_to_market buy_food eat = 5");

    situation.assume(library.belief("at_market").unwrap(), true).unwrap();
    assert_eq!(answer(&fed, &situation), "buy_food eat = 2");
    situation.reset();
    assert!(answer(&fed, &situation).starts_with("unreachable"));
}

#[test]
fn an_assumed_belief_opens_gates_too_and_a_cost_below_zero_is_zero() {
    assert_eq!(answer_to("hunger < 20", "is_rich: true"), "steal eat = 1");
}

#[test]
fn a_fact_may_be_about_a_key_that_the_domain_never_mentions() {
    assert_eq!(answer_to("unmentioned == 4", "unmentioned: 4"), " = 0");
    assert_eq!(answer_to("market is set", "market: [1, 2, 3]"), " = 0");
    assert_eq!(
        answer_to("mood == wild", "{}"),
        "unreachable: `mood == wild` is unmet (the value is calm): nothing gives it []"
    );
}

#[test]
fn an_unavailable_action_is_traced_to_its_gate_its_cost_or_its_list() {
    assert!(
        answer_to("has_food", "is_open: false")
            .ends_with(r#"["`while: is_open` is false", "`if: is_rich` is false"]"#)
    );
    assert!(
        answer_to("at_market", "{}")
            .ends_with(r#"["its cost, `1 + distance(self, market) / 10`, is unset"]"#)
    );
    assert!(answer_to("rested", "{}").ends_with(r#"["the list `beds` is empty"]"#));
    let taken = answer_to("rested", "beds: [{ entity: 1, taken: true }]");
    assert!(taken.ends_with(r#"["no `bed` in `beds` passes its gate and has a cost"]"#));
}

#[test]
fn a_for_each_action_costs_what_its_cheapest_open_candidate_does() {
    let library = library();
    let beds = "beds: [{ entity: 1, comfort: 2 }, { entity: 2, comfort: 9, taken: true }, { entity: 3, comfort: 6 }]";
    let (rested, situation) =
        (Objective::for_facts(&library, "day", ["rested"]).unwrap(), read(&library, beds).unwrap());
    let mut planner = Planner::new();
    let PlanAnswer::Plan(plan) = planner.plan(&rested, &situation, 1000).unwrap() else { panic!("no plan") };
    let step = plan.steps().next().unwrap();
    assert_eq!((step.name, step.cost, step.candidate), ("sleep", 4.0, Some(EntityId(3))));
}

#[test]
fn a_small_budget_gives_up_and_still_explains() {
    let library = library();
    let (rich, situation) =
        (Objective::for_facts(&library, "day", ["coins > 500"]).unwrap(), Situation::new(&library));
    let mut planner = Planner::new();
    let PlanAnswer::NoPlan(none) = planner.plan(&rich, &situation, 100).unwrap() else { panic!("a plan") };
    assert_eq!(none.failure(), PlanFailure::Budget);
    assert_eq!(none.explain()[0].providers[0].obstacle, Obstacle::NoPlanFound);
}

#[test]
fn wrong_names_and_facts_are_refused_with_their_cause() {
    let library = library();
    let refusal = |result: Result<Objective, PlanError>| result.unwrap_err().to_string();
    assert!(refusal(Objective::for_goal(&library, "dya", "fed")).ends_with("did you mean `day`?"));
    assert!(refusal(Objective::for_goal(&library, "idle", "fed")).contains("no GOAP domain named `idle`"));
    assert!(refusal(Objective::for_goal(&library, "day", "feed")).ends_with("did you mean `fed`?"));
    assert!(refusal(Objective::for_facts(&library, "day", ["coins"])).contains("cannot stand alone"));
    assert!(refusal(Objective::for_facts(&library, "errand", ["rested"])).contains("`price` has no default"));
}

#[test]
fn unfit_values_are_refused_and_change_nothing() {
    let library = library();
    let (mut situation, id) = (Situation::new(&library), |name| library.key_id(name).unwrap());
    for (key, value) in [
        ("hunger", Value::Float(f32::NAN)),
        ("hunger", Value::Bool(true)),
        ("coins", Value::Int(i32::MIN)),
        ("mood", Value::Enum(2)),
        ("beds", Value::Unset),
    ] {
        assert!(matches!(situation.set_value(id(key), value), Err(PlanError::UnfitValue { .. })), "{key}");
    }
    assert!(situation.set_value(KeyId::from_index(99), Value::Unset).is_err());
    assert!(situation.set_list(id("coins"), &[]).is_err());
    assert!(situation.set_list(id("beds"), &[Candidate::new(1, [0.0; 3]); 2]).is_err());
    assert!(situation.set_position([f32::INFINITY; 3]).is_err());
    assert!(situation.set_units_per_metre(0.0).is_err());
    assert_eq!(answer(&Objective::for_facts(&library, "day", ["hunger == 50"]).unwrap(), &situation), " = 0");

    let foreign = Objective::for_goal(&self::library(), "day", "fed").unwrap();
    assert!(matches!(Planner::new().plan(&foreign, &situation, 1), Err(PlanError::OtherLibrary(_))));
}

#[test]
fn every_fault_in_a_written_situation_is_located() {
    let error = read(&library(), "coin: 1\nhunger: much\nat_market: 3\nself: [1]\nbeds: [{ comfort: 1 }]")
        .unwrap_err();
    let lines: Vec<_> = error.diagnostics().iter().filter_map(Diagnostic::line).collect();
    assert_eq!(lines, [1, 2, 3, 4, 5]);
    assert_eq!(error.diagnostics()[0].suggestion(), Some("coins"));
}
