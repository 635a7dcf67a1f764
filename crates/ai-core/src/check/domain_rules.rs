//! What the planner knows of a domain: its goals' facts, and its actions' needs and effects.

use std::collections::{HashMap, HashSet};

use super::brains::BrainDeclaration;
use super::checker::Checker;
use super::facts;
use crate::document::{Entry, Item, quoted};
use crate::model::{ActionRule, Change, DomainRules, Effect, Fact, FactTest, GoalRule, Subject};
use crate::value::DomainId;
use crate::value::limits::{MAX_DOMAIN_ACTIONS, MAX_DOMAIN_FACTS, MAX_DOMAIN_GOALS};

/// A domain's `exclusive` groups.
#[derive(Default)]
struct Exclusive {
    /// For each member, the effect that takes it away.
    groups: Vec<Vec<Effect>>,
    memberships: HashMap<Subject, Vec<usize>>,
}

impl Checker {
    pub(super) fn listed<'a>(&mut self, owner: &'a Item, name: &str) -> &'a [Item] {
        owner.get(name).map_or(&[], |item| self.reader.list(item))
    }

    pub(super) fn domain_rules(&mut self, brain: &BrainDeclaration, goals: &[Entry]) -> DomainId {
        let domain = &brain.entry.value;
        let exclusive = self.exclusive(domain);
        let mut rules = DomainRules { brain: brain.id, goals: Vec::new(), actions: Vec::new() };
        let mut asked = Vec::new();
        for entry in goals {
            let want = self.facts(&entry.value, "want", &mut asked);
            rules.goals.push(GoalRule { name: self.label(&entry.key), want });
        }
        for entry in domain.get("actions").and_then(Item::as_mapping).unwrap_or_default() {
            let needs = self.facts(&entry.value, "needs", &mut asked);
            let gives = self.effects(&entry.value, &exclusive);
            rules.actions.push(ActionRule { name: self.label(&entry.key), needs, gives });
        }
        self.refuse_oversized(&brain.entry.key, &rules);
        self.warn_of_unmoved_beliefs(&rules, &asked);
        self.model.domains.push(rules);
        DomainId::from_index(self.model.domains.len() - 1)
    }

    /// The planner's tables grow with the product of these counts.
    fn refuse_oversized(&mut self, name: &Item, rules: &DomainRules) {
        let facts: HashSet<&str> = rules.facts().map(|fact| &*fact.text).collect();
        for (what, count, limit) in [
            ("goals", rules.goals.len(), MAX_DOMAIN_GOALS),
            ("actions", rules.actions.len(), MAX_DOMAIN_ACTIONS),
            ("different facts", facts.len(), MAX_DOMAIN_FACTS),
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
        asked: &mut Vec<(&'a Item, Subject, bool)>,
    ) -> Vec<Fact> {
        let mut read = Vec::new();
        for item in self.listed(owner, name) {
            let Some(fact) = facts::fact(&mut self.reader, &self.symbols, item) else { continue };
            if matches!(fact.subject, Subject::Belief(belief) if !self.expand_belief(belief, item)) {
                break;
            }
            if let (Subject::Belief(_) | Subject::IsSet(_), FactTest::Is(truth)) = (fact.subject, fact.test) {
                asked.push((item, fact.subject, truth));
            }
            read.push(fact);
        }
        read
    }

    fn exclusive(&mut self, domain: &Item) -> Exclusive {
        let mut exclusive = Exclusive::default();
        for group in self.listed(domain, "exclusive") {
            let mut removals = Vec::new();
            for item in self.reader.list(group) {
                let Some(fact) = facts::fact(&mut self.reader, &self.symbols, item) else { continue };
                if fact.test != FactTest::Is(true) {
                    self.reader.expected(item, "the name of a belief or a bool key");
                }
                exclusive.memberships.entry(fact.subject).or_default().push(exclusive.groups.len());
                let text = format!("not {}", fact.text).into();
                removals.push(Effect { text, subject: fact.subject, change: Change::Assign(0.0) });
            }
            exclusive.groups.push(removals);
        }
        exclusive
    }

    fn effects(&mut self, action: &Item, exclusive: &Exclusive) -> Vec<Effect> {
        let (mut removals, mut written) = (Vec::new(), Vec::new());
        let mut removed = HashSet::new();
        for item in self.listed(action, "gives") {
            let Some(effect) = facts::effect(&mut self.reader, &self.symbols, item) else { continue };
            let groups =
                exclusive.memberships.get(&effect.subject).filter(|_| effect.change == Change::Assign(1.0));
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

    /// Warns of a belief that no action gives, although one changes a key that it reads.
    fn warn_of_unmoved_beliefs(&mut self, rules: &DomainRules, asked: &[(&Item, Subject, bool)]) {
        let mut given = HashSet::new();
        let mut changers = HashMap::new();
        for action in &rules.actions {
            for effect in &action.gives {
                match effect.subject {
                    Subject::Key(key) => drop(changers.entry(key).or_insert((action, effect))),
                    subject => drop(given.insert((subject, effect.change == Change::Assign(1.0)))),
                }
            }
        }
        for &(item, subject, _) in asked.iter().filter(|&&(_, subject, truth)| given.insert((subject, truth)))
        {
            let mut changer = None;
            let mut visit = |key| changer = changer.or(changers.get(&key));
            match subject {
                Subject::Belief(belief) => self.model.beliefs[belief.index()].body.for_each_key(&mut visit),
                Subject::Key(key) | Subject::IsSet(key) => visit(key),
            }
            if let Some((action, effect)) = changer {
                let (fact, action, effect) = (item.describe(), quoted(&action.name), quoted(&effect.text));
                let message = format!(
                    "no action gives {fact}: to the planner a belief is a fact of its own, which the effect \
                     {effect} of {action} does not change; add it to that action's `gives`, or test the key"
                );
                self.reader.warn(item, message);
            }
        }
    }
}
