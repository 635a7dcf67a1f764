//! A lower bound on the cost of each pair of facts (h²). A pair that has none is mutually exclusive.
//!
//! Working from the problem's state, and not from the domain alone, makes the exclusions sound for any state,
//! and finds more of them. Pairs are found in order of cost, a whole row of them at a time.

use crate::planner::bits::{self, BitTable};
use crate::planner::problem::Task;
use crate::planner::queue::{Queue, Step};
use crate::planner::space::SearchSpace;

#[derive(Clone, Copy, Debug, Default)]
enum Stage {
    /// Filling in the row of this fact from the origins.
    Seeding(usize),
    /// Queueing what each stale action can now bring about.
    Starting,
    /// Taking in what the actions that end at the present cost bring about.
    Ending,
    /// Noting what this action rules out.
    Concluding(usize),
    #[default]
    Complete,
}

#[derive(Debug, Default)]
pub(in crate::planner) struct Pairs {
    /// The actions whose needs may hold together.
    pub enabled: Vec<u64>,
    /// By fact, the actions after which it cannot hold.
    pub breakers: BitTable,
    /// By fact, those that may hold along with it.
    companions: BitTable,
    /// By pair, an index into `costs`.
    levels: Vec<u32>,
    /// Each distinct cost so far, in ascending order.
    costs: Vec<f64>,
    reached: Vec<u64>,
    /// The facts with new companions at the present cost.
    changed: Vec<u64>,
    stale: Vec<u64>,
    /// The actions with no needs, which go stale with every new fact.
    unconditional: Vec<u64>,
    /// Sets of facts that may hold after an action. Queued steps name a row as their parent.
    results: BitTable,
    /// By action, its latest row of `results`.
    latest: Vec<u32>,
    scratch: Vec<u64>,
    queue: Queue,
    stage: Stage,
}

impl Pairs {
    /// Roughly the work that the tables take.
    pub fn expected_work(space: &SearchSpace, task: &Task) -> u64 {
        let facts = space.facts.len() as u64;
        facts * facts / 12 + 20 * bits::count(&task.usable)
    }

    pub fn begin(&mut self, space: &SearchSpace, task: &Task) {
        self.companions.clear(space.fact_words);
        self.breakers.clear(space.action_words);
        self.results.clear(space.fact_words);
        self.results.push_empty();
        self.levels.clear();
        self.queue.clear();
        bits::assign(&mut self.costs, &[0.0]);
        bits::assign(&mut self.reached, &task.given);
        self.reached.iter_mut().zip(&task.tracked).for_each(|(reached, tracked)| *reached &= tracked);
        bits::assign(&mut self.stale, &task.usable);
        bits::reset(&mut self.latest, space.action_count, 0);
        bits::reset(&mut self.enabled, space.action_words, 0);
        bits::reset(&mut self.unconditional, space.action_words, 0);
        bits::reset(&mut self.changed, space.fact_words, 0);
        bits::reset(&mut self.scratch, space.fact_words, 0);
        self.stage = Stage::Seeding(0);
    }

    /// Takes the cost of each action. Returns whether the tables are complete.
    pub fn advance<const WORDS: usize>(
        &mut self,
        space: &SearchSpace,
        task: &Task,
        costs: &[f64],
        spent: &mut u64,
    ) -> bool {
        let mut work = 0;
        while work < 32 {
            work += 1 + bits::length::<WORDS>(space.fact_words) as u64 / 4;
            match self.stage {
                Stage::Seeding(fact) if fact < space.facts.len() => work += self.seed(space, task, fact),
                Stage::Seeding(_) => self.stage = Stage::Starting,
                Stage::Starting => match bits::take_next(&mut self.stale, 0) {
                    Some(action) => work += self.start::<WORDS>(space, task, action, costs[action]),
                    None => self.move_to_next_cost(),
                },
                Stage::Ending => work += self.end_next::<WORDS>(space, task),
                Stage::Concluding(next) => work += self.conclude(next),
                Stage::Complete => break,
            }
        }
        *spent += work;
        matches!(self.stage, Stage::Complete)
    }

    /// The cost of the dearest pair among `facts`, all of which may hold together.
    #[inline(always)]
    pub fn cost_of(&self, space: &SearchSpace, facts: &[u32]) -> f64 {
        let mut level = 0;
        for (index, &fact) in facts.iter().enumerate() {
            let row = &self.levels[fact as usize * space.facts.len()..];
            level = facts[..=index].iter().fold(level, |level, &other| level.max(row[other as usize]));
        }
        self.costs[level as usize]
    }

    /// Two of `facts`, perhaps the same one twice, that never hold together.
    pub fn clash(&self, task: &Task, facts: &[u64]) -> Option<(usize, usize)> {
        let tracked = || bits::members(facts).filter(|&fact| bits::contains(&task.tracked, fact));
        tracked().find_map(|fact| {
            let mut strangers = bits::difference(facts, self.companions.row(fact));
            Some((fact, strangers.find(|&other| bits::contains(&task.tracked, other))?))
        })
    }

    fn seed(&mut self, space: &SearchSpace, task: &Task, fact: usize) -> u64 {
        self.companions.push_empty();
        for origin in task.origins().iter().filter(|origin| bits::contains(&origin.facts, fact)) {
            bits::insert_all(self.companions.row_mut(fact), &origin.facts);
        }
        self.breakers.push(space.breakers.row(fact));
        self.levels.resize(self.levels.len() + space.facts.len(), 0);
        self.stage = Stage::Seeding(fact + 1);
        (space.action_words / 4 + space.fact_words) as u64
    }

    #[inline(always)]
    fn start<const WORDS: usize>(
        &mut self,
        space: &SearchSpace,
        task: &Task,
        action: usize,
        cost: f64,
    ) -> u64 {
        let needs = space.needs.sized_row::<WORDS>(action);
        let (tracked, after) = (&task.tracked[..needs.len()], &mut self.scratch[..needs.len()]);
        after.copy_from_slice(&self.reached[..needs.len()]);
        let mut words = 0;
        for index in 0..needs.len() {
            for need in bits::ones(index, needs[index] & tracked[index]) {
                bits::retain(after, self.companions.sized_row::<WORDS>(need));
                words += needs.len() as u64;
            }
        }
        if words == 0 {
            bits::insert(&mut self.unconditional, action);
        }
        let (undoes, gives) =
            (space.undoes.sized_row::<WORDS>(action), space.gives.sized_row::<WORDS>(action));
        let known = self.results.sized_row::<WORDS>(self.latest[action] as usize);
        let (mut missing, mut news) = (0, 0);
        for index in 0..needs.len() {
            missing |= needs[index] & tracked[index] & !after[index];
            after[index] = (after[index] & !undoes[index] | gives[index]) & tracked[index];
            news |= after[index] & !known[index];
        }
        if missing == 0 {
            bits::insert(&mut self.enabled, action);
        }
        if missing == 0 && news != 0 {
            let parent = self.results.push(after);
            self.latest[action] = parent;
            let step = Step { parent, action: action as u32, ..Step::default() };
            self.queue.push(self.present_cost() + cost, step);
        }
        words / 16
    }

    fn present_cost(&self) -> f64 {
        self.costs[self.costs.len() - 1]
    }

    fn move_to_next_cost(&mut self) {
        let next = self.queue.least_bound();
        self.costs.extend(next);
        self.stage = if next.is_some() { Stage::Ending } else { Stage::Concluding(0) };
    }

    #[inline(always)]
    fn end_next<const WORDS: usize>(&mut self, space: &SearchSpace, task: &Task) -> u64 {
        let is_due = self.queue.least_bound() == Some(self.present_cost());
        let Some((_, step)) = is_due.then(|| self.queue.pop()).flatten() else {
            return self.mark_stale(space, task);
        };
        let (level, row_length) = (self.costs.len() as u32 - 1, space.facts.len());
        let after = self.results.sized_row::<WORDS>(step.parent as usize);
        let (mut work, levels) = (0, &mut self.levels[..]);
        for (given_index, gives) in space.gives.sized_row::<WORDS>(step.action as usize).iter().enumerate() {
            let gives = gives & after[given_index];
            self.reached[given_index] |= gives;
            for fact in bits::ones(given_index, gives) {
                for (index, after) in after.iter().enumerate() {
                    let new = after & !self.companions.sized_row::<WORDS>(fact)[index];
                    self.companions.sized_row_mut::<WORDS>(fact)[index] |= new;
                    self.changed[index] |= new;
                    self.changed[given_index] |= u64::from(new != 0) << (fact % 64);
                    for other in bits::ones(index, new) {
                        bits::insert(self.companions.sized_row_mut::<WORDS>(other), fact);
                        levels[fact * row_length + other] = level;
                        levels[other * row_length + fact] = level;
                        work += 1;
                    }
                    work += 1;
                }
            }
        }
        work / 6
    }

    fn mark_stale(&mut self, space: &SearchSpace, task: &Task) -> u64 {
        let Some(index) = self.changed.iter().position(|&word| word != 0) else {
            bits::insert_all(&mut self.stale, &self.unconditional);
            bits::retain(&mut self.stale, &task.usable);
            self.stage = Stage::Starting;
            return 0;
        };
        let changed = std::mem::take(&mut self.changed[index]);
        bits::ones(index, changed).for_each(|fact| bits::insert_all(&mut self.stale, space.users.row(fact)));
        u64::from(changed.count_ones()) * space.action_words as u64 / 8
    }

    fn conclude(&mut self, next: usize) -> u64 {
        let Some(action) = bits::first_from(&self.enabled, next) else {
            self.stage = Stage::Complete;
            return 0;
        };
        let mut noted = 0;
        bits::difference(&self.reached, self.results.row(self.latest[action] as usize)).for_each(|fact| {
            self.breakers.insert(fact, action);
            noted += 1;
        });
        self.stage = Stage::Concluding(action + 1);
        noted / 8
    }
}
