//! Turns that are drawn at random, from what the brain has lately shown that it cares about.

use ai_core::internal::{ListUse, Logic};
use ai_core::{Candidate, EntityId, KeyId, Outcome, Value, WorldError};

use super::Search;
use crate::host::Host;
use crate::play::{Act, ClaimCall, Content, Habit, Reply, Subject, Turn};

const MOST_TURNS: usize = 12;
/// Longer lists are not made, whatever length a brain tests for.
const MOST_CANDIDATES: f64 = 256.0;
/// Each seed's start is kept, so there are only so many.
const MOST_SEEDS: u64 = 64;

impl Search<'_> {
    /// Plays a few turns from some moment. In some of these walks, the host keeps one rule's breach true throughout.
    pub(super) fn wander(&mut self) -> Result<(), WorldError> {
        let mut from = if self.seeds < MOST_SEEDS && self.chance(0.01) {
            let seed = self.settings.seed.wrapping_add(self.seeds);
            self.seeds += 1;
            self.corpus.add_start(&Host::new(self.game, seed)?, seed)
        } else {
            self.corpus.any(&mut self.dice)
        };
        self.corpus.go_to(from, &mut self.host)?;
        let open: Vec<usize> = self.targets.open_rules().collect();
        let aim = self.chance(0.5).then(|| self.pick(&open)).flatten();
        let mut way = Vec::new();
        for _ in 0..=self.below(MOST_TURNS) {
            let turn = self.random_turn(aim, way.is_empty());
            if !self.host.play(&turn)? {
                break;
            }
            way.push(turn);
            if let Some(place) = self.take_in(from, &way) {
                from = place;
                way.clear();
            }
        }
        Ok(())
    }

    fn random_turn(&mut self, aim: Option<usize>, is_first: bool) -> Turn {
        let (specimen, mut turn) = (self.game.specimen, Turn::default());
        self.add_replies(&mut turn);
        if self.chance(0.3) {
            self.add_writes(&mut turn);
        }
        for list in &specimen.lists {
            let is_empty =
                self.host.probe.world.list(self.host.probe.agent, list.key).is_ok_and(<[_]>::is_empty);
            if self.chance(if is_empty { 0.3 } else { 0.04 }) {
                turn.acts.push(self.random_list(list));
            }
        }
        while self.chance(0.15)
            && let Some(call) = self.random_claim()
        {
            turn.acts.push(Act::Claim(call));
        }
        self.add_pause(&mut turn, aim);

        self.show_solver(&turn);
        let path = if is_first { Vec::new() } else { self.last_path() };
        let mut wanted: Vec<(&Logic, bool)> =
            aim.iter().map(|rule| (&specimen.rules[*rule].breach, true)).collect();
        if !path.is_empty() && self.chance(0.3) {
            let place = self.below(path.len());
            turn = self.turned_round(&turn, &path, place).unwrap_or(turn);
            self.show_solver(&turn);
        } else if !specimen.tests.is_empty() && self.chance(0.3) {
            wanted.push((&specimen.tests[self.below(specimen.tests.len())], self.chance(0.7)));
        }
        self.solved(&turn, &wanted).or_else(|| self.solved(&turn, &[])).unwrap_or(turn)
    }

    fn add_replies(&mut self, turn: &mut Turn) {
        for (to, nth) in self.host.ledger.awaited().collect::<Vec<_>>() {
            let odds = if matches!(to, Subject::Start(_)) { 0.5 } else { 0.8 };
            turn.acts.extend(
                self.chance(odds).then(|| self.random_reply(to, Some(nth))).flatten().map(Act::Reply),
            );
        }
        for (key, _) in &self.game.specimen.answers {
            turn.acts.extend(
                self.chance(0.7)
                    .then(|| self.random_reply(Subject::Query(*key), None))
                    .flatten()
                    .map(Act::AtOnce),
            );
        }
        while self.chance(0.25) {
            let nodes = &self.game.specimen.nodes;
            let any = nodes[self.below(nodes.len())].action.map(Subject::Start);
            let lately = self.host.seen.issued.clone();
            let to = self.chance(0.5).then(|| self.pick(&lately)).flatten().or(any);
            let nth = self.chance(0.5).then_some(0);
            turn.acts.extend(to.and_then(|to| self.random_reply(to, nth)).map(Act::AtOnce));
        }
    }

    fn random_reply(&mut self, to: Subject, nth: Option<usize>) -> Option<Reply> {
        let succeeds = matches!(to, Subject::Start(_)) && self.chance(0.3);
        let content =
            if succeeds { Content::Result(Outcome::Success) } else { self.pick(&self.contents_for(to))? };
        Some(Reply { to, nth, content })
    }

    /// All that is worth saying to it.
    pub(super) fn contents_for(&self, subject: Subject) -> Vec<Content> {
        let answers = self.game.specimen.answers.iter().filter(|(key, _)| Subject::Query(*key) == subject);
        let answers = answers.flat_map(|(_, values)| values).map(|value| Content::Answer(*value));
        subject.results().iter().copied().chain(answers).collect()
    }

    /// Mostly to a few keys that the agent has just read, and sometimes to many.
    fn add_writes(&mut self, turn: &mut Turn) {
        let specimen = self.game.specimen;
        let mut keys: Vec<KeyId> = specimen.keys.iter().map(|used| used.key).collect();
        if self.chance(0.15) {
            keys.retain(|_| self.chance(0.7));
        } else {
            let read = self.host.seen.observed.reads.clone();
            let among = if read.is_empty() || self.chance(0.3) { keys } else { read };
            keys = (0..=self.below(3)).filter_map(|_| self.pick(&among)).collect();
        }
        for used in keys.into_iter().filter_map(|key| Some(&specimen.keys[specimen.place_of(key)?])) {
            if let Some(value) = self.pick(&used.values).filter(|_| self.solver.may_change[used.key.index()])
            {
                turn.write(used.key, value);
            }
        }
    }

    fn add_pause(&mut self, turn: &mut Turn, aim: Option<usize>) {
        if !self.chance(0.25) {
            return;
        }
        let specimen = self.game.specimen;
        let micros = match self.below(4) {
            0 => self.host.probe.next_timer(),
            1 => self.pick(&specimen.times).map(|seconds| (seconds * 1e6) as u64),
            2 if aim.is_some() => aim.map(|rule| specimen.rules[rule].within),
            _ => None,
        };
        let ticks = micros.map_or(self.below(12) as u32, |micros| self.game.ticks(micros));
        // The longer a pause, the rarer, so that no one length of time takes most of the work.
        if self.can_afford(ticks) && self.chance(50.0 / f64::from(ticks)) {
            turn.pause = (ticks + self.below(3) as u32).saturating_sub(1);
        }
        turn.habit = [Habit::Silent, Habit::Silent, Habit::Obliging, Habit::Failing][self.below(4)];
    }

    fn random_list(&mut self, ListUse { key, lengths, fields }: &ListUse) -> Act {
        let tested = self.chance(0.5).then(|| self.pick(lengths)).flatten();
        let length = tested
            .map_or([0, 1, 1, 2, 2, 3][self.below(6)], |it| it.min(MOST_CANDIDATES) as usize + self.below(2));
        let (specimen, mut candidates, mut values) = (self.game.specimen, Vec::new(), Vec::new());
        for entity in (specimen.entities[0].0..).take(length) {
            candidates.push(Candidate::new(entity, self.pick(&specimen.places).unwrap_or_default()));
            values.extend(fields.iter().map(|field| self.pick(field).unwrap_or(Value::Unset)));
        }
        Act::List(*key, candidates, values)
    }

    /// Another entity takes what the agent holds or may want, or gives up what it has.
    fn random_claim(&mut self) -> Option<ClaimCall> {
        let (specimen, seizes) = (self.game.specimen, self.chance(0.6));
        let (own, holder) = (EntityId(0), self.pick(&specimen.entities)?);
        let held = self.host.probe.world.claims_of(if seizes { own } else { holder });
        let held = held.iter().filter_map(|holding| {
            let slot = specimen.slots.iter().position(|slot| slot.name.as_deref() == holding.claim.slot)?;
            Some((slot, holding.claim.on, holding.claim.at))
        });
        let mut known: Vec<_> = held.collect();
        if seizes && (known.is_empty() || self.chance(0.7)) {
            let entities = || specimen.entities.into_iter().chain([own]).map(Some);
            let all = specimen.slots.iter().enumerate().flat_map(|(place, slot)| {
                let targets = entities().filter(|_| slot.is_on_entities).chain(slot.is_whole.then_some(None));
                targets.map(move |on| (place, on, None))
            });
            known = all.collect();
        }
        self.pick(&known).map(|(slot, on, at)| ClaimCall { seizes, holder, slot, on, at })
    }

    fn chance(&mut self, odds: f64) -> bool {
        self.dice.rand_float() < odds
    }

    fn below(&mut self, count: usize) -> usize {
        self.dice.rand_range(0..count as u64) as usize
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        (!items.is_empty()).then(|| items[self.below(items.len())])
    }
}
