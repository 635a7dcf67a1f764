//! Looks for plays that reach each node, break each rule and show each symptom.
//!
//! It keeps each moment at which something new happened. From each it tries every reply, and turns round each
//! condition that has had only one answer. When that gives nothing more, it plays on from those moments at random.

mod corpus;
mod detours;
mod directed;
mod random;

use std::collections::{HashSet, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};

use ai_core::WorldError;
use ai_core::internal::{Logic, Way};
use oorandom::Rand64;

use self::corpus::{Corpus, Place};
use self::detours::Detour;
use crate::assumptions::assumptions;
use crate::host::{Game, Host};
use crate::play::{Play, Turn};
use crate::solver::{Solver, Verdict};
use crate::symptoms::{self, Sighting};
use crate::targets::{NodeState, RuleState, Targets};
use crate::{Progress, Settings};

/// Conditions that the solver evaluates for the price of a tick, and the most that one search for values may.
const CONDITIONS_PER_TICK: u64 = 64;
const SOLVER_EFFORT: u64 = 4000;
/// Even with nothing left to settle, it plays this many ticks since the last new thing, for the sake of symptoms.
const LEAST_PATIENCE: u64 = 20_000;
/// One part in this many of the work goes to looking for symptoms.
const SYMPTOM_SHARE: u64 = 4;
const SCRIPTS_PER_SYMPTOM: usize = 5;
const WORK_BETWEEN_REPORTS: u64 = 4096;

pub(crate) struct Search<'a> {
    pub game: &'a Game<'a>,
    pub targets: Targets,
    pub sightings: Vec<(Sighting, Play)>,
    /// By test, whether it has been false and whether it has been true.
    pub answers: Vec<[bool; 2]>,
    settings: Settings,
    host: Host<'a>,
    solver: Solver<'a>,
    dice: Rand64,
    corpus: Corpus,
    /// The turns that are to be tried next, each from its moment.
    agenda: VecDeque<(Place, Turn)>,
    /// These are tried once the agenda is empty.
    detours: VecDeque<Detour>,
    /// By rule.
    detours_tried: Vec<u8>,
    /// Moments from which the quiet host has yet to play.
    unexamined: VecDeque<Place>,
    features: HashSet<Feature>,
    situations: HashSet<u64>,
    /// By test, how often a turn has been made up to give it each answer.
    attempts: Vec<[u8; 2]>,
    overwrites: bool,
    /// How many worlds it has started.
    seeds: u64,
    /// Besides the host's and the solver's.
    other_work: u64,
    symptom_work: u64,
    work_at_last_news: u64,
    work_at_last_report: u64,
    progress: &'a mut dyn FnMut(Progress),
}

/// Something that is news the first time that it happens.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Feature {
    /// A node, and whether it failed, succeeded or was stopped.
    Ending(usize, u8),
    /// A rule's breach has lasted about two to that power of ticks.
    Breach(usize, u32),
}

impl<'a> Search<'a> {
    pub fn new(
        game: &'a Game<'a>,
        settings: Settings,
        progress: &'a mut dyn FnMut(Progress),
    ) -> Result<Self, WorldError> {
        let specimen = game.specimen;
        let mut search = Self {
            game,
            targets: Targets::new(specimen),
            sightings: Vec::new(),
            answers: vec![[false; 2]; specimen.tests.len()],
            settings,
            host: Host::new(game, settings.seed)?,
            solver: Solver::new(specimen),
            dice: Rand64::new(settings.seed.into()),
            corpus: Corpus::default(),
            agenda: VecDeque::new(),
            detours: VecDeque::new(),
            detours_tried: vec![0; specimen.rules.len()],
            unexamined: VecDeque::new(),
            features: HashSet::new(),
            situations: HashSet::new(),
            attempts: vec![[0; 2]; specimen.tests.len()],
            overwrites: false,
            seeds: 1,
            other_work: 0,
            symptom_work: 0,
            work_at_last_news: 0,
            work_at_last_report: 0,
            progress,
        };
        search.free_keys();
        let start = search.corpus.add_start(&search.host, settings.seed);
        search.plan_from(start);
        Ok(search)
    }

    pub fn work(&self) -> u64 {
        self.host.work + self.solver.work / CONDITIONS_PER_TICK + self.other_work + self.symptom_work
    }

    /// How many moments differed from all before them.
    pub fn situations(&self) -> usize {
        self.situations.len()
    }

    /// Counts work that was done elsewhere.
    pub fn spend(&mut self, work: u64) {
        self.other_work += work;
        if self.work() >= self.work_at_last_report + WORK_BETWEEN_REPORTS {
            self.work_at_last_report = self.work();
            let nodes_reached = self.targets.nodes.iter().filter(|node| **node == NodeState::Reached).count();
            let progress = Progress { work: self.work(), nodes_reached, nodes: self.targets.nodes.len() };
            (self.progress)(progress);
        }
    }

    /// From now on the host also writes the keys that the brain does.
    pub fn allow_overwriting(&mut self) {
        let has_any = self.game.specimen.keys.iter().any(|used| used.is_hosts && used.is_brains);
        self.overwrites = true;
        self.free_keys();
        if has_any && !self.targets.is_settled() {
            self.attempts.fill([0; 2]);
            self.agenda.extend(self.corpus.landmarks().map(|place| (place, Turn::default())));
            self.work_at_last_news = self.work();
        }
    }

    /// Goes on for that much work, or until it has long found nothing new.
    pub fn run(&mut self, allowance: u64) -> Result<(), WorldError> {
        let end = (self.work() + allowance).min(self.settings.budget);
        while self.work() < end && !(self.is_barren() && self.agenda.is_empty()) {
            self.advance()?;
        }
        Ok(())
    }

    /// Goes on until every node and rule is settled, or the budget is spent.
    pub fn run_to_the_end(&mut self) -> Result<(), WorldError> {
        while self.work() < self.settings.budget && !(self.targets.is_settled() && self.is_barren()) {
            self.advance()?;
        }
        Ok(())
    }

    fn is_barren(&self) -> bool {
        self.work() - self.work_at_last_news > LEAST_PATIENCE.max(self.work_at_last_news / 2)
    }

    fn advance(&mut self) -> Result<(), WorldError> {
        self.spend(1);
        if self.symptom_work * SYMPTOM_SHARE < self.work() {
            return self.examine();
        }
        if let Some((from, turn)) = self.agenda.pop_front() {
            self.try_turn(from, &turn)
        } else if let Some(detour) = self.detours.pop_front() {
            self.try_detour(detour)
        } else {
            self.wander()
        }
    }

    fn free_keys(&mut self) {
        for used in &self.game.specimen.keys {
            self.solver.may_change[used.key.index()] = used.is_hosts && (self.overwrites || !used.is_brains);
        }
    }

    /// Takes in the turn that the host has just played. `way` is the turns since `from`. Returns the moment, if it is kept.
    fn take_in(&mut self, from: Place, way: &[Turn]) -> Option<Place> {
        for rule in std::mem::take(&mut self.host.seen.broken) {
            if matches!(self.targets.rules[rule], RuleState::Unknown) {
                self.targets.rules[rule] = RuleState::Broken(self.corpus.play_to(from, way));
                self.work_at_last_news = self.work();
            }
        }
        let (is_landmark, is_new_situation) = (self.note_features(), self.note_situation());
        if is_landmark {
            self.work_at_last_news = self.work();
            let place = self.corpus.add_landmark(&self.host, from, way);
            self.unexamined.push_back(place);
            self.plan_from(place);
            return Some(place);
        }
        is_new_situation.then(|| self.corpus.add_spare(&self.host, from, way, &mut self.dice))
    }

    /// Returns whether any is new.
    fn note_features(&mut self) -> bool {
        let (Host { seen, ledger, probe, .. }, specimen, mut is_news) =
            (&self.host, self.game.specimen, false);
        for node in seen.reached(specimen) {
            is_news |= std::mem::replace(&mut self.targets.nodes[node.index()], NodeState::Reached)
                != NodeState::Reached;
        }
        for &(test, holds) in &seen.observed.tests {
            is_news |= !std::mem::replace(&mut self.answers[test][usize::from(holds)], true);
        }
        let endings = seen.observed.passages.iter().filter_map(|passage| match passage.way {
            Way::Ended(success) => Some(Feature::Ending(passage.node.index(), success.into())),
            Way::Stopped(_) => Some(Feature::Ending(passage.node.index(), 2)),
            Way::Entered | Way::Planned | Way::Undelivered => None,
        });
        let age = |since: u64| self.game.ticks(probe.world.time_micros() - since);
        let breaches = ledger.rules.breaches().filter(|(place, since)| {
            let mut open = self.targets.open_rules().map(|rule| &specimen.rules[rule]);
            open.any(|rule| rule.place == *place && age(*since) <= self.game.ticks(rule.within))
        });
        for feature in
            endings.chain(breaches.map(|(rule, since)| Feature::Breach(rule, (age(since) + 1).ilog2())))
        {
            is_news |= self.features.insert(feature);
        }
        is_news
    }

    /// Returns whether the agent has never stood like this, with these timers running and these values in its own keys.
    fn note_situation(&mut self) -> bool {
        let (probe, specimen, mut words, mut hasher) =
            (&self.host.probe, self.game.specimen, Vec::new(), DefaultHasher::new());
        probe.situation(&mut words);
        probe.add_values(specimen.keys.iter().filter(|used| used.is_brains).map(|used| used.key), &mut words);
        words.hash(&mut hasher);
        probe.timers().iter().for_each(|(timer, _)| timer.hash(&mut hasher));
        self.other_work += specimen.nodes.len() as u64 / 1024;
        self.situations.insert(hasher.finish())
    }

    /// Lets the quiet host play on from one moment.
    fn examine(&mut self) -> Result<(), WorldError> {
        let from = self.unexamined.pop_front().unwrap_or_else(|| self.corpus.any(&mut self.dice));
        let before = self.host.work;
        self.corpus.go_to(from, &mut self.host)?;
        for sighting in symptoms::while_quiet(self.game, &mut self.host)? {
            let alike = self.sightings.iter().filter(|(known, _)| known.symptom == sighting.symptom);
            if alike.clone().count() < SCRIPTS_PER_SYMPTOM
                && alike.clone().all(|(known, _)| !known.is_like(&sighting))
            {
                self.sightings.push((sighting, self.corpus.play_to(from, &[])));
            }
        }
        self.symptom_work += std::mem::replace(&mut self.host.work, before) - before + 1;
        Ok(())
    }

    /// Shows the solver the keys as they are in the host's world, and will be after the turn's writes.
    fn show_solver(&mut self, turn: &Turn) {
        self.host.probe.read_keys(self.game.specimen, &mut self.solver.values);
        for used in self.game.specimen.keys.iter().filter(|used| used.is_trigger) {
            self.solver.values[used.key.index()] = false.into();
        }
        turn.writes().for_each(|(key, value)| self.solver.values[key.index()] = value);
        self.solver.doing = None;
    }

    /// The turn with the writes that would give those answers and break no assumption, if there are any. The solver has
    /// been shown that turn.
    fn solved(&mut self, turn: &Turn, wanted: &[(&Logic, bool)]) -> Option<Turn> {
        let (specimen, before) = (self.game.specimen, self.solver.values.clone());
        let all: Vec<_> = wanted.iter().copied().chain(assumptions(specimen)).collect();
        self.solver.offset = self.dice.rand_u64() as usize;
        let is_solved = self.solver.solve(&all, SOLVER_EFFORT) == Verdict::Solved;
        let after = std::mem::replace(&mut self.solver.values, before);
        let changed = specimen
            .keys
            .iter()
            .map(|used| used.key)
            .filter(|key| after[key.index()] != self.solver.values[key.index()]);
        is_solved.then(|| {
            let mut turn = turn.clone();
            changed.for_each(|key| turn.write(key, after[key.index()]));
            turn
        })
    }
}
