//! The warnings that follow from how a composite's children may end.

use std::collections::HashMap;

use super::{Findings, Warning};
use crate::check::checker::Checker;
use crate::check::endings::Endings;
use crate::check::kinds::Structure;
use crate::document::Item;
use crate::model::{ClaimPart, Gate, Visit};
use crate::value::NodeId;

/// How far each list of children can get. A brain is read once for each `run` of it, and a child that
/// one's arguments shut out may be reached under another's.
#[derive(Default)]
pub(in crate::check) struct Reachability {
    lists: Vec<ListReach>,
    /// The place in `lists`, by the address of the children and by what they must do to go on.
    places: HashMap<(usize, &'static str), usize>,
}

struct ListReach {
    reached: usize,
    first_unreached: Option<Item>,
    never: &'static str,
}

impl Reachability {
    fn note(&mut self, items: &[Item], reached: usize, never: &'static str) {
        let list = ListReach { reached, first_unreached: items.get(reached).cloned(), never };
        let place = *self.places.entry((items.as_ptr().addr(), never)).or_insert(self.lists.len());
        match self.lists.get_mut(place) {
            Some(known) if known.reached < reached => *known = list,
            Some(_) => {}
            None => self.lists.push(list),
        }
    }

    /// Comes once every brain has been read.
    pub(in crate::check) fn warn(&self, findings: &mut Findings) {
        for ListReach { first_unreached, never, .. } in &self.lists {
            if let Some(item) = first_unreached {
                let message = format!(
                    "this child can never be reached: the one before it never {never}; move it up, or remove it"
                );
                findings.note(Warning::Unreachable, item, message);
            }
        }
    }
}

impl Checker {
    /// `items` are the children as they are written.
    #[inline(never)]
    pub(in crate::check) fn warn_of_children(&mut self, parent: NodeId, items: &[Item]) {
        let Structure::Over(visit) = self.table.nodes[parent.index()].data.rules().structure() else {
            return;
        };
        let (goes_on, never): (fn(Endings) -> bool, _) = match visit {
            Visit::WhilePassing => (Endings::may_succeed, "succeeds"),
            Visit::WhileFailing => (Endings::may_fail, "fails"),
            Visit::FirstReady => (|child| child.in_priority().may_fail(), "fails"),
            Visit::Own | Visit::First | Visit::Best => return,
        };
        let last = self.table.children(parent).position(|(_, child)| !goes_on(child));
        self.reach.note(items, last.map_or(items.len(), |last| last + 1), never);

        let mut earlier_claim: &[ClaimPart] = &[];
        for (item, (child, endings)) in items.iter().zip(self.table.children(parent)) {
            let cools = child.ordinal > 0 && child.decorators.gate.as_ref().is_some_and(Gate::cools);
            if let Some(cooldown) = item.entry("cooldown").filter(|_| cools && visit == Visit::WhilePassing) {
                let message = "a `cooldown` on a later child fails the whole sequence, after the earlier children \
                               have run; put it on the sequence";
                self.findings.note(Warning::LateCooldown, &cooldown.key, message);
            }
            if visit == Visit::WhilePassing {
                let claim = child.decorators.gate.as_ref().map_or(&[][..], |gate| &gate.claim);
                let is_again =
                    |part| earlier_claim.contains(part) && !self.table.is_claimed_around(parent, part);
                if let Some(entry) = item.entry("claim").filter(|_| claim.iter().any(is_again)) {
                    let message = "the child before releases this claim, and a rival may take it in between; put it on \
                                   the sequence";
                    self.findings.note(Warning::LapsedClaim, &entry.key, message);
                }
                earlier_claim = claim;
            }
            // The last child displaces nothing.
            if visit == Visit::FirstReady && child.ordinal as usize + 1 < items.len() {
                warn_if_misleading(&mut self.findings, item, endings);
            }
        }
    }
}

pub(in crate::check) fn warn_if_misleading(findings: &mut Findings, at: &Item, endings: Endings) {
    if endings.misleads {
        let message = "this can look ready and yet fail at once (a `chance`, or a `set` before a test), and \
                       each retry restarts what it displaced; test before writing, and roll inside a `selector`";
        findings.note(Warning::FalseStart, at, message);
    }
}
