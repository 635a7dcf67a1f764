//! Finds out why a goal has no plan, from the search's tables and without a search.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::sync::Arc;

use super::backward::Pairs;
use super::bits::{self, ANY};
use super::places::Places;
use super::problem::{Problem, Task};
use super::relaxation::Relaxation;
use super::space::{SearchSpace, Variable};
use super::unmet::{Obstacle, Provider, RootCause, UnmetFact};
use crate::model::{DomainRules, Fact};
use crate::value::{Value, ValueType};

/// Past this much work on pairs of facts, an explanation goes without them.
const MOST_PAIR_WORK: u64 = 200_000;

/// The goal's facts that do not hold, in the order written.
pub(crate) fn explain(space: &SearchSpace, rules: &DomainRules, problem: &Problem) -> Vec<UnmetFact> {
    let Some(rule) = rules.goals.get(problem.goal) else { return Vec::new() };
    if let Some(without_places) = &space.without_places {
        return explain(without_places, rules, &from_any_place(&settled(space, problem), problem));
    }
    let space = &*settled(space, problem);
    let (mut task, relaxed) = relax(space, problem);
    task.narrow::<ANY>(space, &relaxed);
    let inquiry = Inquiry::new(space, rules, problem, &task, relaxed.reached);
    let indexed = rule.want.iter().filter_map(|fact| Some((fact, space.index_of(fact)?)));
    indexed
        .filter(|&(_, index)| !bits::contains(&task.origins()[0].facts, index))
        .map(|(fact, index)| inquiry.describe(fact, index))
        .collect()
}

/// The space under the problem's amounts.
fn settled<'a>(space: &'a SearchSpace, problem: &Problem) -> Cow<'a, SearchSpace> {
    let Some(dependents) = &space.dependents else { return Cow::Borrowed(space) };
    let (mut copy, mut part) = (space.copy_to_settle(), 0);
    while dependents.settle(part, &mut copy, &problem.state).is_some() {
        part += 1;
    }
    Cow::Owned(copy)
}

fn relax(space: &SearchSpace, problem: &Problem) -> (Task, Relaxation<f64>) {
    let (mut task, mut relaxed) = (Task::default(), Relaxation::default());
    task.load(space, problem, &space.goals[problem.goal]);
    relaxed.begin(space, &task);
    while !relaxed.advance::<ANY>(space, &task, &task.costs, &mut 0) {}
    (task, relaxed)
}

/// The problem without places: an action is available if it is from any place that the agent can get to.
fn from_any_place(space: &SearchSpace, problem: &Problem) -> Problem {
    let (reached, first_fact) =
        (relax(space, problem).1.reached, space.variables[space.subjects().len()].facts.start);
    let mut costs = Vec::new();
    for ((action, place), &cost) in space.places.actions().zip(&problem.costs) {
        if place.is_none() {
            costs.push(cost);
        } else if bits::contains(&reached, first_fact + Places::fact(place)) {
            costs[action as usize] = cost.min(costs[action as usize]);
        }
    }
    Problem { costs, ..problem.clone() }
}

/// As an asset would write it.
fn value_text(variable: &Variable, number: f64) -> String {
    let is_fraction = variable.kind == ValueType::Int && number.fract() != 0.0;
    match Value::from_number(number, if is_fraction { ValueType::Float } else { variable.kind }) {
        Value::Bool(flag) => flag.to_string(),
        Value::Float(float) => float.to_string(),
        Value::Enum(index) if (index as usize) < variable.enum_values.len() => {
            variable.enum_values[index as usize].clone()
        }
        Value::Unset => "unset".to_owned(),
        _ => number.to_string(),
    }
}

/// The next thing to look at, for a fact that cannot be had.
#[derive(Clone, Copy)]
enum Blame {
    Fact(usize),
    Unavailable(usize),
    NothingGives,
}

struct Inquiry<'a> {
    space: &'a SearchSpace,
    rules: &'a DomainRules,
    problem: &'a Problem,
    task: &'a Task,
    reached: Vec<u64>,
    pairs: Option<Pairs>,
    /// By fact.
    written: Vec<Option<&'a Fact>>,
    /// By fact.
    blame: Vec<Option<Blame>>,
}

impl<'a> Inquiry<'a> {
    fn new(
        space: &'a SearchSpace,
        rules: &'a DomainRules,
        problem: &'a Problem,
        task: &'a Task,
        reached: Vec<u64>,
    ) -> Self {
        let (mut pairs, mut spent) = (Pairs::default(), 0);
        pairs.begin(space, task);
        while spent < MOST_PAIR_WORK && !pairs.advance::<ANY>(space, task, &task.costs, &mut spent) {}
        let pairs = (spent < MOST_PAIR_WORK).then_some(pairs);

        let mut written = vec![None; space.facts.len()];
        for fact in rules.facts() {
            if let Some(index) = space.index_of(fact) {
                written[index].get_or_insert(fact);
            }
        }
        let blame = assign_blame(space, task, &reached);
        Self { space, rules, problem, task, reached, pairs, written, blame }
    }

    /// A value in the problem's state.
    fn number(&self, index: usize) -> f64 {
        self.problem.state.get(index).copied().unwrap_or(f64::NAN)
    }

    fn describe(&self, fact: &Fact, index: usize) -> UnmetFact {
        let test = self.space.facts[index];
        let (variable, number) = (&self.space.variables[test.variable], self.number(test.variable));
        let (value, value_text) = (Value::from_number(number, variable.kind), value_text(variable, number));
        let provider =
            |action| Provider { action, name: self.name(action), obstacle: self.obstacle(action, index) };
        let providers = bits::members(&self.space.helpers(index)).map(provider).collect();
        UnmetFact { text: self.text_of(fact, index), value, value_text, providers }
    }

    fn obstacle(&self, action: usize, fact: usize) -> Obstacle {
        if self.task.stated_costs[action].is_nan() {
            return Obstacle::Unavailable;
        }
        let needs = self.space.needs.row(action);
        let missing = bits::difference(needs, &self.reached);
        if let Some(need) = missing.min_by_key(|&need| self.blame[need].is_none()) {
            return self.follow(need);
        }
        if let Some((first, second)) = self.pairs.as_ref().and_then(|pairs| pairs.clash(self.task, needs)) {
            // A need that clashes with itself is out of reach for a deeper reason.
            if first != second {
                return Obstacle::NeedsBoth(self.text(first), self.text(second));
            }
        }
        if !bits::contains(self.space.gives.row(action), fact) {
            return Obstacle::FallsShort;
        }
        let breakers = self.pairs.as_ref().map_or(&self.space.breakers, |pairs| &pairs.breakers);
        bits::members(&self.space.goals[self.task.goal].want)
            .find(|&other| other != fact && bits::contains(breakers.row(other), action))
            .map_or(Obstacle::NoPlanFound, |other| Obstacle::Conflicts(self.text(other)))
    }

    fn follow(&self, mut fact: usize) -> Obstacle {
        let mut chain = Vec::new();
        let cause = loop {
            chain.push(self.text(fact));
            match self.blame[fact] {
                Some(Blame::Fact(need)) => fact = need,
                Some(Blame::Unavailable(action)) => {
                    break RootCause::Unavailable { action, name: self.name(action) };
                }
                Some(Blame::NothingGives) => break RootCause::NothingGives,
                None => break RootCause::Circular,
            }
        };
        Obstacle::Needs { chain, cause }
    }

    fn name(&self, action: usize) -> Arc<str> {
        self.rules.actions[action].name.clone()
    }

    fn text(&self, fact: usize) -> Arc<str> {
        self.written[fact].map(|written| self.text_of(written, fact)).unwrap_or_default()
    }

    /// As written, with the value of its amount.
    fn text_of(&self, fact: &Fact, index: usize) -> Arc<str> {
        let Some(amount) = fact.test.amount() else { return fact.text.clone() };
        let number = self.number(self.space.subjects().len() + amount as usize);
        let variable = &self.space.variables[self.space.facts[index].variable];
        format!("{} ({})", fact.text, value_text(variable, number)).into()
    }
}

/// Points each fact that cannot be had along the shortest way to a root cause. One that has none is in a circle.
fn assign_blame(space: &SearchSpace, task: &Task, reached: &[u64]) -> Vec<Option<Blame>> {
    let mut blame = vec![None; space.facts.len()];
    let mut pending = VecDeque::new();
    for fact in (0..space.facts.len()).filter(|&fact| !bits::contains(reached, fact)) {
        let mut givers = bits::members(space.givers.row(fact)).peekable();
        blame[fact] = match givers.peek() {
            None => Some(Blame::NothingGives),
            Some(_) => givers.find(|&action| task.stated_costs[action].is_nan()).map(Blame::Unavailable),
        };
        pending.extend(blame[fact].map(|_| fact));
    }
    let mut blamed = vec![0; space.action_words];
    while let Some(need) = pending.pop_front() {
        for action in bits::difference(space.users.row(need), &blamed) {
            for fact in bits::difference(space.gives.row(action), reached) {
                if blame[fact].is_none() {
                    blame[fact] = Some(Blame::Fact(need));
                    pending.push_back(fact);
                }
            }
        }
        bits::insert_all(&mut blamed, space.users.row(need));
    }
    blame
}
