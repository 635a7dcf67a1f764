//! A domain and its problems in a form that belongs to neither planner, and against which plans are checked.

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

/// By key. A `bool` is 0 or 1, and an enum's value is its index.
pub type State = Vec<i64>;

#[derive(Clone, Copy, PartialEq)]
pub enum Operator {
    /// As an effect, it assigns.
    Equal,
    NotEqual,
    AtLeast,
    AtMost,
    Add,
}

/// A fact or an effect.
pub struct Clause {
    pub text: String,
    pub key: usize,
    pub operator: Operator,
    pub number: i64,
}

pub struct Key {
    pub name: String,
    pub is_flag: bool,
    /// Of an enum.
    pub values: Vec<String>,
}

pub struct Action {
    pub name: String,
    pub needs: Vec<Clause>,
    pub gives: Vec<Clause>,
    pub cost: u64,
}

pub struct Problem {
    pub start: State,
    pub want: Vec<Clause>,
    /// `None` if there is no plan.
    pub cost: Option<u64>,
}

pub struct Suite {
    pub asset: &'static str,
    pub domain: String,
    pub keys: Vec<Key>,
    pub actions: Vec<Action>,
    pub problems: Vec<Problem>,
}

impl Clause {
    fn holds(&self, state: &State) -> bool {
        let value = state[self.key];
        match self.operator {
            Operator::NotEqual => value != self.number,
            Operator::AtLeast => value >= self.number,
            Operator::AtMost => value <= self.number,
            Operator::Equal | Operator::Add => value == self.number,
        }
    }
}

pub fn all_hold(facts: &[Clause], state: &State) -> bool {
    facts.iter().all(|fact| fact.holds(state))
}

impl Action {
    /// `None` if its needs do not hold.
    pub fn take(&self, state: &State) -> Option<State> {
        let mut after = all_hold(&self.needs, state).then(|| state.clone())?;
        for Clause { key, operator, number, .. } in &self.gives {
            after[*key] = if *operator == Operator::Add { after[*key] + number } else { *number };
        }
        Some(after)
    }
}

fn texts(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str)
}

fn entries(mapping: &Value) -> impl Iterator<Item = (&String, &Value)> {
    mapping.as_object().into_iter().flatten()
}

impl Suite {
    /// From a JSON asset with one domain, and a batch of problems with their costs.
    pub fn parse(asset: &'static str, problems: &str) -> Result<Self> {
        let root: Value = serde_json::from_str(asset)?;
        let (name, domain) = entries(&root["goap"]).next().context("there is no domain")?;
        let keys = entries(&root["keys"]).map(|(name, declared)| Key {
            name: name.clone(),
            is_flag: declared == "bool",
            values: texts(&declared["values"]).map(str::to_owned).collect(),
        });
        let mut suite = Self {
            asset,
            domain: name.clone(),
            keys: keys.collect(),
            actions: Vec::new(),
            problems: Vec::new(),
        };
        for (name, action) in entries(&domain["actions"]) {
            suite.actions.push(Action {
                name: name.clone(),
                needs: suite.clauses(texts(&action["needs"]))?,
                gives: suite.clauses(texts(&action["gives"]))?,
                cost: action["cost"].as_u64().context("a cost is not a whole number")?,
            });
        }
        for line in problems.lines() {
            let problem: Value = serde_json::from_str(line)?;
            let mut start = vec![0; suite.keys.len()];
            for (name, value) in entries(&problem["set"]) {
                start[suite.key(name)?] = value.as_i64().unwrap_or(i64::from(value == true));
            }
            let want = suite.clauses(texts(&problem["want"]))?;
            suite.problems.push(Problem { start, want, cost: problem["cost"].as_u64() });
        }
        Ok(suite)
    }

    pub fn key(&self, name: &str) -> Result<usize> {
        self.keys.iter().position(|key| key.name == name).with_context(|| format!("there is no key `{name}`"))
    }

    pub fn clauses<'a>(&self, texts: impl IntoIterator<Item = &'a str>) -> Result<Vec<Clause>> {
        texts.into_iter().map(|text| self.clause(text)).collect()
    }

    fn clause(&self, text: &str) -> Result<Clause> {
        let (name, operator, literal) = match text.split(' ').collect::<Vec<_>>()[..] {
            [name] => (name, "==", "1"),
            ["not", name] => (name, "==", "0"),
            [name, operator, literal] => (name, operator, literal),
            _ => bail!("cannot read `{text}`"),
        };
        let key = self.key(name)?;
        let index = self.keys[key].values.iter().position(|value| value == literal);
        let number = index.map_or_else(|| literal.parse(), |index| Ok(index as i64))?;
        let (operator, number) = match operator {
            "=" | "==" => (Operator::Equal, number),
            "!=" => (Operator::NotEqual, number),
            ">=" => (Operator::AtLeast, number),
            ">" => (Operator::AtLeast, number + 1),
            "<=" => (Operator::AtMost, number),
            "<" => (Operator::AtMost, number - 1),
            "+=" => (Operator::Add, number),
            "-=" => (Operator::Add, -number),
            _ => bail!("cannot read `{text}`"),
        };
        Ok(Clause { text: text.to_owned(), key, operator, number })
    }

    /// The cost of a plan, which must be valid.
    pub fn simulate<'a>(&self, problem: &Problem, steps: impl IntoIterator<Item = &'a str>) -> Result<u64> {
        let (mut state, mut cost) = (problem.start.clone(), 0);
        for step in steps {
            let action = self.actions.iter().find(|action| action.name == step).context("an unknown step")?;
            state = action.take(&state).with_context(|| format!("the needs of `{step}` do not hold"))?;
            cost += action.cost;
        }
        ensure!(all_hold(&problem.want, &state), "the plan does not reach its goal");
        Ok(cost)
    }
}
