//! Finds out why a goal has no plan, from the search's tables and without a search.

use std::collections::VecDeque;
use std::sync::Arc;

use super::backward::Pairs;
use super::bits::{self, ANY};
use super::problem::{Problem, Task};
use super::relaxation::Relaxation;
use super::space::SearchSpace;
use super::unmet::{Obstacle, Provider, RootCause, UnmetFact};
use crate::model::{DomainRules, Fact};
use crate::value::Value;

/// Past this much work on pairs of facts, an explanation goes without them.
const MOST_PAIR_WORK: u64 = 200_000;

/// The goal's facts that do not hold, in the order written.
pub(crate) fn explain(space: &SearchSpace, rules: &DomainRules, problem: &Problem) -> Vec<UnmetFact> {
    let Some((goal, rule)) = space.goals.get(problem.goal).zip(rules.goals.get(problem.goal)) else {
        return Vec::new();
    };
    let mut task = Task::default();
    task.load(space, problem, goal);
    let mut relaxed = Relaxation::default();
    relaxed.begin(space, &task);
    while !relaxed.advance::<ANY>(space, &task, &task.costs, &mut 0) {}
    task.narrow::<ANY>(space, &relaxed);
    let inquiry = Inquiry::new(space, rules, &task, relaxed.reached);
    let indexed = rule.want.iter().filter_map(|fact| Some((fact, space.index_of(fact)?)));
    indexed
        .filter(|&(_, index)| !bits::contains(&task.origins()[0].facts, index))
        .map(|(fact, index)| inquiry.describe(fact, index, problem))
        .collect()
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
    task: &'a Task,
    reached: Vec<u64>,
    pairs: Option<Pairs>,
    /// By fact.
    texts: Vec<Option<&'a Arc<str>>>,
    /// By fact.
    blame: Vec<Option<Blame>>,
}

impl<'a> Inquiry<'a> {
    fn new(space: &'a SearchSpace, rules: &'a DomainRules, task: &'a Task, reached: Vec<u64>) -> Self {
        let (mut pairs, mut spent) = (Pairs::default(), 0);
        pairs.begin(space, task);
        while spent < MOST_PAIR_WORK && !pairs.advance::<ANY>(space, task, &task.costs, &mut spent) {}
        let pairs = (spent < MOST_PAIR_WORK).then_some(pairs);

        let mut texts = vec![None; space.facts.len()];
        for fact in rules.facts() {
            if let Some(index) = space.index_of(fact) {
                texts[index].get_or_insert(&fact.text);
            }
        }
        let blame = assign_blame(space, task, &reached);
        Self { space, rules, task, reached, pairs, texts, blame }
    }

    fn describe(&self, fact: &Fact, index: usize, problem: &Problem) -> UnmetFact {
        let test = self.space.facts[index];
        let variable = &self.space.variables[test.variable];
        let number = problem.state.get(test.variable).copied().unwrap_or(f64::NAN);
        let value = Value::from_number(number, variable.kind);
        let value_text = match value {
            Value::Bool(flag) => flag.to_string(),
            Value::Float(float) => float.to_string(),
            Value::Enum(index) if (index as usize) < variable.enum_values.len() => {
                variable.enum_values[index as usize].clone()
            }
            Value::Unset => "unset".to_owned(),
            _ => number.to_string(),
        };
        let provider =
            |action| Provider { action, name: self.name(action), obstacle: self.obstacle(action, index) };
        let providers = bits::members(&self.space.helpers(index)).map(provider).collect();
        UnmetFact { text: fact.text.clone(), value, value_text, providers }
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
        self.texts[fact].cloned().unwrap_or_default()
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
