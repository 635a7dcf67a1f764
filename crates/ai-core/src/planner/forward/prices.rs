//! A lower bound on the cost from a state to the goal, by putting a price on each resource.
//!
//! If no action makes a profit at those prices, no plan costs less than the worth of what is still lacking. Such
//! prices are found by raising each in turn as far as it can go. Stock in hand counts against the bound, so
//! several price lists that leave out different stocks are made side by side, and the best bound is taken.

use std::array;

use crate::planner::bits;
use crate::planner::counter::{Changer, Counter, Shift};
use crate::planner::number::{Interval, Rank, Scale, UNSET};
use crate::planner::problem::Task;
use crate::planner::relaxation::Label;
use crate::planner::space::SearchSpace;

const LISTS: usize = 8;
/// In this list every action is free, so anything lacking can never be had.
const DEAD_END: usize = 0;
/// This list prices only what is lacking at the start. The next prices everything; each later one, all but a stock.
const LACKING_ONLY: usize = 1;

const MOST_RESOURCES: usize = 24;
const ROUNDS: usize = 6;

/// Prices count in grains: a power of two that divides the costs, or is far below them. Bounds are rounded up to
/// whole grains, which makes them exact. These limits keep rounding errors well under `TOLERANCE`.
const FINEST_GRAIN: f64 = 1.0 / 1024.0;
const MOST_GRAINS: f64 = (1u64 << 30) as f64;
const TOLERANCE: f64 = 1.0 / 1024.0;

/// One amount for each price list.
pub(super) type Worth = [f64; LISTS];

#[derive(Clone, Copy, Debug)]
pub(super) enum Supply {
    /// One if this wanted fact holds.
    Fact(usize),
    /// The value of the counter in this place, times 1 or -1.
    Counter { place: usize, scale: Scale, sign: f64 },
}

#[derive(Clone, Debug)]
struct Resource {
    source: Supply,
    /// The least that a plan can end with.
    required: f64,
    prices: Worth,
    /// The most that each price may rise in a round; zero in the lists that leave it out.
    rises: Worth,
    gains: std::ops::Range<usize>,
}

#[derive(Debug, Default)]
pub(super) struct Prices {
    resources: Vec<Resource>,
    /// For each resource, the actions that change it and the most that each adds.
    gains: Vec<(usize, f64)>,
    /// By action, the most that it adds to a state's worth.
    earnings: Vec<Worth>,
    grain: f64,
    stocks: usize,
    /// How many facts and sides of counters have been considered as resources.
    considered: usize,
    raised: usize,
}

impl Prices {
    pub fn begin(&mut self, space: &SearchSpace, task: &Task) {
        self.resources.clear();
        self.gains.clear();
        bits::reset(&mut self.earnings, space.action_count, [0.0; LISTS]);
        (self.stocks, self.considered, self.raised) = (0, 0, 0);
        let costs =
            || bits::members(&task.usable).map(|action| task.costs[action]).filter(|&cost| cost > 0.0);
        let least = costs().reduce(f64::either).unwrap_or(1.0);
        let mut grain = f64::from_bits(least.to_bits() & u64::MAX << 52).both(f64::MIN_POSITIVE);
        for cost in costs() {
            while grain > least * FINEST_GRAIN && (cost / grain) as u64 as f64 != cost / grain {
                grain /= 2.0;
            }
        }
        self.grain = grain;
    }

    /// Returns whether the prices are final.
    pub fn advance(&mut self, space: &SearchSpace, task: &Task, spent: &mut u64) -> bool {
        let gains_before = self.gains.len();
        let (has_room, side) =
            (self.resources.len() < MOST_RESOURCES, self.considered.saturating_sub(space.facts.len()));
        if has_room && let Some(fact) = bits::first_from(&space.goals[task.goal].want, self.considered) {
            self.consider_fact(space, task, fact);
            self.considered = fact + 1;
        } else if has_room && side < 2 * task.bounds.len() {
            self.consider_counter(space, task, side / 2, if side.is_multiple_of(2) { 1.0 } else { -1.0 });
            self.considered = space.facts.len() + side + 1;
        } else if self.raised < ROUNDS * self.resources.len() {
            *spent += self.raise(task, self.raised % self.resources.len());
            self.raised += 1;
        } else {
            return true;
        }
        *spent += 1 + (self.gains.len() - gains_before) as u64 / 2;
        false
    }

    pub fn resource_count(&self) -> usize {
        self.resources.len()
    }

    /// The worth of what a state lacks.
    #[inline(always)]
    pub fn lack(&self, facts: &[u64], value: impl Fn(usize) -> Rank) -> Worth {
        let mut lack = [0.0; LISTS];
        for resource in &self.resources {
            let short = resource.required - level(resource.source, facts, &value);
            lack = array::from_fn(|list| lack[list] + short * resource.prices[list]);
        }
        lack
    }

    /// No more than what is lacking after `action`.
    #[inline(always)]
    pub fn lack_after(&self, lack: &Worth, action: usize) -> Worth {
        let earnings = &self.earnings[action];
        array::from_fn(|list| lack[list] - earnings[list])
    }

    /// The least that it costs to make up for a lack, or `None` if it cannot be done.
    #[inline(always)]
    pub fn estimate(&self, lack: &Worth) -> Option<f64> {
        let halves: [f64; LISTS / 2] = array::from_fn(|list| lack[list].both(lack[list + LISTS / 2]));
        let most = halves.into_iter().fold(0.0, f64::both).either(MOST_GRAINS);
        (lack[DEAD_END] < TOLERANCE).then(|| f64::from((most + (1.0 - TOLERANCE)) as u32) * self.grain)
    }

    fn consider_fact(&mut self, space: &SearchSpace, task: &Task, fact: usize) {
        if bits::contains(&space.counter_facts, fact) {
            return;
        }
        let usable = |action: &usize| bits::contains(&task.usable, *action);
        self.gains.extend(bits::members(space.givers.row(fact)).filter(usable).map(|action| (action, 1.0)));
        self.add_resource(space, task, Supply::Fact(fact), 1.0);
    }

    fn consider_counter(&mut self, space: &SearchSpace, task: &Task, place: usize, sign: f64) {
        let goal = &space.goals[task.goal];
        let (counter, bounds) = (&space.counters[goal.counters[place]], task.bounds[place]);
        let end = space.narrowed(goal.counters[place], bounds, &goal.want);
        let side = Side { counter, bounds, sign };
        // Room left under a ceiling is seldom what a plan is short of, so it is a resource only if it is wanted.
        let is_of_interest = sign > 0.0 || end.high < bounds.high;
        if bounds.low == UNSET || end.is_empty() || !side.is_bounded(end) || !is_of_interest {
            return;
        }
        let usable = counter.changers.iter().filter(|changer| bits::contains(&task.usable, changer.action));
        self.gains.extend(usable.map(|changer| (changer.action, side.gain(changer))));
        let source = Supply::Counter { place, scale: counter.scale, sign };
        self.add_resource(space, task, source, side.least(end));
    }

    /// Its gains are those pushed since the last resource.
    fn add_resource(&mut self, space: &SearchSpace, task: &Task, source: Supply, required: f64) {
        let (now, counters) = (&task.origins()[0], &space.goals[task.goal].counters);
        let held = level(source, &now.facts, |place| now.values[counters[place]]);
        let gains = self.resources.last().map_or(0, |last| last.gains.end)..self.gains.len();
        let largest = self.gains[gains.clone()].iter().fold(0.0, |largest, gain| gain.1.abs().both(largest));
        let mut rises = [MOST_GRAINS / (1.0 + required.abs() + held.abs() + largest); LISTS];
        // Any price will do for what nothing makes. A modest one leaves room for those that follow from it.
        rises[DEAD_END] = rises[DEAD_END].either(if largest > 0.0 { 1024.0 } else { 1.0 });
        if held >= required {
            rises[LACKING_ONLY] = 0.0;
        }
        if held > required && LACKING_ONLY + 2 + self.stocks < LISTS {
            rises[LACKING_ONLY + 2 + self.stocks] = 0.0;
            self.stocks += 1;
        }
        self.resources.push(Resource { source, required, prices: [0.0; LISTS], rises, gains });
    }

    /// Raises one resource's prices until some action breaks even. Returns the work done.
    fn raise(&mut self, task: &Task, index: usize) -> u64 {
        let resource = &mut self.resources[index];
        let gains = &self.gains[resource.gains.clone()];
        let (mut rises, mut is_made) = (resource.rises, false);
        for &(action, gain) in gains.iter().filter(|&&(_, gain)| gain > 0.0) {
            let mut costs = [f64::from((task.costs[action] / self.grain) as u32); LISTS];
            costs[DEAD_END] = 0.0;
            let earnings = &self.earnings[action];
            rises =
                array::from_fn(|list| rises[list].either(((costs[list] - earnings[list]) / gain).both(0.0)));
            is_made = true;
        }
        if !is_made {
            rises[DEAD_END] = rises[DEAD_END].either(1.0);
            resource.rises = [0.0; LISTS];
        }
        resource.prices = array::from_fn(|list| resource.prices[list] + rises[list]);
        for &(action, gain) in gains {
            let earnings = &mut self.earnings[action];
            *earnings = array::from_fn(|list| earnings[list] + gain * rises[list]);
        }
        gains.len() as u64 / 2
    }
}

#[inline(always)]
fn level(source: Supply, facts: &[u64], value: impl Fn(usize) -> Rank) -> f64 {
    match source {
        Supply::Fact(fact) => f64::from(u8::from(bits::contains(facts, fact))),
        Supply::Counter { place, scale, sign } => sign * scale.number(value(place)),
    }
}

/// A counter as a resource: its value times `sign`.
#[derive(Clone, Copy)]
struct Side<'a> {
    counter: &'a Counter,
    bounds: Interval,
    sign: f64,
}

impl Side<'_> {
    fn least(self, interval: Interval) -> f64 {
        self.sign * self.counter.scale.number(if self.sign > 0.0 { interval.low } else { interval.high })
    }

    fn is_bounded(self, interval: Interval) -> bool {
        self.least(interval) > self.least(self.counter.scale.values())
    }

    /// The most that an action can add, allowing for rounding and saturation.
    fn gain(self, changer: &Changer) -> f64 {
        let (scale, before) = (self.counter.scale, changer.guard.intersect(self.bounds));
        match &changer.shift {
            _ if before.is_empty() => 0.0,
            Shift::Assign(rank) => self.sign * scale.number(*rank) - self.least(before),
            Shift::Add(amounts) => {
                let total: f64 = amounts.iter().map(|amount| amount.abs()).sum();
                let magnitude = scale.number(before.low).abs().both(scale.number(before.high).abs()) + total;
                let gains = amounts.iter().map(|amount| self.sign * amount).map(|gain| match scale {
                    // Rounding errs by half a unit in the last place, and never by more than the amount itself.
                    Scale::Float => gain + (magnitude * f64::from(f32::EPSILON)).either(gain.abs()),
                    Scale::Whole if self.least(before) - total < -f64::from(i32::MAX) => gain.both(0.0),
                    Scale::Whole => gain,
                });
                gains.sum()
            }
        }
    }
}
