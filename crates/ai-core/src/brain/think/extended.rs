//! What an agent keeps for claims, questions, cooldowns by candidate and the details of its lists.

use super::{Answers, Notes, Phase, Request, Thinker};
use crate::brain::program::OpIndex;
use crate::brain::{Availability, Claimed, Leftover, Parting, Refusal, Stake, Standing};
use crate::value::{EntityId, Micros, NodeId, Value};

/// Only an agent that uses one of those has it.
#[derive(Clone, Debug, Default)]
pub(crate) struct ExtendedState {
    /// The agent's own, once it has had a brain that needs this state.
    pub entity: EntityId,
    /// Beside each of its own lists, its details. Missing ones are empty.
    pub details: Vec<Vec<Value>>,
    pub nodes: NodeRecords,
    /// Those of a brain that an override has set aside.
    pub aside: NodeRecords,
    pub leftovers: Vec<Leftover>,
    /// Some active node may lack its claim. The next step or settle takes that, or stops the node.
    pub must_retake: bool,
    pub answers: Answers,
    /// These four are what its think has to tell the world. They are empty between the host's calls.
    pub given_up: Vec<(Claimed, Parting)>,
    pub wants: Vec<Stake>,
    pub forgetting: Option<(OpIndex, EntityId)>,
    /// It thinks again because it cannot have what it wanted, which stands so.
    pub loss: Option<Availability>,
}

crate::value::copy_fields! {
    ExtendedState: entity, details, nodes, aside, leftovers, must_retake, answers, forgetting, loss; except
    given_up, wants
}

/// What the nodes of one brain remember that has no fixed size.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct NodeRecords {
    pub stakes: Vec<Stake>,
    pub refusals: Vec<Refusal>,
    /// When each node's cooldown ends for each candidate, in their order.
    pub cooldowns: Vec<((NodeId, EntityId), Micros)>,
}

crate::value::copy_fields!(NodeRecords: stakes, refusals, cooldowns);

impl ExtendedState {
    /// Whether a node of its brain holds it.
    pub(crate) fn has_stake_in(&self, claimed: Claimed) -> bool {
        self.nodes.stakes.iter().any(|stake| stake.claimed == claimed && stake.standing != Standing::Lapsed)
    }

    /// Gives up the stakes that pass the test, as ones whose node was never entered.
    pub(crate) fn drop_stakes(&mut self, mut is_dropped: impl FnMut(&Stake) -> bool) {
        let dropped = self.nodes.stakes.extract_if(.., |stake| is_dropped(stake));
        let held = dropped.filter(|stake| stake.standing != Standing::Lapsed);
        self.given_up.extend(held.map(|stake| (stake.claimed, Parting::Unused)));
    }

    /// Records that what it `wants` is held for it, in place of what those nodes had reserved.
    pub(crate) fn reserve_wants(&mut self) {
        let mut wants = std::mem::take(&mut self.wants);
        self.drop_stakes(|stake| {
            stake.standing == Standing::Reserved && wants.iter().any(|want| want.op == stake.op)
        });
        self.nodes.stakes.append(&mut wants);
        self.wants = wants;
    }
}

impl Thinker<'_> {
    /// For a brain that [is extended](crate::brain::Program::is_extended).
    #[inline(always)]
    pub(crate) fn extended(&mut self) -> &mut ExtendedState {
        self.agent.extended_mut()
    }

    pub(crate) fn entity(&self) -> EntityId {
        self.agent.extended().map_or(EntityId::default(), |extended| extended.entity)
    }

    #[inline(never)]
    pub(super) fn begin_extended_think(&mut self) {
        self.extended().wants.clear();
        if self.program.has_points {
            self.unpin_idle_points();
        }
        self.heed_calls();
        self.review_answers();
    }

    #[inline(never)]
    pub(super) fn end_extended_think(&mut self, parked: Option<Phase>) {
        self.end_claiming(parked);
        self.ask_questions();
        if let Some(phase) = parked.filter(|_| self.notes.contains(Notes::REQUESTING)) {
            self.keep_place(phase);
            self.request(Request::Serve);
        }
    }

    /// Whether the op has been entered and has not ended, as far as the stored cursors tell.
    pub(crate) fn is_active(&self, op: OpIndex) -> bool {
        self.program.is_active(op, self.cursor(self.program.op(op).strand))
    }
}
