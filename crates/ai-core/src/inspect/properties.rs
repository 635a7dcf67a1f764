//! A node's fields as an asset would write them.

use std::fmt::Display;

use super::Property;
use super::authored::{Authored, Role, result_text, seconds_text};
use crate::model::{
    self, Assignment, Cooldown, CooldownStart, Decorators, ForEach, Formula, Looping, Model, Pick, Rewrite,
};
use crate::value::KeyScope;
use crate::value::time::seconds;

/// What its kind is given, and its decorators.
pub(super) fn describe(model: &Model, authored: Authored<'_>) -> (Vec<Property>, Vec<Property>) {
    let (mut properties, mut decorators) = (Properties::default(), Properties::default());
    match authored {
        Authored::Node(node, role) => {
            properties.of_role(model, role);
            properties.of_kind(model, &node.kind);
            decorators.of_decorators(model, &node.decorators);
        }
        Authored::Goal(goal, rule) => {
            properties.add("priority", &goal.priority.text);
            properties.list("want", rule.want.iter().map(|fact| &fact.text));
            decorators.formula("if", &goal.only_if);
            decorators.formula("while", &goal.only_while);
        }
    }
    (properties.0, decorators.0)
}

#[derive(Default)]
struct Properties(Vec<Property>);

impl Properties {
    fn add(&mut self, name: &str, text: impl Display) {
        self.0.push(Property { name: name.to_owned(), text: text.to_string() });
    }

    fn add_any(&mut self, name: &str, text: Option<impl Display>) {
        text.into_iter().for_each(|text| self.add(name, text));
    }

    fn flag(&mut self, name: &str, is_set: bool) {
        self.add_any(name, is_set.then_some(true));
    }

    fn formula(&mut self, name: &str, formula: &Option<Formula>) {
        self.add_any(name, formula.as_ref().map(|formula| &formula.text));
    }

    fn list(&mut self, name: &str, items: impl Iterator<Item = impl Display>) {
        self.add_any(name, Some(joined(items)).filter(|text| !text.is_empty()));
    }

    fn for_each(&mut self, model: &Model, for_each: &Option<ForEach>) {
        let text = |each: &ForEach| format!("{} in {}", each.name, model.keys[each.list.index()].name);
        self.add_any("for_each", for_each.as_ref().map(text));
    }

    fn of_role(&mut self, model: &Model, role: Role<'_>) {
        match role {
            Role::Child | Role::Body(_) => {}
            Role::Weighted(weight) => self.add("weight", weight),
            Role::Branch { loops } => self.flag("loop", loops),
            Role::Option(option) => {
                self.for_each(model, &option.for_each);
                self.add("weight", option.weight);
                self.add("tier", option.tier);
                self.flag("hold", option.hold);
            }
            Role::Action(action, rule) => {
                self.for_each(model, &action.for_each);
                self.list("needs", rule.needs.iter().map(|fact| &fact.text));
                self.list("gives", rule.gives.iter().map(|effect| &effect.text));
                self.add("cost", &action.cost.text);
                self.flag("apply", action.apply);
            }
        }
    }

    fn of_kind(&mut self, model: &Model, kind: &model::NodeKind) {
        use model::NodeKind as Kind;
        match kind {
            Kind::Do { action, arguments, track } => {
                let action = &model.actions[action.index()];
                self.add("do", &action.name);
                let arguments =
                    action.parameters.iter().zip(arguments).filter(|((name, _), _)| !name.is_empty());
                self.list(
                    "with",
                    arguments.map(|((name, _), argument)| format!("{name}: {}", argument.text)),
                );
                self.flag("track", *track);
            }
            Kind::Wait(seconds) => self.add("wait", seconds_text(seconds)),
            Kind::Until(condition) => self.add("until", &condition.text),
            Kind::Check(condition) => self.add("check", &condition.text),
            Kind::Set(assignments) => self.list("set", written(model, assignments)),
            Kind::Log(text) => self.add("log", text),
            Kind::Finish { success } => self.add("finish", result_text(*success)),
            Kind::Run { brain, arguments, .. } => {
                self.add("run", &model.brains[brain.index()].name);
                self.list("with", arguments.iter().map(|(name, text)| format!("{name}: {text}")));
            }
            Kind::Priority { retry_after, .. } => self.add("retry_after", seconds(*retry_after)),
            Kind::Utility(set) => {
                self.add("every", seconds(set.every));
                self.add("commitment", set.commitment);
                self.add("retry_after", seconds(set.retry_after));
                match set.pick {
                    Pick::Best => self.add("pick", "best"),
                    Pick::Top(u32::MAX) => self.add("pick", "weighted"),
                    Pick::Top(count) => self.add("pick", format_args!("top {count}")),
                }
            }
            Kind::Goap(domain) => {
                self.add("margin", domain.margin);
                self.add("retry_after", seconds(domain.retry_after));
                self.list("replan_on", domain.replan_on.iter().map(|watched| &watched.text));
            }
            Kind::Sequence(_) | Kind::Selector(_) | Kind::Random(_) | Kind::Parallel(_) => {}
        }
    }

    fn of_decorators(&mut self, model: &Model, decorators: &Decorators) {
        self.flag("uninterruptible", decorators.uninterruptible);
        self.formula("if", &decorators.only_if);
        self.formula("while", &decorators.only_while);
        self.add_any("cooldown", decorators.cooldown.as_ref().map(|cooldown| cooldown_text(model, cooldown)));
        self.formula("chance", &decorators.chance);
        self.list("finally", written(model, &decorators.finally));
        self.add_any("timeout", decorators.timeout.as_ref().map(seconds_text));
        match decorators.result {
            Some(Rewrite::Invert) => self.add("result", "invert"),
            Some(rewrite) => self.add("result", result_text(rewrite == Rewrite::Success)),
            None => {}
        }
        if let Some(looping @ (Looping::Repeat(limit) | Looping::Retry(limit))) = decorators.looping {
            let name = if matches!(looping, Looping::Repeat(_)) { "repeat" } else { "retry" };
            self.add(name, limit.map_or("forever".to_owned(), |limit| limit.to_string()));
        }
        for service in &decorators.services {
            let (every, set) = (seconds_text(&service.every), joined(written(model, &service.set)));
            self.add("services", format_args!("every {every}, set {set}"));
        }
    }
}

/// A `from` or a scope that is the default goes unsaid.
fn cooldown_text(model: &Model, cooldown: &Cooldown) -> String {
    let from = match cooldown.from {
        CooldownStart::End => "",
        CooldownStart::Start => ", from start",
        CooldownStart::Success => ", from success",
    };
    let shared = cooldown.shared.map(|id| &model.cooldowns[id.index()]).map(|shared| {
        let scope = match shared.scope {
            KeyScope::Agent => "",
            KeyScope::Group => " by the group",
            KeyScope::World => " by the world",
        };
        format!(", shared as {}{scope}", shared.name)
    });
    format!("{}{from}{}", seconds_text(&cooldown.seconds), shared.unwrap_or_default())
}

fn written(model: &Model, assignments: &[Assignment]) -> impl Iterator<Item = String> {
    assignments.iter().map(|each| format!("{}: {}", model.keys[each.key.index()].name, each.value.text))
}

fn joined(items: impl Iterator<Item = impl Display>) -> String {
    items.map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}
