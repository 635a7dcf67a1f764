//! Tries everything that any host could do, to show what cannot happen.
//!
//! A state has none of the keys that the host writes, since it can write them again before any step, and a step is tried
//! only with each value of the keys that it reads. Time stands all but still, and any timer may end in any step. That
//! takes in every frame rate and every way of waiting, and some orders of timers that cannot be: so what it does not
//! find is impossible, while what it does find has yet to be played.

use std::collections::HashMap;

use ai_core::internal::{KeyUse, Timer};
use ai_core::{KeyId, WorldError};

use crate::assumptions::assumptions;
use crate::host::{Game, Host, Moment, numbered};
use crate::play::{Act, Habit, Reply, Subject};
use crate::search::Search;
use crate::solver::{Solver, Verdict};
use crate::targets::{NodeState, RuleState};

/// A step that no timer outlasts, unless it is for the next tick.
const INSTANT: f64 = 1e-6;
const SOLVER_EFFORT: u64 = 10_000;
/// States that wait to be tried each keep a copy of their world.
const MOST_WAITING: usize = 20_000;
/// Comparing a state's slack with this many others costs about as much as a tick.
const SLACKS_PER_TICK: u64 = 32;

/// Settles each node and rule that no host can reach or break. Returns the number of states, or why it could not try them all.
pub(crate) fn settle(search: &mut Search, allowance: u64) -> Result<Result<usize, String>, WorldError> {
    let end = search.work() + allowance;
    let Some(any_rate) = Enumeration::new(search, Vec::new())?.finish(search, end)? else {
        return Ok(Err("it has more states than the budget allows".to_owned()));
    };
    for node in search.targets.open_nodes().filter(|node| !any_rate.reached[*node]).collect::<Vec<_>>() {
        search.targets.nodes[node] = NodeState::Impossible;
    }
    let (possible, impossible): (Vec<_>, Vec<_>) =
        search.targets.open_rules().partition(|rule| any_rate.breached[*rule]);
    impossible.into_iter().for_each(|rule| search.targets.rules[rule] = RuleState::Holds);

    // Whether a breach can last long enough depends on the length of a frame.
    let timed: Vec<usize> =
        possible.into_iter().filter(|rule| search.game.specimen.rules[*rule].within > 0).collect();
    if !timed.is_empty()
        && let Some(at_this_rate) = Enumeration::new(search, timed.clone())?.finish(search, end)?
    {
        let kept = timed.into_iter().filter(|rule| !at_this_rate.breached[*rule]);
        kept.for_each(|rule| search.targets.rules[rule] = RuleState::Holds);
    }
    Ok(Ok(any_rate.states))
}

/// All that may happen.
struct Possible {
    /// By node.
    reached: Vec<bool>,
    /// By rule: whether its breach can hold, and if it is timed, for long enough.
    breached: Vec<bool>,
    states: usize,
}

/// Something that the host or the dice decide in one tick. The first option of each is to do nothing.
#[derive(Clone, Copy, PartialEq)]
enum Choice {
    /// By its place among the specimen's.
    Key(usize),
    Reply(Subject, usize),
    AtOnce(Subject, usize),
    Expiry(Timer),
    Draw(usize),
}

/// The options that have been fixed. Any other choice has its first.
type Choices = Vec<(Choice, usize)>;

/// How much is left of each timer, in frames, and for how many tests each timed rule's breach has held. Of two states that
/// differ only in this, the one with no less of anything can do all that the other can.
#[derive(Clone, PartialEq)]
struct Slack {
    timers: Vec<(Timer, u32)>,
    ages: Vec<u32>,
}

struct State {
    moment: Moment,
    situation: Vec<u64>,
    slack: Slack,
}

struct Enumeration<'a> {
    game: &'a Game<'a>,
    host: Host<'a>,
    solver: Solver<'a>,
    /// The rules that are judged.
    open: Vec<usize>,
    /// Those among them whose breaches are timed. While one lasts, each step takes a frame.
    timed: Vec<usize>,
    /// The keys that are tried with each value in every step, whether it reads them or not.
    always_tried: Vec<usize>,
    known: HashMap<Vec<u64>, Vec<Slack>>,
    waiting: Vec<State>,
    possible: Possible,
}

impl Slack {
    fn covers(&self, other: &Self) -> bool {
        let has =
            |(timer, left): &(Timer, u32)| self.timers.iter().any(|(own, more)| own == timer && more >= left);
        other.timers.iter().all(has) && self.ages.iter().zip(&other.ages).all(|(own, other)| own >= other)
    }
}

impl<'a> Enumeration<'a> {
    fn new(search: &Search<'a>, timed: Vec<usize>) -> Result<Self, WorldError> {
        let (game, specimen) = (search.game, search.game.specimen);
        let mut in_rules: Vec<KeyId> = Vec::new();
        specimen.rules.iter().for_each(|rule| {
            rule.breach.for_each_atom(&mut |atom| in_rules.extend(&specimen.atoms[atom].keys))
        });
        // A firing may be kept unread, and what the brain may write over cannot be left to the solver.
        let is_always_tried = |used: &KeyUse| {
            used.is_hosts && (used.is_trigger || (used.is_brains && in_rules.contains(&used.key)))
        };
        let mut enumeration = Self {
            game,
            host: Host::new(game, 0)?,
            solver: Solver::new(specimen),
            open: if timed.is_empty() { search.targets.open_rules().collect() } else { timed.clone() },
            always_tried: (0..specimen.keys.len())
                .filter(|place| is_always_tried(&specimen.keys[*place]))
                .collect(),
            known: HashMap::new(),
            waiting: Vec::new(),
            possible: Possible {
                reached: vec![false; specimen.nodes.len()],
                breached: vec![false; specimen.rules.len()],
                states: 0,
            },
            timed,
        };
        enumeration.keep_state(vec![0; enumeration.timed.len()]);
        Ok(enumeration)
    }

    /// `None` if the search's work comes to `end` first.
    fn finish(mut self, search: &mut Search, end: u64) -> Result<Option<Possible>, WorldError> {
        // The newest first, since it tends to have the most timers, and so to cover the rest.
        while let Some(state) = self.waiting.pop() {
            let is_covered =
                self.known.get(&state.situation).is_some_and(|slacks| !slacks.contains(&state.slack));
            let mut untried: Vec<Choices> = if is_covered { Vec::new() } else { vec![Vec::new()] };
            self.possible.states += untried.len();
            while let Some(mut fixed) = untried.pop() {
                for (choice, options) in self.try_step(&state, &fixed)? {
                    if option(&fixed, choice).is_none() {
                        untried.extend((1..options).map(|other| [&fixed[..], &[(choice, other)]].concat()));
                        fixed.push((choice, 0));
                    }
                }
                search.spend(std::mem::take(&mut self.host.work));
                if search.work() > end || self.waiting.len() > MOST_WAITING {
                    return Ok(None);
                }
            }
        }
        Ok(Some(self.possible))
    }

    /// Returns the choices that bore on it, each with its number of options.
    fn try_step(&mut self, state: &State, fixed: &Choices) -> Result<Vec<(Choice, usize)>, WorldError> {
        let specimen = self.game.specimen;
        self.host.go_back(&state.moment)?;
        let mut made: Vec<_> = self
            .host
            .ledger
            .awaited()
            .map(|(to, nth)| (Choice::Reply(to, nth), 1 + to.results().len()))
            .collect();
        let (acts, draws) = self.acts(fixed);
        self.host.begin(Some(draws));
        self.host.prepare(&acts, Habit::Silent)?;
        let timers = self.host.probe.timers();
        made.extend(timers.iter().map(|(timer, _)| (Choice::Expiry(*timer), 2)));
        let expired =
            timers.into_iter().filter(|(timer, _)| option(fixed, Choice::Expiry(*timer)) == Some(1));
        expired.for_each(|(timer, _)| self.host.probe.expire(timer));
        let is_timing = state.slack.ages.iter().any(|age| *age > 0);
        self.host.step(if is_timing { self.game.dt } else { INSTANT }, &acts, Habit::Silent)?;

        let seen = &self.host.seen;
        let read = seen.observed.reads.iter().filter_map(|key| specimen.place_of(*key));
        let tried: Vec<usize> = self
            .always_tried
            .iter()
            .copied()
            .chain(read)
            .filter(|place| specimen.keys[*place].is_hosts)
            .collect();
        made.extend(tried.iter().map(|place| (Choice::Key(*place), specimen.keys[*place].values.len())));
        made.extend((0..seen.observed.draws).map(|nth| (Choice::Draw(nth), specimen.draws.len())));
        made.extend(
            numbered(seen.issued.clone()).map(|(to, nth)| (Choice::AtOnce(to, nth), 1 + to.results().len())),
        );
        self.judge(&state.slack, &tried);
        Ok(made)
    }

    fn acts(&self, fixed: &Choices) -> (Vec<Act>, Vec<f64>) {
        let (specimen, mut draws) = (self.game.specimen, Vec::new());
        let written = specimen.keys.iter().enumerate().filter(|(_, used)| used.is_hosts);
        let value = |place: usize, used: &KeyUse| used.values[option(fixed, Choice::Key(place)).unwrap_or(0)];
        let mut acts: Vec<Act> =
            written.map(|(place, used)| Act::Write(used.key, value(place, used))).collect();
        for &(choice, option) in fixed.iter().filter(|(_, option)| *option > 0) {
            let reply = |to: Subject, nth| Reply { to, nth: Some(nth), content: to.results()[option - 1] };
            match choice {
                Choice::Reply(to, nth) => acts.push(Act::Reply(reply(to, nth))),
                Choice::AtOnce(to, nth) => acts.push(Act::AtOnce(reply(to, nth))),
                Choice::Draw(nth) => {
                    draws.resize(draws.len().max(nth + 1), 0.0);
                    draws[nth] = specimen.draws[option];
                }
                Choice::Key(_) | Choice::Expiry(_) => {}
            }
        }
        (acts, draws)
    }

    /// Takes in the step that was just made. It would have gone the same whatever the keys held that were not `tried`.
    fn judge(&mut self, before: &Slack, tried: &[usize]) {
        let specimen = self.game.specimen;
        self.host.probe.read_keys(specimen, &mut self.solver.values);
        for (place, used) in specimen.keys.iter().enumerate() {
            self.solver.may_change[used.key.index()] = used.is_hosts && !tried.contains(&place);
        }
        (self.solver.doing, self.solver.is_proving) = (Some(self.host.ledger.running()), true);
        if !self.may_hold(None) {
            return;
        }
        self.host.seen.reached(specimen).for_each(|node| self.possible.reached[node.index()] = true);
        let mut ages = vec![0; self.timed.len()];
        for rule in self.open.clone() {
            if self.possible.breached[rule]
                || !self.host.probe.is_under(&specimen.rules[rule])
                || !self.may_hold(Some(rule))
            {
                continue;
            }
            match self.timed.iter().position(|timed| *timed == rule) {
                Some(place) if before.ages[place] < self.game.fewest_ticks(specimen.rules[rule].within) => {
                    ages[place] = before.ages[place] + 1
                }
                _ => self.possible.breached[rule] = true,
            }
        }
        self.keep_state(ages);
    }

    /// Whether the assumptions can hold now, and with them that rule's breach.
    fn may_hold(&mut self, rule: Option<usize>) -> bool {
        let specimen = self.game.specimen;
        let wanted: Vec<_> = rule
            .map(|rule| (&specimen.rules[rule].breach, true))
            .into_iter()
            .chain(assumptions(specimen))
            .collect();
        self.solver.solve(&wanted, SOLVER_EFFORT) != Verdict::Impossible
    }

    fn keep_state(&mut self, ages: Vec<u32>) {
        let (probe, mut situation) = (&mut self.host.probe, Vec::new());
        probe.fix_decisions();
        probe.situation(&mut situation);
        probe.add_values(
            self.game.specimen.keys.iter().filter(|used| !used.is_hosts).map(|used| used.key),
            &mut situation,
        );
        // With no rule to time, it matters only that a timer is running.
        let frames = |micros| if self.timed.is_empty() { 1 } else { self.game.ticks(micros) };
        let slack = Slack {
            timers: probe.timers().into_iter().map(|(timer, left)| (timer, frames(left))).collect(),
            ages,
        };
        let known = self.known.entry(situation.clone()).or_default();
        self.host.work += known.len() as u64 / SLACKS_PER_TICK;
        if known.iter().all(|other| !other.covers(&slack)) {
            known.retain(|other| !slack.covers(other));
            known.push(slack.clone());
            let mut moment = Moment::default();
            self.host.keep(&mut moment);
            self.waiting.push(State { moment, situation, slack });
        }
    }
}

fn option(fixed: &Choices, choice: Choice) -> Option<usize> {
    fixed.iter().find(|(own, _)| *own == choice).map(|(_, option)| *option)
}
