//! Reading and writing keys.

use super::plain_writes::{PlainWrite, plain_cell};
use super::{Input, World, WorldError};
use crate::brain::{Blackboard, DEBUG, LastWrite};
use crate::expr::Scope;
use crate::library::{Key, KeyType, KeyValue};
use crate::model::{self, ListView};
use crate::value::cell::{self, Cell};
use crate::value::{AgentId, GroupId, KeyId, KeyScope, Value, ValueType};

/// Whose key is meant. An agent also stands for its group and the world, and a group for the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Owner {
    /// One agent.
    Agent(AgentId),
    /// One group. Writing to it creates it.
    Group(GroupId),
    /// The world.
    World,
}

impl From<AgentId> for Owner {
    #[inline]
    fn from(agent: AgentId) -> Self {
        Self::Agent(agent)
    }
}

impl From<GroupId> for Owner {
    #[inline]
    fn from(group: GroupId) -> Self {
        Self::Group(group)
    }
}

/// Who really holds a key, once its scope is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Holder {
    Agent(u32),
    Group(GroupId),
    World,
}

impl World {
    /// Writes a key, and wakes the agents that are watching it if that is a change.
    #[inline(always)]
    pub fn set<T: KeyType>(
        &mut self,
        owner: impl Into<Owner>,
        key: Key<T>,
        value: impl KeyValue<T>,
    ) -> Result<(), WorldError> {
        self.set_value(owner, key, value.into_key_type().into())
    }

    /// As [`Self::set`], with the type checked now. An `int` may be written to a `float` key.
    /// NaN and infinity are refused.
    #[inline(always)]
    pub fn set_value(
        &mut self,
        owner: impl Into<Owner>,
        key: impl Into<KeyId>,
        value: Value,
    ) -> Result<(), WorldError> {
        let (owner, key) = (owner.into(), key.into());
        if let Owner::Agent(agent) = owner
            && let Some(place) = self.plain_place(key)
            && let (cell, true) = plain_cell(value, place.kind)
        {
            self.store_one(key, place, PlainWrite { slot: self.agents.find(agent)?, cell });
            return Ok(());
        }
        self.set_any(owner, key, value)
    }

    /// Writes one key of many agents. If any write would be refused, none is made.
    pub fn set_many<T: KeyType, V: KeyValue<T>>(
        &mut self,
        key: Key<T>,
        writes: impl IntoIterator<Item = (AgentId, V), IntoIter: Clone>,
    ) -> Result<(), WorldError> {
        let key = key.id();
        self.set_values(
            writes.into_iter().map(move |(agent, value)| (agent, key, value.into_key_type().into())),
        )
    }

    /// Writes any keys of any agents, in order. If any write would be refused, none is made.
    #[inline]
    pub fn set_values(
        &mut self,
        writes: impl IntoIterator<Item = (AgentId, KeyId, Value), IntoIter: Clone>,
    ) -> Result<(), WorldError> {
        let writes = writes.into_iter();
        let Some((_, key, _)) = writes.clone().next() else { return Ok(()) };
        // Most bulk writes are all to one plain key, which then needs looking up only once.
        self.write_all_plain(key, writes.clone()).map_or_else(|| self.set_each(writes), Ok)
    }

    #[inline(never)]
    fn set_each(
        &mut self,
        mut writes: impl Iterator<Item = (AgentId, KeyId, Value)> + Clone,
    ) -> Result<(), WorldError> {
        for (agent, key, value) in writes.clone() {
            self.agents.find(agent)?;
            if !self.plain_place(key).is_some_and(|place| value.fits_plainly(place.kind)) {
                self.storable(key, value)?;
            }
        }
        writes.try_for_each(|(agent, key, value)| self.set_value(agent, key, value))
    }

    /// Makes a key unset.
    pub fn clear(&mut self, owner: impl Into<Owner>, key: impl Into<KeyId>) -> Result<(), WorldError> {
        self.set_any(owner.into(), key.into(), Value::Unset)
    }

    /// Fires a trigger for the agent, or for every agent in the trigger's scope. Each whose brain reads
    /// it sees it true in its next think.
    pub fn fire(&mut self, owner: impl Into<Owner>, trigger: impl Into<KeyId>) -> Result<(), WorldError> {
        let key = trigger.into();
        self.expect_kind(key, ValueType::Trigger)?;
        self.set_any(owner.into(), key, Value::Bool(true))
    }

    /// A key's value, or `None` if it is unset.
    pub fn get<T: KeyType>(&self, owner: impl Into<Owner>, key: Key<T>) -> Result<Option<T>, WorldError> {
        let value = self.get_value(owner, key)?;
        // A reload can have turned an `int` into a `float`, or back.
        if value.kind().is_some_and(|kind| kind != T::TYPE) {
            self.expect_kind(key.id(), T::TYPE)?;
        }
        Ok(T::from_value(value))
    }

    /// A key's value. Reading an asked key does not ask for it.
    pub fn get_value(&self, owner: impl Into<Owner>, key: impl Into<KeyId>) -> Result<Value, WorldError> {
        let key = key.into();
        let holder = self.holder(owner.into(), key)?;
        let place = self.library.0.layout.place(key);
        if let Holder::Agent(slot) = holder {
            return Ok(self.blackboard(slot).value(key));
        }
        let row = self.board(holder).map_or(&self.shared.defaults, |board| &board.cells);
        Ok(cell::decode(place.kind, row.get(place.cells()).unwrap_or_default()))
    }

    /// All who have a key of that scope of their own.
    #[doc(hidden)]
    pub fn owners_of(&self, scope: KeyScope) -> Vec<Owner> {
        let agents =
            self.agents().filter(|agent| matches!(self.holder_for(agent.slot, scope), Holder::Agent(_)));
        let groups = self.shared.groups.ids().filter(|_| scope == KeyScope::Group);
        let world = (scope == KeyScope::World).then_some(Owner::World);
        agents.map(Owner::Agent).chain(groups.map(Owner::Group)).chain(world).collect()
    }

    pub(crate) fn blackboard(&self, slot: u32) -> Blackboard<'_> {
        self.agents.blackboard(slot, &self.library.0, &self.shared, self.time)
    }

    fn set_any(&mut self, owner: Owner, key: KeyId, value: Value) -> Result<(), WorldError> {
        let (holder, value) = (self.holder(owner, key)?, self.storable(key, value)?);
        if self.library.0.layout.place(key).kind == ValueType::Trigger && value != Value::Bool(true) {
            return Ok(());
        }
        self.agents.has_host_written_bound_keys |= self.library.0.layout.place(key).is_bound;
        let is_answer = matches!(holder, Holder::Agent(slot) if self.note_answer(slot, key));
        if self.write(holder, key, value) || is_answer {
            self.journal.input(|| Input::Set { owner, key, value });
        } else {
            self.note_unchanged(owner, key);
        }
        if self.is_being_set_up() {
            self.write_batch.set_up.add(owner, key);
        }
        Ok(())
    }

    pub(super) fn declaration(&self, key: KeyId) -> Result<&model::Key, WorldError> {
        let declared = self.library.0.model.keys.get(key.index()).filter(|declared| !declared.retired);
        declared.ok_or(WorldError::UnknownId { what: "key", index: key.index() })
    }

    pub(super) fn expect_kind(&self, key: KeyId, given: ValueType) -> Result<(), WorldError> {
        let declared = self.declaration(key)?;
        if declared.declared.kind == given {
            return Ok(());
        }
        Err(WorldError::WrongType { key: declared.name.clone(), declared: declared.declared.kind, given })
    }

    /// The value as the key would hold it.
    pub(super) fn storable(&self, key: KeyId, value: Value) -> Result<Value, WorldError> {
        match self.declaration(key)? {
            key if key.is_question() => Err(WorldError::IsQuestion { key: key.name.clone() }),
            key => fitted(key, value),
        }
    }

    pub(super) fn holder(&self, owner: Owner, key: KeyId) -> Result<Holder, WorldError> {
        let declared = self.declaration(key)?;
        match (owner, declared.scope) {
            (Owner::Agent(agent), scope) => Ok(self.holder_for(self.agents.find(agent)?, scope)),
            (_, KeyScope::World) => Ok(Holder::World),
            (Owner::Group(group), KeyScope::Group) => Ok(Holder::Group(group)),
            (_, scope) => Err(WorldError::WrongScope { key: declared.name.clone(), scope }),
        }
    }

    /// An agent in no group is a group of its own.
    pub(super) fn holder_for(&self, slot: u32, scope: KeyScope) -> Holder {
        match (scope, self.group_at(slot)) {
            (KeyScope::World, _) => Holder::World,
            (KeyScope::Group, Some(group)) => Holder::Group(group),
            _ => Holder::Agent(slot),
        }
    }

    /// Writes a storable value as that agent's brain or senses would. Returns whether it was a change.
    pub(super) fn write_as(&mut self, slot: u32, key: KeyId, value: Value) -> bool {
        let holder = self.holder_for(slot, self.library.0.model.keys[key.index()].scope);
        let is_change = self.write(holder, key, value);
        if is_change {
            self.note_writer(holder, key, Some(slot));
        }
        is_change
    }

    /// Keeps for the debugger that the agent in that slot, or else the host, has just changed a key.
    #[inline(always)]
    pub(super) fn note_writer(&mut self, holder: Holder, key: KeyId, slot: Option<u32>) {
        let board = match holder {
            Holder::Group(id) if DEBUG => self.shared.groups.get_mut(id).map(|group| &mut group.board),
            Holder::World if DEBUG => Some(&mut self.shared.world),
            _ => None,
        };
        if let Some(board) = board {
            board.note_write(LastWrite { key, writer: slot.map(|it| self.agents.id(it)), micros: self.time });
        }
    }

    /// Stores a key's cells in the agent's own row. Returns whether that was a change.
    #[inline(always)]
    pub(super) fn write_own(&mut self, slot: u32, key: KeyId, cells: &[Cell]) -> bool {
        let (wake_state, mut row) = self.agents.keys_mut(slot, &self.library.0);
        let changed = row.write(key, cells, &mut wake_state.bits, &self.library.0.layout);
        self.schedule.woken.insert_if(slot, wake_state.hears(changed.unwrap_or(0), row.borrowed()));
        changed.is_some()
    }

    #[inline(never)]
    pub(super) fn write(&mut self, holder: Holder, key: KeyId, value: Value) -> bool {
        let place = self.library.0.layout.place(key);
        let cells = &cell::encode(value)[..cell::width(place.kind)];
        match (place.kind, holder) {
            (ValueType::List, _) => return self.write_list(holder, key, ListView::default()),
            (ValueType::Trigger, _) if value != Value::Bool(true) => return false,
            (ValueType::Trigger, _) => {}
            (_, Holder::Agent(slot)) => return self.write_own(slot, key, cells),
            (_, shared) => {
                if self.board(shared).is_some_and(|board| board.cells[place.cells()] == *cells) {
                    return false;
                }
                self.board_mut(shared).cells[place.cells()].copy_from_slice(cells);
            }
        }
        self.notify(holder, key);
        true
    }
}

pub(super) fn fitted(
    model::Key { name, declared, .. }: &model::Key,
    value: Value,
) -> Result<Value, WorldError> {
    let fitted = value.fit(declared.kind, |number| declared.has_value(number));
    fitted.map_err(|misfit| WorldError::misfit(name, declared.kind, value, misfit))
}
