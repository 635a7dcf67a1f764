//! Reads all that a search needs to know of an agent.

use super::*;
use crate::expr::Scope;
use crate::planner::{Problem, SearchSpace};
use crate::value::Value;

impl Thinker<'_> {
    /// Reads the facts, amounts, costs and gates as they are now.
    pub(crate) fn pose(
        &mut self,
        domain: &DomainOp,
        question: SearchTopic,
        problem: &mut Problem,
    ) -> Flow<()> {
        let space = &self.frame.library.spaces[domain.rules.index()];
        let subjects = space.subjects();
        problem.goal = question.goal as usize;
        problem.state.clear();
        self.read(|thinker| {
            problem.state.extend(subjects.iter().map(|subject| thinker.subject(*subject)));
            if !domain.inputs.amounts.is_empty() {
                problem.state.extend(domain.inputs.amounts(&thinker.blackboard()));
            }
        })?;
        space.renumber_enums(&mut problem.state);
        problem.costs.clear();
        let (is_plain, mut known) = (self.agent.is_unhindered(), Ok(()));
        for (action, fixed) in (0..).zip(&domain.fixed_costs) {
            let avoided_for = question.avoided_for(action);
            problem.costs.push(if is_plain && avoided_for.is_none() && !fixed.is_nan() {
                *fixed
            } else {
                let cheapest = self.cheapest_use(domain, action, avoided_for, &mut ());
                domain.in_one_batch(cheapest, &mut known)?.flatten().map_or(f64::NAN, |(cost, _)| cost)
            });
        }
        if space.places.count() > 0 {
            self.pose_costs_from_places(domain, space, question, problem)?;
        }
        known?;
        problem.under_way = None;
        if let Some(action) = question.under_way {
            let cost = counted_cost(self.number(&domain.actions[action as usize].cost.expr)?);
            let is_usable = !cost.is_nan() && self.has_its_inputs(domain, action, &mut ())?;
            problem.under_way = is_usable.then_some((action, cost));
        }
        Ok(())
    }

    #[inline(never)]
    fn pose_costs_from_places(
        &mut self,
        domain: &DomainOp,
        space: &SearchSpace,
        question: SearchTopic,
        problem: &mut Problem,
    ) -> Flow<()> {
        let mut known = Ok(());
        for place in 0..space.places.count() {
            let position = self.read(|thinker| domain.inputs.position(place, &thinker.blackboard()));
            let from = domain.in_one_batch(position, &mut known)?.flatten().map(|position| (place, position));
            for &action in space.places.copied() {
                let cheapest = match from {
                    Some(_) => {
                        self.cheapest_use_from(from, domain, action, question.avoided_for(action), &mut ())
                    }
                    None => Ok(None),
                };
                problem.costs.push(
                    domain.in_one_batch(cheapest, &mut known)?.flatten().map_or(f64::NAN, |(cost, _)| cost),
                );
            }
        }
        known
    }

    /// What a cost comes to, from `position` or from where the agent is.
    pub(crate) fn number_from(&self, position: Option<Whereabouts>, cost: &Expr) -> f64 {
        let board = self.blackboard();
        match position {
            None => cost.number(&board),
            Some(position) => cost.number(&moved(&board, position, self.frame.library.model.own_position)),
        }
    }

    /// Of a plan that no search has made.
    pub(super) fn cost_of_steps(&self, domain: &DomainOp, steps: &[u32]) -> f64 {
        let mut position = None;
        let costs = steps.iter().map(|&step| {
            let cost = self.number_from(position, &domain.actions[step as usize].cost.expr);
            let place = self.rules(domain).actions[step as usize].place;
            position = place
                .and_then(|place| Some((place, domain.inputs.position(place, &self.blackboard())?)))
                .or(position);
            cost
        });
        costs.filter(|cost| *cost > 0.0).sum()
    }

    /// Whether the action's `at` and its effects' amounts are set.
    #[inline(never)]
    pub(super) fn has_its_inputs(
        &mut self,
        domain: &DomainOp,
        index: u32,
        witness: &mut impl Witness,
    ) -> Flow<bool> {
        let rule = &self.rules(domain).actions[index as usize];
        let unset = self.read(|thinker| domain.inputs.unset_in(rule, &thinker.blackboard()))?;
        if let Some((what, formula)) = unset {
            witness.note(self, domain.actions[index as usize].op, Reason::Unset(what, formula));
        }
        Ok(unset.is_none())
    }

    /// As expressions compute it.
    pub(crate) fn subject(&self, subject: Subject) -> f64 {
        self.subject_on(&self.blackboard(), subject)
    }

    #[inline(always)]
    pub(crate) fn subject_on(&self, board: &Blackboard<'_>, subject: Subject) -> f64 {
        let truth = match subject {
            Subject::Key(key) => return board.number(key),
            Subject::IsSet(key) => board.value(key) != Value::Unset,
            Subject::Belief(belief) => self.frame.library.model.beliefs[belief.index()].body.truth(board),
        };
        f64::from(u8::from(truth))
    }

    /// As it is now.
    #[inline(never)]
    pub(super) fn amount(&self, domain: &DomainOp, index: u32) -> f64 {
        domain.inputs.amount(index, &self.blackboard())
    }
}

impl DomainOp {
    /// Lets a reading go on past a part that parks, so that the host gets all the questions at once. `known` then parks.
    #[inline(always)]
    pub(super) fn in_one_batch<T>(&self, part: Flow<T>, known: &mut Flow<()>) -> Flow<Option<T>> {
        match part {
            Err(Parked) if self.has_questions => {
                *known = Err(Parked);
                Ok(None)
            }
            part => part.map(Some),
        }
    }
}

impl Blackboard<'_> {
    /// What the agent's dearest problem takes to pose, with each `for_each` action's candidates costed again from each place.
    pub(crate) fn work_of_posing(&self, spaces: &[SearchSpace]) -> u64 {
        let of_domain = |domain: &DomainOp| {
            let places = &spaces[domain.rules.index()].places;
            let variables = places.copied().iter().filter_map(|it| domain.actions[*it as usize].for_each);
            let candidates =
                variables.map(|it| self.candidate_count(&self.program.variables[it.index()]) as u64);
            candidates.sum::<u64>() * u64::from(places.count())
        };
        self.program.posing_work + self.program.domains().map(of_domain).max().unwrap_or(0)
    }
}
