//! Runs the executor's own look-ahead into whatever is not running, and listens to its reasons.

use super::hindrance::{Hindered, Hindrance};
use super::reading::Reading;
use super::stand_in::{StandIn, Unknown};
use super::view::{ActiveNode, AgentView, NodeState};
use crate::brain::{OpIndex, Picks, Reason, Rests, Thinker, Witness};
use crate::model::Outlook;
use crate::value::{EntityId, NodeId, seconds};
use crate::world::HoldingState;

/// Nested `for_each`es multiply, so the list stops here.
const MOST_ENTRIES: usize = 2048;

impl AgentView<'_> {
    /// For each choice on the active path, the alternatives that are not running and what stands in their way.
    ///
    /// It may search for plans, on the side and for a few milliseconds at most.
    pub fn hindrances(&self) -> Vec<Hindered> {
        let mut why_not = WhyNot { view: self, stand_in: self.stand_in(), found: Vec::new() };
        self.path.iter().for_each(|active| why_not.around(*active));
        why_not.found
    }
}

pub(super) struct WhyNot<'v, 'w> {
    pub view: &'v AgentView<'w>,
    pub stand_in: StandIn<'w>,
    pub found: Vec<Hindered>,
}

/// A node's outermost op, with the candidate for which it is looked at.
pub(super) type Examined = (OpIndex, Option<EntityId>);

/// The last reason that a look has given, and the op that gave it.
pub(super) type Heard = Option<(OpIndex, Hindrance)>;

impl Witness for Heard {
    fn note(&mut self, thinker: &Thinker<'_>, op: OpIndex, reason: Reason<'_>) {
        let read = |formula| Reading::of(formula, &thinker.frame.library.model, &thinker.blackboard());
        let condition = |index| &thinker.program.conditions[index as usize];
        let tested = |index| read(&condition(index).formula);
        let hindrance = match reason {
            Reason::Condition { index, is_answered: true } => Hindrance::Condition {
                keyword: condition(index).keyword,
                reading: tested(index),
                holds: false,
            },
            Reason::Condition { index, .. } => Hindrance::Unanswered(Some(tested(index))),
            Reason::Inverted(index) => {
                Hindrance::Condition { keyword: "inverted check", reading: tested(index), holds: true }
            }
            Reason::Cooldown(ends) => Hindrance::Cooldown(seconds(ends - thinker.now)),
            Reason::LeftOut(until) => {
                Hindrance::LeftOut { seconds: seconds(until - thinker.now), undelivered: Vec::new() }
            }
            Reason::Disabled(action) => Hindrance::Disabled(action),
            Reason::Unset(what, formula) => Hindrance::Unset { what, reading: read(formula) },
            Reason::NoCandidates(list) => Hindrance::NoCandidates(list),
            Reason::Claimed(part, claimed) => {
                let (frame, model) = (thinker.frame, &thinker.frame.library.model);
                let holders = frame.shared.claims.obstacles(claimed, thinker.entity());
                Hindrance::Claimed {
                    claim: part.text(model),
                    capacity: model.slots[claimed.slot.index()].places(&thinker.blackboard()),
                    holders: holders.map(|hold| (hold.holder, HoldingState::of(hold, frame.time))).collect(),
                }
            }
            Reason::Unanswered => Hindrance::Unanswered(None),
            Reason::Fails => Hindrance::Fails,
            Reason::Met => Hindrance::Met,
            Reason::NoChoice => Hindrance::NoChoice,
        };
        *self = Some((op, hindrance));
    }
}

impl From<Unknown> for Hindrance {
    fn from(unknown: Unknown) -> Self {
        match unknown {
            Unknown::Unanswered => Self::Unanswered(None),
            Unknown::Unsearched => Self::Unsearched,
        }
    }
}

impl WhyNot<'_, '_> {
    fn node(&self, op: OpIndex) -> NodeId {
        self.view.program.op(op).node
    }

    pub(super) fn note(&mut self, (op, candidate): Examined, hindrance: Hindrance) {
        let node = self.node(op);
        self.found.push(Hindered { node, candidate, at: node, hindrance });
    }

    fn around(&mut self, ActiveNode { node, state, cursor, .. }: ActiveNode) {
        let Some((outer, core)) = self.view.program.ops_of(node) else { return };
        // What is inside a loop that has yielded may be failing at once on every pass.
        let is_between_passes = state == NodeState::Yielded && cursor != core;
        if state == NodeState::Entering {
            self.entry(outer, cursor, core);
        } else if !(is_between_passes && self.is_blocked((outer, None), cursor + 1)) {
            self.alternatives(core);
        }
    }

    /// Notes what keeps the agent from entering the node at which it stands, if that is not just a trap.
    fn entry(&mut self, outer: OpIndex, cursor: OpIndex, core: OpIndex) {
        let view = self.view;
        let stopping = view.agent.rare.iter().flat_map(|rare| &rare.stopping);
        if let Some(stop) =
            stopping.filter(|stop| stop.strand.contains(&core)).max_by_key(|stop| stop.deadline)
            && view.program.shape(core).rests == Rests::Acting
        {
            self.note((outer, None), Hindrance::SlowStop(stop.action, view.seconds_until(stop.deadline)));
        } else if self.stand_in.look(|thinker| thinker.outlook(cursor, &mut ())).is_err() {
            self.is_blocked((outer, None), cursor);
        }
    }

    /// Notes each child of a composite that is not running.
    fn alternatives(&mut self, core: OpIndex) {
        let (view, node) = (self.view, self.node(core));
        if self.planner_alternatives(core).is_some() {
            return;
        }
        let picks = view.program.shape(core).inside.map(|inside| inside.picks);
        let Some(picks) = picks.filter(|picks| *picks != Picks::InTurn) else { return };
        let current = view.active_child(node).map(|child| self.node(child));
        for child in view.program.children(core).filter(|child| !view.is_active(view.program.op(*child).node))
        {
            let hindrance = match (picks, current) {
                (Picks::Together, Some(_)) => Hindrance::Ended,
                _ if self.is_unready((child, None)) => continue,
                (Picks::AtRandom, Some(current)) => Hindrance::NotDrawn(current),
                (_, Some(current)) if current < self.node(child) => Hindrance::Behind(current),
                (Picks::InOrder, Some(current)) => Hindrance::PassedOver(current),
                _ => Hindrance::Ready,
            };
            self.note((child, None), hindrance);
        }
    }

    /// Whether it is left out or blocked, which this notes.
    pub(super) fn is_unready(&mut self, examined: Examined) -> bool {
        let until = self.stand_in.thinker().left_out_until(examined.0, examined.1);
        if until <= self.view.now {
            return self.is_blocked(examined, examined.0);
        }
        let seconds = self.view.seconds_until(until);
        self.note(examined, Hindrance::LeftOut { seconds, undelivered: Vec::new() });
        true
    }

    /// Whether entering at `from` would start nothing and not succeed, which this notes.
    fn is_blocked(&mut self, (op, candidate): Examined, from: OpIndex) -> bool {
        if self.found.len() >= MOST_ENTRIES {
            return true;
        }
        let mut heard: Heard = None;
        let outlook = self.stand_in.look(|thinker| thinker.outlook(from, &mut heard));
        let Some((at, hindrance)) = heard.filter(|_| !outlook.is_ok_and(Outlook::is_ready)) else {
            return false;
        };
        let goes_on = hindrance == Hindrance::NoChoice;
        let hindrance = outlook.err().filter(|_| goes_on).map_or(hindrance, Hindrance::from);
        self.found.push(Hindered { node: self.node(op), candidate, at: self.node(at), hindrance });
        if goes_on {
            self.alternatives(at);
        }
        true
    }
}
