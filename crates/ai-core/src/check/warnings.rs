//! The warnings that follow from how a composite's children may end.

use std::collections::HashMap;

use super::checker::Checker;
use super::outlook::Outlook;
use crate::document::{Item, Reader};
use crate::model::NodeKind;

/// How far each list of children can get. A brain is read once for each `run` of it, and a child that
/// one's arguments shut out may be reached under another's.
#[derive(Default)]
pub(super) struct Reach {
    lists: Vec<ListReach>,
    /// The place in `lists`, by the address of the children and by what they must do to go on.
    places: HashMap<(usize, &'static str), usize>,
}

struct ListReach {
    reached: usize,
    first_unreached: Option<Item>,
    never: &'static str,
}

impl Reach {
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
    pub(super) fn warn(&self, reader: &mut Reader) {
        for ListReach { first_unreached, never, .. } in &self.lists {
            if let Some(item) = first_unreached {
                reader
                    .warn(item, format!("this child can never be reached: the one before it never {never}"));
            }
        }
    }
}

impl Checker {
    pub(super) fn warn_of_children(&mut self, parent: &NodeKind, items: &[Item], outlooks: &[Outlook]) {
        let (goes_on, never): (fn(&Outlook) -> bool, _) = match parent {
            NodeKind::Sequence(_) => (|child| child.may_succeed(), "succeeds"),
            NodeKind::Selector(_) => (|child| child.may_fail(), "fails"),
            NodeKind::Priority { .. } => (|child| child.in_priority().may_fail(), "fails"),
            _ => return,
        };
        let reached = outlooks.iter().position(|child| !goes_on(child)).map_or(items.len(), |last| last + 1);
        self.reach.note(items, reached, never);

        if let NodeKind::Sequence(children) = parent {
            let cooled =
                items.iter().zip(children).skip(1).filter(|(_, child)| Outlook::cools(&child.decorators));
            for cooldown in cooled.filter_map(|(item, _)| item.entry("cooldown")) {
                let message = "a `cooldown` on a later child fails the whole sequence, after the earlier children \
                               have run; put it on the sequence";
                self.reader.warn(&cooldown.key, message);
            }
        }
        // A priority's last child displaces nothing.
        if let (NodeKind::Priority { .. }, Some((_, earlier))) = (parent, items.split_last()) {
            earlier.iter().zip(outlooks).for_each(|(item, &outlook)| self.warn_if_misleading(item, outlook));
        }
    }

    pub(super) fn warn_if_misleading(&mut self, at: &Item, outlook: Outlook) {
        if outlook.misleads() {
            let message = "this can look ready and yet fail at once (a `chance`, or a `set` before a test), and \
                           each retry restarts what it displaced";
            self.reader.warn(at, message);
        }
    }
}
