//! Transitions that are never taken.

use super::logic::Condition;
use super::review::MOST_RIVALS;
use super::{Review, Warning};
use crate::document::{Item, quoted};
use crate::model::{Destination, Gate, Machine, Seconds, Transition};
use crate::value::{KeyId, NodeId};

/// A transition that is due whenever it holds, but for a spent firing of its `triggers`.
struct Rival<'a> {
    transition: &'a Transition,
    fails: Condition<'a>,
    triggers: Vec<KeyId>,
}

/// Whether `earlier` is tested and has had its time, whenever `later` is and has.
fn is_as_early(earlier: &Transition, later: &Transition) -> bool {
    let is_tested = match (earlier.on, later.on) {
        (Some(earlier), Some(later)) => {
            earlier.into_iter().zip(later).all(|(earlier, later)| earlier || !later)
        }
        (earlier, later) => earlier == later,
    };
    let after = |transition: &Transition| transition.after.as_ref().map_or([0.0; 2], Seconds::bounds);
    is_tested && after(earlier)[1] <= after(later)[0]
}

impl<'a> Review<'a> {
    pub(in crate::check) fn transitions(&mut self, machine: &'a Machine) {
        let states = Vec::from_iter(self.children(self.id));
        let mut rivals = Vec::new();
        self.transition_list(self.item().get("from_any"), &machine.from_any, None, &states, &mut rivals);
        let from_any = rivals.len();
        for (state, &id) in machine.states.iter().zip(&states) {
            self.transition_list(
                self.texts[id.index()].item.get("go"),
                &state.go,
                Some(id),
                &states,
                &mut rivals,
            );
            rivals.truncate(from_any);
        }
    }

    /// `from` is the state whose `go` it is. `rivals` are the transitions that are tested before these.
    fn transition_list(
        &mut self,
        list: Option<&Item>,
        transitions: &'a [Transition],
        from: Option<NodeId>,
        states: &[NodeId],
        rivals: &mut Vec<Rival<'a>>,
    ) {
        let target = |transition: &Transition| match transition.destination {
            Destination::State(place) => states.get(place as usize).copied(),
            Destination::Finish(_) => None,
        };
        let inherited = rivals.len();
        for (transition, item) in transitions.iter().zip(list.and_then(Item::as_list).unwrap_or_default()) {
            let (only_if, next) =
                (transition.only_if.as_ref(), from.map_or(self.id, |it| self.nodes[it.index()].end));
            if only_if
                .zip(item.get("if"))
                .is_some_and(|(only_if, at)| !self.condition_after(next, at, only_if))
            {
                continue;
            }
            let holds = only_if.map_or(Condition::ALWAYS, |it| self.logic.condition(&it.expr));
            let triggers = only_if.map_or(Vec::new(), |it| self.triggers_in(&it.expr));
            let shadows = |&(place, rival): &(usize, &Rival)| {
                // One of `from_any` does not lead to the present state.
                (place >= inherited || target(rival.transition) != from)
                    && rival.transition.destination != transition.destination
                    && is_as_early(rival.transition, transition)
                    && self.logic.spend(rival.triggers.len() * triggers.len())
                    && rival.triggers.iter().all(|trigger| triggers.contains(trigger))
                    && self.logic.is_impossible(&[&holds, &rival.fails])
            };
            let open = target(transition).map_or(Condition::ALWAYS, |target| self.open_when(target));
            let reason = if let Some((_, rival)) = rivals.iter().enumerate().find(shadows) {
                let cause = quoted(&Machine::cause_text(rival.transition));
                Some(format!(
                    "the one with {cause} is tested first, and holds whenever this does; reorder or narrow them"
                ))
            } else if transition.on == Some([false, true])
                && from.is_some_and(|it| !self.texts[it.index()].endings.may_succeed())
            {
                Some("its state never succeeds; use `if` or `after`, or let the state end".to_owned())
            } else if self.logic.is_impossible(&[&holds, &open]) && !self.logic.is_impossible(&[&open]) {
                Some(
                    "whenever it holds, its target's own `if` or `while` is false; correct one of the two"
                        .to_owned(),
                )
            } else {
                None
            };
            if let Some(reason) = reason {
                self.warn(Warning::DeadTransition, item, format!("this transition is never taken: {reason}"));
            }
            let may_close =
                |gate: &Gate| gate.only_if.is_some() || gate.only_while.is_some() || gate.is_rationed();
            if rivals.len() < MOST_RIVALS
                && !target(transition).and_then(|it| self.gate(it)).is_some_and(may_close)
            {
                rivals.push(Rival { transition, fails: holds.negated(), triggers });
            }
        }
    }
}
