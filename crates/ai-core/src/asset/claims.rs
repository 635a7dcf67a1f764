use super::Expression;
use super::declarations::Scope;
use crate::value::KeyScope;

definition! {
    /// Something of which agents share a limited number of places.
    pub struct Slot {
        optional {
            /// How many places it has: a number, or an expression over shared keys. Default 1.
            capacity: Option<Expression>,
            /// Who shares the places: `world`, which is the default, or each `group`.
            scope: Option<Scope>,
            /// Seconds before a released place can be taken again.
            rest: Option<f64>,
            /// Seconds for which a place is kept for a holder that was stopped from above.
            linger: Option<f64>,
            /// For a slot that is claimed at a point: the metres around it in which nobody else can hold one.
            radius: Option<f64>,
        }
    }
}

definition! {
    struct SlotClaim {
        required {
            /// One of the library's `slots`.
            slot: String,
        }
        optional {
            /// The entity whose places are meant.
            on: Option<Expression>,
            /// The point, for a slot with a `radius`.
            at: Option<Expression>,
        }
    }
}

authored! {
    /// One thing that a node holds while it is active: an entity, or a place of a slot.
    #[must_use]
    pub struct Claim(WrittenClaim);

    #[serde(untagged)]
    enum WrittenClaim {
        Entity(String),
        Slot(SlotClaim),
    }

    /// One thing, or a list of which the node holds all or none.
    #[serde(untagged)]
    pub(super) enum Claims {
        Several(Vec<Claim>),
        One(Claim),
    }
}

impl Default for Slot {
    fn default() -> Self {
        Self::with_required()
    }
}

impl Slot {
    /// A slot with one place in the world.
    pub fn new() -> Self {
        Self::default()
    }

    builders! {
        /// How many places it has: a number, or an expression over shared keys.
        fn capacity(places: impl Into<Expression>) { capacity = Some(places.into()) }
        /// Who shares the places: the world, or each group.
        fn scope(scope: KeyScope) { scope = Some(scope.into()) }
        /// The time before a released place can be taken again.
        fn rest(seconds: f64) { rest = Some(seconds) }
        /// The time for which a place is kept for a holder that was stopped from above.
        fn linger(seconds: f64) { linger = Some(seconds) }
        /// It is claimed at a point, and nobody else can hold one within this distance.
        fn radius(metres: f64) { radius = Some(metres) }
    }
}

impl Claim {
    constructors! {
        /// The entity that the expression gives, against every other agent.
        fn entity(entity: impl Into<String>) = Self(WrittenClaim::Entity(entity.into()));
        /// One of the slot's places.
        fn slot(slot: impl Into<String>) = Self::of_slot(slot, None, None);
        /// One of the places that the slot has for that entity.
        fn on(slot: impl Into<String>, entity: impl Into<Expression>) = Self::of_slot(slot, Some(entity.into()), None);
        /// A point, of a slot with a radius.
        fn at(slot: impl Into<String>, point: impl Into<Expression>) = Self::of_slot(slot, None, Some(point.into()));
    }

    fn of_slot(slot: impl Into<String>, on: Option<Expression>, at: Option<Expression>) -> Self {
        Self(WrittenClaim::Slot(SlotClaim { on, at, ..SlotClaim::with_required(slot.into()) }))
    }

    /// What a node claims once this is added to its `earlier` claims.
    pub(super) fn after(self, earlier: Option<Claims>) -> Claims {
        match earlier {
            None => Claims::One(self),
            Some(Claims::One(first)) => Claims::Several(vec![first, self]),
            Some(Claims::Several(claims)) => Claims::Several(claims.into_iter().chain([self]).collect()),
        }
    }
}
