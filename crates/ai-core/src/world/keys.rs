//! Reading and writing keys.

use super::{Input, World, WorldError};
use crate::executor::{Blackboard, write_own};
use crate::expr::Scope;
use crate::library::{Key, KeyType, KeyValue, Mask, Place, Reader};
use crate::value::{AgentId, BrainId, GroupId, KeyId, KeyScope, Value, ValueType, cell};

/// Whose key is meant. An agent also stands for its group and the world, and a group for the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

/// Who in fact has a key, once its scope is known.
#[derive(Clone, Copy)]
pub(super) enum Holder {
    Agent(u32),
    Group(GroupId),
    World,
}

/// The cell of a value that a plain key of that type can take as it is.
#[inline(always)]
fn plain_cell(value: Value, kind: ValueType) -> Option<cell::Cell> {
    let fits = match value {
        Value::Bool(_) => kind == ValueType::Bool,
        Value::Int(number) => kind == ValueType::Int && number != i32::MIN,
        Value::Float(number) => kind == ValueType::Float && number.is_finite(),
        _ => false,
    };
    fits.then(|| cell::encode(value)[0])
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
            && let Some(cell) = plain_cell(value, place.kind)
        {
            self.agents.find(agent)?;
            self.write_plain(key, place, std::iter::once((agent, cell)));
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
        if let Some(place) = self.plain_place(key) {
            let cells = writes.clone().map(|(agent, its_key, value)| {
                (agent, plain_cell(value, place.kind).filter(|_| its_key == key))
            });
            if self.can_write_plain(place, cells.clone()) {
                self.write_plain(key, place, cells.filter_map(|(agent, cell)| Some((agent, cell?))));
                return Ok(());
            }
        }
        self.set_each(writes)
    }

    #[inline(never)]
    fn set_each(
        &mut self,
        mut writes: impl Iterator<Item = (AgentId, KeyId, Value)> + Clone,
    ) -> Result<(), WorldError> {
        for (agent, key, value) in writes.clone() {
            self.agents.find(agent)?;
            if self.plain_place(key).and_then(|place| plain_cell(value, place.kind)).is_none() {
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
        self.get_value(owner, key).map(T::from_value)
    }

    /// A key's value. Reading an asked key does not ask for it.
    pub fn get_value(&self, owner: impl Into<Owner>, key: impl Into<KeyId>) -> Result<Value, WorldError> {
        let key = key.into();
        let holder = self.holder(owner.into(), key)?;
        let place = self.library.0.layout.place(key);
        let row = match holder {
            Holder::Agent(slot) => return Ok(self.blackboard(slot).value(key)),
            Holder::Group(id) => self
                .shared
                .groups
                .get(&id)
                .map_or(&self.library.0.layout.defaults, |group| &group.board.cells),
            Holder::World => &self.shared.world.cells,
        };
        Ok(cell::decode(place.kind, row.get(place.cells()).unwrap_or_default()))
    }

    pub(super) fn blackboard(&self, slot: u32) -> Blackboard<'_> {
        let agent = &self.agents[slot];
        Blackboard {
            layout: &self.library.0.layout,
            program: self.library.0.program(agent.brain),
            row: self.agents.row(slot),
            block: self.agents.block(slot),
            extra: agent.extra.as_deref(),
            shared: &self.shared,
            own_shared_writes: &[],
            asked: None,
        }
    }

    #[inline(always)]
    fn plain_place(&self, key: KeyId) -> Option<Place> {
        self.library.0.layout.places.get(key.index()).copied().filter(|place| place.is_plain)
    }

    /// This loop is short enough to have many cache misses under way at once, so it also fetches the cells to be written.
    #[inline(always)]
    fn can_write_plain(
        &self,
        place: Place,
        writes: impl Iterator<Item = (AgentId, Option<cell::Cell>)>,
    ) -> bool {
        let (mut is_valid, mut fetched) = (true, 0);
        for (agent, cell) in writes {
            is_valid &= self.agents.contains(agent) & cell.is_some();
            fetched ^= self
                .agents
                .rows
                .get(agent.index() * self.agents.stride + place.offset as usize)
                .unwrap_or(&0);
        }
        std::hint::black_box(fetched);
        is_valid
    }

    /// Takes no branch on whether the value changed, or on whether that matters.
    #[inline(always)]
    fn write_plain(&mut self, key: KeyId, place: Place, writes: impl Iterator<Item = (AgentId, cell::Cell)>) {
        if self.journal.is_on() {
            self.write_and_journal(key, place, writes);
        } else {
            self.store_plain::<false>(key, place, writes);
        }
    }

    #[inline(never)]
    fn write_and_journal(
        &mut self,
        key: KeyId,
        place: Place,
        writes: impl Iterator<Item = (AgentId, cell::Cell)>,
    ) {
        self.store_plain::<true>(key, place, writes);
    }

    #[inline(always)]
    fn store_plain<const JOURNAL: bool>(
        &mut self,
        key: KeyId,
        place: Place,
        writes: impl Iterator<Item = (AgentId, cell::Cell)>,
    ) {
        let (slots, rows, stride) =
            (&mut self.agents.slots[..], &mut self.agents.rows[..], self.agents.stride);
        let (mut woken, mut brain, mut reader) =
            (self.schedule.woken.inserter(), BrainId(u32::MAX), Reader::none());
        for (id, cell) in writes {
            let Some(agent) = slots.get_mut(id.index()) else { continue };
            let is_change =
                std::mem::replace(&mut rows[id.index() * stride + place.offset as usize], cell) != cell;
            if JOURNAL && is_change {
                self.journal.input(|| Input::Set {
                    owner: id.into(),
                    key,
                    value: cell::decode(place.kind, &[cell]),
                });
            }
            if brain != agent.brain {
                brain = agent.brain;
                reader = self.library.0.program(brain).readers.get(key).unwrap_or(Reader::none());
            }
            let facts = reader.update(agent.facts, cell);
            let changed =
                Mask::from(agent.facts ^ facts) | reader.key_bit & Mask::from(is_change).wrapping_neg();
            agent.facts = facts;
            woken(id.slot, changed & agent.watch != 0);
        }
    }

    fn set_any(&mut self, owner: Owner, key: KeyId, value: Value) -> Result<(), WorldError> {
        let (holder, value) = (self.holder(owner, key)?, self.storable(key, value)?);
        let is_answer = matches!(holder, Holder::Agent(slot) if self.note_answer(slot, key));
        if self.write(holder, key, value) || is_answer {
            self.journal.input(|| Input::Set { owner, key, value });
        }
        Ok(())
    }

    pub(super) fn declaration(&self, key: KeyId) -> Result<&crate::model::Key, WorldError> {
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
        let declared = self.declaration(key)?;
        let refuse = |expected, given: &dyn std::fmt::Display| {
            Err(WorldError::out_of_range(format!("the key `{}`", declared.name), expected, given))
        };
        match (declared.declared.kind, value) {
            (ValueType::Float, Value::Int(number)) => return Ok(Value::Float(number as f32)),
            (ValueType::Trigger, Value::Bool(_)) => return Ok(value),
            _ => value.kind().map_or(Ok(()), |given| self.expect_kind(key, given))?,
        }
        match value {
            Value::Int(i32::MIN) => refuse("within ±2,147,483,647", &i32::MIN),
            Value::Float(number) if !number.is_finite() => refuse("finite", &number),
            Value::Vec3(point) if !point.is_finite() => refuse("finite", &point),
            Value::Enum(index) if index as usize >= declared.declared.values.len() => {
                refuse("the index of one of its values", &index)
            }
            _ => Ok(value),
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
    fn holder_for(&self, slot: u32, scope: KeyScope) -> Holder {
        match (scope, self.group_at(slot)) {
            (KeyScope::World, _) => Holder::World,
            (KeyScope::Group, Some(group)) => Holder::Group(group),
            _ => Holder::Agent(slot),
        }
    }

    /// Writes a storable value as that agent's brain or senses would. Returns whether it was a change.
    pub(super) fn write_as(&mut self, slot: u32, key: KeyId, value: Value) -> bool {
        self.write(self.holder_for(slot, self.library.0.model.keys[key.index()].scope), key, value)
    }

    pub(super) fn write(&mut self, holder: Holder, key: KeyId, value: Value) -> bool {
        let place = self.library.0.layout.place(key);
        let cells = &cell::encode(value)[..cell::width(place.kind)];
        match (place.kind, holder) {
            (ValueType::List, _) => return self.write_list(holder, key, &[]),
            (ValueType::Trigger, _) if value != Value::Bool(true) => return false,
            (ValueType::Trigger, _) => {}
            (_, Holder::Agent(slot)) => {
                let (agent, row) = self.agents.parts(slot);
                let changed = write_own(
                    agent,
                    self.library.0.program(agent.brain),
                    key,
                    &mut row[place.cells()],
                    cells,
                );
                self.schedule.woken.insert_if(slot, changed.unwrap_or(0) & agent.watch != 0);
                return changed.is_some();
            }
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
