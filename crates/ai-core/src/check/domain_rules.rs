//! What the planner knows of a domain: its goals' facts, and its actions' needs and effects.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::brains::BrainDeclaration;
use super::checker::Checker;
use super::domain_inputs::WrittenInputs;
use super::expression::Term;
use super::facts;
use super::warnings::{warn_of_unmoved_beliefs, warn_of_unplannable_goals};
use crate::document::{Entry, Item, quoted};
use crate::model::{
    ActionRule, Amount, Change, DomainAction, DomainRules, Effect, Fact, FactTest, GoalRule, Subject,
};
use crate::value::DomainId;
use crate::value::limits::{MAX_DOMAIN_ACTIONS, MAX_DOMAIN_FACTS, MAX_DOMAIN_GOALS, MAX_DOMAIN_PLACES};

/// What each need and effect of an action, and the action itself, count for in each copy that a place makes of it.
const BYTES_PER_COPIED_PART: usize = 16;

/// A domain's `exclusive` groups.
#[derive(Default)]
struct Exclusive {
    /// For each member, the effect that takes it away.
    groups: Vec<Vec<Effect>>,
    memberships: HashMap<Subject, Vec<usize>>,
}

/// Roughly what it would take to write out one of the facts that an order on an enum stands for.
const BYTES_PER_FACT: usize = 16;

impl Checker {
    pub(super) fn listed<'a>(&mut self, owner: &'a Item, name: &str) -> &'a [Item] {
        owner.get(name).map_or(&[], |item| self.reader.list(item))
    }

    pub(super) fn domain_rules(&mut self, brain: &BrainDeclaration, goals: &[Entry]) -> DomainId {
        let domain = &brain.entry.value;
        let exclusive = self.exclusive(domain);
        let mut rules = DomainRules { brain: brain.id, goals: Vec::new(), actions: Vec::new() };
        let (mut asked, mut inputs) = (Vec::new(), WrittenInputs::default());
        for entry in goals {
            let want = self.facts(&entry.value, "want", &mut inputs, &mut asked);
            rules.goals.push(GoalRule { name: self.label(&entry.key), want });
        }
        for entry in domain.get("actions").and_then(Item::as_mapping).unwrap_or_default() {
            inputs.enter_action(&entry.value);
            let needs = self.facts(&entry.value, "needs", &mut inputs, &mut asked);
            let gives = self.effects(&entry.value, &mut inputs, &exclusive);
            let place = entry.value.get("at").and_then(|item| {
                let (text, _) = self.expression(item, |_| Term::faulty());
                inputs.add_place(&mut self.reader, item, text)
            });
            let name = self.label(&entry.key);
            rules.actions.push(ActionRule { name, needs, gives, place, cost_reads_self: false });
        }
        self.refuse_oversized(&brain.entry.key, &rules);
        let unmoved = warn_of_unmoved_beliefs(&mut self.findings, &self.model, &rules, &asked);
        warn_of_unplannable_goals(&mut self.findings, &rules, goals, &unmoved);
        self.written_inputs.push(Rc::new(inputs));
        self.model.domains.push(rules);
        DomainId::from_index(self.model.domains.len() - 1)
    }

    /// Notes the costs that read `self` at this `run` site. The planner copies those actions for each place.
    pub(super) fn note_costs_that_read_self(
        &mut self,
        name: &Item,
        rules: DomainId,
        actions: &[DomainAction],
    ) {
        let rules = &mut self.model.domains[rules.index()];
        let (places, mut new_parts) = (rules.place_count() as usize, 0);
        if !(1..=MAX_DOMAIN_PLACES).contains(&places) {
            return;
        }
        for (rule, action) in rules.actions.iter_mut().zip(actions).filter(|(rule, _)| !rule.cost_reads_self)
        {
            action
                .cost
                .expr
                .for_each_key(&mut |key| rule.cost_reads_self |= Some(key) == self.symbols.own_position);
            new_parts += if rule.cost_reads_self { 1 + rule.needs.len() + rule.gives.len() } else { 0 };
        }
        let copied = rules.actions.iter().filter(|rule| rule.cost_reads_self).count();
        let count = rules.actions.len() + places * copied;
        if new_parts > 0 && count > MAX_DOMAIN_ACTIONS {
            let message = format!(
                "this domain has {count} actions, over the limit of {MAX_DOMAIN_ACTIONS}: each of the {copied} whose \
                 cost reads `self` counts once more for each of the {places} different `at`s"
            );
            self.reader.error(name, message);
        }
        self.expand(places * new_parts * BYTES_PER_COPIED_PART, name);
    }

    /// The planner's tables grow with the product of these counts.
    fn refuse_oversized(&mut self, name: &Item, rules: &DomainRules) {
        let facts: HashSet<&str> = rules.facts().map(|fact| &*fact.text).collect();
        for (what, count, limit) in [
            ("goals", rules.goals.len(), MAX_DOMAIN_GOALS),
            ("actions", rules.actions.len(), MAX_DOMAIN_ACTIONS),
            ("different facts", facts.len(), MAX_DOMAIN_FACTS),
            ("different `at`s", rules.place_count() as usize, MAX_DOMAIN_PLACES),
        ] {
            if count > limit {
                self.reader.error(name, format!("this domain has {count} {what}, over the limit of {limit}"));
            }
        }
    }

    /// Also adds each fact that is not about a key's value to `asked`.
    fn facts<'a>(
        &mut self,
        owner: &'a Item,
        name: &str,
        inputs: &mut WrittenInputs,
        asked: &mut Vec<(&'a Item, Subject, bool)>,
    ) -> Vec<Fact> {
        let mut read = Vec::new();
        for item in self.listed(owner, name) {
            let facts = facts::facts(&mut self.reader, &self.symbols, inputs, item).unwrap_or_default();
            if facts.len() > 1 && !self.expand(facts.len() * BYTES_PER_FACT, item) {
                break;
            }
            for fact in facts {
                if matches!(fact.subject, Subject::Belief(belief) if !self.expand_belief(belief, item)) {
                    return read;
                }
                if let (Subject::Belief(_) | Subject::IsSet(_), FactTest::Is(truth)) =
                    (fact.subject, fact.test)
                {
                    asked.push((item, fact.subject, truth));
                }
                read.push(fact);
            }
        }
        read
    }

    fn exclusive(&mut self, domain: &Item) -> Exclusive {
        let mut exclusive = Exclusive::default();
        for group in self.listed(domain, "exclusive") {
            let mut removals = Vec::new();
            for item in self.reader.list(group) {
                let Some(fact) =
                    facts::facts(&mut self.reader, &self.symbols, &mut WrittenInputs::default(), item)
                        .and_then(|mut facts| facts.pop())
                else {
                    continue;
                };
                if fact.test != FactTest::Is(true) {
                    self.reader.expected(item, "the name of a belief or a bool key");
                }
                exclusive.memberships.entry(fact.subject).or_default().push(exclusive.groups.len());
                let text = format!("not {}", fact.text).into();
                removals.push(Effect {
                    text,
                    subject: fact.subject,
                    change: Change::Assign(Amount::Literal(0.0)),
                });
            }
            exclusive.groups.push(removals);
        }
        exclusive
    }

    fn effects(&mut self, action: &Item, inputs: &mut WrittenInputs, exclusive: &Exclusive) -> Vec<Effect> {
        let (mut removals, mut written) = (Vec::new(), Vec::new());
        let mut removed = HashSet::new();
        for item in self.listed(action, "gives") {
            let Some(effect) = facts::effect(&mut self.reader, &self.symbols, inputs, item) else { continue };
            let groups = exclusive.memberships.get(&effect.subject);
            if groups.is_some() && effect.change.amount().is_some() {
                let message =
                    "assigns an expression to a member of an `exclusive` group, which takes only a literal";
                self.reader.error(item, format!("{} {message}", quoted(&effect.text)));
            }
            let groups = groups.filter(|_| effect.change == Change::Assign(Amount::Literal(1.0)));
            for rival in groups.into_iter().flatten().flat_map(|&group| &exclusive.groups[group]) {
                if !self.expand(rival.text.len() + 8, item) {
                    break;
                }
                if rival.subject != effect.subject && removed.insert(rival.subject) {
                    removals.push(rival.clone());
                }
            }
            written.push(effect);
        }
        removals.extend(written);
        removals
    }
}
