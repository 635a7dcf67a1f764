//! The expressions that a search reads as it begins, besides costs: each `at`, and each amount in a fact or an effect.

use glam::Vec3;

use super::{ActionRule, Formula};
use crate::expr::{Question, Scope, Site};
use crate::value::limits::MAX_QUESTION_PARAMETERS;
use crate::value::{
    ActionId, BeliefId, Candidate, EntityId, KeyId, LetId, Origin, SlotId, Value, ValueType, VariableId,
};

/// A domain's rules refer to these by number, since a parameter makes them differ from one `run` site to the next.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct DomainInputs {
    /// Each differently written `at`.
    pub places: Vec<Formula>,
    pub amounts: Vec<AmountFormula>,
}

/// The expression that stands for a literal in a fact or an effect. For `-=` it has the sign turned.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct AmountFormula {
    pub formula: Formula,
    /// The key that it is compared with or changes.
    pub key: KeyId,
    /// The type that its value is rounded to.
    pub kind: ValueType,
}

impl DomainInputs {
    /// NaN if it is unset.
    #[inline(never)]
    pub(crate) fn amount(&self, index: u32, scope: &impl Scope) -> f64 {
        let AmountFormula { formula, kind, .. } = &self.amounts[index as usize];
        formula.expr.value(scope, *kind).to_number()
    }

    /// In the order of a problem's state.
    pub(crate) fn amounts(&self, scope: &impl Scope) -> impl Iterator<Item = f64> {
        (0..self.amounts.len() as u32).map(|index| self.amount(index, scope))
    }

    pub(crate) fn position(&self, place: u32, scope: &impl Scope) -> Option<Vec3> {
        self.places[place as usize].expr.value(scope, ValueType::Vec3).as_vec3()
    }

    /// What is unset among the action's `at` and its effects' amounts, which makes it unavailable: a word for that,
    /// and its expression.
    pub(crate) fn unset_in(&self, rule: &ActionRule, scope: &impl Scope) -> Option<(&'static str, &Formula)> {
        if let Some(place) = rule.place.filter(|place| self.position(*place, scope).is_none()) {
            return Some(("destination", &self.places[place as usize]));
        }
        let unset = rule.effect_amounts().find(|index| self.amount(*index, scope).is_nan())?;
        Some(("amount", &self.amounts[unset as usize].formula))
    }
}

/// The number of an `at`, and where that is.
pub(crate) type Whereabouts = (u32, Vec3);

/// The scope with `self` at one of the places. `own_position` is the key of `self`.
pub(crate) fn moved(
    scope: &impl Scope,
    (place, position): Whereabouts,
    own_position: Option<KeyId>,
) -> impl Scope {
    Moved { scope, own_position, place, position }
}

/// A scope in which `self` is elsewhere.
struct Moved<'a, S> {
    scope: &'a S,
    own_position: Option<KeyId>,
    place: u32,
    position: Vec3,
}

// A method that was left to its default would make later steps cost something else than first ones.
#[deny(clippy::missing_trait_methods)]
impl<S: Scope> Scope for Moved<'_, S> {
    /// A plan's `self` is not where the agent stands.
    fn own_position(&self, _: KeyId) -> Option<Vec3> {
        None
    }

    fn note_leeway(&self, _: f64) {}

    fn is_doing(&self, action: ActionId) -> bool {
        self.scope.is_doing(action)
    }

    fn value(&self, key: KeyId) -> Value {
        if Some(key) == self.own_position { Value::Vec3(self.position) } else { self.scope.value(key) }
    }

    fn number(&self, key: KeyId) -> f64 {
        self.scope.number(key)
    }

    fn units_per_metre(&self) -> f32 {
        self.scope.units_per_metre()
    }

    fn list(&self, key: KeyId) -> &[Candidate] {
        self.scope.list(key)
    }

    fn candidate(&self, variable: VariableId, list: KeyId) -> Option<&Candidate> {
        self.scope.candidate(variable, list)
    }

    fn last_known(&self, variable: VariableId) -> Option<Candidate> {
        self.scope.last_known(variable)
    }

    fn origin(&self) -> Origin {
        self.scope.origin()
    }

    fn is_direction(&self, key: KeyId) -> bool {
        self.scope.is_direction(key)
    }

    fn assumed(&self, belief: BeliefId) -> Option<bool> {
        self.scope.assumed(belief)
    }

    fn detail(&self, variable: VariableId, list: KeyId, place: u8) -> Value {
        self.scope.detail(variable, list, place)
    }

    fn point(&self, variable: VariableId) -> (usize, Option<Vec3>) {
        self.scope.point(variable)
    }

    fn up_axis(&self) -> usize {
        self.scope.up_axis()
    }

    fn named(&self, name: LetId) -> Value {
        self.scope.named(name)
    }

    fn since(&self, key: KeyId) -> f32 {
        self.scope.since(key)
    }

    fn kept(&self, site: &Site, live: Value) -> Value {
        if site.reads_self { live } else { self.scope.kept(site, live) }
    }

    fn answer(
        &self,
        question: &Question,
        _: Option<u32>,
        arguments: [Value; MAX_QUESTION_PARAMETERS],
    ) -> Value {
        self.scope.answer(question, question.site.reads_self.then_some(self.place), arguments)
    }

    fn holder(&self, slot: SlotId, of: EntityId) -> Option<EntityId> {
        self.scope.holder(slot, of)
    }

    fn own_entity(&self) -> Option<EntityId> {
        self.scope.own_entity()
    }
}
