//! The turns that are worked out to reach something new.

use std::collections::HashSet;

use ai_core::WorldError;
use ai_core::internal::{AtomKind, Logic};

use super::Search;
use super::corpus::Place;
use super::detours::Detour;
use crate::play::{Act, Habit, Reply, Turn};

/// How many turns are made up to give one test one answer. After that it is left to chance.
const ATTEMPTS_PER_ANSWER: u8 = 4;

impl Search<'_> {
    /// Puts on the agenda what is worth trying from the moment that the host is at.
    pub(super) fn plan_from(&mut self, place: Place) {
        let mut turns = vec![Turn::default()];
        for (to, _) in self.host.ledger.awaited().filter(|(_, nth)| *nth == 0) {
            let replies = self.contents_for(to).into_iter().map(|content| Reply { to, nth: None, content });
            turns.extend(replies.map(|reply| Turn::of([Act::Reply(reply)])));
        }
        let until_timer = self.host.probe.next_timer().map(|micros| self.game.ticks(micros));
        turns.extend(
            until_timer
                .filter(|ticks| self.can_afford(*ticks))
                .map(|pause| Turn { pause, ..Turn::default() }),
        );
        for turn in turns {
            self.show_solver(&turn);
            let possible = self.solved(&turn, &[]);
            self.agenda.extend(possible.map(|turn| (place, turn)));
        }
        self.plan_breaches(place);
    }

    /// For each rule that the running actions could break, the writes that would break it.
    fn plan_breaches(&mut self, place: Place) {
        let (specimen, running) = (self.game.specimen, self.host.ledger.running());
        self.show_solver(&Turn::default());
        self.solver.doing = Some(running.clone());
        for number in self.targets.open_rules().collect::<Vec<_>>() {
            let rule = &specimen.rules[number];
            let (mut names_an_action, mut names_a_running_one) = (false, false);
            rule.breach.for_each_atom(&mut |atom| {
                if let AtomKind::Doing(action) = specimen.atoms[atom].kind {
                    (names_an_action, names_a_running_one) =
                        (true, names_a_running_one || running.contains(&action));
                }
            });
            let pause = self.game.ticks(rule.within);
            if (names_an_action && !names_a_running_one && pause == 0) || !self.can_afford(pause) {
                continue;
            }
            if let Some(turn) = self.solved(&Turn { pause, ..Turn::default() }, &[(&rule.breach, true)]) {
                if names_a_running_one {
                    let turn = Turn { pause: 0, ..turn.clone() };
                    self.detours.push_back(Detour { from: place, rule: number, turn });
                }
                self.agenda.push_back((place, Turn { habit: Habit::Failing, ..turn.clone() }));
                self.agenda.push_back((place, turn));
            }
        }
    }

    /// Plays the turn, and plans others that go the same way as far as some test, and there go the other.
    pub(super) fn try_turn(&mut self, from: Place, turn: &Turn) -> Result<(), WorldError> {
        self.corpus.go_to(from, &mut self.host)?;
        self.show_solver(turn);
        let is_possible = self.host.play(turn)?;
        let path = self.last_path();
        for (place, &(test, holds)) in path.iter().enumerate() {
            let other = usize::from(!holds);
            let is_wanted = !self.answers[test][other] && self.attempts[test][other] < ATTEMPTS_PER_ANSWER;
            if let Some(turn) = is_wanted.then(|| self.turned_round(turn, &path, place)).flatten() {
                self.attempts[test][other] += 1;
                self.agenda.push_back((from, turn));
            }
        }
        if is_possible {
            self.take_in(from, std::slice::from_ref(turn));
        }
        Ok(())
    }

    /// The tests of the last turn's first tick, each with its first answer.
    pub(super) fn last_path(&self) -> Vec<(usize, bool)> {
        let (seen, mut known) = (&self.host.seen, HashSet::new());
        seen.observed.tests[..seen.first_tests]
            .iter()
            .copied()
            .filter(|(test, _)| known.insert(*test))
            .collect()
    }

    /// The turn with writes that leave the path at that place. The solver has been shown the turn.
    pub(super) fn turned_round(&mut self, turn: &Turn, path: &[(usize, bool)], place: usize) -> Option<Turn> {
        let (tests, (test, holds)) = (&self.game.specimen.tests, path[place]);
        let earlier = path[..place].iter().map(|(test, holds)| (&tests[*test], *holds));
        let wanted: Vec<(&Logic, bool)> = [(&tests[test], !holds)].into_iter().chain(earlier).collect();
        // What the brain writes in that very tick may make an earlier test look impossible.
        let solved = self.solved(turn, &wanted).or_else(|| self.solved(turn, &wanted[..1]));
        solved.filter(|solved| solved != turn)
    }

    /// Whether a pause of that length is a small part of the budget.
    pub(super) fn can_afford(&self, ticks: u32) -> bool {
        u64::from(ticks) <= self.settings.budget / 16
    }
}
