//! Fills in what each action does to each fact.

use std::sync::Arc;

use super::amounts::Dependents;
use super::counter::Shift;
use super::number::{Interval, UNSET};
use super::space::{SearchSpace, Variable};
use crate::model::{Amount, Change, DomainRules};

/// Looking for contradictions is quadratic, and only saves time, so a subject with more facts goes without.
const MOST_FACTS_COMPARED: usize = 64;

/// All that one action needs of one variable, and does to it.
#[derive(Debug)]
pub(super) struct Use {
    pub action: usize,
    pub variable: usize,
    pub needs: Vec<usize>,
    pub changes: Vec<Change<Amount>>,
}

impl SearchSpace {
    pub(super) fn add_actions(&mut self, rules: &DomainRules, mut dependents: Dependents) {
        let has_amount = self.variables_with_amounts(rules, &dependents);
        let (places, place_variable) = (self.places.clone(), self.subjects().len());
        let (mut needs, mut changes, mut variables) = (Vec::new(), Vec::new(), Vec::new());
        for (action, (original, place)) in places.actions().enumerate() {
            let rule = &rules.actions[original as usize];
            needs.clear();
            needs.extend(rule.needs.iter().filter_map(|fact| self.index_of(fact)));
            needs.extend(places.need(rule, place).map(|it| self.variables[place_variable].facts.start + it));
            needs.sort_unstable();
            for &need in &needs {
                self.needs.insert(action, need);
                self.users.insert(need, action);
            }
            changes.clear();
            changes.extend(rule.gives.iter().filter_map(|effect| self.numbering.change(effect)));
            let leaves_at = rule.place.filter(|_| places.count() > 0);
            changes.extend(leaves_at.map(|it| (place_variable, Change::Assign(Amount::Literal(it.into())))));
            changes.sort_by_key(|&(variable, _)| variable);

            variables.clear();
            variables.extend(needs.iter().map(|&need| self.facts[need].variable));
            variables.extend(changes.iter().map(|&(variable, _)| variable));
            variables.sort_unstable();
            variables.dedup();
            let (mut needs, mut changes) = (&needs[..], &changes[..]);
            for &variable in &variables {
                let (own_needs, own_changes);
                (own_needs, needs) =
                    needs.split_at(needs.partition_point(|&need| self.facts[need].variable == variable));
                (own_changes, changes) = changes.split_at(changes.partition_point(|it| it.0 == variable));
                let assigned = own_changes.iter().rposition(|it| matches!(it.1, Change::Assign(_)));
                let lasting = own_changes[assigned.unwrap_or(0)..].iter().map(|&(_, change)| change);
                self.fill_rows(action, variable, own_needs, lasting.clone().map(|it| it.with(|_| 0.0)));
                if has_amount[variable] {
                    let (needs, changes) = (own_needs.to_vec(), lasting.collect());
                    dependents.uses.push(Use { action, variable, needs, changes });
                }
            }
        }
        // Under some amounts, any change may help any fact. Each goal's relevant actions must allow for that.
        for Use { action, variable, .. } in dependents.uses.iter().filter(|it| !it.changes.is_empty()) {
            self.variables[*variable].facts.clone().for_each(|fact| self.givers.insert(fact, *action));
        }
        self.dependents = has_amount.contains(&true).then(|| Arc::new(dependents));
    }

    fn variables_with_amounts(&self, rules: &DomainRules, dependents: &Dependents) -> Vec<bool> {
        let mut has_amount = vec![false; self.variables.len()];
        let effects = rules.actions.iter().flat_map(|rule| &rule.gives);
        let changed = (effects.filter(|effect| effect.change.amount().is_some()))
            .filter_map(|effect| self.numbering.variables.get(&effect.subject).copied());
        let tested = dependents.facts.iter().map(|&(fact, ..)| self.facts[fact].variable);
        changed.chain(tested).for_each(|variable| has_amount[variable] = true);
        has_amount
    }

    /// Writes what an action does to each fact about a variable, given its `needs` and `changes` of that variable.
    /// Only the first change may be an assignment. Doing it again allocates nothing.
    pub(super) fn fill_rows(
        &mut self,
        action: usize,
        variable: usize,
        needs: &[usize],
        changes: impl ExactSizeIterator<Item = Change>,
    ) {
        if changes.len() > 0 {
            return self.fill_changed_rows(action, variable, needs, changes);
        }
        // What the action needs and leaves alone still holds afterwards, and so rules out its opposites.
        for fact in self.variables[variable].facts.clone().take(MOST_FACTS_COMPARED) {
            let accepted = self.facts[fact].accepted;
            let is_ruled_out = needs.iter().any(|&need| self.facts[need].accepted.contradicts(accepted));
            self.breakers.set(fact, action, is_ruled_out);
        }
    }

    fn fill_changed_rows(
        &mut self,
        action: usize,
        variable: usize,
        needs: &[usize],
        changes: impl Iterator<Item = Change>,
    ) {
        let Variable { scale, counter, ref facts, .. } = self.variables[variable];
        let shifts = &mut self.shifts[action];
        let mut assignment = Shift::Assign(UNSET);
        let shift = counter.map_or(&mut assignment, |counter| {
            let index = shifts.binary_search_by_key(&counter, |it| it.0).unwrap_or_else(|index| {
                shifts.insert(index, (counter, Shift::Assign(UNSET)));
                index
            });
            &mut shifts[index].1
        });
        shift.fill(changes, scale);
        let guard = (needs.iter())
            .fold(Interval::ALL, |interval, &need| interval.intersect(self.facts[need].accepted.interval));
        let ((raises, lowers), after) = (shift.directions(), shift.after(scale, guard));
        for fact in facts.clone() {
            let accepted = self.facts[fact].accepted;
            let (can_hold, can_turn_true) = match *shift {
                Shift::Assign(rank) => (accepted.holds(rank), true),
                Shift::Add(_) => {
                    let (by_rise, by_fall) = accepted.is_helped_by(scale);
                    (!after.intersect(accepted.interval).is_empty(), raises && by_rise || lowers && by_fall)
                }
            };
            self.breakers.set(fact, action, !can_hold);
            self.undoes.set(action, fact, !can_hold);
            self.gives.set(action, fact, can_hold && can_turn_true);
            self.givers.set(fact, action, can_hold && can_turn_true);
        }
        if let Some(counter) = counter {
            self.counters[counter].set_changer(action, shift, guard);
        }
    }
}
