//! What a sleeping agent ignores. A save names keys and slots, since a brain's bits are the compiler's to give out.

use super::SaveResult;
use super::catalog::Matching;
use super::format::Narrowed;
use crate::brain::Mask;
use crate::value::SlotId;
use crate::world::World;

impl World {
    /// What its cursors watch and it does not.
    #[inline(always)]
    pub(super) fn ignored_changes(&self, slot: u32) -> Mask {
        let (program, watch) = (self.program(slot), self.agents.wake_states[slot as usize].watch);
        if program.narrowable == 0 || watch == program.always_watched {
            return 0;
        }
        program.watch(self.agents[slot].cursor, self.agents.block(slot)) & !watch
    }

    pub(super) fn narrowed_watch(&self, slot: u32) -> Option<Narrowed> {
        let (program, watch) = (self.program(slot), self.agents.wake_states[slot as usize].watch);
        let is_heeded = |bit: Mask| bit & watch & program.narrowable != 0;
        let name = |(id, _): &(SlotId, Mask)| self.library.0.model.slots[id.index()].name.clone();
        (self.ignored_changes(slot) != 0).then(|| Narrowed {
            keys: program
                .readers
                .iter()
                .filter(|(_, it)| is_heeded(it.key_bit))
                .map(|(key, _)| key.0)
                .collect(),
            slots: program.slot_watches.iter().filter(|(_, bit)| is_heeded(*bit)).map(name).collect(),
        })
    }

    pub(super) fn narrow_watch(
        &mut self,
        slot: u32,
        saved: &Narrowed,
        matching: &Matching,
    ) -> SaveResult<()> {
        let (program, mut heeded) = (self.program(slot), 0);
        for key in &saved.keys {
            heeded |=
                matching.key(*key)?.and_then(|key| program.readers.get(key.id)).map_or(0, |it| it.key_bit);
        }
        let is_named = |id: &SlotId| saved.slots.contains(&self.library.0.model.slots[id.index()].name);
        program.slot_watches.iter().filter(|(id, _)| is_named(id)).for_each(|(_, bit)| heeded |= bit);
        self.agents.wake_states[slot as usize].watch &= heeded | !program.narrowable;
        Ok(())
    }
}
