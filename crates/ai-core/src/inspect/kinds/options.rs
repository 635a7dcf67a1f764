//! Why the other options of a utility set lose.

use super::utility::{MOST_CANDIDATES, Ranked};
use crate::brain::{SetOption, UtilityOp};
use crate::inspect::candidates::{CandidateStanding, MOST_STANDINGS, Merit};
use crate::inspect::hindrance::Hindrance;
use crate::inspect::stand_in::Unknown;
use crate::inspect::why_not::{Obstacle, WhyNot};
use crate::value::NodeId;

impl WhyNot<'_, '_> {
    pub(super) fn options(&mut self, node: NodeId, set: &UtilityOp) {
        let wants_standings = set.options.iter().all(|option| self.wants_standings_of(self.node(option.op)));
        let most = if wants_standings { MOST_STANDINGS } else { MOST_CANDIDATES };
        let ranked = self.view.rank(&mut self.stand_in, node, set, most);
        let running = ranked.iter().find(|each| each.contender.is_running);
        for own @ Ranked { contender, option, .. } in &ranked {
            let SetOption { op, for_each, .. } = set.options[contender.choice.option as usize];
            let before = self.stand_in.thinker().bound_to(for_each);
            self.stand_in.thinker().bind(for_each, contender.choice.bound);
            let obstacle = (!contender.is_running).then(|| self.option_obstacle(set, own, running));
            if let Some((standings, candidate)) =
                self.standings.as_mut().filter(|_| wants_standings).zip(option.candidate)
            {
                standings.push(CandidateStanding {
                    node: option.node,
                    candidate,
                    is_running: contender.is_running,
                    merit: option
                        .score
                        .map(Merit::Score)
                        .or(option.at_most.map(|(most, missing)| Merit::AtMost(most, missing))),
                    hindrance: obstacle.as_ref().map(|obstacle| obstacle.hindrance.clone()),
                });
            }
            if let Some(obstacle) = obstacle.filter(|_| own.place < MOST_CANDIDATES) {
                self.note_obstacle((op, option.candidate), op, obstacle);
            }
            self.stand_in.thinker().bind(for_each, before);
        }
        for option in &set.options {
            if let Some(hindrance) = self.stand_in.emptiness(option.for_each) {
                self.note((option.op, None), hindrance);
            }
        }
    }

    /// With its candidate bound.
    fn option_obstacle(&mut self, set: &UtilityOp, own: &Ranked, running: Option<&Ranked>) -> Obstacle {
        let (choice, option) = (own.contender.choice, &own.option);
        let SetOption { op, for_each, .. } = set.options[choice.option as usize];
        if option.score.is_none() && option.at_most.is_none() {
            let vetoes: Vec<_> = option.factors.iter().filter(|each| each.factor == 0.0).cloned().collect();
            let hindrance =
                if vetoes.is_empty() { self.lack_of_score(set, own) } else { Hindrance::Vetoed(vetoes) };
            return Obstacle::new(op, hindrance);
        } else if self.stand_in.thinker().is_newcomer(for_each, choice.candidate()) {
            return Obstacle::new(op, Hindrance::Newcomer);
        }
        let unserved = || own.unserved.clone().map(|unserved| Obstacle::new(op, unserved.into()));
        let unasked = match self.unreadiness((op, option.candidate)).or_else(unserved) {
            Some(Obstacle { hindrance: Hindrance::NotAsked { questions, .. }, .. }) => Some(questions),
            Some(obstacle) => return obstacle,
            None => None,
        };
        if let Some(no_repeat) = set.no_repeat.as_ref().filter(|_| option.is_left_out) {
            return Obstacle::new(op, Hindrance::Repeated(no_repeat.count));
        }
        let until = self.stand_in.thinker().demoted_until(op, choice.candidate());
        let is_demoted = self.view.now < until && running.is_some_and(|it| it.option.node == option.node);
        let is_bounded = option.at_most.is_none_or(|(most, _)| most.is_finite());
        let at_most = is_bounded.then_some(own.contender.score.min(f32::MAX));
        let hindrance = match (running.map_or(Hindrance::Ready, |it| beaten(set, own, it)), unasked) {
            (Hindrance::Ready, _) if is_demoted => Hindrance::Demoted(self.view.seconds_until(until)),
            (Hindrance::Ready, Some(questions)) => Hindrance::NotAsked { questions, at_most, rival: None },
            (Hindrance::Outscored { by, to_beat, .. }, Some(questions)) => {
                Hindrance::NotAsked { questions, at_most, rival: Some((by, to_beat)) }
            }
            (hindrance, _) => hindrance,
        };
        Obstacle::new(op, hindrance)
    }

    /// Why an option has no score, when no factor is zero.
    fn lack_of_score(&mut self, set: &UtilityOp, own: &Ranked) -> Hindrance {
        let formula = set.options[own.contender.choice.option as usize].varying_weight.as_ref();
        let unset = own.option.weight.as_ref().filter(|weight| weight.value.is_none());
        let Some((formula, weight)) = formula.zip(unset) else { return Hindrance::Unanswered(None) };
        match self.stand_in.look(|thinker| thinker.number(&formula.expr)) {
            Ok(_) => Hindrance::Unset { what: "weight", reading: weight.reading.clone() },
            Err(Unknown::Unanswered) => Hindrance::Unanswered(Some(weight.reading.clone())),
            Err(unknown) => unknown.into(),
        }
    }
}

/// Why a ready option is not running when another is.
fn beaten(set: &UtilityOp, Ranked { contender: own, option, .. }: &Ranked, winner: &Ranked) -> Hindrance {
    let (by, running) = (winner.option.node, &winner.contender);
    if running.score < 0.0 || !(running.order(own).is_lt() || running.stands_against(own, set.pick)) {
        Hindrance::Ready
    } else if own.tier < running.tier {
        Hindrance::OutTiered(by)
    } else if running.score == f32::INFINITY {
        Hindrance::HeldBy(by)
    } else if running.stands_against(own, set.pick) {
        Hindrance::NotDrawn(by)
    } else if winner.unserved.is_some() {
        Hindrance::Ready
    } else {
        let weakest = option.factors.iter().min_by(|one, other| one.factor.total_cmp(&other.factor));
        let (weakest, weight) = (weakest.cloned().map(Box::new), option.weight.clone());
        Hindrance::Outscored { by, score: own.score, to_beat: running.score, weakest, weight }
    }
}
