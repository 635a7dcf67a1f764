//! Tells agents that a key or a cooldown which they watch has changed, or that a trigger has fired.

use std::ops::Range;

use super::World;
use super::agents::Agents;
use super::keys::Holder;
use crate::brain::{Compiled, Firing, Recipient, SHARED_COOLDOWNS, Shared, waiting_key};
use crate::value::{CooldownId, KeyId, KeyScope, Micros, SlotId, ValueType};

/// So few are told sooner than it can be looked up whether they have been.
const FEW_WATCHERS: usize = 8;

/// What a change is to one agent.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Interest {
    Now,
    /// It is nothing to the agent this time, but may be the next.
    Later,
    None,
}

impl Interest {
    pub(super) fn of(is_watching: bool) -> Self {
        if is_watching { Self::Now } else { Self::None }
    }
}

impl World {
    /// Lists the agent under each world key that it is watching, each slot that it waits for, and each world trigger of a brain set aside.
    pub(crate) fn enlist_watcher(&mut self, slot: u32) {
        let (library, wake_state) = (&self.library.0, self.agents.wake_states[slot as usize]);
        let aside = self.agents[slot].rare.as_ref().and_then(|rare| rare.suspended.as_ref());
        let aside =
            aside.map(|aside| library.program(aside.brain)).map(|aside| (aside, aside.always_watched));
        let program = library.program(wake_state.brain);
        let mut enlist = |key: KeyId| {
            let watchers = self.schedule.watchers.entry(key).or_default();
            watchers.make_room(self.agents.slots.len());
            watchers.insert(slot);
        };
        for (program, watch) in aside.into_iter().chain([(program, wake_state.watch)]) {
            program.world_keys.iter().filter(|(_, bit)| watch & bit != 0).for_each(|(key, _)| enlist(*key));
        }
        let is_the_worlds = |id: &SlotId| self.shared.claims.scope(*id) == KeyScope::World;
        program.slots_awaited(&self.agents[slot]).filter(is_the_worlds).map(waiting_key).for_each(enlist);
    }

    /// Wakes those of the holder's agents that are watching the key; for a trigger, fires it for them.
    pub(super) fn notify(&mut self, holder: Holder, key: KeyId) {
        // `write_as` puts its agent in the host's place.
        self.note_writer(holder, key, None);
        let place = self.library.0.layout.place(key);
        self.announce(holder, key, |library, agents, slot| {
            let (wake_state, mut row) = agents.keys_mut(slot, library);
            let reader = row.program.readers.get(key);
            let is_watching = reader.is_some_and(|reader| reader.key_bit & wake_state.watch != 0);
            if place.kind != ValueType::Trigger {
                return Interest::of(is_watching);
            }
            if is_watching {
                row.set_fired(key, true);
            }
            let aside = agents[slot].rare.as_mut().and_then(|rare| rare.suspended.as_mut());
            let Some(aside) = aside.filter(|aside| library.program(aside.brain).readers.get(key).is_some())
            else {
                return Interest::of(is_watching);
            };
            Firing::add(&mut aside.firings, key, Recipient::Brain);
            if is_watching { Interest::Now } else { Interest::Later }
        });
    }

    /// For a cooldown of the agent's group or of the world, which closes a gate for others too.
    pub(super) fn start_shared_cooldown(&mut self, slot: u32, id: CooldownId, ends: Micros) {
        let holder = self.holder_for(slot, self.library.0.model.cooldowns[id.index()].scope);
        let stored = &mut self.board_mut(holder).cooldowns[id.index()];
        *stored = ends.max(*stored);
        self.announce(holder, SHARED_COOLDOWNS, |library, agents, slot| {
            let wake_state = agents.wake_states[slot as usize];
            let program = library.program(wake_state.brain);
            // It may still be listed for an earlier brain, which a restored world would not know.
            let is_concerned = !matches!(holder, Holder::World)
                || program.world_keys.iter().any(|(key, _)| *key == SHARED_COOLDOWNS);
            Interest::of(is_concerned && program.cooldown_watch & wake_state.watch != 0)
        });
    }

    /// As [`Self::tell_watchers`], for news that means the same each time.
    #[inline(always)]
    fn announce(
        &mut self,
        holder: Holder,
        key: KeyId,
        mut tell: impl FnMut(&Compiled, &mut Agents, u32) -> Interest,
    ) {
        let Some(places) = self.yet_to_hear(holder, key) else {
            return self.tell_watchers(holder, key, |library, _, agents, slot| tell(library, agents, slot));
        };
        for place in places {
            let slot = self.schedule.announcements.exempt[place];
            let is_concerned = match holder {
                Holder::Group(id) => self.group_at(slot) == Some(id),
                Holder::Agent(_) | Holder::World => {
                    self.schedule.watchers.get(&key).is_some_and(|it| it.contains(slot))
                }
            };
            if is_concerned && tell(&self.library.0, &mut self.agents, slot) == Interest::Now {
                self.schedule.rouse(slot, self.program(slot).writes_shared);
            }
        }
    }

    /// Where the agents are among the exempt, unless it is as quick to tell all who watch.
    fn yet_to_hear(&mut self, holder: Holder, key: KeyId) -> Option<Range<usize>> {
        let crowd = match holder {
            Holder::Agent(_) => 1,
            Holder::Group(id) => self.shared.groups.get(id)?.members.len(),
            Holder::World => self.agents.len(),
        };
        (crowd > FEW_WATCHERS && self.library.0.fast_paths)
            .then(|| self.schedule.announcements.make(holder, key))?
            .filter(|it| it.len() < crowd)
    }

    #[inline(always)]
    pub(super) fn tell_watchers(
        &mut self,
        holder: Holder,
        key: KeyId,
        mut tell: impl FnMut(&Compiled, &Shared, &mut Agents, u32) -> Interest,
    ) {
        let is_listed = matches!(holder, Holder::World);
        let listed = self.schedule.watchers.get_mut(&key).filter(|_| is_listed).map(std::mem::take);
        let library = &self.library.0;
        let mut visit = |slot: u32| {
            let interest = tell(library, &self.shared, &mut self.agents, slot);
            if interest == Interest::Now {
                self.schedule.rouse(slot, library.program(self.agents.brain(slot)).writes_shared);
            }
            interest != Interest::None
        };
        match holder {
            Holder::Agent(slot) => drop(visit(slot)),
            Holder::Group(id) => {
                for slot in self.shared.groups.get(id).into_iter().flat_map(|group| &group.members) {
                    visit(*slot);
                }
            }
            Holder::World => {
                let Some(mut listed) = listed else { return };
                listed.retain(visit);
                self.schedule.watchers.insert(key, listed);
            }
        }
    }
}
