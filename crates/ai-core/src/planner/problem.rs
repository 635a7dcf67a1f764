//! What a search is asked, and the same in bits.

use super::bits;
use super::number::{Rank, UNSET};
use super::relevance::Goal;
use super::space::SearchSpace;

/// A search's whole input.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Problem {
    /// An index into the domain's goals.
    pub goal: usize,
    /// One value for each of the space's subjects. A `bool` is 0 or 1, and NaN is unset.
    pub state: Vec<f64>,
    /// One for each action: zero or more, or NaN if it is not available.
    pub costs: Vec<f64>,
    /// This action may also be the plan's first step at this cost, whatever it needs. It wins ties.
    pub under_way: Option<(u32, f64)>,
}

/// No sum of as many costs as a search can add overflows.
const GREATEST_COST: f64 = 1e280;

/// A cost this many times smaller than the greatest may vanish from a sum.
const NEGLIGIBLE_RATIO: f64 = (1u64 << 40) as f64;

/// Among equally cheap plans the one with the least penalty wins. Each step that costs nothing has one, so no
/// plan keeps a useless step, and a free action that can repeat for ever does not hide the others.
const FREE_STEP_PENALTY: u32 = 2;

/// For dropping the action under way.
const SWITCH_PENALTY: u32 = 32 * FREE_STEP_PENALTY;

/// A state from which the rest of a plan may start.
#[derive(Clone, Debug, Default)]
pub(super) struct Origin {
    pub facts: Vec<u64>,
    /// By counter.
    pub values: Vec<Rank>,
    pub cost: f64,
    pub penalty: u32,
}

/// A problem, ready to search.
#[derive(Debug, Default)]
pub(super) struct Task {
    pub goal: usize,
    /// The state as it is, then as the action under way leaves it.
    origins: [Origin; 2],
    pub under_way: Option<(u32, f64)>,
    /// The facts that hold in some origin.
    pub given: Vec<u64>,
    /// By action, as the problem has them.
    pub costs: Vec<f64>,
    /// The actions not yet known to be of no use.
    pub usable: Vec<u64>,
    negligible: f64,
}

/// A cost as the search adds it up. With 32 significant bits, sums are exact in any order over a wide range, and
/// every `int` and `float` is kept as it is.
#[inline(always)]
fn rounded(cost: f64) -> f64 {
    let bounded = if cost > 0.0 { cost.min(GREATEST_COST) } else { 0.0 };
    f64::from_bits(bounded.to_bits() & u64::MAX << 21)
}

impl Task {
    /// Returns the work done. A value or a cost that the problem lacks counts as NaN.
    pub fn load(&mut self, space: &SearchSpace, problem: &Problem, goal: &Goal) -> u64 {
        self.goal = problem.goal;
        self.load_costs(space, problem, goal);
        self.load_state(space, problem);
        self.under_way = problem
            .under_way
            .filter(|&(action, cost)| (action as usize) < space.action_count && !cost.is_nan());
        if let Some((action, cost)) = self.under_way {
            self.load_under_way(space, action as usize, rounded(cost));
        }
        8 + (space.facts.len() + space.action_count) as u64 / 8
    }

    fn load_costs(&mut self, space: &SearchSpace, problem: &Problem, goal: &Goal) {
        bits::assign(&mut self.costs, &problem.costs);
        self.costs.resize(space.action_count, f64::NAN);
        bits::reset(&mut self.usable, space.action_words, 0);
        let mut greatest = 0.0;
        for ((usable, costs), relevant) in
            self.usable.iter_mut().zip(self.costs.chunks(64)).zip(&goal.actions)
        {
            for (bit, &cost) in costs.iter().enumerate() {
                *usable |= u64::from(!cost.is_nan()) << bit;
                greatest = if cost > greatest { cost } else { greatest };
            }
            *usable &= relevant;
        }
        self.negligible = rounded(greatest) / NEGLIGIBLE_RATIO;
    }

    fn load_state(&mut self, space: &SearchSpace, problem: &Problem) {
        let rank = |variable: usize| {
            problem.state.get(variable).map_or(UNSET, |&value| space.variables[variable].scale.rank(value))
        };
        let now = &mut self.origins[0];
        bits::reset(&mut now.facts, space.fact_words, 0);
        for (word, tests) in now.facts.iter_mut().zip(space.facts.chunks(64)) {
            for (bit, test) in tests.iter().enumerate() {
                *word |= u64::from(test.accepted.holds(rank(test.variable))) << bit;
            }
        }
        now.values.clear();
        now.values.extend(space.counters.iter().map(|&variable| rank(variable)));
        now.penalty = 0;
        bits::assign(&mut self.given, &now.facts);
    }

    fn load_under_way(&mut self, space: &SearchSpace, action: usize, cost: f64) {
        let [now, after] = &mut self.origins;
        bits::assign(&mut after.values, &now.values);
        bits::assign(&mut after.facts, &now.facts);
        for fact in bits::members(space.undoes.row(action)) {
            bits::remove(&mut after.facts, fact);
        }
        bits::insert_all(&mut after.facts, space.gives.row(action));
        for effect in &space.counter_effects[action] {
            let value = effect.apply(after.values[effect.counter]);
            after.values[effect.counter] = value;
            for fact in space.variables[space.counters[effect.counter]].facts.clone() {
                let set = if space.facts[fact].accepted.holds(value) { bits::insert } else { bits::remove };
                set(&mut after.facts, fact);
            }
        }
        bits::insert_all(&mut self.given, &after.facts);
        after.cost = cost;
        // A free action must still earn its place, so it is only preferred to other free ones.
        (now.penalty, after.penalty) =
            if cost > self.negligible { (SWITCH_PENALTY, 0) } else { (0, FREE_STEP_PENALTY / 2) };
    }

    #[inline(always)]
    pub fn origins(&self) -> &[Origin] {
        &self.origins[..1 + usize::from(self.under_way.is_some())]
    }

    #[inline(always)]
    pub fn cost(&self, action: usize) -> f64 {
        rounded(self.costs[action])
    }

    #[inline(always)]
    pub fn penalty(&self, cost: f64) -> u32 {
        if cost > self.negligible { 0 } else { FREE_STEP_PENALTY }
    }
}
