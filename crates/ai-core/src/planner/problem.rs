//! What a search is asked, and the same in bits.

use super::bits::{self, ANY};
use super::number::{Interval, Rank, UNSET};
use super::relaxation::Relaxation;
use super::relevance::Goal;
use super::space::SearchSpace;

/// A search's whole input.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Problem {
    /// An index into the domain's goals.
    pub goal: usize,
    /// One value for each of the space's subjects, and then one for each of the domain's amounts. A `bool` is 0 or 1, and
    /// NaN is unset.
    pub state: Vec<f64>,
    /// One for each action, and then those from each of the space's [places](super::places::Places): zero or more, or
    /// NaN if it is not available.
    pub costs: Vec<f64>,
    /// This action may also be the plan's first step at this cost, whatever it needs. It wins ties.
    pub under_way: Option<(u32, f64)>,
}

crate::value::copy_fields!(Problem: goal, state, costs, under_way);

impl Problem {
    /// As `clone_from`, in the memory that it has.
    #[inline]
    pub fn copy_from(&mut self, other: &Self) {
        (self.goal, self.under_way) = (other.goal, other.under_way);
        self.state.clone_from(&other.state);
        self.costs.clone_from(&other.costs);
    }

    /// As `==`, but bit for bit, so that NaN equals itself.
    pub fn is_same(&self, other: &Self) -> bool {
        let bits = |number: &f64| number.to_bits();
        let are_same = |one: &[f64], other: &[f64]| one.iter().map(bits).eq(other.iter().map(bits));
        (self.goal, self.under_way) == (other.goal, other.under_way)
            && are_same(&self.state, &other.state)
            && are_same(&self.costs, &other.costs)
    }
}

/// No sum of as many costs as a search can add overflows.
const GREATEST_COST: f64 = 1e280;

/// A cost this many times smaller than the greatest may vanish from a sum.
const NEGLIGIBLE_RATIO: f64 = (1u64 << 40) as f64;

/// Among equally cheap plans the one with the least penalty wins. Each step that costs nothing has one, so no
/// plan keeps a useless step, and a free action that can repeat for ever does not hide the others. With
/// places every step has one, since a stop on the way adds nothing to the length of a walk.
const FREE_STEP_PENALTY: u32 = 2;

/// For dropping the action under way.
const SWITCH_PENALTY: u32 = 32 * FREE_STEP_PENALTY;

/// A state from which the rest of a plan may start.
#[derive(Clone, Debug, Default)]
pub(super) struct StartState {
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
    origins: [StartState; 2],
    pub under_way: Option<(u32, f64)>,
    /// The facts that hold in some origin.
    pub given: Vec<u64>,
    /// The facts that matter to the goal and may be either true or false. No other is part of a subgoal.
    pub tracked: Vec<u64>,
    /// By counter, its place among those of the goal.
    pub places: Vec<Option<usize>>,
    /// By place, the values that the counter can come to.
    pub bounds: Vec<Interval>,
    /// By action, as the problem has them.
    pub stated_costs: Vec<f64>,
    /// By action, as the search adds them up.
    pub costs: Vec<f64>,
    /// The actions not yet known to be of no use.
    pub usable: Vec<u64>,
    negligible: f64,
    /// A step that costs no more than this has a penalty.
    penalised: f64,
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
            .filter(|&(action, cost)| (action as usize) < space.places.domain_actions && !cost.is_nan());
        if let Some((action, cost)) = self.under_way {
            self.load_under_way(space, action as usize, rounded(cost));
        }
        8 + (space.facts.len() + space.action_count) as u64 / 8
    }

    fn load_costs(&mut self, space: &SearchSpace, problem: &Problem, goal: &Goal) {
        bits::assign(&mut self.stated_costs, &problem.costs);
        self.stated_costs.resize(space.action_count, f64::NAN);
        self.costs.clear();
        self.costs.extend(self.stated_costs.iter().map(|&cost| rounded(cost)));
        bits::reset(&mut self.usable, space.action_words, 0);
        let mut greatest = 0.0;
        for ((usable, costs), relevant) in
            self.usable.iter_mut().zip(self.stated_costs.chunks(64)).zip(&goal.actions)
        {
            for (bit, &cost) in costs.iter().enumerate() {
                *usable |= u64::from(!cost.is_nan()) << bit;
                greatest = if cost > greatest { cost } else { greatest };
            }
            *usable &= relevant;
        }
        self.negligible = rounded(greatest) / NEGLIGIBLE_RATIO;
        self.penalised = if space.places.count() > 0 { f64::INFINITY } else { self.negligible };
    }

    fn load_state(&mut self, space: &SearchSpace, problem: &Problem) {
        // Where the agent is comes after the subjects, and so starts unset.
        let state = &problem.state[..problem.state.len().min(space.subjects().len())];
        let rank = |variable: usize| {
            state.get(variable).map_or(UNSET, |&value| space.variables[variable].scale.rank(value))
        };
        let now = &mut self.origins[0];
        bits::reset(&mut now.facts, space.fact_words, 0);
        for (word, tests) in now.facts.iter_mut().zip(space.facts.chunks(64)) {
            for (bit, test) in tests.iter().enumerate() {
                *word |= u64::from(test.accepted.holds(rank(test.variable))) << bit;
            }
        }
        now.values.clear();
        now.values.extend(space.counters.iter().map(|counter| rank(counter.variable)));
        now.penalty = 0;
        bits::assign(&mut self.given, &now.facts);
    }

    fn load_under_way(&mut self, space: &SearchSpace, action: usize, cost: f64) {
        let [now, after] = &mut self.origins;
        bits::assign(&mut after.values, &now.values);
        bits::assign(&mut after.facts, &now.facts);
        space.apply_to_facts::<ANY>(action, &mut after.facts);
        for (index, shift) in &space.shifts[action] {
            let (counter, value) = (&space.counters[*index], &mut after.values[*index]);
            *value = shift.apply(counter.scale, *value);
            for fact in counter.facts.clone() {
                bits::set(&mut after.facts, fact, space.facts[fact].accepted.holds(*value));
            }
        }
        bits::insert_all(&mut self.given, &after.facts);
        after.cost = cost;
        // A free action must still earn its place, so it is only preferred to other free ones.
        (now.penalty, after.penalty) =
            if cost > self.negligible { (SWITCH_PENALTY, 0) } else { (0, FREE_STEP_PENALTY / 2) };
    }

    /// Drops the actions that can never be taken, and works out what the rest can change. Returns the work done.
    pub fn narrow<const WORDS: usize>(&mut self, space: &SearchSpace, relaxed: &Relaxation<f64>) -> u64 {
        let goal = &space.goals[self.goal];
        self.usable.copy_from_slice(&relaxed.enabled);
        let (first, last) = (&self.origins[0], &self.origins[usize::from(self.under_way.is_some())]);
        self.tracked.clear();
        self.tracked.extend(first.facts.iter().zip(&last.facts).map(|(first, last)| !(first & last)));
        for action in bits::members(&self.usable) {
            bits::insert_all(&mut self.tracked, space.undoes.sized_row::<WORDS>(action));
        }
        let mut work = 4 + bits::count(&self.usable) * space.fact_words as u64 / 16;

        bits::reset(&mut self.places, space.counters.len(), None);
        self.bounds.clear();
        for (place, &index) in goal.counters.iter().enumerate() {
            let (counter, values) = (&space.counters[index], [first.values[index], last.values[index]]);
            let start = Interval { low: values[0].min(values[1]), high: values[0].max(values[1]) };
            let bounds = counter.bounds(start, &self.usable);
            for fact in counter.facts.clone() {
                bits::set(&mut self.tracked, fact, !space.facts[fact].accepted.covers(bounds));
            }
            self.places[index] = Some(place);
            self.bounds.push(bounds);
            work += 1 + (counter.changers.len() + counter.facts.len()) as u64 / 8;
        }
        bits::retain(&mut self.tracked, &goal.facts);
        work
    }

    /// Whether each counter's bounds leave room for all that the goal wants of it.
    pub fn bounds_allow_goal(&self, space: &SearchSpace) -> bool {
        let goal = &space.goals[self.goal];
        let mut counters = goal.counters.iter().zip(&self.bounds);
        counters.all(|(&counter, &bounds)| !space.narrowed(counter, bounds, &goal.want).is_empty())
    }

    #[inline(always)]
    pub fn origins(&self) -> &[StartState] {
        &self.origins[..1 + usize::from(self.under_way.is_some())]
    }

    #[inline(always)]
    pub fn penalty(&self, cost: f64) -> u32 {
        if cost > self.penalised { 0 } else { FREE_STEP_PENALTY }
    }
}
