//! Children that their earlier siblings leave no chance to run.

use super::logic::Condition;
use super::review::MOST_RIVALS;
use super::{Review, Warning};
use crate::model::Gate;
use crate::value::NodeId;

/// An earlier child of a priority, and when it is sure to be ready.
struct Rival<'a> {
    id: NodeId,
    ready: Condition<'a>,
    unready: Condition<'a>,
}

impl Review<'_> {
    /// A child is still reached when an earlier one fails. So one with no condition, or with just that of the earlier
    /// one, is taken to be its fall-back. One with a narrower gate was meant to win when that is open.
    pub(in crate::check) fn ranked_children(&mut self) {
        let mut rivals: Vec<Rival> = Vec::new();
        for id in self.children(self.id) {
            let text = &self.texts[id.index()];
            if let Some((warning, message)) = self.shadow(id, &rivals) {
                self.warn(warning, &text.item, message);
            }
            // What follows is unreachable, and has that warning.
            if !text.endings.in_priority().may_fail() {
                return;
            }
            if rivals.len() < MOST_RIVALS && self.nodes[id.index()].end < self.node().end {
                let ready = Some(self.sure_when(id)).filter(|ready| !ready.is_never());
                rivals.extend(ready.map(|ready| Rival { id, unready: ready.negated(), ready }));
            }
        }
    }

    fn shadow(&self, id: NodeId, rivals: &[Rival]) -> Option<(Warning, String)> {
        let logic = self.logic;
        let needs = rivals.first().map(|_| self.needs(id, true))?;
        let unready = Vec::from_iter(rivals.iter().map(|rival| &rival.unready).chain([&needs]));
        if !logic.is_impossible(&unready) || logic.is_impossible(&[&needs]) {
            return None;
        }
        let refused = self.needs(id, false).negated();
        let is_wider = |rival: &Rival| logic.is_possible(&[&rival.ready, &refused]) == Some(true);
        let covers = |rival: &&Rival| logic.is_impossible(&[&needs, &rival.unready]);
        let Some(rival) = rivals.iter().find(covers) else {
            let overlaps = |rival: &&Rival| !logic.is_impossible(&[&needs, &rival.ready]);
            let message = "this child runs only after a failure: whenever it could, one of those before it is ready; \
                           move it up, or narrow their conditions";
            return rivals
                .iter()
                .filter(overlaps)
                .any(is_wider)
                .then(|| (Warning::Shadowed, message.to_owned()));
        };
        let name = self.mention(rival.id);
        let (warning, reason) = match rival.ready.is_always() {
            true => (Warning::AfterFallback, format!("{name} has no condition, and is always ready")),
            false => (Warning::Shadowed, format!("whenever it could, {name} is ready too")),
        };
        let message = format!("this child runs only after a failure: {reason}; move this above it");
        let is_rationed = self.gate(id).is_some_and(Gate::is_rationed);
        (is_rationed || is_wider(rival) || self.cannot_fail_once_entered(rival.id))
            .then_some((warning, message))
    }

    fn cannot_fail_once_entered(&self, id: NodeId) -> bool {
        let (decorators, inside) = (&self.nodes[id.index()].decorators, self.texts[id.index()].undecorated);
        let is_gated = decorators.gate.is_some();
        let within_gate = decorators.each().rev().take(decorators.each().count() - usize::from(is_gated));
        is_gated && !within_gate.fold(inside, |inside, each| each.endings(inside)).may_fail()
    }

    /// For a parallel that ends with its first branch.
    pub(in crate::check) fn side_branches(&mut self) {
        let mut branches = self.children(self.id).map(|id| &self.texts[id.index()]);
        let Some((main, side)) = branches.next().zip(branches.next()) else { return };
        // A branch that waits for an answer gives the others a turn.
        let asks = || self.brain().read.iter().any(|key| self.model.keys[key.index()].ask.is_some());
        if main.endings.longest == 0.0 && self.logic.spend(self.brain().read.len()) && !asks() {
            let message = "this branch never starts: the first one ends at once, and the `parallel` with it; put the \
                           branch that lasts first, or use `ends: all`";
            self.warn(Warning::Unreachable, &side.item, message);
        }
    }
}
