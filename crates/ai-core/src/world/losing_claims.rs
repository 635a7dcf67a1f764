//! What happens to an agent's claims between its thinks: overrides, changes of brain and of group, and evictions.

use super::World;
use crate::brain::{Arena, Claimed, Parting, Standing};
use crate::value::{EntityId, Micros};

impl World {
    /// Its brain has been stopped. It keeps only what its slow stops hold.
    pub(super) fn clear_node_records(&mut self, slot: u32) {
        if self.agents[slot].extended().is_some() {
            let own = self.agents[slot].extended_mut();
            own.drop_stakes(|_| true);
            (own.nodes, own.must_retake) = Default::default();
            own.answers.clear();
            self.end_lingering(slot, |_| true);
        }
    }

    /// Its brain is being set aside, and its actions have been stopped.
    pub(super) fn set_node_records_aside(&mut self, slot: u32) {
        if self.agents[slot].extended().is_some() {
            self.direct(slot, |thinker| thinker.set_claims_aside());
            let own = self.agents[slot].extended_mut();
            own.aside = std::mem::take(&mut own.nodes);
            self.clear_node_records(slot);
        }
    }

    /// Its brain goes on, after standing still for that long.
    pub(super) fn take_up_node_records(&mut self, slot: u32, delay: Micros) {
        if self.agents[slot].extended().is_some() {
            let own = self.agents[slot].extended_mut();
            own.nodes = std::mem::take(&mut own.aside);
            own.nodes.cooldowns.iter_mut().for_each(|(_, ends)| *ends += delay);
            self.enlist_watcher(slot);
            self.must_retake(slot);
        }
    }

    pub(crate) fn must_retake(&mut self, slot: u32) {
        if !self.program(slot).claims.is_empty() {
            self.agents[slot].extended_mut().must_retake = true;
            self.requests.retaking.push(slot);
        }
    }

    /// As a step or a settle begins: each active node that lacks its claim takes it, or is stopped.
    #[inline]
    pub(super) fn retake_claims(&mut self) {
        if !self.requests.retaking.is_empty() {
            let mut slots = std::mem::take(&mut self.requests.retaking);
            slots.sort_unstable();
            slots.into_iter().for_each(|slot| self.retake_claims_of(slot));
        }
    }

    #[cold]
    fn retake_claims_of(&mut self, slot: u32) {
        if !self.agents[slot].extended().is_some_and(|own| own.must_retake) {
            return;
        }
        for op in self.program(slot).claims.clone().into_iter().rev() {
            if !self.with_thinker(slot, |thinker| thinker.is_active(op)) {
                self.agents[slot].extended_mut().drop_stakes(|stake| stake.op == op);
            } else if self.direct(slot, |thinker| thinker.want_again(op)) {
                self.hold_wants(slot);
            } else {
                self.direct(slot, |thinker| thinker.lose_claim(op));
                self.schedule.reported.insert(slot);
            }
        }
        let own = self.agents[slot].extended_mut();
        own.must_retake = false;
        own.drop_stakes(|stake| stake.standing != Standing::Entered);
        self.release_claims(slot);
        self.publish_claims();
    }

    /// It is about to leave its group, which may be a group of one.
    pub(super) fn lose_claims_in_group(&mut self, slot: u32) {
        self.lose_claims(slot, |claimed| claimed.arena != Arena::World);
    }

    /// Stops and fails the nodes that hold what passes the test, and lets none of that linger.
    pub(super) fn lose_claims(&mut self, slot: u32, is_lost: impl Fn(Claimed) -> bool) {
        let Some(own) = self.agents[slot].extended() else { return };
        let lost = own
            .nodes
            .stakes
            .iter()
            .filter(|stake| stake.standing == Standing::Entered && is_lost(stake.claimed));
        let mut gates: Vec<_> = lost.map(|stake| stake.op).collect();
        gates.sort_unstable();
        for op in gates {
            self.direct(slot, |thinker| thinker.lose_claim(op));
            self.schedule.reported.insert(slot);
        }
        let own = self.agents[slot].extended_mut();
        own.drop_stakes(|stake| stake.standing == Standing::Reserved && is_lost(stake.claimed));
        self.end_lingering(slot, is_lost);
    }

    fn end_lingering(&mut self, slot: u32, is_over: impl Fn(Claimed) -> bool) {
        let own = self.agents[slot].extended_mut();
        for left in own.leftovers.iter_mut().filter(|left| is_over(left.claimed)) {
            left.parting = Parting::Ended;
            own.given_up.extend(left.stop.is_none().then_some((left.claimed, Parting::Ended)));
        }
        self.release_claims(slot);
        self.publish_claims();
    }

    /// It is leaving the world, so no slow stop of its will be acknowledged.
    pub(super) fn release_all_claims(&mut self, slot: u32) {
        if self.agents[slot].extended().is_some() {
            self.agents[slot].rare().stopping.clear();
            self.release_claims(slot);
        }
        self.release_hosts_claims(self.agents.entities[slot as usize]);
    }

    pub(super) fn release_hosts_claims(&mut self, holder: EntityId) {
        let held: Vec<_> = self.shared.claims.hosted(holder).map(|hold| hold.claimed).collect();
        for claimed in held {
            self.shared.claims.release((claimed, holder, true), Parting::Ended, self.time);
        }
        self.publish_claims();
    }
}
