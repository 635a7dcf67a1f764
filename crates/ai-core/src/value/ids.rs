macro_rules! index_ids {
    ($($(#[$doc:meta])* $visibility:vis $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $visibility struct $name(pub(crate) u32);

        impl $name {
            /// Its place among its kind, from zero: an index for a table of your own.
            #[inline]
            $visibility const fn index(self) -> usize {
                self.0 as usize
            }

            /// The id with that index. Whatever receives it checks that it exists.
            #[inline]
            $visibility const fn from_index(index: usize) -> Self {
                Self(if index > u32::MAX as usize { u32::MAX } else { index as u32 })
            }
        }
    )*};
}

index_ids! {
    /// A blackboard key of a library.
    pub KeyId,
    /// An action that the host performs.
    pub ActionId,
    /// A tree, a utility set or a GOAP domain that an agent can run.
    pub BrainId,
    /// A team, whose attitudes decide what its members' senses take notice of.
    pub TeamId,
    /// A profile of the `senses` section.
    pub SensesId,
    /// A node or a goal of one brain, numbered in pre-order with every `run` inlined.
    pub NodeId,
    /// A named condition of a library.
    pub BeliefId,
    /// A cooldown that several nodes or agents share.
    pub(crate) CooldownId,
    /// The rules of a GOAP domain, which all of its `run` sites share.
    pub(crate) DomainId,
    /// A `for_each` variable, numbered within its root brain.
    pub(crate) VariableId,
    /// A name that a `let` gives, numbered within its root brain.
    pub(crate) LetId,
    /// An entry of the `slots` section. The first stands for claims that name none.
    pub(crate) SlotId,
}

impl SlotId {
    /// That of `claim: ENTITY`, which has one place for each entity.
    pub(crate) const ENTITIES: Self = Self(0);
}

/// The host's own name for something in its game. Wily compares it and hands it back, nothing more.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EntityId(pub u64);

impl From<u64> for EntityId {
    fn from(id: u64) -> Self {
        Self(id)
    }
}
