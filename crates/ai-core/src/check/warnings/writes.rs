//! Writes whose value does not stay as it is written.

use super::logic::is_whole;
use super::review::MOST_RIVALS;
use super::{Review, Warning};
use crate::document::{Item, quoted};
use crate::expr::{Arithmetic, Expr};
use crate::model::{Assignment, Do, Domain, Model, SenseProfile, Subject};
use crate::value::{KeyId, ValueType};

/// Whether a fraction that is written out is sure to be left in the result, on some branch. Truncating anything else,
/// such as `count / 2` or `health + 0.5`, is the way to round.
fn keeps_fraction(model: &Model, expr: &Expr) -> bool {
    let any_keeps = |operands: &[Expr]| operands.iter().any(|operand| keeps_fraction(model, operand));
    match expr {
        Expr::Constant(number) => number.fract().abs() > 0.0,
        Expr::Arithmetic(Arithmetic::Add | Arithmetic::Subtract, _, pair) => {
            pair.iter().any(|operand| is_whole(model, operand)) && any_keeps(&pair[..])
        }
        Expr::Arithmetic(Arithmetic::Min | Arithmetic::Max, ..) | Expr::Negate(_) => {
            any_keeps(expr.operands())
        }
        Expr::Choose(parts) => any_keeps(&parts[1..]),
        _ => false,
    }
}

impl<'a> Review<'a> {
    /// `written` is the mapping that they were read from, or the name after `clear`.
    pub(in crate::check) fn assignments(&mut self, written: &Item, assignments: &[Assignment]) {
        for (place, Assignment { key, value }) in assignments.iter().enumerate() {
            let entry = written.as_mapping().and_then(|entries| entries.get(place));
            let [name, at] = entry.map_or([written; 2], |entry| [&entry.key, &entry.value]);
            let declared = &self.model.keys[key.index()];
            self.write(name, *key);
            self.stored(at, &value.expr, &declared.name, declared.declared.kind);
        }
    }

    pub(in crate::check) fn arguments(&mut self, leaf: &Do) {
        let Some(with) = self.item().get("with") else { return };
        for ((name, declared), value) in
            self.model.actions[leaf.action.index()].parameters.iter().zip(&leaf.arguments)
        {
            with.get(name).into_iter().for_each(|at| self.stored(at, &value.expr, name, declared.kind));
        }
    }

    pub(in crate::check) fn applied_effects(&mut self, domain: &Domain) {
        let actions = domain.actions.iter().zip(&self.model.domains[domain.rules.index()].actions);
        for ((action, rule), id) in actions.zip(self.children(self.id).skip(domain.goals.len())) {
            let written =
                self.texts[id.index()].item.get("gives").and_then(Item::as_list).filter(|_| action.apply);
            // What `exclusive` takes away comes first, and is not written.
            for (effect, at) in rule.gives.iter().rev().zip(written.unwrap_or_default().iter().rev()) {
                if let Subject::Key(key) = effect.subject {
                    self.write(at, key);
                }
            }
        }
    }

    fn stored(&mut self, at: &Item, value: &Expr, name: &str, kind: ValueType) {
        self.inequalities(at, value);
        if kind == ValueType::Int && keeps_fraction(self.model, value) {
            let name = quoted(name);
            let message = format!(
                "{name} is an int, so the fraction in this is cut off; make it a float, or use whole numbers"
            );
            self.warn(Warning::Truncates, at, message);
        }
    }

    fn write(&mut self, at: &Item, id: KeyId) {
        let key = &self.model.keys[id.index()];
        // A firing overwrites nothing.
        let Some(profile) = self.own_binder(id).filter(|_| key.declared.kind != ValueType::Trigger) else {
            return;
        };
        let message = format!(
            "the senses {} write {} at every sensing, which undoes this; write a key of the brain's own, or `forget` the target",
            quoted(&profile.name),
            quoted(&key.name)
        );
        self.findings.note(Warning::WritesBound, at, message);
    }

    /// A profile that writes the key, and that this brain's agents must have if they have any: every profile writes
    /// it, or the brain reads another key that only such profiles write.
    fn own_binder(&self, key: KeyId) -> Option<&'a SenseProfile> {
        let (binders, profiles) = (self.library.binders.get(&key)?, &self.model.senses.profiles);
        let binders = binders.get(..MOST_RIVALS).unwrap_or(binders);
        let is_everywhere = profiles.iter().filter(|it| !it.retired).nth(binders.len()).is_none();
        let shows_profile = |other: &KeyId| {
            *other != key
                && self.brain().read.contains(other)
                && self
                    .library
                    .binders
                    .get(other)
                    .is_some_and(|its| its.iter().all(|it| binders.binary_search(it).is_ok()))
        };
        binders.iter().map(|place| &profiles[*place]).find(|profile| {
            let mut outputs = profile.bindings.iter().flat_map(|binding| &binding.outputs);
            is_everywhere || outputs.any(|(other, _)| self.logic.spend(binders.len()) && shows_profile(other))
        })
    }
}
