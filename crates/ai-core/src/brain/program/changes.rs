//! What a brain keeps for `since`.

use super::{Mask, Program, Slot, Slots, Stopwatch};
use crate::expr::Expr;
use crate::value::{KeyId, Value};

/// A key that some `since` names.
#[derive(Debug)]
pub(crate) struct FollowedKey {
    pub key: KeyId,
    /// Its value when the agent last looked, if that `has_looked`. It never looks at a trigger's.
    pub seen: Slot<Value>,
    pub has_looked: Slot<bool>,
    pub changed: Stopwatch,
    pub alarms: Vec<Alarm>,
}

/// When time alone can change something that reads a `since`.
#[derive(Debug)]
pub(crate) struct Alarm {
    /// It matters to an agent that watches this.
    pub bit: Mask,
    /// What the `since` is compared with. Without one, every tick can make a difference.
    pub threshold: Option<Expr>,
}

impl FollowedKey {
    pub(crate) fn new(key: KeyId, is_position: bool, slots: &mut Slots) -> Self {
        let (seen, has_looked) = (slots.unmarked(1), slots.unmarked(1));
        slots.positions.extend(is_position.then_some((seen, None)));
        Self { key, seen, has_looked, changed: slots.unmarked_stopwatch(), alarms: Vec::new() }
    }
}

impl Program {
    pub(crate) fn followed_key(&self, key: KeyId) -> Option<&FollowedKey> {
        Some(&self.followed[self.followed.binary_search_by_key(&key, |followed| followed.key).ok()?])
    }
}
