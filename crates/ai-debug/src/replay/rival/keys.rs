//! Carries the host's writes over to the rival. Keys and enum values are matched by name.

use std::collections::BTreeMap;

use ai_core::internal::Input;
use ai_core::{AgentId, KeyId, KeyInfo, Library, Owner, Value, ValueType, World};

use super::Parting;
use super::lists::{Lists, changed_fields};

pub(super) struct Keys {
    /// The recorded one, and the rival's.
    libraries: [Library; 2],
    /// By recorded key.
    fates: BTreeMap<KeyId, Fate>,
}

/// What the edit did to a key.
enum Fate {
    Kept(Counterpart),
    /// Nothing reads it, so a write has no effect.
    Removed,
    /// The game could not write it as it did, for this reason.
    Changed(String),
}

struct Counterpart {
    id: KeyId,
    kind: ValueType,
    /// The recorded enum's values, and the rival's.
    values: [Vec<String>; 2],
}

impl Keys {
    pub fn between(recorded: &Library, own: &Library) -> Self {
        let fates = recorded.keys().map(|key| (key.id(), fate_of(key, recorded, own))).collect();
        Self { libraries: [recorded.clone(), own.clone()], fates }
    }

    pub fn write(&self, rival: &mut World, owner: Owner, key: KeyId, value: Value) -> Result<(), Parting> {
        let Some(own) = self.written(key)? else { return Ok(()) };
        rival.set_value(owner, own.id, self.own_value(key, value)?).or_else(refused)
    }

    /// What carries over the writes to a recorded list, unless the rival has no use for them.
    pub fn lists(&self, key: KeyId) -> Result<Option<Lists<'_>>, Parting> {
        Ok(self.written(key)?.and_then(|own| Lists::between(&self.libraries, [key, own.id])))
    }

    /// Repeats writes that changed nothing in the recorded world, which therefore holds their values.
    pub fn repeat_unchanged(
        &self,
        recorded: &World,
        rival: &mut World,
        input: &Input,
    ) -> Result<(), Parting> {
        let Some((key, owners)) = recorded.unchanged_in(input) else { return Ok(()) };
        owners.into_iter().try_for_each(|owner| match recorded.library().key_info(key).map(KeyInfo::kind) {
            None => Ok(()),
            Some(_) if recorded.library().key_info(key).is_some_and(is_question) => Ok(()),
            Some(ValueType::Trigger) => self.require_no_new_listener(recorded, rival, key),
            Some(ValueType::List) => self.lists(key)?.map_or(Ok(()), |it| it.repeat(recorded, rival, owner)),
            Some(_) => self.write(rival, owner, key, recorded.get_value(owner, key).or_else(refused)?),
        })
    }

    /// Of a trigger that was fired before the recording began, the log has only what the recorded brains kept.
    fn require_no_new_listener(
        &self,
        recorded: &World,
        rival: &World,
        trigger: KeyId,
    ) -> Result<(), Parting> {
        let Some(own) = self.written(trigger)? else { return Ok(()) };
        let is_new =
            |&agent: &AgentId| rival.listens_for(agent, own.id) && !recorded.listens_for(agent, trigger);
        recorded.agents().find(is_new).map_or(Ok(()), |agent| {
            let name = self.libraries[0].key_name(trigger);
            Parting::cannot_tell(
                agent,
                format!("the game fired `{name}` before the recording began, and only these assets read it"),
            )
        })
    }

    /// A value that the host gave a recorded key, as the rival's key holds it.
    pub fn own_value(&self, key: KeyId, value: Value) -> Result<Value, Parting> {
        let Some(own) = self.written(key)? else { return Ok(value) };
        own.value(value).ok_or_else(|| {
            let name = self.libraries[0].key_name(key);
            Parting::CannotTell(None, format!("the game gave `{name}` a value that these assets lack"))
        })
    }

    /// A save keeps the defaults that it was made with. This gives the rival its own in their place, until the log
    /// shows that the host wrote them.
    pub fn renew_defaults(&self, recorded: &World, rival: &mut World) {
        for (key, own) in self.kept() {
            let Some(declared) = self.libraries[1].key_info(own.id).filter(|it| !it.is_asked()) else {
                continue;
            };
            if own.value(key.default_value()) == Some(declared.default_value()) {
                continue;
            }
            for owner in recorded.owners_of(key.scope()) {
                if recorded.get_value(owner, key.id()).is_ok_and(|value| value == key.default_value()) {
                    // A key's own default is never refused.
                    let _ = rival.set_value(owner, own.id, declared.default_value());
                }
            }
        }
    }

    /// Where the log may be missing a write that changed nothing, only a key that is equal in both worlds is known.
    pub fn require_equal(
        &self,
        recorded: &World,
        rival: &World,
        has_all_writes: bool,
    ) -> Result<(), Parting> {
        let is_known = |(key, _): &(KeyInfo<'_>, _)| key.kind() != ValueType::Trigger && !is_question(*key);
        for (key, own) in self.kept().filter(is_known) {
            let is_equal = |owner: Owner| match key.kind() {
                ValueType::List => {
                    matches!(self.lists(key.id()), Ok(Some(it)) if it.are_equal(recorded, rival, owner))
                }
                _ => {
                    let theirs = recorded.get_value(owner, key.id()).ok().and_then(|value| own.value(value));
                    theirs == rival.get_value(owner, own.id).ok()
                }
            };
            if let Some(owner) = recorded.owners_of(key.scope()).into_iter().find(|&owner| !is_equal(owner)) {
                let agent = if let Owner::Agent(agent) = owner { Some(agent) } else { None };
                let gap = match has_all_writes {
                    true => "the log does not say whether the game wrote it before the recording began",
                    false => "a log of format 1 leaves out the writes that changed nothing",
                };
                let reason = format!("`{}` has another value under these assets, and {gap}", key.name());
                return Parting::cannot_tell(agent, reason);
            }
        }
        Ok(())
    }

    fn kept(&self) -> impl Iterator<Item = (KeyInfo<'_>, &Counterpart)> {
        self.fates.iter().filter_map(|(&key, fate)| match fate {
            Fate::Kept(own) => Some((self.libraries[0].key_info(key)?, own)),
            Fate::Removed | Fate::Changed(_) => None,
        })
    }

    /// The rival's key that takes the host's write to a recorded one, if any does.
    fn written(&self, key: KeyId) -> Result<Option<&Counterpart>, Parting> {
        match self.fates.get(&key) {
            Some(Fate::Kept(own)) => Ok(Some(own)),
            Some(Fate::Removed) | None => Ok(None),
            Some(Fate::Changed(how)) => {
                let name = self.libraries[0].key_name(key);
                Parting::cannot_tell(None, format!("the game wrote `{name}`, {how}"))
            }
        }
    }
}

impl Counterpart {
    fn value(&self, recorded: Value) -> Option<Value> {
        translated(recorded, self.kind, self.values.each_ref().map(Vec::as_slice))
    }
}

/// A recorded value as one of that kind. `None` for an enum value that the second enum lacks.
pub(super) fn translated(recorded: Value, kind: ValueType, [before, after]: [&[String]; 2]) -> Option<Value> {
    Some(match (recorded, kind) {
        (Value::Enum(index), _) => {
            let name = before.get(index as usize).filter(|name| !name.is_empty())?;
            Value::Enum(after.iter().position(|own| own == name)? as u32)
        }
        (Value::Int(number), ValueType::Float) => Value::Float(number as f32),
        _ => recorded,
    })
}

fn fate_of(key: KeyInfo<'_>, recorded: &Library, own: &Library) -> Fate {
    let Some(kept) = own.key_id(key.name()).ok().and_then(|id| own.key_info(id)) else {
        let is_new = |new: &KeyInfo<'_>| new.name() != "self" && recorded.key_id(new.name()).is_err();
        let renamed = own.keys().filter(is_new).find(|new| can_take(*new, key));
        return renamed.map_or(Fate::Removed, |new| {
            Fate::Changed(format!(
                "which these assets lack, and the log does not say what it would write to `{}`",
                new.name()
            ))
        });
    };
    if !can_take(kept, key) || kept.scope() != key.scope() {
        return Fate::Changed("which has another type or scope in these assets".into());
    }
    if let Some(change) = changed_fields(key, kept) {
        return Fate::Changed(change);
    }
    let values = [key, kept].map(|key| key.values().to_vec());
    Fate::Kept(Counterpart { id: kept.id(), kind: kept.kind(), values })
}

fn can_take(key: KeyInfo<'_>, recorded: KeyInfo<'_>) -> bool {
    can_hold(key.kind(), recorded.kind()) && is_question(key) == is_question(recorded)
}

pub(super) fn can_hold(kind: ValueType, recorded: ValueType) -> bool {
    kind == recorded || (recorded, kind) == (ValueType::Int, ValueType::Float)
}

fn is_question(key: KeyInfo<'_>) -> bool {
    key.parameters().len() > 0
}

pub(super) fn refused<T>(error: ai_core::WorldError) -> Result<T, Parting> {
    Parting::cannot_tell(None, format!("the game made a write that these assets refuse: {error}"))
}
