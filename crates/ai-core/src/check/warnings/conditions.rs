//! Conditions that always give the same answer, and a `while` that cannot last.

use super::logic::{Condition, Logic};
use super::review::has_any_in;
use super::{Findings, Review, Warning};
use crate::check::footprint::{Conduct, Footprint};
use crate::check::kinds::Structure;
use crate::document::{Entry, Item, quoted};
use crate::expr::{Comparison, Expr};
use crate::model::{Domain, Fact, FactTest, Formula, Gate, Goal, GoalRule, Model, Subject, Visit};
use crate::value::{BeliefId, NodeId};

/// What is wrong with a condition, or with one of its alternatives, whatever surrounds it.
fn fault(logic: &Logic, expr: &Expr) -> Option<(Warning, &'static str)> {
    if logic.is_impossible(&[&logic.condition(expr)]) {
        let message = "this can never be true, whatever the values; check its comparisons, and whether an `and` \
                       should be an `or`";
        return Some((Warning::NeverTrue, message));
    }
    let mut pending = vec![expr];
    while let Some(part) = pending.pop() {
        if let Expr::All(_) | Expr::Any(_) | Expr::Not(_) = part {
            pending.extend(part.operands());
        }
        let is_impossible = |part| logic.is_impossible(&[&logic.condition(part)]);
        if matches!(part, Expr::All(_)) && !std::ptr::eq(part, expr) && is_impossible(part) {
            let message =
                "an `and` in this joins tests that can never be true together; check their comparisons";
            return Some((Warning::NeverTrue, message));
        }
        if matches!(part, Expr::Any(_))
            && logic.is_impossible(&[&logic.condition(part).negated().with_values_set()])
        {
            let message = "an `or` in this is true for every value, so at most it tests for being set; check its \
                           comparisons, and whether it should be an `and`";
            return Some((Warning::AlwaysTrue, message));
        }
    }
    None
}

/// Warns at each belief that is itself at fault, and not at those that only use one.
pub(super) fn warn_of_beliefs(logic: &mut Logic, findings: &mut Findings, model: &Model, entries: &[Entry]) {
    let beliefs = (0..).map(BeliefId::from_index).zip(&model.beliefs);
    let faulty = beliefs.filter(|(_, belief)| fault(logic, &belief.body).is_some());
    logic.faulty_beliefs = faulty.map(|(id, _)| id).collect();
    for (place, (belief, entry)) in model.beliefs.iter().zip(entries).enumerate() {
        if logic.faulty_beliefs.contains(&BeliefId::from_index(place))
            && let Some((warning, message)) = fault(logic, &belief.body)
        {
            findings.note(warning, &entry.value, message);
        }
    }
}

impl<'a> Review<'a> {
    /// For a condition of the node's own. False if it is at fault.
    pub(in crate::check) fn condition(&mut self, at: &Item, condition: &Formula) -> bool {
        let has_served = self.node().decorators.services.is_some();
        self.condition_after(NodeId(self.id.0 + u32::from(has_served)), at, condition)
    }

    /// For one that is tested once the nodes before `next` may have run.
    pub(super) fn condition_after(&mut self, next: NodeId, at: &Item, condition: &Formula) -> bool {
        self.inequalities_after(next, at, &condition.expr);
        fault(self.logic, &condition.expr).map(|(warning, message)| self.warn(warning, at, message)).is_none()
    }

    /// For a condition that is tested as the node is entered, after the `earlier` ones of its own gate.
    fn entry_condition(&mut self, at: &Item, condition: &Formula, earlier: &[(&str, &Formula)]) {
        if !self.condition(at, condition) {
            return;
        }
        let around = self.held_on_entry();
        let (logic, own) = (self.logic, self.logic.condition(&condition.expr));
        let held = earlier.iter().map(|&(word, held)| ("its node's", word, held));
        let held =
            Vec::from_iter(held.chain(around.into_iter().map(|(word, held)| ("the enclosing", word, held))));
        let conditions = Vec::from_iter(held.iter().map(|(.., held)| logic.condition(&held.expr)));
        let mut together = Vec::new();
        for ((whose, word, held), condition) in held.into_iter().zip(&conditions) {
            together.push(condition);
            if logic.is_impossible(&[&together[..], &[&own]].concat()) {
                if !logic.is_impossible(&together) {
                    let held = quoted(&format!("{word}: {held}"));
                    let message =
                        format!("this and {whose} {held} can never be true together; correct one of the two");
                    self.warn(Warning::NeverTrue, at, message);
                }
                return;
            }
        }
    }

    /// The ancestors' conditions that are true whenever the node is entered, innermost first.
    fn held_on_entry(&self) -> Vec<(&'static str, &'a Formula)> {
        let (mut held, mut node, mut is_same_moment) = (Vec::new(), self.node(), true);
        while let Some(id) = node.parent {
            let parent = &self.nodes[id.index()];
            let (rules, decorators) = (parent.data.rules(), &parent.decorators);
            is_same_moment &= node.ordinal == 0
                && matches!(
                    rules.structure(),
                    Structure::Over(Visit::First | Visit::WhilePassing | Visit::WhileFailing)
                )
                && rules.resume().is_none()
                && decorators.looping.is_none()
                && decorators.services.is_none();
            if let Some(gate) = &decorators.gate {
                held.extend(gate.only_if.iter().filter(|_| is_same_moment).map(|it| ("if", it)));
                let is_held = |it: &&Formula| is_same_moment || self.is_enforced(id, &it.expr);
                held.extend(gate.only_while.iter().filter(is_held).map(|it| ("while", it)));
            }
            node = parent;
        }
        held
    }

    /// An ancestor's `while` may be false for a time, if its abort is held up, an answer comes, or what runs under it or
    /// beside it changes its keys.
    fn is_enforced(&self, ancestor: NodeId, condition: &Expr) -> bool {
        let runs_more = |id: &NodeId| {
            let node = &self.nodes[id.index()];
            node.decorators.services.is_some() || Footprint::of(node, self.model).conduct == Conduct::RunsAll
        };
        let outwards = std::iter::successors(Some(ancestor), |id| self.nodes[id.index()].parent);
        let top = outwards.filter(runs_more).last().unwrap_or(ancestor);
        let others = [top..self.id, self.node().end..self.nodes[top.index()].end];
        let is_among_others = |nodes: &[NodeId]| others.iter().any(|range| has_any_in(nodes, range));
        let is_written = |expr: &Expr| match expr {
            _ if !self.logic.spend(1) => true,
            Expr::Key(key) | Expr::Since(key) => {
                self.model.keys[key.index()].ask.is_some()
                    || self.brain().writers.get(key).is_some_and(|it| is_among_others(it))
            }
            _ => false,
        };
        let inside = [NodeId(ancestor.0 + 1)..self.id, self.node().end..self.nodes[ancestor.index()].end];
        !condition.has(&is_written)
            && !inside.iter().any(|range| has_any_in(&self.brain().uninterruptible, range))
    }

    pub(in crate::check) fn gate_conditions(&mut self, gate: &Gate) {
        if let Some(only_if) = &gate.only_if {
            self.entry_condition(self.field("if"), only_if, &[]);
        }
        if let Some(only_while) = &gate.only_while {
            let earlier = Vec::from_iter(gate.only_if.iter().map(|it| ("if", it)));
            self.entry_condition(self.field("while"), only_while, &earlier);
            if self.texts[self.id.index()].undecorated.longest > 0.0 {
                self.while_on_trigger(self.field("while"), only_while);
            }
        }
    }

    /// For the condition of a leaf that tests it once, right after its gate.
    pub(in crate::check) fn checked_condition(&mut self, at: &Item, condition: &Formula) {
        let decorators = &self.node().decorators;
        if decorators.looping.is_some() || decorators.services.is_some() {
            self.condition(at, condition);
            return;
        }
        let own =
            decorators.gate.iter().flat_map(|gate| [("if", &gate.only_if), ("while", &gate.only_while)]);
        let own = Vec::from_iter(own.filter_map(|(word, held)| Some((word, held.as_ref()?))));
        self.entry_condition(at, condition, &own);
    }

    fn while_on_trigger(&mut self, at: &Item, Formula { expr, .. }: &Formula) {
        let triggers = self.triggers_in(expr);
        let Some(first) = triggers.first() else { return };
        let fired = triggers.iter().map(|key| Condition::of_key(*key, Comparison::NotEqual, 0.0));
        let (quiet, own) = (Condition::any(fired).negated(), self.logic.condition(expr));
        if self.logic.is_impossible(&[&own, &quiet]) && !self.logic.is_impossible(&[&own]) {
            let name = &self.model.keys[first.index()].name;
            let message = format!(
                "this is true only in the step in which a trigger fires, so the `while` stops its node in the next; \
                 use `if`, or test a time such as {}",
                quoted(&format!("since({name}) < 2"))
            );
            self.warn(Warning::WhileTrigger, at, message);
        }
    }

    /// For the goals of a domain, and what its actions need.
    pub(in crate::check) fn domain_conditions(&mut self, domain: &Domain) {
        let (rules, texts) = (&self.model.domains[domain.rules.index()], self.texts);
        let mut items = self.children(self.id).map(|child| &texts[child.index()].item);
        for ((Goal { only_if, only_while, .. }, GoalRule { want, .. }), item) in
            domain.goals.iter().zip(&rules.goals).zip(&mut items)
        {
            if let Some((only_if, at)) = only_if.as_ref().zip(item.get("if")) {
                self.condition(at, only_if);
            }
            if let Some((only_while, at)) = only_while.as_ref().zip(item.get("while")) {
                self.condition(at, only_while);
                self.while_on_trigger(at, only_while);
            }
            self.facts(item.get("want"), want);
        }
        rules
            .actions
            .iter()
            .zip(items)
            .for_each(|(action, item)| self.facts(item.get("needs"), &action.needs));
    }

    /// To the planner a belief has nothing to do with its keys, so only facts about keys are compared.
    fn facts(&mut self, at: Option<&Item>, facts: &[Fact]) {
        let Some(at) = at.filter(|_| self.logic.spend(facts.len())) else { return };
        let condition = |fact: &Fact| match (fact.subject, fact.test.with(|_| f64::NAN)) {
            (Subject::Key(key), FactTest::Is(truth)) => {
                let is_true = Condition::of_key(key, Comparison::NotEqual, 0.0);
                if truth { is_true } else { is_true.negated() }
            }
            (Subject::Key(key), FactTest::Compare(comparison, number)) if !number.is_nan() => {
                Condition::of_key(key, comparison, number)
            }
            _ => Condition::Unknown,
        };
        if self.logic.is_impossible(&[&Condition::all(facts.iter().map(condition))]) {
            let message = "these facts can never all hold, whatever the values; check their comparisons";
            self.warn(Warning::NeverTrue, at, message);
        }
    }
}
