//! Tells agents that a slot's holders have changed, and *calls* those who wait for a place that has come free.

use super::World;
use super::agents::Agents;
use super::keys::Holder;
use super::watchers::Interest;
use crate::brain::{Arena, Bucket, BucketPart, Compiled, Shared, slot_key, waiting_key};
use crate::value::{Micros, SlotId};

impl World {
    #[inline(never)]
    pub(super) fn tell_of_claims(&mut self) {
        let mut news = std::mem::take(&mut self.shared.claims.news);
        news.sort_unstable_by_key(|&(Bucket { slot, arena, part }, is_call)| (slot, arena, is_call, part));
        for news in news.chunk_by(|(one, _), (next, _)| (one.slot, one.arena) == (next.slot, next.arena)) {
            self.tell_of_slot(news[0].0, &news[news.partition_point(|(_, is_call)| !is_call)..]);
        }
        for (bucket, _) in news.drain(..) {
            if let BucketPart::Entity(entity) = bucket.part
                && let Some(slot) = self.agents.with_entity(entity)
            {
                let is_watching =
                    self.program(slot).own_holder_watch & self.agents.wake_states[slot as usize].watch != 0;
                self.schedule.woken.insert_if(slot, is_watching);
            }
        }
        self.shared.claims.news = news;
    }

    /// `freed` has the things of which a wanted place has come free, in order.
    fn tell_of_slot(&mut self, Bucket { slot: id, arena, .. }: Bucket, freed: &[(Bucket, bool)]) {
        let holder = match arena {
            Arena::World => Some(Holder::World),
            Arena::Group(group) => Some(Holder::Group(group)),
            Arena::Alone(entity) => self.agents.with_entity(entity).map(Holder::Agent),
        };
        let Some(holder) = holder else { return };
        self.tell_watchers(holder, slot_key(id), |library, _, agents, slot| {
            let wake_state = agents.wake_states[slot as usize];
            Interest::of(library.program(wake_state.brain).slot_watch(id) & wake_state.watch != 0)
        });
        if freed.is_empty() {
            return;
        }
        let time = self.time;
        self.tell_watchers(holder, waiting_key(id), |library, shared, agents, slot| {
            let (wake_state, agent) = (agents.wake_states[slot as usize], &agents[slot]);
            let program = library.program(wake_state.brain);
            if !program.slots_awaited(agent).any(|awaited| awaited == id) {
                return Interest::None;
            }
            // It is called even between two decisions, when it has narrowed its watch.
            let watch = wake_state.watch | program.watch(agent.cursor, agents.block(slot));
            let is_called = program.slot_watch(id) & watch != 0
                && call((library, shared, time), agents, slot, (id, freed));
            if is_called { Interest::Now } else { Interest::Later }
        });
    }
}

/// Marks the agent's refusals whose claims can name one of the things. Returns whether there were any.
fn call(
    (library, shared, time): (&Compiled, &Shared, Micros),
    agents: &mut Agents,
    slot: u32,
    (id, freed): (SlotId, &[(Bucket, bool)]),
) -> bool {
    let is_freed =
        |entity| freed.binary_search_by_key(&BucketPart::Entity(entity), |(it, _)| it.part).is_ok();
    let mut refusals = std::mem::take(&mut agents[slot].extended_mut().nodes.refusals);
    let (board, mut is_called) = (agents.blackboard(slot, library, shared, time), false);
    for refusal in &mut refusals {
        let mut parts = board.program.claim_at(refusal.op).iter().filter(|part| part.slot == id);
        if parts.any(|part| part.may_name(&board, is_freed)) {
            (refusal.is_called, is_called) = (true, true);
        }
    }
    agents[slot].extended_mut().nodes.refusals = refusals;
    is_called
}
