//! Serves what thinks have asked for between their rounds: releases, targets to forget, and claims.
//!
//! Claims are settled once nobody else has more to think, in an order that no thread can affect. The winners go on in
//! the next round, on the workers. Each loser thinks again at once, sees all that is taken, and is given its next choice.

use std::cmp::Reverse;

use super::World;
use crate::brain::{Availability, ExtendedState, Leftover, Round, Way};
use crate::value::Micros;

/// Each list is of agents' slots.
#[derive(Debug, Default)]
pub(crate) struct Requests {
    pub releasing: Vec<u32>,
    /// Parked for a claim, or to forget a target.
    pub parked: Vec<u32>,
    /// Whose active nodes may lack their claims.
    pub retaking: Vec<u32>,
    turns: Vec<Turn>,
}

crate::value::copy_fields!(Requests: releasing, parked, retaking; except turns);

impl Requests {
    #[inline]
    pub(super) fn are_waiting(&self) -> bool {
        !(self.releasing.is_empty() && self.parked.is_empty())
    }
}

/// The least is served first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Turn {
    was_last_holder: bool,
    ticks_refused: Reverse<Option<u32>>,
    slot: u32,
}

impl Turn {
    fn rank(&self) -> (bool, Reverse<Option<u32>>) {
        (self.was_last_holder, self.ticks_refused)
    }
}

impl World {
    /// Without `may_grant`, those that want a claim ask again in the next step.
    #[inline(never)]
    pub(super) fn serve_requests(&mut self, may_grant: bool, previous_time: Micros) {
        self.take_in_requests(0);
        if self.schedule.next_round.len() > 0 {
            return;
        }
        let mut turns = std::mem::take(&mut self.requests.turns);
        turns.extend(self.requests.parked.iter().filter_map(|slot| self.turn_of(*slot)));
        self.requests.parked.clear();
        turns.sort_unstable();
        turns.dedup();
        for equals in turns.chunk_by_mut(|one, next| one.rank() == next.rank()) {
            if may_grant {
                self.serve_equals(equals, previous_time);
            } else {
                equals.iter().for_each(|turn| self.put_off(turn.slot));
            }
        }
        turns.clear();
        self.requests.turns = turns;
    }

    /// First choices come before second ones, and both before anything that a junior wants.
    fn serve_equals(&mut self, turns: &mut [Turn], previous_time: Micros) {
        let mut losers = 0;
        for place in 0..turns.len() {
            if !self.grant_wants(turns[place].slot) {
                turns.swap(losers, place);
                losers += 1;
            }
        }
        turns[..losers].iter().for_each(|turn| self.let_loser_choose(turn.slot, previous_time));
    }

    fn let_loser_choose(&mut self, slot: u32, previous_time: Micros) {
        if !self.is_parked_for_claim(slot) {
            return self.agents[slot].extended_mut().wants.clear();
        }
        let earlier = self.requests.parked.len();
        self.with_thinker(slot, |thinker| thinker.extended().loss = Some(thinker.availability_of_wants()));
        self.think_alone(slot, Round::Resume, previous_time);
        self.take_in_requests(earlier);
        if self.requests.parked.len() > earlier && self.grant_wants(slot) {
            self.requests.parked.truncate(earlier);
        } else if self.requests.parked.len() > earlier && self.is_parked_for_claim(slot) {
            self.schedule.next_round.insert(slot);
        }
    }

    fn put_off(&mut self, slot: u32) {
        let agent = &mut self.agents[slot];
        agent.rare().planning.resume = None;
        agent.extended_mut().wants.clear();
        self.schedule.next_step.insert(slot);
    }

    /// All but the claims. The agents before `first` among the parked have been looked at already.
    fn take_in_requests(&mut self, first: usize) {
        self.take_in_releases();
        let mut parked = std::mem::take(&mut self.requests.parked);
        parked.extract_if(first.., |slot| self.forget_for_leaf(*slot)).for_each(drop);
        self.requests.parked = parked;
    }

    /// Returns whether that is what the agent has parked for.
    fn forget_for_leaf(&mut self, slot: u32) -> bool {
        let Some((op, target)) = self.agents[slot].extended_mut().forgetting.take() else { return false };
        self.forget_target(slot, target);
        self.with_thinker(slot, |thinker| {
            let op = thinker.program.op(op);
            thinker.trace_op(op, Way::Entered);
            thinker.set_cursor(op.strand, thinker.exit(op, true));
        });
        self.schedule.next_round.insert(slot);
        true
    }

    fn turn_of(&self, slot: u32) -> Option<Turn> {
        let ExtendedState { entity, wants, nodes, .. } = self.agents[slot].extended()?;
        let refusals = nodes.refusals.iter().filter(|refusal| wants.iter().any(|want| want.op == refusal.op));
        let turn = Turn {
            was_last_holder: wants
                .iter()
                .any(|want| self.shared.claims.was_last_holder(want.claimed, *entity)),
            ticks_refused: Reverse(
                refusals.map(|refusal| (self.steps as u32).wrapping_sub(refusal.since)).max(),
            ),
            slot,
        };
        (!wants.is_empty()).then_some(turn)
    }

    /// All that the agent wants, or nothing. With that, it goes on in the next round.
    fn grant_wants(&mut self, slot: u32) -> bool {
        let is_free =
            self.with_thinker(slot, |thinker| thinker.availability_of_wants()) == Availability::Free;
        if is_free {
            self.hold_wants(slot);
            self.schedule.next_round.insert_if(slot, self.is_parked_for_claim(slot));
        }
        is_free
    }

    /// Otherwise its think is over, and it only wants its turn kept while it awaits an answer or a search.
    fn is_parked_for_claim(&self, slot: u32) -> bool {
        self.agents[slot].rare.as_ref().is_some_and(|rare| rare.planning.resume.is_some())
    }

    pub(super) fn hold_wants(&mut self, slot: u32) {
        let own = self.agents[slot].extended_mut();
        for want in &own.wants {
            self.shared.claims.take(want.claimed, own.entity, false);
            own.leftovers.retain(|left| left.claimed != want.claimed || left.stop.is_some());
        }
        own.reserve_wants();
        self.release_claims(slot);
    }

    pub(super) fn take_in_releases(&mut self) {
        for (bucket, holder) in self.outbox.envied.drain(..) {
            self.shared.claims.mark_wanted(bucket, holder);
        }
        let mut releasing = std::mem::take(&mut self.requests.releasing);
        releasing.drain(..).for_each(|slot| self.release_claims(slot));
        self.requests.releasing = releasing;
    }

    /// Takes out of the table what the agent has given up, unless another node or a slow stop still holds it.
    pub(crate) fn release_claims(&mut self, slot: u32) {
        let Some(rare) = self.agents[slot].rare.as_deref_mut() else { return };
        let Some(own) = rare.extended.as_deref_mut() else { return };
        let is_over = |left: &mut Leftover| {
            left.stop.is_some_and(|serial| rare.stopping.iter().all(|stop| stop.serial != serial))
        };
        own.given_up.extend(own.leftovers.extract_if(.., is_over).map(|left| (left.claimed, left.parting)));
        let mut given_up = std::mem::take(&mut own.given_up);
        for (claimed, parting) in given_up.drain(..) {
            if own.has_stake_in(claimed)
                || own.leftovers.iter().any(|left| left.claimed == claimed && left.stop.is_some())
            {
                continue;
            }
            own.leftovers.retain(|left| left.claimed != claimed);
            if self.shared.claims.release((claimed, own.entity, false), parting, self.time) {
                own.leftovers.push(Leftover { claimed, stop: None, parting });
            }
        }
        own.given_up = given_up;
    }

    /// As a step begins: ends the lingers and rests that are over, and wakes those who wait for the places.
    #[inline]
    pub(super) fn step_claims(&mut self) {
        self.retake_claims();
        while let Some(lapsed) = self.shared.claims.next_lapse(self.time) {
            if let Some(slot) = self.agents.with_entity(lapsed.holder) {
                self.agents[slot].extended_mut().leftovers.retain(|left| left.claimed != lapsed.claimed);
            }
        }
        if !self.shared.claims.is_idle() {
            self.tell_of_claims();
        }
    }

    /// As a call that may have changed a claim ends.
    #[inline]
    pub(crate) fn publish_claims(&mut self) {
        if self.requests.are_waiting() {
            self.take_in_releases();
        }
        if !self.shared.claims.is_idle() {
            self.tell_of_claims();
            self.shared.claims.publish();
        }
    }
}
