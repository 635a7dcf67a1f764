//! Groups, and who is in them.

use super::keys::Holder;
use super::{Input, World, WorldError};
use crate::brain::{Board, Group};
use crate::value::{AgentId, GroupId, KeyId, KeyScope, ValueType};

/// How many steps pass between two looks for groups that have come to hold nothing.
const SWEEP_STEPS: u64 = 256;

impl World {
    /// Puts the agent in a group, which is created if it is new, and takes it out of any other.
    /// `None` leaves it in no group, with group keys of its own that begin at their defaults.
    /// A node that holds a place of a slot of `group` scope is stopped, and fails.
    pub fn set_group(&mut self, agent: AgentId, group: impl Into<Option<GroupId>>) -> Result<(), WorldError> {
        let (slot, group) = (self.agents.find(agent)?, group.into());
        if self.group_at(slot) != group {
            self.journal.input(|| Input::SetGroup { agent, group });
            self.lose_claims_in_group(slot);
            self.move_to_group(slot, group);
        }
        Ok(())
    }

    /// The agent's group.
    pub fn group(&self, agent: AgentId) -> Result<Option<GroupId>, WorldError> {
        Ok(self.group_at(self.agents.find(agent)?))
    }

    /// A group's members, by index.
    pub fn members(&self, group: GroupId) -> impl Iterator<Item = AgentId> {
        let members = self.shared.groups.get(group).into_iter().flat_map(|group| &group.members);
        members.map(|slot| self.agents.id(*slot))
    }

    /// Takes every member out of the group and forgets its keys, which otherwise outlast them.
    ///
    /// A group with no member, no key off its default and no running cooldown takes no memory, and needs no removing.
    pub fn remove_group(&mut self, group: GroupId) -> Result<(), WorldError> {
        let dropped = self.shared.dropped_groups.map(|[least, greatest]| least..=greatest);
        if self.shared.groups.get(group).is_none() && !dropped.is_some_and(|ids| ids.contains(&group)) {
            return Err(WorldError::UnknownGroup(group));
        }
        // Also for a group that was dropped, which under other assets may hold something.
        self.journal.input(|| Input::RemoveGroup { group });
        let members: Vec<_> = self.members(group).map(|agent| agent.slot).collect();
        members.iter().for_each(|slot| self.lose_claims_in_group(*slot));
        self.shared.groups.remove(group);
        members.into_iter().for_each(|slot| self.move_to_group(slot, None));
        Ok(())
    }

    pub(super) fn group_at(&self, slot: u32) -> Option<GroupId> {
        self.agents[slot].rare.as_ref()?.group
    }

    pub(super) fn move_to_group(&mut self, slot: u32, group: Option<GroupId>) {
        let before = self.group_at(slot);
        if before == group {
            return;
        }
        if let Some(id) = before
            && let Some(left) = self.shared.groups.get_mut(id)
        {
            left.members.remove(&slot);
            self.drop_group_if_blank(id);
        }
        if let Some(id) = group {
            self.group_mut(id).members.insert(slot);
        }
        self.agents[slot].rare().group = group;
        let layout = &self.library.0.layout;
        for (key, place) in
            (0..).map(KeyId).zip(&layout.places).filter(|(_, place)| place.row == KeyScope::Group)
        {
            if place.kind == ValueType::List {
                let list = self.agents[slot].rare().lists.get_mut(place.offset as usize);
                list.into_iter().for_each(Vec::clear);
                let extended = self.agents[slot].rare().extended.iter_mut();
                extended.filter_map(|own| own.details.get_mut(place.offset as usize)).for_each(Vec::clear);
            } else {
                let (_, mut row) = self.agents.keys_mut(slot, &self.library.0);
                row.store(key, &self.shared.defaults[place.cells()], layout);
            }
        }
        self.schedule.announcements.exempt(slot);
        self.schedule.woken.insert(slot);
    }

    /// Drops the groups that became blank with no member in them, as when a cooldown ends.
    #[inline]
    pub(super) fn sweep_groups(&mut self) {
        if self.steps.is_multiple_of(SWEEP_STEPS) {
            let blank = self.shared.groups.iter_from(0).filter(|(_, group)| self.is_blank(group));
            for id in blank.map(|(id, _)| id).collect::<Vec<_>>() {
                self.drop_group_if_blank(id);
            }
        }
    }

    fn drop_group_if_blank(&mut self, id: GroupId) {
        if self.shared.groups.get(id).is_some_and(|group| self.is_blank(group)) {
            self.shared.groups.remove(id);
            let [least, greatest] = self.shared.dropped_groups.unwrap_or([id; 2]);
            self.shared.dropped_groups = Some([least.min(id), greatest.max(id)]);
        }
    }

    /// Whether a new group would be just the same.
    fn is_blank(&self, Group { board, members }: &Group) -> bool {
        members.is_empty()
            && self.shared.defaults.starts_with(&board.cells)
            && board.lists.iter().all(Vec::is_empty)
            && board.cooldowns.iter().all(|ends| *ends <= self.time)
    }

    fn group_mut(&mut self, id: GroupId) -> &mut Group {
        let (library, defaults) = (&self.library.0, &self.shared.defaults);
        self.shared.groups.get_or_add(id, || Board::new(library, &defaults[..library.layout.group_cells]))
    }

    pub(super) fn board(&self, holder: Holder) -> Option<&Board> {
        match holder {
            Holder::Agent(_) => None,
            Holder::Group(id) => self.shared.groups.get(id).map(|group| &group.board),
            Holder::World => Some(&self.shared.world),
        }
    }

    /// For a group or the world.
    pub(super) fn board_mut(&mut self, holder: Holder) -> &mut Board {
        if let Holder::Group(id) = holder { &mut self.group_mut(id).board } else { &mut self.shared.world }
    }
}
