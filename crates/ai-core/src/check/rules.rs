//! The `rules` section.

use std::collections::HashSet;

use super::checker::Checker;
use super::footprint::Footprint;
use super::sections::check_identifier;
use super::symbols::{Symbol, find};
use crate::document::{Entry, Fields, Item, quoted};
use crate::expr::Expr;
use crate::model::{Formula, Rule};
use crate::value::{BrainId, KeyId, ValueType, micros};

/// The fields of each form of rule. The first of each tells it from the others.
pub(super) const RULE_FORMS: [&[&str]; 4] =
    [&["never"], &["when", "then", "within"], &["assume"], &["host_never_writes"]];

impl Checker {
    /// Comes last, so that a rule which reads `self` adds no key to the library.
    pub(super) fn read_rules(&mut self, brains: &[Entry]) {
        self.symbols.doable = Some(self.actions.iter().map(|(name, (id, _))| (name.clone(), *id)).collect());
        self.model.rules.own_position = self.symbols.own_position.filter(|_| !brains.is_empty());
        let mut names = HashSet::new();
        for entry in brains {
            let brain = find(&self.brains, &mut self.reader, &entry.key, "brain").map(|brain| brain.id);
            for rule in self.reader.entries(&entry.value) {
                check_identifier(&mut self.reader, &rule.key);
                if !names.insert((entry.name(), rule.name())) {
                    let (brain, name) = (quoted(entry.name()), quoted(rule.name()));
                    self.reader.error(&rule.key, format!("{brain} already has a rule named {name}"));
                }
                brain.into_iter().for_each(|brain| self.rule(brain, rule));
            }
        }
    }

    fn rule(&mut self, brain: BrainId, entry: &Entry) {
        let example = "a rule, such as `{ never: CONDITION }`";
        let fields = self.reader.fields_of(&entry.value, &RULE_FORMS.concat(), example);
        let mut forms = RULE_FORMS.iter().filter(|form| form.iter().any(|field| fields.get(field).is_some()));
        let (Some(form), None) = (forms.next(), forms.next()) else {
            if !fields.is_faulty() {
                let forms = "`never`; `when`, `then` and `within`; `assume`; or `host_never_writes`";
                self.reader.error(&entry.value, format!("a rule has exactly one of these: {forms}"));
            }
            return;
        };
        let items: Vec<_> = form.iter().filter_map(|field| self.reader.required(fields, field)).collect();
        let not = |expr| Expr::Not(Box::new(expr));
        let (text, breach, within) = match (form[0], &items[..]) {
            ("host_never_writes", _) => return self.unwritten_keys(brain, fields),
            (word, [item]) if word != "when" => {
                let Formula { text, expr } = self.rule_condition(brain, item);
                (format!("{word}: {text}"), if word == "never" { expr } else { not(expr) }, 0.0)
            }
            (_, [when, then, within]) => {
                let (when, then) = (self.rule_condition(brain, when), self.rule_condition(brain, then));
                let within = self.reader.non_negative(within).unwrap_or_default();
                let text = format!("when: {}, then: {}, within: {within}", when.text, then.text);
                (text, Expr::All(vec![when.expr, not(then.expr)]), within)
            }
            _ => return,
        };
        let (name, within, is_assumption) = (entry.name().to_owned(), micros(within), form[0] == "assume");
        self.model.rules.tested.push(Rule { brain, name, text, breach, within, is_assumption });
    }

    fn rule_condition(&mut self, brain: BrainId, item: &Item) -> Formula {
        let (condition, model) = (self.condition(item), &self.model);
        let is_trigger = |key: &KeyId| {
            model.keys.get(key.index()).is_some_and(|key| key.declared.kind == ValueType::Trigger)
        };
        let is_in_brain = |wanted: &Expr| {
            let mut read = model.nodes(brain).iter().flat_map(|node| Footprint::of(node, model).expressions);
            read.any(|(_, expr)| expr.has(&|inner| inner == wanted))
        };
        let fault = if condition.expr.has(&|expr| matches!(expr, Expr::Key(key) if is_trigger(key))) {
            "a rule cannot read a trigger: it is tested after the step, when a firing is over"
        } else if condition.expr.has(&|expr| matches!(expr, Expr::Question(_))) {
            "a rule cannot ask a question, since testing it must change nothing"
        } else if !self.reader.has_errors()
            && condition.expr.has(&|it| matches!(it, Expr::Since(_)) && !is_in_brain(it))
        {
            "a rule can read only a `since` that its brain reads too; for a time, use `when`, `then` and `within`"
        } else {
            return condition;
        };
        self.reader.error(item, fault);
        condition
    }

    fn unwritten_keys(&mut self, brain: BrainId, fields: Fields) {
        let Some(item) = fields.get("host_never_writes") else { return };
        for name in item.as_list().unwrap_or(std::slice::from_ref(item)) {
            match find(&self.symbols.table, &mut self.reader, name, "key") {
                Some(Symbol::Key(key, _) | Symbol::List(key, _)) => {
                    self.model.rules.unwritten.push((brain, *key))
                }
                Some(Symbol::Faulty) | None => {}
                Some(_) => {
                    self.reader.error(name, format!("{} is no key that a host writes", name.describe()))
                }
            }
        }
    }
}
