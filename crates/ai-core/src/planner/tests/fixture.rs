//! Domains written as short text, and a plain simulation to hold plans against.

use crate::expr::Comparison;
use crate::model::{
    ActionRule, Amount, Change, DomainRules, Effect, Fact, FactTest, GoalRule, Key, Subject, Type,
};
use crate::planner::{Problem, Search, SearchEnd, SearchSpace};
use crate::value::{BrainId, KeyId, KeyScope, Value, ValueType};

pub const AMPLE: u64 = 50_000_000;

/// A domain with one goal, and a problem in it. A key is declared by its first use: `float_…` is a `float`, any
/// other that is compared or changed by a number an `int`, and the rest `bool`s.
#[derive(Clone, Debug)]
pub struct Case {
    pub keys: Vec<Key>,
    pub rules: DomainRules,
    /// By key.
    pub start: Vec<f64>,
    pub costs: Vec<f64>,
    pub under_way: Option<(u32, f64)>,
}

fn items(list: &str) -> impl Iterator<Item = &str> {
    list.split(',').map(str::trim).filter(|item| !item.is_empty())
}

impl Case {
    pub fn wanting(want: &str) -> Self {
        let rules = DomainRules { brain: BrainId::from_index(0), goals: Vec::new(), actions: Vec::new() };
        let mut case =
            Self { keys: Vec::new(), rules, start: Vec::new(), costs: Vec::new(), under_way: None };
        let want = items(want).map(|text| case.fact(text)).collect();
        case.rules.goals.push(GoalRule { name: "goal".into(), want });
        case
    }

    pub fn action(mut self, name: &str, needs: &str, gives: &str, cost: f64) -> Self {
        let needs = items(needs).map(|text| self.fact(text)).collect();
        let gives = items(gives).map(|text| self.effect(text)).collect();
        self.rules.actions.push(ActionRule {
            name: name.into(),
            needs,
            gives,
            place: None,
            cost_reads_self: false,
        });
        self.costs.push(cost);
        self
    }

    /// Starts from the state that these effects leave. `x = NaN` clears a key.
    pub fn given(mut self, effects: &str) -> Self {
        let effects: Vec<_> = items(effects).map(|text| self.effect(text)).collect();
        self.start = self.apply(&effects, &self.start);
        self
    }

    pub fn under_way(mut self, action: u32, cost: f64) -> Self {
        self.under_way = Some((action, cost));
        self
    }

    fn parse<'a>(&mut self, text: &'a str) -> (Subject, &'a str, f64) {
        let (name, operator, number) = match text.split(' ').collect::<Vec<_>>()[..] {
            [name] => (name, "is", 1.0),
            ["not", name] => (name, "is", 0.0),
            [name, operator, number] => (name, operator, number.parse().unwrap()),
            _ => panic!("cannot read `{text}`"),
        };
        let (kind, number) = match operator {
            "is" => (ValueType::Bool, number),
            _ if name.starts_with("float_") => (ValueType::Float, f64::from(number as f32)),
            _ => (ValueType::Int, number),
        };
        let index = self.keys.iter().position(|key| key.name == name).unwrap_or_else(|| {
            let declared = Type::plain(kind);
            let (scope, default) = (KeyScope::Agent, Value::Unset);
            self.keys.push(Key {
                name: name.into(),
                declared,
                scope,
                default,
                ask: None,
                parameters: Vec::new(),
                retired: false,
            });
            self.start.push(0.0);
            self.keys.len() - 1
        });
        (Subject::Key(KeyId::from_index(index)), operator, number)
    }

    fn fact(&mut self, text: &str) -> Fact {
        let (subject, operator, number) = self.parse(text);
        let compare = |comparison| FactTest::Compare(comparison, Amount::Literal(number));
        let test = match operator {
            "is" => FactTest::Is(number != 0.0),
            "==" => compare(Comparison::Equal),
            "!=" => compare(Comparison::NotEqual),
            "<" => compare(Comparison::Less),
            "<=" => compare(Comparison::LessOrEqual),
            ">" => compare(Comparison::Greater),
            ">=" => compare(Comparison::GreaterOrEqual),
            _ => panic!("`{text}` is no fact"),
        };
        Fact { text: text.into(), subject, test }
    }

    fn effect(&mut self, text: &str) -> Effect {
        let (subject, operator, number) = self.parse(text);
        let change = match operator {
            "is" | "=" => Change::Assign(Amount::Literal(number)),
            "+=" => Change::Add(Amount::Literal(number)),
            "-=" => Change::Add(Amount::Literal(-number)),
            _ => panic!("`{text}` is no effect"),
        };
        Effect { text: text.into(), subject, change }
    }

    pub fn apply(&self, effects: &[Effect], state: &[f64]) -> Vec<f64> {
        let mut state = state.to_vec();
        for effect in effects {
            let key = key_of(effect.subject);
            let number = match effect.change.with(|_| f64::NAN) {
                Change::Assign(value) => value,
                Change::Add(amount) => state[key] + amount,
            };
            state[key] = Value::from_number(number, self.keys[key].declared.kind).to_number();
        }
        state
    }

    /// The cost of `steps` if they reach the goal, with the first taken as under way or not.
    pub fn simulate(&self, steps: &[u32], starts_under_way: bool) -> Option<f64> {
        let (mut state, mut total) = (self.start.clone(), 0.0);
        for (index, &step) in steps.iter().enumerate() {
            let action = &self.rules.actions[step as usize];
            total += if index == 0 && starts_under_way {
                self.under_way.filter(|&(action, _)| action == step)?.1
            } else {
                Some(self.costs[step as usize])
                    .filter(|cost| !cost.is_nan() && holds(&action.needs, &state))?
            };
            state = self.apply(&action.gives, &state);
        }
        holds(&self.rules.goals[0].want, &state).then_some(total)
    }

    pub fn prepare(&self) -> (SearchSpace, Problem) {
        let space = SearchSpace::new(&self.rules, &self.keys);
        let state = space.subjects().iter().map(|&subject| self.start[key_of(subject)]).collect();
        (space, Problem { goal: 0, state, costs: self.costs.clone(), under_way: self.under_way })
    }

    pub fn search(&self, limit: u64) -> (SearchEnd, Search) {
        let (space, problem) = self.prepare();
        let mut search = Search::default();
        search.begin(&space, &problem, limit);
        (search.advance(&space, u64::MAX).unwrap(), search)
    }

    /// The names of the plan's steps, which must be valid at the cost reported.
    #[track_caller]
    pub fn plan(&self) -> String {
        let (end, search) = self.search(AMPLE);
        assert_eq!(end, SearchEnd::Found);
        let costs = [false, true].map(|starts_under_way| self.simulate(search.steps(), starts_under_way));
        assert!(costs.iter().flatten().any(|&cost| is_close(cost, search.cost())), "{:?}", search.steps());
        let names: Vec<_> =
            search.steps().iter().map(|&step| &*self.rules.actions[step as usize].name).collect();
        names.join(" ")
    }
}

fn key_of(subject: Subject) -> usize {
    let Subject::Key(key) = subject else { panic!("{subject:?} is no key") };
    key.index()
}

pub fn holds(facts: &[Fact], state: &[f64]) -> bool {
    facts.iter().all(|fact| fact.test.with(|_| f64::NAN).holds(state[key_of(fact.subject)]))
}

pub fn is_close(left: f64, right: f64) -> bool {
    (left - right).abs() <= 1e-9 * left.max(right)
}
