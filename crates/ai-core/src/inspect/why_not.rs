//! Runs the executor's own look-ahead into whatever is not running, and listens to its reasons.

use super::candidates::{CandidateId, CandidateStanding, SeenCandidate};
use super::hindrance::{Hindered, Hindrance};
use super::kinds::composites::{ParallelWait, no_repeat_at};
use super::stand_in::StandIn;
use super::view::{ActiveNode, AgentView, NodeState};
use super::witness::{Heard, reason};
use crate::brain::{OpIndex, Picks, Rests};
use crate::model::Outlook;
use crate::value::{EntityId, NodeId};

/// Nested `for_each`es multiply, so the list stops here.
const MOST_ENTRIES: usize = 2048;

impl AgentView<'_> {
    /// For each choice on the active path, the alternatives that are not running and what stands in their way.
    ///
    /// It may search for plans, on the side and for a few milliseconds at most.
    pub fn hindrances(&self) -> Vec<Hindered> {
        WhyNot::walk(self, None).found
    }
}

pub(super) struct WhyNot<'v, 'w> {
    pub view: &'v AgentView<'w>,
    pub stand_in: StandIn<'w>,
    pub found: Vec<Hindered>,
    /// `None` unless they are wanted.
    pub standings: Option<Vec<CandidateStanding>>,
}

/// A node's outermost op, with the candidate for which it is looked at.
pub(super) type Examined = (OpIndex, Option<SeenCandidate>);

/// What keeps a node from running.
pub(super) struct Obstacle {
    /// The node's own op, or one inside it.
    pub at: OpIndex,
    pub hindrance: Hindrance,
    /// That op is a composite, whose children have reasons of their own.
    goes_on: bool,
}

impl Obstacle {
    pub(super) fn new(at: OpIndex, hindrance: Hindrance) -> Self {
        Self { at, hindrance, goes_on: false }
    }

    /// Whether all that is known is that nobody has asked. Whatever else keeps the node from running is then the cause.
    pub(super) fn is_unasked(&self) -> bool {
        matches!(self.hindrance, Hindrance::NotAsked { .. })
    }
}

impl<'v, 'w> WhyNot<'v, 'w> {
    pub(super) fn new(view: &'v AgentView<'w>, standings: Option<Vec<CandidateStanding>>) -> Self {
        Self { view, stand_in: view.stand_in(), found: Vec::new(), standings }
    }

    pub(super) fn walk(view: &'v AgentView<'w>, standings: Option<Vec<CandidateStanding>>) -> Self {
        let mut why_not = Self::new(view, standings);
        view.path.iter().for_each(|active| why_not.around(*active));
        why_not
    }

    pub(super) fn node(&self, op: OpIndex) -> NodeId {
        self.view.program.op(op).node
    }

    pub(super) fn note(&mut self, examined: Examined, hindrance: Hindrance) {
        self.note_obstacle(examined, examined.0, Obstacle::new(examined.0, hindrance));
    }

    /// `from` is where the look began that came upon it.
    pub(super) fn note_obstacle(&mut self, (op, candidate): Examined, from: OpIndex, obstacle: Obstacle) {
        if self.found.len() >= MOST_ENTRIES {
            return;
        }
        let Obstacle { at, hindrance, goes_on } = obstacle;
        self.found.push(Hindered { node: self.node(op), candidate, at: self.node(at), hindrance, goes_on });
        if goes_on {
            let displaced = self.stand_in.bind_lets(at, |gate| gate >= from);
            self.alternatives(at);
            self.stand_in.put_back(displaced);
        }
    }

    fn around(&mut self, ActiveNode { node, state, cursor, .. }: ActiveNode) {
        let Some((outer, core)) = self.view.program.ops_of(node) else { return };
        // What is inside a loop that has yielded may be failing at once on every pass.
        let is_between_passes = state == NodeState::Yielded && cursor != core;
        if state == NodeState::Entering {
            self.entry(outer, cursor, core);
        } else if !(is_between_passes && self.note_idleness((outer, None), cursor + 1)) {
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
        if self.found.len() >= MOST_ENTRIES || self.planner_alternatives(core).is_some() {
            return;
        }
        let picks = view.program.shape(core).inside.map(|inside| inside.picks);
        let Some(picks) = picks.filter(|picks| *picks != Picks::InTurn) else { return };
        let current = view.active_child(node).map(|child| self.node(child));
        for child in view.program.children(core).filter(|child| !view.is_active(view.program.op(*child).node))
        {
            if picks == Picks::Together && current.is_some() {
                let is_one_of_all = matches!(view.parallel_wait(node), Some(ParallelWait::All(_)));
                self.note((child, None), if is_one_of_all { Hindrance::Succeeded } else { Hindrance::Ended });
                continue;
            }
            let ordinal = view.program.op(child).ordinal as usize;
            let repeated = no_repeat_at(view.program, core)
                .filter(|no_repeat| no_repeat.leaves_out(&self.stand_in.thinker(), ordinal));
            let order = match (picks, current) {
                (_, Some(_)) if repeated.is_some() => repeated.map(|it| Hindrance::Repeated(it.count)),
                (Picks::AtRandom, Some(current)) => Some(Hindrance::NotDrawn(current)),
                (_, Some(current)) if current < self.node(child) => Some(Hindrance::Behind(current)),
                (Picks::InOrder, Some(current)) => Some(Hindrance::PassedOver(current)),
                _ => None,
            };
            match self.unreadiness((child, None)).filter(|it| order.is_none() || !it.is_unasked()) {
                Some(obstacle) => self.note_obstacle((child, None), child, obstacle),
                None if order.is_none() && self.note_empty_loop((child, None), child) => {}
                None => self.note((child, None), order.unwrap_or(Hindrance::Ready)),
            }
        }
    }

    /// Why it is left out or blocked, if it is.
    pub(super) fn unreadiness(&mut self, (op, candidate): Examined) -> Option<Obstacle> {
        let candidate = candidate.map(|candidate| match candidate.id {
            CandidateId::Entity(entity) => entity,
            CandidateId::Point(index) => EntityId(index.into()),
        });
        let until = self.stand_in.thinker().left_out_until(op, candidate);
        if until <= self.view.now {
            return self.blockage(op);
        }
        let seconds = self.view.seconds_until(until);
        Some(Obstacle::new(op, Hindrance::LeftOut { seconds, undelivered: Vec::new() }))
    }

    /// Whether entering at `from` would start nothing and not succeed, which this notes.
    fn is_blocked(&mut self, examined: Examined, from: OpIndex) -> bool {
        self.blockage(from).map(|obstacle| self.note_obstacle(examined, from, obstacle)).is_some()
    }

    /// The same, or whether it would succeed only by making no pass.
    pub(super) fn note_idleness(&mut self, examined: Examined, from: OpIndex) -> bool {
        self.is_blocked(examined, from) || self.note_empty_loop(examined, from)
    }

    fn note_empty_loop(&mut self, examined: Examined, from: OpIndex) -> bool {
        let mut heard: Heard = None;
        let outlook = self.stand_in.look(|thinker| thinker.outlook(from, &mut heard));
        let Some((at, hindrance @ Hindrance::NoPasses { .. })) =
            heard.filter(|_| outlook == Ok(Outlook::Pass))
        else {
            return false;
        };
        self.note_obstacle(examined, from, Obstacle::new(at, hindrance));
        true
    }

    pub(super) fn blockage(&mut self, from: OpIndex) -> Option<Obstacle> {
        let mut heard: Heard = None;
        let outlook = self.stand_in.look(|thinker| thinker.outlook(from, &mut heard));
        if outlook.as_ref().is_ok_and(|outlook| outlook.is_ready()) {
            return None;
        }
        let (at, heard) = heard.unzip();
        let goes_on = heard == Some(Hindrance::NoChoice);
        Some(Obstacle { at: at.unwrap_or(from), hindrance: reason(heard, outlook.err())?, goes_on })
    }
}
